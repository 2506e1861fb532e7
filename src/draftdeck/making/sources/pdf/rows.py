"""A table's rows: between its rules, and where its lines start a new record."""

from bisect import bisect
from itertools import groupby, pairwise

from draftdeck.making.sources.pdf.columns import TextColumns
from draftdeck.making.sources.pdf.lines import PdfLine, cell_text, has_amounts, is_amount, is_number
from draftdeck.making.sources.pdf.page import Run
from draftdeck.making.sources.pdf.regions import Ruling
from draftdeck.making.sources.tables.cells import Grid, repeated_below
from draftdeck.making.sources.tables.rows import is_note

type Row = list[PdfLine]
type Cells = list[list[Run]]

_TIGHT = 0.92
"""The lines of one cell are closer than this share of the distance between two rows."""


def find_rows(lines: list[PdfLine], columns: TextColumns, ruling: Ruling) -> list[Row]:
    """The lines between two rules are one row, unless the table has few rules."""
    edges = sorted({rule.at for rule in ruling.horizontals})
    bands = [list(band) for _, band in groupby(lines, lambda line: bisect(edges, line[0].middle))]
    figures = [index for index, column in enumerate(columns.columns) if index and column.holds_figures]
    records = [[line for line in band if _is_record(line, columns, figures)] for band in bands]
    counts = list(map(len, records))
    has_enough_rules = len(bands) > 3 or (len(bands) == 3 and max(counts) < 3)
    is_ruled_by_row = has_enough_rules and (not figures or sum(counts) < 1.5 * sum(map(bool, counts)))
    leading = _leading(lines, columns)
    pitch = _pitch(lines, [line for band in records for line in band], bool(figures))
    wrap = leading * 1.08 if leading < min(pitch * _TIGHT, lines[0][0].size * 1.75) else 0
    rows: list[Row] = []
    for band, count in zip(bands, counts, strict=True):
        is_words = not figures or not any(map(has_amounts, band))
        is_header = not rows and len(bands) > 1 and len(band) < 7 and is_words and (bool(figures) or count < 3)
        is_ruled_row = is_ruled_by_row and (count < 2 or is_words) and not _is_list(band)
        is_boxed_row = bool(columns.walls) and len(bands) > 1 and count < 2 and len(band) < 4
        if not rows and not figures and len(band) == count == 2 and _step(*band) > leading * 1.15:
            # Under a shaded header the rule is often left out.
            rows += [[line] for line in band]
        elif is_header or is_ruled_row or is_boxed_row:
            rows.append(band)
        else:
            rows += _split(band, wrap, columns, bool(figures))
    if figures and len(rows) > 2 and _ends_row(rows[-2], rows[-1], columns, ruling, pitch):
        rows[-2:] = [rows[-2] + rows[-1]]
    return rows


def is_dangling(above: Row, row: Row, columns: TextColumns, ruling: Ruling) -> bool:
    """Whether a row has no figure, and nothing parts it from the record above, of which it may be the rest."""
    runs = [run for line in row for run in line]
    if any(columns.index(run) and columns.columns[columns.index(run)].holds_figures for run in runs):
        return False
    is_ruled_off = any(above[-1][0].middle < rule.at < runs[0].middle for rule in ruling.horizontals)
    return any(map(has_amounts, above)) and not is_ruled_off and _step(above[-1], row[0]) < runs[0].size * 1.6


def _ends_row(above: Row, row: Row, columns: TextColumns, ruling: Ruling, pitch: float) -> bool:
    """Whether a table's last lines are the rest of the row above. They cannot be the name of a group of rows."""
    if not is_dangling(above, row, columns, ruling):
        return False
    run, upper = row[0][0], above[-1][0]
    is_widest = upper.right > columns.columns[columns.index(upper)].right - upper.size * 2
    is_set_in = run.left > upper.left + 1 or _step(above[-1], row[0]) < pitch * _TIGHT
    return (is_widest or is_set_in) and not is_note([run.text])


def cells_of(row: Row, columns: TextColumns, ruling: Ruling) -> Cells:
    """A cell that is merged across columns goes into the first of them."""
    cells: Cells = [[] for _ in range(len(columns))]
    for run in (run for line in row for run in line):
        index = columns.index(run)
        if columns.walls:
            span = columns.between_walls(run, ruling)
            index = span[0] if len(span) > 1 and _is_merged(span, row, columns) else index
        elif not is_number(run):
            index = next(iter(columns.under(run)), index)
        cells[index].append(run)
    return cells


def as_grid(rows: list[Row], cells: list[Cells], columns: TextColumns, ruling: Ruling) -> Grid:
    """Where a rule between two rows stops short of a column, they share a cell there."""
    grid = [[cell_text(cell) for cell in row] for row in cells]
    if not columns.walls:
        return grid
    between = [
        [rule for rule in ruling.horizontals if above[-1][0].middle < rule.at < below[0][0].middle]
        for above, below in pairwise(rows)
    ]
    for index, column in enumerate(columns.columns):
        is_open = [bool(rules) and not any(a < column.centre < b for _, a, b in rules) for rules in between]
        starts = [0, *(row + 1 for row, shared in enumerate(is_open) if not shared), len(grid)]
        for first, end in pairwise(starts):
            stack = [row[index] for row in cells[first:end]]
            if end - first > 1 and _is_one_cell(stack, cells[first:end]):
                text = cell_text(run for cell in stack for run in cell)
                for row in range(first, end):
                    grid[row][index] = text if row == first else repeated_below(text, index)
    return grid


def _is_record(line: PdfLine, columns: TextColumns, figures: list[int]) -> bool:
    """A label with figures; in a table of words, a first cell with another."""
    if not figures:
        return len(line) > 1 and columns.index(line[0]) == 0
    has_label = columns.index(line[0]) < figures[0] or not is_number(line[0])
    return has_label and any(is_number(run) and columns.index(run) in figures for run in line[1:])


def _pitch(lines: list[PdfLine], records: list[PdfLine], has_figures: bool) -> float:
    """The distance between two rows. In a table of words, the lines of wrapped cells look like records too."""
    if has_figures:
        return min((_step(a, b) for a, b in pairwise(records)), default=lines[0][0].size * 1.5)
    steps = [_step(a, b) for a, b in pairwise(lines) if b in records]
    return max(steps[1:] or steps, default=0)


def _split(band: list[PdfLine], wrap: float, columns: TextColumns, has_figures: bool) -> list[Row]:
    rows = [band[:1]]
    for line in band[1:]:
        if _goes_on(rows[-1], line, wrap, columns, has_figures):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _is_merged(span: range, row: Row, columns: TextColumns) -> bool:
    """Some styles draw no walls in a row whose cells are not merged."""
    inside = [[run for run in line if columns.index(run) in span] for line in row]
    has_cells = any(
        len({columns.index(run) for run in line if len(run.text) > 1 or is_number(run)}) > 1 for line in inside
    )
    return not has_cells and columns.are_walled(span)


def _is_one_cell(stack: list[list[Run]], rows: list[Cells]) -> bool:
    filled = [cell for cell in stack if cell]
    if len(filled) < 2:
        return True
    if sum(any(map(is_number, cell)) for cell in filled) > 1:
        return False
    # Each row has its own label if each is level with the rest of its row.
    return not all(
        cell and any(abs(cell[0].baseline - run.baseline) < 0.5 for other in row if other is not cell for run in other)
        for cell, row in zip(stack, rows, strict=True)
    )


def _is_list(band: list[PdfLine]) -> bool:
    """Lines of figures under one label that spans them, each with a name of its own."""
    return sum(len(line) > 1 and not is_number(line[0]) and any(map(is_amount, line)) for line in band) > 2


def _leading(lines: list[PdfLine], columns: TextColumns) -> float:
    """The least distance between two lines in one column."""
    stacks: dict[int, list[float]] = {}
    for run in (run for line in lines for run in line):
        stacks.setdefault(columns.index(run), []).append(run.baseline)
    steps = (b - a for stack in stacks.values() for a, b in pairwise(stack))
    return min((step for step in steps if step > lines[0][0].size * 0.8), default=0)


def _step(above: PdfLine, below: PdfLine) -> float:
    return below[0].baseline - above[0].baseline


def _goes_on(row: Row, line: PdfLine, wrap: float, columns: TextColumns, has_figures: bool) -> bool:
    """Whether a line belongs to the row above it. Lines less than `wrap` apart are known to share a cell."""
    taken = {columns.index(run) for other in row for run in other if is_number(run)}
    named = {columns.index(run) for other in row for run in other}
    numbers = {columns.index(run) for run in line if is_number(run)}
    has_label = columns.index(line[0]) == 0 or line[0].left < columns.columns[0].right
    if has_figures and (
        numbers & taken
        or (len(line) > 1 and any(index and columns.columns[index].holds_figures for index in numbers & named))
    ):
        return False
    if _step(row[-1], line) < line[0].size * 0.9:
        return True
    if _step(row[-1], line) > line[0].size * 1.9:
        return False
    if wrap:
        reached = {columns.index(run) for other in row if _step(other, line) < wrap for run in other}
        return any(columns.index(run) in reached for run in line)
    if not has_label:
        return not numbers or not (taken or any(len(other) > 1 for other in row))
    starts_small = line[0].text[0].islower() and not row[0][0].text[0].islower()
    # The end of a wrapped remark may be a figure.
    has_amount = any(columns.columns[index].holds_figures for index in numbers)
    return starts_small and (not has_figures or not (has_amount and len(row[-1]) > 1))
