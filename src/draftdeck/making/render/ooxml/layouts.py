"""Reads a template's layouts: their placeholders, decorations and colours."""

import math
from collections import Counter
from dataclasses import replace

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.package import Package

from draftdeck.making.render.backdrop import Backdrop
from draftdeck.making.render.colours import BLACK, Colour
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.metrics import stretch_of
from draftdeck.making.render.model import FOOTER_KINDS, TITLE_KINDS, SlideLayout, Slot
from draftdeck.making.render.ooxml import formats
from draftdeck.making.render.ooxml.drawings import FILL, FRAME, Artwork, background_of, drawings_of, frame_of
from draftdeck.making.render.ooxml.markup import EMU_PER_POINT, Element, find, first
from draftdeck.making.render.ooxml.package import listed, root_of
from draftdeck.making.render.ooxml.palette import ThemeColours
from draftdeck.making.render.paints import Fill, Paint, ShapeTransform
from draftdeck.making.render.style import Style

JAPANESE_FONT = "Yu Gothic"
PLACEHOLDERS = "p:cSld/p:spTree/*[*/p:nvPr/p:ph]"
_SCHEME = ("tx1", "bg1", "tx2", "bg2", *(f"accent{number}" for number in range(1, 7)), "hlink")
_LEVELS = 5


class LayoutReader:
    """Reads layouts as the file states them. `area` is the whole slide, and every ground is the theme's paper."""

    def __init__(self, package: Package) -> None:
        main = package.presentation_part
        sizes = (
            int(first([root_of(main)], f"p:sldSz/@{key}", size)) for key, size in (("cx", 9144000), ("cy", 6858000))
        )
        page = Box(0, 0, *(size / EMU_PER_POINT for size in sizes))
        self._masters = {part: _Master(part, page) for part in listed(main, "p:sldMasterIdLst/*/@r:id")}
        self._owners = {
            layout: master
            for part, master in self._masters.items()
            for layout in listed(part, "p:sldLayoutIdLst/*/@r:id")
        }

    def layouts(self) -> list[SlideLayout]:
        """In the order that PowerPoint shows them."""
        return [master.layout(part, number) for number, (part, master) in enumerate(self._owners.items(), 1)]

    def added(self, part: Part) -> SlideLayout:
        return self._masters[part.part_related_by(RELATIONSHIP_TYPE.SLIDE_MASTER)].layout(part, 0)

    def palette(self, layout: Part, slide: Part) -> ThemeColours:
        return self._owners[layout].palette([root_of(slide), root_of(layout)])


def kind_of(shape: Element) -> str:
    return str(first([shape], "*/p:nvPr/p:ph/@type", "obj"))


def shows_inherited(part: Part) -> bool:
    """Whether a layout shows its master's drawings, or a slide its layout's."""
    return root_of(part).get("showMasterSp") not in ("0", "false")


class _Master:
    """A slide master, which reads its layouts. What they have in common is read once."""

    def __init__(self, part: Part, page: Box) -> None:
        self._part, self._root, self._page = part, root_of(part), page
        self._theme_part = part.part_related_by(RELATIONSHIP_TYPE.THEME)
        self._theme = root_of(self._theme_part)
        self._holders = {kind_of(shape): shape for shape in reversed(find(self._root, PLACEHOLDERS))}
        self._palettes: dict[tuple[tuple[str, str], ...], ThemeColours] = {}
        self._own: dict[ThemeColours, tuple[list[Artwork], list[Slot]]] = {}
        self._backdrops: dict[tuple[Paint, ...], Backdrop] = {}

    def palette(self, overriders: list[Element]) -> ThemeColours:
        mapping = first([*overriders, self._root], "p:clrMapOvr/a:overrideClrMapping|p:clrMap", {})
        if (key := tuple(sorted(mapping.items()))) not in self._palettes:
            self._palettes[key] = ThemeColours.of(self._theme, self._theme_part, dict(key))
        return self._palettes[key]

    def layout(self, part: Part, number: int) -> SlideLayout:
        root, page = root_of(part), self._page
        palette = self.palette([root])
        if palette not in self._own:
            holders = self._slots(list(self._holders.values()), palette, self._part)
            self._own[palette] = drawings_of(self._part, palette, page), holders
        inherited, master_slots = self._own[palette]
        drawings = [*(inherited if shows_inherited(part) else ()), *drawings_of(part, palette, page)]
        background = background_of(part, palette) or background_of(self._part, palette) or Fill(palette.colours["bg1"])
        paints = (
            Paint(ShapeTransform.of(page), background),
            *(paint for drawing in drawings for paint in drawing.paints),
        )
        return SlideLayout(
            number=number,
            name=" ".join(first([root], "p:cSld/@name", "").split()),
            type=root.get("type", ""),
            part=str(part.partname),
            master=str(self._part.partname),
            page=page,
            slots=tuple(self._slots(find(root, PLACEHOLDERS), palette, part)),
            master_slots=tuple(master_slots),
            decorations=tuple(
                replace(found, from_master=drawing in inherited)
                for drawing in drawings
                if (found := drawing.decoration)
            ),
            area=page,
            style=self._style(palette),
            backdrop=self._backdrops.setdefault(paints, Backdrop(page, paints)),
        )

    def _style(self, palette: ThemeColours) -> Style:
        fonts = find(self._theme, "a:themeElements/a:fontScheme/*[a:latin]")
        has_japanese = fonts and all(any(find(font, "(a:ea|a:font[@script='Jpan'])/@typeface")) for font in fonts)
        return Style(
            ground=palette.colours["bg1"],
            scheme=tuple(Colour(name, palette.colours.get(name, BLACK)) for name in _SCHEME),
            scale=math.sqrt(self._page.area / (960 * 540)),
            stretch=stretch_of(formats.family_of(self._theme, "+mn-lt")),
            east_asian="" if has_japanese else JAPANESE_FONT,
        )

    def _slots(self, shapes: list[Element], palette: ThemeColours, part: Part) -> list[Slot]:
        indexes = [first([shape], "*/p:nvPr/p:ph/@idx") for shape in shapes]
        uses = Counter(index or "0" for index in indexes)
        slots = []
        for position, (shape, index) in enumerate(zip(shapes, indexes, strict=True)):
            kind = kind_of(shape)
            family = "title" if kind in TITLE_KINDS else kind if kind in FOOTER_KINDS else "body"
            chain = [shape, *([self._holders[family]] if family in self._holders else [])]
            if (frame := first(chain, FRAME)) is None or not (box := frame_of(frame).box).shared(self._page).area:
                continue
            lists = [found for holder in chain for found in find(holder, "p:txBody/a:lstStyle")]
            lists += find(self._root, f"p:txStyles/p:{family}Style")
            fill = palette.fill(first(chain, FILL), part)
            depths = range(_LEVELS if kind in ("obj", "body") else 1)
            slots.append(
                Slot(
                    kind=kind,
                    index=index,
                    box=box.shared(self._page),
                    inherited=box if uses[index or "0"] == 1 and part != self._part else None,
                    levels=tuple(formats.level_of(chain, lists, depth, palette) for depth in depths),
                    insets=formats.insets_of(chain),
                    anchor=formats.anchor_of(chain),
                    ground=palette.colours["bg1"],
                    prompt="".join(find(shape, "p:txBody/a:p[1]//a:t/text()")).strip(),
                    turned=formats.is_turned(chain),
                    name=first([shape], "*/p:cNvPr/@name", ""),
                    fill=fill.colour if fill and fill.opacity > 0.5 else None,
                    position=position,
                )
            )
        return slots
