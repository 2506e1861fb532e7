"""Boxes joined by lines, as a tree of items or as a flow such as `Order → Check → Ship`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.powerpoint.geometry import POINT, around
from draftdeck.making.sources.office.powerpoint.links import Link, Links, Node
from draftdeck.making.sources.office.powerpoint.shapes import SourceShape, leaves, without
from draftdeck.making.sources.office.shape_text import ShapeParagraph
from draftdeck.making.sources.prose import without_breaks
from draftdeck.messages import Notice

_LONGEST_NAME = 60
_LONGEST_CHAIN = 12
_DEEPEST = 8
_OVERLAP = 6 * POINT


def with_diagrams_read(shapes: list[SourceShape], collector: Collector) -> list[SourceShape]:
    """The shapes, with those of each diagram replaced by one that says what the lines do."""
    links = Links(list(leaves(shapes)), collector.pause)
    if links.is_unsure and links.found:
        collector.warn(
            Notice(
                "some lines of {drawing} do not clearly join two boxes, and were left out. "
                "Fix their ends to the boxes, or type what they mean.",
                drawing=Notice("the drawing on slide {number}", number=collector.page)
                if collector.page
                else Notice("a drawing"),
            )
        )
    read: list[SourceShape] = []
    used: set[SourceShape] = set()
    for diagram in _diagrams(links.found):
        collector.pause()
        nodes = sorted({node: None for link in diagram for node in link[:2]}, key=_position)
        lines = _tree(diagram, nodes) or [*_flow(diagram, nodes), *_details(nodes)]
        read.append(replace(nodes[0].texts[0], role="", box=around(node.box for node in nodes), lines=lines))
        used.update(text for node in nodes for text in node.texts)
        used.update(link.label for link in diagram if link.label)
    return [*without(shapes, used), *read] if read else shapes


def _diagrams(links: list[Link]) -> Iterator[list[Link]]:
    """The links that hang together, each only once."""
    by_node = defaultdict(list)
    for link in dict.fromkeys(links):
        if set(link.start.texts).isdisjoint(link.end.texts):
            by_node[link.start].append(link)
            by_node[link.end].append(link)
    for first in list(by_node):
        reached, found = [first], dict[Link, None]()
        for node in reached:
            for link in by_node.pop(node, ()):
                found[link] = None
                reached += link[:2]
        yield from [list(found)] if found else []


def _tree(links: list[Link], nodes: list[Node]) -> list[ShapeParagraph]:
    """Nothing unless plain lines lead down, or to the right, from one box to all the others."""
    if len(links) != len(nodes) - 1 or any(link.sign != "—" for link in links):
        return []
    neighbours = defaultdict(list)
    for link in links:
        neighbours[link.start].append((link.end, link.label))
        neighbours[link.end].append((link.start, link.label))
    for start, end in ((1, 3), (0, 2)):
        root, second, *_ = sorted(nodes, key=lambda node: node.box[start])
        lines, pending, seen = [], [(root, "", 0)], {root}
        is_tree = root.box[end] <= second.box[start] + _OVERLAP
        has_branches = False
        while pending and is_tree:
            node, remark, level = pending.pop()
            lines.append(_item(" / ".join(_words(node)) + remark, level))
            children = [(child, label) for child, label in neighbours[node] if child not in seen]
            children.sort(
                key=lambda pair: (round(pair[0].box[1 - start] / _OVERLAP / 2), pair[0].box[start]), reverse=True
            )
            is_tree = level <= _DEEPEST and all(node.box[end] <= child.box[start] + _OVERLAP for child, _ in children)
            has_branches |= len(children) > 1
            pending += [(child, f" ({_label(label)})" if label else "", level + 1) for child, label in children]
            seen.update(child for child, _ in children)
        # Boxes in a row are no more a hierarchy than they are steps.
        if is_tree and has_branches:
            return lines
    return []


def _flow(links: list[Link], nodes: list[Node]) -> Iterator[ShapeParagraph]:
    """One item for each stretch without a branch, in the order in which the arrows reach them."""
    leaving = defaultdict(list)
    for link in links:
        is_backward = link.sign != "→" and _position(link.end) < _position(link.start)
        link = link._replace(start=link.end, end=link.start) if is_backward else link
        leaving[link.start].append(link)
    arriving = Counter(link.end for own in leaving.values() for link in own)
    for first in sorted(nodes, key=lambda node: arriving[node] > 0):
        pending = [first]
        for node in pending:
            for link in sorted(leaving.pop(node, ()), key=lambda link: _position(link.end)):
                chain = [link]
                while (
                    len(leaving.get(last := chain[-1].end, ())) == 1 == arriving[last] and len(chain) < _LONGEST_CHAIN
                ):
                    chain += leaving.pop(last)
                pending.append(chain[-1].end)
                yield _item(_name(node) + "".join(f" {_sign(each)} {_name(each.end)}" for each in chain))


def _details(nodes: list[Node]) -> Iterator[ShapeParagraph]:
    """The rest of the words of the boxes that a flow names by their first line."""
    for node in nodes:
        first, *rest = _words(node)
        if rest and _name(node) == first:
            yield _item(first)
            yield from (_item(line, 1) for line in rest)


def _words(node: Node) -> list[str]:
    return [piece for text in node.texts for line in text.lines for piece in without_breaks(line.text).split("\n")]


def _name(node: Node) -> str:
    words = _words(node)
    return whole if len(whole := " / ".join(words)) <= _LONGEST_NAME else words[0]


def _label(label: SourceShape) -> str:
    return " ".join(label.text.split())


def _sign(link: Link) -> str:
    return f"{link.sign} ({_label(link.label)})" if link.label else link.sign


def _item(text: str, level: int = 0) -> ShapeParagraph:
    return ShapeParagraph(text, 0, is_item=True, level=level)


def _position(node: Node) -> tuple[int, float]:
    return round(node.box.centre.imag / (4 * _OVERLAP)), node.box.left
