"""A workbook's visible sheets: their cells, named tables, check boxes and drawings."""

import re

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.colours import Theme
from draftdeck.making.sources.office.drawing import collect_embedded
from draftdeck.making.sources.office.excel.addresses import Range, SheetCells, ranges
from draftdeck.making.sources.office.excel.cells import Book, Sheet
from draftdeck.making.sources.office.excel.styles import cell_styles, rich_text
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.powerpoint.diagrams import with_diagrams_read
from draftdeck.making.sources.office.powerpoint.shapes import SourceLayout, SourceShape, leaves
from draftdeck.making.sources.office.shape_text import seen_on
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_set
from draftdeck.making.sources.runs import box
from draftdeck.making.sources.tables.sheet import Area, collect_sheet
from draftdeck.making.sources.unseen import CLEAR, UNKNOWN, WHITE, over
from draftdeck.messages import Notice

HIDDEN_SHEETS = Notice("hidden sheets were left out. Unhide them to use them.")
_UNNAMED = re.compile(r"(?:Sheet|シート|Tabelle|Feuil|Hoja|Table|テーブル|Tableau|Tabla) ?[\d_]*", re.IGNORECASE)


def read_workbook(part: OfficePart, collector: Collector) -> None:
    strings, styles = part.related("sharedStrings"), part.related("styles")
    style_sheet = styles.xml if styles else None
    theme = Theme(part.related("theme"))
    book = Book(
        strings=[rich_text(item, theme) for item in strings.stream("si")][:-1] if strings else [],
        styles=cell_styles(style_sheet, theme),
        style_sheet=style_sheet,
        is_1904=is_set(find(part.xml, "workbookPr"), "date1904"),
        theme=theme,
    )
    entries = list(find_all(part.xml, "sheets/sheet"))
    visible = [entry for entry in entries if entry.get("state", "visible") == "visible"]
    names = frozenset(entry.get("name", "") for entry in visible)
    for entry in visible:
        _sheet(part.required(attribute(entry, "id")), entry.get("name", ""), book, names, collector)
    if len(visible) < len(entries):
        collector.warn(HIDDEN_SHEETS)


def _sheet(part: OfficePart, name: str, book: Book, sheets: frozenset[str], collector: Collector) -> None:
    named = [(area, table.xml) for table in part.all_related("table") for area in ranges(table.xml.get("ref", ""))]
    named.sort(key=lambda pair: (pair[0].rows.start, pair[0].columns.start))
    filled = [part for area, table in named for part in _filled_parts(area, table)]
    sheet = Sheet(part, name, book, [area for area, _ in named], filled, collector)
    _add_check_boxes(part, sheet.cells, collector)
    grid, places = sheet.grid()
    areas = [
        Area(
            slice(place.rows.start, place.rows.stop),
            slice(place.columns.start, place.columns.stop),
            own_name(table.get("displayName", "")).replace("_", " "),
            integer(table, "headerRowCount", 1),
        )
        for place, (_, table) in zip(places, named, strict=True)
    ]
    drawing = part.related("drawing")
    shapes = list(leaves(SourceLayout(None).shapes(drawing.xml, book.theme, collector.pause))) if drawing else []
    if grid or shapes:
        collector.section(own_name(name))
    # A table on its own is found by its layout, and so keeps the rows and columns that were typed next to it.
    collect_sheet(grid, collector, areas if len(areas) > 1 else ())
    if drawing and shapes:
        _add_shapes(shapes, drawing, book, sheets, collector)


def _add_shapes(
    shapes: list[SourceShape], drawing: OfficePart, book: Book, sheets: frozenset[str], collector: Collector
) -> None:
    # Which cells and shapes lie behind a text box is not worked out, so it may be any of them.
    fills = {book.theme.fill(shape.fill) if shape.kind in ("sp", "cxnSp") else UNKNOWN for shape in shapes}
    behind = over(CLEAR.union(*fills, *(style.ground for style in book.styles.values())), WHITE)
    for shape in shapes:
        shape.lines = seen_on(over(book.theme.fill(shape.fill), behind), shape.lines, collector.warn)
    for shape in with_diagrams_read(shapes, collector):
        collector.start_box()
        for line in shape.lines:
            collector.text(line.text.lstrip(), is_item=line.is_item, number=line.number, indent=line.indent)
        collect_embedded(shape.element, drawing, collector, sheets)


def _filled_parts(area: Range, table: Element) -> list[Range]:
    """Where the style of a named table may put a colour that white text shows on."""
    info = find(table, "tableStyleInfo")
    is_pale = re.fullmatch(r"(?:TableStyle(?:Light|Medium)\d+)?", attribute(info, "name"))
    if not is_pale or is_set(info, "showFirstColumn") or is_set(info, "showLastColumn"):
        return [area]
    ends = [area.rows[:1], area.rows[-1:]] if integer(table, "totalsRowCount") else [area.rows[:1]]
    return [Range(rows, area.columns) for rows in ends]


def own_name(name: str) -> str:
    return "" if _UNNAMED.fullmatch(name) else name


def _add_check_boxes(sheet: OfficePart, cells: SheetCells, collector: Collector) -> None:
    """Puts each check box and radio button, with its label, into the cell under its left edge."""
    for drawing in sheet.all_related("vmlDrawing"):
        for shape in find_all(drawing.lenient_xml(), "shape"):
            collector.pause()
            control = find(shape, "ClientData")
            anchor = [int(number) for number in re.findall(r"\d{1,7}", shape.findtext("{*}ClientData/{*}Anchor", ""))]
            is_shown = "visibility:hidden" not in shape.get("style", "")
            if attribute(control, "ObjectType") in ("Checkbox", "Radio") and len(anchor) == 8 and is_shown:
                label = "".join(str(text) for each in find_all(shape, "textbox") for text in each.itertext())
                mark = box(shape.findtext("{*}ClientData/{*}Checked", "").strip() == "1")
                # A box is often dragged a little over the row above its own.
                row, column = cells.setdefault((anchor[2] + anchor[6]) // 2 + 1, {}), anchor[0] + 1
                beside = "" if row.get(column) in ("TRUE", "FALSE") else row.get(column, "")
                entry = " ".join([mark, *label.split()])
                row[column] = f"{beside} {entry}" if label.strip() else f"{entry} {beside}"
