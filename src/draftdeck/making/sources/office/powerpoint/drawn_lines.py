"""The lines and arrows of a drawing: where they run, and which way they point."""

from itertools import pairwise
from typing import NamedTuple

from draftdeck.making.sources.office.powerpoint.geometry import ShapeBounds, around, at_point
from draftdeck.making.sources.office.powerpoint.shapes import SourceShape
from draftdeck.making.sources.office.xml import attribute, find, find_all, integer, name_of

# From tail to tip, within the shape's own square.
_BLOCK_ARROWS = {
    **dict.fromkeys(
        ("rightArrow", "notchedRightArrow", "stripedRightArrow", "leftRightArrow", "chevron"), (0.5j, 1 + 0.5j)
    ),
    **dict.fromkeys(("downArrow", "upDownArrow", "flowChartMerge"), (0.5, 0.5 + 1j)),
    **dict.fromkeys(("upArrow", "triangle", "flowChartExtract"), (0.5 + 1j, 0.5)),
    "leftArrow": (1 + 0.5j, 0.5j),
}
_MOST_CORNERS = 12


class DrawnLine(NamedTuple):
    shape: SourceShape
    path: list[complex]
    heads: tuple[bool, bool]
    """Whether its start and its end are arrowheads."""
    glued: tuple[str, str] = ("", "")
    """The ids of the shapes that its start and its end are fixed to."""
    is_block: bool = False

    @property
    def ends(self) -> tuple[complex, complex]:
        return self.path[0], self.path[-1]

    @property
    def box(self) -> ShapeBounds:
        return around(map(at_point, self.path))

    def distance(self, point: complex) -> float:
        return min(abs(point - _nearest(point, start, end)) for start, end in pairwise(self.path))


def drawn_line(shape: SourceShape) -> DrawnLine | None:
    """None unless the shape is a connector, a line or an arrow."""
    if not shape.frame or shape.kind not in ("sp", "cxnSp"):
        return None
    corner, right, _, below = shape.frame.corners
    is_block = shape.outline in _BLOCK_ARROWS
    route = list(_BLOCK_ARROWS[shape.outline]) if is_block else _route(shape)
    path = [corner + (right - corner) * point.real + (below - corner) * point.imag for point in route]
    stroke = find(shape.element, "spPr/ln")
    if len(path) < 2 or (not is_block and find(stroke, "noFill") is not None):
        return None
    if is_block:
        return DrawnLine(shape, path, (shape.outline in ("leftRightArrow", "upDownArrow"), True), is_block=True)
    start, end = (
        attribute(find(stroke, end), "type") in ("triangle", "arrow", "stealth") for end in ("headEnd", "tailEnd")
    )
    first, last = (attribute(find(shape.element, f"*/cNvCxnSpPr/{end}"), "id") for end in ("stCxn", "endCxn"))
    return DrawnLine(shape, path, (start, end), (first, last))


def _route(shape: SourceShape) -> list[complex]:
    outline = shape.outline
    guides = [
        attribute(guide, "fmla").removeprefix("val ") for guide in find_all(shape.element, "spPr/prstGeom/avLst/gd")
    ]
    bends = [
        int(guide) / 100_000 if guide.removeprefix("-").isdecimal() and len(guide) < 10 else 0.5 for guide in guides
    ]
    across, down, last, *_ = (*bends, 0.5, 0.5, 0.5)
    if outline.startswith(("bentConnector", "curvedConnector")):
        routes: dict[str, list[complex]] = {
            "2": [1],
            "3": [across, across + 1j],
            "4": [across, complex(across, down), complex(1, down)],
            "5": [across, complex(across, down), complex(last, down), last + 1j],
        }
        return [0, *routes.get(outline[-1], ()), 1 + 1j]
    if not outline:
        return _freeform(shape)
    return [0, 1 + 1j] if shape.kind == "cxnSp" or outline in ("line", "straightConnector1") else []


def _freeform(shape: SourceShape) -> list[complex]:
    """The corners of one open stroke."""
    paths = list(find_all(shape.element, "spPr/custGeom/pathLst/path"))
    steps = list(paths[0]) if len(paths) == 1 else []
    if not 1 < len(steps) <= _MOST_CORNERS or any(name_of(step) not in ("lnTo", "cubicBezTo") for step in steps[1:]):
        return []
    width, height = integer(paths[0], "w") or 1, integer(paths[0], "h") or 1
    points = [complex(integer(step[-1], "x") / width, integer(step[-1], "y") / height) for step in steps if len(step)]
    return points if points and points[0] != points[-1] else []


def _nearest(point: complex, start: complex, end: complex) -> complex:
    along = ((point - start) / (end - start)).real if end != start else 0
    return start + (end - start) * min(max(along, 0), 1)
