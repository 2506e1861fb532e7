"""What the renderer makes of a template, for users who want to check or override it."""

from dataclasses import dataclass

from draftdeck.making.render.design import Design
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import FOOTER_KINDS, ROLES, SlideLayout
from draftdeck.making.render.room import measure_room
from draftdeck.making.render.templates.template import load_template


@dataclass(frozen=True)
class LayoutDescription:
    """`number` is None for a layout that the renderer adds. `area` is left, top, width and height in points."""

    number: int | None
    name: str
    placeholders: list[str]
    area: list[int]


@dataclass(frozen=True)
class TemplateDescription:
    """Sizes are in points. A role that the template cannot fill is None."""

    width: int
    height: int
    sample_slides: int
    roles: dict[str, LayoutDescription | None]
    layouts: list[LayoutDescription]
    room: dict[str, int]
    warnings: list[str]


def describe_template(design: Design) -> TemplateDescription:
    template, room = load_template(design), measure_room(design)
    numbers = {layout.part: layout.number for layout in template.layouts}

    def described(layout: SlideLayout) -> LayoutDescription:
        kinds = [slot.caption or slot.kind for slot in layout.slots if slot.kind not in FOOTER_KINDS]
        return LayoutDescription(numbers.get(layout.part), layout.name, kinds, _rounded(layout.area))

    _, _, width, height = _rounded(template.roles["content"].page)
    return TemplateDescription(
        width=width,
        height=height,
        sample_slides=len(template.samples.layouts),
        roles={role: described(template.roles[role]) if role in template.roles else None for role in ROLES},
        layouts=[described(layout) for layout in template.layouts],
        room={"title_ems": room.title_ems, "line_ems": room.line_ems, "lines": room.lines},
        warnings=list(template.warnings),
    )


def _rounded(box: Box) -> list[int]:
    return [round(value) for value in (box.x, box.y, box.width, box.height)]
