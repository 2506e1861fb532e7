"""A page's letters, joined into runs."""

import math
import re
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from draftdeck.sources.pdf.page import Rule, Run
from draftdeck.sources.tables.cells import RAISED
from draftdeck.text import is_wide

_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|CMBX|-W[6-9]", re.IGNORECASE)
_FIGURES = re.compile(r"[\d%％)kMB円][\d$¥€£(▲△-]")


class _Letter(NamedTuple):
    """`follows_gap` where PDFium guessed a space that nobody typed."""

    number: int
    char: str
    left: float
    right: float
    baseline: float
    follows_space: bool
    follows_gap: bool


def read_runs(text: pdfium.PdfTextPage, to_display: pdfium.PdfMatrix, verticals: list[Rule]) -> list[Run]:
    groups: list[list[_Letter]] = []
    size = 0.0
    walls: list[float] = []
    for letter in _letters(text, to_display):
        if size and _continues(groups[-1], letter, size, walls):
            groups[-1].append(letter)
        elif size := _upright_size(text, letter.number, to_display):
            groups.append([letter])
            walls = [rule.at for rule in verticals if rule.start < letter.baseline - size * 0.3 < rule.end]
    runs = []
    for group in groups:
        # Asking for every letter's font would take most of the time.
        sample = [*group[:: max(1, len(group) // 6)], group[-1]]
        size = median_high(_upright_size(text, letter.number, to_display) for letter in sample) or 1
        bold = all(_is_bold(text, letter.number) for letter in sample)
        baseline = median_high(letter.baseline for letter in sample)
        runs.append(Run(_spelled(group, size), group[0].left, group[-1].right, baseline, size, bold))
    return runs


def _continues(group: list[_Letter], letter: _Letter, size: float, walls: list[float]) -> bool:
    first, last = group[0], group[-1]
    gap = letter.left - last.right
    if abs(letter.baseline - first.baseline) < size * 0.6:
        widest = 1.7 if letter.follows_space and is_wide(letter.char) else 1.1
        is_walled = gap > 1 and any(last.right - 1 <= wall <= letter.left + 1 for wall in walls)
        parts_figures = gap > size * 0.45 and not letter.follows_space and _FIGURES.fullmatch(last.char + letter.char)
        # The letters of a ligature share one box.
        return last.left - size * 0.6 < letter.left and gap < size * widest and not (is_walled or parts_figures)
    is_vertical_writing = is_wide(letter.char) and abs(letter.left - first.left) + abs(last.left - first.left) < size
    return is_vertical_writing and 0 < letter.baseline - last.baseline < size * 1.3


def _spelled(group: list[_Letter], size: float) -> str:
    pieces = [group[0].char]
    for last, letter in pairwise(group):
        has_space = letter.follows_space or (letter.follows_gap and letter.left - last.right > size * 0.1)
        if letter.follows_gap and (is_wide(letter.char) or is_wide(last.char)):
            # Typesetting opens gaps around Japanese punctuation and Latin words, and between spread-out letters.
            is_between_words = all(is_wide(each.char) and each.char.isalpha() for each in (last, letter))
            is_spread = last is group[0] or last.follows_gap
            has_space = not is_spread and letter.left - last.right > size * (0.15 if is_between_words else 0.6)
        is_raised = letter.baseline < group[0].baseline - size * 0.2
        pieces.append(" " * has_space + (letter.char.translate(RAISED) if is_raised else letter.char))
    # PDFium gives characters beyond U+FFFF in two halves.
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _letters(text: pdfium.PdfTextPage, to_display: pdfium.PdfMatrix) -> Iterator[_Letter]:
    handle, box, x, y = text.raw, raw.FS_RECTF(), c_double(), c_double()
    a, b, c, d, e, f = to_display.get()
    follows_space = follows_gap = False
    for number in range(text.count_chars()):
        char = chr(min(raw.FPDFText_GetUnicode(handle, number), 0x10FFFF))
        if char.isspace():
            follows_space |= not raw.FPDFText_IsGenerated(handle, number)
            follows_gap = not follows_space
            continue
        raw.FPDFText_GetLooseCharBox(handle, number, box)
        raw.FPDFText_GetCharOrigin(handle, number, x, y)
        left, right = sorted((a * box.left + c * box.top + e, a * box.right + c * box.bottom + e))
        # U+0002 is PDFium's mark for a hyphen at the end of a line.
        char = "-" if char in "\x02\xad" else char
        yield _Letter(number, char, left, right, b * x.value + d * y.value + f, follows_space, follows_gap)
        follows_space = follows_gap = False


def _upright_size(text: pdfium.PdfTextPage, number: int, to_display: pdfium.PdfMatrix) -> float:
    """Zero for a letter of a diagonal watermark."""
    placed = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, number, placed)
    matrix = pdfium.PdfMatrix.from_raw(placed).multiply(to_display)
    if min(abs(matrix.a), abs(matrix.b)) > 0.2 * max(abs(matrix.a), abs(matrix.b)):
        return 0
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size: float = abs(raw.FPDFText_GetFontSize(text, number)) * scale
    return round(size * 2) / 2 if math.isfinite(size) else 0


def _is_bold(text: pdfium.PdfTextPage, number: int) -> bool:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, number, name, len(name), None)
    if _BOLD.search(name.value):
        return True
    # Japanese fonts have no bold face, so Word outlines their letters.
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, number))
    return bool(mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
