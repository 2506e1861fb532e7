"""A mail as its file holds it, whichever program saved it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

MOST_NESTED = 20
"""Mails within mails, or parts within parts."""
MOST_PARTS = 1_000


class Body(NamedTuple):
    text: str
    is_html: bool = False


class Attachment(NamedTuple):
    name: str
    data: bytes
    content_id: str = ""
    """By which the body shows it in place."""
    is_hidden: bool = False
    """It is not listed among the attachments."""


@dataclass
class Letter:
    """Only what a reader of the mail sees: of the headers, who sent it, when, and about what."""

    sender: str = ""
    sent: str = ""
    subject: str = ""
    bodies: list[Body] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    enclosed: list["Letter"] = field(default_factory=list)
    """The mails that are attached to it."""


class Line(NamedTuple):
    """A line of a body, or a table or a picture, which has its text here and adds itself when it is drawn."""

    text: str
    depth: int = 0
    """How many times it is quoted."""
    draw: Callable[[], None] | None = None
