"""Plan slides: an outline as one prompt per slide, for an iteration."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.pipeline import plan_deck
from tools.delivery import outputs
from tools.job import open_job


class PlanSlides(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        with open_job(self, tool_parameters) as job:
            plan = plan_deck(job.parameters.brief(), job.model(), job.control)
            yield from outputs(job, cover=plan.cover, prompts=plan.slides, warnings=list(plan.warnings))
