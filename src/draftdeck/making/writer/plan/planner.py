"""Makes a plan, or fits the user's to the sources, and leaves it with nothing that its evidence lacks."""

from dataclasses import replace
from itertools import groupby

from draftdeck.making.control import Progress
from draftdeck.making.llm.model import ModelError
from draftdeck.making.sources import Place
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan, SlidePlan
from draftdeck.making.writer.plan.settling import Settler, derived_print
from draftdeck.making.writer.planned.grounding import grounded
from draftdeck.making.writer.planned.queries import asked_queries
from draftdeck.making.writer.planned.storyline import StorylineError, write_storyline
from draftdeck.making.writer.quick.evidence_ids import EvidenceIds
from draftdeck.making.writer.quick.headings import SECTION_JOINT, heading_of, plan_by_headings, section_names
from draftdeck.making.writer.quick.material import gathered, take_stock
from draftdeck.making.writer.quick.sections import renewed_by_sections, undated
from draftdeck.making.writer.quick.topic import outline_topic
from draftdeck.messages import Notice, on_slide, without_stop
from draftdeck.text import folded
from draftdeck.text.measures import ems

_LEAST_EMS_FOR_A_SLIDE = 60
_EXCERPTS_FOR_A_SLIDE = 6


def make_plan(assignment: Assignment, writer: str, given: DeckPlan | None) -> tuple[DeckPlan, str]:
    """Returns a plan, and the writer that is to follow it: the quick one, if the model gave no storyline."""
    if given:
        return _fitted(given, assignment, writer), writer
    if writer == "planned" and (plan := _storyline(assignment)):
        return plan, writer
    plan = plan_by_headings(assignment) if assignment.documents else outline_topic(assignment)
    return plan.having_written(plan.titles), "quick"


def ready_to_save(plan: DeckPlan, assignment: Assignment) -> DeckPlan:
    """Returns a plan that cites by id whatever its slides hold as material, and bears the sources' stamp."""
    if plan.made_from and not any(slide.material for slide in plan.slides):
        return plan
    ids = EvidenceIds(assignment)
    slides = [
        replace(slide, evidence=slide.evidence or ids.of(slide.material), material=None) if slide.material else slide
        for slide in plan.slides
    ]
    return _settled(replace(plan, slides=tuple(slides)), assignment, finds_evidence=False)


def _storyline(assignment: Assignment) -> DeckPlan | None:
    """Returns None, with a warning, if the model gives no plan that can be used."""
    assignment.control.on_progress(Progress("outline"))
    try:
        hurried = assignment.with_half_the_time()
        plan = write_storyline(hurried, asked_queries(hurried))
    except (StorylineError, ModelError) as error:
        assignment.warnings.append(
            Notice(
                "The model gave no storyline, so the quick writer followed the source instead: {message}.",
                message=without_stop(str(error)),
            )
        )
        return None
    plan = _filled(_with_one_summary(plan), assignment)
    return _settled(plan.having_written(plan.titles), assignment, finds_evidence=True)


def is_stale(plan: DeckPlan, assignment: Assignment) -> bool:
    """Whether a plan was made from other sources than these."""
    return bool(plan.made_from) and plan.made_from != assignment.sources_print


def _fitted(plan: DeckPlan, assignment: Assignment, writer: str) -> DeckPlan:
    """Returns the user's plan with its evidence in these sources, and with new messages if it was made from others."""
    assignment.control.on_progress(Progress("outline"))
    if not assignment.documents:
        return _settled(plan, assignment, finds_evidence=False)
    renews = is_stale(plan, assignment) or plan.derived_from not in ("", derived_print(plan, assignment))
    if writer == "planned" and (renews or plan.is_edited):
        try:
            fitted = grounded(plan, assignment.with_half_the_time(), renews=renews)
            return _settled(fitted, assignment, finds_evidence=False)
        except (StorylineError, ModelError) as error:
            assignment.warnings.append(
                Notice(
                    "The model could not fit the plan to the sources, so each slide's evidence was found by its "
                    "words: {message}.",
                    message=without_stop(str(error)),
                )
            )
    if renews:
        plan = _renewed(plan, assignment)
    else:
        slides = [_with_evidence(slide, assignment) if plan.is_edited else slide for slide in plan.slides]
        if writer == "quick":
            slides = list(EvidenceIds(assignment).with_material(slides))
        plan = replace(plan, slides=tuple(slides))
    return _settled(plan, assignment, finds_evidence=False)


def _with_evidence(slide: SlidePlan, assignment: Assignment) -> SlidePlan:
    """A slide that the user added gets the section that it names, or else the passages that share its words."""
    if slide.evidence or slide.visual in SIGNPOSTS:
        return slide
    names = {folded(name) for name in slide.sections or [slide.message]}
    excerpts = [one for one in assignment.index.excerpts.values() if not one.is_computed]
    named = [one for one in excerpts if names & _names_of(one.part.place, assignment)]
    found = named or assignment.index.search(slide.message, _EXCERPTS_FOR_A_SLIDE)
    return replace(slide, evidence=tuple(one.id for one in found), formulas=())


def _names_of(place: Place, assignment: Assignment) -> set[str]:
    [name] = section_names([place], assignment)
    return set(map(folded, [name, *name.split(SECTION_JOINT)]))


def _renewed(plan: DeckPlan, assignment: Assignment) -> DeckPlan:
    """Last month's conclusion may be this month's mistake, so each slide that finds evidence gets its heading.

    The user's own titles stay, with a notice, and their figures are checked like any.
    """
    pause = assignment.control.pause
    stock = take_stock(assignment.documents, assignment.topic, pause)
    slides = renewed_by_sections(plan, stock, assignment)
    taken = {name for slide in slides for name in slide.evidence}
    for position, slide in enumerate(slides):
        # Where a slide's section is gone, passages that merely share its words would be another section's.
        if not (slide.material or slide.sections or slide.visual in SIGNPOSTS):
            found = [
                one for one in assignment.index.search(slide.message, _EXCERPTS_FOR_A_SLIDE) if one.id not in taken
            ]
            if found:
                heading = heading_of(gathered([one.part for one in found], "", pause), assignment)
                heading = slide.message if plan.is_users(slide.message) else heading
                slides[position] = replace(slide, message=heading, evidence=tuple(one.id for one in found))
    is_dated = undated(plan.title) != folded(plan.title)
    title = stock.title if is_dated else assignment.documents[0].title or plan.title
    subtitle = stock.subtitle if any(slide.sections for slide in plan.slides) else ""
    title = plan.title if plan.is_users(plan.title) and not is_dated else title
    subtitle = (
        plan.subtitle if plan.is_users(plan.subtitle) and undated(plan.subtitle) == folded(plan.subtitle) else subtitle
    )
    for old, new in ((plan.title, title), (plan.subtitle, subtitle)):
        if plan.is_users(old) and old != new:
            assignment.warnings.append(
                on_slide(1, Notice('"{text}" was brought up to date with these files.', text=old))
            )
    renewed = DeckPlan(title, subtitle, tuple(slides), written=plan.written)
    for number, slide in enumerate(slides, 2):
        if slide.message in plan.titles and plan.is_users(slide.message) and slide.visual not in SIGNPOSTS:
            warning = Notice('your title "{text}" was kept. Check that it holds for these files.', text=slide.message)
            assignment.warnings.append(on_slide(number, warning))
    return renewed.having_written(title for title in renewed.titles if title not in plan.titles)


def _with_one_summary(plan: DeckPlan) -> DeckPlan:
    """Key figures belong to the summary. On a later slide they would only repeat it."""
    later = [position for position, slide in enumerate(plan.slides) if slide.visual == "kpi"][1:]
    slides = (
        replace(slide, visual="figure") if position in later else slide for position, slide in enumerate(plan.slides)
    )
    return replace(plan, slides=tuple(slides))


def _filled(plan: DeckPlan, assignment: Assignment) -> DeckPlan:
    """A plan that is short of the count gets the largest sections that it left out, before its last slide."""
    if not (missing := max(0, (assignment.slides or 0) - 1 - len(plan.slides))):
        return plan
    used = {name for slide in plan.slides for name in slide.evidence} | plan.overruled.keys()
    unused = [one for one in assignment.index.excerpts.values() if one.id not in used and not one.remark]
    sections = [list(own) for _, own in groupby(unused, key=lambda one: (one.part.place.file, one.part.place.headings))]
    pieces = [
        own[start : start + _EXCERPTS_FOR_A_SLIDE]
        for own in sections
        for start in range(0, len(own), _EXCERPTS_FOR_A_SLIDE)
    ]
    sizes = [sum(ems(one.text) for one in piece) for piece in pieces]
    largest = sorted(sorted(range(len(pieces)), key=lambda index: -sizes[index])[:missing])
    added = [
        SlidePlan("", "points", tuple(one.id for one in pieces[index]))
        for index in largest
        if sizes[index] >= _LEAST_EMS_FOR_A_SLIDE
    ]
    if added:
        assignment.warnings.append(
            Notice(
                "The storyline was {missing} slides short, so {added} were added from what it left out.",
                missing=missing,
                added=len(added),
            )
        )
    cut = max(1, len(plan.slides) - 1)
    return replace(plan, slides=(*plan.slides[:cut], *added, *plan.slides[cut:]))


def _settled(plan: DeckPlan, assignment: Assignment, *, finds_evidence: bool) -> DeckPlan:
    return Settler(plan, assignment).settled(finds_evidence=finds_evidence)
