"""Reads a template's sample slides, and takes them out with every trace of them."""

from collections import Counter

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
