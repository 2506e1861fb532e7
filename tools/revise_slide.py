"""Revise slide: rewrites one slide and renders the deck again."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from tools.delivery import Result
from tools.job import Job
from tools.model import chosen_model
from tools.revision import revision_result
from tools.runner import run_tool


class ReviseSlide(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "revision", _revise)


def _revise(job: Job) -> Result:
    return revision_result(job, chosen_model(job), job.parameters.whole_number("slide") or 0)
