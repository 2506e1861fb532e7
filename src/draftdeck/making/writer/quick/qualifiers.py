"""The words around a figure that change what it means: "about", "more than", "a year", "in the first year"."""

import re
from collections.abc import Sequence

from draftdeck.text import CURRENCIES, Quantity
from draftdeck.text.rates import INTERVALS

_HEDGE = re.compile(
    r"(?:\b(?:about|around|roughly|approx(?:imately|\.)?|nearly|almost|(?:not? )?(?:more|less|fewer) than|at least"
    r"|at most|(?<!went )(?<!is )(?<!ed )up to) |(?:^|(?<=: ))(?:over|under|above|below) "
    r"|(?<![契予節解要集制規成条公婚確])約|およそ|ほぼ|最[大低]で?|少なくとも|(?<!\w)[~≈<>≤≥] ?)$",
    re.IGNORECASE,
)
_NO_PLACE_FOR_A_HEDGE = re.compile(r"(?:\b(?:over|under|above|below|some|an?|the) |\w[-–~〜/]|[a-z+])$", re.IGNORECASE)
# How each period is written right after an amount, right before it, and anywhere near it.
_RECURRENCE = {
    period: (
        re.compile(rf" ?(?:(?:an?|per|each|every) |/ ?)(?:{period}|{short}|{kanji})| ?(?:{adverb})"),
        re.compile(rf"(?<![\d前昨来今翌本当]){kanji}[間額]?約?$"),
        re.compile(rf"(?i:{adverb}|(?:per|each|every) {period})|毎{kanji}|(?<!\d){kanji}(?:[間額次]|あたり)"),
    )
    for period, (_, short, kanji, adverb) in INTERVALS.items()
}
_ONCE = re.compile(
    r"(?: (?:in|for) (?:the |its )?)?(?:first year|year (?:one|1)\b)| ?up ?front|one-(?:off|time)|初年度|初期|1年目",
    re.IGNORECASE,
)

ANY_PERIOD = re.compile(r"year|annu|month|week|da(?:y|ily)|hour|/|p\.a\b|(?<![\dかカヶ])[年月週日]", re.IGNORECASE)

type Sighting = tuple[str, Quantity]
"""A clause of the source, and a figure in it."""


def hedge(text: str, figure: Quantity) -> str:
    """Returns the words before a figure that make it inexact, such as "about " or 約."""
    found = _HEDGE.search(text, 0, figure.start)
    return found[0] if found else ""


def recurrence(text: str, figure: Quantity) -> str:
    """Returns "year" for the figure of "$5 a year" or 年500円, and nothing for a plain amount."""
    for period, (after, before, _) in _RECURRENCE.items():
        if after.match(text, figure.end) or before.search(text, 0, figure.start):
            return period
    return ""


def recurrences_named(text: str) -> list[str]:
    """Returns the periods that words such as "annual" and 毎月 name anywhere in a text."""
    return [period for period, (_, _, anywhere) in _RECURRENCE.items() if anywhere.search(text)]


def recurrences_allowed(clause: str, figure: Quantity, passage: str) -> list[str]:
    """Returns the periods at which a source's amount may be said to recur."""
    stated = recurrence(clause, figure)
    return [stated] if stated else recurrences_named(clause if _ONCE.search(clause) else passage)


def qualified(point: str, figure: Quantity, sightings: Sequence[Sighting]) -> str:
    """Returns the point with the "about", "a year" or "in the first year" that the source always gives a figure."""
    before, after = point[: figure.start], point[figure.end :]
    periods = {_period_words(*sighting) for sighting in sightings}
    if len(periods) == 1 and figure.unit in CURRENCIES and not (ANY_PERIOD.search(point) or hedge(point, figure)):
        opening, ending = periods.pop()
        before, after = before + opening, ending + after
    # Without its "from", a change reads as a range.
    is_start = sightings and all(clause.endswith("from ", 0, own.start) for clause, own in sightings)
    if is_start and after.startswith(" to ") and before.endswith(": "):
        before += "from "
    hedges = {hedge(*sighting).lower() for sighting in sightings}
    if len(hedges) == 1 and not hedge(point, figure) and not _NO_PLACE_FOR_A_HEDGE.search(before):
        before += hedges.pop()
    limits = [_ONCE.match(clause, own.end) for clause, own in sightings]
    if (yearly := _RECURRENCE["year"][0].match(after)) and all(limits) and (limit := next(iter(limits), None)):
        rest = after[yearly.end() :]
        after = rest if _ONCE.match(rest) else limit[0] + rest
    return before + point[figure.start : figure.end] + after


def _period_words(text: str, figure: Quantity) -> tuple[str, str]:
    """Returns the words before and after a figure that make it recur."""
    for after, before, _ in _RECURRENCE.values():
        if found := after.match(text, figure.end):
            return "", found[0]
        if found := before.search(text, 0, figure.start):
            return found[0].removesuffix("約"), ""
    return "", ""
