"""Puts a source's table on a slide by reference: no model touches its cells."""

from dataclasses import replace

from draftdeck.deck import Block, Paragraph, Slide, Table, escape
from draftdeck.sources import SourceTable
from draftdeck.writer.phrases import phrases
from draftdeck.writer.room import Room

_MOST_LINES_TRIED = 30


def table_blocks(table: SourceTable, slide: Slide, room: Room, language: str) -> tuple[list[Block], SourceTable]:
    """Returns the table, or an excerpt marked as such, that fits beside the slide's blocks; and the cells shown."""
    if trimmed(table, slide, room) == table:
        return [_as_block(table)], table
    words = phrases(language).part_of_table.format(rows=len(table.rows), columns=len(table.header))
    notice = Paragraph(text=escape(words))
    part = trimmed(table, slide.model_copy(update={"blocks": [notice, *slide.blocks]}), room)
    return [_as_block(part), notice], part


def trimmed(table: SourceTable, slide: Slide, room: Room) -> SourceTable:
    """Returns the first rows and columns of a table that fit on a slide beside its blocks."""

    def part(rows: int, columns: int) -> SourceTable:
        return replace(table, header=table.header[:columns], rows=tuple(row[:columns] for row in table.rows[:rows]))

    def fits(rows: int, columns: int) -> bool:
        return room.fits(slide.model_copy(update={"blocks": [_as_block(part(rows, columns)), *slide.blocks]}))

    widths = range(min(len(table.header), _MOST_LINES_TRIED), 1, -1)
    columns = next((count for count in widths if fits(1, count)), 1)
    lengths = range(min(len(table.rows), _MOST_LINES_TRIED), 1, -1)
    return part(next((count for count in lengths if fits(count, columns)), 1), columns)


def as_text(table: SourceTable) -> str:
    return "\n".join(" / ".join(row) for row in (table.header, *table.rows))


def _as_block(table: SourceTable) -> Table:
    return Table(header=list(map(escape, table.header)), rows=[list(map(escape, row)) for row in table.rows])
