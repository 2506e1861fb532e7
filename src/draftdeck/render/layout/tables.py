"""Tables: widths from their content, figures to the right, long ones cut by rows and wide ones by columns."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from draftdeck.deck import Alignment, Table
from draftdeck.render.canvas import Canvas, Cell, TableFrame
from draftdeck.render.geometry import Box
from draftdeck.render.layout.cutting import Spans, cut, text_of
from draftdeck.render.metrics import LINE_PITCH
from draftdeck.render.style import Para, Style, clean_spans
from draftdeck.text import is_wide, parse_figure

type Row = Sequence[Spans]

# All in ems of the table's text.
_SIDE, _ABOVE, _ROOMY = 0.6, 0.2, 1.4
_LOWEST_ROW = 1.8
# In a table a line is as high as its font says, and Japanese fonts say much.
_WIDE_PITCH = 1.46
_NARROW, _LONG_WORD = 7, 14
_TOTAL = re.compile(r"(grand |sub)?total|合計|総計|小計|計|全体|全社", re.IGNORECASE)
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

    @cached_property
    def natural(self) -> float:
        return sum(column.natural + lead for column, lead in zip(self.columns, self.leads, strict=True))

    def font(self, size: float) -> float:
        """The table's text size on a slide with this body size."""
        style = self.style
        sizes = (font for font in style.sizes(18) if font <= size - round(2 * style.scale))
        return next((font for font in sizes if font * self.least <= self.width), style.least)

    def widths(self, font: float) -> list[float]:
        if font not in self._widths:
            self._widths[font] = [ems * font for ems in self._share(self.width / font)]
        return self._widths[font]

    def row_height(self, row: Row, font: float, bold: bool) -> float:
        lines = max(self.lines(index, cell, font, bold) for index, cell in enumerate(row))
        return font * max(_LOWEST_ROW, lines * _pitch(row) + 2 * _ABOVE + 0.2 * (lines > 1))

    def lines(self, index: int, cell: Spans, font: float, bold: bool) -> int:
        inner = self.widths(font)[index] - (self.leads[index] + _SIDE) * font
        return self.style.lines(Para(cell, font, bold=bold), inner)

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
            if (used := used + grid.row_height(row, font, _is_total(row))) > room + 0.01:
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
        rest = [*([tail] if any(tail) else []), *self.rows[1:]]
        return replace(self, rows=[head]), replace(self, rows=rest) if rest else None

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        grid, style, font = self.grid, self.grid.style, self.grid.font(size)
        heights = self._row_heights(font)
        extra = max(0.0, box.height - sum(heights)) / len(heights)

        def cells(row: Row, is_header: bool) -> list[Cell]:
            is_total = not is_header and _is_total(row)
            fill = style.accent if is_header else style.surface if is_total else None
            return [
                Cell(
                    Para(cell, font, bold=is_header or is_total, align=column.align),
                    (lead * font, _ABOVE * font, _SIDE * font, _ABOVE * font),
                    style.accent if is_header else style.rule,
                    fill,
                )
                for cell, column, lead in zip(row, grid.columns, grid.leads, strict=True)
            ]

        rows = [*([cells(self.header, True)] if self.header else []), *(cells(row, False) for row in self.rows)]
        box = replace(box, x=box.x + (box.width - grid.width) / 2, width=grid.width)
        canvas.add(TableFrame(box, grid.widths(font), [height + extra for height in heights], rows, bool(self.header)))

    def _row_heights(self, font: float) -> list[float]:
        header = [self.grid.row_height(self.header, font, True)] if self.header else []
        return header + [self.grid.row_height(row, font, _is_total(row)) for row in self.rows]

    def _cut_row(self, row: Row, font: float, lines: int) -> tuple[Row, Row]:
        def cut_cell(index: int) -> tuple[Spans, Spans]:
            return cut(row[index], lambda part: self.grid.lines(index, part, font, _is_total(row)) <= lines)

        parts = [cut_cell(index) for index in range(len(row))]
        return [head for head, _ in parts], [tail for _, tail in parts]


def table_pieces(table: Table, width: float, style: Style) -> list[Rows]:
    """The table, in several parts with its first column repeated if it is too wide."""
    count = max(map(len, [table.header, *table.rows]))
    header, *rows = ([*map(clean_spans, row), *[()] * (count - len(row))] for row in [table.header, *table.rows])
    if not count or not (rows or any(header)):
        return []
    aligns = [*table.align, *[None] * count]
    columns = [_column(header[index], [row[index] for row in rows], aligns[index], style) for index in range(count)]
    # Across a whole slide, the eye would lose its row between two or three short columns.
    compact = max(560 * style.scale, 3.6 * style.size * sum(column.natural for column in columns))
    width = compact if compact < 0.85 * width else width
    groups = _column_groups(columns, width / style.least)
    grids = [_Grid([columns[index] for index in group], width, style) for group in groups]
    # The parts of a wide table share their text size.
    least = max(grid.least for grid in grids)
    for grid in grids:
        grid.least = least
    return [
        Rows(grid, [header[i] for i in group] if any(header) else None, [[row[i] for i in group] for row in rows])
        for grid, group in zip(grids, groups, strict=True)
    ]


def _column(header: Spans, cells: Sequence[Spans], align: Alignment | None, style: Style) -> _Column:
    if align is None:
        values = [text for cell in cells[:200] if not _NO_VALUE.fullmatch(text := text_of(cell).strip())]
        figures = sum(parse_figure(text) is not None for text in values)
        align = "right" if values and figures >= 0.7 * len(values) else "left"
    # Measured as bold, which a total's row is, and which leaves a little to spare in the others.
    title, paras = Para(header, 1, bold=True), [Para(cell, 1, bold=True) for cell in cells]
    natural = max(map(style.width, paras), default=1)
    word = min(_LONG_WORD, max(map(style.word_width, [title, *paras])))
    unbroken = min(natural, _LONG_WORD if align == "right" else _NARROW)
    least = max(word, unbroken, min(style.width(title), _NARROW), 1)
    return _Column(align, least + _SIDE + 0.1, max(least, natural, style.width(title)) + _SIDE + 0.1)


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
    wide = any(is_wide(max(span.text)) for cell in row for span in cell)
    return _WIDE_PITCH if wide else LINE_PITCH


def _is_total(row: Row) -> bool:
    return bool(_TOTAL.fullmatch(text_of(row[0]).strip()))
