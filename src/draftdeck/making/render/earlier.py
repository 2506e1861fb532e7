"""The design of a deck that was rendered before, so that rendering it again keeps its look and its other slides."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pptx.opc.package import Part

from draftdeck.deck import Deck, plain
from draftdeck.making.render.design import Design
from draftdeck.making.render.ooxml.markup import find
from draftdeck.making.render.ooxml.package import open_package, root_of, saved
from draftdeck.making.render.ooxml.record import read_record, write_record
from draftdeck.making.render.ooxml.samples import remove_slides, slides_by_id
from draftdeck.making.render.templates.template import readable

_TITLE = "//p:sp[*/p:nvPr/p:ph[@type='title' or @type='ctrTitle']]//a:t/text()"
_NOT_OF_THE_TITLE = re.compile(r"[(（]\d+/\d+[)）]$|\W")


def earlier_design(pptx: bytes, name: str, deck: Deck, given: Design, is_beside: bool = True) -> Design | None:
    """`given`, with what it leaves open taken from the file. None if the file is not known to be this deck's.

    Unless it `is_beside` the Markdown, under the same name, only a title in common shows that it is.
    """
    with readable(pptx, name):
        package = open_package(pptx, name)
        record, slides = read_record(package), slides_by_id(package)
        by_titles = _by_titles(slides, deck)
        own = [id_ for id_ in slides if id_ in record.slides] or by_titles
        if not own or not (is_beside or by_titles):
            return None
        if given.append_to is not None:
            return given
        if len(own) == len(slides) and given.has_look:
            return given
        if len(own) == len(slides) and not record.roles:
            # Its slides show which layouts it uses.
            return replace(given, template=pptx)
        later = len(slides) - len(own) - list(slides).index(own[0])
        remove_slides(package, own)
        write_record(package, record.model_copy(update={"slides": [], "later": later}))
        base, given = saved(package), replace(given, keep=())
    return replace(given, append_to=base) if len(own) < len(slides) else replace(given, template=base)


def is_recorded_proposal(pptx: bytes, name: str) -> bool:
    with readable(pptx, name):
        return read_record(open_package(pptx, name)).is_proposal


def _by_titles(slides: dict[int, Part], deck: Deck) -> list[int]:
    """For a file with no record. The deck's slides were the last to be added, and some may have new titles by now."""
    wanted = [_key(plain(title)) for title in (*filter(None, [deck.title]), *(slide.title for slide in deck.slides))]
    found = [_key("".join(find(root_of(part), _TITLE))) for part in slides.values()]
    start = _start(found, wanted)
    if start is None:
        return []
    last = max(index for index, title in enumerate(found) if title in wanted)
    return list(slides)[start : max(last + 1, start + len(wanted))]


def _start(found: Sequence[str], wanted: Sequence[str]) -> int | None:
    """Where most titles fall into place, and of two such places the later."""
    pages = [index for index, title in enumerate(found) if not (index and title and title == found[index - 1])]

    def matches(start: int) -> int:
        return sum(bool(title) and found[page] == title for page, title in zip(pages[start:], wanted, strict=False))

    best = max(reversed(range(len(pages))), key=matches, default=0)
    return pages[best] if matches(best) else None


def _key(title: str) -> str:
    return _NOT_OF_THE_TITLE.sub("", title.strip())
