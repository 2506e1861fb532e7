"""Reads periods in cells and finds them in prose: `2026/11`, `Q1 FY26`, `令和8年4月上旬`, `Week 3`."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from draftdeck.text.calendar_words import MONTH
from draftdeck.text.characters import folded, normalise
from draftdeck.text.period_grammar import NUMERIC_DATE, DateOrder, any_part, assembled, parts_from
from draftdeck.text.periods import Period, time_order

_LONGEST_LABEL = 48
_ISO_DAY = re.compile(r"((?:19|20)\d\d)[-/](0?[1-9]|1[0-2])[-/](0?[1-9]|1\d|2[0-8])(?:[ T](\d\d:[\d:.]+)Z?)?", re.A)
_NUMERIC = re.compile(NUMERIC_DATE, re.ASCII)
_YEARS_BY_NAME = re.compile(
    "(前々期|前々年度?|一昨年度?)"
    "|(前期|前年度?|昨年度?|前(?:連結会計|事業)年度|(?:last|prior|previous) year)"
    "|(当期|今期|[当今本]年度?|当(?:連結会計|事業)年度|(?:this|current) year)"
    "|(来期|次期|翌期|[来翌次]年度?|next year)"
)
_REMARK = re.compile(
    r"\([^\d()]*\)|[*※†]\d?|実績|予想|予算|予定|計画|見込み?|見通し|目標|通期|(?<=[期年度])末|時点|現在|(?<=月)[度分]"
    r"|(?<=[月日])中$|\b(?:actuals?|plan|budget|forecast|target|est(?:imated?)?)\b|(?<=\d)[aefp]$"
    r"|^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? "
)
_DASHES = str.maketrans("‐‑−", "---")
# In a sentence these are more often a number, a code, a version, a length of time or a word.
_UNCLEAR = re.compile(r"\d+\.\d+(?:\.\d\d)?|[RHSrhs] ?\d\d+|[Rr] ?\d|\d[hq]|\d+週|[Ww]\.? \d+|\d+/?[末初頭前後半].*")
_JOINED_BEFORE = re.compile(r"(?<=[A-Za-z\d$¥€£#])[A-Za-z\d]|(?<=\d[.,])\d")
_JOINED_AFTER = re.compile(r"(?<=[A-Za-z\d])[A-Za-z\d%]")
_COUNTS_SOMETHING = re.compile(r"[ァ-ヶ一-鿿]")


class FoundPeriod(NamedTuple):
    """A period, and where a text names it."""

    period: Period
    text: str
    start: int
    end: int


def read_period(label: str, order: DateOrder = "", *, is_expected: bool = False) -> Period | None:
    """Returns the period that a label names. None if it holds more, as `July North` does, or may be either of two.

    Where a period `is_expected`, as in a schedule, `M3` and `20260401` are read too, and FY starts in April.
    """
    if iso := _ISO_DAY.fullmatch(label):
        day = int(iso[3])
        return Period(int(iso[1]), int(iso[2]), day, iso[4] or "", "day", (day, day))
    if len(label) > _LONGEST_LABEL:
        return None
    text = " ".join(unicodedata.normalize("NFKC", label).lower().translate(_DASHES).split())
    text = _REMARK.sub("", text).strip(" ,./_()-")
    if named := _YEARS_BY_NAME.fullmatch(text):
        return Period(named.lastindex or 0, 0, grain="year")
    whole = next((parts for parts, end in parts_from(text, 0, in_prose=False) if end == len(text)), None)
    return assembled(whole, order, is_expected=is_expected) if whole else None


def read_periods(labels: Sequence[str], pause: Callable[[], None] = lambda: None) -> list[Period | None]:
    """Returns each label's period. `03/04/2026` is read as the rest of the column shows, or else not at all."""
    distinct = list(dict.fromkeys(labels))
    order = date_order(distinct)
    dates = [numbers for numbers in map(_numbers, distinct) if len(numbers) == 3]
    # Monthly figures are dated the first of the month.
    if not order and len(dates) > 1:
        order = "dmy" if {date[0] for date in dates} == {1} else "mdy" if {date[1] for date in dates} == {1} else ""
    periods = {}
    for label in distinct:
        pause()
        periods[label] = read_period(label, order)
    return [periods[label] for label in labels]


def date_order(labels: Iterable[str]) -> DateOrder:
    """Returns whether dates such as `25/03/2026` prove that a column has the day or the month first."""
    dates = list(filter(None, map(_numbers, labels)))
    day_first, month_first = (any(date[side] > 12 for date in dates) for side in (0, 1))
    return "" if day_first == month_first else "dmy" if day_first else "mdy"


def find_periods(text: str, order: DateOrder = "") -> list[FoundPeriod]:
    """Returns the periods that a text names, in order. A bare `2026` is among them, though it may be a count."""
    text, found, position = normalise(text), [], 0
    while match := any_part().search(text, position):
        start = match.start()
        if not _JOINED_BEFORE.match(text, start) and (longest := _longest_from(text, start, order)):
            found.append(longest)
            position = longest.end
        else:
            position = start + 1
    return found


def later_of_two(names: Sequence[str]) -> int | None:
    """Returns which is the later of two names that differ only in their period, as `Sales 2024` and `Sales 2025` do."""
    if len(names) != 2:
        return None
    periods = [read_period(name) for name in names]
    if not all(periods):
        found = [own[0] for name in names if len(own := find_periods(name)) == 1]
        if len(found) < 2 or len(set(map(_without, names, found))) > 1:
            return None
        periods = [one.period for one in found]
    order = time_order(periods) if periods[0] != periods[1] else None
    return order[-1] if order else None


def _without(name: str, found: FoundPeriod) -> str:
    return folded(name[: found.start] + name[found.end :])


def _numbers(label: str) -> list[int]:
    date = _NUMERIC.match(label if label.isascii() else normalise(label))
    return list(map(int, re.split("[-/.]", date[0]))) if date else []


def _longest_from(text: str, start: int, order: DateOrder) -> FoundPeriod | None:
    for parts, end in reversed(list(parts_from(text, start, in_prose=True))):
        typed = text[start:end]
        if _UNCLEAR.fullmatch(typed) or _JOINED_AFTER.match(text, end):
            continue
        if typed.isdecimal() and _COUNTS_SOMETHING.match(text, end):
            continue
        if "name" in parts and not MONTH.search(typed):
            continue
        if period := assembled(parts, order, is_expected=False):
            return FoundPeriod(period, typed, start, end)
    return None
