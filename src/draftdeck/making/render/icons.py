"""Lucide's icons as DrawingML outlines, so that they are shapes in the theme's colours and not pictures."""

import io
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any
from zipfile import ZipFile

import lucide

CREDIT = "Lucide, ISC licence"
STAND_IN = "circle-dot"
GRID, STROKE = 24, 1.75
"""Lucide draws on a square of this side. Its own stroke of 2 looks heavy at the size of a slide."""
_PRECISION = 1000


def is_icon(name: str) -> bool:
    return name in _names()


@lru_cache(maxsize=256)
def icon_geometry(name: str) -> str:
    """The `a:custGeom` of an icon that exists."""
    import svgelements  # a deck with no icon need not wait for it

    drawing = svgelements.SVG.parse(io.BytesIO(_archive().read(f"{name}.svg")))
    side = GRID * _PRECISION
    steps: list[str] = []
    for shape in (element for element in drawing.elements() if isinstance(element, svgelements.Shape)):
        path = svgelements.Path(shape)
        path.approximate_arcs_with_cubics()
        steps += _steps(path)
    # The few filled parts are dots, which their stroke covers.
    path_xml = f'<a:path w="{side}" h="{side}" fill="none">{"".join(steps)}</a:path>'
    return f'<a:custGeom><a:avLst/><a:rect l="0" t="0" r="r" b="b"/><a:pathLst>{path_xml}</a:pathLst></a:custGeom>'


def _steps(path: Any) -> Iterator[str]:
    commands = {
        "Move": ("moveTo", ["end"]),
        "Line": ("lnTo", ["end"]),
        "Close": ("close", []),
        "QuadraticBezier": ("quadBezTo", ["control", "end"]),
        "CubicBezier": ("cubicBezTo", ["control1", "control2", "end"]),
    }
    for segment in path:
        tag, names = commands[type(segment).__name__]
        points = (getattr(segment, name) for name in names)
        xml = "".join(f'<a:pt x="{round(at.x * _PRECISION)}" y="{round(at.y * _PRECISION)}"/>' for at in points)
        yield f"<a:{tag}>{xml}</a:{tag}>"


@cache
def _archive() -> ZipFile:
    return ZipFile(io.BytesIO(files(lucide).joinpath("lucide.zip").read_bytes()))


@cache
def _names() -> frozenset[str]:
    return frozenset(name.removesuffix(".svg") for name in _archive().namelist())
