"""Measures a body of text as PowerPoint sets it, with all that it takes from its layout and master."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from draftdeck.deck import Span
from draftdeck.making.editing import EditedShape
from draftdeck.making.editing.markup import Element, find, first, insert_before, local_name, made
from draftdeck.making.render.metrics import LINE_PITCH, count_lines, stretch_of, text_ems, word_ems

type Replacements = Mapping[Element, Sequence[Element]]
"""The paragraphs that are to take some paragraphs' places."""

POINT = 12_700
_USUAL_SIZE = 1800
_SMALLEST_POINTS = 8
_MASTER_STYLES = {"title": "title", "ctrTitle": "title", "dt": "other", "ftr": "other", "sldNum": "other"}


class Extent(NamedTuple):
    """In EMU."""

    height: float
    line: float
    """The width of the longest paragraph, if nothing wraps."""
    word: float
    wraps: bool


@dataclass(frozen=True)
class TextArea:
    body: Element
    lists: Sequence[Element]
    """The list styles that hold for it, the nearest first."""
    theme_font: str

    @classmethod
    def of(cls, shape: EditedShape, body: Element) -> "TextArea":
        masters = [master for layout in shape.part.related("slideLayout") for master in layout.related("slideMaster")]
        style = _MASTER_STYLES.get(shape.placeholder, "body") if shape.kind == "text" and shape.placeholder else ""
        lists = find(body, "a:lstStyle")
        lists += [one for other in shape.ancestors if style for one in find(other, "p:txBody/a:lstStyle")]
        lists += [one for master in masters if style for one in find(master.xml, f"p:txStyles/p:{style}Style")]
        lists += find(shape.slide.deck.main.xml, "p:defaultTextStyle")
        path = f"//a:{'major' if style == 'title' else 'minor'}Font/a:latin/@typeface"
        fonts = (font for master in masters for theme in master.related("theme") for font in find(theme.xml, path))
        return cls(body, lists, next(fonts, ""))

    def extent(self, width: float, scale: float, new: Replacements) -> Extent:
        paragraphs = [one for old in find(self.body, "a:p") for one in new.get(old, [old])]
        while len(paragraphs) > 1 and not find(paragraphs[-1], "*/a:t/text()"):
            paragraphs.pop()
        own = [self._extent(one, width, scale, is_first=not at) for at, one in enumerate(paragraphs)]
        heights, lines, words, wraps = zip(*own or [Extent(0, 0, 0, False)], strict=True)
        return Extent(sum(heights), max(lines), max(words), any(wraps))

    @property
    def sizes(self) -> list[float]:
        """Of its runs, in points."""
        return [self._size(run) / 100 for run in find(self.body, "a:p/a:r")] or [_USUAL_SIZE / 100]

    @property
    def alignment(self) -> str:
        return next((self._setting(one, "@algn", "l") for one in find(self.body, "a:p[a:r]")), "l")

    def align(self, alignment: str) -> None:
        for paragraph in find(self.body, "a:p"):
            if not find(paragraph, "a:pPr"):
                paragraph.insert(0, made("<a:pPr/>"))
            paragraph[0].set("algn", alignment)

    def resize(self, scale: float) -> None:
        """To the half point."""
        for piece in find(self.body, "a:p/a:r|a:p/a:fld|a:p/a:br|a:p[not(a:r) or a:endParaRPr]"):
            size, name = self._size(piece), "endParaRPr" if local_name(piece) == "p" else "rPr"
            if not find(piece, f"a:{name}"):
                insert_before(piece, made(f"<a:{name}/>"), ("pPr", "t") if name == "rPr" else ())
            first(piece, f"a:{name}").set("sz", str(max(100, int(size * scale / 50 + 0.01) * 50)))

    def _extent(self, paragraph: Element, width: float, scale: float, *, is_first: bool) -> Extent:
        pieces = find(paragraph, "a:r|a:fld|a:br")
        spans = tuple(map(self._span, pieces))
        sizes = [self._size(piece) * scale * POINT / 100 for piece in pieces or [paragraph]]
        font = self._look(pieces[0] if pieces else paragraph, "a:latin/@typeface", "+")
        stretch = stretch_of(self.theme_font if font.startswith("+") else font)
        widths = [text_ems((span,), False, stretch) for span in spans]
        em = (
            sum(size * own for size, own in zip(sizes, widths, strict=False)) / sum(widths) if sum(widths) else sizes[0]
        )
        em = max(em, 1)
        margin = number_in(self._setting(paragraph, "@marL", "0"))
        lines = count_lines(spans, False, stretch, min(width - margin, 1e12) / em)
        height = lines * self._spacing(paragraph, "lnSpc", max(sizes) * LINE_PITCH, 1)
        height += self._spacing(paragraph, "spcAft", max(sizes) * LINE_PITCH, 0)
        height += 0 if is_first else self._spacing(paragraph, "spcBef", max(sizes) * LINE_PITCH, 0)
        line, word = (margin + em * measure(spans, False, stretch) for measure in (text_ems, word_ems))
        return Extent(height, line, word, line > width)

    def _span(self, piece: Element) -> Span:
        text = "\n" if local_name(piece) == "br" else first(piece, "a:t/text()", "")
        is_in_capitals, is_bold = self._look(piece, "@cap", "") == "all", self._look(piece, "@b", "") in ("1", "true")
        return Span(text.upper() if is_in_capitals else text, is_bold)

    def _spacing(self, paragraph: Element, name: str, line: float, usual: float) -> float:
        for holder in self._settings(paragraph):
            for spacing in find(holder, f"a:{name}/*"):
                value = number_in(spacing.get("val", "0"))
                return value * POINT / 100 if local_name(spacing) == "spcPts" else line * value / 100_000
        return line * usual

    def _size(self, piece: Element) -> float:
        return number_in(self._look(piece, "@sz", str(_USUAL_SIZE)))

    def _look(self, piece: Element, path: str, usual: str) -> str:
        own = first(piece, f"(a:rPr|a:endParaRPr)/{path}")
        return str(own or self._setting(first(piece, "ancestor-or-self::a:p"), f"a:defRPr/{path}", usual))

    def _setting(self, paragraph: Element, path: str, usual: str) -> str:
        return str(next((one for holder in self._settings(paragraph) for one in find(holder, path)), usual))

    def _settings(self, paragraph: Element) -> list[Element]:
        level = min(8, int(number_in(first(paragraph, "a:pPr/@lvl", "0")))) + 1
        return [*find(paragraph, "a:pPr"), *(one for style in self.lists for one in find(style, f"a:lvl{level}pPr"))]


def number_in(text: str) -> float:
    """A percentage is in thousandths of one, unless it has its sign."""
    try:
        return float(text[:-1]) * 1000 if text.endswith("%") else float(text)
    except ValueError:
        return 0


def scales_for(size: float) -> list[float]:
    """Returns the steps by which type of this size may shrink and still be read."""
    return [1.0, *(scale for step in range(19, 11, -1) if (scale := step / 20) * size >= _SMALLEST_POINTS)]
