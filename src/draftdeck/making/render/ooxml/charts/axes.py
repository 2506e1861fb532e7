"""The XML of a plot's axes."""

from dataclasses import replace

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.ooxml.charts import markup
from draftdeck.making.render.ooxml.charts.markup import NO_LINE, element, line, look, values
from draftdeck.making.render.plot import AxisScale, Plot, literal
from draftdeck.making.render.style import Style

_ACROSS, _VALUES, _SECOND_ACROSS, _SECOND_VALUES = 1001, 1002, 1003, 1004
IDS = values(axId=_ACROSS) + values(axId=_VALUES)
SECOND_IDS = values(axId=_SECOND_ACROSS) + values(axId=_SECOND_VALUES)
_SLANT = -45 * 60_000
_NO_TICKS = values(majorTickMark="none", minorTickMark="none")


def of(plot: Plot, style: Style) -> str:
    assert plot.scale
    across = _scale_axis(_ACROSS, plot.x_scale, plot, style) if plot.x_scale else _category_axis(plot, style)
    second = _second_axes(plot.line_scale, plot, style) if plot.line_scale else ""
    return across + _scale_axis(_VALUES, plot.scale, plot, style) + second


def _second_axes(scale: AxisScale, plot: Plot, style: Style) -> str:
    """The scale is hidden but never deleted, since LibreOffice would then put the line on the columns' scale."""
    across = element(
        "catAx",
        values(axId=_SECOND_ACROSS),
        element("scaling", values(orientation="minMax")),
        values(delete=True, axPos="b"),
        _NO_TICKS + values(tickLblPos="nextTo", crossAx=_SECOND_VALUES, crosses="autoZero"),
    )
    return across + element(
        "valAx",
        values(axId=_SECOND_VALUES),
        element("scaling", values(orientation="minMax", max=scale.high, min=scale.low)),
        values(delete=False, axPos="r"),
        markup.number_format(plot.data.series[-1].format_with(scale.decimals)),
        _NO_TICKS + values(tickLblPos="nextTo" if plot.shows_scale else "none"),
        look(""),
        markup.text_look(plot.size, style.muted, style, ' rot="0" vert="horz"'),
        values(crossAx=_SECOND_ACROSS, crosses="max", crossBetween="between", majorUnit=scale.step),
    )


def _x_title(plot: Plot, style: Style) -> str:
    if not plot.x_title:
        return ""
    if not plot.legend or plot.legend.y < plot.inner.y:
        return markup.title(plot.x_title, plot.size, style)
    # Left to itself it would go to the foot of the chart, where the legend is.
    margin = (plot.inner.width - style.width(literal(plot.x_title, plot.size, bold=True))) / 2
    place = replace(plot.inner, x=plot.inner.x + max(0, margin), y=plot.legend.y - plot.size * 2.1)
    return markup.title(plot.x_title, plot.size, style, markup.placed(place, plot.frame, is_sized=False))


def _category_axis(plot: Plot, style: Style) -> str:
    # The scale of a low line runs on below zero only to make room for its figures, which the axis must not cross.
    is_positive = all(value >= 0 for series in plot.data.series for value in series.present)
    has_figures_under_zero = plot.traits.drawing is Drawing.LINES and is_positive and not plot.shows_scale
    is_lying = plot.traits.is_lying
    return element(
        "catAx",
        values(axId=_ACROSS),
        element("scaling", values(orientation="maxMin" if is_lying else "minMax")),
        values(delete=False, axPos="l" if is_lying else "b"),
        _x_title(plot, style),
        markup.number_format("General"),
        _NO_TICKS + values(tickLblPos="low"),
        look("", line(style.muted, 0.75)),
        markup.text_look(plot.size, style.text, style, f' rot="{_SLANT * plot.is_slanted}" vert="horz"'),
        values(
            crossAx=_VALUES,
            crosses="min" if has_figures_under_zero else "autoZero",
            auto=False,
            lblAlgn="ctr",
            lblOffset=100,
        ),
        values(tickLblSkip=plot.label_every, noMultiLvlLbl=True),
    )


def _scale_axis(own: int, scale: AxisScale, plot: Plot, style: Style) -> str:
    is_x, is_lying, is_scatter = own == _ACROSS, plot.traits.is_lying, plot.traits.drawing is Drawing.DOTS
    top = scale.high if plot.is_scale_fixed else None
    return element(
        "valAx",
        values(axId=own),
        element("scaling", values(orientation="minMax", max=top, min=scale.low)),
        values(delete=not (plot.shows_scale or plot.shows_axis), axPos="b" if is_x or is_lying else "l"),
        element("majorGridlines", look("", line(style.rule, 0.5))) if plot.shows_scale else "",
        _x_title(plot, style) if is_x else "",
        markup.number_format(plot.data.series[-1 if is_scatter and not is_x else 0].format_with(scale.decimals)),
        _NO_TICKS + values(tickLblPos="low" if is_scatter else "nextTo"),
        look("", line(style.muted, 0.75) if is_scatter or plot.shows_axis else NO_LINE),
        markup.text_look(plot.size, style.muted, style, ' rot="0" vert="horz"'),
        # Bars list their categories from the top, which would put the scale there too.
        values(crossAx=_VALUES if is_x else _ACROSS, crosses="max" if is_lying else "autoZero"),
        values(crossBetween="midCat" if is_scatter or plot.runs_edge_to_edge else "between"),
        # On a hidden axis, fine steps keep the top close to the highest figure.
        values(majorUnit=scale.step),
    )
