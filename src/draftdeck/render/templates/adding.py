"""Adds the layouts that a template lacks, as copies of one of its own with placeholders put in the free area."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from draftdeck.render.geometry import Box
from draftdeck.render.model import FOOTER_KINDS, TITLE_KINDS, Layout, Role, Samples
from draftdeck.render.ooxml.markup import Element, find, first, fragment, parse, serialize
from draftdeck.render.ooxml.package import Package, free_ids, free_names, link
from draftdeck.render.ooxml.parts import bullet_levels, placeholder, rectangle, text_level
from draftdeck.render.ooxml.presentation import main_part
from draftdeck.render.templates.area import clear
from draftdeck.render.templates.choosing import has_heading, is_named_cover
from draftdeck.render.templates.reading import PLACEHOLDERS, kind_of

_NAMES: dict[Role, str] = {"cover": "Cover", "section": "Section", "content": "Content"}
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
        added["content"] = _add(package, base, "content", _as_content(package, base))
    cover = chosen.get("cover") or next(filter(is_named_cover, layouts), None) or chosen.get("section")
    if not (cover and cover.title):
        added["cover"] = _add(package, cover or base, "cover", _as_opener(package, cover, base, 40))
    section = chosen.get("section")
    if not (section.title if section else cover and cover.title and not has_heading(cover)):
        added["section"] = _add(package, section or base, "section", _as_opener(package, section, base, 32))
    return added


def _as_content(package: Package, base: Layout) -> Element:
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
    return _copy(package, base, shapes, keep=TITLE_KINDS if has_heading(base) else ())


def _as_opener(package: Package, own: Layout | None, base: Layout, size: int) -> Element:
    if own and own.bodies:
        # Some designers use a text placeholder for the title: the one with the largest type.
        root = parse(package[own.part].data)
        heading = max(own.bodies, key=lambda slot: slot.level().size)
        holder = next(found for found in find(root, "//p:ph") if found.get("idx") == heading.index)
        holder.attrib.clear()
        holder.set("type", "ctrTitle")
        return root
    base = own or base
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
    return _copy(package, base, shapes)


def _copy(package: Package, base: Layout, shapes: str, keep: Sequence[str] = ()) -> Element:
    root = parse(package[base.part].data)
    tree = find(root, "p:cSld/p:spTree")[0]
    for shape in find(root, PLACEHOLDERS):
        if kind_of(shape) not in (*keep, *FOOTER_KINDS):
            tree.remove(shape)
    tree.extend(fragment(shapes))
    tree.extend(find(tree, "p:extLst"))
    for timing in find(root, "p:timing"):
        root.remove(timing)
    return root


def _add(package: Package, base: Layout, role: Role, root: Element) -> str:
    root.attrib.pop("type", "")
    root.attrib.pop("matchingName", "")
    root.set("userDrawn", "1")
    find(root, "p:cSld")[0].set("name", f"DraftDeck {_NAMES[role]}")
    name = next(free_names(package, "ppt/slideLayouts/slideLayout{}.xml"))
    package[name] = replace(package[base.part], data=serialize(root))

    # Masters and layouts draw their ids from one range.
    main = package[main_part(package)]
    owners = [main, *(package[found.target] for found in main.links if found.kind == "slideMaster")]
    taken = [int(id_) for part in owners for id_ in find(parse(part.data), "(//p:sldMasterId|//p:sldLayoutId)/@id")]
    master = package[base.master]
    master_root, link_id = parse(master.data), next(free_ids(master))
    entry = f'<p:sldLayoutId id="{max([2**31, *taken]) + 1}" r:id="{link_id}"/>'
    first([master_root], "p:sldLayoutIdLst").extend(fragment(entry))
    links = (*master.links, link(link_id, "slideLayout", name))
    package[base.master] = replace(master, data=serialize(master_root), links=links)
    return name
