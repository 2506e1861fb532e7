"""Makes a plan, or fits the user's to the sources, and leaves it with nothing that its evidence lacks."""

from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

from draftdeck.making.control import Progress
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import listed
from draftdeck.making.llm.model import ModelError
from draftdeck.making.sources import Place
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.descriptions import describe_tables
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan, SlidePlan, fingerprint
from draftdeck.making.writer.planned.grounding import grounded
from draftdeck.making.writer.planned.storyline import StorylineError, write_storyline
from draftdeck.making.writer.quick.evidence_ids import EvidenceIds
from draftdeck.making.writer.quick.headings import SECTION_JOINT, heading_of, plan_by_headings, section_names
from draftdeck.making.writer.quick.material import gathered, take_stock
from draftdeck.making.writer.quick.sections import renewed_by_sections, undated
from draftdeck.making.writer.quick.topic import outline_topic
from draftdeck.messages import Notice, without_stop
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
    return plan_by_headings(assignment) if assignment.documents else outline_topic(assignment), "quick"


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
    assignment.warnings.extend(describe_tables(assignment.index, assignment.model, assignment.control))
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


def is_stale(plan: DeckPlan, assignment: Assignment) -> bool:
    """Whether a plan was made from other sources than these."""
    return bool(plan.made_from) and plan.made_from != _sources_print(assignment)


def _fitted(plan: DeckPlan, assignment: Assignment, writer: str) -> DeckPlan:
    """Returns the user's plan with its evidence in these sources, and with new messages if it was made from others."""
    assignment.control.on_progress(Progress("outline"))
    renews = is_stale(plan, assignment)
    if not assignment.documents:
        return _settled(plan, assignment, finds_evidence=False)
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
    """Last month's conclusion may be this month's mistake, so each slide that finds evidence gets its heading."""
    pause = assignment.control.pause
    stock = take_stock(assignment.documents, assignment.topic, pause)
    slides = renewed_by_sections(plan.slides, stock, assignment)
    taken = {name for slide in slides for name in slide.evidence}
    for position, slide in enumerate(slides):
        # Where a slide's section is gone, passages that merely share its words would be another section's.
        if not (slide.material or slide.sections or slide.visual in SIGNPOSTS):
            found = [
                one for one in assignment.index.search(slide.message, _EXCERPTS_FOR_A_SLIDE) if one.id not in taken
            ]
            if found:
                heading = heading_of(gathered([one.part for one in found], "", pause), assignment)
                slides[position] = replace(slide, message=heading, evidence=tuple(one.id for one in found))
    is_dated = undated(plan.title) != folded(plan.title)
    title = stock.title if is_dated else assignment.documents[0].title or plan.title
    subtitle = stock.subtitle if any(slide.sections for slide in plan.slides) else ""
    return DeckPlan(title, subtitle, tuple(slides))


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
        language=assignment.sure_language,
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
