"""Writes one slide: the model's lines, our figures, the review, one repair, and what is left of it then."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from draftdeck.deck import Image
from draftdeck.deck.chart_traits import CHART_TRAITS
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.review import refusals, review_question
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, prompt, record, text_list
from draftdeck.making.sources import Picture
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import attempt
from draftdeck.making.writer.citations import evidence_notes, source_line
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.planned.answer_forms import AnswerForm, line_length
from draftdeck.making.writer.planned.blocks import SlideArranger
from draftdeck.making.writer.planned.lines import UNTRANSLATED, SlideLine, examined, lines_of
from draftdeck.making.writer.planned.storyline import figure_rules
from draftdeck.making.writer.result import WrittenSlide
from draftdeck.messages import Notice
from draftdeck.text.measures import estimate_tokens

_ANSWER_TOKENS = 1500
_NEIGHBOURS_SHOWN = 20
# Without one of their rows, these would show a false whole.


@dataclass
class PlannedSlide:
    plan: DeckPlan
    position: int
    dossier: Dossier
    assignment: Assignment
    users_message: str = ""
    """The message as the user's plan has it, which only a failed check may change."""
    failure: str = Notice("time ran out")
    """Why there is no slide, if there is none."""
    _verdicts: dict[str, str] = field(default_factory=dict)
    _review_failure: str = Notice("time ran out")
    _surplus: int = 0

    def versions(self) -> Iterator[WrittenSlide | None]:
        """Yields the slide after each step, never with a figure that its evidence lacks; None while it is unusable."""
        result = attempt(self.question, self.assignment.model, self.assignment.control)
        if result.answer is None:
            self.failure = result.fault
            return
        answer = result.answer | {"title": self._title(result.answer["title"])}
        written = lines_of(answer, self.dossier)
        lines = self._examined(self._within_form(written))
        self._surplus = len(written) - len(lines)
        yield self._finished(lines, answer)
        lines = self._reviewed(lines)
        yield self._finished(lines, answer)
        if any(line.fault for line in lines):
            yield self._finished(self._reviewed(self._repaired(lines)), answer)

    @property
    def planned(self) -> SlidePlan:
        return self.plan.slides[self.position]

    @cached_property
    def form(self) -> AnswerForm:
        has_nothing_to_show = self.planned.visual == "picture" and not self._pictures
        return AnswerForm("points" if has_nothing_to_show else self.planned.visual or "points")

    @cached_property
    def question(self) -> Question:
        assignment, start = self.assignment, max(0, self.position - _NEIGHBOURS_SHOWN)
        around = self.plan.slides[start : self.position + _NEIGHBOURS_SHOWN + 1]
        has_source = bool(self.dossier.excerpts)
        instruction = prompt(
            __package__,
            "slide",
            language=assignment.language_name,
            briefing=assignment.briefing,
            storyline="\n".join(f"{number}. {slide.message}" for number, slide in enumerate(around, start + 2)),
            grounds="State only what your evidence says." if has_source else "Draw on general knowledge.",
            figures=figure_rules(assignment),
            title_length=assignment.title_length,
            takeaway_length=line_length(assignment),
        )
        # The evidence comes last: a drafter looks back only so far, and most of a slide is copied from there.
        material = [
            f"Write slide {self.position + 2}. Its visual: {self.form.visual}.",
            self.form.explanation(assignment),
            f"Its message: {self.planned.message or '(none yet: write the title)'}",
            self.planned.wish and f"The author asks: {self.planned.wish}",
            has_source and f"\nEvidence:\n{self.dossier.text}",
        ]
        text = "\n".join(part for part in material if isinstance(part, str) and part)
        room = assignment.model.context_tokens - estimate_tokens(instruction + text)
        return Question(
            (Message("system", instruction),), text, self.form.schema, max(300, min(_ANSWER_TOKENS, room // 2))
        )

    @cached_property
    def _pictures(self) -> list[Picture]:
        return [one.part for one in self.dossier.excerpts if isinstance(one.part, Picture)][:1]

    def _title(self, proposed: str) -> str:
        message = self.planned.message
        is_whole = message and self.assignment.phrases.blank not in message
        return message if is_whole and self.users_message else proposed or message

    def _within_form(self, lines: Sequence[SlideLine]) -> list[SlideLine]:
        """A model that no grammar holds may write on and on."""
        fields = groupby(lines, key=lambda line: line.field)
        return [line for name, own in fields for line in list(own)[: 2 * self.form.most(name)]]

    def _examined(self, lines: Sequence[SlideLine]) -> list[SlideLine]:
        return examined(lines, self.form.visual, self.dossier, self.assignment)

    def _reviewed(self, lines: list[SlideLine]) -> list[SlideLine]:
        sound = [line for line in lines if line.fault in ("", UNTRANSLATED)]
        fresh = list(dict.fromkeys(line.shown for line in sound if line.shown not in self._verdicts))
        if fresh and self.dossier.excerpts:
            dossier = self.dossier.with_workings([working for line in sound for working in line.workings])
            context = [line.shown for line in sound if self._verdicts.get(line.shown) == ""]
            question = review_question(fresh, dossier, self.assignment.language_name, context)
            result = attempt(question, self.assignment.model, self.assignment.control)
            if result.answer is None or result.faults:
                self._review_failure = result.fault
            else:
                self._verdicts |= dict(zip(fresh, refusals(result.answer), strict=True))
        return [replace(line, fault=self._verdicts.get(line.shown) or line.fault) for line in lines]

    def _repaired(self, lines: list[SlideLine]) -> list[SlideLine]:
        """Returns the lines with the refused ones written anew. One that the model gives up stays refused."""
        refused = [line for line in lines if line.fault]
        request = prompt(
            __package__,
            "repair",
            lines="\n".join(f"({line.field}) {line.typed}" for line in lines),
            refused="\n".join(
                f"{n}. ({line.field}) {line.typed}\n   Reason: {line.fault}" for n, line in enumerate(refused, 1)
            ),
        )
        schema = record(lines=text_list(len(refused), len(refused)))
        question = replace(
            self.question, material=f"{self.question.material}\n\n{request}", schema=schema, purpose="repair"
        )
        answer = attempt(question, self.assignment.model, self.assignment.control).answer
        if answer is None or len(answer["lines"]) != len(refused):
            return lines
        replacements = iter(answer["lines"])

        def mended(line: SlideLine) -> SlideLine:
            text = next(replacements).removeprefix(f"({line.field})").strip() if line.fault else ""
            return next(iter(lines_of({line.field: text}, self.dossier)), line)

        return self._examined([mended(line) for line in lines])

    def _finished(self, lines: list[SlideLine], answer: Answer) -> WrittenSlide | None:
        warnings = list[str]()
        kept = [one for line in lines if (one := self._kept(line, warnings))]
        rows = [line for line in lines if line.field == "rows"]
        if rows and (rows[0].fault not in ("", UNTRANSLATED) and self.dossier.excerpts):
            warnings.append(Notice("its table or chart was left out, as its header was refused."))
            kept = [line for line in kept if line.field != "rows"]
        if not any(line.field == "title" for line in kept):
            kept = self._retitled(kept, warnings)
        has_lost_rows = sum(line.field == "rows" for line in kept) < len(rows)
        chart = CHART_TRAITS.get(self.form.visual)
        visual = "bar" if has_lost_rows and chart and chart.needs_every_row else self.form.visual
        pictures = self._pictures if visual == "picture" else []
        image = next((Image(path=picture.name, alt=picture.alt) for picture in pictures), None)
        names = dict(
            zip((document.name for document in self.assignment.documents), self.plan.source_names, strict=False)
        )
        source = source_line(self.dossier.excerpts, names, self.assignment.language)
        slide, left_out = SlideArranger(visual, self.assignment, answer.get("highlight", ()), source, image).fitted(
            kept
        )
        if not slide.title or not slide.blocks:
            self.failure = next((line.fault for line in lines if line.fault), Notice("the model's slide was empty"))
            return None
        warnings += [
            Notice('"{text}" did not fit the template, and is kept with the slide\'s evidence.', text=line.text)
            for line in left_out
        ]
        if self._surplus > 0:
            warnings.append(
                Notice(
                    "the model wrote far more than a slide holds, so {surplus} lines were left out.",
                    surplus=self._surplus,
                )
            )
        if self.dossier.excerpts and any(line.shown not in self._verdicts for line in kept):
            warnings.append(
                Notice("its figures were checked, but not all of its meaning: {message}.", message=self._review_failure)
            )
        title = next(line.text for line in kept if line.field == "title")
        if self.users_message and title != self.users_message:
            warnings.append(
                Notice('the plan\'s title "{text}" did not pass the checks, and was changed.', text=self.users_message)
            )
        workings = [*self.dossier.workings, *(working for line in kept for working in line.workings)]
        notes = [*(line.text for line in left_out), evidence_notes(self.dossier, workings, self.assignment.language)]
        slide = slide.model_copy(update={"evidence": "\n".join(notes).strip()})
        return WrittenSlide(slide, "model", warnings, {picture.name: picture.data for picture in pictures})

    def _kept(self, line: SlideLine, warnings: list[str]) -> SlideLine | None:
        if line.fault == UNTRANSLATED:
            # Latin names are at home on a Japanese slide.
            if not self.assignment.language.startswith(("ja", "zh", "ko")):
                warnings.append(Notice('"{text}" is not wholly translated.', text=line.text))
            return line
        if line.fault and not self.dossier.excerpts and line.text:
            blanked = replace(line, typed=self.dossier.masked(line.text, self.assignment.phrases.blank))
            if blanked.typed != line.text and not (checked := self._examined([blanked])[0]).fault:
                return checked
        if line.fault:
            warnings.append(
                Notice('"{text}" was left out: {message}.', text=line.text or line.typed, message=line.fault)
            )
        return None if line.fault else line

    def _retitled(self, lines: list[SlideLine], warnings: list[str]) -> list[SlideLine]:
        """The takeaway, or else the first point, is the nearest that a slide has to a title."""
        best = next((line for name in ("takeaway", "lead", "points") for line in lines if line.field == name), None)
        if best is None:
            return lines
        warnings.append(Notice('it had no sound title, so "{text}" became its title.', text=best.cells[-1]))
        title = replace(best, field="title", text=best.cells[-1])
        if best.shown in self._verdicts:
            self._verdicts[title.shown] = ""
        return [title, *(line for line in lines if line is not best)]
