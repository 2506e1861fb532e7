"""Finds the tables and the loose text on a sheet, where nothing but their layout tells them apart."""

import re
from collections.abc import Iterator
from itertools import groupby

from draftdeck.sources.collector import Collector
from draftdeck.sources.prose import ends_sentence, marked_heading, starts_block
from draftdeck.sources.tables.cells import Grid, is_value, tidy_cell
from draftdeck.sources.tables.header import filled, header_index, heads_figures, is_blank, is_note, line_of

_SAMPLE = 20
_NO_TITLE = re.compile(r"[:：]|^[(（]|^[\d\W年月日]+$")


def collect_sheet(grid: Grid, collector: Collector, *, semicolons: bool = False) -> None:
    """Adds each table with the title above it as its caption, and all else as text."""
    collector.check_grid(grid)
    for rows in _tables(grid, collector):
        is_text = sum(len(filled(row)) > 1 for row in rows) < 2
        start = len(rows) if is_text and not any(is_value(cell) for cell in rows[-1][1:]) else header_index(rows)
        lines = [line_of(row).removeprefix("# ") for row in rows[:start]]
        titles = [line for row in rows[:start] if (line := _title_in(row))]
        collector.fallback_title = collector.fallback_title or next(iter(titles), "")
        caption = [*titles[-1:], *(line for line in lines if "単位" in line and line not in titles[-1:])]
        for line in lines:
            if start == len(rows) or line not in caption:
                (collector.text if starts_block(line) else collector.literal)(line)
        collector.table(rows[start:], " ".join(caption) if start < len(rows) else "", semicolons=semicolons)


def _title_in(row: list[str]) -> str:
    """A title has its row to itself, but for a unit; `作成者, 佐藤` is not one."""
    line = line_of(row).removeprefix("# ")
    first, *others = filter(None, row)
    is_title = len(line) <= 80 and not (ends_sentence(first) or starts_block(first) or _NO_TITLE.search(first))
    return line if is_title and all("単位" in cell for cell in others) else ""


def _tables(grid: Grid, collector: Collector) -> Iterator[Grid]:
    """Runs of rows that each hold one table at most, with the lines above it."""
    table: Grid = []
    has_cells = False
    for block in _blocks(grid, collector):
        collector.tick()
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
    if not set(filled(first)) <= columns:
        return len(recent) == 1 or header_index([*table[-_SAMPLE:], *block[:_SAMPLE]]) >= len(table)
    if first is block[0] and first in table[:3]:
        return True
    has_title = first is not block[0]
    if any(map(is_value, first[1:])):
        return not (has_title and len(recent) > 1 and (marked_heading(line_of(block[0])) or is_note(block[0])))
    return not (has_title or heads_figures(first, recent[1:]) or heads_figures(first, block[1:_SAMPLE]))


def _blocks(grid: Grid, collector: Collector) -> Iterator[Grid]:
    """The stretches between empty rows, cut again where a title and a header follow a table directly."""

    def tidied(row: list[str]) -> list[str]:
        collector.tick()
        return [tidy_cell(cell) for cell in row]

    for blank, group in groupby(map(tidied, grid), is_blank):
        for band in [] if blank else _side_by_side(list(group), collector):
            start = 0
            for index in range(2, len(band) - 2):
                collector.tick()
                is_title = len(filled(band[index])) == 1 and len(filled(band[index - 1])) > 1
                if (
                    is_title
                    and any(map(is_value, band[index - 1]))
                    and heads_figures(band[index + 1], [band[index + 2]])
                ):
                    yield band[start:index]
                    start = index
            yield band[start:]


def _side_by_side(band: Grid, collector: Collector) -> list[Grid]:
    """The band cut at its empty columns, if each piece is a table with labels and figures of its own."""
    used = sorted({column for row in band for column in filled(row)})
    pieces = []
    for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0]):
        collector.tick()
        columns = [column for _, column in run]
        piece = [cells for row in band if any(cells := row[columns[0] : columns[-1] + 1])]
        has_labels = all(not is_value(row[0]) for row in piece[:_SAMPLE]) and len(piece) > 2
        if not has_labels or not any(is_value(cell) for row in piece[:_SAMPLE] for cell in row):
            return [band]
        pieces.append(piece)
    return pieces if len(pieces) > 1 else [band]
