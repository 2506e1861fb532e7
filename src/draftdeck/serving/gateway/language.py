"""The language of a reply."""

import json
import re
from contextlib import suppress

from draftdeck.text.language import likely_language

_SAMPLE_CHARACTERS = 4000
_MIN_LETTERS = 4
_JSON_START = re.compile(r'\{\s*"|^\s*\[\s*"')
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"?(\s*:)?')
_LABEL = re.compile(r"[!-~]*")


def reply_language(text: str) -> str | None:
    """The BCP 47 tag of what the reply says, without its thinking; None if that is unknown or hardly a word."""
    said = text.rpartition("</think>")[2][:_SAMPLE_CHARACTERS]
    if start := _JSON_START.search(said):
        said = f"{said[: start.start()].replace('```json', '')}\n{_json_prose(said[start.start() :])}"
    return (likely_language(said) or None) if sum(map(str.isalpha, said)) >= _MIN_LETTERS else None


def _json_prose(text: str) -> str:
    """The values of JSON, whole or cut off. Keys, ids and the words of an enum are English in every language."""
    values = []
    for value, colon in _JSON_STRING.findall(text):
        with suppress(ValueError):
            value = json.loads(f'"{value}"', strict=False)
        if not colon and not _LABEL.fullmatch(value):
            values.append(value)
    return "\n".join(values)
