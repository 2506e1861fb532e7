"""Which rows of a table only total the others, by their labels, their places and their figures."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from draftdeck.making.facts.tables.columns import GAP, Column
from draftdeck.making.facts.tables.crossings import dimensions, pivoted
from draftdeck.making.facts.tables.layout import is_a_log, usual_grain
from draftdeck.making.facts.tables.marks import Marks
from draftdeck.making.facts.tables.nesting import Figures, Mark, Nesting, Tree, chance_of
from draftdeck.text import folded, may_be_total

type Aside = Literal["average", "repeat", "outside", "period", "ignored"]

_MOST_MEASURES = 40
_MOST_CHANCE_IF_HINTED = 0.05
_GRAND_TOTAL = re.compile(r"(?:grand)?totals?:?|[合総]?計|総[数額]")


@dataclass
class Totals:
    sums: dict[int, list[tuple[int, ...]]] = field(default_factory=dict)
    """Each total's parts. A row may be a total in two directions, and a named one need not agree with its parts."""
    aside: dict[int, Aside] = field(default_factory=dict)
    """Other rows that are no parts."""
    doubts: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """Rows that may total others, or be parts like them."""
    names: dict[int, str] = field(default_factory=dict)
    """The label by which a description can settle each doubt."""
    outside: set[int] = field(default_factory=set)
    """Rows beside the one subtotal that there is, which may or may not be of its kind."""
    unlike: set[str] = field(default_factory=set)
    """The columns in which one value is the difference of two others, as with budget, actual and variance."""

    def add(self, row: int, parts: Iterable[int]) -> None:
        self.sums.setdefault(row, []).append(tuple(parts))


def find_totals(
    columns: Sequence[Column],
    pause: Callable[[], None] = lambda: None,
    roles: Mapping[str, str] | None = None,
    scenarios: Sequence[Column] = (),
) -> Totals:
    """`roles` are a description's, by label. No total spans the values of `scenarios`."""
    return _Search(columns, pause, roles or {}, scenarios).run()


def total_rows(columns: Sequence[Column], pause: Callable[[], None] = lambda: None) -> tuple[set[int], set[int]]:
    """Returns the rows that a chart of the table leaves out, and those that it keeps though they may be totals."""
    found = find_totals([one for one in columns if not one.has_mixed_units], pause)
    labels = [one for one in columns if one.role != "measure"]

    def is_a_minuend(row: int) -> bool:
        """Revenue stands above its cost and its profit, and belongs in their chart."""
        is_named = any(may_be_total(one.cells[row]) for one in labels)
        return not is_named and any(len(parts) == 2 and row < parts[0] for parts in found.sums[row])

    kept = set(filter(is_a_minuend, found.sums))
    return {*found.sums, *(row for row, why in found.aside.items() if why == "average")} - kept, {*found.doubts, *kept}


class _Search:
    def __init__(
        self,
        columns: Sequence[Column],
        pause: Callable[[], None],
        roles: Mapping[str, str],
        scenarios: Sequence[Column],
    ) -> None:
        self.pause, self.scenarios = pause, scenarios
        self.keys = [one for one in columns if one.role != "measure"]
        measures = [one for one in columns if one.role == "measure"]
        self.measures = measures[:: len(measures) // _MOST_MEASURES + 1]
        self.count = len(columns[0].cells) if columns else 0
        self.is_log = is_a_log(self.keys)
        self.marks = Marks(self.keys, self.measures, roles, self.is_log, pause)
        self.found = Totals(aside=dict(self.marks.aside))
        self.figures: list[Figures] = []

    def run(self) -> Totals:
        found, marks = self.found, self.marks
        if not self.keys or not self.measures or (self.is_log and not marks.rows):
            found.sums = {row: [()] for row, mark in marks.rows.items() if mark == Mark.NAMED}
            return found
        self.figures = [
            Figures([None if value is None else float(value) for value in one.numbers], one.step)
            for one in self.measures
        ]
        is_crossed = not self.is_log and self._in_each_dimension()
        if not is_crossed or any(row not in found.sums for row in marks.rows):
            self._in_order(trusts_plain=not (self.is_log or is_crossed))
            self._by_labels()
        found.aside |= {row: "period" for row in marks.undated if row not in found.sums}
        doubted = Counter(map(marks.name_of, found.doubts))
        # A label that ordinary rows bear too is no total's.
        found.doubts = {
            row: parts
            for row, parts in found.doubts.items()
            if row not in found.sums and marks.uses(row) <= doubted[marks.name_of(row)]
        }
        found.names = {row: marks.name_of(row) for row in found.doubts}
        return found

    def _in_each_dimension(self) -> bool:
        """Where labels are crossed, as regions are with months, a total is one in every slice."""
        rows = self._open_rows()
        groups = dimensions(self.keys, rows, self.pause)
        for own in groups:
            if any(one.role == "period" or one in self.scenarios for one in own):
                continue
            pivot = pivoted(own, [one for other in groups if other is not own for one in other], rows, self.figures)
            marks = {item: self.marks.of_cells(own, row) for item, row in enumerate(pivot.examples)}
            tree = Nesting(pivot.figures, marks, self.pause).tree()
            if len(marks) <= 5 and any(len(tree.sums[one]) == 2 and marks[one] == Mark.PLAIN for one in tree.sums):
                self.found.unlike.update(one.name for one in own)
                continue
            if tree.sums or tree.doubts:
                for rows_of in pivot.slices:
                    self._take(tree, marks, rows_of)
        return bool(groups)

    def _in_order(self, *, trusts_plain: bool) -> None:
        lists = defaultdict[tuple[str, ...], dict[int, Mark]](dict)
        plain = Mark.PLAIN if trusts_plain and any(one.role != "period" for one in self.keys) else Mark.NEVER
        for row in self._open_rows():
            lists[tuple(one.cells[row] for one in self.scenarios)][row] = self.marks.rows.get(row, plain)
        for marks in lists.values():
            tree = Nesting(self.figures, marks, self.pause, self._may_sum).tree()
            self._take(tree, marks, {row: row for row in marks})

    def _take(self, tree: Tree, marks: Mapping[int, Mark], rows_of: Mapping[int, int]) -> None:
        def rows(items: Iterable[int]) -> list[int]:
            return sorted(rows_of[leaf] for item in items for leaf in tree.leaves(item) if leaf in rows_of)

        found = self.found
        for item in tree.sums.keys() & rows_of.keys():
            found.add(rows_of[item], rows([item]))
        found.aside |= dict.fromkeys(rows(one for parts in tree.repeats.values() for one in parts), "repeat")
        found.doubts |= {rows_of[item]: tuple(rows(parts)) for item, parts in tree.doubts.items() if item in rows_of}
        roots = [item for item in tree.top if item in tree.sums]
        if len(roots) != 1 or roots[0] not in rows_of:
            return
        if any(marks[item] == Mark.NAMED and item not in tree.sums for item in tree.top):
            return
        inside, outside = rows(roots), rows(item for item in tree.top if item != roots[0])
        outside = [row for row in outside if self.marks.rows.get(row) != Mark.NEVER and self._has_figures(row)]
        if self._is_grand(rows_of[roots[0]], inside, outside):
            found.aside |= dict.fromkeys(outside, "outside")
        elif marks[roots[0]] > Mark.PLAIN or len(inside) > len(outside):
            found.outside.update(outside)

    def _is_grand(self, row: int, inside: Sequence[int], outside: Sequence[int]) -> bool:
        """A bare "Total" is the table's, unless it closes a group and other groups lack one."""
        column = next((one for one in self.keys if _GRAND_TOTAL.fullmatch(folded(one.cells[row]))), None)
        if not column or len(outside) > len(inside):
            return False
        before = self.keys[: self.keys.index(column)]
        return not any(len({one.cells[part] for part in inside}) == 1 < len(one.distinct) for one in before)

    def _by_labels(self) -> None:
        """A total that stands apart from its parts has the labels that they share, and no others."""
        marked = [row for row in self._open_rows() if self.marks.rows.get(row, Mark.PLAIN) > Mark.PLAIN]
        for mark in (Mark.HINTED, Mark.NAMED):
            own = [row for row in marked if self.marks.rows[row] == mark]
            leaves = [row for row in self._open_rows() if self.marks.rows.get(row) != Mark.NAMED] if own else []
            matches = _Matches(self.keys, leaves, self.figures[0].values)
            for row in own:
                self.pause()
                labels = matches.labels_of(row, self.marks)
                if mark == Mark.NAMED:
                    self._add_named(row, matches.rows(labels), leaves if len(own) == 1 else None, bool(labels))
                elif matches.largest(labels) == row:
                    parts = [one for one in matches.rows(labels) if one != row]
                    if parts and chance_of(self.figures, row, parts, mark) <= _MOST_CHANCE_IF_HINTED:
                        self.found.add(row, parts)
        self._keep_categories([row for row in marked if self.marks.rows[row] == Mark.NAMED])

    def _add_named(self, row: int, matching: list[int], every: list[int] | None, has_labels: bool) -> None:
        for parts in filter(None, (matching, every)):
            if chance_of(self.figures, row, parts, Mark.NAMED) <= 1:
                self.found.add(row, parts)
                return
        if row not in self.marks.undated:
            is_last = row == self.count - 1
            self.found.add(row, every if every and (is_last or not has_labels) else matching)

    def _keep_categories(self, unexplained: list[int]) -> None:
        """A name that many rows bear, mostly with figures no larger than their neighbours', is a category's."""
        by_name = defaultdict[str, list[int]](list)
        for row in unexplained:
            by_name[self.marks.name_of(row)].append(row)
        values = self.figures[0].values
        for name, rows in by_name.items():
            if len(rows) < 3 or self.marks.uses(rows[0]) > len(rows) or self.marks.roles.get(folded(name)):
                continue
            sizes = [[abs(values[one] or 0) for one in range(max(0, row - 2), row + 1)] for row in rows]
            if sum(near[-1] < sum(near[:-1]) for near in sizes) > 0.6 * len(rows) and not any(
                chance_of(self.figures, row, parts, Mark.NAMED) <= 1
                for row in rows
                for parts in self.found.sums.get(row, ())
            ):
                for row in rows:
                    self.found.sums.pop(row, None)

    def _may_sum(self, row: int, parts: Sequence[int]) -> bool:
        """A month is no total of other months, nor one of a category's many rows that of the others."""
        if row not in self.marks.rows and self.marks.uses(row) > 2:
            name = self.marks.name_of(row)
            if any(one.cells[part] == name == one.cells[row] for one in self.keys for part in parts):
                return False
        return self.marks.rows.get(row) == Mark.NAMED or all(
            all(one.cells[part] == one.cells[row] for part in parts)
            for one in self.keys
            if one.periods and (period := one.periods[row]) and period.grain == usual_grain(one)
        )

    def _open_rows(self) -> list[int]:
        return [row for row in range(self.count) if row not in self.found.sums and row not in self.found.aside]

    def _has_figures(self, row: int) -> bool:
        return any(values[row] for values, _ in self.figures)


class _Matches:
    """The rows that have given labels."""

    def __init__(self, keys: Sequence[Column], rows: list[int], sizes: Sequence[float | None]) -> None:
        self._rows, self._sizes = rows, sizes
        values = {one: {one.cells[row] for row in rows} for one in keys}
        self._values = {one: own for one, own in values.items() if len(own) < len(rows)}
        self._keys = keys
        self._groups: dict[tuple[Column, ...], dict[tuple[str, ...], list[int]]] = {}
        self._largest: dict[tuple[tuple[Column, str], ...], int | None] = {}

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

    def largest(self, labels: dict[Column, str]) -> int | None:
        if (key := tuple(labels.items())) not in self._largest:
            self._largest[key] = max(self.rows(labels), key=lambda row: abs(self._sizes[row] or 0), default=None)
        return self._largest[key]
