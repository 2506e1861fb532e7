"""The slide number, footer and date, which a slide does not inherit from its layout."""

import re
from dataclasses import replace

from draftdeck.deck import Span
from draftdeck.making.render.canvas import Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.labels import measuring_style
from draftdeck.making.render.model import TEXT_BOX, PlacedShape, SlideLayout, Slot
from draftdeck.making.render.ooxml.shapes import SLIDE_NUMBER
from draftdeck.making.render.style import Para
from draftdeck.making.render.templates.area import clear
from draftdeck.making.render.templates.clearance import calm_box
from draftdeck.messages import Notice

_PROMPT = re.compile(
    r"footer|presentation|title|sample|フッター|タイトル|fußzeile|pied de page|页脚|^[<‹\[]", re.IGNORECASE
)
_SMALLEST = 8


class Footers:
    """What the slides of one layout carry at their foot. `area` is the layout's, kept clear of it."""

    def __init__(self, layout: SlideLayout, footer: str, date: str, improvise: bool) -> None:
        """With `improvise`, a number or footer for which the layout has no placeholder gets a text box."""
        self._layout, self.area = layout, layout.area
        self._fixed: list[PlacedShape] = []
        self.warnings: list[str] = []
        printed = any(item.has_number for item in layout.decorations)
        self._number = None if printed else layout.slot("sldNum") or (self._box(0.88, 0.96) if improvise else None)
        slot = layout.slot("ftr")
        if not footer and slot and not _PROMPT.search(slot.prompt):
            footer = slot.prompt
        if footer and (slot or improvise):
            self._add(slot or self._box(0.04, 0.86), footer, "Footer")
        if date and (slot := layout.slot("dt")):
            self._add(slot, date, "Date")

    def on(self, number: int) -> list[PlacedShape]:
        if not self._number:
            return self._fixed
        return [*self._fixed, self._placed(self._number, str(number), self._size(self._number), SLIDE_NUMBER)]

    def _size(self, slot: Slot) -> float:
        level = slot.level()
        return level.size if level.declared else min(level.size, self._layout.style.least)

    def _add(self, slot: Slot | None, text: str, name: str) -> None:
        text = " ".join(text.split())
        if slot:
            level = slot.level()
            style = measuring_style(self._layout.style, level)
            ems = style.width(Para((Span(text),), 1, bold=level.bold))
            size = min(self._size(slot), int((slot.box.width - slot.insets[0] - slot.insets[2]) / max(ems, 1)))
            if size >= min(self._size(slot), _SMALLEST):
                self._fixed.append(self._placed(slot, text, size, name))
                return
        self.warnings.append(
            Notice(
                "The {footer} has no room at the foot of the slides, and was left out there: {text}",
                footer=Notice(name.lower()),
                text=text,
            )
        )

    def _placed(self, slot: Slot, text: str, size: float, name: str) -> PlacedShape:
        level, loose = slot.level(), slot.kind == TEXT_BOX
        colour = replace(self._layout.style, ground=slot.ground).muted if loose else None
        para = Para((Span(text),), size, colour, level.bold, level.align, pitch=level.pitch or 1)
        return Shape(slot.box, [para], anchor=slot.anchor, insets=slot.insets, name=name), None if loose else slot

    def _box(self, left: float, right: float) -> Slot | None:
        """A text box between two shares of the slide's width, on the lowest line that is free."""
        layout, page = self._layout, self._layout.page
        taken = [slot.box for slot in layout.slots if slot.kind in ("dt", "ftr", "sldNum")]
        # Text may lie on a band or on large artwork, but not on other text, a logo or a rule.
        marks = [item.box for item in layout.decorations if item.text or item.box.area < 0.035 * page.area]
        for top in (0.935, 0.905):
            wanted = Box(left * page.width, top * page.height, (right - left) * page.width, 0.04 * page.height)
            box = clear(wanted, (), others := [*taken, *marks])
            box = calm_box(layout, box)
            roomy = box.height > 0.7 * wanted.height and box.width > 0.4 * wanted.width
            if roomy and not any(other.shared(box.inset(2, 2, 2, 2)).area for other in others):
                self.area = Box.between(self.area.x, self.area.y, self.area.right, min(self.area.bottom, box.y - 2))
                return layout.text_box(box, layout.style.least, "left" if left < 0.5 else "right", "middle")
        return None
