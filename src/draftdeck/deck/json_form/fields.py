"""Reads a JSON object whose keys may be spelled in several ways, keeping track of those not yet read."""

import re

from draftdeck.deck.json_form.syntax import Json
from draftdeck.text import clean

# They say how a slide should look or where it stands, and hold none of its words.
_LOOKS = {"id", "index", "number", "slide_number", "page", "slide", "layout", "type", "kind", "slide_type", "$schema"}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[ -]")


class Fields:
    """`speakerNotes`, `Speaker Notes` and `speaker_notes` are one key."""

    def __init__(self, value: dict[str, Json]) -> None:
        self.unread: dict[str, Json] = {}
        self._spellings: dict[str, str] = {}
        for key, inner in value.items():
            name = _WORD_BREAK.sub("_", key).lower()
            name = f"{key} " if name in self.unread else name
            self.unread[name], self._spellings[name] = inner, key

    def spelled(self, name: str) -> str:
        """A key as it was written, for where it is a label."""
        return clean(self._spellings.get(name, name))

    def take(self, *names: str) -> Json:
        """The value under the first of these keys that has one."""
        for name in names:
            if (value := self.unread.pop(name, None)) not in (None, "", [], False):
                return value
        return None

    def text(self, *names: str) -> str:
        return text_of(self.take(*names))

    def rest(self) -> dict[str, Json]:
        """What holds words and has not been read."""
        return {
            key: value
            for key, value in self.unread.items()
            if _has_words(value) and not (key in _LOOKS and isinstance(value, str))
        }

    def take_rest(self) -> dict[str, Json]:
        """All that is left, under its keys as they were written."""
        rest = {self.spelled(key): value for key, value in self.rest().items()}
        self.unread.clear()
        return rest


def _has_words(value: Json) -> bool:
    if isinstance(value, list | dict):
        return any(map(_has_words, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and bool(value.strip())


def text_of(value: Json) -> str:
    """All the words in a value, a line for each part."""
    match value:
        case str():
            return clean(value).strip()
        case bool():
            return "✓" if value else "✗"
        case list():
            return "\n".join(filter(None, map(text_of, value)))
        case dict():
            return "\n".join(f"{clean(key)}: {text}" for key, inner in value.items() if (text := text_of(inner)))
    return ""
