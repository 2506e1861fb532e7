"""What is said beside an exhibit: a panel of its height, in which each point has its label over its sentence."""

from dataclasses import dataclass, replace

from draftdeck.making.render.canvas import Canvas, Line, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.phrases import phrased
from draftdeck.making.render.layout.points import certain_width
from draftdeck.making.render.layout.stack import Piece
from draftdeck.making.render.layout.text import RunningText, lead_in, without_colon
from draftdeck.making.render.style import Para

# In ems: the space above and below a point.
_LEAST_AIR, _BEST_AIR = 0.5, 1.6
_LOWEST = 250
_MOST_RULED = 5
_MOST_LARGE_LINES = 3


@dataclass(frozen=True)
class Panel(Piece):
    """One text frame, so that it stays the slide's text. Hairlines part its points where their lines are certain."""

    text: RunningText

    def heights(self, size: float) -> tuple[float, float]:
        style = self.text.style.widest
        size = min(size, style.points(16))
        heights = [style.height(point, self._inner) for point in self._points(size)]
        air = 2 * size * len(heights)
        least = sum(heights) + _LEAST_AIR * air + size / 2
        return least, max(sum(heights) + _BEST_AIR * air, _LOWEST * style.scale)

    def take(self, size: float, height: float, alone: bool) -> tuple[Piece | None, Piece | None]:
        return (self, None) if self.heights(size)[0] <= height else self.text.take(size, height, alone)

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        style = self.text.style
        edge, box = replace(box, height=3 * style.scale), box.inset(top=3 * style.scale)
        size = self._size(size, box.height)
        points = self._points(size)
        certain = certain_width(style, [para for point in points for para in point], self._inner)
        width = certain or self._inner
        if sum(style.height(point, width) + 2 * _LEAST_AIR * size for point in points) > box.height:
            certain, width = None, self._inner
        heights = [style.height(point, width) for point in points]
        air = (box.height - sum(heights)) / len(points) / 2
        is_ruled = certain and len(points) <= _MOST_RULED
        air = air if is_ruled else min(air, size)
        paras = [para for first, *rest in points for para in (replace(first, before=2 * air), *rest)]
        insets = (self._side, 0, box.width - self._side - width, 0)
        canvas.add(Shape(box, paras, style.surface, anchor="middle", insets=insets, body=True))
        with canvas.group("Rules"):
            canvas.add(Shape(edge, fill=style.accent, name="Edge"))
            y = box.y
            for height in heights[:-1] if is_ruled else ():
                y += height + 2 * air
                canvas.add(Line(box.x + self._side, y, box.right - self._side, y, style.rule, 0.75))

    @property
    def _side(self) -> float:
        return min(16 * self.text.style.scale, 0.07 * self.text.width)

    @property
    def _inner(self) -> float:
        return self.text.width - 1.7 * self._side

    def _size(self, most: float, height: float) -> float:
        """The larger type is for short sentences with height to spare."""
        style = self.text.style
        points = self._points(large := style.points(18))
        are_short = all(style.lines(para, self._inner) <= _MOST_LARGE_LINES for point in points for para in point)
        more, fewer = (
            sum(style.lines(para, self._inner) for point in own for para in point)
            for own in (points, self._points(style.points(16)))
        )
        needed = sum(style.height(point, self._inner) + 2 * large for point in points)
        return (
            large
            if most >= large and are_short and more <= fewer + 1 and needed <= height
            else min(most, style.points(16))
        )

    def _points(self, size: float) -> list[list[Para]]:
        """Each with its label or heading, and its sub-points."""
        style, points = self.text.style, list[list[Para]]()
        size = style.capped_at_takeaway(size)
        label_size = style.capped_at_takeaway(size + round(2 * style.scale)) if size >= style.points(16) else size
        is_under_heading = False
        for line in self.text.lines:
            para = replace(self.text.para(line, size), pitch=1.1 if size > style.points(14) else 1)
            paras = [replace(para, before=0.25 * size)]
            if line.role == "item" and not line.level and line.number is None and (parts := lead_in(line.spans)):
                label = Para(without_colon(parts[0]), label_size, style.accent_text, bold=True)
                paras = [label, replace(paras[0], text=parts[1], bullet=False, margin=None)]
            if not points or not (line.level or is_under_heading) or line.role == "heading":
                points.append([])
            points[-1] += [phrased(para, self._inner, style.widest) for para in paras]
            is_under_heading = is_under_heading or line.role == "heading"
        return points
