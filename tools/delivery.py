"""Hands a tool's result to Dify: files, variables for later nodes, and a few lines for people and agents."""

import mimetypes
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.deck import plain
from draftdeck.errors import DraftDeckError
from draftdeck.limits import MEGABYTE
from draftdeck.messages import Notice
from draftdeck.pipeline import Outcome
from draftdeck.text.file_names import file_name
from tools.job import Job
from tools.parameters import Parameters

_PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
_NOT_IN_THE_MARKDOWN = ("documents", "template", "template_name", "theme", "accent", "logo", "append_to")
_MAX_RETURNED_BYTES = 30 * MEGABYTE


@dataclass(frozen=True)
class Result:
    """The text for people is `summary`, and under it each of the `details` and the `warnings`."""

    summary: str
    variables: Mapping[str, object]
    warnings: Sequence[str]
    details: Sequence[str] = ()
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    outcome: Outcome | None = None
    writer: str | None = None


def given_inputs(given: Parameters) -> str:
    """The names of the parameters that a revision must be given again, as the Markdown does not hold them."""
    return " ".join(name for name in _NOT_IN_THE_MARKDOWN if given.items(name))


def check_returnable(pptx: bytes) -> None:
    if len(pptx) > _MAX_RETURNED_BYTES:
        raise DraftDeckError(
            Notice(
                "The deck is {count:.0f} MB, and Dify takes at most 30 MB from a tool. Use smaller pictures, in "
                "the template too.",
                count=len(pptx) / MEGABYTE,
            )
        )


def deck_result(job: Job, outcome: Outcome) -> Result:
    check_returnable(outcome.pptx)
    given = job.parameters
    job.language = outcome.deck.lang or job.language
    earlier = [*given.file_names("deck_file"), *given.file_names("append_to")]
    earlier_name = next((PurePosixPath(name).stem for name in earlier), "")
    filename = file_name(given.text("filename") or earlier_name or plain(outcome.deck.title), ".pptx")
    pictures = {PurePosixPath(path).name: data for path, data in outcome.images.items() if given.flag("return_images")}

    slides = outcome.kept_slides + outcome.slides
    summary = Notice("{name}: {slides} slides.", name=filename, slides=slides)
    if outcome.kept_slides:
        summary = Notice(
            "{name}: {slides} slides, of which the last {n2} are new.", name=filename, slides=slides, n2=outcome.slides
        )
    variables: dict[str, object] = {"markdown": outcome.markdown, "slides": slides}
    if outcome.writer:
        variables["writer"] = outcome.writer
    if outcome.kind == "revision":
        variables["changes"] = [job.for_user(change) for change in outcome.changes]
    return Result(summary, variables, outcome.warnings, outcome.changes, {filename: outcome.pptx, **pictures}, outcome)


def deliver(tool: Tool, job: Job, result: Result, figures: Mapping[str, Any]) -> Iterator[ToolInvokeMessage]:
    for name, data in result.files.items():
        mime_type = _PPTX if name.endswith(".pptx") else mimetypes.guess_type(name)[0]
        yield tool.create_blob_message(data, {"mime_type": mime_type, "filename": name})
    warnings = [job.for_user(warning) for warning in result.warnings]
    lines = [job.for_user(line) for line in (result.summary, *result.details)]
    yield tool.create_text_message("\n- ".join([*lines, *warnings]))
    yield from outputs(tool, {**result.variables, "warnings": warnings, "job": figures, "job_id": job.id})


def outputs(tool: Tool, values: Mapping[str, object]) -> Iterator[ToolInvokeMessage]:
    """Yields each value as a variable for workflows, and all of them as JSON, which is what agents read."""
    for name, value in values.items():
        yield tool.create_variable_message(name, value)
    yield tool.create_json_message(values)
