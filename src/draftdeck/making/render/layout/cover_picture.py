"""Where a cover's picture goes: in the template's place for one, or else down one side, with the text drawn back."""

from dataclasses import replace

from draftdeck.limits.pictures import CheckedImage
from draftdeck.making.render.canvas import PlacedImage, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import FOOTER_KINDS, PlacedShape, SlideLayout, Slot
from draftdeck.making.render.templates.area import clear
from draftdeck.making.render.templates.clearance import calm_box

# All shares of the slide's width or area.
_STRIP, _GAP, _NARROWEST_TITLE = 0.38, 0.035, 0.36
_SMALLEST_PICTURE, _LARGEST_LOGO = 0.1, 0.025
_LARGEST_TITLE = 40


def picture_slots(layout: SlideLayout) -> list[Slot]:
    """The large ones that no text lies on."""
    texts = [slot.box for slot in layout.slots if slot.kind != "pic"]
    return [
        slot
        for slot in layout.slots
        if slot.kind == "pic"
        and slot.box.area > 0.15 * layout.page.area
        and not any(slot.box.inset(2, 2, 2, 2).shared(box).area for box in texts)
    ]


def with_picture(layout: SlideLayout, image: CheckedImage, alt: str) -> tuple[SlideLayout, list[PlacedShape]] | None:
    """The layout as it is left for the text, and the picture. None if it would hide a logo or the title."""
    if own := max(picture_slots(layout), key=lambda slot: slot.box.area, default=None):
        rest = tuple(slot for slot in layout.slots if slot is not own)
        return replace(layout, slots=rest), _placed(layout, own.box.shared(layout.page), image, alt, own)
    page = layout.page
    left = replace(page, width=_STRIP * page.width)
    right = replace(left, x=page.right - left.width)
    for strip in (right, left):
        box = _free_part(layout, strip, [])
        slots = [_drawn_back(slot, box, strip is right, layout) for slot in layout.slots]
        # A box for the date or the author may have lain wholly under the picture.
        narrowed = replace(layout, slots=tuple(slot for slot in slots if slot.box.width > 0.1 * page.width))
        is_wide_enough = narrowed.title and narrowed.title.box.width >= _NARROWEST_TITLE * page.width
        if is_wide_enough and box.area >= _SMALLEST_PICTURE * page.area:
            return narrowed, _placed(layout, box, image, alt, None)
    # Where the text cannot make way, it may still leave a corner. It must not grow into that.
    texts = [slot.box for slot in layout.slots if slot.kind not in FOOTER_KINDS]
    box = max((_free_part(layout, strip, texts) for strip in (right, left)), key=lambda box: box.area)
    if box.area < _SMALLEST_PICTURE * page.area:
        return None
    penned = replace(layout, slots=tuple(replace(slot, room=slot.box) for slot in layout.slots))
    return penned, _placed(layout, box, image, alt, None)


def _free_part(layout: SlideLayout, strip: Box, texts: list[Box]) -> Box:
    """Bands and plain artwork may be covered. Words and logos may not, and a background picture may hold either."""
    page = layout.page
    marks = texts + [
        item.box
        for item in layout.decorations
        if item.text or (item.box.area < _LARGEST_LOGO * page.area and min(item.box.width, item.box.height) > 8)
    ]
    if not layout.backdrop.has_picture and not any(mark.shared(strip).area for mark in marks):
        return strip
    margin = _GAP * page.width
    box = clear(strip.inset(margin / 2, margin, margin, margin), (), [mark.inset(-8, -8, -8, -8) for mark in marks])
    box = calm_box(layout, box) if layout.backdrop.has_picture else box
    return replace(box, height=0) if any(mark.shared(box).area for mark in marks) else box


def _drawn_back(slot: Slot, picture: Box, is_right: bool, layout: SlideLayout) -> Slot:
    """Also where it is above or below the picture, since its text may grow."""
    page, gap = layout.page, _GAP * layout.page.width
    free = page.inset(right=page.right - picture.x + gap) if is_right else page.inset(left=picture.right + gap)
    if slot.kind in FOOTER_KINDS:
        return slot
    box, level = slot.box.shared(free), slot.level()
    if level.align == "center" and is_right and slot.box.x + slot.box.right > 0.9 * page.width:
        # What was in the middle of the slide goes to the middle of what is left.
        box = clear(box.inset(left=min(0, 1.5 * gap - box.x)), layout.decorations)
    largest = layout.style.points(_LARGEST_TITLE)
    levels = (replace(level, size=largest, declared=False),) if level.size > largest else slot.levels
    return replace(slot, box=box, levels=levels)


def _placed(layout: SlideLayout, box: Box, image: CheckedImage, alt: str, slot: Slot | None) -> list[PlacedShape]:
    """A photograph is cut to fill its place. Anything else may be a diagram, and is shown whole."""
    if image.suffix == ".jpg":
        return [(PlacedImage(box, image, alt), slot)]
    margin = 0.05 * min(box.width, box.height)
    scale = min((box.width - 2 * margin) / image.width, (box.height - 2 * margin) / image.height)
    width, height = image.width * scale, image.height * scale
    whole = Box(box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height)
    is_framed = slot is not None or box.height == layout.page.height
    panel: list[PlacedShape] = [(Shape(box, fill=layout.style.surface, name="Panel"), None)] if is_framed else []
    return [*panel, (PlacedImage(whole, image, alt), slot)]
