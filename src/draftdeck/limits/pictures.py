"""Checks a picture before anything decodes it whole."""

import io
import re
import struct
from dataclasses import dataclass

from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_IMAGE_PIXELS, check_size
from draftdeck.messages import Notice

_DRAWN_FORMATS = {
    "EMF": re.compile(rb"\x01\0\0\0.{36} EMF", re.DOTALL),
    "WMF": re.compile(rb"\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0"),
    "SVG": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=<).{0,1000}?<svg", re.DOTALL),
    Notice("EMZ or WMZ"): re.compile(rb"\x1f\x8b"),
}
_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")


@dataclass(frozen=True)
class CheckedImage:
    """A picture that PowerPoint can show. `suffix` is `.png`, `.jpg` or `.gif`."""

    data: bytes
    suffix: str
    width: int
    height: int


def checked_image(data: bytes, name: str) -> CheckedImage:
    """A whole picture within the pixel limit, upright, and converted to PNG if PowerPoint needs that."""
    from PIL import Image, ImageOps

    check_size(len(data), name)
    if drawn := next((kind for kind, start in _DRAWN_FORMATS.items() if start.match(data)), None):
        raise DraftDeckError(
            Notice(
                "{file} is in the format {format}, which cannot be used. Save it as PNG or JPEG.",
                file=name,
                format=Notice(drawn),
            )
        )
    too_large = DraftDeckError(
        Notice(
            "{file} has more than {image_pixels:,} pixels, which is the limit. Scale it down.",
            file=name,
            image_pixels=MAX_IMAGE_PIXELS,
        )
    )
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
        raise DraftDeckError(
            Notice("{file} is damaged or is not a picture. Save it as PNG or JPEG.", file=name)
        ) from None
