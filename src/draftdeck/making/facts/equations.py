"""Checks a sum that a slide works out before its audience, as in `12 × $450 × 12 = $64,800`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from draftdeck.making.facts.agreement import gap
from draftdeck.making.facts.calculations import CALENDAR_NUMBERS, constant
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.fact_text import with_its_text
from draftdeck.making.facts.matches import Match
from draftdeck.text import CURRENCIES, normalise

_SIGNS = {"*": r"[×*]| x ", "/": r"÷| / ", "+": r"\+", "-": r"−|(?:^| )- "}
_MOST_TERMS = 5


def with_equations(text: str, amounts: Sequence[Match]) -> list[Match]:
    """`amounts` are those of a slide in their order, and `text` is all its lines.

    A file does not keep a drawn sum's signs beside its terms, so each sign that the slide has is tried in each place.
    """
    text = normalise(text)
    signs = [sign for sign, typed in _SIGNS.items() if re.search(typed, text, re.MULTILINE)]
    checked = list(amounts)
    for at, match in enumerate(checked if "=" in text and signs else ()):
        if not match.fault or match.rival:
            continue
        terms = [_term(one) for one in checked[max(0, at - _MOST_TERMS) : at]]
        for used, result in _results(match, terms, signs):
            if gap(match.mention, result) is not None and result.figure.value * match.mention.figure.value >= 0:
                checked[at] = Match(match.mention, result)
                checked[at - used : at] = [one if one.fact else Match(one.mention) for one in checked[at - used : at]]
                break
    return checked


def _term(match: Match) -> Fact | None:
    figure = match.mention.figure
    if match.fact:
        return replace(match.fact, figure=replace(figure, value=abs(figure.value)))
    return (
        constant(figure.value) if figure.value in CALENDAR_NUMBERS and figure.unit not in ("%", *CURRENCIES) else None
    )


def _results(match: Match, terms: Sequence[Fact | None], signs: Sequence[str]) -> Iterator[tuple[int, Fact]]:
    typed = match.mention.figure
    for count in range(len(terms), 1, -1):
        facts = tuple(fact for fact in terms[-count:] if fact)
        currencies = {fact.figure.unit for fact in facts} & CURRENCIES
        if len(facts) < count or (typed.unit in CURRENCIES and typed.unit not in currencies):
            continue
        for between in product(signs, repeat=count - 1):
            if (value := _value(facts, between)) is not None:
                formula = " ".join(f"{sign} {one.figure.text}" for sign, one in zip(("", *between), facts, strict=True))
                figure = replace(typed, value=100 * value if typed.unit == "%" else value, step=0, text="")
                result = Fact(figure, calculation="formula", operands=facts, formula=formula.strip())
                yield count, with_its_text(result)


def _value(facts: Sequence[Fact], signs: Sequence[str]) -> float | None:
    """Multiplies and divides before it adds and subtracts."""
    parts: list[float] = []
    for sign, fact in zip(("+", *signs), facts, strict=True):
        value = fact.figure.value / (100 if fact.figure.unit == "%" else 1)
        if sign in "+-":
            parts.append(value if sign == "+" else -value)
        elif sign == "/" and not value:
            return None
        else:
            parts[-1] = parts[-1] * value if sign == "*" else parts[-1] / value
    return sum(parts)
