"""The cells of a table on a slide: what can be seen of them on their fills, and where they stand."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby

from lxml import etree

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.colours import Theme, fill_in
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.powerpoint.geometry import ShapeBounds, around
from draftdeck.making.sources.office.powerpoint.shapes import SourceShape
from draftdeck.making.sources.office.shape_text import ListStyles, as_text, lines_of, seen_on
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_set
from draftdeck.making.sources.tables.cells import COVERED, Grid, is_value, repeated_below
from draftdeck.making.sources.unseen import ANY_COLOUR, CLEAR, UNKNOWN, Paint, over

# PowerPoint's "No Style", without and with a grid. A file need not define the styles that are built in.
_UNFILLED = ("", "{2D5ABB26-0587-4C30-8999-92F81FD0307C}", "{5940675A-B579-460E-94D1-54222C63F5DA}")
_BANDS = {"bandRow": ("band1H", "band2H"), "bandCol": ("band1V", "band2V")}


class TableStyles:
    def __init__(self, part: OfficePart | None) -> None:
        self._styles = {style.get("styleId"): style for style in find_all(part.xml if part else None, "tblStyle")}

    def fills(self, properties: Element | None, edges: frozenset[str], theme: Theme) -> Paint:
        """Every fill that a table's style may give a cell that is in these of `firstRow`, `lastCol` and the like."""
        style_id = "" if properties is None else properties.findtext("{*}tableStyleId", "")
        style = self._styles.get(style_id, find(properties, "tableStyle"))
        if style is None:
            return CLEAR if style_id in _UNFILLED else UNKNOWN
        names = ["wholeTbl", *(name for switch in _BANDS if is_set(properties, switch) for name in _BANDS[switch])]
        names += [edge for edge in edges if is_set(properties, edge)]
        holders = [find(style, "tblBg"), *(find(style, f"{name}/tcStyle") for name in names)]
        fills = [fill for holder in holders for path in ("fill/*", "fillRef") for fill in find_all(holder, path)]
        return CLEAR.union(*map(theme.fill, fills))


def cells_of(table: Element, ground: Paint, theme: Theme, styles: TableStyles, collector: Collector) -> Grid:
    properties, rows = find(table, "tblPr"), list(find_all(table, "tr"))
    ground = over(theme.fill(fill_in(properties)) | CLEAR, ground)
    styled: dict[frozenset[str], Paint] = {}
    # The style colours the text that has no colour of its own.
    inherited = ListStyles(ink=ANY_COLOUR)
    grid: Grid = []
    for row in rows:
        collector.pause()
        above, cells = grid[-1] if grid else [], list(find_all(row, "tc"))
        grid.append(texts := [])
        for column, cell in enumerate(cells):
            if is_set(cell, "hMerge"):
                texts.append(COVERED)
            elif is_set(cell, "vMerge") and column < len(above):
                texts.append(repeated_below(above[column], column))
            else:
                at = {
                    "firstRow": row is rows[0],
                    "lastRow": row is rows[-1],
                    "firstCol": not column,
                    "lastCol": cell is cells[-1],
                }
                if (edges := frozenset(filter(at.get, at))) not in styled:
                    styled[edges] = styles.fills(properties, edges, theme)
                own = fill_in(find(cell, "tcPr"))
                behind = over(styled[edges] if own is None else theme.fill(own), ground)
                texts.append(as_text(seen_on(behind, lines_of(find(cell, "txBody"), inherited, theme), collector.warn)))
    return grid


def cell_places(table: SourceShape) -> Iterator[tuple[ShapeBounds, str, Element]]:
    """The box, the text and the element of each cell that no other is merged over."""
    if not table.box:
        return
    rows = list(find_all(table.element, ".//tbl/tr"))
    across = list(
        accumulate((integer(each, "w") for each in find_all(table.element, ".//gridCol")), initial=table.box.left)
    )
    down = list(accumulate((integer(row, "h") for row in rows), initial=table.box.top))
    for top, (row, texts) in enumerate(zip(rows, table.cells, strict=False)):
        for left, (cell, text) in enumerate(zip(find_all(row, "tc"), texts[: len(across) - 1], strict=False)):
            if not is_set(cell, "hMerge") and not is_set(cell, "vMerge"):
                right = min(left + max(integer(cell, "gridSpan"), 1), len(across) - 1)
                bottom = min(top + max(integer(cell, "rowSpan"), 1), len(down) - 1)
                yield ShapeBounds(across[left], down[top], across[right], down[bottom]), text, cell


def has_true_rows(table: SourceShape) -> bool:
    """Whether the heights that its rows state add up to its own."""
    height = sum(integer(row, "h") for row in find_all(table.element, ".//tbl/tr"))
    return bool(table.box and abs(height - table.box.height) <= table.box.height * 0.03)


def shaded_stretches(table: SourceShape, header: ShapeBounds) -> list[ShapeBounds]:
    """The cells in a row under the header that are shaded alike, and unlike the rest of the table."""
    cells = [(box, text, _shade(cell)) for box, text, cell in cell_places(table) if box.top >= header.bottom]
    shades = Counter(shade for _, _, shade in cells)
    stretches = []
    for _, group in groupby(cells, lambda cell: cell[0].top):
        row = list(group)
        on_scale = [cell for cell in row if header.left < cell[0].centre.real < header.right]
        # A row may be striped as a whole, and the column of names shaded.
        is_even = len({shade for *_, shade in on_scale}) == 1
        plain = {b"", row[0][2] if is_even else b"" if shades[b""] > len(cells) / 5 else shades.most_common(1)[0][0]}
        for shade, stretch in groupby(on_scale, lambda cell: cell[2]):
            boxes, texts, _ = zip(*stretch, strict=True)
            if shade not in plain and sum(map(bool, texts)) < 2 and not any(is_value(text) for text in texts):
                stretches.append(around(boxes))
    # Columns may be striped too.
    rows, repeats = len({box.top for box, _, _ in cells}), Counter(box[::2] for box in stretches)
    return [box for box in stretches if repeats[box[::2]] < rows]


def _shade(cell: Element) -> bytes:
    fill = find(cell, "tcPr/solidFill")
    return (
        b""
        if fill is None or (attribute(find(fill, "*")) in ("bg1", "FFFFFF") and find(fill, "*/*") is None)
        else etree.tostring(fill)
    )
