"""The cells of a table on a slide, as far as they can be seen on their fills."""

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.colours import Theme, fill_in
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.shape_text import ListStyles, as_text, lines_of, seen_on
from draftdeck.making.sources.office.xml import Element, find, find_all, is_set
from draftdeck.making.sources.tables.cells import COVERED, Grid, repeated_below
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
