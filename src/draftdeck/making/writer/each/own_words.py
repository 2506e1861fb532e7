"""Asks whether what the sources say of one value alone belongs in its deck, which no shared storyline can know."""

from contextlib import suppress

from draftdeck.making.facts.index import listed
from draftdeck.making.llm.model import Message, ModelError
from draftdeck.making.llm.questions import Question, choice, listing, prompt, record
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import attempt_one
from draftdeck.text.measures import first_tokens

_ANSWER_TOKENS = 400


def worth_a_slide(ids: tuple[str, ...], assignment: Assignment) -> tuple[str, ...]:
    """Returns those of some excerpts that the model does not turn down."""
    if not ids:
        return ()
    question = Question(
        (Message("system", prompt(__package__, "own", briefing=assignment.briefing)),),
        first_tokens(listed(assignment.index.found(ids)), assignment.model.context_tokens // 3),
        record(unfit=listing(choice(ids), 0, len(ids))),
        _ANSWER_TOKENS,
        purpose="selection",
    )
    with suppress(ModelError):
        if answer := attempt_one(question, assignment.model, assignment.control).answer:
            return tuple(name for name in ids if name not in answer["unfit"])
    return ids
