"""Makes tables of the lines in a region."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from draftdeck.making.sources.pdf.columns import TextColumns, find_columns
from draftdeck.making.sources.pdf.header import header_depth, header_names, may_span_more
from draftdeck.making.sources.pdf.lines import PdfLine, has_amounts, is_amount, is_unit
from draftdeck.making.sources.pdf.misplaced_figures import may_be_misplaced, shares_column
from draftdeck.making.sources.pdf.regions import Ruling
from draftdeck.making.sources.pdf.rows import as_grid, cells_of, find_rows, is_dangling
from draftdeck.making.sources.prose import ends_sentence
from draftdeck.making.sources.tables.cells import Grid
from draftdeck.making.sources.tables.header import is_data
from draftdeck.making.sources.tables.letterheads import is_letterhead_text

_LONGEST_CELL = 1_000


class PdfTable(NamedTuple):
    """Cells, and the lines that went into them. A doubtful table has only its lines."""

    grid: Grid
    lines: list[PdfLine]
    has_header: bool = False
    is_unsure: bool = False
    """Its figures are in their cells, but a heading or a line of words may be misplaced or missing."""

    @property
    def is_doubtful(self) -> bool:
        return not self.grid


def read_tables(lines: list[PdfLine], ruling: Ruling, pause: Callable[[], None]) -> Iterator[PdfTable]:
    """The tables among some lines. Titles, notes and prose are in none of them."""
    for section in _sections(lines, ruling):
        pause()
        section = _trimmed(section, ruling)
        if len(section) > 1:
            yield from _tables(section, ruling, pause)


def _tables(lines: list[PdfLine], ruling: Ruling, pause: Callable[[], None]) -> Iterator[PdfTable]:
    columns = find_columns(lines, ruling)
    rows = find_rows(lines, columns, ruling)
    depth = header_depth(rows, columns, ruling)
    header = header_names(rows[:depth], columns, ruling)
    if cut := _cut(header, columns):
        for is_left in (True, False):
            half = [[run for run in line if (columns.index(run) < cut) == is_left] for line in lines]
            border = columns.borders[cut - 1]
            walls = [wall for wall in ruling.walls if (wall.at < border - 5 if is_left else wall.at > border + 5)]
            yield from read_tables([line for line in half if line], ruling._replace(walls=walls), pause)
        return
    cells = []
    for row in rows[depth:]:
        pause()
        cells.append(cells_of(row, columns, ruling))
    body = as_grid(rows[depth:], cells, columns, ruling)
    is_named = any(char.isalpha() for row in (header, *body) for cell in row for char in cell)
    full_rows = sum(sum(map(bool, row)) > 1 for row in (header, *body))
    if not is_named or full_rows < 2 or any(len(cell) > _LONGEST_CELL for row in body for cell in row):
        return
    figures = sum(column.holds_figures for column in columns.columns[1:])
    is_unsure = may_span_more(rows[:depth], header, columns, ruling) or (
        figures > 0
        and any(len(row[0]) > 1 and is_dangling(above, row, columns, ruling) for above, row in pairwise(rows[depth:]))
    )
    if may_be_misplaced(header, cells, columns, ruling) or any(shares_column(row, columns) for row in rows[:depth]):
        yield PdfTable([], lines)
    elif depth or not any(map(has_amounts, lines)):
        yield PdfTable([header, *body], lines, has_header=True, is_unsure=is_unsure)
    else:
        is_set_off = all(run.bold for run in lines[0]) and not all(run.bold for run in lines[1])
        is_nameless = figures > 1 and not is_set_off and is_data(body[0], body[1:30])
        yield PdfTable(body, lines, has_header=is_set_off, is_unsure=is_unsure or is_nameless)


def _sections(lines: list[PdfLine], ruling: Ruling) -> Iterator[list[PdfLine]]:
    """A header after rows of figures, and after a title or a gap, starts another table."""
    usual = median([b[0].baseline - a[0].baseline for a, b in pairwise(lines)] or [0])
    start, last_record = 0, -1
    for index, line in enumerate(lines):
        if has_amounts(line):
            last_record = index
        elif last_record > start and len(line) > 1 and not ruling.walls_at(line[0].middle):
            is_apart = any(
                below[0].baseline - above[0].baseline > usual * (0.9 if len(above) == 1 else 1.5)
                for above, below in pairwise(lines[max(last_record, index - 4) : index + 1])
            )
            amounts = [run for run in lines[last_record][1:] if is_amount(run)]
            names = [run for run in line[1:] if run.left < amounts[-1].right]
            is_full = len(line) >= len(lines[last_record]) - 1 and len(names) * 2 >= len(amounts)
            if is_apart and is_full and any(map(has_amounts, lines[index + 1 : index + 4])):
                yield lines[start : last_record + 1]
                start = last_record + 1
    yield lines[start:]


def _trimmed(lines: list[PdfLine], ruling: Ruling) -> list[PdfLine]:
    """Without the titles, units and notes that stand inside the table's rules."""
    full = [line for line in lines if len(line) > 1]
    if not full:
        return lines if ruling.walls else []
    second_column = median(line[0].right for line in full)
    size = median(run.size for line in full for run in line)

    pitch = median([b[0].baseline - a[0].baseline for a, b in pairwise(full)] or [size * 2])

    def is_outside(line: PdfLine, neighbour: PdfLine) -> bool:
        named = [run for run in line if not is_unit(run.text)]
        if len(named) > 1 or ruling.walls_at(line[0].middle):
            return False
        is_title_with_unit = len(line) > 1 and named == line[:1]
        if not named or is_title_with_unit or named[0].size > size * 1.3:
            return True
        run = named[0]
        low, high = sorted((run.middle, neighbour[0].middle))
        is_ruled_off = any(low < rule.at < high for rule in ruling.horizontals)
        is_enclosed = len({rule.at < run.middle for rule in ruling.horizontals}) == 2
        is_close = high - low < size * 1.6 and (high - low < pitch * 0.92 or is_enclosed or run.text[0].islower())
        is_wrapped = is_close and not is_ruled_off and run.right < full[0][-1].left
        is_over_figures = run.left > second_column and not (is_ruled_off and ends_sentence(run.text))
        return not (is_wrapped or is_over_figures)

    start, end = 0, len(lines)
    header = max(range(min(len(lines), 6)), key=lambda index: len(lines[index]))
    for index, line in enumerate(lines[:header]):
        is_in_corner = line[0].left < second_column and not ruling.walls_at(line[0].middle)
        if (
            is_in_corner
            and not has_amounts(lines[header])
            and any(is_letterhead_text(run.text) for run in (line[0], line[-1]))
        ):
            start = index + 1
    while end - start > 1 and is_outside(lines[start], lines[start + 1]):
        start += 1
    while end - start > 1 and is_outside(lines[end - 1], lines[end - 2]):
        end -= 1
    return lines[start:end]


def _cut(header: list[str], columns: TextColumns) -> int:
    """The column at which a second table starts beside the first, or zero."""
    every = columns.columns
    gutters = [b.left - a.right for a, b in pairwise(every)]
    for index in range(2, len(every) - 1):
        left, right = every[:index], every[index:]
        if not right[0].runs or right[0].holds_figures:
            continue
        repeats = bool(header[index + 1]) and header[:2] == header[index : index + 2]
        with_figures = sum(any(column.holds_figures for column in side[1:]) for side in (left, right))
        is_spaced = not left[-1].runs and not header[index - 1] and index > 2
        others = [gutter for at, gutter in enumerate(gutters) if at != index - 1]
        is_wide = gutters[index - 1] > max(others) * (1.8 if with_figures == 2 else 2.5)
        is_apart = is_wide and with_figures and not columns.walls
        if repeats or is_spaced or is_apart:
            return index
    return 0
