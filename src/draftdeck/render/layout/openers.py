"""The cover and the section dividers."""

from collections.abc import Sequence

from draftdeck.deck import Span
from draftdeck.render.canvas import Shape
from draftdeck.render.geometry import Box
from draftdeck.render.layout.cutting import Spans
from draftdeck.render.layout.labels import Label
from draftdeck.render.model import Layout, Placed, Slot
from draftdeck.render.templates.area import clear


def open_with(
    layout: Layout, title: Spans, subtitles: Sequence[Spans], bylines: Sequence[Spans] = (), number: int | None = None
) -> tuple[list[Placed], Spans, list[Spans]]:
    """What is placed, the title as shown, and the texts for which the layout has no room."""
    assert layout.title, "a template's roles all have titles"
    counter = next((slot for slot in layout.bodies if slot.prompt.isdigit()), None)
    texts = [slot for slot in layout.bodies if slot is not counter and not slot.turned]
    main = layout.slot("subTitle") or max(texts, key=lambda slot: (slot.level().size, slot.box.area), default=None)
    lower = sorted((slot for slot in texts if main and slot.box.y > main.box.y + 2), key=lambda slot: slot.box.y)

    wanted: list[tuple[Slot | None, Sequence[Spans]]] = [(main, [*subtitles, *bylines])]
    if lower:
        groups = [[line] for line in bylines] if len(lower) >= len(bylines) else [list(bylines)]
        wanted = [(main, subtitles), *zip(lower, groups, strict=False)]
    if counter and number:
        wanted.append((counter, [(Span(str(number).zfill(len(counter.prompt))),)]))
    wanted = [(slot, lines) for slot, lines in wanted if lines]

    boxes = [slot.box if slot else None for slot, _ in wanted]
    label = Label.of(layout, layout.title, filter(None, boxes), floor=30, lines=3, most=54)
    title, spilled = label.split(title)
    title_box, placed_title = label.place([title])
    placed, left_over = [*_picture_panels(layout), placed_title], [spilled] if spilled else []
    for index, (slot, lines) in enumerate(wanted):
        slot = slot or _below(layout, layout.title, title_box)
        others = [title_box, *(box for position, box in enumerate(boxes) if box and position != index)]
        label = Label.of(layout, slot, others, floor=18, lines=3, most=999 if slot is counter else 28)
        if label.size_for(lines) and slot.box.area:
            boxes[index], item = label.place(lines, name="Subtitle")
            placed.append(item)
        elif slot is not counter:
            left_over += lines
    return placed, title, left_over


def _below(layout: Layout, title: Slot, box: Box) -> Slot:
    page = layout.page
    room = Box.between(box.x, box.bottom + 6, box.right, min(0.9 * page.height, box.bottom + 0.25 * page.height))
    return layout.text_box(clear(room, layout.decorations), layout.style.points(20), title.level().align)


def _picture_panels(layout: Layout) -> list[Placed]:
    """A block of colour where the design expects a large picture, so that its composition holds."""
    texts = [slot.box for slot in layout.slots if slot.kind != "pic"]
    return [
        (Shape(slot.box, fill=layout.style.accent, name="Panel"), None)
        for slot in layout.slots
        if slot.kind == "pic"
        and slot.box.area > 0.15 * layout.page.area
        and not any(slot.box.inset(2, 2, 2, 2).shared(box).area for box in texts)
    ]
