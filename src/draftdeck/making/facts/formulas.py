"""Works out the formulas that a model writes in braces, such as `{(120 - 100) / 100}%`.

Plans of format 1 hold these, and a judge writes them for another's deck. What follows the braces says which scale to
give the result in, so a model never has to move a decimal point.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from draftdeck.making.facts.addresses import Address
from draftdeck.making.facts.arithmetic import Arithmetic, FormulaError
from draftdeck.making.facts.calculations import CALCULATIONS, CalculationError, calculate
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.fact_text import rounded, usual_decimals
from draftdeck.making.facts.gate import Gate
from draftdeck.making.facts.grids import stated_unit
from draftdeck.making.facts.operands import elapsed
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, Quantity, normalise
from draftdeck.text.directions import may_be_negative
from draftdeck.text.mentions import POINTS, direction_at, find_mentions
from draftdeck.text.units import conversion

__all__ = ["FormulaError", "Working", "worked_out", "working_of"]

_FORMULA = re.compile(r"\{=?([^{}]*)\}")
_AROUND_DIGITS = re.compile(r"[^$¥€£\d]*([$¥€£]?).*\d(\D*)")
_MINUS_BEFORE = re.compile(r"[-−▲△][$¥€£]?$")


@dataclass(frozen=True)
class Working:
    """A figure that we computed from a formula."""

    fact: Fact
    typed: str = ""
    """With its braces and its unit, as it can be worked out again."""

    @property
    def excerpts(self) -> tuple[str, ...]:
        return self.fact.excerpts

    def __str__(self) -> str:
        return self.fact.working


def worked_out(text: str, gate: Gate, *labels: str, decimals: int | None = None) -> tuple[str, list[Working]]:
    """Returns the text with each formula replaced by its result.

    A cell's `labels` may state its unit, and `decimals` are those of the other cells in its column.
    """
    plain, pieces, workings, position = normalise(text), [], [], 0
    for match in _FORMULA.finditer(plain):
        before, after = plain[position : match.start()], plain[match.end() :].partition("{")[0]
        formula, wanted = match[1].strip(), _wanted(before, after, labels)
        working = working_of(formula, gate, wanted, decimals)
        figure = working.fact.figure
        sign = _sign(figure.value, formula, before, after)
        pieces += [text[position : match.start()].removesuffix("+"), sign, _digits(figure, decimals)]
        workings.append(working)
        position = match.end()
    if re.search("[{}]", _FORMULA.sub("", plain)):
        raise FormulaError(Notice("its braces do not hold one formula each"))
    filled = "".join([*pieces, text[position:]])
    return re.sub(r"([$¥€£])([+−])", r"\2\1", filled), workings


def working_of(formula: str, gate: Gate, like: Quantity, decimals: int | None = None) -> Working:
    """Returns a formula's result in the scale and unit of another figure. Raises `FormulaError`."""
    currency, suffix = spelled.groups() if (spelled := _AROUND_DIGITS.fullmatch(normalise(like.text))) else ("", "")
    if like.scale > 10 and not like.suffix.isascii():  # 1億2,000万円 is on the scale of 億.
        suffix = like.suffix
    try:
        span = elapsed(normalise(formula), gate) if conversion(like.unit, "seconds") else None
    except CalculationError as error:
        raise FormulaError(*error.args) from None
    result, operands = (span.figure, span.operands) if span else Arithmetic(normalise(formula), gate, like).result()
    value = result.value * (conversion(result.unit, like.unit) or 1) if span else result.value
    figure = Quantity(value, like.unit or result.unit, scale=like.scale, step=0 if span else result.step)
    text = f"{'−' if value < 0 else ''}{currency}{_digits(figure, decimals)}{suffix}"
    fact = Fact(
        replace(figure, text=text),
        tuple(dict.fromkeys(label for operand in operands for label in operand.labels)),
        _named_address(value, operands),
        calculation="formula",
        operands=operands,
        formula=formula.lstrip("+ "),
    )
    return Working(fact, f"{currency}{{{formula}}}{suffix}")


def _named_address(value: float, operands: Sequence[Fact]) -> Address | None:
    """Most formulas are one of the named calculations, and can then be linked as that."""
    facts = list(dict.fromkeys(operands))
    for name, order in product(CALCULATIONS, (facts, facts[::-1])):
        with suppress(CalculationError):
            if math.isclose((named := calculate(name, order)).figure.value, value):
                return named.address
    return None


def _wanted(before: str, after: str, labels: Sequence[str]) -> Quantity:
    """Returns the figure 1 in the scale and unit that stand around a formula."""
    currency = before[-1:] if before[-1:] in CURRENCIES else ""
    first = next(iter(find_mentions(f"{currency}2{after}")), None)
    wanted = first.figure if first and first.is_amount and not first.figure.start else Quantity(2, text="2")
    if not after.strip() and labels:
        heading = stated_unit(*labels)
        unit = POINTS if heading.typed_unit in ("pt", "pts", "pp", "ポイント") else heading.unit
        return replace(wanted, scale=heading.scale, unit=unit or wanted.unit)
    return wanted


def _sign(value: float, formula: str, before: str, after: str) -> str:
    is_signed = formula.startswith("+") or before.endswith("+")
    line = f"{before}2{after}"
    own = next((one.figure for one in find_mentions(line) if one.figure.start <= len(before) < one.figure.end), None)
    is_a_fall = own and direction_at(line, own.start, own.end) < 0 and (may_be_negative(before) or not is_signed)
    return (
        "−" if value < 0 and not (is_a_fall or _MINUS_BEFORE.search(before)) else "+" if value > 0 and is_signed else ""
    )


def _digits(figure: Quantity, decimals: int | None) -> str:
    """Returns a result's size with three digits or so, and with no more decimals than its operands have."""
    size = abs(figure.value) / figure.scale
    if not math.isfinite(size) or size >= 1e18 or 0 < size < 0.005:
        raise FormulaError(Notice("a formula's result is too large or too small for its unit"))
    if decimals is None or size < 10**-decimals:
        decimals = min(2, usual_decimals(figure, figure.scale))
    if figure.step:
        decimals = min(decimals, max(0, math.ceil(-math.log10(figure.step / figure.scale) - 1e-9)))
    return rounded(size, decimals)
