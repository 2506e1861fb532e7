"""Asks which sums a deck needs beyond our own, so that the storyline sees their results before it concludes."""

from draftdeck.making.facts.index import listed
from draftdeck.making.facts.tables import Query, query_prompt, query_schema
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Question, listing, prompt, record
from draftdeck.making.sources import Passage, SourceTable
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import attempt_one
from draftdeck.making.writer.planned.storyline import MOST_QUERIES
from draftdeck.messages import Notice
from draftdeck.text.measures import first_tokens

_PROSE_TOKENS = 6000
_ANSWER_TOKENS = 900


def asked_queries(assignment: Assignment, plan: str = "") -> tuple[Query, ...]:
    """`plan` tells of the slides, if they are decided. Raises `ModelError` if the model never replies."""
    index, context = assignment.index, assignment.model.context_tokens
    if not index.has_records:
        return ()
    excerpts = index.excerpts.values()
    prose = listed(one for one in excerpts if isinstance(one.part, Passage))
    made = [
        f"- {one.part.caption}: {' | '.join(one.part.header)}"
        for one in excerpts
        if one.is_computed and isinstance(one.part, SourceTable)
    ]
    material = [
        prose and f"The text that goes with them:\n{first_tokens(prose, min(_PROSE_TOKENS, context // 4))}",
        "Made already:\n" + first_tokens("\n".join(made), context // 4),
        f"Found in them:\n{first_tokens(index.findings_listed(), context // 8)}" if index.findings else "",
        plan or assignment.briefing,
    ]
    question = Question(
        (Message("system", prompt(__package__, "queries", fields=query_prompt(index.tables))),),
        "\n\n".join(filter(None, material)),
        record(queries=listing(query_schema(index.tables), 0, MOST_QUERIES)),
        min(_ANSWER_TOKENS, context // 4),
        purpose="queries",
        keeps_partial=True,
    )
    result = attempt_one(question, assignment.model, assignment.control)
    if result.answer is None:
        assignment.warnings.append(
            Notice("The model asked for no sums of its own, so only ours were used: {message}.", message=result.fault)
        )
        return ()
    return tuple(dict.fromkeys(index.tables.relative(Query.of(one)) for one in result.answer["queries"][:MOST_QUERIES]))
