"""A slide with little text: its few points are spread over bands, or set on a panel, and stay in the placeholder."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from draftdeck.render.canvas import Canvas, Shape
from draftdeck.render.geometry import Box
from draftdeck.render.layout.stack import draw_stack
from draftdeck.render.layout.text import Text
from draftdeck.render.style import Para, Style

_MOST_BANDS = 6
# The share of the spare room that goes above content: a little over the middle looks centred.
LIFT = 0.35


def draw_text_alone(text: Text, area: Box, size: float, canvas: Canvas) -> None:
    # A placeholder with a fill of its own is a panel already, and would hide what is behind it.
    if text.slot.filled:
        draw_stack([text], area, size, canvas, LIFT)
        return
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
    """Puts a band behind each point of a short list, if there is room. A sentence before or after it has none."""
    style = text.style
    groups: list[list[Para]] = []
    for para in (paras := text.paras(size)):
        if not para.level or not groups:
            groups.append([])
        groups[-1].append(para)
    banded = [group[0].bullet for group in groups]
    side, gap = 22 * style.scale, 9 * style.scale
    if not 2 <= sum(banded) <= _MOST_BANDS or not all(banded[1:-1]):
        return False
    if not (width := _certain_width(style, paras, area.width - 2 * side)):
        return False
    heights = [style.height(group, width) for group in groups]
    pads = _pads(heights, banded, area.height - gap * (len(groups) - 1), size, 92 * style.scale)
    if min(compress(pads, banded)) < 0.45 * size:
        return False

    total = sum(heights) + 2 * sum(pads) + gap * (len(groups) - 1)
    box = Box(area.x, area.y + LIFT * (area.height - total), area.width, total)
    y, spaced = box.y, []
    with canvas.group("Bands"):
        for index, (first, *rest) in enumerate(groups):
            row = Box(box.x, y, box.width, heights[index] + 2 * pads[index])
            if banded[index]:
                edge = replace(row, width=4 * style.scale)
                canvas.add(Shape(row, fill=style.surface, name="Band"), Shape(edge, fill=style.accent, name="Edge"))
            spaced += [replace(first, before=pads[index - 1] + gap + pads[index]), *rest]
            y = row.bottom + gap
    canvas.add(Shape(box, spaced, insets=(side, pads[0], area.width - side - width, 0), body=True))
    return True


def _pads(heights: Sequence[float], banded: Sequence[bool], room: float, size: float, usual: float) -> list[float]:
    """The space above and below each text: bands are equally high where they can be, and else equally padded."""
    bare = 0.4 * size
    inside = list(compress(heights, banded))
    room -= sum(heights) - sum(inside) + 2 * bare * (len(heights) - len(inside))
    even = min(room / len(inside), max(usual, max(inside) + 2 * size))
    if even >= max(inside) + size:
        return [(even - height) / 2 if has_band else bare for height, has_band in zip(heights, banded, strict=True)]
    return [(room - sum(inside)) / len(inside) / 2 if has_band else bare for has_band in banded]


def _certain_width(style: Style, paras: Sequence[Para], most: float) -> float | None:
    """A width at which the text has the same lines in a narrower font too: a band must not miss its text."""
    narrow = replace(style, stretch=0.96 * min(1, style.stretch))
    for share in range(100, 69, -3):
        width = most * share / 100
        counts = ((para, style.lines(para, width)) for para in paras)
        if all(lines == 1 or lines == narrow.lines(para, width * 1.08) for para, lines in counts):
            return width
    return None
