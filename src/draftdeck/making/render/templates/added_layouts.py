"""Adds the layouts that a template lacks, as copies of its own with a motif, placeholders or a panel put on them."""

from collections.abc import Callable
from dataclasses import replace

from pptx.opc.package import Part
from pptx.package import Package

from draftdeck.making.render.colours import Colour, as_theme_colour, contrast, is_dark, is_vivid, luminance
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import TITLE_KINDS, SlideLayout
from draftdeck.making.render.ooxml.masters import LayoutCopy
from draftdeck.making.render.ooxml.parts import bullet_levels, placeholder, rectangle, text_level
from draftdeck.making.render.ooxml.slides import ShapeWords
from draftdeck.making.render.style import Style
from draftdeck.making.render.templates.area import clear
from draftdeck.making.render.templates.brand import Motif
from draftdeck.making.render.templates.clearance import calm_box, calm_label
from draftdeck.making.render.templates.layout_clues import has_heading

_TITLE_INDEX, _BODY_INDEX, _RULE_INDEX, _PANEL_INDEX = 900, 901, 902, 903


class Addition:
    """One added layout. Each change returns it as it then reads."""

    def __init__(self, package: Package, base: SlideLayout, name: str, read: Callable[[Part], SlideLayout]) -> None:
        self._copy, self._read = LayoutCopy(package, base.part, name), read
        if base.retitled and base.title:
            self._copy.make_title(base.title)
        self._reread()

    def carry(self, motif: Motif) -> SlideLayout:
        heading = motif.heading.box if motif.heading else None
        self._copy.carry(motif.sample, motif.drawings, [found for found in motif.drawings if found.box == heading])
        return self._reread()

    def lay_out_content(self, like: ShapeWords | None) -> SlideLayout:
        """Gives it a title and a body. The title is set `like` a sample's, or else stays if there is one."""
        base, shapes = self.layout, ""
        page, unit, area = base.page, base.style.scale, base.area
        keeps_title = has_heading(base) and not like
        if not keeps_title:
            shapes, heading = self._heading(like)
            left = heading.x if heading.x < 0.1 * page.width else 0.05 * page.width
            right = page.right - min(max(left, 0.035 * page.width), 0.05 * page.width)
            area = _calm_or_whole(base, Box.between(left, heading.bottom + 10 * unit, right, 0.9 * page.height))
        style = _style_in(base, area)
        levels = bullet_levels(style.points(20), style.text.xml, style.accent.xml)
        shapes += placeholder(_BODY_INDEX, "obj", area, levels)
        self._copy.replace_placeholders(shapes, keep=TITLE_KINDS if keeps_title else ())
        return self._reread()

    def lay_out_opener(self, like: ShapeWords | None, size: int) -> SlideLayout:
        """Gives it a large title over a subtitle, in the calmest place or where a sample has its own."""
        base = self.layout
        area = _opener_area(base, like)
        style, unit = _style_in(base, area), base.style.scale
        align = like.align if like else "left"
        if not like and base.title and _is_on_band(base):
            # The band would look forgotten if the title stood anywhere else.
            text = text_level(1, style.points(24), style.text.xml, align=base.title.level().align)
            self._copy.replace_placeholders(placeholder(_BODY_INDEX, "subTitle", area, text, "middle"), TITLE_KINDS)
            return self._reread()
        heading = Box(area.x, area.y + 0.06 * area.height, area.width, 0.46 * area.height)
        rule_x = area.x + 7 + (area.width - 14 - 72 * unit) * {"left": 0, "center": 0.5, "right": 1}[align]
        rule = Box(rule_x, heading.bottom + 8 * unit, 72 * unit, 4 * unit)
        below = Box.between(area.x, rule.bottom + 10 * unit, area.right, area.bottom - 0.06 * area.height)
        ink = _ink(style, like)
        title = text_level(1, style.points(size), ink.xml, bold=like.bold if like else True, align=align, font="mj")
        text = text_level(1, style.points(20), (style.text if is_vivid(ink.rgb) else ink).xml, align=align)
        mark = style.accent if contrast(style.scheme[4].rgb, style.ground) > 1.3 else ink
        self._copy.replace_placeholders(
            placeholder(_TITLE_INDEX, "title", heading, title, "bottom")
            + placeholder(_BODY_INDEX, "subTitle", below, text)
            + rectangle(_RULE_INDEX, rule, mark.xml)
        )
        return self._reread()

    def put_panel(self, box: Box) -> SlideLayout:
        """In the theme's paper, or in its ink where the layout's text is light."""
        base = self.layout
        text_colours = (slot.level().colour for slot in (*base.bodies[:1], base.title) if slot)
        light_text = not is_dark(next(filter(None, text_colours), (0, 0, 0))) and is_dark(base.backdrop.ground(box))
        darker, lighter = sorted(base.style.scheme[:2], key=lambda colour: luminance(colour.rgb))
        self._copy.draw(rectangle(_PANEL_INDEX, box, (darker if light_text else lighter).xml))
        return self._reread()

    def _heading(self, like: ShapeWords | None) -> tuple[str, Box]:
        base = self.layout
        page, unit = base.page, base.style.scale
        on_master = next((slot.box for slot in base.master_slots if slot.kind in TITLE_KINDS), None)
        if not like and on_master and on_master.bottom < 0.3 * page.height:
            return placeholder(_TITLE_INDEX, "title"), on_master
        if like:
            # A text box is often only as large as the words that it happens to hold.
            left, middle = max(like.box.x, 0.02 * page.width), like.box.y + like.box.height / 2
            right = like.box.right if like.align != "left" and like.box.width > 0.5 * page.width else 0.96 * page.width
            left = left if like.align == "left" or like.box.width > 0.5 * page.width else 0.04 * page.width
            half = min(max(like.box.height / 2, 32 * unit), middle - 4 * unit)
            box = _calm_or_whole(
                base, Box.between(left, middle - half, min(right, 0.98 * page.width), middle + half), 0.3
            )
        else:
            free = _calm_or_whole(base, page.inset(*[0.05 * page.width, 0.05 * page.height] * 2))
            box = replace(free, height=72 * unit)
        style = _style_in(base, box)
        size = min(max(like.size, style.points(24)), style.points(32)) if like else style.points(28)
        colour = _ink(style, like).xml
        level = text_level(1, size, colour, bold=not like or like.bold, align=like.align if like else "left", font="mj")
        return placeholder(_TITLE_INDEX, "title", box, level, anchor="middle"), box

    def _reread(self) -> SlideLayout:
        self.layout = self._read(self._copy.part)
        return self.layout


def calm_opener_area(base: SlideLayout, like: ShapeWords | None = None) -> Box | None:
    """A calm place for a large title and a subtitle: the largest, or one around a sample's title."""
    for place in _opener_places(base, like):
        calm = calm_box(
            base, clear(place, [item for item in base.decorations if item.text]), 2, 0.22 * base.page.height
        )
        if calm.width > 0.35 * base.page.width and (not like or calm.shared(like.box).area > 0.25 * like.box.area):
            return calm
    return None


def _opener_area(base: SlideLayout, like: ShapeWords | None) -> Box:
    """Where nowhere is calm, the text will get a panel."""
    page = base.page
    middle = page.inset(*[0.16 * page.width, 0.27 * page.height] * 2)
    return calm_opener_area(base, like) or (_opener_places(base, like)[-1] if like else middle)


def _opener_places(base: SlideLayout, like: ShapeWords | None) -> list[Box]:
    page = base.page
    inside = page.inset(0.06 * page.width, 0.08 * page.height, 0.06 * page.width, 0.1 * page.height)
    if not like:
        return [base.area, inside] if has_heading(base) and base.title and calm_label(base, base.title) else [inside]
    around = like.box.inset(-0.03 * page.width, -0.08 * page.height, -0.03 * page.width, -0.25 * page.height)
    return [inside, around.shared(page.inset(*[0.03 * page.height] * 4))]


def _calm_or_whole(base: SlideLayout, box: Box, least_share: float = 0.45) -> Box:
    calm = calm_box(base, clear(box, base.decorations))
    return calm if calm.area >= least_share * box.area else box


def _is_on_band(layout: SlideLayout) -> bool:
    if not layout.title or not has_heading(layout) or not calm_label(layout, layout.title):
        return False
    return contrast(layout.backdrop.ground(layout.title.box), layout.backdrop.ground(layout.area)) > 1.3


def _style_in(layout: SlideLayout, box: Box) -> Style:
    return replace(layout.style, ground=layout.backdrop.ground(box))


def _ink(style: Style, like: ShapeWords | None) -> Colour:
    wanted = like.colour if like else None
    return as_theme_colour(wanted, style.scheme) if wanted and contrast(wanted, style.ground) >= 3 else style.text
