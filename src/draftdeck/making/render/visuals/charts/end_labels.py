"""What stands to the right of a plot in place of a legend: the names of lines, of a stack's parts and of targets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from draftdeck.deck.chart_traits import ChartTraits, Drawing
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import Data, Plot, Series, literal
from draftdeck.making.render.style import Style

_WIDEST_LABEL, _WIDEST_STACKED = 0.27, 0.33
PITCH = 1.25
"""From one label to the next, in ems."""

type Shift = tuple[float, float]


class EndShifts(NamedTuple):
    """How far each label is moved from its place beside the last point: by series, and by index among the callouts."""

    names: dict[int, Shift]
    targets: dict[int, Shift]


def end_name_width(traits: ChartTraits, data: Data, box: Box, size: float, style: Style) -> float:
    """The room for naming each series at its end, which saves a look at a legend; 0 if that cannot be done."""
    ends = [end for series in data.series if (end := series.values[-1]) is not None]
    if traits.is_lying or not 1 < len(ends) == len(data.series) or len(ends) * PITCH * size > box.height - 7 * size:
        return 0
    most = _WIDEST_LABEL
    if traits.drawing is Drawing.LINES:
        texts = [one.name if is_name_stacked(one, box, size, style) else _end_label(one) for one in data.series]
        most = _WIDEST_STACKED if len(ends) <= 3 else 0 if any(one.name in texts for one in data.series) else most
    elif traits.is_stacked and min(ends) > 0:
        texts = [series.name for series in data.series]
    else:
        return 0
    width = max(style.width(literal(text, size, bold=True)) for text in texts)
    return width + size if width <= most * box.width else 0


def is_name_stacked(line: Series, box: Box, size: float, style: Style) -> bool:
    """Whether a line's name is so long that its figure goes under it."""
    return style.width(literal(_end_label(line), size, bold=True)) > _WIDEST_LABEL * box.width


def _end_label(line: Series) -> str:
    return f"{line.name} {line.shown(line.values[-1] or 0)}"


def end_shifts(plot: Plot, style: Style) -> EndShifts:
    """Labels that would meet are moved apart."""
    callouts, last = plot.data.callouts, len(plot.data.categories) - 1
    names = list(end_heights(plot)) if plot.names_in_labels else []
    targets = {
        index: plot.y_of(one.figure.present[0], plot.is_on_line_scale(one))
        for index, one in enumerate(callouts)
        if one.kind == "target" and one.figure
    }
    wanted = [*map(plot.y_of, names), *targets.values()]
    is_line = bool(names) and plot.traits.drawing is Drawing.LINES
    tall = [
        at for at, one in enumerate(plot.data.series) if is_line and is_name_stacked(one, plot.frame, plot.size, style)
    ]
    # A label of two lines takes two places.
    places = [*wanted, *(wanted[at] + 0.01 for at in tall)]
    given = spread(places, PITCH * plot.size, plot.inner.y - plot.size / 2, plot.inner.bottom - plot.size / 2)
    for at, second in zip(tall, given[len(wanted) :], strict=True):
        given[at] = (given[at] + second) / 2
    across = 0.2 * plot.size + (max(0, plot.end_x - plot.x_of(last)) if plot.end_x else 0)
    shifts = [(across, round(own - at, 1)) for own, at in zip(given, wanted, strict=False)]
    return EndShifts(dict(enumerate(shifts[: len(names)])), dict(zip(targets, shifts[len(names) :], strict=True)))


def end_heights(plot: Plot) -> Iterator[float]:
    """Where each line ends, or the middle of each part of the last stack."""
    below = 0.0
    for series in plot.data.series:
        end = series.values[-1] or 0
        yield round(below + end / 2, 9) if plot.traits.is_stacked else end
        below += end


def spread(wanted: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Places in the same order and near those wanted, at least `gap` apart and, if they fit, within the bounds."""
    runs: list[list[int]] = []

    def start(run: list[int]) -> float:
        length = gap * (len(run) - 1)
        return max(low, min(sum(wanted[index] for index in run) / len(run) - length / 2, high - length))

    for index in sorted(range(len(wanted)), key=wanted.__getitem__):
        runs.append([index])
        while len(runs) > 1 and start(runs[-2]) + gap * len(runs[-2]) > start(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    places = {index: start(run) + gap * order for run in runs for order, index in enumerate(run)}
    return [places[index] for index in range(len(wanted))]
