"""Write deck: a topic or documents to a PowerPoint file."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.pipeline import make_deck
from tools.delivery import Result, deck_result, given_inputs
from tools.design import chosen_design
from tools.each import each_result
from tools.job import Job
from tools.model import chosen_model
from tools.runner import run_tool
from tools.sources import given_sources


class WriteDeck(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "deck", _write)


def _write(job: Job) -> Result:
    design, sources = chosen_design(job), given_sources(job)
    if job.parameters.text("each"):
        result = each_result(job, sources, design)
    else:
        brief = sources.brief(job.parameters)
        result = deck_result(job, make_deck(brief, chosen_model(job), design, job.control, sources.documents))
    return replace(result, variables={"decks": [], **result.variables, "made_with": given_inputs(job.parameters)})
