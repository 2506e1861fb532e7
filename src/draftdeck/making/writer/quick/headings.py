"""The quick writer's plan: the sources' own sections, in their order, with no model."""

from draftdeck.deck import plain
from draftdeck.making.facts.index import Excerpt
from draftdeck.making.sources import Passage
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.quick.material import Material, take_stock
from draftdeck.making.writer.quick.outline import make_outline
from draftdeck.making.writer.quick.titles import without_numbering
from draftdeck.making.writer.quick.topic import NO_SOURCE, outline_topic

_OPENING_CHARACTERS = 30


def quick_plan(assignment: Assignment) -> DeckPlan:
    if not assignment.documents:
        topic = outline_topic(
            assignment.topic, assignment.slides, assignment.language, assignment.model, assignment.control
        )
        assignment.warnings.extend(warning for warning in topic.warnings if warning != NO_SOURCE)
        slides = [SlidePlan(headline, visual.replace("bullets", "points")) for headline, visual in topic.slides]
        return DeckPlan(plain(topic.cover.title), plain(topic.cover.subtitle), tuple(slides))
    stock = take_stock(assignment.documents, assignment.topic, assignment.control.pause)
    outline = make_outline(stock.pieces, assignment.slides and assignment.slides - 1, lambda table: len(table.rows))
    slides = [SlidePlan(assignment.phrases.agenda, "agenda")] if outline.has_agenda else []
    for material in outline.slides:
        places = set(material.places)
        nearby = [one for one in assignment.index.excerpts.values() if one.part.place in places]
        heading = assignment.phrases.joint.join(map(without_numbering, material.headings[:3]))
        evidence = tuple(one.id for one in nearby if _holds(material, one))
        slides.append(
            SlidePlan(heading or assignment.phrases.overview, "table" if material.exhibits else "points", evidence)
        )
    return DeckPlan(stock.title, stock.subtitle, tuple(slides))


def _holds(material: Material, excerpt: Excerpt) -> bool:
    if isinstance(excerpt.part, Passage):
        return any(sentence.text[:_OPENING_CHARACTERS] in excerpt.text for sentence in material.sentences)
    return any(type(one) is type(excerpt.part) and one.place == excerpt.part.place for one in material.exhibits)
