"""Running text: paragraphs, lists, quotations and code, as one text frame."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from draftdeck.deck import Bullets, Code, Paragraph, Quote, Span
from draftdeck.making.render.canvas import Canvas, Insets, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import Spans, cut, sliced, text_of
from draftdeck.making.render.layout.phrases import phrased
from draftdeck.making.render.metrics import CODE_EM
from draftdeck.making.render.model import Slot
from draftdeck.making.render.style import Para, Style, Tail, clean_spans
from draftdeck.text import clean, is_wide

type TextLook = Literal["plain", "panel", "aside", "statement", "caption", "quote", "code"]
FOOTNOTE = re.compile(r"[※*＊(（]|(?:sources?|notes?|fig(?:ure|\.)|図|注|出典|出所)[\s\d]*[:：.）)]", re.IGNORECASE)
_MAX_NUMBER = 32767
_LONGEST_LEAD_IN = 60
_AFTER_LEAD_IN = re.compile(r"(?<=[:：.。?？!！】])\s*|\s?[:：]\s*|\s[-–—]\s+|\s*\n")


class UnsizedParagraph(NamedTuple):
    """A paragraph before it has a size. `rest` is an item's second part, on a further page."""

    spans: Spans
    role: Literal["text", "heading", "item", "rest", "quote", "author", "code"]
    level: int = 0
    number: int | None = None


def lines_of(block: Paragraph | Bullets | Quote | Code) -> list[UnsizedParagraph]:
    match block:
        case Paragraph():
            lines = [UnsizedParagraph(clean_spans(block.text), "heading" if block.heading else "text")]
        case Bullets():
            lines = [UnsizedParagraph(clean_spans(item.text), "item", item.level, item.number) for item in block.items]
        case Quote():
            author = clean_spans(block.author)
            lines = [
                UnsizedParagraph(clean_spans(block.text), "quote"),
                UnsizedParagraph(author and (Span("— "), *author), "author"),
            ]
        case Code():
            rows = clean(block.text).expandtabs(4).strip("\n").split("\n") if clean(block.text).strip() else []
            return [UnsizedParagraph((Span(row, code=True),) if row else (), "code") for row in rows]
    return [line for line in lines if any(span.text.strip() for span in line.spans)]


def lead_in(spans: Spans) -> tuple[Spans, Spans] | None:
    """The bold words that head a point, as in `**Cost:** down 4%`, and the rest of it."""
    if len(spans) < 2 or not spans[0].bold or spans[1].bold or len(spans[0].text) > _LONGEST_LEAD_IN:
        return None
    text = text_of(spans)
    joint = _AFTER_LEAD_IN.match(text, len(spans[0].text.rstrip()))
    if not joint or joint.end() == len(text):
        return None
    return (spans[0]._replace(text=text[: joint.end()].rstrip()),), sliced(spans, joint.end())


def without_colon(label: Spans) -> Spans:
    """A label that stands apart from its sentence needs none."""
    return sliced(label, 0, len(text_of(label).rstrip(":：-–— "))) or label


@dataclass(frozen=True)
class RunningText:
    """Lines in the format of the layout's body placeholder."""

    lines: list[UnsizedParagraph]
    width: float
    style: Style
    slot: Slot
    look: TextLook = "plain"
    columns: int = 0
    """The length of the longest line of code, which is set smaller before it is wrapped."""
    is_by_exhibit: bool = False
    _least: dict[float, float] = field(default_factory=dict, init=False, compare=False)
    _sized: dict[float, list[Para]] = field(default_factory=dict, init=False, compare=False)

    def heights(self, size: float) -> tuple[float, float]:
        if size not in self._least:
            self._least[size] = self.style.height(self.paras(size), self._inner(size)) + self._frame(size)
        loose = sum(0.6 * size for line in self.lines[1:] if _opens_group(line))
        padding = {"plain": 0, "caption": 0, "aside": 1, "code": 1, "quote": 5}.get(self.look, 3) * size
        return self._least[size], self._least[size] + loose + padding

    def take(self, size: float, height: float, alone: bool) -> tuple["RunningText | None", "RunningText | None"]:
        count, used, width = 0, self._frame(size), self._inner(size)
        for para in self._paras(size):
            if (used := used + self.style.height([para], width) + (para.before if count else 0)) > height + 0.01:
                break
            count += 1
        if count == len(self.lines):
            return self, None
        if tidy := self._tidy_end(count):
            return replace(self, lines=self.lines[:tidy]), replace(self, lines=self.lines[tidy:])
        if not alone:
            return None, self
        long = self.lines[count]

        def with_part(spans: Spans) -> RunningText:
            return replace(self, lines=[*self.lines[:count], long._replace(spans=spans)])

        if count and with_part((Span("-"),)).heights(size)[0] > height:
            return replace(self, lines=self.lines[:count]), replace(self, lines=self.lines[count:])
        head, tail = cut(long.spans, lambda part: with_part(part).heights(size)[0] <= height)
        carried = long._replace(spans=tail, role="rest" if long.role == "item" else long.role, number=None)
        rest = [*([carried] if tail else []), *self.lines[count + 1 :]]
        return with_part(head), replace(self, lines=rest) if rest else None

    def draw(self, box: Box, size: float, canvas: Canvas) -> None:
        style, paras = self.style, self.paras(size)
        groups = [index for index, line in enumerate(self.lines) if index and _opens_group(line)]
        spare = max(0.0, box.height - self.heights(size)[0])
        extra = (
            min((1.1 if self.look == "aside" else 0.6) * size, spare / (len(groups) + 2 * (self.look != "plain")))
            if groups
            else 0
        )
        for index in groups:
            paras[index] = replace(paras[index], before=paras[index].before + extra)
        shape = Shape(box, paras, insets=self._insets(size), body=self.look not in ("code", "caption"))
        if self.look == "aside":
            shape = replace(shape, anchor="middle")
        elif self.look not in ("plain", "caption"):
            shape = replace(shape, fill=style.surface, anchor="top" if self.look == "panel" else "middle")
        canvas.add(replace(shape, name="Code") if self.look == "code" else shape)
        if self.look in ("quote", "panel"):
            edge = replace(box, width=5 * style.scale) if self.look == "quote" else replace(box, height=3 * style.scale)
            canvas.add(Shape(edge, fill=style.accent, name="Rule"))

    def paras(self, size: float) -> list[Para]:
        if size not in self._sized:
            self._sized[size] = list(self._paras(size))
        return list(self._sized[size])

    def led_in(self, para: Para, parts: tuple[Spans, Spans], joint: Span) -> Para:
        """A point with its lead-in in the accent colour."""
        head, rest = parts
        tail = Tail(len(text_of(head)), para.size, self.style.text)
        return replace(para, text=(*head, joint, *rest), colour=self.style.accent_text, tail=tail)

    def _paras(self, size: float) -> Iterator[Para]:
        style, after_heading = self.style, False
        if self.look == "aside":
            is_narrow, are_sentences = self.width < 260 * style.scale, all(line.role == "text" for line in self.lines)
            most = 16 if len(self.lines) > 3 or is_narrow else 18
            size = min(size, style.points(most + 2 if are_sentences else most))
        elif self.look == "statement" and len(self.lines) == 1:
            size += round(2 * style.scale)
        for line in self.lines:
            para = self._shown(line, self.para(line, style.capped_at_takeaway(size)))
            yield replace(para, before=0.35 * size) if after_heading else para
            after_heading = line.role == "heading"

    def para(self, line: UnsizedParagraph, size: float) -> Para:
        """In the placeholder's format, with its text as typed."""
        style, level = self.style, self.slot.level(line.level)
        step = round(2 * style.scale)
        match line.role:
            case "code":
                unwrapped = int(self._inner(size) / (CODE_EM * max(1, self.columns)))
                return Para(line.spans, max(style.least, min(style.points(18), size - step, unwrapped)))
            case "quote":
                return Para(
                    line.spans, size + 2 * step if size > style.points(16) else size, bold=level.bold, before=size / 2
                )
            case "author":
                return Para(line.spans, max(style.least, size - step), style.muted, level.bold, before=0.8 * size)
            case "heading" if self.look == "caption":
                return Para(
                    line.spans,
                    min(size, style.points(14 if self.width < 640 * style.scale else 16)),
                    style.text,
                    bold=True,
                )
            case "heading":
                return Para(line.spans, size, style.accent_text, bold=True, before=size)
        size = max(style.least, size - step * min(line.level, 2))
        pitch = min(max(level.pitch or 1, 1), 1.2)
        para = Para(line.spans, size, bold=level.bold, before=size * (0.3 if line.level else 0.6), pitch=pitch)
        if line.role == "text":
            return para
        number = line.number if line.number is None else min(max(line.number, 1), _MAX_NUMBER)
        margin = self._margin(line, size)
        if line.role == "rest":
            return replace(para, level=line.level, margin=(margin[0], 0))
        return replace(para, bullet=True, level=line.level, number=number, margin=margin)

    def _shown(self, line: UnsizedParagraph, para: Para) -> Para:
        if line.role != "item" or line.level or self.slot.filled or not (parts := lead_in(line.spans)):
            is_prose = line.role not in ("code", "rest")
            return (
                replace(para, text=self._phrased(para))
                if is_prose and (self.is_by_exhibit or self.look in ("aside", "statement"))
                else para
            )
        # In a narrow column a lead-in reads best on a line of its own.
        if self.look in ("aside", "panel") and para.size >= self.style.points(14):
            para = replace(para, bullet=False, margin=None) if self._is_all_led_in else para
            return self.led_in(para, (without_colon(parts[0]), self._phrased(replace(para, text=parts[1]))), Span("\n"))
        return self.led_in(para, parts, Span("" if is_wide(parts[0][0].text[-1]) else " "))

    @cached_property
    def _is_all_led_in(self) -> bool:
        items = (line for line in self.lines if line.role == "item" and not line.level)
        return all(line.number is None and lead_in(line.spans) for line in items)

    def _phrased(self, para: Para) -> Spans:
        return phrased(para, self._inner(para.size), self.style).spans

    def _margin(self, line: UnsizedParagraph, size: float) -> tuple[float, float]:
        """The template's indents where they leave room for the bullet and step in at each level; otherwise ours."""
        levels = [self.slot.level(depth) for depth in range(line.level + 1)]
        own, unit = levels[-1], 20 * self.style.scale
        stepped = all(outer.margin < inner.margin for outer, inner in pairwise(levels))
        sound = all(level.bullet and 0.6 * size <= level.hang <= level.margin < 0.3 * self.width for level in levels)
        start, hang = (own.margin - own.hang, own.hang) if stepped and sound else (line.level * unit * 1.2, unit)
        if line.number is not None:
            hang = max(hang, round(size * (1.5 if line.number < 100 else 0.6 * len(str(line.number)) + 0.8)))
            hang += round(0.4 * size) * any(other.number and other.number > 9 for other in self.lines[:40])
        return min(start, 0.4 * self.width) + hang, hang

    def _tidy_end(self, count: int) -> int:
        """Where to end a page at or before `count` lines, with no heading left last and sub-items with their item."""
        start = count
        while start and (self.lines[start].level or self.lines[start].role == "author"):
            start -= 1
        count = start if start >= 0.6 * count else count
        while count and self.lines[count - 1].role == "heading":
            count -= 1
        return count

    def _insets(self, size: float) -> Insets:
        if self.look in ("aside", "caption") and not self.slot.filled:
            return 4 * self.style.scale, 0, 0.25 * size, 0
        if self.look == "plain":
            left, top, right, bottom = self.slot.insets
            return left, top, max(right, 0.25 * size), bottom
        across = min(0.08 * self.width, (40 if self.look in ("quote", "statement") else 18) * self.style.scale)
        down = 0.9 * size if self.look == "panel" else 0.6 * size
        return across, down, across, down

    def _inner(self, size: float) -> float:
        left, _, right, _ = self._insets(size)
        return self.width - left - right

    def _frame(self, size: float) -> float:
        _, top, _, bottom = self._insets(size)
        return top + bottom


def _opens_group(line: UnsizedParagraph) -> bool:
    return not line.level and line.role in ("text", "heading", "item")
