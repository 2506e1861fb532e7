"""Draws paints into a small picture, well enough to tell what lies behind a piece of text."""

import cmath
import io
import math
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache, reduce

from PIL import Image, ImageChops, ImageDraw, ImageOps

from draftdeck.limits import MAX_IMAGE_PIXELS
from draftdeck.making.render.colours import Rgb
from draftdeck.making.render.paints import SQUARE, Bitmap, Fill, Gradient, Paint, ShapeTransform

type Pixel = tuple[int, int, int]

_BITMAP_SIDE, _GRADIENT_SIDE = 480, 24
# Pillow's time grows with a polygon's size, even where that lies outside the picture.
_FARTHEST = 5000


def draw(paints: Iterable[Paint], size: tuple[int, int], scale: float) -> Image.Image:
    """`scale` is in pixels for each point."""
    image = Image.new("RGB", size, "white")
    for paint in paints:
        frame = ShapeTransform(paint.frame.origin * scale, paint.frame.across * scale, paint.frame.down * scale)
        box = frame.box
        left, top = max(0, round(box.x)), max(0, round(box.y))
        right, bottom = min(size[0], round(box.right) + 1), min(size[1], round(box.bottom) + 1)
        if left >= right or top >= bottom:
            continue
        frame = ShapeTransform(frame.origin - complex(left, top), frame.across, frame.down)
        mask = _mask(paint, frame, (right - left, bottom - top), scale)
        if not paint.fill.pattern:
            image.paste(pixel(paint.fill.colour), (left, top), mask)
        elif layer := _layer(paint.fill, frame, mask.size):
            image.paste(layer, (left, top), ImageChops.multiply(mask, layer.getchannel("A")))
    return image


def pixel(colour: Rgb) -> Pixel:
    red, green, blue = (round(255 * part) for part in colour)
    return red, green, blue


@lru_cache(maxsize=16)
def decoded(data: bytes) -> Image.Image | None:
    """A small copy of a picture, or None for one that cannot be decoded, such as a metafile."""
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")) as image:
            image.draft(None, (_BITMAP_SIDE, _BITMAP_SIDE))
            if image.width * image.height > MAX_IMAGE_PIXELS:
                return None
            # Sampled first, since converting a large picture takes long.
            size = min(image.width, 2 * _BITMAP_SIDE), min(image.height, 2 * _BITMAP_SIDE)
            small = image.resize(size, Image.Resampling.NEAREST).convert("RGBA")
            small.thumbnail((_BITMAP_SIDE, _BITMAP_SIDE), Image.Resampling.BOX)
            return small
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning):
        return None


def _mask(paint: Paint, frame: ShapeTransform, size: tuple[int, int], scale: float) -> Image.Image:
    # What is thinner than a pixel covers only part of one.
    thickness = paint.stroke * scale or min(abs(frame.across), abs(frame.down))
    strength = round(255 * paint.fill.opacity * min(1, thickness))
    masks = []
    for polygon in paint.outline or (SQUARE,):
        points = [(_near(point.real), _near(point.imag)) for point in map(frame.at, polygon)]
        masks.append(Image.new("L", size))
        if paint.stroke:
            ImageDraw.Draw(masks[-1]).line(points, strength, min(size[0], max(1, round(thickness))))
        else:
            ImageDraw.Draw(masks[-1]).polygon(points, strength)
        # One outline inside another is a hole.
        masks = [reduce(ImageChops.lighter if paint.stroke else ImageChops.difference, masks)]
    return masks[0]


def _near(value: float) -> int:
    return round(min(_FARTHEST, max(-_FARTHEST, value)))


def _layer(fill: Fill, frame: ShapeTransform, size: tuple[int, int]) -> Image.Image | None:
    """The fill's pattern, spread over the frame."""
    across, down = frame.across, frame.down
    if not (determinant := across.real * down.imag - across.imag * down.real):
        return None
    tile = _gradient(fill.pattern) if isinstance(fill.pattern, Gradient) else fill.pattern and _bitmap(fill.pattern)
    if not tile:
        return None
    shown = min(tile.width, math.ceil(abs(across))), min(tile.height, math.ceil(abs(down)))
    tile = tile.resize(shown, Image.Resampling.BOX)
    a, b = down.imag * tile.width / determinant, -down.real * tile.width / determinant
    d, e = -across.imag * tile.height / determinant, across.real * tile.height / determinant
    x, y = frame.origin.real, frame.origin.imag
    to_tile = (a, b, -a * x - b * y, d, e, -d * x - e * y)
    return tile.transform(size, Image.Transform.AFFINE, to_tile, Image.Resampling.BILINEAR)


@lru_cache(maxsize=16)
def _gradient(gradient: Gradient) -> Image.Image:
    heading = cmath.rect(1, math.radians(gradient.degrees))
    positions = [stop[0] for stop in gradient.stops]

    def position(point: complex) -> float:
        if (centre := gradient.centre) is not None:
            return abs(point - centre) / max(abs(corner - centre) for corner in SQUARE)
        return 0.5 + ((point - 0.5 - 0.5j) / heading).real / (abs(heading.real) + abs(heading.imag))

    def channels(at: float) -> list[int]:
        after = min(bisect(positions, at), len(positions) - 1)
        (start, one, one_opacity), (end, other, other_opacity) = (
            gradient.stops[max(0, after - 1)],
            gradient.stops[after],
        )
        share = min(1, max(0, (at - start) / (end - start))) if end > start else 1
        pairs = zip((*one, one_opacity), (*other, other_opacity), strict=True)
        return [round(255 * (a + (b - a) * share)) for a, b in pairs]

    steps = [(index + 0.5) / _GRADIENT_SIDE for index in range(_GRADIENT_SIDE)]
    data = bytes(value for y in steps for x in steps for value in channels(position(complex(x, y))))
    return Image.frombytes("RGBA", (_GRADIENT_SIDE, _GRADIENT_SIDE), data)


def _bitmap(bitmap: Bitmap) -> Image.Image | None:
    if not (image := decoded(bitmap.data)):
        return None
    crop = bitmap.crop
    edges = (crop.x * image.width, crop.y * image.height, crop.right * image.width, crop.bottom * image.height)
    image = image.transform(image.size, Image.Transform.EXTENT, edges)
    if bitmap.tiled:
        image = image.resize((1, 1), Image.Resampling.BOX)
    colours = image.convert("RGB")
    if len(bitmap.tones) == 2:
        colours = ImageOps.colorize(colours.convert("L"), pixel(bitmap.tones[0]), pixel(bitmap.tones[1]))
    slope, lift = 1 + bitmap.contrast, 255 * bitmap.brightness / 2
    colours = colours.point(lambda value: min(255, max(0, round((value + lift - 128) * slope + 128 + lift))))
    colours.putalpha(image.getchannel("A"))
    return colours


def average_colour(data: bytes) -> Rgb:
    """Of the visible part of a picture. One that cannot be decoded counts as white."""
    image = decoded(data) or Image.new("RGBA", (1, 1), "white")
    red, green, blue, _ = (value / 255 for value in image.resize((1, 1), Image.Resampling.BOX).tobytes())
    return red, green, blue
