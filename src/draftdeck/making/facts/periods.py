"""Labels such as `2026/11`, `Q1 FY26` and `令和8年4月` as periods, and the order of a column of them."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from draftdeck.text.mentions import MONTHS

type Grain = Literal["day", "week", "month", "quarter", "half", "year"]


class Period(NamedTuple):
    """Periods of one grain that state their year compare in time order."""

    year: int
    """0 where the label has none. A counted year, such as 第45期 or `Year 2`, is its count."""
    number: int
    """Which month, quarter, half or week of the year; for a day, its month; 0 for a whole year."""
    day: int
    time: str
    grain: Grain


_LONGEST_LABEL = 40
_IN_A_YEAR: dict[Grain, int] = {"day": 12, "week": 53, "month": 12, "quarter": 4, "half": 2, "year": 0}
_ERAS = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988, "昭和": 1925, "s": 1925}
_YEARS_BY_NAME = (
    "前々期|前々年度?|一昨年度?",
    "前期|前年度?|昨年度?|前(?:連結会計|事業)年度|(?:last|prior|previous) year",
    "当期|今期|[当今本]年度?|当(?:連結会計|事業)年度|(?:this|current) year",
    "来期|次期|翌期|[来翌次]年度?|next year",
)
_MONTH_NAMES = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_MONTH_NAME = rf"(?<![a-z])(?:{'|'.join(_MONTH_NAMES)})(?![a-z])\.?"
_ISO_DAY = re.compile(r"((?:19|20)\d\d)[-/](0?[1-9]|1[0-2])[-/](0?[1-9]|[12]\d|3[01])(?:[ T](\d\d:[\d:.]+)Z?)?")
_ERA = re.compile(r"(令和|平成|昭和|^r|^[hs](?=\d\d|\d年)) ?(\d\d?|元)")
_REMARK = re.compile(
    r"\([^\d()]*\)|[*※†]\d?|実績|予想|予算|予定|計画|見込み?|見通し|目標|通期|末|時点|現在|(?<=月)[度分]"
    r"|\b(?:actuals?|plan|budget|forecast|target|est(?:imated?)?)\b|(?<=\d)[aefp]$"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2((?:19|20)?\d\d)(?![\d/.-])")
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# Each takes its part out of a label, in this order. A label is a period if only punctuation is then left.
_PARTS = tuple(
    re.compile(pattern)
    for pattern in (
        r"t?(?P<time>\d\d?:\d\d(?::[\d.]+)?) ?(?P<noon>[ap]m)?(?:z|\+\d\d:?\d\d)?",
        # The year to March 2026.
        r"(?:fy ?)?(?P<year>\d{4}|\d\d)(?:年 ?\d\d?月|[/.]\d\d?月?)期|fy ?(?P<year_>\d{4}|\d\d)[/.-](?:\d{4}|\d\d?)",
        rf"^{_YEAR}[-/.](?P<month>0?[1-9]|1[0-2])(?:[-/.](?P<day>\d\d?))?(?![\dqh])月?",
        rf"^(?P<month>\d\d?)[-/.]{_YEAR}$",
        r"^(?P<month>\d\d?)/(?P<day>\d\d?)$",
        r"(?:fy|cy|fiscal(?: year)?) ?'?(?P<year>\d{4}|\d\d)(?!\d)",
        rf"(?<![\d.]){_YEAR}(?:[-/]\d\d$|(?![\d,.]?\d)(?: ?(?:年度?|fy))?)",
        r"(?<!\d)(?P<year>\d\d)(?:年度|年(?= ?[\d第上下]))|'(?P<year_>\d\d)(?!\d)",
        r"第(?P<count>\d+)期|(?P<count_>\d+)年目|\byear (?P<count__>\d\d?)\b",
        r"q(?P<quarter>[1-4])(?:[ /-]?(?P<year>\d\d))?(?!\d)|第?(?P<quarter_>[1-4]) ?(?:q|四半期)(?P<year_>\d\d)?",
        r"(?:quarter (?P<quarter>[1-4])|(?P<quarter_>[1-4])(?:st|nd|rd|th) quarter)",
        r"h(?P<half>[12])(?:[ /-](?P<year>\d\d))?(?!\d)|(?P<half_>[12])h(?P<year_>\d\d)?|(?P<half__>[上下])半?期",
        r"\b(?:week|wk|w) ?(?P<week>\d\d?)|第?(?P<week_>\d\d?)週目?",
        r"(?P<first>\d\d?)月?[-~〜–](?P<last>\d\d?)月期?",
        rf"(?P<first>{_MONTH_NAME}) ?[-–] ?(?P<last>{_MONTH_NAME})",
        r"(?P<month>\d\d?)月(?: ?(?P<day>\d\d?)日)?",
        rf"(?:{_DAY}[ -])?(?P<month>{_MONTH_NAME})(?:-(?P<year>\d\d)\b| (?P<day_>\d\d?)(?:st|nd|rd|th)?\b)?",
    )
)


def read_period(label: str) -> Period | None:
    """Returns the period that a label names. None if it holds more, as `July North` does, or may be either of two."""
    readings = {_read(label, day_first) for day_first in (False, True)} - {None}
    return readings.pop() if len(readings) == 1 else None


def read_periods(labels: Sequence[str], pause: Callable[[], None] = lambda: None) -> list[Period | None]:
    """Returns each label's period. `03/04/2026` is read as the rest of the column shows, or else not at all."""
    distinct = list(dict.fromkeys(labels))
    year_last = [match for label in distinct if (match := _YEAR_LAST.match(label))]
    firsts, seconds = ({int(match[group]) for match in year_last} for group in (1, 3))
    if max(firsts | seconds, default=0) > 12:
        day_first, month_first = max(firsts) > 12, max(seconds) > 12
    else:  # Monthly figures are dated the first of the month.
        day_first, month_first = firsts == {1}, seconds == {1}
    periods = {}
    for label in distinct:
        pause()
        periods[label] = read_period(label) if year_last and day_first == month_first else _read(label, day_first)
    return [periods[label] for label in labels]


def time_order(periods: Sequence[Period | None]) -> list[int] | None:
    """Returns the indexes from earliest to latest; None unless all are periods of one grain that can be ordered."""
    known = [period for period in periods if period]
    if len(known) < len(periods) or len({period.grain for period in known}) != 1:
        return None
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
            step, length = period.number - dated[-1].number, _IN_A_YEAR[period.grain]
            period = period._replace(year=dated[-1].year + (2 * step <= -length) - (2 * step > length))
        dated.append(period)
    return dated


def _round_the_year(periods: list[Period]) -> list[Period]:
    """Orders periods that state no year, and may run over its end as April to March does."""
    length = _IN_A_YEAR[periods[0].grain]

    def gap(earlier: Period, later: Period) -> int:
        return later.number - earlier.number + (length if later < earlier else 0)

    for run in (periods, periods[::-1]):
        turns = [gap(earlier, later) for earlier, later in pairwise(run) if later < earlier]
        if not turns or (len(turns) == 1 and 2 * turns[0] <= length and run[-1] < run[0]):
            return run
    ordered = sorted(periods)
    start = max(range(len(ordered)), key=lambda index: gap(ordered[index - 1], ordered[index]))
    return ordered[start:] + ordered[:start]


def _read(label: str, day_first: bool) -> Period | None:
    if iso := _ISO_DAY.fullmatch(label):
        return Period(int(iso[1]), int(iso[2]), int(iso[3]), iso[4] or "", "day")
    if len(label) > _LONGEST_LABEL:
        return None
    text = _REMARK.sub("", unicodedata.normalize("NFKC", label).lower().replace("’", "'")).strip()
    for count, names in enumerate(_YEARS_BY_NAME, 1):
        if re.fullmatch(names, text):
            return Period(count, 0, 0, "", "year")
    text = _ERA.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), text)
    if date := _YEAR_LAST.match(text):
        if len(date[4]) == 2 and int(date[1]) > 12:  # 26/11/05 may as well start with its year.
            return None
        month, day = (date[3], date[1]) if day_first or date[2] == "." else (date[1], date[3])
        text = f"{_full_year(date[4])}-{month}-{day}{text[date.end() :]}"
    # A 年度 starts in April, so its first three months of the calendar fall in the next year.
    text = re.sub(r"(\d{4})年度 ?(?=0?[1-3]月)", lambda fiscal: f"{int(fiscal[1]) + 1}年", text)
    # Which months open any other fiscal year is the company's own choice.
    if re.search(rf"fy.*(?:{_MONTH_NAME}|\d月(?!期))|{_MONTH_NAME}.*fy|期.*\d月", text):
        return None
    parts: dict[str, str] = {}
    for pattern in _PARTS:
        if match := pattern.search(text):
            found = {name.rstrip("_"): value for name, value in match.groupdict().items() if value}
            if found.keys() & parts.keys():
                return None
            parts |= found
            text = f"{text[: match.start()]} {text[match.end() :]}".strip()
    return None if text.strip(" ,./-_()") else _assembled(parts)


def _assembled(parts: dict[str, str]) -> Period | None:
    year = _full_year(parts["year"]) if "year" in parts else int(parts.get("count", 0))
    if "first" in parts:
        first, last = _number(parts.pop("first")), _number(parts["last"])
        # The calendar's quarter or half in which the months start, which keeps them in order.
        if (months := (last - first) % 12 + 1) not in (3, 6):
            return None
        parts["quarter" if months == 3 else "half"] = str((first - 1) // months + 1)
    within: list[Grain] = [grain for grain in _IN_A_YEAR if grain in parts and grain not in ("day", "year")]
    if not within:
        return Period(year, 0, 0, "", "year") if year and "time" not in parts else None
    grain, number, day = within[0], _number(parts[within[0]]), int(parts.get("day", 0))
    if len(within) > 1 or not 1 <= number <= _IN_A_YEAR[grain] or day > 31:
        return None
    return Period(year, number, day, _clock(parts), "day" if day else grain)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else {"上": 1, "下": 2}.get(text) or _MONTH_NAMES[text.rstrip(".")]


def _full_year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 70 else 1900)


def _clock(parts: dict[str, str]) -> str:
    if "time" not in parts:
        return ""
    hour, rest = parts["time"].split(":", 1)
    hours = int(hour) % 12 + 12 * (parts["noon"] == "pm") if "noon" in parts else int(hour)
    return f"{hours:02}:{rest}"
