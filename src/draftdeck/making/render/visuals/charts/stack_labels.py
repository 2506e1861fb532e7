"""A figure for every part of a stack: inside the part, or beside the stack where the part is too thin to hold it."""

from dataclasses import replace

from draftdeck.making.render.plot import Plot, literal
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.end_labels import PITCH, spread

_LINE = 1.15


def with_stack_labels(plot: Plot, style: Style) -> Plot:
    """For a plot that has its scale. The stacks are made thinner if that leaves room beside them."""
    assert plot.scale
    size, is_lying = plot.size, plot.traits.is_lying
    length = plot.inner.width if is_lying else plot.inner.height
    reach = length / (plot.scale.high - plot.scale.low)
    inside: list[tuple[int, int]] = []
    thin: dict[int, list[tuple[int, float, float]]] = {}
    widest = 0.0
    for category in range(len(plot.data.categories)):
        ends = {True: 0.0, False: 0.0}
        for index, series in enumerate(plot.data.series):
            if not (value := series.values[category]):
                continue
            width = style.width(literal(series.shown(value), size, bold=True)) + 2
            middle, widest = ends[value > 0] + value / 2, max(widest, width)
            ends[value > 0] += value
            if plot.shows_totals and plot.data.totals and plot.data.totals.values[category] == value:
                continue  # it is the whole stack, whose total says as much
            if abs(value) * reach >= (width if is_lying else size * _LINE):
                inside.append((index, category))
            else:
                thin.setdefault(category, []).append((index, plot.scale.share(middle) * length, width))
    plot = replace(plot, labels=dict.fromkeys(inside, "ctr"))
    if not thin:
        return plot
    thin_width = max(width for parts in thin.values() for *_, width in parts)
    beside = size * _LINE if is_lying else thin_width + size / 2
    thickness = min(plot.slot / (1 + plot.gap), plot.slot - beside)
    if thickness < (size * _LINE if is_lying else widest):
        return replace(plot, has_unlabelled_parts=True)
    shifts = {}
    for category, parts in thin.items():
        places = spread([at for _, at, _ in parts], thin_width + 2 if is_lying else size * PITCH, size / 2, length)
        for (index, at, width), place in zip(parts, places, strict=True):
            # To the left, since the names of the parts stand to the right of the last stack.
            away = -(thickness + (beside if is_lying else width + 2)) / 2
            shifts[index, category] = (place - at, away) if is_lying else (away, at - place)
    labels = dict.fromkeys([*inside, *shifts], "ctr")
    plot = replace(plot, labels=labels, shifts=shifts, gap=min(5, plot.slot / thickness - 1))
    # The first stack has only half a gap before it.
    lack = max(0, beside - (plot.slot - thickness) / 2) if 0 in thin else 0
    return replace(plot, inner=plot.inner.inset(top=lack) if is_lying else plot.inner.inset(left=lack))
