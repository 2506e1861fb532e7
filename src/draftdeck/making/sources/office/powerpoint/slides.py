"""Each slide's title as a heading, then its shapes in reading order, then its notes."""

from collections.abc import Iterator

from draftdeck.limits import MAX_SLIDES, check_count
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.drawing import collect_embedded
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.powerpoint.cards import with_cards_joined
from draftdeck.making.sources.office.powerpoint.reading_order import in_reading_order
from draftdeck.making.sources.office.powerpoint.shapes import TITLES, ShapeBounds, SourceLayout, SourceShape
from draftdeck.making.sources.office.shape_text import text_of
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_set
from draftdeck.making.sources.prose import ends_sentence, without_breaks
from draftdeck.making.sources.tables.cells import COVERED, Grid, is_figure, repeated_below
from draftdeck.messages import Notice

_LONGEST_TITLE = 80
_LONGEST_COVER = 100


def read_presentation(part: OfficePart, collector: Collector) -> None:
    entries = list(find_all(part.xml, "sldIdLst/sldId"))
    check_count(len(entries), MAX_SLIDES, Notice("slides"), collector.name)
    size = find(part.xml, "sldSz")
    page = ShapeBounds(0, 0, integer(size, "cx", 10**9), integer(size, "cy", 10**9))
    layouts: dict[str, SourceLayout] = {}
    for number, entry in enumerate(entries, 1):
        collector.page = number
        slide = part.required(attribute(entry, "id"))
        if slide.xml.get("show") in ("0", "false"):
            collector.warn(Notice("hidden slides were left out. Unhide them to use them."))
            collector.slide_titles.append("")
            continue
        layout = slide.related("slideLayout")
        if (path := layout.path if layout else "") not in layouts:
            layouts[path] = SourceLayout(layout)
        shapes = list(layouts[path].shapes(slide.xml, collector.pause))
        on_page = [shape for shape in shapes if not shape.box or shape.box.overlaps(page) or shape.role in TITLES]
        if any(shape.lines or shape.kind != "sp" for shape in shapes if shape not in on_page):
            collector.warn(Notice("what lies beside a slide was left out. Move it onto the slide to use it."))
        _slide(slide, list(_flattened(on_page, collector)), collector)
        if notes := slide.related("notesSlide"):
            for shape in _flattened(list(SourceLayout(None).shapes(notes.xml, collector.pause)), collector):
                for line in shape.lines:
                    collector.speaker_note(line.text)


def _slide(slide: OfficePart, shapes: list[SourceShape], collector: Collector) -> None:
    title = _title(shapes)
    text = title.text if title else ""
    collector.slide_titles.append(text)
    others = [shape for shape in shapes if shape is not title]
    is_bare = all(shape.role in ("subTitle", "") for shape in others)
    is_cover = (title and title.role == "ctrTitle") or (
        is_bare and sum(len(each.text) for each in others) < _LONGEST_COVER
    )
    if collector.page == 1 and is_cover and all(shape.kind != "graphicFrame" for shape in others):
        collector.heading(text, 0)
    else:
        collector.section(text)
    for shape in others:
        collector.pause()
        if shape.kind == "graphicFrame" and (table := find(shape.element, ".//tbl")) is not None:
            collector.table(_grid(table), has_header=is_set(find(table, "tblPr"), "firstRow"))
        for line in shape.lines:
            collector.text(without_breaks(line.text), is_item=line.is_item, number=line.number)
        collect_embedded(shape.element, slide, collector)
    if find(slide.xml, "cSld/controls") is not None:
        collector.warn(Notice("a check box or another control on a slide was left out. Type its state as text."))


def _flattened(shapes: list[SourceShape], collector: Collector) -> Iterator[SourceShape]:
    """In reading order, with the members of a group kept together."""
    for shape in in_reading_order(with_cards_joined(shapes, collector.pause), collector.pause):
        if shape.kind == "grpSp":
            yield from _flattened(shape.members, collector)
        elif shape.kind != "sp" or shape.lines:
            yield shape


def _title(shapes: list[SourceShape]) -> SourceShape | None:
    """The title placeholder, or else the largest of the first texts that are one short line."""
    if title := next((shape for shape in shapes if shape.role in TITLES), None):
        return title
    lines = {shape: shape.lines[0] for shape in shapes[:4] if len(shape.lines) == 1 and "\n" not in shape.text}
    named = [
        shape
        for shape, line in lines.items()
        if len(line.text) <= _LONGEST_TITLE and not (line.is_item or ends_sentence(line.text) or is_figure(line.text))
    ]
    return max(named, key=lambda shape: lines[shape].points, default=None)


def _grid(table: Element) -> Grid:
    grid: Grid = []
    for row in find_all(table, "tr"):
        above = grid[-1] if grid else []
        grid.append([_cell(cell, column, above) for column, cell in enumerate(find_all(row, "tc"))])
    return grid


def _cell(cell: Element, column: int, above: list[str]) -> str:
    if is_set(cell, "hMerge"):
        return COVERED
    if is_set(cell, "vMerge") and column < len(above):
        return repeated_below(above[column], column)
    return text_of(find(cell, "txBody"))
