"""Cuts long passages and tables into pieces that a slide can cite."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from draftdeck.making.facts.tables.sheet import MOST_ROWS_READ, Sheet
from draftdeck.making.sources import Document, Part, Passage, SourceTable
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, read_heading, read_quantity, sentences
from draftdeck.text.caption_units import names_money, speaks_of_a_count
from draftdeck.text.headings import scale_remark
from draftdeck.text.measures import ems

_PASSAGE_EMS = 400
_TABLE_EMS = 1500
_SAMPLE = 30
_UNIT_NOTE_EMS = 30
_MOST_WORDY_ROWS_READ = 5000
_WORDY_CELL_EMS = 20
_SAMPLE_ROWS = 3


def table_pieces(sheet: Sheet) -> tuple[list[SourceTable], str, str]:
    """Returns the pieces, a remark if they are only a sample, and a warning if that leaves words unread."""
    table = sheet.source
    if len(table.rows) <= MOST_ROWS_READ:
        return list(_row_ranges(table)), "", ""
    labels = [one.column for one in sheet.layout.fields.values() if one.column.role == "label"]
    is_wordy = any(_mean_ems(column.cells) > _WORDY_CELL_EMS for column in labels)
    if is_wordy and len(table.rows) <= _MOST_WORDY_ROWS_READ:
        return list(_row_ranges(table)), "", ""
    warning = Notice(
        "{file}: a table of {rows:,} rows was counted and summed, but the text in its cells was not read.",
        file=table.place.file,
        rows=len(table.rows),
    )
    remark = f"of {len(table.rows):,} records. Only the first rows are shown; its totals follow."
    return [_shown(table, 0, _SAMPLE_ROWS)], remark, warning if is_wordy else ""


def passage_pieces(text: str) -> Iterator[str]:
    if ems(text) <= _PASSAGE_EMS:
        yield " ".join(text.split())
        return
    piece = ""
    for sentence in (line for whole in sentences(text) for line in textwrap.wrap(whole, 2 * _PASSAGE_EMS)):
        if piece and ems(piece) + ems(sentence) > _PASSAGE_EMS:
            yield piece
            piece = ""
        piece += f"{(' ' if piece and piece[-1].isascii() else '')}{sentence}"
    yield piece


def with_unit(
    table: SourceTable, neighbours: Sequence[Part], before: SourceTable | None, document: Document
) -> SourceTable:
    """A line such as "(in thousands of dollars)" beside a table, or in a heading above it, is part of it."""
    if read_heading(table.caption).scale > 1:
        return table
    near = [part for part in neighbours if part.place.headings == table.place.headings]
    notes = [part.text for part in near if isinstance(part, Passage) and ems(part.text) <= _UNIT_NOTE_EMS]
    notes += map(scale_remark, [*reversed(table.place.headings), document.title])
    notes = [text for text in notes if not re.search("[1-9]", text)]
    notes += [scale_remark(before.caption)] if before and _is_of_a_kind(table, before) else []
    note = next((text for text in notes if read_heading(text).scale > 1), "")
    heading = read_heading("".join(table.place.headings[-1:]))
    if not note and heading.unit in CURRENCIES and heading.typed_unit and not read_heading(table.caption).unit:
        note = f"({heading.typed_unit})"
    return replace(table, caption=f"{table.caption} {note}".strip()) if note else table


def _is_of_a_kind(table: SourceTable, before: SourceTable) -> bool:
    """A table of staff under one of sales does not share its 百万円."""
    labels = [*table.header, table.caption, *(row[0] for row in table.rows[:_SAMPLE])]
    is_alike = bool({*table.header[1:]} & {*before.header[1:]}) or any(map(names_money, labels))
    return before.place == table.place and is_alike and not speaks_of_a_count(table.caption)


def _row_ranges(table: SourceTable) -> Iterator[SourceTable]:
    start, size = 0, 0.0
    for end, row in enumerate(table.rows):
        size += ems(" | ".join(row))
        if size > _TABLE_EMS and end > start:
            yield _shown(table, start, end)
            start, size = end, ems(" | ".join(row))
    yield _shown(table, start, len(table.rows))


def _shown(table: SourceTable, start: int, end: int) -> SourceTable:
    """Returns some rows, with figures as they are stored and all else as it is shown."""
    rows = [
        tuple(
            re.sub(r"(\.0*\d{4})\d+", r"\1", stored) if stored != shown and read_quantity(stored) else shown
            for shown, stored in zip(*pair, strict=True)
        )
        for pair in zip(table.rows[start:end], table.values[start:end], strict=True)
    ]
    return SourceTable(table.place, table.header, tuple(rows), table.caption)


def _mean_ems(cells: Sequence[str]) -> float:
    sample = cells[:: len(cells) // 100 + 1]
    return sum(map(ems, sample)) / len(sample)
