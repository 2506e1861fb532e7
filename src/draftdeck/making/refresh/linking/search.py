"""Finds the sums and calculations that give a figure's value, in any scale and rounding, the likeliest first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property, partial
from typing import Literal, NamedTuple

from draftdeck.making.facts.fact import Fact
from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import (
    Comparison,
    Formula,
    Label,
    Moment,
    Operation,
    Quoted,
    Stretch,
    Sum,
    earlier,
    sums_in,
)
from draftdeck.making.refresh.data.ledger import Ledger, compared
from draftdeck.making.refresh.linking.matching import Kind, fits
from draftdeck.making.refresh.linking.stretches import previous_cost, stretches, stretches_of_a_period, year_ago_cost
from draftdeck.making.refresh.linking.subjects import Known, Subject, Subjects, without_label
from draftdeck.making.refresh.slides.cues import words_of
from draftdeck.making.refresh.slides.figures import Shown
from draftdeck.making.refresh.slides.links import Rule
from draftdeck.making.refresh.slides.settings import Setting
from draftdeck.making.sources import Passage
from draftdeck.text.mentions import POINTS

RIVALRY = 1.5
"""A candidate that costs no more than this above the best may as well be the right one."""
_DEPTHS = (3.5, 6.0)
_MOST_PAIRED = 14


class Candidate(NamedTuple):
    cost: float
    rule: Rule
    is_named: bool


class _Level(NamedTuple):
    """A sum, or a quotient or difference of two, in one stretch of time."""

    cost: float
    formula: Formula
    value: Decimal
    kind: Kind
    subjects: tuple[Subject, ...]


@dataclass(frozen=True)
class Wanted:
    shown: Shown
    setting: Setting
    labels: tuple[Label, ...] = ()
    """Those of its row in an exhibit."""
    period: tuple[Moment, int] | None = None
    """The latest period and the length of the one that its row or column names."""
    lengths: tuple[int, ...] = ()
    """Those of the time axes beside it."""


class Search:
    def __init__(self, ledger: Ledger, calendar: Calendar) -> None:
        self.ledger, self.calendar, self.known = ledger, calendar, Known()
        self.subjects = Subjects(ledger, self.known)

    def candidates(self, wanted: Wanted, limit: float, *, is_thorough: bool = False) -> list[Candidate]:
        """Unless it `is_thorough`, it looks no further once it has the best and all its rivals."""
        found: dict[Rule, Candidate] = {}
        for depth in (limit,) if is_thorough else (*(depth for depth in _DEPTHS if depth < limit), limit):
            self.ledger.pause()
            for one in (*_Trial(self, wanted, depth).run(), *self._quotations(wanted)):
                if one.rule not in found or one.cost < found[one.rule].cost:
                    found[one.rule] = one
            if any(one.cost + RIVALRY <= depth for one in found.values()):
                break
        return sorted(found.values(), key=lambda one: one.cost)

    def _quotations(self, wanted: Wanted) -> Iterator[Candidate]:
        shown, setting = wanted.shown, wanted.setting
        for fact in self._stated if not (wanted.labels or wanted.period) else ():
            unit = fact.figure.unit
            kind = Kind("percent" if unit in ("%", POINTS) else "amount", unit, has_sure_scale=True)
            for cost, rule in fits(shown, Decimal(repr(fact.signed)), kind, setting, cuts_digits=False):
                topics = words_of(" ".join(fact.labels)).topics
                named = setting.cost(lambda words: topics & words.topics, 4)  # noqa: B023
                assert fact.address
                yield Candidate(cost + named + 1, rule(Quoted(fact.address)), named < 1)

    @cached_property
    def _stated(self) -> list[Fact]:
        passages = (one for one in self.ledger.index.excerpts.values() if isinstance(one.part, Passage))
        return [fact for one in passages for fact in one.stated.amounts if fact.address]


class _Trial:
    def __init__(self, search: Search, wanted: Wanted, limit: float) -> None:
        self.search, self.wanted, self.limit = search, wanted, limit
        self.ledger, self.calendar, self.setting = search.ledger, search.calendar, wanted.setting
        self.at = wanted.period[0] if wanted.period else search.calendar.latest
        self.subjects = search.subjects.of(wanted.setting, wanted.labels, limit + 1.5)
        self.references = search.subjects.of(wanted.setting, wanted.labels, limit + 5, only_references=True)
        self._stretches_from: dict[Moment, dict[Stretch, float]] = {}
        self._previous = cache(partial(previous_cost, self.setting, self.calendar, otherwise=2))
        self._of_a_period = cache(partial(stretches_of_a_period, self.setting, self.calendar))
        shown = wanted.shown
        self.may_be_percent = shown.unit in ("%", POINTS) or (not shown.unit and shown.scale == 1)
        self.is_change = shown.is_change or shown.is_signed or shown.unit == POINTS

    def run(self) -> Iterator[Candidate]:
        cues = self.setting.clause.cues
        for level in self._levels():
            is_named = any(one.is_named for one in level.subjects)
            plain = level._replace(cost=level.cost + (self.is_change and level.value >= 0))
            for cost, formula, value, kind, _ in (plain, *self._comparisons(level, bool(cues & {"change"}))):
                options = fits(self.wanted.shown, value, kind, self.setting, cuts_digits=self.search.known.cuts_digits)
                for more, rule in options:
                    yield Candidate(cost + more, rule(formula), is_named)

    def _value(self, formula: Formula) -> Decimal | None:
        return self.ledger.value(formula, self.at, self.wanted.labels)

    def _levels(self) -> Iterator[_Level]:
        sums = [level for subject in self.subjects for level in self._sums(subject)]
        average = self.setting.cue("average", 3)
        for level in sums:
            one = level.formula
            assert isinstance(one, Sum)
            yield level._replace(cost=level.cost + (average == 0))
            is_long = one.stretch and (one.stretch.cycle or one.stretch.length != 1)
            ways: list[Literal["per period", "per row"]] = ["per period", "per row"] if is_long else ["per row"]
            for way in ways if level.cost + average <= self.limit else ():
                mean = replace(one, way=way)
                if (value := self._value(mean)) is not None and value != level.value:
                    yield level._replace(cost=level.cost + average + (way == "per row") / 2, formula=mean, value=value)
            yield from self._shares(level, one)
        yield from self._pairs(sums)

    def _sums(self, subject: Subject) -> Iterator[_Level]:
        book, one = self.ledger.book_of(subject.sum), subject.sum
        if not book:
            return
        reach = self.ledger.reach(book, one.measure)
        costs: list[tuple[Stretch | None, float]]
        if self.wanted.period:
            options = self._of_a_period(self.wanted.period[1], min(reach, default=0))
            costs = list(options.items()) if reach else []
        elif not reach or self.at is None or reach == {self.at}:
            costs = [(Stretch() if reach else None, 0)]
        else:
            costs = list(self._stretches(min(reach)).items())
        for stretch, cost in costs:
            if subject.cost + cost > self.limit:
                continue
            if (value := self._value(own := one.during(stretch))) is not None:
                unit = book.totals(one.measure, one.where + self.wanted.labels, one.unless)[1]
                is_sure = book.measures[one.measure].has_sure_scale or not one.measure
                kind = Kind("percent" if unit == "%" else "amount", unit, is_sure)
                yield _Level(subject.cost + cost, own, value, kind, (subject,))

    def _stretches(self, first: Moment) -> dict[Stretch, float]:
        if first not in self._stretches_from:
            self._stretches_from[first] = stretches(self.setting, self.calendar, first, self.wanted.lengths)
        return self._stretches_from[first]

    def _shares(self, level: _Level, one: Sum) -> Iterator[_Level]:
        cost = level.cost + self.setting.cue("share", 1.5)
        if not self.may_be_percent or cost > self.limit or not (book := self.ledger.book_of(one)):
            return
        own = [label for label in one.where if label[1] and self.search.subjects.filter_of(one) != ((label,), ())]
        wholes = [(label[0], without_label(one, label)) for label in own]
        wholes += [(label[0], replace(one, is_base=True)) for label in self.wanted.labels[:1]]
        for column, whole in wholes:
            totals = [label for label in self.search.subjects.totals_over(book) if label[0] == column]
            for base in (whole, *(replace(whole, where=(*whole.where, label)) for label in totals)):
                if (value := compared("share", level.value, self._value(base))) is not None:
                    share = Comparison("share", one, base)
                    yield _Level(cost + (base is not whole) / 4, share, value, Kind("percent"), level.subjects)

    def _pairs(self, sums: list[_Level]) -> Iterator[_Level]:
        """A margin, a price per unit, or one line less another."""
        others = [one for one in self.subjects if not one.reference][:_MOST_PAIRED]
        quotient = min(self.setting.cue("rate", 2), self.setting.cue("average", 2), self.setting.cue("share", 2) + 1)
        costs: dict[Operation, float] = {"share": quotient, "ratio": quotient, "change": 3}
        if self.wanted.shown.unit in ("%", POINTS):
            del costs["ratio"]

        @cache
        def divisor(one: Sum, stretch: Stretch | None) -> tuple[Sum, Decimal | None]:
            to = one.during(stretch)
            return to, self._value(to)

        for level in sums:
            assert isinstance(level.formula, Sum)
            for other in others if level.cost + quotient + 0.5 <= self.limit and level.kind.name == "amount" else ():
                cost = level.cost + 0.5 + min(other.cost, 2)
                if other is level.subjects[0] or cost + quotient > self.limit:
                    continue
                to, base = divisor(other.sum, level.formula.stretch)
                if base is None:
                    continue
                kinds = {"share": Kind("percent"), "ratio": Kind("amount"), "change": level.kind}
                for name, more in costs.items():
                    if cost + more <= self.limit and (value := compared(name, level.value, base)) is not None:
                        formula = Comparison(name, level.formula, to)
                        yield _Level(cost + more, formula, value, kinds[name], (*level.subjects, other))

    def _comparisons(self, level: _Level, says_change: bool) -> Iterator[_Level]:
        is_percent = level.kind.name == "percent"
        if level.subjects[0].reference:
            return
        for cost, base in self._bases(level):
            if (before := self._value(base)) is None:
                continue
            change = 0 if self.is_change or says_change else 1.5
            options: list[tuple[Operation, float, Kind]] = [
                ("change", change, level.kind._replace(name="points") if is_percent else level.kind)
            ]
            if self.may_be_percent:
                options += [("growth", change / 3 + 2 * is_percent, Kind("percent"))]
                options += [("share", 1.5 * self.is_change + 2 * is_percent, Kind("percent"))]
            if self.wanted.shown.unit == "times":
                options = [("ratio", 0, Kind("amount", has_sure_scale=True))]
            for name, more, kind in options:
                if (value := compared(name, level.value, before)) is not None:
                    yield _Level(cost + more, Comparison(name, level.formula, base), value, kind, ())

    def _bases(self, level: _Level) -> Iterator[tuple[float, Formula]]:
        """What a level may be compared with: itself at an earlier time, or its budget or the like.

        Most cost too much, and making a formula is the slow part, so the cost comes first.
        """
        if (stretch := next(sums_in(level.formula)).stretch) and stretch.length:
            length, year = stretch.cycle or stretch.length, self.calendar.per_year
            if length != year and (cost := level.cost + self._previous(length)) <= self.limit:
                yield cost, earlier(level.formula, length)
            if (cost := level.cost + self._year_ago) <= self.limit:
                yield cost, earlier(level.formula, year)
            if length == 1 and not self.wanted.period and isinstance(level.formula, Sum):
                for fixed, cost in self._stretches(0).items():
                    if fixed.fixed is not None and fixed.length == 1 and level.cost + cost <= self.limit:
                        yield level.cost + cost, level.formula.during(fixed)
        for reference in self.references:
            subject = level.subjects[0]
            is_beside = reference.sum.table == subject.sum.table
            if reference.labels != subject.labels and (
                is_beside or (reference.labels - subject.labels and reference.cost > 3)
            ):
                continue
            assert reference.reference
            cost = level.cost + self.setting.cue(reference.reference, 2) + (reference.labels != subject.labels)
            if cost <= self.limit and (base := self._against(level.formula, reference.sum, is_beside)):
                yield cost, base
                if stretch and stretch.cycle and isinstance(base, Sum) and base.stretch:
                    cost += self.setting.cue("whole year", 1.5)
                    if cost <= self.limit:
                        yield cost, replace(base, stretch=replace(stretch, is_whole=True))

    def _against(self, formula: Formula, reference: Sum, is_beside: bool) -> Formula | None:
        book = self.ledger.book_of(reference)
        if isinstance(formula, Sum):
            if is_beside and (formula.where, formula.unless) != (reference.where, reference.unless):
                return None
            return replace(reference, stretch=formula.stretch if book and book.is_dated else None, way=formula.way)
        if is_beside and isinstance(formula, Comparison) and len({one.measure for one in sums_in(formula)}) == 1:
            of, to = (replace(one, measure=reference.measure) for one in list(sums_in(formula))[:2])
            return Comparison(formula.name, of, to)
        return None

    @cached_property
    def _year_ago(self) -> float:
        return year_ago_cost(self.setting, self.calendar, 2.5)


def best_with_rivals(candidates: list[Candidate]) -> Rule:
    """Returns the first, with those that fit about as well. One that differs only in its rounding is no rival."""
    best = candidates[0]
    rivals = {one.rule.formula: one.rule for one in reversed(candidates) if one.cost <= best.cost + RIVALRY}
    del rivals[best.rule.formula]
    return replace(best.rule, rivals=tuple(reversed(rivals.values())))
