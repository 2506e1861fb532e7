"""Breaks the Japanese texts of a finished diagram between phrases, as far as their shapes have the height."""

import re
from dataclasses import replace

from draftdeck.deck import Span
from draftdeck.making.render.canvas import Drawn, Shape, ShapeGroup
from draftdeck.making.render.layout.breaks import sliced, text_of
from draftdeck.making.render.layout.phrases import phrased
from draftdeck.making.render.metrics import LINE_PITCH
from draftdeck.making.render.style import Para, Style


def with_phrases(drawn: Drawn, style: Style) -> Drawn:
    if isinstance(drawn, ShapeGroup):
        return replace(drawn, members=[with_phrases(member, style) for member in drawn.members])
    if not isinstance(drawn, Shape) or not drawn.wrap:
        return drawn
    box = drawn.box
    point = drawn.adjust.get("adj", 0) / 100_000 * min(box.width, box.height)
    is_diamond = drawn.geometry == "diamond"
    lost = box.width / 2 if is_diamond else point * (0.6 if drawn.geometry == "roundRect" else 2)
    width = box.width - drawn.insets[0] - drawn.insets[2] - lost
    paras = list(drawn.paras)
    room = 0 if is_diamond else box.height - drawn.insets[1] - drawn.insets[3]
    for index, para in enumerate(paras):
        spare_lines = max(0, (room - style.height(paras, width) + 0.01) // (LINE_PITCH * para.pitch * para.size))
        paras[index] = phrased(para, width, style, style.lines(para, width) + spare_lines, para.align == "center")
    return replace(drawn, paras=[_evened(para, width, style) for para in paras] if drawn.name == "Tile" else paras)


def _evened(para: Para, width: float, style: Style) -> Para:
    """A centred caption that would leave one word on its second line is broken near its middle."""
    text = text_of(para.spans)
    spaces = [match.end() for match in re.finditer(" ", text)]
    if para.align != "center" or para.tail or "\n" in text or len(spaces) < 3 or style.lines(para, width) != 2:
        return para
    if style.lines(replace(para, text=sliced(para.spans, 0, spaces[-1] - 1)), width) > 1:
        return para
    middle = min(spaces, key=lambda at: abs(at - len(text) / 2))
    even = replace(para, text=(*sliced(para.spans, 0, middle), Span("\n"), *sliced(para.spans, middle)))
    return even if style.lines(even, width) == 2 else para
