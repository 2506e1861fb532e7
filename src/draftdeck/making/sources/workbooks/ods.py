"""OpenDocument workbooks, read a row at a time."""

from bisect import bisect_right

from draftdeck import limits
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.excel.addresses import Range
from draftdeck.making.sources.office.excel.sheet_grid import LAID_OUT_COLUMNS, LAID_OUT_ROWS, LAST_COLUMN
from draftdeck.making.sources.office.excel.workbook import HIDDEN_SHEETS
from draftdeck.making.sources.office.number_formats import format_text
from draftdeck.making.sources.office.package import OfficePart, Package
from draftdeck.making.sources.office.xml import Element, attribute, find, name_of
from draftdeck.making.sources.workbooks.ods_styles import OdsStyles
from draftdeck.making.sources.workbooks.serials import serial, usual_code
from draftdeck.making.sources.workbooks.sheet import DRAWINGS_LEFT_OUT, TypedSheet, seen_text
from draftdeck.messages import Notice

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_CALC_KIND = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_MOST_BORDERED_REPEATS = 100


def read(data: bytes, collector: Collector) -> None:
    package, styles = Package(data, collector), OdsStyles()
    if "content.xml" not in package.members:
        raise limits.damaged(collector.name)
    manifest = "meta-inf/manifest.xml"
    if manifest in package.members and b"encryption-data" in OfficePart(package, manifest).read():
        raise DraftDeckError(Notice("{file} is encrypted. Remove its password and save it again.", file=collector.name))
    if "styles.xml" in package.members:
        styles.add(find(OfficePart(package, "styles.xml").xml, "styles"))
    sheet, rows = None, 0
    kinds = ("automatic-styles", "table", "table-column", "table-row", "shapes")
    for element in OfficePart(package, "content.xml").stream(*kinds):
        kind = name_of(element)
        if kind == "automatic-styles":
            styles.add(element)
        table = element if kind == "table" else next(element.iterancestors(f"{_TABLE}table"), None)
        # The copies of linked files are tables too.
        if table is None or (parent := table.getparent()) is None or parent.tag != f"{_OFFICE}spreadsheet":
            continue
        if styles.properties(table.get(f"{_TABLE}style-name", "")).get("display") == "false":
            if "#" not in table.get(f"{_TABLE}name", ""):
                collector.warn(HIDDEN_SHEETS)
            continue
        sheet = sheet or _OdsSheet(table.get(f"{_TABLE}name", ""), rows, styles, collector)
        if kind == "table":
            rows, sheet = sheet.collect(sheet.boxes), None
        else:
            {"table-row": sheet.read_row, "table-column": sheet.read_column, "shapes": sheet.read_shapes}[kind](element)


class _OdsSheet(TypedSheet):
    def __init__(self, name: str, rows_before: int, styles: OdsStyles, collector: Collector) -> None:
        super().__init__(name, rows_before, collector, has_rules=styles.has_rules)
        self.boxes: list[str] = []
        self._styles = styles
        self._row = 1
        self._column_starts, self._column_styles = [1], list[str]()
        self._ruled: dict[str, list[Range]] = {}

    def read_column(self, column: Element) -> None:
        start = self._column_starts[-1]
        self._column_starts.append(end := start + _count(column, "number-columns-repeated"))
        self._column_styles.append(column.get(f"{_TABLE}default-cell-style-name", ""))
        if self._is_hidden(column, "column-width"):
            self.hidden_columns.update(range(start, min(end, LAST_COLUMN + 1)))

    def read_row(self, row: Element) -> None:
        """One element may stand for a million empty rows."""
        repeats, is_hidden = _count(row, "number-rows-repeated"), self._is_hidden(row, "row-height")
        is_filled = any(map(_is_filled, row))
        if is_filled and repeats > 1:
            self._collector.allow_records(self._rows_before + len(self.cells) + repeats)
            width = sum(_count(cell, "number-columns-repeated") for cell in row if _is_filled(cell))
            self._collector.check_cells(self._count + repeats * min(width, LAST_COLUMN))
        is_laid_out = repeats <= _MOST_BORDERED_REPEATS and self._row <= LAID_OUT_ROWS
        for number in range(self._row, self._row + (repeats if is_filled or is_laid_out else 1)):
            self._collector.pause()
            if is_hidden:
                self.hidden_rows.add(number)
            self._read_cells(row, number)
        self._row += repeats

    def read_shapes(self, holder: Element) -> None:
        for shape in holder.iterchildren(f"{_DRAW}*"):
            self._collector.pause()
            if attribute(shape, "display") in ("none", "printer") or attribute(shape, "layer") == "hidden":
                continue
            if name_of(shape) in ("g", "a"):
                self.read_shapes(shape)
            elif name_of(shape) == "control" or (name_of(shape) == "frame" and shape.find(f"{_DRAW}text-box") is None):
                self._collector.warn(DRAWINGS_LEFT_OUT)
            else:
                style, box = shape.get(f"{_DRAW}style-name", ""), shape.find(f"{_DRAW}text-box")
                text = self._styles.text(shape if box is None else box, style)
                if (seen := seen_text(text, self._styles.shape(style), self._collector)).strip():
                    self.boxes.append(seen)

    def _is_hidden(self, line: Element, size: str) -> bool:
        stated = self._styles.properties(line.get(f"{_TABLE}style-name", "")).get(size, "1")
        return line.get(f"{_TABLE}visibility", "visible") != "visible" or not any(map("123456789".__contains__, stated))

    def _read_cells(self, row: Element, number: int) -> None:
        start, usual = 1, row.get(f"{_TABLE}default-cell-style-name")
        for cell in row:
            repeats = _count(cell, "number-columns-repeated")
            is_filled = _is_filled(cell)
            last = LAST_COLUMN if is_filled else LAID_OUT_COLUMNS if number <= LAID_OUT_ROWS else 0
            is_padding = not is_filled and repeats > _MOST_BORDERED_REPEATS
            for column in range(start, start if is_padding else min(start + repeats, last + 1)):
                style = cell.get(f"{_TABLE}style-name") or usual or self._column_style(column)
                self.rule_off(number, column, self._styles.cell(style))
                self.merge(number, column, _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned"))
                if is_filled and cell.tag != f"{_TABLE}covered-table-cell":
                    self._read_value(cell, number, column, style)
            has_shapes = len(cell) > 1 or (len(cell) and cell[0].tag != f"{_TEXT}p")
            if has_shapes and number not in self.hidden_rows and start not in self.hidden_columns:
                self.read_shapes(cell)
            start += repeats

    def _column_style(self, column: int) -> str:
        index = bisect_right(self._column_starts, column) - 1
        return (self._column_styles[index] if index < len(self._column_styles) else "") or "Default"

    def _read_value(self, cell: Element, row: int, column: int, style_name: str) -> None:
        style, kind = self._styles.cell(style_name), cell.get(f"{_OFFICE}value-type", "")
        if self._has_rules:
            self._note_rules(style_name, row, column)
        moment = cell.get(f"{_OFFICE}{kind}-value", "") if kind in ("date", "time") else ""
        if cell.get(_CALC_KIND) == "error" or (cell.get(f"{_OFFICE}string-value", "")[:1] == "#" and _is_formula(cell)):
            self.error(row, column, cell.findtext(f"{_TEXT}p") or "")
        elif kind in ("float", "percentage", "currency") and (stored := cell.get(f"{_OFFICE}value")):
            is_bare = kind == "percentage" and style.code in ("", "General")
            self.number(row, column, stored, style._replace(code="0.##%") if is_bare else style)
        elif moment and (days := serial(moment)) and not (kind == "date" and days.startswith("-")):
            self.number(
                row,
                column,
                days,
                style if style.code not in ("", "General") else style._replace(code=usual_code(moment)),
            )
        elif kind == "boolean":
            self.text(row, column, "TRUE" if cell.get(f"{_OFFICE}boolean-value") in ("true", "1") else "FALSE", style)
        elif not kind and not len(cell):
            self.warn_of_formulas()
        else:
            # The paragraphs are already in the cell's format, which may be one that hides text.
            text = self._styles.text(cell, style_name)
            shown_style = style._replace(code="") if text and format_text("a", style.code) else style
            self.text(row, column, text or cell.get(f"{_OFFICE}string-value", ""), shown_style)

    def _note_rules(self, style_name: str, row: int, column: int) -> None:
        """A conditional format is part of each cell's style."""
        if style_name not in self._ruled:
            self._ruled[style_name] = []
            self.rules += [rule._replace(areas=self._ruled[style_name]) for rule in self._styles.rules(style_name)]
        self._ruled[style_name].append(Range(range(row, row + 1), range(column, column + 1)))


def _is_filled(cell: Element) -> bool:
    return bool(len(cell) or cell.get(f"{_OFFICE}value-type")) or _is_formula(cell)


def _is_formula(cell: Element) -> bool:
    return cell.get(f"{_TABLE}formula") is not None


def _count(element: Element, name: str) -> int:
    stated = element.get(_TABLE + name)
    return max(1, int(stated[:9])) if stated and stated.isdecimal() else 1
