"""A flow's boxes and arrows: which arrows loop back, which path is the main one, and in what order to place them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from draftdeck.deck import Flow, Rich, plain
from draftdeck.making.render.visuals.diagrams.sketch import is_bold


class Arrow(NamedTuple):
    """Its ends are the numbers of boxes."""

    source: int
    target: int
    label: Rich = ""


@dataclass(frozen=True)
class Graph:
    """Boxes are numbered in the order of their first mention."""

    boxes: tuple[Rich, ...]
    arrows: tuple[Arrow, ...]

    @staticmethod
    def of(flow: Flow) -> "Graph":
        """A box is the same however it is emphasised, and a repeated arrow is drawn once, with all its labels."""
        texts: dict[str, Rich] = {}
        labels: dict[tuple[str, str], list[Rich]] = {}
        for link in flow.links:
            for text in (link.source, link.target):
                texts[_name(text)] = max(texts.get(_name(text), text), text, key=len)
            labels.setdefault((_name(link.source), _name(link.target)), []).append(link.label.strip())
        numbers = {name: number for number, name in enumerate(texts)}
        arrows = (
            Arrow(numbers[source], numbers[target], " / ".join(dict.fromkeys(filter(None, written))))
            for (source, target), written in labels.items()
        )
        return Graph(tuple(texts.values()), tuple(arrows))

    def leaving(self, box: int) -> list[Arrow]:
        return [arrow for arrow in self.arrows if arrow.source == box]

    def entering(self, box: int) -> list[Arrow]:
        return [arrow for arrow in self.arrows if arrow.target == box]

    def onward(self, arrows: Sequence[Arrow]) -> list[Arrow]:
        return [arrow for arrow in arrows if arrow not in self.loops]

    def is_decision(self, box: int) -> bool:
        """Whether the flow parts here on a condition."""
        leaving = [arrow for arrow in self.leaving(box) if arrow.target != box]
        is_question = plain(self.boxes[box]).endswith(("?", "？"))
        return len(leaving) > 1 and (is_question or all(arrow.label for arrow in leaving))

    @cached_property
    def loops(self) -> frozenset[Arrow]:
        """The arrows that lead back to a box on the way to them."""
        found: set[Arrow] = set()
        seen: set[int] = set()

        def visit(path: list[int]) -> None:
            seen.add(path[-1])
            for arrow in self.leaving(path[-1]):
                if arrow.target in path:
                    found.add(arrow)
                elif arrow.target not in seen:
                    visit([*path, arrow.target])

        for box in range(len(self.boxes)):
            if box not in seen:
                visit([box])
        return frozenset(found)

    @cached_property
    def main_path(self) -> list[int]:
        """The way to the furthest end. At a decision it takes the first answer, and of parallel ways the longest."""
        ends = [box for box in range(len(self.boxes)) if not self.onward(self.leaving(box))]
        end = max(ends, key=lambda box: (not self.leaving(box), self._nearest(box), len(self._longest_paths[box])))
        path = [end]
        while entering := self.onward(self.entering(path[0])):
            longest = max(len(self._longest_paths[arrow.source]) for arrow in entering)
            equals = [arrow for arrow in entering if len(self._longest_paths[arrow.source]) == longest]
            firsts = [
                arrow
                for arrow in entering
                if self.is_decision(arrow.source) and arrow == self.onward(self.leaving(arrow.source))[0]
            ]
            is_parallel = not any(arrow.label for arrow in equals)
            path.insert(0, (firsts[0] if firsts else equals[(len(equals) - 1) // 2 * is_parallel]).source)
        return path

    @cached_property
    def landmarks(self) -> list[int]:
        """The few boxes that were typed in bold, or else the start and the end."""
        bold = [box for box, text in enumerate(self.boxes) if is_bold(text)]
        if 0 < 2 * len(bold) <= len(self.boxes):
            return bold
        start, end = self.main_path[0], self.main_path[-1]
        return ([] if self.is_decision(start) else [start]) + ([] if self.leaving(end) else [end])

    def _nearest(self, box: int) -> int:
        """The fewest arrows from any start."""
        steps, boxes = 0, {box}
        while all(self.onward(self.entering(other)) for other in boxes):
            steps, boxes = steps + 1, {arrow.source for other in boxes for arrow in self.onward(self.entering(other))}
        return steps

    @cached_property
    def order(self) -> list[int]:
        """Each box follows one that it is joined to, and none is placed long after its neighbours."""
        order = [self.main_path[0]]
        while waiting := [box for box in range(len(self.boxes)) if box not in order]:
            ends = ((arrow.source, arrow.target) for arrow in self.arrows)
            near = {box for pair in ends if pair[0] in order or pair[1] in order for box in pair}
            ranks = [
                (box not in near, len(self._longest_paths[box]), box not in self.main_path, box) for box in waiting
            ]
            order.append(min(ranks)[-1])
        return order

    @cached_property
    def _longest_paths(self) -> list[list[int]]:
        """For each box, the longest way to it."""
        paths = [[box] for box in range(len(self.boxes))]
        for _ in self.boxes:
            for arrow in self.onward(self.arrows):
                if len(paths[arrow.source]) >= len(paths[arrow.target]):
                    paths[arrow.target] = [*paths[arrow.source], arrow.target]
        return paths


def _name(text: Rich) -> str:
    return " ".join(plain(text).split())
