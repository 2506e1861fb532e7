"""Reads a point as a KPI tile: its figure large, and its words beneath."""

import math
import re
from itertools import pairwise

from draftdeck.deck import Entry, escape
from draftdeck.making.writer.quick.dates import date_spans
from draftdeck.making.writer.quick.qualifiers import hedge
from draftdeck.making.writer.quick.words import capitalised
from draftdeck.text import CURRENCIES, Quantity, find_quantities, normalise
from draftdeck.text.measures import ems

_CHANGE = re.compile(r"(?:\w{1,2} ?)?(?:から|→)\s*| (?:\w+ )?(?:in \w+ )?to ")
_RANGE = re.compile("[-–~〜]")
_STEP_BEFORE = re.compile(r"\b(?:up|down|by|rose|fell|grew|(?:in|de)creased|dropped) $", re.IGNORECASE)
_COUNTER = re.compile(
    r"[増減個本名人件台回社倍点]| out of \d+(?:[,.]\d+)*(?: [mb]illion)?|/\w+| ?(?:points|times|cents)\b"
)
_BOUND = re.compile(r"以[上下内]|未満|程度|ほど|前後|[超弱強](?![\u4e00-\u9fff])|\+| or (?:more|less|fewer|so)\b")
_NAME_BEFORE = re.compile(r"(?:[A-Za-z第#]-?|\b[A-Z]{2,} |\w [A-Z][a-z]+ |(?i:phase|step|version|line|no\.) )$")
_NO_AMOUNT_BEFORE = re.compile(r" ?(?:号|回あたり|(?:st|nd|rd|th)\b)|\.\d")
_CLAUSE_END = re.compile(r", (?:and |but )?|、")
_PREPOSITION_LAST = re.compile(r"\b(?:to|at|of|by|for|from|over|under|above|below|worth|only|up|down|is|was|are|were)$")
_COLON_IN_JAPANESE = re.compile(r"(?<=[\u3040-\u9fff]): ?")
_TILE_TEXT_EMS = 70
_SUBJECT_WORDS = 3
_LEAST_TELLING_COUNT = 100


def tiles(point: str) -> list[Entry]:
    """Returns a tile for the point's main figure or for each change that it tells; none if it has no figure."""
    text = normalise(point)
    clauses = _CLAUSE_END.split(text)
    if len(clauses) > 1 and all(map(_change, clauses)):
        return [_tile(capitalised(clause)) for clause in clauses]
    return [_tile(text)] if _amounts(text) and ems(text) <= _TILE_TEXT_EMS else []


def weight(point: str) -> float:
    """How well a point would lead its slide: best with a change or a share, and else by its largest amount."""
    text = normalise(point)
    amounts = _amounts(text)
    if _change(text) or any(figure.unit == "%" for figure in amounts):
        return math.inf
    telling = [one.value for one in amounts if one.unit in CURRENCIES or one.value >= _LEAST_TELLING_COUNT]
    return float(max(telling, default=0))


def _amounts(text: str) -> list[Quantity]:
    """Returns the figures in digits that are no date, year, rank or part of a name."""
    dates = date_spans(text)
    return [
        figure
        for figure in find_quantities(text)
        if figure.unit != "month"
        and re.search(r"\d", figure.text)
        and not any(figure.start in date and figure.end <= date.stop for date in dates)
        and (figure.unit or not _NAME_BEFORE.search(text, 0, figure.start))
        and not _NO_AMOUNT_BEFORE.match(text, figure.end)
    ]


def _main_amount(text: str) -> Quantity:
    """In "The 3 sites cost $8M" the first figure only sets the scene."""

    def is_telling(figure: Quantity) -> bool:
        is_marked = bool(hedge(text, figure)) or text[: figure.start].rstrip().endswith(":")
        return is_marked or figure.unit in {"%", *CURRENCIES} or figure.value >= _LEAST_TELLING_COUNT

    return max(_amounts(text), key=is_telling)


def _change(text: str) -> tuple[Quantity, Quantity] | None:
    for first, last in pairwise(_amounts(text)):
        # In "up 14% to 2 GWh" the first figure is the step, not the start.
        is_a_step = _STEP_BEFORE.search(text, 0, _start(text, first)) or first.unit == "%" != last.unit
        if not is_a_step and _CHANGE.fullmatch(text[first.end : _start(text, last)]):
            return first, last
        if _RANGE.fullmatch(text[first.end : last.start]):
            return first, last
    return None


def _start(text: str, figure: Quantity) -> int:
    """A figure's sign and its "about" are part of it."""
    return figure.start - len(hedge(text, figure) or re.findall(r"[+±]?$", text[: figure.start])[0])


def _tile(text: str) -> Entry:
    first, last = _change(text) or (_main_amount(text),) * 2
    end = last.end
    for ending in (_COUNTER, _BOUND):
        end = found.end() if (found := ending.match(text, end)) else end
    start = _start(text, first)
    before, label, after = text[:start].rstrip(), text[_start(text, last) : end], text[end:]
    if _RANGE.fullmatch(text[first.end : last.start]):
        label = text[start:end]
    elif first is not last:
        # Two rising numbers with no "from" may be a range, as in "3 to 5 days".
        is_told = re.search(r"\bfrom\b|から|→", text.lower()) or first.text.endswith(last.unit or "?")
        is_change = is_told or first.value > last.value
        earlier = text[start : first.end]
        if first.unit == last.unit:
            earlier = re.sub(r"(?<=\d) ?[^\d.,%万億千kKM¼-¾⅓-⅞⁰-⁹²³¹]+$", "", earlier)
        label = earlier + (" → " if is_change else " to ") + label
        before = before.removesuffix(" from")
    if before.endswith(":") and (noun := re.match(r" [a-z]+(?=,|$)", after)):
        label, after = label + noun[0], after[noun.end() :]
    words = _COLON_IN_JAPANESE.sub("：", _rejoined(before, after) or text)
    return Entry(label=escape(label), details=[escape(words)])


def _rejoined(before: str, after: str) -> str:
    """Returns the words around a figure if they read well without it, and otherwise nothing."""
    if not before:
        return after.lstrip(": ") if after.startswith((" ", ":")) else ""
    if (subject := re.fullmatch(r"([^、]+)[はがも]", before)) and re.fullmatch(
        r"[にへ]?(?:(?:[上下]が|[短長]くな)[りった]+|[増減]\w{1,3}|短縮|低下|上昇|拡大)?", after
    ):
        return subject[1]
    is_subject = before.isascii() and len(before.split()) <= _SUBJECT_WORDS and not _PREPOSITION_LAST.search(before)
    stands_alone = is_subject or before.endswith(":")
    return before.removesuffix(":") + after if stands_alone and re.match(r"$|,| ?\(", after) else ""
