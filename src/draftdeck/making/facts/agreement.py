"""Whether a typed figure can stand for a fact: in its unit, its size and rounding, and its sign."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from draftdeck.making.facts.fact import REST, Fact
from draftdeck.text import CURRENCIES, Quantity
from draftdeck.text.caption_units import names_money
from draftdeck.text.directions import balance, may_be_negative, speaks_of_change, trend
from draftdeck.text.mentions import POINTS, TIMES, Mention
from draftdeck.text.spelling import is_rounding_of
from draftdeck.text.units import conversion

# How far a rounded figure may lie from the true one: 2.8% as 3%; 857 as 860; 412 as "about 400"; 62% as "over half".
_ROUNDED, _ROUNDED_TO_ZEROS, _HEDGED, _BOUNDED = 0.125, 0.005, 0.05, 0.25
FARTHEST = 0.35
"""No figure that stands for another is further from it than this share of its own size."""
_SLACK = 1 + 1e-9
_YEAR = re.compile(r"(?:19|20)(?!00)\d\d")
_PEOPLE = ("人", "名")


def factors(typed: Mention, unit: str, scale: float) -> Iterator[float]:
    """Yields what a typed figure is multiplied by to be compared with those of a unit and a scale, if it can be."""
    figure = typed.figure
    if factor := conversion(figure.unit, unit):
        yield factor
    elif figure.unit:
        if not unit and (figure.unit in (POINTS, *CURRENCIES) or typed.counter == TIMES):
            yield 1.0
        return
    elif _may_leave_out(typed, unit):
        yield 1.0
    else:
        return
    if scale != 1 and figure.scale == 1 and not figure.unit and not typed.counter:
        yield scale  # It may stand in a heading that we cannot see.


def gap(typed: Mention, fact: Fact) -> float | None:
    """Returns how far a figure lies from a fact of its unit, as a share of it; None if no rounding explains that."""
    true, figure = abs(fact.figure.value), typed.figure.read_like(fact.figure)
    if not typed.figure.unit and fact.figure.unit == TIMES and typed.counter and fact.counter != TIMES:
        return None
    if figure.unit in CURRENCIES and not fact.figure.unit and not is_money_of_no_currency(fact):
        return None
    counters = [one for one in (typed.counter, fact.counter) if len(one) == 1]
    if len(counters) == 2 and (counters[0] in _PEOPLE) != (counters[1] in _PEOPLE):
        return None
    gaps = [
        _gap(abs(figure.value) * factor, figure.step * factor, true, typed)
        for factor in factors(typed, fact.figure.unit, fact.figure.scale)
    ]
    least = min((one for one in gaps if one is not None), default=None)
    return (
        None
        if least and not fact.is_cell and (_YEAR.fullmatch(figure.text) or _YEAR.fullmatch(fact.figure.text))
        else least
    )


def is_money_of_no_currency(fact: Fact) -> bool:
    """A ledger seldom says that its sales are in yen. A sentence does, and a column of staff is no money at all."""
    if fact.figure.unit or fact.counter:
        return False
    if fact.operands:
        return any(map(is_money_of_no_currency, fact.operands))
    return fact.is_cell and any(map(names_money, fact.labels))


def is_turned_round(typed: Mention, fact: Fact) -> bool:
    """Whether a figure's sign, or the words that stand for one, say what the fact does not."""
    if not fact.figure.value:
        return False
    words = " ".join(fact.labels)
    said = typed.sign or (typed.direction if typed.role == "change" else 0)
    if fact.calculation == REST:  # It is a size, so it needs no words for the direction of its whole.
        return fact.role == "change" and said * fact.figure.value < 0
    if fact.figure.value < 0 and fact.role != "change":
        if typed.sign or typed.role == "change":
            return said > 0
        return bool(typed.role) or not may_be_negative(typed.clause)
    if fact.role == "change":
        return _turns_a_change(typed, fact, said)
    if fact.calculation == "formula":  # Its operands may be in either order, so words may say that it is a fall.
        return typed.sign < 0
    # "From 5% to 15%" may also be the span of some changes, as "up to 15% lower" takes it.
    is_a_step = typed.role == "change" and typed.hedge != "under" and not speaks_of_change(words, is_label=False)
    if (fact.stage and is_a_step) or (fact.stage, typed.stage) == ("from", "to"):
        return True
    if fact.role:
        return bool(said) or typed.direction * fact.direction < 0 or {typed.role, fact.role} == {"from", "to"}
    if typed.role == "to" and typed.direction * fact.direction < 0:
        return True
    if fact.figure.unit in ("", *CURRENCIES) and balance(typed.clause) * balance(words) < 0 and not typed.sign:
        return True
    is_a_level = fact.figure.unit == "%" or (fact.period and fact.figure.unit in CURRENCIES)
    if fact.is_cell and is_a_level and typed.role == "change" and said > 0 and not speaks_of_change(words):
        return True
    if said < 0 and (typed.sign or fact.is_cell or fact.operands):
        return not may_be_negative(words)
    is_a_rate = fact.figure.unit in ("%", POINTS) and not fact.is_cell
    return bool(typed.sign > 0 and balance(words) < 0) or ((is_a_rate or fact.is_cell) and said * trend(words) < 0)


def spellings(figure: Quantity) -> int:
    """Returns how many figures of the same order of size have as many digits: 90 for 47%, and 900 for 47.3%."""
    digits = (
        len(str(round(abs(figure.value) / figure.step)).rstrip("" if figure.decimals else "0")) if figure.step else 3
    )
    return int(9 * 10 ** (max(1, digits) - 1))


def _turns_a_change(typed: Mention, fact: Fact, said: int) -> bool:
    direction = -1 if fact.figure.value < 0 else fact.direction
    if said or typed.role:
        return said != direction
    if fact.figure.value < 0:
        return not may_be_negative(typed.clause)
    return fact.figure.unit in ("%", POINTS) and trend(typed.clause) * direction < 0


def _may_leave_out(typed: Mention, unit: str) -> bool:
    """A bare number may lack its unit, but "40 staff" is not 40 tonnes, and no bare number is a percentage."""
    if unit == TIMES:
        return True
    if typed.counter in ("pounds", "pound"):
        return unit in ("£", "lb")
    return unit != "%" and not typed.counter


def _gap(size: float, step: float, true: float, typed: Mention) -> float | None:
    if math.isclose(size, true):
        return 0.0
    if not true or (typed.hedge == "over" and true < size) or (typed.hedge == "under" and true > size):
        return None
    share = abs(size - true) / true
    if typed.figure.is_in_words and typed.figure.unit in ("%", TIMES) and not typed.figure.suffix:
        # "Doubled" is said of 2.1 times, and "more than half" of 62%.
        return (
            share
            if share
            <= (
                _BOUNDED
                if typed.hedge in ("over", "under")
                else 2 * _HEDGED
                if typed.hedge or typed.figure.unit == TIMES
                else _HEDGED
            )
            else None
        )
    if share <= _ROUNDED and abs(size - true) <= step / 2 * _SLACK:
        return share
    if "億" in typed.figure.text and is_rounding_of(replace(typed.figure, value=size), Decimal(repr(true))):
        return share
    digits = "1" if typed.figure.decimals else str(round(size / step))
    coarse = step * 10 ** (len(digits) - len(digits.rstrip("0")))
    # Japanese accounts cut digits off instead of rounding them.
    is_near = -coarse / 2 * _SLACK <= true - size < coarse / _SLACK
    return share if is_near and share <= (_HEDGED if typed.hedge else _ROUNDED_TO_ZEROS) else None
