"""Changes a table's cells, and adds, drops and reorders its rows and columns in its own style."""

from collections import Counter
from collections.abc import Container, Sequence
from copy import deepcopy
from itertools import count

from draftdeck.making.editing.markup import Element, find, first, likeness, remove
from draftdeck.making.editing.text import EditedParagraph, paragraphs_in

_EMU_PER_HUNDREDTH_POINT = 127
_LINE_PITCH = 1.2
_USUAL_SIZE, _USUAL_MARGIN = 1800, 45720
_OWN_ID = "a:extLst/a:ext/*[local-name()='rowId' or local-name()='colId']"


class EditedTable:
    """Rows and columns count from 0, with the header. A cell that a merge covers is there, and is empty."""

    def __init__(self, frame: Element) -> None:
        self._frame = frame
        self._table: Element = first(frame, "a:graphic/a:graphicData/a:tbl")
        self.cells = self._cells()
        taken = set(find(self._table, f"(a:tr|a:tblGrid/a:gridCol)/{_OWN_ID}/@val"))
        self._free_ids = (str(number) for number in count(10_000) if str(number) not in taken)

    @property
    def texts(self) -> list[list[str]]:
        return [[_text_of(cell) for cell in row] for row in self.cells]

    def paragraphs(self, row: int, column: int) -> list[EditedParagraph]:
        return paragraphs_in(self.cells[row][column])

    def has_merged_rows(self, rows: Sequence[int]) -> bool:
        return any(_is_merged_down(cell) for row in rows for cell in self.cells[row])

    @property
    def has_merged_columns(self) -> bool:
        return bool(find(self._table, "a:tr/a:tc[@gridSpan > 1]"))

    def look(self, row: int, column: int) -> tuple[bytes, bool]:
        """Returns what is equal for two cells whose text is set alike."""
        cell, run = self.cells[row][column], "(a:txBody/a:p/a:r)[last()]/a:rPr"
        return likeness(find(cell, f"{run}/*")), first(cell, f"{run}/@b") in ("1", "true")

    def shading(self, row: int) -> tuple[bytes, ...]:
        return _shading(first(self.cells[row][0], ".."))

    def ink(self, row: int, column: int) -> Element | None:
        """Returns a copy of the colour of a cell's text, if it has one of its own."""
        ink: Element | None = deepcopy(first(self.cells[row][column], "(.//a:r)[last()]/a:rPr/a:solidFill"))
        return ink

    def set_ink(self, row: int, column: int, ink: Element | None) -> None:
        for look in find(self.cells[row][column], ".//a:r/a:rPr[not(a:highlight)]"):
            for old in find(look, "a:solidFill"):
                remove(old)
            if ink is not None:
                look.insert(len(find(look, "a:ln")), deepcopy(ink))

    def write(self, row: int, column: int, text: str) -> None:
        """Sets a cell's text, in the format that it has."""
        paragraphs, lines = self.paragraphs(row, column), text.split("\n")
        if len(paragraphs) != len(lines):
            lines = [text]
        for index, paragraph in enumerate(paragraphs):
            if index < len(lines):
                paragraph.rewrite(lines[index])
            else:
                remove(paragraph.element)

    def arrange_rows(self, origins: Sequence[int], room: float, copies: Container[int] = ()) -> bool:
        """Gives the table these of its rows, in this order. At the places in `copies`, it gets a copy.

        Stripes that were painted by hand stay in their places, while a row that stands out takes its look along.
        Returns whether the table fits a height of `room`, for which its rows are lowered if need be.
        """
        rows, stripes = find(self._table, "a:tr"), self._stripes()
        arranged: list[Element] = []
        for place, origin in enumerate(origins):
            is_copy = place in copies
            arranged.append(self._copy(rows[origin]) if is_copy else rows[origin])
            if is_copy:
                _extend_merges(arranged)
        for place, (row, origin) in enumerate(zip(arranged, origins, strict=True)):
            if stripes and origin and _shading(row) == _shading(stripes[origin % 2]):
                for cell, model in zip(find(row, "a:tc/a:tcPr"), find(stripes[place % 2], "a:tc/a:tcPr"), strict=True):
                    cell[:] = deepcopy(model)[:]
        _put(self._table, rows, arranged)
        self.cells = self._cells()
        return len(arranged) == len(rows) or self._fit(arranged, room)

    def arrange_columns(self, origins: Sequence[int], copies: Container[int] = ()) -> None:
        """As `arrange_rows`, for a table with no merged columns. It keeps its width."""
        grid = find(self._table, "a:tblGrid/a:gridCol")
        width, wanted = (sum(int(grid[index].get("w")) for index in one) for one in (range(len(grid)), origins))
        for line in (grid, *self.cells):
            holder = first(line[0], "..")
            _put(
                holder,
                line,
                [self._copy(line[at]) if place in copies else line[at] for place, at in enumerate(origins)],
            )
        for column in find(self._table, "a:tblGrid/a:gridCol"):
            column.set("w", str(int(column.get("w")) * width // wanted))
        self.cells = self._cells()

    def _copy(self, original: Element) -> Element:
        """PowerPoint for the web folds two rows with one id into one."""
        copy = deepcopy(original)
        for own in find(copy, _OWN_ID):
            own.set("val", next(self._free_ids))
        return copy

    def _cells(self) -> list[list[Element]]:
        return [find(row, "a:tc") for row in find(self._table, "a:tr")]

    def _stripes(self) -> tuple[Element, Element] | None:
        """Copies of an even and an odd row, if most rows of the body take turns between their two shadings."""
        body = list(enumerate(find(self._table, "a:tr")))[1:]
        usual = []
        for parity in (0, 1):
            rows = [row for place, row in body if place % 2 == parity]
            shading, times = next(iter(Counter(map(_shading, rows)).most_common(1)), ((), 0))
            if 2 * times <= len(rows) and (len(rows) != 2 or len(body) > 4):
                return None
            usual.append(deepcopy(next(row for row in rows if _shading(row) == shading)))
        even, odd = map(_shading, usual)
        return (usual[0], usual[1]) if even != odd and len(even) == len(odd) and len(body) > 2 else None

    def _fit(self, rows: list[Element], room: float) -> bool:
        least = [_least_height(row) for row in rows]
        heights = [max(int(row.get("h", 0)), low) for row, low in zip(rows, least, strict=True)]
        if (excess := sum(heights) - room) > 0:
            share = min(1, excess / max(1, sum(heights) - sum(least)))
            heights = [int(height - share * (height - low)) for height, low in zip(heights, least, strict=True)]
            for row, height in zip(rows, heights, strict=True):
                row.set("h", str(height))
        for size in find(self._frame, "p:xfrm/a:ext"):
            size.set("cy", str(sum(heights)))
        return sum(heights) <= room


def _text_of(cell: Element) -> str:
    is_covered = cell.get("hMerge") in ("1", "true") or cell.get("vMerge") in ("1", "true")
    return "" if is_covered else "\n".join(paragraph.text for paragraph in paragraphs_in(cell))


def _is_merged_down(cell: Element) -> bool:
    return int(cell.get("rowSpan", 1)) > 1 or cell.get("vMerge") in ("1", "true")


def _put(holder: Element, old: list[Element], new: list[Element]) -> None:
    start = holder.index(old[0])
    for element in old:
        holder.remove(element)
    holder[start:start] = new


def _extend_merges(rows: list[Element]) -> None:
    """The last row is a copy. Where its model was part of a merge, it joins the one above it."""
    for column, cell in enumerate(find(rows[-1], "a:tc")):
        heads = (own for row in rows[-2::-1] if (own := find(row, "a:tc")[column]).get("vMerge") not in ("1", "true"))
        if _is_merged_down(cell) and (head := next(heads, None)) is not None:
            head.set("rowSpan", str(int(head.get("rowSpan", 1)) + 1))
            cell.attrib.pop("rowSpan", "")
            cell.set("vMerge", "1")
            for paragraph in paragraphs_in(cell):
                paragraph.rewrite("")


def _shading(row: Element) -> tuple[bytes, ...]:
    return tuple(likeness(find(look, "a:solidFill|a:noFill")) for look in find(row, "a:tc/a:tcPr"))


def _least_height(row: Element) -> int:
    heights = []
    for cell in find(row, "a:tc[not(@rowSpan > 1)][not(@vMerge)]"):
        size = max(map(int, find(cell, ".//a:rPr/@sz|.//a:endParaRPr/@sz")), default=_USUAL_SIZE)
        margins = sum(int(first(cell, f"a:tcPr/@{side}", _USUAL_MARGIN)) for side in ("marT", "marB"))
        heights.append(int(len(find(cell, ".//a:p|.//a:br")) * size * _EMU_PER_HUNDREDTH_POINT * _LINE_PITCH) + margins)
    return max(heights, default=0)
