"""Reads how a template's sample slides look: what they draw themselves, and where and how they set their heading."""

from collections.abc import Sequence
from dataclasses import dataclass

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part

from draftdeck.deck import Alignment
from draftdeck.making.render.colours import Rgb
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import FOOTER_KINDS, TITLE_KINDS, Level, SlideLayout, Slot
from draftdeck.making.render.ooxml import formats
from draftdeck.making.render.ooxml.drawings import FRAME, Artwork, background_of, drawings_of, frame_of
from draftdeck.making.render.ooxml.layouts import PLACEHOLDERS, LayoutReader, kind_of, shows_inherited
from draftdeck.making.render.ooxml.markup import Element, find, first
from draftdeck.making.render.ooxml.package import related, root_of
from draftdeck.making.render.ooxml.palette import ThemeColours
from draftdeck.making.render.paints import Fill

# Enough to tell what recurs.
_MOST_SLIDES = 24


@dataclass(frozen=True)
class ShapeWords:
    """A shape's text, by the format of its first run."""

    box: Box
    size: float
    colour: Rgb | None
    bold: bool
    align: Alignment
    is_title: bool
    in_placeholder: bool
    inherits: bool
    """Whether its place and colour are the layout's."""


@dataclass(frozen=True, eq=False)
class SampleSlide:
    part: Part
    layout: SlideLayout
    shows_layout: bool
    background: Fill | None
    """Its own, where that differs from the layout's."""
    drawings: Sequence[Artwork]
    words: Sequence[ShapeWords]
    has_objects: bool
    """Whether it has a table, a chart or the like."""


def read_slides(slides: Sequence[Part], layouts: Sequence[SlideLayout], reader: LayoutReader) -> list[SampleSlide]:
    by_name = {layout.part: layout for layout in layouts}
    return [
        _read(slide, by_name[part.partname], reader.palette(part, slide))
        for slide in slides[:_MOST_SLIDES]
        if (part := related(slide, RELATIONSHIP_TYPE.SLIDE_LAYOUT)) and part.partname in by_name
    ]


def _read(part: Part, layout: SlideLayout, palette: ThemeColours) -> SampleSlide:
    root, background = root_of(part), background_of(part, palette)
    drawings = drawings_of(part, palette, layout.page)
    words = [
        _words(found.element, found.box, None, palette) for found in drawings if found.text and not found.is_object
    ]
    for shape in find(root, PLACEHOLDERS):
        kind, index = kind_of(shape), first([shape], "*/p:nvPr/p:ph/@idx")
        slot = layout.title if kind in TITLE_KINDS else next((own for own in layout.slots if own.index == index), None)
        frame = first([shape], FRAME)
        box = slot and slot.box if frame is None else frame_of(frame).box
        if box and kind not in FOOTER_KINDS and find(shape, "p:txBody"):
            words.append(_words(shape, box, slot, palette))
    return SampleSlide(
        part=part,
        layout=layout,
        shows_layout=shows_inherited(part),
        background=None if background == layout.backdrop.paints[0].fill else background,
        drawings=drawings,
        words=words,
        has_objects=bool(find(root, "//p:graphicFrame")),
    )


def _words(shape: Element, box: Box, slot: Slot | None, palette: ThemeColours) -> ShapeWords:
    level = slot.level() if slot else Level()
    run = find(shape, "(p:txBody/a:p/a:r)[1]/a:rPr") + find(shape, "p:txBody/a:lstStyle/a:lvl1pPr/a:defRPr")
    fill = first(run, "a:solidFill|a:gradFill/a:gsLst/a:gs")
    return ShapeWords(
        box=box,
        size=int(first(run, "@sz", 100 * level.size)) / 100,
        colour=next(filter(None, (level.colour, *level.prompt_colours)), None)
        if fill is None
        else palette.colour(fill)[0],
        bold=first(run, "@b", str(int(level.bold))) in ("1", "true"),
        align=formats.alignment_of(find(shape, "p:txBody/a:p[1]/a:pPr"), level.align),
        is_title=kind_of(shape) in TITLE_KINDS or bool(slot and slot.kind in TITLE_KINDS),
        in_placeholder=bool(find(shape, "*/p:nvPr/p:ph")),
        inherits=slot is not None and fill is None and not find(shape, FRAME),
    )
