"""Evaluates a formula whose operands are typed figures, with the units that they have in the evidence."""

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from draftdeck.making.facts.calculations import CALENDAR_NUMBERS
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.gate import Gate
from draftdeck.making.facts.operands import as_factor, readings
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, Quantity
from draftdeck.text.mentions import POINTS, TIMES, find_mentions

_LONGEST = 600
_MOST_READINGS = 256
_OPERATOR = re.compile(r"([-+*/()]|(?<![A-Za-z])x(?![A-Za-z]))")
_OPERATORS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "▲": "-", "△": "-", "[": "(", "]": ")"})
_RATIO, _CONSTANT = "ratio", "constant"


class FormulaError(ValueError):
    """Why a formula cannot be worked out, worded for the model and the user alike."""


@dataclass(frozen=True)
class _Term:
    value: float
    unit: str = ""
    """`ratio` for a percentage or a quotient of like things, and `constant` for a number that no evidence states."""
    parts: int = 1
    """How many terms were added up to give it."""
    is_converted: bool = False
    """A multiplication or division may have changed its unit."""
    step: float = 0.0
    """Of an operand or a sum, the worth of the last digit that is known."""


class Arithmetic:
    """An operand may leave its unit and scale to the evidence only where that allows just one result."""

    def __init__(self, formula: str, gate: Gate, wanted: Quantity) -> None:
        self._formula, self._scale = formula, wanted.scale
        self._unit = "%" if wanted.unit == POINTS else wanted.unit
        tokens = [token.strip() for token in _OPERATOR.split(formula[:_LONGEST].translate(_OPERATORS)) if token.strip()]
        places = [at for at, token in enumerate(tokens) if not _OPERATOR.fullmatch(token)]
        mentions = [
            [other for one in find_mentions(tokens[at]) for other in ([one] if one.is_amount else one.otherwise)]
            for at in places
        ]
        if len(formula) > _LONGEST or any(len(own) != 1 for own in mentions):
            raise self._unreadable()
        self._typed = [own[0].figure for own in mentions]
        self._expression = " ".join(
            f"n{places.index(at)}" if at in places else token.replace("x", "*") for at, token in enumerate(tokens)
        )
        self._options: list[list[Fact | None]] = []
        for at, [typed] in zip(places, mentions, strict=True):
            before, after = "".join(tokens[at - 1 : at]), "".join(tokens[at + 1 : at + 2])
            is_added = before != "-" and not {before, after} & {"*", "/", "x"} and bool({before, after} & {"+", "-"})
            found = [*readings(typed, gate, is_added=is_added), *as_factor(typed.figure, gate)]
            self._options.append([*found, None] if not found or _may_be_constant(typed.figure) else [*found])
        self._sources: Sequence[Fact | None] = ()

    def result(self) -> tuple[Quantity, tuple[Fact, ...]]:
        """Returns the result, with the worth of its last known digit, and the facts that it comes from."""
        results, errors = [], []
        for sources in islice(product(*self._options), _MOST_READINGS):
            self._sources = sources
            try:
                term = self._checked(self._term(ast.parse(self._expression, mode="eval").body))
                results.append((self._doubtfulness(term), term, tuple(filter(None, sources))))
            except FormulaError as error:
                errors.append(error)
            except (SyntaxError, ZeroDivisionError, OverflowError, RecursionError):
                errors.append(self._unreadable())
        if not results:
            raise errors[0]
        least, term, facts = min(results, key=lambda one: (one[0], -len(one[2])))
        if any(doubt == least and not math.isclose(other.value, term.value) for doubt, other, _ in results):
            raise FormulaError(Notice("the figures of {{{formula}}} need their units", formula=self._formula))
        factor = 100 if (term.unit, self._unit) == (_RATIO, "%") else 1
        unit = "" if term.unit == _RATIO or term.is_converted else term.unit
        return Quantity(factor * term.value, unit, step=factor * term.step), facts

    def _doubtfulness(self, result: _Term) -> tuple[bool, int, int]:
        """A reading is surer if it gives the unit that is wanted, and then if it takes numbers as they are typed."""
        is_other_unit = bool(self._unit) and result.unit != (_RATIO if self._unit in ("%", TIMES) else self._unit)
        facts = [(typed, fact.figure) for typed, fact in zip(self._typed, self._sources, strict=True) if fact]
        scales = {figure.scale for typed, figure in facts if typed.scale == 1 and not _may_be_constant(typed)}
        rescaled = [
            typed
            for typed, figure in facts
            if not math.isclose(typed.value, abs(figure.value)) and _may_be_constant(typed)
        ]
        return is_other_unit, len(scales), 0 if result.unit == _RATIO else len(rescaled)

    @property
    def _rescales(self) -> bool:
        return self._scale != 1 or self._unit == "%" or any(one and one.figure.scale != 1 for one in self._sources)

    def _checked(self, result: _Term) -> _Term:
        if result.unit == _CONSTANT:
            raise self._unknown(result)
        # A cost over a yearly saving is a number of years.
        is_a_quotient = result.unit == _RATIO and self._unit not in CURRENCIES
        is_converted = (
            result.is_converted and self._unit not in ("%", TIMES) and not {result.unit, self._unit} <= CURRENCIES
        )
        is_bare = not result.unit and self._unit != "%"
        if self._unit not in ("", result.unit) and not (is_a_quotient or is_converted or is_bare):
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
            is_whole = typed.unit == "%" and typed.value == 100
            return _Term(1, _RATIO) if is_whole and any(self._sources) else _Term(typed.value, _CONSTANT)
        figure = source.figure
        if figure.unit in ("%", POINTS, TIMES):
            share = 1 if figure.unit == TIMES else 0.01
            return _Term(abs(figure.value) * share, _RATIO, step=figure.step * share)
        return _Term(abs(figure.value), figure.unit, step=figure.step)

    def _bare(self, node: ast.expr) -> float | None:
        """Returns a number that was typed with no unit."""
        typed = self._typed[int(node.id[1:])] if isinstance(node, ast.Name) else None
        return typed.value if typed and not typed.unit and typed.scale == 1 else None

    def _sum(self, first: ast.expr, second: ast.expr, sign: int) -> _Term:
        left, right = self._term(first), self._term(second)
        if right.unit == _RATIO and self._bare(first) in (1, 100):
            left = _Term(1, _RATIO, step=1)
        elif left.unit == _RATIO and self._bare(second) in (1, 100):
            right = _Term(1, _RATIO, step=1)
        for term in (left, right):
            if term.unit == _CONSTANT:
                raise self._unknown(term)
        if left.unit != right.unit and (all((left.unit, right.unit)) or _RATIO in (left.unit, right.unit)):
            raise FormulaError(
                Notice("{{{formula}}} adds or subtracts figures of different units", formula=self._formula)
            )
        return _Term(
            left.value + sign * right.value,
            left.unit or right.unit,
            left.parts + right.parts,
            left.is_converted or right.is_converted,
            min(left.step, right.step),
        )

    def _product(self, first: ast.expr, second: ast.expr, *, divides: bool) -> _Term:
        left, right = self._term(first), self._term(second)
        if left.unit == _CONSTANT and not divides:
            left, right, first, second = right, left, second, first
        if left.unit == _CONSTANT:
            raise self._unknown(left)
        # Times 12 is times twelve, though the evidence may hold a 12% too.
        for node, term, other in ((first, left, right), (second, right, left)):
            typed = self._bare(node)
            if typed and term.unit == _RATIO != other.unit and not math.isclose(typed, term.value):
                raise self._unknown(_Term(typed))
        bare = self._bare(second) or 0
        is_power = bare >= 10 and math.log10(bare).is_integer()
        is_a_factor = (left.unit == _RATIO or (self._scale != 1 and right.unit)) if divides else self._unit == "%"
        if is_power and self._rescales and (right.unit == _CONSTANT or is_a_factor):
            return left  # The units do the scaling.
        if right.unit == _CONSTANT and not (is_power or bare in CALENDAR_NUMBERS or 1 < left.parts == bare):
            raise self._unknown(right)
        value = left.value / right.value if divides else left.value * right.value
        if right.unit == _CONSTANT and self._unit == "%" and left.unit != _RATIO:
            raise self._unknown(right)
        if right.unit == _RATIO or (left.unit == _RATIO and 1 < left.parts == bare):
            return _Term(value, left.unit, is_converted=left.is_converted)
        if divides and right.unit != _CONSTANT and (left.unit == right.unit or self._unit == "%"):
            return _Term(value, _RATIO if left.unit or self._unit in ("%", "", TIMES) else "")
        if not divides and left.unit in CURRENCIES and right.unit in CURRENCIES and left.unit == right.unit:
            raise FormulaError(Notice("{{{formula}}} multiplies money by money", formula=self._formula))
        takes_the_other = (
            right.unit != _CONSTANT and not divides and (left.unit in (_RATIO, "") or right.unit in CURRENCIES)
        )
        unit = right.unit if takes_the_other else left.unit
        is_exchanged = {left.unit, right.unit} <= CURRENCIES and self._unit in (left.unit, right.unit)
        return _Term(value, self._unit if is_exchanged else unit, is_converted=True)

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


def _may_be_constant(typed: Quantity) -> bool:
    is_round = typed.value in CALENDAR_NUMBERS or (typed.value >= 1 and math.log10(typed.value).is_integer())
    return not typed.unit and typed.scale == 1 and is_round
