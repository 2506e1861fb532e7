"""Carries one call to the engine and its reply back."""

import asyncio
import json
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import aiohttp
from aiohttp import web

from draftdeck.messages import Notice
from draftdeck.network.protocol import PURPOSE_HEADER, SHARE_HEADER, job_header
from draftdeck.serving.gateway.errors import ApiError
from draftdeck.serving.gateway.gate import Gate
from draftdeck.serving.gateway.ledger import Ledger
from draftdeck.serving.gateway.queue import Queue, Ticket
from draftdeck.serving.gateway.reply import ReplyReader, label
from draftdeck.serving.gateway.upstream import Upstream
from draftdeck.serving.jobs import CallEnded, KeptCall, Status

# A call that has seen the engine stop twice may be what stops it.
_MAX_SENDS = 2
_STATISTICS_WAIT_SECONDS = 1.0
_UNREAD_BYTES = 64 * 2**20
_KEPT_COLUMNS = ("language", "gateway_queue_seconds", "finish_reason", "completion_tokens")
_ENGINE_GONE = Notice(
    "The engine stopped or could not be reached before its reply was complete. Try again once it is ready."
)
_ENGINE_STALLED = Notice("The engine stalled: it produced nothing for as long as DRAFTDECK_STALL_SECONDS allows.")
_ABORTED = Notice("The server broke off before the reply was complete; see the engine's log.")
_GATEWAY_CLOSING = Notice("DraftDeck was stopped before the reply was complete.")
_KEY_REFUSED = Notice("The engine refused the gateway's key. Set DRAFTDECK_API_KEY where the gateway runs.")


class _EngineLostError(Exception):
    """The engine has stopped, before or after the call reached it."""

    def __init__(self, status: int = 502, message: str = _ENGINE_GONE, was_reached: bool = True) -> None:
        self.error = ApiError(status, "engine_error", message)
        self.was_reached = was_reached


class Relay:
    """Records the call exactly once, however it ends, and before the client can know that it has ended."""

    def __init__(self, request: web.Request, body: dict[str, Any], size_bytes: int, job: str | None) -> None:
        self.size_bytes = size_bytes
        self._request = request
        self._body = body
        self._ticket = Ticket(job, request.remote, size_bytes)
        self._streamed = bool(body.get("stream"))
        options = body.get("stream_options")
        self._options = options if isinstance(options, dict) else {}
        self._reader = self._new_reader()
        self._wants_sharing = request.headers.get(SHARE_HEADER) == "1" and not self._streamed
        self._stream: web.StreamResponse | None = None
        self._at_engine: asyncio.Timeout | None = None
        self._end: CallEnded | None = None
        self._interrupted = False

    @property
    def is_at_engine(self) -> bool:
        return self._at_engine is not None

    @property
    def is_answered(self) -> bool:
        return self._end is not None and self._end.status in (Status.DONE, Status.CUT_OFF)

    def as_kept(self) -> KeptCall:
        assert self._end
        return KeptCall(
            id=self._end.call,
            job=self._end.job,
            purpose=self._call.start.purpose,
            started_at=self._end.at - self._call.seconds,
            ended_at=self._end.at,
            request=self._body,
            shares_prompt=self._wants_sharing,
            reply=self._reader.message.as_json(),
            **{name: self._end.columns[name] for name in _KEPT_COLUMNS},
        )

    async def answer(self, upstream: Upstream, ledger: Ledger, queue: Queue, gate: Gate) -> web.StreamResponse:
        self._upstream, self._ledger = upstream, ledger
        purpose = label(unquote(self._request.headers.get(PURPOSE_HEADER, "")))
        self._call = ledger.open_call(self._ticket.job, self._streamed, purpose)
        self._task = asyncio.create_task(self._carry(queue, gate))
        try:
            await asyncio.wait([self._task])
        except asyncio.CancelledError:
            await self._give_up()
            raise
        finally:
            self._record(Status.INTERRUPTED if self._interrupted else Status.CANCELLED)
        if self._task.cancelled():
            return await self._fail(ApiError(503, "engine_error", _GATEWAY_CLOSING))
        return self._task.result()

    def interrupt(self) -> None:
        self._interrupted = True
        self._task.cancel()

    def abandon_engine(self) -> None:
        """Gives up waiting for an engine that has stalled."""
        if self._at_engine and not self._at_engine.expired():
            self._at_engine.reschedule(0)

    async def _give_up(self) -> None:
        try:
            # Many clients leave at the finish reason, just before the statistics come.
            if self._reader.finish_reason and not self._end:
                await asyncio.wait([self._task], timeout=_STATISTICS_WAIT_SECONDS)
        finally:
            self._task.cancel()

    async def _carry(self, queue: Queue, gate: Gate) -> web.StreamResponse:
        """Sends the call in its turn, and again if the engine stops before the client has had a byte."""
        sends, again = 0, False
        while True:
            try:
                await queue.wait_for_turn(self._ticket, again)
                return await self._send_once()
            except ApiError as refusal:
                self._ledger.metrics.refused.inc()
                return await self._fail(refusal)
            except _EngineLostError as lost:
                gate.doubt()
                sends, again = sends + lost.was_reached, True
                if self._stream is not None or sends == _MAX_SENDS:
                    return await self._fail(lost.error)
                self._ledger.requeue_call(self._call)
                self._reader = self._new_reader()
            finally:
                queue.leave(self._ticket)

    async def _send_once(self) -> web.StreamResponse:
        await self._ledger.send_call(self._call, self._upstream.status)
        limit = asyncio.timeout(None)
        try:
            async with limit as self._at_engine:
                return await self._exchange()
        except (aiohttp.ClientError, OSError) as error:
            if limit.expired():
                raise _EngineLostError(504, _ENGINE_STALLED) from None
            never_reached = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
            raise _EngineLostError(was_reached=not never_reached) from None
        finally:
            self._at_engine = None

    async def _exchange(self) -> web.StreamResponse:
        upstream = self._upstream
        shares = upstream.shares_prompts and self._may_share()
        # Only the usage chunk carries the engine's statistics.
        added: dict[str, Any] = {"stream_options": self._options | {"include_usage": True}} if self._streamed else {}
        async with upstream.chat(self._body | added | ({"id_slot": 0} if shares else {}), self._call.job) as reply:
            self._reader.http_status = reply.status
            if reply.status == 401:
                return await self._fail(ApiError(401, "engine_error", _KEY_REFUSED))
            if reply.status == 200 and reply.content_type == "text/event-stream":
                return await self._relay_stream(reply)
            body = await reply.read()
        self._reader.read_whole(body)
        # A server that ends its replies by closing the connection leaves half of a 200 when it dies.
        if self._reader.error is not None and not 300 <= reply.status < 500:
            await self._raise_if_engine_is_dead()
        if self._reader.error is None and self._reader.status is Status.FAILED:
            return await self._fail(ApiError(502, "engine_error", _ABORTED))
        if self._reader.error is None:
            upstream.silent_seconds = 0
            if shares and self._may_share():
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
        async for piece in reply.content.iter_any():
            chunks_before = self._reader.choices_read
            events = self._reader.read_stream(piece)
            if self._reader.choices_read > chunks_before:
                self._upstream.silent_seconds = 0
            if self._stream is None and self._reader.error is not None and not self._reader.choices_read:
                await self._raise_if_engine_is_dead()
            if self._reader.saw_end:
                self._record(self._reader.status)
                return await self._pass_on(events, reply)
            if events:
                await self._pass_on(events, reply)
        if not self._reader.finish_reason:
            raise _EngineLostError
        self._record(self._reader.status)
        return await self._pass_on(self._reader.read_stream(b"\n\n"), reply)

    async def _raise_if_engine_is_dead(self) -> None:
        """vLLM answers its calls with an error when its core has died, as it does for a call that is at fault."""
        if not await self._upstream.is_alive():
            raise _EngineLostError

    async def _pass_on(self, events: bytes, reply: aiohttp.ClientResponse) -> web.StreamResponse:
        """The client's stream begins with its first event, so that until then the call can be sent again."""
        if self._stream is None:
            unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
            self._stream = web.StreamResponse(headers=self._headers(reply) | unbuffered)
            if transport := self._request.transport:
                # A client that has stopped reading must neither hold a slot nor make the engine look stalled.
                transport.set_write_buffer_limits(_UNREAD_BYTES)
            with suppress(ConnectionError):
                await self._stream.prepare(self._request)
        await self._write(events)
        return self._stream

    async def _fail(self, error: ApiError) -> web.StreamResponse:
        self._reader.error = self._reader.error or str(error)
        self._reader.http_status = self._reader.http_status or error.status
        self._record(Status.FAILED)
        if self._stream is None:
            response = error.response()
            response.headers.update(job_header(self._call.job))
            return response
        await self._write(f"data: {json.dumps(error.body)}\n\ndata: [DONE]\n\n".encode())
        return self._stream

    async def _write(self, events: bytes) -> None:
        # A client that has left is noticed by the cancelling of `answer`.
        if events and self._stream is not None and self._request.transport is not None:
            with suppress(ConnectionError):
                await self._stream.write(events)

    def _record(self, status: Status) -> None:
        if not self._end:
            failed_first = status is Status.CANCELLED and self._reader.error is not None
            status = Status.FAILED if failed_first else status
            self._end = self._ledger.close_call(self._call, status, self._reader, self._ticket)

    def _new_reader(self) -> ReplyReader:
        return ReplyReader(keep_usage=bool(self._options.get("include_usage")))

    def _headers(self, reply: aiohttp.ClientResponse) -> dict[str, str]:
        passed = {name: reply.headers[name] for name in ("Content-Type", "Retry-After") if name in reply.headers}
        return passed | job_header(self._call.job)
