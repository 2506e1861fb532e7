"""Checks an Office file's archive before anything unpacks it."""

import io
import re
import struct
import zipfile
import zlib

from draftdeck.errors import DraftDeckError
from draftdeck.limits import (
    MAX_ARCHIVE_MEMBERS,
    MAX_ELEMENTS,
    MAX_SHEET_ELEMENTS,
    MAX_UNPACKED_BYTES,
    MAX_XML_BYTES,
    MEGABYTE,
    check_count,
    check_size,
    damaged,
)
from draftdeck.messages import Notice

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, NotImplementedError)
"""What `zipfile` raises on a damaged archive."""

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_XML_START = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_SHEET = re.compile(r"(?:xl/(?:worksheets/[^/]*|sharedStrings)|content)\.xml", re.IGNORECASE)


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
    check_count(data.count(b"PK\x01\x02"), MAX_ARCHIVE_MEMBERS, Notice("parts"), name)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_members(archive, name, streams_sheets)
    except ZIP_ERRORS:
        raise damaged(name) from None
    return archive


def _ole_refusal(data: bytes, name: str) -> str:
    if "EncryptedPackage".encode("utf-16-le") in data:
        return Notice("{file} is encrypted. Remove its password or sensitivity label, and save it again.", file=name)
    return Notice("{file} is in an old binary Office format. Open it and save it as .docx, .xlsx or .pptx.", file=name)


def _check_members(archive: zipfile.ZipFile, name: str, streams_sheets: bool) -> None:
    members = archive.infolist()
    # `zipfile` never returns more than a member's declared size, so the declared sizes are a true bound.
    check_size(sum(member.file_size for member in members), Notice("{file}, unpacked,", file=name), MAX_UNPACKED_BYTES)
    xml_bytes = 0
    elements = {MAX_ELEMENTS: 0, MAX_SHEET_ELEMENTS: 0}
    for member in members:
        if member.flag_bits & 1:
            raise DraftDeckError(Notice("{file} is encrypted. Remove its password and save it again.", file=name))
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(name)
        with archive.open(member) as stream:
            chunk = stream.read(MEGABYTE)
            # Parts are told by their content, since a package may give XML any name.
            is_xml = bool(_XML_START.match(chunk) or not chunk.strip())
            is_sheet = streams_sheets and _SHEET.fullmatch(member.filename)
            limit = MAX_SHEET_ELEMENTS if is_sheet else MAX_ELEMENTS
            xml_bytes += member.file_size if is_xml and not is_sheet else 0
            check_size(xml_bytes, Notice("The XML in {file}", file=name), MAX_XML_BYTES)
            tail = b""
            while chunk:
                if is_xml:
                    narrow = chunk.replace(b"\0", b"")
                    # Drawing programs declare entities in SVG pictures, which are never parsed.
                    if b"<!ENTITY" in tail + narrow and not member.filename.endswith(".svg"):
                        raise DraftDeckError(
                            Notice("{file} declares XML entities, which Office never does. Save it again.", file=name)
                        )
                    elements[limit] += count_elements(narrow)
                    check_count(elements[limit], limit, Notice("elements and attributes"), name)
                    tail = narrow[-8:]
                chunk = stream.read(MEGABYTE)
