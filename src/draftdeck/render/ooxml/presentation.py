"""Adds slides to a prepared template and saves the file, in time that is linear in their number."""

import uuid
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import quote

from draftdeck.render.canvas import ChartFrame, Picture
from draftdeck.render.model import Page
from draftdeck.render.ooxml.markup import (
    DECLARATION,
    document,
    escaped,
    find,
    first,
    fragment,
    parse,
    serialize,
    shape_tree,
    tag_of,
)
from draftdeck.render.ooxml.package import (
    PRESENTATION_TYPE,
    ROOT,
    Link,
    Package,
    Part,
    free_ids,
    free_names,
    link,
    write_package,
)
from draftdeck.render.ooxml.shapes import ShapeWriter
from draftdeck.render.ooxml.text import TextWriter
from draftdeck.text import clean

IMAGE_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".gif": "image/gif"}
SECTIONS_URI = "{521415D9-36F7-43E2-AB2F-B90AF26B5E84}"
_OFFICE = "application/vnd.openxmlformats-officedocument."
_MASTER_COLOURS = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>"
_FIRST_SLIDE_ID = 256
_ORDER = (
    *("sldMasterIdLst", "notesMasterIdLst", "handoutMasterIdLst", "sldIdLst", "sldSz", "notesSz", "smartTags"),
    *("embeddedFontLst", "custShowLst", "photoAlbum", "custDataLst", "kinsoku", "defaultTextStyle", "modifyVerifier"),
    "extLst",
)


def main_part(package: Package) -> str:
    """The name of the presentation part."""
    return package[ROOT].target("officeDocument") or "ppt/presentation.xml"


class Presentation:
    """A file being written. The template's package has no slides and has a notes master; it is not changed."""

    def __init__(self, template: Package) -> None:
        self._package = dict(template)
        self._main = main_part(template)
        self._notes_master = template[self._main].target("notesMaster") or ""
        index = first([parse(template[self._notes_master].data)], "//p:ph[@type='body']/@idx", "1")
        self._notes_holder = f'<p:ph type="body" idx="{escaped(index)}"/>'
        self._names: dict[str, Iterator[str]] = {}
        self._images: dict[bytes, str] = {}
        self._slides: list[str] = []
        self._sections: list[tuple[str, int]] = []

    def add(self, page: Page) -> None:
        name = self._name("ppt/slides/slide{}.xml")
        ids = {("slideLayout", page.layout.part): "rId1"}

        def relate(kind: str, target: str) -> str:
            return ids.setdefault((kind, target), f"rId{len(ids) + 1}")

        def embed(drawn: ChartFrame | Picture) -> str:
            if isinstance(drawn, Picture):
                return relate("image", self._image(drawn))
            return relate("chart", self._chart(drawn))

        text = TextWriter(page.style, lambda address: relate("hyperlink", _as_uri(address)))
        writer = ShapeWriter(text, embed, next(iter(page.layout.bodies), None))
        tree = shape_tree("".join(writer.write(drawn, slot) for drawn, slot in page.placed))
        if notes := clean(page.notes).strip():
            relate("notesSlide", self._notes(text.plain(notes), name))
        links = tuple(link(id_, kind, target, kind == "hyperlink") for (kind, target), id_ in ids.items())
        xml = document("p:sld", f"<p:cSld>{tree}</p:cSld>{_MASTER_COLOURS}")
        self._package[name] = Part(PRESENTATION_TYPE.format("slide"), xml, links)
        if page.section is not None:
            self._sections.append((page.section, len(self._slides)))
        self._slides.append(name)

    def save(self, title: str, author: str, lang: str) -> bytes:
        main = self._package[self._main]
        links = [link(id_, "slide", name) for name, id_ in zip(self._slides, free_ids(main), strict=False)]
        self._package[self._main] = replace(main, data=self._listing(main, links, title), links=(*main.links, *links))
        self._describe(title, author, lang)
        return write_package(self._package)

    def _name(self, pattern: str) -> str:
        if pattern not in self._names:
            self._names[pattern] = free_names(self._package, pattern)
        return next(self._names[pattern])

    def _store(self, pattern: str, content_type: str, data: bytes, *links: Link) -> str:
        self._package[name := self._name(pattern)] = Part(content_type, data, links)
        return name

    def _image(self, picture: Picture) -> str:
        data, suffix = picture.image.data, picture.image.suffix
        if data not in self._images:
            self._images[data] = self._store("ppt/media/image{}" + suffix, IMAGE_TYPES[suffix], data)
        return self._images[data]

    def _chart(self, chart: ChartFrame) -> str:
        book = self._store("ppt/embeddings/workbook{}.xlsx", _OFFICE + "spreadsheetml.sheet", chart.workbook)
        chart_type = _OFFICE + "drawingml.chart+xml"
        return self._store("ppt/charts/chart{}.xml", chart_type, chart.xml, link("rId1", "package", book))

    def _notes(self, paragraphs: str, slide: str) -> str:
        shapes = (
            '<p:sp><p:nvSpPr><p:cNvPr id="2" name="Slide Image"/><p:cNvSpPr/><p:nvPr><p:ph type="sldImg"/></p:nvPr>'
            '</p:nvSpPr><p:spPr/></p:sp><p:sp><p:nvSpPr><p:cNvPr id="3" name="Notes"/><p:cNvSpPr/>'
            f"<p:nvPr>{self._notes_holder}</p:nvPr></p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/>{paragraphs}</p:txBody></p:sp>"
        )
        xml = document("p:notes", f"<p:cSld>{shape_tree(shapes)}</p:cSld>{_MASTER_COLOURS}")
        links = link("rId1", "notesMaster", self._notes_master), link("rId2", "slide", slide)
        return self._store("ppt/notesSlides/notesSlide{}.xml", PRESENTATION_TYPE.format("notesSlide"), xml, *links)

    def _listing(self, main: Part, links: list[Link], title: str) -> bytes:
        root = parse(main.data)
        ids = (f'<p:sldId id="{_FIRST_SLIDE_ID + index}" r:id="{slide.id}"/>' for index, slide in enumerate(links))
        root.extend(fragment(f"<p:sldIdLst>{''.join(ids)}</p:sldIdLst>"))
        if self._sections:
            if not find(root, "p:extLst"):
                root.extend(fragment("<p:extLst/>"))
            find(root, "p:extLst")[0].insert(0, fragment(self._section_list(title))[0])
        # Some generators write these out of order.
        root[:] = sorted(root, key=lambda child: _ORDER.index(tag) if (tag := tag_of(child)) in _ORDER else len(_ORDER))
        return serialize(root)

    def _section_list(self, title: str) -> str:
        sections = [(title, 0), *self._sections] if self._sections[0][1] else self._sections
        ends = [start for _, start in sections[1:]] + [len(self._slides)]
        entries = "".join(
            f'<p14:section name="{escaped(" ".join(name.split())[:100] or "-")}" '
            f'id="{{{str(uuid.uuid5(uuid.NAMESPACE_OID, str(start))).upper()}}}"><p14:sldIdLst>'
            + "".join(f'<p14:sldId id="{_FIRST_SLIDE_ID + index}"/>' for index in range(start, end))
            + "</p14:sldIdLst></p14:section>"
            for (name, start), end in zip(sections, ends, strict=True)
        )
        return (
            f'<p:ext uri="{SECTIONS_URI}"><p14:sectionLst '
            f'xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main">{entries}</p14:sectionLst></p:ext>'
        )

    def _describe(self, title: str, author: str, lang: str) -> None:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        dates = (f'<dcterms:{tag} xsi:type="dcterms:W3CDTF">{now}</dcterms:{tag}>' for tag in ("created", "modified"))
        core = (
            '<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" '
            'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/" '
            f'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><dc:title>{escaped(title[:255])}</dc:title>'
            f"<dc:creator>{escaped(author[:255])}</dc:creator><dc:language>{lang}</dc:language>{''.join(dates)}"
            "</cp:coreProperties>"
        )
        app = (
            '<Properties xmlns="http://schemas.openxmlformats.org/officeDocument/2006/extended-properties">'
            f"<Application>DraftDeck</Application><Slides>{len(self._slides)}</Slides></Properties>"
        )
        for name, kind, family, xml in (
            ("docProps/core.xml", "core-properties", "application/vnd.openxmlformats-package.", core),
            ("docProps/app.xml", "extended-properties", _OFFICE, app),
        ):
            root = self._package[ROOT]
            self._package[name] = Part(f"{family}{kind}+xml", (DECLARATION + xml).encode())
            self._package[ROOT] = replace(root, links=(*root.links, link(next(free_ids(root)), kind, name)))


def _as_uri(address: str) -> str:
    """PowerPoint offers to repair a file whose link holds a space or the like."""
    return quote(address, safe="%/:?#@!$&'()*+,;=~", errors="ignore")
