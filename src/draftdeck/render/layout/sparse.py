"""A slide with little text: its few points are spread over bands, or set on a panel, and stay in the placeholder."""

from collections.abc import Sequence
from dataclasses import replace

from draftdeck.render.canvas import Canvas, Shape
from draftdeck.render.geometry import Box
from draftdeck.render.layout.stack import draw_stack
from draftdeck.render.layout.text import Text
from draftdeck.render.style import Para, Style

_MOST_BANDS = 6
# The share of the spare room that goes above content: a little over the middle looks centred.
LIFT = 0.35


def draw_text_alone(text: Text, area: Box, size: float, canvas: Canvas) -> None:
    if _draw_bands(text, area, size, canvas):
        return
    panel = replace(text, look="statement")
    least, best = panel.heights(size)
    if least < 0.62 * area.height:
        height = min(area.height, max(best, 0.45 * area.height))
        panel.draw(Box(area.x, area.y + LIFT * (area.height - height), area.width, height), size, canvas)
    elif text.heights(size)[1] < 0.7 * area.height:
        draw_stack([text], area, size, canvas, LIFT)
    else:
        text.draw(area, size, canvas)


def _draw_bands(text: Text, area: Box, size: float, canvas: Canvas) -> bool:
    style, paras = text.style, text.paras(size)
    groups: list[list[Para]] = []
    for para in paras:
        if not para.level:
            groups.append([])
        if not para.bullet or not groups:
            return False
        groups[-1].append(para)
    side, gap = 22 * style.scale, 9 * style.scale
    if not 2 <= len(groups) <= _MOST_BANDS or not (width := _certain_width(style, paras, area.width - 2 * side)):
        return False
    heights = [style.height(group, width) for group in groups]
    even = min(area.rows(len(groups), gap)[0].height, max(92 * style.scale, max(heights) + 2 * size))
    if even >= max(heights) + size:
        pads = [(even - height) / 2 for height in heights]
    else:
        pads = [(area.height + gap - sum(heights)) / len(groups) / 2 - gap / 2] * len(groups)
    if min(pads) < 0.45 * size:
        return False
    total = sum(heights) + 2 * sum(pads) + gap * (len(groups) - 1)
    box = Box(area.x, area.y + LIFT * (area.height - total), area.width, total)
    with canvas.group("Bands"):
        y = box.y
        for height, pad in zip(heights, pads, strict=True):
            row = Box(box.x, y, box.width, height + 2 * pad)
            canvas.add(Shape(row, fill=style.surface, name="Band"))
            canvas.add(Shape(replace(row, width=4 * style.scale), fill=style.accent, name="Edge"))
            y = row.bottom + gap
    spaced = [
        para if position else replace(para, before=pads[index - 1] + gap + pads[index])
        for index, group in enumerate(groups)
        for position, para in enumerate(group)
    ]
    insets = (side, pads[0], area.width - side - width, 0.0)
    canvas.add(Shape(box, spaced, insets=insets, body=True))
    return True


def _certain_width(style: Style, paras: Sequence[Para], most: float) -> float | None:
    """A width at which the text has the same lines in a narrower font too: a band must not miss its text."""
    narrow = replace(style, stretch=0.96 * min(1, style.stretch))
    for share in range(100, 69, -3):
        width = most * share / 100
        counts = ((para, style.lines(para, width)) for para in paras)
        if all(lines == 1 or lines == narrow.lines(para, width * 1.08) for para, lines in counts):
            return width
    return None
