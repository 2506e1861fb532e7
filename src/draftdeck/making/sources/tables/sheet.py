"""Finds the tables and the loose text on a sheet, where nothing but their layout tells them apart."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.prose import ends_sentence, marked_heading, numbered, starts_block
from draftdeck.making.sources.tables.cells import Grid, is_value
from draftdeck.making.sources.tables.forms import collect_form, is_form
from draftdeck.making.sources.tables.header import header_index
from draftdeck.making.sources.tables.letterheads import without_stand_in_names
from draftdeck.making.sources.tables.regions import regions
from draftdeck.making.sources.tables.rows import figure_columns, filled, heads_figures, is_blank, is_note, line_of

_SAMPLE = 20
_NO_TITLE = re.compile(r"[:：]|^[(（]|^[\d\W年月日]+$")
_SCOPE = re.compile(r".*単位.*|[(（].{1,30}[)）]|.{0,4}\d年\d\d?月.{0,6}(?:[中末]|現在|時点)")

_UNIT = re.compile(r"[(（\[].{1,14}[)）\]]|[千百万億]*[円人件台]|[%％]")


class Area(NamedTuple):
    """Where the file itself says that a table is."""

    rows: slice
    columns: slice
    name: str
    header_rows: int


def collect_sheet(grid: Grid, collector: Collector, areas: Sequence[Area] = (), *, semicolons: bool = False) -> None:
    """Adds each table with the title above it as its caption, and all else as text."""
    grid = collector.tidied(grid)
    tables = [_cut_out(grid, area, collector) for area in areas]
    done = 0
    for area, table in zip(areas, tables, strict=True):
        title = _take_title(grid, area)
        _collect_loose(grid[done : area.rows.start], collector, semicolons)
        collector.table(table, title or area.name, header_rows=area.header_rows)
        done = area.rows.start
    _collect_loose(grid[done:], collector, semicolons)


def _cut_out(grid: Grid, area: Area, collector: Collector) -> Grid:
    collector.pause()
    table = [row[area.columns] for row in grid[area.rows]]
    for row, cells in zip(grid[area.rows], table, strict=True):
        row[area.columns] = [""] * len(cells)
    return table


def _take_title(grid: Grid, area: Area) -> str:
    for row in reversed(grid[max(0, area.rows.start - 2) : area.rows.start]):
        if any(cells := row[area.columns]):
            if title := _title_in(cells):
                row[area.columns] = [""] * len(cells)
            return title
    return ""


def _collect_loose(grid: Grid, collector: Collector, semicolons: bool) -> None:
    if is_form(grid):
        collect_form(grid, collector)
        return
    for region in regions(grid, collector.pause):
        for rows in map(without_stand_in_names, _tables(without_stand_in_names(region), collector)):
            if is_form(rows):
                collect_form(rows, collector)
                continue
            start = _table_start(rows)
            is_table = start < len(rows)
            lines = [line_of(row).removeprefix("# ") for row in rows[:start]]
            titles = [line for row in rows[:start] if (line := _title_in(row))]
            collector.fallback_title = collector.fallback_title or next(iter(titles), "")
            noted = [
                line_of(row) for row in rows[:start] if len(own := filled(row)) == 2 and _UNIT.fullmatch(row[own[1]])
            ]
            scopes = [line for line in lines if (_SCOPE.fullmatch(line) or line in noted) and line not in titles[-1:]]
            caption = [*titles[-1:], *scopes] if is_table else []
            for line in lines:
                if line not in caption:
                    (collector.text if starts_block(line) else collector.literal)(line)
            collector.table(rows[start:], " ".join(caption), semicolons=semicolons, is_tidied=True)


def _table_start(rows: Grid) -> int:
    """The index of the header, which is past the last row where all is text."""
    wide = list(islice((row for row in rows if len(filled(row)) > 1), _SAMPLE))
    if len(wide) < 2:
        return header_index(rows) if any(map(is_value, rows[-1][1:])) else len(rows)
    if all(len(filled(row)) == 2 and numbered(line_of(row)) and ends_sentence(line_of(row)) for row in wide):
        return len(rows)
    return header_index(rows)


def _title_in(row: list[str]) -> str:
    """A title has its row to itself, but for a unit; `作成者, 佐藤` is not one."""
    line = line_of(row).removeprefix("# ")
    first, *others = filter(None, row)
    is_title = len(line) <= 80 and not (ends_sentence(first) or starts_block(first) or _NO_TITLE.search(first))
    is_title &= "単位" in line or not _SCOPE.fullmatch(line)
    return line if is_title and all("単位" in cell for cell in others) else ""


def _tables(grid: Grid, collector: Collector) -> Iterator[Grid]:
    """Runs of rows that each hold one table at most, with the lines above it."""
    table: Grid = []
    has_cells = False
    for block in _blocks(grid, collector):
        collector.pause()
        if has_cells and not _continues(table, block):
            yield table
            table, has_cells = [], False
        table += block
        has_cells = has_cells or any(len(filled(row)) > 1 for row in block)
    if table:
        yield table


def _continues(table: Grid, block: Grid) -> bool:
    """Whether the empty rows between the two are only spacing."""
    recent = [row for row in table[-_SAMPLE:] if len(filled(row)) > 1]
    first = next((row for row in block[:_SAMPLE] if len(filled(row)) > 1), None)
    if first is None or not recent:
        return False
    columns = {column for row in recent for column in filled(row)}
    if _awaits_rows(table, first, block, columns):
        return True
    if not set(filled(first)) <= columns:
        return len(recent) == 1 or header_index([*table[-_SAMPLE:], *block[:_SAMPLE]]) >= len(table)
    if first is block[0] and first in table[:3]:
        return True
    has_title = first is not block[0]
    if any(map(is_value, first[1:])):
        return not (has_title and len(recent) > 1 and (marked_heading(line_of(block[0])) or is_note(block[0])))
    return not (has_title or heads_figures(first, recent[1:]) or heads_figures(first, block[1:_SAMPLE]))


def _awaits_rows(table: Grid, first: list[str], block: Grid, named: set[int]) -> bool:
    """Whether the table is only a header so far, and the block has its figures or the units under its names."""
    if len(table) > _SAMPLE or len(filled(table[-1])) < 2 or any(is_value(cell) for cell in table[-1]):
        return False
    header = table[header_index([*table, first]) :]
    if any(is_value(cell) for row in header for cell in row):
        return False
    is_units = all(_UNIT.fullmatch(cell) for cell in first if cell)
    figures = set(figure_columns(block[:_SAMPLE])) - {filled(first)[0]}
    return bool(figures) and figures <= named and (is_units or any(map(is_value, first[1:])))


def _blocks(grid: Grid, collector: Collector) -> Iterator[Grid]:
    """The stretches between empty rows, cut again where a title and a header follow a table directly."""
    for blank, group in groupby(grid, is_blank):
        band = [] if blank else list(group)
        start = 0
        for index in range(2, len(band) - 2):
            collector.pause()
            above, row = band[index - 1 : index + 1]
            is_title = len(row) - row.count("") == 1 and len(filled(above)) > 1
            if is_title and any(map(is_value, above)) and heads_figures(band[index + 1], [band[index + 2]]):
                yield band[start:index]
                start = index
        if band:
            yield band[start:]
