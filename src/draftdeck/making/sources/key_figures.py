"""A figure in large type on a line of its own, and the line that is its label."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from draftdeck.making.sources.prose import ends_sentence
from draftdeck.making.sources.tables.cells import is_value

_USUAL_POINTS = 12
_LARGER = 1.4
_LONGEST_LABEL = 40
_MOST_BETWEEN = 4


class SizedLine(NamedTuple):
    text: str
    points: float
    """Zero if it is not known."""


def labels_of_figures(lines: Mapping[int, SizedLine]) -> Iterator[tuple[int, int]]:
    """The indexes of each figure and its label. Tiles in a row have their labels all above or all below."""
    rows: list[list[int]] = []
    for index, line in lines.items():
        if (
            line.points > _USUAL_POINTS
            and len(line.text) < _LONGEST_LABEL
            and line.text.count(" ") < 3
            and is_value(line.text)
        ):
            if not rows or index - rows[-1][-1] > _MOST_BETWEEN + 1 or lines[rows[-1][-1]].points != line.points:
                rows.append([])
            rows[-1].append(index)
    for figures in rows:
        # 1, 2, 3 are steps or chapters.
        if all(
            lines[index].text.isdecimal() and int(lines[index].text) == step for step, index in enumerate(figures, 1)
        ):
            continue
        for side in (-1, 1):
            labels = [lines.get(index + side) for index in figures]
            sizes = {label.points if label and _is_label(label, lines[figures[0]]) else None for label in labels}
            if len(sizes) == 1 and None not in sizes:
                yield from ((index, index + side) for index in figures)
                break


def _is_label(line: SizedLine, figure: SizedLine) -> bool:
    is_smaller = (line.points or _USUAL_POINTS) * _LARGER <= figure.points
    return is_smaller and len(line.text) <= _LONGEST_LABEL and not ends_sentence(line.text) and not is_value(line.text)
