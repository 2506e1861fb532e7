"""Arranges a chart in its box: a panel for each unit, the kind that can be read there, and a footnote."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from draftdeck.deck import Chart, Span, plain
from draftdeck.making.render.canvas import Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import CrowdedError, Data, Plot, PlotKind
from draftdeck.making.render.style import Para, Style
from draftdeck.making.render.visuals.charts.categories import category_plot
from draftdeck.making.render.visuals.charts.data import ChartPiece, Spans, UnchartableError, by_unit
from draftdeck.making.render.visuals.charts.scatter import scatter_plot
from draftdeck.making.render.visuals.charts.shares import share_plot, why_not_shares
from draftdeck.making.render.visuals.charts.waterfall import mismatch
from draftdeck.messages import Notice

_MOST_PANELS = 6
_MOST_FOOTNOTE_LINES = 3
_PLAIN_KINDS: tuple[PlotKind, ...] = ("column", "bar")
_WATERFALLS: tuple[PlotKind, ...] = ("waterfall", "waterfall-bar")


@dataclass(frozen=True)
class Arranged:
    """A chart that is ready to draw."""

    plots: list[Plot]
    footnote: Shape | None
    warnings: tuple[str, ...]


def arranged(chart: Chart, data: Data, box: Box, style: Style) -> Arranged | None:
    """None if it cannot be read in this box. Raises `UnchartableError` if it could not in any."""
    words = footnote_of(chart, data, style)
    footnote = None
    if words:
        if style.lines(words, box.width) > _MOST_FOOTNOTE_LINES:
            return None
        height = style.height([words], box.width) + words.size * 0.4
        footnote = Shape(box.inset(top=box.height - height), [words], anchor="bottom", name="Footnote")
        box = box.inset(bottom=height)
    spans = chart.spans if isinstance(chart, ChartPiece) else {}
    for kind, change in kinds_for(chart.kind, data):
        panels = panels_of(kind, data)
        options = [
            plots for frames in _grids(box, len(panels), style) for plots in _sized(kind, panels, frames, style, spans)
        ]
        if options:
            plots = min(options, key=lambda plots: sum(map(_drawbacks, plots)))
            unnamed = kind == "scatter" and any(data.categories) and not plots[0].names_in_labels
            remarks = (
                change,
                Notice("The points are too many to name; their names are in the chart's data.") * unnamed,
            )
            return Arranged(plots, footnote, (*data.warnings, *filter(None, remarks)))
    return None


def _drawbacks(plot: Plot) -> int:
    """Each of these is worse than smaller type."""
    has_legend_below = plot.legend is not None and plot.legend.y >= plot.inner.bottom
    is_squat = plot.inner.height < 7 * plot.size
    return plot.shows_scale + plot.is_slanted + has_legend_below + is_squat


def footnote_of(chart: Chart, data: Data, style: Style) -> Para | None:
    """The words of the table that the plot does not show."""
    parts = list(data.asides)
    for column in data.remarks:
        cells = [f"{plain(row[0])}: {plain(row[column])}" for row in chart.rows if any(row[column : column + 1])]
        parts.append(f"{plain(chart.header[column])} – {'; '.join(cells)}" if cells else plain(chart.header[column]))
    text = " ".join(" / ".join(filter(None, parts)).split())
    text = text.replace(": ", "：") if style.lang.startswith("ja") else text
    return Para((Span(text),), style.least, style.muted) if text else None


def kinds_for(kind: PlotKind, data: Data) -> Iterator[tuple[PlotKind, str]]:
    """The kind asked for if it can show these figures, then those that may stand in, each with its warning."""
    if kind == "scatter":
        if len(data.series) > 1:
            yield kind, ""
        else:
            yield from (
                (other, Notice("A scatter chart needs two columns of figures, so this one has another form."))
                for other in _PLAIN_KINDS
            )
    elif kind in ("pie", "doughnut"):
        reason = why_not_shares(kind, data)
        if not reason:
            yield kind, ""
            if kind == "doughnut":
                yield "pie", Notice("The doughnut is drawn as a pie, because its figures do not fit on the ring.")
        yield (
            "bar",
            reason
            or Notice("The {kind} is drawn as bars, because its labels would run into each other.", kind=Notice(kind)),
        )
    elif kind == "waterfall" and len(data.categories) > 2 and data.series[0].values[0] is not None:
        yield from ((form, mismatch(data.series[0])) for form in _WATERFALLS)
    elif kind == "waterfall":
        warning = Notice("A waterfall needs a first total, changes and a last total, so this chart has another form.")
        yield from ((other, warning) for other in _PLAIN_KINDS)
    elif kind == "combo" and len(by_unit(replace(data, series=data.series[:-1]))) != 1:
        warning = Notice(
            "A combo chart needs columns in one unit and a last series for its line, so this one has no line."
        )
        yield from ((other, warning) for other in _PLAIN_KINDS)
    else:
        yield (
            kind,
            Notice("An area chart cannot highlight a category.") * (kind == "area" and bool(data.chosen_categories)),
        )
        if not kind.endswith("bar"):
            yield (
                "stacked-bar" if kind.startswith("stacked") else "bar",
                Notice("The {kind} chart is drawn as bars, so that its labels can be read.", kind=Notice(kind)),
            )


def panels_of(kind: PlotKind, data: Data) -> list[Data]:
    if kind in ("pie", "doughnut"):
        return [replace(data, series=(series,)) for series in data.series]
    if kind == "scatter":
        x, *ys = data.series
        return [replace(panel, series=(x, *panel.series)) for panel in by_unit(replace(data, series=tuple(ys)))]
    if kind == "combo":
        return [data]
    panels = by_unit(data, by_size=not kind.startswith("stacked"))
    if len(panels) > _MOST_PANELS:
        raise UnchartableError(
            Notice(
                "The chart is shown as a table, because its figures are in more than {most_panels} units.",
                most_panels=_MOST_PANELS,
            )
        )
    return panels


def _grids(box: Box, count: int, style: Style) -> Iterator[list[Box]]:
    """Side by side first, then in two rows, then one above another."""
    gap = (40 if count == 2 else 28) * style.scale
    for columns in dict.fromkeys((count, math.ceil(count / 2), 1)) if count <= _MOST_PANELS else ():
        rows = box.rows(math.ceil(count / columns), gap / 3)
        if rows[0].height > gap and box.width > 2 * gap * columns:
            yield [frame for row in rows for frame in row.columns(columns, gap)][:count]


def _sized(kind: PlotKind, panels: list[Data], frames: list[Box], style: Style, spans: Spans) -> Iterator[list[Plot]]:
    is_large = min(frames[0].width / 640, frames[0].height / 330) >= style.scale
    for size in dict.fromkeys(map(style.points, (16, 14, 12) if is_large else (14, 12))):
        try:
            yield [_plot(kind, panel, frame, size, style, spans) for panel, frame in zip(panels, frames, strict=True)]
        except CrowdedError:
            continue


def _plot(kind: PlotKind, data: Data, box: Box, size: float, style: Style, spans: Spans) -> Plot:
    if kind in ("pie", "doughnut"):
        return share_plot(kind, data, box, size, style)
    if kind == "scatter":
        return scatter_plot(data, box, size, style)
    return category_plot(kind, data, box, size, style, spans.get(data.series[0].name))
