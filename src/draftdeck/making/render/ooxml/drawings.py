"""Reads what is drawn on a master, a layout or a slide, apart from its placeholders."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

from pptx.opc.package import Part

from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import Decoration
from draftdeck.making.render.ooxml.markup import EMU_PER_POINT, Element, find, first, tag_of
from draftdeck.making.render.ooxml.outlines import outline_of
from draftdeck.making.render.ooxml.package import root_of
from draftdeck.making.render.ooxml.palette import ThemeColours
from draftdeck.making.render.paints import Fill, Paint, ShapeTransform

FRAME = "(p:spPr/a:xfrm|p:grpSpPr/a:xfrm|p:xfrm)[a:off and a:ext]"
_IS_FILL = "self::a:noFill or self::a:solidFill or self::a:gradFill or self::a:blipFill or self::a:pattFill"
FILL = f"p:blipFill|p:spPr/*[{_IS_FILL}]"
_GROUP_FILL = f"self::*[p:spPr/a:grpFill]/ancestor::p:grpSp[p:grpSpPr/*[{_IS_FILL}]][1]/p:grpSpPr/*[{_IS_FILL}]"
_BACKGROUND = f"p:cSld/p:bg/p:bgRef|p:cSld/p:bg/p:bgPr/*[{_IS_FILL}]"
_VISIBLE = "(*|*/*[local-name()='Fallback']/*)[not(*/p:nvPr/p:ph or */p:cNvPr[@hidden='1' or @hidden='true'])]"
_UNMOVED = ShapeTransform(0, 1, 1j)
# A glow or wash this faint is no obstacle.
_FAINT = 0.2


@dataclass(frozen=True, eq=False)
class Artwork:
    """One shape, picture or line, taken out of its group."""

    element: Element
    box: Box
    paints: tuple[Paint, ...]
    text: str
    is_object: bool
    """Whether it is a table, a chart or the like."""

    @property
    def decoration(self) -> Decoration | None:
        if not (self.text or self.is_object or any(paint.fill.opacity >= _FAINT for paint in self.paints)):
            return None
        return Decoration(self.box, self.text, bool(find(self.element, ".//a:fld[@type='slidenum']")))


def background_of(part: Part, palette: ThemeColours) -> Fill | None:
    return palette.fill(first([root_of(part)], _BACKGROUND), part)


def drawings_of(part: Part, palette: ThemeColours, page: Box) -> list[Artwork]:
    """Those that show on the slide, back to front."""
    drawings = []
    for shape, frame in _leaves(find(root_of(part), "p:cSld/p:spTree")[0], _UNMOVED):
        if (box := frame.box).inset(-1, -1, -1, -1).shared(page).area:
            text = " ".join("".join(find(line, ".//a:t/text()")) for line in find(shape, ".//a:p")).strip()
            paints = tuple(_paints(shape, frame, part, palette))
            drawings.append(Artwork(shape, box, paints, text, tag_of(shape) == "graphicFrame"))
    return drawings


def frame_of(element: Element) -> ShapeTransform:
    """From an `xfrm` element."""
    corner, size = _point(element, "a:off/@x", "a:off/@y"), _point(element, "a:ext/@cx", "a:ext/@cy")
    turn = cmath.rect(1, math.radians(int(element.get("rot", "0")) / 60000))
    flip_x, flip_y = (-1 if element.get(key) in ("1", "true") else 1 for key in ("flipH", "flipV"))
    across, down = size.real * flip_x * turn, size.imag * 1j * flip_y * turn
    return ShapeTransform(corner + (size - across - down) / 2, across, down)


def _point(element: Element, x: str, y: str) -> complex:
    return complex(int(first([element], x, 0)), int(first([element], y, 0))) / EMU_PER_POINT


def _leaves(tree: Element, space: ShapeTransform) -> Iterator[tuple[Element, ShapeTransform]]:
    """`space` takes a point of the tree's own coordinates to the slide."""
    for shape in find(tree, _VISIBLE):
        if (element := first([shape], FRAME)) is None:
            continue
        own = frame_of(element)
        origin = space.at(own.origin)
        frame = ShapeTransform(origin, space.at(own.at(1)) - origin, space.at(own.at(1j)) - origin)
        if tag_of(shape) != "grpSp":
            yield shape, frame
            continue
        corner, size = _point(element, "a:chOff/@x", "a:chOff/@y"), _point(element, "a:chExt/@cx", "a:chExt/@cy")
        across, down = frame.across / size.real if size.real else 1, frame.down / size.imag if size.imag else 1j
        yield from _leaves(shape, ShapeTransform(origin - corner.real * across - corner.imag * down, across, down))


def _paints(shape: Element, frame: ShapeTransform, part: Part, palette: ThemeColours) -> Iterator[Paint]:
    outline = outline_of(shape, abs(frame.across), abs(frame.down))
    area = next((found for path in (FILL, _GROUP_FILL, "p:style/a:fillRef") for found in find(shape, path)), None)
    is_line = tag_of(shape) == "cxnSp" or (outline and len(outline[0]) == 2)
    if not is_line and (fill := palette.fill(area, part)):
        yield Paint(frame, fill, outline)
    if (line := first([shape], f"p:spPr/a:ln/*[{_IS_FILL}]")) is not None:
        stroke = palette.fill(line, part)
    else:
        stroke = next((Fill(*palette.colour(found)) for found in find(shape, "p:style/a:lnRef[@idx>0]")), None)
    if stroke and outline:
        width = int(first([shape], "p:spPr/a:ln/@w", 0)) / EMU_PER_POINT
        yield Paint(frame, Fill(stroke.colour, stroke.opacity), outline, max(width, 0.75))
