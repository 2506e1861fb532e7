"""A slide's lead, takeaway and source line: in the template's placeholders for them, or else around its content."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from draftdeck.deck import Rich, Slide, Span
from draftdeck.making.render.canvas import Shape
from draftdeck.making.render.colours import is_dark
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import Spans, text_of
from draftdeck.making.render.layout.labels import Label
from draftdeck.making.render.layout.layout_in_use import LayoutInUse
from draftdeck.making.render.layout.phrases import phrased
from draftdeck.making.render.layout.rounding import needs_rounding_note
from draftdeck.making.render.model import PlacedShape, Slot
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Para, Style, clean_spans

_LABELLED = re.compile(r"[※*＊(（]|(?:\w{1,12} ?){1,2}[:：](?!//)|(?:sources?|notes?)\b|出典|出所", re.I)
_LEAST_FOR_CONTENT = 0.5


class Remarks(NamedTuple):
    """Each is empty where the slide has none."""

    lead: Spans = ()
    takeaway: Spans = ()
    source: Spans = ()

    @staticmethod
    def of(slide: Slide, lang: str) -> "Remarks":
        lead, takeaway, source = map(_shown, (slide.lead, slide.takeaway, slide.source))
        label = slide_words(lang).source_label
        if source and label and not _LABELLED.match(text_of(source)):
            source = (Span(label), *source)
        if (note := slide_words(lang).rounding_note) and needs_rounding_note(slide):
            source = (*source, Span(f"\n{note}" if source else note))
        # Several sources share a line, since every line is taken from the content.
        source = tuple(span._replace(text=re.sub(r"\s*\n\s*", "  /  ", span.text)) for span in source)
        return Remarks(lead, takeaway, source)


@dataclass(frozen=True)
class PlacedRemarks:
    """The remarks in their places, and the area that they leave for content."""

    area: Box
    lead: PlacedShape | None = None
    takeaway: PlacedShape | None = None
    source: PlacedShape | None = None

    def content_style(self, style: Style) -> Style:
        """The content must not speak louder than its conclusion."""
        if not self.takeaway or not isinstance(shape := self.takeaway[0], Shape):
            return style
        return _with_takeaway_size(style, max(14, round(shape.paras[0].size / style.scale)))

    def on_page(self, index: int, pages: int) -> tuple[list[PlacedShape], list[PlacedShape]]:
        """What is read before the content and after it. A slide that continues opens and concludes only once."""
        before = [self.lead if index == 0 else None]
        after = [self.takeaway if index == pages - 1 else None, self.source]
        return list(filter(None, before)), list(filter(None, after))


def frame_of(stage: LayoutInUse, remarks: Remarks, title: Spans, is_tight: bool) -> PlacedRemarks | None:
    """None if the remarks would leave too little for the content. `is_tight` trades their size for room."""
    layout, style, area = stage.layout, stage.style, stage.area
    gap = (7 if is_tight else 14) * style.scale
    lead = _in_placeholder(stage, layout.lead, remarks.lead, "Lead")
    takeaway = _in_placeholder(stage, layout.takeaway, remarks.takeaway, "Takeaway")
    source = _in_placeholder(stage, layout.source, remarks.source, "Source")
    top, bottom = area.y, area.bottom
    if remarks.lead and not lead:
        shape = _lead(stage, remarks.lead, _lead_top(stage, title, is_tight), is_tight, bool(remarks.takeaway))
        lead, top = (shape, None), shape.box.bottom + 1.15 * gap
    if remarks.source and not source:
        shape = _source(stage, remarks.source)
        source, bottom = (shape, None), min(bottom, shape.box.y - gap / (2 if remarks.takeaway else 1))
    if remarks.takeaway and not takeaway:
        shape = _takeaway(stage, remarks.takeaway, bottom, is_tight)
        takeaway, bottom = (shape, None), shape.box.y - gap
    if bottom - top < _LEAST_FOR_CONTENT * area.height:
        return None
    return PlacedRemarks(Box.between(area.x, top, area.right, bottom), lead, takeaway, source)


@lru_cache(maxsize=32)
def _with_takeaway_size(style: Style, takeaway_size: int) -> Style:
    """Slides share it, since a style works out its colours only once."""
    return replace(style, takeaway_size=takeaway_size)


def _shown(rich: Rich) -> Spans:
    spans = clean_spans(rich.strip())
    return spans if text_of(spans).strip() else ()


def _in_placeholder(stage: LayoutInUse, slot: Slot | None, text: Spans, name: str) -> PlacedShape | None:
    if not slot or not text:
        return None
    others = [stage.area, *(other.box for other in stage.layout.slots if other is not slot)]
    label = Label.of(stage.layout, slot, others, floor=14, lines=3, most=22)
    return label.place([text], name=name)[1] if label.size_for([text]) else None


def _lead_top(stage: LayoutInUse, title: Spans, is_tight: bool) -> float:
    """Under the title's placeholder, and further down where the title fills that."""
    box, (shape, _) = stage.title.place([title])
    top = max(stage.reach.y, min(stage.area.y, box.bottom))
    assert isinstance(shape, Shape)
    _, above, _, below = shape.insets
    text = stage.title.style.height(shape.paras, box.width - shape.insets[0] - shape.insets[2])
    spare = below + (box.height - above - below - text) * {"top": 1, "middle": 0.5, "bottom": 0}[shape.anchor]
    clear = box.bottom - spare + (8 if is_tight else 17) * stage.style.scale
    return min(max(top, clear), top + 12 * stage.style.scale)


def _lead(stage: LayoutInUse, text: Spans, top: float, is_tight: bool, has_takeaway: bool) -> Shape:
    """It lines up with the title, whose second line it is in effect. With no takeaway, it may be all that is said."""
    style, area, title = stage.style, stage.area, stage.title.slot
    indent = title.box.x + title.insets[0] - area.x
    indent = indent if 0 <= indent <= 24 * style.scale else stage.body.insets[0]
    width = area.width - 2 * indent
    is_loud = not has_takeaway and stage.title.sizes[0] >= style.points(22)
    sizes = (14,) if is_tight else (18, 16) if is_loud else (15, 14)
    para = _largest(
        Para(text, 0, style.text if is_loud else style.muted, align=title.level().align), sizes, width, style
    )
    box = Box(area.x, top, area.width, style.height([para], width))
    return Shape(box, [para], insets=(indent, 0, indent, 0), name="Lead")


def _source(stage: LayoutInUse, text: Spans) -> Shape:
    style, area = stage.style, stage.area
    para = Para(text, style.least, style.muted)
    height = style.height([para], area.width)
    return Shape(Box(area.x, stage.reach.bottom - height, area.width, height), [para], anchor="bottom", name="Source")


def _takeaway(stage: LayoutInUse, text: Spans, bottom: float, is_tight: bool) -> Shape:
    """A bar of the accent colour, subdued on a dark slide, where it would outshine what it concludes."""
    style, area = stage.style.widest, stage.area
    side, air = 18 * style.scale, (5 if is_tight else 9) * style.scale
    width = area.width - 2 * side
    is_subdued = is_dark(style.ground)
    fill = style.tint(style.accent) if is_subdued else style.accent
    para = Para(text, 0, style.on(fill), bold=True, align="center")
    para = _largest(para, (14,) if is_tight else (18, 16, 15), width, style)
    if (lines := style.lines(para, width)) > 2:
        para = replace(para, align="left")
    elif lines == 2 and style.lines(para, even := 0.6 * style.width(para)) == 2 and even < width:
        side += (width - even) / 2  # so that no word is left alone on the second line
    height = style.height([para], width) + 2 * air
    box = Box(area.x, bottom - height, area.width, height)
    outline = style.accent if is_subdued else None
    return Shape(box, [para], fill, outline, anchor="middle", insets=(side, 0, side, 0), name="Takeaway")


def _largest(para: Para, sizes: tuple[float, ...], width: float, style: Style) -> Para:
    """At the largest size that takes one line, or else at the smallest."""
    options = [replace(para, size=style.points(size)) for size in sizes]
    sized = next((option for option in options if style.lines(option, width) == 1), options[-1])
    return phrased(sized, width, style)
