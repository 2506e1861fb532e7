"""What upright and lying charts share: the room for their figures, and the axis that those stand on."""

from dataclasses import replace

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.plot import AxisScale, Data, Plot, literal
from draftdeck.making.render.style import Style


def widest_label(plot: Plot, style: Style) -> float:
    is_signed = plot.traits.drawing is Drawing.WATERFALL
    is_bold = is_signed or bool(plot.data.totals or plot.data.chosen_series or plot.data.chosen_categories)
    drawn = [series for series in (*plot.data.series, plot.data.totals) if series and series.present]
    texts = [series.shown(pick(series.present)) for series in drawn for pick in (min, max)]
    texts = [f"+{text.lstrip('-')}" for text in texts] if is_signed else texts
    return max((style.width(literal(text, plot.size, is_bold)) for text in texts), default=0)


def points_of(data: Data) -> list[tuple[int, int, float]]:
    return [(s, c, v) for s, series in enumerate(data.series) for c, v in enumerate(series.values) if v is not None]


def has_totals(data: Data) -> bool:
    """Shares that add up to 100% need none."""
    return bool(data.totals and data.totals.present) and not is_whole(data)


def is_whole(data: Data) -> bool:
    return bool(data.totals and data.totals.unit == "%" and all(abs(total - 100) <= 2 for total in data.totals.present))


def scaled(plot: Plot, scale: AxisScale, high: float) -> Plot:
    """Left to itself, the axis would run to 120% over shares that add up to 100%."""
    is_full = plot.shows_scale and high >= scale.high - (scale.high - scale.low) * 0.05
    return replace(plot, scale=scale, is_scale_fixed=plot.is_scale_fixed or is_full or bool(plot.line_scale))


def padded(low: float, high: float, below: float, above: float = 0) -> AxisScale:
    """A hidden axis, with these shares of its length free at its ends for labels."""
    length = (high - low) / max(0.25, 1 - below - above)
    scale = AxisScale.around(low - length * below, high + length * above, 50)
    return scale if below else scale._replace(low=low) if scale.high > low else scale
