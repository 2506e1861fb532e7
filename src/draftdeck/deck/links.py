"""A slide's links to its data, as the one comment that carries them through the Markdown."""

import json
import re

from draftdeck.deck.model import DataLink

LINKS_VERSION = 1
LINKS_COMMENT = re.compile(r"links:\s*(\{.*)")
# Within the comment, these could end it or be read as Markdown.
_MARKS = re.compile(r"[<>`＊]|(?<=!)\[|(?<=\[)\^")


def links_comment(links: list[DataLink]) -> str:
    listed = [{"figure": link.figure, "address": link.fields} if link.figure else link.fields for link in links]
    text = json.dumps({"version": LINKS_VERSION, "links": listed}, ensure_ascii=False, separators=(",", ":"))
    return f"<!-- links: {_MARKS.sub(lambda mark: f'\\u{ord(mark[0]):04x}', text)} -->"


def read_links(text: str) -> list[DataLink] | None:
    """Returns the links in a comment's JSON. None if it is damaged, or of a later version."""
    try:
        stored = json.loads(text)
        if stored["version"] != LINKS_VERSION:
            return None
        return [
            DataLink.to(link["address"], link["figure"]) if "figure" in link else DataLink.to(link)
            for link in stored["links"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
