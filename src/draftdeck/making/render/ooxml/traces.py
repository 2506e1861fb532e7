"""Takes out of a template whatever no slide shows. What stays is listed, so a kind of part that we never met goes."""

import re
from contextlib import suppress

from lxml import etree
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part, XmlPart
from pptx.package import Package

from draftdeck.errors import DraftDeckError
from draftdeck.limits.picture_metadata import without_metadata
from draftdeck.limits.pictures import Crop, checked_image
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.ooxml.drawings import FRAME, frame_of
from draftdeck.making.render.ooxml.markup import NAMESPACES, Element, find, first, remove
from draftdeck.making.render.ooxml.package import NewParts, edited, keep_links, listed
from draftdeck.making.render.ooxml.palette import percentage
from draftdeck.making.render.ooxml.presentation import IMAGE_TYPES

_OF_THE_FILE = {"officeDocument", "classificationlabels", "custom-properties"}
_STRUCTURE = {
    *("slideMaster", "slideLayout", "notesMaster", "handoutMaster", "theme", "themeOverride"),
    *("presProps", "viewProps", "tableStyles", "diagramDrawing"),
}
_WHERE_USED = {
    *("image", "font", "hyperlink", "media", "video", "audio", "chart"),
    *("diagramData", "diagramLayout", "diagramQuickStyle", "diagramColors"),
}
_LABEL = re.compile(
    r"MSIP_Label_(?!.*_(?:Owner|SetBy)$)|Sensitivity|(?:\w+[ _-]?)?Classification|Titus|bj(?:Doc|Clas)|機密",
    re.IGNORECASE,
)
_UNSEEN = (
    "//p:custDataLst|//p:smartTags|//p:photoAlbum|//p:controls|//p:htmlPubPr|//p:cNvPr/a:extLst"
    "|//a:blip/a:extLst/*[*[local-name()='imgProps']]"
    "|//p:spTree//*[*/p:cNvPr[@hidden='1' or @hidden='true']][not(*/p:nvPr/p:ph)]"
)
_PRINTED = "(/p:notesMaster|/p:handoutMaster)//p:sp[*/p:nvPr/p:ph[@type!='sldNum']]//a:t"
_ON_THE_WEB = re.compile(r"https?:|mailto:", re.IGNORECASE)


def remove_traces(package: Package, page: Box) -> None:
    keep_links(package, lambda _, kind, __: kind in _OF_THE_FILE)
    pictures = _Pictures(package)
    for part in list(package.iter_parts()):
        if part.content_type == CONTENT_TYPE.OFC_CUSTOM_PROPERTIES:
            with edited(part) as root:
                root[:] = [entry for entry in root if _LABEL.match(entry.get("name", ""))]
        if part.content_type.endswith("xml") and not part.content_type.startswith("image/"):
            _clear(part, page, pictures)
    for part in package.iter_parts():
        if part.content_type.startswith("image/"):
            part.blob = without_metadata(part.blob)


def _clear(part: Part, page: Box, pictures: "_Pictures") -> None:
    if not (isinstance(part, XmlPart) or part.rels or part.content_type == CONTENT_TYPE.PML_HANDOUT_MASTER):
        return
    with edited(part) as root:
        _clear_shapes(root, page)
        for fill in find(root, "//*[a:blip/@r:embed][not(a:tile or a:blip//*[@r:*])]"):
            pictures.crop(fill, part)
        used = set(find(root, "//@r:*"))

        def stays(id_: str, kind: str, address: str) -> bool:
            is_needed = kind in _STRUCTURE or (kind in _WHERE_USED and id_ in used)
            return is_needed and (not address or bool(_ON_THE_WEB.match(address)))

        keep_links(part, stays)
        for element in find(root, "//*[@r:*]"):
            _unlink(element, part)


def _clear_shapes(root: Element, page: Box) -> None:
    etree.strip_elements(root, etree.Comment, with_tail=False)
    before = len(find(root, "//p:cNvPr"))
    # An embedded file is shown by a picture of it.
    for frame in find(root, "//p:graphicFrame[.//p:oleObj]"):
        if (picture := first([frame], ".//p:oleObj/p:pic")) is not None:
            find(picture, "*/p:cNvPr")[0].set("id", first([frame], "*/p:cNvPr/@id", "0"))
            picture.tail = None
            frame.addprevious(picture)
            find(picture, "*/p:cNvPr")[0].set("hidden", first([frame], "*/p:cNvPr/@hidden", "0"))
        frame.getparent().remove(frame)
    remove(root, _UNSEEN)
    for shape in find(root, "(/p:sldMaster|/p:sldLayout)/p:cSld/p:spTree/*[not(*/p:nvPr/p:ph)]"):
        if (frame := first([shape], FRAME)) is not None and not frame_of(frame).box.inset(-9, -9, -9, -9).shared(
            page
        ).area:
            shape.getparent().remove(shape)
    if len(find(root, "//p:cNvPr")) < before:
        # It may animate a shape that has gone.
        remove(root, "p:timing")
    for identity in find(root, "//p:cNvPr"):
        for name in ("descr", "title"):
            identity.attrib.pop(name, "")
    for identity in find(root, "//p:pic/*/p:cNvPr[contains(@name, '.')]"):
        identity.set("name", "Picture")
    for text in find(root, _PRINTED):
        text.text = ""


def _unlink(element: Element, part: Part) -> None:
    """Removes what refers only to links that have gone."""
    keys = [key for key in element.attrib if key.startswith(f"{{{NAMESPACES['r']}}}") and element.get(key)]
    dead = [key for key in keys if element.get(key) not in part.rels]
    for key in dead:
        del element.attrib[key]
    if dead and dead == keys:
        remove(element, "parent::*[local-name()='ext']|self::*[local-name(..)!='ext']")


class _Pictures:
    """Replaces a cropped picture by the part that is shown, and a TIFF, whose tags we cannot strip, by a PNG."""

    def __init__(self, package: Package) -> None:
        self._new = NewParts(package)
        self._made: dict[tuple[Part, Crop], Part] = {}

    def crop(self, fill: Element, owner: Part) -> None:
        edges = [percentage(first([fill], f"a:srcRect/@{side}", "0")) for side in "ltrb"]
        crop = Crop(edges[0], edges[1], edges[2], edges[3])
        for whole in listed(owner, "a:blip/@r:embed", fill):
            if not crop.cuts and whole.content_type != CONTENT_TYPE.TIFF:
                continue
            # A drawing, such as an EMF, stays as it is.
            with suppress(DraftDeckError):
                if (whole, crop) not in self._made:
                    image = checked_image(whole.blob, "", crop)
                    name = "/ppt/media/image{}" + image.suffix
                    self._made[whole, crop] = self._new.stored(name, IMAGE_TYPES[image.suffix], image.data)
                link = owner.relate_to(self._made[whole, crop], RELATIONSHIP_TYPE.IMAGE)
                find(fill, "a:blip")[0].set(f"{{{NAMESPACES['r']}}}embed", link)
                for rectangle in find(fill, "a:srcRect"):
                    _keep_margins(rectangle, edges)


def _keep_margins(rectangle: Element, edges: list[float]) -> None:
    """A negative edge is a margin, in shares of a picture that has now become smaller."""
    for index, side in enumerate("ltrb"):
        left_over = max(1 - max(edges[index], 0) - max(edges[index - 2], 0), 0.001)
        rectangle.set(side, str(round(100_000 * min(edges[index], 0) / left_over)))
