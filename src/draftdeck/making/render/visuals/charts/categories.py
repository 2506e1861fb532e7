"""Lays out the charts that have a category axis: columns, bars, lines, areas, waterfalls and combos."""

from dataclasses import replace

from draftdeck.deck.chart_traits import ChartTraits, Drawing
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import GAP_SHARE, AxisScale, CrowdedError, Data, Plot, Series
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.bars import lying
from draftdeck.making.render.visuals.charts.callout_traces import callout_width, headroom
from draftdeck.making.render.visuals.charts.category_axis import with_category_labels
from draftdeck.making.render.visuals.charts.end_labels import end_name_width
from draftdeck.making.render.visuals.charts.frame import (
    KEY_EMS,
    measure_of,
    named_with_unit,
    tick_width,
    title_of,
    under_heading,
)
from draftdeck.making.render.visuals.charts.point_labels import landmarks, line_labels, telling
from draftdeck.making.render.visuals.charts.stack_labels import with_stack_labels
from draftdeck.making.render.visuals.charts.value_axis import (
    has_totals,
    is_whole,
    padded,
    points_of,
    scaled,
    widest_label,
)
from draftdeck.making.render.visuals.charts.waterfall import extent_of

_MOST_SERIES = 12
_LOWEST_PLOT_EMS = 4.5
_THICKEST_EMS = 8.5
_LINE_KEY_EMS = 4
_WIDEST_TARGET, _WIDEST_IN_ONE_LINE = 0.3, 0.17
_MOST_LABELLED_POINTS = 13
# The least gap between clusters of bars, where their figures need the width.
_TIGHT_GAP = 0.3


def extent(traits: ChartTraits, data: Data) -> tuple[float, float]:
    """The lowest and highest point drawn. All but lines and some waterfalls start from zero."""
    on_first_axis = data.series[:-1] if traits.drawing is Drawing.BARS_AND_LINE else data.series
    callouts = data.only(on_first_axis).callouts
    targets = [one.figure.present[0] for one in callouts if one.kind == "target" and one.figure]
    if traits.drawing is Drawing.WATERFALL:
        return extent_of(data.series[0], targets)
    if traits.is_stacked:
        stacks = list(zip(*([value or 0 for value in series.values] for series in data.series), strict=True))
        falls = min(sum(min(0, value) for value in stack) for stack in stacks)
        return min([falls, *targets]), max([*(sum(max(0, value) for value in stack) for stack in stacks), *targets])
    values = [*(value for series in on_first_axis for value in series.present), *targets] or [0]
    low, high = min(values), max(values)
    if traits.drawing is Drawing.LINES and high > low > high * 0.6:
        return low - (high - low) / 2, high
    return min(0, low), max(0, high)


def category_plot(
    traits: ChartTraits, data: Data, box: Box, size: float, style: Style, span: tuple[float, float] | None
) -> Plot:
    """`span` is the extent to use in place of the data's own, so that the pieces of one chart have one scale."""
    if len(data.series) > _MOST_SERIES:
        raise CrowdedError
    low, high = span or extent(traits, data)
    text = "" if data.is_unit_said else title_of(data.series, style.lang, measure_of(data))
    if traits.drawing is Drawing.BARS_AND_LINE:
        data, text = _with_units_in_names(data), ""
    elif low > 0:  # a small change would pass for a large one
        note = (
            _cut_axis_note(data.series[0], low, style)
            if traits.drawing is Drawing.WATERFALL
            else slide_words(style.lang).axis_is_cut
        )
        text = f"{text}  {note}".strip()
    name_width = end_name_width(traits, data, box, size, style)
    names = [series.name for series in data.series] if len(data.series) > 1 and not name_width else []
    # In LibreOffice one dashed line, even a hidden one, lengthens every key.
    has_lines = traits.drawing in (Drawing.LINES, Drawing.BARS_AND_LINE) or data.callouts
    key_ems = _LINE_KEY_EMS if has_lines else KEY_EMS
    title, legend, room = under_heading(text, names, box, size, style, key_ems)
    plot = Plot(
        traits, data, box, room, size, title, legend, names_in_labels=bool(name_width), is_scale_fixed=span is not None
    )
    if traits.is_lying:
        return lying(plot, low, high, style)
    return _upright(_with_room_at_the_end(plot, name_width, style), low, high, style)


def _with_room_at_the_end(plot: Plot, name_width: float, style: Style) -> Plot:
    """Names start at the last point or stack. Over bars a target runs to the plot's edge, and labels start there."""
    room, count = plot.inner, len(plot.data.categories)
    targets = [callout_width(one, plot.size, style) + plot.size for one in plot.data.callouts if one.kind == "target"]
    if len(targets) == 1 and not name_width and targets[0] > _WIDEST_IN_ONE_LINE * room.width:
        target = next(one for one in plot.data.callouts if one.kind == "target")
        if not target.typed:
            lines = (replace(target, figure=None), replace(target, label=""))
            plot = replace(plot, is_target_stacked=True)
            targets = [max(callout_width(line, plot.size, style) for line in lines) + plot.size]
    if max(targets, default=0) > _WIDEST_TARGET * room.width:
        raise CrowdedError
    if not (width := max([name_width, *targets])):
        return plot
    if plot.traits.drawing is Drawing.LINES:
        wider = replace(plot, inner=room.inset(right=max(0, width - (room.width - width) / count / 2)))
        is_labelled = _has_room_for_labels(wider, widest_label(plot, style), 1)
        return wider if is_labelled else replace(plot, inner=room.inset(right=width))
    return replace(plot, inner=room.inset(right=width), end_x=room.right - width)


def _with_units_in_names(data: Data) -> Data:
    """Where series have different units, only the legend can give them."""
    names = {series.name: named_with_unit(series) for series in data.series}
    renamed = tuple(replace(series, name=names[series.name], is_unit_named=True) for series in data.series)
    return replace(
        data,
        series=renamed,
        chosen_series=data.chosen_series and frozenset(map(names.__getitem__, data.chosen_series)),
        warned=frozenset(names.get(name, name) for name in data.warned),
        callouts=tuple(replace(one, about=tuple(map(names.__getitem__, one.about))) for one in data.callouts),
    )


def _cut_axis_note(series: Series, low: float, style: Style) -> str:
    start = replace(series, decimals=0 if low == round(low) else series.decimals).shown(low)
    return slide_words(style.lang).axis_starts_at.format(start)


def _upright(plot: Plot, low: float, high: float, style: Style) -> Plot:
    """Every figure is written at its point if all have room; otherwise a scale and grid lines give them."""
    data, size, traits = plot.data, plot.size, plot.traits
    has_line = traits.drawing is Drawing.BARS_AND_LINE
    count, widest = len(data.categories), widest_label(plot, style)
    bars = len(data.series) - 1 if has_line else len(data.series) if traits.is_clustered else 1
    is_labelled = _has_room_for_labels(plot, widest, bars)
    rise = headroom(plot, style)
    if rise and rise > (plot.inner.height - 5 * size) / 2:
        raise CrowdedError
    scale = AxisScale.around(low, high, min(8, plot.inner.height / (size * 2.4)))
    while rise and scale.share(high) > 1 - rise / (plot.inner.height - 5 * size):
        scale = scale._replace(high=scale.high + scale.step)
    if is_labelled:
        is_open = has_line or traits.drawing is Drawing.WATERFALL or is_whole(data)
        room = plot.inner.inset(top=size * (1.7 if rise else 0.2 if is_open else 1.3), right=1)
        is_thinned = traits.drawing is Drawing.LINES and len(data.series) > 1 and low == 0
        if low > 0 or is_thinned:
            room = room.inset(left=_tick_room(data.series[0], scale, plot, style), top=0.5 * size * is_open)
            plot = replace(plot, shows_axis=True)
    else:
        plot = replace(plot, line_scale=_line_scale_beside(_line_figures(plot), scale)) if has_line else plot
        room = plot.inner.inset(
            left=_tick_room(data.series[0], scale, plot, style), top=size * (1.7 if rise else 0.8), right=1
        )
        room = room.inset(right=_tick_room(data.series[-1], plot.line_scale, plot, style)) if plot.line_scale else room
    plot = with_category_labels(replace(plot, inner=room, shows_scale=not is_labelled), style)
    inner = plot.inner
    slot = inner.width / count
    has_bars = traits.drawing not in (Drawing.LINES, Drawing.AREAS)
    if inner.height < size * _LOWEST_PLOT_EMS or (has_bars and slot < 2 * bars):
        raise CrowdedError
    thickness = min(slot / (bars + GAP_SHARE), max(_THICKEST_EMS * size, widest + size))
    if is_labelled and bars > 1:
        thickness = max(thickness, min(widest + 2, slot / (bars + _TIGHT_GAP)))
    plot = replace(plot, gap=min(5, slot / thickness - bars))
    if traits.is_stacked and plot.end_x and not plot.targets():
        plot = replace(plot, end_x=plot.x_of(count - 1) + thickness / 2)
    if is_labelled:
        return _with_labels(plot, low, high, style)
    if traits.drawing is Drawing.WATERFALL:
        raise CrowdedError
    plot = scaled(plot, scale, high)
    if traits.drawing is Drawing.LINES:
        return replace(plot, labels=landmarks(plot, widest))
    return with_stack_labels(plot, style) if traits.is_stacked and widest + 4 <= thickness else plot


def _has_room_for_labels(plot: Plot, widest: float, bars: int) -> bool:
    data, slot = plot.data, plot.inner.width / len(plot.data.categories)
    if plot.traits.is_stacked:
        return data.totals is not None and widest + 4 <= slot / (1 + GAP_SHARE)
    if plot.traits.drawing is Drawing.LINES:
        return (
            len(data.series) <= 2 and len(data.categories) <= _MOST_LABELLED_POINTS and widest + plot.size * 0.6 <= slot
        )
    if plot.traits.drawing is Drawing.AREAS:
        return False
    return widest + 2 <= slot / (1 if bars == 1 else bars + _TIGHT_GAP)


def _tick_room(series: Series, scale: AxisScale, plot: Plot, style: Style) -> float:
    alone = replace(plot.data, series=(series,))
    return tick_width(alone, scale.low, scale.high, scale.decimals, plot.size, style) + plot.size * 0.8


def _with_labels(plot: Plot, low: float, high: float, style: Style) -> Plot:
    """An upright plot with its figures at its points, on a hidden axis."""
    data, points = plot.data, points_of(plot.data)
    label = plot.size * 1.8 / plot.inner.height
    is_line = plot.traits.drawing is Drawing.LINES
    hangs = low < 0 or (is_line and any(value - low < (high - low) * 0.12 for *_, value in points))
    rise = headroom(plot, style) / plot.inner.height
    scale = padded(low, high, label * hangs, rise)
    if is_line:
        if plot.shows_axis:  # its top is left to follow the figures, which a viewer clears by a twentieth
            top = max(scale.high if rise else 0, high + (high - low) / 20)
            scale = AxisScale.around(low, top, min(7, plot.inner.height / (plot.size * 2.4)))
        return replace(plot, scale=scale, labels=telling(line_labels(data), data))
    if plot.traits.is_stacked:
        plot = replace(plot, shows_totals=has_totals(data), is_scale_fixed=plot.is_scale_fixed or is_whole(data))
        return with_stack_labels(replace(plot, scale=scale), style)
    if plot.traits.drawing is Drawing.WATERFALL:
        scale = padded(low, high, label * hangs, rise or label)
        if plot.shows_axis:
            scale = AxisScale.around(low, scale.high, min(7, plot.inner.height / (plot.size * 2.4)))._replace(low=low)
        return replace(plot, scale=scale, is_scale_fixed=True)
    labels = {(s, c): "outEnd" for s, c, _ in points}
    if plot.traits.is_clustered:
        # With no axis, a bar without its figure could not be read.
        return replace(plot, scale=scale, labels=labels)
    # The line runs above the columns and their labels, so that nothing crosses.
    above = rise or label
    band = min(0.24, 0.6 - 1.2 * label - above)
    if band < 0.08:
        raise CrowdedError
    figures = _line_figures(plot)
    reach = (max(max(figures) - min(figures), 0.15 * abs(figures[0])) or 1) / band
    line_scale = AxisScale(max(figures) - reach * (1 - above), max(figures) + reach * above, reach)
    labels |= {(s, c): "t" for s, c, _ in points if s == len(data.series) - 1}
    scale = padded(low, high, label * hangs, band + 1.1 * label + above)
    return replace(plot, scale=scale, line_scale=line_scale, labels=labels, is_scale_fixed=True)


def _line_figures(plot: Plot) -> list[float]:
    return [*plot.data.series[-1].present, *plot.targets(on_line_scale=True)] or [0]


def _line_scale_beside(figures: list[float], first: AxisScale) -> AxisScale:
    """A second scale with as many steps as the first, so that they share their grid lines."""
    steps = round((first.high - first.low) / first.step)
    low, high = min(0, *figures), max(0, *figures)
    scales = (AxisScale.around(low, high, steps * share) for share in (1, 0.75, 0.5, 0.25))
    scale = next((found for found in scales if found.low + steps * found.step >= high), None)
    return scale._replace(high=scale.low + steps * scale.step) if scale else AxisScale.around(low, high, steps)
