"""What in a table is worth a reader's attention: its measures by weight, and the labels that group them well."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from draftdeck.making.facts.tables.collection import Tables
from draftdeck.making.facts.tables.columns import size_of
from draftdeck.making.facts.tables.guess import NOT_ADDED
from draftdeck.making.facts.tables.query import Query, QueryError
from draftdeck.making.facts.tables.results import Result
from draftdeck.making.facts.tables.table import Table
from draftdeck.making.facts.tables.tidy import Measure
from draftdeck.text import CURRENCIES, read_heading
from draftdeck.text.measures import ems

_LONGEST_LABEL_EMS = 20
_FEW, _FEW_KINDS, _MOST_KINDS_SUMMED = 12, 6, 3


class Subject:
    """A table, or `only` its rows with one value of the label whose rows are never added together."""

    def __init__(self, tables: Tables, table: Table, only: tuple[str, str] | None = None) -> None:
        self.tables, self.table, self.tidy = tables, table, table.tidy
        self.filters = (" = ".join(only),) if only else ()
        self.rows = self.tidy.grouped(only[:1])[only[1:]] if only else self.tidy.rows
        self.is_apart = bool(self.tidy.apart) and not only
        self._results: dict[Query, Result | None] = {}

    def ask(self, measure: Measure, **fields: Any) -> Result | None:
        query = Query(self.table.id, self.filters, measure="" if measure is self.tidy.count else measure.name, **fields)
        if query not in self._results:
            self._results[query] = None
            with suppress(QueryError):
                self._results[query] = self.tables.run(query)
        return self._results[query]

    @cached_property
    def measures(self) -> list[Measure]:
        """Those of which some sums are sure. First is one that has a budget, is money, or is the largest."""

        def weight(measure: Measure) -> tuple[bool, bool, bool, bool, float]:
            sample = self.tidy.rows[:: len(self.tidy.rows) // 499 + 1]
            size = sum(size_of(measure.values[row]) for row in sample) * measure.scale
            is_money = read_heading(f"x ({measure.unit})").unit in CURRENCIES
            is_summed = measure.kind in ("amount", "level", "unknown") and not NOT_ADDED.search(measure.name)
            return measure.scenario == "actual", is_summed, bool(self.scenarios_of(measure)), is_money, size

        own = [
            one
            for one in self.tidy.measures
            if one.kind not in ("rate", "unknown") or one.proofs or one.weights or one.kinds
        ]
        return sorted(own, key=weight, reverse=True)

    @cached_property
    def main(self) -> Measure | None:
        """A count of records says more than the mean of a price."""
        first = next(iter(self.measures), None)
        if first and (first.kind != "rate" or not self.is_counted):
            return first
        return self.tidy.count if self.is_counted else None

    @cached_property
    def is_counted(self) -> bool:
        """Whether a row is a thing or an event, and not one cell of a grid."""
        tidy = self.tidy
        is_a_list = not tidy.timeline and not self.table.structure.totals.unlike and not self.table.structure.left_out
        return len(tidy.count.values) == tidy.height and (tidy.is_log or is_a_list) and not tidy.scenarios

    @cached_property
    def categories(self) -> list[str]:
        """Those with few values first. Of a code and its name, only the name."""
        tidy, found = self.tidy, dict[str, list[str]]()
        sample = tidy.rows[:: len(tidy.rows) // 4999 + 1]
        for name, cells in tidy.labels.items():
            values = list(dict.fromkeys(map(cells.__getitem__, sample)))
            is_wordy = sum(map(ems, values[:50])) > _LONGEST_LABEL_EMS * len(values[:50])
            is_an_id = len(values) > 0.8 * len(sample) and (
                tidy.is_log or (_are_codes(values) and len(tidy.labels) > 1)
            )
            if len(values) < 2 or is_wordy or is_an_id or name in (*tidy.scenarios, *tidy.other_dates):
                continue
            same = next((other for other in found if self.nests(name, other) and self.nests(other, name)), None)
            if same and _are_codes(found[same]) and not _are_codes(values):
                del found[same]
            if same not in found:
                found[name] = values
        return sorted(found, key=lambda name: (len(found[name]) > _FEW, len(found[name]) > 0.8 * len(sample)))

    @cached_property
    def added(self) -> list[str]:
        """The categories across which rows add up."""
        return [name for name in self.categories if name not in self.tidy.apart]

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """The labels that name the lines of a table of unlike rows."""
        own = sorted((name for name in self.categories if name in self.tidy.apart), key=self.size, reverse=True)
        own = own or list(self.tidy.apart)
        return tuple([*own[:1], *(name for name in own[1:] if not self.nests(own[0], name))][:2])

    def kinds(self) -> list["Subject"]:
        """Returns itself and, if its rows are of a few unlike kinds, the largest of those."""
        if not self.is_apart or not self.main or len(self.lines) > 1 or not (self.added or self.tidy.is_log):
            return [self]
        groups, values = self.tidy.grouped(self.lines), self.main.values
        sizes = {key[0]: sum(size_of(values[row]) for row in rows) for key, rows in groups.items() if key[0]}
        # Cancelled orders beside the invoiced ones need no story of their own.
        large = [value for value, size in sizes.items() if 10 * len(groups[value,]) > len(self.rows) and size]
        largest = (
            sorted(large, key=lambda value: -sizes[value])[:_MOST_KINDS_SUMMED] if len(sizes) <= _FEW_KINDS else []
        )
        return [self, *(Subject(self.tables, self.table, (self.lines[0], value)) for value in largest)]

    def size(self, name: str) -> int:
        return len(self.tidy.grouped((name,)))

    def nests(self, inner: str, outer: str) -> bool:
        """Whether each value of one label lies within one value of another."""
        sample = self.tidy.rows[:: len(self.tidy.rows) // 1999 + 1]
        pairs = {(self.tidy.labels[inner][row], self.tidy.labels[outer][row]) for row in sample}
        return len(pairs) == len({pair[0] for pair in pairs})

    def scenarios_of(self, measure: Measure) -> tuple[str, ...]:
        return tuple(dict.fromkeys(one.measure.scenario for one in self.tables.references if one.target is measure))


def _are_codes(values: list[str]) -> bool:
    return sum(any(map(str.isdigit, value)) for value in values[:50]) > 0.8 * len(values[:50])
