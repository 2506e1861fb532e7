"""Copies, reorders and removes slides. One that is removed leaves nothing of itself in the file."""

import re
from collections.abc import Collection, Sequence
from itertools import count, groupby

from lxml import etree

from draftdeck.making.editing.animations import remove_shape
from draftdeck.making.editing.markup import Element, find, first, made, remove
from draftdeck.making.editing.package import EditedPart
from draftdeck.making.editing.slides import EditedDeck, EditedSlide

SECTIONS = "p:extLst/p:ext/*[local-name()='sectionLst']"
_FIRST_ID = 256
_OF_THE_DESIGN = {"slideLayout", "notesMaster", "slide"}
_SHARED = {*_OF_THE_DESIGN, "image", "media", "video", "audio", "hdphoto"}
# The file's properties list every title.
_OUTLINE = "*[local-name()='HeadingPairs' or local-name()='TitlesOfParts' or local-name()='Notes']"
_ZOOMS = "//*[local-name()='sldZmObj' or local-name()='sectionZmObj' or local-name()='summaryZmObj']"


def copy_slide(slide: EditedSlide) -> EditedSlide:
    """Adds a copy at the end, with charts and notes of its own."""
    deck, part = slide.deck, _copied(slide.part, {})
    for relation_id, relation in list(part.relations.items()):
        if relation.kind == "comments":
            _unlink(part, relation_id)
    taken = set(map(int, find(deck.main.xml, "//*[local-name()='sldId']/@id")))
    free = next(number for number in count(_FIRST_ID) if number not in taken)
    entry = made(f'<p:sldId id="{free}" r:id="{deck.main.relate(part, "slide")}"/>')
    first(deck.main.xml, "p:sldIdLst").append(entry)
    deck.slides.append(EditedSlide(deck, part, len(deck.slides) + 1))
    return deck.slides[-1]


def succeed(old: EditedSlide, new: EditedSlide) -> None:
    """Gives a slide another's place, in the deck, its section and its shows, and the links that lead to it."""
    deck, own = old.deck, own_parts(old)
    for part in (one for one in deck.package.parts if one not in own):
        for relation_id in list(part.relations):
            target = part.linked(relation_id, "slide")
            if target is old.part or (target is new.part and part is deck.main):
                part.retarget(relation_id, new.part if target is old.part else old.part)
    deck.slides = [{old: new, new: old}.get(slide, slide) for slide in deck.slides]
    new.part.xml.attrib.update({name: value for name, value in old.part.xml.items() if name == "show"})


def arrange_slides(deck: EditedDeck, order: Sequence[EditedSlide]) -> list[EditedSlide]:
    """Gives the deck just these of its slides, and returns those that have lost a link to another."""
    listing = first(deck.main.xml, "p:sldIdLst")
    entries = dict(zip(deck.slides, find(listing, "p:sldId"), strict=True))
    gone = [slide for slide in deck.slides if slide not in order]
    gone_ids = {entries[slide].get("id") for slide in gone}
    # A section's zoom shows a picture of its first slide.
    gone_ids |= {one.get("id") for one in find(deck.main.xml, f"{SECTIONS}/*") if first(one, "*/*/@id") in gone_ids}
    if list(order) != deck.slides:
        listing[:] = [entries[slide] for slide in order]
    _list_sections(deck.main.xml, [entries[slide].get("id") for slide in order])
    if order[0].number != 1:
        drop_preview(deck)
    _restate(deck, len(order))
    unlinked = _forget(deck, {slide.part for slide in gone} - {slide.part for slide in order}, gone_ids)
    deck.slides = list(order)
    for number, slide in enumerate(order, 1):
        slide.number = number
    return [slide for slide in order if slide.part in unlinked]


def drop_preview(deck: EditedDeck) -> None:
    """The picture of the first slide, which a file manager shows."""
    root = deck.package.root
    for relation_id in list(root.relations):
        if preview := root.linked(relation_id, "thumbnail"):
            root.unrelate(relation_id)
            deck.package.remove(preview)


def drop_unused(deck: EditedDeck) -> list[str]:
    """Takes out what changed slides no longer show, and every part that nothing leads to.

    Returns the web addresses that are no longer linked.
    """
    lost = []
    for slide in deck.slides:
        before = find(etree.fromstring(slide.part.data, etree.XMLParser(resolve_entities=False)), "//@r:*")
        unused = set(before) - set(find(slide.part.xml, "//@r:*"))
        listing = deck.package.part(slide.part.relations_path)
        for entry in list(listing.xml) if listing else ():
            if entry.get("Id") in unused:
                lost += [entry.get("Target", "")] if entry.get("Type", "").endswith("/hyperlink") else []
                slide.part.unrelate(entry.get("Id", ""))
    used = reachable(deck.package.root)
    for part in deck.package.parts:
        if part not in used:
            deck.package.remove(part)
    return lost


def reachable(start: EditedPart, unless: Collection[str] = ()) -> set[EditedPart]:
    """Returns a part and all that it leads to, but not through relations of these kinds."""
    found, waiting = {start}, [start]
    while waiting:
        for relation in waiting.pop().relations.values():
            if (part := start.package.part(relation.path)) and part not in found and relation.kind not in unless:
                found.add(part)
                waiting.append(part)
    return found


def own_parts(slide: EditedSlide) -> set[EditedPart]:
    """Returns the slide's part, with its notes, charts, pictures and the like."""
    return reachable(slide.part, _OF_THE_DESIGN)


def _copied(part: EditedPart, copies: dict[str | None, EditedPart]) -> EditedPart:
    package = part.package
    pattern = re.sub(r"\d*(\.\w+)?$", r"{}\1", re.sub("[{}]", "", part.path), count=1)
    copy = copies[part.path] = package.add(pattern, package.content_type(part), part.changed_data() or part.data)
    if listing := package.part(part.relations_path):
        package.add(copy.relations_path, None, listing.changed_data() or listing.data)
    for relation_id, relation in part.relations.items():
        target = package.part(relation.path)
        if target and (target.path in copies or relation.kind not in _SHARED):
            copy.retarget(relation_id, copies.get(target.path) or _copied(target, copies))
    return copy


def _forget(deck: EditedDeck, gone: Collection[EditedPart], ids: Collection[str | None]) -> set[EditedPart]:
    """Cuts every way to these slides, and returns the parts that had one."""
    changed = set()
    for part in [one for one in deck.package.parts if one not in gone] if gone else ():
        for relation_id, relation in list(part.relations.items()):
            if deck.package.part(relation.path) in gone:
                _unlink(part, relation_id)
                changed.add(part)
            elif relation.kind in ("changesInfo", "revisionInfo"):
                part.unrelate(relation_id)
    for slide in deck.slides if gone else ():
        for zoom in find(slide.part.xml, _ZOOMS):
            if (zoom.get("sldId") or zoom.get("sectionId")) in ids:
                for shape in find(zoom, "ancestor::*[local-name()='AlternateContent']"):
                    remove_shape(shape)
                    changed.add(slide.part)
    return changed


def _unlink(part: EditedPart, relation_id: str) -> None:
    """A link's words stay, as plain text."""
    for user in find(part.xml, "//*[@r:id]"):
        if first(user, "@r:id") == relation_id:
            remove(first(user, "parent::p:ext", user))
    part.unrelate(relation_id)


def _list_sections(main: Element, ids: Sequence[str]) -> None:
    """A section's slides must follow each other, so one that is new or has moved joins the section before it."""
    sections = find(main, f"{SECTIONS}/*[*[local-name()='sldIdLst']]")
    homes = {member.get("id"): section for section in sections for member in section[0]}
    if not sections or list(homes) == list(ids):
        return
    runs = [(home, list(own)) for home, own in groupby((one for one in ids if one in homes), key=homes.get)]
    longest = {home: max((own for other, own in runs if other is home), key=len) for home, _ in runs}
    staying = {one for own in longest.values() for one in own}
    section = next((homes[one] for one in ids if one in staying), sections[0])
    members: dict[Element, list[str]] = {}
    for one in ids:
        section = homes[one] if one in staying else section
        members.setdefault(section, []).append(one)
    were_empty = [one for one in sections if not len(one[0]) and one not in members]
    for section, own in members.items():
        name = str(section[0].tag).removesuffix("Lst")
        section[0][:] = [section[0].makeelement(name, id=one) for one in own]
    sections[0].getparent()[:] = [*members, *were_empty]


def _restate(deck: EditedDeck, slides: int) -> None:
    for part in deck.package.root.related("extended-properties"):
        for stale in find(part.xml, _OUTLINE):
            remove(stale)
        for counter in find(part.xml, "*[local-name()='Slides']"):
            counter.text = str(slides)
