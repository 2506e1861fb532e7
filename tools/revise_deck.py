"""Revise deck: carries out an instruction on a whole deck, and renders it again."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.making.writer.decks import chosen_writer
from draftdeck.making.writer.revisions import named_slides
from tools.delivery import Result
from tools.job import Job
from tools.model import chosen_model
from tools.revision import revision_result
from tools.runner import run_tool


class ReviseDeck(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "revision", _revise)


def _revise(job: Job) -> Result:
    model, named = chosen_model(job), named_slides(job.parameters.text("instruction"))
    # The quick writer changes one slide at a time, and in a chat only the instruction can say which.
    is_one_slide = chosen_writer(job.parameters.writer(), model) == "quick" and len(named) == 1
    return revision_result(job, model, named.pop() if is_one_slide else None)
