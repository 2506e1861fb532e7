"""The outline of a shape, from its preset or its own path."""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise

from draftdeck.making.render.ooxml.markup import Element, find, first, tag_of
from draftdeck.making.render.paints import SQUARE, Polygon

_CIRCLE = tuple(0.5 + 0.5j + cmath.rect(0.5, math.tau * step / 32) for step in range(32))
_CURVE_STEPS = 6
_MOST_STEPS = 2000


def outline_of(shape: Element, width: float, height: float) -> tuple[Polygon, ...] | None:
    """Closed polygons end where they start. None for a shape that we do not know."""
    if paths := find(shape, "p:spPr/a:custGeom/a:pathLst/a:path"):
        try:
            return tuple(polygon for path in paths for polygon in _traced(path, shape) if len(polygon) > 1) or None
        except (ValueError, ZeroDivisionError):
            # Its points are formulas.
            return None
    preset = first([shape], "p:spPr/a:prstGeom/@prst", "rect")
    if preset in ("line", "straightConnector1"):
        return ((0, 1 + 1j),)
    handle = first([shape], "p:spPr/a:prstGeom/a:avLst/a:gd/@fmla", "").removeprefix("val ")
    corners = _preset(
        preset, int(handle) / 100000 if handle.isdigit() else None, min(1, height / width) if width else 1
    )
    return ((*corners, corners[0]),) if corners else None


def _preset(preset: str, handle: float | None, short_side: float) -> Polygon | None:
    """`short_side` is a share of the width, and is what most handles are measured in."""

    def slant(default: float) -> float:
        return min(1, short_side * (default if handle is None else handle))

    quarter, half = slant(0.25), slant(0.5)
    known: dict[str, Polygon] = {
        "ellipse": _CIRCLE,
        "triangle": (0.5 if handle is None else handle, 1 + 1j, 1j),
        "rtTriangle": (0, 1 + 1j, 1j),
        "diamond": (0.5, 1 + 0.5j, 0.5 + 1j, 0.5j),
        "parallelogram": (quarter, 1, 1 - quarter + 1j, 1j),
        "trapezoid": (quarter, 1 - quarter, 1 + 1j, 1j),
        "hexagon": (quarter, 1 - quarter, 1 + 0.5j, 1 - quarter + 1j, quarter + 1j, 0.5j),
        "homePlate": (0, 1 - half, 1 + 0.5j, 1 - half + 1j, 1j),
        "chevron": (0, 1 - half, 1 + 0.5j, 1 - half + 1j, 1j, half + 0.5j),
    }
    if preset in ("frame", "donut"):
        ring = (*SQUARE, 0) if preset == "frame" else (*_CIRCLE, _CIRCLE[0])
        thickness = handle or 0.125
        across, down = 1 - 2 * short_side * thickness, 1 - 2 * thickness
        return (*ring, *(complex(0.5 + (at.real - 0.5) * across, 0.5 + (at.imag - 0.5) * down) for at in ring))
    return SQUARE if "rect" in preset.lower() or preset == "flowChartProcess" else known.get(preset)


def _traced(path: Element, shape: Element) -> Iterator[Polygon]:
    width, height = (
        int(path.get(key) or first([shape], f"p:spPr/a:xfrm/a:ext/@c{axis}", 0)) for key, axis in ("wx", "hy")
    )
    points: list[complex] = []
    for step in find(path, "*")[:_MOST_STEPS]:
        given = [complex(int(at.get("x", "")) / width, int(at.get("y", "")) / height) for at in find(step, "a:pt")]
        if tag_of(step) == "moveTo" or not points:
            yield tuple(points)
            points = given
        elif tag_of(step) == "close":
            points.append(points[0])
        elif tag_of(step) == "arcTo":
            points += _arc(points[-1], step, width, height)
        elif len(given) > 1:
            points += [_on_curve([points[-1], *given], part / _CURVE_STEPS) for part in range(1, _CURVE_STEPS + 1)]
        else:
            points += given
    yield tuple(points)


def _on_curve(controls: list[complex], share: float) -> complex:
    while len(controls) > 1:
        controls = [one + (other - one) * share for one, other in pairwise(controls)]
    return controls[0]


def _arc(start: complex, step: Element, width: int, height: int) -> list[complex]:
    across, down, begin, swing = (int(step.get(key, "")) for key in ("wR", "hR", "stAng", "swAng"))
    angles = (math.radians((begin + swing * part / _CURVE_STEPS) / 60000) for part in range(_CURVE_STEPS + 1))
    offsets = [complex(math.cos(angle) * across / width, math.sin(angle) * down / height) for angle in angles]
    return [start - offsets[0] + offset for offset in offsets[1:]]
