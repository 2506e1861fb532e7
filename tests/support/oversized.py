"""Small files that would take a careless reader's whole memory or time."""

import struct
import zipfile
import zlib

import openpyxl

from draftdeck import limits
from tests.support.documents import picture, repacked, report_docx, report_pptx, saved

WORD = b'<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>%s</w:body></w:document>'
SHEET = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>%s</sheetData>%s</worksheet>'
ENTITIES = b'<!DOCTYPE d [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;&a;&a;&a;&a;">]>'


def word_with(body, prolog=b""):
    return repacked(report_docx(), {"word/document.xml": prolog + WORD % body})


def sheet_with(rows, after=b""):
    return repacked(saved(openpyxl.Workbook().save), {"xl/worksheets/sheet1.xml": SHEET % (rows, after)})


def raw_pdf(stream=b"", pages=1, filters=b""):
    """Every page shows the same content stream. PDFium rebuilds the missing cross-reference table."""
    kids = b" ".join(b"%d 0 R" % (4 + page) for page in range(pages))
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, kids),
        b"<</Length %d%s>>stream\n%s\nendstream" % (len(stream), filters, stream),
        *[b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 3 0 R%s>>" % font] * pages,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 9000, 9000, 8, 2, 0, 0, 0)
    return picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]


def _zip_bomb():
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("word/document.xml", b" " * 1000)
            archive.filelist[0].file_size = 4_000_000_000

    return saved(write)


def _stream_bomb():
    """Two gigabytes of spaces, as one deflated megabyte over and over."""
    packer = zlib.compressobj()
    first, again = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return raw_pdf(first + again * 2000, filters=b"/Filter/FlateDecode")


def _diagonal():
    name = openpyxl.utils.get_column_letter
    return sheet_with("".join(f'<row r="{n}"><c r="{name(n)}{n}"><v>1</v></c></row>' for n in range(1, 9000)).encode())


def _one_long_text_everywhere():
    cell = b'<row><c t="inlineStr"><is><t>%s</t></is></c><c><v>1</v></c></row>' % (b"word " * 200_000)
    rows = b'<row><c r="B1"><v>1</v></c></row>' * 5000
    return sheet_with(cell + rows, b'<mergeCells><mergeCell ref="A1:A5000"/></mergeCells>')


def _many_slides():
    entry = b'<p:sldId id="256" r:id="rId7"/>' * limits.MAX_SLIDES
    return repacked(
        report_pptx(), {"ppt/presentation.xml": lambda xml: xml.replace(b"<p:sldIdLst>", b"<p:sldIdLst>" + entry)}
    )


OVERSIZED = {
    "large.pdf": (lambda: bytes(limits.MAX_FILE_BYTES + 1), "larger than 100 MB"),
    "large.txt": (lambda: b"a" * (limits.MAX_TEXT_BYTES + 1), "larger than 10 MB"),
    "zip-bomb.docx": (_zip_bomb, "unpacked, is larger than 400 MB"),
    "elements.docx": (lambda: word_with(b"<w:p/>" * limits.MAX_ELEMENTS), "3,000,000 elements"),
    "entities.docx": (lambda: word_with(b"<w:p><w:r><w:t>&b;</w:t></w:r></w:p>", ENTITIES), "XML entities"),
    "nested.docx": (lambda: word_with(b"<w:sdt>" * 150 + b"</w:sdt>" * 150), "100 levels of nesting"),
    "very-nested.docx": (lambda: word_with(b"<w:sdt>" * 9000 + b"</w:sdt>" * 9000), "100 levels of nesting"),
    "sparse.xlsx": (_diagonal, "500,000 table cells"),
    "slides.pptx": (_many_slides, "2,000 slides"),
    "pages.pdf": (lambda: raw_pdf(pages=limits.MAX_PAGES + 1), "2,000 pages"),
    "stream-bomb.pdf": (_stream_bomb, "more time or memory"),
    "cells.csv": (lambda: b"1,2,3,4,5,6\n" * 200_000, "500,000 table cells"),
    "ragged.csv": (lambda: b"a;" * 5000 + b"\n1;2" * 5000, "500,000 table cells"),
    "spans.html": (lambda: b"<table>" + b"<tr><td>a<td colspan=1000 rowspan=1000>b" * 2000, "500,000 table cells"),
    "attributes.html": (lambda: b"<p %s>" % b" ".join(b'a%d=">"' % n for n in range(200_000)), "5,000 attributes"),
    "nested.html": (lambda: b"<div>" * 100_000 + b"deep", "100 levels of nesting"),
    "nested.md": (lambda: b">" * 100_000 + b" deep", "100 levels of nesting"),
    "lines.txt": (lambda: b"a\n" * 4_000_000, "250,000 lines"),
    "paragraphs.html": (lambda: b"<hr>a" * 101_000, "100,000 paragraphs"),
    "repeated.xlsx": (_one_long_text_everywhere, "10,000,000 characters"),
}
"""By file name: a builder, and the words in which its refusal must name the cause."""
