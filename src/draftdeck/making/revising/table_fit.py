"""Fits a table whose text has grown: columns share their spare width, rows take free room, then the type shrinks."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from draftdeck.making.editing import EditedShape, Frame
from draftdeck.making.editing.markup import Element, find, first
from draftdeck.making.revising.free_room import FreeRoom
from draftdeck.making.revising.text_areas import Extent, Replacements, TextArea, number_in, scales_for

# A table's style may set a header in bold, which its cells do not say.
_SPARE = 1.08


class _Cell(NamedTuple):
    row: int
    columns: slice
    area: TextArea
    across: float
    """Its margins."""
    down: float
    is_merged_down: bool

    def extent(self, widths: Sequence[float], scale: float, new: Replacements) -> Extent:
        return self.area.extent((sum(widths[self.columns]) - self.across) / _SPARE, scale, new)


class TableFit:
    def __init__(self, shape: EditedShape, frame: Frame) -> None:
        self.shape, self._frame, self.peers = shape, frame, shape
        self._widths = [number_in(one) for one in find(shape.element, ".//a:gridCol/@w")]
        self._text, cells = self.text, list(self._cells())
        self._height = sum(self._heights(cells, self._widths, 1, {}))
        self._overhang = max(0, self._widest_word(cells, self._widths, 1, {}))
        self.scales = scales_for(max((size for cell in cells for size in cell.area.sizes), default=0))

    @property
    def text(self) -> str:
        return " ".join(find(self.shape.element, ".//a:t/text()"))

    @property
    def is_changed(self) -> bool:
        return self.text != self._text

    def holds(self, paragraph: Element) -> bool:
        return self.shape.element in paragraph.iterancestors()

    def scale(self, new: Replacements) -> float | None:
        cells = list(self._cells())
        return next((one for one in self.scales if self._fits(cells, self._shared(cells, one, new), one, new)), None)

    def apply(self, scale: float) -> None:
        cells = list(self._cells())
        widths = self._shared(cells, scale, {})
        heights = self._heights(cells, widths, scale, {})
        for column, width in zip(find(self.shape.element, ".//a:gridCol"), widths, strict=False):
            column.set("w", f"{width:.0f}")
        if abs(sum(heights) - self._height) > 1:
            for row, height in zip(self._rows, heights, strict=True):
                row.set("h", f"{height:.0f}")
            for size in find(self.shape.element, "p:xfrm/a:ext"):
                size.set("cy", f"{sum(heights):.0f}")
        for cell in cells if scale != 1 else ():
            cell.area.resize(scale)

    @property
    def _rows(self) -> list[Element]:
        return list(find(self.shape.element, ".//a:tr"))

    @cached_property
    def _room(self) -> float:
        return max(self._height + 1, FreeRoom(self.shape).taller(self._frame, "t").height)

    def _cells(self) -> Iterator[_Cell]:
        for row, own in enumerate(self._rows):
            for column, cell in enumerate(find(own, "a:tc")[: len(self._widths)]):
                across = sum(number_in(first(cell, f"a:tcPr/@mar{side}", "91440")) for side in "LR")
                down = sum(number_in(first(cell, f"a:tcPr/@mar{side}", "45720")) for side in "TB")
                columns = slice(column, column + int(number_in(cell.get("gridSpan", "1"))))
                is_merged_down = number_in(cell.get("rowSpan", "1")) > 1
                for body in find(cell, "a:txBody"):
                    yield _Cell(row, columns, TextArea.of(self.shape, body), across, down, is_merged_down)

    def _fits(self, cells: Sequence[_Cell], widths: Sequence[float], scale: float, new: Replacements) -> bool:
        cuts_a_word = self._widest_word(cells, widths, scale, new) > self._overhang + 1
        return not cuts_a_word and sum(self._heights(cells, widths, scale, new)) <= self._room

    def _heights(self, cells: Sequence[_Cell], widths: Sequence[float], scale: float, new: Replacements) -> list[float]:
        heights = [number_in(row.get("h", "0")) for row in self._rows]
        for cell in (one for one in cells if not one.is_merged_down):
            heights[cell.row] = max(heights[cell.row], cell.extent(widths, scale, new).height + cell.down)
        return heights

    def _widest_word(self, cells: Sequence[_Cell], widths: Sequence[float], scale: float, new: Replacements) -> float:
        """How far it runs over its cell."""
        words = (cell.extent(widths, scale, new).word + cell.across - sum(widths[cell.columns]) for cell in cells)
        return max(words, default=0)

    def _shared(self, cells: Sequence[_Cell], scale: float, new: Replacements) -> Sequence[float]:
        """The widths of the columns. They stay unless a row would grow or a word be cut."""
        own = self._widths
        is_taller = sum(self._heights(cells, own, scale, new)) > self._height + 1
        if not is_taller and self._fits(cells, own, scale, new):
            return own
        needs = [0.0] * len(own)
        for cell in (one for one in cells if one.columns.stop == one.columns.start + 1):
            line = cell.extent(own, scale, new).line * _SPARE + cell.across + 1
            needs[cell.columns.start] = max(needs[cell.columns.start], line)
        gaps = [need - width for need, width in zip(needs, own, strict=True)]
        lacking, spare = sum(gap for gap in gaps if gap > 0), -sum(gap for gap in gaps if gap < 0)
        moved = min(lacking, spare)
        return [
            width + gap * moved / ((lacking if gap > 0 else spare) or 1) for width, gap in zip(own, gaps, strict=True)
        ]
