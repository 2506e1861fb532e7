"""Finds the dates in a point, and the events that they mark."""

import re

from draftdeck.text import FoundPeriod, find_periods, find_quantities

# The patterns run on a copy of the text in which each letter of a date is a \0, and of a bare year a \1.
_DATE = (
    r"(?:(?i:by|from|until|before|after) )?(?:(?i:early |mid-?|late |the |(?:the )?end of ))?\x00++(?:まで|から|以降)?"
    # Without such a mark, 2050 may as well be a count.
    r"|(?:(?i:by|until) |(?<=[IiOo]n )|(?<=\())\x01++|\x01++(?=[:：]| [-–—] )"
)
_TIME_OF_DAY = re.compile(r"(?<![\d.])\d\d?:\d\d(?![\d%])|\d\d? ?[ap]m\b|\d\d?(?:日(?!間)|時(?!間)(?:\d\d?分)?)")
_OPENING = re.compile(rf"(?:(?i:in|on) )?(?P<date>{_DATE})(?:には?|は)?[\s,、:：–—-]*(?:we (?:will )?)?(?P<rest>.+)")
_LATER = re.compile(
    rf"(?:We (?:will )?)?(?P<rest>.+?),?(?: in| on)? \(?(?P<date>{_DATE})\)?(?P<more>,? [a-z].*)?",
)
_BEFORE_NEXT_DATE = re.compile(rf"(?<=[\u4e00-\u9fff])し、(?={_DATE})|、(?={_DATE})|,? and (?=(?:in|on) (?:{_DATE}))")


def date_spans(text: str) -> list[range]:
    """Returns where the text names a date or a time of day."""
    periods = [range(found.start, found.end) for found in find_periods(text, "mdy")]
    return periods + [range(*match.span()) for match in _TIME_OF_DAY.finditer(text)]


def events(point: str) -> list[tuple[str, str]]:
    """Returns each date of a point with what happens then; nothing unless the whole point can be told so."""
    masked = point
    for date in filter(_can_mark_an_event, find_periods(point, "mdy")):
        mark = "\x01" if date.text.isdecimal() else "\x00"
        masked = masked[: date.start] + mark * len(date.text) + masked[date.end :]
    joints = list(_BEFORE_NEXT_DATE.finditer(masked)) if _OPENING.match(masked) else []
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(point)]
    parts = [slice(start, end) for start, end in zip(starts, ends, strict=True)]
    found = [event for part in parts if (event := _event(point[part], masked[part]))]
    return found if len(found) == len(parts) else []


def _can_mark_an_event(date: FoundPeriod) -> bool:
    """`3/4` may be a share, and "FY26", "year 1" and 上期 mostly say which figures are meant."""
    if date.period.grain in ("quarter", "half"):
        return date.text.startswith(("Q", "H"))
    if date.period.grain == "year":
        return date.text.startswith("20")
    return date.period.grain == "week" or not (date.period.is_counted or re.fullmatch(r"\d+/\d+", date.text))


def _event(text: str, masked: str) -> tuple[str, str] | None:
    match = _OPENING.fullmatch(masked) or _LATER.fullmatch(masked)
    if not match:
        return None
    parts = {name: text[slice(*match.span(name))] for name, part in match.groupdict().items() if part}
    words = parts["rest"] + parts.get("more", "")
    # Among other figures, as in "grew from 5 in May to 9", a date marks no event.
    return None if "more" in parts and find_quantities(words.partition(", ")[0]) else (parts["date"], words)
