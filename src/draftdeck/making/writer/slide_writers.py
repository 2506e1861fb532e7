"""The two slide writers, behind the one interface that a deck is written through."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

from draftdeck.deck import Slide, escape
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.llm.questions import Question
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import OUT_OF_TIME, Attempt, attempt
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan
from draftdeck.making.writer.planned.slide import PlannedSlide
from draftdeck.making.writer.quick.material import Material, gathered
from draftdeck.making.writer.quick.source_slide import DeckContext, SourceSlide
from draftdeck.making.writer.quick.topic import TopicSlide
from draftdeck.making.writer.result import WrittenSlide
from draftdeck.messages import Notice

_FORM_NAMES = {"bullets": "points", "paragraph": "points", "image": "picture"}


class SlideWriter[Draft](Protocol):
    """Writes one slide of a plan."""

    @property
    def question(self) -> Question | None:
        """Its first call; None if it needs no model."""

    def drafts(self) -> Iterable[Draft]:
        """Asks the model, on a thread of its own, and yields ever better drafts until it is done or time is up."""

    def finished(self, draft: Draft | None, previous: Slide | None) -> WrittenSlide:
        """Returns the slide from the last draft, or from none, without asking the model."""


def slide_writers(
    plan: DeckPlan, assignment: Assignment, writer: str, given: DeckPlan | None
) -> dict[int, SlideWriter[Any]]:
    """Returns, by position, a writer for each slide that has something to be written from.

    `given` is the user's plan. The quick writer keeps its messages as titles; of a stale one, only the user's own.
    """
    dossiers, context = Dossiers(plan, assignment), DeckContext.of(assignment, plan.title)
    is_current = given is not None and given.made_from in ("", plan.made_from)
    found: dict[int, SlideWriter[Any]] = {}
    for position, slide in enumerate(plan.slides):
        visual = slide.visual if given else ""
        has_evidence = slide.material or slide.evidence or (plan.examples and writer == "planned")
        if slide.visual in SIGNPOSTS or (assignment.documents and not has_evidence):
            continue
        if writer == "planned":
            found[position] = PlannedWriter(
                PlannedSlide(plan, position, dossiers.of(slide), dossiers.sheets, assignment)
            )
        elif not assignment.documents:
            found[position] = QuickWriter(TopicSlide(plan, position, assignment), assignment, users_visual=visual)
        else:
            material = slide.material or _material(dossiers.of(slide), assignment)
            source = SourceSlide(material, context, is_first=not found, visual=slide.visual)
            is_kept = (is_current or plan.is_users(slide.message)) and assignment.phrases.blank not in slide.message
            title = slide.message if is_kept and not source.is_named_by(slide.message) else ""
            found[position] = QuickWriter(source, assignment, title, visual)
    return found


@dataclass(frozen=True)
class QuickWriter:
    """At most one question, and no review."""

    slide: SourceSlide | TopicSlide
    assignment: Assignment
    users_title: str = ""
    users_visual: str = ""

    @property
    def question(self) -> Question | None:
        return self.slide.question

    def drafts(self) -> Iterator[Attempt]:
        if self.question:
            yield attempt(self.question, self.assignment.model, self.assignment.control)

    def finished(self, draft: Attempt | None, previous: Slide | None) -> WrittenSlide:
        written = self.slide.finish((draft or OUT_OF_TIME) if self.question else None, previous)
        warnings, title = list(written.warnings), self.users_title
        if title:
            written = replace(written, slide=written.slide.model_copy(update={"title": escape(title)}), heading=None)
        forms = {getattr(block, "kind", _FORM_NAMES.get(block.type, block.type)) for block in written.slide.blocks}
        if self.users_visual and self.users_visual not in forms:
            warnings.append(
                Notice('the quick writer could not show it as "{visual}", as the plan asks.', visual=self.users_visual)
            )
        return replace(written, warnings=warnings)


@dataclass(frozen=True)
class PlannedWriter:
    """The model's slide, checked, reviewed and repaired; failing that, the quick writer's from the same evidence."""

    slide: PlannedSlide

    @property
    def question(self) -> Question:
        return self.slide.question

    def drafts(self) -> Iterator[WrittenSlide | None]:
        latest = None
        for latest in self.slide.versions():
            yield latest
        if latest is None:
            yield self._fallen_back(asks=True)

    def finished(self, draft: WrittenSlide | None, previous: Slide | None) -> WrittenSlide:
        return draft or self._fallen_back(asks=False)

    def _fallen_back(self, *, asks: bool) -> WrittenSlide:
        """Unless it `asks`, the source's own words stand in at once."""
        failed, assignment = self.slide, self.slide.assignment
        # A quiz's evidence has its answer.
        if not any(one.part.place.file for one in failed.dossier.excerpts) or failed.planned.visual == "quiz":
            title = failed.dossier.masked(failed.planned.message, assignment.phrases.blank)
            warning = Notice("only its title was written: {message}.", message=failed.failure)
            return WrittenSlide(Slide(title=escape(title)), "fallback", [warning])
        context = DeckContext.of(assignment, failed.plan.title)
        quick = QuickWriter(SourceSlide(_material(failed.dossier, assignment), context, is_first=True), assignment)
        written = quick.finished(next(quick.drafts(), None) if asks else None, None)
        warning = Notice(
            '"{text}" fell back to the quick writer: {message}.', text=failed.planned.message, message=failed.failure
        )
        return replace(written, author="fallback", warnings=[warning, *written.warnings], heading=None)


def unread_warnings(writers: Iterable[SlideWriter[Any]]) -> Iterator[str]:
    """Says if the quick writer's calls could read only a part of what their slides stand for."""
    slides = [one.slide for one in writers if isinstance(one, QuickWriter) and isinstance(one.slide, SourceSlide)]
    read, held = sum(len(one.excerpt) for one in slides), sum(len(one.material.sentences) for one in slides)
    if read < held:
        yield Notice(
            "The source is long: each slide was written from the most informative sentences of its part, "
            "{read:,} of {held:,} in all. The slides' evidence holds them.",
            read=read,
            held=held,
        )


def _material(dossier: Dossier, assignment: Assignment) -> Material:
    """The quick writer would take an overruled passage at its word, and the first rows of records for all of them."""
    real = [one for one in dossier.excerpts if one.part.place.file]
    excerpts = [one for one in real if one.id not in dossier.remarks and not one.remark] or real
    return gathered([one.part for one in excerpts], assignment.topic, assignment.control.pause)
