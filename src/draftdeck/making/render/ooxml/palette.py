"""Resolves the colours and fills of a template's XML."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pptx.opc.package import Part

from draftdeck.making.render.colours import BLACK, WHITE, Rgb, parse_rgb
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.ooxml.markup import Element, find, first, tag_of
from draftdeck.making.render.ooxml.package import listed
from draftdeck.making.render.paints import Bitmap, Fill, Gradient


@dataclass(frozen=True, eq=False)
class ThemeColours:
    """Resolves colours and fills under one theme and colour map."""

    theme: Element
    theme_part: Part
    colours: Mapping[str, Rgb]

    @staticmethod
    def of(theme: Element, theme_part: Part, colour_map: Mapping[str, str]) -> "ThemeColours":
        bare = ThemeColours(theme, theme_part, {})
        colours = {tag_of(entry): bare.colour(entry)[0] for entry in find(theme, "a:themeElements/a:clrScheme/*")}
        roles = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2", **colour_map}
        return replace(bare, colours=colours | {role: colours.get(name, BLACK) for role, name in roles.items()})

    def colour(self, holder: Element) -> tuple[Rgb, float]:
        """The colour that an element holds, and its opacity."""
        element = first([holder], "a:srgbClr|a:schemeClr|a:sysClr|a:prstClr|a:scrgbClr")
        return (BLACK, 1) if element is None else self._resolved(element)

    def _resolved(self, element: Element) -> tuple[Rgb, float]:
        value, opacity = element.get("val", ""), 1.0
        if digits := value if tag_of(element) == "srgbClr" else element.get("lastClr"):
            rgb = parse_rgb(digits)
        elif tag_of(element) == "scrgbClr":
            red, green, blue = (_share(element.get(key, "0")) ** (1 / 2.2) for key in "rgb")
            rgb = red, green, blue
        else:
            rgb = self.colours.get(value, WHITE if value in ("white", "window") else BLACK)
        for change in find(element, "*"):
            amount = percentage(change.get("val", "0"))
            rgb = _changed(rgb, tag_of(change), amount)
            opacity = min(1, max(0, amount)) if tag_of(change) == "alpha" else opacity
        return rgb, opacity

    def fill(self, element: Element | None, part: Part) -> Fill | None:
        """From a fill element of `part`, or a reference to one of the theme's fills."""
        if element is None:
            return None
        match tag_of(element):
            case "bgRef" | "fillRef":
                return self._themed(element)
            case "blipFill":
                return self._picture(element, part)
            case "gradFill":
                return self._gradient(element)
            case "solidFill":
                return Fill(*self.colour(element))
            case "pattFill":
                return self._hatching(element)
        return None

    def _themed(self, reference: Element) -> Fill | None:
        index = int(reference.get("idx", "0"))
        if index % 1000 == 0:
            return None
        fills = find(self.theme, "//a:bgFillStyleLst/*" if index > 1000 else "//a:fillStyleLst/*")
        colour, opacity = self.colour(reference)
        if index % 1000 > len(fills):
            return Fill(colour, opacity)
        tinted = replace(self, colours={**self.colours, "phClr": colour})
        return tinted.fill(fills[index % 1000 - 1], self.theme_part)

    def _picture(self, element: Element, part: Part) -> Fill | None:
        if not (images := listed(part, "a:blip/@r:embed", element)):
            return None
        bitmap = Bitmap(
            images[0].blob,
            crop=_within(_inner(element, "a:srcRect"), _inner(element, "a:stretch/a:fillRect")),
            tiled=bool(find(element, "a:tile")),
            tones=tuple(self._resolved(tone)[0] for tone in find(element, "a:blip/a:duotone/*")),
            brightness=percentage(first([element], "a:blip/a:lum/@bright", "0")),
            contrast=percentage(first([element], "a:blip/a:lum/@contrast", "0")),
        )
        return Fill(opacity=_share(first([element], "a:blip/a:alphaModFix/@amt", "100000")), pattern=bitmap)

    def _hatching(self, element: Element) -> Fill:
        """As it looks from a distance."""
        density = element.get("prst", "").removeprefix("pct")
        share = int(density) / 100 if density.isdigit() else 0.3
        paper, opacity = next(map(self.colour, find(element, "a:bgClr")), (WHITE, 1))
        ink, _ = next(map(self.colour, find(element, "a:fgClr")), (BLACK, 1))
        red, green, blue = (under + (over - under) * share for under, over in zip(paper, ink, strict=True))
        return Fill((red, green, blue), opacity)

    def _gradient(self, element: Element) -> Fill | None:
        stops = sorted((percentage(stop.get("pos", "0")), *self.colour(stop)) for stop in find(element, "a:gsLst/a:gs"))
        if not stops:
            return None
        focus = _inner(element, "a:path/a:fillToRect")
        centre = complex(focus.x + focus.width / 2, focus.y + focus.height / 2) if find(element, "a:path") else None
        gradient = Gradient(tuple(stops), int(first([element], "a:lin/@ang", 5400000)) / 60000, centre)
        return Fill(stops[len(stops) // 2][1], pattern=gradient)


def _inner(element: Element, path: str) -> Box:
    """What a rectangle that is given by its insets leaves of the unit square."""
    left, top, right, bottom = (percentage(first([element], f"{path}/@{side}", "0")) for side in "ltrb")
    return Box.between(left, top, 1 - right, 1 - bottom)


def _within(source: Box, target: Box) -> Box:
    """The part of a picture that shows in the unit square, when `source` is stretched over `target`."""
    if not target.area:
        return source
    across, down = source.width / target.width, source.height / target.height
    return Box(source.x - target.x * across, source.y - target.y * down, across, down)


def _share(value: str) -> float:
    return min(1, max(0, percentage(value)))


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
