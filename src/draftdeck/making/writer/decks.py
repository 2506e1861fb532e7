"""Chooses the writer, and writes a deck: all slides of its plan at once, each falling back as far as it must."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from draftdeck.deck import Deck, Paragraph, Slide, escape, plain
from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.llm.model import Model, ModelError
from draftdeck.making.sources import Document, Place
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import quietly, share_opening, side_by_side
from draftdeck.making.writer.citations import citation
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan
from draftdeck.making.writer.plan.planner import fitted_plan, is_stale, plan_by_headings, planned_storyline
from draftdeck.making.writer.planned.slide import PlannedSlide
from draftdeck.making.writer.quick.documents import write_from_documents
from draftdeck.making.writer.quick.layout import agenda
from draftdeck.making.writer.quick.topic import write_from_topic
from draftdeck.making.writer.result import WrittenDeck, WrittenSlide, assemble
from draftdeck.messages import Notice

_CONTEXT_FOR_PLANNED = 32_768
_TOPIC_ONLY = Notice(
    "There is no source document, so nothing was checked. Figures that you must supply are marked in "
    "brackets; check the rest before you present."
)


def check_writer(asked: str) -> None:
    if asked not in ("auto", "planned", "quick"):
        raise DraftDeckError(Notice('The writer is auto, planned or quick, not "{text}".', text=asked))


def chosen_writer(asked: str, model: Model) -> str:
    """Returns `planned` or `quick`."""
    check_writer(asked)
    by_context = "planned" if model.context_tokens >= _CONTEXT_FOR_PLANNED else "quick"
    return next(writer for writer in (asked, model.writer, by_context) if writer != "auto")


def plan_for(assignment: Assignment, writer: str, given: DeckPlan | None) -> tuple[DeckPlan, str]:
    """Returns a plan, and the writer that made it."""
    if given:
        return fitted_plan(given, assignment, writer), writer
    plan = planned_storyline(assignment) if writer == "planned" else None
    return (plan, "planned") if plan else (plan_by_headings(assignment), "quick")


def write_deck(assignment: Assignment, writer: str, given: DeckPlan | None = None) -> WrittenDeck:
    if given:
        keeps_messages = not is_stale(given, assignment)
        return _followed(fitted_plan(given, assignment, writer), assignment, writer, given if keeps_messages else None)
    if writer == "planned" and (plan := planned_storyline(assignment)):
        return _followed(plan, assignment, writer)
    wanted = assignment.topic, assignment.slides, assignment.asked_language
    means = assignment.model, assignment.room, assignment.control
    written = (
        write_from_documents(assignment.documents, *wanted, *means)
        if assignment.documents
        else write_from_topic(*wanted, *means)
    )
    return replace(written, warnings=(*assignment.warnings, *written.warnings))


def reading_warnings(assignment: Assignment) -> list[str]:
    if not assignment.documents:
        return [_TOPIC_ONLY]
    return [
        *(warning for document in assignment.documents for warning in document.warnings),
        *assignment.index.warnings,
    ]


def _followed(plan: DeckPlan, assignment: Assignment, writer: str, users: DeckPlan | None = None) -> WrittenDeck:
    """`users` is the plan as the user gave it, if its messages are to be kept."""
    dossiers = Dossiers(plan, assignment)
    writers = {
        position: PlannedSlide(plan, position, dossier, assignment, users.slides[position].message if users else "")
        for position, slide in enumerate(plan.slides)
        if slide.visual not in SIGNPOSTS and ((dossier := dossiers.of(slide)).excerpts or not assignment.documents)
    }
    is_quick = writer == "quick" and bool(assignment.documents)
    if len(writers) > 1 and not is_quick:
        share_opening(next(iter(writers.values())).question, assignment.model, assignment.control)
    tasks = [partial(_versions, one, is_quick=is_quick) for one in writers.values()]
    written = dict(zip(writers, side_by_side(tasks, assignment.model, assignment.control), strict=True))
    slides = [
        (written[position] or _fallen_back(writers[position], asks=False))
        if position in writers
        else _unwritten(plan, position, assignment)
        for position in range(len(plan.slides))
    ]
    for position, slide in enumerate(plan.slides):
        if slide.visual == "agenda":
            later = [one.slide for one in slides[position + 1 :]]
            headings = [plain(one.title) for one in [one for one in later if one.kind == "section"] or later]
            if headings:
                slides[position] = WrittenSlide(
                    agenda(slides[position].slide.title, headings, assignment.room), "source"
                )
    warnings = [*reading_warnings(assignment), *assignment.warnings]
    if not users and assignment.slides and len(slides) + 1 < assignment.slides:
        warnings.append(
            Notice(
                "The source has material for {count} slides, not {slides}; nothing was made up.",
                count=len(slides) + 1,
                slides=assignment.slides,
            )
        )
    notes = citation([Place(document.name) for document in assignment.documents], plan.language)
    cover = Deck(title=escape(plan.title), subtitle=escape(plan.subtitle), lang=plan.language, notes=notes)
    return replace(assemble(cover, slides, warnings), writer=writer, queries=plan.queries)


def _versions(writer: PlannedSlide, *, is_quick: bool) -> Iterator[WrittenSlide | None]:
    latest = None
    if is_quick:
        yield _by_quick_writer(writer, asks=True)
        return
    for latest in writer.versions():
        yield latest
    if latest is None:
        yield _fallen_back(writer, asks=True)


def _fallen_back(writer: PlannedSlide, *, asks: bool) -> WrittenSlide:
    if not writer.dossier.excerpts:
        title = writer.dossier.masked(writer.planned.message, writer.assignment.phrases.blank)
        return WrittenSlide(
            Slide(title=escape(title)),
            "fallback",
            [Notice("only its title was written: {message}.", message=writer.failure)],
        )
    written = _by_quick_writer(replace(writer, users_message=""), asks=asks)
    warning = Notice(
        '"{text}" fell back to the quick writer: {message}.', text=writer.planned.message, message=writer.failure
    )
    return replace(written, author="fallback", warnings=[warning, *written.warnings])


def _by_quick_writer(writer: PlannedSlide, *, asks: bool) -> WrittenSlide:
    """Unless it `asks`, the source's own words stand in at once."""
    assignment, dossier = writer.assignment, writer.dossier
    control = replace(quietly(assignment.control), deadline=assignment.control.deadline if asks else 0.0)
    try:
        written = write_from_documents(
            [_as_document(dossier)],
            assignment.topic,
            2,
            assignment.language,
            assignment.model,
            assignment.room,
            control,
        )
    except ModelError:
        return _by_quick_writer(writer, asks=False)
    slide, message = written.deck.slides[0], writer.users_message
    headings = [heading for one in dossier.excerpts for heading in one.part.place.headings]
    is_a_heading = message == assignment.phrases.overview or any(
        part in heading for heading in headings for part in message.split(assignment.phrases.joint)
    )
    warnings = [one.fields["message"] for one in written.warnings if isinstance(one, Notice) and one.slide == 2]
    if message and not is_a_heading and message == writer.planned.message:
        slide = slide.model_copy(update={"title": escape(message)})
    elif message and not is_a_heading:
        warnings.append(Notice('the plan\'s title "{text}" did not pass the checks, and was changed.', text=message))
    return WrittenSlide(slide, written.authors[0], warnings, written.images)


def _as_document(dossier: Dossier) -> Document:
    """The quick writer would take an overruled passage at its word, and the first rows of records for all of them."""
    excerpts = [one for one in dossier.excerpts if one.id not in dossier.remarks and not one.remark] or dossier.excerpts
    return Document(excerpts[0].part.place.file, "", tuple(one.part for one in excerpts))


def _unwritten(plan: DeckPlan, position: int, assignment: Assignment) -> WrittenSlide:
    planned, words = plan.slides[position], assignment.phrases
    title = escape(planned.message or (words.agenda if planned.visual == "agenda" else words.overview))
    if planned.visual in SIGNPOSTS:
        return WrittenSlide(Slide(title=title, kind="section"), "source")
    warning = Notice('the sources hold no evidence for "{text}". Fill it in or delete it.', text=planned.message)
    return WrittenSlide(Slide(title=title, blocks=[Paragraph(text=escape(words.no_evidence))]), "fallback", [warning])
