"""Revise slide: rewrites one slide and renders the deck again."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.pipeline import revise_deck
from tools.delivery import deliver
from tools.job import open_job


class ReviseSlide(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        with open_job(self, tool_parameters) as job:
            given = job.parameters
            slide, instruction = given.whole_number("slide") or 0, given.text("instruction")
            outcome = revise_deck(
                given.deck(), slide, instruction, job.model(), given.design(), given.images(), job.control
            )
            yield from deliver(job, outcome)
