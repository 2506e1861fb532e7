"""A workbook's visible sheets: their cells, named tables, check boxes and drawings."""

import re

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.drawing import collect_embedded
from draftdeck.making.sources.office.excel.addresses import SheetCells, ranges
from draftdeck.making.sources.office.excel.cells import Book, Sheet
from draftdeck.making.sources.office.excel.styles import cell_styles, rich_text
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.shape_text import lines_of
from draftdeck.making.sources.office.xml import attribute, find, find_all, integer, is_set, outermost
from draftdeck.making.sources.runs import box
from draftdeck.making.sources.tables.sheet import Area, collect_sheet
from draftdeck.messages import Notice

_UNNAMED = re.compile(r"(?:Sheet|シート|Tabelle|Feuil|Hoja|Table|テーブル|Tableau|Tabla) ?[\d_]*", re.IGNORECASE)


def read_workbook(part: OfficePart, collector: Collector) -> None:
    strings, styles = part.related("sharedStrings"), part.related("styles")
    style_sheet = styles.xml if styles else None
    book = Book(
        strings=[rich_text(item) for item in strings.stream("si")][:-1] if strings else [],
        styles=cell_styles(style_sheet),
        style_sheet=style_sheet,
        is_1904=is_set(find(part.xml, "workbookPr"), "date1904"),
    )
    entries = list(find_all(part.xml, "sheets/sheet"))
    visible = [entry for entry in entries if entry.get("state", "visible") == "visible"]
    names = frozenset(entry.get("name", "") for entry in visible)
    for entry in visible:
        _sheet(part.required(attribute(entry, "id")), entry.get("name", ""), book, names, collector)
    if len(visible) < len(entries):
        collector.warn(Notice("hidden sheets were left out. Unhide them to use them."))


def _sheet(part: OfficePart, name: str, book: Book, sheets: frozenset[str], collector: Collector) -> None:
    named = [(area, table.xml) for table in part.all_related("table") for area in ranges(table.xml.get("ref", ""))]
    named.sort(key=lambda pair: (pair[0].rows.start, pair[0].columns.start))
    sheet = Sheet(part, name, book, [area for area, _ in named], collector)
    _add_check_boxes(part, sheet.cells, collector)
    grid, places = sheet.grid()
    areas = [
        Area(
            slice(place.rows.start, place.rows.stop),
            slice(place.columns.start, place.columns.stop),
            _own_name(table.get("displayName", "")).replace("_", " "),
            integer(table, "headerRowCount", 1),
        )
        for place, (_, table) in zip(places, named, strict=True)
    ]
    drawing = part.related("drawing")
    shapes = list(outermost(drawing.xml, "sp", "pic", "graphicFrame")) if drawing else []
    if grid or shapes:
        collector.section(_own_name(name))
    # A table on its own is found by its layout, and so keeps the rows and columns that were typed next to it.
    collect_sheet(grid, collector, areas if len(areas) > 1 else ())
    for shape in shapes:
        if drawing and not is_set(find(shape, "*/cNvPr"), "hidden"):
            for line in lines_of(find(shape, "txBody")):
                collector.text(line.text, is_item=line.is_item, number=line.number)
            collect_embedded(shape, drawing, collector, sheets)


def _own_name(name: str) -> str:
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
