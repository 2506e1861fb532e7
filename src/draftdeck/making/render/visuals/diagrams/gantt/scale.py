"""The time scale over a Gantt chart: columns of days, weeks, months, quarters or years, under their month or year."""

import datetime
import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from draftdeck.making.render.slide_words import SlideWords, slide_words
from draftdeck.making.render.visuals.diagrams.gantt.periods import DAYS_IN, MONTHS_IN, first_day
from draftdeck.making.render.visuals.diagrams.gantt.schedule import Schedule
from draftdeck.text import ERAS, Grain, Period

_UNITS: tuple[Grain, ...] = ("day", "week", "month", "quarter", "half", "year")
_MOST_COLUMNS = 36
_ENOUGH_COLUMNS = 5
_REIWA = ERAS[0]


@dataclass(frozen=True)
class Scale:
    """Columns of equal width. `edges` are the days on which they begin, and the day after the last."""

    unit: Grain
    edges: Sequence[float]
    labels: Sequence[str]
    groups: Sequence[str]
    """For each column, the month or year over it, or nothing."""

    def share(self, day: float) -> float:
        """How far along the scale a day lies, from 0 to 1."""
        index = min(bisect_right(self.edges, day), len(self.labels)) - 1
        start, end = self.edges[index : index + 2]
        return (index + (day - start) / (end - start)) / len(self.labels)


def scales_of(schedule: Schedule, lang: str) -> Iterator[Scale]:
    """The best first: the coarsest that has a few columns and is no finer than the dates, and then coarser ones."""
    dates, periods = schedule.dates, [task.period for task in schedule.tasks if task.dates]
    start, end = min(start for start, _ in periods), max(end for _, end in periods)
    finest = min((date.grain for date in dates), key=_UNITS.index)
    if dates[0].is_counted:
        yield from _counted(finest, start, end, slide_words(lang))
        return
    names = _Names(schedule, slide_words(lang))
    units = [unit for unit in _UNITS[_UNITS.index(finest) :] if unit != "half" or names.has_parts]
    lengths = {unit: (end - start) / DAYS_IN[unit] for unit in units}
    best = next((unit for unit in reversed(units) if lengths[unit] >= _ENOUGH_COLUMNS * 0.7), finest)
    # Quarters and years that nobody typed are only for what is too long for months.
    best = min(best, max(finest, "month", key=_UNITS.index), key=_UNITS.index)
    # One day among months, such as a launch, is no reason to count in weeks.
    if 2 * sum(date.grain == "month" for date in dates) > len(dates) and lengths["month"] >= 2:
        best = "month"
    for unit in units[units.index(best) :]:
        if lengths[unit] <= _MOST_COLUMNS:
            edges = names.edges(unit, start, end)
            days = [datetime.date.fromordinal(int(edge)) for edge in edges[:-1]]
            groups = [names.group(unit, day) for day in days]
            for is_short in (False, True):
                yield Scale(unit, edges, [names.label(unit, day, is_short) for day in days], groups)


def day_name(date: Period, words: SlideWords) -> str:
    return words.day_of_month.format(month=date.number, month_name=words.months[date.number - 1], day=date.day)


def _counted(unit: Grain, start: float, end: float, words: SlideWords) -> Iterator[Scale]:
    form, name, length = words.counted[unit], words.unit_names[unit], DAYS_IN[unit]
    first, last = math.floor(start / length), math.ceil(end / length)
    for step in (1, 2, 4, 5, 10, 20, 50, 100):
        numbers = range(first, last, step)
        if len(numbers) <= _MOST_COLUMNS:
            edges = [number * length for number in (*numbers, numbers[-1] + step)]
            if step == 1:
                yield Scale(unit, edges, [form.format(number + 1) for number in numbers], [""] * len(numbers))
            labels = [f"{number + 1}" if step == 1 else f"{number + 1}–{number + step}" for number in numbers]
            yield Scale(unit if step == 1 else "year", edges, labels, [name] * len(numbers))


class _Names:
    """Names columns in the way in which the schedule's own dates were typed."""

    def __init__(self, schedule: Schedule, words: SlideWords) -> None:
        dates = schedule.dates
        typed = " ".join(text for task in schedule.tasks for text in task.typed)
        self._words = words
        self._has_years = any(date.year for date in dates)
        self._is_in_eras = bool(re.search(r"令和|\b[RＲ]\d", typed))
        self._is_fiscal = any(date.is_fiscal for date in dates)
        self._says_fy = "fy" in typed.lower()
        self.has_parts = all(date.grain in ("quarter", "half", "year") for date in dates)

    def edges(self, unit: Grain, start: float, end: float) -> list[float]:
        day = datetime.date.fromordinal(int(start))
        if unit in MONTHS_IN:
            months = MONTHS_IN[unit]
            starts = (first_day(day.year, month) for month in count(day.month - (day.month - 1) % months, months))
        else:
            # Without a year there is no telling which day is a Monday.
            monday = day.toordinal() - (day.weekday() if unit == "week" and self._has_years else 0)
            starts = (number for number in count(monday, int(DAYS_IN[unit])))
        edges: list[float] = [next(starts)]
        while edges[-1] < end:
            edges.append(next(starts))
        return edges

    def label(self, unit: Grain, day: datetime.date, is_short: bool) -> str:
        if unit == "week" and not is_short:
            return day_name(Period(day.year, day.month, day.day, grain="day"), self._words)
        if unit in ("day", "week"):
            return str(day.day)
        if unit == "month":
            return self._month(day.month, is_short)
        if unit == "year":
            return f"’{day.year % 100:02}" if is_short else self._year(day.year)
        if unit == "half":
            return self._words.halves[day.month > 6]
        if self.has_parts:
            return f"Q{(day.month + 2) // 3}"
        # Not Q1, which is January for one reader and April for another.
        if is_short:
            return f"{day.month}–{day.month + 2}"
        first_name, _, last_name = self._words.months[day.month - 1 : day.month + 2]
        return self._words.span_of_months.format(first=day.month, first_name=first_name, last_name=last_name)

    def group(self, unit: Grain, day: datetime.date) -> str:
        year = self._year(day.year) if self._has_years and unit != "year" else ""
        if unit not in ("day", "week"):
            return year
        month = self._month(day.month, False)
        return self._words.month_of_year.format(month=month, year=year).strip()

    def _month(self, month: int, is_short: bool) -> str:
        return (self._words.short_months if is_short else self._words.months)[month - 1]

    def _year(self, year: int) -> str:
        words, is_fiscal = self._words, self._is_fiscal and self.has_parts
        if is_fiscal and (self._says_fy or not words.fiscal_year):
            return f"FY{year % 100:02}"
        is_in_era = words.reiwa_year and self._is_in_eras and year >= _REIWA.start.year
        name = words.reiwa_year.format(_REIWA.year_of(year)) if is_in_era else year
        return (words.fiscal_year if is_fiscal else words.year).format(name)
