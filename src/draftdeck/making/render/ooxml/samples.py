"""Reads a template's sample slides, and takes them out with every trace of them."""

from collections import Counter
from collections.abc import Sequence

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.package import Package

from draftdeck.making.render.model import Samples
from draftdeck.making.render.ooxml.markup import find, remove
from draftdeck.making.render.ooxml.package import edited, listed, related, root_of, unrelate
from draftdeck.making.render.ooxml.presentation import SECTIONS_URI

# What belongs to the samples, their authors or their history.
_TRACES = (
    *("slide", "thumbnail", "core-properties", "extended-properties", "commentAuthors", "authors"),
    *("changesInfo", "revisionInfo"),
)
_WITH_SLIDE_LISTS = (CONTENT_TYPE.PML_PRES_PROPS, CONTENT_TYPE.PML_VIEW_PROPS)


def slides_of(package: Package) -> list[Part]:
    return listed(package.presentation_part, "p:sldIdLst/*/@r:id")


def slides_by_id(package: Package) -> dict[int, Part]:
    main = package.presentation_part
    entries = find(root_of(main), "p:sldIdLst/*")
    return {int(entry.get("id")): slide for entry in entries for slide in listed(main, "@r:id", entry)}


def remove_slides(package: Package, ids: Sequence[int]) -> None:
    """With their places in sections and shows, and the links that lead to them."""
    slides = slides_by_id(package)
    gone, root = {slides[id_] for id_ in ids}, root_of(package.presentation_part)
    for part in list(package.iter_parts()):
        links = {id_ for id_, link in part.rels.items() if not link.is_external and link.target_part in gone}
        if links and part.content_type != CONTENT_TYPE.PML_NOTES_SLIDE:
            with edited(part) as own:
                for user in find(own, "//*[@r:id]"):
                    if find(user, "@r:id")[0] in links:
                        user.getparent().remove(user)
            for id_ in links:
                part.rels.pop(id_)
    for member in find(root, f"p:extLst/p:ext[@uri='{SECTIONS_URI}']/*/*/*/*"):
        if int(member.get("id")) in ids:
            (members := member.getparent()).remove(member)
            remove(members, "self::*[not(*)]/..")
    remove(root, f"p:extLst/p:ext[@uri='{SECTIONS_URI}'][not(*/*)]")


def read_samples(package: Package) -> Samples:
    slides = slides_of(package)
    footers = Counter(
        "".join(find(root_of(slide), "//p:sp[p:nvSpPr/p:nvPr/p:ph/@type='ftr']//a:t/text()")).strip()
        for slide in slides[:20]
    )
    del footers[""]
    layouts = (related(slide, RELATIONSHIP_TYPE.SLIDE_LAYOUT) for slide in slides)
    names = [str(layout.partname) if layout else "" for layout in layouts]
    return Samples(names, max(footers, key=footers.__getitem__, default=""))


def remove_samples(package: Package) -> None:
    unrelate(package, _TRACES)
    for part in list(package.iter_parts()):
        unrelate(part, _TRACES)
        if part.content_type in _WITH_SLIDE_LISTS:
            with edited(part) as root:
                remove(root, "//p:sldLst|//p:custShow|//p:sldRg")
    root = root_of(package.presentation_part)
    remove(root, f"p:sldIdLst|p:custShowLst|p:modifyVerifier|p:extLst/p:ext[@uri='{SECTIONS_URI}']")
    root.attrib.pop("firstSlideNum", "")
