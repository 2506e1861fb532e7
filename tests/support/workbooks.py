"""One sheet in each kind of workbook other than .xlsx, and in what web systems export as .xls."""

import zipfile
from datetime import date
from html import escape
from typing import NamedTuple

import xlwt

from tests.support.documents import saved

_ODF = "urn:oasis:names:tc:opendocument:xmlns"
_NAMESPACES = " ".join(
    f'xmlns:{prefix}="{_ODF}:{name}:1.0"'
    for prefix, name in [
        *((name, name) for name in ("office", "table", "text", "style")),
        *(("number", "datastyle"), ("fo", "xsl-fo-compatible"), ("draw", "drawing")),
    ]
)
_COLOURS = {"white": "#ffffff", "black": "#000000", "red": "#ff0000"}


class Cell(NamedTuple):
    value: object
    code: str = ""
    colour: str = "black"
    fill: str = ""
    struck: bool = False
    across: int = 1
    down: int = 1


def _cells(rows):
    """A cell that another covers is None."""
    return [[cell if isinstance(cell, Cell | None) else Cell(cell) for cell in row] for row in rows]


def xls(rows, hidden_rows=(), hidden_columns=(), hidden_sheet=""):
    book = xlwt.Workbook()
    sheet, styles = book.add_sheet("Sheet1"), {}
    for top, row in enumerate(_cells(rows)):
        for left, cell in enumerate(row):
            if cell:
                look = f"font: colour {cell.colour}, struck_out {cell.struck};"
                look += f"pattern: pattern solid, fore_colour {cell.fill}" if cell.fill else ""
                if (look, cell.code) not in styles:
                    styles[look, cell.code] = xlwt.easyxf(look, cell.code or "General")
                if cell.down * cell.across > 1:
                    sheet.merge(top, top + cell.down - 1, left, left + cell.across - 1)
                    sheet._cell_overwrite_ok = True
                sheet.write(top, left, cell.value, styles[look, cell.code])
    for line in (*map(sheet.row, hidden_rows), *map(sheet.col, hidden_columns)):
        line.hidden = True
    if hidden_sheet:
        (other := book.add_sheet("Other")).write(0, 0, hidden_sheet)
        other.visibility = 1
    return saved(book.save)


def ods_package(tables, styles=""):
    content = (
        f"<office:document-content {_NAMESPACES}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"
    )

    def write(buffer):
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("content.xml", content, zipfile.ZIP_DEFLATED)

    return saved(write)


def ods(rows, hidden_rows=(), hidden_columns=(), hidden_sheet="", data_styles=""):
    """A cell's `code` is the name of one of `data_styles`."""
    styles, lines = {}, []
    for top, row in enumerate(_cells(rows)):
        lines.append('<table:table-row table:visibility="collapse">' if top in hidden_rows else "<table:table-row>")
        for cell in row:
            lines.append(_ods_cell(cell, styles) if cell else "<table:covered-table-cell/>")
        lines.append('<table:table-cell table:number-columns-repeated="16000"/></table:table-row>')
    columns = "".join(
        f'<table:table-column table:visibility="{"collapse" if at in hidden_columns else "visible"}"/>'
        for at in range(9)
    )
    padding = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    tables = f'<table:table table:name="Sheet1">{columns}{"".join(lines)}{padding}</table:table>'
    if hidden_sheet:
        row = f"<table:table-row>{_ods_cell(Cell(hidden_sheet), styles)}</table:table-row>"
        tables += f'<table:table table:name="Other" table:style-name="off">{row}</table:table>'
    off = '<style:style style:name="off"><style:table-properties table:display="false"/></style:style>'
    own = "".join(f'<style:style style:name="{name}" {look}</style:style>' for look, name in styles.items())
    return ods_package(tables, data_styles + off + own)


def _ods_cell(cell, styles):
    look = (
        f'style:data-style-name="{cell.code}"><style:table-cell-properties fo:background-color='
        f'"{_COLOURS.get(cell.fill, "transparent")}"/><style:text-properties fo:color="{_COLOURS[cell.colour]}" '
        f'style:text-line-through-type="{"single" if cell.struck else "none"}"/>'
    )
    kind, name = ("date", "date-value") if isinstance(cell.value, date) else ("float", "value")
    value = "" if isinstance(cell.value, str) else f'office:value-type="{kind}" office:{name}="{cell.value}"'
    spans = f'table:number-columns-spanned="{cell.across}" table:number-rows-spanned="{cell.down}"'
    style = styles.setdefault(look, f"ce{len(styles)}")
    return (
        f'<table:table-cell table:style-name="{style}" {value} {spans if cell.across * cell.down > 1 else ""}>'
        f"<text:p>{escape(str(cell.value))}</text:p></table:table-cell>"
    )


def spreadsheet_ml(rows, hidden_rows=(), hidden_columns=(), hidden_sheet=""):
    styles, lines = {}, [f'<Column ss:Index="{at + 1}" ss:Hidden="1"/>' for at in hidden_columns]
    for top, row in enumerate(_cells(rows)):
        lines.append(f'<Row ss:Hidden="{int(top in hidden_rows)}">')
        for left, cell in enumerate(row, 1):
            if not cell:
                continue
            look = f'<Font ss:Color="{_COLOURS[cell.colour]}" ss:StrikeThrough="{int(cell.struck)}"/>'
            look += f'<Interior ss:Color="{_COLOURS[cell.fill]}" ss:Pattern="Solid"/>' if cell.fill else ""
            style = styles.setdefault(f'{look}<NumberFormat ss:Format="{escape(cell.code)}"/>', f"s{len(styles)}")
            kind = {str: "String", date: "DateTime"}.get(type(cell.value), "Number")
            spans = f'ss:MergeAcross="{cell.across - 1}" ss:MergeDown="{cell.down - 1}"'
            lines.append(
                f'<Cell ss:Index="{left}" ss:StyleID="{style}" {spans if cell.across * cell.down > 1 else ""}>'
                f'<Data ss:Type="{kind}">{escape(str(cell.value))}</Data></Cell>'
            )
        lines.append("</Row>")
    other = (
        f'<Worksheet ss:Name="Other"><Table><Row><Cell><Data ss:Type="String">{hidden_sheet}</Data></Cell></Row>'
        "</Table><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>"
    )
    own = "".join(f'<Style ss:ID="{name}">{look}</Style>' for look, name in styles.items())
    namespace = '"urn:schemas-microsoft-com:office:spreadsheet"'
    return (
        f'<?xml version="1.0" encoding="Shift_JIS"?>\n<Workbook xmlns={namespace} xmlns:ss={namespace}><Styles>{own}'
        f'</Styles><Worksheet ss:Name="Sheet1"><Table>{"".join(lines)}</Table></Worksheet>'
        f"{other if hidden_sheet else ''}</Workbook>"
    ).encode("cp932")


def web_page(rows, hidden_rows=(), hidden_columns=(), hidden_sheet=""):
    """A page has one sheet, and its cells as they are shown."""
    lines = [f'<col style="display:{"none" if at in hidden_columns else "table-column"}">' for at in range(9)]
    for top, row in enumerate(_cells(rows)):
        lines.append('<tr style="display:none">' if top in hidden_rows else "<tr>")
        for cell in filter(None, row):
            look = f"color:{cell.colour};background:{cell.fill or 'none'}"
            look += ";text-decoration:line-through" if cell.struck else ""
            lines.append(f'<td colspan={cell.across} rowspan={cell.down} style="{look}">{escape(str(cell.value))}')
    head = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><meta charset="Shift_JIS">'
    return f"{head}<table>{''.join(lines)}</table>".encode("cp932")


WORKBOOKS = {"a.xls": xls, "a.ods": ods, "xml.xls": spreadsheet_ml, "html.xls": web_page}
