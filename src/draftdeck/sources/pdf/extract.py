"""The child process: a PDF on standard input, one JSON line for each page on standard output."""

import base64
import hashlib
import io
import json
import math
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_float
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from draftdeck import limits
from draftdeck.errors import DraftDeckError
from draftdeck.sources.pdf.letters import read_runs
from draftdeck.sources.pdf.page import Image, Page, Rule

_NAME = "{}"
_MOST_RULES = 4_000
_MOST_SEGMENTS = 1_000
_JOIN_POINTS = 2.0
_PICTURE_POINTS = 40
_PICTURE_PIXELS = 2_400
_GARBLED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uefff\ufffd]")


def main() -> None:
    _cap_resources()
    try:
        for page in _pages(sys.stdin.buffer.read()):
            print(json.dumps(page))
    except MemoryError:
        print(json.dumps(str(limits.too_complex(_NAME))))
    except DraftDeckError as error:
        print(json.dumps(str(error)))


def _cap_resources() -> None:
    if sys.platform == "win32":
        return
    import resource

    caps = {resource.RLIMIT_CPU: limits.MAX_READ_SECONDS, resource.RLIMIT_DATA: limits.MAX_PDF_MEMORY_BYTES}
    for kind, cap in (caps | {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: limits.MAX_UNPACKED_BYTES}).items():
        # It fails only where a lower limit is set already.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (cap, cap))


def _pages(data: bytes) -> Iterator[Page]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError:
        if raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DraftDeckError(f"{_NAME} is encrypted. Remove its password and save it again.") from None
        raise
    limits.check_count(len(document), limits.MAX_PAGES, "pages", _NAME)
    pictures: dict[bytes, str] = {}
    characters = runs = 0
    for page in document:
        letters = page.get_textpage()
        characters += letters.count_chars()
        limits.check_count(characters, limits.MAX_CHARACTERS, "characters", _NAME)
        drawn = _page(page, letters, pictures)
        runs += len(drawn.runs)
        limits.check_count(runs, limits.MAX_CELLS, "lines and table cells", _NAME)
        yield drawn
        page.close()


def _page(page: pdfium.PdfPage, letters: pdfium.PdfTextPage, pictures: dict[bytes, str]) -> Page:
    width, height = page.get_size()
    to_display = _display_matrix(page)
    lines: tuple[list[Rule], list[Rule]] = ([], [])
    images, is_scan = [], False
    matrices = [to_display]
    for drawn in page.get_objects(filter=(raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)):
        matrix = drawn.get_matrix().multiply(matrices[drawn.level])
        if drawn.type == raw.FPDF_PAGEOBJ_FORM:
            matrices[drawn.level + 1 :] = [matrix]
        elif drawn.type == raw.FPDF_PAGEOBJ_PATH:
            if len(lines[0]) + len(lines[1]) < _MOST_RULES:
                _add_lines(drawn, matrix, *lines)
        else:
            left, top, right, bottom = matrix.on_rect(0, 0, 1, 1)
            fills_page = (right - left) * (bottom - top) > 0.75 * width * height
            is_scan |= fills_page
            if not fills_page and min(right - left, bottom - top) >= _PICTURE_POINTS:
                images.append(Image(top, _picture(drawn, pictures)))
    horizontals, verticals = map(_joined, lines)
    runs = read_runs(letters, to_display, verticals)
    text = "".join(run.text for run in runs)
    # A scanner may stamp a date on a page that has no other text.
    if len(_GARBLED.findall(text)) * 4 > len(text) or (is_scan and not re.search(r"[^\W\d]{2}", text)):
        return Page(height, [], [], [], [], True)
    return Page(height, runs, horizontals, verticals, images, False)


def _display_matrix(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    left, bottom, right, top = page.get_bbox()
    turns = {0: (1, 0, 0, -1, -left, top), 90: (0, 1, 1, 0, -bottom, -left)}
    turns |= {180: (-1, 0, 0, 1, right, -bottom), 270: (0, -1, -1, 0, top, right)}
    return pdfium.PdfMatrix(*turns[page.get_rotation()])


def _add_lines(
    path: pdfium.PdfObject, matrix: pdfium.PdfMatrix, horizontals: list[Rule], verticals: list[Rule]
) -> None:
    """Stroked edges and thin filled boxes. The edges of shading are not rules: Word shades line by line."""
    x, y, stroked = c_float(), c_float(), raw.FPDF_BOOL()
    raw.FPDFPath_GetDrawMode(path, raw.FPDF_BOOL(), stroked)
    figures: list[list[tuple[float, float]]] = [[]]
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            figures.append([])
        figures[-1].append(matrix.on_point(x.value, y.value))
    for points in filter(None, figures):
        if stroked.value or _is_thin(points):
            for (x0, y0), (x1, y1) in pairwise(points):
                if abs(y0 - y1) < 1 and abs(x0 - x1) > 3:
                    horizontals.append(Rule(y0, min(x0, x1), max(x0, x1)))
                elif abs(x0 - x1) < 1 and abs(y0 - y1) > 3:
                    verticals.append(Rule(x0, min(y0, y1), max(y0, y1)))


def _is_thin(points: list[tuple[float, float]]) -> bool:
    """Whether a filled shape is a line. Some programs draw two sides of a cell as one shape, like an L."""
    edges = list(pairwise([*points, points[0]]))
    area = abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges)) / 2
    return area < 1.5 * sum(math.dist(*edge) for edge in edges)


def _joined(pieces: list[Rule]) -> list[Rule]:
    """Borders are drawn cell by cell, and a thick one has two edges."""
    aligned, at = [], -1e9
    for piece in sorted(pieces):
        at = at if piece.at - at <= _JOIN_POINTS else piece.at
        aligned.append(piece._replace(at=at))
    rules: list[Rule] = []
    for piece in sorted(aligned):
        if rules and rules[-1].at == piece.at and piece.start <= rules[-1].end + 2 * _JOIN_POINTS:
            rules[-1] = rules[-1]._replace(end=max(rules[-1].end, piece.end))
        else:
            rules.append(piece)
    return rules


def _picture(image: pdfium.PdfImage, known: dict[bytes, str]) -> str:
    """Empty where it cannot be read. A logo on every page is decoded once."""
    width, height = image.get_px_size()
    key = hashlib.sha256(image.get_data()).digest()
    if key not in known:
        known[key] = ""
        with suppress(pdfium.PdfiumError):
            if width * height <= limits.MAX_IMAGE_PIXELS:
                # Rendering applies the mask and the colour space, which the stored bytes lack.
                picture = image.get_bitmap(render=True).to_pil()
                picture.thumbnail((_PICTURE_PIXELS, _PICTURE_PIXELS))
                is_opaque = "A" not in picture.mode or picture.getchannel("A").getextrema()[0] > 0
                if "DCTDecode" in image.get_filters() and is_opaque:
                    picture.convert("RGB").save(saved := io.BytesIO(), "JPEG", quality=90)
                else:
                    picture.convert("RGBA").save(saved := io.BytesIO(), "PNG")
                known[key] = base64.b64encode(saved.getvalue()).decode()
    return known[key]


if __name__ == "__main__":
    main()
