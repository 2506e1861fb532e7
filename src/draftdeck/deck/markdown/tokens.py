"""What the scanner finds."""

from typing import NamedTuple

from draftdeck.deck.model import Content, DataLink


class Heading(NamedTuple):
    """`is_labelled` where it was written as `Slide 3: …`; `classes` are pandoc's `{.name}`."""

    level: int
    text: str
    is_labelled: bool = False
    classes: str = ""


class Open(NamedTuple):
    """`::: name arguments`, or a `<div>`."""

    name: str
    arguments: str = ""


class Notes(NamedTuple):
    """What the speaker says, or what a slide was written from."""

    text: str
    is_evidence: bool = False
    links: tuple[DataLink, ...] = ()


class Footer(NamedTuple):
    """Marp's directive."""

    text: str


class Close:
    """A line of colons alone, or `</div>`."""


class SlideBreak:
    """A line between slides."""


class Token(NamedTuple):
    """What was found, and on which line it starts."""

    line: int
    value: Heading | Open | Close | SlideBreak | Notes | Footer | Content
