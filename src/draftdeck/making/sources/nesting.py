"""Which item of a list stands under which."""

from dataclasses import replace

from draftdeck.making.sources.model import Passage

LEVEL_POINTS = 7
"""The least indent that makes a level. Numbers that are set flush right differ by less."""
_COLUMN_POINTS = 90
_DEEPEST = 9
_LONGEST_NAME = 80


class Nesting:
    """Give it the passages of a document in their order."""

    def __init__(self) -> None:
        self._open: list[tuple[float, Passage]] = []

    def placed(self, passage: Passage, indent: float) -> Passage:
        """`indent` is in points. A paragraph ends a list, unless it is indented under one of its items."""
        if self._open:
            last_indent, last = self._open[-1]
            if last.place.headings != passage.place.headings or indent - last_indent > _COLUMN_POINTS:
                self._open = []
        while self._open and indent - self._open[-1][0] < LEVEL_POINTS:
            self._open.pop()
        if not passage.is_list_item:
            return passage
        under = tuple(_name(item) for _, item in self._open)
        if len(self._open) < _DEEPEST:
            self._open.append((indent, passage))
        return replace(passage, under=under) if under else passage


def typed_indent(line: str) -> float:
    """In points, of the spaces and tabs that a line starts with."""
    spaces = line[: len(line) - len(line.lstrip())]
    return sum(
        LEVEL_POINTS / 2 if space in " \xa0" else LEVEL_POINTS * (2 if space == "\t" else 1) for space in spaces[:40]
    )


def _name(item: Passage) -> str:
    return item.text if len(item.text) <= _LONGEST_NAME else item.text[:_LONGEST_NAME].rsplit(" ", 1)[0] + "…"
