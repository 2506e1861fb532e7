"""Rates, such as damaged ÷ shipped, that break in one category or pair, or move against all their parts."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from statistics import median
from typing import Any

from draftdeck.making.facts.tables.axes import TOTAL
from draftdeck.making.facts.tables.results import Finding, Result
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.facts.tables.tidy import Measure
from draftdeck.making.facts.tables.timeline import Span
from draftdeck.messages import Notice

_MOST_CATEGORIES, _MOST_VALUES, _MOST_PERIODS, _MOST_RATES = 5, 50, 12, 4
_MOST_STATES = 4
_LEAST_RATE, _LEAST_MOVE = 0.0005, 0.001
# A break is this many standard deviations, and either this many times the old rate or this many points from it.
_SIGMAS, _TIMES, _POINTS = 4.5, 1.5, 0.05

type Key = tuple[str, ...]
type Series = list[list[float]]
"""For each period, what is above and below the line."""


@dataclass(frozen=True)
class _Rate:
    measure: Measure
    fields: dict[str, Any]
    """Those that make a query of it."""
    cube: dict[Key, Series]
    is_of_counts: bool
    state: str = ""
    """The label of which it is one value's share."""


def rate_findings(subject: Subject) -> Iterator[Finding]:
    reach = subject.tidy.reach(subject.main) if subject.main and not subject.is_apart else None
    periods = reach.whole_buckets()[-_MOST_PERIODS:] if reach else []
    if len(periods) < 2:
        return
    names = [name for name in subject.added if subject.size(name) <= _MOST_VALUES][:_MOST_CATEGORIES]
    breaks = []
    for rate in _rates(subject, names, periods):
        subject.tidy.pause()
        if found := _break(rate, names, subject):
            breaks.append((*found, rate))
        elif not rate.state:
            yield from _steady(subject, rate, names, len(periods))
    # One state's share rises as another's falls, and the two are one finding.
    for _, group, start, rate in list(
        {one[3].state or id(one[3]): one for one in sorted(breaks, key=lambda one: one[0])}.values()
    )[-2:]:
        yield from _broken(subject, rate, group, start, len(periods))


def _rates(subject: Subject, names: Sequence[str], periods: Sequence[Span]) -> Iterator[_Rate]:
    tidy = subject.tidy
    amounts = [
        one for one in subject.measures[:8] if one.kind == "amount" and one.scenario == "actual" and not one.units
    ]
    pairs = [pair for pair in permutations(amounts, 2) if _is_a_share(*pair, subject.rows)][:_MOST_RATES]
    states = [name for name in names if subject.size(name) <= _MOST_STATES] if tidy.is_log and len(names) > 1 else []
    if not pairs and not states:
        return
    cells = defaultdict[Key, list[Sequence[int]]](lambda: [()] * len(periods))
    for at, span in enumerate(periods):
        rows = tidy.within(subject.rows, span)
        for key, own in (tidy.grouped(tuple(names), rows) if names else {(): rows}).items():
            cells[key][at] = own

    def sums(measure: Measure) -> dict[Key, list[float]]:
        values = measure.values
        return {
            key: [float(sum(filter(None, map(values.__getitem__, rows)))) for rows in own] for key, own in cells.items()
        }

    totals = {one: sums(one) for one in {one for pair in pairs for one in pair}}
    for above, below in pairs:
        cube = {key: [list(pair) for pair in zip(totals[above][key], totals[below][key], strict=True)] for key in cells}
        yield _Rate(above, {"per": below.name}, cube, not above.unit or above.unit in "件人個台名")
    for name in states:
        at = names.index(name)
        for value in sorted(tidy.values_of(name), key=lambda value: -len(tidy.grouped((name,))[value,]))[1:]:
            cube = {key: [[len(rows) * (key[at] == value), len(rows)] for rows in own] for key, own in cells.items()}
            yield _Rate(tidy.count, {"rate_of": f"{name} = {value}"}, cube, True, name)


def _is_a_share(above: Measure, below: Measure, rows: Sequence[int]) -> bool:
    sample = [(above.values[row] or 0, below.values[row] or 0) for row in rows[:: len(rows) // 499 + 1]]
    whole = sum(pair[1] for pair in sample)
    is_within = sum(part <= own for part, own in sample) >= 0.98 * len(sample)
    return (
        above.unit == below.unit and is_within and _LEAST_RATE * float(whole) < sum(pair[0] for pair in sample) < whole
    )


def _rolled(cube: dict[Key, Series], places: Sequence[int]) -> dict[Key, Series]:
    found: dict[Key, Series] = {}
    for key, series in cube.items():
        own = found.setdefault(tuple(key[at] for at in places), [[0.0, 0.0] for _ in series])
        for pair, (above, below) in zip(own, series, strict=True):
            pair[0] += above
            pair[1] += below
    return found


def _of(series: Series) -> float:
    below = sum(pair[1] for pair in series)
    return sum(pair[0] for pair in series) / below if below > 0 else math.nan


def _break(rate: _Rate, names: Sequence[str], subject: Subject) -> tuple[float, dict[str, str], int] | None:
    """Returns the group whose latest rate lies furthest from its early one, beyond any shift that the rest share."""
    [whole] = _rolled(rate.cube, ()).values()
    early, best = len(whole) // 2, None
    places = [at for at, name in enumerate(names) if name != rate.state]
    for own in (*combinations(places, 1), *combinations(places, 2)):
        if len(own) == 2 and any(subject.nests(names[one], names[other]) for one, other in permutations(own)):
            continue
        groups = _rolled(rate.cube, own)
        # How far a rate strays from one period to the next, for each root of its size.
        strays = [
            abs(_of([pair]) - _of(series[:early])) * math.sqrt(pair[1])
            for series in groups.values()
            for pair in series[:early]
            if pair[1] > 0 and early > 1
        ]
        for key, series in groups.items():
            rest = [[all_ - one for all_, one in zip(*pairs, strict=True)] for pairs in zip(whole, series, strict=True)]
            old, new = _of(series[:early]), _of(series[-1:])
            shift = new - old - (_of(rest[-1:]) - _of(rest[:early]))
            if math.isnan(shift) or shift * (new - old) <= 0 or not (rate.is_of_counts or strays):
                continue
            shift = min(abs(shift), abs(new - old))
            pooled = min(0.5, max(_of(series), _of(whole))) if rate.is_of_counts else 0
            noise = max(math.sqrt(max(0, pooled * (1 - pooled))), 2.5 * median(strays or [0]), 1e-9)
            sigmas = shift / noise / math.sqrt(1 / series[-1][1] + 1 / sum(pair[1] for pair in series[:early]))
            is_large = shift >= _POINTS or max(new, old) >= _TIMES * min(new, old) >= 0
            if sigmas >= _SIGMAS and is_large and (not best or sigmas > best[0]):
                usual = (
                    at for at in range(len(series) - 1) if abs(_of(series[at : at + 1]) - old) <= abs(new - old) / 5
                )
                best = sigmas, {names[at]: value for at, value in zip(own, key, strict=True)}, max(usual, default=0)
    return best


def _broken(subject: Subject, rate: _Rate, group: dict[str, str], start: int, periods: int) -> Iterator[Finding]:
    focus = tuple(f"{name} = {value}" for name, value in group.items())
    over_time = subject.ask(rate.measure, groups=("period",), period=f"last {periods}", focus=focus, **rate.fields)
    beside = subject.ask(rate.measure, groups=tuple(group), period="latest", top=12, **rate.fields)
    rows = [row for row in over_time.rows if not row.role] if over_time else []
    if not over_time or len(rows) != periods or len(over_time.columns) < 3:
        return
    own, rest, whole = (over_time.cells.get((rows[-1].key, column.key)) for column in over_time.columns)
    if own and rest and whole and (old := over_time.cells.get((rows[start].key, over_time.columns[0].key))):
        text = Notice(
            "{rate} broke in {label} alone: from {old} in {then} to {new} in {now}. All others are at {rest}, and the "
            "whole is at {whole}.",
            rate=whole.subject,
            label=over_time.columns[0].label,
            old=old.with_unit,
            then=old.period,
            new=own.with_unit,
            now=own.period,
            rest=rest.with_unit,
            whole=whole.with_unit,
        )
        yield Finding(text, tuple(filter(None, (over_time, beside))), 0.95)


def _steady(subject: Subject, rate: _Rate, names: Sequence[str], periods: int) -> Iterator[Finding]:
    """A rate may fall while it rises in every part, because the mix has changed."""
    [whole] = _rolled(rate.cube, ()).values()
    moved = _of(whole[-1:]) - _of(whole[-2:-1])
    for at, name in enumerate(names):
        shifts = [_of(series[-1:]) - _of(series[-2:-1]) for series in _rolled(rate.cube, (at,)).values()]
        if len(shifts) > 1 and abs(moved) >= _LEAST_MOVE and all(shift * moved < 0 for shift in shifts):
            result = subject.ask(rate.measure, groups=(name,), period="latest", against=("previous",), **rate.fields)
            below = next(one for one in subject.measures if one.name == rate.fields["per"])
            mix = subject.ask(below, groups=(name, "period"), period="last 2")
            if result and (gap := result.cells.get((TOTAL.key, "previous gap"))):
                text = Notice(
                    "{rate} moved by {gap} in {now}, but the other way in every {column}: the mix has changed.",
                    rate=gap.subject,
                    gap=gap.with_unit,
                    now=gap.period,
                    column=name,
                )
                yield Finding(text, tuple(filter(None, (result, mix))), 0.85)
                return
    if abs(_of(whole[-1:]) - _of(whole[:1])) < _LEAST_MOVE:
        return
    if result := subject.ask(rate.measure, groups=("period",), period=f"last {periods}", **rate.fields):
        yield from from_first_to_last(result, result.columns[0].key, 0.3)


def from_first_to_last(result: Result, column: str, weight: float) -> Iterator[Finding]:
    cells = [cell for row in result.rows if not row.role and (cell := result.cells.get((row.key, column)))]
    if len(cells) > 1:
        text = Notice(
            "{subject} went from {old} in {then} to {new} in {now}.",
            subject=cells[-1].subject,
            old=cells[0].with_unit,
            then=cells[0].period,
            new=cells[-1].with_unit,
            now=cells[-1].period,
        )
        yield Finding(text, (result,), weight)
