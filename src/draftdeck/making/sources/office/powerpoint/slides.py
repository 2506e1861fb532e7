"""Each slide's title as a heading, then its shapes in reading order, then its notes."""

from collections.abc import Iterator

from draftdeck.limits import MAX_SLIDES, check_count
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.colours import Theme
from draftdeck.making.sources.office.drawing import collect_embedded
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.powerpoint.cards import with_cards_joined
from draftdeck.making.sources.office.powerpoint.diagrams import with_diagrams_read
from draftdeck.making.sources.office.powerpoint.reading_order import in_reading_order
from draftdeck.making.sources.office.powerpoint.schedules import with_schedules_read
from draftdeck.making.sources.office.powerpoint.shapes import SourceLayout, SourceShape
from draftdeck.making.sources.office.powerpoint.titles import title_among, with_title_marked
from draftdeck.making.sources.office.powerpoint.visibility import Visibility
from draftdeck.making.sources.office.shape_text import ShapeParagraph, seen_on
from draftdeck.making.sources.office.xml import attribute, find, find_all, is_set
from draftdeck.making.sources.prose import ends_sentence, without_breaks
from draftdeck.making.sources.unseen import ANY_COLOUR
from draftdeck.messages import Notice

_LONGEST_COVER = 100


def read_presentation(part: OfficePart, collector: Collector) -> None:
    entries = list(find_all(part.xml, "sldIdLst/sldId"))
    check_count(len(entries), MAX_SLIDES, Notice("slides"), collector.name)
    visibility = Visibility(part, collector)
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
            layouts[path] = SourceLayout(layout, find(part.xml, "defaultTextStyle"))
        shapes = with_title_marked(visibility.seen(slide, layouts[path]), visibility.page)
        shapes = with_diagrams_read(with_schedules_read(shapes, collector), collector)
        _slide(slide, list(_flattened(shapes, collector)), collector)
        if notes := slide.related("notesSlide"):
            for shape in _flattened(list(SourceLayout(None).shapes(notes.xml, Theme(), collector.pause)), collector):
                for line in seen_on(ANY_COLOUR, shape.lines, collector.warn):
                    collector.speaker_note(line.text)


def _slide(slide: OfficePart, shapes: list[SourceShape], collector: Collector) -> None:
    title = title_among(shapes)
    text = title.text if title else ""
    collector.slide_titles.append(text)
    others = [shape for shape in shapes if shape is not title]
    is_bare = all(shape.role in ("subTitle", "") for shape in others)
    is_cover = (title and title.role == "ctrTitle") or (
        is_bare and sum(len(each.text) for each in others) < _LONGEST_COVER
    )
    if collector.page == 1 and is_cover and all(shape.kind != "graphicFrame" and not shape.cells for shape in others):
        collector.heading(text, 0)
        # A small label above a sentence would be taken for a heading.
        if text and any(ends_sentence(shape.text) for shape in others):
            collector.section("")
    else:
        collector.section(text)
    for shape in others:
        collector.pause()
        if shape.is_schedule:
            collector.records(shape.cells, "")
        elif shape.cells:
            collector.table(shape.cells, has_header=is_set(find(shape.element, ".//tblPr"), "firstRow"))
        _paragraphs(shape.lines, collector)
        collect_embedded(shape.element, slide, collector)
    if find(slide.xml, "cSld/controls") is not None:
        collector.warn(Notice("a check box or another control on a slide was left out. Type its state as text."))


def _paragraphs(lines: list[ShapeParagraph], collector: Collector) -> None:
    """Levels make a list even without bullets."""
    collector.start_box()
    has_levels = len({line.level for line in lines}) > 1 and not any(line.is_item for line in lines)
    for line in lines:
        collector.text(
            without_breaks(line.text), is_item=line.is_item or has_levels, number=line.number, indent=line.indent
        )


def _flattened(shapes: list[SourceShape], collector: Collector) -> Iterator[SourceShape]:
    """In reading order, with the members of a group kept together."""
    shapes = [shape for shape in shapes if shape.kind != "cxnSp"]
    for shape in in_reading_order(with_cards_joined(shapes, collector.pause), collector.pause):
        if shape.kind == "grpSp":
            yield from _flattened(shape.members, collector)
        elif shape.kind != "sp" or shape.lines or shape.cells:
            yield shape
