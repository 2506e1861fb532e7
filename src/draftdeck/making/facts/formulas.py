"""Works out the formulas that a model writes in braces, such as `{(120 - 100) / 100}%`.

Operands are figures of the evidence, with the scale and unit that they have there. What follows the braces says which
scale to give the result in, so a model never has to move a decimal point.
"""

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from draftdeck.making.facts.figures import Stated, stated_unit
from draftdeck.making.facts.operands import elapsed, operand, readings_of
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, Quantity, find_quantities, normalise
from draftdeck.text.units import conversion

_FORMULA = re.compile(r"\{=?([^{}]*)\}")
_AROUND_DIGITS = re.compile(r"[^$¥€£\d]*([$¥€£]?).*\d(\D*)")
_LONGEST = 600
_PERIODS_IN_A_PERIOD = (7, 12, 24, 52, 60, 365)
_POINTS = re.compile(r" ?(?:pts?\b|pp\b|(?:percentage )?points?\b|ポイント)")
_FALL_AFTER = re.compile(
    r"[^\d、。,;:(|]{0,8}?(?:減|下回|未達|不足|低下|短縮|縮小|\b(?:below|short|lower|less|fewer|down|drop))"
)
_FALL_BEFORE = re.compile(r"(?:[-−▲△]|\b(?:down|fell|dropped|declined|decreased|shrank|missed|cut)(?: by)? )[$¥€£]?$")
_OPERATOR = re.compile(r"([-+*/()]|(?<![A-Za-z])x(?![A-Za-z]))")
_OPERATORS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "▲": "-", "△": "-", "[": "(", "]": ")"})


class FormulaError(ValueError):
    """Why a formula cannot be worked out, worded for the model and the user alike."""


@dataclass(frozen=True)
class Working:
    """A figure that we computed."""

    figure: Quantity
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
    is_converted: bool = False
    """A multiplication or division may have changed its unit."""


def worked_out(
    text: str, stated: Sequence[Stated], *labels: str, decimals: int | None = None
) -> tuple[str, list[Working]]:
    """Returns the text with each formula replaced by its result.

    A cell's `labels` may state its unit, and `decimals` are those of the other cells in its column.
    """
    plain, pieces, workings, position = normalise(text), [], [], 0
    for match in _FORMULA.finditer(plain):
        before, after = plain[position : match.start()], plain[match.end() :].partition("{")[0]
        formula, wanted = match[1].strip(), _wanted(before, after, labels)
        working = working_of(formula, stated, wanted, decimals)
        value = working.figure.value
        digits = _spelled(abs(value) / wanted.scale, wanted, decimals)[0]
        pieces += [text[position : match.start()].removesuffix("+"), _sign(value, formula, before, after), digits]
        workings.append(working)
        position = match.end()
    if re.search("[{}]", _FORMULA.sub("", plain)):
        raise FormulaError(Notice("its braces do not hold one formula each"))
    filled = "".join([*pieces, text[position:]])
    return re.sub(r"([$¥€£])([+−])", r"\2\1", filled), workings


def working_of(formula: str, stated: Sequence[Stated], like: Quantity, decimals: int | None = None) -> Working:
    """Returns a formula's result in the scale and unit of another figure. Raises `FormulaError`."""
    currency, suffix = spelled.groups() if (spelled := _AROUND_DIGITS.fullmatch(normalise(like.text))) else ("", "")
    if like.scale > 10 and not like.suffix.isascii():  # 1億2,000万円 is on the scale of 億.
        suffix = like.suffix
    unit = "days" if suffix == "日" else like.unit
    if (seconds := conversion(unit, "seconds")) and (span := elapsed(normalise(formula), stated)):
        value, excerpts = span[0] / seconds, tuple(dict.fromkeys(one.excerpt for one in span[1]))
    else:
        calculation = _Calculation(normalise(formula), stated, like)
        result, excerpts = calculation.result(), calculation.excerpts
        value = 100 * result.value if (result.unit, like.unit) == ("ratio", "%") else result.value
    digits, step = _spelled(abs(value) / like.scale, like, decimals)
    text = f"{('−' if value < 0 else '')}{currency}{digits}{suffix}"
    figure = Quantity(value, like.unit, text, 0, 0, like.scale, step * like.scale)
    return Working(figure, formula.lstrip("+ "), excerpts, f"{currency}{{{formula}}}{suffix}")


def with_points(figure: Quantity, after: str) -> Quantity:
    """A figure before "points" is a difference of percentages."""
    points = None if figure.unit else _POINTS.match(after.replace("-", " ", 1))
    return replace(figure, text=figure.text + points[0], unit="%") if points else figure


def _wanted(before: str, after: str, labels: Sequence[str]) -> Quantity:
    """Returns the figure 1 in the scale and unit that stand around a formula."""
    currency = before[-1:] if before[-1:] in CURRENCIES else ""
    wanted = find_quantities(f"{currency}1{after}")[0]
    if points := _POINTS.match(after):
        return replace(wanted, text=f"1{points[0]}", unit="%")
    if not after.strip() and labels:
        heading = stated_unit(*labels)
        return replace(wanted, scale=heading.scale, unit=heading.unit or wanted.unit)
    return replace(wanted, text="1日") if wanted.text == "1" and after.startswith("日") else wanted


def _sign(value: float, formula: str, before: str, after: str) -> str:
    is_signed = formula.startswith("+") or before.endswith("+")
    is_in_words = _FALL_BEFORE.search(before) or (_FALL_AFTER.match(after) and not is_signed)
    return "−" if value < 0 and not is_in_words else "+" if value > 0 and is_signed else ""


def _spelled(size: float, like: Quantity, decimals: int | None) -> tuple[str, float]:
    """Returns a result as a slide gives it, with three digits or so, and the worth of the last."""
    if not math.isfinite(size) or size >= 1e18 or 0 < size < 0.005:
        raise FormulaError(Notice("a formula's result is too large or too small for its unit"))
    is_an_amount = like.scale != 1 or like.unit in CURRENCIES
    if decimals is None or size < 10**-decimals:
        most = 0 if size >= 200 else 2 if size < (10 if is_an_amount else 1) else 1
        decimals = next((fewer for fewer in range(most) if math.isclose(size, round(size, fewer))), most)
    rounded = math.floor(size * 10**decimals + 0.5 + 1e-9) / 10**decimals
    return f"{rounded:,.{decimals}f}", 10.0**-decimals


class _Calculation:
    def __init__(self, formula: str, stated: Sequence[Stated], wanted: Quantity) -> None:
        self._formula, self._scale, self._unit = formula, wanted.scale, wanted.unit
        tokens = [token.strip() for token in _OPERATOR.split(formula.translate(_OPERATORS)) if token.strip()]
        figures = {token: operand(token) for token in tokens if not _OPERATOR.fullmatch(token)}
        if len(formula) > _LONGEST or not all(figures.values()):
            raise self._unreadable()
        self._typed = [figure for token in tokens if (figure := figures.get(token))]
        names = (f"n{index}" for index in range(len(self._typed)))
        self._expression = " ".join(next(names) if token in figures else token.replace("x", "*") for token in tokens)
        self._readings = readings_of(self._typed, stated, wanted)
        self._sources: Sequence[Stated | None] = ()

    @property
    def excerpts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(one.excerpt for one in self._sources if one))

    def result(self) -> _Term:
        """Takes the likeliest reading of the operands whose units make sense, or else raises its fault."""
        errors = []
        for sources in self._readings:
            self._sources = sources
            try:
                return self._checked(self._term(ast.parse(self._expression, mode="eval").body))
            except FormulaError as error:
                errors.append(error)
            except (SyntaxError, ZeroDivisionError, OverflowError, RecursionError):
                errors.append(self._unreadable())
        raise errors[0]

    @property
    def _rescales(self) -> bool:
        return self._scale != 1 or self._unit == "%" or any(one and one.figure.scale != 1 for one in self._sources)

    def _checked(self, result: _Term) -> _Term:
        if result.unit == "constant":
            raise self._unknown(result)
        # A cost over a yearly saving is a number of years.
        is_a_quotient = result.unit == "ratio" and self._unit not in CURRENCIES
        if result.unit and self._unit not in ("", result.unit) and not (is_a_quotient or result.is_converted):
            raise FormulaError(
                Notice('{{{formula}}} does not give a figure in "{unit}"', formula=self._formula, unit=self._unit)
            )
        return result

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
            raise FormulaError(
                Notice("{{{formula}}} adds or subtracts figures of different units", formula=self._formula)
            )
        return _Term(
            left.value + sign * right.value,
            left.unit or right.unit,
            left.parts + right.parts,
            left.is_converted or right.is_converted,
        )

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
            return _Term(value, left.unit, is_converted=left.is_converted)
        if divides and right.unit != "constant" and (left.unit == right.unit or self._unit == "%"):
            return _Term(value, "ratio" if left.unit or self._unit in ("%", "") else "")
        if not divides and left.unit == right.unit and left.unit in CURRENCIES:
            raise FormulaError(Notice("{{{formula}}} multiplies money by money", formula=self._formula))
        unit = right.unit if left.unit in ("ratio", "") and right.unit != "constant" and not divides else left.unit
        return _Term(value, unit, is_converted=True)

    def _unknown(self, term: _Term) -> FormulaError:
        return FormulaError(
            Notice(
                '"{figure:,.15g}" in {{{formula}}} is not in the source', figure=abs(term.value), formula=self._formula
            )
        )

    def _unreadable(self) -> FormulaError:
        return FormulaError(
            Notice("{{{formula}}} is not a formula of figures with + - * / and brackets", formula=self._formula[:80])
        )
