"""What all three programs can embed: pictures, charts and SmartArt."""

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.charts.table import collect_chart
from draftdeck.making.sources.office.crops import crop_of
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.smart_art import collect_smart_art
from draftdeck.making.sources.office.xml import Element, attribute, name_of, outermost
from draftdeck.messages import Notice

_OBJECTS = ("OLEObject", "oleObj", "control")
_EMBEDDED = ("blip", "imagedata", "chart", "relIds", *_OBJECTS)
_TAGS = [f"{{*}}{name}" for name in _EMBEDDED]


def collect_embedded(
    drawing: Element, part: OfficePart, collector: Collector, sheets: frozenset[str] = frozenset()
) -> None:
    """Adds those within an element. Text boxes are their owner's business. `sheets` are read by the caller."""
    if next(drawing.iter(*_TAGS), None) is None:
        return
    labels = (label.get("descr") or label.get("alt") for label in drawing.iter("{*}docPr", "{*}cNvPr", "{*}shape"))
    alt = next(filter(None, labels), "")
    for element in outermost(drawing, *_EMBEDDED, "txbxContent", "txBody"):
        collector.pause()
        kind = name_of(element)
        target = part.linked(attribute(element, {"blip": "embed", "relIds": "dm"}.get(kind, "id")))
        if kind in _OBJECTS:
            collector.warn(Notice("an embedded object was left out. Give its file as a source of its own."))
        elif kind in ("txbxContent", "txBody"):
            continue
        elif target is None:
            collector.warn(Notice("a linked picture or chart was left out. Embed it to keep it."))
        elif kind == "chart":
            collect_chart(target, collector, sheets)
        elif kind == "relIds":
            collect_smart_art(target.xml, collector)
        else:
            collector.picture(target.read(), alt, crop_of(element))
