"""What a slide states, claim by claim, whether it comes as Markdown or from anyone's PowerPoint file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from draftdeck import deck
from draftdeck.deck import Deck, Slide, plain
from draftdeck.deck.model import notes_and_evidence
from draftdeck.making.sources import Document, Passage, Place, SourceTable
from draftdeck.text import read_period, read_quantity

# Our renderer says so in a chart's title, which is about the drawing and not the sources.
_AXIS_NOTE = re.compile(r"※軸は.*から|\(axis starts at [^)]*\)")


@dataclass(frozen=True)
class Claim:
    """A title, a line, or a cell with the labels that give it its meaning."""

    slide: int
    words: str
    table: SourceTable | None = None
    row: int = 0
    column: int = 0

    @property
    def labels(self) -> tuple[str, str, str]:
        """A cell's row, its column, and what the table says of all its cells."""
        if not self.table:
            return "", "", ""
        return (
            self.table.rows[self.row][0],
            self.table.header[self.column],
            f"{self.table.header[0]} {self.table.caption}",
        )

    @property
    def is_figure(self) -> bool:
        return bool(self.table and read_quantity(self.words))

    @property
    def text(self) -> str:
        row, column, _ = self.labels
        return f"{', '.join(filter(None, [row, column]))}: {self.words}" if row or column else self.words


@dataclass(frozen=True)
class Page:
    """One slide's content as plain text. `number` is the one that PowerPoint shows."""

    number: int
    title: str
    lines: Sequence[str] = ()
    tables: Sequence[SourceTable] = ()
    notes: str = ""

    @property
    def counts(self) -> set[int]:
        """The lengths that its lists may have. A file does not say which lines are a list."""
        return {*range(2, len(self.lines) + 1), *(len(table.rows) for table in self.tables)}

    def claims(self) -> list[Claim]:
        found = [Claim(self.number, line) for line in dict.fromkeys([self.title, *self.lines]) if line.strip()]
        for table in self.tables:
            columns = range(min(1, len(table.header) - 1), len(table.header))
            found += [
                Claim(self.number, cells[column], table, row, column)
                for row, cells in enumerate(table.values)
                for column in columns
                if cells[column].strip(" -–—－") and not (row == 0 and _is_a_time_scale(table))
            ]
        return found


def pages_of_deck(own: Deck, numbers: Sequence[int]) -> list[Page]:
    """`numbers` are those of `own.slides`."""
    cover = [Page(1, plain(own.title), [plain(own.subtitle)], notes=notes_and_evidence(own))] if own.title else []
    return [*cover, *map(page_of_slide, own.slides, numbers)]


def page_of_slide(slide: Slide, number: int) -> Page:
    blocks = list(contents(slide))
    lines = [slide.lead, *(line for block in blocks for line in _lines(block)), slide.takeaway]
    tables = [
        SourceTable(Place(""), tuple(map(plain, block.header)), tuple(tuple(map(plain, row)) for row in block.rows))
        for block in blocks
        if isinstance(block, deck.Table | deck.Chart | deck.Gantt)
    ]
    return Page(number, plain(slide.title), [plain(line) for line in lines if line], tables, notes_and_evidence(slide))


def pages_of_document(document: Document) -> list[Page]:
    """Returns the slides of a PowerPoint file that the sources' reader has read."""
    pages = []
    for number, title in enumerate(document.slide_titles, 1):
        parts = [part for part in document.parts if part.place.page == number]
        passages = [part for part in parts if isinstance(part, Passage)]
        tables = [part for part in parts if isinstance(part, SourceTable)]
        lines = [heading for part in parts for heading in part.place.headings if heading != title]
        lines += [part.text for part in passages if not part.is_speaker_note]
        lines += [_AXIS_NOTE.sub("", table.caption).strip() for table in tables]
        notes = "\n".join(part.text for part in passages if part.is_speaker_note)
        pages.append(Page(number, title, list(dict.fromkeys(filter(None, lines))), tables, notes))
    return pages


def contents(slide: Slide) -> Iterator[deck.Content]:
    """Yields a slide's blocks, with those in columns in place of the columns."""
    for block in slide.blocks:
        yield from (
            [inner for column in block.columns for inner in column] if isinstance(block, deck.Columns) else [block]
        )


def _is_a_time_scale(table: SourceTable) -> bool:
    """Whether the first row is more of the header, as a Gantt chart's months are under its years."""
    return not table.header[0] and 2 * sum(bool(read_period(cell)) for cell in table.rows[0]) > len(table.header)


def _lines(block: deck.Content) -> list[str]:
    match block:
        case deck.Paragraph():
            return [block.text]
        case deck.Bullets() | deck.Tree():
            return [item.text for item in block.items]
        case deck.Diagram():
            entries = [": ".join(filter(None, [entry.label, "; ".join(entry.details)])) for entry in block.entries]
            return [*entries, block.x_axis, block.y_axis]
        case deck.Flow():
            return [": ".join(filter(None, [f"{link.source} → {link.target}", link.label])) for link in block.links]
        case deck.Quote():
            return [" — ".join(filter(None, [block.text, block.author]))]
    return []
