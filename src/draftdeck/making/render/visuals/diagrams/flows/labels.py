"""Finds each arrow's label a place beside it, clear of every box, line and other label."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from draftdeck.making.render.canvas import Point
from draftdeck.making.render.geometry import Box

type Leg = tuple[Point, Point]


def label_place(
    own: Sequence[Point],
    size: Point,
    lines: Sequence[Sequence[Point]],
    obstacles: Sequence[Box],
    margin: float,
    frame: Box,
) -> Box | None:
    """`own` is the stretch that the arrow shares with no other. The label stands as near its start as it can.

    `lines` are the other arrows, from which the label keeps further away than from its own.
    """
    others = [_around(leg, 2 * margin) for line in lines for leg in pairwise(line)]
    taken = [*obstacles, *(_around(leg, margin / 2) for leg in pairwise(own)), *others]
    places = (place for leg in pairwise(own) for place in _beside(leg, size, margin))
    inside = (place for place in places if place.shared(frame).area > place.area - 0.01)
    return next((place for place in inside if not any(place.shared(box).area for box in taken)), None)


def _beside(leg: Leg, size: Point, margin: float) -> Iterator[Box]:
    (x, y), (end_x, end_y), (width, height) = *leg, size
    if y == end_y:
        for middle in _middles(x, end_x, width, margin):
            yield Box(middle - width / 2, y - margin - height, width, height)
            yield Box(middle - width / 2, y + margin, width, height)
    else:
        for middle in _middles(y, end_y, height, margin):
            yield Box(x + 2 * margin, middle - height / 2, width, height)
            yield Box(x - 2 * margin - width, middle - height / 2, width, height)


def _middles(start: float, end: float, extent: float, margin: float) -> list[float]:
    """Where along a leg a label may have its middle: halfway if the leg is short, and otherwise from its start on."""
    length = abs(end - start)
    if length < extent + margin:
        return []
    spare, way = length - extent, 1 if end > start else -1
    offsets = [min(spare, 3 * margin), *(spare * share for share in (0.25, 0.5, 0.75, 1, 0))]
    if spare < 20 * margin:
        offsets.insert(0, max(0.0, spare / 2 - margin))
    return [start + way * (extent / 2 + offset) for offset in offsets]


def _around(leg: Leg, margin: float) -> Box:
    return Box(*leg[0], 0, 0).joined(Box(*leg[1], 0, 0)).inset(-margin, -margin, -margin, -margin)
