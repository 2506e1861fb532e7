"""Whole dates in their usual spellings, Japanese eras included."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from itertools import filterfalse

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_DATE_HEADING = re.compile(r"(?<!to )(?<!to-)\bdate$|^date\b|^day$|日付|年月日|[始了注品上]日$", re.IGNORECASE)
_DATE_START = re.compile(r"令和|平成|昭和|[RHS] ?[\d元]|[A-Za-z]{3,9}\.? \d|\d+(?!\d|[.,]\d+$|,)")
_MIDNIGHT = r"(?:[ T]0?0:00(?::00)?)?"
_YEAR_FIRST = re.compile(
    rf"(?:(令和|平成|昭和|[RHS]) ?(\d\d?|元)|(\d{{4}}))[-/.／年] ?(\d\d?)[-/.／月] ?(\d\d?)日?{_MIDNIGHT}"
)
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}){_MIDNIGHT}")
_DAY_NAME = re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?P<month>[A-Za-z]{3,9})\.?,?[ -](?P<year>\d{4})")
_NAME_DAY = re.compile(r"(?P<month>[A-Za-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})")


class AmbiguousDateError(ValueError):
    """A column whose dates can be read with either the day or the month first. Holds one of them."""


def iso_dates(name: str, cells: list[str], tick: Callable[[], None]) -> dict[str, str]:
    """For each date among a column's cells, its spelling as 2026-04-01."""
    # A date that lost its format is Excel's count of days.
    if _DATE_HEADING.search(name) and all(re.fullmatch("(?:3[7-9]|4[0-9]|5[0-4])[0-9]{3}|", cell) for cell in cells):
        return {cell: (date(1899, 12, 30) + timedelta(int(cell))).isoformat() for cell in cells if cell}
    cells = [cell for cell in filterfalse(str.isdecimal, cells) if 6 <= len(cell) <= 24 and _DATE_START.match(cell)]
    year_last = [match for cell in cells if (match := _YEAR_LAST.fullmatch(cell))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in year_last)
    month_first = any(int(match[3]) > 12 for match in year_last)
    if day_first == month_first and (doubtful := [match for match in year_last if int(match[1]) != int(match[3])]):
        raise AmbiguousDateError(doubtful[0].string)
    spellings = {}
    for cell in cells:
        tick()
        if spelled := _iso(cell, day_first):
            spellings[cell] = spelled
    return spellings


def _iso(cell: str, day_first: bool) -> str:
    if match := _YEAR_FIRST.fullmatch(cell):
        year = _ERAS[match[1]] + int(match[2].replace("元", "1")) if match[1] else int(match[3])
        month, day = int(match[4]), int(match[5])
    elif match := _YEAR_LAST.fullmatch(cell):
        month, day, year = map(int, match.group(3, 1, 4) if day_first else match.group(1, 3, 4))
    elif match := _DAY_NAME.fullmatch(cell) or _NAME_DAY.fullmatch(cell):
        month = next((number for number, name in enumerate(MONTHS, 1) if name.startswith(match["month"].title())), 0)
        day, year = int(match["day"]), int(match["year"])
    else:
        return ""
    try:
        return date(year, month, day).isoformat() if 1800 < year < 2200 else ""
    except ValueError:
        return ""
