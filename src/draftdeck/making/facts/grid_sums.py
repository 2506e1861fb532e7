"""Adds up the rows of a table that have some labels. This only recognises a figure that a deck has; it offers none."""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations

from draftdeck.making.facts.calculations import CalculationError, calculate
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.fact_text import with_its_text
from draftdeck.making.facts.grids import Grid
from draftdeck.making.facts.labels import Wording, label_key
from draftdeck.making.facts.selections import Selection
from draftdeck.making.facts.tables.table import Table
from draftdeck.text import Period, Quantity, folded, is_total, time_order
from draftdeck.text.periods import IN_A_YEAR

_MOST_CELLS_LISTED = 12
_FEW_LABELS = 3


class GridSums:
    def __init__(self, grid: Grid, pause: Callable[[], None] = lambda: None, table: Table | None = None) -> None:
        """`table` is what is known of a source's table: its totals, and which of its measures add up."""
        self.grid, self._pause, self._table = _joined(grid, table, pause) if table else grid, pause, table
        self._totals: dict[tuple[Selection, int], Fact | None] = {}
        self._selected: dict[Selection, Sequence[int]] = {}
        self._values: dict[int, list[float | None]] = {}

    def total(self, selection: Selection, column: int) -> Fact | None:
        """Returns the one cell that is selected, or the sum of several if they have one."""
        total = self._sum(selection, column)
        if not (total and total.operands):
            return total
        dated = [self.grid.label_cells[at] for at, axis in self.grid.axes.items() if axis.periods]
        rows = self._rows(selection) if not self._adds_up(column, over_time=True) else ()
        over_time = any(len({cells[row] for row in rows}) > 1 for cells in dated)
        return total if self._adds_up(column, over_time=over_time) else None

    def _sum(self, selection: Selection, column: int) -> Fact | None:
        if (selection, column) not in self._totals:
            self._totals[selection, column] = self._total(selection, column)
        return self._totals[selection, column]

    def mean(self, selection: Selection, column: int) -> Fact | None:
        count = sum(self._column(column)[row] is not None for row in self._rows(selection))
        if not (total := self._sum(selection, column)) or not total.operands:
            return None
        figure = replace(total.figure, value=total.figure.value / count, step=0)
        return with_its_text(
            replace(total, figure=figure, address=None, calculation="mean", formula=f"({total.formula}) / {count}")
        )

    def count(self, selection: Selection) -> Fact | None:
        rows = self._rows(selection)
        if len(rows) < 2:
            return None
        figure = Quantity(len(rows), text=f"{len(rows):,}")
        labels = self._labels(selection)
        first = Fact(figure, labels, excerpt=self.grid.excerpt)
        return Fact(figure, labels, calculation="count", operands=(first,), formula=f"count({', '.join(labels)})")

    def series(self, selection: Selection, columns: Sequence[int]) -> Iterator[list[Fact]]:
        """Yields the selected figures of columns that may be added across: months of one measure, or all of them."""
        header, groups = self.grid.table.header, dict[object, list[int]]()
        for column in (column for column in columns if not is_total(header[column])):
            period = self.grid.header.periods.get(header[column])
            groups.setdefault((self.grid.header.words(header[column]), period.grain) if period else "", []).append(
                column
            )
        for key, own in groups.items():
            if len(own) > 1 and self._adds_up(own[0], over_time=bool(key)):
                yield [fact for column in own if (fact := self.total(selection, column))]

    def neighbours(self, selection: Selection, said: Wording) -> Iterator[tuple[Selection, Selection]]:
        """Yields pairs that differ in one label or period, of which one is the selection or its latest part."""
        for at, axis in enumerate(self.grid.axes.values()):
            if 2 * len(axis.periods) > len(axis.labels):
                for new, old in _compared_periods(list(axis.periods.values()), selection.periods, said.periods):
                    picks = [axis.pick(Wording(frozenset(), (period,))).allowed for period in (new, old)]
                    if all(picks) and picks[0] != picks[1]:
                        yield tuple(  # type: ignore[misc]
                            replace(selection.with_labels(at, labels), periods=(period,))
                            for labels, period in zip(picks, (new, old), strict=True)
                        )
                continue
            named = sorted(axis.pick(said).named)
            labels = named if 1 < len(named) <= _FEW_LABELS else axis.labels if len(axis.labels) <= _FEW_LABELS else []
            for pair in permutations(labels, 2):
                if selection.labels[at] is None or not selection.labels[at].isdisjoint(pair):  # type: ignore[union-attr]
                    yield selection.with_labels(at, frozenset(pair[:1])), selection.with_labels(at, frozenset(pair[1:]))

    def _total(self, selection: Selection, column: int) -> Fact | None:
        self._pause()
        values = self._column(column)
        rows = [row for row in self._rows(selection) if values[row] is not None]
        cells = [fact for row in rows[: _MOST_CELLS_LISTED + 1] if (fact := self.grid.fact(row, column))]
        if len(cells) < 2:
            return next(iter(cells), None)
        try:
            total = calculate("sum", cells)
        except CalculationError:
            return None
        labels = (*self._labels(selection), self.grid.table.header[column])
        period = selection.periods[0] if len(selection.periods) == 1 else None
        total = replace(total, labels=labels, period=self.grid.header.periods.get(labels[-1]) or period)
        if len(rows) <= _MOST_CELLS_LISTED:
            return total
        figure = replace(total.figure, value=math.fsum(values[row] or 0 for row in rows))
        return with_its_text(
            replace(total, figure=figure, address=None, formula=f"sum({', '.join(labels)}; {len(rows):,} rows)")
        )

    def _labels(self, selection: Selection) -> tuple[str, ...]:
        chosen = [sorted(labels) for labels in selection.labels if labels]
        return tuple(" + ".join(own) if len(own) <= _FEW_LABELS else f"{own[0]} … {own[-1]}" for own in chosen)

    def _rows(self, selection: Selection) -> Sequence[int]:
        if selection not in self._selected:
            rows = self.grid.rows_with(selection.labels)
            chosen = range(len(self.grid.table.values)) if rows is None else sorted(rows)
            left_out = self._total_rows | ((self.grid.rows_with(selection.but) or set()) if selection.but else set())
            kept = [row for row in chosen if row not in left_out] or ([] if selection.but else list(chosen[:1]))
            self._selected[selection] = array("l", self._closing(kept) if selection.is_closing else kept)
        return self._selected[selection]

    def _closing(self, rows: list[int]) -> list[int]:
        for at, axis in self.grid.axes.items():
            cells = self.grid.label_cells[at]
            labels = list({cells[row]: None for row in rows if cells[row] in axis.periods})
            if order := time_order([axis.periods[label] for label in labels]):
                return [row for row in rows if cells[row] == labels[order[-1]]]
        return rows

    def _column(self, column: int) -> list[float | None]:
        if column not in self._values:
            values: list[float | None] = [None] * len(self.grid.table.values)
            for row, figure in self.grid.figures(column):
                values[row] = figure.value
            self._values[column] = values
        return self._values[column]

    @cached_property
    def _total_rows(self) -> set[int]:
        return set(self.grid.totals) | (set(self._table.structure.left_out) if self._table else set())

    def _adds_up(self, column: int, *, over_time: bool) -> bool:
        """Twelve months' stock is no stock, and prices have no sum."""
        measures = self._table.tidy.measures if self._table else ()
        own = [one for one in measures if folded(one.column) == label_key(self.grid.table.header[column])]
        kinds = {one.kind for one in own or measures}
        return not kinds or not kinds <= ({"rate", "score", "level", "balance"} if over_time else {"rate", "score"})


def _joined(grid: Grid, table: Table, pause: Callable[[], None]) -> Grid:
    """Returns a table with the labels that a master sheet gives its rows."""
    source, own = grid.table, set(map(label_key, grid.table.header))
    joined = {name: cells for name, cells in table.tidy.labels.items() if label_key(name) not in own}
    if not joined or table.tidy.height != len(source.values):
        return grid
    rows = tuple((*row, *(cells[at] for cells in joined.values())) for at, row in enumerate(source.values))
    return Grid(replace(source, header=(*source.header, *joined), rows=rows, stored=()), grid.excerpt, None, pause)


def _compared_periods(
    own: Sequence[Period], chosen: Sequence[Period], named: Sequence[Period]
) -> Iterator[tuple[Period, Period]]:
    """Two periods that are named are compared with each other; one, or else the latest, with those before it."""
    distinct = list(dict.fromkeys(named))
    if len(distinct) == 2 and (order := time_order(distinct)):
        yield distinct[order[1]], distinct[order[0]]
        return
    coarse = list(dict.fromkeys(Period(one.year, one.number) if one.grain == "day" else one for one in own))
    ordered = [coarse[at] for at in time_order(coarse) or ()]
    if not chosen and len(ordered) > 1:
        yield ordered[-1], ordered[0]
    for period in chosen[:1] or ordered[-1:]:
        year = period.year or next((one.year for one in ordered[::-1] if one.number == period.number), 0)
        period = period._replace(year=year)
        if period.grain != "year" and period.grain != "day":
            is_first = period.number == 1
            number = IN_A_YEAR[period.grain] if is_first else period.number - 1
            yield period, period._replace(number=number, year=year and year - is_first)
        if year:
            yield period, period._replace(year=year - 1)
