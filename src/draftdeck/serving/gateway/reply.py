"""Reads how a call went from the bytes of its reply, without changing them."""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from draftdeck.messages import Notice
from draftdeck.messages.transport import notices_in
from draftdeck.messages.withholding import engine_error
from draftdeck.serving.engine import Drafting, read_reply
from draftdeck.serving.gateway.language import reply_language
from draftdeck.serving.gateway.message import AssistantMessage
from draftdeck.serving.jobs import Drafts, Status

_EVENT = re.compile(rb".*?\n\r?\n", re.DOTALL)
_STATISTICS = ("usage", "metrics", "timings")
# Other servers' fingerprints name only their build, or change from call to call.
_VLLM_FINGERPRINT = re.compile(r"vllm-.*-([0-9a-f]{8})")
_CUT_OFF = ("length", "repetition")
_ABORTED = ("abort", "error")
_MAX_ERROR_CHARACTERS = 500
_MAX_LABEL_CHARACTERS = 40
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class ReplyReader:
    """Takes a whole reply, or a stream piece by piece."""

    def __init__(self, keep_usage: bool) -> None:
        self.http_status: int | None = None
        self.finish_reason: str | None = None
        self.error: str | None = None
        self.saw_end = False
        self.fingerprint: str | None = None
        self.message = AssistantMessage()
        self.choices_read = 0
        self.first_token_at: float | None = None
        """On the monotonic clock."""
        self._keep_usage = keep_usage
        self._statistics: dict[str, Any] = {}
        self._unfinished_event = b""

    @property
    def status(self) -> Status:
        if self.error is not None or self.finish_reason in _ABORTED:
            return Status.FAILED
        return Status.CUT_OFF if self.finish_reason in _CUT_OFF else Status.DONE

    def read_whole(self, body: bytes) -> None:
        reply = _json_object(body)
        self._read(reply or {})
        if self.error is None and (self.http_status != 200 or reply is None):
            told = reply and (reply.get("message") or reply.get("detail"))
            self.error = str(
                told
                or Notice("The engine answered HTTP {http_status} without a completion.", http_status=self.http_status)
            )

    def read_stream(self, piece: bytes) -> bytes:
        """The events that `piece` completes, less a usage chunk that the client did not ask for."""
        data, position, passed = self._unfinished_event + piece, 0, []
        while event := _EVENT.match(data, position):
            position = event.end()
            if self._read_event(event[0]):
                passed.append(event[0])
        self._unfinished_event = data[position:]
        return b"".join(passed)

    def columns(self) -> dict[str, Any]:
        """What is known of the call, by the names of its columns."""
        statistics = read_reply(self._statistics)
        tokens = statistics.completion_tokens
        columns = asdict(statistics) | asdict(as_drafts(statistics.drafting))
        del columns["drafting"]
        return columns | {
            "decoded_tokens": tokens - 1 if tokens and statistics.decode_seconds else None,
            "language": reply_language(self.message.said),
            "http_status": self.http_status,
            "finish_reason": self.finish_reason and storable(self.finish_reason, 32),
            "error": (error := self.error and storable(engine_error(self.error), _MAX_ERROR_CHARACTERS)),
            "notices": notices_in(error) or None,
        }

    def _read_event(self, event: bytes) -> bool:
        """Whether the event goes on to the client."""
        lines = [line.partition(b":") for line in event.splitlines()]
        data = b"\n".join(value for name, _, value in lines if name == b"data").strip()
        if data == b"[DONE]":
            self.saw_end = True
        elif chunk := _json_object(data):
            self._read(chunk)
            return self._keep_usage or bool(chunk.get("choices") or chunk.get("error") or not chunk.get("usage"))
        return True

    def _read(self, reply: Mapping[str, Any]) -> None:
        if error := reply.get("error"):
            self.error = str(error.get("message") or error if isinstance(error, dict) else error)
        self._statistics |= {name: reply[name] for name in _STATISTICS if reply.get(name)}
        if named := _VLLM_FINGERPRINT.fullmatch(str(reply.get("system_fingerprint"))):
            self.fingerprint = named[1]
        choices = reply.get("choices")
        for choice in choices if isinstance(choices, list) else ():
            if not isinstance(choice, dict):
                continue
            self.choices_read += 1
            # Of several choices, one that was cut off is the one to tell about.
            if choice.get("finish_reason") and self.finish_reason not in _CUT_OFF:
                self.finish_reason = str(choice["finish_reason"])
            if not choice.get("index"):
                self.message.add(choice.get("delta") or choice.get("message"))
            delta = choice.get("delta") if self.first_token_at is None else None
            if isinstance(delta, dict) and any(value for name, value in delta.items() if name != "role"):
                self.first_token_at = time.monotonic()


def as_drafts(drafting: Drafting | None) -> Drafts:
    if drafting is None:
        return Drafts()
    positions = list(drafting.accepted_by_position or ()) or None
    return Drafts(drafting.drafted_tokens, drafting.accepted_tokens, drafting.steps, positions)


def storable(text: str, limit: int) -> str:
    """The text without what a database refuses, cut to `limit` characters."""
    cleaned = _UNSTORABLE.sub("\ufffd", text[:limit])
    # A notice that needs no cleaning stays one.
    return text if cleaned == text else cleaned


def label(given: str) -> str | None:
    """A client's short name for something. Any text will do: nothing is refused over a label."""
    return storable(given.strip().lower(), _MAX_LABEL_CHARACTERS) or None


def _json_object(data: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
