"""Adds slides and notes to a file through the renderer, and gives back to its other slides the bytes that they had."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from pptx.parts.slide import SlidePart
from pydantic import ValidationError

from draftdeck.deck import Deck, Slide
from draftdeck.making.editing import EditedDeck
from draftdeck.making.editing.markup import find, first, remove
from draftdeck.making.editing.slide_list import SECTIONS, own_parts
from draftdeck.making.render import Design, Rendered, Room, measure_room
from draftdeck.making.render.ooxml.package import open_package, saved
from draftdeck.making.render.ooxml.record import DesignRecord
from draftdeck.making.render.ooxml.repairs import repair
from draftdeck.making.render.ooxml.samples import slides_of
from draftdeck.making.render.templates.template import readable
from draftdeck.text import clean

type Renderer = Callable[[Deck, bytes], Rendered]
"""Appends a deck's slides to a file."""

_NUMBER = "//p:sp[*/p:nvPr/p:ph/@type='sldNum']"
_RECORD = "p:extLst/p:ext[@uri='urn:draftdeck:design']/*[@value]"


@dataclass(frozen=True)
class RoomOnDemand:
    """Most revisions add no slide, and need not have the design worked out."""

    pptx: bytes

    @cached_property
    def _room(self) -> Room:
        return measure_room(Design(append_to=self.pptx))

    @property
    def title_ems(self) -> float:
        return self._room.title_ems

    @property
    def line_ems(self) -> float:
        return self._room.line_ems

    @property
    def lines(self) -> int:
        return self._room.lines

    def fits(self, slide: Slide) -> bool:
        return self._room.fits(slide)


def with_slides(file: EditedDeck, deck: Deck, render: Renderer) -> tuple[EditedDeck, Rendered]:
    """The new slides come last, and are in no section."""
    rendered = render(deck, file.saved())
    new = _restored(rendered.pptx, file)
    if not any(shape.placeholder == "sldNum" for slide in file.slides for shape in slide.shapes):
        for number in (one for slide in new.slides[rendered.kept :] for one in find(slide.part.xml, _NUMBER)):
            remove(number)
    for sections in find(new.main.xml, f"{SECTIONS}/.."):
        for old in find(file.main.xml, f"{SECTIONS}/.."):
            sections.addnext(deepcopy(old))
        remove(sections)
    # The record says which slides a Markdown file gave, and these are not among them.
    slide_ids = []
    with suppress(ValidationError):
        slide_ids = DesignRecord.model_validate_json(first(file.main.xml, f"{_RECORD}/@value", "")).slides
    for holder in find(new.main.xml, _RECORD):
        record = DesignRecord.model_validate_json(holder.get("value"))
        holder.set("value", record.model_copy(update={"slides": slide_ids}).model_dump_json())
    return new, rendered


def with_notes(file: EditedDeck, notes: Mapping[int, str]) -> EditedDeck:
    """For slides that have none, by their index."""
    data, name = file.saved(), file.package.name
    with readable(data, name):
        package = open_package(data, name)
        repair(package)
        slides = slides_of(package)
        for index, text in notes.items():
            if frame := cast("SlidePart", slides[index]).notes_slide.notes_text_frame:
                frame.text = clean(text)
        return _restored(saved(package), file)


def _restored(data: bytes, old: EditedDeck) -> EditedDeck:
    """python-pptx has written every part anew, under its old name."""
    new = EditedDeck(data, old.package.name)
    for part in {part for slide in old.slides for part in own_parts(slide)}:
        if twin := new.package.part(part.path):
            paths = [part.path, part.relations_path] if twin.relations == part.relations else [part.path]
            for was, now in ((old.package.part(path), new.package.part(path)) for path in paths):
                if was and now:
                    now.write(was.changed_data() or was.data)
    return new
