"""Excel 2003's XML, which web systems write under the name .xls."""

import re
from collections.abc import Iterator

from lxml import etree

from draftdeck import limits
from draftdeck.limits.archives import count_elements
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.excel.sheet_grid import LAST_COLUMN
from draftdeck.making.sources.office.excel.styles import CellStyle, InkedRun, Wall
from draftdeck.making.sources.office.excel.workbook import HIDDEN_SHEETS
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_set, name_of
from draftdeck.making.sources.unseen import ANY_COLOUR, BLACK, WHITE, named_colour
from draftdeck.making.sources.workbooks.serials import serial, usual_code
from draftdeck.making.sources.workbooks.sheet import TypedSheet, font_of, style_of, written_in
from draftdeck.messages import Notice

_NAMED_FORMATS = {
    **dict.fromkeys(("Standard", "Currency"), "#,##0.00"),
    **dict.fromkeys(("Short Date", "Medium Date", "Long Date"), "y/m/d"),
    **{"General Number": "", "Fixed": "0.00", "Percent": "0.00%", "Scientific": "0.00E+00"},
    **{"Euro Currency": '"€"#,##0.00', "General Date": "y/m/d h:mm"},
    **{"Short Time": "h:mm", "Medium Time": "h:mm AM/PM", "Long Time": "h:mm:ss"},
}
_MARKS = {"S": {"StrikeThrough": "1"}, "Sup": {"VerticalAlign": "Superscript"}, "Sub": {"VerticalAlign": "Subscript"}}
_CHUNK = 1 << 16

type _Properties = dict[str, str]


def collect_spreadsheet(markup: str, collector: Collector) -> None:
    root = _parsed(markup, collector)
    properties: dict[str, _Properties] = {}
    for style in find_all(root, "Styles/Style"):
        collector.pause()
        properties[attribute(style, "ID")] = properties.get(attribute(style, "Parent") or "Default", {}) | _own(style)
    styles = {name: (_cell_style(own), own) for name, own in properties.items()}
    rows = 0
    for stored in find_all(root, "Worksheet"):
        if "Hidden" in stored.findtext("{*}WorksheetOptions/{*}Visible", ""):
            collector.warn(HIDDEN_SHEETS)
        elif (table := find(stored, "Table")) is not None:
            sheet = TypedSheet(attribute(stored, "Name"), rows, collector)
            _fill(sheet, table, styles, collector)
            rows = sheet.collect()


def _parsed(markup: str, collector: Collector) -> Element:
    data = re.sub(r"^\s*<\?xml [^>]*>", "", markup).encode()
    limits.check_count(count_elements(data), limits.MAX_ELEMENTS, Notice("elements and attributes"), collector.name)
    if b"<!DOCTYPE" in data:
        raise limits.damaged(collector.name)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        for start in range(0, len(data), _CHUNK):
            collector.pause()
            parser.feed(data[start : start + _CHUNK])
        return parser.close()
    except etree.XMLSyntaxError:
        raise limits.damaged(collector.name) from None


def _own(style: Element) -> _Properties:
    own = _attributes(find(style, "Font")) | _attributes(find(style, "NumberFormat"))
    own |= {f"Fill{key}": value for key, value in _attributes(find(style, "Interior")).items()}
    own |= {
        attribute(border, "Position"): attribute(border, "LineStyle") for border in find_all(style, "Borders/Border")
    }
    return own | _attributes(find(style, "Alignment"))


def _attributes(element: Element | None) -> _Properties:
    return {} if element is None else {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def _font(own: _Properties) -> InkedRun:
    size = own.get("Size", "")
    return font_of(
        own.get("Face") or own.get("FontName", ""),
        float(size) if re.fullmatch(r"\d{1,4}(?:\.\d+)?", size) else 0,
        named_colour(own.get("Color", "")[:100]) or BLACK,
        struck=own.get("StrikeThrough") == "1",
        position={"Superscript": 1, "Subscript": -1}.get(own.get("VerticalAlign", ""), 0),
    )


def _cell_style(own: _Properties) -> CellStyle:
    fill, code = named_colour(own.get("FillColor", "")[:100]), own.get("Format", "")
    return style_of(
        _NAMED_FORMATS.get(code, code),
        _font(own),
        (fill if own.get("FillPattern") == "Solid" else ANY_COLOUR) if fill else WHITE,
        Wall(sum(wall.value for wall in Wall if own.get(str(wall.name).title(), "") not in ("", "None"))),
        own.get("WrapText") == "1",
    )


def _numbered(parent: Element, name: str, span: str) -> Iterator[tuple[range, Element]]:
    """Each row, column or cell with the numbers that it covers."""
    start = 1
    for element in find_all(parent, name):
        start = max(start, integer(element, "Index"))
        yield (numbers := range(start, start + 1 + min(max(integer(element, span), 0), LAST_COLUMN))), element
        start = numbers.stop


def _fill(
    sheet: TypedSheet, table: Element, styles: dict[str, tuple[CellStyle, _Properties]], collector: Collector
) -> None:
    column_styles: dict[int, str] = {}
    for columns, column in _numbered(table, "Column", "Span"):
        if columns.start <= LAST_COLUMN:
            column_styles |= dict.fromkeys(columns, attribute(column, "StyleID"))
            sheet.hidden_columns.update(
                columns if is_set(column, "Hidden") or attribute(column, "Width") == "0" else ()
            )
    for rows, row in _numbered(table, "Row", "Span"):
        if is_set(row, "Hidden") or attribute(row, "Height") == "0":
            sheet.hidden_rows.add(rows.start)
        for columns, cell in _numbered(row, "Cell", "MergeAcross"):
            collector.pause()
            name = attribute(cell, "StyleID") or attribute(row, "StyleID") or column_styles.get(columns.start)
            style, own = styles.get(name or "Default", (CellStyle(), {}))
            sheet.rule_off(rows.start, columns.start, style)
            sheet.merge(rows.start, columns.start, 1 + max(integer(cell, "MergeDown"), 0), len(columns))
            if (data := find(cell, "Data")) is not None:
                _add(sheet, rows.start, columns.start, data, style, own)
            elif attribute(cell, "Formula"):
                sheet.warn_of_formulas()


def _add(sheet: TypedSheet, row: int, column: int, data: Element, style: CellStyle, own: _Properties) -> None:
    kind, text = attribute(data, "Type"), data.text or ""
    if kind == "Number" and text.strip():
        sheet.number(row, column, text.strip(), style)
    elif kind == "DateTime" and (days := serial(text)):
        sheet.number(row, column, days, style._replace(code=style.code or usual_code(text)))
    elif kind == "Error":
        sheet.error(row, column, text)
    elif kind == "Boolean":
        sheet.text(row, column, "TRUE" if text == "1" else "FALSE", style)
    else:
        sheet.text(row, column, tuple(_runs(data, own)) if len(data) else text, style)


def _runs(element: Element, outer: _Properties) -> Iterator[InkedRun]:
    own = outer | _MARKS.get(name_of(element), {}) | _attributes(element)
    yield written_in(font := _font(own), element.text or "")
    for child in element:
        yield from _runs(child, own)
        yield written_in(font, child.tail or "")
