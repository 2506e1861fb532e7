"""What a schedule's start and end cells say: a period, or a length in place of an end."""

import re
import unicodedata

from draftdeck.text import DateOrder, Grain, Period, read_period, read_quantity

_ASIDES = re.compile(
    r"\((?:[月火水木金土日祝・]+|予定|予|仮|目標|見込み?|planned|target|[a-z]{3})\)"
    r"|^(?:by|from|until|w/c|week of) |(?:頃|ごろ|まで|から|以降|予定|[~〜])$|^[~〜]"
)
_LENGTHS: dict[str, Grain] = {"days": "day", "weeks": "week", "months": "month", "years": "year"}
_SHORT_LENGTHS: dict[str, Grain] = {"d": "day", "w": "week", "mo": "month"}


def normal(text: str) -> str:
    """Without the words that only say which end of a task a date is."""
    text = " ".join(unicodedata.normalize("NFKC", text[:80]).lower().split())
    return _ASIDES.sub("", re.sub("[‐‑–−]", "-", text)).strip()


def read_date(text: str, order: DateOrder) -> Period | None:
    """None too for what has no place on our calendar, such as 第45期, or 2026年3月期, which is named for its end."""
    period = read_period(normal(text), order, is_expected=True)
    if not period or period.end_month or not (period.is_counted or not period.year or 1900 <= period.year <= 2200):
        return None
    return period._replace(time="")


def read_length(text: str) -> tuple[int, Grain] | None:
    """`3 weeks` or `2か月`. `27年` is a year's name."""
    length = read_quantity(normal(text))
    if not length or length.suffix == "年" or length.value % 1 or not 0 < length.value < 1000:
        return None
    grain = _LENGTHS.get(length.unit) or _SHORT_LENGTHS.get(length.suffix)
    return (int(length.value), grain) if grain else None
