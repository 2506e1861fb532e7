"""Cells that are not merged but are ruled as one box, as in the tables of Japanese offices."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from draftdeck.making.sources.office.excel.addresses import SheetCells
from draftdeck.making.sources.office.excel.styles import Wall
from draftdeck.making.sources.tables.cells import COVERED, Repeated, is_figure, tidy_cell
from draftdeck.making.sources.tables.rows import is_amount

type Walls = dict[tuple[int, int], Wall]

_PIECE = re.compile(r"[ぁ-鿿｜|～〜]|\d{1,3}")
_LABEL_COLUMNS = 6


class Boxes:
    """Changes the cells to what merging each box would have given."""

    def __init__(self, cells: SheetCells, walls: Walls, pause: Callable[[], None]) -> None:
        self._cells = cells
        self._walls = walls
        self._pause = pause
        self._rows = _span(row for row, _ in walls)
        self._columns = _span(column for _, column in walls)

    def merge(self) -> None:
        for column in self._columns[:_LABEL_COLUMNS]:
            edges = [row for row in range(self._rows.start, self._rows.stop + 1) if self._is_under_line(row, column)]
            boxes = list(_between(edges))
            # One box around all the labels is only the table's frame.
            if sum(any(self._has_values(row) for row in box) for box in boxes) > 1:
                for box in self._without_totals(boxes, column):
                    self._label_down(box, column)
        for row in sorted({row for row, _ in self._walls}):
            self._pause()
            columns = range(self._columns.start, self._columns.stop + 1)
            boxes = list(_between([column for column in columns if self._is_right_of_line(row, column)]))
            for box in boxes if len(boxes) > 1 else ():
                self._name_across(row, box)

    def _without_totals(self, boxes: list[range], column: int) -> list[range]:
        """Where labels stand on their first row, a line above a subtotal does not put it in the next one's box."""
        first = next((box for box in boxes if len(box) > 1 and all(map(self._has_values, box))), None)
        if not first or not self._text(first.start, column):
            return boxes
        return [
            box[1:]
            if len(box) > 1
            and not self._text(box[0], column)
            and self._text(box[1], column)
            and not self._is_right_of_line(box[0], column + 1)
            else box
            for box in boxes
        ]

    def _label_down(self, rows: range, column: int) -> None:
        """A label beside several rows, which may be spelled down the column one letter to a cell."""
        self._pause()
        own = {row: text for row in rows if (text := self._text(row, column)) and not isinstance(text, Repeated)}
        pieces = list(own.values())
        if len(pieces) == 1:
            is_label = not is_amount(pieces[0]) and all(row in own or self._has_label(row, column + 1) for row in rows)
        else:
            # Labels that recur beside the letters would make each of them a group of its own.
            members = {self._text(row, column + 1) for row in rows}
            is_spelled = all(map(_PIECE.fullmatch, pieces)) and not all(map(str.isdigit, pieces))
            is_label = (
                is_spelled and len(members) == len(rows) and all(text and not is_amount(text) for text in members)
            )
        if is_label and len(rows) > 1 and all(map(self._has_values, rows)):
            label = re.sub("[｜|]", "～", "".join(pieces))
            for row in rows:
                self._cells[row][column] = label if row == rows.start else Repeated(label)

    def _name_across(self, row: int, columns: range) -> None:
        """A name above several columns, wherever in its box it was typed, or a word with one letter to a cell."""
        pieces = [text for column in columns if (text := self._text(row, column))]
        if not pieces or any(map(is_figure, pieces)):
            return
        is_word = len(pieces) == len(columns) == 2 and columns.start == self._columns.start
        if is_word and all(map(_PIECE.fullmatch, pieces)) and self._has_values(row):
            self._cells[row] |= {columns.start: "".join(pieces), columns.stop - 1: COVERED}
        elif len(pieces) == 1 and not self._has_values(row) and self._is_divided_below(row, columns):
            self._cells[row] |= dict.fromkeys(columns, COVERED) | {columns.start: pieces[0]}

    def _is_divided_below(self, row: int, columns: range) -> bool:
        return not self._has_values(row + 1) and any(self._is_right_of_line(row + 1, at) for at in columns[1:])

    def _has_label(self, row: int, start: int) -> bool:
        first = next(filter(None, (self._text(row, column) for column in range(start, start + _LABEL_COLUMNS))), "")
        return bool(re.search(r"[^\W\d]", first)) and not is_amount(first)

    def _has_values(self, row: int) -> bool:
        return any(map(is_amount, self._cells.get(row, {}).values()))

    def _text(self, row: int, column: int) -> str:
        return tidy_cell(self._cells.get(row, {}).get(column, ""))

    def _is_under_line(self, row: int, column: int) -> bool:
        return self._has(row, column, Wall.TOP) or self._has(row - 1, column, Wall.BOTTOM)

    def _is_right_of_line(self, row: int, column: int) -> bool:
        return self._has(row, column, Wall.LEFT) or self._has(row, column - 1, Wall.RIGHT)

    def _has(self, row: int, column: int, wall: Wall) -> bool:
        return (row, column) in self._walls and wall in self._walls[row, column]


def _span(numbers: Iterable[int]) -> range:
    found = list(numbers)
    return range(min(found), max(found) + 1) if found else range(0)


def _between(edges: list[int]) -> Iterator[range]:
    return (range(start, end) for start, end in pairwise(edges))
