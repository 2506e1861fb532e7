"""The cover and the section dividers."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.deck import Span
from draftdeck.making.render.canvas import Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import Spans, sliced, text_of
from draftdeck.making.render.layout.cover_picture import picture_slots
from draftdeck.making.render.layout.labels import Label
from draftdeck.making.render.model import PlacedShape, SlideLayout, Slot
from draftdeck.making.render.templates.area import clear, panel_behind
from draftdeck.making.render.templates.clearance import calm_box
from draftdeck.making.render.templates.layout_clues import has_heading

_ADDRESSEE = re.compile(r"^.{1,40}(?:御中|各位|(?<![仕模多同異])様|殿)$\n?", re.MULTILINE)


def open_with(
    layout: SlideLayout,
    title: Spans,
    subtitles: Sequence[Spans],
    bylines: Sequence[Spans] = (),
    number: int | None = None,
) -> tuple[list[PlacedShape], Spans, list[Spans]]:
    """What is placed, the title as shown, and the texts for which the layout has no room."""
    assert layout.title, "a template's roles all have titles"
    heading = layout.title
    numerals = (
        slot for slot in layout.texts if slot.prompt.isdigit() or slot.level().size > 1.5 * heading.level().size
    )
    counter = next((slot for slot in numerals if slot.kind != "subTitle"), None)
    texts = [slot for slot in layout.texts if slot is not counter and not slot.turned]
    under = [slot for slot in texts if slot.box.y > heading.box.y and _share_a_column(slot.box, heading.box)]
    largest = max(under or texts, key=lambda slot: (slot.level().size, slot.box.area), default=None)
    main = layout.slot("subTitle") or largest
    lower = sorted((slot for slot in texts if main and _follows(slot, main)), key=lambda slot: slot.box.y)

    if main and not lower and _looks_like_content(layout, heading, main):
        heading, main = _centred(heading, main)

    # Where there is the height, the presenter and the date have a line each.
    is_tall = bool(lower) and lower[0].box.height >= 1.3 * len(bylines) * lower[0].level().size + 8
    byline = (
        [tuple(span for line in bylines for span in (Span("\n" if is_tall else "  |  "), *line))[1:]] if bylines else []
    )
    wanted: list[tuple[Slot | None, Sequence[Spans]]] = [(main, [*subtitles, *byline])]
    if lower:
        groups = [[line] for line in bylines] if len(lower) >= len(bylines) else [byline]
        wanted = [(main, subtitles), *zip(lower, groups, strict=False)]
    if counter and number:
        wanted.append((counter, [(Span(str(number).zfill(len(counter.prompt) if counter.prompt.isdigit() else 2)),)]))
    wanted = [(slot, lines) for slot, lines in wanted if lines]

    boxes = [slot.box if slot else None for slot, _ in wanted]
    label = Label.of(layout, heading, filter(None, boxes), floor=30, lines=3, most=54)
    title, spilled = label.split(title)
    title_box, placed_title = label.place([title])
    most = 0.7 * (label.size_for([title]) or 0)
    placed, left_over = [*_picture_panels(layout), placed_title], [spilled] if spilled else []
    for index, (slot, lines) in enumerate(wanted):
        slot = slot or _below(layout, heading, title_box)
        others = [title_box, *(box for position, box in enumerate(boxes) if box and position != index)]
        label = Label.of(layout, slot, others, floor=18, lines=3, most=math.inf if slot is counter else 28)
        if label.size_for(lines) and slot.box.area:
            boxes[index], item = label.place(
                lines, math.inf if slot is counter else max(most, layout.style.points(16)), "Subtitle"
            )
            placed.append(item)
        elif slot is not counter:
            left_over += lines
    return placed, title, left_over


def with_addressee(layout: SlideLayout, subtitle: Spans) -> tuple[SlideLayout, list[PlacedShape], Spans]:
    """A line such as `〇〇株式会社 御中` goes above the title, if there is room. The rest stays the subtitle."""
    text, title, page = text_of(subtitle), layout.title, layout.page
    if not title or not (line := _ADDRESSEE.search(text)):
        return layout, [], subtitle
    others = [slot.box for slot in layout.slots if slot is not title]
    above = Box.between(
        title.box.x, max(0.06 * page.height, title.box.y - 0.14 * page.height), title.box.right, title.box.y
    )
    box = calm_box(layout, clear(above, layout.decorations, others))
    slot = layout.text_box(box, layout.style.points(22), title.level().align, "middle")
    label = Label.of(
        layout,
        replace(slot, room=box, insets=(title.insets[0], 0, title.insets[2], 0)),
        [title.box, *others],
        floor=16,
        lines=1,
    )
    name = sliced(subtitle, line.start(), line.start() + len(line[0].rstrip()))
    is_covered = any(other.shared(box.inset(2, 2, 2, 2)).area for other in others)
    if (
        is_covered
        or box.x > above.x + 0.02 * page.width
        or box.height < 30 * layout.style.scale
        or (label.size_for([name]) or 0) < layout.style.points(16)
    ):
        return layout, [], subtitle
    # The title must not grow into it.
    below = replace(title, room=(title.room or page).shared(page.inset(top=box.bottom)))
    penned = replace(layout, slots=tuple(below if slot is title else slot for slot in layout.slots))
    rest = (*sliced(subtitle, 0, line.start()), *sliced(subtitle, line.end()))
    return penned, [label.place([name], name="Addressee")[1]], sliced(rest, 0, len(text_of(rest).rstrip()))


def _share_a_column(one: Box, other: Box) -> bool:
    return one.x < other.right and other.x < one.right


def _follows(slot: Slot, main: Slot) -> bool:
    return slot.box.y > main.box.y + 2 or not _share_a_column(slot.box, main.box)


def _looks_like_content(layout: SlideLayout, title: Slot, text: Slot) -> bool:
    """Whether the title is a heading over one huge box, on no band of its own."""
    plain = panel_behind(title.box, layout.decorations, layout.page) == layout.page and title.ground == text.ground
    return plain and has_heading(layout) and text.box.height > 0.5 * layout.page.height


def _centred(title: Slot, text: Slot) -> tuple[Slot, Slot]:
    above, below = text.box.inset(bottom=0.6 * text.box.height), text.box.inset(top=0.43 * text.box.height)
    levels = (replace(text.level(), align=title.level().align, declared=False),)
    moved = replace(title, box=above, anchor="bottom", inherited=None, room=text.room)
    return moved, replace(text, box=below, anchor="top", inherited=None, levels=levels, insets=title.insets)


def _below(layout: SlideLayout, title: Slot, box: Box) -> Slot:
    page = layout.page
    room = Box.between(box.x, box.bottom + 6, box.right, min(0.9 * page.height, box.bottom + 0.25 * page.height))
    return layout.text_box(
        calm_box(layout, clear(room, layout.decorations)), layout.style.points(20), title.level().align
    )


def _picture_panels(layout: SlideLayout) -> list[PlacedShape]:
    """A block of colour where the design expects a large picture, so that its composition holds."""
    return [(Shape(slot.box, fill=layout.style.accent, name="Panel"), None) for slot in picture_slots(layout)]
