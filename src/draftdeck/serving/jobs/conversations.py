"""Kept calls as the JSONL conversations that a drafter is fine-tuned on."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from draftdeck.errors import DraftDeckError
from draftdeck.serving.jobs.kept import KeptCall, KeptCalls, json_line


def export_conversations(target: Path, jobs: Sequence[str] = ()) -> int:
    """Writes the calls of these jobs, or of all, to a new file that only its owner can read; returns how many."""
    kept = KeptCalls()
    if not (known := kept.jobs()):
        raise DraftDeckError("No calls are kept. `draftdeck serve --keep-calls DAYS` keeps them.")
    if unknown := [job for job in jobs if job not in known]:
        raise DraftDeckError(
            f"No calls of the job {unknown[0]} are kept. `draftdeck jobs --kept` lists those that are."
        )
    if target.exists():
        raise DraftDeckError(f"{target} exists already. Name a new file.")
    if not target.parent.is_dir():
        raise DraftDeckError(f"There is no folder {target.parent}.")
    count = 0
    with NamedTemporaryFile(dir=target.parent, delete_on_close=False) as file:
        for job in dict.fromkeys(jobs) or reversed(known):
            for conversation in _conversations(kept.of(job)):
                file.write(json_line(conversation))
                count += 1
        file.close()
        Path(file.name).rename(target)
    return count


def _conversations(calls: Iterable[KeptCall]) -> Iterator[dict[str, Any]]:
    for call in calls:
        messages = call.request.get("messages")
        # A reply that was cut off would teach the drafter to stop in mid-sentence.
        if call.finish_reason in ("stop", "tool_calls") and isinstance(messages, list) and not call.shares_prompt:
            tools = {"tools": call.request["tools"]} if call.request.get("tools") else {}
            yield {"conversation_id": call.id, "messages": [*messages, call.reply], **tools}
