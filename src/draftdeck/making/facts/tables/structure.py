"""A table's parts told from its totals, and each column reconciled with those totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from draftdeck.making.facts.tables.columns import GAP, Column, Form, Number, read_as, size_of
from draftdeck.making.facts.tables.description import LABELS, Role
from draftdeck.making.facts.tables.layout import Field, Layout, is_a_log
from draftdeck.making.facts.tables.nesting import slack
from draftdeck.making.facts.tables.totals import find_totals

_NESTED_SHARE = 0.75


@dataclass
class Reconciled:
    """How one column stands to the file's own totals."""

    agreed: dict[int, Number] = field(default_factory=dict)
    """The total rows that its parts add up to, with our sum."""
    missed: dict[int, Number] = field(default_factory=dict)
    roots: dict[int, int] = field(default_factory=dict)
    """Each part, to the widest total that agrees."""


def form_of(role: Role) -> Form:
    return "period" if role.kind == "period" else "label" if role.kind in LABELS else "measure"


class Structure:
    def __init__(self, layout: Layout, roles: Mapping[str, Role], rows: Mapping[str, str]) -> None:
        self.pause, self.count = layout.pause, len(layout.source.rows)
        self.header = layout.source.header
        self.fields = {
            name: _retyped(one, form_of(roles[name]), layout)
            for name, one in layout.fields.items()
            if roles[name].kind != "ignore"
        }
        self.measures = [one for one in self.fields.values() if one.column.role == "measure"]
        self.keys = [one.column for one in self.fields.values() if one.column.role != "measure"]
        self.dates = [one for one in self.keys if one.role == "period"]
        self.labels = [one for one in self.keys if one.role != "period"]
        self.scenarios = [one for one in self.labels if roles[one.name].kind == "scenario"]
        columns = [*self.keys, *(column for one in self.measures for column in (*one.columns, *one.totals))]
        self.totals = find_totals(columns, layout.pause, rows, self.scenarios)
        apart = [one for one in self.labels if roles[one.name].kind == "apart" or one.name in self.totals.unlike]
        self.apart = [one for one in self.labels if one in apart or any(_is_within(own, one) for own in apart)]
        self.left_out = self._left_out()
        self.rows = [row for row in range(self.count) if row not in self.left_out]
        self._reconciled: dict[Column, Reconciled] = {}

    @cached_property
    def is_log(self) -> bool:
        return is_a_log(self.keys)

    @cached_property
    def parts(self) -> dict[int, list[int]]:
        """For each total that is left out, the rows that we sum in its place."""
        found: dict[int, list[int]] = {}

        def of(row: int) -> list[int]:
            if row not in self.left_out:
                return [row]
            if row not in found:
                found[row] = []
                ways = [sorted({leaf for part in own for leaf in of(part)}) for own in self.totals.sums.get(row, ())]
                found[row] = max(ways, key=lambda own: len(own)) if ways else []
            return found[row]

        return {row: of(row) for row in sorted(self.totals.sums) if row in self.left_out}

    def reconciled(self, column: Column) -> Reconciled:
        if column not in self._reconciled:
            found = self._reconciled[column] = Reconciled()
            for row, parts in sorted(self.parts.items(), key=lambda pair: len(pair[1])):
                self.pause()
                figures = [value for part in parts if (value := column.numbers[part]) is not None]
                if (total := column.numbers[row]) is None or not figures or not self.are_alike(parts):
                    continue
                ours = sum(figures)
                if size_of(total - ours) > slack(float(total), len(figures), column.step):
                    found.missed[row] = ours
                    continue
                found.agreed[row] = ours
                if sum(map(bool, figures)) > 1:
                    found.roots |= dict.fromkeys(parts, row)
        return self._reconciled[column]

    def are_alike(self, rows: Sequence[int]) -> bool:
        return all(len({one.cells[row] for row in rows}) < 2 for one in self.apart)

    def name_of(self, row: int) -> str:
        cells = [one.cells[row] for one in self.keys if not GAP.fullmatch(one.cells[row])]
        return " / ".join(list(dict.fromkeys(cells))[:4]) or f"#{row + 1}"

    def short_name_of(self, row: int) -> str:
        """Without its period, so that a whole in each month is named once."""
        named = [one for one in self.labels if one.role == "label"] or self.labels
        cells = [one.cells[row] for one in named if not GAP.fullmatch(one.cells[row])]
        is_of_periods = self.totals.aside.get(row) == "period" or any(not one.periods[row] for one in self.dates)
        return " / ".join(list(dict.fromkeys(cells))[:4]) if cells and not is_of_periods else self.name_of(row)

    def _left_out(self) -> set[int]:
        """Rows that are never added to each other may stand beside their totals, as the lines of accounts do."""
        totals = self.totals
        rows = {*totals.sums, *totals.aside}
        if not self.apart:
            return rows
        others = [one for one in self.keys if one not in self.apart]
        names = list(zip(*(one.cells for one in self.apart), strict=True))
        taken = {name for row, name in enumerate(names) if row not in rows}

        def is_along_apart(row: int) -> bool:
            ways = totals.sums.get(row, ())
            return all(len({one.cells[part] for part in (row, *own)}) == 1 for own in ways for one in others)

        return {
            row
            for row in rows
            if totals.aside.get(row) in ("period", "ignored") or names[row] in taken or not is_along_apart(row)
        }


def _retyped(one: Field, form: Form, layout: Layout) -> Field:
    if one.periods:
        return one
    return replace(one, columns=(read_as(one.column, form, layout.source.caption, layout.pause),))


def _is_within(inner: Column, outer: Column) -> bool:
    """Whether nearly each value of one column stands under just one value of another."""
    return len(inner.distinct) >= _NESTED_SHARE * len(set(zip(inner.cells, outer.cells, strict=True)))
