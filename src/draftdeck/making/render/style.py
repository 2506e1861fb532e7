"""The colours and sizes that suit one slide, and the measuring of text in them."""

import colorsys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from draftdeck.deck import Span, spans
from draftdeck.deck.model import Alignment, Rich
from draftdeck.making.render import metrics
from draftdeck.making.render.colours import TEXT_CONTRAST, Colour, Rgb, contrast, is_dark
from draftdeck.text import clean

SMALLEST = 12.0
_RED = (0.8, 0.24, 0.2)


def clean_spans(rich: Rich) -> tuple[Span, ...]:
    """The runs of a text, with nothing in them that XML forbids."""
    return tuple(span._replace(text=text) for span in spans(rich) if (text := clean(span.text)))


@dataclass(frozen=True)
class Tail:
    """The end of a paragraph, set more quietly: the unit after a figure, or the comment after a rating."""

    start: int
    size: float
    """No larger than the paragraph's, at which it is measured if it wraps."""
    colour: Colour
    bold: bool = False


@dataclass(frozen=True)
class Para:
    """A paragraph to measure or draw. Sizes are in points; with no colour it has the slide's text colour."""

    text: Rich | tuple[Span, ...]
    size: float
    colour: Colour | None = None
    bold: bool = False
    align: Alignment = "left"
    bullet: bool = False
    before: float = 0
    """Space above it, unless it is the first."""
    level: int = 0
    number: int | None = None
    margin: tuple[float, float] | None = None
    """Where the text starts, and how far to the left of that its bullet hangs."""
    pitch: float = 1
    """Line spacing, where 1 is single."""
    mark: str = ""
    """A sign before it, written as its bullet so that the text stays as it was typed."""
    tail: Tail | None = None

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        return clean_spans(self.text) if isinstance(self.text, str) else self.text

    @property
    def indent(self) -> float:
        return self.margin[0] if self.margin else self.size if self.bullet or self.mark else 0

    @property
    def hang(self) -> float:
        return self.margin[1] if self.margin else self.indent


@dataclass(frozen=True)
class Style:
    """What content needs to look at home on one layout."""

    ground: Rgb
    """The colour behind the content."""
    scheme: tuple[Colour, ...]
    """The theme's `tx1`, `bg1`, `tx2`, `bg2`, six accents and `hlink`."""
    scale: float
    """1 on a slide of 960 by 540 points. Multiply gaps and paddings by it."""
    stretch: float
    """The width of the body font beside Arial's."""
    lang: str = "en-US"
    east_asian: str = ""
    """The font for Japanese text, where the theme names none."""
    marks: tuple[Rgb, ...] = ()
    """The colours of the layout's own title and decorations, the most prominent first."""
    patterned: bool = False
    """Whether a faint picture shows behind the content, so that a table needs a fill."""
    takeaway_size: float | None = None
    """The size of the slide's takeaway, for a slide of 960 by 540 points. Its running text is no larger."""

    @property
    def least(self) -> float:
        """No text may be smaller."""
        return self.points(SMALLEST)

    @property
    def size(self) -> float:
        """A comfortable size for body text."""
        return self.points(18)

    @cached_property
    def widest(self) -> "Style":
        """For measuring text that must not take a further line: a rare font is often replaced by a wider one."""
        return replace(self, stretch=1.15 * self.stretch) if self.stretch >= metrics.UNKNOWN_STRETCH else self

    def points(self, size: float) -> float:
        """A font size meant for a slide of 960 by 540 points, for this slide."""
        return max(SMALLEST, float(round(size * self.scale)))

    def capped_at_takeaway(self, size: float) -> float:
        """A font size, or the takeaway's if that is smaller."""
        return min(size, self.points(self.takeaway_size)) if self.takeaway_size else size

    def allowed(self, sizes: Iterable[float]) -> list[float]:
        """Sizes for a slide of 960 by 540 points, with the takeaway's in place of any that are larger."""
        return list(dict.fromkeys(min(size, self.takeaway_size or size) for size in sizes))

    def sizes(self, largest: float) -> list[float]:
        """The sizes to try in turn: from `points(largest)` down to `least`."""
        steps = [size for size in range(int(largest), int(SMALLEST) - 1, -1) if size <= 16 or size % 2 == 0]
        return sorted({self.points(size) for size in (largest, *steps)}, reverse=True)

    @cached_property
    def text(self) -> Colour:
        return self.text_colour_on(self.ground)

    @cached_property
    def muted(self) -> Colour:
        """For secondary text. Readable on the slide and on `surface`."""
        return self.text.shifted(-0.25 if is_dark(self.ground) else 0.3).readable_on(self.surface.rgb, 5.5)

    @cached_property
    def series(self) -> tuple[Colour, ...]:
        """Six colours, each visible on the slide: the template's own first, and the faint ones last."""
        accents = sorted(self.scheme[4:10], key=lambda colour: contrast(colour.rgb, self.ground) < 2.2)
        strong = [own for own in (*accents, *self.scheme[2:4]) if contrast(own.rgb, self.ground) > 2.2]
        for candidates in (self.scheme[4:5], strong):
            vivid = [own for own in candidates if max(own.rgb) - min(own.rgb) > 0.15 and own.rgb != self.ground]
            if used := [own for mark in self.marks for own in vivid if _same_hue(own.rgb, mark)]:
                accents = [used[0], *(colour for colour in accents if colour.rgb != used[0].rgb), *accents][:6]
                break
        return tuple(colour.readable_on(self.ground, 3 if is_dark(self.ground) else 1.6) for colour in accents)

    @cached_property
    def accent(self) -> Colour:
        """For fills and lines; write on it in `on(accent)`."""
        first = self.series[0]
        # A middling colour is deepened so that it takes white text; a bright one, such as yellow, takes dark text.
        return first.readable_on(self.ground) if contrast(first.rgb, self.ground) > 2.4 else first

    @cached_property
    def accent_text(self) -> Colour:
        """The accent for text. Readable on the slide, on `surface` and on `tint(accent)`."""
        return self.accent.readable_on(self.surface.rgb).readable_on(self.tint(self.accent).rgb)

    @cached_property
    def warning(self) -> Colour:
        """For what went wrong: the theme's own red, if it has one."""
        reds = (colour for colour in self.scheme[4:10] if _is_red(colour.rgb))
        return next(reds, Colour("", _RED)).readable_on(self.ground, 3)

    @cached_property
    def surface(self) -> Colour:
        """The quiet fill of a card or a band."""
        for own in (self.scheme[1], self.scheme[3]):
            if 1.04 < contrast(own.rgb, self.ground) < 1.18 and contrast(own.rgb, self.text.rgb) > 7:
                return own
        if max(self.ground) - min(self.ground) > 0.05 and 1.04 < contrast(self.scheme[1].rgb, self.ground) < 1.5:
            # On a tinted slide, grey would look dirty.
            return self.scheme[1]
        return self.paper.shifted(0.09 if is_dark(self.ground) else -0.04)

    @cached_property
    def rule(self) -> Colour:
        """For hairlines and grid lines."""
        return self.paper.shifted(0.24 if is_dark(self.ground) else -0.16)

    def grey(self, ratio: float) -> Colour:
        """The faintest grey that has this contrast with the slide, made from the theme's most neutral colour."""
        neutral = min(self.scheme[:4], key=lambda colour: max(colour.rgb) - min(colour.rgb))
        shades = [neutral.shifted(step / 20) for step in range(-20, 21)]
        shades.sort(key=lambda shade: contrast(shade.rgb, self.ground))
        return next((shade for shade in shades if contrast(shade.rgb, self.ground) >= ratio), shades[-1])

    @cached_property
    def backing(self) -> Colour | None:
        """The fill of a table cell that has none of its own."""
        if not self.patterned:
            return None
        return self.scheme[1] if contrast(self.scheme[1].rgb, self.ground) < 1.6 else self.paper

    def tint(self, colour: Colour) -> Colour:
        """A faint version of an accent, as a fill on which `text` stays readable."""
        return colour.shifted(-0.7 if is_dark(self.ground) else 0.88)

    def on(self, fill: Colour) -> Colour:
        """The colour for text on this fill."""
        return self.text_colour_on(fill.rgb)

    def width(self, para: Para) -> float:
        """The width that the paragraph needs so as not to wrap."""
        whole = para.indent + para.size * metrics.text_ems(para.spans, para.bold, self.stretch)
        if not para.tail or para.tail.size >= para.size:
            return whole
        tail = (Span("".join(span.text for span in para.spans)[para.tail.start :]),)
        return whole - (para.size - para.tail.size) * metrics.text_ems(tail, para.bold, self.stretch)

    def word_width(self, para: Para) -> float:
        """The width that it needs so that no word is cut."""
        return min(self.width(para), para.indent + para.size * metrics.word_ems(para.spans, para.bold, self.stretch))

    def lines(self, para: Para, width: float) -> int:
        if para.tail and self.width(para) <= width:
            return 1 + sum(span.text.count("\n") for span in para.spans)
        return metrics.count_lines(para.spans, para.bold, self.stretch, (width - para.indent) / para.size + 1e-6)

    def height(self, paras: Sequence[Para], width: float) -> float:
        """The height of the paragraphs, wrapped at this width. Insets are the caller's to take off."""
        text = sum(self.lines(para, width) * para.size * para.pitch * metrics.LINE_PITCH for para in paras)
        return text + sum(para.before for para in paras[1:])

    @cached_property
    def paper(self) -> Colour:
        """The theme's colour that is nearest to the slide's."""
        return min(self.scheme[:10], key=lambda colour: _distance(colour.rgb, self.ground))

    def text_colour_on(self, ground: Rgb) -> Colour:
        """The colour for text on any ground."""
        best = max(self.scheme[:2], key=lambda colour: contrast(colour.rgb, ground))
        # Where both would do, light text looks better on a middling colour.
        lighter_first = sorted(self.scheme[:2], key=lambda colour: is_dark(colour.rgb))
        readable = (colour for colour in lighter_first if contrast(colour.rgb, ground) >= TEXT_CONTRAST)
        return next(readable, best.readable_on(ground))


def _same_hue(colour: Rgb, other: Rgb) -> bool:
    """Whether the other is this colour, or a lighter or darker variant of it."""
    (hue, _, saturation), (other_hue, _, other_saturation) = (colorsys.rgb_to_hls(*rgb) for rgb in (colour, other))
    return abs(hue - other_hue) < 0.015 and abs(saturation - other_saturation) < 0.15


def _is_red(rgb: Rgb) -> bool:
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    return not 0.06 < hue < 0.95 and saturation > 0.35 and 0.25 < lightness < 0.78


def _distance(one: Iterable[float], other: Iterable[float]) -> float:
    return sum((a - b) ** 2 for a, b in zip(one, other, strict=True))
