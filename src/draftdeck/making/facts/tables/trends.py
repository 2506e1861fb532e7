"""A run of rises or falls, a level that builds up in one place, a change in mix, and a few that hold most."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from draftdeck.making.facts.tables.axes import TOTAL
from draftdeck.making.facts.tables.rates import from_first_to_last
from draftdeck.making.facts.tables.results import Cell, Finding, Line, Result
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.facts.tables.tidy import Measure
from draftdeck.messages import Notice, joined

_RUN = 3
_WINDOW = "last 12"
_SHIFT_IN_MIX = 0.05
_TOP = 3


def trend_findings(subject: Subject) -> Iterator[Finding]:
    if not (main := subject.main) or subject.is_apart:
        return
    for measure in [main, *(one for one in subject.measures if one.kind == "level" and one is not main)][:2]:
        reach = subject.tidy.reach(measure)
        if measure.scenario != "actual":
            continue
        if not reach or len(reach.whole_buckets()) < _RUN:
            yield from _concentration(subject, measure)
            continue
        yield from _run(subject, measure)
        crossed = [subject.ask(measure, groups=(name, "period"), period=_WINDOW, top=8) for name in subject.added[:3]]
        search = _build_up if measure.kind == "level" else _mix
        found = [one for result in crossed if result for one in search(subject, measure, result)]
        yield from sorted(found, key=lambda one: -one.weight)[:1]


def _run(subject: Subject, measure: Measure) -> Iterator[Finding]:
    if not (result := subject.ask(measure, groups=("period",), period=_WINDOW)):
        return
    cells = [cell for row in result.rows if not row.role and (cell := result.cells.get((row.key, measure.name)))]
    signs = [(new.value > old.value) - (new.value < old.value) for old, new in pairwise(cells)]
    length, before = _run_length(signs), _run_length(signs[:-1])
    if length >= _RUN:
        old, new = cells[-length - 1], cells[-1]
        way = Notice("rose") if signs[-1] > 0 else Notice("fell")
        text = Notice(
            "{subject} {way} in every period from {then} ({old}) to {now} ({new}).",
            way=way,
            subject=new.subject,
            old=old.with_unit,
            then=old.period,
            new=new.with_unit,
            now=new.period,
        )
        yield Finding(text, (result,), 0.45)
    elif before >= _RUN and signs[-1]:
        old, new = cells[-2:]
        text = Notice(
            "{subject} turned in {now}, to {new}, after a steady run to {old} in {then}.",
            subject=new.subject,
            old=old.with_unit,
            then=old.period,
            new=new.with_unit,
            now=new.period,
        )
        yield Finding(text, (result,), 0.55)


def _run_length(signs: Sequence[int]) -> int:
    return next((at for at, sign in enumerate(reversed(signs)) if not sign or sign != signs[-1]), len(signs))


def _series(result: Result, row: Line) -> list[Cell]:
    cells = [result.cells.get((row.key, column.key)) for column in result.columns if not column.role]
    return list(filter(None, cells)) if all(cells) else []


def _build_up(_: Subject, __: Measure, result: Result) -> Iterator[Finding]:
    whole = _series(result, TOTAL)
    parts = {row: own for row in result.rows if not row.role and (own := _series(result, row))}
    if not whole or not parts or not (moved := whole[-1].value - whole[0].value):
        return
    row = max(parts, key=lambda row: (parts[row][-1].value - parts[row][0].value) / moved)
    old, new = parts[row][0], parts[row][-1]
    if (new.value - old.value) / moved >= 0.6 and abs(new.value - old.value) >= abs(old.value) / 10:
        text = Notice(
            "{subject} stands at {whole} in {now}. Most of its change since {then} is in {label}: from {old} to {new}.",
            whole=whole[-1].with_unit,
            label=row.label,
            subject=whole[-1].subject,
            old=old.with_unit,
            then=old.period,
            new=new.with_unit,
            now=new.period,
        )
        yield Finding(text, (result,), 0.65)


def _mix(subject: Subject, measure: Measure, result: Result) -> Iterator[Finding]:
    """A share counts as moved if its last periods all lie beyond its first ones."""
    whole = _series(result, TOTAL)
    if len(whole) <= _RUN or not all(cell.value > 0 for cell in whole):
        return
    for row in (row for row in result.rows if not row.role):
        shares = [float(own.value / all_.value) for own, all_ in zip(_series(result, row), whole, strict=False)]
        first, last = shares[: len(shares) // 2], shares[-2:]
        if shares and (shift := max(min(last) - max(first), min(first) - max(last))) >= _SHIFT_IN_MIX:
            condition = f"{result.query.groups[0]} = {row.label}"
            if share := subject.ask(measure, groups=("period",), period=_WINDOW, rate_of=condition):
                yield from from_first_to_last(share, measure.name, 0.45 + min(0.2, shift))


def _concentration(subject: Subject, measure: Measure) -> Iterator[Finding]:
    for name in subject.added[:2]:
        result = subject.ask(measure, groups=(name,), against=("total",), top=10)
        rows = [row for row in result.rows if not row.role and (row.key, "share") in result.cells] if result else []
        if result and len(rows) > 1 and result.cells[rows[0].key, "share"].value >= 130 / subject.size(name):
            shares = ", ".join(f"{row.label} {result.cells[row.key, 'share'].with_unit}" for row in rows[:_TOP])
            text = Notice(
                "The largest shares of {subject} by {column}: {shares}.",
                subject=joined([*subject.filters, measure.title], ", "),
                column=name,
                shares=shares,
            )
            yield Finding(text, (result,), 0.35)
