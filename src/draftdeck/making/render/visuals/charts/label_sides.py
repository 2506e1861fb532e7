"""Keeps the figures at a chart's points clear of its lines: its own, and those of its targets and events."""

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.plot import Plot, Series, literal
from draftdeck.making.render.style import Style


def clear_of_targets(side: str, series: Series, at: int, plot: Plot, style: Style) -> str:
    """A figure through which a target's line would run moves into its bar, or to the other side of its point."""
    is_on_line_scale = plot.traits.drawing is Drawing.BARS_AND_LINE and series is plot.data.series[-1]
    scale, value = plot.line_scale if is_on_line_scale else plot.scale, series.values[at] or 0
    if not scale or side == "ctr" or not (targets := plot.targets(is_on_line_scale)):
        return side
    width = style.width(literal(series.shown(value), plot.size, bold=True))
    reach = (width + plot.size / 2) / plot.inner.width if plot.traits.is_lying else 1.8 * plot.size / plot.inner.height
    outwards = -1 if side == "b" or (side == "outEnd" and value < 0) else 1
    if not any(0 < outwards * (scale.share(target) - scale.share(value)) < reach for target in targets):
        return side
    if side != "outEnd":
        return "t" if side == "b" else "b"
    thickness = plot.slot / (len(plot.data.series) - bool(plot.line_scale) + plot.gap)
    fits = abs(scale.share(value) - scale.share(0)) > reach and (plot.traits.is_lying or width <= thickness)
    return "inEnd" if fits else side


def places_on_bars(sides: dict[int, str], series: Series, plot: Plot, style: Style) -> dict[int, tuple[str, float]]:
    """Each figure's side, and how far it is lowered. If a target sends one of a lone series inside, all go in."""
    clear = {at: (clear_of_targets(side, series, at, plot, style), 0.0) for at, side in sides.items()}
    is_lone = len(plot.data.series) - bool(plot.line_scale) == 1
    if all(side != "inEnd" for side, _ in clear.values()) or not is_lone or plot.traits.is_lying:
        return clear
    targets, ends = map(plot.y_of, plot.targets()), {at: plot.y_of(series.values[at] or 0) for at in sides}
    drops = dict.fromkeys(sides, 0.0)
    for target in sorted(targets):
        drops |= {at: target - end for at, end in ends.items() if 0 < target - end - drops[at] < 1.6 * plot.size}
    widest = max(style.width(literal(series.shown(value), plot.size, bold=True)) for value in series.present)
    is_low = any(plot.y_of(0) - end - drops[at] < 2 * plot.size for at, end in ends.items())
    return clear if is_low or widest > plot.slot / (1 + plot.gap) else {at: ("inEnd", drops[at]) for at in sides}


def place_on_line(
    side: str, series: Series, at: int, plot: Plot, style: Style
) -> tuple[str, tuple[float, float]] | None:
    """The side of a line's figure, and how far it is moved from there. None between a target and another line."""
    is_on_line_scale = plot.traits.drawing is Drawing.BARS_AND_LINE
    own = plot.y_of(series.values[at] or 0, is_on_line_scale)

    def distance(value: float | None) -> float:
        return 0 if value is None else plot.y_of(value, is_on_line_scale) - own

    clear = clear_of_targets(side, series, at, plot, style)
    others = [other.values[at] for other in plot.data.series if other is not series and not is_on_line_scale]
    if clear != side and any(value is not None and abs(distance(value)) < 2 * plot.size for value in others):
        return None
    side = clear
    if side == "b" and (plot.shows_axis or plot.shows_scale) and plot.inner.bottom - own < 1.7 * plot.size:
        if others:  # the axis would run through it
            return None
        side = "t"
    outwards = -1 if side == "t" else 1
    half = style.width(literal(series.shown(series.values[at] or 0), plot.size, bold=True)) / 2
    before, after = (
        outwards * distance(series.values[near]) if 0 <= near < len(series.values) else 0 for near in (at - 1, at + 1)
    )
    is_steep = max(before, after) * half / plot.slot > 0.4 * plot.size and min(before, after) <= 0
    if not is_steep and not any(one.kind == "event" and one.start == at for one in plot.data.callouts):
        return side, (0, 0)
    # It steps aside, to where its own line runs away from it.
    return side, ((half + 4) * (-1 if after > before else 1), outwards * 0.25 * plot.size)
