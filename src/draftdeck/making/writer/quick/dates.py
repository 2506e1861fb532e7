"""Finds the dates in a point, and the events that they mark."""

import re

from draftdeck.text.mentions import MONTH, mentions

_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_YEAR = r"20\d\d(?![\d,.]?\d)"
_DATE = (
    rf"(?:(?i:by|from|until|before|after) )?(?:(?i:early |mid-?|late |(?:the )?end of ))?"
    rf"(?:(?:{_DAY} (?:of )?)?{MONTH.pattern}(?:\.? {_DAY}(?![%,.]\d|%))?(?:,? \d{{4}})?|[QH][1-4](?: \d{{4}})?"
    rf"|(?i:week) \d+|{_YEAR}[-/.]\d\d?[-/.]\d\d?)"
    r"|(?:(?:\d{4}|(?:令和|平成)\d\d?)年度?)?\d{1,2}月(?:\d{1,2}日)?(?:末|[上中下]旬)?(?:まで|から|以降)?"
    rf"|{_YEAR}年度?(?:まで)?"
    # Without such a mark, 2050 may as well be a count.
    rf"|(?:(?i:by|until) |(?<=[IiOo]n )|(?<=\()){_YEAR}|{_YEAR}(?=[:：]| [-–—] )"
)
_NAMES_A_TIME = re.compile(
    rf"{_DATE}|(?<![\d.])(?:\d{{1,4}}(?:/\d\d?){{1,2}}|\d\d?:\d\d|\d{{4}}-\d\d)(?![\d%])|\d\d? ?[ap]m\b"
    r"|\d\d?(?:日(?!間)|時(?!間)(?:\d\d?分)?)|(?:令和|平成|昭和)\d\d?年|(?:19|20)\d\d(?:年|(?![\d.,]?\d|[^\W_a-z]))"
)
_OPENING = re.compile(rf"(?:(?i:in|on) )?(?P<date>{_DATE})(?:には?|は)?[\s,、:：–—-]*(?:we (?:will )?)?(?P<rest>.+)")
_LATER = re.compile(
    rf"(?:We (?:will )?)?(?P<rest>.+?),?(?: in| on)? \(?(?P<date>{_DATE})\)?(?P<more>,? [a-z].*)?",
)
_BEFORE_NEXT_DATE = re.compile(rf"(?<=[\u4e00-\u9fff])し、(?={_DATE})|、(?={_DATE})|,? and (?=(?:in|on) (?:{_DATE}))")


def date_spans(text: str) -> list[range]:
    """Returns where the text names a date or a time of day."""
    return [range(*match.span()) for match in _NAMES_A_TIME.finditer(text)]


def events(point: str) -> list[tuple[str, str]]:
    """Returns each date of a point with what happens then; nothing unless the whole point can be told so."""
    parts = _BEFORE_NEXT_DATE.split(point) if _OPENING.match(point) else [point]
    found = [event for part in parts if (event := _event(part))]
    return found if len(found) == len(parts) else []


def _event(text: str) -> tuple[str, str] | None:
    if opening := _OPENING.fullmatch(text):
        return opening["date"], opening["rest"]
    later = _LATER.fullmatch(text)
    # Among other figures, as in "grew from 5 in May to 9", a date marks no event.
    if not later or (later["more"] and mentions(later["rest"] + later["more"])):
        return None
    return later["date"], later["rest"] + (later["more"] or "")
