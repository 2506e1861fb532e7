"""Tells a table's header from the titles above it, the rows below it and the notes at its foot."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from draftdeck.making.sources.tables.cells import COVERED, Grid, Repeated, is_figure, is_value, is_year, tidy_row
from draftdeck.making.sources.tables.dates import is_whole_date
from draftdeck.making.sources.tables.letterheads import letterhead_depth, without_stand_in_names
from draftdeck.making.sources.tables.rows import figure_columns, filled, heads_figures, is_blank, is_note, line_of

_SAMPLE = 30
_DEEPEST = 6
_LONGEST_NAME = 60


class Split(NamedTuple):
    """Every row is as long as the header. There is one body, unless the header recurs above the same labels."""

    above: list[str]
    header: list[str]
    bodies: list[Grid]
    below: list[str]


def split_header(grid: Grid, header_rows: int) -> Split:
    """A tidied grid without empty rows and columns, its header in one row. The header is blank where there is none.

    `header_rows` is how many rows the file itself marks as the header.
    """
    rows = [row for index, row in enumerate(grid) if not is_blank(row) or (header_rows and not index)]
    if (named := without_stand_in_names(rows)) is not rows:
        rows, header_rows = named, 0
    first = letterhead_depth(rows) if header_rows and rows and len(filled(rows[0])) > 1 else header_index(rows)
    last = len(rows)
    while last > first + 2 and is_note(rows[last - 1]):
        last -= 1
    above, below = [line_of(row) for row in rows[:first]], [line_of(row) for row in rows[last:]]
    rows = _without_empty_columns(rows[first:last])
    if not rows:
        return Split(above, [], [[]], below)
    if not header_rows and is_data(rows[0], rows[1:_SAMPLE]):
        return Split(above, [""] * len(rows[0]), [rows], below)
    depth = max(1, header_rows - first) if header_rows < min(len(rows), _DEEPEST) else 1
    while depth < _DEEPEST and _continues_header(rows[depth - 1 : _SAMPLE]):
        depth += 1
    header = _joined(_with_one_corner(rows[:depth], rows[depth:_SAMPLE]))
    header, *body = _with_indents_closed(_without_empty_columns([header, *rows[depth:]]))
    return Split(above, header, _bodies(body, rows[depth:], rows[:depth]), below)


def as_header_of(grid: Grid, cells: list[str]) -> list[str]:
    """The cells of a row that stands alone above a table, if they are the header that it lacks."""
    rows = [row for row in grid[:_SAMPLE] if any(row)]
    if len(cells) < 2 or not rows or not is_data(rows[0], rows[1:] or rows):
        return []
    # Spaces cannot show the empty corner above the row labels.
    names = tidy_row(["", *cells] if cells[0] and len(rows[0]) == len(cells) + 1 else cells)
    are_names = all(names[1:]) and not any(is_value(name) or len(name) > _LONGEST_NAME for name in names)
    return names if are_names and len(names) == len(rows[0]) else []


def header_index(rows: Grid) -> int:
    """How many rows of titles and of lines such as `作成日, 4月1日` stand above the header."""
    letterhead = letterhead_depth(rows)
    return letterhead + _titles(rows[letterhead : letterhead + _SAMPLE + 6])


def _titles(rows: Grid) -> int:
    width = max((len(filled(row)) for row in rows[:_SAMPLE]), default=0)
    for index, row in enumerate(rows[: min(_SAMPLE, len(rows) - 1)]):
        columns, following = filled(row), rows[index + 1]
        if len(columns) == 1 and width > 1:
            if _is_lone_heading(row, following, width):
                return index
        elif len(columns) != 2 or not (row[columns[0]].endswith((":", "：")) or _is_field(row, rows[index + 1 :][:6])):
            return index
    return 0


def _is_lone_heading(row: list[str], following: list[str], width: int) -> bool:
    """Row labels often have no heading, which leaves one cell in the top row of a header."""
    [column], below = filled(row), filled(following)
    if width == 2 and [column] == below[1:]:
        return is_figure(following[column])
    is_merged = row[column + 1 : column + 2] == [""] and row[column + 1] is COVERED
    return is_merged and len(below) > 1 and below[0] < column and not re.search("単位|^[(（]", row[column])


def _is_field(row: list[str], below: Grid) -> bool:
    """A name and a value side by side, above a fuller row that is itself a header."""
    left, right = filled(row)
    fuller = next((other for other in below if len(filled(other)) > 2), None)
    if fuller is None or any(map(is_value, fuller)):
        return False
    # The upper row of a header leaves the cell under its first one empty, or repeats it.
    is_upper_row = fuller is below[0] and (fuller[left : left + 1] in ([""], [row[left]]) or left > filled(fuller)[0])
    return not is_upper_row and (right == left + 1 or fuller is not below[0] or "単位" in row[right])


def _without_empty_columns(rows: Grid) -> Grid:
    width = max(map(len, rows), default=0)
    rows = [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]
    used = [column for column in range(width) if any(row[column] for row in rows)]
    return rows if len(used) == width else [[row[column] for column in used] for row in rows]


def is_data(row: list[str], below: Grid) -> bool:
    """Whether the first row of a table is like those below it, and so no header."""
    for column, cell in enumerate(row):
        if (
            is_whole_date(cell)
            and below
            and all(is_whole_date("".join(other[column : column + 1])) for other in below[:3])
        ):
            return True
    columns = [column for column in figure_columns(below) if column or row[column]]
    cells = ["".join(row[column : column + 1]) for column in columns]
    numbers = [re.fullmatch(r"(\d{1,3})\D*", cell) for cell in cells]
    counts_up = len(cells) > 2 and all(a and b and int(b[1]) == int(a[1]) + 1 for a, b in pairwise(numbers))
    is_bare = all(is_figure(cell) and not re.search("[代歳日週年]$", cell) for cell in cells)
    has_label = any(row[: max(1, min(columns, default=0))])
    return has_label and is_bare and any(map(is_value, cells)) and not counts_up


def _continues_header(rows: Grid) -> bool:
    """Whether the second of these rows holds the lower names or the units of the first."""
    if len(rows) < 3:
        return False
    upper, lower, *body = rows
    has_no_label = lower[0] in ("", upper[0]) or lower[0].strip("(（[）)]").lower() in ("単位", "unit", "units", "-")
    pairs = zip(upper, upper[1:], lower[1:], strict=False)
    is_grouped = any(below and cell in ("", left) for left, cell, below in pairs)
    is_merged = any(isinstance(cell, Repeated) for cell in lower) or any(cell is COVERED for cell in upper)
    if is_grouped and has_no_label and not figure_columns(body):
        return True
    # The names further down would hide the figures of a short table.
    values = next((body[index:] for index, row in enumerate(body[:_DEEPEST]) if _has_bare_value(row)), body)
    if not any(lower[column] for column in figure_columns(values)):
        return is_merged and any(isinstance(cell, Repeated) for cell in lower[1:])
    is_years = all(is_year(cell) and cell.isdigit() for cell in lower[1:] if cell)
    is_lower = is_grouped or ((has_no_label or not upper[0]) and not is_years) or _is_bracketed(lower)
    return is_lower and heads_figures(lower, values)


def _has_bare_value(row: list[str]) -> bool:
    return any(is_value(cell) and cell[-1].isdigit() for cell in row[1:])


def _is_bracketed(row: list[str]) -> bool:
    cells = [cell for cell in row[1:] if cell]
    return bool(cells) and all(re.fullmatch(r"[(（\[].{1,12}[)）\]]", cell) for cell in cells)


def _with_one_corner(header: Grid, body: Grid) -> Grid:
    """A corner that is cut diagonally names the columns at its top right and the rows at its bottom left."""
    labels = min(figure_columns(body), default=0)
    corner = [(depth, column) for depth, row in enumerate(header) for column in filled(row[:labels])]
    if len(header) > 1 and corner == [(0, labels - 1), (len(header) - 1, 0)]:
        return [[header[0][labels - 1], *[""] * (labels - 1), *header[0][labels:]], *header[1:]]
    return header


def _joined(rows: Grid) -> list[str]:
    """Each column's names from the top down. A name reaches over the empty cells to its right, within its group."""
    names: list[list[str]] = [[] for _ in rows[0]]
    for depth, row in enumerate(rows):
        shows_merges = any(cell is COVERED for cell in row[1:])
        reaching = ""
        for column, cell in enumerate(row):
            is_above_a_name = any(lower[column] for lower in rows[depth + 1 :])
            is_in_group = names[column] == names[column - 1][:depth]
            is_reached = cell is COVERED or (is_above_a_name and is_in_group and not shows_merges)
            reaching = cell or (reaching if is_reached else "")
            names[column].append(reaching)
            # The heading of the row labels is no group.
            if not column and not is_above_a_name and row[1:2] == [""] and row[1] is not COVERED:
                reaching = ""
    return [" ".join(dict.fromkeys(name for name in column if name.strip("-"))) for column in names]


def _with_indents_closed(rows: Grid) -> Grid:
    """Labels that are indented by standing one column further right join the column of the others."""
    header, *body = rows
    while len(header) > 2 and body and (not header[1] or not header[0] or header[0] == header[1]):
        if any(row[0] and row[1] for row in body) or any(is_figure(row[0] or row[1]) for row in body):
            break
        header, body = [header[0] or header[1], *header[2:]], [[row[0] or row[1], *row[2:]] for row in body]
    return [header, *body]


def _bodies(rows: Grid, as_typed: Grid, header: Grid) -> list[Grid]:
    """A header recurs on each page of a long table, but the same labels under it make a second table."""
    bodies: list[Grid] = []
    labels: set[str] = set()
    for is_header, group in groupby(zip(rows, as_typed, strict=True), lambda pair: pair[1] in header):
        if is_header:
            continue
        stretch = [row for row, _ in group]
        own = {row[0] for row in stretch}
        if not bodies or (
            len(own) == len(stretch) and len(labels) == len(bodies[-1]) and len(own & labels) * 2 > len(own)
        ):
            bodies.append([])
            labels = set()
        bodies[-1] += stretch
        labels |= own
    return bodies or [[]]
