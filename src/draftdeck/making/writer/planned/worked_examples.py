"""Does the arithmetic that a slide shows, so that no sum on it is the model's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.making.facts.agreement import gap
from draftdeck.making.facts.calculations import CalculationError
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.matches import Match
from draftdeck.making.writer.planned.references import worked
from draftdeck.messages import Notice
from draftdeck.text import normalise
from draftdeck.text.mentions import TIMES

OPERATIONS = {"×": "product", "÷": "ratio", "+": "sum", "−": "change"}
_AS_TYPED = {"x": "×", "*": "×", "/": "÷", "-": "−"}
# A few words may follow each figure, as in "12 boxes a day × 5 days".
_JOINT = re.compile(r"[^\d×÷+−=*,.;:。、()]{0,16}?(?:([×÷+−=*])| ([x/-]) ) ?[^\d×÷+−=*,.;:。、() ]{0,4}")


def result_of(first: Fact, steps: Sequence[tuple[str, Fact]]) -> Fact:
    """Multiplies and divides before it adds and subtracts. Raises `CalculationError`."""
    terms = [("+", first)]
    for sign, fact in steps:
        if sign in "×÷":
            terms[-1] = terms[-1][0], worked(OPERATIONS[sign], [terms[-1][1], fact])
        else:
            terms.append((sign, fact))
    result = terms[0][1]
    for sign, fact in terms[1:]:
        result = worked(OPERATIONS[sign], [result, fact])
    # What is left of a stock has not fallen or risen by that much.
    return as_a_count(replace(result, role="", direction=0)) if result.operands else result


def as_a_count(fact: Fact) -> Fact:
    """A cost over a price is a number of things, and no multiple."""
    return replace(fact, figure=replace(fact.figure, unit="")) if fact.operands and fact.figure.unit == TIMES else fact


def with_equations_checked(text: str, matches: Sequence[Match]) -> list[Match]:
    """Returns the matches of a line, with each figure after an equals sign judged by what comes before it."""
    text, checked = normalise(text), list(matches)
    first: Fact | None = None
    steps: list[tuple[str, Fact]] = []
    for position, match in enumerate(matches):
        joint = _JOINT.fullmatch(text, matches[position - 1].end, match.start) if position else None
        sign = _AS_TYPED.get(joint[1] or joint[2], joint[1] or joint[2]) if joint else ""
        if sign == "=" and first and steps:
            match = checked[position] = _judged(match, first, steps)
        if sign in OPERATIONS and first and match.fact:
            steps.append((sign, match.fact))
        else:
            is_cut_short = sign in OPERATIONS or text[: match.start].rstrip().endswith(tuple(OPERATIONS))
            first, steps = match.fact if match.mention.is_amount and not is_cut_short else None, []
    return checked


def _judged(match: Match, first: Fact, steps: Sequence[tuple[str, Fact]]) -> Match:
    try:
        result = result_of(first, steps)
    except CalculationError:
        return match
    typed = match.mention
    # A share may be written as a division, and a result with the noun of any of its factors.
    readings = [replace(result, figure=replace(result.figure, unit=typed.figure.unit), counter="")]
    if typed.figure.unit == "%":
        readings.append(replace(result, figure=replace(result.figure, value=100 * result.figure.value, unit="%")))
    for reading in readings:
        if gap(typed, reading) is not None and typed.figure.value * reading.figure.value >= 0:
            is_alike = reading.figure.unit == result.figure.unit or reading is not readings[0]
            return Match(typed, reading, is_sure=True) if is_alike else match
    return Match(
        typed, fault=Notice('the sum before "{figure}" comes to {result}', figure=match.text, result=result.figure.text)
    )
