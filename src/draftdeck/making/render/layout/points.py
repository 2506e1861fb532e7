"""A short list with room to spare: its points are spread over rows, and stay in the placeholder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

from draftdeck.deck import Span
from draftdeck.making.render.canvas import Canvas, Line, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import Spans, is_japanese, text_of
from draftdeck.making.render.layout.phrases import phrased
from draftdeck.making.render.layout.stack import LIFT, Piece, draw_stack
from draftdeck.making.render.layout.text import FOOTNOTE, RunningText, UnsizedParagraph, lead_in, without_colon
from draftdeck.making.render.metrics import is_arial
from draftdeck.making.render.style import Para, Style

_MOST_POINTS, _MOST_SENTENCES = 6, 3
# The space above and below a point, in ems.
_LEAST_AIR, _SHARED_AIR, _MOST_AIR = 0.3, 1.15, 2.0
_WIDEST_LEAD_IN = 0.3
_FEW_LINES = 4
_BAND_SIDE, _EDGE = 20, 4

type _Group = list[Para]
"""A point with its sub-points, or a sentence before or after the list."""


class _Rows(NamedTuple):
    points: list[Box]
    """Empty if another font could move the text out of them."""
    text: Shape


@dataclass(frozen=True)
class Points(Piece):
    """Points with lead-ins stand between hairlines and others on bands; without room, they are plain text."""

    text: RunningText
    shares_slide: bool = False
    """Beside an exhibit they are quieter: with less air, no bands, and smaller if they take many lines."""

    @staticmethod
    def suit(text: RunningText, follows_exhibit: bool = False) -> bool:
        """After an exhibit, a single point will do, and so will a few plain sentences."""
        are_points = [line.role == "item" for index, line in enumerate(text.lines) if not (index and line.level)]
        # A placeholder with a fill of its own would hide what is behind it.
        if text.look != "plain" or text.slot.filled:
            return False
        if follows_exhibit and len(text.lines) <= _MOST_SENTENCES and all(map(_is_sentence, text.lines)):
            return True
        return 2 - follows_exhibit <= sum(are_points) <= _MOST_POINTS and all(are_points[1:-1])

    def heights(self, size: float) -> tuple[float, float]:
        least, count = self.text.heights(size)[0], len(self._are_points)
        if not self.shares_slide:
            return least, least + count * 2 * _MOST_AIR * size
        size = self._size(size)
        _, measured = next(self._ruled_forms(size))
        text = sum(self.text.style.height(group, self.text.width - 2 * self._side) for group in _groups(measured))
        least = min(least, text + count * size)
        return least, max(least, text + count * 2 * _SHARED_AIR * size)

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        style, size = canvas.style, self._size(size)
        sizes = dict.fromkeys((size, min(size, style.points(16))))
        tables = (self._rows(*form, box, own, seam=0) for own in sizes for form in self._ruled_forms(own))
        banded = [
            phrased(para, box.width - 2 * _BAND_SIDE * style.scale, style.widest) for para in self.text.paras(size)
        ]
        if rows := next(filter(None, tables), None):
            self._draw_rules(rows, canvas)
        elif (rows := self._rows(banded, banded, box, size, seam=8 * style.scale)) and rows.points:
            self._draw_bands(rows, canvas)
        else:
            draw_stack([self.text], box, size, canvas, LIFT)

    def _size(self, most: float) -> float:
        style = self.text.style
        if not self.shares_slide:
            return most
        _, measured = next(self._ruled_forms(size := min(most, style.size)))
        lines = sum(style.lines(para, self.text.width - 2 * self._side) for para in measured)
        return min(size, style.points(16)) if lines > max(len(measured), _FEW_LINES) else size

    def _ruled_forms(self, size: float) -> Iterator[tuple[list[Para], list[Para]]]:
        paras, width = self.text.paras(size), self.text.width
        yield from self._led_in_forms(paras, width)
        if self.shares_slide:
            is_flat = not any(para.level or para.number or para.tail for para in paras)
            paras = [replace(para, bullet=False, margin=None) for para in paras] if is_flat else paras
            typed = (
                para if para.tail else replace(para, text=line.spans)
                for para, line in zip(paras, self.text.lines, strict=True)
            )
            paras = [phrased(para, width - 2 * self._side, self.text.style.widest) for para in typed]
            yield paras, paras

    @property
    def _are_points(self) -> list[bool]:
        """For each group. Where none has a bullet, all are."""
        bullets = [line.role == "item" for index, line in enumerate(self.text.lines) if not (index and line.level)]
        return bullets if any(bullets) else [True] * len(bullets)

    def _led_in_forms(self, paras: Sequence[Para], width: float) -> Iterator[tuple[list[Para], list[Para]]]:
        """Lead-ins in a column of their own, or else each over its text: as drawn, and as measured."""
        style = self.text.style
        points = {index: para for index, para in enumerate(paras) if para.bullet and not para.level}
        parts = {
            index: (without_colon(found[0]), found[1])
            for index, para in points.items()
            if (found := lead_in(para.spans))
        }
        if not points or len(parts) < len(points):
            return
        first = next(iter(points.values()))
        widest = 1.06 * max(style.width(Para(head, first.size, bold=True)) for head, _ in parts.values())
        if widest <= _WIDEST_LEAD_IN * width and first.number is None:
            start = max(widest, 3 * first.size) + 1.5 * first.size
            drawn, measured = list(paras), list(paras)
            for index, para in enumerate(paras):
                if index in parts:
                    hung = replace(para, bullet=False, margin=(start, start))
                    rest = self._phrased(replace(hung, text=parts[index][1]), width)
                    drawn[index] = self.text.led_in(hung, (parts[index][0], rest), Span("\t"))
                    measured[index] = replace(hung, text=rest)
                elif para.level:
                    drawn[index] = measured[index] = replace(para, margin=(start + para.level * para.hang, para.hang))
            yield drawn, measured
        stacked = list(paras)
        for index, para in points.items():
            bare = replace(para, bullet=False, margin=None) if para.number is None else para
            stacked[index] = self.text.led_in(
                bare, (parts[index][0], self._phrased(replace(bare, text=parts[index][1]), width)), Span("\n")
            )
        yield stacked, stacked

    def _phrased(self, para: Para, width: float) -> Spans:
        """Broken between phrases, Japanese has the same lines in any font, and so needs no narrower column."""
        return phrased(replace(para, tail=None), width - 2 * self._side, self.text.style.widest).spans

    @property
    def _side(self) -> float:
        return 16 * self.text.style.scale

    def _rows(
        self, drawn: Sequence[Para], measured: Sequence[Para], box: Box, size: float, seam: float
    ) -> _Rows | None:
        """None if there is no room. A `seam` parts bands, which hug their text more closely than lines do."""
        style = self.text.style
        side = _BAND_SIDE * style.scale if seam else self._side
        certain = certain_width(style, measured, box.width - 2 * side)
        width = certain or box.width - 2 * side
        are_points = self._are_points
        heights = [style.height(group, width) for group in _groups(measured)]
        seams = seam * (len(heights) - 1)
        airs = _airs(heights, are_points, box.height - seams, size, 0.6 * _MOST_AIR if seam else _MOST_AIR)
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
        style, (_, air, _, _) = canvas.style, rows.text.insets
        with canvas.group("Rules"):
            canvas.add(*(Line(row.x, row.y, row.right, row.y, style.rule) for row in rows.points[1:]))
            for row in rows.points:
                inset = min(0.6 * air, 0.25 * row.height)
                edge = replace(row, width=_EDGE * style.scale).inset(top=inset, bottom=inset)
                canvas.add(Shape(edge, fill=style.accent, name="Edge"))
        canvas.add(rows.text)

    @staticmethod
    def _draw_bands(rows: _Rows, canvas: Canvas) -> None:
        style = canvas.style
        with canvas.group("Bands"):
            for row in rows.points:
                edge = replace(row, width=_EDGE * style.scale)
                canvas.add(Shape(row, fill=style.surface, name="Band"), Shape(edge, fill=style.accent, name="Edge"))
        canvas.add(rows.text)


def draw_text_alone(text: RunningText, area: Box, size: float, canvas: Canvas) -> None:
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


def _is_sentence(line: UnsizedParagraph) -> bool:
    return line.role == "text" and not FOOTNOTE.match(text_of(line.spans))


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


def certain_width(style: Style, paras: Sequence[Para], most: float) -> float | None:
    """A width at which the text has the same lines in the fonts that a viewer might use instead."""
    narrow = replace(style, stretch=0.96 * min(1, style.stretch))
    # Every viewer has Arial or a font of the same widths, but Japanese fonts differ.
    is_exact = is_arial(style.stretch) and not any(is_japanese(para.spans) for para in paras)
    leeway = 1 if is_exact else 1.05
    for share in range(100, 69, -2):
        width = most * share / 100
        counts = ((para, style.widest.lines(para, width)) for para in paras)
        if all(
            lines == 1 + text_of(para.spans).count("\n") or lines == narrow.lines(para, width * leeway)
            for para, lines in counts
        ):
            return width
    return None
