"""Theme colours, and how readable one is on another."""

import colorsys
import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

type Rgb = tuple[float, float, float]
"""Red, green and blue, each from 0 to 1."""

TEXT_CONTRAST = 4.5
WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)


def parse_rgb(digits: str) -> Rgb:
    """From six hexadecimal digits."""
    red, green, blue = bytes.fromhex(digits)
    return red / 255, green / 255, blue / 255


def hex_digits(rgb: Rgb) -> str:
    return bytes(round(part * 255) for part in rgb).hex().upper()


def brightened(rgb: Rgb, brightness: float) -> Rgb:
    """As PowerPoint's "lighter" (above 0) and "darker" (below 0) variants."""
    hue, light, saturation = colorsys.rgb_to_hls(*rgb)
    return colorsys.hls_to_rgb(hue, light * (1 - abs(brightness)) + max(0.0, brightness), saturation)


def luminance(rgb: Rgb) -> float:
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in rgb)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: Rgb, other: Rgb) -> float:
    """The WCAG ratio, from 1 to 21."""
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def is_dark(rgb: Rgb) -> bool:
    """Whether white reads better on it than black."""
    return luminance(rgb) < 0.18


def is_vivid(rgb: Rgb) -> bool:
    """Whether it could be an accent: neither a grey nor a faint tint."""
    return max(rgb) - min(rgb) > 0.25


@dataclass(frozen=True)
class Colour:
    """One of the theme's colours by name (`tx1`, `accent1`), so that it follows a change of theme."""

    name: str
    """Empty for a colour of the template that its theme does not have."""
    base: Rgb
    brightness: float = 0

    @cached_property
    def rgb(self) -> Rgb:
        return brightened(self.base, self.brightness)

    @cached_property
    def xml(self) -> str:
        """As a colour element."""
        return self.translucent_xml(1)

    def translucent_xml(self, opacity: float) -> str:
        shift = round(self.brightness * 100) * 1000
        changes = f'<a:lumMod val="{100000 - abs(shift)}"/>' if shift else ""
        changes += f'<a:lumOff val="{shift}"/>' if shift > 0 else ""
        changes += f'<a:alpha val="{round(opacity * 100000)}"/>' if opacity < 1 else ""
        tag, value = ("schemeClr", self.name) if self.name else ("srgbClr", hex_digits(self.base))
        return f'<a:{tag} val="{value}">{changes}</a:{tag}>'

    def shifted(self, brightness: float) -> "Colour":
        """The theme's colour made lighter (up to 1) or darker (down to -1)."""
        return replace(self, brightness=round(brightness, 2))

    def readable_on(self, ground: Rgb, ratio: float = TEXT_CONTRAST) -> "Colour":
        """This colour, made lighter or darker only as far as the contrast needs."""
        step, colour = 0.05 if is_dark(ground) else -0.05, self
        while contrast(colour.rgb, ground) < ratio and abs(colour.brightness + step) <= 1:
            colour = colour.shifted(colour.brightness + step)
        return colour


@lru_cache(maxsize=256)
def as_theme_colour(rgb: Rgb, scheme: tuple[Colour, ...]) -> Colour:
    """The theme's colour, or a lighter or darker variant of one, that looks like this. Failing that, itself."""
    shifts = sorted((step / 20 for step in range(-19, 20)), key=abs)
    variants = (colour.shifted(shift) for shift in shifts for colour in scheme)
    return next((colour for colour in variants if math.dist(colour.rgb, rgb) < 0.02), Colour("", rgb))
