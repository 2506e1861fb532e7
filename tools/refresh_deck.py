"""Refresh deck: new figures in a finished PowerPoint file."""

from collections.abc import Generator
from pathlib import PurePosixPath
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.errors import DraftDeckError
from draftdeck.making.refresh.report import with_slides
from draftdeck.messages import Notice
from draftdeck.pipeline import refresh_deck
from draftdeck.text.file_names import file_name
from tools.delivery import Result, check_returnable
from tools.job import Job
from tools.model import chosen_model
from tools.runner import run_tool
from tools.sources import given_sources

# The daemon takes 5 MB in one message, and a variable holds 200 KB.
_MOST_LINES = 500


class RefreshDeck(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "refresh", _refresh)


def _refresh(job: Job) -> Result:
    given = job.parameters
    if len(decks := given.uploads("deck_file")) != 1:
        raise DraftDeckError(Notice("Give one PowerPoint file as deck_file."))
    sources, model = given_sources(job), None if given.flag("no_model") else chosen_model(job)
    refreshed = refresh_deck(
        decks[0],
        sources.documents,
        given.uploads("was"),
        model,
        job.control,
        period=given.text("period"),
        writer=given.writer(),
    )
    check_returnable(refreshed.pptx)
    report, name = refreshed.report, file_name(given.text("filename") or PurePosixPath(decks[0].name).stem, ".pptx")
    changes, left = with_slides(report.changes), with_slides(report.left)
    if max(len(changes), len(left)) > _MOST_LINES:
        job.warn(
            Notice(
                "Only the first {most} lines of each list are shown. draftdeck refresh prints all.", most=_MOST_LINES
            )
        )
    variables = {
        "slides": refreshed.slides,
        "changes": [job.for_user(line) for line in changes[:_MOST_LINES]],
        "left": [job.for_user(line) for line in left[:_MOST_LINES]],
        "marked": sum(one.is_marked for one in report.left),
    }
    details = [*left[:_MOST_LINES], *changes[:_MOST_LINES]]
    return Result(report.summary, variables, refreshed.warnings, details, {name: refreshed.pptx})
