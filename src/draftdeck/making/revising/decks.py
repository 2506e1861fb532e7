"""Carries out an instruction on a PowerPoint file: plans, changes the words, fits them, and arranges the slides."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from draftdeck.deck import Deck, Slide, plain
from draftdeck.making.control import Progress
from draftdeck.making.editing import EditedDeck, EditedSlide
from draftdeck.making.editing.slide_list import arrange_slides, copy_slide, drop_preview, drop_unused, succeed
from draftdeck.making.refresh.slides.pages import read_pages
from draftdeck.making.refresh.slides.store import store_links, stored_links
from draftdeck.making.revising.additions import Renderer, with_notes, with_slides
from draftdeck.making.revising.edits import apply_edits
from draftdeck.making.revising.fitting import Fit, fit_text, fits_of
from draftdeck.making.revising.languages import translate
from draftdeck.making.revising.lines import SlideLines
from draftdeck.making.revising.mentions import carry_footers, renumber_pages, retitle
from draftdeck.making.revising.plans import FilePlan, plan_for_file, plan_for_small_model
from draftdeck.making.revising.rewording import Reworded, Rewording, reword_quickly
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import Task, side_by_side
from draftdeck.making.writer.planned.changes import RevisionError
from draftdeck.making.writer.planned.rewrite import Rewrite
from draftdeck.making.writer.result import WrittenSlide
from draftdeck.making.writer.revisions import SOURCES_UNUSED, briefs, changes
from draftdeck.messages import Notice, on_slide, renumbered, slide_of, without_stop

_LONGEST_QUOTE = 40


@dataclass(frozen=True)
class RevisedFile:
    pptx: bytes
    slides: int
    written: int
    """How many slides a model has changed."""
    seconds: float
    """Of putting the file together."""
    changes: Sequence[str]
    warnings: Sequence[str]


class FileRevision:
    """Positions count the steps of the plan, which are the slides of the new deck."""

    def __init__(self, file: EditedDeck, instruction: str, assignment: Assignment, render: Renderer) -> None:
        self._file, self._instruction, self._render = file, instruction, render
        self._pause = assignment.control.pause
        self._old = [SlideLines(page) for page in read_pages(file, self._pause)]
        self._deck = Deck(slides=[one.as_slide() for one in self._old])
        words = "\n".join(line.words for one in self._old for line in one.lines)
        self._assignment = replace(assignment, deck_text=words)
        self._kept: dict[int, SlideLines] = {}
        self._drawn: dict[int, WrittenSlide] = {}
        self._reworded: dict[int, Reworded] = {}
        self._warnings: list[tuple[int | None, str]] = []

    def run(self, only: int | None, writer: str) -> RevisedFile:
        """Raises `DraftDeckError` if nothing can be changed, or a slide that was to be added cannot be written."""
        self._assignment.control.on_progress(Progress("outline"))
        make_plan = plan_for_small_model if writer == "quick" else plan_for_file
        plan = make_plan(self._old, self._instruction, only, self._assignment)
        if left := without_stop(plan.changes.left):
            self._warnings.append(
                (None, Notice("Part of the instruction was not carried out: {message}.", message=left))
            )
        self._keep_or_copy(plan)
        links = stored_links(self._file, [one.page for one in self._kept.values()])[0]
        touched = [at for at in self._kept if plan.steps[at].change or at in plan.translated]
        fits = {at: fits_of(self._kept[at]) for at in touched}
        (self._write_quickly if writer == "quick" else self._write)(plan, fits)
        slides = [self._after(at, plan) for at in range(len(plan.steps))]
        self._check_outcome(plan)
        self._change_words(plan, fits)
        if links:
            store_links(self._file, [one.page for one in self._kept.values()], links, new=())
        started = time.perf_counter()
        numbers, pptx = self._assemble(plan), self._file.saved()
        old_numbers = range(1, len(self._old) + 1)
        told = list(changes(self._deck, Deck(slides=slides), plan.steps, old_numbers, numbers))
        if translated := [numbers[at] for at in sorted(plan.translated)]:
            told.append(Notice("Translated these slides: {numbers}.", numbers=_spans(translated)))
        warnings = [text if at is None else on_slide(numbers[at], text) for at, text in self._warnings]
        written = {*self._drawn, *plan.translated, *(at for at, one in self._reworded.items() if one.edits)}
        warnings = [*self._assignment.warnings, *warnings]
        return RevisedFile(pptx, len(self._file.slides), len(written), time.perf_counter() - started, told, warnings)

    def _keep_or_copy(self, plan: FilePlan) -> None:
        """A slide that is split, or is wanted twice, is copied with its pictures before its words change."""
        slides: dict[int, EditedSlide] = {}
        for at, step in enumerate(plan.steps):
            if at not in plan.drawn:
                slide = self._old[step.origins[0]].slide
                slides[at] = copy_slide(slide) if slide in slides.values() else slide
        numbers = {one.slide: (one.slide.number,) * 2 for one in self._old}
        numbers |= {slide: (plan.steps[at].origins[0] + 1, at + 1) for at, slide in slides.items()}
        renumber_pages(self._file, numbers, (len(self._old), len(plan.steps)))
        pages = read_pages(self._file, self._pause)
        self._kept = {at: SlideLines(pages[slide.number - 1]) for at, slide in slides.items()}

    def _write(self, plan: FilePlan, fits: Mapping[int, Sequence[Fit]]) -> None:
        # What a hidden slide says is not for another to show.
        shown = [slide for slide, own in zip(self._deck.slides, self._old, strict=True) if not own.is_hidden]
        titles, tasks = [plain(slide.title) for slide in shown], dict[int, Task[Reworded | WrittenSlide]]()
        for at, task, sources in briefs(plan.changes, self._instruction, self._assignment):
            old, assignment = [self._deck.slides[origin] for origin in plan.steps[at].origins], self._assignment
            if at in self._kept:
                old = [self._kept[at].as_slide()]
                tasks[at] = Rewording(old, False, task, titles, sources, assignment, self._kept[at], fits[at]).results
            else:
                assignment = replace(assignment, asked_language=plan.language_of(at))
                tasks[at] = Rewrite(
                    old or shown or self._deck.slides, not old, task, titles, sources, assignment
                ).versions
        results = side_by_side(list(tasks.values()), self._assignment.model, self._assignment.control)
        for at, result in zip(tasks, results, strict=True):
            if result is None:
                raise RevisionError(Notice("time ran out"))
            if isinstance(result, Reworded):
                self._reworded[at] = result
            else:
                self._drawn[at] = result
            self._warnings += [(at, warning) for warning in result.warnings]

    def _write_quickly(self, plan: FilePlan, _: object) -> None:
        self._warnings += [(None, SOURCES_UNUSED)] if self._assignment.documents else []
        for at in (at for at, step in enumerate(plan.steps) if step.change):
            self._reworded[at] = reword_quickly(self._kept[at], self._instruction, self._assignment)
            self._warnings += [(at, warning) for warning in self._reworded[at].warnings]

    def _after(self, at: int, plan: FilePlan) -> Slide:
        if at in self._drawn:
            return self._drawn[at].slide
        edits = self._reworded[at].edits if at in self._reworded else None
        return self._kept[at].as_slide(edits) if edits else self._deck.slides[plan.steps[at].origins[0]]

    def _check_outcome(self, plan: FilePlan) -> None:
        """A slide that could not be changed is named, unless the rest of the plan counts on it or there is no rest."""
        refusals = {at: one.refusal for at, one in self._reworded.items() if one.refusal}
        origins = [step.origins for step in plan.steps]
        is_rearranged = origins != [(index,) for index in range(len(self._old))]
        is_idle = not (
            is_rearranged or self._drawn or plan.translated or any(one.edits for one in self._reworded.values())
        )
        for at, reason in refusals.items():
            if is_idle or origins.count(origins[at]) > 1:
                raise RevisionError(reason)
            self._warnings.append((at, Notice("It was not changed as asked: {message}.", message=reason)))
        if is_idle:
            raise RevisionError(
                plan.changes.left or Notice("the model found nothing to change. Try a more specific instruction")
            )

    def _change_words(self, plan: FilePlan, fits: Mapping[int, Sequence[Fit]]) -> None:
        for at, one in self._reworded.items():
            apply_edits(self._kept[at], one.edits)
        self._read_again()
        if slides := {at: self._kept[at] for at in sorted(plan.translated) if at in self._kept}:
            assignment = replace(self._assignment, asked_language=plan.language)
            self._warnings += translate(slides, fits, self._instruction, assignment, is_whole=plan.is_all_translated)
            self._read_again()
        for at, own in fits.items():
            self._pause()
            self._warnings += [
                (
                    at,
                    Notice(
                        '"{text}" may not fit its box. Shorten it, or make room.',
                        text=" ".join(fit.text.split())[:_LONGEST_QUOTE],
                    ),
                )
                for fit in fit_text(own)
            ]

    def _read_again(self) -> None:
        pages = {page.slide: page for page in read_pages(self._file, self._pause)}
        self._kept = {at: SlideLines(pages[one.slide], one.new_notes) for at, one in self._kept.items()}

    def _assemble(self, plan: FilePlan) -> list[int]:
        """Returns the number of each step's first slide."""
        self._assignment.control.on_progress(Progress("rendering"))
        places = {at: [one.slide.number - 1] for at, one in self._kept.items()}
        remarks: Sequence[str] = ()
        self._follow_titles(plan)
        self._drop_unused()
        if notes := {places[at][0]: "\n".join(one.new_notes) for at, one in self._kept.items() if one.new_notes}:
            self._file = with_notes(self._file, notes)
        if drawn := list(self._drawn):
            language = plan.language_of(drawn[0]) or self._assignment.language
            slides = [self._drawn[at].slide for at in drawn]
            self._file, rendered = with_slides(self._file, Deck(lang=language, slides=slides), self._render)
            positions = {index: drawn[origin or 0] for index, origin in enumerate(rendered.origins, rendered.kept)}
            places |= {at: [index for index in positions if positions[index] == at] for at in drawn}
            remarks = rendered.warnings
        every = self._file.slides
        steps = {every[index]: at for at in sorted(places) for index in places[at]}
        heirs = {plan.steps[at].origins[0]: at for at in reversed(drawn) if plan.steps[at].origins}
        for origin, at in heirs.items():
            if every[origin] not in steps:
                succeed(every[origin], every[places[at][0]])
        unlinked = arrange_slides(self._file, list(steps))
        self._warnings += [(steps[one], Notice("Its link to a slide that was removed is gone.")) for one in unlinked]
        # A new slide may have been continued on another.
        numbers = {every[places[at][0]]: (at + 1, every[places[at][0]].number) for at in self._kept}
        renumber_pages(self._file, numbers, (len(plan.steps), len(steps)))
        footers = carry_footers(self._file, [slide for slide, at in steps.items() if at in self._drawn])
        self._drop_unused()
        remarks = [one for one in remarks if not (isinstance(one, Notice) and one.fields.get("text") in footers)]
        self._warnings += [(None, renumbered(one, every[(slide_of(one) or 1) - 1].number)) for one in remarks]
        return [every[places[at][0]].number for at in sorted(places)]

    def _follow_titles(self, plan: FilePlan) -> None:
        now = {plan.steps[at].origins[0]: one.page.title for at, one in reversed(self._kept.items())}
        titles = [(one.page.title, now.get(index, "")) for index, one in enumerate(self._old)]
        retitle(self._file, {" ".join(old.split()): " ".join(new.split()) for old, new in titles if old != new})
        if self._file.slides[0].is_changed:
            drop_preview(self._file)

    def _drop_unused(self) -> None:
        lost = drop_unused(self._file)
        self._warnings += [(None, Notice("The link {link} is no longer in the deck.", link=link)) for link in lost]


def _spans(numbers: Sequence[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
