"""Native charts and diagrams: how they continue on a further slide, and their drawing."""

from collections.abc import Callable

from draftdeck.deck import Chart, Content, Diagram, Flow, Gantt, Tree
from draftdeck.making.render.canvas import Canvas
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts import draw_chart, split_chart
from draftdeck.making.render.visuals.diagrams import draw_diagram, split_diagram

VisualBlock = Chart | Diagram | Gantt | Flow | Tree


def split_visual(
    block: VisualBlock, width: float, height: float, style: Style, warn: Callable[[str], None]
) -> list[Content]:
    """Visuals that each fit the box, and tables or text for whatever cannot be drawn in it."""
    if isinstance(block, Chart):
        return split_chart(block, Box(0, 0, width, height), style, warn)
    return split_diagram(block, Box(0, 0, width, height), style, warn)


def draw_visual(block: VisualBlock, box: Box, canvas: Canvas) -> None:
    """Draws a visual in a box that is at least as high as its least height."""
    if isinstance(block, Chart):
        draw_chart(block, box, canvas)
    else:
        draw_diagram(block, box, canvas)
