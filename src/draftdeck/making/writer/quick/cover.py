"""The cover of a quick deck, which is the source's own title unless it must be translated."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Question, record
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import OUT_OF_TIME, Attempt, attempt
from draftdeck.making.writer.plan import DeckPlan
from draftdeck.making.writer.quick.checks import Evidence, point_faults
from draftdeck.making.writer.quick.material import own_title
from draftdeck.making.writer.quick.words import as_line
from draftdeck.messages import Notice

_COVER_TOKENS = 300


@dataclass(frozen=True)
class CoverTranslation:
    plan: DeckPlan
    assignment: Assignment

    @staticmethod
    def is_needed(plan: DeckPlan, assignment: Assignment) -> bool:
        """A title that the user or a storyline wrote stays as it is."""
        return assignment.is_translated and plan.title == own_title(assignment.documents, assignment.topic)

    @cached_property
    def question(self) -> Question:
        title, subtitle, assignment = self.plan.title, self.plan.subtitle, self.assignment
        evidence = Evidence([title, subtitle], "", assignment.language, translated=True)
        instruction = f"Translate this title and subtitle into {assignment.language_name}. Keep every number exactly."
        return Question(
            (Message("system", instruction),),
            f"Title: {title}\nSubtitle: {subtitle}",
            record(title=str, subtitle=str),
            _COVER_TOKENS,
            {"title": lambda title: point_faults([title], evidence=evidence), "subtitle": evidence.faults},
            purpose="slide",
        )

    def drafts(self) -> Iterator[Attempt]:
        yield attempt(self.question, self.assignment.model, self.assignment.control)

    def finished(self, draft: Attempt | None, warnings: list[str]) -> DeckPlan:
        """Returns the plan with its cover translated, or else as it was, with a warning."""
        result = draft or OUT_OF_TIME
        if result.faults or not result.answer:
            warnings.append(Notice("Slide 1: was not translated: {message}.", message=result.fault))
            return self.plan
        subtitle = self.plan.subtitle and as_line(result.answer["subtitle"])
        return replace(self.plan, title=as_line(result.answer["title"]), subtitle=subtitle)
