"""The columns of a table: its text size, their widths, and the heights of rows in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from draftdeck.deck import Alignment
from draftdeck.making.render.canvas import Insets
from draftdeck.making.render.layout.cell_text import CellText
from draftdeck.making.render.layout.table_marks import MarkedCell
from draftdeck.making.render.layout.table_widths import Wrapping, shared_widths
from draftdeck.making.render.metrics import LINE_PITCH
from draftdeck.making.render.style import Para, Style
from draftdeck.text import is_wide

type TableRow = Sequence[MarkedCell]

# All in ems of the table's text.
SIDE, ABOVE = 0.6, 0.2
_LOWEST_ROW = 1.8
# In a table a line is as high as its font says, and Japanese fonts say much.
WIDE_PITCH = 1.46
_SYMBOL = 1.25
# The search for better widths is for tables of a slide or two.
_MOST_SEARCHED_CELLS = 120
_COST_OF_A_POINT = 0.7
_FEW_ROWS = 6


@dataclass(frozen=True)
class TableColumn:
    """Widths are in ems, with the cell's right margin. `cells` start with the header."""

    align: Alignment
    least: float
    natural: float
    cells: Sequence[CellText]


class TableGrid:
    """The columns of a table, which all its pages share."""

    def __init__(self, columns: Sequence[TableColumn], width: float, style: Style) -> None:
        self.columns, self.width, self.style = columns, width, style
        self._widths: dict[float, list[float]] = {}
        # Text that follows figures needs more distance from them than the margins give.
        self._leads = [
            SIDE + (index > 0 and column.align == "left" and columns[index - 1].align == "right")
            for index, column in enumerate(columns)
        ]
        self.least = sum(column.least for column in columns) + sum(self._leads)
        self.natural = self.unwrapped = sum(column.natural for column in columns) + sum(self._leads)
        self.is_part = False
        """Whether it is one of the parts of a wide table, which share their text size."""
        self._wrapping = None
        if sum(len(column.cells) for column in columns) <= _MOST_SEARCHED_CELLS:
            self._wrapping = Wrapping([column.cells for column in columns], [column.least - SIDE for column in columns])

    def font(self, size: float) -> float:
        """The table's text size on a slide with this body size."""
        style = self.style
        # A row or two that have a slide to themselves may be as large as its text.
        is_brief = len(self.columns[0].cells) <= 3 and size >= style.points(20)
        most = style.capped_at_takeaway(size if is_brief else size - round(2 * style.scale))
        fonts = [
            font for font in style.sizes(20 if is_brief else 18) if font <= most and font * self.least <= self.width
        ]
        # A slightly smaller size is better than a word on a line of its own.
        decent = [font for font in fonts if font >= style.points(14)]
        unwrapped = [font for font in decent if font * self.unwrapped <= self.width]
        # With few rows there is the height to wrap, and small type would look lost.
        is_short = len(self.columns[0].cells) <= _FEW_ROWS and not self.is_part

        def worth(font: float) -> float:
            return _COST_OF_A_POINT * (
                min(font, style.points(18)) + (2 * min(font, style.points(16)) if is_short else 0)
            )

        if unwrapped and not (is_short and unwrapped[0] < min(decent[0], style.points(16))):
            return unwrapped[0]
        if decent and (wrapping := self._wrapping) and not self.is_part:
            return min(decent, key=lambda font: wrapping.cost(self._text_ems(font)) - worth(font))
        return fonts[0] if fonts else style.least

    def widths(self, font: float) -> list[float]:
        return [(lead + ems + SIDE) * font for lead, ems in zip(self._leads, self._text_ems(font), strict=True)]

    def row_height(self, row: TableRow, font: float, is_header: bool = False) -> float:
        lines = max(self.lines(index, cell, font, is_header) for index, cell in enumerate(row))
        tallest = max(lines, symbol_size(font) / font if any(cell.is_symbol for cell in row) else 1)
        return font * max(_LOWEST_ROW, tallest * pitch_of(row) + 2 * ABOVE + 0.2 * (lines > 1))

    def lines(self, index: int, cell: MarkedCell, font: float, is_header: bool = False) -> int:
        return cell_text(cell, self.style, is_header).lines(self._text_ems(font)[index])

    def heading(self, index: int, cell: MarkedCell, font: float) -> Para:
        spans = cell_text(cell, self.style, is_header=True).spans_at(self._text_ems(font)[index])
        return Para(spans, font, bold=True, align=self.columns[index].align)

    def phrased(self, index: int, cell: MarkedCell, font: float, height: float) -> MarkedCell:
        """The cell broken between Japanese phrases, in no more lines than a row of this height holds."""
        most_lines = int((height / font - 2 * ABOVE - 0.19) / WIDE_PITCH)
        return replace(cell, spans=cell_text(cell, self.style).broken(self._text_ems(font)[index], most_lines))

    def insets(self, index: int, cell: MarkedCell, font: float, is_header: bool) -> Insets:
        """A wider margin makes Japanese wrap between phrases, with no break put into the text."""
        ems = self._text_ems(font)[index]
        spare = ems - (cell_text(cell, self.style, is_header).phrase_width(ems) or ems)
        before = spare * {"left": 0, "center": 0.5, "right": 1}[self.columns[index].align]
        return (self._leads[index] + before) * font, ABOVE * font, (SIDE + spare - before) * font, ABOVE * font

    def _text_ems(self, font: float) -> list[float]:
        if font not in self._widths:
            pairs = zip(self.columns, self._leads, strict=True)
            shares = shared_widths([(col.least + lead, col.natural + lead) for col, lead in pairs], self.width / font)
            widths = [share - lead - SIDE for share, lead in zip(shares, self._leads, strict=True)]
            self._widths[font] = (
                self._wrapping.improved(widths) if self._wrapping and font * self.natural > self.width else widths
            )
        return self._widths[font]


def cell_text(cell: MarkedCell, style: Style, is_header: bool = False) -> CellText:
    is_bold = is_header or cell.is_total or cell.is_chosen
    return CellText(Para(cell.spans, 1, bold=is_bold, mark=cell.direction or ""), style, is_header)


def pitch_of(row: TableRow) -> float:
    wide = any(is_wide(max(span.text)) for cell in row for span in cell.spans)
    return WIDE_PITCH if wide else LINE_PITCH


def symbol_size(font: float) -> float:
    return round(font * _SYMBOL)
