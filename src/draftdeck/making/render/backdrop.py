"""What lies behind the text of a layout: its colour in any place, and where it is calm enough to write on."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from PIL import Image, ImageChops, ImageStat

from draftdeck.making.render.colours import BLACK, WHITE, Rgb, contrast, is_dark, is_vivid, luminance, parse_rgb
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.paints import Bitmap, Paint
from draftdeck.making.render.raster import decoded, draw

_PIXELS = 320
_CELL = 2
"""Pixels along the side of one cell of the search for a calm place."""
# An edge is a contrast, or a step in one colour channel, this large. A fainter one is only texture.
_EDGE_CONTRAST, _EDGE_STEP, _TEXTURE_STEP = 1.45, 90, 12
_LINEAR = [round(255 * luminance((value / 255,) * 3)) for value in range(256)]


def _lightness(ratio: float) -> int:
    """A contrast ratio on a scale of 0 to 255, on which contrasts are differences."""
    return round(255 * math.log(ratio, 21))


_LIGHTNESS = [_lightness(1 + 20 * value / 255) for value in range(256)]


class Backdrop:
    """Paints, back to front. They are drawn only when something is asked."""

    def __init__(self, page: Box, paints: Sequence[Paint]) -> None:
        self.page, self.paints = page, paints
        self._scale = _PIXELS / max(page.width, page.height)

    def ground(self, box: Box, ink: Rgb | None = None) -> Rgb:
        """The colour behind a box. Where that is a guess, it is made to agree with `ink`, the template's text there."""
        red, green, blue = (value / 255 for value in ImageStat.Stat(self._image.crop(self._pixels(box))).median)
        guessed = any(unsure.shared(box).area > 0.3 * box.area for unsure in self._unsure)
        if ink and guessed and contrast((red, green, blue), ink) < 3:
            return WHITE if is_dark(ink) else BLACK
        return red, green, blue

    def clutter(self, box: Box, spread: float) -> float:
        """The share of a box that is not calm."""
        return ImageStat.Stat(self._blocked(self._pixels(box), spread)).mean[0] / 255

    def texture(self, box: Box) -> float:
        """The share of a box that lies on an edge of any strength."""
        return ImageStat.Stat(_above(self._steps.crop(self._pixels(box)), _TEXTURE_STEP)).mean[0] / 255

    def calm_part(self, box: Box, spread: float, least_height: float = 0) -> Box:
        """The largest part of the box with no edge, and no contrast above `spread` with its usual colour."""
        left, top, right, bottom = pixels = self._pixels(box)
        blocked = self._blocked(pixels, spread)
        if not blocked.getbbox():
            return box
        cells = blocked.reduce(_CELL)
        found = _largest_gap(cells.tobytes(), cells.width, least_height * self._scale / _CELL)
        edges = (left + _CELL * found.x, top + _CELL * found.y, left + _CELL * found.right, top + _CELL * found.bottom)
        # A side that the search did not move stays exactly where it was.
        return Box.between(
            box.x if edges[0] <= left else edges[0] / self._scale,
            box.y if edges[1] <= top else edges[1] / self._scale,
            box.right if edges[2] >= right else edges[2] / self._scale,
            box.bottom if edges[3] >= bottom else edges[3] / self._scale,
        )

    def calm_column(self, box: Box) -> Box:
        """The box, grown up and down until it meets an edge."""
        left, top, right, bottom = self._pixels(box.inset(4, 0, 4, 0))
        above = self._edges.crop((left, 0, right, top)).getbbox()
        below = self._edges.crop((left, bottom, right, self._edges.height)).getbbox()
        upper = above[3] / self._scale if above else 0
        lower = (bottom + below[1]) / self._scale if below else self.page.bottom
        return Box.between(box.x, min(upper, box.y), box.right, max(lower, box.bottom))

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is bare white paper, as a layout is that nobody designed."""
        is_white = all(darkest > 252 for darkest, _ in ImageStat.Stat(self._image).extrema)
        return is_white and not any(map(_is_undecodable, self.paints))

    @property
    def has_picture(self) -> bool:
        return any(isinstance(paint.fill.pattern, Bitmap) for paint in self.paints)

    @cached_property
    def vivid_colours(self) -> list[Rgb]:
        """Those that cover a noticeable area, the commonest first."""
        pixels = self._image.reduce(2).tobytes()
        counts = Counter(pixels[start : start + 3] for start in range(0, len(pixels), 3))
        colours = (parse_rgb(rgb.hex()) for rgb, count in counts.most_common(20) if count > 0.002 * counts.total())
        return list(filter(is_vivid, colours))

    @cached_property
    def _image(self) -> Image.Image:
        size = max(1, round(self.page.width * self._scale)), max(1, round(self.page.height * self._scale))
        return draw(self.paints, size, self._scale)

    @cached_property
    def _unsure(self) -> list[Box]:
        """Where a shape or a picture could not be drawn as it is."""
        return [paint.frame.box for paint in self.paints if paint.outline is None or _is_undecodable(paint)]

    @cached_property
    def _lightness(self) -> Image.Image:
        return self._image.point(_LINEAR * 3).convert("L", (0.2126, 0.7152, 0.0722, 0)).point(_LIGHTNESS)

    @cached_property
    def _steps(self) -> Image.Image:
        red, green, blue = _differences(self._image).split()
        return ImageChops.lighter(red, ImageChops.lighter(green, blue))

    @cached_property
    def _edges(self) -> Image.Image:
        contrasts = _above(_differences(self._lightness), _lightness(_EDGE_CONTRAST))
        edges = ImageChops.lighter(contrasts, _above(self._steps, _EDGE_STEP))
        for box in (paint.frame.box for paint in self.paints if _is_undecodable(paint)):
            # A small one is a logo. A large one is a background, and the template's own layout is trusted.
            if 0 < box.shared(self.page).area < 0.15 * self.page.area:
                edges.paste(255, self._pixels(box))
        return edges

    def _blocked(self, pixels: tuple[int, int, int, int], spread: float) -> Image.Image:
        lightness = self._lightness.crop(pixels)
        usual = Image.new("L", lightness.size, ImageStat.Stat(lightness).median[0])
        unusual = _above(ImageChops.difference(lightness, usual), _lightness(spread))
        return ImageChops.lighter(self._edges.crop(pixels), unusual)

    def _pixels(self, box: Box) -> tuple[int, int, int, int]:
        width, height = self._image.size
        left = min(width - 1, max(0, round(box.x * self._scale)))
        top = min(height - 1, max(0, round(box.y * self._scale)))
        right = min(width, max(left + 1, round(box.right * self._scale)))
        return left, top, right, min(height, max(top + 1, round(box.bottom * self._scale)))


def _is_undecodable(paint: Paint) -> bool:
    return isinstance(paint.fill.pattern, Bitmap) and not decoded(paint.fill.pattern.data)


def _above(image: Image.Image, threshold: int) -> Image.Image:
    return image.point([255 * (value > threshold) for value in range(256)])


def _differences(image: Image.Image) -> Image.Image:
    """For each pixel, how far its neighbours on opposite sides differ."""

    def moved(x: int, y: int) -> Image.Image:
        copy = image.copy()
        copy.paste(image, (x, y))
        return copy

    across, down = ImageChops.difference(moved(1, 0), moved(-1, 0)), ImageChops.difference(moved(0, 1), moved(0, -1))
    return ImageChops.lighter(across, down)


def _largest_gap(cells: bytes, width: int, least_height: float) -> Box:
    """The largest rectangle of zeros, found row by row as the largest rectangle under a histogram."""
    best, heights = Box(0, 0, 0, 0), [0] * width
    for row in range(len(cells) // width):
        line = cells[row * width : (row + 1) * width]
        heights = [0 if cell else height + 1 for cell, height in zip(line, heights, strict=True)]
        rising: list[tuple[int, int]] = []
        for column, height in enumerate((*heights, 0)):
            start = column
            while rising and rising[-1][1] > height:
                start, tall = rising.pop()
                if tall >= least_height and tall * (column - start) > best.area:
                    best = Box(start, row + 1 - tall, column - start, tall)
            if not rising or rising[-1][1] < height:
                rising.append((start, height))
    return best
