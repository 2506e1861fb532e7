"""Works out the simple formulas by which a chart's helper series follow its data."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from draftdeck.making.sources.office.excel.addresses import ranges
from draftdeck.making.sources.office.number_formats import format_number

type CellValue = float | str | None
"""An error such as `#N/A` is NaN."""

_CELL = r"\$?[A-Z]{1,3}\$?\d{1,7}"
_TOKEN = re.compile(rf'\s*("(?:[^"]|"")*"|[A-Z]+\(|{_CELL}(?::{_CELL})?|\d+\.?\d*(?:[eE][-+]?\d+)?|<[>=]|>=|\S)')
_REFERENCE = re.compile(r'"(?:[^"]|"")*"|(\$?[A-Z]{1,3})(\$?)(\d{1,7})(?!\()')
_MOST_TOKENS = 400


class FormulaError(Exception):
    """The formula is beyond us."""


def _number(value: Any) -> float:
    return math.nan if isinstance(value, str | list) else float(value or 0)


def _text(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else value or ""


def _arithmetic(apply: Callable[[float, float], float]) -> Callable[[Any, Any], float]:
    return lambda left, right: apply(_number(left), _number(right))


def _comparison(apply: Callable[[Any, Any], bool]) -> Callable[[Any, Any], float]:
    def compare(left: Any, right: Any) -> float:
        read = _text if isinstance(left, str) or isinstance(right, str) else _number
        return float(apply(read(left), read(right)))

    return compare


def _over_numbers(apply: Callable[[list[float]], float]) -> Callable[..., float]:
    def function(*arguments: Any) -> float:
        cells = [cell for one in arguments for cell in (one if isinstance(one, list) else [one])]
        numbers = [cell for cell in cells if isinstance(cell, float)]
        return math.nan if any(map(math.isnan, numbers)) else float(apply(numbers))

    return function


_COMPARISONS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, ">": operator.gt}
_COMPARISONS |= {"<=": operator.le, ">=": operator.ge}
# From those that bind least.
_OPERATORS: tuple[dict[str, Callable[[Any, Any], Any]], ...] = (
    {sign: _comparison(apply) for sign, apply in _COMPARISONS.items()},
    {"&": lambda left, right: _text(left) + _text(right)},
    {"+": _arithmetic(operator.add), "-": _arithmetic(operator.sub)},
    {"*": _arithmetic(operator.mul), "/": _arithmetic(lambda left, right: left / right if right else math.nan)},
)
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "SUM": _over_numbers(math.fsum),
    "MIN": _over_numbers(lambda numbers: min(numbers, default=0)),
    "MAX": _over_numbers(lambda numbers: max(numbers, default=0)),
    "COUNT": _over_numbers(len),
    "AND": _over_numbers(all),
    "OR": _over_numbers(any),
    "AVERAGE": _over_numbers(lambda numbers: math.fsum(numbers) / len(numbers) if numbers else math.nan),
    "ABS": lambda value: abs(_number(value)),
    "IF": lambda condition, then, otherwise=0.0: then if condition else otherwise,
    "NA": lambda: math.nan,
    "TEXT": lambda value, code: str(format_number(f"{_number(value):.15g}", code)),
}


def evaluate(formula: str, cell: Callable[[int, int], CellValue]) -> CellValue:
    """`cell` gives the value at a row and a column of the formula's own sheet. Raises `FormulaError`."""
    tokens = [*_TOKEN.findall(formula), ""][::-1]

    def expression(level: int = 0) -> Any:
        if level == len(_OPERATORS):
            return operand()
        value = expression(level + 1)
        while tokens[-1] in _OPERATORS[level]:
            value = _OPERATORS[level][tokens.pop()](value, expression(level + 1))
        return value

    def operand() -> Any:
        token = tokens.pop()
        if token in ("-", "+"):
            return _number(operand()) * (-1 if token == "-" else 1)
        if token.endswith("("):
            arguments = []
            while tokens[-1] != ")":
                arguments.append(expression())
                if tokens[-1] == ",":
                    tokens.pop()
            tokens.pop()
            return arguments[0] if token == "(" else _FUNCTIONS[token[:-1]](*arguments)
        if token.startswith('"'):
            return token[1:-1].replace('""', '"')
        if re.match(_CELL, token):
            (area,) = ranges(token)
            if len(area.rows) * len(area.columns) > _MOST_TOKENS**2:
                raise FormulaError(formula)
            cells = [cell(row, column) for row in area.rows for column in area.columns]
            return cells if ":" in token else cells[0]
        return float(token)

    try:
        value = expression() if len(tokens) <= _MOST_TOKENS else []
    except (LookupError, TypeError, ValueError, RecursionError):
        raise FormulaError(formula) from None
    if tokens != [""] or isinstance(value, list):
        raise FormulaError(formula)
    result: CellValue = value
    return result


def filled_down(formula: str, rows: int) -> str:
    """Returns a formula as it reads when it is copied so many rows further down."""
    return _REFERENCE.sub(lambda ref: f"{ref[1]}{int(ref[3]) + rows}" if ref[1] and not ref[2] else ref[0], formula)


def with_last_row(formula: str, old: int, new: int) -> str:
    """Returns a formula whose fixed ranges, which ended in the old last row, end in the new one."""
    return re.sub(rf"(:\$?[A-Z]{{1,3}}\$){old}(?!\d)", rf"\g<1>{new}", formula)
