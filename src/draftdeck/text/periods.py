"""A day, week, month, quarter, half or year as a label names it, and the order of several."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

type Grain = Literal["day", "week", "month", "quarter", "half", "year"]

IN_A_YEAR: dict[Grain, int] = {"day": 12, "week": 53, "month": 12, "quarter": 4, "half": 2, "year": 0}
"""The highest `number` of each grain, the finest first."""


class Period(NamedTuple):
    """What a label says, and no more. Periods of one grain that state their year compare in time order."""

    year: int
    """0 where the label has none. That of 第45期 or `Year 2` is its count, and 前期 is one less than 当期."""
    number: int
    """Which month, quarter, half or week of the year; for a day, its month; 0 for a whole year."""
    day: int = 0
    time: str = ""
    grain: Grain = "month"
    days: tuple[int, ...] = ()
    """The first and last day within its month, for a day or for a part such as 上旬."""
    is_fiscal: bool = False
    """The label says so. A day's or month's `year` is the calendar's all the same: 2025年度1月 is in 2026."""
    is_counted: bool = False
    """It is counted from some start, as `Week 3` and 2か月目 are."""
    end_month: int = 0
    """Where the label says in which month it ends: 3 for 2026年3月期, and 6 for 4-6月."""
    years_on: int = 0
    """1 for 翌年3月."""

    @property
    def ordinal(self) -> int:
        """Which one it is, if it is counted."""
        return self.year if self.grain == "year" else self.number


def time_order(periods: Sequence[Period | None]) -> list[int] | None:
    """Returns the indexes from earliest to latest; None unless all are periods of one grain that can be ordered."""
    known = [period for period in periods if period]
    if len(known) < len(periods) or len({period.grain for period in known}) != 1:
        return None
    # Of what is counted, only weeks start again with the year.
    if all(period.is_counted and period.grain != "week" for period in known):
        return sorted(range(len(known)), key=lambda index: known[index].ordinal)
    if known[0].year:
        known = _with_years(known)
    elif any(period.year for period in known):
        return None
    else:
        ranks = {period: rank for rank, period in enumerate(_round_the_year(list(dict.fromkeys(known))))}
        return sorted(range(len(known)), key=lambda index: ranks[known[index]])
    return sorted(range(len(known)), key=known.__getitem__)


def _with_years(periods: list[Period]) -> list[Period]:
    """People write the year once: in `2025年11月, 12月, 1月` each label is the nearest such month to the last."""
    dated = periods[:1]
    for period in periods[1:]:
        if not period.year:
            step, length = period.number - dated[-1].number, IN_A_YEAR[period.grain]
            period = period._replace(year=dated[-1].year + (2 * step <= -length) - (2 * step > length))
        dated.append(period)
    return dated


def _round_the_year(periods: list[Period]) -> list[Period]:
    """Orders periods that state no year, and may run over its end as April to March does."""
    length = IN_A_YEAR[periods[0].grain]

    def gap(earlier: Period, later: Period) -> int:
        return later.number - earlier.number + (length if later < earlier else 0)

    for run in (periods, periods[::-1]):
        turns = [gap(earlier, later) for earlier, later in pairwise(run) if later < earlier]
        if not turns or (len(turns) == 1 and 2 * turns[0] <= length and run[-1] < run[0]):
            return run
    ordered = sorted(periods)
    start = max(range(len(ordered)), key=lambda index: gap(ordered[index - 1], ordered[index]))
    return ordered[start:] + ordered[:start]
