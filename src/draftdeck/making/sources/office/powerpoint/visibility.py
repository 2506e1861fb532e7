"""What can be seen of a slide: not what is beside it, under something else, or in the colour of its ground."""

from collections.abc import Iterator
from typing import NamedTuple

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.colours import PictureColours, Theme, fill_in
from draftdeck.making.sources.office.crops import crop_further
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.powerpoint.geometry import POINT, Nearby, ShapeBounds, around
from draftdeck.making.sources.office.powerpoint.shapes import SourceLayout, SourceShape, leaves, without
from draftdeck.making.sources.office.powerpoint.slide_tables import TableStyles, cells_of
from draftdeck.making.sources.office.powerpoint.text_places import text_places
from draftdeck.making.sources.office.shape_text import seen_on
from draftdeck.making.sources.office.xml import Element, find, integer, is_set, name_of
from draftdeck.making.sources.unseen import ANY_COLOUR, CLEAR, LEFT_OUT, UNKNOWN, WHITE, Paint, is_opaque, over
from draftdeck.messages import Notice

# The share on each side of a shape's box that its outline may leave unpainted.
_MARGINS = {
    **dict.fromkeys(("rect", "roundRect", "flowChartProcess", "flowChartAlternateProcess", "snip1Rect"), 0.0),
    **dict.fromkeys(("ellipse", "homePlate", "chevron", "hexagon", "octagon", "flowChartTerminator"), 0.15),
}
# Where text stands is only estimated, so its outer tenth does not count.
_DOUBT = 0.1
_THICK_LINE = 6 * POINT


class _Layer(NamedTuple):
    order: int
    box: ShapeBounds
    solid: ShapeBounds | None
    """The part that is surely painted, all the time."""
    paint: Paint
    picture: tuple[Element, OfficePart] | None = None
    is_bare: bool = False
    """A patch of colour that says nothing itself."""


class Visibility:
    """Of one deck's slides."""

    def __init__(self, deck: OfficePart, collector: Collector) -> None:
        size = find(deck.xml, "sldSz")
        self.page = ShapeBounds(0, 0, integer(size, "cx", 10**9), integer(size, "cy", 10**9))
        self._collector = collector
        self._pictures = PictureColours()
        self._table_styles = TableStyles(deck.related("tableStyles"))
        self._artwork: dict[tuple[str, Theme], list[_Layer]] = {}

    def seen(self, slide: OfficePart, layout: SourceLayout) -> list[SourceShape]:
        """The slide's shapes, with only the text and the cells that show."""
        theme = layout.theme_of(slide)
        shapes = list(layout.shapes(slide.xml, theme, self._collector.pause))
        painted = list(leaves(shapes))
        layers = [self._background(slide, layout, theme), *self._inherited(slide, layout, theme)]
        moving = {target.get("spid", "") for target in slide.xml.iter("{*}spTgt")}
        for order, shape in enumerate(painted):
            layer = _layer(shape, order, slide, theme, layers[0].paint)
            if layer and moving and _moves(shape.element, moving):
                layer = layer._replace(solid=None)
            layers += filter(None, [layer])
        nearby = Nearby((layer.box, layer) for layer in layers)
        gone = set()
        for order, shape in enumerate(painted):
            self._collector.pause()
            if not self._shows(shape, order, nearby, theme, is_moving=bool(moving) and _moves(shape.element, moving)):
                gone.add(shape)
        return without(shapes, gone)

    def _shows(self, shape: SourceShape, order: int, nearby: Nearby[_Layer], theme: Theme, *, is_moving: bool) -> bool:
        """Also takes from the shape what does not show."""
        table = find(shape.element, ".//tbl") if shape.kind == "graphicFrame" else None
        has_content = bool(shape.lines) or shape.kind in ("pic", "graphicFrame")
        ground = ANY_COLOUR
        if (box := shape.box) and not is_moving:
            places = text_places(shape, box)
            block = around(places or [box])
            if not around([block, box]).overlaps(self.page) or not block.grown(1, 1).inner(_DOUBT).overlaps(self.page):
                if has_content:
                    self._collector.warn(
                        Notice("what lies beside a slide was left out. Move it onto the slide to use it.")
                    )
                shape.lines = []
                return not has_content and box.overlaps(self.page)
            if not has_content:
                return True
            layers = nearby.touching(around([block, box]))
            above = [layer for layer in layers if layer.order > order]
            if self._is_covered(block, above):
                self._collector.warn(LEFT_OUT)
                return False
            # A line that is blacked out, among others that show.
            patches = [layer for layer in above if layer.is_bare and layer.box.area < box.area]
            if shape.kind == "pic":
                return self._shows_picture(shape, box, patches)
            shape.lines = [
                line._replace(inks=(CLEAR,) * len(line.inks)) if self._is_covered(place, patches) else line
                for line, place in zip(shape.lines, places, strict=True)
            ]
            if shape.lines or table is not None:
                ground = self._ground(block, box, [layer for layer in layers if layer.order < order + (table is None)])
        had_lines = bool(shape.lines)
        shape.lines = seen_on(ground, shape.lines, self._collector.warn)
        if table is not None:
            shape.cells = cells_of(table, ground, theme, self._table_styles, self._collector)
        return bool(shape.lines) or not had_lines or theme.fill(shape.fill) != CLEAR

    def _shows_picture(self, shape: SourceShape, box: ShapeBounds, patches: list[_Layer]) -> bool:
        """Not if a part of it is blacked out. What hangs over the slide's edge is cropped."""
        if any(patch.solid and box.holds(patch.solid.inner(_DOUBT)) and is_opaque(patch.paint) for patch in patches):
            self._collector.warn(Notice("a picture that is partly covered was left out. Crop it to keep it."))
            return False
        fill, frame = find(shape.element, "blipFill"), shape.frame
        if (
            fill is not None
            and box.area
            and frame
            and frame.is_level
            and frame.corners[0] == complex(box.left, box.top)
        ):
            across, down = (box.right - self.page.right) / box.width, (box.bottom - self.page.bottom) / box.height
            crop_further(fill, (-box.left / box.width, -box.top / box.height, across, down))
        return True

    def _is_covered(self, place: ShapeBounds, layers: list[_Layer]) -> bool:
        core = place.inner(_DOUBT)
        return any(layer.solid and layer.solid.holds(core) and is_opaque(self._paint(layer, place)) for layer in layers)

    def _ground(self, block: ShapeBounds, box: ShapeBounds, layers: list[_Layer]) -> Paint:
        """Every colour that may be behind a block of text in that box."""
        slack = block.height / 2 + 20 * POINT
        reach = around(
            [block, box._replace(top=max(box.top, block.top - slack), bottom=min(box.bottom, block.bottom + slack))]
        )
        ground = WHITE
        for layer in layers:
            if layer.solid and layer.solid.holds(block.inner(_DOUBT)):
                ground = over(self._paint(layer, reach), ground)
            elif layer.box.overlaps(reach.inner(_DOUBT)):
                ground = over(layer.paint | CLEAR, ground)
        return ground

    def _paint(self, layer: _Layer, place: ShapeBounds) -> Paint:
        box = layer.box
        if not layer.picture or not box.area:
            return layer.paint
        left, right = ((edge - box.left) / box.width for edge in (place.left, place.right))
        top, bottom = ((edge - box.top) / box.height for edge in (place.top, place.bottom))
        return self._pictures.within(*layer.picture, (left, top, right, bottom))

    def _background(self, slide: OfficePart, layout: SourceLayout, theme: Theme) -> _Layer:
        everywhere = self.page.grown(self.page.width, self.page.height)
        for part in filter(None, (slide, layout.part, layout.master)):
            if (background := find(part.xml, "cSld/bg")) is not None:
                fill = find(background, "bgRef") if find(background, "bgPr") is None else fill_in(background[0])
                is_picture = fill is not None and name_of(fill) == "blipFill"
                return _Layer(
                    -1,
                    self.page,
                    everywhere,
                    theme.fill(fill),
                    (fill, part) if fill is not None and is_picture else None,
                )
        return _Layer(-1, self.page, everywhere, WHITE | theme.named("bg1"))

    def _inherited(self, slide: OfficePart, layout: SourceLayout, theme: Theme) -> list[_Layer]:
        """The artwork of the master and the layout."""
        layers: list[_Layer] = []
        for part, user in ((layout.part, slide), (layout.master, layout.part)):
            if not part or not user or user.xml.get("showMasterSp") in ("0", "false"):
                break
            if (part.path, theme) not in self._artwork:
                shapes = leaves(SourceLayout(None).shapes(part.xml, theme, self._collector.pause))
                found = (_layer(shape, -1, part, theme, UNKNOWN) for shape in shapes if not shape.role)
                self._artwork[part.path, theme] = list(filter(None, found))
            layers = self._artwork[part.path, theme] + layers
        return layers


def _layer(shape: SourceShape, order: int, part: OfficePart, theme: Theme, background: Paint) -> _Layer | None:
    if not shape.box or not shape.frame:
        return None
    if shape.kind == "graphicFrame":
        return _Layer(order, shape.box, None, UNKNOWN)
    paint = background if is_set(shape.element, "useBgFill") else theme.fill(shape.fill)
    if paint == CLEAR or shape.kind == "cxnSp" or min(shape.box.width, shape.box.height) < 2 * POINT:
        width = shape.line_points * POINT
        is_band = width >= _THICK_LINE and find(shape.element, "spPr/ln/noFill") is None
        return _Layer(order, shape.box.grown(width / 2, width / 2), None, UNKNOWN) if is_band else None
    margin = _MARGINS.get(shape.outline) if shape.frame.fills_box else None
    solid = None if margin is None else shape.box.inner(margin)
    if shape.fill is not None and name_of(shape.fill) == "blipFill":
        is_as_stored = shape.frame.corners[0] == complex(shape.box.left, shape.box.top) and shape.frame.is_level
        return _Layer(order, shape.box, solid, paint, (shape.fill, part) if is_as_stored else None)
    return _Layer(order, shape.box, solid, paint, is_bare=not shape.lines)


def _moves(element: Element, moving: set[str]) -> bool:
    """An animation brings a shape in or takes it away, alone or with its group."""
    names: Iterator[Element | None] = (find(each, "*/cNvPr") for each in (element, *element.iterancestors("{*}grpSp")))
    return any(name is not None and name.get("id") in moving for name in names)
