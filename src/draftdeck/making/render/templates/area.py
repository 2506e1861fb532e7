"""The part of a layout that is free for content, between its title, logos, bands and footers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import CONTENT_KINDS, FOOTER_KINDS, TITLE_KINDS, Decoration, SlideLayout, Slot

# Content ends at this share of the slide's height, unless the template itself goes lower.
_BOTTOM = 0.9
_CLEARANCE = 6
# The share of an area that must be left for it to be cut back from a logo, and from large artwork.
_LOGO_SHARE, _ARTWORK_SHARE = 0.62, 0.85


def main_slots(slots: Sequence[Slot]) -> list[Slot]:
    """The placeholders for content from left to right, without the small ones for captions and asides."""
    holders = [slot for slot in slots if slot.kind in CONTENT_KINDS and not slot.caption]
    largest = max((slot.box.area for slot in holders), default=0)
    return sorted((slot for slot in holders if slot.box.area >= 0.4 * largest), key=lambda slot: slot.box.x)


def free_area(page: Box, slots: Sequence[Slot], decorations: Sequence[Decoration]) -> Box:
    title = next((slot.box for slot in slots if slot.kind in TITLE_KINDS), None)
    limit, margin = _BOTTOM * page.height, 0.05 * page.width
    if bodies := main_slots(slots):
        area = reduce(Box.joined, (slot.box for slot in bodies))
        panel = panel_behind(area, decorations, page)
        if area.bottom < 0.72 * page.height:
            # Some templates give the body a few lines and let it grow as one types.
            area = Box.between(area.x, area.y, area.right, max(area.bottom, min(limit, panel.bottom - _CLEARANCE)))
    elif title and title.bottom < 0.4 * page.height:
        left = max(title.x, 0.6 * margin)
        right = max(min(title.right, page.right - 0.6 * margin), page.right - max(left, margin))
        area = Box.between(left, title.bottom + 0.025 * page.height, right, limit)
    else:
        area = Box.between(margin, 0.06 * page.height, page.right - margin, limit)
    fixed = [slot.box for slot in slots if slot.kind in (*FOOTER_KINDS, *TITLE_KINDS) or slot.caption]
    # A body placeholder that lies well into some artwork was meant to.
    return clear(area.shared(page), decorations, fixed, _ARTWORK_SHARE if bodies else _LOGO_SHARE)


def like_content(bare: SlideLayout, content: SlideLayout) -> SlideLayout:
    """A title-only layout with its area where the content layout has it, since bands may be part of a picture."""
    if bare.master != content.master or not bare.title or not content.title:
        return bare
    across = bare.area if bare.title.box.width > 1.15 * content.title.box.width else content.area
    area = replace(content.area, x=across.x, width=across.width)
    fixed = [bare.title.box, *(slot.box for slot in bare.slots if slot.caption)]
    return replace(bare, area=clear(area, bare.decorations, fixed, _ARTWORK_SHARE))


def spread_out(layout: SlideLayout) -> SlideLayout:
    """A narrow content layout, widened over what it leaves blank, since tables and charts need the width."""
    page, area, title = layout.page, layout.area, layout.title
    margin = min(area.x, page.right - area.right)
    if not title or area.width > 0.65 * page.width or len(layout.bodies) > 1 or layout.slot("pic", "chart", "tbl"):
        return layout
    whole = Box.between(margin, title.box.y, page.right - margin, area.bottom)
    if layout.backdrop.texture(whole) or any(item.text and item.box.shared(whole).area for item in layout.decorations):
        return layout
    slots = (
        replace(slot, box=replace(slot.box, x=whole.x, width=whole.width)) if slot is title else slot
        for slot in layout.slots
    )
    return replace(layout, slots=tuple(slots), area=replace(area, x=whole.x, width=whole.width))


def panel_behind(box: Box, decorations: Iterable[Decoration], page: Box) -> Box:
    """The smallest band or panel that the box lies on, or else the page."""
    behind = (item.box.shared(page) for item in decorations if _lies_on(box, item))
    return min(behind, key=lambda found: found.area, default=page)


def clear(
    box: Box, decorations: Iterable[Decoration], fixed: Iterable[Box] = (), artwork_share: float = _LOGO_SHARE
) -> Box:
    """The box, cut back from `fixed` boxes and decorations. One that would leave too little counts as a watermark."""
    whole = box.area

    def share(item: Decoration) -> float:
        return 0.3 if item.text else _LOGO_SHARE if item.box.area < 0.08 * whole else artwork_share

    obstacles = [(found, 0.0, 0.25) for found in fixed] + [
        (item.box, _CLEARANCE, share(item)) for item in decorations if not _lies_on(box, item)
    ]
    for obstacle, clearance, least_left in obstacles:
        # A rule has no area of its own, and a box that is only touched is as its designer meant it.
        if obstacle.inset(-0.5, -0.5, -0.5, -0.5).shared(box.inset(2, 2, 2, 2)).area:
            rest = _beside(box, obstacle.inset(-clearance, -clearance, -clearance, -clearance))
            box = rest if rest.area >= least_left * whole else box
    return box


def headroom(slot: Slot, page: Box, decorations: Sequence[Decoration], others: Iterable[Box]) -> Box:
    """The slot's box, grown up and down as far as the panel behind it and its neighbours allow."""
    box = slot.box.shared(page)
    panel = panel_behind(box, decorations, page).shared(slot.room or page)
    edge = 0.02 * page.height
    top, bottom = max(panel.y, edge if panel.y <= 0 else 0), min(panel.bottom, page.bottom - edge)
    middle = box.y + box.height / 2
    for other in (*others, *(item.box for item in decorations if not _lies_on(box, item))):
        if other.x < box.right - 2 and other.right > box.x + 2:
            if other.bottom <= middle:
                top = max(top, other.bottom)
            elif other.y >= middle:
                bottom = min(bottom, other.y)
    return Box.between(box.x, min(top, box.y), box.right, max(bottom, box.bottom))


def _lies_on(box: Box, item: Decoration) -> bool:
    return not item.text and item.box.shared(box).area >= 0.8 * box.area > 0


def _beside(box: Box, obstacle: Box) -> Box:
    """The largest part of the box that lies wholly on one side of the obstacle."""
    sides = (
        Box.between(box.x, box.y, box.right, obstacle.y),
        Box.between(box.x, obstacle.bottom, box.right, box.bottom),
        Box.between(box.x, box.y, obstacle.x, box.bottom),
        Box.between(obstacle.right, box.y, box.right, box.bottom),
    )
    return max(sides, key=lambda side: side.area)
