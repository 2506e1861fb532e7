"""A layout as one deck uses it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from draftdeck.making.render.colours import contrast
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.labels import Label
from draftdeck.making.render.model import SlideLayout, Slot
from draftdeck.making.render.style import Style
from draftdeck.making.render.templates.area import headroom, main_slots

_MOST_REACHED = 14


@dataclass(frozen=True)
class LayoutInUse:
    """Where a slide's title and content go, and in which style."""

    layout: SlideLayout
    style: Style
    area: Box
    reach: Box
    """The area with the margins above and below it that are free, for a lead and a source line."""
    title: Label
    body: Slot
    """Whose format text takes."""

    @staticmethod
    def of(layout: SlideLayout, content: SlideLayout, lang: str, area: Box, footers: Sequence[Box]) -> "LayoutInUse":
        assert layout.title, "a template's roles all have titles"
        captions = [slot.box for slot in (layout.lead, layout.takeaway, layout.source) if slot]
        title = Label.of(layout, layout.title, [area, *captions], floor=20, lines=2, most=44)
        body = next(iter(layout.bodies if layout is content or len(main_slots(layout.slots)) == 2 else content.bodies))
        reach = _reach(layout, area, [*captions, *footers])
        return LayoutInUse(layout, replace(layout.style, lang=lang), area, reach, title, body)


def _reach(layout: SlideLayout, area: Box, taken: Sequence[Box]) -> Box:
    """A band may be part of a background picture, so a margin counts as free only if it has the area's colour."""
    free = headroom(layout.text_box(area, layout.style.size, "left"), layout.page, layout.decorations, taken)
    most = _MOST_REACHED * layout.style.scale

    def margin(room: float, top: float) -> float:
        ground = layout.ground_at(Box(area.x, top, area.width, most))
        return min(most, max(0, room)) if contrast(ground, layout.style.ground) < 1.03 else 0

    above, below = (
        margin(area.y - free.y - 0.8 * most, area.y - most),
        margin(free.bottom - area.bottom - 0.7 * most, area.bottom),
    )
    return area.inset(top=-above, bottom=-below)
