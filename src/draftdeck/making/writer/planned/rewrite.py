"""Rewrites one slide as Markdown, which keeps its formatting, and checks the whole of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from draftdeck.deck import Image, Slide, parse_deck, plain
from draftdeck.deck.markdown.writer import slide_markdown
from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.claims import contents, page_of_slide
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.formulas import FormulaError, Working
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Question, prompt
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import attempt
from draftdeck.making.writer.citations import evidence_notes
from draftdeck.making.writer.plan import CHARTS
from draftdeck.making.writer.planned.changes import RevisionError
from draftdeck.making.writer.planned.review import evidence_with_given, refusals, review_question
from draftdeck.making.writer.planned.revised_figures import FigureReport, RevisedFigures, unpadded
from draftdeck.making.writer.result import WrittenSlide
from draftdeck.messages import Notice, joined, without_stop
from draftdeck.text.measures import estimate_tokens, first_tokens

_NOTES_TOKENS = 1500
_FAULTS_TO_TELL = 6
_LINK = re.compile(r"(?:https?://|mailto:|tel:)[^\s)>\"]+")
_OUR_MINUS = re.compile(r"(?<![\d%)])(?<![\d%)] )−(?=[$¥€£]?\d)")
_FORMULA = re.compile(r"\{[^{}]*\d[^{}]*\}")


@dataclass(frozen=True)
class Rewrite:
    old: Sequence[Slide]
    """The slides that it is made from; for a new slide, all of the deck."""
    is_new: bool
    task: str
    titles: Sequence[str]
    sources: Dossier
    """Its evidence in the sources, with the instruction as given."""
    assignment: Assignment

    def versions(self) -> Iterator[WrittenSlide]:
        """Yields the slide once it has passed. Raises `RevisionError` if it fails twice."""
        question, fault = self._question(), ""
        for is_last in (False, True):
            result = attempt(question, self.assignment.model, self.assignment.control)
            if result.answer is None:
                raise RevisionError(result.fault)
            try:
                slide, workings, report = self._checked(result.answer["text"])
                slide, doubts = self._with_sound_notes(slide, workings)
                faults, warnings = self._faults(slide, workings, report)
                faults += [] if is_last else self._flaws(slide)
            except (FormulaError, DraftDeckError) as error:
                self.assignment.control.raise_if_cancelled()
                faults = [without_stop(str(error))]
            if not faults:
                yield WrittenSlide(self._completed(slide, workings, report), "model", [*warnings, *doubts])
                return
            fault = joined(faults[:_FAULTS_TO_TELL], "; ")
            told = f"You wrote:\n{result.answer['text']}\n\nIt was refused: {fault}. Write the slide again."
            question = replace(question, material=f"{question.material}\n\n{told}", purpose="repair")
        raise RevisionError(
            fault
            if self.is_new
            else Notice('on the slide "{text}", {message}', text=plain(self.old[0].title), message=fault)
        )

    @cached_property
    def _figures(self) -> RevisedFigures:
        unseen = [f"{self._start_of(slide.notes)}\n{self._evidence_of(slide)}" for slide in self.old]
        return RevisedFigures(self.old, unseen, self.sources, self.assignment.index)

    def _start_of(self, notes: str) -> str:
        return "" if self.is_new else first_tokens(notes, min(_NOTES_TOKENS, self.assignment.model.context_tokens // 8))

    def _evidence_of(self, slide: Slide) -> str:
        return self._start_of(slide.evidence)

    def _question(self) -> Question:
        assignment = self.assignment
        rules = prompt(
            __package__,
            "rewrite",
            grounds=prompt(__package__, "revised-facts"),
            language=assignment.language_name,
            title_length=assignment.title_length,
            lines=assignment.room.lines,
            charts=", ".join(CHARTS),
        )
        cut = [
            {"notes": self._start_of(one.notes), "evidence": self._evidence_of(one), "links": []} for one in self.old
        ]
        old = [slide_markdown(slide.model_copy(update=own)) for slide, own in zip(self.old, cut, strict=True)]
        shown = first_tokens("\n\n".join(old), assignment.model.context_tokens // 3)
        parts = [
            f"The deck's slides: {'; '.join(self.titles)}",
            self.sources.text and f"Evidence:\n{self.sources.text}",
            f"{'The deck' if self.is_new else 'The old slide'}:\n{shown}",
            self.task,
        ]
        tokens = min(assignment.model.context_tokens // 3, 1200 + (0 if self.is_new else 2 * estimate_tokens(shown)))
        return Question((Message("system", rules),), "\n\n".join(filter(None, parts)), None, tokens, purpose="revision")

    def _checked(self, text: str) -> tuple[Slide, list[Working], FigureReport]:
        text, workings = self._filled(text)
        report = self._figures.report(slide := self._read(text), workings)
        if report.padded:
            report = self._figures.report(slide := self._read(unpadded(text, report.padded)), workings)
        return slide, workings, report

    def _filled(self, text: str) -> tuple[str, list[Working]]:
        lines, workings, header, dossier = [], list[Working](), list[str](), self._figures.known
        unchanged = {line for slide in self.old for line in slide_markdown(slide).splitlines()}
        for line in text.splitlines():
            is_row = line.lstrip().startswith("|")
            header = (header or _cells(line)) if is_row else []
            if line not in unchanged and _FORMULA.search(line):
                own = _cells(line) if is_row else [line]
                results = [dossier.filled(cell, *header[index : index + 1]) for index, cell in enumerate(own)]
                workings += [working for _, found in results for working in found]
                line = f"| {' | '.join(cell for cell, _ in results)} |" if is_row else results[0][0]
                line = _OUR_MINUS.sub("▲", line) if self.assignment.language.startswith("ja") else line
            lines.append(line)
        return "\n".join(lines), workings

    def _read(self, text: str) -> Slide:
        parsed = parse_deck(text, Notice("the model's slide")).deck
        if parsed.title and not parsed.slides and self.old[0].kind == "section":
            return Slide(title=parsed.title, kind="section", notes=parsed.notes)
        if len(parsed.slides) != 1 or parsed.title or not parsed.slides[0].title:
            raise DraftDeckError(Notice('it is not one slide under one "## " title'))
        slide = parsed.slides[0]
        if self.assignment.kind == "proposal" and slide.source not in (one.source for one in self.old):
            # A customer is not told the names of our files.
            return slide.model_copy(update={"source": "" if self.is_new or not slide.source else self.old[0].source})
        return slide

    def _counts(self, slide: Slide) -> set[int]:
        """The lengths of its lists and of the old slides', which need no source."""
        return {count for one in (slide, *self.old) for count in page_of_slide(one, 0).counts}

    def _with_sound_notes(self, slide: Slide, workings: Sequence[Working]) -> tuple[Slide, list[str]]:
        """A doubtful figure in the notes costs only the new notes, and not the whole revision."""
        if not (figures := self._figures.known.with_workings(workings).unbacked(slide.notes, self._counts(slide))):
            return slide, []
        warning = Notice('its new notes were not taken, as "{figure}" is not in the source.', figure=figures[0].text)
        return slide.model_copy(update={"notes": ""}), [warning]

    def _faults(self, slide: Slide, workings: Sequence[Working], report: FigureReport) -> tuple[list[str], list[str]]:
        """Returns what forbids the slide, and the warnings that go with it if nothing does."""
        dossier, page = self._figures.shown.with_workings(workings), page_of_slide(slide, 0)
        # Beside new figures, an old sentence may have become false.
        known = (
            set() if report.is_updated else {claim.text for old in self.old for claim in page_of_slide(old, 0).claims()}
        )
        claims = [claim for claim in page.claims() if claim.text not in known and not claim.is_label]
        faults = list(report.faults)
        pictures = {block.path for old in self.old for block in contents(old) if isinstance(block, Image)}
        faults += [
            Notice('there is no picture "{name}"', name=one.path)
            for one in contents(slide)
            if isinstance(one, Image) and one.path not in pictures
        ]
        if faults or not claims:
            return list(dict.fromkeys(faults)), report.warnings
        lines = [claim.text for claim in claims]
        context = [claim.text for claim in page.claims() if claim.text in known and not claim.table]
        result = attempt(
            review_question(lines, evidence_with_given(dossier, dossier.text), self.assignment.language_name, context),
            self.assignment.model,
            self.assignment.control,
        )
        if result.answer is None or result.faults:
            return [], [
                *report.warnings,
                Notice("its figures were checked, but not all of its meaning: {message}.", message=result.fault),
            ]
        return [
            Notice('"{text}": {message}', text=line, message=reason)
            for line, reason in zip(lines, refusals(result.answer, len(lines)), strict=True)
            if reason
        ], report.warnings

    def _flaws(self, slide: Slide) -> list[str]:
        """Returns what is worth asking again for, though the instruction may have meant it."""
        lost = [] if self.is_new else lost_links(self.old, [slide])
        flaws: list[str] = [
            Notice("the link {link} is gone, so keep it unless it was to go", link=link) for link in lost
        ]
        if all(map(self.assignment.room.fits, self.old)) and not self.assignment.room.fits(slide):
            flaws.append(Notice("it does not fit on one slide"))
        return flaws

    def _completed(self, slide: Slide, workings: Sequence[Working], report: FigureReport) -> Slide:
        """Returns it with its notes, its evidence and its links. A link whose figure is gone is dropped later."""
        old = [] if self.is_new else self.old
        # Notes that the model saw only the start of are never replaced by its version of them.
        unseen = [one.notes for one in old if not slide.notes or self._start_of(one.notes) != one.notes]
        evidence = [*(one.evidence for one in old), evidence_notes(self.sources, workings, self.assignment.language)]
        texts = {"notes": [slide.notes, *unseen], "evidence": evidence}
        joined_texts = {name: "\n\n".join(filter(None, dict.fromkeys(parts))) for name, parts in texts.items()}
        links = list(dict.fromkeys([*(link for one in old for link in one.links), *report.links]))
        return slide.model_copy(update=joined_texts | {"links": links})


class RewriteWithoutEvidence(Rewrite):
    """For a customer's deck whose evidence quotes sources that were never screened."""

    def _evidence_of(self, slide: Slide) -> str:
        return ""


def lost_links(old: Sequence[Slide], new: Sequence[Slide]) -> list[str]:
    before, after = (
        dict.fromkeys(
            link
            for slide in slides
            for link in _LINK.findall(
                slide_markdown(slide.model_copy(update={"notes": "", "evidence": "", "links": []}))
            )
        )
        for slides in (old, new)
    )
    return [link for link in before if link not in after]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().removeprefix("|").removesuffix("|").split("|")]
