"""Lays out scatter charts. The first series holds the x values, and the categories name the points."""

from dataclasses import replace

from draftdeck.deck.chart_traits import ChartTraits
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import AxisScale, CrowdedError, Data, Plot, Series, literal
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.frame import (
    above_legend,
    named_with_unit,
    tick_width,
    title_of,
    under_title,
)

_MOST_NAMED = 30
_MOST_SERIES = 6


def scatter_plot(traits: ChartTraits, data: Data, box: Box, size: float, style: Style) -> Plot:
    x, *ys = data.series
    x_title = named_with_unit(x)
    if len(ys) > _MOST_SERIES or style.width(literal(x_title, size, bold=True)) > box.width * 0.75:
        raise CrowdedError
    title, room = under_title(title_of(ys, style.lang), box, size, style)
    legend = None
    if len(ys) > 1:
        legend, room = above_legend([series.name for series in ys], room, size, style)
    scale = _scale(ys, min(6, room.height / (size * 4)))
    x_ticks = tick_width(data, min(x.present, default=0), max(x.present, default=0), x.decimals, size, style)
    x_scale = _scale([x], min(8, room.width / (x_ticks + size * 4)))
    ticks = tick_width(replace(data, series=tuple(ys)), scale.low, scale.high, scale.decimals, size, style)
    inner = room.inset(left=ticks + size, top=size * 0.6, right=x_ticks / 2 + size, bottom=size * 4)
    if min(inner.width, inner.height) < size * 6:
        raise CrowdedError
    plot = Plot(
        traits,
        data,
        box,
        inner,
        size,
        title,
        legend,
        scale=scale,
        shows_scale=True,
        is_scale_fixed=True,
        x_scale=x_scale,
        x_title=x_title,
    )
    if len(ys) > 1 or not any(data.categories) or len(data.categories) > _MOST_NAMED:
        return plot
    return replace(plot, labels=_name_sides(plot, x_scale, scale, style), names_in_labels=True)


def _scale(series: list[Series], steps: float) -> AxisScale:
    values = [value for one in series for value in one.present] or [0]
    low, high = min(values), max(values)
    margin = (high - low) * 0.06
    return AxisScale.around(0 if 0 <= low < high * 0.3 else low - margin, high + margin, steps)


def _name_sides(plot: Plot, x_scale: AxisScale, y_scale: AxisScale, style: Style) -> dict[tuple[int, int], str]:
    """Each name goes on the side of its point where it covers least."""
    inner, size = plot.inner, plot.size
    points = {
        index: (inner.x + x_scale.share(x) * inner.width, inner.bottom - y_scale.share(y) * inner.height)
        for index, (x, y) in enumerate(zip(*(series.values for series in plot.data.series), strict=True))
        if x is not None and y is not None
    }
    reach, height = size * 0.6, size * 1.2
    taken = [Box(x - reach / 2, y - reach / 2, reach, reach) for x, y in points.values()]
    sides = {}
    for index, (x, y) in points.items():
        width = style.width(literal(plot.data.categories[index], size))
        places = {
            "r": Box(x + reach, y - height / 2, width, height),
            "l": Box(x - reach - width, y - height / 2, width, height),
            "t": Box(x - width / 2, y - reach - height, width, height),
            "b": Box(x - width / 2, y + reach, width, height),
        }
        costs = {
            side: round(place.area - place.shared(inner).area + 3 * sum(place.shared(other).area for other in taken))
            for side, place in places.items()
        }
        sides[1, index] = min(costs, key=costs.__getitem__)
        taken.append(places[sides[1, index]])
    return sides
