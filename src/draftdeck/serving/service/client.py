"""The `openai` client, behind a blocking call that can be cancelled and that waits out a busy or absent engine."""

import asyncio
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from functools import cache
from typing import Any

import openai

from draftdeck.making.control import Control
from draftdeck.making.llm.model import ModelError, Reply
from draftdeck.messages import Notice
from draftdeck.messages.transport import unpacked
from draftdeck.network.completions import sendable, text_of
from draftdeck.network.protocol import JSON_HEADERS

_POLL_SECONDS = 0.1
# A start of vLLM on a DGX Spark takes up to five minutes, and `tune` may make several.
_PATIENCE_SECONDS = 15 * 60


class BadRequestError(ModelError):
    """The engine does not take this request, and might take another."""


class _OpenAI(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The library's own take in `OPENAI_CUSTOM_HEADERS`, which can replace the key, and its kin."""
        return {**JSON_HEADERS}


class Client:
    """Any thread may call it. It asks for whole replies: each streamed token takes CPU time from an embedded engine."""

    def __init__(self, url: str, key: str | None, headers: Mapping[str, str], say: Callable[[str], None]) -> None:
        self._url, self._say = url, say
        self._loop = _event_loop()
        self._refused_since: float | None = None
        self._openai = _OpenAI(
            base_url=url,
            api_key=(key or "").strip() or "none",
            timeout=None,
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(
                trust_env=False,
                follow_redirects=False,
                verify=url.startswith("https:"),
                # With no connection kept, there is nothing to close when the job ends.
                headers={**headers, "Connection": "close"},
            ),
        )

    def complete(self, arguments: Mapping[str, Any], control: Control) -> Reply:
        """The reply to one chat completion. `arguments` are those of `chat.completions.create`."""
        call = asyncio.run_coroutine_threadsafe(self._complete(sendable(arguments), control), self._loop)
        try:
            while not wait([call], _POLL_SECONDS).done:
                if control.should_stop:
                    raise ModelError(Notice("The call was stopped."))
            return call.result()
        finally:
            # This closes the connection, which is what stops the generation.
            call.cancel()

    async def _complete(self, arguments: Mapping[str, Any], control: Control) -> Reply:
        while True:
            try:
                response = await self._openai.chat.completions.with_raw_response.create(**arguments)
            except openai.APIConnectionError:
                raise ModelError(Notice("Lost the connection to the gateway at {url}.", url=self._url)) from None
            except openai.APIStatusError as refusal:
                await asyncio.sleep(self._seconds_to_wait(refusal, control))
            else:
                self._refused_since = None
                return _reply(response.http_response.json)

    def _seconds_to_wait(self, refusal: openai.APIStatusError, control: Control) -> float:
        """Raises the refusal's own words unless waiting may help."""
        details = unpacked(refusal.body) if isinstance(refusal.body, dict) else {"message": refusal.body}
        said = str(details.get("message") or f"HTTP {refusal.status_code}")
        cause = said if isinstance(said, Notice) else " ".join(said.split())[:1000]
        asked = refusal.response.headers.get("Retry-After", "")
        if refusal.status_code not in (429, 503) or not asked.isdecimal() or details.get("state") == "failed":
            raise (BadRequestError if refusal.status_code == 400 else ModelError)(
                Notice("The model server failed: {message}", message=cause)
            )
        if self._refused_since is None:
            self._refused_since = time.monotonic()
            self._say(Notice("Waiting for the model server: {message}", message=cause))
        if control.deadline is None and time.monotonic() - self._refused_since > _PATIENCE_SECONDS:
            raise ModelError(
                Notice(
                    "The model server has taken no call for {count} minutes: {message}",
                    count=_PATIENCE_SECONDS // 60,
                    message=cause,
                )
            )
        return min(max(int(asked), _POLL_SECONDS), _PATIENCE_SECONDS)


def _reply(parse: Callable[[], Any]) -> Reply:
    try:
        body = parse()
    except ValueError:
        body = None
    match body:
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            ending, text = choice.get("finish_reason"), text_of(message.get("content"))
            if message.get("refusal") or ending == "content_filter":
                raise ModelError(Notice("The model refused to answer."))
            if ending in ("abort", "error"):
                raise ModelError(Notice("The server broke off before the reply was complete; see the engine's log."))
            return Reply(text, ending in ("length", "repetition"), (body.get("usage") or {}).get("completion_tokens"))
        case {"error": {"message": cause}} | {"error": str(cause)}:
            raise ModelError(Notice("The model server failed: {message}", message=cause))
    raise ModelError(Notice("The server's reply held no answer."))


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """Only the asynchronous client can drop a connection on which it waits."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop
