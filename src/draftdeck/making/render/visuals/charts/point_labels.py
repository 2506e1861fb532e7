"""Which points of a chart have their figures written at them, where all of them would be too many."""

from draftdeck.making.render.plot import Data, Plot
from draftdeck.making.render.visuals.charts.palette import measured_series
from draftdeck.making.render.visuals.charts.value_axis import points_of

# More figures than this, on several series, hide the ones that matter.
_MOST_LABELS = 10

type Labels = dict[tuple[int, int], str]


def line_labels(data: Data) -> Labels:
    """Of two lines the upper is labelled above and the lower below; a single line's dips are labelled below."""
    labels = {}
    for index, category, value in points_of(data):
        values = data.series[index].values
        if len(data.series) == 2:
            other = data.series[1 - index].values[category]
            is_low = other is not None and (value, index) < (other, 1 - index)
        else:
            beside = [near for near in values[max(0, category - 1) : category + 2] if near is not None]
            is_low = value == min(beside) and beside.count(value) == 1 < len(beside)
        labels[index, category] = "b" if is_low else "t"
    return labels


def telling(labels: Labels, data: Data) -> Labels:
    """Of many figures, a series that is only there for comparison keeps its first, its last and the highlighted."""
    names = [series.name for series in data.series]
    subjects = data.chosen_series or measured_series(names)
    if len(labels) <= _MOST_LABELS or not subjects:
        return labels
    marked = {at for at, name in enumerate(data.categories) if name in (data.chosen_categories or ())}
    kept = {0, len(data.categories) - 1, *marked, *(one.start for one in data.callouts if one.kind == "gap")}
    return {(index, at): side for (index, at), side in labels.items() if names[index] in subjects or at in kept}


def landmarks(plot: Plot, label_width: float) -> Labels:
    """Beside a scale, the one line that matters has its marked points, extremes and ends, where there is room."""
    data = plot.data
    subjects = [
        at for at, one in enumerate(data.series) if len(data.series) == 1 or one.name in (data.chosen_series or ())
    ]
    if len(subjects) != 1:
        return {}
    values = {at: value for index, at, value in points_of(data) if index == subjects[0]}
    if not values:
        return {}
    marked = [at for at, name in enumerate(data.categories) if name in (data.chosen_categories or ())]
    marked += [one.start for one in data.callouts if one.kind == "event"]
    # Among other lines, only those that were asked for are sure of a free place.
    ends = [min(values, key=values.__getitem__), max(values, key=values.__getitem__), max(values), min(values)]
    sides = line_labels(data.only([data.series[subjects[0]]]))
    kept: list[int] = []
    for at in [*marked, *(ends if len(data.series) == 1 else ())]:
        if (
            at in values
            and (at or not plot.runs_edge_to_edge)
            and not any(
                abs(plot.x_of(at) - plot.x_of(other)) < label_width + 4
                and abs(plot.y_of(values[at]) - plot.y_of(values[other])) < 3 * plot.size
                for other in kept
            )
        ):
            kept.append(at)
    return {(subjects[0], at): sides[0, at] for at in kept}
