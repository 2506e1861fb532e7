"""The quick writer with a topic alone: the model's outline as the plan, and each slide of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from draftdeck.deck import Slide, escape
from draftdeck.deck.repairs import split_label
from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Progress
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, example, record, text_list
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import OUT_OF_TIME, Attempt, attempt_one
from draftdeck.making.writer.phrases import example_language
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.quick.checks import line_faults, list_faults, point_faults
from draftdeck.making.writer.quick.layout import lay_out
from draftdeck.making.writer.quick.words import as_line
from draftdeck.making.writer.result import WrittenSlide
from draftdeck.making.writer.room import Room
from draftdeck.messages import Notice
from draftdeck.text import MONTH
from draftdeck.text.measures import most_tokens

NO_SOURCE = Notice(
    "There is no source document, so the model supplied every fact and figure. Check them before you present."
)
_DEFAULT_SLIDES = 8
_TOKENS_PER_OUTLINE_ENTRY = 70
_TOKENS_PER_SLIDE = 600
_NEIGHBOURS_SHOWN = 4
_TIME = re.compile(
    r"\d|\b(?:days?|weeks?|months?|quarters?|years?|phase|stage|term|now|today|then|later|first)\b|[日週月年期]|段階|今後",
    re.IGNORECASE,
)
# For each visual: its points' form, then how few and how many there may be.
_FORMS = {
    "bullets": ("short bullets", 3, 5),
    "cards": ("bullets, each led by its keyword and a colon", 3, 4),
    "steps": ("steps in order, each led by its name and a colon", 3, 5),
    "timeline": ("stages in order, each led by its time and a colon", 3, 5),
    "compare": ("alternatives, each led by its name and a colon", 2, 3),
    "matrix": ("quadrants, each led by its name and a colon", 4, 4),
}
_OUTLINE_EXAMPLES = {
    "en": example(
        "Composting in the canteen",
        title="Composting in the canteen",
        subtitle="Less waste at little cost",
        slides=[
            {"headline": "Food makes up most of the canteen's waste", "visual": "bullets"},
            {"headline": "Composting helps the budget and the garden", "visual": "cards"},
            {"headline": "We can start with a short trial", "visual": "steps"},
        ],
    ),
    "ja": example(
        "社員食堂の生ごみ堆肥化",
        title="社員食堂の生ごみ堆肥化",
        subtitle="少ない費用でごみを減らす",
        slides=[
            {"headline": "食堂のごみの大半は生ごみである", "visual": "bullets"},
            {"headline": "堆肥化は費用と環境の両面で効く", "visual": "cards"},
            {"headline": "まず短い試行から始める", "visual": "steps"},
        ],
    ),
}
_SLIDE_EXAMPLES = {
    "en": example(
        f"Headline: Composting helps the budget and the garden\nWrite 3 {_FORMS['cards'][0]}.",
        bullets=["Cost: fewer bins to be collected", "Garden: free soil each spring", "Staff: a result they can see"],
        notes="Waste is charged by the bin. What we compost comes back as soil.",
    ),
    "ja": example(
        f"Headline: 堆肥化は費用と環境の両面で効く\nWrite 3 {_FORMS['cards'][0]}.",
        bullets=["費用：回収するごみが減る", "緑地：堆肥を買わずに済む", "社員：成果が目に見える"],
        notes="ごみの処理費は量で決まります。堆肥は敷地の緑地で使えます。",
    ),
}


def outline_topic(assignment: Assignment) -> DeckPlan:
    """Asks the model for a headline and a visual for each slide."""
    assignment.control.on_progress(Progress("outline"))
    topic, language, model = assignment.topic, assignment.language, assignment.model
    count = (assignment.slides or _DEFAULT_SLIDES) - 1
    entry = record(headline=str, visual={"type": "string", "enum": list(_FORMS)})
    allowance = _TOKENS_PER_OUTLINE_ENTRY * (count + 2)
    if allowance + most_tokens(topic) > model.context_tokens:
        raise DraftDeckError(
            Notice(
                "The topic and an outline of {count} slides do not fit the model's {context_tokens:,} tokens. "
                "Ask for fewer slides, or give a long text as a source document.",
                count=count + 1,
                context_tokens=model.context_tokens,
            )
        )

    def slide_faults(planned: list[Answer]) -> Iterator[str]:
        if len(planned) < count:
            yield Notice("it has {slides} slides, not {count}", slides=len(planned), count=count)
        yield from point_faults([slide["headline"] for slide in planned], language)

    instruction = (
        f"Plan a presentation in {assignment.language_name}: a title, a subtitle and {count} slides that tell one "
        "story and end with what to do next. Each headline is a short sentence that states that slide's point. "
        "Give each slide a visual: steps for a procedure, timeline for dates, compare for rival options, "
        "matrix for two axes, and otherwise bullets or cards."
    )
    question = Question(
        (Message("system", instruction), *_OUTLINE_EXAMPLES[example_language(language)]),
        topic,
        record(title=str, subtitle=str, slides={"type": "array", "items": entry, "minItems": count, "maxItems": count}),
        allowance,
        {"title": line_faults, "slides": slide_faults},
        purpose="storyline",
    )
    result = attempt_one(question, model, assignment.control)
    if result.answer is None:
        raise DraftDeckError(
            Notice("The model gave no outline: {message}. Try again, or give a source document.", message=result.fault)
        )
    slides = tuple(
        SlidePlan(as_line(slide["headline"]), slide["visual"].replace("bullets", "points"))
        for slide in result.answer["slides"][:count]
    )
    assignment.warnings.extend(
        Notice("The outline has a fault: {message}.", message=fault) for fault in result.faults.get("slides", ())
    )
    return DeckPlan(as_line(result.answer["title"]) or topic, as_line(result.answer["subtitle"]), slides)


@dataclass(frozen=True)
class TopicSlide:
    plan: DeckPlan
    position: int
    assignment: Assignment

    @cached_property
    def question(self) -> Question:
        language, (form, least, most) = self.assignment.language, _FORMS[self._visual]
        instruction = (
            f"Write one slide in {self.assignment.language_name}, with two sentences of notes for the speaker. "
            "Invent no statistics or names."
        )
        return Question(
            (Message("system", instruction), *_SLIDE_EXAMPLES[example_language(language)]),
            f"{self._briefing}\nWrite {least} to {most} {form}.",
            record(bullets=text_list(least, most), notes=str),
            _TOKENS_PER_SLIDE,
            {"bullets": lambda points: point_faults(points, language)},
            purpose="slide",
        )

    def finish(self, attempt: Attempt | None, previous: Slide | None) -> WrittenSlide:
        written = _finish(self._headline, self._visual, attempt or OUT_OF_TIME, self.assignment.room)
        notes = written.slide.notes if self.assignment.script_minutes else ""
        return replace(written, slide=written.slide.model_copy(update={"notes": notes}))

    @property
    def _headline(self) -> str:
        return self.plan.slides[self.position].message or self.assignment.phrases.overview

    @property
    def _visual(self) -> str:
        """Any other needs figures or a source."""
        visual = self.plan.slides[self.position].visual
        return visual if visual in _FORMS else "bullets"

    @property
    def _briefing(self) -> str:
        """The topic and the slide's headline, with those around it so that they are not repeated."""
        around = self.plan.slides[max(0, self.position - _NEIGHBOURS_SHOWN) : self.position + _NEIGHBOURS_SHOWN + 1]
        others = "; ".join(one.message for one in around if one.message != self._headline)
        lines = [f"Topic: {self.assignment.topic}", f"Other slides cover: {others or '-'}"]
        lines.append(f"This slide's headline: {self._headline}")
        if wish := self.plan.slides[self.position].wish:
            lines.append(f"The author asks: {wish}")
        return "\n".join(lines)


def _without_common_label(points: list[str]) -> list[str]:
    """A label that leads every point tells none apart."""
    parts = [split_label(point) for point in points]
    is_common = len(parts) > 1 and all(len(own) == 2 and own[0] == parts[0][0] for own in parts)
    return [rest for _, rest in parts] if is_common else points


def _is_sound(point: str, earlier: list[str]) -> bool:
    return not any(line_faults(point)) and not any(any(list_faults([other, point])) for other in earlier)


def _finish(headline: str, visual: str, attempt: Attempt, room: Room) -> WrittenSlide:
    """With no source to fall back on, a faulty slide keeps its sound points, or else only its headline."""
    answer = attempt.answer or {"bullets": [], "notes": ""}
    points = list(map(as_line, _without_common_label(answer["bullets"])))
    if attempt.faults:
        points = [point for index, point in enumerate(points) if _is_sound(point, points[:index])]
    # Without a word of time, a timeline would claim an order that its points do not have.
    if visual == "timeline" and not _TIME.search(" ".join(points)) and not MONTH.search(" ".join(points)):
        visual = "cards"
    slide, left_out = lay_out(Slide(title=escape(headline), notes=answer["notes"]), points, room, visual=visual)
    if left_out:
        slide = slide.model_copy(update={"evidence": "\n".join(points[-left_out:])})
    warnings = [Notice("needs your attention: {message}.", message=attempt.fault)] if attempt.faults else []
    warnings += (
        [Notice("{left_out} of its points did not fit the template and are kept with its evidence.", left_out=left_out)]
        if left_out
        else []
    )
    return WrittenSlide(slide, "fallback" if attempt.faults else "model", warnings)
