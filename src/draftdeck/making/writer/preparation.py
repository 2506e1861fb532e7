"""Settles what comes before a plan: the kind of deck, what must stay out of it, and what its tables mean."""

import re
from dataclasses import replace

from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Progress
from draftdeck.making.llm.model import Message, ModelError
from draftdeck.making.llm.questions import Question, choice, optional, record
from draftdeck.making.writer.assignment import KINDS, Assignment
from draftdeck.making.writer.calls import attempt_one
from draftdeck.making.writer.descriptions import describe_tables
from draftdeck.making.writer.plan import DeckPlan
from draftdeck.making.writer.planned.storyline import kind_words
from draftdeck.making.writer.screening import screened
from draftdeck.messages import Notice, without_stop
from draftdeck.text import normalise

_USUAL_SLIDES = 10
_LONGEST_TALK_MINUTES = 180
_ANSWER_TOKENS = 60


def check_kind(asked: str) -> None:
    if asked and asked not in KINDS:
        raise DraftDeckError(
            Notice('The kind is decision, report, proposal, training or talk, not "{text}".', text=asked)
        )


def prepared(assignment: Assignment, writer: str, plan: DeckPlan | None, *, wants_script: bool) -> Assignment:
    """Returns the assignment that the plan and the slides are written to."""
    assignment = with_kind(assignment, writer, plan, wants_script=wants_script)
    if assignment.kind == "proposal" and assignment.documents:
        assignment = screened(assignment, plan)
    assignment.index.language = assignment.language or "en"
    if assignment.documents and (plan or writer == "planned"):
        assignment.index.describe(plan.tables if plan else {})
    if assignment.documents and writer == "planned":
        assignment.warnings.extend(describe_tables(assignment.index, assignment.model, assignment.control))
    return assignment


def with_kind(assignment: Assignment, writer: str, plan: DeckPlan | None, *, wants_script: bool) -> Assignment:
    """Returns an assignment with its kind and the length of its script. The model sees none of the sources."""
    if plan:
        assignment = replace(assignment, kind=assignment.kind or plan.kind, script_minutes=plan.script_minutes)
    is_known = plan and plan.kind and assignment.topic in ("", plan.topic) and assignment.audience == plan.audience
    if writer == "planned" and (assignment.topic or assignment.audience) and not is_known:
        assignment.control.on_progress(Progress("outline"))
        assignment = _with_occasion(assignment, plan, wants_script=wants_script)
    if wants_script and not assignment.script_minutes:
        assignment = replace(assignment, script_minutes=_minute_a_slide(assignment, plan))
    if writer == "planned":
        assignment = replace(assignment, kind=assignment.kind or "report")
    elif assignment.script_minutes and assignment.documents:
        assignment.warnings.append(Notice("The quick writer writes no script. Choose the planned writer for one."))
    return assignment


def _with_occasion(assignment: Assignment, plan: DeckPlan | None, *, wants_script: bool) -> Assignment:
    kinds = "\n".join(f"  {kind}: {kind_words(kind, 'purpose')}" for kind in KINDS)
    instruction = (
        "You read a request for a presentation. Answer in JSON.\n"
        f'- "kind": what the presentation does. Choose proposal whenever it is meant for a customer.\n{kinds}\n'
        '- "script": "yes" only if the request asks for a script or speaker notes; otherwise leave it out.\n'
        '- "minutes": the length of the talk in digits, only if the request gives it.'
    )
    schema = record(kind=choice(KINDS), script=optional(choice(["no", "yes"])), minutes=optional(str))
    question = Question((Message("system", instruction),), assignment.briefing, schema, _ANSWER_TOKENS, purpose="kind")
    try:
        result = attempt_one(question, assignment.model, assignment.with_half_the_time().control)
        answer, fault = result.answer, result.fault
    except ModelError as error:
        answer, fault = None, str(error)
    if answer is None:
        if not assignment.kind:
            warning = Notice(
                "The model did not say what kind of deck this is, so it is a report: {message}.",
                message=without_stop(fault),
            )
            assignment.warnings.append(warning)
        return assignment
    stated = re.search(r"\d{1,3}", normalise(answer.get("minutes", "")))
    minutes = min(int(stated[0]), _LONGEST_TALK_MINUTES) if stated else 0
    has_script = wants_script or answer.get("script") == "yes"
    return replace(
        assignment,
        kind=assignment.kind or answer["kind"],
        script_minutes=(minutes or _minute_a_slide(assignment, plan)) if has_script else assignment.script_minutes,
    )


def _minute_a_slide(assignment: Assignment, plan: DeckPlan | None) -> int:
    return len(plan.slides) + 1 if plan else assignment.slides or _USUAL_SLIDES
