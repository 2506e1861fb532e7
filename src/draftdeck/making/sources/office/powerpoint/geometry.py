"""Places on a slide, in its own units, whatever groups a shape stands in."""

import cmath
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from draftdeck.making.sources.office.xml import Element, find, integer, is_set

POINT = 12_700

type Transform = Callable[[complex], complex]
"""From a group's coordinates to the slide's. A point is x + yj."""

_SQUARE = 40 * POINT
_SQUARES = 50
_FEW = 60


class ShapeBounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def overlaps(self, other: "ShapeBounds") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def holds(self, other: "ShapeBounds") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def distance(self, point: complex) -> float:
        across, down = (
            max(self.left - point.real, point.real - self.right),
            max(self.top - point.imag, point.imag - self.bottom),
        )
        return math.hypot(max(across, 0), max(down, 0))

    def grown(self, across: float, down: float) -> "ShapeBounds":
        """On each side."""
        return ShapeBounds(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def inner(self, share: float) -> "ShapeBounds":
        """Without that share of it on each side."""
        return self.grown(-self.width * share, -self.height * share)


class Frame(NamedTuple):
    """A shape's own top left, top right, bottom right and bottom left, after it was flipped and turned."""

    corners: tuple[complex, ...]

    @property
    def box(self) -> ShapeBounds:
        return around(map(at_point, self.corners))

    @property
    def is_level(self) -> bool:
        """Whether its top edge runs across the slide."""
        top, side = self.corners[1] - self.corners[0], self.corners[3] - self.corners[0]
        return abs(top.imag) <= abs(top.real) / 50 and abs(side.real) <= abs(side.imag) / 50

    @property
    def fills_box(self) -> bool:
        top = self.corners[1] - self.corners[0]
        return min(abs(top.real), abs(top.imag)) <= abs(top) / 50


class Nearby[T]:
    """Finds things by their place, without looking at all of them."""

    def __init__(self, placed: Iterable[tuple[ShapeBounds, T]]) -> None:
        self._placed = list(placed)
        self._squares: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, (box, _) in enumerate(self._placed if len(self._placed) > _FEW else ()):
            for square in _squares(box):
                self._squares[square].append(index)

    def touching(self, box: ShapeBounds) -> list[T]:
        """In the order in which they were given."""
        box = box.grown(1, 1)
        if len(self._placed) <= _FEW:
            return [thing for own, thing in self._placed if own.overlaps(box)]
        indexes = {index for square in _squares(box) for index in self._squares.get(square, ())}
        return [self._placed[index][1] for index in sorted(indexes) if self._placed[index][0].overlaps(box)]


def at_point(point: complex) -> ShapeBounds:
    return ShapeBounds(point.real, point.imag, point.real, point.imag)


def around(boxes: Iterable[ShapeBounds]) -> ShapeBounds:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return ShapeBounds(min(lefts), min(tops), max(rights), max(bottoms))


def frame_of(placement: Element, to_slide: Transform) -> Frame:
    """`placement` is an `xfrm`."""
    placed = _from_unit_square(placement)
    return Frame(tuple(to_slide(placed(corner)) for corner in (0, 1, 1 + 1j, 1j)))


def within_group(placement: Element | None, frame: Frame | None, to_slide: Transform) -> Transform:
    """For the members of a group with that `xfrm` and frame."""
    origin, size = _pair(placement, "chOff", "x", "y"), _pair(placement, "chExt", "cx", "cy")
    if frame is None or not size:
        return to_slide
    corner, right, _, below = frame.corners

    def placed(point: complex) -> complex:
        point -= origin
        point = (
            corner + (right - corner) * point.real / (size.real or 1) + (below - corner) * point.imag / (size.imag or 1)
        )
        # Groups within groups could scale a place beyond any number.
        return point if abs(point) < 1e13 else 1e13 + 1e13j

    return placed


def _from_unit_square(placement: Element) -> Transform:
    size = _pair(placement, "ext", "cx", "cy")
    width, height = max(size.real, 0), max(size.imag, 0)
    centre = _pair(placement, "off", "x", "y") + complex(width, height) / 2
    width, height = (
        (-width if is_set(placement, "flipH") else width),
        (-height if is_set(placement, "flipV") else height),
    )
    turn = cmath.rect(1, math.radians(integer(placement, "rot") / 60_000))
    return lambda point: centre + complex((point.real - 0.5) * width, (point.imag - 0.5) * height) * turn


def _pair(placement: Element | None, name: str, across: str, down: str) -> complex:
    pair = find(placement, name)
    return complex(integer(pair, across), integer(pair, down))


def _squares(box: ShapeBounds) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = (int(min(max(edge // _SQUARE, 0), _SQUARES)) for edge in box)
    return ((column, row) for column in range(left, right + 1) for row in range(top, bottom + 1))
