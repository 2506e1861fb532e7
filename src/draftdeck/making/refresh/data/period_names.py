"""Finds the names of periods in a text, and moves one on in the spelling that it has."""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import product

from draftdeck.making.refresh.data.calendars import NO_YEAR, PER_YEAR
from draftdeck.text import DateOrder, FoundPeriod, Period, find_periods, normalise, read_period
from draftdeck.text.calendar_words import MONTH_NAME, MONTHS

_ORDINALS = ("first", "second", "third", "fourth")
_TOKEN = re.compile(rf"\d+(?:st|nd|rd|th)?|(?:{MONTH_NAME})(?![a-z])|{'|'.join(_ORDINALS)}|[上下]", re.IGNORECASE)
_RANGE_JOINT = re.compile(r"(?<=[\d月A-Za-z]) ?[-~〜–] ?(?=\d\d?月|[A-Z])")
_MONTH_IN_CAPITALS = re.compile(rf"\b(?:{MONTH_NAME.upper()})\b")
_MONTH_OF_A_RANGE = re.compile(r"(?<![\d.,])(?:1[0-2]|[1-9])(?=[-~〜–]\d\d?月)")
_WIDE_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")


@lru_cache(maxsize=4096)
def periods_in(text: str) -> tuple[FoundPeriod, ...]:
    """As `find_periods`, but each end of a range such as 4〜9月 or Apr–Sep is a month, since they move apart."""
    plain = _MONTH_IN_CAPITALS.sub(lambda name: name[0].title(), normalise(text))
    found = [
        FoundPeriod(Period(0, int(month[0])), month[0], *month.span()) for month in _MONTH_OF_A_RANGE.finditer(plain)
    ]
    parted = _RANGE_JOINT.sub(lambda joint: "|" * len(joint[0]), plain)
    for one in find_periods(plain):
        is_a_range = one.period.end_month and one.period.grain != "year" and "|" in parted[one.start : one.end]
        for own in find_periods(parted[one.start : one.end]) if is_a_range else [one]:
            offset = one.start if is_a_range else 0
            found.append(own._replace(start=own.start + offset, end=own.end + offset))
    return tuple(sorted((one._replace(text=text[one.start : one.end]) for one in found), key=lambda one: one.start))


def moved_on(period: Period, steps: int, *, by_weeks: bool = False) -> Period:
    """Returns the period so many of its kind later. A day moves by months, and a month's last day stays its last."""
    year = period.year or NO_YEAR + 1
    if period.is_counted:
        is_a_year = period.grain == "year"
        return period._replace(year=period.year + steps) if is_a_year else period._replace(number=period.number + steps)
    if period.grain == "week":
        year, number, _ = (date.fromisocalendar(year, 1, 1) + timedelta(weeks=period.number - 1 + steps)).isocalendar()
        return period._replace(year=period.year and year, number=number)
    if by_weeks and period.grain == "day":
        day = date(year, period.number, 1) + timedelta(weeks=steps, days=period.day - 1)
        return period._replace(year=period.year and day.year, number=day.month, day=day.day)
    years, number = divmod(max(0, period.number - 1) + steps, PER_YEAR.get(period.grain, 12))
    days = monthrange(year + years, number + 1)[1]
    return period._replace(
        year=period.year and period.year + years,
        number=period.number and number + 1,
        day=days if is_month_end(period) else min(period.day, days),
    )


def is_month_end(period: Period) -> bool:
    return period.grain == "day" and period.day >= monthrange(period.year or NO_YEAR + 1, period.number)[1]


def respelled(text: str, old: Period, new: Period, peers: Sequence[str] = ()) -> str | None:
    """Returns a period's name as it reads for another. Each choice of its words and digits is read back to be sure.

    `peers` are other names on the same axis, which show what this one cannot: whether May is short for itself.
    """
    if old[:3] == new[:3]:
        return text
    if text.isdecimal() and old.grain == "month":
        return str(new.number)
    plain = normalise(text)
    tokens = list(_TOKEN.finditer(plain))[:5]
    for choice in product(*(list(dict.fromkeys(_choices(token, old, new, peers))) for token in tokens)):
        name = text
        for token, word in reversed(list(zip(tokens, choice, strict=True))):
            is_wide = text[token.start()] != plain[token.start()]
            name = name[: token.start()] + (word.translate(_WIDE_DIGITS) if is_wide else word) + name[token.end() :]
        readings = (read_period(name, order, is_expected=True) for order in _orders(plain, old))
        if any(read and read[:3] == new[:3] for read in readings):
            return name
    return None


def _orders(text: str, period: Period) -> Iterator[DateOrder]:
    """The orders of day and month in which a name means what it does."""
    orders: tuple[DateOrder, ...] = ("", "mdy", "dmy", "ymd")
    for order in orders:
        if (read := read_period(text, order, is_expected=True)) and read[:3] == period[:3]:
            yield order


def _choices(token: re.Match[str], old: Period, new: Period, peers: Sequence[str]) -> Iterator[str]:
    word = token[0]
    if word in "上下":
        yield "上下"[(new.number - 1) % 2]
    elif word.lower() in _ORDINALS:
        yield _cased(_ORDINALS[(new.number - 1) % 4], word)
    elif not word[0].isdigit():
        names = [word, *(name[0] for peer in peers for name in _TOKEN.finditer(peer) if name[0].isalpha())]
        is_short = any(name.title() not in MONTHS for name in names) or token.string[token.end() :].startswith("-")
        yield _cased(MONTHS[(new.number - 1) % 12][: 3 if is_short else None], word)
    else:
        digits = word.rstrip("stndrhSTNDRH")
        around = token.string[max(0, token.start() - 1) : token.end() + 1]
        is_padded = digits[0] == "0" or (len(digits) == 2 and bool(re.search(r"[-.']", around)))
        is_padded |= len(digits) == 2 and any(re.search(r"(?<!\d)0\d(?!\d)", peer) for peer in (token.string, *peers))
        number = int(digits)
        wanted = [new.number] if number == old.number else []
        wanted += [new.day] if number == old.day else []
        # A year may be that of an era, or a fiscal one that turns in another month than the calendar's.
        for value in (*wanted, number + new.year - old.year, number, number + 1):
            yield f"{value:0{len(digits) if is_padded else 1}}" + (_ending(value) if digits != word else "")


def _cased(word: str, like: str) -> str:
    return word.upper() if like.isupper() else word.lower() if like.islower() else word.title()


def _ending(number: int) -> str:
    return "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
