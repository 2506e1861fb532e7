"""The slides of a file in their order, and the shapes on each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Literal, NamedTuple

from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_SLIDES, check_count, damaged
from draftdeck.making.editing.charts import EditedChart
from draftdeck.making.editing.markup import NAMESPACES, Element, find, first, insert_before, local_name, made, tag
from draftdeck.making.editing.package import EditedPackage, EditedPart
from draftdeck.making.editing.tables import EditedTable
from draftdeck.making.editing.text import HIGHLIGHT, INK_ON_HIGHLIGHT, EditedParagraph, paragraphs_in
from draftdeck.messages import Notice
from draftdeck.text import clean

type ShapeKind = Literal["text", "table", "chart", "smartart", "picture", "chartex", "object", "add-in", "other"]

KEY_IN_NAME = re.compile(r" #([b-v]{12})$")
_TAGS_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.tags+xml"
_TAGS = "*/p:nvPr/p:custDataLst/p:tags/@r:id"
_FRAME = "p:spPr/a:xfrm|p:xfrm|p:grpSpPr/a:xfrm"
_FRAME_KINDS: dict[str, ShapeKind] = {"table": "table", "chart": "chart", "diagram": "smartart", "chartex": "chartex"}
# The tags by which add-ins know the shapes that they redraw.
_ADD_INS = ("THINKCELL", "MEKKO", "EMPOWER", "MIO_", "UPSLIDE", "MACABACUS", "POWERUSER")
_NOTE_HEIGHT = 280_000
_ON_THE_MASTER = {"title": "title", "ctrTitle": "title", "dt": "dt", "ftr": "ftr", "sldNum": "sldNum"}


class Frame(NamedTuple):
    """A place on the slide, in EMU."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


class EditedDeck:
    """Raises `DraftDeckError` for a file that is no presentation, or is damaged, encrypted or too large."""

    def __init__(self, data: bytes, name: str) -> None:
        self.package = EditedPackage(data, name)
        main = next(iter(self.package.root.related("officeDocument")), None)
        if main and "purl.oclc.org" in str(main.xml.tag):
            raise DraftDeckError(
                Notice("{file} is a Strict Open XML file. Save it as an ordinary .pptx or .potx.", file=name)
            )
        if not main or main.xml.tag != tag("p:presentation"):
            raise DraftDeckError(Notice("{file} is not a PowerPoint file. Give a .pptx or .potx.", file=name))
        self.main = main
        width, height = (int(first(main.xml, f"p:sldSz/@{side}", 6_858_000)) for side in ("cx", "cy"))
        self.page = Frame(0, 0, width, height)
        listed = find(main.xml, "p:sldIdLst/p:sldId/@r:id")
        check_count(len(listed), 2 * MAX_SLIDES, Notice("slides"), name)
        self.slides: list[EditedSlide] = []
        for number, relation_id in enumerate(listed, 1):
            if not (part := main.linked(relation_id, "slide")):
                raise damaged(name)
            self.slides.append(EditedSlide(self, part, number))

    def saved(self) -> bytes:
        return self.package.saved()

    @cached_property
    def tag_owners(self) -> dict[str, Element]:
        """For each part of tags, the first shape that names it. A program may copy a slide and not its parts."""
        return {
            part.path: shape.element
            for slide in reversed(self.slides)
            for shape in reversed(slide.shapes)
            if (part := slide.part.linked(first(shape.element, _TAGS), "tags"))
        }


@dataclass(eq=False)
class EditedSlide:
    deck: EditedDeck
    part: EditedPart
    number: int

    @cached_property
    def shapes(self) -> "list[EditedShape]":
        """From the back to the front, with a group's members in place of the group."""
        return shapes_in(self, self.part)

    @cached_property
    def notes(self) -> "EditedShape | None":
        shapes = (shape for part in self.part.related("notesSlide") for shape in shapes_in(self, part))
        return next((shape for shape in shapes if shape.placeholder == "body"), None)

    @property
    def is_changed(self) -> bool:
        """Whether the slide's own part is, and not only a chart or its notes."""
        return self.part.changed_data() is not None

    def add_remark(self, name: str, text: str, over: Frame) -> None:
        """Puts a line of highlighted text at the top right of a frame."""
        shape_id = 1 + max(map(int, find(self.part.xml, "//p:cNvPr/@id")), default=1)
        box = f'<a:off x="{over.x:.0f}" y="{over.y:.0f}"/><a:ext cx="{over.width:.0f}" cy="{_NOTE_HEIGHT}"/>'
        look = f'<a:rPr sz="1200" b="1">{INK_ON_HIGHLIGHT}{HIGHLIGHT}</a:rPr>'
        shape = made(
            f'<p:sp><p:nvSpPr><p:cNvPr id="{shape_id}" name="{escape(clean(name))}"/><p:cNvSpPr txBox="1"/><p:nvPr/>'
            f'</p:nvSpPr><p:spPr><a:xfrm>{box}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr>'
            f'<p:txBody><a:bodyPr wrap="square"/><a:p><a:pPr algn="r"/><a:r>{look}<a:t>{escape(clean(text))}</a:t>'
            "</a:r></a:p></p:txBody></p:sp>"
        )
        insert_before(first(self.part.xml, "p:cSld/p:spTree"), shape, ("extLst",))


@dataclass(eq=False)
class EditedShape:
    slide: EditedSlide
    part: EditedPart
    """The slide's, or that of its notes."""
    element: Element
    is_alternative: bool = False
    """Whether it is stored once for each version of Office, as an equation or a waterfall of PowerPoint's is."""

    @property
    def name(self) -> str:
        return str(first(self.element, "*/p:cNvPr/@name", ""))

    @name.setter
    def name(self, name: str) -> None:
        for properties in find(self.element, "*/p:cNvPr"):
            properties.set("name", name)

    @property
    def plain_name(self) -> str:
        """Without the key to its links."""
        return KEY_IN_NAME.sub("", self.name)

    @cached_property
    def placeholder(self) -> str:
        """Such as `title`, `body` or `ftr`. Empty for a shape that is none."""
        holder = first(self.element, "*/p:nvPr/p:ph")
        return "" if holder is None else str(holder.get("type", "body"))

    @cached_property
    def kind(self) -> ShapeKind:
        if any(name.startswith(_ADD_INS) for name in self.tags):
            return "add-in"
        match local_name(self.element):
            case "graphicFrame":
                uri = first(self.element, "a:graphic/a:graphicData/@uri", "")
                kind = _FRAME_KINDS.get(uri.rpartition("/")[2], "object")
                is_broken = kind == "chart" and not self._chart_part
                return "object" if is_broken or (self.is_alternative and kind != "chartex") else kind
            case "pic":
                return "picture"
            case "sp" if find(self.element, "p:txBody"):
                return "object" if self.is_alternative else "text"
        return "other"

    @cached_property
    def frame(self) -> Frame | None:
        """Where it shows, through any groups. A placeholder that has no place of its own has its layout's."""
        if (own := first(self.element, _FRAME)) is None:
            return self._inherited_frame()
        frame = frame_of(own)
        for group in self.element.iterancestors(tag("p:grpSp")):
            if (place := first(group, _FRAME)) is not None:
                outer, inner = frame_of(place), frame_of(place, "a:chOff", "a:chExt")
                across, down = outer.width / (inner.width or 1), outer.height / (inner.height or 1)
                x, y = outer.x + (frame.x - inner.x) * across, outer.y + (frame.y - inner.y) * down
                frame = Frame(x, y, frame.width * across, frame.height * down)
        return frame

    @cached_property
    def table(self) -> EditedTable | None:
        return EditedTable(self.element) if self.kind == "table" else None

    @cached_property
    def chart(self) -> EditedChart | None:
        return EditedChart(self._chart_part) if self.kind == "chart" and self._chart_part else None

    @property
    def paragraphs(self) -> list[EditedParagraph]:
        """A table's are its cells', and a chart's are its titles and typed labels.

        SmartArt holds its text twice, and has each here: change both alike.
        """
        if self.chart:
            return self.chart.paragraphs
        if self.kind == "smartart":
            data = self.part.linked(first(self.element, ".//dgm:relIds/@r:dm"), "diagramData")
            drawing = data and self.part.linked(first(data.xml, "//*/@relId"), "diagramDrawing")
            return [paragraph for part in (data, drawing) if part for paragraph in paragraphs_in(part.xml)]
        return paragraphs_in(self.element)

    @property
    def tags(self) -> dict[str, str]:
        """What add-ins have noted on it. PowerPoint shows none of this, and writes the names in capitals."""
        part = self._tags_part
        return {entry.get("name", "").upper(): entry.get("val", "") for entry in part.xml} if part else {}

    @property
    def owns_its_tags(self) -> bool:
        """Whether it has tags that can be changed with no change to the slide, or to another shape's."""
        part = self._tags_part
        return part is not None and self.slide.deck.tag_owners.setdefault(part.path, self.element) is self.element

    def set_tag(self, name: str, value: str) -> None:
        """The slide's own part changes only if the shape had no tags, or shared them with a copy."""
        tags = self.tags
        if tags.get(name) == value or (properties := first(self.element, "*/p:nvPr")) is None:
            return
        entries = (
            f'<p:tag name="{escape(key)}" val="{escape(text)}"/>' for key, text in (tags | {name: value}).items()
        )
        data = f'<p:tagLst xmlns:p="{NAMESPACES["p"]}">{"".join(entries)}</p:tagLst>'.encode()
        if (part := self._tags_part) and self.owns_its_tags:
            part.write(data)
            return
        relation_id = self.part.relate(self.part.package.add("ppt/tags/tag{}.xml", _TAGS_TYPE, data), "tags")
        if not find(properties, "p:custDataLst"):
            insert_before(properties, made("<p:custDataLst/>"), ("extLst",))
        if not find(properties, "p:custDataLst/p:tags"):
            first(properties, "p:custDataLst").append(made("<p:tags/>"))
        first(properties, "p:custDataLst/p:tags").set(tag("r:id"), relation_id)

    @property
    def _tags_part(self) -> EditedPart | None:
        return self.part.linked(first(self.element, _TAGS), "tags")

    @property
    def _chart_part(self) -> EditedPart | None:
        return self.part.linked(first(self.element, "a:graphic/a:graphicData/c:chart/@r:id"), "chart")

    @cached_property
    def ancestors(self) -> list[Element]:
        """The placeholders of its layout and its master, from which it takes what it does not say itself."""
        found: list[Element] = []
        index = first(self.element, "*/p:nvPr/p:ph/@idx")
        kind = _ON_THE_MASTER.get(self.placeholder, "body")
        for layout in self.part.related("slideLayout") if self.placeholder else ():
            for part in (layout, *layout.related("slideMaster")):
                holders = find(part.xml, "p:cSld/p:spTree/p:sp/p:nvSpPr/p:nvPr/p:ph")
                same = [one for one in holders if part is layout and one.get("idx", "0") == (index or "0")]
                alike = [one for one in holders if _ON_THE_MASTER.get(one.get("type", ""), "body") == kind]
                found += [first(one, "../../..") for one in (same or alike)[:1]]
        return found

    def _inherited_frame(self) -> Frame | None:
        return next((frame_of(place) for shape in self.ancestors for place in find(shape, _FRAME)), None)


def shapes_in(slide: EditedSlide, part: EditedPart) -> list[EditedShape]:
    def leaves(parent: Element, is_alternative: bool) -> Iterator[EditedShape]:
        for child in parent:
            name = local_name(child)
            if name == "grpSp":
                yield from leaves(child, is_alternative)
            elif name == "AlternateContent" and len(child):
                yield from leaves(child[0], True)
            elif name in ("sp", "pic", "graphicFrame", "cxnSp"):
                yield EditedShape(slide, part, child, is_alternative)

    return [shape for tree in find(part.xml, "p:cSld/p:spTree") for shape in leaves(tree, False)]


def frame_of(place: Element, corner: str = "a:off", size: str = "a:ext") -> Frame:
    paths = (f"{corner}/@x", f"{corner}/@y", f"{size}/@cx", f"{size}/@cy")
    return Frame(*(float(first(place, path, 0)) for path in paths))
