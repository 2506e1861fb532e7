"""The totals of a table, and what its widest ones show about the rows that stand beside them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from draftdeck.making.facts.tables.columns import GAP, Column
from draftdeck.making.facts.tables.marks import Marks
from draftdeck.making.facts.tables.nesting import Figures, Mark, chance_of
from draftdeck.text import folded

type Aside = Literal["average", "repeat", "outside", "period", "ignored"]

_MOST_CHANCE_OF_TWINS = 0.005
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

    def parents(self, *, widest: bool) -> dict[int, int]:
        """Each part, to the widest or the narrowest total that it is in."""
        sums = [(row, parts) for row, ways in self.sums.items() for parts in ways]
        return {
            part: row for row, parts in sorted(sums, key=lambda one: len(one[1]), reverse=not widest) for part in parts
        }


class Wholes:
    def __init__(self, found: Totals, marks: Marks, figures: Sequence[Figures], scenarios: Sequence[Column]) -> None:
        self.found, self.marks, self.figures, self.scenarios = found, marks, figures, scenarios
        self.keys = marks.keys

    def beside_a_lone_total(self, row: int, mark: Mark, inside: Sequence[int], outside: Sequence[int]) -> None:
        """A subtotal says nothing of the other groups, while a whole that leaves some rows out may overlap them."""
        is_a_subtotal = mark == Mark.NAMED and not self._total_column(row)
        if not is_a_subtotal and len(inside) > len(outside) and not self._is_one_group(inside, outside):
            self.found.outside.update(filter(self._may_be_outside, outside))

    def beside_the_grand_total(self, rows: Sequence[int]) -> None:
        """What a bare "Total" does not cover is something else, such as last year's figure or a rate."""
        found = self.found
        covered = {part for ways in found.sums.values() for parts in ways for part in parts}
        outside = [row for row in rows if row not in covered and self._may_be_outside(row)]
        for row in found.sums if 0 < len(outside) < len(covered) else ():
            if row not in covered and self._total_column(row):
                fixed = [one for one in self.keys if one.periods or one in self.scenarios]
                fixed = [one for one in fixed if self.marks.of_cells([one], row) == Mark.PLAIN]
                own = [other for other in outside if all(one.cells[other] == one.cells[row] for one in fixed)]
                inside = [part for parts in found.sums[row] for part in parts]
                if own and not self._is_one_group(inside, own, row):
                    found.aside |= dict.fromkeys(own, "outside")
        found.outside -= found.aside.keys() | covered

    def one_whole_twice(self) -> None:
        """Assets equal liabilities and equity, and sales by region equal sales by product. Added, they count twice."""
        widest = self.found.parents(widest=True)
        tops = sorted(set(widest.values()) - widest.keys())
        fixed = [one for one in self.keys if one.periods or one in self.scenarios]
        seen, twins = dict[object, int](), 0
        for row in tops:
            key = (*(one.cells[row] for one in fixed), *(values[row] for values, _ in self.figures[:3]))
            other = seen.setdefault(key, row)
            twins += other != row and chance_of(self.figures, row, [other], Mark.HINTED) <= _MOST_CHANCE_OF_TWINS
        if twins and 3 * twins >= len(tops):
            self.set_lines_apart()

    def set_lines_apart(self) -> None:
        labels = [one for one in self.keys if one.role == "label" and one.name and one not in self.scenarios]
        self.found.unlike.update(one.name for one in sorted(labels, key=lambda one: len(one.distinct))[-1:])

    def _total_column(self, row: int) -> Column | None:
        return next((one for one in self.keys if _GRAND_TOTAL.fullmatch(folded(one.cells[row]))), None)

    def _is_one_group(self, inside: Sequence[int], outside: Sequence[int], total: int | None = None) -> bool:
        """Whether some rows have a label in common, with their total, that none of the others has."""
        for column in self.keys:
            own = {column.cells[row] for row in (*inside, *([] if total is None else [total]))}
            if len(own) == 1 and not GAP.fullmatch(min(own)) and own.isdisjoint(column.cells[row] for row in outside):
                return True
        return False

    def _may_be_outside(self, row: int) -> bool:
        return self.marks.rows.get(row) != Mark.NEVER and any(values[row] for values, _ in self.figures)
