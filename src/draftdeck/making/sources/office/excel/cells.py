"""Reads one sheet of an .xlsx file."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, islice

from draftdeck.limits import damaged
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.colours import Theme
from draftdeck.making.sources.office.excel.addresses import Range, column_number, ranges
from draftdeck.making.sources.office.excel.conditions import rules_of
from draftdeck.making.sources.office.excel.sheet_grid import (
    LAID_OUT_COLUMNS,
    LAID_OUT_ROWS,
    LAST_COLUMN,
    PADDED_BREAK,
    SheetGrid,
)
from draftdeck.making.sources.office.excel.styles import CellStyle, RichText, in_font, rich_text
from draftdeck.making.sources.office.number_formats import format_number, format_text
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.xml import Element, find, integer, is_set, name_of
from draftdeck.making.sources.runs import TextRun
from draftdeck.making.sources.unseen import ANY_COLOUR, LEFT_OUT

_PLAIN = CellStyle()


class _Error(str):
    """`#DIV/0!` and the like."""

    __slots__ = ()


@dataclass
class Book:
    """What the sheets share."""

    strings: list[RichText]
    styles: dict[str, CellStyle]
    style_sheet: Element | None
    is_1904: bool
    theme: Theme
    rows: int = 0
    """How many have been read."""


class Sheet(SheetGrid):
    """`tables` are the ranges of its named tables, and `filled` the parts of them that their styles may colour."""

    def __init__(
        self, part: OfficePart, name: str, book: Book, tables: list[Range], filled: list[Range], collector: Collector
    ) -> None:
        super().__init__(name, collector)
        self._book, self._tables, self._filled, self._part = book, tables, filled, part
        self._row_number = 0
        for element in part.stream("row", "mergeCell", "col", "conditionalFormatting"):
            self._read(element)
        self.finish(self._stored_values)

    def _read(self, element: Element) -> None:
        kind = name_of(element)
        if kind == "row":
            self._row_number = _row_number(element, self._row_number)
            if element.get("hidden") in ("1", "true") or element.get("ht") == "0":
                self.hidden_rows.add(self._row_number)
            self._read_row(element, self._row_number)
        elif kind == "mergeCell":
            self.merges += ranges(element.get("ref", ""))
        elif kind == "conditionalFormatting":
            self.rules += rules_of(element, self._book.style_sheet)
        elif kind == "col" and (is_set(element, "hidden") or element.get("width") == "0"):
            first, last = max(1, integer(element, "min")), min(integer(element, "max"), LAST_COLUMN)
            self.hidden_columns.update(range(first, last + 1))
        self._collector.check_cells(self._count)

    def _read_row(self, row: Element, number: int) -> None:
        cells = {}
        styles, is_1904 = self._book.styles, self._book.is_1904
        value_tag = str(row.tag).removesuffix("row") + "v"
        for column, cell in _columns(row):
            style = styles.get(cell.get("s", "0"), _PLAIN)
            if number <= LAID_OUT_ROWS and column <= LAID_OUT_COLUMNS and style.walls:
                self.walls[number, column] = style.walls
            if not len(cell):
                continue
            kind, last = cell.get("t", "n"), cell[-1]
            stored = (last.text if last.tag == value_tag else cell.findtext(value_tag)) or ""
            # This loop runs for millions of cells, most of them plain numbers.
            if kind == "n" and stored and not style.font:
                text = format_number(stored, style.code, is_1904)
            elif type(text := self._text(cell, kind, stored, style)) is _Error:
                self._errors.append((number, column))
            if text and not text.isspace():
                cells[column] = text
                if style.is_unseen and not self._is_partly_inked(cell, kind, stored):
                    self._unseen.append((number, column))
        if cells:
            self.cells[number] = cells
            self._count += len(cells)
            self._book.rows += 1
            self._collector.allow_records(self._book.rows)

    def _text(self, cell: Element, kind: str, stored: str, style: CellStyle) -> str:
        if kind in ("s", "str", "inlineStr"):
            string = self._string(cell, kind, stored)
            text = in_font(string, style.font) if isinstance(string, str) else self._seen(string, cell, style)
            text = PADDED_BREAK.sub("\n", text) if style.wraps else text
            return format_text(text, style.code) if style.code and text else text
        if not stored:
            if find(cell, "f") is not None:
                self.warn_of_formulas()
            return ""
        if style.font and style.font.struck:
            return ""
        if kind == "e":
            return _Error(stored[:20])
        if kind == "b":
            return "TRUE" if stored == "1" else "FALSE"
        shown = stored if kind == "d" else format_number(stored, style.code, self._book.is_1904)
        # Symbol has digits of its own, while Wingdings draws pictures for them.
        return drawn if style.font and (drawn := in_font(shown, style.font)) != shown else shown

    def _seen(self, string: RichText, cell: Element, style: CellStyle) -> str:
        """A string whose pieces have fonts of their own."""
        font = (style.font or TextRun(""))._replace(unseen=style.is_unseen)
        text, whole = in_font(string, font, style.ground), in_font(string, style.font, ANY_COLOUR)
        if text.split() == whole.split():
            return text
        if any(self._is_filled(area.rows.start, area.columns.start) for area in ranges(cell.get("r", ""))):
            return whole
        self._collector.warn(LEFT_OUT)
        return text

    def _is_partly_inked(self, cell: Element, kind: str, stored: str) -> bool:
        return kind in ("s", "inlineStr") and not isinstance(self._string(cell, kind, stored), str)

    def _string(self, cell: Element, kind: str, stored: str) -> RichText:
        if kind == "inlineStr":
            inline = find(cell, "is")
            return "" if inline is None else rich_text(inline, self._book.theme)
        if kind == "str" or not stored:
            return stored
        if not stored.isdecimal() or len(stored) > 9 or int(stored) >= len(self._book.strings):
            raise damaged(self._collector.name)
        return self._book.strings[int(stored)]

    def _stored_values(self) -> dict[tuple[int, int], str]:
        """Read again, since the rules follow the cells in the file, and few sheets have any. An error is `#`."""
        values, number = {}, 0
        for row in self._part.stream("row"):
            number = _row_number(row, number)
            for column, cell in _columns(row) if name_of(row) == "row" else ():
                kind, stored = cell.get("t", "n"), cell.findtext("{*}v") or ""
                if kind in ("s", "inlineStr"):
                    stored = in_font(self._string(cell, kind, stored), None)
                values[number, column] = {"e": "#", "b": "TRUE" if stored == "1" else "FALSE"}.get(kind, stored)
        return values


def _row_number(row: Element, before: int) -> int:
    stated = row.get("r", "")[:8]
    return int(stated) if stated.isdecimal() else before + 1


def _columns(row: Element) -> Iterable[tuple[int, Element]]:
    """The cells with their columns, which need no reading in a row without gaps."""
    if not len(row) or _column(row[-1]) == len(row):
        return enumerate(row, 1)
    columns = accumulate(row, lambda column, cell: _column(cell) or column + 1, initial=0)
    return zip(islice(columns, 1, None), row, strict=True)


def _column(cell: Element) -> int:
    return column_number(cell.get("r", "").rstrip("0123456789"))
