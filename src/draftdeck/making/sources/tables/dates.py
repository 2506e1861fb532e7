"""Gives the whole dates of a column one spelling."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from draftdeck.text import DateOrder, date_order, find_periods
from draftdeck.text.calendar_words import ERA_YEAR

_DATE_HEADING = re.compile(r"(?<!to )(?<!to-)\bdate$|^date\b|^day$|日付|年月日|[始了注品上]日$", re.IGNORECASE)
# Three parts with the year in full: two digits are too open a reading to change what the user typed.
_MAY_BE_WHOLE = re.compile(
    rf"((?:{ERA_YEAR}|\d{{4}})\D{{1,2}}\d\d?\D{{1,2}}\d\d?日?|(?:\d\d?(?:\D\d\d?\D|\D{{4,16}})|\D{{4,11}}\d\d?\D{{1,4}})\d{{4}})"
    r"(?:[ T]0?0:00(?::00)?)?"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")


class AmbiguousDateError(ValueError):
    """A column whose dates can be read with either the day or the month first. Holds one of them."""


def is_whole_date(cell: str) -> bool:
    whole = _MAY_BE_WHOLE.fullmatch(cell)
    return bool(whole and (_iso(whole[1], "dmy") or _iso(whole[1], "mdy")))


def iso_dates(name: str, cells: list[str], pause: Callable[[], None]) -> dict[str, str]:
    """For each date among a column's cells, its spelling as 2026-04-01."""
    # A date that lost its format is Excel's count of days.
    if _DATE_HEADING.search(name) and all(re.fullmatch("(?:3[7-9]|4[0-9]|5[0-4])[0-9]{3}|", cell) for cell in cells):
        return {cell: (date(1899, 12, 30) + timedelta(int(cell))).isoformat() for cell in cells if cell}
    texts = {match.string: match[1] for match in map(_MAY_BE_WHOLE.fullmatch, cells) if match}
    order = date_order(texts.values())
    # Dates with points have the day first, and show that their neighbours do.
    order = order or ("dmy" if any(re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", text) for text in texts.values()) else "")
    spellings = {}
    for cell, text in texts.items():
        pause()
        if spelled := text if _ISO.fullmatch(text) else _iso(text, order):
            spellings[cell] = spelled
        elif not order and _iso(text, "dmy"):
            raise AmbiguousDateError(cell)
    return spellings


def _iso(cell: str, order: DateOrder) -> str:
    """A cell that holds more than a date, such as its weekday or "planned", keeps its words."""
    for period, text, *_ in find_periods(cell.title(), order):
        if len(text) == len(cell) and period.grain == "day" and period.year > 1800 and not period.is_fiscal:
            return f"{period.year}-{period.number:02}-{period.day:02}"
    return ""
