"""The warnings and errors of one reading."""

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice, in_file

_MOST_WARNINGS = 50


class ReadingReport:
    """Collects warnings, each naming the file and the place in it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._warnings: dict[str, None] = {}

    def warn(self, place: int | str, message: str) -> None:
        """`place` is a line's number, or words such as `slide 3`."""
        self._warnings[self._located(place, message)] = None

    def error(self, place: int | str, message: str) -> DraftDeckError:
        return DraftDeckError(self._located(place, message))

    @property
    def warnings(self) -> tuple[str, ...]:
        found = tuple(self._warnings)
        if len(found) <= _MOST_WARNINGS:
            return found
        return (
            *found[:_MOST_WARNINGS],
            Notice("{file}: {count:,} more warnings are not shown.", file=self.name, count=len(found) - _MOST_WARNINGS),
        )

    def _located(self, place: int | str, message: str) -> str:
        line = Notice("line {line}", line=place) if isinstance(place, int) else place
        return in_file(Notice("{file}, {place}", file=self.name, place=line), message)


def excerpt(text: str) -> str:
    """The start of a text, quoted, to find it by."""
    words = " ".join(text[:200].split())
    return f'"{words[:60]}…"' if len(words) > 60 else f'"{words}"'
