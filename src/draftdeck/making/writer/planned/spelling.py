"""Spells the facts of one slide in house style."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal

from draftdeck.making.facts import fact_text
from draftdeck.making.facts.fact import Fact
from draftdeck.making.writer.planned.rate_style import RateStyle
from draftdeck.text import CURRENCIES, spelling
from draftdeck.text.dated import CLOCK, DATE
from draftdeck.text.mentions import POINTS, TIMES
from draftdeck.text.spelling import Figure, HouseStyle

_MOST_DIGITS_SPOKEN = 4
_LARGEST_PRICE = 10**7
_IDLE_ZEROS = re.compile(r"\.0+(?=[万億KMB])")
_UNIT = re.compile(r"[^\d万億]+$")
_MYRIAD = Decimal(10**4)
_SYMBOLS = ("mm", "cm", "m", "km", "m²", "km²", "m³", "mg", "g", "kg", "ml")
"""The units that sources also spell out, as センチ or 平米."""


def is_restyled(fact: Fact) -> bool:
    """Whether a typed figure is spelled anew. A count, or a rate from a sentence, is best as its source has it."""
    figure = fact.figure
    # A fall needs our minus.
    is_ours = fact.is_cell or bool(fact.operands) or (fact.signed < 0 and figure.step <= 1 and not figure.is_in_words)
    return figure.unit in (*CURRENCIES, *_SYMBOLS) or (is_ours and figure.unit in ("%", POINTS))


class SlideStyle:
    """With `has_prices`, modest sums of money keep every digit, as an offer or a worked example needs."""

    def __init__(self, language: str, facts: Iterable[Fact], *, has_prices: bool = False) -> None:
        self.language, self._is_japanese = language, language.startswith("ja")
        amounts = [fact for fact in facts if fact.figure.unit not in (DATE, CLOCK, TIMES)]
        money = [fact.figure for fact in amounts if fact.figure.unit in CURRENCIES]
        self._is_in_full = has_prices and all(one.scale == 1 and abs(one.value) < _LARGEST_PRICE for one in money)
        self._has_prices, self._rates = has_prices, RateStyle(language, amounts)
        large = {_column_of(fact) for fact in amounts if abs(fact.figure.value) >= 100 * _MYRIAD}
        self._small_columns = set(map(_column_of, amounts)) - large - {None}
        counts = [abs(fact.figure.value) for fact in amounts if not fact.figure.unit]
        self._counts_in_full = all(count < _LARGEST_PRICE and not count % 1 for count in counts)
        self._is_in_myriads = self._is_japanese and _suit_myriads([one for one in amounts if one.figure.unit == "¥"])
        # A bound, such as 80センチ以上, stays as it was typed, so the others follow it.
        bounds = [fact.figure for fact in amounts if fact.hedge in ("over", "under") and self._is_japanese]
        self._spellings = {one.unit: one.bare_suffix for one in bounds if one.unit in _SYMBOLS and one.bare_suffix}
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
        if fact.figure.unit in ("%", POINTS):
            return self._rates.text(fact, is_signed=is_signed)
        figure = self._figure(fact, fact.signed if is_signed else abs(fact.signed))
        text = self._style.text(figure, signed=is_signed and fact.role == "change")
        text = _IDLE_ZEROS.sub("", text) if figure.is_exact else text
        if own := self._spellings.get(fact.figure.unit):
            return _UNIT.sub("", text) + own
        # In English the sentence has the noun.
        return text.removesuffix(f" {fact.counter}") if fact.counter and not fact.figure.unit else text

    def cell(self, fact: Fact, *, is_signed: bool) -> str:
        """Under a heading that has its unit. A minus always shows, and a plus if it `is_signed`."""
        if fact.figure.unit in (DATE, CLOCK, TIMES):
            return self.text(fact, is_signed=True)
        if self._keeps_every_digit(fact):
            return ("+" if is_signed and fact.signed > 0 else "") + self._with_our_minus(fact_text.digits(fact, 1))
        if fact.figure.unit in ("%", POINTS):
            return self._rates.cell(fact, is_signed=is_signed)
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
        # A score of 3.25 is quoted, not rounded.
        is_short = fact.is_cell and len(re.sub(r"\D", "", fact.figure.text)) <= _MOST_DIGITS_SPOKEN
        is_a_count = (self._counts_in_full or is_short) and not fact.figure.unit and fact.figure.scale == 1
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
        is_a_price = self._has_prices and unit in CURRENCIES and figure.scale == 1 and abs(value) < _LARGEST_PRICE
        is_exact = is_spoken or (is_a_price and not exact * 100 % 1)
        step = Decimal(f"{figure.step:.1g}") if figure.step else None
        if self._is_in_myriads and unit == "¥" and not is_exact and abs(exact) >= 10 * _MYRIAD:
            # A column of unit prices keeps three digits beside the sales.
            is_exact = _column_of(fact) in self._small_columns
            last = _MYRIAD / 10 if is_exact else _MYRIAD
            # With its step, so that a small neighbour's decimal is not padded onto it.
            exact, step = (exact / last).to_integral_value(ROUND_HALF_UP) * last, max(step or last, last)
        return Figure(exact, unit, step, is_exact)


def _column_of(fact: Fact) -> tuple[str, int] | None:
    return (fact.excerpt, fact.place[1]) if fact.place else None


def _suit_myriads(yen: Sequence[Fact]) -> bool:
    """A column of 1.9億円 and 0.24億円 could be put in 万円 only with zeros that nobody measured."""
    figures = [fact.figure for fact in yen if fact.is_cell] or [fact.figure for fact in yen]
    is_coarse = any(abs(one.value) >= 10**8 and one.step > _MYRIAD for one in figures)
    return not is_coarse and 10**6 <= max((abs(fact.figure.value) for fact in yen), default=0) < 10**9
