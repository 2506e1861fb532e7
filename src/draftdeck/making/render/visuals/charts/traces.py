"""Gives each series of a plot its form, colours and labels, and adds the unseen series that carry totals."""

from dataclasses import replace
from typing import assert_never

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.plot import Plot, Tag, Trace
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.palette import Palette
from draftdeck.making.render.visuals.charts.waterfall import waterfall_traces

# A thin line needs more contrast than a bar.
_LINE_CONTRAST = 2.2


def traces_of(plot: Plot, style: Style, first_colour: int = 0) -> list[Trace]:
    """`first_colour` lets the panels of one chart go on through the theme's accents."""
    palette = Palette(plot, style, first_colour)
    series = plot.data.series
    colours = palette.of_series([one.name for one in series])
    match drawing := plot.traits.drawing:
        case Drawing.BARS:
            bars = [_bars(plot, index, colour, palette, style) for index, colour in enumerate(colours)]
            return [*bars, _totals(plot, style)] if plot.shows_totals else bars
        case Drawing.LINES:
            return [_line(plot, index, colour, palette, style) for index, colour in enumerate(colours)]
        case Drawing.AREAS:
            return [Trace(one, "area", colour) for one, colour in zip(series, colours, strict=True)]
        case Drawing.SLICES:
            return [_slices(plot, palette, style)]
        case Drawing.DOTS:
            return _dots(plot, palette, style)
        case Drawing.WATERFALL:
            return waterfall_traces(plot, palette, style)
        case Drawing.BARS_AND_LINE:
            return _combo(plot, palette, style)
        case _:
            assert_never(drawing)


def _bars(plot: Plot, index: int, colour: Colour, palette: Palette, style: Style) -> Trace:
    """In a lone series that both rises and falls, the falls have the next colour."""
    series, chosen = plot.data.series[index], plot.data.chosen_categories
    is_stacked = plot.traits.is_stacked
    points = {}
    if chosen is not None and len(plot.data.series) > 1:
        # A legend shows the series' own colour, which must be that of its ordinary bars.
        points = {at: colour for at in range(len(series.values)) if palette.stands_out(series.name, at)}
        colour = palette.key_grey(index)
    elif chosen is not None:
        points = {at: palette.grey(index) for at, name in enumerate(plot.data.categories) if name not in chosen}
    elif len(plot.data.series) == 1 and not (is_stacked or palette.is_highlighted) and max(series.present or [0]) > 0:
        points = {at: palette.accent(1) for at, value in enumerate(series.values) if value and value < 0}
    tags = {
        at: Tag(
            side, style.on(points.get(at, colour)) if is_stacked else style.text, palette.stands_out(series.name, at)
        )
        for (own, at), side in plot.labels.items()
        if own == index
    }
    if plot.names_in_labels:
        tags[0] = tags[0]._replace(shows=("series", "value"))
    return Trace(series, "bars", colour, points, tags, style.surface.shifted(0) if is_stacked else None)


def _totals(plot: Plot, style: Style) -> Trace:
    """Over columns they are the labels of an unseen line; after lying bars, of one more bar."""
    assert plot.data.totals
    is_lying = plot.traits.is_lying
    # Programs count the legend entries of lying bars from opposite ends, so there it is blank and not deleted.
    name = " " if is_lying else slide_words(style.lang).total
    totals = replace(plot.data.totals, name=name)
    tag = Tag("inBase" if is_lying else "t", style.text, is_bold=True)
    tags = {at: tag for at, value in enumerate(totals.values) if value is not None}
    return Trace(totals, "bars" if is_lying else "line", None, tags=tags, is_helper=not is_lying)


def _line(plot: Plot, index: int, colour: Colour, palette: Palette, style: Style) -> Trace:
    """A line cannot be coloured in part, so its highlighted points are larger and their labels bold."""
    series, data = plot.data.series[index], plot.data
    colour = colour.readable_on(style.ground, _LINE_CONTRAST)
    marked = [at for at in range(len(series.values)) if palette.stands_out(series.name, at)]
    points = dict.fromkeys(marked, colour) if data.chosen_categories and plot.traits.drawing is Drawing.LINES else {}
    ink = colour.readable_on(style.ground) if len(data.series) > 1 else style.text
    tags = {at: Tag(side, ink, at in marked) for (own, at), side in plot.labels.items() if own == index}
    tags |= {at: Tag("t", ink, is_bold=True) for at in points if at not in tags}
    if plot.names_in_labels:
        last = len(series.values) - 1
        tags[last] = Tag("r", ink, is_bold=True, shows=("series", "value"))
    return Trace(series, "line", colour, points, tags)


def _combo(plot: Plot, palette: Palette, style: Style) -> list[Trace]:
    *columns, line = plot.data.series
    chosen = plot.data.chosen_series
    colours = palette.of_series([one.name for one in columns])
    taken = [one.name for one in columns if chosen is None or one.name in chosen]
    line_colour = palette.accent(len(taken)) if chosen is None or line.name in chosen else palette.strong_grey
    bars = [_bars(plot, index, colour, palette, style) for index, colour in enumerate(colours)]
    return [*bars, _line(plot, len(columns), line_colour, palette, style)]


def _slices(plot: Plot, palette: Palette, style: Style) -> Trace:
    (series,) = plot.data.series
    colours = palette.of_slices()
    tags = {}
    for (_, at), side in plot.labels.items():
        is_bold = plot.data.chosen_categories is not None and palette.stands_out(series.name, at)
        tag = Tag(side, style.on(colours[at]) if plot.traits.has_hole else style.text, is_bold)
        tags[at] = tag._replace(shows=("category", "value")) if plot.names_in_labels else tag
    return Trace(series, "slices", colours[0], dict(enumerate(colours)), tags, style.surface.shifted(0))


def _dots(plot: Plot, palette: Palette, style: Style) -> list[Trace]:
    x, *ys = plot.data.series
    chosen = plot.data.chosen_categories
    others = [at for at, name in enumerate(plot.data.categories) if chosen is not None and name not in chosen]
    tags = {
        at: Tag(side, style.text, chosen is not None and at not in others, ("series",))
        for (_, at), side in plot.labels.items()
    }
    traces = [Trace(x, "dots", None)]
    for index, (y, colour) in enumerate(zip(ys, palette.of_series([y.name for y in ys]), strict=True)):
        traces.append(Trace(y, "dots", colour, dict.fromkeys(others, palette.grey(index)), tags))
    return traces
