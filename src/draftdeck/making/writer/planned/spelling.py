"""Spells the facts of one slide in house style."""

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from draftdeck.making.facts import fact_text
from draftdeck.making.facts.fact import Fact
from draftdeck.text import CURRENCIES, spelling
from draftdeck.text.dated import CLOCK, DATE
from draftdeck.text.mentions import POINTS, TIMES
from draftdeck.text.spelling import Figure, HouseStyle

_MOST_DIGITS_SPOKEN = 4
_LARGEST_PRICE = 10**7
_IDLE_ZEROS = re.compile(r"\.0+(?=[万億KMB])")
_MYRIAD = Decimal(10**4)


def is_restyled(fact: Fact) -> bool:
    """Whether a typed figure is spelled anew. A count, or a rate from a sentence, is best as its source has it."""
    is_ours = fact.is_cell or bool(fact.operands)
    return fact.figure.unit in CURRENCIES or (is_ours and fact.figure.unit in ("%", POINTS))


class SlideStyle:
    """With `has_prices`, modest sums of money keep every digit, as an offer or a worked example needs."""

    def __init__(self, language: str, facts: Iterable[Fact], *, has_prices: bool = False) -> None:
        self.language, self._is_japanese = language, language.startswith("ja")
        amounts = [fact for fact in facts if fact.figure.unit not in (DATE, CLOCK, TIMES)]
        money = [fact.figure for fact in amounts if fact.figure.unit in CURRENCIES]
        self._is_in_full = has_prices and all(one.scale == 1 and abs(one.value) < _LARGEST_PRICE for one in money)
        largest = max((abs(one.value) for one in money if one.unit == "¥"), default=0)
        counts = [abs(fact.figure.value) for fact in amounts if not fact.figure.unit]
        self._counts_in_full = all(count < _LARGEST_PRICE and not count % 1 for count in counts)
        self._is_in_myriads = self._is_japanese and 10**6 <= largest < 10**9
        figures = [self._figure(fact, fact.signed) for fact in amounts]
        if self._is_in_myriads:
            # Rounding 5,643万円 further would not shorten it, and would make it differ from slide to slide.
            figures.append(Figure(_MYRIAD, "¥", is_exact=True))
        self._style = HouseStyle(language, figures)

    def text(self, fact: Fact, *, is_signed: bool) -> str:
        # In an offer or a worked example, one price less another has not risen.
        is_signed = is_signed and not (self._is_in_full and fact.figure.unit in CURRENCIES and fact.signed > 0)
        if fact.figure.unit in (DATE, CLOCK, TIMES) or self._keeps_every_digit(fact):
            return self._with_our_minus(fact_text.spelled(fact, self.language, signed=is_signed))
        figure = self._figure(fact, fact.signed if is_signed else abs(fact.signed))
        text = self._style.text(figure, signed=is_signed and fact.role == "change")
        text = _IDLE_ZEROS.sub("", text) if figure.is_exact else text
        # In English the sentence has the noun.
        return text.removesuffix(f" {fact.counter}") if fact.counter and not fact.figure.unit else text

    def cell(self, fact: Fact, *, is_signed: bool) -> str:
        """Under a heading that has its unit. A minus always shows, and a plus if it `is_signed`."""
        if fact.figure.unit in (DATE, CLOCK, TIMES):
            return self.text(fact, is_signed=True)
        if self._keeps_every_digit(fact):
            return ("+" if is_signed and fact.signed > 0 else "") + self._with_our_minus(fact_text.digits(fact, 1))
        return self._style.cell(self._figure(fact, fact.signed), signed=is_signed)

    def heading(self, name: str, fact: Fact) -> str:
        """Returns a name with the unit of the cells under it, of which this fact is one."""
        if fact.figure.unit in (DATE, CLOCK, TIMES):
            return name
        if self._keeps_every_digit(fact):
            unit = self._figure(fact, 0).unit
            return name if unit in name else HouseStyle(self.language, [Figure(Decimal(1), unit)]).heading(name, unit)
        return self._style.heading(name, self._figure(fact, 0).unit)

    def _keeps_every_digit(self, fact: Fact) -> bool:
        is_a_count = self._counts_in_full and not fact.figure.unit and fact.figure.scale == 1
        return is_a_count or (self._is_in_full and fact.figure.unit in CURRENCIES)

    def _with_our_minus(self, text: str) -> str:
        return text.replace("−", "▲") if self._is_japanese else text

    def _figure(self, fact: Fact, value: float) -> Figure:
        figure, exact = fact.figure, Decimal(f"{value:.15g}")
        counter = fact.counter if fact.counter.isascii() != self._is_japanese else ""
        unit = spelling.POINTS if figure.unit == POINTS else figure.unit or counter
        # What a sentence of the source says in few digits has been rounded by its author already.
        is_spoken = (
            not (fact.is_cell or fact.operands) and len(exact.normalize().as_tuple().digits) <= _MOST_DIGITS_SPOKEN
        )
        is_spoken = is_spoken and (figure.scale < 10**6 or abs(value) < 10**9 or not self._is_japanese)
        step = Decimal(f"{figure.step:.1g}") if figure.step else None
        if self._is_in_myriads and unit == "¥" and not is_spoken and abs(exact) >= 10 * _MYRIAD:
            # With its step, so that a small neighbour's decimal is not padded onto it.
            exact, step = (exact / _MYRIAD).to_integral_value(ROUND_HALF_UP) * _MYRIAD, max(step or _MYRIAD, _MYRIAD)
        return Figure(exact, unit, step, is_spoken)
