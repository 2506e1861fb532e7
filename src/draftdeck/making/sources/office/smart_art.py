"""SmartArt as a list, in which each box stands under the one that it belongs to."""

from collections import defaultdict

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.nesting import LEVEL_POINTS
from draftdeck.making.sources.office.shape_text import text_of
from draftdeck.making.sources.office.xml import Element, find, find_all, integer
from draftdeck.making.sources.tables.cells import tidy_cell


def collect_smart_art(model: Element, collector: Collector) -> None:
    points = {point.get("modelId") or str(index): point for index, point in enumerate(find_all(model, "ptLst/pt"))}
    links = [link for link in find_all(model, "cxnLst/cxn") if link.get("type", "parOf") == "parOf"]
    children: dict[str, list[str]] = defaultdict(list)
    for link in sorted(links, key=lambda link: integer(link, "srcOrd")):
        # The words on the arrow that follows a box are a point of their own.
        children[link.get("srcId", "")] += [link.get(end, "") for end in ("parTransId", "destId", "sibTransId")]
    placed = {child for own in children.values() for child in own}
    pending = [(name, 0) for name in reversed(points) if name not in placed]
    collector.start_box()
    while pending:
        collector.pause()
        name, level = pending.pop()
        if (point := points.pop(name, None)) is not None:
            text = tidy_cell(text_of(find(point, "t")))
            collector.text(text, is_item=True, indent=level * LEVEL_POINTS)
            pending += [(child, level + bool(text)) for child in reversed(children[name])]
