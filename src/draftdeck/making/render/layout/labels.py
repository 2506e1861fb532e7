"""Fits a title, subtitle or footer into its placeholder: by size first, then by the room around it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from draftdeck.deck import Span
from draftdeck.making.render.canvas import Insets, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import Spans, cut, is_japanese, text_of
from draftdeck.making.render.layout.phrases import parts_a_word, phrased
from draftdeck.making.render.metrics import LINE_PITCH
from draftdeck.making.render.model import TEXT_BOX, Level, PlacedShape, SlideLayout, Slot
from draftdeck.making.render.style import SMALLEST, Para, Style
from draftdeck.making.render.templates.area import headroom

_ELLIPSIS = (Span("…"),)


def measuring_style(style: Style, level: Level) -> Style:
    """The style with the width of this level's font, capitals and letter spacing."""
    stretch = level.stretch * (1.28 if level.caps else 1) + 2 * level.tracking / level.size
    return style if stretch == style.stretch else replace(style, stretch=stretch)


@dataclass(frozen=True)
class Label:
    """A placeholder for a few lines. Texts after the first are set smaller."""

    slot: Slot
    room: Box
    style: Style
    sizes: Sequence[float]
    """From the largest down."""
    floor: float
    """Below this size it is better to use the room around the placeholder."""
    lines: int

    @staticmethod
    def of(
        layout: SlideLayout, slot: Slot, others: Iterable[Box], floor: float, lines: int, most: float = math.inf
    ) -> "Label":
        """`floor` and `most` are sizes for a slide of 960 by 540 points."""
        level, style = slot.level(), layout.style
        top = max(SMALLEST, min(level.size, round(most * style.scale, 0)))
        step = max(1, round(style.scale))
        smaller = (size for size in range(int(top), int(SMALLEST) - 1, -1) if size % (step * (1 + (size > 20))) == 0)
        sizes = sorted({top, SMALLEST, *smaller}, reverse=True)
        room = headroom(slot, layout.page, layout.decorations, others)
        if (over := slot.box.bottom - 0.975 * layout.page.height) > 0 and slot.box.height > 3 * over:
            slot, room = replace(slot, box=slot.box.inset(bottom=over)), room.inset(bottom=over)
        return Label(slot, room, measuring_style(style, level), sizes, min(0.8 * top, style.points(floor)), lines)

    def size_for(self, texts: Sequence[Spans], most: float = math.inf) -> float | None:
        """The largest size at which the texts fit, if there is one."""
        slot = self.slot
        one_line = self._height([self._para((Span("-"),), self.sizes[0])])
        own = min(self.room.height, max(slot.box.height, one_line))
        for size in (size for size in self.sizes if size <= max(most, SMALLEST)):
            paras = self._paras(texts, size)
            if size > SMALLEST and self.style.word_width(paras[0]) > self._width:
                continue
            height = self._height(paras)
            if size > self.floor and height <= own + 0.5 and self._reads_well(paras[0], texts[0]):
                return size
            if size <= max(self.floor, SMALLEST) and height <= max(self.room.height + 0.5, self._least_room):
                return size
        return None

    def split(self, text: Spans, suffix: Spans = ()) -> tuple[Spans, Spans]:
        """What fits, with room for the suffix, and what does not."""

        def fits(part: Spans) -> bool:
            return self._height(self._paras([part + suffix], SMALLEST)) <= max(self.room.height, self._least_room)

        if fits(text):
            return text, ()
        head, rest = cut(text, lambda part: fits(part + _ELLIPSIS))
        return head + _ELLIPSIS, rest and _ELLIPSIS + rest

    def place(self, texts: Sequence[Spans], most: float = math.inf, name: str = "") -> tuple[Box, PlacedShape]:
        slot, room = self.slot, self.room
        paras = self._paras(texts, self.size_for(texts, most) or SMALLEST)
        box, extra = slot.box, self._height(paras) - slot.box.height
        if extra > 0.5:
            top = box.y - extra * {"top": 0, "middle": 0.5, "bottom": 1}[slot.anchor]
            height = box.height + extra
            box = Box(box.x, max(0, min(max(top, room.y), room.bottom - height)), box.width, height)
        shape = Shape(box, paras, anchor=slot.anchor, insets=self._insets(paras), name=name)
        return box, (shape, None if slot.kind == TEXT_BOX else slot)

    @property
    def _width(self) -> float:
        # The space that ends a line hangs over the margin, and in large type it is wider than the inset.
        return self.slot.box.width - self.slot.insets[0] - max(self.slot.insets[2], 0.3 * self.sizes[0])

    @property
    def _least_room(self) -> float:
        """One line is always allowed, however low the placeholder is."""
        return 1.3 * SMALLEST * LINE_PITCH + self.slot.insets[1] + self.slot.insets[3]

    def _reads_well(self, para: Para, typed: Spans) -> bool:
        lines = self.style.lines(para, self._width)
        if is_japanese(para.spans) and (lines > text_of(para.spans).count("\n") + 1 or parts_a_word(typed, para.spans)):
            return False
        # Two lines of very large type overpower what stands below them.
        return lines <= self.lines - (para.size > self.style.points(32) and self.lines == 2)

    def _insets(self, paras: Sequence[Para]) -> Insets:
        """Wrapped text gets wider margins where that costs no line, so that no word is left alone on the last."""
        left, top, right, bottom = self.slot.insets
        if all(self.style.width(para) <= self._width for para in paras):
            return self.slot.insets
        height = self.style.height(paras, self._width)
        shares = (
            share
            for share in (0.78, 0.86, 0.93, 0.72, 0.82, 0.9, 0.66)
            if self.style.height(paras, 0.97 * share * self._width) == height
            and not self._parts_at_hyphen(paras[0], share * self._width)
        )
        extra = self.slot.box.width - left - right - self._width * next(shares, 1)
        before = extra * {"left": 0, "center": 0.5, "right": 1}[paras[0].align]
        return left + before, top, right + extra - before, bottom

    def _parts_at_hyphen(self, para: Para, width: float) -> bool:
        """Whether a viewer would end a line inside a word such as `pre-release`."""
        line = ""
        for word in text_of(para.spans).split():
            if self.style.width(replace(para, text=(Span(line + word),))) > 0.98 * width:
                head = (Span(line + word.partition("-")[0] + "-"),)
                if "-" in word.strip("-") and self.style.width(replace(para, text=head)) < 1.03 * width:
                    return True
                line = ""
            line += f"{word} "
        return False

    def _para(self, text: Spans, size: float) -> Para:
        level = self.slot.level()
        colour = self.style.text_colour_on(self.slot.ground) if self.slot.kind == TEXT_BOX else None
        pitch = min(max(level.pitch or 1, 0.85), 1.2)
        return Para(text, size, colour, level.bold, level.align, before=0.3 * size, pitch=pitch)

    def _paras(self, texts: Sequence[Spans], size: float) -> list[Para]:
        small = min(size, max(self.style.points(14), round(0.72 * size)))
        paras = [self._para(texts[0], size), *(self._para(text, small) for text in texts[1:])]
        return [phrased(para, self._width, self.style, is_heading=True) for para in paras]

    def _height(self, paras: Sequence[Para]) -> float:
        return self.style.height(paras, self._width) + self.slot.insets[1] + self.slot.insets[3]
