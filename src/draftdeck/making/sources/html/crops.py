"""How much of a picture a web page shows, by the styles written on it and on its frame."""

import re

from lxml import etree

from draftdeck.limits.pictures import Crop

_DECLARATION = re.compile(r"([\w-]+)\s*:\s*([^;]*[^;\s])")
_PIXELS = re.compile(r"(-?\d{1,6}(?:\.\d+)?)(?:px)?")
_CUTS = ("clip", "clip-path", "mask", "mask-image", "object-view-box")


def crop_of(image: etree._Element) -> Crop | None:
    """None if it is cut in a way that only a browser could follow."""
    own = _style(image)
    is_cut = any(own.get(name, "none") not in ("none", "auto") for name in _CUTS)
    if is_cut or own.get("object-fit") in ("cover", "none"):
        return None
    frame = {} if (parent := image.getparent()) is None else _style(parent)
    if frame.get("overflow") not in ("hidden", "clip"):
        return Crop()
    across, down = _cut(own, frame, "width", "left"), _cut(own, frame, "height", "top")
    return Crop(across[0], down[0], across[1], down[1]) if across and down else None


def _cut(own: dict[str, str], frame: dict[str, str], size: str, side: str) -> tuple[float, float] | None:
    """The shares that lie before and after the frame along one axis."""
    if size not in frame:
        return None if "margin" in own or own.get(f"margin-{side}", "").startswith("-") else (0, 0)
    typed = own.get(size, ""), frame[size], own.get(f"margin-{side}", "0"), own.get(side, "0")
    lengths = [float(found[1]) for text in typed if (found := _PIXELS.fullmatch(text))]
    if len(lengths) < len(typed) or lengths[0] <= 0 or "-" in own.get("margin", ""):
        return None
    whole, window, margin, offset = lengths
    return -(margin + offset) / whole, (margin + offset + whole - window) / whole


def _style(element: etree._Element) -> dict[str, str]:
    sizes = {name: size for name in ("width", "height") if (size := element.get(name))}
    return sizes | dict(_DECLARATION.findall(element.get("style", "").lower()))
