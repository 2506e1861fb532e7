"""What a slide states, claim by claim, whether it comes as Markdown or from anyone's PowerPoint file."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from draftdeck import deck
from draftdeck.deck import Deck, Slide, escape, plain
from draftdeck.deck.model import Annotation, notes_and_evidence
from draftdeck.making.facts.slide_tables import HEADER, cell_labels
from draftdeck.making.sources import Document, Passage, Place, SourceTable
from draftdeck.text import read_heading, read_period, read_quantity, sentences
from draftdeck.text.mentions import find_mentions

# Our renderer says so in a chart's title, which is about the drawing and not the sources.
_AXIS_NOTE = re.compile(r"※軸は.*から|\(axis starts at [^)]*\)")
_PAGE_COUNT = re.compile(r" ?[(（]\d{1,3}/\d{1,3}[)）]$")
_MOST_LINES_OF_A_COVER = 3


@dataclass(frozen=True)
class Claim:
    """A title, a line, or a cell with the labels that give it its meaning."""

    slide: int
    words: str
    table: SourceTable | None = None
    row: int = 0
    column: int = 0
    is_on_the_cover: bool = False
    is_an_option: bool = False
    """It is one of a quiz's answers, and may be wrong on purpose."""

    @property
    def is_label(self) -> bool:
        """Whether it is a header, or the name of a row or a category."""
        return self.table is not None and (self.row == HEADER or (not self.column and len(self.table.header) > 1))

    @property
    def labels(self) -> tuple[str, str, str]:
        """A cell's row, its column, and what the table says of all its cells."""
        if not self.table or self.is_label:
            return "", "", ""
        return self.table.rows[self.row][0], *cell_labels(self.table, self.row, self.column)[1:]

    @property
    def is_figure(self) -> bool:
        return bool(self.table and not self.is_label and read_quantity(self.words))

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
    links: Sequence[object] = ()
    """The addresses, as JSON, that the deck gives for its figures. They are leads, and prove nothing."""
    options: Collection[str] = ()
    more_counts: Collection[int] = ()

    @property
    def counts(self) -> set[int]:
        """The lengths that its lists may have. A file does not say which lines are a list."""
        return {*range(2, len(self.lines) + 1), *(len(table.rows) for table in self.tables), *self.more_counts}

    def claims(self) -> list[Claim]:
        """A table's labels are among them only where they hold a figure or a date."""
        is_cover = self.number == 1 and not self.tables and len(self.lines) <= _MOST_LINES_OF_A_COVER
        found = [
            Claim(self.number, line, is_on_the_cover=is_cover, is_an_option=line in self.options)
            for line in dict.fromkeys([self.title, *self.lines])
            if line.strip()
        ]
        for table in self.tables:
            rows = [*enumerate((table.header, *table.values), HEADER)]
            # A Gantt chart's time scale is our renderer's, and runs past the dates of its tasks.
            for row, cells in rows[2 if _is_a_time_scale(table) else 0 :]:
                own = [Claim(self.number, cell, table, row, column) for column, cell in enumerate(cells)]
                found += [
                    one for one in own if (find_mentions(one.words) if one.is_label else one.words.strip(" -–—－"))
                ]
        return found

    def beside(self, line: str) -> list[str]:
        """A file gives a tile's figure and its label as two lines."""
        is_bare = line in self.lines and read_quantity(line)
        return list(self.lines[self.lines.index(line) + 1 :][:1]) if is_bare else []

    def with_its_unit(self, table: SourceTable) -> SourceTable:
        """A line such as （単位：百万円） anywhere on the slide is about its tables."""
        if read_heading(table.caption).is_known:
            return table
        said = (one.rstrip(".。") for line in (*self.lines, self.title) for one in sentences(line))
        notes = (one for one in said if not any(mention.is_amount for mention in find_mentions(one)))
        units = (heading.typed_unit for heading in map(read_heading, notes) if heading.scale > 1)
        return replace(table, caption=f"{table.caption} ({unit})") if (unit := next(units, "")) else table


def pages_of_deck(own: Deck, numbers: Sequence[int]) -> list[Page]:
    """`numbers` are those of `own.slides`."""
    cover = (
        [Page(1, plain(own.title), [plain(own.subtitle)], notes=notes_and_evidence(own), links=_links(own))]
        if own.title
        else []
    )
    return [*cover, *map(page_of_slide, own.slides, numbers)]


def page_of_slide(slide: Slide, number: int) -> Page:
    blocks = list(contents(slide))
    lines = [slide.lead, *(line for block in blocks for line in _lines(block)), slide.takeaway]
    quizzes = [block for block in blocks if isinstance(block, deck.Diagram) and block.kind == "choices"]
    options = [plain(line) for block in quizzes for line in _lines(block) if not line.startswith("**")]
    tables = [
        SourceTable(Place(""), tuple(map(plain, block.header)), tuple(tuple(map(plain, row)) for row in block.rows))
        for block in blocks
        if isinstance(block, deck.Table | deck.Chart | deck.Gantt)
    ]
    return Page(
        number,
        _PAGE_COUNT.sub("", plain(slide.title)),
        [plain(line) for line in lines if line],
        tables,
        notes_and_evidence(slide),
        _links(slide),
        options,
    )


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
        pages.append(
            Page(
                number,
                _PAGE_COUNT.sub("", title),
                list(dict.fromkeys(filter(None, lines))),
                tables,
                notes,
                options=_options(lines),
            )
        )
    return pages


def contents(slide: Slide) -> Iterator[deck.Content]:
    """Yields a slide's blocks, with those in columns in place of the columns."""
    for block in slide.blocks:
        yield from (
            [inner for column in block.columns for inner in column] if isinstance(block, deck.Columns) else [block]
        )


def _options(lines: Sequence[str]) -> list[str]:
    """A file has a quiz's letters as lines of their own, each after its answer, and does not say which is right."""
    letters = [at for at, line in enumerate(lines) if len(line) == 1 and line in ascii_uppercase]
    is_a_quiz = len(letters) > 1 and ascii_uppercase.startswith("".join(lines[at] for at in letters))
    return [lines[at - 1] for at in letters if at] if is_a_quiz else []


def _links(own: Deck | Slide) -> list[object]:
    return [link.fields for link in own.links if link.figure]


def _is_a_time_scale(table: SourceTable) -> bool:
    """Whether the first row is more of the header, as a Gantt chart's months are under its years."""
    first = table.rows[0] if table.rows else ()
    return not table.header[0] and 2 * sum(bool(read_period(cell)) for cell in first) > len(table.header)


def _annotation(annotation: Annotation, *, is_in_percent: bool) -> str:
    """A target's figure is typed. A bracket's is the renderer's own."""
    figure = read_quantity(annotation.at) if annotation.kind == "target" else None
    unit = "%" if figure and is_in_percent and not figure.suffix else ""
    return escape(": ".join(filter(None, [annotation.label, annotation.at + unit if figure else ""])))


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
        case deck.Chart():
            is_in_percent = len(block.header) > 1 and read_heading(plain(block.header[1])).unit == "%"
            return [_annotation(one, is_in_percent=is_in_percent) for one in block.annotations]
        case deck.Quote():
            return [" — ".join(filter(None, [block.text, block.author]))]
    return []
