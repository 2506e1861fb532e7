"""Settles what comes before a plan: the kind of deck, what must stay out of it, and what its tables mean."""

import re
from dataclasses import replace

from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Control, Progress
from draftdeck.making.llm.model import Message, Model, ModelError
from draftdeck.making.llm.questions import Checks, Question, choice, optional, record
from draftdeck.making.writer.assignment import KINDS, Assignment
from draftdeck.making.writer.calls import Attempt, attempt_one
from draftdeck.making.writer.descriptions import describe_tables
from draftdeck.making.writer.plan import DeckPlan
from draftdeck.making.writer.planned.storyline import kind_words
from draftdeck.making.writer.screening import Screening, screened, screened_plan
from draftdeck.messages import Notice, without_stop
from draftdeck.text import normalise
from draftdeck.text.measures import first_tokens

_USUAL_SLIDES = 10
_LONGEST_TALK_MINUTES = 180
_ANSWER_TOKENS, _DECK_TOKENS = 60, 1200
# The first choice stands in for one that a model makes up, which must not pass for a report.
_KIND = choice(["", *KINDS])


def known_kind(asked: str) -> str:
    """Returns it as we spell it, or nothing for nothing. Raises `DraftDeckError` for any other."""
    if (kind := asked.strip().lower()) and kind not in KINDS:
        raise DraftDeckError(
            Notice('The kind is decision, report, proposal, training or talk, not "{text}".', text=asked)
        )
    return kind


def prepared(
    assignment: Assignment, writer: str, plan: DeckPlan | None, *, wants_script: bool
) -> tuple[Assignment, DeckPlan | None]:
    """Returns the assignment that the plan and the slides are written to, and what may stay of a given plan."""
    assignment = with_kind(assignment, writer, plan, wants_script=wants_script)
    if assignment.kind == "proposal" and assignment.documents:
        assignment = screened(assignment, plan)
        plan = plan and screened_plan(plan, assignment)
    assignment.index.language = assignment.language or "en"
    if assignment.documents and (plan or writer == "planned"):
        assignment.index.describe(plan.tables if plan else {})
    if assignment.documents and writer == "planned":
        assignment.warnings.extend(describe_tables(assignment.index, assignment.model, assignment.control))
    return assignment, plan


def is_for_a_customer(deck_text: str, request: str, model: Model, control: Control) -> bool | None:
    """Of a deck that does not record its kind. Returns None if the model does not say."""
    instruction = (
        "You read the start of a presentation, and what is to be done with it. Answer in JSON.\n"
        f'- "kind": what it does once that is done. {_kinds()}'
    )
    material = f"{first_tokens(deck_text, min(_DECK_TOKENS, model.context_tokens // 4))}\n\nTo be done: {request}"
    answer = _asked(instruction, material, {}, model, control).answer
    return answer["kind"] == "proposal" if answer else None


def prepared_for_revision(assignment: Assignment, writer: str, instruction: str, *, has_evidence: bool) -> Assignment:
    """Returns an assignment with its kind, where that matters, and with a proposal's sources screened."""
    if writer != "planned":  # A small model cannot judge the kind, and is shown no sources.
        return assignment
    if not assignment.kind and (assignment.documents or has_evidence):
        assignment.control.on_progress(Progress("outline"))
        verdict = is_for_a_customer(assignment.deck_text, instruction, assignment.model, assignment.control)
        assignment = replace(assignment, kind="" if verdict is False else "proposal")
    if assignment.kind != "proposal" or not assignment.documents:
        return assignment
    own = screened(replace(assignment, audience="a customer", topic=opening_of(assignment.deck_text)), None)
    return replace(own, audience=assignment.audience, topic=assignment.topic)


def opening_of(deck_text: str) -> str:
    """A cover usually says who the customer is."""
    return " / ".join(deck_text.splitlines()[:2])[:200]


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
    instruction = (
        "You read a request for a presentation. Answer in JSON.\n"
        f'- "kind": what the presentation does. {_kinds()}\n'
        '- "script": "yes" only if the request asks for a script or speaker notes; otherwise leave it out.\n'
        '- "minutes": the length of the talk in digits, only if the request gives it.'
    )
    fields: dict[str, object] = {"script": optional(choice(["no", "yes"])), "minutes": optional(str)}
    result = _asked(instruction, assignment.briefing, fields, assignment.model, assignment.with_half_the_time().control)
    if (answer := result.answer) is None:
        if not assignment.kind and Screening(assignment.documents, assignment.control).marked():
            raise DraftDeckError(
                Notice(
                    "The sources are marked as internal, and the model did not say whether this deck is for a "
                    "customer, so none was made. Choose its kind yourself: {message}.",
                    message=without_stop(result.fault),
                )
            )
        if not assignment.kind:
            warning = Notice(
                "The model did not say what kind of deck this is, so it is a report, from which nothing internal "
                "was kept: {message}.",
                message=without_stop(result.fault),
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


def _kinds() -> str:
    kinds = "\n".join(f"  {kind}: {kind_words(kind, 'purpose')}" for kind in KINDS)
    return f"Choose proposal whenever it is meant for a customer.\n{kinds}"


def _asked(instruction: str, material: str, fields: dict[str, object], model: Model, control: Control) -> Attempt:
    """Returns an attempt that has an answer only if that names a kind."""
    checks: Checks = {"kind": lambda kind: [] if kind else [Notice("it named none of the kinds")]}
    opening, schema = (Message("system", instruction),), record(kind=_KIND, **fields)
    try:
        result = attempt_one(Question(opening, material, schema, _ANSWER_TOKENS, checks, "kind"), model, control)
    except ModelError as error:
        return Attempt(None, {"": [str(error)]})
    return replace(result, answer=None) if result.faults else result


def _minute_a_slide(assignment: Assignment, plan: DeckPlan | None) -> int:
    return len(plan.slides) + 1 if plan else assignment.slides or _USUAL_SLIDES
