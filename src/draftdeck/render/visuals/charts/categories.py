"""Lays out the charts that have a category axis: columns, bars, lines and areas."""

import math
import re
from dataclasses import replace

from draftdeck.deck import ChartKind
from draftdeck.render.geometry import Box
from draftdeck.render.style import Style
from draftdeck.render.visuals.charts.data import Data
from draftdeck.render.visuals.charts.frame import KEY_EMS, above_legend, tick_width, title_of, under_title
from draftdeck.render.visuals.charts.plot import CrowdedError, Plot, Scale, literal

BAR_KINDS = ("bar", "stacked-bar")
GAP_SHARE = 0.55
"""The gap between categories, as a share of one bar's thickness."""
_MOST_SERIES = 12
_LOWEST_PLOT_EMS = 5.5
_TIME = re.compile(
    r"(?:\d|[QHW]\d|[FC]Y|[RHS]\d|第|令和|平成|(?:week|day|month|year|wk) ?\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"[a-z]{0,6}\b)",
    re.I,
)

type _Labels = dict[tuple[int, int], str]


def is_sequence(data: Data) -> bool:
    """Dates and the like, where a reader can fill in the labels that are left out."""
    return all(_TIME.match(category) for category in data.categories)


def extent(kind: ChartKind, data: Data) -> tuple[float, float]:
    """The lowest and highest point drawn. All but lines start from zero."""
    if kind.startswith("stacked"):
        stacks = [
            [value or 0 for value in stack] for stack in zip(*(series.values for series in data.series), strict=True)
        ]
        return min(sum(min(0, v) for v in stack) for stack in stacks), max(
            sum(max(0, v) for v in stack) for stack in stacks
        )
    values = [value for series in data.series for value in series.present] or [0]
    low, high = min(values), max(values)
    if kind == "line" and low > high * 0.5 > 0 and low < high:
        return max(0, low - (high - low) * 0.35), high
    return min(0, low), max(0, high)


def category_plot(
    kind: ChartKind, data: Data, box: Box, size: float, style: Style, span: tuple[float, float] | None
) -> Plot:
    """`span` is the extent to use in place of the data's own, so that the pieces of one chart have one scale."""
    if len(data.series) > _MOST_SERIES:
        raise CrowdedError
    title, room = under_title(title_of(data.series), box, size, style)
    legend = None
    if len(data.series) > 1:
        legend, room = above_legend(
            [series.name for series in data.series], room, size, style, 4 if kind == "line" else KEY_EMS
        )
    plot = Plot(kind, data, box, room, size, title, legend, is_scale_fixed=span is not None)
    low, high = span or extent(kind, data)
    return _lying(plot, low, high, style) if kind in BAR_KINDS else _upright(plot, low, high, style)


def _label_width(plot: Plot, style: Style) -> float:
    texts = [series.shown(pick(series.present)) for series in plot.data.series if series.present for pick in (min, max)]
    return max((style.width(literal(text, plot.size)) for text in texts), default=0)


def _points(data: Data) -> list[tuple[int, int, float]]:
    return [(s, c, v) for s, series in enumerate(data.series) for c, v in enumerate(series.values) if v is not None]


def _upright(plot: Plot, low: float, high: float, style: Style) -> Plot:
    data, size, room = plot.data, plot.size, plot.inner
    count, label_width = len(data.categories), _label_width(plot, style)
    slot = room.width / count
    if plot.kind == "column":
        is_labelled = label_width + 2 <= slot / (1 if len(data.series) == 1 else len(data.series) + GAP_SHARE)
    else:
        is_labelled = plot.kind == "line" and len(data.series) <= 2 and label_width + size * 0.6 <= slot
    if plot.kind == "line":
        high += (high - low) * 0.04
    scale = Scale.around(low, high, min(6, room.height / (size * 3.5)))
    if not is_labelled:
        room = room.inset(left=tick_width(data, scale.low, scale.high, scale.decimals, size, style) + size * 0.8)
    # An area runs from edge to edge, so its outer labels stand half outside it.
    if plot.kind == "area":
        overhang = min(room.width / count, max(style.width(literal(data.categories[i], size)) for i in (0, -1))) / 2 + 2
        room = room.inset(left=max(0, overhang - (room.x - plot.frame.x)), right=overhang)
    lines, every = _category_lines(data, room.width / count, size, style)
    if every > 1:
        room = room.inset(
            right=max(0, style.width(literal(data.categories[-1], size)) / 2 - (plot.frame.right - room.right))
        )
    x_title = data.heading if all(re.fullmatch(r"[\d.,]{1,3}", category) for category in data.categories) else ""
    if style.width(literal(x_title, size)) > room.width * 0.75:
        x_title = ""
    inner = room.inset(top=size * is_labelled, bottom=size * (1.2 * lines + 0.9 + 1.9 * bool(x_title)), right=1)
    if inner.height < size * _LOWEST_PLOT_EMS or inner.width / count < (
        0.2 if plot.kind in ("line", "area") else 2
    ) * len(data.series):
        raise CrowdedError
    labels: _Labels = {}
    if is_labelled:
        scale = _padded(
            low,
            high,
            size * 1.8 / inner.height,
            below=low < 0 or (plot.kind == "line" and low == 0 and _nears_zero(data, high)),
        )
        labels = _line_labels(data) if plot.kind == "line" else {(s, c): "outEnd" for s, c, _ in _points(data)}
    elif plot.kind == "stacked-column" and label_width + 4 <= inner.width / count / (1 + GAP_SHARE):
        labels = {
            (s, c): "ctr"
            for s, c, v in _points(data)
            if abs(v) / (scale.high - scale.low) * inner.height >= size * 1.25
        }
    elif plot.kind == "line" and len(data.series) == 1 and (points := _points(data)):
        labels = {(0, max(points, key=lambda point: point[2])[1]): "t"}
    return replace(
        plot, inner=inner, labels=labels, scale=scale, shows_scale=not is_labelled, label_every=every, x_title=x_title
    )


def _nears_zero(data: Data, high: float) -> bool:
    return any(value < high * 0.12 for series in data.series for value in series.present)


def _padded(low: float, high: float, share: float, below: bool) -> Scale:
    """A hidden axis, with room at its low end for the labels that hang there."""
    scale = Scale.around(low, high, 20)
    reach = (scale.high - scale.low) * share / max(0.3, 1 - share)
    return Scale.around(low - reach * below, max(high, scale.high if high == low else high), 20)


def _category_lines(data: Data, slot: float, size: float, style: Style) -> tuple[int, int]:
    """The lines that the category labels take, and at every how many categories one is shown."""
    paras = [literal(category, size) for category in data.categories]
    width = slot - size * 0.5
    if width > size and all(style.word_width(para) <= width for para in paras):
        lines = max(style.lines(para, width) for para in paras)
        # A date in Japanese would be broken at any character.
        is_whole = lines == 1 or all(
            " " in text or style.width(para) <= width or width > size * 6
            for text, para in zip(data.categories, paras, strict=True)
        )
        if lines <= 3 and is_whole:
            return lines, 1
    widest = max(map(style.width, paras)) + size
    every = math.ceil(widest / max(slot, 0.01))
    if not is_sequence(data) or len(paras) < 8 or every > len(paras) / 3:
        raise CrowdedError
    return 1, next((step for step in (1, 2, 3, 4, 6, 12) if step >= every), every)


def _line_labels(data: Data) -> _Labels:
    """Of two lines the upper is labelled above and the lower below; a single line's dips are labelled below."""
    labels = {}
    for index, category, value in _points(data):
        values = data.series[index].values
        if len(data.series) == 2:
            other = data.series[1 - index].values[category]
            is_low = other is not None and (value, index) < (other, 1 - index)
        else:
            beside = [near for near in values[max(0, category - 1) : category + 2] if near is not None]
            is_low = len(beside) == 3 and value == min(beside) < min(beside[0], beside[2])
        labels[index, category] = "b" if is_low else "t"
    return labels


def _lying(plot: Plot, low: float, high: float, style: Style) -> Plot:
    data, size, room = plot.data, plot.size, plot.inner
    count, label_width = len(data.categories), _label_width(plot, style)
    paras = [literal(category, size) for category in data.categories]
    names = min(max(map(style.width, paras)) + size * 0.3, room.width * 0.42)
    lines = max(style.lines(para, names) for para in paras)
    if lines > 3 or any(style.word_width(para) > names for para in paras):
        raise CrowdedError
    bars = 1 if plot.kind == "stacked-bar" else len(data.series)
    is_labelled = plot.kind == "bar" and room.height / count / (1 if bars == 1 else bars + GAP_SHARE) >= size * 1.1
    inner = room.inset(
        left=names + size,
        right=label_width + size * 0.5 if is_labelled else label_width / 2 + size,
        bottom=2 if is_labelled else size * 2,
    )
    if inner.height / count < max(size * (1.2 * lines + 0.15), 4 * bars) or inner.width < size * 6:
        raise CrowdedError
    # A few bars would otherwise swell into slabs.
    tallest = count * size * (2.4 + 1.6 * bars + (plot.kind == "stacked-bar"))
    inner = replace(inner, height=min(inner.height, tallest))
    legend = plot.legend and replace(
        plot.legend, y=min(plot.legend.y, inner.bottom + size * (0.6 if is_labelled else 2.4))
    )
    if is_labelled:
        scale = _padded(low, high, (label_width + size) / inner.width, below=low < 0)
        labels = {(s, c): "outEnd" for s, c, _ in _points(data)}
    else:
        scale = Scale.around(low, high, min(6, inner.width / (label_width + size * 3)))
        is_thick = plot.kind == "stacked-bar" and inner.height / count / (1 + GAP_SHARE) >= size * 1.1
        reach = inner.width / (scale.high - scale.low)
        labels = {
            (s, c): "ctr"
            for s, c, value in _points(data)
            if is_thick and abs(value) * reach >= style.width(literal(data.series[s].shown(value), size)) + 4
        }
    return replace(plot, inner=inner, legend=legend, labels=labels, scale=scale, shows_scale=not is_labelled)
