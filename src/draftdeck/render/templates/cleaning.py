"""Takes the sample slides out of a template, with every trace of them, and makes it an ordinary presentation."""

from collections import Counter
from dataclasses import replace

from draftdeck.render.model import Samples
from draftdeck.render.ooxml.markup import document, find, fragment, parse, remove, serialize
from draftdeck.render.ooxml.package import (
    PRESENTATION_TYPE,
    THEME_TYPE,
    Link,
    Package,
    Part,
    free_ids,
    free_names,
    link,
    reachable,
)
from draftdeck.render.ooxml.parts import notes_master
from draftdeck.render.ooxml.presentation import SECTIONS_URI, main_part
from draftdeck.render.ooxml.shapes import PLAIN_TABLE_STYLE
from draftdeck.render.templates.reading import listed

# What belongs to the samples, their authors or their history, and what a .pptx may not hold.
_UNWANTED = (
    *("slide", "thumbnail", "core-properties", "extended-properties", "commentAuthors", "authors"),
    *("changesInfo", "revisionInfo", "vbaProject", "extensibility", "origin"),
)


def read_samples(package: Package) -> Samples:
    main = package[main_part(package)]
    slides = [package[name] for name in listed(main, parse(main.data), "p:sldIdLst/*/@r:id") if name in package]
    footers = Counter(
        "".join(find(parse(slide.data), "//p:sp[p:nvSpPr/p:nvPr/p:ph/@type='ftr']//a:t/text()")).strip()
        for slide in slides[:20]
    )
    del footers[""]
    return Samples(
        [slide.target("slideLayout") or "" for slide in slides], max(footers, key=footers.__getitem__, default="")
    )


def without_samples(package: Package) -> Package:
    """A package with no slides, whose links all lead somewhere, and with a notes master."""

    def wanted(found: Link) -> bool:
        return found.external or (found.kind not in _UNWANTED and found.target in package)

    kept = {name: replace(part, links=tuple(filter(wanted, part.links))) for name, part in package.items()}
    cleaned = reachable(kept)
    for name, part in cleaned.items():
        gone = {found.id for found in package[name].links if not wanted(found)}
        if part.content_type.endswith("xml") and (gone or part.content_type.endswith("presProps+xml")):
            cleaned[name] = replace(part, data=_without_references(part.data, gone))
    name = main_part(cleaned)
    cleaned[name] = replace(cleaned[name], content_type=PRESENTATION_TYPE.format("presentation.main"))
    _add_settings(cleaned, name)
    _settle_notes_master(cleaned, name)
    return reachable(cleaned)


def _without_references(data: bytes, gone: set[str]) -> bytes:
    root = parse(data)
    remove(root, "//p:sldLst|//p:custShow|//p:sldRg")
    for element in find(root, "//*[@r:*]"):
        if gone.intersection(find(element, "@r:*")):
            element.getparent().remove(element)
    return serialize(root)


def _add_settings(package: Package, main_name: str) -> None:
    """PowerPoint expects these parts, and other programs leave them out."""
    for kind, xml in (
        ("presProps", document("p:presentationPr", "")),
        ("viewProps", document("p:viewPr", "")),
        ("tableStyles", document("a:tblStyleLst", "", f' def="{PLAIN_TABLE_STYLE}"')),
    ):
        if not (main := package[main_name]).target(kind):
            package[name := f"ppt/{kind}.xml"] = Part(PRESENTATION_TYPE.format(kind), xml)
            package[main_name] = replace(main, links=(*main.links, link(next(free_ids(main)), kind, name)))


def _settle_notes_master(package: Package, main_name: str) -> None:
    main = package[main_name]
    masters = [package[found.target] for found in main.links if found.kind == "slideMaster"]
    themes = [master.target("theme") or "theme" for master in masters]
    if not (name := main.target("notesMaster")):
        name = next(free_names(package, "ppt/notesMasters/notesMaster{}.xml"))
        package[name] = Part(PRESENTATION_TYPE.format("notesMaster"), notes_master())
        main = replace(main, links=(*main.links, link(next(free_ids(main)), "notesMaster", name)))
    notes = package[name]
    # PowerPoint offers to repair a file in which two masters share a theme.
    if notes.target("theme") in (None, *themes):
        theme = next(free_names(package, "ppt/theme/theme{}.xml"))
        package[theme] = Part(THEME_TYPE, package[themes[0]].data, package[themes[0]].links)
        others = (found for found in notes.links if found.kind != "theme")
        package[name] = replace(notes, links=(*others, link(next(free_ids(notes)), "theme", theme)))
    root = parse(main.data)
    remove(root, "p:sldIdLst|p:custShowLst|p:notesMasterIdLst|p:modifyVerifier")
    remove(root, f"p:extLst/p:ext[@uri='{SECTIONS_URI}']")
    root.attrib.pop("firstSlideNum", "")
    id_ = next(found.id for found in main.links if found.kind == "notesMaster")
    root.extend(fragment(f'<p:notesMasterIdLst><p:notesMasterId r:id="{id_}"/></p:notesMasterIdLst>'))
    package[main_name] = replace(main, data=serialize(root))
