"""Organisation charts and logic trees, top down or from the left, and continued by branches where they are large."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from draftdeck.deck import Bullets, Content, Item, Tree
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Para, Style
from draftdeck.making.render.visuals.diagrams.sketch import Sketch, first_fitting, sketched
from draftdeck.making.render.visuals.diagrams.trees.forms import downwards, rightwards
from draftdeck.making.render.visuals.diagrams.trees.nodes import Node, forest, with_ancestors
from draftdeck.messages import Notice

_MOST_ITEMS = 60
_MOST_LEVELS = 7
_SIZE_TIERS = ((18, 16), (14,), (13, 12))
_COMFORTABLE = 14
_LONGEST_NAME_EMS = 11


class TreePart(Tree):
    """Some branches of a tree. It claims most of a slide, so that two with the same root never share one."""

    least_height: float


def tree_sketches(tree: Tree, box: Box, style: Style) -> Iterator[Sketch]:
    """Names, as in an organisation, go top down; statements, as in a logic tree, read better from the left."""
    roots = forest(tree.items[: _MOST_ITEMS + 1])
    nodes = [node for root in roots for node in root.walk()]
    if not 0 < len(nodes) <= _MOST_ITEMS or any(node.depth >= _MOST_LEVELS for node in nodes):
        return
    across = partial(rightwards, roots)
    forms = [partial(downwards, roots, False), partial(downwards, roots, True), across]
    tries = [(form, size) for tier in _SIZE_TIERS for form in forms for size in style.allowed(tier)]
    if any(style.width(Para(node.name, 1)) > _LONGEST_NAME_EMS for node in nodes if node.parent):
        tries.sort(key=lambda each: (each[1] < _COMFORTABLE, each[0] is not across))
    for form, size in tries:
        yield from sketched(Sketch(box, style, size), form)


def split_tree(tree: Tree, box: Box, style: Style, warn: Callable[[str], None]) -> list[Content]:
    def fits(nodes: Sequence[Node], size: float = 0) -> bool:
        sketch = first_fitting(tree_sketches(_piece(nodes), box, style))
        return sketch is not None and sketch.size >= size

    def pages(siblings: Sequence[Node]) -> list[list[Node]] | None:
        """Whole branches for each slide. One that is too large for a slide is divided in its turn."""
        found: list[list[Node]] = []
        page: list[Node] = []
        for node in siblings:
            if page and fits([*page, node], _COMFORTABLE):
                page.append(node)
            elif fits([node]):
                found.append(page := [node])
            elif node.children and node.depth < _MOST_LEVELS and (parts := pages(node.children)):
                found += parts
                page = []
            else:
                return None
        return found

    if first_fitting(tree_sketches(tree, box, style)):
        return [tree]
    if not tree.items:
        return []
    if len(tree.items) <= 5 * _MOST_ITEMS and (found := pages(forest(tree.items))):
        warn(Notice("The tree is too large for one slide, so it continues by branches, each under the boxes above it."))
        return [TreePart(items=_piece(nodes).items, least_height=box.height * 0.6) for nodes in found]
    warn(Notice("The tree is too deep or has too much text to draw, so it is shown as a list."))
    return [Bullets(items=tree.items)]


def _piece(branches: Sequence[Node]) -> Tree:
    return Tree(items=[Item(text=node.text, level=node.depth) for node in with_ancestors(branches)])
