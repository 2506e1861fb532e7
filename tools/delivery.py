"""Hands a finished deck to Dify: the file, variables for later nodes, and a sentence for people and agents."""

import mimetypes
from collections.abc import Iterator
from pathlib import PurePosixPath

from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.deck import plain
from draftdeck.errors import DraftDeckError
from draftdeck.limits import MEGABYTE
from draftdeck.pipeline import Outcome
from draftdeck.text.file_names import file_name
from tools.job import Job

_PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
_MAX_RETURNED_BYTES = 30 * MEGABYTE


def deliver(job: Job, outcome: Outcome) -> Iterator[ToolInvokeMessage]:
    if len(outcome.pptx) > _MAX_RETURNED_BYTES:
        raise DraftDeckError(
            f"The deck is {len(outcome.pptx) / MEGABYTE:.0f} MB, and Dify takes at most 30 MB from a tool. "
            "Use smaller pictures, in the template too."
        )
    filename = file_name(job.parameters.text("filename") or plain(outcome.deck.title), ".pptx")
    warnings = list(outcome.warnings)
    figures = job.report(outcome)
    if figures is None:
        warnings.append("The gateway did not record this deck. Check the URL and key under DraftDeck Tools.")

    tool = job.tool
    yield tool.create_blob_message(outcome.pptx, {"mime_type": _PPTX, "filename": filename})
    if job.parameters.values.get("return_images"):
        for path, image in outcome.images.items():
            meta = {"mime_type": mimetypes.guess_type(path)[0], "filename": PurePosixPath(path).name}
            yield tool.create_blob_message(image, meta)
    yield tool.create_text_message("\n- ".join([f"{filename}: {outcome.slides} slides.", *warnings]))
    yield from outputs(job, markdown=outcome.markdown, warnings=warnings, slides=outcome.slides, job=figures or {})


def outputs(job: Job, /, **values: object) -> Iterator[ToolInvokeMessage]:
    """Yields each value as a variable for workflows, and all of them as JSON, which is what agents read."""
    values["job_id"] = job.id
    for name, value in values.items():
        yield job.tool.create_variable_message(name, value)
    yield job.tool.create_json_message(values)
