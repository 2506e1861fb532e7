"""Excel workbooks: every visible cell as it is shown."""

import re

from draftdeck.limits import damaged
from draftdeck.sources.collector import Collector
from draftdeck.sources.office.drawing import collect_embedded, shape_text
from draftdeck.sources.office.number_formats import BUILT_IN, format_number
from draftdeck.sources.office.package import Part
from draftdeck.sources.office.xml import Element, attribute, find, find_all, integer, is_set, name_of, outermost
from draftdeck.sources.tables.cells import Grid, repeated_below
from draftdeck.sources.tables.sheet import collect_sheet

type _Cells = dict[tuple[int, int], str]

_LAST_COLUMN = 16_384
_ADDRESS = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
_UNNAMED = re.compile(r"(?:Sheet|シート|Tabelle|Feuil|Hoja|Table) ?\d*", re.IGNORECASE)


def read_workbook(part: Part, collector: Collector) -> None:
    book = _Workbook(part, collector)
    for entry in find_all(part.xml, "sheets/sheet"):
        name = entry.get("name", "")
        if entry.get("state", "visible") != "visible":
            collector.warn(f'the hidden sheet "{name}" was left out. Unhide it to use it.')
            continue
        sheet = part.required(attribute(entry, "id"))
        grid = book.grid(sheet, name)
        drawing = sheet.related("drawing")
        # A sheet's charts only repeat its cells.
        shapes = list(outermost(drawing.xml, "sp", "pic")) if drawing else []
        if grid or shapes:
            collector.section("" if _UNNAMED.fullmatch(name) else name)
        collect_sheet(grid, collector)
        for shape in shapes:
            collector.text(shape_text(find(shape, "txBody")))
            if drawing:
                collect_embedded(shape, drawing, collector)


class _Workbook:
    """What the sheets share: strings, formats and the calendar."""

    def __init__(self, part: Part, collector: Collector) -> None:
        self._collector = collector
        self._is_1904 = is_set(find(part.xml, "workbookPr"), "date1904")
        strings, styles = part.related("sharedStrings"), part.related("styles")
        self._strings = [_string(item) for item in strings.stream("si")][:-1] if strings else []
        root = styles.xml if styles else None
        codes = BUILT_IN | {
            integer(own, "numFmtId"): own.get("formatCode", "") for own in find_all(root, "numFmts/numFmt")
        }
        self._formats = {
            str(at): codes.get(integer(xf, "numFmtId"), "") for at, xf in enumerate(find_all(root, "cellXfs/xf"))
        }

    def grid(self, sheet: Part, name: str) -> Grid:
        cells: _Cells = {}
        merges: list[str] = []
        hidden_columns: set[int] = set()
        hidden_rows: set[int] = set()
        number = 0
        for element in sheet.stream("row", "mergeCell", "col"):
            self._collector.check_cells(len(cells))
            kind = name_of(element)
            if kind == "mergeCell":
                merges.append(element.get("ref", ""))
            elif kind == "col" and is_set(element, "hidden"):
                hidden_columns.update(
                    range(max(1, integer(element, "min")), min(integer(element, "max"), _LAST_COLUMN) + 1)
                )
            elif kind == "row":
                number = integer(element, "r", number + 1)
                cells |= self._row(element, number, name)
                hidden_rows.update([number] * is_set(element, "hidden"))
        self._fill_merged(cells, merges)
        visible = {at: text for at, text in cells.items() if at[0] not in hidden_rows and at[1] not in hidden_columns}
        if len(visible) < len(cells):
            self._collector.warn(f'hidden rows or columns of "{name}" were left out. Unhide them to use them.')
        rows = _closed_up({row for row, _ in cells}, hidden_rows)
        columns = _closed_up({column for _, column in cells}, hidden_columns)
        self._collector.check_cells(len(rows) * len(columns))
        return [[visible.get((row, column), "") for column in columns] for row in rows]

    def _row(self, row: Element, number: int, sheet: str) -> _Cells:
        cells: _Cells = {}
        column = 0
        for cell in row:
            address = _ADDRESS.fullmatch(cell.get("r", ""))
            column = _column(address[1]) if address else column + 1
            if len(cell) and (text := self._text(cell, sheet)).strip():
                cells[number, column] = text
        return cells

    def _text(self, cell: Element, sheet: str) -> str:
        self._collector.tick()
        kind, stored = cell.get("t"), cell.findtext("{*}v")
        if kind == "inlineStr":
            return "".join(map(_string, find_all(cell, "is")))
        if not stored:
            if kind != "str" and find(cell, "f") is not None:
                self._collector.warn(f'formulas in "{sheet}" have no saved results. Open it in Excel and save it.')
            return ""
        if kind == "s":
            if not re.fullmatch("[0-9]{1,9}", stored) or int(stored) >= len(self._strings):
                raise damaged(self._collector.name)
            return self._strings[int(stored)]
        if kind == "e":
            self._collector.warn(f'cells of "{sheet}" that show {stored[:20]} became N/A. Mend their formulas.')
            return "N/A"
        if kind == "b":
            return "TRUE" if stored == "1" else "FALSE"
        return (
            stored
            if kind in ("str", "d")
            else format_number(stored, self._formats.get(cell.get("s", "0"), ""), self._is_1904)
        )

    def _fill_merged(self, cells: _Cells, merges: list[str]) -> None:
        """A merged label is repeated beside each row that has something else in it."""
        used = {row for row, _ in cells}
        first_column, last_row = min((column for _, column in cells), default=0), max(used, default=0)
        for merge in merges:
            self._collector.check_cells(len(cells))
            if len(corners := _ADDRESS.findall(merge)) != 2:
                continue
            column, top, bottom = _column(corners[0][0]), int(corners[0][1]), min(int(corners[1][1]), last_row)
            if text := repeated_below(cells.get((top, column), ""), column - first_column):
                cells.update(((row, column), text) for row in range(top + 1, bottom + 1) if row in used)


def _string(item: Element) -> str:
    """Without the readings that Japanese Excel stores beside what was typed."""
    text = "".join(piece.text or "" for path in ("t", "r/t") for piece in find_all(item, path))
    return re.sub("_x([0-9A-F]{4})_", lambda escaped: chr(int(escaped[1], 16)), text) if "_x" in text else text


def _column(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - 64
    return number


def _closed_up(used: set[int], hidden: set[int]) -> list[int]:
    """The visible rows or columns in use, with one empty one for each gap however wide."""
    numbers = used | {number + 1 for number in used if number + 1 not in hidden}
    return sorted(numbers - hidden)[:-1] if used and max(used) + 1 not in hidden else sorted(numbers - hidden)
