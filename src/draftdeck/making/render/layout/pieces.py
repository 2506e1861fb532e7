"""Turns a slide's blocks into pieces of a given width: text, tables, visuals, pictures and columns."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from draftdeck.deck import (
    Block,
    Bullets,
    Chart,
    Code,
    Columns,
    Diagram,
    Flow,
    Gantt,
    Image,
    Paragraph,
    Quote,
    Table,
    Tree,
    escape,
)
from draftdeck.limits.pictures import CheckedImage
from draftdeck.making.render.canvas import Canvas, Line, PlacedImage
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.arrangements import WIDEST_SHARE, SideBySide, is_key_figures, is_large_figure
from draftdeck.making.render.layout.breaks import text_of
from draftdeck.making.render.layout.stack import Piece, draw_stack, fill_page, stack_heights
from draftdeck.making.render.layout.tables import Rows, table_pieces
from draftdeck.making.render.layout.text import RunningText, TextLook, lines_of
from draftdeck.making.render.layout.with_icons import with_icons
from draftdeck.making.render.model import Slot
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals import VisualBlock, draw_visual, split_visual
from draftdeck.making.render.visuals.charts.heights import ChartHeights
from draftdeck.making.render.visuals.diagrams import diagram_heights
from draftdeck.messages import Notice

_NARROWEST_COLUMN = 170
# Points for each pixel: beyond this a picture turns soft.
_MOST_ENLARGED = 1.5
# Below this height a chart looks squeezed.
_DECENT_CHART = 170
_FIGURES_SHARE = 0.2


@dataclass(frozen=True)
class Surroundings:
    """What pieces need to know of their layout and deck."""

    style: Style
    slot: Slot
    text_style: Style
    """`style` with the width of the body placeholder's font."""
    height: float
    gutter: float
    image: Callable[[str], CheckedImage | str]
    """An image, or the reason why there is none."""
    warn: Callable[[str], None]


@dataclass(frozen=True)
class Visual(Piece):
    """A chart or diagram. It is squeezed below its `decent` height only once the text is smaller than `usual_size`."""

    block: VisualBlock
    least: float
    decent: float
    best: float
    usual_size: float
    is_labelled: bool = False
    """Whether it is a chart that has room on the slide for its figures at its points."""

    def heights(self, size: float) -> tuple[float, float]:
        return self.decent if size >= self.usual_size else self.least, self.best

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        draw_visual(self.block, box, canvas)


@dataclass(frozen=True)
class PicturePiece(Piece):
    """A picture, centred in its own proportions."""

    image: CheckedImage
    alt: str
    extent: tuple[float, float]

    def heights(self, size: float) -> tuple[float, float]:
        return self.extent

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        scale = min(box.width / self.image.width, box.height / self.image.height)
        width, height = self.image.width * scale, self.image.height * scale
        canvas.add(PlacedImage(Box(box.x + (box.width - width) / 2, box.y, width, height), self.image, self.alt))


@dataclass(frozen=True)
class Beside(Piece):
    """Stacks side by side."""

    columns: Sequence[Sequence[Piece]]
    widths: Sequence[float]
    gutter: float
    is_pair: bool = False
    """Whether they are an exhibit and what comments on it, which stand level at their middles."""

    def heights(self, size: float) -> tuple[float, float]:
        extents = [stack_heights(column, size) for column in self.columns]
        return max(least for least, _ in extents), max(best for _, best in extents)

    def take(self, size: float, height: float, alone: bool) -> tuple[Piece | None, Piece | None]:
        if not alone:
            return super().take(size, height, alone)
        waiting = [deque(column) for column in self.columns]
        head = replace(self, columns=[fill_page(column, size, height) for column in waiting])
        return head, replace(self, columns=[list(column) for column in waiting]) if any(waiting) else None

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        x = box.x
        has_aside = any(
            isinstance(piece, RunningText) and piece.look == "aside" for pieces in self.columns for piece in pieces
        )
        for column, width in zip(self.columns, self.widths, strict=True):
            place = replace(box, x=x, width=width)
            if has_aside and x > box.x:
                canvas.add(Line(x - self.gutter / 2, box.y, x - self.gutter / 2, box.bottom, canvas.style.rule))
            if len(column) == 1 and isinstance(column[0], RunningText) and column[0].look != "code":
                column[0].draw(place, size, canvas)
            else:
                draw_stack(column, place, size, canvas, 0.5 * (has_aside or self.is_pair))
            x += width + self.gutter


def pieces_of(
    blocks: Sequence[Block], width: float, around: Surroundings, look: TextLook = "plain", shares: bool = False
) -> list[Piece]:
    """`shares` where other pieces will stand above or below these."""
    pieces: list[Piece] = []

    def add_text(block: Paragraph | Bullets | Quote | Code) -> None:
        own: TextLook = "quote" if isinstance(block, Quote) else "code" if isinstance(block, Code) else look
        if not (lines := lines_of(block)):
            return
        if pieces and isinstance(last := pieces[-1], RunningText) and last.look == own == look:
            last.lines.extend(lines)
        else:
            columns = max(len(text_of(line.spans)) for line in lines)
            pieces.append(RunningText(lines, width, around.text_style, around.slot, own, columns))

    def fits(diagram: Diagram) -> bool:
        return diagram_heights(diagram, width, around.style)[0] <= around.height * (
            0.5 if shares or len(blocks) > 1 else 1
        )

    for block in (with_icons(block, fits, around.warn) for block in blocks):
        match block:
            case Table():
                pieces += table_pieces(block, width, around.style)
            case Columns():
                pieces += _columns(block, width, around)
            case Image() if isinstance(image := around.image(block.path), CheckedImage):
                pieces.append(_figure(image, block.alt or slide_words(around.style.lang).picture, width, around))
            case Image():
                around.warn(Notice("{message} Its description stands in its place.", message=around.image(block.path)))
                add_text(Paragraph(text=escape(f"[{block.alt or block.path}]")))
            case Chart() if (heights := ChartHeights(block, width, around.style)).fits(around.height):
                pieces.append(_chart(heights, around))
            case _ if isinstance(block, VisualBlock):
                for part in _visual_parts(block, width, around, shared=len(blocks) > 1):
                    if isinstance(part, Chart):
                        pieces.append(_chart(ChartHeights(part, width, around.style), around))
                    elif isinstance(part, VisualBlock):
                        # Four figures are largest as a square, for which a slide with any text has no room.
                        is_square = isinstance(part, Diagram) and len(part.entries) == 4 and len(blocks) > 1
                        has_company = shares or is_square or not _are_few_words(blocks)
                        is_strip = is_key_figures(part) and look != "aside" and has_company
                        pieces.append(_diagram(part, width, around, is_strip))
                    else:
                        pieces += pieces_of([part], width, around, look)
            case _:
                add_text(block)
    return pieces


def _are_few_words(blocks: Sequence[Block]) -> bool:
    """Whether key figures have nothing beside them but a few lines, and so may be as large as they like."""
    others = [block for block in blocks if not is_key_figures(block)]
    lines = (len(block.items) if isinstance(block, Bullets) else 1 for block in others)
    return all(isinstance(block, Paragraph | Bullets) for block in others) and sum(lines) <= 3


def paired_pieces(pair: SideBySide, width: float, around: Surroundings) -> list[Piece] | None:
    """None if the exhibit or its aside needs more width than the pair gives it."""
    are_tiles = is_key_figures(pair.aside[0]) and not is_large_figure(pair.aside[0])
    gutter = around.gutter if are_tiles else max(around.gutter, 32 * around.style.scale)
    taken = _FIGURES_SHARE * width + gutter if pair.figures else 0
    widths = [(width - taken - gutter) * part for part in (pair.share, 1 - pair.share)]
    if not pair.is_asked_for and _are_tiles_squeezed(pair.aside[0], widths[1], around):
        return None
    exhibit, aside = pieces_of(pair.exhibit, widths[0], around), pieces_of(pair.aside, widths[1], around, "aside")
    if not (exhibit and aside and _stands_narrow(pair, exhibit, widths[0], around)):
        return None
    if pair.is_optional and _reads_worse(exhibit, widths[0], width, around):
        return None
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


def _chart(heights: ChartHeights, around: Surroundings) -> Visual:
    least, is_labelled = min(heights.least, around.height), heights.labelled <= around.height
    decent = max(_DECENT_CHART * around.style.scale, heights.labelled if is_labelled else 0)
    decent = max(least, min(decent, around.height))
    return Visual(heights.chart, least, decent, math.inf, around.style.points(16), is_labelled)


def _diagram(block: Diagram | Gantt | Flow | Tree, width: float, around: Surroundings, is_strip: bool) -> Visual:
    least, best = diagram_heights(block, width, around.style)
    least = min(least, around.height)
    best = min(best, 1.5 * least) if is_strip else best
    decent = max(least, min(1.2 * least, best, around.height))
    return Visual(block, least, decent, max(best, decent), around.style.points(16))


def _visual_parts(block: VisualBlock, width: float, around: Surroundings, shared: bool) -> Sequence[Block]:
    warnings: list[str] = []
    parts = split_visual(block, width, around.height, around.style, warnings.append)
    if shared and len(parts) > 1:
        # It continues anyway, so it may as well leave room for the text around it.
        return split_visual(block, width, 0.8 * around.height, around.style, around.warn)
    for warning in warnings:
        around.warn(warning)
    return parts


def _figure(image: CheckedImage, alt: str, width: float, around: Surroundings) -> PicturePiece:
    enlarged = max(image.height * _MOST_ENLARGED, 120) * around.style.scale
    best = min(width * image.height / image.width, around.height, enlarged)
    return PicturePiece(image, alt, (min(best, 0.45 * around.height), best))


def _columns(block: Columns, width: float, around: Surroundings) -> list[Piece]:
    columns = [column for column in block.columns if column]
    if len(columns) < 2:
        return pieces_of(columns[0], width, around) if columns else []
    most = max(2, int(width / (_NARROWEST_COLUMN * max(1, around.style.scale))))
    across = math.ceil(len(columns) / math.ceil(len(columns) / most))
    each = (width - around.gutter * (across - 1)) / across
    only_text = [all(isinstance(item, Paragraph | Bullets) for item in column) for column in columns]
    look: TextLook = "panel" if all(only_text) else "aside"
    stacks = [
        pieces_of(column, each, around, look if is_text else "plain")
        for column, is_text in zip(columns, only_text, strict=True)
    ]
    rows = (stacks[start : start + across] for start in range(0, len(stacks), across))
    return [Beside(row, [each] * len(row), around.gutter) for row in rows if any(row)]
