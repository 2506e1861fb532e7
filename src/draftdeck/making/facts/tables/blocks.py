"""Unfolds the periods or parts that run across a table's columns into blocks of rows, one after another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from draftdeck.making.facts.tables.columns import Column
from draftdeck.making.facts.tables.description import PARTS, UNNAMED, Description
from draftdeck.making.facts.tables.layout import Field, usual_grain
from draftdeck.making.facts.tables.nesting import Figures, Mark, Nesting
from draftdeck.making.facts.tables.structure import Structure
from draftdeck.making.facts.tables.timeline import NO_YEAR, Timeline, Typed, carried_years, timeline_of
from draftdeck.text import is_total, may_be_total

PART_LABEL = "column"
_ROWS_COMPARED = 40

type Block = tuple[Typed | None, str]
"""A period from the headers, and the name of a part."""


@dataclass(frozen=True)
class Spread:
    """The columns that make one measure."""

    name: str
    fields: tuple[Field, ...]
    columns: dict[Block, Column]
    unmet: str = ""
    """A column that is named as the total of its parts, but is not their sum."""


class Blocks:
    def __init__(self, structure: Structure, description: Description) -> None:
        self.structure, self.height = structure, structure.count
        kinds = {one.name: description.columns[one.name].kind for one in structure.measures}
        parts = [one for one in structure.measures if kinds[one.name] in PARTS]
        parts = [one for one in parts if _is_like(one, parts[0]) and kinds[one.name] == kinds[parts[0].name]]
        parts = parts if len(parts) > 1 and UNNAMED not in kinds else []
        self.spreads = [Spread(one.name, (one,), _by_block(one, "")) for one in structure.measures if one not in parts]
        if parts:
            self.spreads.insert(0, self._of_parts(parts))
        self.order = list(dict.fromkeys(block for one in self.spreads for block in one.columns)) or [(None, "")]

    def tiled[Item](self, items: Sequence[Item]) -> Sequence[Item]:
        return items if len(self.order) == 1 else list(items) * len(self.order)

    def of_each[Item](self, items: Sequence[Item]) -> list[Item]:
        """Returns for each row the item of its block."""
        return list(chain.from_iterable(repeat(item, self.height) for item in items))

    def starts(self, spread: Spread) -> list[tuple[int, Column]]:
        return [(at * self.height, spread.columns[one]) for at, one in enumerate(self.order) if one in spread.columns]

    def timeline(self, year_start: int, around: str) -> Timeline | None:
        dates = [(one, self.tiled(typed_periods(one))) for one in self.structure.dates]
        years = [own for one, own in dates if usual_grain(one) == "year"]
        finer = [own for one, own in dates if usual_grain(one) != "year"]
        name = " ".join(one.name for one, _ in dates) or "period"
        if across := next((period for period, _ in self.order if period), None):
            (years if across[0].grain == "year" else finer).insert(0, self.of_each([one for one, _ in self.order]))
        if not finer:
            return timeline_of(name, years[0], None, year_start, around) if years else None
        lacks_years = years and not any(one and one[0].year for one in set(finer[0]))
        return timeline_of(name, finer[0], years[0] if lacks_years else None, year_start, around)

    def _of_parts(self, parts: list[Field]) -> Spread:
        """A part that is the sum of others would count twice."""
        others = [one for one in self.structure.measures if one not in parts and _is_like(one, parts[0])]
        every = sorted([*parts, *(one for one in others if is_total(one.name))], key=lambda one: one.column.index)
        rows = self.structure.rows[:: len(self.structure.rows) // _ROWS_COMPARED + 1]
        figures = [
            Figures([float(one.column.numbers[row] or 0) for one in every], max(one.column.step for one in every))
            for row in rows
        ]
        marks = {at: Mark(is_total(one.name) + may_be_total(one.name)) for at, one in enumerate(every)}
        tree = Nesting(figures, marks, self.structure.pause).tree()
        repeats = {leaf for own in tree.repeats.values() for item in own for leaf in tree.leaves(item)}
        kept = [one for at, one in enumerate(every) if at not in {*tree.sums, *repeats} and marks[at] < Mark.NAMED]
        unmet = [one.name for at, one in enumerate(every) if marks[at] == Mark.NAMED and at not in tree.sums]
        columns = {block: column for one in kept for block, column in _by_block(one, one.name).items()}
        return Spread(UNNAMED, tuple(kept or parts), columns, "".join(unmet[:1]))


def typed_periods(column: Column) -> list[Typed | None]:
    distinct = dict(zip(column.cells, column.periods, strict=True))
    typed = {cell: (period, cell) for cell, period in distinct.items() if period}
    return list(map(typed.get, column.cells))


def _by_block(one: Field, part: str) -> dict[Block, Column]:
    if not one.periods:
        return {(None, part): one.column}
    typed = list(one.periods)
    if len({period for period, _ in typed}) < len(typed):
        # The months of two years stand side by side.
        periods = [period if period.year else period._replace(is_fiscal=True) for period, _ in typed]
        typed = [(period, text) for period, (_, text) in zip(carried_years(periods), typed, strict=True)]
        typed = [
            (period, text if period.year > NO_YEAR + 100 else f"{text} ({at + 1})")
            for at, (period, text) in enumerate(typed)
        ]
    return {(period, part): column for period, column in zip(typed, one.columns, strict=True)}


def _is_like(one: Field, other: Field) -> bool:
    units = [own.column.whole_unit for own in (one, other)]
    return units[0] == units[1] and bool(one.periods) == bool(other.periods)
