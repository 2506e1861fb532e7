"""Native charts. One that cannot be read in its box continues as bars on further slides, or becomes a table."""

from collections.abc import Callable
from itertools import pairwise

from draftdeck.deck import Chart, Content, Table
from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.canvas import Canvas, ChartFrame
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.ooxml.charts.overlay import bracket_overlay
from draftdeck.making.render.ooxml.charts.space import chart_space
from draftdeck.making.render.ooxml.charts.workbook import workbook_of
from draftdeck.making.render.plot import Data
from draftdeck.making.render.sheet import Sheet
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.categories import extent
from draftdeck.making.render.visuals.charts.data import ChartPiece, UnchartableError, read_data
from draftdeck.making.render.visuals.charts.descriptions import alt_text
from draftdeck.making.render.visuals.charts.heights import HEIGHTS, ChartHeights
from draftdeck.making.render.visuals.charts.panels import Arranged, arranged, panels_of
from draftdeck.making.render.visuals.charts.stand_ins import candidates
from draftdeck.making.render.visuals.charts.traces import traces_of
from draftdeck.messages import Notice

_MOST_PIECES = 6


def draw_chart(chart: Chart, box: Box, canvas: Canvas) -> None:
    found = _tallest(chart, box, canvas.style)
    assert found, "the box is lower than the chart's least height"
    first_colour = 0
    for plot in found.plots:
        sheet = Sheet(plot.data)
        xml = chart_space(plot, traces_of(plot, sheet, canvas.style, first_colour), sheet, canvas.style)
        overlay = bracket_overlay(plot.bracket, plot.frame, canvas.style) if plot.bracket else b""
        canvas.add(ChartFrame(plot.frame, xml, workbook_of(sheet), alt_text(plot, canvas.style.lang), overlay))
        first_colour += len(plot.data.series[1:] if plot.traits.drawing is Drawing.DOTS else plot.data.series)
    if found.footnote:
        canvas.add(found.footnote)
    for warning in found.warnings:
        canvas.warn(warning)


def _tallest(chart: Chart, box: Box, style: Style) -> Arranged | None:
    """More height can bring larger type and a longer scale, which in rare cases no longer fit the width."""
    data = read_data(chart, style.lang)
    lower = [height * style.scale for height in reversed(HEIGHTS) if height * style.scale <= box.height + 0.01]
    tries = (arranged(chart, data, Box(box.x, box.y, box.width, height), style) for height in (box.height, *lower))
    return next(filter(None, tries), None)


def split_chart(chart: Chart, box: Box, style: Style, warn: Callable[[str], None]) -> list[Content]:
    def fits(piece: Chart) -> bool:
        return ChartHeights(piece, box.width, style).fits(box.height)

    if fits(chart):
        return [chart]
    parts = _parts(chart, box, style, fits, warn)
    kept = [one for part in parts if isinstance(part, Chart) for one in part.annotations]
    if any(annotation not in kept for annotation in chart.annotations):
        warn(Notice("The chart could not be drawn in one piece, so some of its annotations are left out."))
    return parts


def _parts(
    chart: Chart, box: Box, style: Style, fits: Callable[[Chart], bool], warn: Callable[[str], None]
) -> list[Content]:
    try:
        data = read_data(chart, style.lang)
        if data.remarks:
            kept = [index for index in range(len(chart.header)) if index not in data.remarks]
            figures, words = _columns(chart, kept), _columns(chart, [0, *data.remarks])
            bare = chart.model_copy(update={"header": figures.header, "rows": figures.rows})
            pieces = split_chart(bare, box, style, lambda _: None)
            if all(isinstance(piece, Chart) for piece in pieces):
                warn(Notice("Columns of text cannot be drawn in a chart, so they follow it as a table."))
                return [*pieces, words]
        elif pieces := _continued(chart, data, fits, warn):
            return pieces
        warn(Notice("The chart is shown as a table, because its labels could not be read in the room that there is."))
    except UnchartableError as error:
        warn(str(error))
    return [_columns(chart, list(range(max(1, len(chart.header)))))]


def _columns(chart: Chart, indexes: list[int]) -> Table:
    header, *rows = (
        [row[index] if index < len(row) else "" for index in indexes] for row in (chart.header, *chart.rows)
    )
    return Table(header=header, rows=rows)


def _continued(chart: Chart, data: Data, fits: Callable[[Chart], bool], warn: Callable[[str], None]) -> list[Content]:
    """Bars in equal parts, all on one scale."""
    traits, change = candidates(chart.traits, data)[-1]
    if traits.drawing is not Drawing.BARS or not traits.is_lying:
        return []
    spans = {panel.series[0].name: extent(traits, panel) for panel in panels_of(traits, data)}
    chosen = [*(data.chosen_series or ()), *(data.chosen_categories or ())]
    targets = [annotation for annotation in chart.annotations if annotation.kind == "target"]
    whole = ChartPiece(
        kind=traits.kind,
        header=chart.header,
        rows=[],
        highlight=chosen,
        warn=[*data.warned],
        annotations=targets,
        spans=spans,
    )
    for parts in range(2, min(_MOST_PIECES, len(chart.rows) // 3) + 1):
        edges = [len(chart.rows) * part // parts for part in range(parts + 1)]
        pieces = [whole.model_copy(update={"rows": chart.rows[a:b]}) for a, b in pairwise(edges)]
        if all(map(fits, pieces)):
            if change:
                warn(change)
            return [*pieces]
    return []
