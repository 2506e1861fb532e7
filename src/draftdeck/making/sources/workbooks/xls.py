"""Excel 97-2003 workbooks, and the older ones."""

import io
from typing import Any

import xlrd

from draftdeck.errors import DraftDeckError
from draftdeck.limits.archives import OLE_SIGNATURE
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.compound import CompoundFile, damage_explained
from draftdeck.making.sources.office.excel.styles import CellStyle, RichText, Wall
from draftdeck.making.sources.office.excel.workbook import HIDDEN_SHEETS
from draftdeck.making.sources.office.format_codes import BUILT_IN
from draftdeck.making.sources.unseen import ANY_COLOUR, BLACK, WHITE, Paint
from draftdeck.making.sources.workbooks.sheet import TypedSheet, font_of, style_of
from draftdeck.making.sources.workbooks.xls_records import Looks, SheetExtras, records
from draftdeck.messages import Notice

_PASSWORD = 0x2F
_SYSTEM_COLOURS = {64: BLACK, 65: WHITE}
_SOLID = 1
_PLAIN = CellStyle()


class _PausingBytes(bytes):
    """The library reads a whole sheet in one call, so the caller gets its turn whenever a record is cut out."""

    collector: Collector

    def __getitem__(self, where: Any) -> Any:
        self.collector.pause()
        return bytes.__getitem__(self, where)


def read(data: bytes, collector: Collector) -> None:
    if data.startswith(OLE_SIGNATURE):
        file = CompoundFile(data, collector)
        data = file.read("workbook") or file.read("book")
    stream = _PausingBytes(data)
    stream.collector = collector
    if any(kind == _PASSWORD for kind, _ in records(data, 0, collector)):
        raise DraftDeckError(Notice("{file} is encrypted. Remove its password and save it again.", file=collector.name))
    with damage_explained(collector):
        book = xlrd.open_workbook(
            file_contents=stream, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
    looks = _looks(book)
    styles, rows = _styles(book, looks), 0
    for index, name in enumerate(book.sheet_names()):
        if any(book._sheet_visibility[index : index + 1]):
            collector.warn(HIDDEN_SHEETS)
            continue
        with damage_explained(collector):
            starts = book._sh_abs_posn[index : index + 1] if book.biff_version >= 80 else []
            extras = SheetExtras(data, starts, looks, collector)
            sheet = TypedSheet(name, rows, collector, has_rules=bool(extras.rules))
            sheet.rules = extras.rules
            _fill(sheet, book.sheet_by_index(index), styles, looks, collector)
            book.unload_sheet(index)
        rows = sheet.collect(extras.boxes)


def _looks(book: Any) -> Looks:
    palette: dict[int, Paint] = {
        index: frozenset({(rgb[0], rgb[1], rgb[2], 1)}) for index, rgb in book.colour_map.items() if rgb
    }
    palette |= _SYSTEM_COLOURS
    fonts = {
        index: font_of(
            font.name,
            font.height / 20,
            palette.get(font.colour_index, BLACK),
            struck=bool(font.struck_out),
            position={1: 1, 2: -1}.get(font.escapement, 0),
        )
        for index, font in enumerate(book.font_list)
    }
    return Looks(palette, fonts, BUILT_IN | {own.format_key: own.format_str for own in book.format_list})


def _styles(book: Any, looks: Looks) -> dict[int, CellStyle]:
    styles = {}
    for index, style in enumerate(book.xf_list):
        pattern, border = style.background.fill_pattern, style.border
        solid = looks.palette.get(style.background.pattern_colour_index, ANY_COLOUR)
        styles[index] = style_of(
            looks.codes.get(style.format_key, ""),
            looks.font(style.font_index),
            solid if pattern == _SOLID else ANY_COLOUR if pattern else WHITE,
            Wall(sum(wall.value for wall in Wall if getattr(border, f"{str(wall.name).lower()}_line_style"))),
            bool(style.alignment.text_wrapped),
        )
    return styles


def _fill(sheet: TypedSheet, stored: Any, styles: dict[int, CellStyle], looks: Looks, collector: Collector) -> None:
    sheet.hidden_rows = {
        at + 1 for at, row in stored.rowinfo_map.items() if row.hidden or (row.height_mismatch and not row.height)
    }
    sheet.hidden_columns = {at + 1 for at, column in stored.colinfo_map.items() if column.hidden or not column.width}
    for top, bottom, left, right in stored.merged_cells:
        sheet.merge(top + 1, left + 1, bottom - top, right - left)
    is_1904 = bool(stored.book.datemode)
    for at in range(stored.nrows):
        collector.pause()
        for index, (kind, value) in enumerate(zip(stored.row_types(at), stored.row_values(at), strict=False)):
            if kind == xlrd.XL_CELL_EMPTY:
                continue
            row, column, style = at + 1, index + 1, styles.get(stored.cell_xf_index(at, index), _PLAIN)
            sheet.rule_off(row, column, style)
            if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                sheet.number(row, column, repr(value).removesuffix(".0").upper(), style, is_1904)
            elif kind == xlrd.XL_CELL_TEXT:
                sheet.text(row, column, _rich(value, stored.rich_text_runlist_map.get((at, index)), looks), style)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                sheet.text(row, column, "TRUE" if value else "FALSE", style)
            elif kind == xlrd.XL_CELL_ERROR:
                sheet.error(row, column, xlrd.error_text_from_code.get(value, ""))


def _rich(text: str, runs: list[tuple[int, int]] | None, looks: Looks) -> RichText:
    return looks.rich(text, runs) if runs else text
