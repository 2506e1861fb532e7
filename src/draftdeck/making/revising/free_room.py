"""How far a shape may grow before it meets another."""

from collections.abc import Sequence

from draftdeck.making.editing import EditedShape, Frame
from draftdeck.making.editing.slides import shapes_in

_MARGIN = 0.04
_SLACK = 30_000
_HALF = 0.5

type Obstacle = tuple[Frame, float]
"""With the share of the gap that may be taken. Another text may need its half."""


class FreeRoom:
    def __init__(self, shape: EditedShape) -> None:
        slide = shape.slide
        layouts = slide.part.related("slideLayout")
        design = [*layouts, *(master for layout in layouts for master in layout.related("slideMaster"))]
        others = [*slide.shapes, *(one for part in design for one in shapes_in(slide, part) if not one.placeholder)]
        self._page = slide.deck.page
        self._obstacles = [
            (one.frame, _HALF if one.kind == "text" and any(own.text for own in one.paragraphs) else 0.8)
            for one in others
            if one.frame and one is not shape
        ]

    def is_centred(self, frame: Frame) -> bool:
        """Whether a box stands in the middle of a shape around or beside it, and lines up with none at its left."""
        near = [one for one, _ in self._obstacles if max(one.y - frame.bottom, frame.y - one.bottom) < frame.height]
        others = [one for one in near if abs(one.width - frame.width) > 2 * _SLACK]
        is_flush = any(abs(one.x - frame.x) < _SLACK for one in others)
        return not is_flush and any(abs(one.x + one.right - frame.x - frame.right) < 2 * _SLACK for one in others)

    def covered(self, frame: Frame) -> float:
        """Returns how much of a box's lower end lies under another text."""
        below = [one for one, share in self._obstacles if share == _HALF and frame.y + _SLACK < one.y < frame.bottom]
        across = [one for one in below if min(one.right, frame.right) - max(one.x, frame.x) > frame.width / 2]
        return max((frame.bottom - one.y for one in across), default=0)

    def wider(self, frame: Frame, alignment: str) -> Frame:
        return _grown(frame, alignment, self._obstacles, self._page)

    def taller(self, frame: Frame, anchor: str) -> Frame:
        obstacles = [(_turned(other), share) for other, share in self._obstacles]
        return _turned(_grown(_turned(frame), anchor, obstacles, _turned(self._page)))


def resized(frame: Frame, width: float, height: float, alignment: str, anchor: str) -> Frame:
    """Returns a frame whose text starts where it did."""
    x, y = frame.x - _before(alignment) * (width - frame.width), frame.y - _before(anchor) * (height - frame.height)
    return Frame(x, y, width, height)


def _before(alignment: str) -> float:
    return {"ctr": 0.5, "r": 1.0, "b": 1.0}.get(alignment, 0.0)


def _turned(frame: Frame) -> Frame:
    return Frame(frame.y, frame.x, frame.height, frame.width)


def _grown(frame: Frame, alignment: str, obstacles: Sequence[Obstacle], page: Frame) -> Frame:
    left, right = [frame.x - _MARGIN * page.width], [(1 - _MARGIN) * page.width - frame.right]
    for other, share in obstacles:
        if min(frame.bottom, other.bottom) - max(frame.y, other.y) <= 0.15 * min(frame.height, other.height):
            continue
        if other.x <= frame.x + _SLACK and other.right >= frame.right - _SLACK:
            left.append(frame.x - other.x - _SLACK)
            right.append(other.right - frame.right - _SLACK)
        elif other.x + other.right > frame.x + frame.right:
            right.append(share * (other.x - frame.right))
        else:
            left.append(share * (frame.x - other.right))
    before, after = max(0, min(left)), max(0, min(right))
    gain = {0.0: after, 0.5: 2 * min(before, after), 1.0: before}[_before(alignment)]
    return resized(frame, frame.width + gain, frame.height, alignment, "t")
