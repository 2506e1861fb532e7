"""Reads what a model writes in braces: a cell such as `{c3}`, or a calculation such as `{growth(c3, 470 tonnes)}`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from draftdeck.making.facts.addresses import Calculated
from draftdeck.making.facts.calculations import CALENDAR_NUMBERS, CalculationError, calculate, constant
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.fact import REST, Fact
from draftdeck.making.writer.planned.sheets import CELL, Sheets
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, read_quantity
from draftdeck.text.mentions import POINTS, TIMES
from draftdeck.text.units import is_a_time

BRACES = re.compile(r"\{([^{}]*)\}")
_CALL = re.compile(r"([a-z]+) ?\((.*)\)", re.IGNORECASE)
# The comma of 6,500 parts nothing.
_OPERAND_MARK = re.compile(r"[()]|[;、]|,(?!\d{3}(?!\d))|(?<!\d),")
_LONGEST = 400
_COMPARISONS = ("change", "growth", "points")


def referred(reference: str, dossier: Dossier, sheets: Sheets) -> Fact:
    """Returns the fact that the inside of a pair of braces names. Raises `CalculationError` with the reason."""
    reference = reference.strip()
    if cell := CELL.fullmatch(reference):
        fact = sheets.fact(cell[1].lower(), int(cell[2]))
        if not fact or fact.excerpt not in dossier.by_id:
            raise CalculationError(Notice("{name} is no figure in this slide's tables", name=f"{{{reference}}}"))
        return fact
    if (call := _CALL.fullmatch(reference)) and len(reference) <= _LONGEST:
        name = call[1].lower()
        stated = [(_operand(operand, dossier, sheets), operand) for operand in _operands(call[2])]
        operands = [_as_typed(*one) for one in stated]
        if name == REST or (name == "change" and _is_a_fall_less_a_part(operands)):
            return _rest(operands)
        result = worked(name, _newer_first(operands, sheets) if name in _COMPARISONS else operands)
        return _with_a_fall_undone(result, [fact for fact, _ in stated]) if name == "sum" else result
    matches = dossier.gate.read(reference)
    if len(matches) != 1 or re.search(r"\d", reference[: matches[0].start] + reference[matches[0].end :]):
        raise CalculationError(Notice("{name} is neither a cell nor a named calculation", name=f"{{{reference}}}"))
    fact, typed = matches[0].fact, matches[0].mention.figure
    is_bare = not re.search(r"[^\d.,]", reference)
    # A bare 12 is neither $12M nor 12.3, and may be the months of a year.
    if fact and not (is_bare and (fact.figure.value != typed.value or fact.figure.unit in ("%", *CURRENCIES))):
        return fact
    if is_bare and typed.value in CALENDAR_NUMBERS:
        return constant(typed.value)
    if fact and matches[0].is_sure and fact.figure.number == typed.value:
        return fact
    raise CalculationError(matches[0].fault or Notice('"{figure}" is not in the source', figure=reference))


def _operand(typed: str, dossier: Dossier, sheets: Sheets) -> Fact:
    """A year may be typed as 12 months, and a fall that we computed by its size, as a slide's title has it."""
    try:
        return referred(sheets.words(typed) or typed, dossier, sheets)
    except CalculationError:
        if (span := read_quantity(typed)) and is_a_time(span.unit) and span.value in CALENDAR_NUMBERS:
            return constant(span.value)
        with suppress(CalculationError):
            if (fall := referred(f"−{typed.strip()}", dossier, sheets)).role == "change":
                return _size_of(fall)
        raise


def _is_a_fall_less_a_part(operands: Sequence[Fact]) -> bool:
    """A fall of 40 less a loss of 10 leaves a fall of 30, where subtraction would make it 50."""
    fall, *parts = operands
    is_a_fall = fall.role == "change" and fall.figure.unit not in ("%", POINTS)
    return is_a_fall and len(parts) == 1 and parts[0].role != "change" and 0 < parts[0].signed <= -fall.signed


def _rest(operands: Sequence[Fact]) -> Fact:
    """Several parts count as their sum, and one that points the other way would shrink it."""
    whole, *parts = operands
    is_one_sum = len(parts) > 1 and len({one.signed > 0 for one in parts}) == 1
    return calculate(REST, [whole, *([calculate("sum", parts)] if is_one_sum else parts)])


def _size_of(fall: Fact) -> Fact:
    """No address gives that again, so it has none."""
    return replace(fall, figure=replace(fall.figure, value=-fall.signed), role="", direction=0, address=None)


def worked(name: str, operands: Sequence[Fact]) -> Fact:
    """As `calculate`, but it compares no cells that differ in both their row and their column."""
    if name in _COMPARISONS and len(operands) == 2:
        first, second = operands
        is_in_one_table = first.place and second.place and first.excerpt == second.excerpt
        if is_in_one_table and all(a != b for a, b in zip(first.place or (), second.place or (), strict=True)):
            figures = f"{first.name}; {second.name}"
            raise CalculationError(Notice("the {name} of {figures} has no meaning", name=name, figures=figures))
    return calculate(name, _as_factors(operands) if name == "product" else operands)


def _as_typed(fact: Fact, typed: str) -> Fact:
    """Of "fell by 20", an operand of 20 means the size."""
    if fact.counter == TIMES and fact.figure.unit == TIMES and typed.strip()[-1:].isdecimal():
        # Of "17 times", a bare 17 counts occasions.
        return replace(fact, figure=replace(fact.figure, unit=""), counter="")
    if fact.is_cell or fact.operands or fact.signed >= 0 or re.match(r"\W*[-−▲△]", typed):
        return fact
    return _size_of(fact)


def _with_a_fall_undone(total: Fact, stated: Sequence[Fact]) -> Fact:
    """A balance plus the size of its fall is the balance less its change, which has an address."""
    falls = [fact.address for fact, used in zip(stated, total.operands, strict=True) if fact.signed != used.signed]
    levels = [used.address for fact, used in zip(stated, total.operands, strict=True) if fact.signed == used.signed]
    if len(levels) == len(falls) == 1 and levels[0] and falls[0]:
        return replace(total, address=Calculated("change", (levels[0], falls[0])))
    return total


def _newer_first(operands: list[Fact], sheets: Sheets) -> list[Fact]:
    """A model may turn a comparison round. A cell is set against its budget or a passage, and never the reverse."""
    if len(operands) != 2:
        return operands
    first, second = operands
    is_earlier = first.period and second.period and first.period.year and first.period[:3] < second.period[:3]
    is_a_yardstick = sheets.role_of(first) == "reference" != sheets.role_of(second)
    is_from_prose = second.is_cell and not (first.is_cell or first.operands or first.period)
    return [second, first] if is_earlier or is_a_yardstick or is_from_prose else operands


def _as_factors(operands: Sequence[Fact]) -> list[Fact]:
    """Boxes times days are boxes, and hours times days are hours."""
    timed = [is_a_time(fact.figure.unit) for fact in operands]
    has_money = any(fact.figure.unit in CURRENCIES for fact in operands)
    return [
        replace(fact, figure=replace(fact.figure, unit="")) if is_time and (position or has_money) else fact
        for position, (fact, is_time) in enumerate(zip(operands, timed, strict=True))
    ]


def _operands(text: str) -> Iterator[str]:
    depth = start = 0
    for mark in _OPERAND_MARK.finditer(text):
        if mark[0] in "()":
            depth += 1 if mark[0] == "(" else -1
        elif not depth:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]
