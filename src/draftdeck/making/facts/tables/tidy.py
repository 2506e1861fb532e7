"""A table in the one shape that sums run on: each row has its labels, its period, and a figure of each measure."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from draftdeck.making.facts.tables.columns import Number
from draftdeck.making.facts.tables.reach import Reach
from draftdeck.making.facts.tables.timeline import Span, Timeline
from draftdeck.text import read_heading

type Values = Sequence[Number | None]
type Rows = Sequence[int]


@dataclass(eq=False)
class Measure:
    name: str
    """As a query names it. Where rows have scenarios, each is a measure of its own, such as `Sales budget`."""
    title: str
    """As it is shown."""
    column: str
    """The name that a description knows it by."""
    kind: str
    """`amount`, `level`, `balance`, `rate`, `score`, or `unknown`, of which only the file's own sums are given."""
    unit: str
    values: Values = field(repr=False)
    """On the scale of `unit`, for every row, those that only total others too."""
    scenario: str = "actual"
    word: str = ""
    """The label of its scenario's rows."""
    of: str = ""
    """The measure that it is a budget, a forecast or last year's figure for, if the description names one."""
    units: Sequence[str] | None = field(default=None, repr=False)
    """Each row's, where they differ."""
    kinds: Sequence[str] | None = field(default=None, repr=False)
    weights: Values | None = field(default=None, repr=False)
    """What a rate is per, by which its mean is weighted."""
    weight_name: str = ""
    splits_by: frozenset[str] | None = None
    """The only labels that it may be grouped or filtered by, if it is not of each row alone."""
    proofs: Mapping[int, Hashable] = field(default_factory=dict, repr=False)
    """Rows with equal proofs are added up by the file itself."""
    disputes: list[dict[int, str]] = field(default_factory=list, repr=False)
    """Two rows that have the same reason here are not added."""
    faults: dict[int, str] = field(default_factory=dict, repr=False)
    """Why a row's figure is not known."""
    stated: dict[tuple[int, int, int], Number] = field(default_factory=dict, repr=False)
    """The file's own totals that differ from ours by rounding, by the `signature` of their parts."""

    @property
    def scale(self) -> int:
        return scale_of(self.unit)


def scale_of(unit: str) -> int:
    return int(read_heading(f"x ({unit})").scale) if unit else 1


def signature(rows: Rows) -> tuple[int, int, int]:
    return len(rows), sum(rows), sum(row * row for row in rows)


@dataclass(eq=False)
class Tidy:
    """Periods or parts that ran across the columns follow each other, so row `n` is the source's `n % height`."""

    height: int
    rows: list[int] = field(repr=False)
    """Those that are no totals, in time order."""
    labels: dict[str, Sequence[str]] = field(repr=False)
    """With those that a master sheet adds."""
    measures: list[Measure]
    count: Measure
    timeline: Timeline | None
    apart: tuple[str, ...] = ()
    """The labels across whose values nothing is added."""
    scenarios: tuple[str, ...] = ()
    other_dates: dict[str, Callable[[], Timeline | None]] = field(default_factory=dict, repr=False)
    outside: frozenset[int] = field(default=frozenset(), repr=False)
    is_log: bool = False
    last_period: str = ""
    pause: Callable[[], None] = field(default=lambda: None, repr=False)
    _reaches: dict[Measure, Reach | None] = field(default_factory=dict, init=False, repr=False)
    _groups: dict[tuple[str, ...], dict[tuple[str, ...], list[int]]] = field(
        default_factory=dict, init=False, repr=False
    )

    def __post_init__(self) -> None:
        if self.timeline:
            firsts = self._firsts
            dated = [firsts[row] for row in self.rows[:: len(self.rows) // 50 + 1] if firsts[row]]
            # Within a day, a statement that lists its latest day first lists its latest row first.
            is_backwards = bool(dated) and dated == sorted(dated, reverse=True) and dated[0] > dated[-1]
            self.rows = sorted(self.rows[::-1] if is_backwards else self.rows, key=firsts.__getitem__)

    def within(self, rows: Rows, span: Span | None) -> Rows:
        """Returns those of some rows in time order that lie in a span."""
        if span is None or not self.timeline:
            return rows
        key = self._firsts.__getitem__
        return rows[bisect_left(rows, span.first, key=key) : bisect_left(rows, span.last + 1, key=key)]

    def grouped(self, names: tuple[str, ...], rows: Rows | None = None) -> dict[tuple[str, ...], list[int]]:
        is_all = rows is None or rows is self.rows
        if is_all and names in self._groups:
            return self._groups[names]
        self.pause()
        rows, groups = self.rows if rows is None else rows, dict[tuple[str, ...], list[int]]()
        for row, key in zip(rows, zip(*(map(self.labels[name].__getitem__, rows) for name in names)), strict=False):  # noqa: B905
            if (own := groups.get(key)) is None:
                groups[key] = [row]
            else:
                own.append(row)
        return self._groups.setdefault(names, groups) if is_all else groups

    def values_of(self, name: str) -> list[str]:
        return [key[0] for key in self.grouped((name,))]

    def reach(self, measure: Measure) -> Reach | None:
        """Months to come are often filled with zeros, which reach no further than blanks."""
        # A day without a withdrawal is still a day of the statement.
        if self.is_log and measure is not self.count and not self.scenarios and len(self.count.values) == self.height:
            return self.reach(self.count)
        if measure not in self._reaches:
            values, found = measure.values, None
            if self.timeline:
                spans = self.timeline.spans
                counts = Counter(spans[row] for row in self.rows if values[row] is not None or row in measure.faults)
                last = next((spans[row] for row in reversed(self.rows) if values[row]), None)
                known = {span: count for span, count in counts.items() if span and (not last or span <= last)}
                found = Reach(self.timeline, known, self.last_period) if known else None
            self._reaches[measure] = found
        return self._reaches[measure]

    @cached_property
    def _firsts(self) -> list[int]:
        return [span.first if span else 0 for span in self.timeline.spans] if self.timeline else []
