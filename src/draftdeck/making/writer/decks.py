"""Chooses the writer, and writes a deck: always a plan, and then all its slides at once."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from draftdeck.deck import Deck, Paragraph, Slide, escape, plain
from draftdeck.errors import DraftDeckError
from draftdeck.making.llm.model import Model
from draftdeck.making.sources import Picture, Place
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import in_one_round
from draftdeck.making.writer.citations import citation
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan
from draftdeck.making.writer.plan.planner import make_plan
from draftdeck.making.writer.quick.cover import CoverTranslation
from draftdeck.making.writer.quick.layout import agenda
from draftdeck.making.writer.quick.topic import NO_SOURCE
from draftdeck.making.writer.result import WrittenDeck, WrittenSlide, assemble
from draftdeck.making.writer.slide_writers import SlideWriter, slide_writers, unread_warnings
from draftdeck.messages import Notice, on_slide
from draftdeck.text.language import likely_language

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


def write_deck(assignment: Assignment, writer: str, given: DeckPlan | None = None) -> WrittenDeck:
    plan, writer = make_plan(assignment, writer, given)
    return write_slides(plan, slide_writers(plan, assignment, writer, given), assignment, writer)


def write_slides(
    plan: DeckPlan, writers: dict[int, SlideWriter[Any]], assignment: Assignment, writer: str
) -> WrittenDeck:
    """`writers` are by the position of their slides."""
    is_quick = writer == "quick"
    cover = CoverTranslation(plan, assignment) if is_quick and CoverTranslation.is_needed(plan, assignment) else None
    # Only a quick call's time follows from the length of its text.
    drafts = _drafts([*writers.values(), *([cover] if cover else [])], assignment, longest_first=is_quick)
    slides = _finished(plan, writers, dict(zip(writers, drafts, strict=False)), assignment)
    slides = _with_agendas(_numbered_where_alike(slides) if is_quick else slides, plan, assignment)

    warnings = [NO_SOURCE] if is_quick and not assignment.documents else reading_warnings(assignment, plan)
    warnings += assignment.warnings
    if assignment.slides and len(slides) + 1 < assignment.slides:
        warnings.append(
            Notice(
                "The source has material for {count} slides, not {slides}; nothing was made up.",
                count=len(slides) + 1,
                slides=assignment.slides,
            )
        )
    warnings += unread_warnings(writers.values())
    plan = cover.finished(drafts[-1], warnings) if cover else plan
    if assignment.kind == "proposal":
        slides = [
            replace(one, slide=one.slide.model_copy(update={"source": ""}))
            if one.author != "model" or is_quick
            else one
            for one in slides
        ]
    picture = _cover_picture(plan, slides, assignment, warnings) if not is_quick else None
    written = assemble(_cover(plan, slides, assignment, picture), slides, warnings)
    images = {**written.images, **({picture.name: picture.data} if picture else {})}
    return replace(written, images=images, writer=writer, queries=plan.queries)


def reading_warnings(assignment: Assignment, plan: DeckPlan) -> list[str]:
    if not assignment.documents:
        return [_TOPIC_ONLY]
    warnings = [warning for document in assignment.documents for warning in document.warnings]
    # The index warns of its sums, which a slide that holds its own material does not show.
    uses_index = any(slide.evidence and not slide.material for slide in plan.slides)
    return [*warnings, *assignment.index.warnings] if uses_index else warnings


def _drafts(
    writers: Sequence[SlideWriter[Any] | CoverTranslation], assignment: Assignment, *, longest_first: bool
) -> list[Any]:
    """Returns each writer's last draft, or None if it had none by the deadline or needs no model."""
    tasks = {}
    for position, one in enumerate(writers):
        assignment.control.pause()
        if question := one.question:
            tasks[position] = question, one.drafts
    results = in_one_round(list(tasks.values()), assignment.model, assignment.control, longest_first=longest_first)
    by_position = dict(zip(tasks, results, strict=True))
    return [by_position.get(position) for position in range(len(writers))]


def _finished(
    plan: DeckPlan, writers: dict[int, SlideWriter[Any]], drafts: dict[int, Any], assignment: Assignment
) -> list[WrittenSlide]:
    slides: list[WrittenSlide] = []
    for position in range(len(plan.slides)):
        assignment.control.pause()
        if writer := writers.get(position):
            slides.append(writer.finished(drafts[position], slides[-1].slide if slides else None))
        else:
            slides.append(_unwritten(plan, position, assignment))
    return slides


def _numbered_where_alike(slides: Sequence[WrittenSlide]) -> list[WrittenSlide]:
    """The pages of a table, and the parts of a section, may have one title."""
    totals, seen = Counter((one.slide.kind, one.slide.title) for one in slides), Counter[tuple[str, str]]()
    numbered = []
    for one in slides:
        key = one.slide.kind, one.slide.title
        seen[key] += 1
        suffix = f" ({seen[key]}/{totals[key]})" if totals[key] > 1 else ""
        numbered.append(replace(one, slide=one.slide.model_copy(update={"title": one.slide.title + suffix})))
    return numbered


def _with_agendas(slides: Sequence[WrittenSlide], plan: DeckPlan, assignment: Assignment) -> list[WrittenSlide]:
    """An agenda lists the sections that follow it or, if there are none, the slides."""
    filled = list(slides)
    for position, slide in enumerate(plan.slides):
        later = slides[position + 1 :] if slide.visual == "agenda" else []
        listed = [one for one in later if one.slide.kind == "section"] or later
        if any(headings := [plain(one.slide.title) if one.heading is None else one.heading for one in listed]):
            filled[position] = WrittenSlide(agenda(slides[position].slide.title, headings, assignment.room), "source")
    return filled


def _cover_picture(
    plan: DeckPlan, slides: Sequence[WrittenSlide], assignment: Assignment, warnings: list[str]
) -> Picture | None:
    """Returns the plan's, or else one that a slide cites and has no room for. Any other such picture is named."""
    shown = {name for one in slides for name in one.images}
    cited = [(1, plan.picture), *((at, name) for at, slide in enumerate(plan.slides, 2) for name in slide.evidence)]
    cover = None
    for number, name in cited:
        picture = excerpt.part if (excerpt := assignment.index.excerpts.get(name)) else None
        if isinstance(picture, Picture) and (number == 1 or picture.name not in shown):
            shown.add(picture.name)
            if cover:
                warning = Notice('it had no room for the picture "{name}".', name=picture.alt or picture.name)
                warnings.append(on_slide(number, warning))
            cover = cover or picture
    return cover


def _cover(plan: DeckPlan, slides: Sequence[WrittenSlide], assignment: Assignment, picture: Picture | None) -> Deck:
    language = assignment.language
    if language and not (assignment.sure_language or assignment.documents):
        # A topic of a few words tells less than the titles that were written for it.
        language = likely_language("\n".join([plan.title, *(plain(one.slide.title) for one in slides)]))
    evidence = citation([Place(document.name) for document in assignment.documents], language)
    return Deck(
        title=escape(plan.title),
        subtitle="<br>".join(escape(line.strip()) for line in re.split("[|｜]", plan.subtitle)),
        lang=language,
        kind=assignment.recorded_kind,
        image=picture.name if picture else "",
        notes=plan.opening if assignment.script_minutes else "",
        evidence=evidence,
    )


def _unwritten(plan: DeckPlan, position: int, assignment: Assignment) -> WrittenSlide:
    planned, words = plan.slides[position], assignment.phrases
    title = escape(planned.message or (words.agenda if planned.visual == "agenda" else words.overview))
    if planned.visual in SIGNPOSTS:
        return WrittenSlide(Slide(title=title, kind="section"), "source")
    warning = Notice('the sources hold no evidence for "{text}". Fill it in or delete it.', text=planned.message)
    return WrittenSlide(Slide(title=title, blocks=[Paragraph(text=escape(words.no_evidence))]), "fallback", [warning])
