"""Adds slides to a prepared template and saves the file, in time that is linear in their number."""

import uuid
from datetime import UTC, datetime
from urllib.parse import quote

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part

from draftdeck.making.render.canvas import ChartFrame, PlacedImage
from draftdeck.making.render.model import FinishedSlide
from draftdeck.making.render.ooxml.markup import Element, document, escaped, find, first, fragment, shape_tree, tag_of
from draftdeck.making.render.ooxml.package import NewParts, open_package, relate_new, root_of, saved
from draftdeck.making.render.ooxml.parts import MASTER_COLOURS, application_properties, notes_slide
from draftdeck.making.render.ooxml.record import read_record, write_record
from draftdeck.making.render.ooxml.shapes import ShapeWriter
from draftdeck.making.render.ooxml.text import TextWriter
from draftdeck.messages import Notice
from draftdeck.text import clean

IMAGE_TYPES = {".png": CONTENT_TYPE.PNG, ".jpg": CONTENT_TYPE.JPEG, ".gif": CONTENT_TYPE.GIF}
SECTIONS_URI = "{521415D9-36F7-43E2-AB2F-B90AF26B5E84}"
_P14 = 'xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main"'
_FIRST_SLIDE_ID, _LAST_SLIDE_ID = 256, 2**31 - 1
_ORDER = (
    *("sldMasterIdLst", "notesMasterIdLst", "handoutMasterIdLst", "sldIdLst", "sldSz", "notesSz", "smartTags"),
    *("embeddedFontLst", "custShowLst", "photoAlbum", "custDataLst", "kinsoku", "defaultTextStyle", "modifyVerifier"),
    "extLst",
)


class DeckFile:
    """A file being written. New slides follow those that the prepared template holds."""

    def __init__(self, template: bytes) -> None:
        self._package = open_package(template, Notice("The template"))
        self._main = self._package.presentation_part
        self._root = root_of(self._main)
        self._new = NewParts(self._package)
        self._parts = {str(part.partname): part for part in self._package.iter_parts()}
        self._notes_master = self._main.notes_master_part
        self._notes_index = first([root_of(self._notes_master)], "//p:ph[@type='body']/@idx", "1")
        self._images: dict[bytes, Part] = {}
        self._record = read_record(self._package)
        ids = [int(id_) for id_ in find(self._root, "p:sldIdLst/*/@id")]
        self._own_ids, self._later_ids = ids[: len(ids) - self._record.later], ids[len(ids) - self._record.later :]
        # A section may still list a slide that some program deleted.
        taken = set(map(int, find(self._root, "//*[local-name()='sldId']/@id")))
        self._free_ids = (id_ for id_ in range(_FIRST_SLIDE_ID, _LAST_SLIDE_ID) if id_ not in taken)
        self._entries: list[str] = []
        self._sections: list[tuple[str, list[int]]] = [("", [])]

    def add(self, page: FinishedSlide) -> None:
        slide = self._new.stored("/ppt/slides/slide{}.xml", CONTENT_TYPE.PML_SLIDE)
        slide.relate_to(self._parts[page.layout.part], RELATIONSHIP_TYPE.SLIDE_LAYOUT)

        def embed(drawn: ChartFrame | PlacedImage) -> str:
            if isinstance(drawn, PlacedImage):
                return slide.relate_to(self._image(drawn), RELATIONSHIP_TYPE.IMAGE)
            return slide.relate_to(self._chart(drawn), RELATIONSHIP_TYPE.CHART)

        def link(address: str) -> str:
            return slide.relate_to(_as_uri(address), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)

        text = TextWriter(page.style, link)
        writer = ShapeWriter(text, embed, next(iter(page.layout.bodies), None))
        tree = shape_tree("".join(writer.write(drawn, slot) for drawn, slot in page.placed))
        slide.blob = document("p:sld", f"<p:cSld>{tree}</p:cSld>{MASTER_COLOURS}")
        if notes := clean(page.notes).strip():
            self._add_notes(slide, text.plain(notes))
        id_, link_id = next(self._free_ids), relate_new(self._main, slide, RELATIONSHIP_TYPE.SLIDE)
        self._entries.append(f'<p:sldId id="{id_}" r:id="{link_id}"/>')
        if page.section is not None:
            self._sections.append((page.section, []))
        self._sections[-1][1].append(id_)

    def describe(self, title: str, author: str, lang: str) -> None:
        """Gives a file that has none its document properties."""
        core = self._package.core_properties
        core.title, core.author, core.language = clean(title)[:255], clean(author)[:255], lang
        core.last_modified_by = core.author
        core.created = datetime.now(UTC)
        xml = application_properties(len(self._entries))
        part = self._new.stored("/docProps/app.xml", CONTENT_TYPE.OFC_EXTENDED_PROPERTIES, xml)
        self._package.relate_to(part, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES)

    def save(self, title: str, *, is_proposal: bool = False) -> bytes:
        """`title` names the section of the slides that come before the first divider."""
        root = self._root
        place = len(self._own_ids)
        self._child("p:sldIdLst")[place:place] = fragment("".join(self._entries))
        new_ids = [id_ for _, ids in self._sections for id_ in ids]
        own = {"slides": new_ids, "later": 0, "is_proposal": is_proposal or self._record.is_proposal}
        write_record(self._package, self._record.model_copy(update=own))
        # Sections must list the slides in their order, so those that follow ours join our last.
        self._sections[-1][1].extend(self._later_ids)
        for id_ in self._later_ids:
            for member in find(root, f"p:extLst//*[local-name()='sldId'][@id={id_}]"):
                member.getparent().remove(member)
        self._list_sections(title)
        # Some generators write these out of order.
        root[:] = sorted(root, key=lambda child: _ORDER.index(tag) if (tag := tag_of(child)) in _ORDER else len(_ORDER))
        return saved(self._package)

    def _image(self, picture: PlacedImage) -> Part:
        data, suffix = picture.image.data, picture.image.suffix
        if data not in self._images:
            self._images[data] = self._new.stored("/ppt/media/image{}" + suffix, IMAGE_TYPES[suffix], data)
        return self._images[data]

    def _chart(self, chart: ChartFrame) -> Part:
        part = self._new.stored("/ppt/charts/chart{}.xml", CONTENT_TYPE.DML_CHART, chart.xml)
        workbook = self._new.stored("/ppt/embeddings/workbook{}.xlsx", CONTENT_TYPE.SML_SHEET, chart.workbook)
        part.relate_to(workbook, RELATIONSHIP_TYPE.PACKAGE)
        if chart.overlay:
            shapes = self._new.stored("/ppt/drawings/drawing{}.xml", CONTENT_TYPE.DML_CHARTSHAPES, chart.overlay)
            part.relate_to(shapes, RELATIONSHIP_TYPE.CHART_USER_SHAPES)
        return part

    def _add_notes(self, slide: Part, paragraphs: str) -> None:
        xml = notes_slide(self._notes_index, paragraphs)
        notes = self._new.stored("/ppt/notesSlides/notesSlide{}.xml", CONTENT_TYPE.PML_NOTES_SLIDE, xml)
        notes.relate_to(self._notes_master, RELATIONSHIP_TYPE.NOTES_MASTER)
        notes.relate_to(slide, RELATIONSHIP_TYPE.SLIDE)
        slide.relate_to(notes, RELATIONSHIP_TYPE.NOTES_SLIDE)

    def _list_sections(self, title: str) -> None:
        """Where a file has sections, every slide must be in one."""
        (_, leading), *named = self._sections
        path = f"p:extLst/p:ext[@uri='{SECTIONS_URI}']/*"
        sections = [("Default Section", self._own_ids), (title, leading), *named]
        if (last := first([self._root], f"{path}/*[last()]/*")) is not None and not title:
            last.extend(fragment(_members(leading)))
            sections = named
        elif last is not None:
            sections = sections[1:]
        elif not named:
            return
        if not find(self._root, path):
            holder = f'<p:ext uri="{SECTIONS_URI}"><p14:sectionLst {_P14}/></p:ext>'
            self._child("p:extLst").insert(0, fragment(holder)[0])
        find(self._root, path)[0].extend(fragment("".join(_section(name, ids) for name, ids in sections if ids)))

    def _child(self, tag: str) -> Element:
        if not find(self._root, tag):
            self._root.extend(fragment(f"<{tag}/>"))
        child: Element = find(self._root, tag)[0]
        return child


def _section(name: str, slide_ids: list[int]) -> str:
    label = escaped(" ".join(name.split())[:100] or "-")
    return (
        f'<p14:section {_P14} name="{label}" id="{{{str(uuid.uuid4()).upper()}}}">'
        f"<p14:sldIdLst>{_members(slide_ids)}</p14:sldIdLst></p14:section>"
    )


def _members(slide_ids: list[int]) -> str:
    return "".join(f'<p14:sldId {_P14} id="{id_}"/>' for id_ in slide_ids)


def _as_uri(address: str) -> str:
    """PowerPoint offers to repair a file whose link holds a space or the like."""
    return quote(address, safe="%/:?#@!$&'()*+,;=~", errors="ignore")
