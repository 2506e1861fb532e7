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


def place_on_line(side: str, series: Series, at: int, plot: Plot, style: Style) -> tuple[str, tuple[float, float]]:
    """The side of a line's figure, and how far it is moved from there."""
    is_on_line_scale = plot.traits.drawing is Drawing.BARS_AND_LINE
    own = plot.y_of(series.values[at] or 0, is_on_line_scale)

    def distance(value: float | None) -> float:
        return 0 if value is None else plot.y_of(value, is_on_line_scale) - own

    clear, past = clear_of_targets(side, series, at, plot, style), 0.0
    others = [other.values[at] for other in plot.data.series if other is not series and not is_on_line_scale]
    if clear != side and any(value is not None and abs(distance(value)) < 2 * plot.size for value in others):
        # The other side is where the other line is, so the figure steps over the target instead.
        past = min((far for far in map(distance, plot.targets()) if (far < 0) == (side == "t")), key=abs, default=0)
    else:
        side = clear
    outwards = -1 if side == "t" else 1
    half = style.width(literal(series.shown(series.values[at] or 0), plot.size, bold=True)) / 2
    before, after = (
        outwards * distance(series.values[near]) if 0 <= near < len(series.values) else 0 for near in (at - 1, at + 1)
    )
    is_steep = max(before, after) * half / plot.slot > 0.4 * plot.size and min(before, after) <= 0
    if not is_steep and not any(one.kind == "event" and one.start == at for one in plot.data.callouts):
        return side, (0, past)
    # It steps aside, to where its own line runs away from it.
    return side, ((half + 4) * (-1 if after > before else 1), past or outwards * 0.25 * plot.size)
