"""Which boxes of a drawing its lines join, whether they are fixed to them or only touch them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from draftdeck.making.sources.office.powerpoint.drawn_lines import DrawnLine, drawn_line
from draftdeck.making.sources.office.powerpoint.geometry import POINT, Nearby, ShapeBounds, at_point
from draftdeck.making.sources.office.powerpoint.shapes import TITLES, SourceShape

_TOUCH = 6 * POINT
_ARROW_GAP = 18 * POINT
_BLOCK_GAP = 36 * POINT
_JUNCTION = 3 * POINT
_LABEL_GAP = 14 * POINT
_LONGEST_LABEL = 24
_MOST_TEXTS = 6


@dataclass(eq=False)
class Node:
    """A box, with the shapes that hold its words."""

    shape: SourceShape
    box: ShapeBounds
    texts: list[SourceShape] = field(default_factory=list)


class Link(NamedTuple):
    start: Node
    end: Node
    sign: str
    """`→`, `↔`, or `—` for a line that does not point."""
    label: SourceShape | None = None


class _End(NamedTuple):
    node: Node
    is_head: bool


class Links:
    """`is_unsure` if an arrow or a connector could not be followed from one box to another."""

    def __init__(self, shapes: list[SourceShape], pause: Callable[[], None]) -> None:
        self.found: list[Link] = []
        self.is_unsure = False
        self._pause = pause
        self._lines = [line for shape in shapes if (line := drawn_line(shape)) and not _is_step(line)]
        if not self._lines:
            return
        drawn = {line.shape for line in self._lines}
        others = [
            shape for shape in shapes if shape not in drawn and shape.role not in TITLES and shape.kind in ("sp", "pic")
        ]
        self._texts = Nearby((shape.box, shape) for shape in others if shape.box and shape.lines)
        nodes = [node for shape in others if (node := self._node(shape))]
        self._by_id = {node.shape.shape_id: node for node in nodes}
        self._line_places = Nearby((line.box, index) for index, line in enumerate(self._lines))
        self._nodes = Nearby((node.box, node) for node in nodes)
        self._ends = [[self._attached(line, side) for side in (0, 1)] for line in self._lines]
        self._labelled = {text for ends in self._ends for node in ends if node for text in node.texts}
        for net in self._nets():
            self.found += self._links(net)

    def _node(self, shape: SourceShape) -> Node | None:
        """A box may have its words in text boxes on top of it, and a picture in one under it."""
        self._pause()
        if not (box := shape.box):
            return None
        texts = [shape] if shape.lines else []
        if not texts:
            reach = box._replace(bottom=box.bottom + _ARROW_GAP) if shape.kind == "pic" else box
            near = (text for text in self._texts.touching(reach) if text.box)
            texts = [
                text
                for text in near
                if text.box and not reach.distance(text.box.centre) and text.box.area < reach.area * 3
            ]
        texts.sort(key=lambda text: text.box.top if text.box else 0)
        return Node(shape, box, texts) if 0 < len(texts) <= _MOST_TEXTS else None

    def _attached(self, line: DrawnLine, side: int) -> Node | None:
        self._pause()
        point, other = line.ends[side], line.ends[1 - side]
        glued = self._by_id.get(line.glued[side]) if line.glued[side] else None
        if glued:
            return glued
        gap = _BLOCK_GAP if line.is_block else _ARROW_GAP if any(line.heads) else _TOUCH
        # An end reaches for what lies ahead of it, not for what the line runs past.
        behind = line.path[-2] if side else line.path[1]
        ahead = point + (point - behind) / (abs(point - behind) or 1) * _TOUCH / 2
        near = [
            node
            for node in self._nodes.touching(at_point(point).grown(gap, gap))
            if node.box.distance(point) <= gap and node.box.distance(other) > node.box.distance(point)
            if node.box.distance(ahead) <= max(node.box.distance(point) - _TOUCH / 4, 0) or not node.box.distance(point)
            if (node.shape.is_boxed or any(line.heads)) and "allout" not in node.shape.outline
        ]
        return min(
            near,
            key=lambda node: (not node.shape.is_boxed, node.box.distance(point) // _JUNCTION, node.box.area),
            default=None,
        )

    def _nets(self) -> Iterator[list[int]]:
        """Lines that run into one another, as those from one box to several do."""
        joined = defaultdict(set)
        for index, (line, ends) in enumerate(zip(self._lines, self._ends, strict=True)):
            loose = [point for point, node in zip(line.ends, ends, strict=True) if node is None]
            for other in (
                self._line_places.touching(line.box.grown(_JUNCTION, _JUNCTION)) if loose and not line.is_block else ()
            ):
                self._pause()
                if self._lines[other].is_block:
                    continue
                # A bar that ends at no box also joins the lines that cross it on their way to one.
                crosses = len(loose) == 2 and any(self._ends[other]) and _cross(line, self._lines[other])
                if crosses or any(self._lines[other].distance(point) <= _JUNCTION for point in loose):
                    joined[index].add(other)
                    joined[other].add(index)
        seen: set[int] = set()
        for first in range(len(self._lines)):
            net = [] if first in seen else [first]
            seen.add(first)
            for index in net:
                net += (fresh := sorted(joined[index] - seen))
                seen.update(fresh)
            yield from [net] if net else []

    def _links(self, net: list[int]) -> list[Link]:
        lines = [self._lines[index] for index in net]
        ends = [
            _End(node, is_head)
            for index in net
            for node, is_head in zip(self._ends[index], self._lines[index].heads, strict=True)
            if node
        ]
        nodes = list(dict.fromkeys(end.node for end in ends))
        heads = list(dict.fromkeys(end.node for end in ends if end.is_head))
        tails = [node for node in nodes if node not in heads]
        is_meant = any(any(line.glued) or (any(line.heads) and not line.is_block) for line in lines)
        if len(nodes) == 2 and (heads or not any(any(line.heads) for line in lines)):
            start, end = [*tails, *heads]
            return [Link(start, end, "↔" if not tails else "→" if heads else "—", self._label(lines))]
        if heads and tails and min(len(heads), len(tails)) == 1:
            return [Link(tail, head, "→") for tail in tails for head in heads]
        if len(nodes) > 2 and not heads and (parent := _parent(nodes)):
            return [Link(parent, node, "—") for node in nodes if node is not parent]
        self.is_unsure |= bool(nodes) and (is_meant or len(nodes) > 2)
        return []

    def _near(self, box: ShapeBounds) -> list[DrawnLine]:
        return [self._lines[index] for index in self._line_places.touching(box)]

    def _label(self, lines: list[DrawnLine]) -> SourceShape | None:
        """A few words on an arrow, or beside it."""
        near = {
            text: gap
            for line in lines
            for text in self._texts.touching(line.box.grown(_LABEL_GAP, _LABEL_GAP))
            if text.box and text not in self._labelled and len(text.text) <= _LONGEST_LABEL
            if (gap := line.distance(text.box.centre)) <= _LABEL_GAP + min(text.box.width, text.box.height * 2) / 2
            # It belongs to this line only if no other is nearer.
            if all(
                other.distance(text.box.centre) >= gap
                for other in self._near(text.box.grown(gap, gap))
                if other not in lines
            )
        }
        self._pause()
        return next((line.shape for line in lines if line.shape.lines), min(near, key=near.__getitem__, default=None))


def _is_step(line: DrawnLine) -> bool:
    """An arrow with more than a few words in it is a box itself, and so is a chevron with any."""
    is_arrow = line.shape.outline.endswith("Arrow")
    return line.is_block and len(line.shape.text) > (_LONGEST_LABEL if is_arrow else 0)


def _cross(line: DrawnLine, other: DrawnLine) -> bool:
    own, box = line.box, other.box
    is_square = min(own.height, own.width) < _JUNCTION and min(box.height, box.width) < _JUNCTION
    return is_square and (own.height < _JUNCTION) != (box.height < _JUNCTION) and own.grown(1, 1).overlaps(box)


def _parent(nodes: list[Node]) -> Node | None:
    """The one that stands to the left of a column of the others, or else above them all."""
    first, *others = sorted(nodes, key=lambda node: node.box.left)
    if first.box.right <= others[0].box.left and others[-1].box.left < min(node.box.right for node in others):
        return first
    first, *others = sorted(nodes, key=lambda node: node.box.top)
    return first if first.box.bottom <= others[0].box.top + _TOUCH else None
