"""Flows: boxes joined by connectors, with branches, loops and labels."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from draftdeck.deck import Content, Flow, Table
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.diagrams.flows.graph import Graph
from draftdeck.making.render.visuals.diagrams.flows.grid import grids_of
from draftdeck.making.render.visuals.diagrams.flows.routes import MOST_COLUMNS
from draftdeck.making.render.visuals.diagrams.flows.shapes import draw_grid
from draftdeck.making.render.visuals.diagrams.sketch import Sketch, first_fitting, sketched
from draftdeck.messages import Notice

_MOST_BOXES, _MOST_ARROWS = 24, 36
_NARROWEST_COLUMN, _WIDEST_COLUMN = 115, 280
# What a smaller size, and a decision in a plain box, cost beside the grid's own faults.
_SIZE_COSTS: dict[float, float] = {20: 0, 18: 0.2, 16: 0.8, 15: 1.5, 14: 2.5, 13: 5.5, 12: 7}
_NO_DIAMONDS = 3


def flow_sketches(flow: Flow, box: Box, style: Style) -> Iterator[Sketch]:
    graph = Graph.of(flow)
    if not graph.boxes or len(graph.boxes) > _MOST_BOXES or len(graph.arrows) > _MOST_ARROWS:
        return
    width = box.width / style.scale
    most = max(1, min(int(width / _NARROWEST_COLUMN), MOST_COLUMNS))
    grids = grids_of(graph, max(1, min(int(width / _WIDEST_COLUMN), (len(graph.main_path) + 1) // 2, most)), most)
    # A box with no height asks only how low the flow can be.
    sizes = (
        [size for size in _SIZE_COSTS if size <= (style.takeaway_size or size)] if box.height else [min(_SIZE_COSTS)]
    )
    diamonds = (True, False) if any(map(graph.is_decision, graph.order)) else (False,)
    tries = sorted(
        product(grids, sizes, diamonds),
        key=lambda each: each[0].cost + _SIZE_COSTS[each[1]] + _NO_DIAMONDS * (not each[2]),
    )
    for grid, size, has_diamonds in tries:
        yield from sketched(Sketch(box, style, size), partial(draw_grid, graph, grid, has_diamonds))


def split_flow(flow: Flow, box: Box, style: Style, warn: Callable[[str], None]) -> list[Content]:
    """A flow is never continued: its arrows would lead off the slide."""
    if first_fitting(flow_sketches(flow, box, style)):
        return [flow]
    if not flow.links:
        return []
    warn(Notice("The flow has too many boxes or too much text to draw, so its arrows are listed in a table."))
    header = list(slide_words(style.lang).flow_header)
    count = 3 if any(link.label for link in flow.links) else 2
    return [Table(header=header[:count], rows=[[link.source, link.target, link.label][:count] for link in flow.links])]
