"""A short list with room to spare: its points are spread over rows, and stay in the placeholder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

from draftdeck.deck import Span
from draftdeck.render.canvas import Canvas, Line, Shape
from draftdeck.render.geometry import Box
from draftdeck.render.layout.stack import LIFT, Piece, draw_stack
from draftdeck.render.layout.text import Text, lead_in
from draftdeck.render.metrics import UNKNOWN_STRETCH
from draftdeck.render.style import Para, Style

_MOST_POINTS = 6
# The space above and below a point, in ems.
_LEAST_AIR, _MOST_AIR = 0.35, 1.6
_WIDEST_LEAD_IN = 0.3

type _Group = list[Para]
"""A point with its sub-points, or a sentence before or after the list."""


class _Rows(NamedTuple):
    points: list[Box]
    """Empty if another font could move the text out of them."""
    text: Shape


@dataclass(frozen=True)
class Points(Piece):
    """Points with lead-ins stand between hairlines and others on bands; without room, they are plain text."""

    text: Text

    @staticmethod
    def suit(text: Text) -> bool:
        are_points = [line.role == "item" for index, line in enumerate(text.lines) if not (index and line.level)]
        # A placeholder with a fill of its own would hide what is behind it.
        is_bare = text.look == "plain" and not text.slot.filled
        return is_bare and 2 <= sum(are_points) <= _MOST_POINTS and all(are_points[1:-1])

    def heights(self, size: float) -> tuple[float, float]:
        least = self.text.heights(size)[0]
        return least, least + len(_groups(self.text.paras(size))) * 2 * _MOST_AIR * size

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        paras = self.text.paras(size)
        if (columns := self._in_two_columns(paras, box.width)) and (rows := self._rows(*columns, box, size, seam=0)):
            self._draw_rules(rows, canvas)
        elif (rows := self._rows(paras, paras, box, size, seam=8 * canvas.style.scale)) and rows.points:
            self._draw_bands(rows, canvas)
        else:
            draw_stack([self.text], box, size, canvas, LIFT)

    def _in_two_columns(self, paras: Sequence[Para], width: float) -> tuple[list[Para], list[Para]] | None:
        """Bold lead-ins on the left, with the rest after a tab: as it is drawn, and as it is measured."""
        style = self.text.style
        points = [para for para in paras if para.bullet and not para.level]
        parts = {id(para): found for para in points if para.number is None and (found := lead_in(para.spans))}
        if len(parts) < len(points):
            return None
        size = points[0].size
        start = max(style.width(Para(head, size, bold=True)) for head, _ in parts.values()) * 1.06 + 1.5 * size
        if start > _WIDEST_LEAD_IN * width + 1.5 * size:
            return None
        drawn, measured = [], []
        for para in paras:
            if found := parts.get(id(para)):
                para = replace(para, bullet=False, margin=(start, start))
                drawn.append(self.text.led_in(para, found, Span("\t")))
                measured.append(replace(para, text=found[1]))
            else:
                para = replace(para, margin=(start + para.level * para.hang, para.hang)) if para.level else para
                drawn.append(para)
                measured.append(para)
        return drawn, measured

    def _rows(
        self, drawn: Sequence[Para], measured: Sequence[Para], box: Box, size: float, seam: float
    ) -> _Rows | None:
        """None if there is no room. A `seam` parts bands, which hug their text more closely than lines do."""
        style = self.text.style
        side = 20 * style.scale if seam else max(self.text.slot.insets[0], 4 * style.scale)
        certain = _certain_width(style, measured, box.width - 2 * side)
        width = certain or box.width - 2 * side
        are_points = [group[0].bullet for group in _groups(self.text.paras(size))]
        heights = [style.height(group, width) for group in _groups(measured)]
        seams = seam * (len(heights) - 1)
        airs = _airs(heights, are_points, box.height - seams, size, 0.8 * _MOST_AIR if seam else _MOST_AIR)
        if min(compress(airs, are_points)) < _LEAST_AIR * size:
            return None
        total = sum(heights) + 2 * sum(airs) + seams
        box = Box(box.x, box.y + LIFT * (box.height - total), box.width, total)
        y, spaced, rows = box.y, [], []
        for index, (first, *rest) in enumerate(_groups(drawn)):
            spaced += [replace(first, before=airs[index - 1] + seam + airs[index]), *rest]
            rows.append(Box(box.x, y, box.width, heights[index] + 2 * airs[index]))
            y = rows[-1].bottom + seam
        text = Shape(box, spaced, insets=(side, airs[0], box.width - side - width, 0), body=True)
        return _Rows(list(compress(rows, are_points)) if certain else [], text)

    @staticmethod
    def _draw_rules(rows: _Rows, canvas: Canvas) -> None:
        with canvas.group("Rules"):
            canvas.add(*(Line(row.x, row.y, row.right, row.y, canvas.style.rule) for row in rows.points[1:]))
        canvas.add(rows.text)

    @staticmethod
    def _draw_bands(rows: _Rows, canvas: Canvas) -> None:
        style = canvas.style
        with canvas.group("Bands"):
            for row in rows.points:
                edge = replace(row, width=4 * style.scale)
                canvas.add(Shape(row, fill=style.surface, name="Band"), Shape(edge, fill=style.accent, name="Edge"))
        canvas.add(rows.text)


def draw_text_alone(text: Text, area: Box, size: float, canvas: Canvas) -> None:
    """A few points are spread out, a sentence or two stand on a panel, and a full page of text starts at the top."""
    panel = replace(text, look="statement")
    least, best = panel.heights(size)
    if Points.suit(text):
        Points(text).draw(area, size, canvas)
    elif least < 0.4 * area.height and not text.slot.filled:
        height = min(area.height, max(best, 0.42 * area.height))
        panel.draw(Box(area.x, area.y + LIFT * (area.height - height), area.width, height), size, canvas)
    elif text.heights(size)[1] < 0.7 * area.height or text.slot.filled:
        draw_stack([text], area, size, canvas, LIFT)
    else:
        text.draw(area, size, canvas)


def _groups(paras: Sequence[Para]) -> list[_Group]:
    groups: list[_Group] = []
    for para in paras:
        if not para.level or not groups:
            groups.append([])
        groups[-1].append(para)
    return groups


def _airs(heights: Sequence[float], are_points: Sequence[bool], room: float, size: float, most: float) -> list[float]:
    """The space above and below each text: points are equally high where they can be, and else equally padded."""
    bare = 0.6 * size
    inside = list(compress(heights, are_points))
    room -= sum(heights) - sum(inside) + 2 * bare * (len(heights) - len(inside))
    even = min(room / len(inside), max(inside) + 2 * most * size)
    if even >= max(inside) + 1.2 * size:
        return [(even - height) / 2 if is_point else bare for height, is_point in zip(heights, are_points, strict=True)]
    return [(room - sum(inside)) / len(inside) / 2 if is_point else bare for is_point in are_points]


def _certain_width(style: Style, paras: Sequence[Para], most: float) -> float | None:
    """A width at which the text has the same lines in the fonts that a viewer might use instead."""
    wide = replace(style, stretch=style.stretch * (1.1 if style.stretch >= UNKNOWN_STRETCH else 1))
    narrow = replace(style, stretch=0.96 * min(1, style.stretch))
    for share in range(100, 69, -3):
        width = most * share / 100
        counts = ((para, wide.lines(para, width)) for para in paras)
        if all(lines == 1 or lines == narrow.lines(para, width * 1.05) for para, lines in counts):
            return width
    return None
