"""Plan slides: the storyline alone, to edit, and as one prompt per slide for an iteration."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.messages import Notice
from draftdeck.pipeline import plan_deck
from tools.delivery import Result
from tools.job import Job
from tools.model import chosen_model
from tools.runner import run_tool
from tools.sources import given_sources


class PlanSlides(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "plan", _plan)


def _plan(job: Job) -> Result:
    sources = given_sources(job)
    plan = plan_deck(sources.brief(job.parameters), chosen_model(job), job.control, documents=sources.documents)
    variables = {"cover": plan.cover, "prompts": plan.slides, "plan": plan.markdown, "writer": plan.writer}
    return Result(
        Notice("The plan has {count} slides.", count=len(plan.slides) + 1), variables, plan.warnings, writer=plan.writer
    )
