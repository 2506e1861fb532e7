"""A sheet that is filled a cell at a time."""

from collections.abc import Sequence

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.excel.addresses import Range
from draftdeck.making.sources.office.excel.sheet_grid import LAID_OUT_COLUMNS, LAID_OUT_ROWS, PADDED_BREAK, SheetGrid
from draftdeck.making.sources.office.excel.styles import CellStyle, InkedRun, RichText, Wall, in_font
from draftdeck.making.sources.office.excel.workbook import own_name
from draftdeck.making.sources.office.number_formats import format_number, format_text
from draftdeck.making.sources.runs import TextRun
from draftdeck.making.sources.symbols import is_symbol_font
from draftdeck.making.sources.tables.sheet import collect_sheet
from draftdeck.making.sources.unseen import ANY_COLOUR, CLEAR, LEFT_OUT, TINY_POINTS, Paint, is_lost
from draftdeck.messages import Notice

DRAWINGS_LEFT_OUT = Notice("its pictures, charts and check boxes were left out. To keep them, save it as .xlsx.")


def font_of(name: str, points: float, ink: Paint, *, struck: bool, position: int = 0) -> InkedRun:
    """An empty run in a font. `position` is above zero for raised text, and below it for lowered."""
    run = TextRun("", struck, raised=position > 0, lowered=position < 0, font=name if is_symbol_font(name) else "")
    return InkedRun(run, CLEAR if 0 < points <= TINY_POINTS else ink)


def written_in(font: InkedRun, text: str) -> InkedRun:
    return InkedRun(font.run._replace(text=text), font.ink)


def style_of(code: str, font: InkedRun, ground: Paint, walls: Wall, wraps: bool) -> CellStyle:
    return CellStyle(code, font.run if any(font.run) else None, walls, is_lost(font.ink, ground), wraps, ground)


def seen_text(text: RichText, style: CellStyle, collector: Collector) -> str:
    """Of a string whose pieces may have fonts of their own."""
    seen = in_font(text, (style.font or TextRun(""))._replace(unseen=style.is_unseen), style.ground)
    if seen.split() != in_font(text, style.font, ANY_COLOUR).split():
        collector.warn(LEFT_OUT)
    return seen


class TypedSheet(SheetGrid):
    """`rows_before` are those of the earlier sheets. What cells store is kept only if the sheet `has_rules`."""

    def __init__(self, name: str, rows_before: int, collector: Collector, *, has_rules: bool = False) -> None:
        super().__init__(name, collector)
        self._rows_before, self._has_rules = rows_before, has_rules
        self._stored: dict[tuple[int, int], str] = {}

    def number(self, row: int, column: int, stored: str, style: CellStyle, is_1904: bool = False) -> None:
        text = format_number(stored, style.code, is_1904)
        if style.font and (drawn := in_font(text, style.font)) != text:
            text = drawn
        self._put(row, column, text, stored, style.is_unseen)

    def text(self, row: int, column: int, string: RichText, style: CellStyle) -> None:
        is_plain = isinstance(string, str)
        text = in_font(string, style.font) if is_plain else seen_text(string, style, self._collector)
        text = PADDED_BREAK.sub("\n", text) if style.wraps else text
        text = format_text(text, style.code) if style.code and text else text
        self._put(row, column, text, in_font(string, None), is_plain and style.is_unseen)

    def error(self, row: int, column: int, error: str) -> None:
        self._errors.append((row, column))
        self._put(row, column, error[:20] or "#N/A", "#", is_unseen=False)

    def rule_off(self, row: int, column: int, style: CellStyle) -> None:
        if style.walls and row <= LAID_OUT_ROWS and column <= LAID_OUT_COLUMNS:
            self.walls[row, column] = style.walls

    def merge(self, row: int, column: int, rows: int, columns: int) -> None:
        if rows > 1 or columns > 1:
            self.merges.append(Range(range(row, row + rows), range(column, column + columns)))

    def collect(self, boxes: Sequence[str] = ()) -> int:
        """Adds the sheet and the text of its boxes. Returns how many rows the workbook has so far."""
        self._drop_covered()
        self.finish(lambda: self._stored)
        rows = self._rows_before + len(self.cells)
        grid, _ = self.grid()
        if grid or boxes:
            self._collector.section(own_name(self._name))
        collect_sheet(grid, self._collector)
        for text in boxes:
            self._collector.start_box()
            self._collector.text(text)
        return rows

    def _drop_covered(self) -> None:
        """A merged cell shows only what its first cell holds, but the others keep their old contents."""
        for merge in self.merges:
            covered = [at for at in self._filled_in([merge]) if at != (merge.rows.start, merge.columns.start)]
            for row, column in covered:
                self.cells[row][column] = ""

    def _put(self, row: int, column: int, text: str, stored: str, is_unseen: bool) -> None:
        if self._has_rules:
            self._stored[row, column] = stored
        if not text or text.isspace():
            return
        if (cells := self.cells.get(row)) is None:
            cells = self.cells[row] = {}
            self._collector.allow_records(self._rows_before + len(self.cells))
        cells[column] = text
        self._count += 1
        self._collector.check_cells(self._count)
        if is_unseen:
            self._unseen.append((row, column))
