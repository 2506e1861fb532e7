"""Reads the boxes and connectors of a saved slide, and follows each connector as the presets' formulas draw it."""

from dataclasses import dataclass
from itertools import combinations, pairwise

from tests.support.rendered import POINT, edges_of, squeezed


@dataclass
class Joined:
    source: object
    target: object
    points: list
    sites: tuple

    @property
    def names(self):
        return squeezed(self.source.text), squeezed(self.target.text)


def named(slide, *names):
    return [shape for shape in slide.shapes if shape.name.startswith(names)]


def connectors_of(slide):
    shapes = {str(shape.shape_id): shape for shape in slide.shapes}
    found = []
    for shape in named(slide, "Connector"):
        start, end = shape.element.xpath(".//a:stCxn | .//a:endCxn")
        sites = int(start.get("idx")), int(end.get("idx"))
        found.append(Joined(shapes[start.get("id")], shapes[end.get("id")], _path(shape), sites))
    return found


def assert_well_joined(slide):
    """Every connector runs from site to site, level or upright, and through no shape; and no two shapes overlap."""
    boxes = [edges_of(shape) for shape in slide.shapes if shape.has_text_frame]
    for one, other in combinations(boxes, 2):
        assert not _meet(one, other)
    for joined in connectors_of(slide):
        for shape, site, point in zip(
            (joined.source, joined.target), joined.sites, joined.points[:: len(joined.points) - 1], strict=True
        ):
            left, top, right, bottom = edges_of(shape)
            x, y = (left + right) / 2, (top + bottom) / 2
            wanted = [(x, top), (left, y), (x, bottom), (right, y)][site]
            assert abs(point[0] - wanted[0]) + abs(point[1] - wanted[1]) < 0.2
        for (x1, y1), (x2, y2) in pairwise(joined.points):
            assert min(abs(x1 - x2), abs(y1 - y2)) < 0.01
            assert min(x1, y1, x2, y2) > 0
            assert not any(_meet((min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)), box) for box in boxes)


def _meet(one, other):
    return all(one[side] < other[side + 2] - 0.2 and other[side] < one[side + 2] - 0.2 for side in (0, 1))


def _path(shape):
    (frame,), (preset,) = shape.element.xpath(".//a:xfrm"), shape.element.xpath(".//a:prstGeom/@prst")
    shares = [int(formula.split()[1]) / 100_000 for formula in shape.element.xpath(".//a:gd/@fmla")]
    x1, y2, x3 = [*shares, 0, 0, 0][:3]
    bends = {
        "straightConnector1": [],
        "bentConnector2": [(1, 0)],
        "bentConnector3": [(x1, 0), (x1, 1)],
        "bentConnector4": [(x1, 0), (x1, y2), (1, y2)],
        "bentConnector5": [(x1, 0), (x1, y2), (x3, y2), (x3, 1)],
    }[preset]
    middle = complex(shape.left + shape.width / 2, shape.top + shape.height / 2)
    across, down = (-1 if frame.get(flip) else 1 for flip in ("flipH", "flipV"))
    turn = 1j ** (int(frame.get("rot", 0)) // 5_400_000)
    offsets = (
        complex((x - 0.5) * shape.width * across, (y - 0.5) * shape.height * down) for x, y in [(0, 0), *bends, (1, 1)]
    )
    return [(point.real, point.imag) for offset in offsets for point in [(middle + offset * turn) / POINT]]
