"""A query's answer as facts, whose cells know more than their printed labels say."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from draftdeck.making.facts.addresses import CellAddress
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.grids import Grid
from draftdeck.making.facts.tables import Result
from draftdeck.making.sources import SourceTable
from draftdeck.text import read_period

_CHANGES = ("gap", "growth")


class ResultGrid(Grid):
    """Its addresses go by the result's keys, which are the same next month and in every language."""

    def __init__(
        self, table: SourceTable, excerpt: str, result: Result, query: dict[str, Any], pause: Callable[[], None]
    ) -> None:
        super().__init__(table, excerpt, query, pause)
        self.result = result

    def fact(self, row: int, column: int) -> Fact | None:
        if not (fact := super().fact(row, column)) or not column:
            return fact and replace(fact, address=None)
        keys = self.result.rows[row].key, self.result.columns[column - 1].key
        cell = self.result.cells[keys]
        is_a_change = cell.role in _CHANGES
        return replace(
            fact,
            labels=tuple(dict.fromkeys(filter(None, [*fact.labels[:-1], *cell.labels, cell.measure, fact.labels[-1]]))),
            address=CellAddress((), (("", keys[0]),), keys[1], self.query),
            period=fact.period or read_period(cell.period),
            role="change" if is_a_change else fact.role,
            direction=(cell.value > 0) - (cell.value < 0) if is_a_change else fact.direction,
        )

    def at(self, address: CellAddress) -> Fact | None:
        rows = [at for at, line in enumerate(self.result.rows) if address.row == (("", line.key),)]
        columns = [at for at, line in enumerate(self.result.columns, 1) if line.key == address.column]
        return self.fact(rows[0], columns[0]) if len(rows) == len(columns) == 1 else None
