"""The dates and times of a sentence, with those that it leaves half written, and whether two periods agree."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from draftdeck.text.calendar_words import full_year
from draftdeck.text.period_readers import FoundPeriod, find_periods
from draftdeck.text.periods import Period
from draftdeck.text.quantities import Quantity

DATE, CLOCK = "date", "clock"

type Relation = Literal["same", "within", "apart", ""]
"""Empty where neither period says enough."""

_CLOCK = re.compile(
    r"(?<![\d:.])(?:(?P<pm>午後)|午前)?(?P<hour>[01]?\d|2[0-4])"
    r"(?::(?P<minute>[0-5]\d)(?::[0-5]\d)?(?![\d:])|時(?![間代期点])(?:(?P<minutes>[0-5]?\d)分|(?P<half>半))?"
    r"|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<noon>[ap])\.?m\b\.?)?"
)
_JOINT = r"(?:st|nd|rd|th)? ?(?:[-–~〜・、&]|to|and|から|と) ?"
_OPENS_A_RANGE = re.compile(rf"(?<![\d.,:/-])(\d\d?){_JOINT}$")
_ENDS_A_RANGE = re.compile(rf"{_JOINT}(\d\d?)(?:日(?!間)|(?:st|nd|rd|th)?(?=[,.;)]|$))(?![.,]\d)")
_ENDS_IN_A_COUNT = re.compile(r"[A-Za-z]+ \d\d? [a-z]{3}|\d\d?/\d\d?|\d{4}(?![-/.]\d|年| ?[A-Z])")
_APRIL = 4


class DateSpan(NamedTuple):
    figure: Quantity
    period: Period | None
    """None for a time of day, whose figure counts its minutes."""
    may_be_amounts: bool = False


def dates_in(text: str, quantities: Sequence[Quantity]) -> list[DateSpan]:
    """`text` is normalised, and `quantities` are its own."""
    clocks = [DateSpan(Quantity(_minutes(one), CLOCK, one[0], *one.span()), None) for one in _CLOCK.finditer(text)]
    amounts = {one.start for one in quantities if one.scale != 1 or one.unit not in ("", "years", "month")}
    periods = [one for one in find_periods(text) if not (one.text.isdecimal() and one.start in amounts)]
    periods += [other for one in periods for other in _rest_of_range(text, one)]
    periods += [
        FoundPeriod(Period(0, int(one.value)), one.text, one.start, one.end)
        for one in quantities
        if one.unit == "month" and 1 <= one.value <= 12 and not any(at.start <= one.start < at.end for at in periods)
    ]
    return clocks + [
        DateSpan(Quantity(0, DATE, typed, start, end), period, bool(_ENDS_IN_A_COUNT.match(text, start)))
        for period, typed, start, end in periods
    ]


def other_dates(text: str, figure: Quantity) -> Iterator[Period]:
    """15日 may be a day of the month that was named last, and 26年 a year."""
    if re.fullmatch(r"\d\d年", figure.text):
        yield Period(full_year(figure.text[:2]), 0, grain="year")
    is_a_day = re.fullmatch(r"\d\d?日", figure.text) or re.match("(?:st|nd|rd|th)\\b", text[figure.end :])
    if is_a_day and 1 <= figure.value <= 31:
        months = [one.period for one in find_periods(text[: figure.start]) if one.period.grain in ("day", "month")]
        year, month = months[-1][:2] if months else (0, 0)
        yield Period(year, month, int(figure.value), grain="day")


def relation(own: Period, named: Period) -> Relation:
    """Returns whether a period is the one that is named, lies within it, or is surely another."""
    if own.is_counted or named.is_counted or 0 < min(own.year, named.year) < 1000:
        if own.grain != named.grain or (own.year > 1000) != (named.year > 1000):
            return ""
        return "same" if own.ordinal == named.ordinal else "apart"
    if own.grain == named.grain:
        if own.end_month != named.end_month and own.grain != "year":
            return "apart" if own.end_month and named.end_month else ""
        pairs = [(a, b) for a, b in zip(own[:3], named[:3], strict=True) if a and b]
        if all(a == b for a, b in pairs):
            return "same" if pairs else ""
        # The year that ends in March 2026 is 2025年度.
        is_same_year = own.grain == "year" and own.year - bool(own.end_month) == named.year - bool(named.end_month)
        return "same" if is_same_year else "apart"
    if named.grain == "year":
        return _in_year(own, named)
    if own.year and named.year and abs(own.year - named.year) > (own.is_fiscal or named.is_fiscal):
        return "apart"
    if own.grain in ("day", "month") and named.grain in ("month", "quarter", "half"):
        return "within" if any(own.number in months for months in months_of(named)) else "apart"
    if (own.grain, named.grain) == ("quarter", "half") and not (own.end_month or named.end_month):
        return "within" if (own.number + 1) // 2 == named.number else "apart"
    return "apart" if own.grain == "month" and named.grain == "day" and own.number != named.number != 0 else ""


def months_of(period: Period) -> list[list[int]]:
    """Returns the months of a month, quarter or half: in the calendar's year, and in one that starts in April."""
    if period.grain == "month":
        return [[period.number]]
    length = 3 if period.grain == "quarter" else 6
    if period.end_month:
        firsts = [period.end_month - length + 1]
    else:
        firsts = [start + length * (period.number - 1) for start in ((_APRIL, 1) if period.is_fiscal else (1, _APRIL))]
    return [[(first + step - 1) % 12 + 1 for step in range(length)] for first in firsts]


def _in_year(own: Period, year: Period) -> Relation:
    if not own.year:
        return ""
    if not year.is_fiscal or own.grain not in ("day", "month"):
        return "within" if own.year == year.year else "" if year.end_month and own.year == year.year - 1 else "apart"
    if year.end_month:
        return "within" if own.year + (own.number > year.end_month) == year.year else "apart"
    # A company chooses when its year starts, and whether to name it for its start or its end.
    return (
        "within" if own.year - (own.number < _APRIL) == year.year else "" if abs(own.year - year.year) < 2 else "apart"
    )


def _rest_of_range(text: str, found: FoundPeriod) -> Iterator[FoundPeriod]:
    """The 3 of "3–5 April" is a day of April, and the 4 of 4〜7月 a month."""
    period = found.period
    if period.is_counted or period.grain not in ("day", "month"):
        return
    before = _OPENS_A_RANGE.search(text, max(0, found.start - 10), found.start)
    if before and re.match(r"\d\d?(?:月$|(?:st|nd|rd|th)? [A-Z])", found.text):
        number = int(before[1])
        first = period._replace(day=number, days=(number, number)) if period.day else period._replace(number=number)
        if 1 <= number <= (31 if period.day else 12):
            yield FoundPeriod(first, before[1], *before.span(1))
    if period.day and (after := _ENDS_A_RANGE.match(text, found.end)) and period.day < int(after[1]) <= 31:
        day = int(after[1])
        yield FoundPeriod(
            period._replace(day=day, days=(day, day), time=""),
            text[after.start(1) : after.end()],
            after.start(1),
            after.end(),
        )


def _minutes(clock: re.Match[str]) -> int:
    hour = int(clock["hour"])
    if clock["pm"] or clock["noon"]:
        hour = hour % 12 + (0 if clock["noon"] == "a" else 12)
    return 60 * hour + int(clock["minute"] or clock["minutes"] or (30 if clock["half"] else 0))
