"""Lays out the charts whose bars lie, with their names on the left."""

from dataclasses import replace

from draftdeck.making.render.plot import GAP_SHARE, AxisScale, CrowdedError, Plot, literal
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.callout_traces import bracket_room, callout_width, with_bracket_beside
from draftdeck.making.render.visuals.charts.stack_labels import with_stack_labels
from draftdeck.making.render.visuals.charts.value_axis import (
    has_totals,
    is_whole,
    padded,
    points_of,
    scaled,
    widest_label,
)


def lying(plot: Plot, low: float, high: float, style: Style) -> Plot:
    data, size = plot.data, plot.size
    bracket = next((callout for callout in data.callouts if callout.kind == "sum"), None)
    room = plot.inner.inset(top=size * (1.4 if plot.targets() else 0.4 if plot.title else 0))
    room = room.inset(right=callout_width(bracket, size, style) + size) if bracket else room
    count, label_width = len(data.categories), widest_label(plot, style)
    paras = [literal(category, size) for category in data.categories]
    names = min(max(map(style.width, paras)) + size * 0.3, room.width * 0.42)
    lines = max(style.lines(para, names) for para in paras)
    if lines > 3 or any(style.word_width(para) > names for para in paras):
        raise CrowdedError
    is_stacked = plot.traits.is_stacked
    bars = 1 if is_stacked else len(data.series)
    is_thick = room.height / count / (bars + GAP_SHARE * (bars > 1 or is_stacked)) >= size * 1.1
    is_labelled = is_thick and (not is_stacked or data.totals is not None)
    outside = label_width + size * 0.5 if plot.traits.is_clustered and not bracket else 2
    inner = room.inset(
        left=names + size,
        right=outside if is_labelled else label_width / 2 + size,
        bottom=2 if is_labelled else size * 2,
    )
    if inner.height / count < max(size * (1.2 * lines + 0.15), 4 * bars) or inner.width < size * 6:
        raise CrowdedError
    if bracket and not is_labelled:
        raise CrowdedError
    # A few bars would swell into slabs, so they stand further apart instead.
    slot = inner.height / count
    thickness = min(slot / (bars + GAP_SHARE), size * 4.5)
    plot = replace(plot, inner=inner, gap=min(5, slot / thickness - bars), shows_scale=not is_labelled)
    label = (label_width + size) / inner.width
    if not is_labelled:
        scale = AxisScale.around(low, high, min(6, inner.width / (label_width + size * 3)))
    elif plot.traits.is_clustered:
        labels = {(s, c): "outEnd" for s, c, _ in points_of(data)}
        if bracket:
            plot = with_bracket_beside(plot, bracket)
        scale = padded(low, high, label * (low < 0), label + bracket_room(plot) if bracket else 0)
        return replace(plot, scale=scale, labels=labels)
    else:
        scale = padded(low, high, label * (low < 0), label * (not is_whole(data)))
        plot = replace(plot, shows_totals=has_totals(data), is_scale_fixed=True)
    plot = scaled(plot, scale, high)
    return with_stack_labels(plot, style) if is_stacked and is_thick else plot
