"""Resolves the colours and fills of a template's XML."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pptx.opc.package import Part

from draftdeck.render.colours import Rgb, parse_rgb
from draftdeck.render.geometry import Box
from draftdeck.render.ooxml.markup import Element, find, first, tag_of
from draftdeck.render.ooxml.package import listed
from draftdeck.render.paints import BLACK, WHITE, Paint, mix


@dataclass(frozen=True)
class Palette:
    """Resolves colours and fills under one theme and colour map."""

    theme: Element
    theme_part: Part
    colours: Mapping[str, Rgb]

    @staticmethod
    def of(theme: Element, theme_part: Part, colour_map: Mapping[str, str]) -> "Palette":
        bare = Palette(theme, theme_part, {})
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
        for change in find(element, "*"):
            amount = percentage(change.get("val", "0"))
            rgb = _changed(rgb, tag_of(change), amount)
            opacity = amount if tag_of(change) == "alpha" else opacity
        return rgb, opacity

    def paint(self, fill: Element | None, box: Box, part: Part) -> Paint | None:
        """From a fill element of `part`, or a reference to one of the theme's fills."""
        if fill is None:
            return None
        match tag_of(fill):
            case "bgRef" | "fillRef":
                return self._themed(fill, box)
            case "blipFill":
                image = next(iter(listed(part, "a:blip/@r:embed", fill)), None)
                opacity = percentage(first([fill], "a:blip/a:alphaModFix/@amt", "100000"))
                if tones := find(fill, "a:blip/a:duotone"):
                    # A recoloured texture, whose own colours say nothing.
                    return Paint(box, self.colour(tones[0])[0], partial=True)
                return Paint(box, opacity=opacity, picture=image.blob) if image else None
            case "solidFill" | "gradFill" | "pattFill":
                stops = [self.colour(holder) for holder in find(fill, "self::a:solidFill|a:gsLst/a:gs|a:bgClr")]
                colour = WHITE
                for number, (rgb, _) in enumerate(stops, 1):
                    colour = mix(colour, rgb, 1 / number)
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
