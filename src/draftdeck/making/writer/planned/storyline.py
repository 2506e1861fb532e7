"""Asks for the plan of a deck, in one call that sees the whole source, our sums and what we found in them."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from typing import Any

from draftdeck.deck.chart_traits import kinds_by_purpose
from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.index import cited
from draftdeck.making.facts.tables import Query, query_prompt, query_schema
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import (
    Answer,
    Question,
    choice,
    listing,
    optional,
    prompt,
    record,
    row,
    strict,
    text_list,
)
from draftdeck.making.sources import Picture
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import Attempt, attempt_one
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.plan import CHARTS, VISUALS, DeckPlan, SlidePlan
from draftdeck.making.writer.planned.overview import overview
from draftdeck.making.writer.planned.small_models import sections_of
from draftdeck.messages import Notice
from draftdeck.text import figure_sizes, folded
from draftdeck.text.measures import estimate_tokens

_KINDS = tomllib.loads((files(__package__) / "prompts" / "kinds.toml").read_text(encoding="utf-8"))
_FEWEST_UNASKED, _MOST_UNASKED = 3, 14
_TOKENS_PER_SLIDE = 160
_TOKENS_BESIDES_SLIDES = 700
MOST_QUERIES = 6
_MOST_OVERRULED, _MOST_EXAMPLES = 8, 4
_LEAST_SOURCE_TOKENS = 400
_FIGURES_FOR_A_CHART = 3
# Left free, a small model copies the evidence itself here.
_IDS = {"type": "string", "pattern": "^([PTIQ][0-9]{1,7}[a-z]?[ ,-]{0,2}){0,24}$"}
_NO_PLAN = DeckPlan("", "", ())

type Field = tuple[object, str]
"""A shape, and what the prompt says of it."""


class StorylineError(DraftDeckError):
    """The model gave no plan that can be used."""


def write_storyline(assignment: Assignment, queries: tuple[Query, ...]) -> DeckPlan:
    """Returns the model's plan, as it gave it. Raises `StorylineError`, or `ModelError` if it never replied."""
    index, wanted = assignment.index, assignment.slides and assignment.slides - 1
    least, most = (wanted, wanted) if wanted else (_FEWEST_UNASKED, _MOST_UNASKED)
    if index.excerpts:
        # A thin source is never padded to the count.
        least = max(1, min(least, index.sentence_count // 2))
    if index.excerpts and assignment.has_a_small_model:
        return _plan_of_sections(assignment, queries, most)
    fields = deck_fields(assignment)
    instruction = prompt(
        __package__,
        "storyline",
        story=kind_words(assignment.kind, "story"),
        figures=figure_rules(assignment),
        language=assignment.language_name,
        fields=explained(fields),
        count=f"exactly {most}" if least == most else f"as many as the material deserves, from {least} to {most}",
        length=assignment.title_length,
        evidence=f"  3. Its evidence: {prompt(__package__, 'evidence-field')}" if index.excerpts else "",
        visuals=visuals_explained(assignment),
    )

    def slide_faults(slides: list[Answer]) -> Iterator[str]:
        if not any(one["title"] for one in slides):
            yield Notice("no slide has a message")

    slide = row(title=str, visual=choice(visuals(assignment)), **({"evidence": _IDS} if index.excerpts else {}))
    shapes = {name: shape for name, (shape, _) in fields.items()}
    schema = record(title=str, subtitle=str, **shapes, slides=listing(slide, least, most))
    schema = strict(schema) if assignment.has_a_small_model else schema
    question = Question((), assignment.briefing, schema, tokens_for(most, assignment), {"slides": slide_faults})
    plan = replace(_NO_PLAN, queries=queries)
    result = ask_of_whole_source(
        instruction, replace(question, purpose="storyline", keeps_partial=True), assignment, plan
    )
    if result.answer is None or result.faults:
        raise StorylineError(result.fault)
    kept = list({folded(one["title"]): slide_plan(one) for one in result.answer["slides"] if one["title"]}.values())
    if len(kept) > most:
        assignment.warnings.append(
            Notice("The storyline had {kept} slides after the cover, and was cut to {most}.", kept=len(kept), most=most)
        )
        kept = [*kept[: most - 1], kept[-1]] if most > 1 else kept[:1]
    plan = replace(plan, title=result.answer["title"], subtitle=result.answer["subtitle"], slides=tuple(kept))
    return with_source_fields(plan, result.answer)


def _plan_of_sections(assignment: Assignment, queries: tuple[Query, ...], most: int) -> DeckPlan:
    sections, plan = sections_of(assignment, most), replace(_NO_PLAN, queries=queries)
    words = {
        "figures": figure_rules(assignment),
        "language": assignment.language_name,
        "length": assignment.title_length,
    }
    schema = record(title=str, subtitle=str, sections=record(**{name: one.shape for name, one in sections.items()}))
    question = Question((), assignment.briefing, strict(schema), tokens_for(most, assignment), purpose="storyline")
    result = ask_of_whole_source(prompt(__package__, "plain-storyline", **words), question, assignment, plan)
    if (answer := result.answer) is None:
        raise StorylineError(result.fault)
    slides = tuple(one.planned(answer["sections"][name], name) for name, one in sections.items())
    return replace(plan, title=answer["title"], subtitle=answer["subtitle"], slides=slides)


def ask_of_whole_source(
    instruction: str, question: Question, assignment: Assignment, plan: DeckPlan = _NO_PLAN
) -> Attempt:
    """Puts a question under the whole source and the results of a plan's queries. Its `material` comes last."""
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
    source = (
        f"The source:\n{overview(assignment, Dossiers(plan, assignment), budget)}\n\n"
        if assignment.index.excerpts
        else ""
    )
    opening = (Message("system", "\n".join(line for line in instruction.splitlines() if line.strip())),)
    whole = replace(question, opening=opening, material=source + question.material, thinking=assignment.thinking)
    return attempt_one(whole, assignment.model, assignment.control)


def kind_words(kind: str, name: str) -> str:
    words: str = _KINDS[kind or "report"][name]
    return words


def tokens_for(slides: int, assignment: Assignment) -> int:
    return min(_TOKENS_BESIDES_SLIDES + _TOKENS_PER_SLIDE * slides, assignment.model.context_tokens // 3)


def figure_rules(assignment: Assignment) -> str:
    references = prompt(__package__, "copied-figures" if assignment.has_a_small_model else "references")
    if assignment.index.excerpts:
        return references
    rules = prompt(__package__, "no-figures", blank=assignment.phrases.blank_example)
    return (
        f"{rules}\nOnly the examples may have other figures. {references}" if assignment.may_invent_examples else rules
    )


def visuals(assignment: Assignment) -> list[str]:
    """A chart needs figures, and a picture a source."""
    has_figures = assignment.index.excerpts or len(figure_sizes(assignment.topic)) >= _FIGURES_FOR_A_CHART
    left_out = [] if has_figures or assignment.may_invent_examples else [*CHARTS, "calculation", "figure"]
    left_out += [] if _pictures(assignment) else ["picture"]
    return [visual for visual in VISUALS if visual not in left_out]


def visuals_explained(assignment: Assignment) -> str:
    offered = visuals(assignment)
    lines = [prompt(__package__, "visuals") + (", picture (beside text; cite its id)" if "picture" in offered else "")]
    lines += [f"Charts: {kinds_by_purpose()}"] if CHARTS[0] in offered else []
    return "\n".join(f"    {line}." for line in lines)


def deck_fields(assignment: Assignment) -> dict[str, Field]:
    """What a plan holds besides its cover and its slides."""
    fields: dict[str, Field] = {}
    if assignment.documents and assignment.names_sources:
        count = len(assignment.documents)
        fields["sources"] = (
            optional(text_list(0, count)),
            "optional, only if a file's name is a code or marks a draft: a short name for each file, in order",
        )
    if assignment.documents:
        fields["overruled"] = _OVERRULED
    if pictures := _pictures(assignment):
        fields["picture"] = optional(choice(["", *pictures])), "optional: the id of a photograph that suits the cover"
    if assignment.may_invent_examples:
        fields["examples"] = (
            optional(text_list(0, _MOST_EXAMPLES)),
            "optional, only for a worked example or a quiz that the source lacks: a sentence that sets it up with "
            "invented figures. Give its inputs and no result. Every slide may use them",
        )
    if assignment.script_minutes:
        fields["opening"] = str, "the two or three sentences with which the presenter opens, over the cover"
    return fields


_OVERRULED: Field = (
    optional(text_list(0, _MOST_OVERRULED)),
    'optional: each passage that a later one withdraws or corrects, as "P3 P4 by P9"',
)


def explained(fields: dict[str, Field]) -> str:
    return "\n".join(f'- "{name}": {words}.' for name, (_, words) in fields.items())


def source_fields(assignment: Assignment) -> str:
    """For a call that finds evidence and asks for sums at once, as a revision does."""
    index = assignment.index
    queries = (
        f'\n- "queries": optional, cited as Q1, Q2 and so on. {query_prompt(index.tables)}' if index.has_records else ""
    )
    return explained({"overruled": _OVERRULED}) + queries if index.excerpts else ""


def source_schema(assignment: Assignment) -> dict[str, Any]:
    index = assignment.index
    queries = {"queries": optional(listing(query_schema(index.tables), 0, MOST_QUERIES))} if index.has_records else {}
    return {"overruled": _OVERRULED[0], **queries} if index.excerpts else {}


def with_source_fields(plan: DeckPlan, answer: Answer) -> DeckPlan:
    pairs = [cited(pair) for pair in answer.get("overruled", ())[:_MOST_OVERRULED]]
    return replace(
        plan,
        queries=(*plan.queries, *map(Query.of, answer.get("queries", ())[:MOST_QUERIES])),
        overruled={old: ids[-1] for ids in pairs for old in ids[:-1]},
        source_names=tuple(answer.get("sources", ())),
        picture=answer.get("picture", ""),
        examples=tuple(filter(None, answer.get("examples", plan.examples)[:_MOST_EXAMPLES])),
        opening=answer.get("opening", plan.opening),
    )


def slide_plan(answer: Answer) -> SlidePlan:
    return SlidePlan(answer.get("title", ""), answer.get("visual", ""), tuple(cited(answer.get("evidence", ""))))


def _pictures(assignment: Assignment) -> list[str]:
    return [one.id for one in assignment.index.excerpts.values() if isinstance(one.part, Picture)]
