"""Makes one deck through Dify, which proves every link from its worker to the model."""

import mimetypes
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from draftdeck.dify.apps import temporary_app
from draftdeck.dify.build import FIRST_WORKFLOW, Build
from draftdeck.dify.console import Console
from draftdeck.errors import DraftDeckError

_SLIDES = 4


def trial_deck(console: Console, build: Build, say: Callable[[str], None]) -> bytes:
    memo = (files("draftdeck.serving.service.live") / "memo.md").read_bytes()
    with temporary_app(console, build.workflows[FIRST_WORKFLOW]) as app:
        inputs = {"documents": [uploaded(console, "memo.md", memo)], "slides": _SLIDES}
        for event in console.events(f"/apps/{app}/workflows/draft/run", inputs=inputs):
            match event:
                case {"event": "text_chunk", "data": {"from_variable_selector": [_, "progress"], "text": line}} if line:
                    say(line.strip())
                case {"event": "workflow_finished", "data": {"status": "succeeded", "outputs": outputs}}:
                    return console.download(outputs["deck"][0]["url"])
                case {"event": "workflow_finished", "data": {"error": cause}} | {"event": "error", "message": cause}:
                    raise DraftDeckError(f"Everything is installed, but the trial deck failed: {cause}")
    raise DraftDeckError("Everything is installed, but the trial never ended. Check that Dify's worker is running.")


def uploaded(console: Console, name: str, data: bytes) -> dict[str, Any]:
    """Returns a file as a workflow's input."""
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    file = console.call("POST", "/files/upload", files={"file": (name, data, kind)})
    return {"type": "custom", "transfer_method": "local_file", "upload_file_id": file["id"]}
