"""The child process: a PDF on standard input, one JSON line for each page on standard output."""

import base64
import hashlib
import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress

import pypdfium2 as pdfium
from pypdfium2 import raw

from draftdeck import limits
from draftdeck.errors import DraftDeckError
from draftdeck.limits.pictures import Crop
from draftdeck.making.sources.pdf.forms import read_annotations, with_fields
from draftdeck.making.sources.pdf.fractions import with_fractions
from draftdeck.making.sources.pdf.graphics import Painted, joined, read_graphics
from draftdeck.making.sources.pdf.letters import read_letters
from draftdeck.making.sources.pdf.page import PageContent, PageImage, PdfBox
from draftdeck.making.sources.pdf.runs import read_runs
from draftdeck.making.sources.pdf.strikes import mark_struck
from draftdeck.making.sources.pdf.visibility import visible
from draftdeck.messages import Notice, stored

_NAME = ""
"""The parent knows the file's name, and puts it in."""
_PICTURE_POINTS = 40
_PICTURE_PIXELS = 2_400
_GARBLED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uefff\ufffd]")


def main() -> None:
    _cap_resources()
    try:
        for page in _pages(sys.stdin.buffer.read()):
            print(json.dumps(page))
    except MemoryError:
        print(json.dumps(stored(str(limits.too_complex(_NAME)))))
    except DraftDeckError as error:
        print(json.dumps(stored(str(error))))


def _cap_resources() -> None:
    if sys.platform == "win32":
        return
    import resource

    caps = {resource.RLIMIT_CPU: limits.MAX_READ_SECONDS, resource.RLIMIT_DATA: limits.MAX_PDF_MEMORY_BYTES}
    for kind, cap in (caps | {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: limits.MAX_UNPACKED_BYTES}).items():
        # It fails only where a lower limit is set already.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (cap, cap))


def _pages(data: bytes) -> Iterator[PageContent]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError:
        if raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DraftDeckError(
                Notice("{file} is encrypted. Remove its password and save it again.", file=_NAME)
            ) from None
        raise
    limits.check_count(len(document), limits.MAX_PAGES, Notice("pages"), _NAME)
    document.init_forms()
    pictures: dict[bytes, str] = {}
    characters = runs = 0
    for page in document:
        letters = page.get_textpage()
        characters += letters.count_chars()
        limits.check_count(characters, limits.MAX_CHARACTERS, Notice("characters"), _NAME)
        drawn = _page(page, letters, pictures)
        runs += len(drawn.runs)
        limits.check_count(runs, limits.MAX_CELLS, Notice("lines and table cells"), _NAME)
        yield drawn
        page.close()


def _page(page: pdfium.PdfPage, text: pdfium.PdfTextPage, pictures: dict[bytes, str]) -> PageContent:
    sheet = PdfBox(0, 0, *page.get_size())
    to_display = _display_matrix(page)
    graphics = read_graphics(page, to_display)
    annotations = read_annotations(page, to_display)
    images, is_scan = [], False
    for picture in graphics.pictures:
        box = picture.box
        fills_page = box.width * box.height > 0.75 * sheet.width * sheet.height
        is_scan |= fills_page
        left, top, right, bottom = picture.clipped(box)
        shown = PdfBox(max(left, 0), max(top, 0), min(right, sheet.right), min(bottom, sheet.bottom))
        if not fills_page and min(shown.width, shown.height) >= _PICTURE_POINTS:
            image = pdfium.PdfObject(picture.handle, page=page, pdf=page.pdf)
            images.append(PageImage(shown.top, _picture(image, _crop(picture, shown), pictures)))
    letters = visible(read_letters(text, graphics, to_display, sheet), graphics, page)
    mark_struck(letters, graphics, annotations.struck_out, sheet)
    letters = with_fractions(letters, graphics)
    drawn = PageContent(sheet.width, sheet.height, [], joined(graphics.horizontals), joined(graphics.verticals), images)
    runs = with_fields(read_runs(letters, drawn), annotations.fields, graphics.shapes)
    words = "".join(run.text for run in runs)
    # A scanner may stamp a date on a page that has no other text.
    if len(_GARBLED.findall(words)) * 4 > len(words) or (is_scan and not re.search(r"[^\W\d]{2}", words)):
        return PageContent(sheet.width, sheet.height, [], [], [], [], is_unreadable=True)
    return drawn._replace(runs=runs, has_comments=annotations.has_comments)


def _display_matrix(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    left, bottom, right, top = page.get_bbox()
    turns = {0: (1, 0, 0, -1, -left, top), 90: (0, 1, 1, 0, -bottom, -left)}
    turns |= {180: (-1, 0, 0, 1, right, -bottom), 270: (0, -1, -1, 0, top, right)}
    return pdfium.PdfMatrix(*turns[page.get_rotation()])


def _crop(picture: Painted, shown: PdfBox) -> Crop:
    """PDFium draws a picture as it stands in its form, which may be turned or mirrored on the page."""
    box, matrix = picture.box, picture.matrix
    across = (shown.left - box.left) / box.width, (box.right - shown.right) / box.width
    down = (shown.top - box.top) / box.height, (box.bottom - shown.bottom) / box.height
    is_turned = abs(matrix.b) > abs(matrix.a)
    along_x, along_y = (down, across) if is_turned else (across, down)
    left, right = along_x if (matrix.b if is_turned else matrix.a) > 0 else along_x[::-1]
    bottom, top = along_y if (matrix.c if is_turned else matrix.d) > 0 else along_y[::-1]
    return Crop(round(left, 4), round(top, 4), round(right, 4), round(bottom, 4))


def _picture(image: pdfium.PdfImage, crop: Crop, known: dict[bytes, str]) -> str:
    """Empty where it cannot be read. A logo on every page is decoded once."""
    width, height = image.get_px_size()
    key = hashlib.sha256(image.get_data()).digest() + repr(crop).encode()
    if key not in known:
        known[key] = ""
        with suppress(pdfium.PdfiumError):
            if width * height <= limits.MAX_IMAGE_PIXELS:
                # Rendering applies the mask and the colour space, which the stored bytes lack.
                picture = image.get_bitmap(render=True).to_pil()
                picture = crop.of(picture) if crop.cuts else picture
                picture.thumbnail((_PICTURE_PIXELS, _PICTURE_PIXELS))
                is_opaque = "A" not in picture.mode or not picture.getchannel("A").histogram()[0]
                if "DCTDecode" in image.get_filters() and is_opaque:
                    picture.convert("RGB").save(saved := io.BytesIO(), "JPEG", quality=90)
                else:
                    picture.convert("RGBA").save(saved := io.BytesIO(), "PNG")
                known[key] = base64.b64encode(saved.getvalue()).decode()
    return known[key]


if __name__ == "__main__":
    main()
