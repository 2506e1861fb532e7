"""PowerPoint decks: each slide's title as a heading, then its shapes in reading order, then its notes."""

from draftdeck.limits import MAX_SLIDES, check_count
from draftdeck.sources.collector import Collector
from draftdeck.sources.office.drawing import collect_embedded, paragraph_text, shape_text
from draftdeck.sources.office.package import Part
from draftdeck.sources.office.reading_order import in_reading_order
from draftdeck.sources.office.xml import Element, attribute, find, find_all, integer, is_set, name_of, outermost
from draftdeck.sources.prose import ends_sentence
from draftdeck.sources.tables.cells import Grid, is_figure, repeated_below

_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")


def read_presentation(part: Part, collector: Collector) -> None:
    entries = list(find_all(part.xml, "sldIdLst/sldId"))
    check_count(len(entries), MAX_SLIDES, "slides", collector.name)
    for number, entry in enumerate(entries, 1):
        collector.page = number
        slide = part.required(attribute(entry, "id"))
        if slide.xml.get("show") in ("0", "false"):
            collector.warn("hidden slides were left out. Unhide them to use them.")
            collector.slide_titles.append("")
        else:
            _slide(slide, collector)


def _slide(slide: Part, collector: Collector) -> None:
    shapes = _shapes(slide.xml, collector)
    title = _title(shapes)
    text = "" if title is None else shape_text(title)
    collector.slide_titles.append(text)
    others = [shape for shape in shapes if shape is not title]
    is_bare = all(name_of(shape) != "graphicFrame" and _role(shape) in ("subTitle", "") for shape in others)
    if collector.page == 1 and is_bare and (_role(title) == "ctrTitle" or sum(map(len, map(shape_text, others))) < 100):
        collector.heading(text, 0)
    else:
        collector.section(text)
    for shape in others:
        collector.tick()
        if (table := find(shape, ".//tbl")) is not None:
            collector.table(_grid(table), has_header=is_set(find(table, "tblPr"), "firstRow"))
        for paragraph in find_all(shape, "txBody/p"):
            has_bullet = any(find(paragraph, f"pPr/{bullet}") is not None for bullet in ("buChar", "buAutoNum"))
            inherits_bullet = _role(shape) in ("body", "obj") and find(paragraph, "pPr/buNone") is None
            collector.text(paragraph_text(paragraph), is_item=has_bullet or inherits_bullet)
        collect_embedded(shape, slide, collector)
    if notes := slide.related("notesSlide"):
        for shape in _shapes(notes.xml, collector):
            for paragraph in find_all(shape, "txBody/p"):
                collector.speaker_note(paragraph_text(paragraph))


def _shapes(container: Element, collector: Collector) -> list[Element]:
    """In reading order, with the members of a group kept together."""
    found = outermost(container, "sp", "pic", "graphicFrame", "grpSp")
    shown = [
        shape for shape in found if not is_set(find(shape, "*/cNvPr"), "hidden") and _role(shape) not in _FURNITURE
    ]
    shapes = []
    for shape in in_reading_order(shown, collector.tick):
        if name_of(shape) == "grpSp":
            shapes += _shapes(shape, collector)
        elif name_of(shape) != "sp" or shape_text(shape).strip():
            shapes.append(shape)
    return shapes


def _type_size(shape: Element) -> int:
    return integer(find(shape, ".//rPr"), "sz")


def _role(shape: Element | None) -> str:
    placeholder = find(shape, "*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _title(shapes: list[Element]) -> Element | None:
    """The title placeholder, or else the largest of the first texts that are one short line."""
    title = next((shape for shape in shapes if _role(shape) in ("title", "ctrTitle")), None)
    texts = {shape: shape_text(shape).strip() for shape in shapes[:4] if name_of(shape) == "sp"}
    short = [shape for shape, text in texts.items() if len(text) <= 80 and "\n" not in text and not ends_sentence(text)]
    named = [shape for shape in short if not is_figure(texts[shape])]
    return max(named, key=_type_size, default=None) if title is None else title


def _grid(table: Element) -> Grid:
    grid: Grid = []
    for row in find_all(table, "tr"):
        above = grid[-1] if grid else []
        grid.append([_cell(cell, column, above) for column, cell in enumerate(find_all(row, "tc"))])
    return grid


def _cell(cell: Element, column: int, above: list[str]) -> str:
    if is_set(cell, "vMerge") and column < len(above):
        return repeated_below(above[column], column)
    return "" if is_set(cell, "hMerge") else shape_text(cell)
