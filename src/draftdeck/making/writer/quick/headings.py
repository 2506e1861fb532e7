"""The quick writer's plan for documents: their own sections, in their order, with no model."""

from collections.abc import Sequence

from draftdeck.deck import Slide
from draftdeck.making.control import Progress
from draftdeck.making.sources import Place, SourceTable
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.quick.charts import as_chart
from draftdeck.making.writer.quick.material import Material, take_stock
from draftdeck.making.writer.quick.outline import RowsThatFit, make_outline
from draftdeck.making.writer.quick.tables import trimmed
from draftdeck.making.writer.quick.titles import without_numbering

SECTION_JOINT = " > "
_MOST_HEADINGS_NAMED = 3
_BLANK = Slide(title="-", source="-")


def plan_by_headings(assignment: Assignment) -> DeckPlan:
    """Its slides hold their material, and no ids: those need the index, which is slow to build for a long table."""
    assignment.control.on_progress(Progress("outline"))
    stock = take_stock(assignment.documents, assignment.topic, assignment.control.pause)
    outline = make_outline(stock.pieces, assignment.slides and assignment.slides - 1, rows_that_fit(assignment))
    slides = [SlidePlan(assignment.phrases.agenda, "agenda")] if outline.has_agenda else []
    slides += [
        SlidePlan(
            heading_of(material, assignment),
            _visual(material, assignment),
            sections=section_names(material.places, assignment),
            material=material,
        )
        for material in outline.slides
    ]
    return DeckPlan(stock.title, stock.subtitle, tuple(slides))


def heading_of(material: Material, assignment: Assignment) -> str:
    """What a plan calls a slide whose title is still to be written."""
    words = assignment.phrases
    return words.joint.join(map(without_numbering, material.headings[:_MOST_HEADINGS_NAMED])) or words.overview


def section_names(places: Sequence[Place], assignment: Assignment) -> tuple[str, ...]:
    """Returns each section's headings, led by its file if there are several."""

    def name(place: Place) -> str:
        file = [place.file] if len(assignment.documents) > 1 else []
        path = [*map(without_numbering, place.headings)] or [assignment.phrases.overview]
        return " ".join(SECTION_JOINT.join([*file, *path]).split())

    return tuple(dict.fromkeys(map(name, places)))


def rows_that_fit(assignment: Assignment) -> RowsThatFit:
    def count(table: SourceTable) -> int:
        is_chart = as_chart(table, assignment.source_language)
        return len(table.rows if is_chart else trimmed(table, _BLANK, assignment.room).rows)

    return count


def _visual(material: Material, assignment: Assignment) -> str:
    """That of prose is left open, as it follows from points that are not yet written."""
    if not isinstance(table := material.exhibit, SourceTable):
        return "picture" if table else ""
    found = None if material.is_page else as_chart(table, assignment.source_language)
    return found.chart.kind if found else "table"
