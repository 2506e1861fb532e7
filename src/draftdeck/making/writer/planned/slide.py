"""Writes one slide: the model's lines, our figures, the review, one repair, and what is left of it then."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.llm.questions import Answer, Question, prompt, record, strict, text_list
from draftdeck.making.sources import Passage
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import attempt
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.planned.answer_forms import OPTION_LETTERS, AnswerForm
from draftdeck.making.writer.planned.checks import UNTRANSLATED, Examiner
from draftdeck.making.writer.planned.figures import FigureReader
from draftdeck.making.writer.planned.finishing import Finisher
from draftdeck.making.writer.planned.lines import SlideLine, line_of, lines_of, shape_of
from draftdeck.making.writer.planned.review import evidence_with_given, refusals, review_question
from draftdeck.making.writer.planned.sheets import Sheets
from draftdeck.making.writer.planned.slide_prompt import form_of, slide_question
from draftdeck.making.writer.planned.small_models import reviewed_by_words, stated_figures
from draftdeck.making.writer.planned.titles import with_references
from draftdeck.making.writer.result import WrittenSlide
from draftdeck.messages import Notice
from draftdeck.text import sentences
from draftdeck.text.measures import first_tokens

_MOST_SENTENCES_SPOKEN = 60
_TOKENS_BEFORE = 60


@dataclass
class PlannedSlide:
    plan: DeckPlan
    position: int
    dossier: Dossier
    sheets: Sheets
    assignment: Assignment
    failure: str = Notice("time ran out")
    """Why there is no slide, if there is none."""
    answer: Answer = field(default_factory=dict)
    lines: Sequence[SlideLine] = ()
    """Those of the latest version that passed all checks, the review too."""
    _verdicts: dict[str, str] = field(default_factory=dict)
    _review_failure: str = Notice("time ran out")
    _surplus: int = 0

    def versions(self) -> Iterator[WrittenSlide | None]:
        """Yields the slide after each step, with no figure but its own facts; None while it is unusable."""
        result = attempt(self.question, self.assignment.model, self.assignment.control)
        if (answer := result.answer) is None:
            self.failure = result.fault
            return
        written = lines_of(
            {"title": with_references(self.planned), **self.form.known} | answer, self.form, self.dossier.by_id
        )
        yield from self.versions_of(answer, written)

    def versions_of(self, answer: Answer, written: Sequence[SlideLine]) -> Iterator[WrittenSlide | None]:
        """As `versions`, for lines that are written already. `answer` has the slide's choices, such as its columns."""
        self.answer, lines = answer, self._within_form(written)
        self._surplus = len(written) - len(lines)
        examiner = self.examiner(answer)
        finisher = Finisher(self.plan, self.planned, self.form, answer, examiner)
        lines = examiner.examined(lines)
        yield self._finished(lines, finisher)
        lines = self._reviewed(lines, finisher)
        yield self._finished(lines, finisher)
        # Told of a fault, a small model writes the same line again.
        if any(line.fault for line in lines) and not self.form.is_plain:
            yield self._finished(self._reviewed(self._repaired(lines, examiner), finisher), finisher)

    def examiner(self, answer: Answer) -> Examiner:
        reader = FigureReader(
            self.dossier, self.sheets, self.assignment.language, has_prices=self.assignment.has_prices
        )
        right = OPTION_LETTERS.index(answer["answer"]) if "answer" in answer else None
        return Examiner(reader, self.form.visual, self.assignment, right)

    @property
    def planned(self) -> SlidePlan:
        return self.plan.slides[self.position]

    @cached_property
    def form(self) -> AnswerForm:
        return form_of(self.plan, self.position, self.dossier, self.sheets, self.assignment)

    @cached_property
    def question(self) -> Question:
        question = slide_question(self.plan, self.position, self.form, self._evidence, self.assignment)
        if self.form.is_plain:
            return replace(question, schema=strict(self.form.schema, stated_figures(self.dossier)))
        return question

    @cached_property
    def _evidence(self) -> str:
        return self.sheets.listed(self.dossier.excerpts, self.dossier.remarks)

    @cached_property
    def _said_before(self) -> str:
        """What a passage is about may stand only in the one before it, as an answer's subject does in the question."""
        passages = [one for one in self.assignment.index.excerpts.values() if isinstance(one.part, Passage)]
        known = self.dossier.by_id.keys() | self.plan.overruled.keys()
        lines = [
            f"Before {own.id}: {first_tokens(' '.join(sentences(before.text)[-2:]), _TOKENS_BEFORE)}"
            for before, own in pairwise(passages)
            if own.id in self.dossier.by_id and before.id not in known and before.part.place == own.part.place
        ]
        return "".join(f"\n{line}" for line in lines)

    def _within_form(self, lines: Sequence[SlideLine]) -> list[SlideLine]:
        """A model that no grammar holds may write on and on."""
        kept = []
        for name, own in groupby(lines, key=lambda line: line.field):
            most = self.form.schema["properties"].get(name, {}).get("maxItems", _MOST_SENTENCES_SPOKEN)
            kept += list(own)[: 2 * most]
        return kept

    def _reviewed(self, lines: list[SlideLine], finisher: Finisher) -> list[SlideLine]:
        if self.form.is_plain and self.assignment.documents:
            lines = list(reviewed_by_words(lines, self.dossier, self.form.visual, self.assignment))
            self._verdicts |= {line.shown: line.fault for line in lines}
            return lines
        lines = finisher.with_marks_named(lines)
        sound = [line for line in lines if line.fault in ("", UNTRANSLATED)]
        fresh = list(dict.fromkeys(line.shown for line in finisher.claims(sound) if line.shown not in self._verdicts))
        if fresh and self.assignment.documents:
            context = [line.shown for line in sound if line.shown not in fresh and not self._verdicts.get(line.shown)]
            evidence = evidence_with_given(self.dossier, self._evidence) + self._said_before
            question = review_question(fresh, evidence, self.assignment.language_name, context)
            result = attempt(question, self.assignment.model, self.assignment.control)
            if result.answer is None:
                self._review_failure = result.fault
            else:
                self._verdicts |= dict(zip(fresh, refusals(result.answer, len(fresh)), strict=True))
        return [replace(line, fault=self._verdicts.get(line.shown) or line.fault) for line in lines]

    def _repaired(self, lines: list[SlideLine], examiner: Examiner) -> list[SlideLine]:
        """Returns the lines with the refused ones written anew. One that the model gives up stays refused."""
        refused = {f"{line.field} {number}": line for number, line in enumerate(lines, 1) if line.fault}
        width = next((len(line.typed) for line in lines if line.field == "header"), 0)

        def shape(line: SlideLine) -> object:
            return text_list(width, width) if width and line.field in ("header", "rows") else shape_of(line, self.form)

        request = prompt(
            __package__,
            "repair",
            lines="\n".join(f"({line.field}) {' | '.join(line.typed)}" for line in lines if not line.fault),
            refused="\n".join(
                f'"{key}": {" | ".join(one.typed)}\n  Reason: {one.fault}' for key, one in refused.items()
            ),
        )
        schema = record(**{key: shape(line) for key, line in refused.items()})
        material = f"{self.question.material}\n\n{request}"
        question = replace(self.question, material=material, schema=schema, purpose="repair")
        answer: Answer = attempt(question, self.assignment.model, self.assignment.control).answer or {}
        mended = {id(old): line_of(old.field, answer.get(key, ""), self.dossier.by_id) for key, old in refused.items()}
        return examiner.examined([mended.get(id(line)) or line for line in lines])

    def _finished(self, lines: list[SlideLine], finisher: Finisher) -> WrittenSlide | None:
        if not (written := finisher.finished(lines)):
            self.failure = next((line.fault for line in lines if line.fault), Notice("the model's slide was empty"))
            return None
        warnings = list(written.warnings)
        if self._surplus > 0:
            warnings.append(
                Notice(
                    "the model wrote far more than a slide holds, so {surplus} lines were left out.",
                    surplus=self._surplus,
                )
            )
        unread = [line for line in finisher.claims(lines) if not line.fault and line.shown not in self._verdicts]
        self.lines = [line for line in lines if line.fault in ("", UNTRANSLATED) and line not in unread]
        if self.assignment.documents and unread:
            warnings.append(
                Notice("its figures were checked, but not all of its meaning: {message}.", message=self._review_failure)
            )
        return replace(written, warnings=warnings)
