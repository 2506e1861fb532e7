"""Dates as people type them in a schedule: `2027-04-01`, `4/1`, `Apr 2027`, `令和9年4月上旬`, `Q1 FY27`, `Week 3`."""

import calendar
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

type Unit = Literal["day", "week", "month", "quarter", "half", "year"]

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_ERAS = {"令和": 2018, "r": 2018, "平成": 1988}
_MONTH = "(?P<name>{}|sept)\\.?".format("|".join(f"{name[:3]}(?:{name[3:]})?".lower() for name in MONTHS))
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|'\d\d)"
_ANY_YEAR = r"(?P<year>\d{4}|'?\d\d)"
_JAPANESE_YEAR = r"(?P<year>\d{4}|'?\d\d)年(?P<fiscal>度)? ?"
_FISCAL_YEAR = r"(?P<fiscal>fy) ?(?P<year>\d{4}|'?\d\d)(?:/\d\d)?"
_PART = r"(?:q(?P<quarter>[1-4])|第?(?P<quarter_>[1-4])(?:q|四半期)|h(?P<half>[12])|(?P<half_>[12]h|[上下]半?期))"
_COUNTED: dict[Unit, str] = {
    "day": r"(?:day|d) ?(\d+)|(\d+)日目",
    "week": r"(?:week|wk|w)\.? ?(\d+)|第?(\d+)週目?",
    "month": r"(?:month|m) ?(\d+)|(\d+)[かカヶケヵ箇]?月目",
    "year": r"(?:year|y) ?(\d\d?)|(\d\d?)年目",
}
_LENGTHS: dict[Unit, str] = {
    "day": "days?|d|日間",
    "week": "weeks?|wks?|w|週間",
    "month": "months?|mos?|[かカヶケヵ箇]月間?",
    "year": "years?|年間",
}
# The days of a month that a word stands for.
_DAYS = {
    **dict.fromkeys(("上旬", "初旬", "early"), (1, 10)),
    **dict.fromkeys(("中旬", "半ば", "mid"), (11, 20)),
    **dict.fromkeys(("下旬", "late"), (21, 31)),
    **dict.fromkeys(("初", "初め", "頭", "start of", "beginning of"), (1, 1)),
    **dict.fromkeys(("末", "末日", "end", "end of"), (31, 31)),
    **{"前半": (1, 15), "後半": (16, 31)},
    **{f"{nth}{n}週{th}": (7 * n - 6, 7 * n) for n in range(1, 6) for nth in ("第", "") for th in ("目", "")},
}
_WORD = f"(?P<word>{'|'.join(_DAYS)})"
_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d{1,2})(?:[-/.](?P<day>\d{1,2})(?:[t ]\d\d?:\d\d.*)?)?\.?",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)?",
        r"(?P<month>\d{1,2})[-/.](?P<year>\d{4})",
        rf"(?:{_JAPANESE_YEAR}|(?P<year_>\d{{4}})[-/. ])?"
        rf"(?P<month>\d{{1,2}})月 ?(?:(?P<day>\d{{1,2}})日?|{_WORD})?",
        rf"(?:{_JAPANESE_YEAR}|(?P<year_>\d{{4}})[-/.])?(?P<month>\d{{1,2}})/?{_WORD}",
        rf"{_JAPANESE_YEAR}(?P<month>\d{{1,2}})/(?P<day>\d{{1,2}})",
        rf"(?:{_WORD}[- ])?{_MONTH}"
        rf"(?:,? ?{_YEAR}|[-/](?P<year_>\d{{4}}|\d\d)| (?P<fiscal>fy)(?P<year__>\d{{4}}|\d\d))?",
        rf"{_MONTH} ?{_DAY}(?:,? {_ANY_YEAR})?",
        rf"{_DAY}[- .]*(?:of )?{_MONTH}(?:[-, ]+{_ANY_YEAR})?",
        rf"(?P<year>\d{{4}})[- ]{_MONTH}(?:[- ]{_DAY})?",
        rf"{_PART}(?:[-/, ]*(?:(?P<fiscal>fy)|cy)? ?{_ANY_YEAR}(?:/\d\d)?)?",
        rf"(?:(?P<fiscal>fy)|cy)? ?{_ANY_YEAR}(?:年(?P<fiscal_>度)?)?[-/ ]*{_PART}",
        rf"(?:{_FISCAL_YEAR}|(?P<year_>\d{{4}}|\d\d(?=年度))(?:年(?P<fiscal_>度)?)?)末?",
    )
]
_NUMERIC = re.compile(r"(\d{1,2})([-/.])(\d{1,2})(?:\2(\d{4}|\d\d?)?)?")
_ASIDES = re.compile(
    r"\((?:[月火水木金土日祝・]+|予定|予|仮|目標|見込み?|planned|target|[a-z]{3})\)"
    r"|^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? "
    r"|^(?:by|from|until|w/c|week of) |(?:頃|ごろ|まで|から|以降|予定|[~〜])$|^[~〜]"
)


@dataclass(frozen=True)
class Date:
    """What a cell says, before the schedule around it settles what it leaves open."""

    unit: Unit
    number: int = 1
    """Its month, quarter or half of the year; or, if it is `counted` from the start, which day, week, month or year."""
    year: int | None = None
    days: tuple[int, int] | None = None
    """The first and last day within its month."""
    is_fiscal: bool = False
    is_counted: bool = False
    years_on: int = 0
    """1 for `翌年3月`."""


def read_date(text: str, *, is_day_first: bool = False, is_year_first: bool = False) -> Date | None:
    """The two flags say how to read `1/4` and `27/4/1`."""
    text = normal(text)
    text, is_next_year = re.subn(r"^(?:翌年?度?|来年度?|next )", "", text)
    text = re.sub(r"^(令和|平成|r(?=\d)) ?(\d{1,2}|元)", _western_year, text)
    for unit, pattern in _COUNTED.items():
        if counted := re.fullmatch(pattern, text):
            number = int((counted[1] or counted[2])[:5])
            return Date(unit, number, is_counted=True) if number < 2000 else None
    if week := re.fullmatch(r"(\d{4})[- ]?w(\d\d?)", text):
        return Date("week", int(week[2]), int(week[1])) if 0 < int(week[2]) <= 53 else None
    if numeric := _NUMERIC.fullmatch(text):
        fields = _numeric_fields(numeric, is_day_first or (numeric[2] == "." and not is_year_first), is_year_first)
    elif match := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None):
        fields = {name.rstrip("_"): value for name, value in match.groupdict().items() if value}
    else:
        return None
    date = _date(fields)
    return date and replace(date, years_on=is_next_year)


def read_length(text: str) -> tuple[int, Unit] | None:
    """`3 weeks` or `2か月`, typed in place of an end."""
    for unit, pattern in _LENGTHS.items():
        if match := re.fullmatch(rf"\+?([1-9]\d{{0,2}}) ?(?:{pattern})", normal(text)):
            return int(match[1]), unit
    return None


def day_and_month(text: str) -> tuple[int, int] | None:
    """The first two numbers of a date that does not say which is the month."""
    match = _NUMERIC.fullmatch(normal(text))
    return (int(match[1]), int(match[3])) if match else None


def normal(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text[:80]).lower().replace("’", "'").split())
    text = re.sub("[‐‑–−]", "-", re.sub(r"(?<=[月日])中$", "", text))
    return _ASIDES.sub("", text).strip()


def _western_year(era: re.Match[str]) -> str:
    return str(_ERAS[era[1]] + (1 if era[2] == "元" else int(era[2])))


def _numeric_fields(match: re.Match[str], is_day_first: bool, is_year_first: bool) -> dict[str, str]:
    first, second, third = match[1], match[3], match[4]
    if is_year_first and len(first) == 2 and (len(third) <= 2 if third else int(first) > 12):
        return {"year": first, "month": second, **({"day": third} if third else {})}
    day, month = (first, second) if is_day_first else (second, first)
    return {"day": day, "month": month, **({"year": third} if third else {})}


def _date(fields: dict[str, str]) -> Date | None:
    year = int(fields["year"].lstrip("'")) if "year" in fields else None
    year = year + 2000 if year is not None and year < 100 else year
    if year is not None and not 1900 <= year <= 2200:
        return None
    date = Date("year", year=year, is_fiscal="fiscal" in fields)
    if "quarter" in fields:
        return replace(date, unit="quarter", number=int(fields["quarter"]))
    if half := fields.get("half"):
        return replace(date, unit="half", number=1 if half[0] in "1上" else 2, is_fiscal=date.is_fiscal or "期" in half)
    if "name" in fields:
        month = [name[:3].lower() for name in MONTHS].index(fields["name"][:3]) + 1
    elif "month" in fields:
        month = int(fields["month"])
    else:
        return date
    if not 1 <= month <= 12:
        return None
    if "day" not in fields:
        return replace(date, unit="month", number=month, days=_DAYS.get(fields.get("word", "")))
    day = int(fields["day"])
    # Any year may be a leap year until it is known.
    is_real = 1 <= day <= calendar.monthrange(2000 if year is None or date.is_fiscal else year, month)[1]
    return replace(date, unit="day", number=month, days=(day, day)) if is_real else None
