"""Makes a plan, or fits the user's to the sources, and leaves it with nothing that its evidence lacks."""

from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

from draftdeck.making.control import Progress
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import listed
from draftdeck.making.llm.model import ModelError
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan, SlidePlan, fingerprint
from draftdeck.making.writer.planned.grounding import grounded
from draftdeck.making.writer.planned.storyline import StorylineError, write_storyline
from draftdeck.making.writer.quick.headings import quick_plan
from draftdeck.messages import Notice, without_stop
from draftdeck.text.measures import ems

_LEAST_EMS_FOR_A_SLIDE = 60
_EXCERPTS_FOR_A_SLIDE = 6


def planned_storyline(assignment: Assignment) -> DeckPlan | None:
    """Returns None, with a warning, if the model gives no plan that can be used."""
    assignment.control.on_progress(Progress("outline"))
    try:
        plan = write_storyline(assignment.with_half_the_time())
    except (StorylineError, ModelError) as error:
        assignment.warnings.append(
            Notice(
                "The model gave no storyline, so the quick writer followed the source instead: {message}.",
                message=without_stop(str(error)),
            )
        )
        return None
    return _settled(_filled(plan, assignment), assignment, finds_evidence=True)


def plan_by_headings(assignment: Assignment) -> DeckPlan:
    return _settled(quick_plan(assignment), assignment, finds_evidence=False)


def is_stale(plan: DeckPlan, assignment: Assignment) -> bool:
    """Whether a plan was made from other sources than these."""
    return bool(plan.made_from) and plan.made_from != _sources_print(assignment)


def fitted_plan(plan: DeckPlan, assignment: Assignment, writer: str) -> DeckPlan:
    """Returns the user's plan with its evidence in these sources, and with new messages if it was made from others."""
    assignment.control.on_progress(Progress("outline"))
    renews = is_stale(plan, assignment)
    if not assignment.documents or not (renews or plan.is_edited):
        return _settled(plan, assignment, finds_evidence=False)
    if writer == "planned":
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
    slides = []
    for slide in plan.slides:
        found = [one.id for one in assignment.index.search(slide.message, _EXCERPTS_FOR_A_SLIDE)]
        if slide.visual in SIGNPOSTS or (slide.evidence and not renews):
            slides.append(slide)
        else:
            # Last month's conclusion may be this month's mistake.
            message = "" if renews and found else slide.message
            slides.append(replace(slide, message=message, evidence=tuple(found), formulas=()))
    plan = replace(plan, queries=(), overruled={}, source_names=()) if renews else plan
    if renews:
        plan = replace(plan, title=assignment.documents[0].title or plan.title, subtitle="")
    return _settled(replace(plan, slides=tuple(slides)), assignment, finds_evidence=False)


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
    dossiers, documents = Dossiers(plan, assignment), assignment.documents
    slides = [
        dossiers.settled(slide, number, finds_evidence=finds_evidence) for number, slide in enumerate(plan.slides, 2)
    ]
    whole = Dossier(
        list(assignment.index.excerpts.values()), " ".join([assignment.given, *(one.name for one in documents)])
    )

    def on_cover(text: str, instead: str) -> str:
        figure = next((figure.text for figure in whole.unbacked(text)), "{…}" if "{" in text else "")
        if figure:
            assignment.warnings.append(
                Notice('Slide 1: "{text}" was left out: "{figure}" is not in the source.', text=text, figure=figure)
            )
        return instead if figure or not text else text

    own_title = documents[0].title or PurePath(documents[0].name).stem if documents else ""
    return replace(
        plan,
        title=on_cover(plan.title, assignment.topic or own_title),
        subtitle=on_cover(plan.subtitle, ""),
        slides=tuple(slides),
        language=assignment.language,
        topic=assignment.topic,
        audience=assignment.audience,
        source_names=tuple("" if whole.unbacked(name) else name for name in plan.source_names)
        if len(plan.source_names) == len(documents)
        else (),
        made_from=_sources_print(assignment) if documents else "",
        is_edited=False,
    )


def _sources_print(assignment: Assignment) -> str:
    """Of what the files hold, whatever they are called."""
    lines = listed(assignment.index.excerpts.values()).splitlines()
    return fingerprint("\n".join(line for line in lines if not line.startswith("# File: ")))
