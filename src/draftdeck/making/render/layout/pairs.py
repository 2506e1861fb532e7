"""An exhibit and what stands beside it as pieces, if both read well at their widths."""

from collections.abc import Sequence

from draftdeck.deck import (
    Block,
    Chart,
    Diagram,
    Table,
)
from draftdeck.making.render.layout.arrangements import (
    WIDEST_SHARE,
    SideBySide,
    is_key_figures,
    is_large_figure,
)
from draftdeck.making.render.layout.panel import Panel
from draftdeck.making.render.layout.pieces import Beside, PicturePiece, Surroundings, Visual, pieces_of
from draftdeck.making.render.layout.stack import Piece
from draftdeck.making.render.layout.tables import Rows
from draftdeck.making.render.layout.text import RunningText
from draftdeck.making.render.visuals.charts.heights import ChartHeights
from draftdeck.making.render.visuals.diagrams import diagram_heights

_FIGURES_SHARE = 0.2


def paired_pieces(pair: SideBySide, width: float, around: Surroundings) -> list[Piece] | None:
    """None if the exhibit or its aside needs more width than the pair gives it."""
    are_tiles = is_key_figures(pair.aside[0]) and not is_large_figure(pair.aside[0])
    gutter = around.gutter if are_tiles else max(around.gutter, 28 * around.style.scale)
    taken = _FIGURES_SHARE * width + gutter if pair.figures else 0
    widths = [(width - taken - gutter) * part for part in (pair.share, 1 - pair.share)]
    if not pair.is_asked_for and _are_tiles_squeezed(pair.aside[0], widths[1], around):
        return None
    exhibit, aside = pieces_of(pair.exhibit, widths[0], around), pieces_of(pair.aside, widths[1], around, "aside")
    if not (exhibit and aside and _stands_narrow(pair, exhibit, widths[0], around)):
        return None
    if pair.is_optional and _reads_worse(exhibit, widths[0], width, around):
        return None
    if len(aside) == 1 and isinstance(aside[0], RunningText):
        aside = [Panel(aside[0])]
    if pair.caption:
        exhibit = pieces_of([*pair.caption, *pair.exhibit], widths[0], around)
    order = 1 if pair.is_exhibit_first else -1
    above, below = (pieces_of(blocks, width, around, shares=True) for blocks in (pair.above, pair.below))
    row = Beside([exhibit, aside][::order], widths[::order], gutter, is_pair=not are_tiles)
    if not pair.figures:
        return [*above, row, *below]
    if _are_tiles_squeezed(pair.figures, taken - gutter, around) or not _keeps_labels(exhibit):
        return None
    return [
        *above,
        Beside([pieces_of([pair.figures], taken - gutter, around), [row]], [taken - gutter, width - taken], gutter),
        *below,
    ]


def _keeps_labels(exhibit: Sequence[Piece]) -> bool:
    return len(exhibit) == 1 and isinstance(exhibit[0], Visual) and exhibit[0].is_labelled


def _reads_worse(exhibit: Sequence[Piece], width: float, whole_width: float, around: Surroundings) -> bool:
    match exhibit:
        case [Visual(block=Chart() as chart)]:
            narrow, wide = (ChartHeights(chart, own, around.style) for own in (width, whole_width))
            return narrow.drawbacks(around.height) > wide.drawbacks(0.8 * around.height)
    return False


def _are_tiles_squeezed(aside: Block, width: float, around: Surroundings) -> bool:
    """Two or three tiles with no room to stand one above another would share their narrow column."""
    if not isinstance(aside, Diagram) or not 1 < len(aside.entries) <= 3:
        return False
    tiles = (Diagram(kind=aside.kind, entries=[entry]) for entry in aside.entries)
    tallest = max(diagram_heights(tile, width, around.style)[0] for tile in tiles)
    return len(aside.entries) * (tallest + 10 * around.style.scale) > around.height


def _stands_narrow(pair: SideBySide, exhibit: Sequence[Piece], width: float, around: Surroundings) -> bool:
    match exhibit:
        case [Rows() as rows, *parts] if len(pair.exhibit) == 1 and isinstance(pair.exhibit[0], Table):
            is_last_resort = pair.is_asked_for and pair.share == WIDEST_SHARE
            return is_last_resort or (not parts and rows.grid.natural * around.style.points(14) <= 1.1 * width)
        case [PicturePiece() as figure]:
            return pair.is_asked_for or figure.extent[1] >= 0.4 * around.height
    return pair.is_asked_for or (len(exhibit) == 1 and isinstance(exhibit[0], Visual))
