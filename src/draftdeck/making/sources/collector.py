"""What every reader fills: it tidies text, keeps the limits and gives the caller its turn."""

import hashlib
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from draftdeck import limits
from draftdeck.errors import DraftDeckError
from draftdeck.limits.pictures import WHOLE, Crop, checked_image
from draftdeck.making.sources.blocks import OutlineBlock, Text
from draftdeck.making.sources.model import Document, Part, Passage, Picture, Place, SourceTable
from draftdeck.making.sources.outline import SECTION, arrange
from draftdeck.making.sources.prose import join_lines, paragraphs, tidy
from draftdeck.making.sources.tables.cells import Grid, tidy_cell, tidy_row
from draftdeck.making.sources.tables.columns import respell
from draftdeck.making.sources.tables.header import as_header_of, split_header
from draftdeck.making.sources.tables.regions import side_by_side
from draftdeck.making.sources.tables.rows import line_of
from draftdeck.messages import Notice, in_file, joined
from draftdeck.text import clean, decode

_TURN_SECONDS = 0.005
_ICON_PIXELS = 48
_LOGO_REPEATS = 3
_MAX_WARNINGS = 20
_UNREADABLE = re.compile("[\ufffd\ue000-\uf8ff]")
_NAMES_A_FILE = re.compile(
    r"\.(?:png|jpe?g|gif|bmp|tiff?|webp|heic|[ew]mf|svg|pdf|(?:doc|xls|ppt)[xm]?)(?![a-z])|\\|://|cid:", re.I
)
_CAPTION = re.compile(
    r"[【<＜\[]?(?:図?表|Table) ?\d+(?![\dにのはをでが]| [a-z]).{0,80}|.{0,40}[(（]?単位 ?[:：].{1,20}"
)


class Collector:
    """The blocks of one file in reading order. A reader sets `page` as it goes."""

    def __init__(self, name: str, pause: Callable[[], None], speaker_notes: bool = True) -> None:
        self.name = name
        self._takes_speaker_notes = speaker_notes
        self.page: int | None = None
        self.fallback_title = ""
        self.sections_are_messages = False
        self.slide_titles: list[str] = []
        self._blocks: list[OutlineBlock] = []
        self._enclosed: list[Part] = []
        self._lone_row: tuple[list[str], int, int] = [], 0, 0
        """The cells of the last row that stood alone, and where their text starts and ends among the blocks."""
        self._starts_box = False
        self._warnings: dict[str, None] = {}
        self._picture_uses: Counter[str] = Counter()
        self._characters = self._cells = 0
        self._most_cells = limits.MAX_CELLS
        self._callers_pause = pause
        self._next_turn = 0.0
        self._deadline = time.thread_time() + limits.MAX_READ_SECONDS

    def pause(self) -> None:
        """Called from every loop: lets the caller cancel or yield, and ends a reading that takes too long."""
        if time.monotonic() < self._next_turn:
            return
        now = time.thread_time()
        if now > self._deadline:
            raise limits.too_complex(self.name)
        self._callers_pause()
        # Under gevent other work runs on this thread during the pause.
        self._deadline += time.thread_time() - now
        self._next_turn = time.monotonic() + _TURN_SECONDS

    def decode(self, data: bytes, most_bytes: int = limits.MAX_TEXT_BYTES) -> str:
        limits.check_size(len(data), self.name, most_bytes)
        text = decode(data, self.name, self.keep_warning)
        self.check_lines(text)
        # A model's reply, saved as it came.
        fenced = re.fullmatch(r"(`{3,9})(?:markdown|md|[ct]sv|te?xt)? *\n(.*)\n\1", text.strip(), re.DOTALL)
        return fenced[2] if fenced else text

    def warn(self, message: str) -> None:
        self.keep_warning(in_file(self.name, message))

    def keep_warning(self, warning: str) -> None:
        """For a warning that already names the file."""
        if len(self._warnings) < _MAX_WARNINGS:
            self._warnings[warning] = None

    def check_lines(self, text: str) -> None:
        limits.check_count(text.count("\n"), limits.MAX_LINES, Notice("lines"), self.name)

    def allow_records(self, rows: int) -> None:
        """Applies the higher limit on cells that sheets have, as long as they have no more rows than an export."""
        self._most_cells = limits.MAX_SHEET_CELLS if rows <= limits.MAX_RECORDS else limits.MAX_CELLS

    def check_cells(self, count: int) -> None:
        """Refuses the file if so many more cells would pass the limit. Called before they are made."""
        self.pause()
        if self._cells + count > self._most_cells:
            raise limits.too_many_cells(self.name)

    def tidied(self, grid: Grid) -> Grid:
        """The grid with each cell on one line. Checked first: a few bytes can stand for a long text in every cell."""
        self.check_cells(len(grid) * max(map(len, grid), default=0))
        limits.check_count(
            self._characters + _characters_in(grid), limits.MAX_CHARACTERS, Notice("characters"), self.name
        )
        rows = []
        for row in grid:
            self.pause()
            rows.append(tidy_row(row))
        return rows

    def heading(self, text: str, level: int) -> None:
        """Level 0 is the document's title."""
        if text := _as_heading(text):
            self._add(Text(text, self.page, level=level), len(text))

    def section(self, name: str) -> None:
        """Starts a sheet or a slide. Its name is a heading that is never the title, and may be empty."""
        self._add(Text(_as_heading(name), self.page, level=SECTION), len(name))

    def text(
        self,
        text: str,
        *,
        is_item: bool = False,
        number: str = "",
        size: float = 0,
        bold: bool = False,
        follows_gap: bool = False,
        indent: float = 0,
    ) -> None:
        """Running text, which may turn out to be a heading or a list by how it is typed. `number` is automatic."""
        self.check_lines(text)
        for paragraph, typed in paragraphs(text):
            block = Text(
                paragraph,
                self.page,
                None,
                is_item,
                size=size,
                bold=bold,
                follows_gap=follows_gap,
                number=number,
                indent=indent + typed,
            )
            self._add(replace(block, starts_box=True) if self._starts_box else block, len(paragraph))
            self._starts_box = False
            is_item, number, follows_gap = False, "", False

    def start_box(self) -> None:
        """The text that follows is in another shape or cell."""
        self._starts_box = True

    def literal(self, text: str) -> None:
        """Text that is a passage however it looks: code, a footnote, a note beside a table."""
        if text := tidy(text):
            self._add(Text(text, self.page, is_literal=True), len(text))

    def speaker_note(self, text: str) -> None:
        for paragraph, _ in paragraphs(text):
            if self._takes_speaker_notes:
                self._add(Text(paragraph, self.page, is_literal=True, is_speaker_note=True), len(paragraph))
            else:
                self.warn(Notice("its speaker notes were not used, as they may not be meant for an audience."))

    def table(
        self,
        grid: Grid,
        caption: str = "",
        *,
        has_header: bool = False,
        header_rows: int = 0,
        semicolons: bool = False,
        is_tidied: bool = False,
    ) -> None:
        """A table, or several beside one another. `semicolons` hint at decimal commas.

        `has_header` where the format marks a header, and `header_rows` where it also marks how deep that is.
        """
        for piece in [grid] if is_tidied else side_by_side(self.tidied(grid), self.pause):
            if names := self._take_header(piece):
                piece, header_rows = [names, *piece], 1
            above, header, bodies, below = split_header(piece, header_rows or has_header)
            if bodies[0] and len(header) > 1:
                caption = tidy(caption) or self._take_caption()
                for rows in bodies:
                    self._add_table(header, rows, " ".join(filter(None, [caption, *above])), semicolons)
            else:
                for line in [caption, *above]:
                    self.text(line)
                with self.lone_row([] if bodies[0] else list(piece[-1] if piece else ())):
                    for line in [line_of(header), *(row[0] for rows in bodies for row in rows)]:
                        self.text(line)
            for line in below:
                self.literal(line)

    @contextmanager
    def lone_row(self, cells: list[str]) -> Iterator[None]:
        """Around the adding of a row as text. If a table without a header comes next, the row becomes its header."""
        start = len(self._blocks)
        yield
        if all(isinstance(block, Text) for block in self._blocks[start:]) and len(self._blocks) > start:
            self._lone_row = cells, start, len(self._blocks)

    def records(self, grid: Grid, caption: str) -> None:
        """A table whose first row is its whole header, and whose other rows are all data, as a chart's are."""
        header, *rows = self.tidied(grid)
        self._add_table(header, rows, tidy_cell(caption) or self._take_caption(), semicolons=False)

    def picture(self, data: bytes, alt: str = "", crop: Crop | None = WHOLE) -> None:
        """Only the part that is shown. `crop` is None where the reader cannot tell which that is."""
        self.pause()
        if crop is None:
            self.warn(Notice("a picture that is cut to a shape was left out. Crop it to a rectangle to keep it."))
            return
        digest = hashlib.sha256(data + repr(crop).encode() if crop.cuts else data).hexdigest()[:12]
        self._picture_uses[digest] += 1
        if self._picture_uses[digest] > 1:
            return
        try:
            image = checked_image(
                data, Notice("a picture on page {page}", page=self.page) if self.page else Notice("a picture"), crop
            )
        except DraftDeckError as error:
            self.warn(Notice("{message} It was left out.", message=error))
            return
        if min(image.width, image.height) >= _ICON_PIXELS:
            # The description of a cropped picture may tell of what was cut off.
            alt = "" if crop.cuts or _NAMES_A_FILE.search(alt) else alt
            self._add(Picture(Place(self.name, page=self.page), digest + image.suffix, image.data, tidy(alt)), len(alt))

    def enclose(self, name: str, read: Callable[["Collector"], None]) -> None:
        """Adds an attached file, after all else and under its own name. It counts towards this file's limits."""
        inner = Collector(name, self.pause, self._takes_speaker_notes)
        inner._characters, inner._cells = self._characters, self._cells
        # A PDF is read by a child process.
        self._deadline += sum(os.times()[2:4])
        try:
            read(inner)
        finally:
            self._deadline -= sum(os.times()[2:4])
        document = inner.document()
        count = len(self._enclosed) + len(document.parts)
        limits.check_count(count, limits.MAX_PARAGRAPHS, Notice("paragraphs"), self.name)
        self._characters, self._cells = inner._characters, inner._cells
        self._most_cells = max(self._most_cells, inner._most_cells)
        title = Passage(Place(name), document.title)
        if document.title and title not in document.parts[:1]:
            self._enclosed.append(title)
        self._enclosed += document.parts
        for warning in document.warnings:
            self.keep_warning(warning)

    def document(self) -> Document:
        logos = {digest for digest, uses in self._picture_uses.items() if uses >= _LOGO_REPEATS}
        blocks = [block for block in self._blocks if not isinstance(block, Picture) or block.name[:12] not in logos]
        blocks_with_text = (block for block in blocks if not isinstance(block, Picture))
        if not self._enclosed and not any(isinstance(block, SourceTable) or block.text for block in blocks_with_text):
            cure = (
                Notice("Its pictures cannot be read: run OCR on them.")
                if self._picture_uses
                else Notice("Check that it is the right file.")
            )
            raise DraftDeckError(
                joined(
                    [
                        Notice("{file} is empty: it has no text to read. {message}", file=self.name, message=cure),
                        *self._warnings,
                    ]
                )
            )
        document = arrange(self.name, blocks, self.pause, is_mail=self.sections_are_messages)
        if any(isinstance(part, Passage) and _has_unreadable(part.text) for part in document.parts):
            self._warn_of_symbols()
        parts = tuple(map(_in_message, document.parts)) if self.sections_are_messages else document.parts
        return replace(
            document,
            title=document.title or tidy(self.fallback_title),
            parts=(*parts, *self._enclosed),
            warnings=tuple(self._warnings),
            slide_titles=tuple(map(_as_heading, self.slide_titles)),
        )

    def _add_table(self, header: list[str], rows: Grid, caption: str, semicolons: bool) -> None:
        self._cells += len(header) * (len(rows) + 1)
        shown, stored = respell(header, rows, semicolons, self.warn, self.pause)
        table = SourceTable(Place(self.name, page=self.page), tuple(map(str, header)), shown, caption, stored)
        self._add(table, _characters_in([header, *rows]))
        if any(_has_unreadable("".join(row)) for row in (header, *rows)):
            self._warn_of_symbols()

    def _warn_of_symbols(self) -> None:
        self.warn(
            Notice("some symbols belong to a special font and could not be read. Type them as ordinary characters.")
        )

    def _add(self, block: OutlineBlock, characters: int) -> None:
        self.pause()
        self._blocks.append(block)
        self._characters += characters
        limits.check_count(self._characters, limits.MAX_CHARACTERS, Notice("characters"), self.name)
        limits.check_count(len(self._blocks), limits.MAX_PARAGRAPHS, Notice("paragraphs"), self.name)

    def _take_header(self, grid: Grid) -> list[str]:
        cells, start, end = self._lone_row
        if names := end == len(self._blocks) and as_header_of(grid, cells):
            del self._blocks[start:]
            self._lone_row = [], 0, 0
        return names or []

    def _take_caption(self) -> str:
        """Takes back lines such as `表1 月別の売上` and `（単位：百万円）` from just above a table."""
        lines: list[str] = []
        while self._blocks and isinstance(last := self._blocks[-1], Text) and last.level is None and len(lines) < 2:
            if not _CAPTION.fullmatch(last.text):
                break
            lines.insert(0, last.text)
            self._blocks.pop()
        return " ".join(lines)


def _in_message(part: Part) -> Part:
    return replace(part, place=replace(part.place, is_message=bool(part.place.headings)))


def _as_heading(text: str) -> str:
    return tidy_cell(join_lines(clean(text).split("\n")))


def _has_unreadable(text: str) -> bool:
    return not text.isascii() and bool(_UNREADABLE.search(text))


def _characters_in(grid: Grid) -> int:
    """Short cells count only against the limit on cells."""
    return sum(max(0, sum(map(len, row)) - limits.FREE_CELL_CHARACTERS * len(row)) for row in grid)
