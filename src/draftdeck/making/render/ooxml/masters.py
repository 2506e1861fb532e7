"""Builds a master from nothing, and adds layouts to a master."""

import copy
from collections.abc import Sequence

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.package import Package

from draftdeck.limits.pictures import CheckedImage
from draftdeck.making.render.colours import Colour, Rgb, hex_digits
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import FOOTER_KINDS, TITLE_KINDS, SlideLayout, Slot
from draftdeck.making.render.ooxml.drawings import Artwork
from draftdeck.making.render.ooxml.layouts import PLACEHOLDERS, kind_of
from draftdeck.making.render.ooxml.markup import (
    ALIGNMENTS,
    ANCHORS,
    NAMESPACES,
    Element,
    find,
    fragment,
    frame,
    remove,
    tag_of,
)
from draftdeck.making.render.ooxml.package import NewParts, edited, listed, related, root_of
from draftdeck.making.render.ooxml.parts import background, blank_presentation, scheme, text_level
from draftdeck.making.render.ooxml.presentation import IMAGE_TYPES
from draftdeck.making.render.ooxml.slides import SampleSlide

LOGO_LINK = "rId1"
"""The relationship by which `new_package` gives its logo to the master and to the first layout."""

_LAYOUT_NAME = "/ppt/slideLayouts/slideLayout{}.xml"


def new_package(theme: bytes, master_xml: bytes, layouts: Sequence[bytes], logo: CheckedImage | None) -> Package:
    package = Package("")
    new = NewParts(package)
    main = new.parsed("/ppt/presentation.xml", CONTENT_TYPE.PML_PRESENTATION_MAIN, blank_presentation())
    master = new.parsed("/ppt/slideMasters/slideMaster{}.xml", CONTENT_TYPE.PML_SLIDE_MASTER, master_xml)
    layout_parts = [new.parsed(_LAYOUT_NAME, CONTENT_TYPE.PML_SLIDE_LAYOUT, xml) for xml in layouts]
    if logo:
        image = new.stored(f"/ppt/media/logo{logo.suffix}", IMAGE_TYPES[logo.suffix], logo.data)
        for owner in (master, layout_parts[0]):
            owner.relate_to(image, RELATIONSHIP_TYPE.IMAGE)
    package.relate_to(main, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    main.relate_to(master, RELATIONSHIP_TYPE.SLIDE_MASTER)
    theme_part = new.stored("/ppt/theme/theme{}.xml", CONTENT_TYPE.OFC_THEME, theme)
    for owner in (main, master):
        owner.relate_to(theme_part, RELATIONSHIP_TYPE.THEME)
    for layout in layout_parts:
        layout.relate_to(master, RELATIONSHIP_TYPE.SLIDE_MASTER)
        _list_layout(layout)
    return package


class LayoutCopy:
    """A new layout that starts as a copy of another, on the same master."""

    def __init__(self, package: Package, original: str, name: str) -> None:
        self.part = NewParts(package).copied(_named(package, original), _LAYOUT_NAME)
        self._root = root_of(self.part)
        self._tree = find(self._root, "p:cSld/p:spTree")[0]
        for attribute in ("type", "matchingName"):
            self._root.attrib.pop(attribute, "")
        self._root.set("userDrawn", "1")
        find(self._root, "p:cSld")[0].set("name", name)
        remove(self._root, "p:timing")
        _list_layout(self.part)

    def replace_placeholders(self, shapes: str, keep: Sequence[str] = ()) -> None:
        """Footers stay, and so do the kinds in `keep`."""
        for shape in find(self._root, PLACEHOLDERS):
            if kind_of(shape) not in (*keep, *FOOTER_KINDS):
                self._tree.remove(shape)
        self._add(fragment(shapes))

    def draw(self, shapes: str) -> None:
        self._add([*fragment(shapes), *find(self._root, PLACEHOLDERS)])

    def make_title(self, slot: Slot) -> None:
        """Turns a text placeholder into the title, which then no longer inherits its format from the master's body."""
        holders = find(self._root, PLACEHOLDERS)
        shape, level = holders[slot.position], slot.level()
        for other in holders:
            if kind_of(other) in TITLE_KINDS:
                self._tree.remove(other)
        holder = find(shape, "*/p:nvPr/p:ph")[0]
        holder.attrib.clear()
        holder.set("type", slot.kind)
        for properties in find(shape, "p:spPr[not(a:xfrm)]"):
            properties.insert(0, fragment(f"<a:xfrm>{frame(slot.box)}</a:xfrm>")[0])
        if not find(shape, "p:txBody/a:lstStyle/a:lvl1pPr/a:defRPr/@sz"):
            colour = Colour("", level.colour).xml if level.colour else scheme("tx1")
            remove(shape, "p:txBody/a:lstStyle/*")
            for style in find(shape, "p:txBody/a:lstStyle"):
                style.extend(fragment(text_level(1, level.size, colour, bold=level.bold, align=level.align)))
        for properties in find(shape, "p:txBody/a:lstStyle/a:lvl1pPr"):
            properties.set("algn", ALIGNMENTS[level.align])
        for properties in find(shape, "p:txBody/a:bodyPr"):
            properties.set("anchor", ANCHORS[slot.anchor])

    def carry(self, sample: SampleSlide, drawings: Sequence[Artwork], wordless: Sequence[Artwork]) -> None:
        """Copies a sample's background and some of its drawings. Those in `wordless` lose their text."""
        common = find(self._root, "p:cSld")[0]
        if not sample.shows_layout:
            self._root.set("showMasterSp", "0")
            remove(self._tree, "*[not(self::p:nvGrpSpPr or self::p:grpSpPr or */p:nvPr/p:ph)]")
        backgrounds = find(root_of(sample.part), "p:cSld/p:bg") if sample.background else []
        paper = next((found for found in drawings[:1] if _is_paper(found, sample.layout.page)), None)
        if paper and not sample.layout.decorations:
            backgrounds = fragment(background(Colour("", paper.paints[0].fill.colour).xml))
            drawings = drawings[1:]
        for found in backgrounds:
            remove(common, "p:bg")
            common.insert(0, self._adopted(copy.deepcopy(found), sample.part))
        wanted, silent = ({found.element for found in group} for group in (drawings, wordless))
        pruned = (_pruned(shape, wanted, silent) for shape in find(root_of(sample.part), "p:cSld/p:spTree/*"))
        shapes = [self._adopted(shape, sample.part) for shape in pruned if shape is not None]
        self._add([*shapes, *find(self._root, PLACEHOLDERS)])

    def _adopted(self, element: Element, owner: Part) -> Element:
        """With its pictures, and with nothing else that ties it to the sample or tells of it."""
        remove(element, ".//a:hlinkClick|.//a:hlinkHover|.//p:nvPr/*|.//p:cNvPr/a:extLst")
        for identity in find(element, ".//p:cNvPr"):
            identity.attrib.clear()
            identity.set("name", "Design")
        for user in find(element, ".//*[@r:*]"):
            for key in (key for key in user.attrib if key.startswith(f"{{{NAMESPACES['r']}}}")):
                link = owner.rels.get(user.attrib.pop(key))
                if link and not link.is_external:
                    user.set(key, self.part.relate_to(link.target_part, link.reltype))
        return element

    def _add(self, shapes: Sequence[Element]) -> None:
        self._tree.extend([*shapes, *find(self._tree, "p:extLst")])
        for number, identity in enumerate(find(self._tree, ".//p:cNvPr"), 1):
            identity.set("id", str(number))
        remove(self._tree, ".//a:stCxn|.//a:endCxn")


def set_accents(package: Package, layout: SlideLayout, accents: Sequence[Rgb], slides: Sequence[Part]) -> None:
    """Changes the theme of a layout's master. What was drawn in the old accents keeps its colour."""
    master = _named(package, layout.master)
    old = {colour.name: hex_digits(colour.rgb) for colour in layout.style.scheme[4:10]}
    layouts = listed(master, "p:sldLayoutIdLst/*/@r:id")
    own_slides = (slide for slide in slides if related(slide, RELATIONSHIP_TYPE.SLIDE_LAYOUT) in layouts)
    for part in (master, *layouts, *own_slides):
        for use in find(root_of(part), "//a:schemeClr[starts-with(@val, 'accent')]"):
            use.tag = f"{{{NAMESPACES['a']}}}srgbClr"
            use.set("val", old[use.get("val")])
    with edited(master.part_related_by(RELATIONSHIP_TYPE.THEME)) as theme:
        for number, rgb in enumerate(accents, 1):
            for entry in find(theme, f"a:themeElements/a:clrScheme/a:accent{number}"):
                entry[:] = fragment(Colour("", rgb).xml)


def _named(package: Package, name: str) -> Part:
    return next(part for part in package.iter_parts() if part.partname == name)


def _is_paper(drawing: Artwork, page: Box) -> bool:
    """Whether it is a flat rectangle over the whole slide, which generators draw in place of a background."""
    flat = drawing.paints and not drawing.paints[0].fill.pattern and drawing.paints[0].fill.opacity == 1
    is_rectangle = find(drawing.element, "p:spPr/a:prstGeom[@prst='rect']") and flat and not drawing.paints[0].stroke
    return bool(is_rectangle) and drawing.box.shared(page).area > 0.995 * page.area


def _pruned(shape: Element, wanted: set[Element], wordless: set[Element]) -> Element | None:
    """A copy of a wanted shape, or of a group with only its wanted members."""
    if shape in wanted:
        kept = copy.deepcopy(shape)
        if shape in wordless:
            remove(kept, "p:txBody")
        return kept
    if tag_of(shape) != "grpSp":
        return next((_pruned(inner, wanted, wordless) for inner in shape.iterdescendants() if inner in wanted), None)
    members = [own for member in find(shape, "*") if (own := _pruned(member, wanted, wordless)) is not None]
    if not members:
        return None
    group = copy.deepcopy(shape)
    group[2:] = members
    return group


def _list_layout(layout: Part) -> None:
    # Masters and layouts draw their ids from one range.
    main, master = layout.package.presentation_part, layout.part_related_by(RELATIONSHIP_TYPE.SLIDE_MASTER)
    owners = [main, *listed(main, "p:sldMasterIdLst/*/@r:id")]
    taken = [int(id_) for owner in owners for id_ in find(root_of(owner), "(//p:sldMasterId|//p:sldLayoutId)/@id")]
    link_id = master.relate_to(layout, RELATIONSHIP_TYPE.SLIDE_LAYOUT)
    entry = f'<p:sldLayoutId id="{max([2**31, *taken]) + 1}" r:id="{link_id}"/>'
    find(root_of(master), "p:sldLayoutIdLst")[0].extend(fragment(entry))
