"""Write deck: a topic or documents to a PowerPoint file."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.pipeline import make_deck
from tools.delivery import deliver
from tools.job import open_job


class WriteDeck(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        with open_job(self, tool_parameters) as job:
            outcome = make_deck(job.parameters.brief(), job.model(), job.parameters.design(), job.control)
            yield from deliver(job, outcome)
