"""Gives a table's figures and dates one spelling, judging each column as a whole."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from draftdeck.sources.tables.cells import Exact, Grid, is_figure
from draftdeck.sources.tables.dates import AmbiguousDateError, iso_dates

_NUMBER = re.compile(r"\d(?:\d|[.,'’ ](?=\d))*")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_TO_POINT = str.maketrans(".,'’ ", ",.,,,")
_ARROWS = str.maketrans("▲▼", "+-", " ")
_TO_COMMAS = str.maketrans("'’ ", ",,,")


def respell(
    header: Sequence[str], rows: Grid, semicolons: bool, warn: Callable[[str], None], tick: Callable[[], None]
) -> tuple[tuple[str, ...], ...]:
    """The rows with decimal points and ISO dates. What can be read in two ways is left as typed, with a warning."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    numbers = [_typed_numbers(column, tick) for column in columns]
    marks = [{_decimal_mark(number[0]) for number in found.values()} - {""} for found in numbers]
    table_marks = set[str]().union(*marks)
    for name, column, found, own_marks in zip(header, columns, numbers, marks, strict=True):
        where = f'in the column "{name[:40]}"' if name else "in a table"
        known = own_marks or table_marks
        doubtful = next((number for number in found.values() if _EITHER.fullmatch(number[0])), None)
        if doubtful and len(known) != 1 and (known or semicolons or "." in doubtful[0]):
            warn(
                f'"{doubtful.string}" {where} is ambiguous, and was read as {doubtful[0].replace(",", "")} with a '
                "decimal point. If that is wrong, save the figures without thousands separators."
            )
        # Beside ▼, the triangle that otherwise means minus is an arrow pointing up.
        has_arrows = any(number.string.startswith("▼") for number in found.values())
        for row, number in found.items():
            tick()
            has_comma = _decimal_mark(number[0]) == "," or (known == {","} and _EITHER.fullmatch(number[0]))
            digits = number[0].translate(_TO_POINT if has_comma else _TO_COMMAS)
            before = number.string[: number.start()]
            column[row] = (before.translate(_ARROWS) if has_arrows else before) + digits + number.string[number.end() :]
        try:
            column[:] = iso_dates(name, column, tick)
        except AmbiguousDateError as date:
            warn(f'"{date}" {where} is ambiguous (day or month first?), and was left as typed. Put the year first.')
    return tuple(zip(*(map(str, column) for column in columns), strict=True))


def _typed_numbers(column: list[str], tick: Callable[[], None]) -> dict[int, re.Match[str]]:
    """By row, the digits of each figure that was typed as text."""
    found = {}
    for row, cell in enumerate(column):
        tick()
        if isinstance(cell, Exact) or cell.isdigit() or not is_figure(cell):
            continue
        narrow = re.sub("[！-～￥]", lambda char: unicodedata.normalize("NFKC", char[0]), cell).replace("−", "-")
        if number := _NUMBER.search(f"-{narrow[:-1]}" if narrow.endswith("-") else narrow):
            found[row] = number
    return found


def _decimal_mark(number: str) -> str:
    """The decimal mark that a number's spelling proves, or nothing."""
    marks = re.findall("[.,]", number)
    if not marks or _EITHER.fullmatch(number):
        return ""
    return marks[-1] if marks.count(marks[-1]) == 1 else {".": ",", ",": "."}[marks[-1]]
