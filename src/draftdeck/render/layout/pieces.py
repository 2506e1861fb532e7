"""Turns a slide's blocks into pieces of a given width: text, tables, visuals, pictures and columns."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from draftdeck.deck import Block, Bullets, Code, Columns, Image, Paragraph, Quote, Table, escape
from draftdeck.limits import CheckedImage
from draftdeck.render.canvas import Canvas, Picture
from draftdeck.render.geometry import Box
from draftdeck.render.layout.cutting import text_of
from draftdeck.render.layout.stack import Piece, draw_stack, fill_page, stack_heights
from draftdeck.render.layout.tables import table_pieces
from draftdeck.render.layout.text import Look, Text, lines_of
from draftdeck.render.model import Slot
from draftdeck.render.style import Style
from draftdeck.render.visuals import VisualBlock, draw_visual, split_visual, visual_heights

_NARROWEST_COLUMN = 170
# Points for each pixel: beyond this a picture turns soft.
_MOST_ENLARGED = 1.5


@dataclass(frozen=True)
class Setting:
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
    """A chart or diagram."""

    block: VisualBlock
    extent: tuple[float, float]

    def heights(self, size: float) -> tuple[float, float]:
        return self.extent

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        draw_visual(self.block, box, canvas)


@dataclass(frozen=True)
class Figure(Piece):
    """A picture, centred in its own proportions."""

    image: CheckedImage
    alt: str
    extent: tuple[float, float]

    def heights(self, size: float) -> tuple[float, float]:
        return self.extent

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        scale = min(box.width / self.image.width, box.height / self.image.height)
        width, height = self.image.width * scale, self.image.height * scale
        canvas.add(Picture(Box(box.x + (box.width - width) / 2, box.y, width, height), self.image, self.alt))


@dataclass(frozen=True)
class Beside(Piece):
    """Stacks side by side."""

    columns: Sequence[Sequence[Piece]]
    widths: Sequence[float]
    gutter: float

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
            isinstance(piece, Text) and piece.look == "aside" for pieces in self.columns for piece in pieces
        )
        for column, width in zip(self.columns, self.widths, strict=True):
            place = replace(box, x=x, width=width)
            if len(column) == 1 and isinstance(column[0], Text) and column[0].look != "code":
                column[0].draw(place, size, canvas)
            else:
                draw_stack(column, place, size, canvas, 0.5 * has_aside)
            x += width + self.gutter


def pieces_of(blocks: Sequence[Block], width: float, setting: Setting, look: Look = "plain") -> list[Piece]:
    pieces: list[Piece] = []

    def add_text(block: Paragraph | Bullets | Quote | Code) -> None:
        own: Look = "quote" if isinstance(block, Quote) else "code" if isinstance(block, Code) else look
        if not (lines := lines_of(block)):
            return
        if pieces and isinstance(last := pieces[-1], Text) and last.look == own == look:
            last.lines.extend(lines)
        else:
            columns = max(len(text_of(line.spans)) for line in lines)
            pieces.append(Text(lines, width, setting.text_style, setting.slot, own, columns))

    for block in blocks:
        match block:
            case Table():
                pieces += table_pieces(block, width, setting.style)
            case Columns():
                pieces += _columns(block, width, setting)
            case Image() if isinstance(image := setting.image(block.path), CheckedImage):
                pieces.append(_figure(image, block.alt or block.path, width, setting))
            case Image():
                setting.warn(f"{setting.image(block.path)} Its description stands in its place.")
                add_text(Paragraph(text=escape(f"[{block.alt or block.path}]")))
            case _ if isinstance(block, VisualBlock):
                for part in _visual_parts(block, width, setting, shared=len(blocks) > 1):
                    if isinstance(part, VisualBlock):
                        least, best = visual_heights(part, width, setting.style)
                        pieces.append(Visual(part, (min(least, setting.height), max(best, min(least, setting.height)))))
                    else:
                        pieces += pieces_of([part], width, setting, look)
            case _:
                add_text(block)
    return pieces


def _visual_parts(block: VisualBlock, width: float, setting: Setting, shared: bool) -> Sequence[Block]:
    warnings: list[str] = []
    parts = split_visual(block, width, setting.height, setting.style, warnings.append)
    if shared and len(parts) > 1:
        # It continues anyway, so it may as well leave room for the text around it.
        return split_visual(block, width, 0.8 * setting.height, setting.style, setting.warn)
    for warning in warnings:
        setting.warn(warning)
    return parts


def _figure(image: CheckedImage, alt: str, width: float, setting: Setting) -> Figure:
    enlarged = max(image.height * _MOST_ENLARGED, 120) * setting.style.scale
    best = min(width * image.height / image.width, setting.height, enlarged)
    return Figure(image, alt, (min(best, 0.45 * setting.height), best))


def _columns(block: Columns, width: float, setting: Setting) -> list[Piece]:
    columns = [column for column in block.columns if column]
    if len(columns) < 2:
        return pieces_of(columns[0], width, setting) if columns else []
    most = max(2, int(width / (_NARROWEST_COLUMN * max(1, setting.style.scale))))
    across = math.ceil(len(columns) / math.ceil(len(columns) / most))
    each = (width - setting.gutter * (across - 1)) / across
    only_text = [all(isinstance(item, Paragraph | Bullets) for item in column) for column in columns]
    look: Look = "panel" if all(only_text) else "aside"
    stacks = [
        pieces_of(column, each, setting, look if is_text else "plain")
        for column, is_text in zip(columns, only_text, strict=True)
    ]
    rows = (stacks[start : start + across] for start in range(0, len(stacks), across))
    return [Beside(row, [each] * len(row), setting.gutter) for row in rows if any(row)]
