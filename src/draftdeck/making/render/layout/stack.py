"""Pieces of content one above the other: how tall they are, where they part, and how they share spare room."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Protocol

from draftdeck.making.render.canvas import Canvas
from draftdeck.making.render.geometry import Box

# The share of the spare room that goes above content: a little over the middle looks centred.
LIFT = 0.4


class Piece(Protocol):
    """Content that knows its width. `size` is the slide's body size, from which a piece derives its own."""

    def heights(self, size: float) -> tuple[float, float]:
        """The least height that it needs, and the height at which it looks best (which may be infinite)."""

    def take(self, size: float, height: float, alone: bool) -> tuple["Piece | None", "Piece | None"]:
        """What fits in this height, and the rest. `alone` on a page, it must give something."""
        return (self, None) if alone or self.heights(size)[0] <= height else (None, self)

    def draw(self, box: Box, size: float, canvas: Canvas) -> None: ...


def gap_for(size: float) -> float:
    return 0.8 * size


def stack_heights(pieces: Sequence[Piece], size: float) -> tuple[float, float]:
    heights = [piece.heights(size) for piece in pieces]
    gaps = gap_for(size) * max(0, len(pieces) - 1)
    return sum(least for least, _ in heights) + gaps, sum(best for _, best in heights) + gaps


def fill_page(waiting: deque[Piece], size: float, height: float) -> list[Piece]:
    """Takes from the front of `waiting` all that one page holds."""
    page: list[Piece] = []
    while waiting:
        head, rest = waiting.popleft().take(size, height, alone=not page)
        if head:
            page.append(head)
            height -= head.heights(size)[0] + gap_for(size)
        if rest:
            waiting.appendleft(rest)
            break
    return page


def paginate(pieces: Sequence[Piece], size: float, height: float) -> list[list[Piece]]:
    waiting, pages = deque(pieces), []
    while waiting:
        pages.append(fill_page(waiting, size, height))
    return pages


def draw_stack(pieces: Sequence[Piece], box: Box, size: float, canvas: Canvas, lift: float = 0) -> None:
    """Grows the pieces towards their best heights. `lift` is the share of what is still spare that goes above them."""
    extents = [piece.heights(size) for piece in pieces]
    gap, gaps = gap_for(size), len(pieces) - 1
    spare = max(0.0, box.height - sum(least for least, _ in extents) - gap * gaps)
    # Beside a chart, which takes all that it gets, text keeps close to its least height.
    modesty = 0.25 if any(math.isinf(best) for _, best in extents) else 1
    wishes = [spare if math.isinf(best) else (best - least) * modesty for least, best in extents]
    parting = min(0.7 * gap, spare / (4 * gaps)) if gaps > 0 and modesty == 1 else 0
    spare -= parting * gaps
    granted = min(1.0, spare / sum(wishes)) if sum(wishes) > 0 else 0
    spare -= granted * sum(wishes)
    wider = min(gap - parting, spare / (2 * gaps)) if gaps > 0 else 0
    spare -= wider * gaps
    y = box.y + (lift * spare if lift * spare > size else 0)
    for piece, (least, _), wish in zip(pieces, extents, wishes, strict=True):
        height = least + wish * granted
        piece.draw(Box(box.x, y, box.width, height), size, canvas)
        y += height + gap + parting + wider
