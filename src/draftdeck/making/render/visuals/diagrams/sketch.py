"""What every diagram is made with: one type size, the spacing that goes with it, and the shapes made so far."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from draftdeck.deck import Alignment, Diagram, Entry, Rich, plain, spans
from draftdeck.making.render.canvas import Drawn, ShapeGroup
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.phrases import phrased
from draftdeck.making.render.style import SMALLEST, Para, Style

TURN = 16
"""How far from its boxes a connector turns back."""
_SLACK = 0.01
_NARROWEST_EMS = 6.5
_GENEROUS, _LARGE = 18, 20


class Continued(Diagram):
    """A later piece of a diagram, whose numbers go on from the piece before."""

    first_number: int


class IconPoints(Diagram):
    """The points of a list, each beside its icon."""


class TooNarrowError(Exception):
    """This arrangement would cut words, or stack them one to a line."""


@dataclass
class Sketch:
    """One try at drawing a diagram. `size` is that of its running text on a slide of 960 by 540 points."""

    box: Box
    style: Style
    size: float
    may_cut_words: bool = False
    drawn: list[Drawn] = field(default_factory=list)
    drawn_height: float = 0

    @property
    def pad(self) -> float:
        """The space between a card's edge and its text."""
        return (self.size * 1.25 - 7) * self.style.scale

    @property
    def gap(self) -> float:
        return (self.size - 2) * self.style.scale

    def points(self, factor: float = 1) -> float:
        return self.style.points(self.size * factor)

    def height(self, texts: Sequence[Sequence[Para]], width: float, most_lines: float = math.inf) -> float:
        """The height of the tallest of these texts. Raises `TooNarrowError` if any would read badly at this width."""
        if self.size > SMALLEST:  # where room is scarce, Japanese may have to break anywhere
            texts = [
                [phrased(para, width, self.style, is_heading=para.align == "center") for para in paras]
                for paras in texts
            ]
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
        has_stub = width < self.style.width(para) < width + para.size * 1.5
        return (
            has_stub
            or (lines > 2 if para.bold else width < para.size * 13)
            or lines > (3 if self.size <= _LARGE else 2)
        )

    def levelled(self, texts: Sequence[Sequence[Para]], width: float) -> list[list[Para]]:
        """Texts that stand side by side, with what follows their first paragraphs starting at one height."""
        heads = [self.height([paras[:1]], width) for paras in texts]
        return [
            [*paras[:1], *(replace(one, before=one.before + max(heads) - head) for one in paras[1:2]), *paras[2:]]
            for paras, head in zip(texts, heads, strict=True)
        ]

    def grown(self, height: float, rows: int = 1, taken: float = 0, pads: float = 0.8) -> float:
        """A row's height with a little more air, if there is room to spare once `taken` is off."""
        air = min(pads * self.pad, max(0.8 * self.pad, height - 3.5 * self.pad))  # one line would be lost in more
        return max(height, min(height + air, (self.box.height - taken) / rows))


@dataclass
class EntrySketch(Sketch):
    """A try at a diagram that is a list of entries."""

    diagram: Diagram = field(kw_only=True)

    @property
    def entries(self) -> list[Entry]:
        return self.diagram.entries

    def number(self, index: int) -> int:
        return index + (self.diagram.first_number if isinstance(self.diagram, Continued) else 1)

    def label(self, text: Rich, colour: Colour | None = None, align: Alignment = "left") -> Para:
        size = self.style.capped_at_takeaway(self.points(1.1 if self.size <= 20 else 1.05))
        return Para(text, size, colour, bold=True, align=align)

    def details(self, entry: Entry, align: Alignment = "left") -> list[Para]:
        """One detail is a sentence, unless it stands beside lists."""
        is_list = any(len(other.details) > 1 for other in self.entries) and align == "left"
        size = self.points()
        return [Para(text, size, align=align, bullet=is_list, before=size * 0.45) for text in entry.details]

    def add(self, entry: Entry, *members: Drawn) -> None:
        """An entry's shapes are grouped, so that it moves as one."""
        name = " ".join(plain(entry.label).split())[:40]
        self.drawn.append(ShapeGroup(name or "Entry", members) if len(members) > 1 else members[0])


type Sketcher = Callable[[EntrySketch], float]
"""Adds the shapes to a sketch, and returns their height."""


def sketched[S: Sketch](sketch: S, arrange: Callable[[S], float]) -> Iterator[S]:
    """The sketch once it is arranged, or nothing if its box is too narrow for that."""
    try:
        sketch.drawn_height = arrange(sketch)
    except TooNarrowError:
        return
    yield sketch


def first_fitting(sketches: Iterable[Sketch]) -> Sketch | None:
    return next((sketch for sketch in sketches if sketch.drawn_height <= sketch.box.height + _SLACK), None)


def is_bold(text: Rich) -> bool:
    """Whether all of it is, which is how a user picks out a box or a row."""
    written = [span for span in spans(text) if span.text.strip()]
    return bool(written) and all(span.bold for span in written)
