"""Revise deck: carries out an instruction on a whole deck, and renders it again."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.errors import DraftDeckError
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.making.writer.revisions import named_slides
from draftdeck.messages import Notice
from draftdeck.pipeline import ModelError
from tools.delivery import Result, given_inputs
from tools.job import Job
from tools.model import chosen_model
from tools.revision import revision_result
from tools.runner import run_tool


class ReviseDeck(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "revision", _revise)


def _revise(job: Job) -> Result:
    given = job.parameters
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
