"""Carries one call to the engine and its reply back."""

import asyncio
import json
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import aiohttp
from aiohttp import web

from draftdeck.engine import EngineRun
from draftdeck.gateway.errors import ApiError
from draftdeck.gateway.ledger import Ledger
from draftdeck.gateway.reply import ReplyReader, label
from draftdeck.gateway.upstream import Upstream
from draftdeck.jobs import Status
from draftdeck.protocol import PURPOSE_HEADER, SHARE_HEADER, job_header

ANY_MODEL = "draftdeck"

_STATISTICS_WAIT_SECONDS = 1.0
_ENGINE_GONE = "The engine stopped or could not be reached before its reply was complete. Try again once it is ready."
_GATEWAY_CLOSING = "DraftDeck was stopped before the reply was complete."
_KEY_REFUSED = "The engine refused the gateway's key. Set DRAFTDECK_API_KEY where the gateway runs."


class Relay:
    """Records the call exactly once, however it ends, and before the client can know that it has ended."""

    def __init__(self, request: web.Request, body: dict[str, Any], job: str | None, run: EngineRun) -> None:
        self._request = request
        self._job = job
        self._streamed = bool(body.get("stream"))
        options = body.get("stream_options")
        options = options if isinstance(options, dict) else {}
        self._reader = ReplyReader(keep_usage=bool(options.get("include_usage")))
        if self._streamed:
            # Only the usage chunk carries the engine's statistics.
            body["stream_options"] = options | {"include_usage": True}
        if body.get("model") in (None, "", ANY_MODEL, run.model, run.profile):
            body["model"] = run.served_model
        self._body = body
        self._wants_sharing = request.headers.get(SHARE_HEADER) == "1" and not self._streamed
        self._stream: web.StreamResponse | None = None
        self._is_recorded = False
        self._interrupted = False

    async def answer(self, upstream: Upstream, ledger: Ledger) -> web.StreamResponse:
        self._ledger = ledger
        self._call = ledger.open_call(
            self._job, self._streamed, label(unquote(self._request.headers.get(PURPOSE_HEADER, "")))
        )
        self._task = asyncio.create_task(self._exchange(upstream))
        try:
            await asyncio.wait([self._task])
        except asyncio.CancelledError:
            await self._give_up()
            raise
        finally:
            self._record(Status.INTERRUPTED if self._interrupted else Status.CANCELLED)
        if self._task.cancelled():
            return await self._fail(503, _GATEWAY_CLOSING)
        return self._task.result()

    def interrupt(self) -> None:
        self._interrupted = True
        self._task.cancel()

    async def _give_up(self) -> None:
        try:
            # Many clients leave at the finish reason, just before the statistics come.
            if self._reader.finish_reason and not self._is_recorded:
                await asyncio.wait([self._task], timeout=_STATISTICS_WAIT_SECONDS)
        finally:
            self._task.cancel()

    async def _exchange(self, upstream: Upstream) -> web.StreamResponse:
        if self._call.cleared:
            await self._call.cleared
        shares = upstream.shares_prompts and self._may_share()
        try:
            async with upstream.chat(self._body | ({"id_slot": 0} if shares else {}), self._call.start.job) as reply:
                self._reader.http_status = reply.status
                if reply.status == 401:
                    return await self._fail(401, _KEY_REFUSED)
                if reply.status == 200 and reply.content_type == "text/event-stream":
                    return await self._relay_stream(reply)
                body = await reply.read()
        except (aiohttp.ClientError, OSError):
            return await self._fail(502, _ENGINE_GONE)
        self._reader.read_whole(body)
        if shares and self._may_share() and self._reader.error is None:
            await upstream.share_first_slot()
        # A call that is made for its prompt is meant to stop at once.
        self._record(
            Status.DONE if self._wants_sharing and self._reader.status is Status.CUT_OFF else self._reader.status
        )
        return web.Response(status=reply.status, body=body, headers=self._headers(reply))

    def _may_share(self) -> bool:
        """Copying a prompt to every slot would wait for other calls, and wipe what they have cached."""
        return self._wants_sharing and self._ledger.traffic.calls.total() == 1

    async def _relay_stream(self, reply: aiohttp.ClientResponse) -> web.StreamResponse:
        unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
        self._stream = web.StreamResponse(headers=self._headers(reply) | unbuffered)
        with suppress(ConnectionError):
            await self._stream.prepare(self._request)
        async for piece in reply.content.iter_any():
            events = self._reader.read_stream(piece)
            if self._reader.saw_end:
                self._record(self._reader.status)
            await self._send(events)
            if self._reader.saw_end:
                return self._stream
        if not self._reader.finish_reason:
            return await self._fail(502, _ENGINE_GONE)
        self._record(self._reader.status)
        await self._send(self._reader.read_stream(b"\n\n"))
        return self._stream

    async def _fail(self, status: int, message: str) -> web.StreamResponse:
        self._reader.error = self._reader.error or message
        self._record(Status.FAILED)
        error = ApiError(status, "engine_error", message)
        if self._stream is None:
            return error.response()
        await self._send(f"data: {json.dumps(error.body)}\n\ndata: [DONE]\n\n".encode())
        return self._stream

    async def _send(self, events: bytes) -> None:
        # A client that has left is noticed by the cancelling of `answer`.
        if events and self._stream is not None and self._request.transport is not None:
            with suppress(ConnectionError):
                await self._stream.write(events)

    def _record(self, status: Status) -> None:
        if not self._is_recorded:
            self._is_recorded = True
            failed_first = status is Status.CANCELLED and self._reader.error is not None
            self._ledger.close_call(self._call, Status.FAILED if failed_first else status, self._reader.columns())

    def _headers(self, reply: aiohttp.ClientResponse) -> dict[str, str]:
        passed = {name: reply.headers[name] for name in ("Content-Type", "Retry-After") if name in reply.headers}
        return passed | job_header(self._call.start.job)
