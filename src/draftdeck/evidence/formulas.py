"""Works out the formulas that a model writes in braces, such as `{(120 - 100) / 100}%`.

Operands are figures of the evidence, with the scale and unit that they have there. What follows the braces says which
scale to give the result in, so a model never has to move a decimal point.
"""

import ast
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from draftdeck.evidence.figures import Stated, backing, stated_unit
from draftdeck.text.mentions import Mention, mentions, normalise

_FORMULA = re.compile(r"\{=?([^{}]*)\}")
_AROUND_DIGITS = re.compile(r"[^$¥€£\d]*([$¥€£]?).*\d(\D*)")
_LONGEST = 600
_PERIODS_IN_A_PERIOD = (7, 12, 24, 52, 60, 365)
_POINTS = re.compile(r" ?(?:pts?\b|pp\b|(?:percentage )?points?\b|ポイント)")
_FALL_AFTER = re.compile(
    r"[^\d、。,;:(|]{0,8}?(?:減|下回|未達|不足|低下|短縮|縮小|\b(?:below|short|lower|less|fewer|down|drop))"
)
_FALL_BEFORE = re.compile(r"(?:[-−▲△]|\b(?:down|fell|dropped|declined|decreased|shrank|missed|cut)(?: by)? )[$¥€£]?$")
_OPERATORS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "▲": "-", "△": "-", "[": "(", "]": ")"})


class FormulaError(ValueError):
    """Why a formula cannot be worked out, worded for the model and the user alike."""


@dataclass(frozen=True)
class Working:
    """A figure that we computed."""

    figure: Mention
    """With its unrounded value."""
    formula: str
    excerpts: tuple[str, ...]
    """Where its operands stand."""
    typed: str = ""
    """With its braces and its unit, as it can be worked out again."""

    def __str__(self) -> str:
        return f"{self.figure.text} = {self.formula}"


@dataclass(frozen=True)
class _Term:
    value: float
    unit: str = ""
    """`ratio` for a percentage or a quotient of like things, and `constant` for a number that no evidence states."""
    parts: int = 1
    """How many terms were added up to give it."""


def worked_out(text: str, stated: Sequence[Stated], *labels: str) -> tuple[str, list[Working]]:
    """Returns the text with each formula replaced by its result. A cell's `labels` may state its unit."""
    plain, pieces, workings, position = normalise(text), [], [], 0
    for match in _FORMULA.finditer(plain):
        before, after = plain[position : match.start()], plain[match.end() :].partition("{")[0]
        working, shown = _work(match[1].strip(), before, after, stated, labels)
        pieces += [text[position : match.start()].removesuffix("+"), shown]
        workings.append(working)
        position = match.end()
    if re.search("[{}]", _FORMULA.sub("", plain)):
        raise FormulaError("its braces do not hold one formula each")
    filled = "".join([*pieces, text[position:]])
    return re.sub(r"([$¥€£])([+−])", r"\2\1", filled), workings


def _work(
    formula: str, before: str, after: str, stated: Sequence[Stated], labels: Sequence[str]
) -> tuple[Working, str]:
    currency = before[-1:] if before[-1:] in tuple("$¥€£") else ""
    wanted = mentions(f"{currency}1{after}")[0]
    suffix, scale, unit = wanted.text[len(currency) + 1 :], wanted.scale, wanted.unit
    if points := _POINTS.match(after):
        suffix, unit = points[0], "%"
    elif not suffix and not after.strip() and labels:
        scale, unit = stated_unit(*labels)
    working = working_of(formula, stated, Mention(1, unit, f"{currency}1{suffix}", 0, 0, scale))
    value = working.figure.value
    is_signed = formula.startswith("+") or before.endswith("+")
    in_words = _FALL_BEFORE.search(before) or (_FALL_AFTER.match(after) and not is_signed)
    sign = "−" if value < 0 and not in_words else "+" if value > 0 and is_signed else ""
    return working, sign + _spelled(abs(value) / scale)[0]


def working_of(formula: str, stated: Sequence[Stated], like: Mention) -> Working:
    """Returns a formula's result in the scale and unit of another figure. Raises `FormulaError`."""
    currency, suffix = spelled.groups() if (spelled := _AROUND_DIGITS.fullmatch(normalise(like.text))) else ("", "")
    calculation = _Calculation(normalise(formula), stated, like.scale, like.unit)
    result = calculation.result()
    if result.unit and like.unit and result.unit != like.unit.replace("%", "ratio") and not calculation.converts:
        raise FormulaError(f'{{{formula}}} does not give a figure in "{currency}{suffix or like.unit}"')
    value = 100 * result.value if (result.unit, like.unit) == ("ratio", "%") else result.value
    digits, step = _spelled(abs(value) / like.scale)
    figure = Mention(
        value, like.unit, f"{'−' * (value < 0)}{currency}{digits}{suffix}", 0, 0, like.scale, step * like.scale
    )
    return Working(figure, formula.lstrip("+ "), calculation.excerpts, f"{currency}{{{formula}}}{suffix}")


def _spelled(size: float) -> tuple[str, float]:
    """Returns a result as a slide gives it, with three digits or so, and the worth of the last."""
    if not math.isfinite(size) or size >= 1e18 or 0 < size < 0.005:
        raise FormulaError("a formula's result is too large or too small for its unit")
    decimals = 0 if size >= 200 else 1 if size >= 1 else 2
    decimals = next((fewer for fewer in range(decimals) if math.isclose(size, round(size, fewer))), decimals)
    rounded = math.floor(size * 10**decimals + 0.5 + 1e-9) / 10**decimals
    return f"{rounded:,.{decimals}f}", 10.0**-decimals


class _Calculation:
    def __init__(self, formula: str, stated: Sequence[Stated], scale: float, unit: str) -> None:
        self._formula, self._scale, self._unit = formula, scale, unit
        self._typed = mentions(formula) if len(formula) <= _LONGEST else []
        options = [backing(replace(figure, value=abs(figure.value)), "", stated) for figure in self._typed]
        # A bare 120 may be 120 people or 120 million yen: the reading that the other operands share is the right one.
        votes = Counter(reading for found in options for reading in {_reading(one) for one in found})
        self._sources = [
            max(found, key=lambda one: (votes[_reading(one)], one.figure.unit == unit), default=None)
            for found in map(_closest, self._typed, options)
        ]
        self._rescales = scale != 1 or unit == "%" or any(one and one.figure.scale != 1 for one in self._sources)
        self.excerpts = tuple(dict.fromkeys(one.excerpt for one in self._sources if one))
        self.converts = False
        """Whether a multiplication or division may have changed the unit."""

    def result(self) -> _Term:
        expression, position = "", 0
        for index, figure in enumerate(self._typed):
            expression += f"{self._operators(position, figure.start)}{'-' * (figure.value < 0)} n{index} "
            position = figure.end
        try:
            result = self._term(ast.parse((expression + self._operators(position, _LONGEST)).strip(), mode="eval").body)
        except (SyntaxError, ZeroDivisionError, OverflowError):
            raise self._unreadable() from None
        if result.unit == "constant":
            raise self._unknown(result)
        return result

    def _operators(self, start: int, end: int) -> str:
        between = re.sub(r"(?<![A-Za-z])x(?![A-Za-z])", "*", self._formula[start:end].translate(_OPERATORS))
        # Counters such as 台 and "units" may follow an operand.
        return re.sub(r"[^\W\d]+|[$¥€£]", "", between)

    def _term(self, node: ast.expr) -> _Term:
        match node:
            case ast.Name(id=name):
                return self._operand(int(name[1:]))
            case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign):
                term = self._term(node.operand)
                return replace(term, value=-term.value) if isinstance(sign, ast.USub) else term
            case ast.BinOp(op=ast.Add() | ast.Sub() as sign):
                return self._sum(node.left, node.right, -1 if isinstance(sign, ast.Sub) else 1)
            case ast.BinOp(op=ast.Mult() | ast.Div() as operator):
                return self._product(node.left, node.right, divides=isinstance(operator, ast.Div))
        raise self._unreadable()

    def _operand(self, index: int) -> _Term:
        typed, source = self._typed[index], self._sources[index]
        if not source:
            is_whole = typed.unit == "%" and abs(typed.value) == 100
            return _Term(1, "ratio") if is_whole and self.excerpts else _Term(abs(typed.value), "constant")
        size = abs(source.figure.value)
        return _Term(size / 100, "ratio") if source.figure.unit == "%" else _Term(size, source.figure.unit)

    def _bare(self, node: ast.expr) -> float | None:
        """Returns a number that was typed with no unit, and so may be a constant whatever the evidence holds."""
        typed = self._typed[int(node.id[1:])] if isinstance(node, ast.Name) else None
        return typed.value if typed and not typed.unit and typed.scale == 1 else None

    def _sum(self, first: ast.expr, second: ast.expr, sign: int) -> _Term:
        left, right = self._term(first), self._term(second)
        if right.unit == "ratio" and self._bare(first) in (1, 100):
            left = _Term(1, "ratio")
        elif left.unit == "ratio" and self._bare(second) in (1, 100):
            right = _Term(1, "ratio")
        for term in (left, right):
            if term.unit == "constant":
                raise self._unknown(term)
        if left.unit != right.unit and (all((left.unit, right.unit)) or "ratio" in (left.unit, right.unit)):
            raise FormulaError(f"{{{self._formula}}} adds or subtracts figures of different units")
        return _Term(left.value + sign * right.value, left.unit or right.unit, left.parts + right.parts)

    def _product(self, first: ast.expr, second: ast.expr, *, divides: bool) -> _Term:
        left, right = self._term(first), self._term(second)
        if left.unit == "constant" and not divides:
            left, right, second = right, left, first
        if left.unit == "constant":
            raise self._unknown(left)
        bare = self._bare(second) or 0
        is_power = bare >= 10 and math.log10(bare).is_integer()
        is_a_factor = (left.unit == "ratio" or (self._scale != 1 and right.unit)) if divides else self._unit == "%"
        # Money times 12 is money for a year, though the evidence may hold a 12% or a $12M too.
        if bare in _PERIODS_IN_A_PERIOD and left.unit == self._unit != "" and right.unit in ("ratio", left.unit):
            right = _Term(bare, "constant")
        if is_power and self._rescales and (right.unit == "constant" or is_a_factor):
            return left  # The units do the scaling.
        if right.unit == "constant" and not (is_power or bare in _PERIODS_IN_A_PERIOD or 1 < left.parts == bare):
            raise self._unknown(right)
        value = left.value / right.value if divides else left.value * right.value
        if right.unit == "constant" and self._unit == "%" and left.unit != "ratio":
            raise self._unknown(right)
        if right.unit == "ratio" or (left.unit == "ratio" and 1 < left.parts == bare):
            return _Term(value, left.unit)
        if divides and right.unit != "constant" and (left.unit == right.unit or self._unit == "%"):
            return _Term(value, "ratio" if left.unit or self._unit in ("%", "") else "")
        self.converts = True
        return _Term(value, right.unit if left.unit == "ratio" and right.unit != "constant" else left.unit)

    def _unknown(self, term: _Term) -> FormulaError:
        return FormulaError(f'"{abs(term.value):,.15g}" in {{{self._formula}}} is not in the source')

    def _unreadable(self) -> FormulaError:
        return FormulaError(f"{{{self._formula[:80]}}} is not a formula of figures with + - * / and brackets")


def _reading(stated: Stated) -> tuple[float, str]:
    return stated.figure.scale, stated.figure.unit


def _closest(typed: Mention, found: list[Stated]) -> list[Stated]:
    """A figure that was copied exactly is never taken for the rounding of another."""
    exact = [
        one
        for one in found
        if any(math.isclose(abs(typed.value), abs(one.figure.value) / scale) for scale in (1, one.figure.scale))
    ]
    # A bare number is copied or is a constant: the 100 of a percentage must not become a nearby 100.4.
    return exact or (found[:1] if typed.scale != 1 else [])
