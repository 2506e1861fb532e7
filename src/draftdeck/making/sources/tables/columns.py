"""Gives a table's figures and dates one spelling, judging each column as a whole."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from draftdeck.making.sources.runs import without_marks
from draftdeck.making.sources.tables.cells import Exact, Grid, is_figure
from draftdeck.making.sources.tables.dates import AmbiguousDateError, iso_dates
from draftdeck.messages import Notice
from draftdeck.text.numerals import EITHER_MARK, proven_mark
from draftdeck.text.units import CURRENCY_CODES

type _Rows = tuple[tuple[str, ...], ...]

_NUMBER = re.compile(r"\d(?:\d|[.,'’ ](?=\d))*")
# Most cells of a long export are one of these, and need no closer look.
_WHOLE_OR_WORDS = re.compile(rf"-[0-9]+|\D*|(?!{CURRENCY_CODES}|a|約|およそ)[^\W\d][^$¥€£₩₹￥＄]*")
_PLAIN_DECIMAL = re.compile(r"-?(?:[0-9]+\.(?:[0-9]{1,2}|[0-9]{4,})|0\.[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3}){2,})")
_NARROW = {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1)} | {ord("￥"): ord("¥"), ord("−"): ord("-")}
_TO_POINT = str.maketrans(".,'’ ", ",.,,,")
_ARROWS = str.maketrans("▲▼", "+-", " ")
_TO_COMMAS = str.maketrans("'’ ", ",,,")
_BARE = re.compile(r"[-$¥\d.,%]*")
_VULGAR = re.compile(r"(\d*) ?([¼-¾⅐-⅞])")


class Spelled(NamedTuple):
    """As `SourceTable` holds them."""

    rows: _Rows
    stored: _Rows


class _Typed(NamedTuple):
    """What a column holds as text."""

    cells: list[str]
    """Each only once."""
    numbers: dict[str, re.Match[str]]
    """The digits of each figure that may need another spelling."""
    decimal_marks: set[str]
    has_exact: bool


def respell(
    header: Sequence[str], rows: Grid, semicolons: bool, warn: Callable[[str], None], pause: Callable[[], None]
) -> Spelled:
    """The rows with decimal points and ISO dates. What can be read in two ways is left as typed, with a warning."""
    columns = list(zip(*rows, strict=True))
    typed = [_typed(column, pause) for column in columns]
    table_marks = set[str]().union(*(own.decimal_marks for own in typed))
    shown, stored = [], []
    for number, (name, column, own) in enumerate(zip(header, columns, typed, strict=True), 1):
        known = own.decimal_marks or table_marks
        doubtful = next((digits for digits in own.numbers.values() if EITHER_MARK.fullmatch(digits[0])), None)
        if doubtful and len(known) != 1 and (known or semicolons or "." in doubtful[0]):
            warn(
                Notice(
                    '"{text}" in the column "{column}" is ambiguous, and was read as {figure} with a decimal point. '
                    "If that is wrong, save the figures without thousands separators.",
                    text=doubtful.string,
                    column=name[:40] or number,
                    figure=doubtful[0].replace(",", ""),
                )
            )
        spellings = _with_points(own.numbers, known, pause)
        try:
            spellings |= iso_dates(name, own.cells, pause)
        except AmbiguousDateError as date:
            warn(
                Notice(
                    '"{text}" in the column "{column}" is ambiguous (day or month first?), and was left as typed. '
                    "Put the year first.",
                    text=date,
                    column=name[:40] or number,
                )
            )
        values = spellings | _bare_values(own.numbers, spellings, pause)
        if own.has_exact:
            shown.append([spellings.get(cell, cell) if type(cell) is str else str(cell) for cell in column])
            stored.append([cell.value if type(cell) is Exact else values.get(cell) or str(cell) for cell in column])
        else:
            shown.append(_replaced(column, spellings))
            stored.append(shown[-1] if values == spellings else _replaced(column, values))
    return Spelled(tuple(zip(*shown, strict=True)), () if stored == shown else tuple(zip(*stored, strict=True)))


def _replaced(column: Sequence[str], spellings: dict[str, str]) -> list[str]:
    return list(map(str, map(spellings.get, column, column) if spellings else column))


def _typed(column: Sequence[str], pause: Callable[[], None]) -> _Typed:
    pause()
    has_exact = Exact in set(map(type, column))
    cells = list(dict.fromkeys((cell for cell in column if type(cell) is not Exact) if has_exact else column))
    typed = _Typed(cells, {}, set(), has_exact)
    for cell in filterfalse(_WHOLE_OR_WORDS.fullmatch, filterfalse(str.isdecimal, cells)):
        pause()
        if _PLAIN_DECIMAL.fullmatch(cell):
            typed.decimal_marks.add(".")
        elif is_figure(cell if cell.isascii() else _without_vulgar(cell)):
            narrow = cell.translate(_NARROW)
            if digits := _NUMBER.search(f"-{narrow[:-1]}" if narrow.endswith("-") else narrow):
                typed.numbers[cell] = digits
                typed.decimal_marks.update(proven_mark(digits.string))
    return typed


def _with_points(numbers: dict[str, re.Match[str]], known: set[str], pause: Callable[[], None]) -> dict[str, str]:
    # Beside ▼, the triangle that otherwise means minus is an arrow pointing up.
    has_arrows = any(number.string.startswith("▼") for number in numbers.values())
    spellings = {}
    for cell, number in numbers.items():
        pause()
        has_comma = proven_mark(number.string) == "," or (known == {","} and EITHER_MARK.fullmatch(number[0]))
        digits = number[0].translate(_TO_POINT if has_comma else _TO_COMMAS)
        before = number.string[: number.start()]
        spellings[cell] = (before.translate(_ARROWS) if has_arrows else before) + digits + number.string[number.end() :]
    return spellings


def _bare_values(figures: Iterable[str], spellings: dict[str, str], pause: Callable[[], None]) -> dict[str, str]:
    """`300¹` is worth 300, and `1½` 1.5."""
    values = {}
    for cell in figures:
        pause()
        if not _BARE.fullmatch(cell):
            values[cell] = _without_vulgar(without_marks(spellings[cell]))
    return values


def _without_vulgar(cell: str) -> str:
    return _VULGAR.sub(lambda parts: f"{float(parts[1] or 0) + unicodedata.numeric(parts[2]):.10g}", cell[:60])
