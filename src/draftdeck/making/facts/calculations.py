"""The named calculations. Each knows its result's unit and direction, so no one else has to guess them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from draftdeck.making.facts.addresses import Calculated, Constant
from draftdeck.making.facts.fact import REST, Fact
from draftdeck.making.facts.fact_text import spelled
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, Quantity
from draftdeck.text.dated import CLOCK, DATE
from draftdeck.text.mentions import POINTS, TIMES
from draftdeck.text.units import conversion

CALENDAR_NUMBERS = (4, 7, 12, 24, 52, 60, 365)
"""How many of one period make another."""

_MOST_TERMS_SHOWN = 12
_LEAP_YEAR = 2000


class CalculationError(ValueError):
    """Why a calculation has no result, worded for the model and the user alike."""


def constant(number: float) -> Fact:
    """Raises `CalculationError` for a number that would need a source."""
    if number not in CALENDAR_NUMBERS:
        raise CalculationError(Notice('"{figure}" is not in the source', figure=f"{number:,.15g}"))
    return Fact(Quantity(number, text=f"{number:g}"), address=Constant(number))


def calculate(name: str, facts: Sequence[Fact]) -> Fact:
    """The new figure comes before the old one, and a part before its whole. Raises `CalculationError`."""
    if name not in _CALCULATIONS:
        raise CalculationError(Notice('"{name}" is not a calculation', name=name))
    if len(facts) < 2 or (len(facts) > 2 and name not in ("sum", "mean", "product")):
        raise CalculationError(Notice("{name} cannot be worked out from {count} figures", name=name, count=len(facts)))
    constants = [isinstance(fact.address, Constant) for fact in facts]
    is_dated = any(fact.figure.unit in (DATE, CLOCK) for fact in facts)
    if all(constants) or (any(constants) and name not in ("product", "ratio")) or (is_dated and name != "change"):
        raise _meaningless(name, facts)
    work, pattern = _CALCULATIONS[name]
    figure = _elapsed(facts) if is_dated else work(facts)
    if figure is None or not math.isfinite(figure.value) or abs(figure.value) >= 1e18:
        raise _meaningless(name, facts)
    is_a_change = name in ("change", "growth", "points") or (
        name == "sum" and all(fact.role == "change" for fact in facts)
    )
    is_a_change = (is_a_change or (name == REST and facts[0].role == "change")) and not is_dated
    addresses = tuple(fact.address for fact in facts if fact.address)
    result = Fact(
        figure,
        tuple(dict.fromkeys(label for fact in facts[:_MOST_TERMS_SHOWN] for label in fact.labels)),
        Calculated(name, addresses) if len(addresses) == len(facts) else None,
        period=facts[0].period if name not in ("sum", "mean") and not is_dated else None,
        counter="" if figure.unit or name in ("product", "ratio") else facts[0].counter,
        direction=(figure.value > 0) - (figure.value < 0) if is_a_change else 0,
        role="change" if is_a_change else "",
        hedge="about" if any(fact.hedge for fact in facts) else "",
        calculation=name,
        operands=tuple(facts),
        formula=_formula(pattern, facts),
    )
    return replace(result, figure=replace(figure, text=_text(result)))


def _text(result: Fact) -> str:
    """Bare cells give a bare result, and Japanese figures a Japanese one."""
    texts = [operand.figure.text for operand in result.operands]
    is_bare = all(text.strip("-−+").replace(",", "").replace(".", "").isdecimal() for text in texts)
    if is_bare and result.figure.unit not in ("%", POINTS, TIMES):
        result = replace(result, figure=replace(result.figure, value=result.figure.number, unit="", scale=1, step=0))
    return spelled(result, "" if all(max(text, default="") < "\u3000" for text in texts) else "ja").removeprefix("+")


def _formula(pattern: str, facts: Sequence[Fact]) -> str:
    terms = [_term(fact) for fact in facts[:_MOST_TERMS_SHOWN]] + (["…"] if len(facts) > _MOST_TERMS_SHOWN else [])
    return pattern.format(*terms, added=" + ".join(terms), multiplied=" * ".join(terms), count=len(facts))


def _term(fact: Fact) -> str:
    if 0 < len(fact.operands) <= _MOST_TERMS_SHOWN:
        return f"({fact.formula})"
    return f"(-{fact.figure.text})" if fact.signed < 0 < fact.figure.value else fact.figure.text


def _meaningless(name: str, facts: Sequence[Fact]) -> CalculationError:
    figures = ", ".join(fact.figure.text for fact in facts[:_MOST_TERMS_SHOWN])
    return CalculationError(Notice("the {name} of {figures} has no meaning", name=name, figures=figures))


def _alike(facts: Sequence[Fact]) -> list[Decimal] | None:
    """Returns the values in the first one's unit, if they all measure the same thing."""
    unit = facts[0].figure.unit
    factors = [
        1.0 if {fact.figure.unit, unit} == {"%", POINTS} else conversion(fact.figure.unit, unit) for fact in facts
    ]
    if not all(factors):
        return None
    return [Decimal(repr(fact.signed * (factor or 1))) for fact, factor in zip(facts, factors, strict=True)]


def _amount(value: Decimal, facts: Sequence[Fact], unit: str | None = None) -> Quantity:
    first = facts[0].figure
    step = min(fact.figure.step for fact in facts)
    return Quantity(float(value), first.unit if unit is None else unit, scale=first.scale, step=step)


def _change(facts: Sequence[Fact]) -> Quantity | None:
    unit = POINTS if facts[0].figure.unit == facts[1].figure.unit == "%" else None
    return _amount(values[0] - values[1], facts, unit) if (values := _alike(facts)) else None


def _points(facts: Sequence[Fact]) -> Quantity | None:
    return _change(facts) if all(fact.figure.unit == "%" for fact in facts) else None


def _growth(facts: Sequence[Fact]) -> Quantity | None:
    # From or to a loss, a rate of growth says nothing.
    if not (values := _alike(facts)) or values[1] <= 0 or values[0] < 0:
        return None
    return Quantity(float(100 * (values[0] - values[1]) / values[1]), "%", step=0)


def _share(facts: Sequence[Fact]) -> Quantity | None:
    values = _alike(facts)
    if values and [fact.role == "change" for fact in facts] == [False, True]:
        # A loss of 10 is a quarter of a fall of 40.
        values = list(map(abs, values))
    return Quantity(float(100 * values[0] / values[1]), "%", step=0) if values and values[1] else None


def _sum(facts: Sequence[Fact]) -> Quantity | None:
    return _amount(sum(values, Decimal()), facts) if (values := _alike(facts)) else None


def _rest(facts: Sequence[Fact]) -> Quantity | None:
    """A part is taken by its size, unless it is a change the other way, or more than the whole."""
    if not (values := _alike(facts)):
        return None
    whole, part = values
    if abs(part) > abs(whole) or (facts[1].role == "change" and whole * part < 0):
        return None
    return _amount(whole - part.copy_sign(whole), facts)


def _mean(facts: Sequence[Fact]) -> Quantity | None:
    return replace(total, value=total.value / len(facts), step=0) if (total := _sum(facts)) else None


def _product(facts: Sequence[Fact]) -> Quantity | None:
    amounts = [fact.figure for fact in facts if fact.figure.unit not in ("%", TIMES)]
    money = [figure for figure in amounts if figure.unit in CURRENCIES]
    measured = money or [figure for figure in amounts if figure.unit]
    if len(measured) > 1:
        return None
    value = math.prod(Decimal(repr(fact.signed)) / (100 if fact.figure.unit == "%" else 1) for fact in facts)
    if not amounts:
        is_a_rate = any(fact.figure.unit == "%" for fact in facts)
        return Quantity(float(100 * value), "%", step=0) if is_a_rate else Quantity(float(value), TIMES, step=0)
    like = (measured or amounts)[0]
    return Quantity(float(value), like.unit, scale=like.scale, step=0)


def _ratio(facts: Sequence[Fact]) -> Quantity | None:
    first, second = facts
    if not second.signed or (
        second.figure.unit in CURRENCIES and first.figure.unit in CURRENCIES - {second.figure.unit}
    ):
        return None
    is_per = isinstance(second.address, Constant) or (first.counter != second.counter and not first.figure.unit)
    if (values := _alike(facts)) and not is_per:
        return Quantity(float(values[0] / values[1]), TIMES, step=0)
    divisor = second.signed / (100 if second.figure.unit == "%" else 1)
    return Quantity(first.signed / divisor, first.figure.unit, scale=first.figure.scale, step=0)


def _elapsed(facts: Sequence[Fact]) -> Quantity | None:
    if all(fact.figure.unit == CLOCK for fact in facts):
        return Quantity(facts[0].figure.value - facts[1].figure.value, "minutes")
    days = [fact.period for fact in facts if fact.figure.unit == DATE and fact.period and fact.period.day]
    if len(days) < 2 or not all(day.number for day in days):
        return None
    year = days[0].year or days[1].year or _LEAP_YEAR + 1
    try:
        later, earlier = (
            datetime(day.year or year, day.number, day.day, *map(int, day.time.split(":")[:2] if day.time else ()))  # type: ignore[arg-type]
            for day in days
        )
    except ValueError:
        return None
    if all(day.time for day in days):
        return Quantity((later - earlier).total_seconds() / 3600, "hours", step=0)
    return Quantity((later.date() - earlier.date()).days, "days")


_CALCULATIONS: dict[str, tuple[Callable[[Sequence[Fact]], Quantity | None], str]] = {
    "change": (_change, "{0} - {1}"),
    "growth": (_growth, "({0} - {1}) / {1}"),
    "share": (_share, "{0} / {1}"),
    "points": (_points, "{0} - {1}"),
    "sum": (_sum, "{added}"),
    "mean": (_mean, "({added}) / {count}"),
    REST: (_rest, "rest({0}, {1})"),
    "product": (_product, "{multiplied}"),
    "ratio": (_ratio, "{0} / {1}"),
}
CALCULATIONS = tuple(_CALCULATIONS)
