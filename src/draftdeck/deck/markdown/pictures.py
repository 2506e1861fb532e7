"""Pictures in a line, as Markdown, Marp, pandoc and HTML write them."""

import re
from urllib.parse import unquote

from draftdeck.deck.inline import plain
from draftdeck.deck.markdown.lines import masked
from draftdeck.deck.model import Image

_IMAGE = re.compile(
    r"""!\[([^\[\]]*)\]\(\s*+(?:<([^<>]+)>|((?:[^()"]|\([^()]*\))+?))(?:\s"[^"]*")?\)(?:\{[^{}]*\})?|<img\s([^<>]*)>""",
    re.I,
)
_IMAGE_STYLE = re.compile(r"(?:w|h|width|height|left|right|opacity|blur|brightness):\S+|bg|center")
_BACKGROUND_STYLE = re.compile(r"left|right|fit|contain|cover|auto|vertical|\d+%")


def without_pictures(text: str) -> tuple[str, list[Image]]:
    """The rest of the line, and the pictures that stood in it."""
    if "![" not in text and "<img" not in text.lower():
        return text, []
    mask, pictures = masked(text), []

    def take(image: re.Match[str]) -> str:
        picture = _picture(image)
        if mask[image.start()] == "\0" or not picture.path:
            return image[0]
        pictures.append(picture)
        return ""

    return _IMAGE.sub(take, text), pictures


def _picture(image: re.Match[str]) -> Image:
    alt, path = image[1] or "", image[2] or unquote(image[3] or "").strip()
    if image[4] is not None:
        attributes = {name.lower(): value for name, _, value in re.findall(r"""\b(src|alt)=(["'])(.*?)\2""", image[4])}
        alt, path = attributes.get("alt", ""), attributes.get("src", "")
    words = alt.split()
    if "bg" in words:
        words = [word for word in words if not _BACKGROUND_STYLE.fullmatch(word)]
    if "bg" in words or words == ["center"] or ":" in alt:
        words = [word for word in words if not _IMAGE_STYLE.fullmatch(word)]
    return Image(path=path, alt=plain(" ".join(words)))
