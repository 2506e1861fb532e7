"""The two forms of a tree. Each branch has a strip of its own, and a parent stands in the middle of its children."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from draftdeck.making.render.canvas import Connector, Point, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Para
from draftdeck.making.render.visuals.diagrams.sketch import TURN, Sketch, TooNarrowError, is_bold
from draftdeck.making.render.visuals.diagrams.trees.nodes import Node

_WIDER_FONT = 1.15
"""Room for the font that a viewer may substitute."""
# All in ems.
_NARROWEST, _USUAL, _WIDEST = 4.5, 8.5, 15
_INSET = 0.5


def downwards(roots: Sequence[Node], hangs_leaves: bool, sketch: Sketch) -> float:
    """With `hangs_leaves`, the boxes at the end of a branch stand under one another, which takes one column."""
    box, font = sketch.box, sketch.points()
    nodes = [node for root in roots for node in root.walk()]
    stacks = [node for node in nodes if hangs_leaves and node.parent and _has_only_leaves(node)]
    hanging = [leaf for node in stacks for leaf in node.children]
    if hangs_leaves and not stacks:
        raise TooNarrowError
    ends = [node for node in nodes if node in stacks or not (node.children or node in hanging)]
    spine, indent = (TURN, 0.7 * font) if stacks else (0, 0)
    widest = max(_width(node, sketch) + indent * (node in hanging) for node in (*ends, *hanging))
    gap = 0.7 * font + spine
    width = min(max(widest, _USUAL * font), _WIDEST * font, (box.width + gap - spine) / len(ends) - gap)
    # A smaller size or another form is better than names that wrap.
    if width - indent < (min(widest - indent - 0.01, 7 * font) if sketch.size > 13 else _NARROWEST * font):
        raise TooNarrowError
    pitch = min((box.width - spine - width) / max(1, len(ends) - 1), width + gap + 3 * font)
    left = box.x + spine + (box.width - spine - width - pitch * (len(ends) - 1)) / 2
    middles = {node: left + width / 2 + index * pitch for index, node in enumerate(ends)}
    for node in reversed(nodes):
        if node not in middles and node not in hanging:
            middles[node] = (middles[node.children[0]] + middles[node.children[-1]]) / 2

    levels = [[node for node in middles if node.depth == depth] for depth in range(max(n.depth for n in middles) + 1)]
    widths: dict[Node, float] = {}
    for level in levels:
        # Boxes that stand far apart may be wider than those below them.
        edges = [2 * box.x - gap - min(map(middles.__getitem__, level)), *sorted(map(middles.__getitem__, level))]
        edges.append(2 * box.right + gap - edges[-1])
        room = 0 if any(node in stacks for node in level) else min(b - a for a, b in pairwise(edges)) - gap
        wanted = min(_WIDER_FONT * max(_width(node, sketch) for node in level), 1.5 * _WIDEST * font)
        widths |= dict.fromkeys(level, max(width, min(wanted, room)))
    heights = [_height(level, widths[level[0]], sketch, most_lines=3) + 0.3 * font for level in levels]
    leaf_height = _height(hanging, width - indent, sketch, most_lines=3)

    def placed(air: float) -> dict[Node, Box]:
        boxes: dict[Node, Box] = {}
        y = box.y
        for level, height in zip(levels, heights, strict=True):
            boxes |= {node: Box(middles[node] - widths[node] / 2, y, widths[node], height + air) for node in level}
            y += height + air + 1.6 * font + 2 * air
        for node in stacks:
            above = boxes[node]
            for leaf in node.children:
                y = above.bottom + 0.45 * font + air / 3
                above = boxes[leaf] = Box(boxes[node].x + indent, y, width - indent, leaf_height + air / 2)
        return boxes

    tries = [placed(share * font) for share in (0.8, 0.5, 0.25, 0)]
    boxes = next((found for found in tries if _bottom(found) <= box.bottom), tries[-1])
    for node in nodes:
        clearance = spine + indent if node in hanging else 0
        sketch.drawn.append(replace(_shape(node, boxes[node], sketch), clearance=clearance))
    for node in nodes:
        if node.parent:
            way = _hanging_way if node in hanging else _way_down
            sketch.drawn.append(_connector(node.parent, node, way(boxes[node.parent], boxes[node]), sketch))
    return _bottom(boxes) - box.y


def rightwards(roots: Sequence[Node], sketch: Sketch) -> float:
    box, font = sketch.box, sketch.points()
    nodes = [node for root in roots for node in root.walk()]
    levels = [[node for node in nodes if node.depth == depth] for depth in range(max(n.depth for n in nodes) + 1)]
    gap = 2.2 * font
    widths = _level_widths(levels, box.width - gap * (len(levels) - 1), sketch)
    gap = min(4 * font, (box.width - sum(widths)) / max(1, len(levels) - 1))
    left = box.x + (box.width - sum(widths) - gap * (len(levels) - 1)) / 2
    needs = {node: _height([node], widths[node.depth], sketch, most_lines=6) for node in nodes}
    # Boxes of one level are equally high, unless one long text would make them all large.
    tallest = [max(needs[node] for node in level) for level in levels]

    def placed(air: float, is_even: bool) -> dict[Node, Box]:
        def branch(node: Node, top: float) -> dict[Node, Box]:
            height = (tallest[node.depth] if is_even else needs[node]) + air
            own = Box(left + sum(widths[: node.depth]) + gap * node.depth, top, widths[node.depth], height)
            if not node.children:
                return {node: own}
            below = branches(node.children, top)
            middle = (_middle(below[node.children[0]])[1] + _middle(below[node.children[-1]])[1]) / 2
            below[node] = replace(own, y=middle - height / 2)
            lower = max(0.0, top - below[node].y)
            return {other: replace(place, y=place.y + lower) for other, place in below.items()}

        def branches(siblings: Sequence[Node], top: float) -> dict[Node, Box]:
            boxes: dict[Node, Box] = {}
            apart = (0.35 * font + air / 3) * (2 if any(node.children for node in siblings) else 1)
            for node in siblings:
                boxes |= branch(node, _bottom(boxes) + apart if boxes else top)
            return boxes

        return branches(roots, box.y)

    tries = [*(placed(share * font, True) for share in (0.9, 0.6, 0.3, 0)), placed(0, False)]
    boxes = next((found for found in tries if _bottom(found) <= box.bottom), tries[-1])
    sketch.drawn += [_shape(node, boxes[node], sketch, are_leaves_left=True) for node in nodes]
    for node in nodes:
        if node.parent:
            sketch.drawn.append(_connector(node.parent, node, _way_right(boxes[node.parent], boxes[node]), sketch))
    return _bottom(boxes) - box.y


def _level_widths(levels: Sequence[Sequence[Node]], room: float, sketch: Sketch) -> list[float]:
    """Where text must wrap, it does so first in the levels with few boxes, which have height to spare."""
    font = sketch.points()
    widths = [max(_USUAL * font, *(_width(node, sketch) for node in level)) for level in levels]
    widths[0] = min(widths[0], _WIDEST * font) if len(levels) > 1 else widths[0]
    while sum(widths) > room:
        shrinkable = [depth for depth, width in enumerate(widths) if width > (_NARROWEST + 2.5) * font]
        if not shrinkable or sum(widths) > 8 * room:
            raise TooNarrowError
        depth = max(shrinkable, key=lambda depth: widths[depth] / len(levels[depth]) ** 0.45)
        widths[depth] -= min(font / 2, sum(widths) - room + 0.01)
    return widths


def _has_only_leaves(node: Node) -> bool:
    return bool(node.children) and not any(child.children for child in node.children)


def _paras(node: Node, sketch: Sketch) -> list[Para]:
    is_heading = bool(node.children) or node.depth < 2
    name = Para(node.name, sketch.points(), bold=is_heading, align="center")
    return [name, Para(node.detail, sketch.points(0.85), align="center", before=1)] if node.detail else [name]


def _width(node: Node, sketch: Sketch) -> float:
    return max(map(sketch.style.width, _paras(node, sketch))) + 2 * _INSET * sketch.points() + 1


def _height(nodes: Sequence[Node], width: float, sketch: Sketch, most_lines: int) -> float:
    font = sketch.points()
    return sketch.height([_paras(node, sketch) for node in nodes], width - 2 * _INSET * font, most_lines) + 0.6 * font


def _shape(node: Node, box: Box, sketch: Sketch, are_leaves_left: bool = False) -> Shape:
    """The root is filled, the next level tinted and the rest quiet. A box in bold below them is picked out."""
    style, paras = sketch.style, _paras(node, sketch)
    if are_leaves_left and node.depth > 1 and not node.children:
        paras = [replace(para, align="left") for para in paras]
    inset = _INSET * sketch.points()
    shape = Shape(box, paras, anchor="middle", insets=(inset, 0, inset, 0), name="Box", joint=node.number)
    if not node.parent:
        return replace(shape, fill=style.accent)
    if is_bold(node.text) and not all(is_bold(sibling.text) for sibling in node.parent.children):
        return replace(shape, fill=style.tint(style.accent), outline=style.accent, outline_width=2.5 * style.scale)
    if node.depth == 1:
        return replace(shape, fill=style.tint(style.accent), outline=style.accent, outline_width=0.75)
    return replace(shape, fill=style.surface, outline=style.rule, outline_width=0.75)


def _connector(parent: Node, child: Node, points: list[Point], sketch: Sketch) -> Connector:
    return Connector(points, parent.number, child.number, sketch.style.muted, 1.25 * sketch.style.scale)


def _way_down(parent: Box, child: Box) -> list[Point]:
    start, end = (_middle(parent)[0], parent.bottom), (_middle(child)[0], child.y)
    y = (start[1] + end[1]) / 2
    return [start, (start[0], end[1])] if abs(start[0] - end[0]) < 0.01 else [start, (start[0], y), (end[0], y), end]


def _way_right(parent: Box, child: Box) -> list[Point]:
    start, end = (parent.right, _middle(parent)[1]), (child.x, _middle(child)[1])
    x = (start[0] + end[0]) / 2
    return [start, (end[0], start[1])] if abs(start[1] - end[1]) < 0.01 else [start, (x, start[1]), (x, end[1]), end]


def _hanging_way(parent: Box, child: Box) -> list[Point]:
    start, end = (parent.x, _middle(parent)[1]), (child.x, _middle(child)[1])
    return [start, (parent.x - TURN, start[1]), (parent.x - TURN, end[1]), end]


def _middle(box: Box) -> Point:
    return box.x + box.width / 2, box.y + box.height / 2


def _bottom(boxes: Mapping[Node, Box]) -> float:
    return max(box.bottom for box in boxes.values())
