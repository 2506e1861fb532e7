"""Theme colours, and how readable one is on another."""

import colorsys
from dataclasses import dataclass, replace
from functools import cached_property

type Rgb = tuple[float, float, float]
"""Red, green and blue, each from 0 to 1."""

TEXT_CONTRAST = 4.5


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


@dataclass(frozen=True)
class Colour:
    """One of the theme's colours by name (`tx1`, `accent1`), so that it follows a change of theme."""

    name: str
    base: Rgb
    brightness: float = 0

    @cached_property
    def rgb(self) -> Rgb:
        return brightened(self.base, self.brightness)

    @cached_property
    def xml(self) -> str:
        """As an `a:schemeClr` element."""
        shift = round(self.brightness * 100) * 1000
        changes = f'<a:lumMod val="{100000 - abs(shift)}"/>' if shift else ""
        changes += f'<a:lumOff val="{shift}"/>' if shift > 0 else ""
        return f'<a:schemeClr val="{self.name}">{changes}</a:schemeClr>'

    def shifted(self, brightness: float) -> "Colour":
        """The theme's colour made lighter (up to 1) or darker (down to -1)."""
        return replace(self, brightness=round(brightness, 2))

    def readable_on(self, ground: Rgb, ratio: float = TEXT_CONTRAST) -> "Colour":
        """This colour, made lighter or darker only as far as the contrast needs."""
        step, colour = 0.05 if is_dark(ground) else -0.05, self
        while contrast(colour.rgb, ground) < ratio and abs(colour.brightness + step) <= 1:
            colour = colour.shifted(colour.brightness + step)
        return colour
