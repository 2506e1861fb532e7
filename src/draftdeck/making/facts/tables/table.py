"""One table of the sources: its description, its tidy form, and what the user should know about both."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from draftdeck.making.facts.tables.blocks import PART_LABEL, Blocks, typed_periods
from draftdeck.making.facts.tables.columns import GAP, Column
from draftdeck.making.facts.tables.description import LABELS, PARTS, UNNAMED, Description, Role
from draftdeck.making.facts.tables.guess import measure_roles, roles_by_form
from draftdeck.making.facts.tables.keys import Master
from draftdeck.making.facts.tables.layout import usual_grain
from draftdeck.making.facts.tables.measures import Measures
from draftdeck.making.facts.tables.selection import is_named
from draftdeck.making.facts.tables.sheet import Sheet
from draftdeck.making.facts.tables.tidy import Measure, Tidy
from draftdeck.making.facts.tables.timeline import Timeline, timeline_of
from draftdeck.making.sources import SourceTable
from draftdeck.messages import Notice
from draftdeck.text import folded, is_total, read_heading
from draftdeck.text.totals import total_kind

_MOST_NAMED = 8
_LONGEST_TITLE = 24
_SUMMING = ("amount", "level", "balance", "mixed", "repeated", *PARTS)


class Table:
    """`given` is what a model or the user said. `description` adds what code found, and drops what it contradicts."""

    def __init__(self, sheet: Sheet, given: Description, keys: dict[str, Master], year_start: int = 0) -> None:
        self.sheet, self.given, self.keys = sheet, given, keys
        self.id, self.source, self.name = sheet.id, sheet.source, sheet.name
        self._warnings: list[str] = []
        roles, rows = roles_by_form(sheet.layout, {name: one.key.name for name, one in keys.items()})
        said = {
            name: role
            for name, role in given.columns.items()
            if name in roles and role.kind != "unknown" and (role.kind == "ignore" or self._can_be(name, role))
        }
        roles, rows = roles | said, rows | dict(given.rows)
        self.structure, self.shown = sheet.structure(roles, rows)
        roles |= measure_roles(self.structure, self.shown) | {
            name: self._allowed(name, one) for name, one in said.items()
        }
        for name in given.columns.keys() & roles.keys():
            roles[name] = replace(roles[name], has_no_unit=given.columns[name].has_no_unit)
        roles |= {name: Role("apart") for name in self.structure.totals.unlike}
        self.description = Description(self.name, roles, rows, given.year_start or year_start, given.last_period)

    @cached_property
    def tidy(self) -> Tidy:
        structure, description = self.structure, self.description
        blocks = Blocks(structure, description)
        measures = Measures(blocks, description, self.shown, self._title)
        self._warnings += measures.warnings
        starts = [at * structure.count for at in range(len(blocks.order))]
        labels = {one.name: blocks.tiled(one.cells) for one in structure.labels}
        labels |= {name: blocks.tiled(cells) for name, cells in self._joined.items()}
        if any(part for _, part in blocks.order):
            labels[PART_LABEL] = blocks.of_each([part for _, part in blocks.order])
        rows = structure.rows if len(starts) == 1 else [start + row for start in starts for row in structure.rows]
        ones = [1] * structure.count + [None] * starts[-1]
        dates = [one.column for one in self.sheet.layout.fields.values() if usual_grain(one.column) in ("day", "month")]
        return Tidy(
            structure.count,
            rows,
            labels,
            measures.all,
            Measure("count", Notice("Records"), "", "amount", "", ones),
            blocks.timeline(description.year_start, self.sheet.around),
            tuple(one.name for one in structure.apart),
            tuple(one.name for one in structure.scenarios),
            {one.name: partial(self._timeline_of, one, blocks) for one in dates if one.name in labels},
            frozenset(start + row for start in starts for row in structure.totals.outside),
            structure.is_log,
            description.last_period,
            self.sheet.pause,
        )

    @property
    def warnings(self) -> list[str]:
        """A total that is named as one and agrees with its parts needs none, and is listed in `notes` alone."""
        _, structure = self.tidy, self.structure
        unnamed = [
            row for row in sorted(structure.left_out) if not any(is_total(one.cells[row]) for one in structure.keys)
        ]
        left_out = list(
            self._left_out([*unnamed, *(row for row in structure.totals.aside if row in structure.left_out)])
        )
        return list(dict.fromkeys([*self.sheet.layout.warnings, *left_out, *self._warnings, *self._repeats()]))

    @property
    def notes(self) -> list[str]:
        return [*self.sheet.layout.notes, *self._left_out(sorted(self.structure.left_out))]

    @cached_property
    def filled(self) -> SourceTable:
        """The source, with each label that is written once on all its rows."""
        layout = self.sheet.layout
        cells = {
            one.column.index: one.column.cells
            for one in layout.fields.values()
            if one.column.index in layout.written_once
        }

        def fill(rows: Sequence[tuple[str, ...]]) -> tuple[tuple[str, ...], ...]:
            return tuple(
                tuple(cells[at][number] if at in cells else cell for at, cell in enumerate(row))
                for number, row in enumerate(rows)
            )

        return (
            replace(self.source, rows=fill(self.source.rows), stored=fill(self.source.stored)) if cells else self.source
        )

    @cached_property
    def bare_columns(self) -> tuple[int, ...]:
        """Those of which a description says that the caption's unit does not hold for them."""
        fields = self.sheet.layout.fields
        own = [fields[name] for name, role in self.given.columns.items() if role.has_no_unit and name in fields]
        return tuple(column.index for one in own for column in one.columns)

    def values_of(self, column: str) -> list[str]:
        cells = self.cells_of(column)
        return list(dict.fromkeys(cells[row] for row in self.structure.rows if cells[row])) if cells else []

    def rows_of(self, column: str, *values: str) -> SourceTable | None:
        """Returns the rows of some values, with only the totals that sum nothing else; None without such a column."""
        if not (cells := self.cells_of(column)):
            return None
        wanted = set(map(folded, values))
        matches = {cell for cell in set(cells) if folded(cell) in wanted}
        sums = self.structure.totals.sums
        rows = [
            row
            for row, cell in enumerate(cells)
            if cell in matches
            and all(cells[part] in matches for parts in sums.get(row, ()) for part in parts)
            and (row in sums or not self._is_a_stray_total(row))
        ]
        source = self.filled
        stored = tuple(source.stored[row] for row in rows) if source.stored else ()
        return replace(source, rows=tuple(source.rows[row] for row in rows), stored=stored)

    def cells_of(self, column: str) -> Sequence[str]:
        return next((cells for name, cells in self.labels.items() if is_named(name, column)), ())

    @cached_property
    def labels(self) -> dict[str, Sequence[str]]:
        """For each of the source's rows, with those of the master sheets."""
        return {one.name: one.cells for one in self.structure.keys} | self._joined

    def _is_a_stray_total(self, row: int) -> bool:
        """The label that is written once above a last line says nothing of what that line totals."""
        cells = self.source.rows[row]
        is_filled = any(not cells[at] for at in self.sheet.layout.written_once)
        return is_filled and any(total_kind(one.cells[row]) for one in self.structure.keys)

    @cached_property
    def _joined(self) -> dict[str, Sequence[str]]:
        """The master sheets' labels. A code that one lacks stands for itself, so that its rows stay in the sums."""
        found: dict[str, Sequence[str]] = {}
        for name, master in self.keys.items():
            if name not in self.structure.fields:
                continue
            cells = self.structure.fields[name].column.cells
            rows = {cell: master.rows.get(folded(cell)) for cell in set(cells)}
            for one in master.layout.fields.values():
                if (
                    one.column.role == "label"
                    and one.column is not master.key
                    and one.name not in self.description.columns
                ):
                    labels = {cell: cell if row is None else one.column.cells[row] for cell, row in rows.items()}
                    found.setdefault(one.name, list(map(labels.__getitem__, cells)))
            used = {cells[row] for row in self.structure.rows}
            if unlisted := sorted(cell for cell in used if rows[cell] is None and not GAP.fullmatch(cell)):
                self._warnings.append(
                    Notice(
                        'The master sheet lacks these values of "{column}", which are shown as they are: {names}.',
                        column=name,
                        names=_some(unlisted),
                    )
                )
        return found

    @property
    def _title(self) -> str:
        """What to call a measure whose headers do not name it."""
        names = (read_heading(text).name.strip() for text in (self.source.caption, *self.source.place.headings[-1:]))
        fit = (name for name in names if 0 < len(name) <= _LONGEST_TITLE and not any(map(str.isdigit, name)))
        return next(fit, Notice("Value"))

    def _timeline_of(self, column: Column, blocks: Blocks) -> Timeline | None:
        typed = blocks.tiled(typed_periods(column))
        return timeline_of(column.name, typed, None, self.description.year_start, self.sheet.around)

    def _can_be(self, name: str, role: Role) -> bool:
        return not self.sheet.layout.fields[name].periods or role.kind not in ("period", *LABELS)

    def _allowed(self, name: str, role: Role) -> Role:
        binding = self.shown.binding.get(name)
        if not binding or role.kind not in _SUMMING or (role.kind, role.of) == (binding.kind, binding.of):
            return role
        if not (role.kind == "level" and binding.kind == "balance"):
            self._warnings.append(
                Notice(
                    '"{column}" was described as "{said}", but its figures show "{shown}", which was used.',
                    column=self._title if name == UNNAMED else name,
                    said=str(role),
                    shown=str(binding),
                )
            )
        return replace(role, kind=binding.kind, of=binding.of)

    def _left_out(self, rows: Sequence[int]) -> Iterator[str]:
        structure = self.structure

        def names(*reasons: str | None) -> str:
            own = (row for row in rows if structure.totals.aside.get(row) in reasons)
            return _some(list(dict.fromkeys(map(structure.short_name_of, own))))

        if found := names(None):
            yield Notice("These rows total others, and are not added to them: {names}.", names=found)
        if found := names("average"):
            yield Notice("These rows are averages of others, and are left out: {names}.", names=found)
        if found := names("repeat"):
            yield Notice("These rows break down a total for a second time, and are left out: {names}.", names=found)
        if found := names("outside"):
            yield Notice("These rows are not in the file's own total, and are left out: {names}.", names=found)
        if found := names("period"):
            yield Notice("These rows are not of the table's usual periods, and are left out: {names}.", names=found)
        if found := names("ignored"):
            yield Notice("These rows are left out, as the description says: {names}.", names=found)

    def _repeats(self) -> Iterator[str]:
        """Without an id of their own, two like rows may well be two sales."""
        rows, values = self.structure.rows, self.source.values
        ids = [one for one in self.structure.labels if one.role == "identifier" and 2 * len(one.distinct) > len(rows)]
        if any(len(one.distinct) < len(rows) for one in ids) and (
            repeats := len(rows) - len({values[row] for row in rows})
        ):
            yield Notice(
                "{repeats:,} rows repeat another row exactly, id and all. The totals count each of them.",
                repeats=repeats,
            )


def _some(names: Sequence[str]) -> str:
    if len(names) <= _MOST_NAMED:
        return ", ".join(names)
    return Notice("{names} and {count:,} more", names=", ".join(names[:_MOST_NAMED]), count=len(names) - _MOST_NAMED)
