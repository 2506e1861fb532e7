"""Takes a message apart into the entries of the catalogue that it was made of."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from draftdeck.japanese.entries import MESSAGE, Catalogue, Entry, kind_of

# Text that can be taken apart in very many ways gets the best of those that were found within these.
_MOST_STEPS = 3000
_DEEPEST = 30

_SHAPES = {"n": re.compile(r"[-+]?\d[\d,.e+-]*%?"), "word": re.compile(r"\S+")}
_JOINT = re.compile(r"(?<=\.) |; ")


class Translation(NamedTuple):
    japanese: str
    known: int
    """How many characters of the English were found in the catalogue."""


class Parser:
    """Of the ways to read one message, it takes that which finds the most of it in the catalogue."""

    def __init__(self, message: str, catalogue: Catalogue) -> None:
        self._tables = {
            name: [entry for entry in entries if entry.longest_literal in message]
            for name, entries in catalogue.items()
        }
        self._found: dict[tuple[str, str], Translation | None] = {}
        self._steps_left = _MOST_STEPS

    def translate(self, text: str, table: str = MESSAGE, depth: int = 0) -> Translation | None:
        if depth > _DEEPEST:
            return None
        if (text, table) not in self._found:
            readings = list(self._as_one(text, table, depth))
            if table == MESSAGE:
                readings += self._as_several(text, depth)
            self._found[text, table] = _best(readings)
        return self._found[text, table]

    def _as_one(self, text: str, table: str, depth: int) -> Iterator[Translation]:
        for entry in self._tables[table]:
            if text.startswith(entry.literals[0]) and text.endswith(entry.literals[-1]):
                for values in self._values(entry, text, len(entry.literals[0])):
                    if translation := self._filled(entry, values, depth):
                        yield translation

    def _as_several(self, text: str, depth: int) -> Iterator[Translation]:
        """Messages are also joined, by a space after a full stop or by a semicolon."""
        for joint in _JOINT.finditer(text):
            if not self._step():
                return
            first = _best(self._as_one(text[: joint.start()], MESSAGE, depth + 1))
            if first and (rest := self.translate(text[joint.end() :], MESSAGE, depth + 1)):
                yield Translation(f"{first.japanese.removesuffix('。')}。{rest.japanese}", first.known + rest.known)

    def _values(self, entry: Entry, text: str, start: int, position: int = 0) -> Iterator[tuple[str, ...]]:
        """Yields each way in which the text from `start` fills the entry's fields from `position`."""
        if position == len(entry.fields):
            if start == len(text):
                yield ()
            return
        literal, shape = entry.literals[position + 1], _SHAPES.get(kind_of(entry.fields[position]))
        is_last = position + 1 == len(entry.fields)
        end = len(text) - len(literal) if is_last else text.find(literal, start)
        while end >= start and self._step():
            if not shape or shape.fullmatch(text, start, end):
                for later in self._values(entry, text, end + len(literal), position + 1):
                    yield text[start:end], *later
            end = -1 if is_last else text.find(literal, end + 1)

    def _filled(self, entry: Entry, values: tuple[str, ...], depth: int) -> Translation | None:
        # Punctuation counts against a reading, or a colon in a file's name would be taken for ours.
        shown, known, inner = list(values), -1 if entry.is_frame else entry.length, None
        for position, table in enumerate(map(kind_of, entry.fields)):
            if table in self._tables and (inner := self._inner(values[position], table, depth + 1)):
                shown[position], known = inner.japanese, known + inner.known
        # Only a message or a term of ours in its last field shows that a frame is ours too.
        if entry.is_frame and not inner:
            return None
        return Translation(entry.filled(shown), known)

    def _inner(self, text: str, table: str, depth: int) -> Translation | None:
        """A message inside another has often lost its full stop."""
        as_it_is = self.translate(text, table, depth)
        whole = self.translate(f"{text}.", table, depth) if table == MESSAGE and not text.endswith(".") else None
        return _best([as_it_is, whole and Translation(whole.japanese.removesuffix("。"), whole.known - 1)])

    def _step(self) -> bool:
        self._steps_left -= 1
        return self._steps_left >= 0


def _best(readings: Iterable[Translation | None]) -> Translation | None:
    return max(filter(None, readings), key=lambda reading: reading.known, default=None)
