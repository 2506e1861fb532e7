"""Conditional formats that strike a cell, hide it or give it another number format."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from draftdeck.making.sources.office.excel.addresses import Range, column_number, ranges
from draftdeck.making.sources.office.excel.styles import is_coloured, is_white
from draftdeck.making.sources.office.number_formats import COMPARISONS
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_on

type Stored = Callable[[int, int], str]
"""What the cell in a row and a column stores."""

_OPERATORS = {
    **{"lessThan": "<", "lessThanOrEqual": "<=", "greaterThan": ">"},
    **{"greaterThanOrEqual": ">=", "equal": "=", "notEqual": "<>"},
}
_CELL = r"(\$?)([A-Z]{1,3})(\$?)([0-9]{1,7})"
_NUMBER = r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?(?:E[-+]?[0-9]{1,3})?"
_OPERAND = rf'"[^"]*"|{_NUMBER}|TRUE|FALSE|\$?[A-Z]{{1,3}}\$?[0-9]{{1,7}}'
_COMPARISON = re.compile(rf"({_OPERAND}) ?(<[=>]?|>=?|=) ?({_OPERAND})")
_TESTS = {"ISERROR": '{}="#"', "ISERR": '{}="#"', "ISNA": '{}="#"', "ISBLANK": '{}=""'}


class ConditionalFormat(NamedTuple):
    areas: list[Range]
    comparison: re.Match[str] | None
    """None where the condition is more than one comparison."""
    code: str
    """The number format that it sets; empty where it strikes the cell or turns it white."""
    corner: tuple[int, int] | None = None
    """The row and column of the cell that the formula is written for, where that is not the top left one."""

    def applies(self, row: int, column: int, stored: Stored) -> bool:
        if self.comparison is None:
            return False
        top, left_edge = self.corner or (
            min(area.rows.start for area in self.areas),
            min(area.columns.start for area in self.areas),
        )
        shift = row - top, column - left_edge
        left, right = (_value(operand, shift, stored) for operand in self.comparison.group(1, 3))
        compare = COMPARISONS[self.comparison[2]]
        if (
            re.fullmatch(f"(?:{_NUMBER})?", left)
            and re.fullmatch(f"(?:{_NUMBER})?", right)
            and '""' not in self.comparison[0]
        ):
            return bool(compare(Decimal(left or 0), Decimal(right or 0)))
        return bool(compare(left.casefold(), right.casefold()))


def rules_of(formatting: Element, styles: Element | None) -> list[ConditionalFormat]:
    """The rules of one `conditionalFormatting` that change how a cell reads."""
    areas = ranges(formatting.get("sqref", ""))
    rules = []
    for rule in find_all(formatting, "cfRule") if areas else ():
        look = find(styles, f"dxfs/dxf[{max(0, integer(rule, 'dxfId', -1)) + 1}]") if rule.get("dxfId") else None
        font, code = find(look, "font"), attribute(find(look, "numFmt"), "formatCode")
        hides = is_on(font, "strike") or (is_white(find(font, "color")) and not is_coloured(find(look, "fill")))
        is_constant = rule.get("type") == "expression" and re.fullmatch('"[^"]*"', rule.findtext("{*}formula", ""))
        if (hides or code not in ("", "General")) and not is_constant:
            corner = formatting.get("sqref", "").split()[0].partition(":")[0].replace("$", "")
            rules.append(ConditionalFormat(areas, comparison_in(_formula(rule, corner)), "" if hides else code))
    return rules


def _formula(rule: Element, corner: str) -> str:
    formula = (rule.findtext("{*}formula") or "").strip().removeprefix("=")
    if rule.get("type") == "cellIs":
        return corner + _OPERATORS.get(rule.get("operator", ""), "?") + formula
    return formula


def comparison_in(formula: str) -> re.Match[str] | None:
    """Of a formula as Excel spells it."""
    if (test := re.fullmatch(rf"([A-Z]+)\(({_CELL})\)", formula)) and test[1] in _TESTS:
        formula = _TESTS[test[1]].format(test[2])
    return _COMPARISON.fullmatch(f"{formula}=TRUE" if re.fullmatch(_CELL, formula) else formula)


def _value(operand: str, shift: tuple[int, int], stored: Stored) -> str:
    if cell := re.fullmatch(_CELL, operand):
        return stored(
            int(cell[4]) + (0 if cell[3] else shift[0]), column_number(cell[2]) + (0 if cell[1] else shift[1])
        )
    return operand.strip('"')
