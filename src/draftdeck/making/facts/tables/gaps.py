"""The gap to budget and to last time, and the categories, or pair of categories, that explain it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from draftdeck.making.facts.tables.axes import TOTAL
from draftdeck.making.facts.tables.results import Cell, Finding, Line, Result
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.facts.tables.tidy import Measure
from draftdeck.messages import Notice, joined

_MOST_CATEGORIES, _MOST_PAIRS = 5, 1_000
_TOP = 6
_WORTH = {"budget": 0.8, "forecast": 0.55, "previous": 0.6, "last year": 0.6}
# A category explains a gap if it has this much of it, and this many times what its size would give it.
_MUCH, _BEYOND_ITS_SIZE = 0.4, 1.5
_OFFSETTING = 0.25
_LEAST_MOVE = 20
"""A line that has moved by less than one part in so many is not singled out."""


@dataclass(frozen=True)
class _Mover:
    """A line of a result, with its share of the whole gap and of the whole reference."""

    result: Result
    line: Line
    share: float
    size: float

    def cell(self, column: str) -> Cell:
        return self.result.cells[self.line.key, column]

    @property
    def explains(self) -> bool:
        return self.has_moved and self.share >= max(_MUCH, min(0.9, _BEYOND_ITS_SIZE * self.size))

    @property
    def has_moved(self) -> bool:
        cells = {cell.role: cell.value for (row, _), cell in self.result.cells.items() if row == self.line.key}
        return abs(cells["gap"]) >= abs(cells["reference"]) / _LEAST_MOVE


def gap_findings(subject: Subject) -> Iterator[Finding]:
    measures = [one for one in subject.measures if one is subject.main or subject.scenarios_of(one)]
    for position, measure in enumerate((measures or ([subject.main] if subject.main else []))[:3]):
        if measure.scenario != "actual":
            continue
        reach, scenarios = subject.tidy.reach(measure), subject.scenarios_of(measure)
        is_long = reach and reach.year_to_date() != reach.latest()
        periods = [""] if not reach else ["year to date", "latest"] if is_long else ["latest"]
        asked = [(name, period) for name in scenarios for period in periods]
        if reach and not position:
            asked += [("previous", "latest")]
            asked += [("last year", one) for one in periods if "last year" not in scenarios and reach.usual != "year"]
        for name, period in asked:
            search = _of_lines if subject.is_apart else _of_the_whole
            yield from search(subject, measure, name, period)


def _of_the_whole(subject: Subject, measure: Measure, name: str, period: str) -> Iterator[Finding]:
    whole = subject.ask(measure, period=period, against=(name,))
    if not whole or not (gap := whole.cells.get((TOTAL.key, f"{name} gap"))):
        return
    reference = whole.cells[TOTAL.key, name]
    sentences, results = [_compared(whole, TOTAL, name)], list[Result]()
    if period == "year to date":
        results += filter(None, [subject.ask(measure, groups=("period",), period=period, against=(name,))])

    def movers(*groups: str) -> list[_Mover]:
        result = subject.ask(measure, groups=groups, period=period, against=(name,), order="gap", top=_TOP)
        return [
            _Mover(
                result, row, float(own.value / gap.value), float(result.cells[row.key, name].value / reference.value)
            )
            for row in (result.rows if result else ())
            if result and not row.role and (own := result.cells.get((row.key, f"{name} gap")))
        ]

    is_split = gap.value and reference.value and gap.unit != "pt" and measure.kind not in ("rate", "score")
    categories = subject.added[:_MOST_CATEGORIES] if is_split else []
    lists = {category: own for category in categories if (own := movers(category))}
    leaders = sorted(
        (max(own, key=lambda one: one.share) for own in lists.values()), key=lambda one: one.size - one.share
    )
    telling = [one for one in leaders if one.explains]
    # A person within a branch says again what the branch said.
    apart = [
        one
        for one in telling[1:]
        if not _are_nested(subject, one.result.query.groups[0], telling[0].result.query.groups[0])
    ]
    for leader in [*telling[:1], *apart[:1]]:
        sentences.append(_named(leader, name, Notice("Much of that is in {label}", label=leader.line.label)))
        results.append(leader.result)
    coarsest = [lists[one] for one in sorted(lists, key=subject.size)]
    pairs = [
        one
        for first, second in combinations(list(lists)[:4], 2)
        if subject.size(first) * subject.size(second) <= _MOST_PAIRS and not _are_nested(subject, first, second)
        for one in movers(first, second)
    ]
    pair = max(pairs, key=lambda one: one.share - one.size, default=None)
    if pair and pair.explains and pair.share >= max(0.5, 0.6 * max(one.share for one in leaders)):
        sentences.append(_named(pair, name, Notice("One pair stands out, {label}", label=pair.line.label)))
        results.append(pair.result)
    for own in [own for own in lists.values() if own[0].result in results] or coarsest[:1]:
        if (against := min(own, key=lambda one: one.share)).share <= -_OFFSETTING and against.has_moved:
            sentences.append(_named(against, name, Notice("{label} moved the other way", label=against.line.label)))
        if 2 * sum(one.share < 0 for one in own) > len(own) > 2 and len(own[0].result.rows) == len(own) + 1:
            sentences.append(Notice("The total moved against most values of {column}.", column=own[0].result.corner))
        results.append(own[0].result)
    size = min(0.2, float(abs(gap.value / (reference.value or 1))))
    weight = _WORTH[name] + size - (0.3 if period == "latest" and name != "previous" else 0)
    yield Finding(joined(sentences), tuple({one.query: one for one in results or [whole]}.values()), weight)


def _are_nested(subject: Subject, one: str, other: str) -> bool:
    return subject.nests(one, other) or subject.nests(other, one)


def _of_lines(subject: Subject, measure: Measure, name: str, period: str) -> Iterator[Finding]:
    """Rows that are never added have no whole, so those with the largest gaps speak for themselves."""
    result = subject.ask(measure, groups=subject.lines, period=period, against=(name,))
    gaps = {row: gap for row in result.rows if (gap := result.cells.get((row.key, f"{name} gap")))} if result else {}
    if result and (rows := sorted(gaps, key=lambda row: -abs(gaps[row].quantity.value))[:3]):
        yield Finding(joined([_compared(result, row, name) for row in rows]), (result,), _WORTH[name] - 0.1)


def _compared(result: Result, row: Line, name: str) -> str:
    own, other, gap = (result.cells[row.key, key] for key in (result.columns[0].key, name, f"{name} gap"))
    ratio = next(
        (cell for role in ("attainment", "growth") if (cell := result.cells.get((row.key, f"{name} {role}")))), None
    )
    return Notice(
        "{subject}: {value} against {reference} ({other}), a gap of {gap}.",
        subject=joined([own.subject, own.period], ", "),
        value=own.with_unit,
        reference=other.with_unit,
        other=next(line.label for line in result.columns if line.key == name),
        gap=Notice("{gap} ({ratio})", gap=gap.with_unit, ratio=ratio.with_unit) if ratio else gap.with_unit,
    )


def _named(mover: _Mover, name: str, opening: str) -> str:
    return Notice(
        "{opening}: {value} against {reference}, a gap of {gap}.",
        opening=opening,
        value=mover.cell(mover.result.columns[0].key).with_unit,
        reference=mover.cell(name).with_unit,
        gap=mover.cell(f"{name} gap").with_unit,
    )
