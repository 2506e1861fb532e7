"""Tables: widths from their content, figures to the right, long ones cut by rows and wide ones by columns."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from draftdeck.deck import Alignment, Table
from draftdeck.making.render.canvas import Canvas, Cell, TableFrame
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import Spans, cut, text_of
from draftdeck.making.render.layout.table_grid import (
    ABOVE,
    SIDE,
    WIDE_PITCH,
    TableColumn,
    TableGrid,
    TableRow,
    cell_text,
    pitch_of,
    symbol_size,
)
from draftdeck.making.render.layout.table_marks import MarkedCell, marked_cells
from draftdeck.making.render.style import Para, Style, Tail, clean_spans
from draftdeck.text import read_quantity

# In ems of the table's text.
_ROOMY, _ROOMY_IN_ALL = 2.0, 6
_NARROW, _LONG_WORD = 7, 14
_NO_VALUE = re.compile(r"[-–—―ー−－‐]*|n/?a|なし", re.IGNORECASE)


@dataclass(frozen=True)
class Rows:
    """A table, or one page of it."""

    grid: TableGrid
    header: TableRow | None
    rows: Sequence[TableRow]
    is_quiet: bool = False
    """Whether its header has no fill, since something else on the slide matters more."""

    def heights(self, size: float) -> tuple[float, float]:
        heights = self._row_heights(font := self.grid.font(size))
        if self.is_quiet:
            return sum(heights), sum(heights) + len(heights) * font
        return sum(heights), sum(heights) + max(len(heights) * _ROOMY, _ROOMY_IN_ALL * (len(heights) > 2)) * font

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
        lines = int((room / font - 3 * ABOVE) / pitch_of(self.rows[0]))
        head, tail = self._cut_row(self.rows[0], font, max(1, lines))
        rest = [*([tail] if any(cell.spans for cell in tail) else []), *self.rows[1:]]
        return replace(self, rows=[head]), replace(self, rows=rest) if rest else None

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        grid, style, font = self.grid, self.grid.style, self.grid.font(size)
        heights = self._row_heights(font)
        # Spare room goes first to rows whose Japanese needs one more line to break between phrases.
        for index, row in enumerate(self.rows, bool(self.header)):
            higher = heights[index] + (WIDE_PITCH + 0.2) * font
            if sum(heights) - heights[index] + higher <= box.height and any(
                grid.phrased(column, cell, font, heights[index]) == cell != grid.phrased(column, cell, font, higher)
                for column, cell in enumerate(row)
            ):
                heights[index] = higher
        spare = max(0.0, box.height - sum(heights))
        # A heading as tall as an airy row would outweigh the table.
        over = min(spare / len(heights), font) if self.header and self.rows else spare / len(heights)
        extra = (spare - over) / max(1, len(heights) - 1)

        def cells(row: TableRow, is_header: bool, height: float = 0) -> list[Cell]:
            drawn = []
            for index, (cell, column) in enumerate(zip(row, grid.columns, strict=True)):
                insets = grid.insets(index, cell, font, is_header)
                if is_header and self.is_quiet:
                    drawn.append(
                        Cell(replace(grid.heading(index, cell, font), colour=style.accent_text), insets, style.accent)
                    )
                elif is_header:
                    drawn.append(Cell(grid.heading(index, cell, font), insets, style.accent, style.accent))
                else:
                    fill = style.tint(style.accent) if cell.is_chosen else style.surface if cell.is_total else None
                    phrased = grid.phrased(index, cell, font, height + extra)
                    drawn.append(Cell(_para(phrased, font, column.align, style), insets, style.rule, fill))
            return drawn

        body = (cells(row, False, height) for row, height in zip(self.rows, heights[bool(self.header) :], strict=True))
        rows = [*([cells(self.header, True)] if self.header else []), *body]
        box = replace(box, x=box.x + (box.width - grid.width) / 2, width=grid.width)
        canvas.add(
            TableFrame(
                box,
                grid.widths(font),
                [heights[0] + over, *(height + extra for height in heights[1:])],
                rows,
                bool(self.header),
            )
        )

    def _row_heights(self, font: float) -> list[float]:
        header = [self.grid.row_height(self.header, font, True)] if self.header else []
        return header + [self.grid.row_height(row, font) for row in self.rows]

    def _cut_row(self, row: TableRow, font: float, lines: int) -> tuple[TableRow, TableRow]:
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
    cells = [[row[index] for row in rows] for index in range(count)]
    aligns = [given or own for given, own in zip([*table.align, *[None] * count], _alignments(cells), strict=False)]
    columns = [_column(header[index], cells[index], aligns[index], style) for index in range(count)]
    columns = _with_even_ratings(columns, width / style.points(14))
    # Across a whole slide, the eye would lose its row between two or three short columns.
    compact = max(560 * style.scale, 3.6 * style.size * sum(column.natural for column in columns))
    width = compact if compact < 0.85 * width else width
    groups = _column_groups(columns, width / style.least)
    grids = [TableGrid([columns[index] for index in group], width, style) for group in groups]
    # The parts of a wide table share their text size.
    least, unwrapped = max(grid.least for grid in grids), max(grid.natural for grid in grids)
    for grid in grids:
        grid.least, grid.unwrapped, grid.is_part = least, unwrapped, len(grids) > 1
    return [
        Rows(
            grid,
            [MarkedCell(header[index]) for index in group] if any(header) else None,
            [[row[index] for index in group] for row in rows],
        )
        for grid, group in zip(grids, groups, strict=True)
    ]


def _column(header: Spans, cells: Sequence[MarkedCell], align: Alignment, style: Style) -> TableColumn:
    # Measured as bold, which a total's row is, and which leaves a little to spare in the others.
    paras = [Para(cell.spans, 1, bold=True, mark=cell.direction or "") for cell in cells]
    title = cell_text(MarkedCell(header), style, is_header=True)
    natural = max(map(style.width, paras), default=1)
    word = min(_LONG_WORD, max(map(style.word_width, [title.para, *paras])))
    unbroken = min(natural, _LONG_WORD if align == "right" else _NARROW)
    least = max(word, unbroken, min(title.stacked_width, _NARROW), 1)
    texts = [title, *(cell_text(cell, style) for cell in cells)]
    return TableColumn(align, least + SIDE + 0.1, max(least, natural, title.width + 0.1) + SIDE + 0.1, texts)


def _with_even_ratings(columns: Sequence[TableColumn], ems: float) -> list[TableColumn]:
    """Centred columns, as those of ratings are, look best equally wide where there is room."""
    widest = max((column.natural for column in columns if column.align == "center"), default=0)
    even = [replace(column, natural=widest) if column.align == "center" else column for column in columns]
    return even if sum(column.natural + SIDE for column in even) <= ems else list(columns)


def _alignments(columns: Sequence[Sequence[MarkedCell]]) -> list[Alignment]:
    """Three or more neighbours that mix figures and words are options under comparison, and are set alike."""
    values = [
        [cell for cell in column[:200] if not _NO_VALUE.fullmatch(text_of(cell.spans).strip())] for column in columns
    ]
    aligns = list(map(_alignment, values))
    for is_mixed, run in groupby(range(1, len(values)), key=lambda index: 0 < _figure_share(values[index]) < 1):
        peers = list(run)
        if is_mixed and len(peers) > 2 and {aligns[index] for index in peers} == {"left", "right"}:
            aligns[peers[0] : peers[-1] + 1] = ["left"] * len(peers)
    return aligns


def _alignment(values: Sequence[MarkedCell]) -> Alignment:
    if any(cell.is_symbol for cell in values) and all(len(text_of(cell.spans)) <= _LONG_WORD for cell in values):
        return "center" if all(cell.is_symbol or not cell.rating for cell in values) else "left"
    return "right" if _figure_share(values) >= 0.7 else "left"


def _figure_share(values: Sequence[MarkedCell]) -> float:
    figures = sum(not cell.rating and bool(cell.direction or read_quantity(text_of(cell.spans))) for cell in values)
    return figures / max(len(values), 1)


def _column_groups(columns: Sequence[TableColumn], ems: float) -> list[list[int]]:
    needs = [column.least + SIDE + (column.align == "left") for column in columns]
    if len(columns) < 3 or sum(column.least + SIDE for column in columns) <= ems:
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


def _para(cell: MarkedCell, font: float, align: Alignment, style: Style) -> Para:
    is_bold = cell.is_total or cell.is_chosen
    para = Para(cell.spans, font, bold=is_bold, align=align, mark=cell.direction or "")
    if not cell.rating:
        return para
    colour = {"best": style.accent_text, "good": style.text}.get(cell.rating, style.muted)
    if cell.is_symbol:
        return replace(para, size=symbol_size(font), colour=colour, bold=True)
    text = text_of(cell.spans)
    comment = Tail(len(text) - len(text.lstrip()) + 1, font, style.text, is_bold)
    return replace(para, colour=colour, bold=True, tail=comment)
