"""Builds a master from nothing, and adds layouts to a master."""

from collections.abc import Sequence

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.package import Package

from draftdeck.limits import CheckedImage
from draftdeck.render.model import FOOTER_KINDS, Slot
from draftdeck.render.ooxml.layouts import PLACEHOLDERS, kind_of
from draftdeck.render.ooxml.markup import find, fragment, remove
from draftdeck.render.ooxml.package import NewParts, listed, root_of
from draftdeck.render.ooxml.parts import blank_presentation
from draftdeck.render.ooxml.presentation import IMAGE_TYPES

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
    """A new layout that starts as a copy of one of the template's, on the same master."""

    def __init__(self, package: Package, original: str, name: str) -> None:
        source = next(part for part in package.iter_parts() if part.partname == original)
        self._part = NewParts(package).copied(source, _LAYOUT_NAME)
        self.part = str(self._part.partname)
        self._root = root_of(self._part)
        self._tree = find(self._root, "p:cSld/p:spTree")[0]
        for attribute in ("type", "matchingName"):
            self._root.attrib.pop(attribute, "")
        self._root.set("userDrawn", "1")
        find(self._root, "p:cSld")[0].set("name", name)
        _list_layout(self._part)

    def replace_placeholders(self, shapes: str, keep: Sequence[str] = ()) -> None:
        """Footers stay, and so do the kinds in `keep`."""
        for shape in find(self._root, PLACEHOLDERS):
            if kind_of(shape) not in (*keep, *FOOTER_KINDS):
                self._tree.remove(shape)
        self._tree.extend(fragment(shapes))
        self._tree.extend(find(self._tree, "p:extLst"))
        remove(self._root, "p:timing")

    def make_title(self, slot: Slot, kind: str) -> None:
        holder = next(found for found in find(self._root, "//p:ph") if found.get("idx") == slot.index)
        holder.attrib.clear()
        holder.set("type", kind)


def _list_layout(layout: Part) -> None:
    # Masters and layouts draw their ids from one range.
    main, master = layout.package.presentation_part, layout.part_related_by(RELATIONSHIP_TYPE.SLIDE_MASTER)
    owners = [main, *listed(main, "p:sldMasterIdLst/*/@r:id")]
    taken = [int(id_) for owner in owners for id_ in find(root_of(owner), "(//p:sldMasterId|//p:sldLayoutId)/@id")]
    link_id = master.relate_to(layout, RELATIONSHIP_TYPE.SLIDE_LAYOUT)
    entry = f'<p:sldLayoutId id="{max([2**31, *taken]) + 1}" r:id="{link_id}"/>'
    find(root_of(master), "p:sldLayoutIdLst")[0].extend(fragment(entry))
