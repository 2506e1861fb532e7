"""Keeps text off photographs, logos, rules and bands, by looking at what a layout really shows."""

from dataclasses import replace
from functools import reduce

from draftdeck.making.render.colours import Rgb
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import FOOTER_KINDS, TEXT_KINDS, TITLE_KINDS, SlideLayout, Slot
from draftdeck.making.render.templates.area import clear, main_slots

# The contrast that the ground may have within itself. Large type bears more.
_CONTENT_SPREAD, _LABEL_SPREAD = 1.5, 2.0
# The share of its place that text must keep. With less, it gets a panel.
_CONTENT_SHARE, _LABEL_SHARE = 0.5, 0.3
# Specks that cover less than this share of a place are not worth giving much of it up.
_SPECKS = 0.015
_PADDING = 10


def calm_box(layout: SlideLayout, box: Box, spread: float = _CONTENT_SPREAD, least_height: float = 0) -> Box:
    """The box, cut back from whatever shows in it. What only touches it is as its designer meant it."""
    slack = min(layout.page.width / 150, 0.3 * box.height, 0.3 * box.width)
    inner = box.inset(slack, slack, slack, slack)
    found = layout.backdrop.calm_part(inner, spread, least_height - 2 * slack)
    if found == inner or not found.area:
        return box if found.area else found
    across = _PADDING * layout.style.scale
    down = min(across, 0.02 * found.height)
    return Box.between(
        box.x if found.x <= inner.x else found.x + across,
        box.y if found.y <= inner.y else found.y + down,
        box.right if found.right >= inner.right - 0.01 else found.right - across,
        box.bottom if found.bottom >= inner.bottom - 0.01 else found.bottom - down,
    )


def calm_area(layout: SlideLayout) -> Box | None:
    """The free area, cut back to where it is calm. None if too little is."""
    if any(slot.filled for slot in main_slots(layout.slots)):
        return layout.area
    found = calm_box(layout, layout.area)
    if found.area < 0.8 * layout.area.area and _has_only_specks(layout, layout.area, _CONTENT_SPREAD):
        return layout.area
    roomy = found.width > 0.4 * layout.page.width and found.height > 0.4 * layout.page.height
    return found if found == layout.area or (roomy and found.area >= _CONTENT_SHARE * layout.area.area) else None


def calm_label(layout: SlideLayout, slot: Slot) -> Box | None:
    """The place of a title or another short text, cut back to where it is calm. None if too little is."""
    if slot.filled:
        return slot.box
    box = clear(slot.box, [item for item in layout.decorations if item.text and _reaches_into(item.box, slot.box)])
    line = min(box.height, 1.2 * min(slot.level().size, layout.style.points(24)))
    found = calm_box(layout, box, _LABEL_SPREAD, line)
    if found.x > box.x and slot.level().align == "left":
        # Text that starts in line with the rest is worth some height.
        start = calm_box(layout, replace(box, width=0.4 * box.width), _LABEL_SPREAD, line)
        flush = (
            calm_box(layout, replace(start, width=box.right - start.x), _LABEL_SPREAD, line) if start.area else start
        )
        found = flush if flush.x == box.x and flush.area > 0.4 * found.area else found
    if found.area < 0.6 * box.area and _has_only_specks(layout, box, _LABEL_SPREAD):
        return box
    wide = found.width >= min(0.55 * box.width, 0.4 * layout.page.width)
    return found if wide and found.area >= _LABEL_SHARE * box.area else None


def needed_panel(layout: SlideLayout, is_opener: bool) -> Box | None:
    """Where text has no calm place: the box that a panel must cover."""
    assert layout.title, "a template's roles all have titles"
    boxes = [] if calm_label(layout, layout.title) else [layout.title.box]
    if not is_opener and not calm_area(layout):
        boxes.append(layout.area)
    elif is_opener and boxes:
        boxes += [slot.box for slot in layout.texts if _is_under(slot.box, layout.title.box, layout.page)]
    if not boxes:
        return None
    margin, edge = -_PADDING * layout.style.scale, 0.012 * layout.page.width
    inside = layout.page.inset(edge, edge, edge, edge)
    joined = reduce(Box.joined, boxes)
    return joined.inset(margin, margin, margin, margin).shared(inside).joined(joined)


def cleared(layout: SlideLayout, is_opener: bool) -> SlideLayout:
    """The layout with its texts and its area where they can be read, each knowing the colour behind it."""
    backdrop = layout.backdrop
    area = layout.area if is_opener else calm_area(layout) or layout.area
    bodies = [] if is_opener else main_slots(layout.slots)
    ink = next((slot.level().colour for slot in bodies), layout.style.scheme[0].rgb)
    ground = backdrop.ground(area if area.area else layout.page, ink)
    slots = []
    for slot in layout.slots:
        if slot in bodies:
            slots.append(replace(slot, ground=slot.fill or ground))
        elif slot.kind not in (*TITLE_KINDS, *TEXT_KINDS, *FOOTER_KINDS):
            slots.append(slot)
        elif box := _place(layout, slot):
            behind = slot.fill or backdrop.ground(box, slot.level().colour)
            slots.append(replace(slot, box=box, ground=behind, room=backdrop.calm_column(box)))
    patterned = backdrop.texture(area) > 0.03
    style = replace(layout.style, ground=ground, marks=_marks(layout), patterned=patterned)
    return replace(layout, slots=tuple(slots), area=area, style=style)


def _place(layout: SlideLayout, slot: Slot) -> Box | None:
    if slot.kind in TITLE_KINDS:
        return calm_label(layout, slot) or slot.box
    if slot.kind in TEXT_KINDS and layout.title and _overlap(layout.title.box, slot.box):
        return None
    # A designer's own footers stay. Those of an added layout were placed with no thought of its design.
    return slot.box if slot.kind in FOOTER_KINDS and layout.number else calm_label(layout, slot)


def _marks(layout: SlideLayout) -> tuple[Rgb, ...]:
    paints = sorted(layout.backdrop.paints[1:], key=lambda paint: -paint.frame.box.area)
    title = [layout.title.level().colour] if layout.title else []
    colours = [
        *layout.style.marks,
        *(paint.fill.colour for paint in paints if not paint.stroke),
        *title,
        *layout.backdrop.vivid_colours,
    ]
    return tuple(dict.fromkeys(filter(None, colours)))


def _has_only_specks(layout: SlideLayout, box: Box, spread: float) -> bool:
    return layout.backdrop.clutter(box, spread) < _SPECKS


def _reaches_into(other: Box, box: Box) -> bool:
    """Text boxes are often larger than their words, so a slight overlap is none."""
    return other.shared(box).height > 0.3 * min(other.height, box.height)


def _overlap(one: Box, other: Box) -> bool:
    return one.shared(other).area > 0.5 * min(one.area, other.area)


def _is_under(box: Box, title: Box, page: Box) -> bool:
    return title.y < box.y < title.bottom + 0.2 * page.height and box.x < title.right and box.right > title.x
