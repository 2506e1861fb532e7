"""Asks for the plan of a deck, in one call that sees the whole source."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from draftdeck.deck.chart_traits import kinds_by_purpose
from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.index import cited
from draftdeck.making.facts.tables import Query, query_prompt, query_schema
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record, text_list
from draftdeck.making.sources import Picture
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import Attempt, attempt_one
from draftdeck.making.writer.plan import CHARTS, VISUALS, DeckPlan, SlidePlan
from draftdeck.making.writer.planned.overview import overview
from draftdeck.messages import Notice
from draftdeck.text import figure_sizes, folded
from draftdeck.text.measures import estimate_tokens

_FEWEST_UNASKED, _MOST_UNASKED = 3, 14
_TOKENS_PER_SLIDE = 160
_TOKENS_BESIDES_SLIDES = 700
_MOST_QUERIES, _MOST_OVERRULED = 6, 8
_LEAST_SOURCE_TOKENS = 400
_FIGURES_FOR_A_CHART = 3


class StorylineError(DraftDeckError):
    """The model gave no plan that can be used."""


def write_storyline(assignment: Assignment) -> DeckPlan:
    """Returns the model's plan, as it gave it. Raises `StorylineError`, or `ModelError` if it never replied."""
    index, wanted = assignment.index, assignment.slides and assignment.slides - 1
    least, most = (wanted, wanted) if wanted else (_FEWEST_UNASKED, _MOST_UNASKED)
    if index.excerpts:
        # A thin source is never padded to the count.
        least = max(1, min(least, index.sentence_count // 2))
    slide: dict[str, object] = {"message": str, "evidence": str} if index.excerpts else {"message": str}
    instruction = prompt(
        __package__,
        "storyline",
        figures=figure_rules(assignment),
        language=assignment.language_name,
        fields=source_fields(assignment),
        count=f"exactly {most}" if least == most else f"as many as the material deserves, from {least} to {most}",
        length=assignment.title_length,
        evidence=prompt(__package__, "evidence-field").join(("  ", "")) if index.excerpts else "",
        visuals=visuals_explained(assignment),
    )

    def slide_faults(slides: list[Answer]) -> Iterator[str]:
        if not any(one["message"] for one in slides):
            yield Notice("no slide has a message")

    slides = listing(record(**slide, visual=choice(visuals(assignment))), least, most)
    schema = record(title=str, subtitle=str, **source_schema(assignment), slides=slides)
    question = Question((), assignment.briefing, schema, tokens_for(most, assignment), {"slides": slide_faults})
    result = ask_of_whole_source(instruction, replace(question, purpose="storyline", keeps_partial=True), assignment)
    if result.answer is None or result.faults:
        raise StorylineError(result.fault)
    planned = {folded(one["message"]): slide_plan(one) for one in result.answer["slides"] if one["message"]}
    kept = list(planned.values())
    if len(kept) > most:
        assignment.warnings.append(
            Notice("The storyline had {kept} slides after the cover, and was cut to {most}.", kept=len(kept), most=most)
        )
        kept = [*kept[: most - 1], kept[-1]] if most > 1 else kept[:1]
    plan = DeckPlan(result.answer["title"], result.answer["subtitle"], tuple(kept))
    return with_source_fields(plan, result.answer)


def ask_of_whole_source(instruction: str, question: Question, assignment: Assignment) -> Attempt:
    """Puts a question under the whole source, digested if need be. Its `material` comes last."""
    used = estimate_tokens(instruction + question.material) + question.max_tokens
    # The rest is for a correction, and for thinking.
    budget = (assignment.model.context_tokens - used) * 9 // 10
    if budget < (_LEAST_SOURCE_TOKENS if assignment.index.excerpts else 0):
        raise StorylineError(
            Notice(
                "the request does not fit the model's {context_tokens:,} tokens",
                context_tokens=assignment.model.context_tokens,
            )
        )
    source = f"The source:\n{overview(assignment, budget)}\n\n" if assignment.index.excerpts else ""
    opening = (Message("system", "\n".join(line for line in instruction.splitlines() if line.strip())),)
    whole = replace(question, opening=opening, material=source + question.material, thinking=assignment.thinking)
    return attempt_one(whole, assignment.model, assignment.control)


def tokens_for(slides: int, assignment: Assignment) -> int:
    return min(_TOKENS_BESIDES_SLIDES + _TOKENS_PER_SLIDE * slides, assignment.model.context_tokens // 3)


def figure_rules(assignment: Assignment) -> str:
    if assignment.index.excerpts:
        return prompt(__package__, "figures")
    return prompt(__package__, "no-figures", blank=assignment.phrases.blank_example)


def visuals(assignment: Assignment) -> list[str]:
    """A chart needs figures, and a picture or a quotation a source."""
    excerpts = assignment.index.excerpts.values()
    left_out = [] if excerpts or len(figure_sizes(assignment.topic)) >= _FIGURES_FOR_A_CHART else [*CHARTS]
    left_out += [] if any(isinstance(one.part, Picture) for one in excerpts) else ["picture"]
    return [visual for visual in VISUALS if visual not in left_out]


def visuals_explained(assignment: Assignment) -> str:
    offered = visuals(assignment)
    lines = [prompt(__package__, "visuals") + (", picture (cite its id)" if "picture" in offered else "")]
    lines += [f"Charts: {prompt(__package__, 'charts', kinds=kinds_by_purpose())}"] if CHARTS[0] in offered else []
    return "\n".join(f"    {line}." for line in lines)


def source_fields(assignment: Assignment) -> str:
    names = ["source-fields"] if assignment.index.excerpts else []
    queries = (
        [prompt(__package__, "query-field"), query_prompt(assignment.index.tables)]
        if assignment.index.has_records
        else []
    )
    return "\n".join([*(prompt(__package__, name) for name in names), *queries])


def source_schema(assignment: Assignment) -> dict[str, Any]:
    index = assignment.index
    fields = {"sources": text_list(0, len(index.documents)), "overruled": text_list(0, _MOST_OVERRULED)}
    queries = {"queries": listing(query_schema(index.tables), 0, _MOST_QUERIES)} if index.has_records else {}
    return fields | queries if index.excerpts else {}


def with_source_fields(plan: DeckPlan, answer: Answer) -> DeckPlan:
    pairs = [cited(pair) for pair in answer.get("overruled", ())[:_MOST_OVERRULED]]
    return replace(
        plan,
        queries=tuple(map(Query.of, answer.get("queries", ())[:_MOST_QUERIES])),
        overruled={old: ids[-1] for ids in pairs for old in ids[:-1]},
        source_names=tuple(answer.get("sources", ())),
    )


def slide_plan(answer: Answer) -> SlidePlan:
    return SlidePlan(answer.get("message", ""), answer.get("visual", ""), tuple(cited(answer.get("evidence", ""))))
