"""Diagrams of native shapes. Each kind offers its sketches, the best looking first; the first that fits is drawn."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from draftdeck.deck import Content, Diagram, Flow, Gantt, Tree
from draftdeck.making.render.canvas import Canvas
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.diagrams.entries import entry_sketches, split_entries
from draftdeck.making.render.visuals.diagrams.flows import flow_sketches, split_flow
from draftdeck.making.render.visuals.diagrams.gantt import gantt_sketches, split_gantt
from draftdeck.making.render.visuals.diagrams.phrasing import with_phrases
from draftdeck.making.render.visuals.diagrams.sketch import Sketch, first_fitting
from draftdeck.making.render.visuals.diagrams.trees import TreePart, split_tree, tree_sketches

type AnyDiagram = Diagram | Gantt | Flow | Tree


def diagram_heights(diagram: AnyDiagram, width: float, style: Style) -> tuple[float, float]:
    lowest = (sketch.drawn_height for sketch in _sketches(diagram, Box(0, 0, width, 0), style))
    roomiest = (sketch.drawn_height for sketch in _sketches(diagram, Box(0, 0, width, math.inf), style))
    least = min(lowest, default=math.inf)
    if isinstance(diagram, TreePart):
        least = max(least, diagram.least_height)
    return least, max(least, next(roomiest, math.inf))


def height_within(diagram: AnyDiagram, width: float, height: float, style: Style) -> float:
    """How much of this height it takes."""
    sketch = first_fitting(_sketches(diagram, Box(0, 0, width, height), style))
    return sketch.drawn_height if sketch else height


def draw_diagram(diagram: AnyDiagram, box: Box, canvas: Canvas) -> None:
    sketch = first_fitting(_sketches(diagram, box, canvas.style))
    assert sketch, "the box is lower than the diagram's least height"
    if (spare := box.height - sketch.drawn_height) > 1:
        sketch = first_fitting(_sketches(diagram, replace(box, y=box.y + spare / 3), canvas.style)) or sketch
    canvas.add(*(with_phrases(drawn, canvas.style) for drawn in sketch.drawn))


def split_diagram(diagram: AnyDiagram, box: Box, style: Style, warn: Callable[[str], None]) -> list[Content]:
    match diagram:
        case Diagram():
            return split_entries(diagram, box, style, warn)
        case Gantt():
            return split_gantt(diagram, box, style, warn)
        case Flow():
            return split_flow(diagram, box, style, warn)
        case Tree():
            return split_tree(diagram, box, style, warn)


def _sketches(diagram: AnyDiagram, box: Box, style: Style) -> Iterator[Sketch]:
    match diagram:
        case Diagram():
            return entry_sketches(diagram, box, style)
        case Gantt():
            return gantt_sketches(diagram, box, style)
        case Flow():
            return flow_sketches(diagram, box, style)
        case Tree():
            return tree_sketches(diagram, box, style)
