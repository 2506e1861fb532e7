"""Breaks the short Japanese texts of a finished diagram between phrases, where that costs no further line."""

from dataclasses import replace

from draftdeck.render.canvas import Drawn, Group, Shape
from draftdeck.render.layout.cutting import broken_between_phrases
from draftdeck.render.style import Para, Style

# Longer text is left to flow, so that it can be edited without mending its line breaks.
_MOST_LINES = 3


def phrased(drawn: Drawn, style: Style) -> Drawn:
    if isinstance(drawn, Group):
        return replace(drawn, members=[phrased(member, style) for member in drawn.members])
    if not isinstance(drawn, Shape) or not drawn.wrap:
        return drawn
    box = drawn.box
    point = drawn.adjust.get("adj", 0) / 100_000 * min(box.width, box.height)
    width = box.width - drawn.insets[0] - drawn.insets[2] - 2 * point
    return replace(drawn, paras=[_phrased(para, width, style) for para in drawn.paras])


def _phrased(para: Para, width: float, style: Style) -> Para:
    lines = style.lines(para, width)
    if not 1 < lines <= _MOST_LINES or para.tail:
        return para
    bare = replace(para, bullet=False, mark="")
    room = width - para.indent - para.size * 0.2
    broken = replace(
        para, text=broken_between_phrases(para.spans, room, lambda part: style.width(replace(bare, text=part)))
    )
    return broken if style.lines(broken, width) <= lines else para
