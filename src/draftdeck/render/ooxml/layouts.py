"""Reads a template's layouts: their placeholders, decorations and colours."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.package import Package

from draftdeck.render.colours import Colour
from draftdeck.render.geometry import Box
from draftdeck.render.metrics import stretch_of
from draftdeck.render.model import CONTENT_KINDS, FOOTER_KINDS, TITLE_KINDS, Decoration, Layout, Slot
from draftdeck.render.ooxml import formats
from draftdeck.render.ooxml.markup import EMU_PER_POINT, Element, find, first, tag_of
from draftdeck.render.ooxml.package import listed, root_of
from draftdeck.render.ooxml.palette import Palette
from draftdeck.render.paints import BLACK, Paint, ground_at
from draftdeck.render.style import Style
from draftdeck.render.templates.area import free_area, main_slots
from draftdeck.render.templates.captions import with_captions

JAPANESE_FONT = "Yu Gothic"
PLACEHOLDERS = "p:cSld/p:spTree/*[*/p:nvPr/p:ph]"
_SCHEME = ("tx1", "bg1", "tx2", "bg2", *(f"accent{number}" for number in range(1, 7)), "hlink")
_FRAME = "(p:spPr/a:xfrm|p:grpSpPr/a:xfrm|p:xfrm)[a:off and a:ext]"
_EDGES = ("a:off/@x", "a:off/@y", "a:ext/@cx", "a:ext/@cy")
_CHILD_EDGES = ("a:chOff/@x", "a:chOff/@y", "a:chExt/@cx", "a:chExt/@cy")
_IS_FILL = "self::a:noFill or self::a:solidFill or self::a:gradFill or self::a:blipFill or self::a:pattFill"
_FILL = f"p:blipFill|p:spPr/*[{_IS_FILL}]"
_BACKGROUND = f"p:cSld/p:bg/p:bgRef|p:cSld/p:bg/p:bgPr/*[{_IS_FILL}]"
_LEVELS = 5
# A glow or wash this faint is no obstacle.
_FAINT = 0.2


def read_layouts(package: Package) -> list[Layout]:
    """Every layout, in the order that PowerPoint shows them."""
    main = package.presentation_part
    root = root_of(main)
    width, height = (int(first([root], f"p:sldSz/@{key}", size)) for key, size in (("cx", 9144000), ("cy", 6858000)))
    page = Box(0, 0, width / EMU_PER_POINT, height / EMU_PER_POINT)
    layouts: list[Layout] = []
    for master_part in listed(main, "p:sldMasterIdLst/*/@r:id"):
        master = _Master(master_part, page)
        for part in listed(master_part, "p:sldLayoutIdLst/*/@r:id"):
            layouts.append(master.layout(part, len(layouts) + 1))
    return layouts


def kind_of(shape: Element) -> str:
    return str(first([shape], "*/p:nvPr/p:ph/@type", "obj"))


class _Master:
    """A slide master, which reads its layouts."""

    def __init__(self, part: Part, page: Box) -> None:
        self.root = root_of(part)
        self._part, self._page = part, page
        self._theme_part = part.part_related_by(RELATIONSHIP_TYPE.THEME)
        self._theme = root_of(self._theme_part)
        self._holders = {kind_of(shape): shape for shape in reversed(find(self.root, PLACEHOLDERS))}

    def layout(self, part: Part, number: int) -> Layout:
        root, page = root_of(part), self._page
        colour_map = first([root, self.root], "p:clrMapOvr/a:overrideClrMapping|p:clrMap", {})
        palette = Palette.of(self._theme, self._theme_part, dict(colour_map.items()))
        owners = [(self.root, self._part), (root, part)]
        backgrounds = (palette.paint(first([owner], _BACKGROUND), page, source) for owner, source in owners)
        paints = [paint for paint in backgrounds if paint][-1:] or [Paint(page, palette.colours["bg1"])]
        decorations = []
        for owner, source in owners[root.get("showMasterSp") in ("0", "false") :]:
            for shape, box in _leaves(find(owner, "p:cSld/p:spTree")[0]):
                paint = palette.paint(first([shape], _FILL, first([shape], "p:style/a:fillRef")), box, source)
                if paint and paint.opacity < _FAINT:
                    paint = None
                if paint:
                    paints.append(paint if _fills_its_box(shape) else replace(paint, partial=True))
                text = "".join(find(shape, ".//a:t/text()")).strip()
                if paint or text or _shows(shape):
                    decorations.append(Decoration(box, bool(text), bool(find(shape, ".//a:fld[@type='slidenum']"))))
        slots = self._slots(find(root, PLACEHOLDERS), palette, paints, part)
        master_slots = self._slots(list(self._holders.values()), palette, paints, self._part)
        if stretch := _unused_width(page, master_slots, decorations, paints):
            slots, master_slots = ([_widened(slot, *stretch) for slot in found] for found in (slots, master_slots))
        title = next((slot for slot in slots if slot.kind in TITLE_KINDS), None)
        slots = with_captions(slots, title, page, math.sqrt(page.area / (960 * 540)))
        area = free_area(page, slots, decorations)
        return Layout(
            number=number,
            name=" ".join(first([root], "p:cSld/@name", "").split()),
            type=root.get("type", ""),
            part=str(part.partname),
            master=str(self._part.partname),
            page=page,
            slots=tuple(slots),
            master_slots=tuple(master_slots),
            decorations=tuple(decorations),
            area=area,
            style=self._style(palette, paints, area, [*main_slots(slots), *slots, *master_slots]),
            ground_at=partial(ground_at, paints),
        )

    def _style(self, palette: Palette, paints: list[Paint], area: Box, slots: list[Slot]) -> Style:
        marks = [paint.colour for paint in sorted(paints[1:], key=lambda paint: -paint.box.area) if not paint.picture]
        titles = [colour for slot in slots if slot.kind in TITLE_KINDS and (colour := slot.level().colour)]
        ink = next((slot.level().colour for slot in slots if slot.kind in CONTENT_KINDS), palette.colours["tx1"])
        fonts = find(self._theme, "//a:majorFont|//a:minorFont")
        has_japanese = fonts and all(any(find(font, "(a:ea|a:font[@script='Jpan'])/@typeface")) for font in fonts)
        return Style(
            ground=ground_at(paints, area if area.area else self._page, ink),
            scheme=tuple(Colour(name, palette.colours.get(name, BLACK)) for name in _SCHEME),
            scale=math.sqrt(self._page.area / (960 * 540)),
            stretch=stretch_of(formats.family_of(self._theme, "+mn-lt")),
            east_asian="" if has_japanese else JAPANESE_FONT,
            marks=tuple(dict.fromkeys([*marks, *titles])),
        )

    def _slots(self, shapes: list[Element], palette: Palette, paints: list[Paint], part: Part) -> list[Slot]:
        indexes = [first([shape], "*/p:nvPr/p:ph/@idx") for shape in shapes]
        uses = Counter(index or "0" for index in indexes)
        slots = []
        for shape, index in zip(shapes, indexes, strict=True):
            kind = kind_of(shape)
            family = "title" if kind in TITLE_KINDS else kind if kind in FOOTER_KINDS else "body"
            chain = [shape, *([self._holders[family]] if family in self._holders else [])]
            if (frame := first(chain, _FRAME)) is None or not (box := _box(frame)).shared(self._page).area:
                continue
            lists = [found for holder in chain for found in find(holder, "p:txBody/a:lstStyle")]
            lists += find(self.root, f"p:txStyles/p:{family}Style")
            own = palette.paint(first(chain, _FILL), box, part)
            depths = range(_LEVELS if kind in ("obj", "body") else 1)
            levels = tuple(formats.level_of(chain, lists, depth, palette) for depth in depths)
            slots.append(
                Slot(
                    kind=kind,
                    index=index,
                    box=box.shared(self._page),
                    inherited=box if uses[index or "0"] == 1 and part != self._part else None,
                    levels=levels,
                    insets=formats.insets_of(chain),
                    anchor=formats.anchor_of(chain),
                    ground=ground_at([*paints, own] if own else paints, box, levels[0].colour),
                    prompt="".join(find(shape, "p:txBody/a:p[1]//a:t/text()")).strip(),
                    turned=formats.is_turned(chain),
                    filled=own is not None,
                    name=first([shape], "*/p:cNvPr/@name", ""),
                )
            )
        return slots


def _shows(shape: Element) -> bool:
    """Whether a shape with no fill of its own and no text is visible all the same."""
    outline = (
        "p:spPr/a:ln/a:solidFill|p:spPr/a:ln/a:gradFill|self::*[not(p:spPr/a:ln/a:noFill)]/p:style/a:lnRef[@idx>0]"
    )
    return tag_of(shape) in ("pic", "graphicFrame") or bool(find(shape, f"p:spPr/a:grpFill|{outline}"))


def _fills_its_box(shape: Element) -> bool:
    preset = first([shape], "p:spPr/a:prstGeom/@prst", "custom" if find(shape, "p:spPr/a:custGeom") else "rect")
    return "rect" in preset.lower() or preset in ("ellipse", "homePlate", "parallelogram", "flowChartProcess")


def _box(frame: Element) -> Box:
    x, y, width, height = (int(first([frame], path, 0)) / EMU_PER_POINT for path in _EDGES)
    angle = math.radians(int(frame.get("rot", "0")) / 60000)
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    across, down = width * cos + height * sin, width * sin + height * cos
    return Box(x + (width - across) / 2, y + (height - down) / 2, across, down)


def _leaves(tree: Element) -> Iterator[tuple[Element, Box]]:
    """The visible shapes that are not placeholders, taken out of their groups."""
    for shape in find(tree, "(*|*/*[local-name()='Fallback']/*)[not(*/p:nvPr/p:ph or */p:cNvPr[@hidden='1'])]"):
        if (frame := first([shape], _FRAME)) is None:
            continue
        box = _box(frame)
        if tag_of(shape) != "grpSp":
            yield shape, box
            continue
        x, y, width, height = (int(first([frame], path, 0)) / EMU_PER_POINT for path in _CHILD_EDGES)
        across, down = (box.width / width if width else 1), (box.height / height if height else 1)
        for leaf, inner in _leaves(shape):
            left, top = box.x + (inner.x - x) * across, box.y + (inner.y - y) * down
            yield leaf, Box(left, top, inner.width * across, inner.height * down)


def _unused_width(
    page: Box, slots: list[Slot], decorations: list[Decoration], paints: list[Paint]
) -> tuple[float, float, float] | None:
    """Where a master was left at 4:3 on a wider slide: its left and right edges, and the right edge that it needs."""
    if not any(slot.kind == "sldNum" for slot in slots) or any(paint.picture for paint in paints):
        return None
    left, right = min(slot.box.x for slot in slots), max(slot.box.right for slot in slots)
    occupied = any(item.box.x > right - 2 for item in decorations)
    return None if occupied or page.right - right < left + 0.2 * page.width else (left, right, page.right - left)


def _widened(slot: Slot, left: float, right: float, new_right: float) -> Slot:
    box, factor = slot.box, (new_right - left) / (right - left)
    if box.right > right + 1:
        return slot
    return replace(slot, box=Box(left + (box.x - left) * factor, box.y, box.width * factor, box.height))
