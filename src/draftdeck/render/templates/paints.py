"""What a template's colours, fills and pictures look like, so that text can be kept readable on them."""

import colorsys
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from draftdeck.render.colours import Rgb, contrast, is_dark, parse_rgb
from draftdeck.render.geometry import Box
from draftdeck.render.ooxml.markup import Element, find, first, tag_of
from draftdeck.render.ooxml.package import Package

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
        return _mix(ground, colour, opacity)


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


@dataclass(frozen=True)
class Palette:
    """Resolves colours and fills under one theme and colour map."""

    package: Package
    theme: Element
    theme_part: str
    colours: Mapping[str, Rgb]

    @staticmethod
    def of(package: Package, theme: Element, theme_part: str, colour_map: Mapping[str, str]) -> "Palette":
        bare = Palette(package, theme, theme_part, {})
        colours = {tag_of(entry): bare.colour(entry)[0] for entry in find(theme, "a:themeElements/a:clrScheme/*")}
        roles = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2", **colour_map}
        return replace(bare, colours=colours | {role: colours.get(name, BLACK) for role, name in roles.items()})

    def colour(self, holder: Element) -> tuple[Rgb, float]:
        """The colour that an element holds, and its opacity."""
        element = first([holder], "a:srgbClr|a:schemeClr|a:sysClr|a:prstClr")
        if element is None:
            return BLACK, 1
        value, opacity = element.get("val", ""), 1.0
        if digits := value if tag_of(element) == "srgbClr" else element.get("lastClr"):
            rgb = parse_rgb(digits)
        else:
            rgb = self.colours.get(value, WHITE if value in ("white", "window") else BLACK)
        for change in element:
            amount = percentage(change.get("val", "0"))
            rgb = _changed(rgb, tag_of(change), amount)
            opacity = amount if tag_of(change) == "alpha" else opacity
        return rgb, opacity

    def paint(self, fill: Element | None, box: Box, part: str) -> Paint | None:
        """From a fill element of `part`, or a reference to one of the theme's fills."""
        if fill is None:
            return None
        match tag_of(fill):
            case "bgRef" | "fillRef":
                return self._themed(fill, box)
            case "blipFill":
                embed = first([fill], "a:blip/@r:embed")
                name = next((link.target for link in self.package[part].links if link.id == embed), None)
                opacity = percentage(first([fill], "a:blip/a:alphaModFix/@amt", "100000"))
                if tones := find(fill, "a:blip/a:duotone"):
                    # A recoloured texture, whose own colours say nothing.
                    return Paint(box, self.colour(tones[0])[0], partial=True)
                return Paint(box, opacity=opacity, picture=self.package[name].data) if name in self.package else None
            case "solidFill" | "gradFill" | "pattFill":
                stops = [self.colour(holder) for holder in find(fill, "self::a:solidFill|a:gsLst/a:gs|a:bgClr")]
                colour = WHITE
                for number, (rgb, _) in enumerate(stops, 1):
                    colour = _mix(colour, rgb, 1 / number)
                return Paint(box, colour, sum(opacity for _, opacity in stops) / len(stops)) if stops else None
        return None

    def _themed(self, reference: Element, box: Box) -> Paint | None:
        index = int(reference.get("idx", "0"))
        if index % 1000 == 0:
            return None
        fills = find(self.theme, "//a:bgFillStyleLst/*" if index > 1000 else "//a:fillStyleLst/*")
        colour, opacity = self.colour(reference)
        if index % 1000 > len(fills):
            return Paint(box, colour, opacity)
        tinted = replace(self, colours={**self.colours, "phClr": colour})
        return tinted.paint(fills[index % 1000 - 1], box, self.theme_part)


def percentage(value: str) -> float:
    """As a fraction, from either of its two spellings."""
    return float(value[:-1]) / 100 if value.endswith("%") else float(value) / 100000


def _mix(one: Rgb, other: Rgb, share: float) -> Rgb:
    red, green, blue = (a + (b - a) * share for a, b in zip(one, other, strict=True))
    return red, green, blue


def _changed(rgb: Rgb, change: str, amount: float) -> Rgb:
    if change in ("lumMod", "lumOff"):
        hue, light, saturation = colorsys.rgb_to_hls(*rgb)
        light = light * amount if change == "lumMod" else light + amount
        return colorsys.hls_to_rgb(hue, min(1, max(0, light)), saturation)
    if change in ("tint", "shade"):
        amount, base = min(1, max(0, amount)), change == "tint"
        red, green, blue = ((max(0, part) ** 2.2 * amount + base * (1 - amount)) ** (1 / 2.2) for part in rgb)
        return red, green, blue
    return rgb
