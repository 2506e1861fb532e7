"""The smallest things of a source that can be withheld, each as a line of text, and the source without some of them."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from draftdeck.making.facts.labels import label_key
from draftdeck.making.sources import Document, Part, Passage, Picture, Place, SourceTable
from draftdeck.text import folded, normalise, sentences

# Whatever a model says, what its authors marked is internal.
_MARKED = re.compile(
    r"社外秘|部外秘|関係者外秘|極秘|社内限|社内用|口外"
    r"|\bconfidential\b|\binternal(?:ly)? (?:use|only)\b|\bdo not (?:share|disclose|forward)\b",
    re.IGNORECASE,
)
# A figure, a date or a code.
_NO_WORDS = re.compile(r"[A-Za-z]{0,4}[\W_]*\d[\W\d_A-Z年月日時分千万億円]*|[\W_]*")
_MOST_ROWS_READ, _MOST_TEXTS_READ, _CELLS_SHOWN = 60, 1000, 3


class PartLines:
    """A passage has its sentences, and a table its columns and its rows or, if those are many, the texts in them."""

    def __init__(self, part: Part, pause: Callable[[], None] = lambda: None) -> None:
        self.part = part
        self.is_long = isinstance(part, SourceTable) and len(part.rows) > _MOST_ROWS_READ
        self._texts: list[list[str]] = []
        if self.is_long and isinstance(part, SourceTable):
            for column in range(len(part.header)):
                pause()
                cells = dict.fromkeys(row[column] for row in part.rows)
                self._texts.append([cell for cell in cells if not _NO_WORDS.fullmatch(cell)])

    @property
    def unread(self) -> dict[int, str]:
        """The headers of the columns that have more different texts than a model is given to read."""
        headers, count = {}, 0
        for column in sorted(range(len(self._texts)), key=lambda one: len(self._texts[one])):
            if (count := count + len(self._texts[column])) > _MOST_TEXTS_READ and isinstance(self.part, SourceTable):
                headers[column] = self.part.header[column]
        return headers

    def lines(self, *, to_read: bool = False) -> dict[str, str]:
        """Returns each line with what a model is shown after it."""
        match part := self.part:
            case Passage(text=text):
                return dict.fromkeys(map(_tidy, sentences(text)), "")
            case Picture():
                return {_line("picture", part.alt or part.name): ""}
        caption, unread = dict.fromkeys(filter(None, [part.caption]), ""), self.unread if to_read else {}
        if not self.is_long:
            return dict.fromkeys([*map(column_line, part.header), *map(_row_line, part.rows)], "") | caption
        lines = {}
        for column, header in enumerate(part.header):
            cells = "; ".join(_tidy(row[column])[:30] for row in part.rows[:_CELLS_SHOWN])
            if column not in unread:
                lines[column_line(header)] = f", such as {cells}"
                lines |= dict.fromkeys((_cell_line(header, cell) for cell in self._texts[column]), "")
        return lines | caption

    def marked(self) -> Iterator[str]:
        """A mark in a heading holds for its section, and one in a passage for the rest of the passage."""
        part, lines = self.part, self.lines()
        if is_marked(" ".join([*part.place.headings, getattr(part, "caption", "")])):
            yield from self.lines(to_read=True)
            yield from map(column_line, self.unread.values())
        elif isinstance(part, Passage):
            yield from dropwhile(lambda line: not is_marked(line), lines)
        else:
            yield from filter(is_marked, lines)

    def without(self, withheld: Collection[str]) -> Part | None:
        part, lines = self.part, self.lines()
        # An item of a list is shown with the items above it, and is as internal as they are.
        if isinstance(part, Passage) and any(_tidy(one) in withheld for item in part.under for one in sentences(item)):
            return None
        if not any(line in withheld for line in lines):
            return part
        if isinstance(part, SourceTable):
            return self._table_without(part, withheld)
        text = " ".join(line for line in lines if line not in withheld)
        return replace(part, text=text) if text and isinstance(part, Passage) else None

    def _table_without(self, table: SourceTable, withheld: Collection[str]) -> SourceTable | None:
        columns = [column for column, header in enumerate(table.header) if column_line(header) not in withheld]
        gone = [
            {cell for cell in texts if _cell_line(header, cell) in withheld}
            for header, texts in zip(table.header, self._texts, strict=False)
        ]
        rows = [
            row
            for row, cells in enumerate(table.rows)
            if not (any(map(set.__contains__, gone, cells)) if self.is_long else _row_line(cells) in withheld)
        ]

        def cut(cells: Sequence[Sequence[str]]) -> tuple[tuple[str, ...], ...]:
            return tuple(tuple(cells[row][column] for column in columns) for row in rows) if cells else ()

        if not (columns and rows):
            return None
        header = tuple(table.header[column] for column in columns)
        caption = "" if table.caption in withheld else table.caption
        return replace(table, header=header, rows=cut(table.rows), stored=cut(table.stored), caption=caption)


def is_marked(text: str) -> bool:
    return bool(_MARKED.search(normalise(text)))


def names_of(document: Document) -> Iterator[str]:
    """A cover or a slide may take its title from these, and a link names the headings above its table."""
    headings = (heading for part in document.parts for heading in part.place.subjects if not is_marked(heading))
    return (name_line(name) for name in dict.fromkeys([document.name, document.title, *headings]) if name)


def labels_in(documents: Sequence[Document]) -> set[str]:
    """Returns the words in their tables' headers and cells, as names are compared."""
    tables = [part for document in documents for part in document.parts if isinstance(part, SourceTable)]
    cells = {cell for table in tables for row in (table.header, *table.rows) for cell in row}
    names = {label_key(header) for table in tables for header in table.header}
    return names | {folded(cell) for cell in cells if not _NO_WORDS.fullmatch(cell)}


def unnamed(document: Document, withheld: Collection[str], stand_in: str) -> Document:
    """`stand_in` takes the place of a file's name."""
    name = stand_in if name_line(document.name) in withheld else document.name

    def place(old: Place) -> Place:
        sender = old.headings[: len(old.headings) - len(old.subjects)]
        headings = (*sender, *(one for one in old.subjects if name_line(one) not in withheld))
        return replace(old, file=name if old.file == document.name else old.file, headings=headings)

    title = "" if name_line(document.title) in withheld else _MARKED.sub("", document.title)
    parts = tuple(replace(part, place=place(part.place)) for part in document.parts)
    return replace(document, name=name, title=title, parts=parts)


def name_line(name: str) -> str:
    return _line("name", name)


def plan_line(text: str) -> str:
    return _line("plan", text)


def column_line(header: str) -> str:
    return _line("column", header)


def _row_line(cells: Sequence[str]) -> str:
    return _line("row", " | ".join(cells))


def _cell_line(header: str, cell: str) -> str:
    return _line("rows with", f"{header}: {cell}")


def _line(kind: str, text: str) -> str:
    return f"({kind}) {_tidy(text)}"


def _tidy(text: str) -> str:
    return " ".join(text.split())
