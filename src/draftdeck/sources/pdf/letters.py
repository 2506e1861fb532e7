"""A page's letters, joined into runs."""

import math
import re
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer

import pypdfium2 as pdfium
from pypdfium2 import raw

from draftdeck.sources.pdf.page import Rule, Run
from draftdeck.sources.tables.cells import RAISED
from draftdeck.text import is_wide

_GAP_EMS = 1.1
_BOLD = re.compile(rb"bold|black|heavy|demi|CMBX|-W[6-9]", re.IGNORECASE)


def read_runs(letters: pdfium.PdfTextPage, to_display: pdfium.PdfMatrix, verticals: list[Rule]) -> list[Run]:
    runs: list[Run] = []
    text: list[str] = []
    start = right = baseline = size = 0.0
    bold = False
    walls: list[float] = []

    def finish(last: int) -> None:
        if text:
            # PDFium gives characters beyond U+FFFF in two halves.
            whole = "".join(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            runs.append(Run(whole, start, right, baseline, size, bold and _is_bold(letters, last)))
            text.clear()

    previous = 0
    for index, char, after_space, x0, x1, y in _letters(letters, to_display):
        gap, drop = x0 - right, y - baseline
        is_beside = abs(drop) < size * 0.6 and -size < gap < size * (_GAP_EMS + 0.6 * after_space * is_wide(char))
        if text and is_beside and not (gap > 1 and any(right - 1 <= wall <= x0 + 1 for wall in walls)):
            # Spacing is set between Japanese and Latin letters, where nobody typed a space.
            is_typed = after_space and not (
                gap < size * 0.4 and (is_wide(char) or is_wide(text[-1][-1])) and after_space < 2
            )
            text.append(" " * is_typed + (char.translate(RAISED) if drop < -size * 0.2 else char))
        elif (
            text
            and is_wide(char)
            and abs(x0 - start) < size * 0.7
            and 0 < drop < size * 1.1
            and right - start < size * 1.8
        ):
            # Vertical writing.
            text.append(char)
            baseline = y
        else:
            finish(previous)
            if not (size := _upright_size(letters, index, to_display)):
                continue
            text.append(char)
            start, baseline, bold = x0, y, _is_bold(letters, index)
            walls = [rule.at for rule in verticals if rule.start < y - size * 0.3 < rule.end]
        right, previous = x1, index
    finish(previous)
    return runs


def _letters(
    letters: pdfium.PdfTextPage, to_display: pdfium.PdfMatrix
) -> Iterator[tuple[int, str, int, float, float, float]]:
    """Index, character, the space before it (1 if PDFium guessed it, 2 if typed), left, right and baseline."""
    handle, box, x, y = letters.raw, raw.FS_RECTF(), c_double(), c_double()
    a, b, c, d, e, f = to_display.get()
    space = 0
    for index in range(letters.count_chars()):
        char = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if char.isspace():
            space = max(space, 2 - raw.FPDFText_IsGenerated(handle, index))
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        one, other = a * box.left + c * box.top + e, a * box.right + c * box.bottom + e
        # U+0002 is PDFium's mark for a hyphen at the end of a line.
        yield (
            index,
            "-" if char in "\x02\xad" else char,
            space,
            min(one, other),
            max(one, other),
            b * x.value + d * y.value + f,
        )
        space = 0


def _upright_size(letters: pdfium.PdfTextPage, index: int, to_display: pdfium.PdfMatrix) -> float:
    """Zero for a letter of a diagonal watermark."""
    placed = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(letters, index, placed)
    matrix = pdfium.PdfMatrix.from_raw(placed).multiply(to_display)
    if min(abs(matrix.a), abs(matrix.b)) > 0.2 * max(abs(matrix.a), abs(matrix.b)):
        return 0
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size: float = abs(raw.FPDFText_GetFontSize(letters, index)) * scale
    return round(size * 2) / 2 if math.isfinite(size) else 0


def _is_bold(letters: pdfium.PdfTextPage, index: int) -> bool:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(letters, index, name, len(name), None)
    if _BOLD.search(name.value):
        return True
    # Japanese fonts have no bold face, so Word outlines their letters.
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(letters, index))
    return bool(mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
