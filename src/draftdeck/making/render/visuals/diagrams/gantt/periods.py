"""Dates as stretches of days, with the years that a schedule leaves out."""

import datetime
from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from draftdeck.text import Grain, Period

MONTHS_IN: dict[Grain, int] = {"month": 1, "quarter": 3, "half": 6, "year": 12}
DAYS_IN: dict[Grain, float] = {"day": 1, "week": 7, "month": 30, "quarter": 90, "half": 180, "year": 360}
"""For what is counted from the start of a project, and so has no calendar."""
# Stands in where no year is typed. The year after it is a leap year, as that of a schedule's February may be.
_ANY_YEAR = 2003
_MONTH = 31

type Days = tuple[float, float]
"""The number of its first day, and that of the day after its last."""


def first_day(year: int, month: int) -> int:
    """A month past 12 lies in a later year."""
    years, month = divmod(month - 1, 12)
    return datetime.date(year + years, month + 1, 1).toordinal()


def after(start: float, count: int, unit: Grain, is_counted: bool) -> float:
    if is_counted or unit not in MONTHS_IN:
        return start + count * DAYS_IN[unit]
    day = datetime.date.fromordinal(int(start))
    return first_day(day.year, day.month + count * MONTHS_IN[unit]) + day.day - 1


@dataclass(frozen=True)
class Calendar:
    """`fiscal_start` is the month in which a fiscal year begins, which is named for the year in which it does."""

    fiscal_start: int = 1
    has_fiscal_quarters: bool = False
    """Whether a quarter that does not say so is a fiscal one."""

    def period(self, date: Period, year: int) -> Days:
        if date.is_counted:
            return (date.ordinal - 1) * DAYS_IN[date.grain], date.ordinal * DAYS_IN[date.grain]
        if date.grain == "week":
            start = datetime.date.fromisocalendar(year, 1, 1).toordinal() + 7 * (date.number - 1)
            return start, start + 7
        if date.grain in ("quarter", "half", "year"):
            is_fiscal = date.is_fiscal or (self.has_fiscal_quarters and date.grain != "year")
            month = (self.fiscal_start if is_fiscal else 1) + max(0, date.number - 1) * MONTHS_IN[date.grain]
            return first_day(year, month), first_day(year, month + MONTHS_IN[date.grain])
        start, length = first_day(year, date.number), monthrange(year, date.number)[1]
        first, last = date.days or (1, length)
        return start + min(first, length) - 1, start + min(last, length)

    def first_from(self, date: Period, day: float) -> Days:
        """The first time that a date without a year comes round and is not over by this day."""
        year = datetime.date.fromordinal(int(day)).year
        return next(period for period in self._each(date, year - 1) if period[1] > day)

    def last_until(self, date: Period, day: float) -> Days:
        year = datetime.date.fromordinal(int(day)).year
        return max(period for period in self._each(date, year - 2) if period[0] < day)

    def _each(self, date: Period, year: int) -> Iterator[Days]:
        return (self.period(date, year + later) for later in range(4))


@dataclass(frozen=True)
class PlacedDays:
    """The periods of a row's start and end. `is_guess` if its year could as well be another."""

    start: Days
    end: Days
    is_guess: bool = False


def placed(rows: Sequence[tuple[Period, Period]], calendar: Calendar) -> list[PlacedDays]:
    """Each row's start and end. Without years, a schedule runs on through December into the next year."""
    known = next((found for row in rows if (found := _with_year(*row, calendar))), None)
    done: list[PlacedDays] = []
    for start, end in rows:
        if found := _with_year(start, end, calendar):
            done.append(found)
        elif done:
            done.append(_following(start, end, done, calendar))
        else:
            first = calendar.last_until(start, known.start[1]) if known else calendar.period(start, _ANY_YEAR)
            done.append(PlacedDays(first, _end(start, end, first, calendar)))
    return done


def _with_year(start: Period, end: Period, calendar: Calendar) -> PlacedDays | None:
    if start.is_counted or start.year:
        first = calendar.period(start, start.year)
        is_complete = end.is_counted or end.year
        return PlacedDays(first, calendar.period(end, end.year) if is_complete else _end(start, end, first, calendar))
    if end.year:
        last = calendar.period(end, end.year)
        return PlacedDays(calendar.last_until(start, last[1]), last)
    return None


def _end(start: Period, end: Period, first: Days, calendar: Calendar) -> Days:
    year = datetime.date.fromordinal(int(first[0])).year
    is_in_months = {start.grain, end.grain} <= {"day", "month"}
    # `4/15` to `4/1` is a slip, not a task of almost a year.
    if is_in_months and (end.years_on > start.years_on or start.number == end.number):
        return calendar.period(end, year + max(0, end.years_on - start.years_on))
    return calendar.first_from(end, first[0])


def _following(start: Period, end: Period, done: Sequence[PlacedDays], calendar: Calendar) -> PlacedDays:
    """Within a year of the schedule's start, unless the rows before it show that it lies before that or beyond."""

    def from_day(day: float) -> PlacedDays:
        first = calendar.first_from(start, day)
        return PlacedDays(first, _end(start, end, first, calendar))

    opening, closing = min(row.start[0] for row in done), max(row.end[1] for row in done)
    previous = done[-1]
    if start.years_on:
        return from_day(first_day(datetime.date.fromordinal(int(opening)).year + 1, 1))
    usual = from_day(max(opening, previous.start[0] - 364))
    if usual.start[0] > closing + _MONTH:
        earlier = from_day(calendar.last_until(start, usual.start[0])[0])
        is_near = earlier.end[1] > opening or previous.start[0] - earlier.start[0] <= 2 * _MONTH
        return earlier if is_near else usual
    onward = from_day(previous.start[0])
    has_gone_on = len(done) > 1 and all(one.start[0] <= other.start[0] for one, other in pairwise(done))
    spans_the_rest = usual.end[1] >= previous.end[1]
    takes_over = -_MONTH <= onward.start[0] - previous.end[1] <= _MONTH / 2
    if onward != usual and has_gone_on and takes_over and not spans_the_rest:
        return PlacedDays(onward.start, onward.end, is_guess=True)
    return usual
