"""The lines, shapes and pictures of a page, and the order in which they and its text are painted."""

import math
from collections.abc import Iterator
from ctypes import addressof, c_float, c_int, c_uint
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, raw

from draftdeck.making.sources.pdf.page import PdfBox, Rule

type Handle = Any
"""A pointer to one of PDFium's objects."""
type Rgba = tuple[int, int, int, int]
type _Point = tuple[float, float]

_MOST_SEGMENTS = 60_000
_MOST_RULES = 1_500
_DEEPEST_FORM = 15
_JOIN_POINTS = 2.0
_THIN_POINTS = 3.0
_SMALL_POINTS = 20


class Painted(NamedTuple):
    """One object. `matrix` leads from the form that holds it to the displayed page."""

    handle: Handle
    order: int
    matrix: PdfMatrix

    @property
    def box(self) -> PdfBox:
        edges = c_float(), c_float(), c_float(), c_float()
        raw.FPDFPageObj_GetBounds(self.handle, *edges)
        return PdfBox(*self.matrix.on_rect(*(edge.value for edge in edges)))

    @property
    def own_matrix(self) -> PdfMatrix:
        placed = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(self.handle, placed)
        return PdfMatrix.from_raw(placed).multiply(self.matrix)

    def colour(self, *, of_stroke: bool = False) -> Rgba:
        red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
        ask = raw.FPDFPageObj_GetStrokeColor if of_stroke else raw.FPDFPageObj_GetFillColor
        ask(self.handle, red, green, blue, alpha)
        return red.value, green.value, blue.value, alpha.value

    def clipped(self, box: PdfBox) -> PdfBox:
        """The part of a box that the object's clipping paths let through. Nothing has a negative width or height."""
        clip = raw.FPDFPageObj_GetClipPath(self.handle)
        for path in range(min(raw.FPDFClipPath_CountPaths(clip), 8)):
            count = raw.FPDFClipPath_CountPathSegments(clip, path)
            if 0 < count < 40:
                segments = (raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in range(count))
                left, top, right, bottom = _bounds([_point(segment, self.matrix) for segment in segments])
                box = PdfBox(max(box.left, left), max(box.top, top), min(box.right, right), min(box.bottom, bottom))
        return box


class Backdrop(NamedTuple):
    """A painted surface. It has a colour only if it is a plain, opaque rectangle."""

    order: int
    box: PdfBox
    colour: Rgba | None = None
    is_picture: bool = False


class SmallPath(NamedTuple):
    """A path no larger than a letter: perhaps a check box, its tick, or a bullet."""

    box: PdfBox
    is_hollow: bool
    is_coloured: bool
    has_corners: bool
    """It has level and upright sides."""
    has_slant: bool
    is_curved: bool


@dataclass
class Graphics:
    horizontals: set[Rule] = field(default_factory=set)
    verticals: set[Rule] = field(default_factory=set)
    areas: list[Backdrop] = field(default_factory=list)
    shapes: list[SmallPath] = field(default_factory=list)
    pictures: list[Painted] = field(default_factory=list)
    texts: dict[int, Painted] = field(default_factory=dict)
    """By the address of the text object."""
    segments: int = 0


def read_graphics(page: PdfPage, to_display: PdfMatrix) -> Graphics:
    graphics = Graphics()
    handles = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
    for order, (kind, handle, matrix) in enumerate(_objects(handles, to_display, 0)):
        painted = Painted(handle, order, matrix)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            graphics.texts[addressof(handle.contents)] = painted
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(painted, graphics)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            _add_picture(painted, graphics)
        else:
            graphics.areas.append(Backdrop(order, painted.box))
    return graphics


def joined(pieces: set[Rule]) -> list[Rule]:
    """Borders are drawn cell by cell, and a thick one has two edges. Of a drawing's many lines, the longest stay."""
    aligned, at = [], -math.inf
    for piece in sorted(pieces):
        at = at if piece.at - at <= _JOIN_POINTS else piece.at
        aligned.append(Rule(at, piece.start, piece.end))
    rules: list[Rule] = []
    for piece in sorted(aligned):
        if rules and rules[-1].at == piece.at and piece.start <= rules[-1].end + 2 * _JOIN_POINTS:
            rules[-1] = rules[-1]._replace(end=max(rules[-1].end, piece.end))
        else:
            rules.append(piece)
    return sorted(sorted(rules, key=lambda rule: rule.start - rule.end)[:_MOST_RULES])


def _objects(handles: Iterator[Handle], matrix: PdfMatrix, depth: int) -> Iterator[tuple[int, Handle, PdfMatrix]]:
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield kind, handle, matrix
        elif depth < _DEEPEST_FORM:
            inner = [raw.FPDFFormObj_GetObject(handle, index) for index in range(raw.FPDFFormObj_CountObjects(handle))]
            yield from _objects(iter(inner), Painted(handle, 0, matrix).own_matrix, depth + 1)


def _add_picture(picture: Painted, graphics: Graphics) -> None:
    box = picture.box
    # Printer drivers draw a line as a picture that is one pixel thick.
    if min(box.width, box.height) < _THIN_POINTS:
        _add_edge((box.left, box.top), (box.right, box.top), graphics)
        _add_edge((box.left, box.top), (box.left, box.bottom), graphics)
    else:
        graphics.pictures.append(picture)
        graphics.areas.append(Backdrop(picture.order, picture.clipped(box), is_picture=True))


def _add_path(path: Painted, graphics: Graphics) -> None:
    """Stroked edges and thin filled shapes are rules. The edges of shading are not: Word shades line by line."""
    count = raw.FPDFPath_CountSegments(path.handle)
    if graphics.segments + count > _MOST_SEGMENTS:
        graphics.areas.append(Backdrop(path.order, path.box))
        return
    graphics.segments += count
    fill_mode, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path.handle, fill_mode, stroked)
    fill = path.colour() if fill_mode.value else (0, 0, 0, 0)
    is_stroked = bool(stroked.value and path.colour(of_stroke=True)[3])
    outlines = _outlines(path, count) if is_stroked or fill[3] else []
    for points, edges in outlines:
        box = _bounds(points)
        is_thin = _is_thin(points)
        is_curved = len(edges) < len(points) - 1
        slants = [min(abs(x0 - x1), abs(y0 - y1)) > 0.9 for (x0, y0), (x1, y1) in edges]
        if is_stroked or is_thin:
            for edge in edges:
                _add_edge(*edge, graphics)
        if fill[3] and not is_thin:
            is_plain = fill[3] == 255 and len(outlines) == 1 and len(points) < 6 and not (is_curved or any(slants))
            graphics.areas.append(Backdrop(path.order, path.clipped(box), fill if is_plain else None))
        if min(box.width, box.height) > 1.5 and max(box.width, box.height) < _SMALL_POINTS:
            is_ring = len(outlines) == 2 and not is_stroked
            is_hollow = is_ring or (is_stroked and (not fill[3] or min(fill[:3]) > 230))
            sides = sum(math.dist(*edge) > 1 and not slant for edge, slant in zip(edges, slants, strict=True))
            is_coloured = bool(fill[3]) and min(fill[:3]) < 200 and not (is_ring or is_thin)
            graphics.shapes.append(SmallPath(box, is_hollow, is_coloured, sides > 2, any(slants), is_curved))


def _outlines(path: Painted, count: int) -> list[tuple[list[_Point], list[tuple[_Point, _Point]]]]:
    """The points and the straight edges of each part of a path."""
    matrix = path.own_matrix
    outlines: list[tuple[list[_Point], list[tuple[_Point, _Point]]]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path.handle, index)
        kind, point = raw.FPDFPathSegment_GetType(segment), _point(segment, matrix)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append(([], []))
        elif kind == raw.FPDF_SEGMENT_LINETO:
            outlines[-1][1].append((outlines[-1][0][-1], point))
        outlines[-1][0].append(point)
    return outlines


def _point(segment: Handle, matrix: PdfMatrix) -> _Point:
    x, y = c_float(), c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    point: _Point = matrix.on_point(x.value, y.value)
    return point


def _bounds(points: list[_Point]) -> PdfBox:
    across, down = zip(*points, strict=True)
    return PdfBox(min(across), min(down), max(across), max(down))


def _is_thin(points: list[_Point]) -> bool:
    """Whether a filled shape is a line. Some programs draw two sides of a cell as one shape, like an L."""
    edges = list(pairwise([*points, points[0]]))
    area = abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges)) / 2
    return area <= _THIN_POINTS / 2 * sum(math.dist(*edge) for edge in edges)


def _add_edge(start: _Point, end: _Point, graphics: Graphics) -> None:
    (x0, y0), (x1, y1) = start, end
    if abs(y0 - y1) < 1 and abs(x0 - x1) > _THIN_POINTS:
        graphics.horizontals.add(Rule(y0, min(x0, x1), max(x0, x1)))
    elif abs(x0 - x1) < 1 and abs(y0 - y1) > _THIN_POINTS:
        graphics.verticals.add(Rule(x0, min(y0, y1), max(y0, y1)))
