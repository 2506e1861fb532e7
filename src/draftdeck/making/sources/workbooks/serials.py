"""Dates and durations in ISO form as the numbers that Excel stores for them."""

import re
from datetime import datetime, timedelta

_EPOCH = datetime(1899, 12, 30)
_DURATION = re.compile(r"(-?)P(?:(\d{1,9})D)?T?(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9}(?:\.\d{1,12})?)S)?")
_SECONDS = (86_400, 3600, 60, 1)


def serial(value: str) -> str | None:
    if duration := _DURATION.fullmatch(value):
        seconds = sum(float(count or 0) * unit for count, unit in zip(duration.groups()[1:], _SECONDS, strict=True))
        return f"{duration[1]}{seconds / _SECONDS[0]!r}"
    try:
        days = (datetime.fromisoformat(value).replace(tzinfo=None) - _EPOCH) / timedelta(days=1)
    except ValueError:
        return None
    # Excel counts a 29 February 1900.
    return repr(days - 1 if 1 <= days < 61 else days).removesuffix(".0")


def usual_code(value: str) -> str:
    """The format for such a value in a cell that has none."""
    if "P" in value[:2]:
        return "[h]:mm:ss"
    return "y/m/d h:mm" if re.search("T.*[1-9]", value) else "y/m/d"
