"""Fits a plan that the user edited, wrote or kept from last month to the sources at hand."""

from collections.abc import Iterator
from dataclasses import replace

from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.planned import storyline
from draftdeck.making.writer.planned.queries import asked_queries
from draftdeck.messages import Notice, on_slide
from draftdeck.text import folded
from draftdeck.text.mentions import find_mentions


def grounded(plan: DeckPlan, assignment: Assignment, *, renews: bool) -> DeckPlan:
    """Finds each slide's evidence and, if it `renews` the plan, its title. Raises as `write_storyline` does."""
    if not all(slide.evidence for slide in plan.slides):
        asked = asked_queries(assignment, _shown(plan, assignment))
        plan = replace(plan, queries=(*plan.queries, *(query for query in asked if query not in plan.queries)))
    slide_fields = [f'  - "evidence": {prompt(__package__, "evidence-field")} Empty if the source has nothing for it.']
    shapes: dict[str, object] = {"evidence": str}
    fields = storyline.deck_fields(assignment)
    if renews:
        slide_fields.append(
            f'  - "title": "" if the plan\'s still holds, or else a new one of at most {assignment.title_length}.'
        )
        shapes["title"] = str
        fields = dict.fromkeys(("title", "subtitle"), (str, "the cover's, brought up to date")) | fields
    if not all(slide.visual for slide in plan.slides):
        slide_fields.append(f'  - "visual": the form that suits it.\n{storyline.visuals_explained(assignment)}')
        shapes["visual"] = choice(storyline.visuals(assignment))
    count = len(plan.slides)
    instruction = prompt(
        __package__,
        "grounding",
        task=prompt(__package__, "renewal", figures=storyline.figure_rules(assignment)) if renews else "",
        language=assignment.language_name,
        fields=storyline.explained(fields),
        count=count,
        slide_fields="\n".join(slide_fields),
    )

    def count_faults(slides: list[Answer]) -> Iterator[str]:
        if len(slides) != count:
            yield Notice("it has {slides} slides, not {count}", slides=len(slides), count=count)

    schema = record(
        **{name: shape for name, (shape, _) in fields.items()}, slides=listing(record(**shapes), count, count)
    )
    tokens = storyline.tokens_for(count, assignment)
    question = Question((), _shown(plan, assignment), schema, tokens, {"slides": count_faults}, "storyline")
    result = storyline.ask_of_whole_source(instruction, question, assignment, plan)
    if result.answer is None or result.faults:
        raise storyline.StorylineError(result.fault)
    pairs = list(zip(plan.slides, map(storyline.slide_plan, result.answer["slides"]), strict=True))
    fitted = replace(
        storyline.with_source_fields(plan, result.answer),
        examples=plan.examples or tuple(result.answer.get("examples", ())),
    )
    if renews:
        return _renewed(plan, fitted, pairs, result.answer, assignment)
    return replace(
        fitted,
        slides=tuple(
            replace(old, visual=old.visual or new.visual, evidence=tuple(dict.fromkeys([*old.evidence, *new.evidence])))
            for old, new in pairs
        ),
        source_names=plan.source_names or fitted.source_names,
        overruled={**fitted.overruled, **plan.overruled},
        picture=plan.picture if plan.made_from else plan.picture or fitted.picture,
        opening=plan.opening or fitted.opening,
    )


def _renewed(
    plan: DeckPlan, fitted: DeckPlan, pairs: list[tuple[SlidePlan, SlidePlan]], answer: Answer, assignment: Assignment
) -> DeckPlan:
    """The user's words give way only to others with other figures or dates. The review still judges what is kept."""
    fresh = []

    def words(old: str, new: str, number: int) -> str:
        if not new or folded(new) == folded(old):
            return old
        if not plan.is_users(old):
            fresh.append(new)
            return new
        if not _figures(old) or ("{" not in new and _figures(old) == _figures(new)):
            return old
        assignment.warnings.append(
            on_slide(number, Notice('"{text}" was brought up to date with these files.', text=old))
        )
        return new

    title, subtitle = words(plan.title, answer["title"], 1), words(plan.subtitle, answer["subtitle"], 1)
    slides = tuple(
        SlidePlan(words(old.message, new.message, number), old.visual or new.visual, new.evidence, wish=old.wish)
        for number, (old, new) in enumerate(pairs, 2)
    )
    return replace(fitted, title=title, subtitle=subtitle, slides=slides).having_written(fresh)


def _figures(text: str) -> list[object]:
    return [one.period or abs(one.figure.value) for one in find_mentions(text)]


def _shown(plan: DeckPlan, assignment: Assignment) -> str:
    lines = [assignment.briefing, "", f"The plan: {plan.title} / {plan.subtitle}"]
    for number, slide in enumerate(plan.slides, 1):
        lines.append(
            " ".join(filter(None, [f"{number}. {slide.message}", slide.visual and f"({slide.visual})", slide.wish]))
        )
    return "\n".join(lines)
