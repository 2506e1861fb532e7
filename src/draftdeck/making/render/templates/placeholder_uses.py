"""Works out, from geometry alone, which placeholder of a layout is for what, and which area is free."""

from dataclasses import replace

from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import TITLE_KINDS, SlideLayout, Slot
from draftdeck.making.render.templates.area import free_area
from draftdeck.making.render.templates.captions import with_captions


def arranged(layout: SlideLayout) -> SlideLayout:
    layout = _as_on_master(layout)
    if stretch := _unused_width(layout):
        slots, master_slots = (
            tuple(_widened(slot, *stretch) for slot in own) for own in (layout.slots, layout.master_slots)
        )
        layout = replace(layout, slots=slots, master_slots=master_slots)
    if not layout.title and (heading := _heading_among_texts(layout)):
        layout = retitled(layout, heading, "title")
    slots = tuple(with_captions(layout.slots, layout.title, layout.page, layout.style.scale))
    return replace(layout, slots=slots, area=free_area(layout.page, slots, layout.decorations))


def retitled(layout: SlideLayout, heading: Slot, kind: str) -> SlideLayout:
    """The layout with a text placeholder as its title, in place of any that it has."""
    others = (slot for slot in layout.slots if slot is not heading and slot.kind not in TITLE_KINDS)
    return replace(layout, slots=(replace(heading, kind=kind, caption=None), *others), retitled=True)


def _as_on_master(layout: SlideLayout) -> SlideLayout:
    """LibreOffice, which declares no formats, gives every master the layouts of its first. The master's own hold."""
    on_master = {slot.kind: slot for slot in layout.master_slots}
    if not layout.title or layout.title.level().declared or len(layout.texts) > 1:
        return layout

    def moved(slot: Slot) -> Slot:
        own = on_master.get("title" if slot is layout.title else "body" if slot in layout.texts else "")
        return replace(slot, box=own.box, anchor=own.anchor, inherited=None) if own and own.box != slot.box else slot

    return replace(layout, slots=tuple(map(moved, layout.slots)))


def _heading_among_texts(layout: SlideLayout) -> Slot | None:
    """Designers type a heading as a body or a subtitle: it is the strip at the top, in the largest type of those."""
    page = layout.page
    strips = [
        slot
        for slot in layout.texts
        if slot.box.bottom < 0.3 * page.height and slot.box.width > 0.35 * page.width and not slot.turned
    ]
    return max(strips, key=lambda slot: (slot.level().size, -slot.box.y), default=None)


def _unused_width(layout: SlideLayout) -> tuple[float, float, float] | None:
    """Where a master was left at 4:3 on a wider slide: its left and right edges, and the right edge that it needs."""
    page, slots = layout.page, layout.master_slots
    if layout.backdrop.has_picture or not any(slot.kind == "sldNum" for slot in slots):
        return None
    left, right = min(slot.box.x for slot in slots), max(slot.box.right for slot in slots)
    occupied = any(item.box.x > right - 2 for item in layout.decorations)
    return None if occupied or page.right - right < left + 0.2 * page.width else (left, right, page.right - left)


def _widened(slot: Slot, left: float, right: float, new_right: float) -> Slot:
    box, factor = slot.box, (new_right - left) / (right - left)
    if box.right > right + 1:
        return slot
    return replace(slot, box=Box(left + (box.x - left) * factor, box.y, box.width * factor, box.height))
