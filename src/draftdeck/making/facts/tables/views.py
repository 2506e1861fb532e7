"""One measure under a query's filters, which gives the figure of any slice of its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain

from draftdeck.making.facts.tables.columns import size_of
from draftdeck.making.facts.tables.query import QueryError
from draftdeck.making.facts.tables.selection import Filter, label_named, meeting
from draftdeck.making.facts.tables.sums import Withheld, summed
from draftdeck.making.facts.tables.tidy import Measure, Rows, Tidy
from draftdeck.making.facts.tables.timeline import Span
from draftdeck.messages import Notice
from draftdeck.text import folded

_MOST_FOR_A_PERCENTAGE = 1.5

type Figure = tuple[Decimal, str]
"""With its unit."""


@dataclass(frozen=True)
class Among:
    """The rows that have one of some labels in some columns, or all the other rows."""

    names: tuple[str, ...]
    keys: frozenset[tuple[str, ...]]
    is_rest: bool = False


@dataclass(frozen=True)
class Slice:
    among: tuple[Among, ...] = ()
    span: Span | None = None

    def __and__(self, other: "Slice") -> "Slice":
        return Slice(self.among + other.among, other.span or self.span)


class View:
    """`names` has this table's names for the labels of another, whose budget it holds `years` later."""

    def __init__(
        self,
        tidy: Tidy,
        measure: Measure,
        filters: Sequence[Filter] = (),
        way: str = "sum",
        names: Mapping[str, str] | None = None,
        years: int = 0,
    ) -> None:
        self.tidy, self.measure, self.way, self.names, self.years = tidy, measure, way, names, years
        self.filters = [replace(one, column=self._own(one.column)) for one in filters]
        self.per: View | None = None
        self.factor = 1
        self.reach = tidy.reach(measure)
        self._figures: dict[Slice, Figure | None] = {}
        self._rows: dict[tuple[Among, ...], Rows] = {}
        self._groups: dict[tuple[str, ...], dict[tuple[str, ...], list[int]]] = {}

    @cached_property
    def rows(self) -> Rows:
        rows: Rows = self.tidy.rows
        for condition in self.filters:
            rows = meeting(self.tidy, rows, condition)
        return rows

    @property
    def is_a_level(self) -> bool:
        return self.measure.kind in ("level", "balance") and self.way == "sum" and not self.per

    def groups(self, names: tuple[str, ...]) -> dict[tuple[str, ...], list[int]]:
        if names not in self._groups:
            self._groups[names] = self.tidy.grouped(tuple(map(self._own, names)), self.rows)
        return self._groups[names]

    def figure(self, part: Slice) -> Figure | None:
        """Raises `Withheld`."""
        if part not in self._figures:
            self._figures[part] = self._own_figure(part)
        figure = self._figures[part]
        if not self.per:
            return figure
        below = self.per.figure(part)
        if not below or not below[0] or (figure is None and self.measure.kind != "amount"):
            return None
        above = figure[0] if figure else Decimal(0)
        if self._is_a_percentage:
            return 100 * above * self.measure.scale / (below[0] * self.per.measure.scale), "%"
        return above / below[0], self.measure.unit + (f"/{below[1]}" if below[1] and self.measure.unit else "")

    def rows_in(self, part: Slice) -> Rows:
        if part.among not in self._rows:
            self._rows[part.among] = self._among(part.among)
        span = part.span.years_later(self.years) if part.span and self.years else part.span
        if self.reach and self.measure.kind == "level" and self.way == "sum":
            span = self.reach.last_in(span or self.reach.all) or span
        return self.tidy.within(self._rows[part.among], span)

    def covers(self, span: Span) -> bool:
        """Whether the table holds all of a span, in periods that fit it."""
        span = span.years_later(self.years)
        if not self.reach or not self.reach.whole.holds(span):
            return False
        edges = self.reach.spans
        is_day = self.reach.timeline.grain == "day"
        return is_day or (any(one.first == span.first for one in edges) and any(one.last == span.last for one in edges))

    def _own_figure(self, part: Slice) -> Figure | None:
        allowed = self.measure.splits_by
        if allowed is not None:
            used = [*(name for one in part.among for name in one.names), *(one.column for one in self.filters)]
            for name in used:
                if label_named(self.tidy, self._own(name)) not in allowed:
                    raise Withheld(
                        Notice('"{column}" cannot be split by "{label}"', column=self.measure.title, label=name)
                    )
        rows = self.rows_in(part)
        if not rows and self.tidy.is_log and self.measure.kind == "amount" and self.way == "sum":
            return Decimal(0), self.measure.unit
        found = summed(self.tidy, self.measure, rows, self.way)
        return (Decimal(found[0]), found[1]) if found else None

    @cached_property
    def _is_a_percentage(self) -> bool:
        """Damaged ÷ shipped is one, and sales ÷ units is not. The whole table decides, so that all its slices agree."""
        below = self.per.measure if self.per else self.measure
        if below is self.measure:
            return True
        sizes = [
            sum(size_of(one.values[row]) for row in self.tidy.rows[:5000]) * one.scale for one in (self.measure, below)
        ]
        is_alike = self.measure.unit == below.unit or (
            self.measure.scale != below.scale and self.measure.unit[-1:] == below.unit[-1:]
        )
        return is_alike and sizes[0] <= _MOST_FOR_A_PERCENTAGE * sizes[1]

    def _among(self, conditions: tuple[Among, ...]) -> Rows:
        if not conditions:
            return self.rows
        first, *others = conditions
        groups = self.groups(first.names)
        keys = self._keys(first)
        if len(keys) == 1:
            rows: Rows = groups[keys[0]]
        else:
            wanted = set(chain.from_iterable(groups[key] for key in keys))
            rows = [row for row in self.rows if row in wanted]
        for other in others:
            own = self.tidy.grouped(tuple(map(self._own, other.names)), rows)
            wanted = set(chain.from_iterable(own.get(key, ()) for key in self._keys(other)))
            rows = [row for row in rows if row in wanted]
        return rows

    def _keys(self, among: Among) -> list[tuple[str, ...]]:
        groups = self.groups(among.names)
        if self.names is None:
            return [
                key
                for key in (groups if among.is_rest else among.keys)
                if (key in among.keys and key in groups) != among.is_rest
            ]
        wanted = {tuple(map(folded, key)) for key in among.keys}
        return [key for key in groups if (tuple(map(folded, key)) in wanted) != among.is_rest]

    def _own(self, name: str) -> str:
        if self.names is None:
            return name
        if own := next((own for other, own in self.names.items() if folded(other) == folded(name)), None):
            return own
        raise QueryError(Notice('"{column}" is not given by "{label}"', column=self.measure.title, label=name))
