"""Cells, and grids in which some of them are merged."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from draftdeck.making.sources.prose import tidy
from draftdeck.making.sources.runs import without_marks
from draftdeck.text import clean, read_quantity

type Grid = list[list[str]]

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.[0-9]+)?")
# In a row joined by bars: a rarer character, or a space that is doubled, at an edge or between Japanese letters.
_UNTIDY = re.compile("[^ -~ぁ-ゖァ-ー一-鿿（）、。々％～¥€]| (?:[ |]|(?<=[|ぁ-鿿] )(?![!-~])|(?<=\\| ))")
_SPACED_OUT = re.compile("[ぁ-鿿](?: [ぁ-鿿])+")
_BROKEN_WORD = re.compile("[ぁ-鿿]\n[ぁ-鿿（]|[～〜]\n.")
_TWO_ENTRIES = re.compile(r"\d\n\d{3}(?!\d)| (?!(?:the|of|in|and|for|to|by|per)\n)[^\n ]*\w\n[A-Z]\S* ")
_YEAR = re.compile(r"[(（]?(?:19|20)\d\d[)）]?")


class Exact(str):
    """A cell as shown, of a number that its file stores, so that its spelling is in no doubt."""

    __slots__ = ("value",)
    value: str
    """As `SourceTable.values` gives it."""


class Repeated(str):
    """A merged label in one of its lower rows."""

    __slots__ = ()


class _Covered(str):
    __slots__ = ()


COVERED: str = _Covered()
"""An empty cell that a merged cell on its left reaches over. Tell it by `is`."""


class Spanning(NamedTuple):
    """A cell that may cover further columns and rows."""

    text: str
    columns: int = 1
    rows: int = 1


def exact(shown: str, value: str | None = None) -> Exact:
    cell = Exact(shown)
    cell.value = shown if value is None else value
    return cell


def tidy_row(row: list[str]) -> list[str]:
    return list(map(tidy_cell, row)) if _UNTIDY.search(f"|{'|'.join(row)}|") else row


def tidy_cell(cell: str) -> str:
    """The cell on one line. Figures or entries on lines of their own are parted by a slash."""
    if type(cell) is str:
        return cell if cell.isascii() and cell.isprintable() and " " not in cell else _tidied(cell)
    return Repeated(_tidied(cell)) if isinstance(cell, Repeated) else cell


def is_figure(cell: str) -> bool:
    if isinstance(cell, Exact):
        cell = cell.value
    return 0 < len(cell) < 60 and _is_figure(cell)


def is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell))


def is_value(cell: str) -> bool:
    """A figure that is not a year, and so has no place in a header."""
    return is_figure(cell) and not is_year(cell)


def repeated_below(cell: str, column: int) -> str:
    """What the lower rows of a merged cell hold: a label applies to each, but a figure must not count twice."""
    if not cell or (column and is_figure(tidy_cell(cell))):
        return ""
    return cell if isinstance(cell, Exact | Repeated) else Repeated(cell)


def cell_name(grid: Grid, row: int, column: int) -> str:
    """Its row's label and its column's heading, for what is taken out of a cell to stand after the table."""
    names = [*grid[row][: bool(column)], *grid[0][column : column + 1]] if row else []
    return " / ".join(name for name in map(tidy_cell, names) if 0 < len(name) <= 60)


def unmerge(rows: Iterable[Iterable[Spanning]], check_cells: Callable[[int], None]) -> Grid:
    """A grid from rows that leave out the cells covered by others, as HTML's do."""
    grid: Grid = []
    covered: dict[int, tuple[int, str]] = {}
    widest = 0
    for number, cells in enumerate(rows):
        row = {column: text for column, (until, text) in covered.items() if number < until}
        column = 0
        for cell in cells:
            while column in row:
                column += 1
            widest = max(widest, column + cell.columns)
            check_cells(widest * (number + 1))
            for offset in range(cell.columns):
                row[column + offset] = COVERED if offset else cell.text
                if cell.rows > 1:
                    below = COVERED if offset else repeated_below(cell.text, column)
                    covered[column + offset] = (number + cell.rows, below)
            column += cell.columns
        check_cells(widest * (number + 1))
        grid.append([row.get(column, "") for column in range(widest)])
    return grid


def _tidied(cell: str) -> str:
    return _tidied_short(cell) if len(cell) < 100 else _on_one_line(cell)


def _on_one_line(cell: str) -> str:
    if cell.isprintable():
        text = tidy(cell)
    else:
        lines = [line for line in map(tidy, clean(cell).split("\n")) if line]
        text = "".join([*lines[:1], *(_joint(upper, lower) + lower for upper, lower in pairwise(lines))])
    # Japanese labels are spaced out to fill their cell.
    return text.replace(" ", "") if _SPACED_OUT.fullmatch(text) else text


_tidied_short = lru_cache(maxsize=16_384)(_on_one_line)


def _joint(upper: str, lower: str) -> str:
    around = f"{upper[-40:]}\n{lower[:40]}"
    if (is_value(upper) and is_value(lower) and lower[0] not in "(（") or _TWO_ENTRIES.search(around):
        return " " if lower.startswith(("•", "◦")) else " / "
    return "" if _BROKEN_WORD.search(around) else " "


@lru_cache(maxsize=4096)
def _is_figure(cell: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(cell)) or read_quantity(without_marks(cell)) is not None
