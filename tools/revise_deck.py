"""Revise deck: carries out an instruction on a whole deck, given as Markdown or as a PowerPoint file."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.errors import DraftDeckError
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.making.writer.revisions import named_slides
from draftdeck.messages import Notice
from draftdeck.pipeline import Design, ModelError, revise_file
from tools.delivery import Result, deck_result, given_inputs
from tools.job import Job
from tools.model import chosen_model
from tools.revision import revision_result
from tools.runner import run_tool
from tools.sources import given_sources

_ONE_DECK = Notice("Give either the deck's Markdown as deck, or one PowerPoint file as deck_file.")


class ReviseDeck(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "revision", _revise)


def _revise(job: Job) -> Result:
    given = job.parameters
    if given.items("deck_file"):
        return _revise_file(job)
    if not given.deck().strip():
        raise DraftDeckError(_ONE_DECK)
    if lacking := [name for name in given.text("needs").split() if name not in given_inputs(given).split()]:
        raise DraftDeckError(
            Notice(
                "This deck was made with {names}, which this message lacks. Send the first message's inputs again.",
                names=", ".join(lacking),
            )
        )
    model, named = chosen_model(job), named_slides(given.text("instruction"))
    # The quick writer changes one slide at a time, and in a chat only the instruction can say which.
    is_one_slide = chosen_writer(given.writer(), model) == "quick" and len(named) == 1
    try:
        return revision_result(job, model, named.pop() if is_one_slide else None)
    except DraftDeckError as error:
        if not given.flag("answers") or isinstance(error, ModelError):
            raise
        summary = Notice("The deck stays as it is. To change it, say which slide, and how.")
        return Result(summary, {"markdown": given.deck(), "changes": []}, (), [str(error)])


def _revise_file(job: Job) -> Result:
    given = job.parameters
    if given.deck().strip() or len(decks := given.uploads("deck_file")) != 1:
        raise DraftDeckError(_ONE_DECK)
    if any(map(given.items, ("template", "template_name", "theme", "accent", "logo", "append_to"))):
        job.warn(Notice("A PowerPoint file keeps its own design, so the one that was given was not used."))
    outcome = revise_file(
        decks[0],
        given.text("instruction"),
        chosen_model(job),
        given_sources(job).documents,
        job.control,
        writer=given.writer(),
        design=Design(layouts=given.layouts(), notes=given.text("notes")),
        kind=given.text("kind"),
    )
    return deck_result(job, outcome)
