"""The column widths at which a table's text wraps least and best. All widths are in ems of its text."""

import math
from collections.abc import Sequence
from itertools import permutations

from draftdeck.making.render.layout.cell_text import CellText
from draftdeck.making.render.layout.phrases import STUB_EMS

_STEPS = (0.5, 1, 1.5, 2, 3, 4, 6)
_MOST_MOVES = 12
# A text that only just fits would wrap in another font.
_SPARE = 0.2
# Beside 1 for each line that a row takes.
_FURTHER_LINE, _BROKEN_WORD, _STUB = 0.4, 0.8, 1.2


def shared_widths(bounds: Sequence[tuple[float, float]], ems: float) -> list[float]:
    """From each column's least and unwrapped width: short ones keep their one line, and long ones share the rest."""
    natural = sum(most for _, most in bounds)
    if (spare := ems - natural) >= 0:
        return [most + spare * (most / natural + 1 / len(bounds)) / 2 for _, most in bounds]

    def widths(factor: float) -> list[float]:
        return [min(most, max(least, factor * math.sqrt(most))) for least, most in bounds]

    low, high = 0.0, ems
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(widths(middle)) <= ems else (low, middle)
    total = sum(found := widths(low))
    return [width * ems / total for width in found]


class Wrapping:
    """How the cells of a table wrap. Its widths are those of the text, without the cells' margins."""

    def __init__(self, columns: Sequence[Sequence[CellText]], leasts: Sequence[float]) -> None:
        self._columns, self._leasts = columns, leasts
        self._known: dict[tuple[int, float], tuple[list[int], float]] = {}

    def cost(self, widths: Sequence[float]) -> float:
        """0 if nothing wraps."""
        columns = [self._column(index, width) for index, width in enumerate(widths)]
        rows = zip(*(lines for lines, _ in columns), strict=True)
        return sum(max(row) - 1 for row in rows) + sum(faults for _, faults in columns)

    def improved(self, widths: list[float]) -> list[float]:
        """Moves width from one column to another for as long as that helps."""
        for _ in range(_MOST_MOVES):
            best = min([widths, *self._moves(widths)], key=self.cost)
            if best is widths:
                break
            widths = best
        return widths

    def _moves(self, widths: list[float]) -> list[list[float]]:
        moves = []
        for step in _STEPS:
            for giver, taker in permutations(range(len(widths)), 2):
                if widths[giver] - step >= self._leasts[giver] and self._column(taker, widths[taker])[1]:
                    moves.append(moved := list(widths))
                    moved[giver] -= step
                    moved[taker] += step
        return moves

    def _column(self, index: int, width: float) -> tuple[list[int], float]:
        """The lines of each cell, and the cost of how they wrap."""
        key = index, round(width, 2)
        if key not in self._known:
            cells, width = self._columns[index], width - _SPARE
            lines = [cell.lines(width) for cell in cells]
            faults = (_faults(cell, count, width) for cell, count in zip(cells, lines, strict=True))
            self._known[key] = lines, round(sum(faults), 3)
        return self._known[key]


def _faults(cell: CellText, lines: int, width: float) -> float:
    cost = _FURTHER_LINE * (lines - 1)
    if lines == 1 or not cell.flows_in_japanese or cell.phrase_width(width):
        return cost
    return cost + _BROKEN_WORD + _STUB * (cell.width - (lines - 1) * (width - 0.5) < STUB_EMS)
