"""Adds the layouts that a template lacks, as copies of one of its own with placeholders put in the free area."""

from collections.abc import Mapping, Sequence

from pptx.package import Package

from draftdeck.render.geometry import Box
from draftdeck.render.model import TITLE_KINDS, Layout, Role, Samples
from draftdeck.render.ooxml.masters import LayoutCopy
from draftdeck.render.ooxml.parts import bullet_levels, placeholder, rectangle, text_level
from draftdeck.render.templates.area import clear
from draftdeck.render.templates.roles import has_heading, is_named_cover

_BODY_INDEX = 901


def add_missing(
    package: Package, layouts: Sequence[Layout], chosen: Mapping[Role, Layout], samples: Samples
) -> dict[Role, str]:
    """Gives the cover, section and content roles a layout with the placeholders they need. Returns the new parts."""
    commonest = max(
        layouts, key=lambda layout: (not is_named_cover(layout), samples.layouts.count(layout.part), layout.area.area)
    )
    base = chosen.get("content") or chosen.get("title-only") or commonest
    added: dict[Role, str] = {}
    if not ("content" in chosen and base.title and base.bodies):
        added["content"] = _add_content(package, base)
    cover = chosen.get("cover") or next(filter(is_named_cover, layouts), None) or chosen.get("section")
    if not (cover and cover.title):
        added["cover"] = _add_opener(package, "DraftDeck Cover", cover, base, 40)
    section = chosen.get("section")
    if not (section.title if section else cover and cover.title and not has_heading(cover)):
        added["section"] = _add_opener(package, "DraftDeck Section", section, base, 32)
    return added


def _add_content(package: Package, base: Layout) -> str:
    style, page, area = base.style, base.page, base.area
    shapes = ""
    on_master = {slot.kind: slot.box for slot in base.master_slots}
    if not has_heading(base) and "title" in on_master and on_master.get("body", Box(0, 0, 0, 0)).area > 0.3 * page.area:
        shapes, area = placeholder(900, "title"), on_master["body"]
    elif not has_heading(base):
        area = clear(
            page.inset(*[0.05 * page.width, 0.05 * page.height] * 2).inset(bottom=0.05 * page.height), base.decorations
        )
        heading = Box(area.x, area.y, area.width, 72 * style.scale)
        area = area.inset(top=heading.height + 14 * style.scale)
        title = text_level(1, style.points(28), style.text.xml, bold=True)
        shapes = placeholder(900, "title", heading, title, anchor="middle")
    body = bullet_levels(style.points(20), style.text.xml, style.accent.xml)
    shapes += placeholder(_BODY_INDEX, "obj", area, body)
    added = LayoutCopy(package, base.part, "DraftDeck Content")
    added.replace_placeholders(shapes, keep=TITLE_KINDS if has_heading(base) else ())
    return added.part


def _add_opener(package: Package, name: str, own: Layout | None, base: Layout, size: int) -> str:
    base = own or base
    added = LayoutCopy(package, base.part, name)
    if own and own.texts:
        # Some designers use a text placeholder for the title: the one with the largest type.
        added.make_title(max(own.texts, key=lambda slot: slot.level().size), "ctrTitle")
        return added.part
    style, area = base.style, base.area
    unit = style.scale
    heading_box = Box(area.x, area.y + 0.1 * area.height, area.width, 0.4 * area.height)
    rule = Box(area.x + 7, heading_box.bottom + 10 * unit, 72 * unit, 4 * unit)
    below = Box.between(area.x, rule.bottom + 12 * unit, area.right, area.bottom - 0.1 * area.height)
    shapes = (
        placeholder(900, "title", heading_box, text_level(1, style.points(size), style.text.xml, bold=True), "bottom")
        + placeholder(_BODY_INDEX, "subTitle", below, text_level(1, style.points(20), style.muted.xml))
        + rectangle(902, rule, style.accent.xml)
    )
    added.replace_placeholders(shapes)
    return added.part
