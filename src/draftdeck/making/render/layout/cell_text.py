"""How the text of a table's cell wraps. Where it can, it stays whole, to be edited and searched. Widths are in ems."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from draftdeck.deck import Span
from draftdeck.making.render.layout.breaks import Spans, is_japanese, sliced, text_of
from draftdeck.making.render.layout.phrases import IN_COMPOUND, STUB_EMS, break_costs, phrased
from draftdeck.making.render.style import Para, Style

_LONGEST_PHRASED = 80
# Less than a character, so that the next one does not fit.
_SLACK = 0.45
# Their widths differ so much between fonts that a margin after them could let one more character in.
_UNCERTAIN = re.compile("[A-Za-z・]")
_UNIT = re.compile(r"(?<=\S)\s*(?=[（(][^（()）\n]{1,12}[)）]$)")


@dataclass(frozen=True)
class CellText:
    """`para` has the size 1."""

    para: Para
    style: Style
    is_header: bool = False

    @cached_property
    def width(self) -> float:
        return self.style.width(self.para)

    @cached_property
    def stacked_width(self) -> float:
        """With a header's unit on a line of its own."""
        return self.style.width(self._stacked)

    @cached_property
    def flows_in_japanese(self) -> bool:
        """Whether a viewer may break it inside a word."""
        spans = self._stacked.spans
        return is_japanese(spans) and "\n" not in text_of(spans)

    def spans_at(self, width: float) -> Spans:
        return self._para_at(width).spans

    def lines(self, width: float) -> int:
        return self.style.lines(self._para_at(width), width)

    def phrase_width(self, width: float) -> float | None:
        """A narrower width at which Japanese text of two lines wraps between phrases, if there is one."""
        if self.width <= width:
            return None
        return next((head + _SLACK for head in self._heads if head + _SLACK <= width), None)

    def broken(self, width: float, most_lines: int) -> Spans:
        """With soft line breaks, for text that no margin can keep from wrapping inside a word."""
        spans = self.para.spans
        if self.width <= width or not self.flows_in_japanese or self.phrase_width(width):
            return spans
        return phrased(self.para, width - _SLACK / 2, self.style, most_lines).spans

    def _para_at(self, width: float) -> Para:
        return self._stacked if self.stacked_width <= width < self.width + 0.1 else self.para

    @cached_property
    def _stacked(self) -> Para:
        spans = self.para.spans
        unit = _UNIT.search(text_of(spans)) if self.is_header and is_japanese(spans) else None
        if not unit or "\n" in text_of(spans):
            return self.para
        return replace(self.para, text=(*sliced(spans, 0, unit.start()), Span("\n"), *sliced(spans, unit.end())))

    @cached_property
    def _heads(self) -> list[float]:
        """The widths of the first lines that leave a good second one, the best first."""
        spans, text = self.para.spans, text_of(self.para.spans)
        if not self.flows_in_japanese or len(text) > _LONGEST_PHRASED:
            return []
        options = []
        # Figures and Latin letters differ from font to font, and the second line must not overflow.
        doubt = 0.5 * any(map(str.isascii, text))
        for edge, cost in break_costs(text).items():
            head = self.style.width(replace(self.para, text=sliced(spans, 0, edge)))
            tail = self.style.width(replace(self.para, text=sliced(spans, edge)))
            if STUB_EMS <= tail <= head - doubt and cost < IN_COMPOUND and not _UNCERTAIN.search(text, 0, edge):
                options.append((cost, head))
        return [head for _, head in sorted(options)]
