"""Has a model change the lines of one slide, under the checks of a rewritten slide of Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from draftdeck.deck import Bullets, Item, Slide, escape, plain
from draftdeck.errors import DraftDeckError
from draftdeck.making.editing.styled_text import unmarked
from draftdeck.making.facts.claims import page_of_slide
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.formulas import Working
from draftdeck.making.facts.index import Index
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Question, prompt
from draftdeck.making.revising.edits import entries, line_names, read_edits, replacements
from draftdeck.making.revising.fitting import Fit
from draftdeck.making.revising.lines import Edits, Line, SlideLines
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.planned.changes import RevisionError
from draftdeck.making.writer.planned.revised_figures import FigureReport, RevisedFigures
from draftdeck.making.writer.planned.rewrite import Rewrite
from draftdeck.making.writer.quick.edits import successors_of
from draftdeck.making.writer.quick.revision import revise_slide
from draftdeck.making.writer.quick.words import as_line
from draftdeck.messages import Notice, without_stop
from draftdeck.text import is_total, read_quantity
from draftdeck.text.measures import estimate_tokens, first_tokens

_COMFORTABLE = 0.8


@dataclass(frozen=True)
class Reworded:
    edits: Edits
    warnings: Sequence[str] = ()
    refusal: str = ""
    """Why the slide stays as it was."""


@dataclass(frozen=True)
class Rewording(Rewrite):
    slide: SlideLines
    fits: Sequence[Fit]
    _read_so_far: list[Reworded] = field(default_factory=list)

    def results(self) -> Iterator[Reworded]:
        try:
            written = next(self.versions())
        except RevisionError as error:
            yield Reworded(Edits(), refusal=error.reason)
            return
        last = self._read_so_far[-1]
        # The checks take away new notes that have a doubtful figure.
        texts = {
            line: texts
            for line, texts in last.edits.texts.items()
            if line.kind != "notes" or written.slide.notes or not _new_notes(last.edits)
        }
        yield Reworded(
            Edits(texts, last.edits.rows), [*written.warnings, *_stale_totals(self.slide, last.edits)], last.refusal
        )

    @cached_property
    def _names(self) -> dict[Line, str]:
        return line_names(self.slide.lines)

    def _question(self) -> Question:
        context = self.assignment.model.context_tokens
        grounds = prompt("draftdeck.making.writer.planned", "revised-facts")
        rules = prompt(__package__, "reword", marks=prompt(__package__, "marks"), grounds=grounds)
        shown = first_tokens(self.slide.shown(self._names), context // 3)
        parts = [
            f"The deck's slides: {'; '.join(self.titles)}",
            self.sources.text and f"Evidence:\n{self.sources.text}",
            f"The slide:\n{shown}",
            self.task,
        ]
        tokens = min(context // 3, 800 + 2 * estimate_tokens(shown))
        return Question((Message("system", rules),), "\n\n".join(filter(None, parts)), None, tokens, purpose="revision")

    def _read(self, text: str) -> Slide:
        """Only what is new in the notes is checked."""
        if not entries(text) and not text.startswith(("NONE", "CANNOT")):
            raise DraftDeckError(Notice("it names no line to change"))
        edits = read_edits(text, self.slide)
        refusal = "" if edits or text.startswith("NONE") else without_stop(text.removeprefix("CANNOT").strip(":： "))
        self._read_so_far.append(Reworded(edits, refusal=refusal))
        return self.slide.as_slide(edits).model_copy(update={"notes": _new_notes(edits)})

    def _flaws(self, slide: Slide) -> list[str]:
        edits = self._read_so_far[-1].edits
        new = replacements(edits)
        flaws: list[str] = [
            Notice("{mark} is gone from {name}, so keep it unless it was to go", mark=mark, name=self._names[line])
            for line, texts in edits.texts.items()
            for styled in line.paragraphs[:1]
            for mark in (styled.lost(" ".join(texts)) if texts else ())
        ]
        for fit in self.fits:
            own = [line for line in edits.texts if any(fit.holds(one.element) for one in line.paragraphs)]
            if own and (fit.scale(new) or 0) < _COMFORTABLE:
                flaws.append(Notice("{name} is too long for its box", name=self._names[own[0]]))
        return flaws

    def _completed(self, slide: Slide, workings: Sequence[Working], report: FigureReport) -> Slide:
        return slide


def reword_quickly(slide: SlideLines, instruction: str, assignment: Assignment) -> Reworded:
    """A small model is shown the title and the longest text, and all else stays."""
    bodies = [
        [line for line in slide.lines if line.shape is shape and line.kind == "text" and line.words]
        for shape in slide.shapes
        if shape is not slide.title_shape and shape.placeholder not in ("ftr", "dt", "sldNum")
    ]
    body = max(bodies, key=lambda lines: sum(len(line.words) for line in lines), default=[])
    title = [line for line in slide.lines if line.shape and line.shape is slide.title_shape][:1]
    blocks = [Bullets(items=[Item(text=escape(line.words)) for line in body])] if body else []
    old = Slide(title=escape("".join(line.words for line in title)), blocks=list(blocks))
    new = revise_slide(old, instruction, assignment.model, assignment.room, assignment.control)
    edits = Edits({line: [plain(new.title)] for line in title if new.title != old.title})
    before, after = [as_line(line.words) for line in body], list(map(as_line, page_of_slide(new, 0).lines))
    for line, was, texts in zip(body, before, successors_of(before, after) if body else (), strict=True):
        if texts != [was]:
            typed_bullet = line.words[: max(0, line.words.find(was))]
            edits.texts[line] = [typed_bullet + text for text in texts]
    figures = RevisedFigures([slide.as_slide()], [""], Dossier([], instruction), Index([]))
    report = figures.report(slide.as_slide(edits), ())
    return Reworded(Edits(), refusal=report.faults[0]) if report.faults else Reworded(edits, report.warnings)


def _stale_totals(slide: SlideLines, edits: Edits) -> Iterator[str]:
    cells = [line for line in slide.lines if line.kind == "cell"]
    changed = {
        (line.shape, line.cell[0]) for line in cells if read_quantity(line.words) and edits.words(line) != [line.words]
    }
    tables = {shape for shape, _ in changed} | {line.shape for line in edits.rows}
    for line in cells:
        is_a_total = line.cell[0] and not line.cell[1] and is_total(line.words)
        if is_a_total and line.shape in tables and (line.shape, line.cell[0]) not in changed:
            yield Notice('The row "{text}" is as it was, and may no longer be the sum of the others.', text=line.words)


def _new_notes(edits: Edits) -> str:
    notes = [(line, text) for line, texts in edits.texts.items() if line.kind == "notes" for text in texts]
    return "\n".join(unmarked(text) for line, text in notes if text != line.text)
