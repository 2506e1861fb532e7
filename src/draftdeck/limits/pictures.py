"""Checks a picture before anything decodes it whole."""

import io
import math
import re
import struct
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_IMAGE_PIXELS, check_size
from draftdeck.limits.picture_metadata import without_metadata
from draftdeck.messages import Notice

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels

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


class Crop(NamedTuple):
    """The share of a picture that is cut from each side. A negative one is a margin, and cuts nothing."""

    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0
    is_round: bool = False

    @property
    def cuts(self) -> bool:
        return self.is_round or max(self.left, self.top, self.right, self.bottom) > 0.001

    def of(self, image: "Pixels") -> "Pixels":
        """Rounded inwards, but at least one pixel."""
        from PIL import Image, ImageDraw

        left, right = _span(image.width, self.left, self.right)
        top, bottom = _span(image.height, self.top, self.bottom)
        shown = image.crop((left, top, right, bottom))
        if not self.is_round:
            return shown
        ImageDraw.Draw(mask := Image.new("1", shown.size)).ellipse((0, 0, *shown.size), fill=1)
        return Image.composite(shown.convert("RGBA"), Image.new("RGBA", shown.size), mask)


WHOLE = Crop()


def _span(pixels: int, before: float, after: float) -> tuple[int, int]:
    start, cut = (math.ceil(round(min(max(share, 0), 1) * pixels, 2)) for share in (before, after))
    start = min(start, pixels - 1)
    return start, max(pixels - cut, start + 1)


def checked_image(data: bytes, name: str, crop: Crop = WHOLE) -> CheckedImage:
    """A sound picture within the pixel limit: upright, cropped, with no metadata, and a PNG if PowerPoint needs one."""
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
            if suffix and image.getexif().get(0x0112, 1) == 1 and not crop.cuts:
                # Decoding is what finds a cut-off file. A JPEG can be decoded at an eighth of its size.
                image.draft(None, (1, 1))
                image.load()
                return CheckedImage(without_metadata(data), suffix, width, height)
            is_photo = image.format in ("JPEG", "MPO") and not crop.is_round
            # Office crops the pixels as they are stored.
            upright = ImageOps.exif_transpose(crop.of(image) if crop.cuts else image)
            upright = upright.convert("RGB" if is_photo else "RGBA")
            upright.save(saved := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=92)
            return CheckedImage(without_metadata(saved.getvalue()), ".jpg" if is_photo else ".png", *upright.size)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, struct.error):
        raise DraftDeckError(
            Notice("{file} is damaged or is not a picture. Save it as PNG or JPEG.", file=name)
        ) from None
