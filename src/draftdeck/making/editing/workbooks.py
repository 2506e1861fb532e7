"""Changes cells of the workbook behind a chart, and leaves its other sheets, cells and formats as they are."""

import math
from functools import cached_property

from draftdeck.making.editing.formulas import CellValue
from draftdeck.making.editing.markup import Element, find, first, insert_before, made, remove
from draftdeck.making.editing.package import EditedPackage, EditedPart
from draftdeck.making.sources.office.excel.addresses import Range, ranges
from draftdeck.text import clean

type Spot = tuple[int, int]
"""A row and a column, from 1."""

_AFTER_CALCULATION = (
    *("oleSize", "customWorkbookViews", "pivotCaches", "smartTagPr", "smartTagTypes", "webPublishing"),
    *("fileRecoveryPr", "webPublishObjects", "extLst"),
)


def address(spot: Spot, mark: str = "") -> str:
    """`mark` is `$` for a fixed one."""
    (row, column), letters = spot, ""
    while column:
        column, last = divmod(column - 1, 26)
        letters = chr(ord("A") + last) + letters
    return f"{mark}{letters}{mark}{row}"


class EditedSheet:
    """Raises `KeyError` if the workbook has no sheet of that name, and `DraftDeckError` if it is damaged."""

    def __init__(self, workbook: bytes, name: str, file: str) -> None:
        self._package = EditedPackage(workbook, file)
        self._book = next(iter(self._package.root.related("officeDocument")), self._package.root)
        listed = find(self._book.xml, "s:sheets/s:sheet")
        ids = {sheet.get("name", "").casefold(): first(sheet, "@r:id") for sheet in listed}
        if not (part := self._book.linked(ids.get(name.casefold()), "worksheet")):
            raise KeyError(name)
        self._part: EditedPart = part
        self._strings = next((one.xml for one in self._book.related("sharedStrings")), None)
        self._cells: dict[Spot, Element] = {
            _spot(cell): cell for cell in find(part.xml, "s:sheetData/s:row[@r]/s:c[@r]")
        }
        self._dropped_strings: set[str] = set()

    @property
    def formulas(self) -> dict[Spot, str]:
        """Empty for a cell that shares another's formula."""
        return {spot: own.text or "" for spot, cell in self._cells.items() if (own := first(cell, "s:f")) is not None}

    def value(self, spot: Spot) -> CellValue:
        if (cell := self._cells.get(spot)) is None:
            return None
        stored, kind = first(cell, "s:v/text()"), cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(find(cell, "s:is//s:t/text()"))
        if stored is None:
            return None
        if kind == "s":
            return self._texts[int(stored)]
        return math.nan if kind == "e" else float(stored) if kind in ("n", "b") else str(stored)

    def write(self, spot: Spot, value: CellValue, formula: str = "", like: Spot | None = None) -> None:
        """Text is written as text, never as a formula. A new cell takes the format of the one that it is `like`."""
        if spot not in self._cells and value is None and not formula:
            return
        cell = self._cell(spot)
        if value == self.value(spot) and formula == first(cell, "s:f/text()", ""):
            return
        if "s" not in cell.attrib and like in self._cells and (style := self._cells[like].get("s")):
            cell.set("s", style)
        if cell.attrib.pop("t", "") == "s":
            self._dropped_strings.update(find(cell, "s:v/text()"))
        cell[:] = [_holding("s:f", formula)] if formula else []
        if isinstance(value, str):
            self._write_text(cell, clean(value), is_result=bool(formula))
        elif value is not None:
            cell.append(_holding("s:v", "#N/A" if math.isnan(value) else f"{value:.15g}"))
            if math.isnan(value):
                cell.set("t", "e")

    @property
    def has_tables(self) -> bool:
        return bool(self._part.related("table"))

    def move_last_row(self, old: int, new: int) -> None:
        """An Excel table that ended with the data must still do so."""
        for table in self._part.related("table") if old != new else ():
            for holder in (table.xml, *find(table.xml, "s:autoFilter")):
                for area in ranges(holder.get("ref", "")):
                    if area.rows[-1] == old:
                        holder.set("ref", _area_address(Range(range(area.rows[0], new + 1), area.columns)))
            for stale in find(table.xml, ".//s:sortState"):
                remove(stale)

    def saved(self) -> bytes:
        if self._part.changed_data() is not None:
            self._name_table_columns()
            self._forget_unused_strings()
            for extent in find(self._part.xml, "s:dimension"):
                rows, columns = zip(*self._cells, strict=True)
                extent.set("ref", f"{address((min(rows), min(columns)))}:{address((max(rows), max(columns)))}")
            self._have_recalculated()
        return self._package.saved()

    @cached_property
    def _texts(self) -> list[str]:
        return ["".join(find(item, "(.|s:r)/s:t/text()")) for item in self._string_items()]

    def _string_items(self) -> list[Element]:
        return [] if self._strings is None else list(find(self._strings, "s:si"))

    def _write_text(self, cell: Element, text: str, *, is_result: bool) -> None:
        item = _holding("s:t", text)
        item.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        if is_result:
            cell.set("t", "str")
            cell.append(_holding("s:v", text))
        elif self._strings is None:
            cell.set("t", "inlineStr")
            cell.append(made("<s:is/>"))
            cell[-1].append(item)
        else:
            if text not in self._texts:
                self._texts.append(text)
                insert_before(self._strings, entry := made("<s:si/>"), ("extLst",))
                entry.append(item)
                self._strings.attrib.clear()  # The counts, which are optional.
            cell.set("t", "s")
            cell.append(_holding("s:v", str(self._texts.index(text))))

    def _cell(self, spot: Spot) -> Element:
        if spot not in self._cells:
            data: Element = first(self._part.xml, "s:sheetData")
            row = next((own for own in data if own.get("r") == str(spot[0])), None)
            if row is None:
                row = made(f'<s:row r="{spot[0]}"/>')
                data.insert(sum(int(own.get("r", 0)) < spot[0] for own in data), row)
            row.attrib.pop("spans", "")
            self._cells[spot] = made(f'<s:c r="{address(spot)}"/>')
            row.insert(sum(_spot(own) < spot for own in find(row, "s:c[@r]")), self._cells[spot])
        return self._cells[spot]

    def _name_table_columns(self) -> None:
        """Excel offers to repair a table whose columns are not named as its first row is."""
        for table in self._part.related("table"):
            for area in ranges(table.xml.get("ref", "")) if table.xml.get("headerRowCount") != "0" else ():
                for column, entry in zip(area.columns, find(table.xml, "s:tableColumns/*"), strict=False):
                    name = self.value((area.rows[0], column))
                    if isinstance(name, str) and "_x0" not in entry.get("name", ""):
                        entry.set("name", name)

    def _forget_unused_strings(self) -> None:
        """A label that has left the chart must not stay behind in the file."""
        sheets = self._book.related("worksheet")
        used = {index for sheet in sheets for index in find(sheet.xml, "//s:c[@t='s']/s:v/text()")}
        for index in self._dropped_strings - used:
            self._string_items()[int(index)][:] = [made("<s:t/>")]

    def _have_recalculated(self) -> None:
        """Other formulas may depend on the changed cells, and the order of calculation may name one that is gone."""
        for relation_id in list(self._book.relations):
            if chain := self._book.linked(relation_id, "calcChain"):
                self._book.unrelate(relation_id)
                self._package.remove(chain)
        if not find(self._book.xml, "s:calcPr"):
            insert_before(self._book.xml, made("<s:calcPr/>"), _AFTER_CALCULATION)
        first(self._book.xml, "s:calcPr").set("fullCalcOnLoad", "1")


def _holding(name: str, text: str) -> Element:
    element = made(f"<{name}/>")
    element.text = text
    return element


def _spot(cell: Element) -> Spot:
    areas = ranges(cell.get("r", ""))
    return (areas[0].rows[0], areas[0].columns[0]) if areas else (0, 0)


def _area_address(area: Range) -> str:
    return f"{address((area.rows[0], area.columns[0]))}:{address((area.rows[-1], area.columns[-1]))}"
