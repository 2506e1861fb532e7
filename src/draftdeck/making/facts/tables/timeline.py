"""A table's periods as spans of days, gathered into months, fiscal quarters, halves and years."""

import re
from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from draftdeck.messages import Notice
from draftdeck.text import Period, find_periods, time_order
from draftdeck.text.periods import IN_A_YEAR

GRAINS = ("day", "week", "month", "quarter", "half", "year")
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
NO_YEAR = 1003
"""Stands for the year of periods that state none, and is never shown."""
_APRIL = 4
_COUNTED_FROM = 400
_FISCAL_HEADER = re.compile(r"年度|fiscal|\bFY\b", re.IGNORECASE)

type Typed = tuple[Period, str]
"""A period, and how the table spells it."""


class Span(NamedTuple):
    """From one day to another, both included, as ordinals."""

    first: int
    last: int

    def holds(self, other: "Span") -> bool:
        return self.first <= other.first and other.last <= self.last

    def years_later(self, years: int) -> "Span":
        def moved(ordinal: int) -> int:
            day = date.fromordinal(ordinal)
            return _day(min(max(2, day.year + years), 9900), day.month, day.day)

        return Span(moved(self.first), moved(self.last + 1) - 1)


@dataclass
class Timeline:
    name: str
    grain: str
    year_start: int
    spans: Sequence[Span | None] = field(repr=False)
    """One for each row."""
    names: dict[Span, str] = field(default_factory=dict, repr=False)
    """Of the periods that only the table's own words name surely."""

    @property
    def grains(self) -> tuple[str, ...]:
        """A week lies across months, so weeks are gathered no further."""
        return ("week",) if self.grain == "week" else GRAINS[GRAINS.index(self.grain) :]

    def bucket(self, span: Span, grain: str) -> Span:
        if grain == self.grain:
            return span
        if grain == "week":
            monday = span.first - (span.first - 1) % 7
            return Span(monday, monday + 6)
        day, length = date.fromordinal(span.first), MONTHS_IN[grain]
        return _months(day.year, day.month - (day.month - self.year_start) % length, length)

    def label(self, span: Span, grain: str = "") -> str:
        """A quarter, a half or a year is named only as one of its `grain`, since its months say more surely which."""
        if name := self._name(span, grain):
            return name
        ends = (Span(span.first, span.first), Span(span.last, span.last))
        own = [[one for one in self.names if one.holds(end)] for end in ends]
        months = [_months(*date.fromordinal(end.first).timetuple()[:2], 1) for end in ends]
        if all(own):
            ends = (own[0][0], own[1][0])
        elif (months[0].first, months[1].last) == span:
            ends = (months[0], months[1])
        return Notice("{first} to {last}", first=self._name(ends[0]), last=self._name(ends[1]))

    def _name(self, span: Span, grain: str = "") -> str:
        if span in self.names:
            return self.names[span]
        day = date.fromordinal(span.first)
        is_dated = day.year > NO_YEAR + 100
        if span.first == span.last:
            return day.isoformat() if is_dated else f"{day.month}/{day.day}"
        if span == _months(day.year, day.month, 1):
            return f"{day.year}-{day.month:02}" if is_dated else f"{day.month}月"
        year = day.year - (day.month < self.year_start)
        whole = str(year) if self.year_start == 1 else f"FY{year}/{(year + 1) % 100:02}"
        if grain not in MONTHS_IN or span != self.bucket(span, grain):
            return ""
        number = (day.month - self.year_start) % 12 // MONTHS_IN[grain] + 1
        return f"{whole if is_dated else ''} {'' if grain == 'year' else f'{grain[0].upper()}{number}'}".strip()

    def span_of(self, period: Period) -> Span:
        return _span(period, self.year_start)


def timeline_of(
    name: str, typed: Sequence[Typed | None], years: Sequence[Typed | None] | None, year_start: int, around: str
) -> Timeline | None:
    """`years` are those of periods that state none. Failing them, a year in the words `around` the table holds."""
    pairs = list(zip(typed, years or [None] * len(typed), strict=True))
    distinct = [(one, year) for one, year in dict.fromkeys(pairs) if one and (year or not years)]
    if not distinct:
        return None
    grains = [one[0].grain for one, _ in distinct]
    grain = max(set(grains), key=lambda one: (grains.count(one), one))
    distinct = [(one, year) for one, year in distinct if one[0].grain == grain]
    is_fiscal = bool(years and _FISCAL_HEADER.search(name))
    year_start = year_start or stated_year_start([one for pair in distinct for one in pair if one], name, around) or 1
    dated = _with_years(distinct, year_start, around, is_fiscal=is_fiscal)
    spans = {pair: _span(period, year_start) for pair, (period, _) in zip(distinct, dated, strict=True)}
    names = {spans[pair]: text for pair, (_, text) in zip(distinct, dated, strict=True) if text}
    if any(period.is_counted and grain != "year" for period, _ in dated):
        grain = "week"
    elif grain == "month" and any(period.days for period, _ in dated):
        grain = "day"
    return Timeline(name, grain, year_start, list(map(spans.get, pairs)), names)  # type: ignore[arg-type]


def stated_year_start(typed: Sequence[Typed], name: str, around: str) -> int:
    """Returns the first month of the fiscal year if the table shows it, and otherwise 0."""
    periods = [period for period, _ in typed]
    if end := next((one.end_month for one in periods if one.is_fiscal and one.end_month), 0):
        return end % 12 + 1
    months = list(dict.fromkeys(one.number for one in periods if one.grain == "month" and not one.year))
    if len(months) == 12 and all(later == earlier % 12 + 1 for earlier, later in pairwise(months)):
        return months[0]
    return _APRIL if "年度" in " ".join([name, around, *(text for _, text in typed[:50])]) else 0


def _with_years(
    pairs: list[tuple[Typed, Typed | None]], year_start: int, around: str, *, is_fiscal: bool
) -> list[Typed]:
    """Returns each period with a year, and its own words where that year is not surely the calendar's."""
    periods = [period for (period, _), _ in pairs]
    is_plain = periods[0].grain in ("day", "month") and not periods[0].is_counted

    def within(year: Period, period: Period, is_fiscal: bool) -> Period:
        is_next = is_fiscal and is_plain and period.number < year_start
        return period._replace(year=year.year - (0 < year.end_month < 12) + is_next, is_fiscal=is_fiscal)

    if all(year for _, year in pairs):
        dated = []
        for (period, text), year in pairs:
            whole, words = year or (period, "")
            # Whether FY26 starts or ends in 2026 is each company's own choice.
            is_open = (is_fiscal or whole.is_fiscal) and year_start not in (1, _APRIL) and not whole.end_month
            is_sure = is_plain and whole.year > NO_YEAR and not is_open and not words.upper().startswith("FY")
            dated.append((within(whole, period, is_fiscal or whole.is_fiscal), "" if is_sure else f"{words} {text}"))
        return dated
    if not any(period.year for period in periods):
        order = time_order(periods) or range(len(periods))
        stated = {one.period for one in find_periods(around) if one.period.grain == "year"}
        wraps = any(periods[later].number < periods[earlier].number for earlier, later in pairwise(order))
        if len(stated) == 1 and is_plain and ("年度" in around or not (wraps or next(iter(stated)).is_fiscal)):
            return [(within(next(iter(stated)), period, "年度" in around), "") for period in periods]
        carried = dict(zip(order, carried_years([periods[index] for index in order]), strict=True))
        return [(carried[index], text) for index, ((_, text), _) in enumerate(pairs)]
    return [(one, "" if is_plain else text) for one, ((_, text), _) in zip(carried_years(periods), pairs, strict=True)]


def carried_years(periods: Sequence[Period]) -> list[Period]:
    """A period that states no year is the next such after the one before it."""
    dated: list[Period] = []
    for period in periods:
        if not period.year:
            is_next = bool(dated) and period[1:3] < dated[-1][1:3] and not period.is_counted
            period = period._replace(year=dated[-1].year + is_next if dated else NO_YEAR, is_fiscal=True)
        dated.append(period)
    stated = next((at for at, period in enumerate(periods) if period.year), 0)
    if stated:
        years = periods[stated].year - dated[stated - 1].year - (periods[stated][1:3] < dated[stated - 1][1:3])
        dated[:stated] = [period._replace(year=period.year + years) for period in dated[:stated]]
    return dated


def _span(period: Period, year_start: int) -> Span:
    # A year that is counted, such as 第1期, is moved far enough from the calendar's start to have years before it.
    year = period.year + _COUNTED_FROM if 0 < period.year < _COUNTED_FROM else min(period.year or NO_YEAR, 9000)
    if period.grain == "week" or (period.is_counted and period.grain != "year"):
        fourth = _day(year, 1, 4)
        monday = fourth - (fourth - 1) % 7 + 7 * (period.number - 1)
        return Span(monday, monday + 6)
    if period.days:
        return Span(_day(year, period.number, period.days[0]), _day(year, period.number, period.days[1]))
    if period.grain == "month":
        return _months(year, period.number, 1)
    length = 12 // (IN_A_YEAR[period.grain] or 1)
    passed = max(0, period.number - 1) * length
    if period.end_month and period.is_fiscal:
        return _months(year - 1, period.end_month + 1 + passed, length)
    return _months(year, (year_start if period.is_fiscal and not period.end_month else 1) + passed, length)


def _months(year: int, month: int, count: int) -> Span:
    """`month` may lie before or after the year's twelve."""
    first, after = (divmod(12 * year + month - 1 + passed, 12) for passed in (0, count))
    return Span(_day(first[0], first[1] + 1, 1), _day(after[0], after[1] + 1, 1) - 1)


def _day(year: int, month: int, day: int) -> int:
    return date(year, month, min(day, monthrange(year, month)[1])).toordinal()
