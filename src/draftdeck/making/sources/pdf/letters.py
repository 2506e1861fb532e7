"""A page's letters, each with its place, its size and its font."""

import math
import re
from collections.abc import Iterable
from ctypes import CFUNCTYPE, addressof, c_double, c_float, c_int, c_uint, c_void_p, cast, create_string_buffer
from dataclasses import dataclass
from typing import NamedTuple

from pypdfium2 import PdfMatrix, PdfTextPage, raw

from draftdeck.making.sources.pdf.graphics import Graphics, Handle, Painted
from draftdeck.making.sources.pdf.page import PdfBox
from draftdeck.making.sources.symbols import in_unicode, is_symbol_font

SLANTED = 4
"""In place of a number of quarter turns."""

_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|CMBX|-W[6-9]", re.IGNORECASE)
_WATERMARK_POINTS = 20
# These are called for every letter, and take half the time with bare addresses.
_code_of = cast(raw.FPDFText_GetUnicode, CFUNCTYPE(c_uint, c_void_p, c_int))
_object_of = cast(raw.FPDFText_GetTextObject, CFUNCTYPE(c_void_p, c_void_p, c_int))
_box_of = cast(raw.FPDFText_GetLooseCharBox, CFUNCTYPE(c_int, c_void_p, c_int, c_void_p))
_is_generated = cast(raw.FPDFText_IsGenerated, CFUNCTYPE(c_int, c_void_p, c_int))


class Font(NamedTuple):
    name: str
    is_bold: bool
    is_embedded: bool
    draws_symbols: bool


@dataclass(slots=True, eq=False)
class LetterStyle:
    """What the letters of one text object share."""

    painted: Painted
    font: Font
    size: float
    mode: int
    """Whether its letters are filled, outlined or not painted."""
    turns: int
    direction: tuple[float, float]

    @property
    def is_bold(self) -> bool:
        # Japanese fonts have no bold face, so Word outlines their letters.
        return self.font.is_bold or self.mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE


@dataclass(slots=True)
class Letter:
    """Its place is given like that of a run."""

    char: str
    left: float
    right: float
    baseline: float
    size: float
    turns: int
    style: LetterStyle
    follows_space: bool
    follows_gap: bool
    """PDFium guessed a space that nobody typed."""
    is_struck: bool = False

    def box(self, width: float, height: float) -> PdfBox:
        """Where it lies on the displayed page."""
        if self.turns == SLANTED:
            across, down = self.style.direction
            x, y = self.left * across - self.baseline * down, self.left * down + self.baseline * across
            return PdfBox(x - self.size / 2, y - self.size, x + self.size / 2, y)
        own = PdfBox(self.left, self.baseline - self.size * 0.85, self.right, self.baseline + self.size * 0.15)
        return own.turned(-self.turns % 4, *((height, width) if self.turns % 2 else (width, height)))


def read_letters(text: PdfTextPage, graphics: Graphics, to_display: PdfMatrix, page: PdfBox) -> list[Letter]:
    """In the order of drawing, without spaces and without the letters of a diagonal watermark."""
    letters = _letters(range(text.count_chars()), text, graphics, to_display, page)
    if any(letter.turns for letter in letters):
        # PDFium sorts what it takes for one line from left to right, which scrambles turned text.
        letters = _letters(_as_painted(text, graphics), text, graphics, to_display, page)
    return letters


def _as_painted(text: PdfTextPage, graphics: Graphics) -> list[int]:
    handle = addressof(text.raw.contents)
    orders, order = {}, len(graphics.texts)
    for number in reversed(range(text.count_chars())):
        # A space that PDFium guessed stays before its letter.
        if not _is_generated(handle, number) and (painted := graphics.texts.get(_object_of(handle, number))):
            order = painted.order
        orders[number] = order
    return sorted(range(len(orders)), key=orders.__getitem__)


def _letters(
    numbers: Iterable[int], text: PdfTextPage, graphics: Graphics, to_display: PdfMatrix, page: PdfBox
) -> list[Letter]:
    handle, box, x, y = addressof(text.raw.contents), raw.FS_RECTF(), c_double(), c_double()
    box_address = addressof(box)
    fonts: dict[int, Font] = {}
    letters: list[Letter] = []
    follows_space = follows_gap = False
    current = style = None
    a = b = c = d = e = f = baseline = last_left = 0.0
    for number in numbers:
        code = _code_of(handle, number)
        char = chr(code) if code < 0x110000 else "\ufffd"
        if char.isspace():
            follows_space = follows_space or not _is_generated(handle, number)
            follows_gap = not follows_space
            continue
        if (address := _object_of(handle, number)) != current:
            current, last_left = address, math.inf
            style = _style(graphics.texts[address], fonts) if address in graphics.texts else None
            if style:
                a, b, c, d, e, f = to_display.multiply(_upright(style, page)).get()
        if not style:
            continue
        _box_of(handle, number, box_address)
        left, right = a * box.left + c * box.top + e, a * box.right + c * box.bottom + e
        if left > right:
            left, right = right, left
        # One object has one baseline, unless its font writes downwards.
        if left < last_left + 1 or style.turns == SLANTED:
            raw.FPDFText_GetCharOrigin(text, number, x, y)
            baseline = b * x.value + d * y.value + f
            if style.turns == SLANTED:
                left = a * x.value + c * y.value + e
                right = left + style.size * 0.6
        last_left = left
        if style.font.draws_symbols:
            char = _symbol(char, style.font.name)
        elif code == 2:
            # PDFium's mark for a hyphen at the end of a line.
            char = "-"
        letters.append(Letter(char, left, right, baseline, style.size, style.turns, style, follows_space, follows_gap))
        follows_space = follows_gap = False
    return letters


def _style(painted: Painted, fonts: dict[int, Font]) -> LetterStyle | None:
    a, b, c, d, _, _ = painted.own_matrix.get()
    font_size = c_float()
    raw.FPDFTextObj_GetFontSize(painted.handle, font_size)
    length = math.copysign(math.hypot(a, b), font_size.value)
    size = abs(font_size.value * (a * d - b * c) / length) if length else 0
    if not 1.5 < size < 10_000:
        return None
    across, down = a / length, b / length
    is_slanted = min(abs(across), abs(down)) > 0.2
    if is_slanted and (size > _WATERMARK_POINTS or _is_faint(painted)):
        return None
    turns = SLANTED if is_slanted else round(math.atan2(down, across) / (math.pi / 2)) % 4
    font = raw.FPDFTextObj_GetFont(painted.handle)
    if (address := addressof(font.contents)) not in fonts:
        fonts[address] = _font(font)
    mode = raw.FPDFTextObj_GetTextRenderMode(painted.handle)
    return LetterStyle(painted, fonts[address], round(size * 2) / 2, mode, turns, (across, down))


def _is_faint(painted: Painted) -> bool:
    *channels, alpha = painted.colour()
    return alpha < 200 or min(channels) > 140


def _font(handle: Handle) -> Font:
    buffer = create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
    name = buffer.value.decode("latin-1")
    draws_symbols = is_symbol_font(name) or "rupee" in name.lower()
    return Font(name, bool(_BOLD.search(name)), raw.FPDFFont_GetIsEmbedded(handle) == 1, draws_symbols)


def _symbol(char: str, font: str) -> str:
    if not is_symbol_font(font):
        # Fonts from before the rupee had a code draw it for the grave accent.
        return "₹" if char == "`" else char
    is_mapped = "symbol" in font.lower() and char < "\u0100" and not (char.isascii() and char.isalpha())
    return char if is_mapped else in_unicode(char, font)


def _upright(style: LetterStyle, page: PdfBox) -> PdfMatrix:
    """From the displayed page to one on which this text reads from left to right."""
    if style.turns == SLANTED:
        across, down = style.direction
        return PdfMatrix(across, -down, down, across, 0, 0)
    width, height = page.width, page.height
    turned = (1, 0, 0, 1, 0, 0), (0, -1, 1, 0, 0, width), (-1, 0, 0, -1, width, height), (0, 1, -1, 0, height, 0)
    return PdfMatrix(*turned[style.turns])
