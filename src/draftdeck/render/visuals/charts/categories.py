"""Lays out the charts that have a category axis: columns, bars, lines and areas."""

import math
import re
from dataclasses import replace

from draftdeck.deck import ChartKind
from draftdeck.render.geometry import Box
from draftdeck.render.style import Style
from draftdeck.render.visuals.charts.data import Data
from draftdeck.render.visuals.charts.frame import KEY_EMS, above_legend, tick_width, title_of, under_title
from draftdeck.render.visuals.charts.plot import GAP_SHARE, CrowdedError, Plot, Scale, literal

BAR_KINDS = ("bar", "stacked-bar")
_MOST_SERIES = 12
_LOWEST_PLOT_EMS = 5.5
_THICKEST_EMS = 5.5
_TIME = re.compile(
    r"\d|[QHWRS]\d|[FC]Y|第|令和|平成|(?:week|day|month|year|wk) ?\d"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|[a-z]*ber)?\b",
    re.I,
)

type _Labels = dict[tuple[int, int], str]


def is_sequence(data: Data) -> bool:
    """Dates and the like, where a reader can fill in the labels that are left out."""
    return all(_TIME.match(category) for category in data.categories)


def extent(kind: ChartKind, data: Data) -> tuple[float, float]:
    """The lowest and highest point drawn. All but lines start from zero."""
    if kind.startswith("stacked"):
        stacks = list(zip(*([value or 0 for value in series.values] for series in data.series), strict=True))
        falls = min(sum(min(0, value) for value in stack) for stack in stacks)
        return falls, max(sum(max(0, value) for value in stack) for stack in stacks)
    values = [value for series in data.series for value in series.present] or [0]
    low, high = min(values), max(values)
    if kind == "line" and high > low > high * 0.6:
        return low - (high - low), high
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
    """Every figure is written at its point if all have room; otherwise a scale and grid lines give them."""
    data, size, kind = plot.data, plot.size, plot.kind
    count, label_width = len(data.categories), _label_width(plot, style)
    bars = len(data.series) if kind == "column" else 1
    slot = plot.inner.width / count
    if kind == "column":
        is_labelled = label_width + 2 <= slot / (1 if bars == 1 else bars + GAP_SHARE)
    else:
        is_labelled = kind == "line" and len(data.series) <= 2 and label_width + size * 0.6 <= slot
    scale = Scale.around(low, high, min(8, plot.inner.height / (size * 2.4)))
    ticks = 0 if is_labelled else tick_width(data, scale.low, scale.high, scale.decimals, size, style) + size * 0.8
    plot = _with_category_labels(replace(plot, inner=plot.inner.inset(left=ticks, top=size * 0.8, right=1)), style)
    inner = plot.inner
    slot = inner.width / count
    if inner.height < size * _LOWEST_PLOT_EMS or (kind.endswith("column") and slot < 2 * bars):
        raise CrowdedError
    thickness = min(slot / (bars + GAP_SHARE), max(_THICKEST_EMS * size, label_width + size))
    plot = replace(plot, gap=min(5, slot / thickness - bars))
    points = _points(data)
    labels: _Labels = {}
    if is_labelled:
        hangs = low < 0 or (kind == "line" and any(value - low < (high - low) * 0.12 for *_, value in points))
        scale = _padded(low, high, size * 1.8 / inner.height * hangs)
        labels = _line_labels(data) if kind == "line" else {(s, c): "outEnd" for s, c, _ in points}
    elif kind == "stacked-column" and label_width + 4 <= thickness:
        thinnest = size * 1.25 / inner.height * (scale.high - scale.low)
        labels = {(s, c): "ctr" for s, c, value in points if abs(value) >= thinnest}
    return _scaled(replace(plot, labels=labels, shows_scale=not is_labelled), scale, high)


def _scaled(plot: Plot, scale: Scale, high: float) -> Plot:
    """Left to itself, the axis would run to 120% over shares that add up to 100%."""
    is_full = plot.shows_scale and high >= scale.high - (scale.high - scale.low) * 0.05
    return replace(plot, scale=scale, is_scale_fixed=plot.is_scale_fixed or is_full)


def _padded(low: float, high: float, share: float) -> Scale:
    """A hidden axis, with this share of its length free at the low end for labels that hang there."""
    return Scale.around(low - (high - low) * share / max(0.3, 1 - share), high, 20)


def _with_category_labels(plot: Plot, style: Style) -> Plot:
    """Takes the room for the labels under an upright chart off its plot area."""
    data, size, room = plot.data, plot.size, plot.inner
    widths = [style.width(literal(category, size)) for category in data.categories]
    slot = room.width / len(widths)
    if lines := _category_lines(data, slot * (0.92 if plot.kind == "area" else 1), size, style):
        height = size * 1.2 * lines
        # An area runs from edge to edge, so its outer labels stand half outside it.
        left = right = min(slot, max(widths[0], widths[-1])) / 2 + 2 if plot.kind == "area" else 0
    elif is_sequence(data) and max(widths) <= size * 9:
        # Level labels with some left out would be neater, but LibreOffice shows them all, a letter to a line.
        height, left, right = max(widths) * 0.75 + size * 1.2, widths[0] * 0.75, size
        plot = replace(plot, is_slanted=True, label_every=_round_step(size * 2 / max(slot, 0.01)))
    else:
        raise CrowdedError
    room = room.inset(left=max(0, left - (room.x - plot.frame.x)), right=right)
    # Bare numbers, unlike names and dates, do not say what they count.
    is_bare = all(re.fullmatch(r"[\d.,]{1,3}", category) for category in data.categories)
    x_title = data.heading if is_bare and style.width(literal(data.heading, size)) < room.width * 0.75 else ""
    inner = room.inset(bottom=height + size * (0.9 + 1.9 * bool(x_title)))
    return replace(plot, inner=inner, x_title=x_title)


def _category_lines(data: Data, slot: float, size: float, style: Style) -> int:
    """The lines that level labels take; 0 if they have no room."""
    width = slot - size * 0.5
    # Chart labels wrap at spaces; with none, a Japanese name or a date is broken at any character.
    words = (word for category in data.categories for word in category.split())
    if width < size * 12 and any(style.width(literal(word, size)) > width for word in words):
        return 0
    paras = [literal(category, size) for category in data.categories]
    lines = max(style.lines(para, width) for para in paras)
    return lines if lines <= 3 and all(style.word_width(para) <= width for para in paras) else 0


def _round_step(least: float) -> int:
    """Every third or sixth month reads better than every fifth."""
    return next((step for step in (1, 2, 3, 6, 12) if step >= least), math.ceil(least))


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
            is_low = value == min(beside) and beside.count(value) == 1 < len(beside)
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
        scale = _padded(low, high, (label_width + size) / inner.width * (low < 0))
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
    plot = replace(plot, inner=inner, legend=legend, labels=labels, shows_scale=not is_labelled)
    return _scaled(plot, scale, high)
