"""What all three programs can embed: pictures, charts, SmartArt and shapes with text."""

from draftdeck.sources.collector import Collector
from draftdeck.sources.office.number_formats import format_number
from draftdeck.sources.office.package import Part
from draftdeck.sources.office.xml import Element, attribute, find, find_all, integer, name_of, outermost
from draftdeck.sources.tables.cells import Exact


def collect_embedded(drawing: Element, part: Part, collector: Collector) -> None:
    """Adds the pictures, charts and SmartArt within an element. Text boxes are their owner's business."""
    labels = (label.get("descr") or label.get("alt") for label in drawing.iter("{*}docPr", "{*}cNvPr", "{*}shape"))
    alt = next(filter(None, labels), "")
    for element in outermost(drawing, "blip", "imagedata", "chart", "relIds", "txbxContent", "OLEObject", "oleObj"):
        collector.tick()
        kind = name_of(element)
        target = part.linked(attribute(element, {"blip": "embed", "relIds": "dm"}.get(kind, "id")))
        if kind in ("OLEObject", "oleObj"):
            collector.warn("an embedded object was left out. Give its file as a source of its own.")
        elif kind == "txbxContent":
            continue
        elif target is None:
            collector.warn("a linked picture or chart was left out. Embed it to keep it.")
        elif kind == "chart":
            _chart(target.xml, collector)
        elif kind == "relIds":
            for point in find_all(target.xml, "ptLst/pt/t"):
                collector.text(shape_text(point), is_item=True)
        else:
            collector.picture(target.read(), alt)


def shape_text(body: Element | None) -> str:
    return "\n".join(map(paragraph_text, find_all(body, ".//p")))


def paragraph_text(paragraph: Element) -> str:
    return "".join("\n" if name_of(piece) == "br" else piece.text or "" for piece in paragraph.iter("{*}t", "{*}br"))


def _chart(chart: Element, collector: Collector) -> None:
    """A chart becomes the table of its saved values, so that it can be drawn again."""
    categories: dict[int, str] = {}
    names, columns = [], []
    for series in find_all(chart, ".//ser"):
        collector.tick()
        names.append(" ".join(name.text or "" for name in find_all(series, "tx//v")))
        categories = _points(find(series, "cat")) | _points(find(series, "xVal")) | categories
        columns.append(_points(find(series, "val")) | _points(find(series, "yVal")))
    indexes = sorted(set(categories).union(*columns))
    if not indexes:
        collector.warn("a chart without saved values was left out. Add its figures as a table.")
        return
    collector.check_cells(len(indexes) * len(columns))
    rows = [[categories.get(at, Exact(at + 1)), *(column.get(at, "") for column in columns)] for at in indexes]
    collector.table([["", *names], *rows], shape_text(find(chart, "chart/title")), has_header=True)


def _points(values: Element | None) -> dict[int, str]:
    code = find(values, ".//formatCode")
    points: dict[int, str] = {}
    for point in find_all(values, ".//pt"):
        text, index = point.findtext("{*}v") or "", integer(point, "idx")
        if code is not None:
            text = format_number(text, point.get("formatCode") or code.text or "")
        # Categories in several levels list the innermost first.
        points.setdefault(index, text)
    return points
