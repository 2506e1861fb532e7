"""Gives each series of a plot its form, colours and labels, and adds the unseen series that carry totals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.colours import Colour, is_vivid
from draftdeck.making.render.plot import Callout, Plot, Series, Tag, Trace
from draftdeck.making.render.sheet import Sheet
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.callout_traces import (
    bracket_label_trace,
    callout_width,
    overhead_traces,
    target_trace,
)
from draftdeck.making.render.visuals.charts.end_labels import end_heights, end_shifts, is_name_stacked
from draftdeck.making.render.visuals.charts.label_sides import (
    place_on_line,
    places_on_bars,
)
from draftdeck.making.render.visuals.charts.palette import Palette, is_yardstick
from draftdeck.making.render.visuals.charts.waterfall import levels_of, waterfall_traces

# A thin line needs more contrast than a bar.
_LINE_CONTRAST = 2.2


def traces_of(plot: Plot, sheet: Sheet, style: Style, first_colour: int = 0) -> list[Trace]:
    """Adds to the sheet what it computes. `first_colour` lets the panels of one chart go on through the accents."""
    palette = Palette(plot, style, first_colour)
    levels = (
        sheet.add(levels_of(plot.data.series[0], sheet, style)) if plot.traits.drawing is Drawing.WATERFALL else None
    )
    traces = _of_figures(plot, sheet, levels, palette, style)
    if plot.traits.is_lying:
        traces += (_beside_lying_bars(callout, plot, sheet, style) for callout in plot.data.callouts)
    elif plot.data.callouts:
        for index, shift in end_shifts(plot, style).targets.items():
            traces.append(target_trace(plot.data.callouts[index], plot, sheet, shift, style))
        traces += overhead_traces(plot, sheet, levels, style)
    # In the order of a legend, whose entries are deleted by their place in it.
    return sorted(traces, key=lambda trace: (trace.is_on_second_axis, trace.form == "line"))


def _of_figures(plot: Plot, sheet: Sheet, levels: Series | None, palette: Palette, style: Style) -> list[Trace]:
    series = plot.data.series
    colours = palette.of_series([one.name for one in series])
    match drawing := plot.traits.drawing:
        case Drawing.BARS:
            bars = [_bars(plot, index, colour, palette, style) for index, colour in enumerate(colours)]
            if plot.shows_totals:
                bars.append(_totals(plot, sheet, style))
            if plot.names_in_labels:
                bars += _part_names(plot, sheet, colours, style)
            return bars
        case Drawing.LINES:
            return [_line(plot, index, colour, palette, style) for index, colour in enumerate(colours)]
        case Drawing.AREAS:
            return [Trace(one, "area", colour) for one, colour in zip(series, colours, strict=True)]
        case Drawing.SLICES:
            return [_slices(plot, palette, style)]
        case Drawing.DOTS:
            return _dots(plot, palette, style)
        case Drawing.WATERFALL:
            assert levels
            return waterfall_traces(plot, sheet, levels, palette, style)
        case Drawing.BARS_AND_LINE:
            return _combo(plot, palette, style)
        case _:
            assert_never(drawing)


def _beside_lying_bars(callout: Callout, plot: Plot, sheet: Sheet, style: Style) -> Trace:
    if callout.kind == "sum":
        return bracket_label_trace(callout, plot, sheet, style)
    above_the_line = (-callout_width(callout, plot.size, style) / 2, -plot.slot / 2 - 0.7 * plot.size)
    return target_trace(callout, plot, sheet, above_the_line, style)


def _bars(plot: Plot, index: int, colour: Colour, palette: Palette, style: Style) -> Trace:
    """In a lone series that both rises and falls, the falls have the warning colour."""
    data, is_stacked = plot.data, plot.traits.is_stacked
    series, chosen = data.series[index], data.chosen_categories
    others = frozenset(at for at, name in enumerate(data.categories) if chosen is not None and name not in chosen)
    warned = {at: style.warning for at, name in enumerate(data.categories) if name in data.warned}
    points, faded = {}, frozenset[int]()
    if chosen is not None and len(data.series) == 1:
        points = {at: palette.picked(data.categories[at]) for at in range(len(series.values)) if at not in others}
        points = {at: own for at, own in points.items() if own != colour} | dict.fromkeys(others, palette.grey())
    elif chosen is not None:
        # Each series keeps its hue, by which a legend names it. A grey plan is quiet enough as it is.
        faded = others if is_vivid(colour.rgb) or is_stacked else faded
        is_only_hue = sum(is_vivid(own.rgb) for own in palette.of_series([one.name for one in data.series])) < 2
        points = warned if colour == palette.accent(0) and is_only_hue and not is_stacked else {}
    elif len(data.series) == 1 and not (is_stacked or palette.is_highlighted) and max(series.present or [0]) > 0:
        points = {at: palette.fall for at, value in enumerate(series.values) if value and value < 0}
    tags = {}
    sides = {at: side for (own, at), side in plot.labels.items() if own == index}
    for at, (side, drop) in places_on_bars(sides, series, plot, style).items():
        shift = plot.shifts.get((index, at))
        is_on_bar = side in ("ctr", "inEnd") and not shift and at not in faded
        if is_on_bar and at in points:
            points[at] = palette.under_figures(points[at])
        ink = style.on(points.get(at, colour)) if is_on_bar else style.text
        if at in warned and not (points or is_on_bar) and palette.stands_out(series.name, at) and is_vivid(colour.rgb):
            ink = style.warning.readable_on(style.ground)
        tags[at] = Tag(side, ink, palette.stands_out(series.name, at), shift=shift or (0, drop))
    return Trace(series, "bars", colour, points, tags, style.surface.shifted(0) if is_stacked else None, faded=faded)


def _totals(plot: Plot, sheet: Sheet, style: Style) -> Trace:
    """Over columns they are the labels of an unseen line; after lying bars, of one more bar."""
    assert plot.data.totals
    is_lying, parts = plot.traits.is_lying, plot.data.series
    # Programs count the legend entries of lying bars from opposite ends, so there it is blank and not deleted.
    totals = replace(plot.data.totals, name=" " if is_lying else slide_words(style.lang).total)
    sums = {
        at: sum(one.values[at] or 0 for one in parts) for at, value in enumerate(totals.values) if value is not None
    }
    # Totals that were typed, and that rounding parts from the sums, are figures in their own right.
    if all(math.isclose(total, totals.values[at] or 0, abs_tol=1e-6) for at, total in sums.items()):
        formulas = {at: f"SUM({sheet.cells(parts[0], parts[-1], at, at)})" for at in sums}
        totals = replace(totals, formulas=formulas, is_computed=True)
    tags = dict.fromkeys(sums, Tag("inBase" if is_lying else "t", style.text, is_bold=True))
    return Trace(sheet.add(totals), "bars" if is_lying else "line", None, tags=tags, is_helper=not is_lying)


def _part_names(plot: Plot, sheet: Sheet, colours: Sequence[Colour], style: Style) -> Iterator[Trace]:
    """Each is the label of an unseen point in the middle of its part of the last stack."""
    parts, last, shifts = plot.data.series, len(plot.data.categories) - 1, end_shifts(plot, style).names
    for index, (part, height) in enumerate(zip(parts, end_heights(plot), strict=True)):
        middle = f"SUM({sheet.cells(parts[0], part, last, last)})-{sheet.cell(part, last)}/2"
        point = Series(part.name, (*[None] * last, height), is_computed=True, formulas={last: middle})
        point = sheet.add(replace(point, name_formula=sheet.cell(part, -1)))
        ink = colours[index].readable_on(style.ground) if is_vivid(colours[index].rgb) else style.text
        tag = Tag("r", ink, True, ("series",), shift=shifts[index])
        yield Trace(point, "line", None, tags={last: tag}, is_helper=True)


def _line(plot: Plot, index: int, colour: Colour, palette: Palette, style: Style) -> Trace:
    """A line cannot be coloured in part, so its highlighted points are larger and their labels bold."""
    series, data, is_combo = plot.data.series[index], plot.data, plot.traits.drawing is Drawing.BARS_AND_LINE
    colour = colour.readable_on(style.ground, _LINE_CONTRAST)
    is_yardstick_line = (
        len(data.series) > 1 and is_yardstick(series.name) and data.chosen_series != frozenset([series.name])
    )
    marked = [at for at in range(len(series.values)) if palette.stands_out(series.name, at) and not is_yardstick_line]
    points = {}
    if data.chosen_categories and not is_combo:
        points = {at: style.warning if data.categories[at] in data.warned else colour for at in marked}
    ink = colour.readable_on(style.ground) if len(data.series) > 1 else style.text
    tags, squeezed = {}, []
    for at, side in ((at, side) for (own, at), side in plot.labels.items() if own == index):
        if not (place := place_on_line(side, series, at, plot, style)):
            squeezed.append(at)
            continue
        side, shift = place
        own_ink = style.warning.readable_on(style.ground) if points.get(at) == style.warning else ink
        tags[at] = Tag(side, own_ink, at in marked, shift=shift)
    if squeezed and is_vivid(colour.rgb):
        # The last of them is the level from which the line leaves. It breaks the target's line, to stay at its point.
        tags[squeezed[-1]] = Tag("t", ink, True, shift=(-1.1 * plot.size, 0), backing=style.paper)
    tags |= {at: Tag("t", ink, is_bold=True) for at in points if at not in tags}
    if plot.names_in_labels:
        name = Tag("r", ink, True, ("series", "value"), shift=end_shifts(plot, style).names[index])
        tags[len(series.values) - 1] = name._replace(is_stacked=is_name_stacked(series, plot.frame, plot.size, style))
    return Trace(
        series,
        "line",
        colour,
        points,
        tags,
        stroke="dashed" if is_yardstick_line else "plain",
        is_on_second_axis=is_combo,
    )


def _combo(plot: Plot, palette: Palette, style: Style) -> list[Trace]:
    *columns, line = plot.data.series
    chosen = plot.data.chosen_series
    colours = palette.of_series([one.name for one in columns])
    taken = [one.name for one in columns if chosen is None or one.name in chosen]
    line_colour = palette.accent(len(taken)) if chosen is None or line.name in chosen else palette.strong_grey
    line_colour = style.warning if line.name in plot.data.warned else line_colour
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
    warned = {at: style.warning for at, name in enumerate(plot.data.categories) if name in plot.data.warned}
    tags = {
        at: Tag(side, style.text, chosen is not None and at not in others, ("series",))
        for (_, at), side in plot.labels.items()
    }
    traces = [Trace(x, "dots", None)]
    for index, (y, colour) in enumerate(zip(ys, palette.of_series([y.name for y in ys]), strict=True)):
        traces.append(Trace(y, "dots", colour, dict.fromkeys(others, palette.grey(index)) | warned, tags))
    return traces
