"""One sheet's cells as they are shown."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice

from draftdeck.limits import damaged
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.colours import Theme
from draftdeck.making.sources.office.excel.addresses import Range, SheetCells, column_number, ranges
from draftdeck.making.sources.office.excel.boxes import Boxes, Walls
from draftdeck.making.sources.office.excel.conditions import ConditionalFormat, rules_of
from draftdeck.making.sources.office.excel.styles import CellStyle, RichText, in_font, rich_text
from draftdeck.making.sources.office.number_formats import format_number, format_text
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.xml import Element, find, integer, is_set, name_of
from draftdeck.making.sources.runs import TextRun
from draftdeck.making.sources.tables.cells import COVERED, Grid, repeated_below
from draftdeck.making.sources.unseen import ANY_COLOUR, LEFT_OUT
from draftdeck.messages import Notice

_LAST_COLUMN = 16_384
# Layout is judged only in sheets of the size that people lay out by hand.
_LAID_OUT_ROWS = 1000
_LAID_OUT_COLUMNS = 200
_PLAIN = CellStyle()
_PADDED_BREAK = re.compile("(?<=[ぁ-鿿、]) ?\u3000{3,}(?=[ぁ-鿿（])")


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


class Sheet:
    """`tables` are the ranges of its named tables, and `filled` the parts of them that their styles may colour."""

    def __init__(
        self, part: OfficePart, name: str, book: Book, tables: list[Range], filled: list[Range], collector: Collector
    ) -> None:
        self._filled = filled
        self._name, self._book, self._tables, self._collector = name, book, tables, collector
        self.cells: SheetCells = {}
        self._count = self._row_number = 0
        self._merges: list[Range] = []
        self._rules: list[ConditionalFormat] = []
        self._walls: Walls = {}
        self._hidden_rows: set[int] = set()
        self._hidden_columns: set[int] = set()
        self._unseen: list[tuple[int, int]] = []
        self._errors: list[tuple[int, int]] = []
        self._part = part
        for element in part.stream("row", "mergeCell", "col", "conditionalFormatting"):
            self._read(element)
        self._apply_rules()
        self._drop_unseen()
        self._fill_merged()
        Boxes(self.cells, self._walls, collector.pause).merge()

    def grid(self) -> tuple[Grid, list[Range]]:
        """The visible rows and columns in use, with one empty one for each gap, and where the tables are in that."""
        rows = _closed_up({row for row, cells in self.cells.items() if any(cells.values())}, self._hidden_rows)
        used = {column for cells in self.cells.values() for column, text in cells.items() if text}
        columns = _closed_up(used, self._hidden_columns)
        self._collector.check_cells(len(rows) * len(columns))
        grid = []
        for row in rows:
            self._collector.pause()
            cells = self.cells.pop(row, {})
            grid.append([cells.get(column, "") for column in columns])
        return grid, [Range(_within(table.rows, rows), _within(table.columns, columns)) for table in self._tables]

    def _read(self, element: Element) -> None:
        kind = name_of(element)
        if kind == "row":
            self._row_number = _row_number(element, self._row_number)
            if element.get("hidden") in ("1", "true") or element.get("ht") == "0":
                self._hidden_rows.add(self._row_number)
            self._read_row(element, self._row_number)
        elif kind == "mergeCell":
            self._merges += ranges(element.get("ref", ""))
        elif kind == "conditionalFormatting":
            self._rules += rules_of(element, self._book.style_sheet)
        elif kind == "col" and (is_set(element, "hidden") or element.get("width") == "0"):
            first, last = max(1, integer(element, "min")), min(integer(element, "max"), _LAST_COLUMN)
            self._hidden_columns.update(range(first, last + 1))
        self._collector.check_cells(self._count)

    def _read_row(self, row: Element, number: int) -> None:
        cells = {}
        styles, is_1904 = self._book.styles, self._book.is_1904
        value_tag = str(row.tag).removesuffix("row") + "v"
        for column, cell in _columns(row):
            style = styles.get(cell.get("s", "0"), _PLAIN)
            if number <= _LAID_OUT_ROWS and column <= _LAID_OUT_COLUMNS and style.walls:
                self._walls[number, column] = style.walls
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
            text = _PADDED_BREAK.sub("\n", text) if style.wraps else text
            return format_text(text, style.code) if style.code and text else text
        if not stored:
            if find(cell, "f") is not None:
                self._collector.warn(
                    Notice(
                        'formulas in "{sheet}" have no saved results. Open it in Excel and save it.', sheet=self._name
                    )
                )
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

    def _is_filled(self, row: int, column: int) -> bool:
        return any(area.holds(row, column) for area in self._filled)

    def _string(self, cell: Element, kind: str, stored: str) -> RichText:
        if kind == "inlineStr":
            inline = find(cell, "is")
            return "" if inline is None else rich_text(inline, self._book.theme)
        if kind == "str" or not stored:
            return stored
        if not stored.isdecimal() or len(stored) > 9 or int(stored) >= len(self._book.strings):
            raise damaged(self._collector.name)
        return self._book.strings[int(stored)]

    def _apply_rules(self) -> None:
        if any(rule.comparison is None for rule in self._rules):
            self._collector.warn(
                Notice(
                    'a conditional format in "{sheet}" may strike, hide or rescale cells, and could not be followed. '
                    "Check that what was read is what the sheet shows.",
                    sheet=self._name,
                )
            )
        if not (rules := [rule for rule in self._rules if rule.comparison]):
            return
        stored = self._stored_values()
        for rule in reversed(rules):
            for row, column in self._filled_in(rule.areas):
                if rule.applies(row, column, lambda *at: stored.get(at, "")):
                    value = stored.get((row, column), "")
                    is_number = bool(re.fullmatch(r"[-+\d.E]+", value))
                    text = format_text(self.cells[row][column], rule.code) if rule.code else ""
                    self.cells[row][column] = format_number(value, rule.code) if rule.code and is_number else text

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

    def _filled_in(self, areas: list[Range]) -> Iterator[tuple[int, int]]:
        for area in areas:
            for row in area.rows if len(area.rows) < len(self.cells) else filter(area.rows.__contains__, self.cells):
                self._collector.pause()
                yield from ((row, column) for column in self.cells.get(row, ()) if column in area.columns)

    def _drop_unseen(self) -> None:
        name, warn = self._name, self._collector.warn
        for row, column in self._errors:
            if (error := self.cells[row].get(column)) and self._is_visible(row, column):
                warn(
                    Notice(
                        'cells of "{sheet}" that show {error} became N/A. Mend their formulas.', sheet=name, error=error
                    )
                )
                self.cells[row][column] = "N/A"
        for row, column in self._unseen:
            self._collector.pause()
            if not self._is_filled(row, column):
                warn(LEFT_OUT)
                self.cells[row][column] = ""
        if self._hidden_rows & self.cells.keys() or any(
            self._hidden_columns & row.keys() for row in self.cells.values()
        ):
            warn(Notice('hidden rows or columns of "{sheet}" were left out. Unhide them to use them.', sheet=name))

    def _is_visible(self, row: int, column: int) -> bool:
        return row not in self._hidden_rows and column not in self._hidden_columns

    def _fill_merged(self) -> None:
        """A merged label is repeated beside each row that has something else in it."""
        used = sorted(set[int]().union(*self.cells.values())) if self._merges else []
        for merge in self._merges:
            top, left = merge.rows.start, merge.columns.start
            if not (text := self.cells.get(top, {}).get(left, "")):
                continue
            below = repeated_below(text, left - used[0])
            columns = _within(merge.columns[1:], used)
            covered = dict.fromkeys(used[columns.start : columns.stop], COVERED)
            for row in merge.rows if len(merge.rows) < len(self.cells) else filter(merge.rows.__contains__, self.cells):
                if cells := self.cells.get(row):
                    cells |= covered | {left: text if row == top else below}
                    self._count += len(covered)
                    self._collector.check_cells(self._count)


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


def _within(numbers: range, kept: list[int]) -> range:
    return range(bisect_left(kept, numbers.start), bisect_left(kept, numbers.stop))


def _closed_up(used: set[int], hidden: set[int]) -> list[int]:
    """The visible rows or columns in use, with one empty one for each gap however wide."""
    numbers = used | {number + 1 for number in used if number + 1 not in hidden}
    return sorted(numbers - hidden)[:-1] if used and max(used) + 1 not in hidden else sorted(numbers - hidden)
