"""What every diagram is made with: one type size, the spacing that goes with it, and the shapes made so far."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from draftdeck.deck import Alignment, Diagram, Entry, Rich, plain
from draftdeck.render.canvas import Drawn, Group
from draftdeck.render.colours import Colour
from draftdeck.render.geometry import Box
from draftdeck.render.style import Para, Style

_NARROWEST_EMS = 6.5
_GENEROUS = 18


class Continued(Diagram):
    """A later piece of a diagram, whose numbers go on from the piece before."""

    first_number: int


class TooNarrowError(Exception):
    """This arrangement would cut words, or stack them one to a line."""


@dataclass
class Sketch:
    """One try at drawing a diagram. `size` is that of its running text on a slide of 960 by 540 points."""

    diagram: Diagram
    box: Box
    style: Style
    size: float
    may_cut_words: bool = False
    drawn: list[Drawn] = field(default_factory=list)

    @property
    def entries(self) -> list[Entry]:
        return self.diagram.entries

    @property
    def pad(self) -> float:
        """The space between a card's edge and its text."""
        return (self.size * 1.25 - 7) * self.style.scale

    @property
    def gap(self) -> float:
        return (self.size - 2) * self.style.scale

    def points(self, factor: float = 1) -> float:
        return self.style.points(self.size * factor)

    def number(self, index: int) -> int:
        return index + (self.diagram.first_number if isinstance(self.diagram, Continued) else 1)

    def label(self, text: Rich, colour: Colour | None = None, align: Alignment = "left") -> Para:
        return Para(text, self.points(1.1 if self.size <= 20 else 1.05), colour, bold=True, align=align)

    def details(self, entry: Entry, align: Alignment = "left") -> list[Para]:
        """One detail is a sentence; several are a list."""
        is_list = len(entry.details) > 1 and align == "left"
        size = self.points()
        return [Para(text, size, align=align, bullet=is_list, before=size * 0.45) for text in entry.details]

    def height(self, texts: Sequence[Sequence[Para]], width: float, most_lines: float = math.inf) -> float:
        """The height of the tallest of these texts. Raises `TooNarrowError` if any would read badly at this width."""
        for para in (para for paras in texts for para in paras):
            if self.may_cut_words and width >= para.size * _NARROWEST_EMS * 2:
                continue
            lines = self.style.lines(para, width)
            is_stacked = lines > 2 and width < para.size * _NARROWEST_EMS
            if (
                lines > most_lines
                or is_stacked
                or self._is_too_large(para, lines, width)
                or self.style.word_width(para) > width
            ):
                raise TooNarrowError
        return max((self.style.height(paras, width) for paras in texts), default=0)

    def _is_too_large(self, para: Para, lines: int, width: float) -> bool:
        """The largest sizes are only for text that stays in few, full lines."""
        if self.size <= _GENEROUS or lines == 1:
            return False
        has_stub = self.style.width(para) < width + para.size * 1.5
        return has_stub or (lines > 2 and (para.bold or width < para.size * 8)) or lines > 5

    def grown(self, height: float, rows: int = 1, taken: float = 0) -> float:
        """A row's height with a little more air, if there is room to spare once `taken` is off."""
        return max(height, min(height + 0.8 * self.pad, (self.box.height - taken) / rows))

    def add(self, entry: Entry, *members: Drawn) -> None:
        """An entry's shapes are grouped, so that it moves as one."""
        name = " ".join(plain(entry.label).split())[:40]
        self.drawn.append(Group(name or "Entry", members) if len(members) > 1 else members[0])


type Arrangement = Callable[[Sketch], float]
"""Adds the shapes to a sketch, and returns their height."""
