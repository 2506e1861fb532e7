"""Which period a deck is about, and which periods the names on its slides mean."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from draftdeck.making.refresh.data.formulas import Label, Moment, Sum
from draftdeck.text import Period
from draftdeck.text.calendar_words import MONTHS

type Pace = Literal["week", "month", "quarter", "half", "year"]

PER_YEAR: dict[str, int] = {"week": 52, "month": 12, "quarter": 4, "half": 2, "year": 1}
NO_YEAR = 2000
"""Stands in where neither the data nor the deck names a year."""


@dataclass(frozen=True)
class Calendar:
    pace: Pace = "month"
    latest: Moment | None = None
    """None if nothing says which period the data is for."""
    year_start: int = 1
    """The first month of the fiscal year."""
    year_offset: int = 0
    """1 where a fiscal year is named for the year in which it ends."""
    clock: Sum | None = None
    """The figures whose last period is the latest. With none, the sources' titles name it."""
    lag: int = 0
    """How many periods past the deck's those figures ran."""
    scope: Label | None = None
    """The label of the only rows that the deck is about, in the tables that have its column."""

    @property
    def per_year(self) -> int:
        return PER_YEAR[self.pace]

    @property
    def start(self) -> int:
        """A period with which a fiscal year begins."""
        if self.pace == "week" and self.latest is not None:
            day = first_day(self.latest)
            return week_of(date(day.year - (day.month < self.year_start), self.year_start, 4)) % self.per_year
        return self.year_start - 1 if self.pace == "month" else 0

    def length_of(self, period: Period) -> int:
        """Returns how many of the deck's periods a name spans."""
        return max(1, self.per_year // PER_YEAR.get(period.grain, self.per_year))

    def extent(self, period: Period, near: Moment | None = None) -> tuple[Moment, Moment] | None:
        """Returns the first and last period of a name. With no year it is the one `near`, or else the last so far."""
        first, length = self._first(period), self.length_of(period)
        if first is None or self.latest is None:
            return None
        if not period.year and not period.is_counted:
            upto = self.latest if near is None else near + self.per_year // 2 - length + 1
            first = self._last_so_far(period, first, upto)
        return first, first + length - 1

    def name(self, moment: Moment) -> str:
        """Returns a period's name for a report or a model."""
        if self.pace == "week":
            return f"W{moment}" if moment < NO_YEAR else str(first_day(moment))
        year, number = divmod(moment, self.per_year)
        if abs(year - NO_YEAR) <= 2 and self.pace == "month":
            return MONTHS[number]
        within = {"month": f"-{number + 1:02}", "quarter": f" Q{number + 1}", "half": f" H{number + 1}", "year": ""}
        return f"{year}{within[self.pace]}"

    def _first(self, period: Period) -> Moment | None:
        if (own := moment_of(period, self.pace)) is not None or period.is_counted:
            return own
        if self.pace == "week" or PER_YEAR.get(period.grain, 365) > self.per_year:
            return None
        if period.grain == "year" and not period.is_fiscal:
            return period.year * self.per_year
        year = period.year - self.year_offset if period.year else NO_YEAR
        if period.end_month and self.pace == "month" and period.grain == "year":
            return period.year * 12 + period.end_month - 12
        return year * self.per_year + self.start + max(0, period.number - 1) * self.length_of(period)

    def _last_so_far(self, period: Period, first: Moment, upto: Moment) -> Moment:
        if self.pace != "week":
            return upto - (upto - first) % self.per_year
        years = (first_day(upto).year - back for back in range(-1, 2))
        weeks = (moment_of(period._replace(year=year), "week") for year in years)
        return next((week for week in weeks if week is not None and week <= upto), first)


def moment_of(period: Period, pace: Pace) -> Moment | None:
    """Returns the deck's period that a name lies within. None if the name is longer, or cannot be placed."""
    if period.is_counted:
        return period.ordinal if period.grain == pace else None
    year = period.year or NO_YEAR
    if pace == "week":
        with suppress(ValueError):
            if period.grain == "day":
                return week_of(date(year, period.number, period.day))
            if period.grain == "week":
                return week_of(date.fromisocalendar(year, period.number, 1))
        return None
    if period.grain == pace or (period.grain, pace) == ("day", "month"):
        return year * PER_YEAR[pace] + max(0, period.number - 1)
    return None


def week_of(day: date) -> Moment:
    return (day.toordinal() - 1) // 7


def first_day(week: Moment) -> date:
    return date.min + timedelta(weeks=min(max(week, 0), 400_000))
