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
    plain,
)
from draftdeck.limits.pictures import CheckedImage
from draftdeck.making.render.canvas import Canvas, Line, PlacedImage
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.arrangements import (
    is_captioned,
    is_key_figures,
)
from draftdeck.making.render.layout.breaks import text_of
from draftdeck.making.render.layout.panel import Panel
from draftdeck.making.render.layout.stack import Piece, draw_stack, fill_page, stack_heights
from draftdeck.making.render.layout.tables import table_pieces
from draftdeck.making.render.layout.text import RunningText, TextLook, lines_of
from draftdeck.making.render.layout.with_icons import with_icons
from draftdeck.making.render.model import Slot
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals import VisualBlock, draw_visual, split_visual
from draftdeck.making.render.visuals.charts.data import ChartInDeck
from draftdeck.making.render.visuals.charts.frame import lone_unit, with_unit
from draftdeck.making.render.visuals.charts.heights import ChartHeights
from draftdeck.making.render.visuals.diagrams import diagram_heights, height_within
from draftdeck.messages import Notice
from draftdeck.text import read_heading, unit_key

_NARROWEST_COLUMN = 170
# Points for each pixel: beyond this a picture turns soft.
_MOST_ENLARGED = 1.5
# Below this height a chart looks squeezed.
_DECENT_CHART = 170
# How far key figures may grow from their least height: above an exhibit, and above a few words.
_STRIP, _ROW = 1.7, 2.3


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
        least, best = max(least for least, _ in extents), max(best for _, best in extents)
        if self.is_pair:  # a picture cannot grow to the height of its panel
            pictures = (column[0] for column in self.columns if len(column) == 1)
            best = next((max(least, one.extent[1]) for one in pictures if isinstance(one, PicturePiece)), best)
        return least, best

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
            if len(column) == 1 and _fills_its_column(column[0]):
                column[0].draw(place, size, canvas)
            else:
                draw_stack(column, place, size, canvas, 0.5 * (has_aside or self.is_pair))
            x += width + self.gutter


def _fills_its_column(piece: Piece) -> bool:
    return isinstance(piece, Panel) or (isinstance(piece, RunningText) and piece.look != "code")


def pieces_of(
    blocks: Sequence[Block], width: float, around: Surroundings, look: TextLook = "plain", shares: bool = False
) -> list[Piece]:
    """`shares` where other pieces will stand above or below these."""
    pieces: list[Piece] = []
    has_exhibit = shares or any(isinstance(block, VisualBlock | Table | Image) for block in blocks)

    def add_text(block: Paragraph | Bullets | Quote | Code) -> None:
        own: TextLook = "quote" if isinstance(block, Quote) else "code" if isinstance(block, Code) else look
        if not (lines := lines_of(block)):
            return
        if pieces and isinstance(last := pieces[-1], RunningText) and last.look == own == look:
            last.lines.extend(lines)
        else:
            columns = max(len(text_of(line.spans)) for line in lines)
            pieces.append(RunningText(lines, width, around.text_style, around.slot, own, columns, has_exhibit))

    def fits(diagram: Diagram) -> bool:
        return diagram_heights(diagram, width, around.style)[0] <= around.height * (
            0.5 if shares or len(blocks) > 1 else 1
        )

    if is_captioned(blocks):
        caption, chart = _captioned(blocks[0], blocks[1], width, around)
        return [caption, *pieces_of([chart, *blocks[2:]], width, around, look, shares=True)]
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
                        has_company = isinstance(part, Diagram) and len(part.entries) > 1 and len(blocks) > 1
                        most = _STRIP if shares or not _are_few_words(blocks) else _ROW if has_company else math.inf
                        is_strip = is_key_figures(part) and look != "aside"
                        pieces.append(_diagram(part, width, around, most if is_strip else math.inf))
                    else:
                        pieces += pieces_of([part], width, around, look)
            case _:
                add_text(block)
    return pieces


def _captioned(heading: Block, chart: Block, width: float, around: Surroundings) -> tuple[Piece, Chart]:
    """The caption takes a unit that would otherwise head the chart by itself."""
    assert isinstance(heading, Paragraph)
    assert isinstance(chart, Chart)
    if unit := lone_unit(chart, around.style.lang):
        said = unit_key(read_heading(plain(heading.text)).typed_unit) == unit_key(unit)
        heading = heading if said else Paragraph(text=with_unit(heading.text, escape(unit)), heading=True)
        chart = ChartInDeck(**{**dict(chart), "is_unit_said": True})
    return RunningText(lines_of(heading), width, around.text_style, around.slot, "caption"), chart


def _are_few_words(blocks: Sequence[Block]) -> bool:
    """Whether key figures have nothing beside them but a few lines, and so may be larger."""
    others = [block for block in blocks if not is_key_figures(block)]
    lines = (len(block.items) if isinstance(block, Bullets) else 1 for block in others)
    return all(isinstance(block, Paragraph | Bullets) for block in others) and sum(lines) <= 3


def _chart(heights: ChartHeights, around: Surroundings) -> Visual:
    least, is_labelled = min(heights.least, around.height), heights.labelled <= around.height
    decent = max(_DECENT_CHART * around.style.scale, heights.labelled if is_labelled else 0)
    decent = max(least, min(decent, around.height))
    return Visual(heights.chart, least, decent, math.inf, around.style.points(16), is_labelled)


def _diagram(block: Diagram | Gantt | Flow | Tree, width: float, around: Surroundings, most_growth: float) -> Visual:
    least, best = diagram_heights(block, width, around.style)
    least = min(least, around.height)
    if best > most_growth * least:
        best = height_within(block, width, most_growth * least, around.style)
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
