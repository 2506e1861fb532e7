"""The numbers that Word puts before paragraphs, counted as Word counts them."""

import re
from typing import NamedTuple

from draftdeck.making.sources.list_numbers import numeral
from draftdeck.making.sources.office.word.styles import Look, indent_of
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_on
from draftdeck.making.sources.prose import tidy
from draftdeck.making.sources.symbols import bullet_box

_LONGEST_PATTERN = 100


class Marker(NamedTuple):
    """What stands before a paragraph: a number, a check box, or neither."""

    number: str = ""
    box: str = ""
    depth: int = 0
    indent: float = 0


class _List(NamedTuple):
    shared_id: str
    """Lists of one definition count on from one another."""
    levels: dict[int, Element]
    restarts: dict[int, int]
    """The numbers at which levels start afresh when this list first uses them."""


class Lists:
    def __init__(self, root: Element | None) -> None:
        self._definitions = {attribute(each, "abstractNumId"): each for each in find_all(root, "abstractNum")}
        self._instances = {integer(each, "numId"): each for each in find_all(root, "num")}
        self._styled = {attribute(find(each, "styleLink")): key for key, each in self._definitions.items()}
        self._lists: dict[int, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}

    def next_marker(self, look: Look) -> Marker:
        """Counts a paragraph. Call it once for each, in order."""
        if look.list_id not in self._instances:
            return Marker()
        shared_id, levels, restarts = self._list(look.list_id)
        depth = look.list_level
        if depth is None:
            depth = next((at for at, level in levels.items() if attribute(find(level, "pStyle")) == look.style), 0)
        if (level := levels.get(depth)) is None:
            return Marker()
        counts = self._counts.setdefault(shared_id, {})
        counts[depth] = restarts.pop(depth, counts[depth] + 1 if depth in counts else _start(level))
        for deeper in [at for at in counts if at > depth]:
            if depth < integer(find(levels.get(deeper), "lvlRestart"), default=deeper):
                del counts[deeper]
        pattern = attribute(find(level, "lvlText"))[:_LONGEST_PATTERN]
        indent = indent_of(find(level, "pPr")) or 0
        if _style(level) == "bullet":
            return Marker("", bullet_box(pattern, attribute(find(level, "rPr/rFonts"), "ascii")), depth, indent)

        def spelled(reference: re.Match[str]) -> str:
            at = int(reference[1]) - 1
            style = "decimal" if is_on(level, "isLgl") else _style(levels.get(at))
            return numeral(counts.setdefault(at, _start(levels.get(at))), style)

        return Marker(tidy(re.sub("%([1-9])", spelled, pattern)), "", depth, indent)

    def _list(self, list_id: int) -> _List:
        if list_id not in self._lists:
            instance = self._instances[list_id]
            shared_id = attribute(find(instance, "abstractNumId"))
            if link := attribute(find(self._definitions.get(shared_id), "numStyleLink")):
                shared_id = self._styled.get(link, shared_id)
            levels = [*find_all(self._definitions.get(shared_id), "lvl"), *find_all(instance, "lvlOverride/lvl")]
            restarts = {
                integer(override, "ilvl"): integer(start)
                for override in find_all(instance, "lvlOverride")
                for start in find_all(override, "startOverride")
            }
            self._lists[list_id] = _List(shared_id, {integer(level, "ilvl"): level for level in levels}, restarts)
        return self._lists[list_id]


def _start(level: Element | None) -> int:
    return integer(find(level, "start"), default=1)


def _style(level: Element | None) -> str:
    return attribute(find(level, ".//numFmt"))
