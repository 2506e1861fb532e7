"""The stated limits on input, and the guards that check an archive or a picture before anything unpacks it."""

import io
import re
import struct
import zipfile
import zlib
from dataclasses import dataclass

from draftdeck.errors import DraftDeckError

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 100 * MEGABYTE
MAX_TEXT_BYTES = 10 * MEGABYTE
"""For a text, Markdown or JSON file."""
MAX_CSV_BYTES = 40 * MEGABYTE
MAX_CHARACTERS = 10_000_000
FREE_CELL_CHARACTERS = 16
"""So many for each table cell do not count towards `MAX_CHARACTERS`."""
MAX_UNPACKED_BYTES = 400 * MEGABYTE
MAX_XML_BYTES = 100 * MEGABYTE
MAX_ELEMENTS = 3_000_000
"""XML or HTML elements and attributes in one file. A parsed tree's memory follows these, not the bytes."""
MAX_SHEET_ELEMENTS = 16_000_000
"""The same for a workbook's sheets and strings, which are read a row at a time."""
MAX_TAG_ATTRIBUTES = 5_000
MAX_ARCHIVE_MEMBERS = 20_000
MAX_PAGES = 2_000
MAX_LINES = 250_000
MAX_PARAGRAPHS = 100_000
MAX_CELLS = 500_000
MAX_SHEET_CELLS = 2_500_000
"""For a workbook or a CSV file with at most `MAX_RECORDS` rows."""
MAX_RECORDS = 150_000
MAX_NESTING = 100
MAX_SLIDES = 2_000
MAX_IMAGE_PIXELS = 64_000_000
MAX_READ_SECONDS = 60
"""Processor time for reading one source, whatever makes it slow."""
MAX_PDF_MEMORY_BYTES = 768 * MEGABYTE

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, NotImplementedError)
"""What `zipfile` raises on a damaged archive."""

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_XML_START = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_SHEET = re.compile(r"xl/(?:worksheets/[^/]*|sharedStrings)\.xml", re.IGNORECASE)
_DRAWN_FORMATS = {
    "EMF": re.compile(rb"\x01\0\0\0.{36} EMF", re.DOTALL),
    "WMF": re.compile(rb"\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0"),
    "SVG": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=<).{0,1000}?<svg", re.DOTALL),
    "EMZ or WMZ": re.compile(rb"\x1f\x8b"),
}
_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")


@dataclass(frozen=True)
class CheckedImage:
    """A picture that PowerPoint can show. `suffix` is `.png`, `.jpg` or `.gif`."""

    data: bytes
    suffix: str
    width: int
    height: int


def check_count(count: int, limit: int, what: str, name: str) -> None:
    """Refuses a file that has more than `limit` of something: `what` is a plural such as "pages"."""
    if count > limit:
        raise too_many(limit, what, name)


def check_size(size: int, name: str, limit: int = MAX_FILE_BYTES) -> None:
    """Refuses a file of more than `limit` bytes. Call it before reading the file, where the size is known."""
    if size > limit:
        raise DraftDeckError(
            f"{name} is larger than {limit // MEGABYTE} MB, which is the limit. Split it or shorten it."
        )


def count_elements(xml: bytes) -> int:
    """At least as many as the XML has elements and attributes."""
    return xml.count(b"<") - xml.count(b"</") + xml.count(b"=")


def checked_zip(data: bytes, name: str, *, streams_sheets: bool = False) -> zipfile.ZipFile:
    """An Office file as an archive that is whole, within the limits and free of XML entities.

    A caller that `streams_sheets` gets `MAX_SHEET_ELEMENTS` for them, and must itself limit what it holds at once.
    """
    check_size(len(data), name)
    if data.startswith(OLE_SIGNATURE):
        raise DraftDeckError(_ole_refusal(data, name))
    # Counted before `zipfile` makes an object for each.
    check_count(data.count(b"PK\x01\x02"), MAX_ARCHIVE_MEMBERS, "parts", name)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_members(archive, name, streams_sheets)
    except ZIP_ERRORS:
        raise damaged(name) from None
    return archive


def checked_image(data: bytes, name: str) -> CheckedImage:
    """A whole picture within the pixel limit, upright, and converted to PNG if PowerPoint needs that."""
    from PIL import Image, ImageOps

    check_size(len(data), name)
    if drawn := next((kind for kind, start in _DRAWN_FORMATS.items() if start.match(data)), None):
        raise DraftDeckError(f"{name} is in the format {drawn}, which cannot be used. Save it as PNG or JPEG.")
    too_large = DraftDeckError(f"{name} has more than {MAX_IMAGE_PIXELS:,} pixels, which is the limit. Scale it down.")
    try:
        with Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS) as image:
            width, height = image.size
            if width * height > MAX_IMAGE_PIXELS:
                raise too_large
            suffix = {"PNG": ".png", "JPEG": ".jpg", "GIF": ".gif"}.get(image.format or "")
            if suffix and image.getexif().get(0x0112, 1) == 1:
                # Decoding is what finds a cut-off file. A JPEG can be decoded at an eighth of its size.
                image.draft(None, (1, 1))
                image.load()
                return CheckedImage(data, suffix, width, height)
            is_photo = image.format in ("JPEG", "MPO")
            upright = ImageOps.exif_transpose(image).convert("RGB" if is_photo else "RGBA")
            upright.save(saved := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=92)
            return CheckedImage(saved.getvalue(), ".jpg" if is_photo else ".png", *upright.size)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, struct.error):
        raise DraftDeckError(f"{name} is damaged or is not a picture. Save it as PNG or JPEG.") from None


def damaged(name: str) -> DraftDeckError:
    """The error for a file that its reader cannot make sense of."""
    return DraftDeckError(f"{name} is damaged or is not what its name says. Open it in its program and save it again.")


def too_many(limit: int, what: str, name: str) -> DraftDeckError:
    """The error of `check_count`."""
    return DraftDeckError(f"{name} has more than {limit:,} {what}, which is the limit. Split it or shorten it.")


def too_many_cells(name: str) -> DraftDeckError:
    return DraftDeckError(
        f"{name} has more than {MAX_CELLS:,} table cells, which is the limit. A workbook or a CSV file of at most "
        f"{MAX_RECORDS:,} rows may have {MAX_SHEET_CELLS:,}. Split it or shorten it."
    )


def too_complex(name: str) -> DraftDeckError:
    """The error for a file that passes the limit on time or memory."""
    return DraftDeckError(f"{name} takes more time or memory to read than the limit allows. Split it or simplify it.")


def _ole_refusal(data: bytes, name: str) -> str:
    if "EncryptedPackage".encode("utf-16-le") in data:
        return f"{name} is encrypted. Remove its password or sensitivity label, and save it again."
    return f"{name} is in an old binary Office format. Open it and save it as .docx, .xlsx or .pptx."


def _check_members(archive: zipfile.ZipFile, name: str, streams_sheets: bool) -> None:
    members = archive.infolist()
    # `zipfile` never returns more than a member's declared size, so the declared sizes are a true bound.
    check_size(sum(member.file_size for member in members), f"{name}, unpacked,", MAX_UNPACKED_BYTES)
    xml_bytes = 0
    elements = {MAX_ELEMENTS: 0, MAX_SHEET_ELEMENTS: 0}
    for member in members:
        if member.flag_bits & 1:
            raise DraftDeckError(f"{name} is encrypted. Remove its password and save it again.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(name)
        with archive.open(member) as stream:
            chunk = stream.read(MEGABYTE)
            # Parts are told by their content, since a package may give XML any name.
            is_xml = bool(_XML_START.match(chunk) or not chunk.strip())
            is_sheet = streams_sheets and _SHEET.fullmatch(member.filename)
            limit = MAX_SHEET_ELEMENTS if is_sheet else MAX_ELEMENTS
            xml_bytes += member.file_size if is_xml and not is_sheet else 0
            check_size(xml_bytes, f"The XML in {name}", MAX_XML_BYTES)
            tail = b""
            while chunk:
                if is_xml:
                    narrow = chunk.replace(b"\0", b"")
                    # Drawing programs declare entities in SVG pictures, which are never parsed.
                    if b"<!ENTITY" in tail + narrow and not member.filename.endswith(".svg"):
                        raise DraftDeckError(f"{name} declares XML entities, which Office never does. Save it again.")
                    elements[limit] += count_elements(narrow)
                    check_count(elements[limit], limit, "elements and attributes", name)
                    tail = narrow[-8:]
                chunk = stream.read(MEGABYTE)
