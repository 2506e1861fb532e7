"""Takes authors, places, comments and thumbnails out of a picture, and leaves its pixels byte for byte."""

import re
from collections.abc import Iterator

_PNG = b"\x89PNG\r\n\x1a\n"
_PNG_DRAWING = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP sBIT pHYs acTL fcTL fdAT".split()
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_COLOURS = (b"ICC_PROFILE", b"Adobe")
_SVG = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=<).{0,1000}?<svg", re.DOTALL)
_SVG_ASIDES = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(metadata|title|desc)(?:\s[^<>]*)?(?<!/)>.*?(?:</\1>|\Z)"
    rb'|\s(?:sodipodi:doc\w+|inkscape:export-filename)="[^"]*"',
    re.DOTALL,
)


def without_metadata(data: bytes) -> bytes:
    """A PNG, JPEG, GIF or SVG with only what draws it. Anything else is returned as it is."""
    if data.startswith(_PNG):
        return b"".join(_png(data))
    if data.startswith(b"\xff\xd8"):
        return b"".join(_jpeg(data))
    if data.startswith(b"GIF8"):
        return b"".join(_gif(data))
    return _SVG_ASIDES.sub(b"", data) if _SVG.match(data) else data


def _png(data: bytes) -> Iterator[bytes]:
    yield _PNG
    start, kind = len(_PNG), b""
    while start < len(data) and kind != b"IEND":
        end, kind = start + 12 + int.from_bytes(data[start : start + 4]), data[start + 4 : start + 8]
        if kind in _PNG_DRAWING:
            yield data[start:end]
        start = end


def _jpeg(data: bytes) -> Iterator[bytes]:
    """Cameras put further pictures after the end mark, so it stops there."""
    position = 0
    while marker := _JPEG_MARKER.search(data, position):
        yield data[position : marker.start()]
        kind, after = marker[0][1], marker.end()
        if kind == 0xD9:
            yield marker[0]
            return
        position = after + int.from_bytes(data[after : after + 2])
        content = data[after + 2 : position]
        if kind == 0xE0 and content.startswith(b"JFIF\0") and len(content) >= 14:
            yield b"\xff\xe0\0\x10" + content[:12] + b"\0\0"
        elif kind < 0xE0 or (kind in (0xE2, 0xEE) and content.startswith(_JPEG_COLOURS)):
            yield data[marker.start() : position]
    yield data[position:]


def _gif(data: bytes) -> Iterator[bytes]:
    start = 13 + _palette_bytes(data[10:11])
    yield data[:start]
    while (kind := data[start : start + 1]) in (b",", b"!"):
        end = start + (11 + _palette_bytes(data[start + 9 : start + 10]) if kind == b"," else 2)
        while length := int.from_bytes(data[end : end + 1]):
            end += 1 + length
        if data.startswith((b",", b"!\xf9", b"!\xff\x0bNETSCAPE"), start):
            yield data[start : end + 1]
        start = end + 1
    yield b";"


def _palette_bytes(flags: bytes) -> int:
    bits = int.from_bytes(flags)
    return 3 << ((bits & 7) + 1) if bits & 0x80 else 0
