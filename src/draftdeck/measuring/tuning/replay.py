"""Sends a recording's calls again with their own overlap, and makes up for replies of another length."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from draftdeck.measuring.tuning.recordings import Recording
from draftdeck.network.protocol import PURPOSE_HEADER, SHARE_HEADER, job_header
from draftdeck.pipeline import Control
from draftdeck.serving.jobs import KeptCall
from draftdeck.serving.service import Session
from draftdeck.serving.service.model import shares_prompts

# A client's own salt would bring back the prompts that the engine was just made to forget.
_NOT_SENT_AGAIN = ("model", "messages", "stream", "stream_options", "cache_salt")


@dataclass(frozen=True)
class ReplayedCall:
    recorded: KeptCall
    seconds: float
    tokens: int | None

    @property
    def missing_tokens(self) -> int:
        if self.tokens is None or self.recorded.completion_tokens is None:
            return 0
        return self.recorded.completion_tokens - self.tokens


@dataclass(frozen=True)
class Replay:
    calls: Sequence[ReplayedCall]
    seconds: float

    @property
    def share_written(self) -> float:
        recorded = sum(call.recorded.completion_tokens or 0 for call in self.calls)
        return 1 - sum(call.missing_tokens for call in self.calls) / recorded if recorded else 1.0

    def allowance_seconds(self, stream_tokens_per_second: float | None) -> float:
        """How much longer it would have taken had each reply been of its recorded length.

        A reply cannot be forced to go on: a finished grammar allows no more, and what follows a model's own end
        drafts unlike real text.
        """
        written = max(1, sum(call.tokens or 0 for call in self.calls))
        rate = stream_tokens_per_second or written / sum(call.seconds for call in self.calls)
        measured = [call.seconds for call in self.calls]
        full = [max(0.0, call.seconds + call.missing_tokens / rate) for call in self.calls]
        return self._longest_chain(full) - self._longest_chain(measured)

    def _longest_chain(self, durations: Sequence[float]) -> float:
        ends: list[tuple[KeptCall, float]] = []
        for call, seconds in zip(self.calls, durations, strict=True):
            start = max((end for earlier, end in ends if _waits_for(call.recorded, earlier)), default=0.0)
            ends.append((call.recorded, start + seconds))
        return max(end for _, end in ends)


def replay(recording: Recording, session: Session, job: str, control: Control, first_word: str = "") -> Replay:
    """Raises the `ModelError` of a call that failed, once the others have ended."""
    # The dashboard imports this package, and need not wait a second for `openai`.
    from draftdeck.serving.service.client import Client

    client = Client(session.url, session.key, job_header(job), lambda _: None)
    # Our writer makes such a call only where the engine can use it.
    can_share = shares_prompts(session.url, session.key)
    calls = [call for call in recording.calls if can_share or not call.shares_prompt]

    def send(call: KeptCall) -> ReplayedCall:
        sent_at = time.perf_counter()
        reply = client.complete(_arguments(call, first_word), control)
        return ReplayedCall(call, time.perf_counter() - sent_at, reply.tokens)

    sent: list[tuple[KeptCall, Future[ReplayedCall]]] = []
    pool, started = ThreadPoolExecutor(len(calls)), time.perf_counter()
    try:
        # Each call waits for all that the one before it waited for, so taking them in order holds none up.
        for call in calls:
            awaited = wait([future for earlier, future in sent if _waits_for(call, earlier)]).done
            if any(future.exception() for future in awaited):
                break
            sent.append((call, pool.submit(send, call)))
        wait([future for _, future in sent])
    finally:
        # After Ctrl-C the open calls end only once our caller has cancelled them.
        pool.shutdown(wait=False)
    return Replay([future.result() for _, future in sent], time.perf_counter() - started)


def _waits_for(call: KeptCall, earlier: KeptCall) -> bool:
    return earlier.ended_at <= call.started_at


def _arguments(call: KeptCall, first_word: str) -> dict[str, Any]:
    body = {name: value for name, value in call.request.items() if name not in _NOT_SENT_AGAIN}
    if call.completion_tokens:
        body.pop("max_completion_tokens", None)
        body["max_tokens"] = call.completion_tokens
    headers = {PURPOSE_HEADER: quote(call.purpose or ""), SHARE_HEADER: "1" if call.shares_prompt else ""}
    return {
        "model": "draftdeck",
        "messages": _with_first_word(call.request.get("messages", []), first_word),
        "extra_body": body,
        "extra_headers": {name: value for name, value in headers.items() if value},
    }


def _with_first_word(messages: Any, word: str) -> Any:
    match messages:
        case [{"content": str(text)} as first, *rest] if word:
            return [{**first, "content": f"{word}\n{text}"}, *rest]
        case [{"content": list(parts)} as first, *rest] if word:
            return [{**first, "content": [{"type": "text", "text": word}, *parts]}, *rest]
    return messages
