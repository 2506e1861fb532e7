"""Finds the facts that a formula's typed operands stand for. An operand is never taken for another number."""

import math
import re
from dataclasses import replace

from draftdeck.making.facts.agreement import gap
from draftdeck.making.facts.calculations import calculate
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.gate import Gate
from draftdeck.text import Quantity
from draftdeck.text.mentions import Mention

_MOST_CELLS = 20
_MOMENT = r"\(?((?:19|20)\d\d)[-/](\d\d?[-/]\d\d?)(?:[ T](\d\d?:\d\d))?\)?"
_SPAN = re.compile(rf"{_MOMENT} ?- ?{_MOMENT}")


def readings(typed: Mention, gate: Gate, *, is_added: bool) -> list[Fact]:
    """Returns one fact for each unit and scale in which the evidence has an operand's digits.

    A bare number is copied and not rounded, so that the 100 of a percentage does not become a nearby 100.4. A loss
    may be typed by its size, but then cannot be added to anything.
    """
    figure = typed.figure
    forms = [typed] if figure.unit else [replace(typed, counter=""), replace(typed, figure=replace(figure, unit="%"))]
    found: dict[tuple[str, float], tuple[float, Fact]] = {}
    for form in forms:
        for fact in _near(form, gate):
            far = gap(form, fact)
            is_copied = far == 0 or (far is not None and figure.scale != 1)
            if far is not None and is_copied and (fact.figure.value >= 0 or not is_added):
                kind = fact.figure.unit, abs(fact.figure.value) if not far else 0
                found[kind] = min(found.get(kind, (math.inf, fact)), (far, fact), key=lambda pair: pair[0])
    exact = [fact for far, fact in found.values() if not far]
    return exact or [fact for _, fact in found.values()]


def as_factor(typed: Quantity, gate: Gate) -> list[Fact]:
    """A stated 10% may be written as 0.1, as the 1.1 that adds it, or as the 0.9 that takes it off."""
    if typed.unit or typed.scale != 1 or not typed.value % 1:
        return []
    for share in (typed.value, abs(typed.value - 1)):
        rate = Mention(Quantity(round(100 * share, 6), "%", typed.text))
        for fact in _near(rate, gate):
            if gap(rate, fact) == 0:
                return [replace(fact, figure=replace(fact.figure, value=100 * typed.value, text=typed.text))]
    return []


def elapsed(formula: str, gate: Gate) -> Fact | None:
    """Returns the time between two dates that the evidence states, if that is the formula."""
    if not (span := _SPAN.fullmatch(formula)):
        return None
    moments = []
    for year, day, time in (span.groups()[:3], span.groups()[3:]):
        # Sources seldom repeat the year, but it must not be a way to any number.
        is_far = abs(int(span[1]) - int(span[4])) > 1
        date = f"{year}-{day.replace('/', '-')} {time or ''}".strip()
        matches = gate.read(date if is_far else f"{day.replace('-', '/')} {time or ''}")
        period = next((match.mention.period for match in gate.read(date) if match.mention.period), None)
        if not period or not all(match.fact for match in matches) or not (fact := matches[0].fact):
            return None
        moments.append(replace(fact, figure=Quantity(0, "date", date), period=period))
    return calculate("change", moments)


def _near(typed: Mention, gate: Gate) -> list[Fact]:
    cells = [
        grid.fact(row, column)
        for grid in gate.amounts.grids
        for column in grid.figure_columns
        for row in grid.sizes(column).near(typed)[:_MOST_CELLS]
    ]
    return [*gate.amounts.in_prose, *filter(None, cells), *gate.computed]
