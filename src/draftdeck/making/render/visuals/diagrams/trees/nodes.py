"""A tree's items as boxes that know their parents and children."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from draftdeck.deck import Item, Rich
from draftdeck.making.render.layout.breaks import Spans, sliced, text_of
from draftdeck.making.render.style import clean_spans

# Not the colon of a time, a ratio or an address.
_NAME_END = re.compile(r"\s*(?:(?<!\d)：|：(?!\d)|:\s|\n)\s*")


@dataclass(eq=False)
class Node:
    """`Sales: A. Sato` is a name with a detail under it."""

    number: int
    text: Rich
    parent: "Node | None"
    depth: int
    children: list["Node"] = field(default_factory=list)

    @property
    def name(self) -> Spans:
        return self._parts[0]

    @property
    def detail(self) -> Spans:
        return self._parts[1]

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @cached_property
    def _parts(self) -> tuple[Spans, Spans]:
        spans = clean_spans(self.text.strip())
        end = _NAME_END.search(text_of(spans))
        return (sliced(spans, 0, end.start()), sliced(spans, end.end())) if end and end.start() else (spans, ())


def forest(items: Sequence[Item]) -> list[Node]:
    """The roots."""
    roots: list[Node] = []
    above: list[tuple[int, Node]] = []
    for number, item in enumerate(items):
        above = [(level, node) for level, node in above if level < item.level]
        parent = above[-1][1] if above else None
        node = Node(number, item.text, parent, len(above))
        (parent.children if parent else roots).append(node)
        above.append((item.level, node))
    return roots


def with_ancestors(siblings: Sequence[Node]) -> list[Node]:
    """These branches, after the boxes above them."""
    nodes = [node for sibling in siblings for node in sibling.walk()]
    while parent := nodes[0].parent:
        nodes.insert(0, parent)
    return nodes
