"""Tables: widths from their content, figures to the right, long ones cut by rows and wide ones by columns."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from draftdeck.deck import Alignment, Table
from draftdeck.render.canvas import Canvas, Cell, TableFrame
from draftdeck.render.geometry import Box
from draftdeck.render.layout.breaks import Spans, cut, text_of
from draftdeck.render.layout.table_marks import MarkedCell, marked_cells
from draftdeck.render.metrics import LINE_PITCH
from draftdeck.render.style import Para, Style, Tail, clean_spans
from draftdeck.text import is_wide, parse_figure

type Row = Sequence[MarkedCell]

# All in ems of the table's text.
_SIDE, _ABOVE, _ROOMY = 0.6, 0.2, 1.4
_LOWEST_ROW = 1.8
# In a table a line is as high as its font says, and Japanese fonts say much.
WIDE_PITCH = 1.46
_NARROW, _LONG_WORD = 7, 14
_SYMBOL = 1.25
_NO_VALUE = re.compile(r"[-–—―ー−]*|n/?a|なし", re.IGNORECASE)


@dataclass(frozen=True)
class _Column:
    """Widths are in ems, with the cell's margins."""

    align: Alignment
    least: float
    natural: float


class _Grid:
    """The columns of a table, which all its pages share."""

    def __init__(self, columns: Sequence[_Column], width: float, style: Style) -> None:
        self.columns, self.width, self.style = columns, width, style
        self._widths: dict[float, list[float]] = {}
        # Text that follows figures needs more distance from them than the margins give.
        self.leads = [
            _SIDE + (index > 0 and column.align == "left" and columns[index - 1].align == "right")
            for index, column in enumerate(columns)
        ]
        self.least = sum(column.least for column in columns) + sum(self.leads)
        self.natural = self.unwrapped = sum(column.natural for column in columns) + sum(self.leads)

    def font(self, size: float) -> float:
        """The table's text size on a slide with this body size."""
        style = self.style
        sizes = [font for font in style.sizes(18) if font <= size - round(2 * style.scale)]
        # A slightly smaller size is better than a word on a line of its own.
        unwrapped = (font for font in sizes if font >= style.points(14) and font * self.unwrapped <= self.width)
        return next(chain(unwrapped, (font for font in sizes if font * self.least <= self.width)), style.least)

    def widths(self, font: float) -> list[float]:
        if font not in self._widths:
            self._widths[font] = [ems * font for ems in self._share(self.width / font)]
        return self._widths[font]

    def row_height(self, row: Row, font: float, is_header: bool = False) -> float:
        lines = max(self.lines(index, cell, font, is_header) for index, cell in enumerate(row))
        tallest = max(lines, _symbol_size(font) / font if any(cell.is_symbol for cell in row) else 1)
        return font * max(_LOWEST_ROW, tallest * _pitch(row) + 2 * _ABOVE + 0.2 * (lines > 1))

    def lines(self, index: int, cell: MarkedCell, font: float, is_header: bool = False) -> int:
        inner = self.widths(font)[index] - (self.leads[index] + _SIDE) * font
        is_bold = is_header or cell.is_total or cell.is_chosen
        return self.style.lines(Para(cell.spans, font, bold=is_bold, mark=cell.direction or ""), inner)

    def _share(self, ems: float) -> list[float]:
        bounds = [(col.least + lead, col.natural + lead) for col, lead in zip(self.columns, self.leads, strict=True)]
        if (spare := ems - self.natural) >= 0:
            return [most + spare * (most / self.natural + 1 / len(bounds)) / 2 for _, most in bounds]

        # Short columns keep their one line; long ones share what is left, the longer getting more.
        def widths(factor: float) -> list[float]:
            return [min(most, max(least, factor * math.sqrt(most))) for least, most in bounds]

        low, high = 0.0, ems
        for _ in range(24):
            middle = (low + high) / 2
            low, high = (middle, high) if sum(widths(middle)) <= ems else (low, middle)
        total = sum(found := widths(low))
        return [width * ems / total for width in found]


@dataclass(frozen=True)
class Rows:
    """A table, or one page of it."""

    grid: _Grid
    header: Row | None
    rows: Sequence[Row]

    def natural_width(self, size: float) -> float:
        return self.grid.natural * self.grid.font(size)

    def heights(self, size: float) -> tuple[float, float]:
        heights = self._row_heights(font := self.grid.font(size))
        return sum(heights), sum(heights) + len(heights) * _ROOMY * font

    def take(self, size: float, height: float, alone: bool) -> tuple["Rows | None", "Rows | None"]:
        grid, font = self.grid, self.grid.font(size)
        room = height - (grid.row_height(self.header, font, True) if self.header else 0)
        if self.header and alone and room < 0.6 * height:
            # A header this tall would leave no room if it were repeated.
            return Rows(grid, None, [self.header, *self.rows]).take(size, height, alone)
        count, used = 0, 0.0
        while count < len(self.rows):
            row = self.rows[count]
            if (used := used + grid.row_height(row, font)) > room + 0.01:
                break
            count += 1
        if count == len(self.rows) and room >= 0:
            return self, None
        if count >= (1 if alone else 3):
            return replace(self, rows=self.rows[:count]), replace(self, rows=self.rows[count:])
        if not alone:
            return None, self
        lines = int((room / font - 3 * _ABOVE) / _pitch(self.rows[0]))
        head, tail = self._cut_row(self.rows[0], font, max(1, lines))
        rest = [*([tail] if any(cell.spans for cell in tail) else []), *self.rows[1:]]
        return replace(self, rows=[head]), replace(self, rows=rest) if rest else None

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        grid, style, font = self.grid, self.grid.style, self.grid.font(size)
        heights = self._row_heights(font)
        extra = max(0.0, box.height - sum(heights)) / len(heights)

        def cells(row: Row, is_header: bool) -> list[Cell]:
            drawn = []
            for cell, column, lead in zip(row, grid.columns, grid.leads, strict=True):
                insets = (lead * font, _ABOVE * font, _SIDE * font, _ABOVE * font)
                if is_header:
                    para = Para(cell.spans, font, bold=True, align=column.align)
                    drawn.append(Cell(para, insets, style.accent, style.accent))
                else:
                    fill = style.tint(style.accent) if cell.is_chosen else style.surface if cell.is_total else None
                    drawn.append(Cell(_para(cell, font, column.align, style), insets, style.rule, fill))
            return drawn

        rows = [*([cells(self.header, True)] if self.header else []), *(cells(row, False) for row in self.rows)]
        box = replace(box, x=box.x + (box.width - grid.width) / 2, width=grid.width)
        canvas.add(TableFrame(box, grid.widths(font), [height + extra for height in heights], rows, bool(self.header)))

    def _row_heights(self, font: float) -> list[float]:
        header = [self.grid.row_height(self.header, font, True)] if self.header else []
        return header + [self.grid.row_height(row, font) for row in self.rows]

    def _cut_row(self, row: Row, font: float, lines: int) -> tuple[Row, Row]:
        def cut_cell(index: int) -> tuple[MarkedCell, MarkedCell]:
            cell = row[index]
            head, rest = cut(cell.spans, lambda part: self.grid.lines(index, replace(cell, spans=part), font) <= lines)
            return replace(cell, spans=head), MarkedCell(rest, cell.is_total, cell.is_chosen)

        parts = [cut_cell(index) for index in range(len(row))]
        return [head for head, _ in parts], [tail for _, tail in parts]


def table_pieces(table: Table, width: float, style: Style) -> list[Rows]:
    """The table, in several parts with its first column repeated if it is too wide."""
    count = max(map(len, [table.header, *table.rows]))
    header, *typed = ([*map(clean_spans, row), *[()] * (count - len(row))] for row in [table.header, *table.rows])
    if not count or not (typed or any(header)):
        return []
    rows = marked_cells(header, typed, style.lang)
    aligns = [*table.align, *[None] * count]
    columns = [_column(header[index], [row[index] for row in rows], aligns[index], style) for index in range(count)]
    columns = _with_even_ratings(columns, width / style.points(14))
    # Across a whole slide, the eye would lose its row between two or three short columns.
    compact = max(560 * style.scale, 3.6 * style.size * sum(column.natural for column in columns))
    width = compact if compact < 0.85 * width else width
    groups = _column_groups(columns, width / style.least)
    grids = [_Grid([columns[index] for index in group], width, style) for group in groups]
    # The parts of a wide table share their text size.
    least, unwrapped = max(grid.least for grid in grids), max(grid.natural for grid in grids)
    for grid in grids:
        grid.least, grid.unwrapped = least, unwrapped
    return [
        Rows(
            grid,
            [MarkedCell(header[index]) for index in group] if any(header) else None,
            [[row[index] for index in group] for row in rows],
        )
        for grid, group in zip(grids, groups, strict=True)
    ]


def _column(header: Spans, cells: Sequence[MarkedCell], align: Alignment | None, style: Style) -> _Column:
    if align is None:
        align = _alignment(cells[:200])
    # Measured as bold, which a total's row is, and which leaves a little to spare in the others.
    title, paras = (
        Para(header, 1, bold=True),
        [Para(cell.spans, 1, bold=True, mark=cell.direction or "") for cell in cells],
    )
    natural = max(map(style.width, paras), default=1)
    word = min(_LONG_WORD, max(map(style.word_width, [title, *paras])))
    unbroken = min(natural, _LONG_WORD if align == "right" else _NARROW)
    least = max(word, unbroken, min(style.width(title), _NARROW), 1)
    return _Column(align, least + _SIDE + 0.1, max(least, natural, style.width(title)) + _SIDE + 0.1)


def _with_even_ratings(columns: Sequence[_Column], ems: float) -> list[_Column]:
    """Centred columns, as those of ratings are, look best equally wide where there is room."""
    widest = max((column.natural for column in columns if column.align == "center"), default=0)
    even = [replace(column, natural=widest) if column.align == "center" else column for column in columns]
    return even if sum(column.natural + _SIDE for column in even) <= ems else list(columns)


def _alignment(cells: Sequence[MarkedCell]) -> Alignment:
    values = [cell for cell in cells if not _NO_VALUE.fullmatch(text_of(cell.spans).strip())]
    if any(cell.is_symbol for cell in values) and all(len(text_of(cell.spans)) <= _LONG_WORD for cell in values):
        return "center" if all(cell.is_symbol or not cell.rating for cell in values) else "left"
    figures = sum(not cell.rating and bool(cell.direction or parse_figure(text_of(cell.spans))) for cell in values)
    return "right" if values and figures >= 0.7 * len(values) else "left"


def _column_groups(columns: Sequence[_Column], ems: float) -> list[list[int]]:
    needs = [column.least + _SIDE + (column.align == "left") for column in columns]
    if len(columns) < 3 or sum(column.least + _SIDE for column in columns) <= ems:
        return [list(range(len(columns)))]

    def packed(most: int) -> list[list[int]]:
        groups, used = [[0, 1]], needs[0] + needs[1]
        for index in range(2, len(columns)):
            if used + needs[index] > ems or len(groups[-1]) > most:
                groups.append([0])
                used = needs[0]
            groups[-1].append(index)
            used += needs[index]
        return groups

    groups = packed(len(columns))
    even = packed(math.ceil((len(columns) - 1) / len(groups)))
    return even if len(even) == len(groups) else groups


def _pitch(row: Row) -> float:
    wide = any(is_wide(max(span.text)) for cell in row for span in cell.spans)
    return WIDE_PITCH if wide else LINE_PITCH


def _symbol_size(font: float) -> float:
    return round(font * _SYMBOL)


def _para(cell: MarkedCell, font: float, align: Alignment, style: Style) -> Para:
    is_bold = cell.is_total or cell.is_chosen
    para = Para(cell.spans, font, bold=is_bold, align=align, mark=cell.direction or "")
    if not cell.rating:
        return para
    colour = {"best": style.accent_text, "good": style.text}.get(cell.rating, style.muted)
    if cell.is_symbol:
        return replace(para, size=_symbol_size(font), colour=colour, bold=True)
    text = text_of(cell.spans)
    comment = Tail(len(text) - len(text.lstrip()) + 1, font, style.text, is_bold)
    return replace(para, colour=colour, bold=True, tail=comment)
