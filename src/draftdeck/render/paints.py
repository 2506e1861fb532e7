"""What a template's colours, fills and pictures look like, so that text can be kept readable on them."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from draftdeck.render.colours import Rgb, contrast, is_dark
from draftdeck.render.geometry import Box

if TYPE_CHECKING:
    from PIL.Image import Image

WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
_WHOLE = Box(0, 0, 1, 1)
_SAMPLE = 32
# `Image.Resampling.BOX`; Pillow is imported only for a template that has pictures.
_BOX_FILTER = 4
_MAX_SAMPLED_PIXELS = 25_000_000


@dataclass(frozen=True)
class Paint:
    """A flat colour or a picture, spread over a box."""

    box: Box
    colour: Rgb = WHITE
    opacity: float = 1
    picture: bytes | None = None
    partial: bool = False
    """Whether it may leave much of its box bare, as a triangle or a free form does."""

    def over(self, ground: Rgb, box: Box) -> Rgb:
        """The colour in `box` once this is painted over `ground`, if it covers most of the box."""
        shared = self.box.shared(box)
        if not shared.area or shared.area < 0.55 * box.area:
            return ground
        colour, opacity = self.colour, self.opacity
        if self.picture:
            x, y = (shared.x - self.box.x) / self.box.width, (shared.y - self.box.y) / self.box.height
            part = Box(x, y, shared.width / self.box.width, shared.height / self.box.height)
            colour, coverage = average_colour(self.picture, part)
            opacity *= coverage
        return mix(ground, colour, opacity)


def ground_at(paints: Sequence[Paint], box: Box, ink: Rgb | None = None) -> Rgb:
    """The colour behind a box. Where that is a guess, it is made to agree with `ink`, the template's text there."""
    without, with_partial = WHITE, WHITE
    for paint in paints:
        without = without if paint.partial else paint.over(without, box)
        with_partial = paint.over(with_partial, box)
    guessed = any((paint.partial or paint.picture) and paint.box.shared(box).area > 0.3 * box.area for paint in paints)
    if ink is None or not guessed:
        return without
    agreeing = (ground for ground in (without, with_partial) if contrast(ground, ink) >= 3)
    return next(agreeing, WHITE if is_dark(ink) else BLACK)


def average_colour(picture: bytes, part: Box = _WHOLE) -> tuple[Rgb, float]:
    """The colour and opacity of a part of a picture, given in fractions. One that cannot be decoded is clear."""
    if (sample := _sample(picture)) is None:
        return WHITE, 0
    left, top, right, bottom = (min(edge, 1) * _SAMPLE for edge in (part.x, part.y, part.right, part.bottom))
    pixel = sample.resize((1, 1), _BOX_FILTER, (left, top, right, bottom))
    red, green, blue, alpha = (value / 255 for value in pixel.tobytes())
    return (red, green, blue), alpha


@lru_cache(maxsize=8)
def _sample(picture: bytes) -> "Image | None":
    from PIL import Image

    try:
        with Image.open(io.BytesIO(picture), formats=("PNG", "JPEG", "GIF", "BMP", "TIFF")) as image:
            image.draft(None, (_SAMPLE, _SAMPLE))
            if image.width * image.height > _MAX_SAMPLED_PIXELS:
                return None
            return image.resize((_SAMPLE, _SAMPLE), Image.Resampling.NEAREST).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning):
        return None


def mix(one: Rgb, other: Rgb, share: float) -> Rgb:
    red, green, blue = (a + (b - a) * share for a, b in zip(one, other, strict=True))
    return red, green, blue
