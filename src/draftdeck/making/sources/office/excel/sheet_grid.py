"""One sheet's cells as they are shown, whichever kind of workbook holds them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.excel.addresses import Range, SheetCells
from draftdeck.making.sources.office.excel.boxes import Boxes, Walls
from draftdeck.making.sources.office.excel.conditions import ConditionalFormat
from draftdeck.making.sources.office.number_formats import format_number, format_text
from draftdeck.making.sources.tables.cells import COVERED, Grid, repeated_below
from draftdeck.making.sources.unseen import LEFT_OUT
from draftdeck.messages import Notice

LAST_COLUMN = 16_384
# Layout is judged only in sheets of the size that people lay out by hand.
LAID_OUT_ROWS = 1000
LAID_OUT_COLUMNS = 200
PADDED_BREAK = re.compile("(?<=[ぁ-鿿、]) ?\u3000{3,}(?=[ぁ-鿿（])")

type StoredValues = Mapping[tuple[int, int], str]
"""What the cells store, by row and column. An error is `#`."""


class SheetGrid:
    """A reader fills it, and then calls `finish`. Rows and columns count from 1."""

    def __init__(self, name: str, collector: Collector) -> None:
        self._name, self._collector = name, collector
        self.cells: SheetCells = {}
        self.merges: list[Range] = []
        self.rules: list[ConditionalFormat] = []
        self.walls: Walls = {}
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self._tables: list[Range] = []
        self._filled: list[Range] = []
        self._unseen: list[tuple[int, int]] = []
        self._errors: list[tuple[int, int]] = []
        self._count = 0

    def finish(self, stored_values: Callable[[], StoredValues]) -> None:
        self._apply_rules(stored_values)
        self._drop_unseen()
        self._fill_merged()
        Boxes(self.cells, self.walls, self._collector.pause).merge()

    def grid(self) -> tuple[Grid, list[Range]]:
        """The visible rows and columns in use, with one empty one for each gap, and where the tables are in that."""
        rows = _closed_up({row for row, cells in self.cells.items() if any(cells.values())}, self.hidden_rows)
        used = {column for cells in self.cells.values() for column, text in cells.items() if text}
        columns = _closed_up(used, self.hidden_columns)
        self._collector.check_cells(len(rows) * len(columns))
        grid = []
        for row in rows:
            self._collector.pause()
            cells = self.cells.pop(row, {})
            grid.append([cells.get(column, "") for column in columns])
        return grid, [Range(_within(table.rows, rows), _within(table.columns, columns)) for table in self._tables]

    def warn_of_formulas(self) -> None:
        self._collector.warn(
            Notice('formulas in "{sheet}" have no saved results. Open it in Excel and save it.', sheet=self._name)
        )

    def _is_filled(self, row: int, column: int) -> bool:
        return any(area.holds(row, column) for area in self._filled)

    def _apply_rules(self, stored_values: Callable[[], StoredValues]) -> None:
        if any(rule.comparison is None for rule in self.rules):
            self._collector.warn(
                Notice(
                    'a conditional format in "{sheet}" may strike, hide or rescale cells, and could not be followed. '
                    "Check that what was read is what the sheet shows.",
                    sheet=self._name,
                )
            )
        if not (rules := [rule for rule in self.rules if rule.comparison]):
            return
        stored = stored_values()
        for rule in reversed(rules):
            for row, column in self._filled_in(rule.areas):
                if rule.applies(row, column, lambda *at: stored.get(at, "")):
                    value = stored.get((row, column), "")
                    is_number = bool(re.fullmatch(r"[-+\d.E]+", value))
                    text = format_text(self.cells[row][column], rule.code) if rule.code else ""
                    self.cells[row][column] = format_number(value, rule.code) if rule.code and is_number else text

    def _filled_in(self, areas: list[Range]) -> Iterator[tuple[int, int]]:
        for area in areas:
            for row in area.rows if len(area.rows) < len(self.cells) else filter(area.rows.__contains__, self.cells):
                self._collector.pause()
                yield from ((row, column) for column in self.cells.get(row, ()) if column in area.columns)

    def _drop_unseen(self) -> None:
        name, warn = self._name, self._collector.warn
        for row, column in self._errors:
            if (error := self.cells[row].get(column)) and self._is_visible(row, column):
                warn(
                    Notice(
                        'cells of "{sheet}" that show {error} became N/A. Mend their formulas.', sheet=name, error=error
                    )
                )
                self.cells[row][column] = "N/A"
        for row, column in self._unseen:
            self._collector.pause()
            if not self._is_filled(row, column):
                warn(LEFT_OUT)
                self.cells[row][column] = ""
        if self.hidden_rows & self.cells.keys() or any(self.hidden_columns & row.keys() for row in self.cells.values()):
            warn(Notice('hidden rows or columns of "{sheet}" were left out. Unhide them to use them.', sheet=name))

    def _is_visible(self, row: int, column: int) -> bool:
        return row not in self.hidden_rows and column not in self.hidden_columns

    def _fill_merged(self) -> None:
        """A merged label is repeated beside each row that has something else in it."""
        used = sorted(set[int]().union(*self.cells.values())) if self.merges else []
        for merge in self.merges:
            top, left = merge.rows.start, merge.columns.start
            if not (text := self.cells.get(top, {}).get(left, "")):
                continue
            below = repeated_below(text, left - used[0])
            columns = _within(merge.columns[1:], used)
            covered = dict.fromkeys(used[columns.start : columns.stop], COVERED)
            for row in merge.rows if len(merge.rows) < len(self.cells) else filter(merge.rows.__contains__, self.cells):
                if cells := self.cells.get(row):
                    cells |= covered | {left: text if row == top else below}
                    self._count += len(covered)
                    self._collector.check_cells(self._count)


def _within(numbers: range, kept: list[int]) -> range:
    return range(bisect_left(kept, numbers.start), bisect_left(kept, numbers.stop))


def _closed_up(used: set[int], hidden: set[int]) -> list[int]:
    """The visible rows or columns in use, with one empty one for each gap however wide."""
    numbers = used | {number + 1 for number in used if number + 1 not in hidden}
    return sorted(numbers - hidden)[:-1] if used and max(used) + 1 not in hidden else sorted(numbers - hidden)
