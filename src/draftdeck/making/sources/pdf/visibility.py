"""Leaves out the letters that nobody sees: unpainted, off the page, covered, or in the colour of their ground."""

from collections import defaultdict
from ctypes import c_ulong, c_ushort

from pypdfium2 import PdfPage, raw

from draftdeck.making.sources.pdf.graphics import Backdrop, Graphics, Handle
from draftdeck.making.sources.pdf.letters import Letter, LetterStyle
from draftdeck.making.sources.pdf.page import PdfBox
from draftdeck.making.sources.unseen import SAME_SHADE

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_STRIP_POINTS = 20
_RENDERED_PIXELS = 1_600


def visible(letters: list[Letter], graphics: Graphics, page: PdfPage) -> list[Letter]:
    """The text that OCR lays over or under a scan is never seen, and stays."""
    sheet = PdfBox(0, 0, *page.get_size())
    strips = _by_height(graphics.areas, sheet)
    styles = {letter.style for letter in letters}
    unpainted = {style for style in styles if _is_unpainted(style)}
    suspects = {style for style in styles - unpainted if _may_be_hidden(style, strips, sheet)}
    if not unpainted and not suspects:
        return letters
    pictured = sum(area.box.width * area.box.height for area in graphics.areas if area.is_picture)
    unseen = sum(letter.style in unpainted or letter.style in suspects for letter in letters)
    if pictured > sheet.width * sheet.height / 2 and unseen > len(letters) * 0.7:
        return letters
    hidden = _without_effect([letter for letter in letters if letter.style in suspects], page) if suspects else set()
    kept = []
    follows_space = False
    for letter in letters:
        if letter.style in unpainted or id(letter) in hidden:
            follows_space |= letter.follows_space
        else:
            letter.follows_space |= follows_space
            follows_space = False
            kept.append(letter)
    return kept


def _by_height(areas: list[Backdrop], sheet: PdfBox) -> dict[int, list[Backdrop]]:
    strips = defaultdict(list)
    step = _strip_height(sheet)
    for area in areas:
        for strip in range(int(max(area.box.top, 0) // step), int(min(area.box.bottom, sheet.bottom) // step) + 1):
            strips[strip].append(area)
    return strips


def _strip_height(sheet: PdfBox) -> float:
    return max(_STRIP_POINTS, sheet.height / 100)


def _is_unpainted(style: LetterStyle) -> bool:
    return style.mode in _UNPAINTED or (style.mode == raw.FPDF_TEXTRENDERMODE_FILL and not style.painted.colour()[3])


def _may_be_hidden(style: LetterStyle, strips: dict[int, list[Backdrop]], sheet: PdfBox) -> bool:
    text = style.painted
    box = text.box
    x, y = box.centre
    shown = text.clipped(box)
    if not sheet.holds(x, y) or min(shown.width, shown.height) < 0 or _is_in_layer(text.handle):
        return True
    ground: tuple[int, ...] | None = (255, 255, 255)
    for area in strips.get(int(y // _strip_height(sheet)), ()):
        if area.order < text.order:
            ground = area.colour if area.box.holds(x, y) else ground
        # A picture may be transparent, which only rendering shows, and that needs the font.
        elif area.colour or (area.is_picture and style.font.is_embedded):
            overlap = min(box.right, area.box.right) - max(box.left, area.box.left)
            if area.box.top < y < area.box.bottom and overlap > min(style.size, box.width) * 0.4:
                return True
    if ground is None:
        return False
    return all(abs(ink - paper) <= SAME_SHADE for ink, paper in zip(text.colour()[:3], ground, strict=False))


def _is_in_layer(handle: Handle) -> bool:
    """Whether it is optional content, which may be switched off."""
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        name = (c_ushort * 3)()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(handle, index), name, 6, c_ulong())
        if list(name) == [*b"OC\0"]:
            return True
    return False


def _without_effect(letters: list[Letter], page: PdfPage) -> set[int]:
    """The ids of the letters at whose place the page looks the same without their text."""
    from PIL import ImageChops

    width, height = page.get_size()
    scale = _RENDERED_PIXELS / max(width, height)
    before = page.render(scale, draw_annots=False, may_draw_forms=False).to_pil()
    for style in {letter.style for letter in letters}:
        raw.FPDFPageObj_SetIsActive(style.painted.handle, False)
    after = page.render(scale, draw_annots=False, may_draw_forms=False).to_pil()
    changed = ImageChops.difference(before.convert("RGB"), after.convert("RGB"))
    changed = changed.point(lambda step: 255 if step > SAME_SHADE else 0)
    hidden = set()
    for letter in letters:
        box = letter.box(width, height)
        # A neighbour's ink may reach a little way into the box.
        inset = box.width * 0.2
        left, top, right, bottom = (edge * scale for edge in (box.left + inset, box.top, box.right - inset, box.bottom))
        if (
            not PdfBox(0, 0, width, height).holds(*box.centre)
            or not changed.crop((left, top, right + 1, bottom + 1)).getbbox()
        ):
            hidden.add(id(letter))
    return hidden
