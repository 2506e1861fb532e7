"""One value's part of a table: its rows, its columns, the lines of a master sheet that it uses, or nothing."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from draftdeck.making.facts.split.owners import Owners, has_figures
from draftdeck.making.facts.tables import Table
from draftdeck.making.facts.tables.columns import GAP, Column
from draftdeck.making.facts.tables.relations import is_the_sum_of_its_lines, running_columns
from draftdeck.making.facts.tables.selection import is_named
from draftdeck.making.sources import SourceTable
from draftdeck.messages import Notice
from draftdeck.text import folded, is_total
from draftdeck.text.measures import ems

_LONGEST_LABEL_EMS = 12
_WORD = re.compile(r"[^\W\d_]")


class TableSplit:
    def __init__(self, table: Table, owners: Owners) -> None:
        self.table, self._owners = table, owners
        self._columns = [own for one in table.structure.fields.values() for own in (*one.columns, *one.totals)]
        self._figures = {one.index for one in self._columns if one.role == "measure"}
        self.own = cache(self._own)

    def _own(self, value: str, *, is_under_its_name: bool, is_under_others: bool) -> SourceTable | None:
        table, (key, by_cell) = self.table, self._by_rows
        left_out = {at for at, owner in self._by_columns.items() if owner != value} | self._of_all
        rows: SourceTable | None = table.filled
        if key:
            # The sheet of another branch may list what it sent to this one.
            if is_under_others and not table.cells_of(self._owners.column):
                return None
            if not self._figures and all(self._owners.names_the_values(one.distinct) for one in table.structure.keys):
                return None
            rows = table.rows_of(key, *(cell for cell, owner in by_cell.items() if owner == value))
            left_out |= self._names
        elif self._is_across:
            if value not in self._by_columns.values():
                return None
            first = min(self._by_columns)
            left_out |= {at for at in range(len(table.source.header)) if at not in self._by_columns and at > first}
            left_out |= self._figures - self._by_columns.keys()
        elif is_under_others:
            return None
        elif is_under_its_name:
            rows = self._rows_about(value, may_have_figures=True)
        elif self._users:
            rows, left_out = self._used_by(value), left_out | (self._figures - {self._users[0][2].index})
        else:
            rows = None if self._figures else self._rows_about(value, may_have_figures=False)
        if not (rows and rows.rows):
            return None
        is_own = bool(key) or is_under_its_name
        return self._cut(rows, left_out, value, is_own=is_own)

    def warnings(self, *, is_placed: bool) -> Iterator[str]:
        table, column, (key, by_cell) = self.table, self._owners.column, self._by_rows
        if not (key or self._is_across or is_placed) and self._figures:
            yield Notice(
                'The figures of "{table}" are in no deck, as it does not give them for each "{column}".',
                table=table.name,
                column=column,
            )
        elif self._of_all:
            names = ", ".join(table.source.header[at] for at in sorted(self._of_all))
            yield Notice("These columns are in no deck, as they hold the figures of several: {names}.", names=names)
        cells = table.cells_of(key) if key and self._figures else ()
        if count := sum(cells[row] not in by_cell for row in table.structure.rows if cells):
            yield Notice(
                '{count:,} rows of "{table}" are in no deck, as they belong to no one "{column}".',
                count=count,
                table=table.name,
                column=column,
            )

    @cached_property
    def _by_rows(self) -> tuple[str, dict[str, str]]:
        """The column that says whose each row is, and the owner of each of its labels."""
        table, owners = self.table, self._owners
        if cells := table.cells_of(owners.column):
            values = {folded(value): value for value in owners.values}
            return owners.column, {cell: values[folded(cell)] for cell in set(cells) if folded(cell) in values}
        best: tuple[str, dict[str, str]] = "", {}
        for header, own in table.labels.items():
            table.sheet.pause()
            labels = [cell for cell in dict.fromkeys(own) if not (GAP.fullmatch(cell) or is_total(cell))]
            found = owners.of_cells(header, labels)
            if 2 * len(found) >= len(labels) and len(set(found.values())) > len(set(best[1].values())):
                best = header, found
        return best

    @cached_property
    def _names(self) -> set[int]:
        """The columns that would only repeat the value's name or code in every row, if others label the rows."""
        keys, owners = self.table.structure.keys, self._owners
        found = {one.index for one in keys if one.name == self._by_rows[0] or is_named(one.name, owners.column)}
        found = found if owners.names_the_values(self._by_rows[1]) else set()
        found |= {one.index for one in keys if owners.names_the_values(one.distinct)}
        first = min(self._figures, default=len(self.table.source.header))
        return found if any(one.index < first and one.index not in found for one in keys) else set()

    @cached_property
    def _by_columns(self) -> dict[int, str]:
        """The owner of each column whose header names any; empty if that is not just one."""
        header, owners = self.table.source.header, self._owners
        sure = owners.in_labels(header)
        return {
            at: sure[name][0] if name in sure else ""
            for at, name in enumerate(header)
            if name in sure or (owners.named(name).possible and not self._is_only_placed(name))
        }

    def _is_only_placed(self, header: str) -> bool:
        """On Osaka's own sheet, "Osaka sales" is no column among others'."""
        around = self._owners.named(" / ".join([self.table.name, self.table.source.caption])).possible
        return len(around) == 1 and self._owners.named(header).possible == around

    @property
    def _is_across(self) -> bool:
        return any(self._by_columns.values())

    @cached_property
    def _of_all(self) -> set[int]:
        """The columns that stand in each value's rows, but hold a figure of the whole."""
        structure, header = self.table.structure, self.table.source.header
        found = {at for at in self._figures if self._owners.named(header[at]).is_of_all}
        cells = self.table.cells_of(self._by_rows[0]) if self._by_rows[0] else ()
        measures = [one.column for one in structure.measures if not one.periods]
        if len(set(cells)) > 1:
            owner = Column(-1, "", "label", tuple(cells))
            running = running_columns(measures, [owner, *structure.labels], structure.rows, structure.pause)
            found |= {one.index for one, own in running.items() if not (own.account and _is_within(own.account, cells))}
            found |= {
                one.index
                for one in measures
                for parent in structure.keys
                if not _is_within(parent, cells) and is_the_sum_of_its_lines(one, parent, measures, structure.rows)
            }
        return found

    @cached_property
    def _users(self) -> list[tuple["TableSplit", str, Column]]:
        """Of a master sheet, each table that has its codes, the column with them, and its own key."""
        return [
            (TableSplit(other, self._owners), name, master.key)
            for other in self._owners.tables
            for name, master in other.keys.items()
            if master.layout is self.table.sheet.layout
        ]

    def _used_by(self, value: str) -> SourceTable:
        rows = set[int]()
        for user, name, key in self._users:
            column, by_cell = user._by_rows
            pairs = zip(user.table.cells_of(name), user.table.cells_of(column) if column else (), strict=False)
            used = {folded(code) for code, cell in set(pairs) if by_cell.get(cell) == value}
            rows |= {row for row, code in enumerate(key.cells) if folded(code) in used}
        return _taken(self.table.filled, sorted(rows))

    def _rows_about(self, value: str, *, may_have_figures: bool) -> SourceTable:
        source, texts = (
            self.table.filled,
            [at for at in range(len(self.table.source.header)) if at not in self._figures],
        )
        rows = []
        for row, cells in enumerate(source.rows):
            self.table.sheet.pause()
            named = self._owners.named(text := " / ".join(cells[at] for at in texts))
            is_own = (may_have_figures or bool(named.sure)) and not (named.is_of_all and self._names_all(cells))
            if named.possible <= {value} and (is_own or not (self._figures or has_figures(text))):
                rows.append(row)
        return _taken(source, rows)

    def _names_all(self, cells: Sequence[str]) -> bool:
        """A line such as other income belongs to one's own accounts."""
        return any(self._owners.named(cell).is_of_all for cell in cells if not cell.lower().startswith("other "))

    def _cut(self, table: SourceTable, left_out: Collection[int], value: str, *, is_own: bool) -> SourceTable | None:
        """Returns a table without some columns, and without the remarks in its cells that are about others."""
        kept = [at for at in range(len(table.header)) if at not in left_out]
        remarks = {
            cell
            for at in kept
            for cell in {row[at] for row in table.rows}
            if _WORD.search(cell) and self._is_foreign(cell, value, is_own=is_own or at in self._by_columns)
        }

        def cut(rows: Sequence[tuple[str, ...]]) -> tuple[tuple[str, ...], ...]:
            return tuple(tuple("" if row[at] in remarks else row[at] for at in kept) for row in rows)

        header = tuple(table.header[at] for at in kept)
        return replace(table, header=header, rows=cut(table.rows), stored=cut(table.stored)) if kept[1:] else None

    def _is_foreign(self, cell: str, value: str, *, is_own: bool) -> bool:
        """A short label with no figure may well name another, as the place that goods were sent to does."""
        self.table.sheet.pause()
        named, is_long = self._owners.named(cell), ems(cell) > _LONGEST_LABEL_EMS
        is_about_others = bool(named.possible - {value})
        is_doubtful = is_about_others or named.is_of_all or (is_long and not (is_own or named.sure))
        return is_doubtful and (has_figures(cell) or (is_long and is_about_others))


def _is_within(column: Column, owners: Sequence[str]) -> bool:
    return len(set(zip(column.cells, owners, strict=True))) == len(column.distinct)


def _taken(table: SourceTable, rows: Sequence[int]) -> SourceTable:
    stored = tuple(table.stored[row] for row in rows) if table.stored else ()
    return replace(table, rows=tuple(table.rows[row] for row in rows), stored=stored)
