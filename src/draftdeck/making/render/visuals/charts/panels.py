"""Arranges a chart in its box: a panel for each unit, the kind that can be read there, and a footnote."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from draftdeck.deck import Chart, Span, plain
from draftdeck.deck.chart_traits import ChartTraits, Drawing
from draftdeck.making.render.canvas import Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import Callout, CrowdedError, Data, Plot
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Para, Style
from draftdeck.making.render.visuals.charts.callouts import can_draw, in_words
from draftdeck.making.render.visuals.charts.categories import category_plot
from draftdeck.making.render.visuals.charts.data import AxisExtents, ChartPiece, UnchartableError, by_unit
from draftdeck.making.render.visuals.charts.scatter import scatter_plot
from draftdeck.making.render.visuals.charts.shares import share_plot
from draftdeck.making.render.visuals.charts.stand_ins import candidates
from draftdeck.messages import Notice

_MOST_PANELS = 6
_MOST_FOOTNOTE_LINES = 3


@dataclass(frozen=True)
class Arranged:
    """A chart that is ready to draw."""

    plots: list[Plot]
    footnote: Shape | None
    warnings: tuple[str, ...]


def arranged(chart: Chart, data: Data, box: Box, style: Style) -> Arranged | None:
    """None if it cannot be read in this box. Raises `UnchartableError` if it could not in any."""
    spans = chart.spans if isinstance(chart, ChartPiece) else {}
    for traits, change in candidates(chart.traits, data):
        panels = [
            replace(panel, callouts=tuple(one for one in panel.callouts if can_draw(one, traits, panel)))
            for panel in panels_of(traits, data)
        ]
        undrawn = [one for one in data.callouts if not any(one in panel.callouts for panel in panels)]
        footnote, room = None, box
        if words := footnote_of(chart, data, undrawn, style):
            if style.lines(words, box.width) > _MOST_FOOTNOTE_LINES:
                return None
            height = style.height([words], box.width) + words.size * 0.4
            footnote = Shape(box.inset(top=box.height - height), [words], anchor="bottom", name="Footnote")
            room = box.inset(bottom=height)
        options = [
            plots
            for frames in _grids(room, len(panels), style)
            for plots in _sized(traits, panels, frames, style, spans)
        ]
        if options:
            plots = min(options, key=lambda plots: sum(map(_drawbacks, plots)))
            warnings = [*data.warnings, change] if change else [*data.warnings]
            if traits.drawing is Drawing.DOTS and any(data.categories) and not plots[0].names_in_labels:
                warnings.append(Notice("The points are too many to name; their names are in the chart's data."))
            return Arranged(plots, footnote, tuple(warnings))
    return None


def _drawbacks(plot: Plot) -> int:
    """Each of these is worse than smaller type."""
    has_legend_below = plot.legend is not None and plot.legend.y >= plot.inner.bottom
    is_squat = plot.inner.height < 7 * plot.size
    return plot.shows_scale + plot.has_unlabelled_parts + plot.is_slanted + has_legend_below + is_squat


def footnote_of(chart: Chart, data: Data, undrawn: Sequence[Callout], style: Style) -> Para | None:
    """The words of the table that the plot does not show."""
    parts = [*(in_words(callout, data, slide_words(style.lang)) for callout in undrawn), *data.asides]
    for column in data.remarks:
        cells = [f"{plain(row[0])}: {plain(row[column])}" for row in chart.rows if any(row[column : column + 1])]
        parts.append(f"{plain(chart.header[column])} – {'; '.join(cells)}" if cells else plain(chart.header[column]))
    text = " ".join(" / ".join(filter(None, parts)).split())
    text = text.replace(": ", slide_words(style.lang).colon)
    return Para((Span(text),), style.least, style.muted) if text else None


def panels_of(traits: ChartTraits, data: Data) -> list[Data]:
    if traits.drawing is Drawing.SLICES:
        return [replace(data, series=(series,)) for series in data.series]
    if traits.drawing is Drawing.DOTS:
        x, *ys = data.series
        return [replace(panel, series=(x, *panel.series)) for panel in by_unit(replace(data, series=tuple(ys)))]
    if traits.drawing is Drawing.BARS_AND_LINE:
        return [data]
    panels = by_unit(data, by_size=not traits.is_stacked)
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


def _sized(
    traits: ChartTraits, panels: list[Data], frames: list[Box], style: Style, spans: AxisExtents
) -> Iterator[list[Plot]]:
    is_simple = len(panels[0].series) == 1 and traits.is_clustered
    is_large = min(frames[0].width / (500 if is_simple else 640), frames[0].height / 290) >= style.scale
    for size in dict.fromkeys(map(style.points, (16, 14, 12) if is_large else (14, 12))):
        try:
            yield [_plot(traits, panel, frame, size, style, spans) for panel, frame in zip(panels, frames, strict=True)]
        except CrowdedError:
            continue


def _plot(traits: ChartTraits, data: Data, box: Box, size: float, style: Style, spans: AxisExtents) -> Plot:
    match traits.drawing:
        case Drawing.SLICES:
            return share_plot(traits, data, box, size, style)
        case Drawing.DOTS:
            return scatter_plot(traits, data, box, size, style)
        case Drawing.BARS | Drawing.LINES | Drawing.AREAS | Drawing.WATERFALL | Drawing.BARS_AND_LINE:
            return category_plot(traits, data, box, size, style, spans.get(data.series[0].name))
        case _:
            assert_never(traits.drawing)
