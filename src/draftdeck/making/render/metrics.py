"""Widths of text in ems and where it wraps, from tables: no font needs to be installed."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from draftdeck.deck import Span

LINE_PITCH = 1.2
CODE_EM = 0.61
UNKNOWN_STRETCH = 1.06
_ARIAL_STRETCH = 1.01

# Advances of the printable ASCII characters in thousandths of an em, as Arial and Helvetica have them.
_REGULAR = """
278 278 355 556 556 889 667 191 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556 278 278
584 584 584 556 1015 667 667 722 722 667 611 778 722 278 500 667 556 833 722 778 667 778 722 667 611 722 667 944
667 667 611 278 278 278 469 556 333 556 556 500 556 556 278 556 556 222 222 500 222 833 556 556 556 556 333 500
278 556 500 722 500 500 500 334 260 334 584"""
_BOLD = """
278 333 474 556 556 889 722 238 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556 333 333
584 584 584 611 975 722 722 722 722 667 611 778 722 278 556 722 611 833 722 778 667 778 722 667 611 722 667 944
667 667 611 333 278 333 584 556 333 556 611 556 611 556 333 611 611 278 278 556 278 889 611 611 611 611 389 556
333 611 556 778 556 556 500 389 280 389 584"""
_ASCII = {
    bold: {chr(32 + index): int(advance) / 1000 for index, advance in enumerate(table.split())}
    for bold, table in ((False, _REGULAR), (True, _BOLD))
}

# How wide a family runs beside Arial. None is put far below it, since a viewer may substitute its own font.
_STRETCH = (
    (r"calibri|carlito|times", 0.96),
    (r"mono|courier|consolas|black|biz udp", 1.22),
    (r"verdana|dejavu|montserrat|meiryo$|メイリオ|lucida|bookman|poppins", 1.16),
    (r"century|open sans|yu gothic|游|hiragino|ヒラギノ|noto", 1.1),
    (r"arial|helvetica|liberation|roboto", _ARIAL_STRETCH),
)
# LibreOffice sets Japanese and Latin text this far apart.
_SCRIPT_GAP = 0.25
_NEVER_FIRST = frozenset("、。，．・：；？！‼ー～〜）］｝」』】〕〉》’”％℃々ゝゞヽヾ…‥,.:;?!)]}%")
_NEVER_FIRST |= frozenset("ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ")
_NEVER_LAST = frozenset("（［｛「『【〔〈《‘“￥＄([{$¥＋")
# A line that Japanese characters would fill exactly loses its last one to a viewer's rounding.
_ROUNDING = 0.02
_MORE_THAN_A_SLIDE = 10_000
_TOKEN = re.compile(r"[!-~]{1,40}|.", re.DOTALL)

type Word = tuple[float, float]
"""What stays together on a line: its width, and that of the space after it."""


def stretch_of(family: str) -> float:
    """The width of a font's Latin letters beside Arial's."""
    return next(
        (stretch for pattern, stretch in _STRETCH if re.search(pattern, family, re.IGNORECASE)), UNKNOWN_STRETCH
    )


def is_arial(stretch: float) -> bool:
    """Whether this is the stretch of the fonts whose widths the tables give."""
    return stretch == _ARIAL_STRETCH


def may_break(before: str, after: str) -> bool:
    """Whether Japanese line breaking allows a new line between these two characters."""
    return before not in _NEVER_LAST and after not in _NEVER_FIRST


@lru_cache(maxsize=8192)
def _advance(token: str, bold: bool) -> tuple[float, bool]:
    """The width of a character or of a run of ASCII ones, and whether it is a wide character."""
    if len(token) > 1:
        return sum(map(_ASCII[bold].__getitem__, token)), False
    if known := _ASCII[bold].get(unicodedata.normalize("NFD", token)[0]):
        return known, False
    category = unicodedata.category(token)
    if category in ("Mn", "Me", "Cf"):
        return 0.0, False
    if unicodedata.east_asian_width(token) in "WF" or category in ("So", "Sm", "No", "Nl"):
        return (1.3 if category == "So" and token > "\uffff" else 1.0), True
    if token in "—―…‥※‰":
        return 1.0, False
    return (0.8 if category == "Lu" else 0.66 if bold else 0.62), False


@lru_cache(maxsize=512)
def _words(spans: tuple[Span, ...], bold: bool, stretch: float) -> tuple[tuple[Word, ...], ...]:
    """The words of each line that the text itself ends."""
    lines: list[list[Word]] = [[]]
    width = space = 0.0
    before, was_wide = "", False
    for span in spans:
        heavy = bold or span.bold
        for token in _TOKEN.findall(span.text):
            if token == "\n":
                lines[-1].append((width, 0))
                lines.append([])
                width, space, before = 0.0, 0.0, ""
                continue
            advance, wide = _advance(token, heavy)
            if not wide:
                advance = CODE_EM * len(token) if span.code else advance * stretch
            if token in (" ", "\t"):
                space += advance if token == " " else 4
                continue
            gap = _SCRIPT_GAP if before and wide != was_wide else 0
            if space or (before and (wide or was_wide) and may_break(before[-1], token[0])):
                lines[-1].append((width, space + gap))
                width, space, gap = 0.0, 0.0, 0
            width += advance + gap
            before, was_wide = token, wide
    lines[-1].append((width, 0))
    return tuple(map(tuple, lines))


@lru_cache(maxsize=8192)
def text_ems(spans: tuple[Span, ...], bold: bool, stretch: float) -> float:
    """The width of the text if nothing wraps."""
    return max(sum(width + space for width, space in line) for line in _words(spans, bold, stretch))


def word_ems(spans: tuple[Span, ...], bold: bool, stretch: float) -> float:
    """The width of the longest word: anything narrower breaks it."""
    return max(width for line in _words(spans, bold, stretch) for width, _ in line)


def count_lines(spans: tuple[Span, ...], bold: bool, stretch: float, ems: float) -> int:
    if (length := sum(len(span.text) for span in spans)) > _MORE_THAN_A_SLIDE:
        # Measuring all that remains of a huge text again for every page would take quadratic time.
        return math.ceil(length / max(ems, 1.0))
    if text_ems(spans, bold, stretch) <= ems:
        return 1 + sum(span.text.count("\n") for span in spans)
    return sum(_wrap(line, max(ems, 1.0)) for line in _words(spans, bold, stretch))


def _wrap(words: Sequence[Word], ems: float) -> int:
    lines, used = 1, 0.0
    for width, space in words:
        if used and used + width > ems - _ROUNDING:
            lines, used = lines + 1, 0.0
        if width > ems:
            # A word longer than the line is cut between letters, which wastes up to one of them on each.
            filled = max(ems - 1, ems / 2)
            extra = math.ceil((width - ems) / filled)
            lines, width = lines + extra, width - extra * filled
        used += width + space
    return lines
