"""Tells a table's header from the titles above it, the rows below it and the notes at its foot."""

import re
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import NamedTuple

from draftdeck.sources.prose import ends_sentence
from draftdeck.sources.tables.cells import Grid, is_figure, is_value, tidy_cell

_SAMPLE = 30
_CONTENT = re.compile("[^-=_─━═+:| ]")
_NOTE = re.compile(
    r"[※*#]|[(（]?(?:注|出所|出典|資料|備考|以上|Source|Note|Generated|Exported|End of)|.{50}", re.IGNORECASE
)
_GAP = re.compile(r"[-–—―ー－…*x×?]*|n/?\.?a\.?|nan|null|none|tbd|#.*|未定|なし|不明", re.IGNORECASE)


class Split(NamedTuple):
    """Every row is as long as the header."""

    above: list[str]
    header: list[str]
    rows: Grid
    below: list[str]


def split_header(grid: Grid, has_header: bool, tick: Callable[[], None]) -> Split:
    """The grid without empty rows and columns, its header in one row. The header is blank where there is none."""
    rows: Grid = []
    for cells in grid:
        tick()
        row = [tidy_cell(cell) for cell in cells]
        if not is_blank(row) or (has_header and not rows):
            rows.append(row)
    first = 0 if has_header and any(rows[0] if rows else ()) and len(filled(rows[0])) > 1 else header_index(rows)
    last = len(rows)
    while last > first + 2 and is_note(rows[last - 1]):
        last -= 1
    above, below = [line_of(row) for row in rows[:first]], [line_of(row) for row in rows[last:]]
    used = sorted({column for row in rows[first:last] for column in filled(row)})
    rows = [[row[column] if column < len(row) else "" for column in used] for row in rows[first:last]]
    if not rows:
        return Split(above, [], [], below)
    if not has_header and _is_data(rows[0], rows[1:_SAMPLE]):
        return Split(above, [""] * len(used), rows, below)
    depth = 1
    while depth < 3 and _continues_header(rows[depth - 1 : _SAMPLE]):
        depth += 1
    body = [row for row in rows[depth:] if row not in rows[:depth]]
    return Split(above, _joined(rows[:depth]), body, below)


def header_index(rows: Grid) -> int:
    """How many rows of titles and of lines such as `作成日, 4月1日` stand above the header."""
    width = max((len(filled(row)) for row in rows[:_SAMPLE]), default=0)
    for index, row in enumerate(rows[: min(_SAMPLE, len(rows) - 1)]):
        columns, following = filled(row), rows[index + 1]
        if len(columns) == 1 and width > 1:
            # Row labels often have no heading, which leaves one cell in the header of a table with two columns.
            if width == 2 and columns == filled(following)[1:] and is_value(following[columns[0]]):
                return index
        elif len(columns) != 2 or not (row[columns[0]].endswith((":", "：")) or _is_field(row, rows[index + 1 :][:6])):
            return index
    return 0


def heads_figures(row: list[str], others: Grid) -> bool:
    """Whether a row has names, and no values, in the columns where the other rows have figures."""
    cells = [row[column] for column in _figure_columns(others) if column < len(row)]
    return not any(map(is_value, cells)) and not all(_GAP.fullmatch(cell) for cell in cells)


def filled(row: list[str]) -> list[int]:
    return [column for column, cell in enumerate(row) if cell]


def is_blank(row: list[str]) -> bool:
    """Empty, or a line drawn with dashes."""
    return not _CONTENT.search("".join(row))


def is_note(row: list[str]) -> bool:
    line = line_of(row)
    return len(filled(row)) == 1 and bool(_NOTE.match(line) or ends_sentence(line))


def line_of(row: list[str]) -> str:
    return " ".join(filter(None, row))


def _is_field(row: list[str], below: Grid) -> bool:
    """A name and a value side by side, above a fuller row that is itself a header."""
    left, right = filled(row)
    fuller = next((other for other in below if len(filled(other)) > 2), None)
    if fuller is None or any(map(is_value, fuller)):
        return False
    # The upper row of a header leaves the cell under its first one empty, or repeats it.
    is_upper_row = fuller is below[0] and (fuller[left : left + 1] in ([""], [row[left]]) or left > filled(fuller)[0])
    return not is_upper_row and (right == left + 1 or fuller is not below[0] or "単位" in row[right])


def _figure_columns(rows: Grid) -> list[int]:
    columns = range(min(_SAMPLE, max(map(len, rows), default=0)))
    cells = [
        [row[column] for row in rows if column < len(row) and not _GAP.fullmatch(row[column])] for column in columns
    ]
    return [
        column for column in columns if cells[column] and sum(map(is_figure, cells[column])) * 2 >= len(cells[column])
    ]


def _is_data(row: list[str], below: Grid) -> bool:
    cells = [row[column] for column in _figure_columns(below)]
    numbers = [re.fullmatch(r"(\d{1,3})\D*", cell) for cell in cells]
    counts_up = len(cells) > 2 and all(a and b and int(b[1]) == int(a[1]) + 1 for a, b in pairwise(numbers))
    is_bare = all(is_value(cell) and not re.search("[代歳日週年]$", cell) for cell in cells)
    return bool(cells) and bool(row[0]) and is_bare and not counts_up


def _continues_header(rows: Grid) -> bool:
    """Whether the second of these rows holds the lower names or the units of the first."""
    if len(rows) < 3:
        return False
    upper, lower, *body = rows
    has_no_label = lower[0] in ("", upper[0]) or lower[0].strip("(（[）)]").lower() in ("単位", "unit", "units", "-")
    is_grouped = any(below and not cell for cell, below in zip(upper[1:], lower[1:], strict=True))
    if is_grouped and has_no_label and not _figure_columns(body):
        return True
    is_years = all(is_figure(cell) for cell in lower[1:] if cell)
    return heads_figures(lower, body) and (
        is_grouped or ((has_no_label or not upper[0]) and not is_years) or _is_units(lower)
    )


def _last_name(left: str, cell: str) -> str:
    return cell or left


def _is_units(row: list[str]) -> bool:
    return all(re.fullmatch(r"[(（\[].{1,12}[)）\]]", cell) for cell in row if cell)


def _joined(rows: Grid) -> list[str]:
    """A name in an upper row covers the empty cells to its right, as a merged cell does."""
    *upper, lowest = rows
    header = []
    spread = [list(accumulate(row, _last_name)) for row in upper]
    for column, cell in enumerate(lowest):
        names = [row[column] for row in (spread if cell else upper)]
        header.append(" ".join(dict.fromkeys(name for name in [*names, cell] if name.strip("-"))))
    return header
