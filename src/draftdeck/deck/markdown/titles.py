"""A heading's text, without its closing marks, its attributes and a label such as `Slide 3:`."""

import re

from draftdeck.deck.markdown.lines import SLIDE_LABEL, unbolded
from draftdeck.deck.markdown.prose import literal
from draftdeck.deck.markdown.tokens import Heading

_ATTRIBUTES = re.compile(r"(?<!\\)\{(?:-|[.#][A-Za-z][^{}]*|[\w-]+=[^{}]*)\}$")


def titled(level: int, text: str) -> Heading:
    text = text.strip()
    if (bare := text.rstrip("#")) != text and bare[-1:] in ("", " "):
        text = bare.rstrip()
    attributes = _ATTRIBUTES.search(text[-200:])
    classes = attributes[0] if attributes else ""
    text = text.removesuffix(classes).rstrip()
    if literal(text) != text:
        return Heading(level, literal(text), classes=classes)
    text = unbolded(text)
    bare = text.replace("**", "", 2) if text.startswith("**") else text
    label = SLIDE_LABEL.match(bare)
    return Heading(level, unbolded(bare[label.end() :]) if label else text, bool(label), classes)
