"""Puts a source's table on a slide by reference: no model touches its cells."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace

from draftdeck.deck import Block, Paragraph, Slide, Table, escape
from draftdeck.making.sources import SourceTable
from draftdeck.making.writer.phrases import phrases
from draftdeck.making.writer.room import Room

_MOST_LINES_TRIED = 30


def table_blocks(table: SourceTable, slide: Slide, room: Room, language: str) -> tuple[list[Block], SourceTable]:
    """Returns the table, or an excerpt marked as such, that fits beside the slide's blocks; and the cells shown."""
    if _fits_whole(table, slide, room):
        return [_as_block(table)], table
    words = phrases(language).part_of_table.format(rows=len(table.rows), columns=len(table.header))
    notice = Paragraph(text=escape(words))
    part = trimmed(table, slide.model_copy(update={"blocks": [notice, *slide.blocks]}), room)
    return [_as_block(part), *([] if part == table else [notice])], part


def trimmed(table: SourceTable, slide: Slide, room: Room) -> SourceTable:
    """Returns the first rows and columns of a table that fit on a slide beside its blocks."""
    if _fits_whole(table, slide, room):
        return table

    def fits(rows: int, columns: int) -> bool:
        return _fits_whole(with_rows(table, range(min(rows, len(table.rows))), columns), slide, room)

    width = len(table.header)
    columns = width if fits(1, width) else _most(width, lambda count: fits(1, count))
    rows = _most(len(table.rows), lambda count: fits(count, columns))
    return with_rows(table, range(min(rows, len(table.rows))), columns)


def with_rows(table: SourceTable, rows: Sequence[int], columns: int | None = None) -> SourceTable:
    """Returns these rows of a table, and its first columns if a count is given, as shown and as stored alike."""
    shown, stored = (tuple(grid[row][:columns] for row in rows) if grid else () for grid in (table.rows, table.stored))
    return replace(table, header=table.header[:columns], rows=shown, stored=stored)


def transposed(table: SourceTable) -> SourceTable:
    header, *rows = zip(table.header, *table.rows, strict=True)
    _, *stored = zip(table.header, *table.values, strict=True)
    return replace(table, header=header, rows=tuple(rows), stored=tuple(stored))


def as_text(table: SourceTable) -> str:
    return "\n".join(" / ".join(row) for row in (table.header, *table.rows))


def _most(count: int, fits: Callable[[int], bool]) -> int:
    """Returns the largest number up to `count` that fits, and at least 1. Each trial costs a layout."""
    return 1 + bisect_left(range(2, min(count, _MOST_LINES_TRIED) + 1), True, key=lambda number: not fits(number))


def _fits_whole(table: SourceTable, slide: Slide, room: Room) -> bool:
    if max(len(table.rows), len(table.header)) > _MOST_LINES_TRIED:
        return False
    return room.fits(slide.model_copy(update={"blocks": [_as_block(table), *slide.blocks]}))


def _as_block(table: SourceTable) -> Table:
    return Table(header=list(map(escape, table.header)), rows=[list(map(escape, row)) for row in table.rows])
