"""Fits a plan that the user edited, wrote or kept from last month to the sources at hand."""

from collections.abc import Iterator
from dataclasses import replace

from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.planned import storyline
from draftdeck.messages import Notice


def grounded(plan: DeckPlan, assignment: Assignment, *, renews: bool) -> DeckPlan:
    """Finds each slide's evidence and, if it `renews` the plan, its message. Raises as `write_storyline` does."""
    slide_fields = {"evidence": f"  {prompt(__package__, 'evidence-field')} Empty if the source has nothing for it."}
    shapes: dict[str, object] = {"evidence": str}
    fields, cover = storyline.source_fields(assignment), {}
    if renews:
        length = assignment.title_length
        slide_fields["message"] = (
            f'  - "message": its title: one sentence of at most {length} that states its conclusion.'
        )
        shapes["message"] = str
        fields = f'- "title", "subtitle": the cover, brought up to date.\n{fields}'
        cover = {"title": str, "subtitle": str}
    if not all(slide.visual for slide in plan.slides):
        slide_fields["visual"] = f'  - "visual": the form that suits it.\n{storyline.visuals_explained(assignment)}'
        shapes["visual"] = choice(storyline.visuals(assignment))
    count = len(plan.slides)
    instruction = prompt(
        __package__,
        "grounding",
        task=prompt(__package__, "renewal", figures=storyline.figure_rules(assignment)) if renews else "",
        language=assignment.language_name,
        fields=fields,
        count=count,
        slide_fields="\n".join(slide_fields.values()),
    )

    def count_faults(slides: list[Answer]) -> Iterator[str]:
        if len(slides) != count:
            yield Notice("it has {slides} slides, not {count}", slides=len(slides), count=count)

    schema = record(**cover, **storyline.source_schema(assignment), slides=listing(record(**shapes), count, count))
    tokens = storyline.tokens_for(count, assignment)
    question = Question((), _shown(plan, assignment), schema, tokens, {"slides": count_faults}, "storyline")
    result = storyline.ask_of_whole_source(instruction, question, assignment)
    if result.answer is None or result.faults:
        raise storyline.StorylineError(result.fault)
    found = map(storyline.slide_plan, result.answer["slides"])
    slides = tuple(_merged(old, new, renews=renews) for old, new in zip(plan.slides, found, strict=True))
    fitted = storyline.with_source_fields(replace(plan, slides=slides), result.answer)
    if renews:
        return replace(fitted, title=result.answer["title"], subtitle=result.answer["subtitle"])
    return replace(
        fitted, source_names=plan.source_names or fitted.source_names, overruled={**fitted.overruled, **plan.overruled}
    )


def _shown(plan: DeckPlan, assignment: Assignment) -> str:
    lines = [assignment.briefing, "", f"The plan: {plan.title} / {plan.subtitle}"]
    for number, slide in enumerate(plan.slides, 1):
        lines.append(
            " ".join(filter(None, [f"{number}. {slide.message}", slide.visual and f"({slide.visual})", slide.wish]))
        )
    lines += [f"Its queries were: {'; '.join(map(str, plan.queries))}"] if plan.queries else []
    return "\n".join(lines)


def _merged(old: SlidePlan, new: SlidePlan, *, renews: bool) -> SlidePlan:
    if renews:
        return replace(new, visual=old.visual or new.visual, wish=old.wish)
    # The queries were asked for anew, under new ids.
    own = [name for name in old.evidence if not name.startswith("Q")]
    return replace(old, visual=old.visual or new.visual, evidence=tuple(dict.fromkeys([*own, *new.evidence])))
