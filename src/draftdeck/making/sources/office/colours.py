"""The colours and fills that Office's markup names, by themselves or by way of the theme."""

import colorsys
import io
import math
from collections.abc import Mapping
from contextlib import suppress

from PIL import Image

from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, name_of
from draftdeck.making.sources.unseen import ANY_COLOUR, CLEAR, UNKNOWN, Paint, Rgba, faded, named_colour

type Region = tuple[float, float, float, float]
"""The left, top, right and bottom of a part of a picture, as shares of the whole."""

FILLS = ("noFill", "solidFill", "gradFill", "pattFill", "blipFill", "grpFill")
_ROLES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_SYSTEM = {"window": "white", "windowText": "black"}
_SAMPLE_PIXELS = 64
_MOST_PIXELS = 9_000_000
_MOST_SAMPLES = 60


class Theme:
    """`roles` says which of its colours stand for `bg1`, `tx1` and the like."""

    def __init__(self, part: OfficePart | None = None, roles: Mapping[str, str] | None = None) -> None:
        self._elements = find(part.xml if part else None, "themeElements")
        self._roles = _ROLES | dict(roles or {})
        self._scheme: dict[str, Paint] = {}
        self._scheme = {name_of(entry): self.colour(entry) for entry in find_all(self._elements, "clrScheme/*")}

    def named(self, name: str) -> Paint:
        return self._scheme.get(self._roles.get(name, name), ANY_COLOUR)

    def colour(self, holder: Element | None, given: Paint = ANY_COLOUR) -> Paint:
        """The colour in an element. `given` is the one that a shape gives to a fill of the theme."""
        if holder is None or not len(holder):
            return ANY_COLOUR
        colour, name = holder[0], attribute(holder[0])
        match name_of(colour):
            case "schemeClr":
                paint = given if name == "phClr" else self.named(name)
            case "scrgbClr":
                red, green, blue = (255 * max(0, share(colour, key)) ** (1 / 2.2) for key in "rgb")
                paint = frozenset({(red, green, blue, 1)})
            case _:
                paint = named_colour(colour.get("lastClr") or _SYSTEM.get(name, name)) or ANY_COLOUR
        for change in colour:
            paint = changed(paint, name_of(change), share(change))
        return paint

    def fill(self, fill: Element | None, given: Paint = ANY_COLOUR) -> Paint:
        """Of one of `FILLS`, or of a reference to a fill of the theme."""
        match "noFill" if fill is None else name_of(fill):
            case "noFill":
                return CLEAR
            case "solidFill":
                return self.colour(fill, given)
            case "gradFill" | "pattFill":
                stops = [*find_all(fill, "gsLst/gs"), *find_all(fill, "fgClr"), *find_all(fill, "bgClr")]
                return frozenset[Rgba]().union(*(self.colour(stop, given) for stop in stops[:10])) or UNKNOWN
            case "fillRef" | "bgRef":
                is_background, index = divmod(integer(fill, "idx"), 1000)
                styles = list(find_all(self._elements, f"fmtScheme/{'bgFill' if is_background else 'fill'}StyleLst/*"))
                if not index:
                    return CLEAR
                is_defined = index <= len(styles) and name_of(styles[index - 1]) in FILLS
                return self.fill(styles[index - 1], self.colour(fill)) if is_defined else self.colour(fill)
        return UNKNOWN


class PictureColours:
    """Looks at small copies of one file's pictures, and at no more of them than is quick."""

    def __init__(self) -> None:
        self._samples: dict[str, Image.Image | None] = {}

    def within(self, fill: Element, part: OfficePart, region: Region = (0, 0, 1, 1)) -> Paint:
        """What a `blipFill` of the part paints there."""
        blip = find(fill, "blip")
        picture = part.linked(attribute(blip, "embed"))
        is_altered = any(
            name_of(effect) != "extLst" and (len(effect) or effect.keys()) for effect in find_all(blip, "*")
        )
        is_placed = find(fill, "tile") is not None or any(inset.keys() for inset in find_all(fill, "stretch/fillRect"))
        if picture is None or is_altered or is_placed or (sample := self._sample(picture)) is None:
            return UNKNOWN
        left, top, right, bottom = (share(find(fill, "srcRect"), side) for side in "ltrb")
        if min(left, top, right, bottom, 1 - left - right, 1 - top - bottom) < 0:
            return UNKNOWN
        across = [(left + min(max(at, 0), 1) * (1 - left - right)) * sample.width for at in region[::2]]
        down = [(top + min(max(at, 0), 1) * (1 - top - bottom)) * sample.height for at in region[1::2]]
        piece = sample.crop((int(across[0]), int(down[0]), math.ceil(across[1]), math.ceil(down[1])))
        if not piece.width or not piece.height:
            return UNKNOWN
        red, green, blue, alpha = ((min(band), max(band)) for band in map(Image.Image.tobytes, piece.split()))
        if alpha[0] < 250:
            return UNKNOWN if alpha[1] else CLEAR
        return frozenset((red[end], green[end], blue[end], 1) for end in (0, 1))

    def _sample(self, picture: OfficePart) -> Image.Image | None:
        if picture.path not in self._samples and len(self._samples) < _MOST_SAMPLES:
            self._samples[picture.path] = None
            with (
                suppress(
                    OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning
                ),
                Image.open(io.BytesIO(picture.read()), formats=("PNG", "JPEG", "GIF")) as image,
            ):
                image.draft("RGB", (_SAMPLE_PIXELS, _SAMPLE_PIXELS))
                if image.width * image.height <= _MOST_PIXELS:
                    size = (_SAMPLE_PIXELS, _SAMPLE_PIXELS)
                    self._samples[picture.path] = image.convert("RGBA").resize(size, Image.Resampling.BOX)
        return self._samples.get(picture.path)


def fill_in(properties: Element | None) -> Element | None:
    return next((child for child in find_all(properties, "*") if name_of(child) in FILLS), None)


def fill_of(shape: Element) -> Element | None:
    """A shape's own fill, or else that of its style."""
    fill = find(shape, "blipFill") if name_of(shape) == "pic" else fill_in(find(shape, "spPr"))
    return find(shape, "style/fillRef") if fill is None else fill


def share(element: Element | None, name: str = "val") -> float:
    """Of 1. The strict form of the format writes 30000 as `30%`."""
    return integer(element, name) / (100 if attribute(element, name).endswith("%") else 100_000)


def changed(paint: Paint, change: str, amount: float) -> Paint:
    """After a change such as `lumMod`. Those of hue and saturation do little to what can be seen."""
    if change in ("alpha", "alphaMod"):
        return faded(paint, amount)
    # A colour that is not known stays so, however pale it is made.
    return paint if len(paint) > 1 else frozenset(_changed(colour, change, amount) for colour in paint)


def _changed(colour: Rgba, change: str, amount: float) -> Rgba:
    red, green, blue = (channel / 255 for channel in colour[:3])
    if change in ("lumMod", "lumOff"):
        hue, light, saturation = colorsys.rgb_to_hls(min(red, 1), min(green, 1), min(blue, 1))
        light = light * amount if change == "lumMod" else light + amount
        red, green, blue = colorsys.hls_to_rgb(hue, min(max(light, 0), 1), saturation)
    elif change in ("tint", "shade"):
        amount = min(max(amount, 0), 1)
        added = 1 - amount if change == "tint" else 0
        red, green, blue = ((max(part, 0) ** 2.2 * amount + added) ** (1 / 2.2) for part in (red, green, blue))
    return red * 255, green * 255, blue * 255, colour[3]
