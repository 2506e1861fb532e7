"""The ways from one box to another on a grid, each of a form that one PowerPoint connector can take.

The grid has `PITCH` points from one box's centre to the next. A box reaches one point from its centre, which leaves
three tracks between neighbours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, product

PITCH = 6
MOST_COLUMNS, FURTHEST_ROW = 10, 7
_TRACKS = (2, 3, 4, -2, -3, -4)
_ROW_BITS = PITCH * (MOST_COLUMNS + 2)
_PLANE_BITS = _ROW_BITS * PITCH * 2 * (FURTHEST_ROW + 1)
_COLUMN = sum(1 << bit for bit in range(0, _PLANE_BITS, _ROW_BITS))

type Spot = tuple[int, int]


def bit_of(spot: Spot) -> int:
    """Sets of points are the bits of a number, since the search asks many thousand times whether two meet."""
    return 1 << (spot[1] + PITCH * (FURTHEST_ROW + 1)) * _ROW_BITS + spot[0] + PITCH


@dataclass(frozen=True, eq=False)
class Route:
    """`corners` run from the edge of one box to the edge of another."""

    corners: tuple[Spot, ...]

    @cached_property
    def spots(self) -> list[Spot]:
        spots = [self.corners[0]]
        for start, end in pairwise(self.corners):
            (x, y), (across, down) = start, heading(start, end)
            spots += [(x + n * across, y + n * down) for n in range(1, _distance(start, end) + 1)]
        return spots

    @cached_property
    def bits(self) -> tuple[int, int]:
        """The points that it passes level, and those that it passes upright. A corner is in both."""
        level = upright = 0
        for leg in pairwise(self.corners):
            between = 2 * bit_of(max(leg)) - bit_of(min(leg))
            if leg[0][1] == leg[1][1]:
                level |= between
            else:
                upright |= between & _COLUMN << leg[0][0] + PITCH
        return level, upright

    def runs_along(self, bits: tuple[int, int]) -> int:
        """The points at which it runs with, and not across, the routes that have these bits."""
        return self.bits[0] & bits[0] | self.bits[1] & bits[1]

    @cached_property
    def cost(self) -> float:
        bends = len(self.corners) - 2
        length = sum(_distance(*leg) for leg in pairwise(self.corners)) / PITCH
        return 0.5 * bends + 0.3 * length + (0 if self._is_usual else 2.5)

    @property
    def _is_usual(self) -> bool:
        """Whether a program that routes connectors by itself, as LibreOffice does, would choose the same way."""
        if len(self.corners) != 4:
            return len(self.corners) < 4
        start, bend, second_bend, end = self.corners
        first, last = _distance(start, bend), _distance(second_bend, end)
        return first == last if heading(start, bend) == heading(second_bend, end) else min(first, last) == 1


def heading(start: Spot, end: Spot) -> Spot:
    return (end[0] > start[0]) - (end[0] < start[0]), (end[1] > start[1]) - (end[1] < start[1])


def turns_back(route: Route) -> bool:
    """Whether it has to go round one of its own boxes."""
    return len(route.corners) > 4 or (
        len(route.corners) == 4 and heading(*route.corners[:2]) != heading(*route.corners[-2:])
    )


@lru_cache(maxsize=512)
def routes_between(source: Spot, target: Spot, *, winding: bool) -> list[tuple[float, Route]]:
    """With their costs, the cheapest first: those with up to two bends, or the `winding` ones with three or four."""
    x, y = source[0] * PITCH, source[1] * PITCH
    forms = _forms((PITCH * (target[0] - source[0]), PITCH * (target[1] - source[1])), winding)
    return [(form.cost, Route(tuple((x + across, y + down) for across, down in form.corners))) for form in forms]


def shared_ends(route: Route, others: Sequence[Route]) -> tuple[int, int] | None:
    """How many of its first and last points it shares with others, or None if a reader could not tell them apart.

    Routes may run together only from a common start or into a common end.
    """
    first = last = 0
    for other in others:
        if not (together := route.runs_along(other.bits)):
            continue
        head, tail = _common(route.spots, other.spots), _common(route.spots[::-1], other.spots[::-1])
        if together.bit_count() > head + tail:
            return None
        first, last = max(first, head), max(last, tail)
    return (first, last) if first + last <= len(route.spots) else None


@lru_cache(maxsize=256)
def _forms(end: Spot, winding: bool) -> list[Route]:
    """The routes from the origin. Those that start upright are mirror images of those that start level."""
    lines = _winding_lines if winding else _plain_lines
    mirrored = ([(x, y) for y, x in line] for line in lines((0, 0), (end[1], end[0])))
    corners = (_trimmed(line) for line in (*lines((0, 0), end), *mirrored) if _turns_at_each_corner(line))
    return sorted((Route(way) for way in dict.fromkeys(corners) if way[0] != way[-1]), key=lambda route: route.cost)


def _plain_lines(start: Spot, end: Spot) -> Iterator[list[Spot]]:
    (x, y), (end_x, end_y) = start, end
    if y == end_y:
        yield [start, end]
    yield [start, (end_x, y), end]
    for near, track in product((x, end_x), _TRACKS):
        yield [start, (near + track, y), (near + track, end_y), end]


def _winding_lines(start: Spot, end: Spot) -> Iterator[list[Spot]]:
    (x, y), (end_x, end_y) = start, end
    for out, track in product((2, -2), _TRACKS):
        yield [start, (x + out, y), (x + out, end_y + track), (end_x, end_y + track), end]
        for back in (2, -2):
            yield [start, (x + out, y), (x + out, y + track), (end_x + back, y + track), (end_x + back, end_y), end]


def _turns_at_each_corner(line: Sequence[Spot]) -> bool:
    return all(start != end for start, end in pairwise(line))


def _trimmed(line: Sequence[Spot]) -> tuple[Spot, ...]:
    """From the edges of the boxes, not their centres."""

    def edge(centre: Spot, corner: Spot) -> Spot:
        across, down = heading(centre, corner)
        return centre[0] + across, centre[1] + down

    return edge(line[0], line[1]), *line[1:-1], edge(line[-1], line[-2])


def _distance(start: Spot, end: Spot) -> int:
    return abs(end[0] - start[0]) + abs(end[1] - start[1])


def _common(one: Sequence[Spot], other: Sequence[Spot]) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
