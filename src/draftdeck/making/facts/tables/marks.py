"""What each row's labels say about its being a total, before its figures are looked at."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Literal

from draftdeck.making.facts.tables.columns import GAP, Column
from draftdeck.making.facts.tables.layout import usual_grain
from draftdeck.making.facts.tables.nesting import Mark
from draftdeck.text import folded, may_be_total, total_kind
from draftdeck.text.totals import is_within

_LONGEST_NAME, _RARE = 40, 50
_MOST_LABELS_READ = 10_000
_BY_ROLE = {"total": Mark.NAMED, "part": Mark.NEVER}


class Marks:
    def __init__(
        self,
        keys: Sequence[Column],
        measures: Sequence[Column],
        roles: Mapping[str, str],
        is_log: bool,
        pause: Callable[[], None],
    ) -> None:
        self.keys, self.roles = keys, {folded(label): role for label, role in roles.items()}
        self.rows: dict[int, Mark] = {}
        """Those that are not plain."""
        self.aside: dict[int, Literal["average", "repeat", "ignored"]] = {}
        self.undated: set[int] = set()
        """Rows of a table by periods that name something else, such as a quarter among months."""
        self._measures, self._is_log = measures, is_log
        self._cells = {column: self._read(column) for column in keys}
        averages = defaultdict[tuple[Column, str], list[int]](list)
        for column, marks in self._cells.items():
            pause()
            for row, cell in enumerate(column.cells) if marks else ():
                if cell in marks:
                    self._mark(row, column, averages)
        for (column, _), rows in averages.items():
            is_repeated = len({tuple(one.cells[row] for one in keys) for row in rows}) <= len(rows) / 3
            if not is_repeated and sum(self._is_amid(row, column) for row in rows) <= len(rows) / 2:
                self.aside |= dict.fromkeys(rows, "average")
        self.aside |= dict.fromkeys((row for one in keys if not is_log for row in self._within(one)), "repeat")
        named = [row for row, mark in self.rows.items() if mark == Mark.NAMED]
        # A table of "Total revenue", "Total cost" and the like has nothing else to show.
        if keys and len(keys[0].cells) - len(named) < min(2, len(named)):
            self.rows, self._cells = {}, {column: {} for column in keys}

    def of_cells(self, columns: Sequence[Column], row: int) -> Mark:
        marks = [self._cells[one].get(one.cells[row], Mark.PLAIN) for one in columns]
        return Mark.NEVER if Mark.NEVER in marks else max(marks)

    def name_of(self, row: int) -> str:
        """The label that sets a row apart most."""
        return self._rarest(row).cells[row]

    def uses(self, row: int) -> int:
        return self._counts[self._rarest(row)][self.name_of(row)]

    def rare_rows(self) -> set[int]:
        labels = [one for one in self.keys if one.role == "label"]
        rare = {one: {cell for cell, count in self._counts[one].items() if count <= _RARE} for one in labels}
        return {row for one, cells in rare.items() if cells for row, cell in enumerate(one.cells) if cell in cells}

    def _rarest(self, row: int) -> Column:
        def rank(one: Column) -> tuple[bool, bool, int, int]:
            cell = one.cells[row]
            is_a_name = one.role == "label" or cell in self._cells[one]
            return bool(GAP.fullmatch(cell)), not is_a_name, -self.of_cells([one], row), self._counts[one][cell]

        return min(self.keys, key=rank)

    @cached_property
    def _counts(self) -> dict[Column, Counter[str]]:
        return {one: Counter(one.cells) for one in self.keys}

    def _read(self, column: Column) -> dict[str, Mark]:
        cells = list(column.distinct)
        marks = {}
        if column.periods:
            grain, periods = usual_grain(column), dict(zip(column.cells, column.periods, strict=True))
            cells = [cell for cell, period in periods.items() if not period or period.grain != grain]
            marks = {cell: Mark.NAMED if periods[cell] else Mark.HINTED for cell in cells}
        elif len(cells) > _MOST_LABELS_READ:
            # Among so many names or ids, a total's stands first or last, or beside an empty cell.
            others = [one.cells for one in self.keys if "" in one.distinct]
            beside = [column.cells[row] for own in others for row, cell in enumerate(own) if not cell]
            cells = [*cells[:3], *cells[-3:], *beside[:_MOST_LABELS_READ]]
        is_mostly_filled = 2 * column.cells.count("") < len(column.cells)
        for cell in cells:
            if len(cell) > _LONGEST_NAME:
                continue
            if self.roles and (role := self.roles.get(folded(cell))) in (*_BY_ROLE, "ignore"):
                marks[cell] = _BY_ROLE.get(role or "", Mark.NAMED)
            elif GAP.fullmatch(cell):
                marks |= {cell: Mark.HINTED} if is_mostly_filled else {}
            elif not cell[-1].isdigit() and may_be_total(cell):
                marks[cell] = Mark.NAMED if total_kind(cell) == "sum" else marks.get(cell, Mark.HINTED)
        return marks

    def _mark(self, row: int, column: Column, averages: dict[tuple[Column, str], list[int]]) -> None:
        cell = column.cells[row]
        mark, role = self._cells[column][cell], self.roles.get(folded(cell))
        if role == "ignore":
            self.aside[row] = "ignored"
            return
        if not role and total_kind(cell) == "average":
            averages[column, cell].append(row)
            return
        if column.periods and not self._is_log and not role and total_kind(cell) != "sum":
            self.undated.add(row)
        if mark == Mark.NAMED and not role and self._is_a_record(row, column):
            mark = Mark.HINTED
        known = self.rows.get(row, Mark.PLAIN)
        self.rows[row] = Mark.NEVER if Mark.NEVER in (known, mark) else max(known, mark)

    def _within(self, column: Column) -> list[int]:
        """うち東京 is counted already, in a row with the same other labels. A remark that opens so has no such row."""
        cells = {one for one in list(column.distinct)[:_MOST_LABELS_READ] if is_within(one)}
        cells = {one for one in cells if folded(one) not in self.roles}
        if not cells:
            return []
        others = [tuple(one.cells[row] for one in self.keys if one is not column) for row in range(len(column.cells))]
        wholes = {own for own, cell in zip(others, column.cells, strict=True) if cell not in cells}
        return [row for row, cell in enumerate(column.cells) if cell in cells and others[row] in wholes]

    def _is_a_record(self, row: int, column: Column) -> bool:
        """A row with a day or an id of its own is no total on the strength of its words alone."""
        return any(
            self.of_cells([one], row) == Mark.PLAIN
            and ((one.periods and self._is_log) or (one.role == "identifier" and self._counts[one][one.cells[row]] < 2))
            and one.cells[row]
            for one in self.keys
            if one is not column
        )

    def _is_amid(self, row: int, column: Column) -> bool:
        """Whether "Average" is a grade like the others. An average closes or opens its group, and is of their size."""
        before = self.keys[: self.keys.index(column)]
        near = [
            other
            for other in (row - 1, row + 1)
            if 0 <= other < len(column.cells)
            and self.of_cells(self.keys, other) == Mark.PLAIN
            and all(one.cells[other] == one.cells[row] for one in before)
        ]
        return len(near) == 2 or self._is_a_record(row, column) or not self._measures


class Matches:
    """The rows that have given labels."""

    def __init__(self, keys: Sequence[Column], rows: list[int], sizes: Sequence[float | None]) -> None:
        self._rows, self._sizes = rows, sizes
        values = {one: {one.cells[row] for row in rows} for one in keys}
        self._values = {one: own for one, own in values.items() if len(own) < len(rows)}
        self._keys = keys
        self._groups: dict[tuple[Column, ...], dict[tuple[str, ...], list[int]]] = {}
        self._largest: dict[tuple[tuple[Column, str], ...], float] = {}

    def labels_of(self, row: int, marks: Marks) -> dict[Column, str]:
        """Those that a total shares with its parts. "Osaka total" names one in its own words."""
        names = [one.cells[row] for one in self._keys if marks.of_cells([one], row) > Mark.PLAIN]
        labels = {}
        for column, values in self._values.items():
            cell = column.cells[row]
            if cell in values and cell not in names:
                labels[column] = cell
                continue
            pieces = (piece.strip() for name in names for at in range(1, len(name)) for piece in (name[:at], name[at:]))
            if named := [piece for piece in pieces if piece in values and not GAP.fullmatch(piece)]:
                labels[column] = max(named, key=len)
        return labels

    def rows(self, labels: dict[Column, str]) -> list[int]:
        if (columns := tuple(labels)) not in self._groups:
            self._groups[columns] = defaultdict(list)
            for row in self._rows:
                self._groups[columns][tuple(one.cells[row] for one in columns)].append(row)
        return self._groups[columns].get(tuple(labels.values()), [])

    def largest(self, labels: dict[Column, str]) -> float:
        if (key := tuple(labels.items())) not in self._largest:
            self._largest[key] = max((abs(self._sizes[row] or 0) for row in self.rows(labels)), default=0)
        return self._largest[key]
