"""The figures of a sentence, each with what its neighbours say of it. A date is one figure, and so is "halved"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from draftdeck.text.characters import normalise
from draftdeck.text.dated import DATE, dates_in, other_dates
from draftdeck.text.directions import Hedge, Role, hedge_of, movement_of, order_of_move
from draftdeck.text.numerals import DecimalMark
from draftdeck.text.periods import Period
from draftdeck.text.quantities import Quantity
from draftdeck.text.quantity_grammar import find_quantities, may_be_a_range
from draftdeck.text.rates import days_of_rate
from draftdeck.text.terms import FUNCTION_WORDS
from draftdeck.text.units import unit_named

POINTS, TIMES, CODE = "points", "times", "code"
POINTS_AFTER = re.compile(r"[ -]?(?:pts?\b|pp\b|(?:percentage[ -])?points?\b|ポイント)", re.ASCII)

# "Rose the most, by 9 points" is one clause.
_CLAUSE_END = re.compile(
    r",(?!\d| by [$¥€£]?\d)|[;、。|\n]|[.!?](?= [A-Z])| / | (?:and|but|while|whereas|versus|vs\.?|against) "
)
_TIMES_AFTER = re.compile(r" ?[x×](?![A-Za-z\d]| \d| ?[$¥€£])|-?fold\b|倍| times\b")
_MULTIPLE = re.compile(r"twice|doubled?|tripled?", re.IGNORECASE)
_IN_A_WORD = {
    r"\bhalv(?:e[ds]?(?! of)|ing)\b|\b(?:in|by) half\b|半減": (0.5, TIMES),
    r"\bdoubl(?:es|ing)\b|(?<![\d一-九十数何])倍増": (2.0, TIMES),
    r"\btripl(?:es|ing)\b": (3.0, TIMES),
    r"\bquadrupl\w+": (4.0, TIMES),
    r"(?<!first )(?<!second )(?<!latter )\bhalf (?=of\b|the\b)|(?<!過)半数|半分": (50.0, "%"),
}
_WORDS = re.compile("|".join(f"({pattern})" for pattern in _IN_A_WORD), re.IGNORECASE)
_CODE = re.compile(r"(?<![A-Za-z\d])(?:[A-Za-z]+\d[A-Za-z\d]*|[A-Z]+-\d+|\d+[A-Z][A-Za-z\d]*|1on1|24/7)(?![A-Za-z\d])")
_COUNTER = re.compile(r"[ -]?([A-Za-z]{2,})(?: ([a-z]+))?|([ァ-ヶー]{2,}|[かカヶ]所|[一-鿿つ])")
_NO_COUNTER = FUNCTION_WORDS | {"in", "of", "to", "on", "at", "by", "is", "as", "or", "vs", "up", "down", "last", "so"}
_DAYS_AFTER = re.compile(r"(?:営業)?日(?![本目])")
_AND_A_HALF = re.compile(r"半(?![分減額数期ば導])")
_RANGE_JOINT = re.compile(r"\s*(?:to|-|–|~|〜|→|から)\s*")
_MINUS_BEFORE = re.compile(r"(?:マイナス|\bminus |(?<![\d%円年月日名人件台])−|[比差で]-)$")
_BRACKETED_LOSS = re.compile(r"\([$¥€£]?\d[\d.,]*[%kKMB]?\)")


@dataclass(frozen=True, slots=True)
class Mention:
    figure: Quantity
    """Its unit may also be `points`, `times`, `date`, `clock` or `code`."""
    clause: str = ""
    period: Period | None = None
    """The one that a date names."""
    counter: str = ""
    """What it counts, as in 240名 or 240 staff."""
    sign: int = 0
    """Of a plus or minus that is typed."""
    direction: int = 0
    role: Role = ""
    hedge: Hedge = ""
    otherwise: tuple["Mention", ...] = ()
    """What it may be instead: 2026 a count, and 15日 a date."""
    per_days: float | None = None
    """The days that it is for: 7 in "two hours a week"."""
    stage: Role = ""
    """The end of a move that it is, even with no word for a rise or a fall: 16% → 23%."""
    origin: int | None = None
    """Of the figure that a move leads to, where the one that it leads from starts in the text."""

    @property
    def is_amount(self) -> bool:
        return not self.period and self.figure.unit not in (CODE, "clock")


def find_mentions(text: str, mark: DecimalMark = "") -> list[Mention]:
    """Returns the amounts, dates, times of day and codes of a text, in order."""
    text = normalise(text)
    quantities = [one for one in find_quantities(text, mark) if not one.is_vague]
    amounts = _with_shared_scales([one for one in quantities if one.unit != "month"], text)
    found = []
    for date, period, may_be_amounts in dates_in(text, quantities):
        inside = [one for one in amounts if one.start < date.end and date.start < one.end]
        amounts = [one for one in amounts if one not in inside] if inside else amounts
        otherwise = tuple(mention_at(text, one) for one in inside) if may_be_amounts else ()
        found.append(Mention(date, "".join(_clause(text, date)), period, otherwise=otherwise))
    for code in _CODE.finditer(text):
        inside = [one for one in amounts if one.start < code.end() and code.start() < one.end]
        is_an_amount = any(one.prefix or (one.start <= code.start() and one.end >= code.end()) for one in inside)
        if inside and not is_an_amount:
            amounts = [one for one in amounts if one not in inside]
            found.append(Mention(Quantity(0, CODE, code[0], *code.span())))
    found += [mention_at(text, one) for one in (*amounts, *_in_words(text)) if not _is_part_of_a_word(one, text)]
    # No digit goes unchecked, however it is run together with a date or another figure.
    for digits in re.finditer(r"\d{1,15}", _without(text, found)):
        found.append(Mention(Quantity(float(digits[0]), "", digits[0], *digits.span()), text))
    return _with_stages(sorted(found, key=lambda one: one.figure.start), text)


def mention_at(text: str, figure: Quantity) -> Mention:
    """Returns an amount with what the text around its span says of it."""
    figure, counter = _completed(figure, text)
    before, _, after = _clause(text, figure)
    sign = -1 if figure.value < 0 else int(before.endswith("+") or figure.text.startswith("+"))
    if _MINUS_BEFORE.search(before):
        figure, sign = replace(figure, value=-abs(figure.value)), -1
    direction, role = movement_of(before, after, is_rate=figure.unit in ("%", POINTS))
    clause = before + figure.text + after
    otherwise = tuple(Mention(replace(figure, unit=DATE), clause, one) for one in other_dates(text, figure))
    if figure.start and _BRACKETED_LOSS.match(text, figure.start - 1):
        otherwise += (Mention(replace(figure, value=-figure.value), clause, sign=-1),)
    # "Rose to 500 over three years" gives the time of the move, and "12 monthly payments" that of each.
    is_a_span = (role in ("from", "to") and " over " in after) or counter.endswith(("ly", "annual"))
    per_days = None if is_a_span or figure.unit == "%" else days_of_rate(before, after)
    return Mention(figure, clause, None, counter, sign, direction, role, hedge_of(before, after), otherwise, per_days)


def direction_at(text: str, start: int, end: int) -> int:
    """Returns 1 or -1 if the words around a span say that it is a rise or a fall, which then needs no sign."""
    text = normalise(text)
    found = next(iter(find_quantities(text[start:end])), Quantity(0))
    mention = mention_at(text, Quantity(0, found.unit, text[start:end], start, end))
    return mention.direction if mention.role == "change" else 0


def _with_stages(mentions: list[Mention], text: str) -> list[Mention]:
    for pair in pairwise([at for at, one in enumerate(mentions) if one.is_amount]):
        first, second = (mentions[at].figure for at in pair)
        if first.unit != second.unit or any(mentions[at].role == "change" or mentions[at].sign for at in pair):
            continue
        if order := order_of_move(_clause(text, first)[0], text[first.end : second.start], _clause(text, second)[2]):
            start, end = pair[::order]
            mentions[start] = replace(mentions[start], stage=mentions[start].stage or "from")
            mentions[end] = replace(mentions[end], stage="to", origin=mentions[start].figure.start)
    return mentions


def _without(text: str, mentions: list[Mention]) -> str:
    chars = list(text)
    for figure in (mention.figure for mention in mentions):
        chars[figure.start : figure.end] = " " * len(chars[figure.start : figure.end])
    return "".join(chars)


def _clause(text: str, figure: Quantity) -> tuple[str, str, str]:
    start = max(
        (end.end() for end in _CLAUSE_END.finditer(text, 0, figure.start + 1) if end.end() <= figure.start), default=0
    )
    end = found.start() if (found := _CLAUSE_END.search(text, figure.end)) else len(text)
    return text[start : figure.start], figure.text, text[figure.end : end]


def _completed(figure: Quantity, text: str) -> tuple[Quantity, str]:
    """Returns a figure with any unit that only a sentence gives it, and its counter."""

    def through(suffix: re.Match[str], unit: str) -> Quantity:
        return replace(figure, unit=unit, text=text[figure.start : suffix.end()], end=suffix.end())

    if figure.unit == "%" and (points := POINTS_AFTER.match(text, figure.end)):
        return through(points, POINTS), ""
    if figure.unit in ("minutes", "hours", "months", "years") and (half := _AND_A_HALF.match(text, figure.end)):
        return replace(through(half, figure.unit), value=figure.value + 0.5, step=0.1), ""
    if figure.unit:
        return figure, ""
    if _MULTIPLE.fullmatch(figure.text):
        return replace(figure, unit=TIMES), TIMES if figure.text.lower() == "twice" else ""
    if points := POINTS_AFTER.match(text, figure.end):
        return through(points, POINTS), ""
    if times := _TIMES_AFTER.match(text, figure.end):
        return through(times, TIMES), TIMES if times[0] == " times" else ""
    if days := _DAYS_AFTER.match(text, figure.end):
        return through(days, "days"), ""
    if not (word := _COUNTER.match(text, figure.end)) or (word[1] or "").lower() in _NO_COUNTER - {"more"}:
        return figure, ""
    # As in "5 business days" and "2 more weeks".
    if (unit := unit_named(word[2] or "")) in ("hours", "days", "weeks", "months", "years") and word[2].endswith("s"):
        return replace(figure, unit=unit), ""
    return figure, word[1] or word[3]


def _in_words(text: str) -> Iterator[Quantity]:
    for found in _WORDS.finditer(text):
        value, unit = list(_IN_A_WORD.values())[(found.lastindex or 1) - 1]
        word = found[0].rstrip()
        yield Quantity(value, unit, word, found.start(), found.start() + len(word), step=value / 10)


def _is_part_of_a_word(figure: Quantity, text: str) -> bool:
    """As in "double-check"."""
    return bool(_MULTIPLE.fullmatch(figure.text)) and text[figure.end : figure.end + 1] == "-"


def _with_shared_scales(figures: list[Quantity], text: str) -> list[Quantity]:
    """In 3〜5億円 the scale is written once; in "from four days to two", the unit."""
    shared = list(figures)
    for position, (first, second) in enumerate(pairwise(figures)):
        is_joined = _RANGE_JOINT.fullmatch(text, first.end, second.start)
        if not (is_joined and second.number and may_be_a_range(first, second, text)):
            continue
        if second.scale > 1 and not first.suffix and 0.05 <= abs(first.value / second.number) <= 10:
            scale = second.scale
            shared[position] = replace(first, value=first.value * scale, scale=scale, step=first.step * scale)
        if first.unit and not second.unit and not _completed(second, text)[1] and first.scale <= second.scale:
            shared[position + 1] = replace(second, unit=first.unit)
    return shared
