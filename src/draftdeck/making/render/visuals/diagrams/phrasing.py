"""Breaks the short Japanese texts of a finished diagram between phrases, where that costs no further line."""

from collections.abc import Callable
from dataclasses import replace

from draftdeck.deck import Span
from draftdeck.making.render.canvas import Drawn, Shape, ShapeGroup
from draftdeck.making.render.layout.breaks import (
    Spans,
    broken_between_phrases,
    is_japanese,
    sliced,
    text_of,
    word_edges,
)
from draftdeck.making.render.metrics import LINE_PITCH
from draftdeck.making.render.style import Para, Style

# Longer text is left to flow, so that it can be edited without mending its line breaks.
_MOST_LINES = 4
_LONGEST_NAME = 16


def phrased(drawn: Drawn, style: Style) -> Drawn:
    if isinstance(drawn, ShapeGroup):
        return replace(drawn, members=[phrased(member, style) for member in drawn.members])
    if not isinstance(drawn, Shape) or not drawn.wrap:
        return drawn
    box = drawn.box
    point = drawn.adjust.get("adj", 0) / 100_000 * min(box.width, box.height)
    is_diamond = drawn.geometry == "diamond"
    lost = box.width / 2 if is_diamond else point * (0.6 if drawn.geometry == "roundRect" else 2)
    width = box.width - drawn.insets[0] - drawn.insets[2] - lost
    paras = list(drawn.paras)
    # Text in the middle of a box may take a further line, if the box has the height.
    room = box.height - drawn.insets[1] - drawn.insets[3] if drawn.anchor == "middle" and not is_diamond else 0
    for index, para in enumerate(paras):
        spare = room - style.height(paras, width) - 0.4 * para.size
        paras[index] = phrased_para(para, width, spare >= LINE_PITCH * para.size, style)
    return replace(drawn, paras=paras)


def phrased_para(para: Para, width: float, may_grow: bool, style: Style) -> Para:
    lines = style.lines(para, width)
    if not 1 < lines <= _MOST_LINES or para.tail:
        return para
    bare = replace(para, bullet=False, mark="")
    room = width - para.indent - para.size * 0.2

    def measure(part: Spans) -> float:
        return style.width(replace(bare, text=part))

    for between_words in (False, True):
        broken = replace(para, text=broken_between_phrases(para.spans, room, measure, between_words))
        if broken.spans != para.spans and style.lines(broken, width) <= lines + may_grow:
            return broken
    return replace(para, text=_halved(para.spans, room, measure)) if lines == 2 else para


def _halved(spans: Spans, width: float, measure: Callable[[Spans], float]) -> Spans:
    """A short name that is one phrase, such as アラート検知, broken where its script changes or else in its middle."""
    text = text_of(spans)
    if len(text) > _LONGEST_NAME or "\n" in text or not is_japanese(spans):
        return spans
    options = []
    for edge, is_guess in word_edges(text):
        widths = [measure(sliced(spans, 0, edge)), measure(sliced(spans, edge))]
        if max(widths) <= width:
            options.append((is_guess, max(widths), edge))
    if not options:
        return spans
    *_, edge = min(options)
    return (*sliced(spans, 0, edge), Span("\n"), *sliced(spans, edge))
