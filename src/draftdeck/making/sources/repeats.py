"""Several mails of one thread, each of which quotes those before it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from draftdeck.making.sources.model import Document, Part, Passage, SourceTable

_DISTINCTIVE_CHARACTERS = 40


def message_key(text: str, heading: str) -> tuple[str, str]:
    """The same for two copies of a message. A copy's time may be on another clock, so only its month counts.

    Two people may well both write "Agreed", so the sender and the time tell short messages apart.
    """
    words = "".join(text.split())
    day = re.search(r"\d{4}-\d\d", heading)
    return words, (day[0] if day else "") if len(words) > _DISTINCTIVE_CHARACTERS else heading


def without_repeated_messages(documents: Sequence[Document]) -> list[Document]:
    """Each message stays in the shortest mail that has it, which is its own. A mail with nothing else goes."""
    seen: set[tuple[str, str]] = set()
    kept: dict[int, Document] = {}
    for index, document in sorted(enumerate(documents), key=lambda pair: len(pair[1].parts)):
        messages = list(_messages(document))
        parts = tuple(part for key, own in messages if key not in seen for part in own)
        seen.update(key for key, _ in messages if key)
        if parts or not document.parts:
            kept[index] = document if len(parts) == len(document.parts) else replace(document, parts=parts)
    return [kept[index] for index in sorted(kept)]


def _messages(document: Document) -> Iterator[tuple[tuple[str, str] | None, list[Part]]]:
    for heading, group in groupby(document.parts, lambda part: part.place.headings[0] if part.place.is_message else ""):
        parts = list(group)
        text = "".join(map(_words, parts)) if heading else ""
        yield (message_key(text, heading) if text else None), parts


def _words(part: Part) -> str:
    return part.text if isinstance(part, Passage) else repr(part.rows) if isinstance(part, SourceTable) else ""
