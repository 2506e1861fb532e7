"""The parts of which a period's name is made, such as a year, a quarter and a day, and what they come to together."""

import re
from calendar import monthrange
from collections.abc import Iterator
from functools import cache
from typing import Literal

from draftdeck.text.calendar_words import ERA_YEAR, MONTH_NAME, full_year, month_number
from draftdeck.text.periods import IN_A_YEAR, Grain, Period

type DateOrder = Literal["dmy", "mdy", "ymd", ""]
"""How to read `03/04/26`. Empty where it is not known."""
type Parts = dict[str, str]

_APRIL = 4
_MOST_COUNTED = 1999
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "上": 1, "下": 2}
# The days of a month that a word stands for.
_DAYS = {
    **dict.fromkeys(("上旬", "初旬", "early"), (1, 10)),
    **dict.fromkeys(("中旬", "半ば", "mid"), (11, 20)),
    **dict.fromkeys(("下旬", "late"), (21, 31)),
    **dict.fromkeys(("初め", "初", "頭", "start of", "beginning of"), (1, 1)),
    **dict.fromkeys(("末日", "末", "end of", "end"), (31, 31)),
    **{"前半": (1, 15), "後半": (16, 31)},
}
_DAYS_AFTER = f"(?:{'|'.join(word for word in _DAYS if not word.isascii())})(?![めて回期])"
_DAYS_BEFORE = "|".join(word for word in _DAYS if word.isascii())
_WESTERN = r"(?:19|20)\d\d"
_YEAR = rf"(?P<year>{ERA_YEAR}|{_WESTERN}|(?:18|21)\d\d(?=[-/.]\d\d?[-/.]\d|年\d\d?月\d))"
_NAME = rf"(?:{MONTH_NAME})(?![a-z])"
_NTH = "(?:st|nd|rd|th)"
_LAST = r"(?:\d{4}|\d\d?)"
NUMERIC_DATE = rf"\d\d?(?:/\d\d?(?:/{_LAST})?|-\d\d?(?:-{_LAST})?|\.\d\d?(?:\.{_LAST})?)(?![\d月]|[-/.]\d)"
# At each place the first that matches is taken. `terse` marks what is a period only where one is expected.
_PARTS = (
    r"t?(?P<time>\d\d?:\d\d(?::[\d.]+)?)(?: ?(?P<noon>[ap]m))?(?:z|\+\d\d:?\d\d)?",
    rf"(?:fy ?)?(?:{_YEAR}|(?P<year>\d\d))(?:年 ?|[/.])(?P<end>\d\d?)月?(?P<fiscal>期)",
    r"(?P<fiscal>fy) ?(?P<year>\d{4}|\d\d)[/.-](?:\d{4}|\d\d|(?P<end>\d))(?![\dqh])",
    rf"{_YEAR}[-/.] ?(?P<month>0?[1-9]|1[0-2])(?:[-/.月] ?(?P<day>\d\d?)日?)?(?![\dqh]|[-/.]\d)月?",
    rf"(?P<month>\d\d?)[-/.](?P<year>{_WESTERN})(?!\d)",
    rf"(?P<numeric>{NUMERIC_DATE})",
    r"(?:(?P<fiscal>fy|fiscal(?: year)?)|cy) ?'?(?P<year>\d{4}|\d\d)(?!\d)",
    rf"(?P<terse>)(?P<year>{_WESTERN})(?P<month>\d\d)(?P<day>\d\d)?(?!\d)",
    rf"{_YEAR}(?:[-/](?P<until>\d\d)(?!\d)|(?![,.]?\d))(?: ?(?:年(?P<fiscal>度)?|(?P<fiscal>fy)(?! ?\d)))?",
    r"(?P<year>\d\d)(?:年(?P<fiscal>度)|年(?= ?[\d第上下qh])|[-/ ]?(?=[qh]\d))|['’](?P<year>\d\d)(?!\d)",
    r"第(?P<term>\d{1,3})(?P<fiscal>期)",
    r"(?P<nth_year>\d\d?)年目|(?:year|y(?P<terse>)) ?(?P<nth_year>\d\d?)(?!\d)",
    r"(?P<nth_month>\d{1,4})[かカヶケヵ箇]?月目|(?:month|m(?P<terse>)) ?(?P<nth_month>\d{1,4})",
    r"(?P<nth_day>\d{1,4})日目|(?:day|d(?P<terse>)) ?(?P<nth_day>\d{1,4})",
    r"(?:week|wk|w)\.? ?(?P<week>\d{1,4})|第?(?P<week>\d{1,4})(?P<of_month>週)目?(?!間)",
    r"(?:q|quarter )(?P<quarter>[1-4])|第?(?P<quarter>[1-4]) ?(?:q(?![a-z])|四半期)",
    rf"(?:(?P<quarter>[1-4]){_NTH}|(?P<quarter>first|second|third|fourth))[- ]quarter",
    r"h(?P<half>[12])|(?P<half>[12])h|(?P<half>first|second)[- ]half|(?P<half>[上下])半?期",
    r"(?P<month>\d\d?)月?[-~〜–](?P<last>\d\d?)月期?",
    rf"(?P<month>\d\d?)(?:月(?: ?(?P<day>\d\d?)日)?|/?(?={_DAYS_AFTER}))",
    rf"(?:(?P<day>\d\d?){_NTH}?[-. ]*(?:of )?)?(?P<name>{_NAME})",
    rf"(?P<days>{_DAYS_AFTER}|(?:{_DAYS_BEFORE})(?=[- ]{_NAME}))",
    r"(?P<next>翌年?度?|来年度?|next(?= ))",
    rf"(?P<bare>\d\d?)(?P<nth>{_NTH})?(?![\d%]|[.,]\d{{1,3}}(?!\d))",
)
_CELL_JOINT = re.compile(r"[ ,./_()–-]*")
_PROSE_JOINT = re.compile(r",? (?![-–])|[-–/]|(?<=\b[A-Za-z]{3})(?<!May)\. |")


@cache
def any_part() -> re.Pattern[str]:
    """Several parts have a group of one name, which a pattern may not, so each gets a number."""
    pieces = re.split(r"(?<=\(\?P<)(\w+)", "|".join(_PARTS))
    named = (f"{piece}{index:03}" if index % 2 else piece for index, piece in enumerate(pieces))
    return re.compile("".join(named), re.IGNORECASE | re.ASCII)


def parts_from(text: str, position: int, *, in_prose: bool) -> Iterator[tuple[Parts, int]]:
    """Yields the parts so far and where they end, for each further part that can belong to the same period."""
    parts: Parts = {}
    joint = ""
    while match := any_part().match(text, position):
        found = {name[:-3]: value.lower() for name, value in match.groupdict().items() if value is not None}
        found = _in_context(found, parts, joint, in_prose=in_prose)
        if not found or (found.keys() & parts.keys()) - {"fiscal"}:
            return
        parts = found | parts
        yield parts, match.end()
        joint = between[0] if (between := (_PROSE_JOINT if in_prose else _CELL_JOINT).match(text, match.end())) else ""
        position = match.end() + len(joint)


def _in_context(found: Parts, before: Parts, joint: str, *, in_prose: bool) -> Parts:
    """A number after a month is its day or its year, and a month after a month ends a range."""
    if "name" in found:
        is_last = "name" in before and "day" not in found and joint.strip() in ("-", "–")
        return {"last": found["name"]} if is_last else found | {"month": found["name"]}
    if "of_month" in found and "month" in before:
        return {"week_of_month": found["week"]}
    if not (bare := found.get("bare")):
        return found
    can_be_year = len(bare) == 2 and "nth" not in found and "year" not in before
    can_be_day = "day" not in before and ("name" in before or ("month" in before and not in_prose))
    if can_be_day and "," not in joint and not (can_be_year and joint in ("-", "/")):
        return {"day": bare}
    is_attached = not in_prose or " " not in joint
    return {"year": bare} if can_be_year and is_attached and before.keys() & {"name", "quarter", "half"} else {}


def assembled(parts: Parts, order: DateOrder, *, is_expected: bool) -> Period | None:
    """Returns the period that the parts name, if they name one."""
    if "terse" in parts and not is_expected:
        return None
    if numeric := parts.get("numeric"):
        fields = _numeric_fields(numeric, "mdy" if "year" in parts else order, is_expected=is_expected)
        if not fields or fields.keys() & parts.keys():
            return None
        parts = parts | fields
    year = full_year(parts["year"]) if "year" in parts else int(parts.get("term") or parts.get("nth_year") or 0)
    if "until" in parts and int(parts["until"]) != (year + 1) % 100:
        return None
    period = Period(
        year,
        0,
        grain="year",
        is_fiscal=bool(parts.keys() & {"fiscal", "until"}) or parts.get("half") in ("上", "下"),
        end_month=int(parts.get("end", 0)),
        years_on=int("next" in parts),
    )
    within = [name for name in ("month", "quarter", "half", "week", "nth_month", "nth_day") if name in parts]
    if len(within) > 1 or period.end_month > 12 or len(parts.keys() & {"year", "term", "nth_year"}) > 1:
        return None
    if within == ["month"]:
        return _in_months(period, parts, is_expected=is_expected)
    if "time" in parts or parts.get("days", "末") != "末":
        return None
    if not within:
        return period._replace(is_counted="nth_year" in parts) if year else None
    grain: Grain = next(grain for grain in IN_A_YEAR if within[0].endswith(grain))
    number, is_counted = _number(parts[within[0]]), grain in ("day", "week", "month") and not year
    if not (0 <= number <= _MOST_COUNTED if is_counted else 1 <= number <= IN_A_YEAR[grain] and grain != "day"):
        return None
    return period._replace(number=number, grain=grain, is_counted=is_counted)


def _in_months(period: Period, parts: Parts, *, is_expected: bool) -> Period | None:
    month, day = _number(parts["month"]), int(parts.get("day", 0))
    # A 年度 starts in April. Which months open any other fiscal year is the company's own choice.
    if not 1 <= month <= 12 or (period.is_fiscal and parts.get("fiscal") != "度" and not is_expected):
        return None
    year = period.year + (period.is_fiscal and month < _APRIL)
    if "last" in parts:
        last = _number(parts["last"])
        if (months := (last - month) % 12 + 1) not in (3, 6) or last > 12 or "day" in parts:
            return None
        # The calendar's quarter or half in which the months start, which keeps them in order.
        number = (month - 1) // months + 1
        return Period(year, number, grain="quarter" if months == 3 else "half", end_month=last)
    period = period._replace(year=year, number=month, grain="month")
    if "day" in parts:
        # Any year may be a leap year until it is known.
        is_real = 1 <= day <= monthrange(year if year > 1000 else 2000, month)[1]
        return period._replace(day=day, time=_clock(parts), grain="day", days=(day, day)) if is_real else None
    if "week_of_month" in parts:
        week = int(parts["week_of_month"])
        return period._replace(days=(7 * week - 6, 7 * week)) if 1 <= week <= 5 else None
    return None if "time" in parts else period._replace(days=_DAYS.get(parts.get("days", ""), ()))


def _numeric_fields(date: str, order: DateOrder, *, is_expected: bool) -> Parts:
    first, second, *rest = re.split("[-/.]", date)
    third = "".join(rest)
    if order == "ymd" and len(first) == 2 and (len(third) <= 2 if third else int(first) > 12):
        return {"year": first, "month": second} | ({"day": third} if third else {})
    # 1-4 may be a range and 1.4 a number, and 26/11/05 may as well start with its year.
    is_clear = len(third) == 4 or (len(third) == 2 and int(first) <= 12) or (not third and "/" in date)
    if not (is_clear or is_expected):
        return {}
    is_day_first = order == "dmy" or ("." in date and (order != "ymd" or len(third) == 4))
    if third and not order and not is_day_first:
        if int(first) != int(second) and max(int(first), int(second)) <= 12:
            return {}
        is_day_first = int(first) > 12
    day, month = (first, second) if is_day_first else (second, first)
    return {"day": day, "month": month} | ({"year": third} if third else {})


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else _ORDINALS.get(text) or month_number(text)


def _clock(parts: Parts) -> str:
    if "time" not in parts:
        return ""
    hour, rest = parts["time"].split(":", 1)
    hours = int(hour) % 12 + (12 if parts["noon"] == "pm" else 0) if "noon" in parts else int(hour)
    return f"{hours:02}:{rest}"
