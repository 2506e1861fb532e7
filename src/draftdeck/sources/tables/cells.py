"""Cells, and grids in which some of them are merged."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from draftdeck.sources.prose import tidy
from draftdeck.text import clean, parse_figure

type Grid = list[list[str]]

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
"""For superscripts: a footnote's mark must not become the last digit of a figure."""


class Exact(str):
    """A cell that its file stores as a number, so that its spelling is ours and in no doubt."""

    __slots__ = ()


class Spanning(NamedTuple):
    """A cell that may cover further columns and rows."""

    text: str
    columns: int = 1
    rows: int = 1


def tidy_cell(cell: str) -> str:
    if isinstance(cell, Exact):
        return cell
    # A break inside a Japanese word, as in a narrow header, is not a space.
    return tidy(re.sub("(?<=[ぁ-鿿])\n(?=[ぁ-鿿（])", "", clean(cell)) if "\n" in cell else cell)


def is_figure(cell: str) -> bool:
    return 0 < len(cell) < 60 and _is_figure(cell)


def is_value(cell: str) -> bool:
    """A figure that is not a year, and so has no place in a header."""
    return is_figure(cell) and not re.fullmatch(r"(?:19|20)\d\d", cell)


def repeated_below(cell: str, column: int) -> str:
    """What the lower rows of a merged cell hold: a label applies to each, but a figure must not count twice."""
    return "" if column and is_figure(tidy(cell[:60])) else cell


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
                row[column + offset] = "" if offset else cell.text
                if cell.rows > 1:
                    covered[column + offset] = (number + cell.rows, "" if offset else repeated_below(cell.text, column))
            column += cell.columns
        check_cells(widest * (number + 1))
        grid.append([row.get(column, "") for column in range(widest)])
    return grid


@lru_cache(maxsize=4096)
def _is_figure(cell: str) -> bool:
    return parse_figure(cell) is not None
