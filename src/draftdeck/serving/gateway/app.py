"""The gateway's routes. Nothing else is answered, and only chat completions reach the engine."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any, Literal
from urllib.parse import unquote

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from draftdeck import __version__
from draftdeck.messages import Notice
from draftdeck.messages.records import KeepsNotices, Said
from draftdeck.messages.withholding import unquoted, withheld
from draftdeck.network.protocol import JOB_HEADER
from draftdeck.serving.engine import EngineState, Supervisor
from draftdeck.serving.engine.choice import first_fault
from draftdeck.serving.gateway.access import Access, guarded_app
from draftdeck.serving.gateway.errors import ApiError, bad_request
from draftdeck.serving.gateway.gate import Gate
from draftdeck.serving.gateway.kept_writer import KeptCallWriter
from draftdeck.serving.gateway.ledger import Ledger
from draftdeck.serving.gateway.queue import Queue
from draftdeck.serving.gateway.relay import Relay
from draftdeck.serving.gateway.reply import label, storable
from draftdeck.serving.gateway.stalls import StallWatch
from draftdeck.serving.gateway.upstream import ANY_MODEL, Upstream
from draftdeck.serving.jobs import Recorder, Reported, Status
from draftdeck.serving.settings import Settings

_MAX_JOB_CHARACTERS = 200
_TICK_SECONDS = 2
_TOLD_OF_A_RUN = {
    "engine",
    "version",
    "model",
    "method",
    "drafter",
    "depth",
    "parallel",
    "writer",
    "thinking_budget_field",
}

_Count = Annotated[int, Field(ge=0, le=1_000_000)]
_Message = Annotated[
    Said, AfterValidator(lambda text: storable(withheld(text) if isinstance(text, Notice) else unquoted(text), 1000))
]
_Label = Annotated[str, AfterValidator(label)]


def _first_warnings(given: object) -> object:
    return given[:200] if isinstance(given, list) else given


class _Report(KeepsNotices):
    """Fields that a later release adds are ignored."""

    status: Literal["done", "failed", "cancelled"] | None = None
    seconds: Annotated[float, Field(ge=0, le=86400)] | None = None
    slides: _Count | None = None
    model_slides: _Count | None = None
    fallback_slides: _Count | None = None
    warnings: Annotated[list[_Message], BeforeValidator(_first_warnings)] | None = None
    error: _Message | None = None
    writer: _Label | None = None
    kind: _Label | None = None


class GatewayServer:
    """Made and used inside the event loop. Its server must cancel the handlers of clients that leave."""

    def __init__(
        self,
        engine: Supervisor,
        recorder: Recorder,
        access: Access,
        idle_seconds: float,
        settings: Settings | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        settings = settings or Settings()
        self._engine = engine
        self._access = access
        self._upstream = Upstream(engine)
        self._kept_writer = KeptCallWriter(settings, warn)
        self._relays: set[Relay] = set()
        self.ledger = Ledger(recorder, idle_seconds, self._upstream.metrics)
        self.gate = Gate(engine, self.ledger.traffic, self._upstream.is_alive, settings.hold_seconds, warn)
        self.queue = Queue(self.gate, lambda: engine.status.run, settings.queue_calls)
        self.ledger.metrics.gauge("engine_up", "1 while it takes calls.", lambda: not self.gate.outage())
        self.ledger.metrics.gauge("queued_calls", "Calls that wait in the gateway.", lambda: self.queue.waiting)
        self._tasks = [asyncio.create_task(self._tick())]
        if settings.stall_seconds:
            watch = StallWatch(engine, self._upstream, self.gate, self._relays, settings.stall_seconds, warn)
            self._tasks.append(asyncio.create_task(watch.keep()))
        self.app = guarded_app(access, open_paths=("/health",))
        self.app.on_shutdown.append(self._interrupt)
        self.app.on_cleanup.append(self._close)
        self.app.add_routes(
            [
                web.post("/v1/chat/completions", self._chat),
                web.get("/v1/models", self._models),
                web.get("/v1/jobs/{job:[^/]+}", self._job),
                web.post("/v1/jobs/{job:[^/]+}/render", self._render),
                web.get("/health", self._health),
                web.get("/metrics", self._metrics),
            ]
        )

    @asynccontextmanager
    async def drained(self) -> AsyncIterator[None]:
        """Lets the live jobs finish and holds all others, so that the engine can be restarted inside."""
        async with self.ledger.traffic.drained(lambda: self._engine.status.state is EngineState.READY):
            await self.ledger.settled()
            # The gate must have seen which profile is the user's before another one runs.
            self.gate.outage()
            yield
            self.ledger.notice(self._engine.status)

    async def _chat(self, request: web.Request) -> web.StreamResponse:
        body = await _json_object(request)
        job = _job_key(unquote(request.headers.get(JOB_HEADER, "")))
        relay = Relay(request, body, len(await request.read()), job or None)
        self._relays.add(relay)
        try:
            return await relay.answer(self._upstream, self.ledger, self.queue, self.gate)
        finally:
            self._relays.discard(relay)
            if relay.is_answered and self._kept_writer.wants(job):
                self._kept_writer.keep(relay.as_kept())

    async def _models(self, _: web.Request) -> web.Response:
        # Clients ask this before they call, so it is answered for as long as their calls would be held.
        if (outage := self.gate.outage()) and not outage.may_pass:
            raise outage.refusal()
        run = self._engine.status.run
        assert run
        model = {
            "object": "model",
            "created": 0,
            "owned_by": "llamacpp" if run.engine == "llama.cpp" else run.engine,
            "max_model_len": run.context,
            "draftdeck": run.model_dump(include=_TOLD_OF_A_RUN) | {"shares_prompts": self._upstream.shares_prompts},
        }
        names = dict.fromkeys((run.served_model, ANY_MODEL))
        return web.json_response({"object": "list", "data": [{"id": name, **model} for name in names]})

    async def _job(self, request: web.Request) -> web.Response:
        job = _job_key(request.match_info["job"])
        if figures := await self.ledger.figures(job):
            return web.json_response(figures)
        raise ApiError(404, "not_found_error", Notice("There is no job {job}.", job=job))

    async def _render(self, request: web.Request) -> web.Response:
        try:
            report = _Report.model_validate(await _json_object(request))
        except ValidationError as error:
            raise bad_request(Notice("Cannot read this render report: {error}", error=first_fault(error))) from None
        if not (job := _job_key(request.match_info["job"])):
            raise bad_request(Notice("A job's key cannot be blank."))
        status = Status(report.status or ("failed" if report.error else "done"))
        told: dict[str, Any] = dict(report) | {"status": status}
        self.ledger.report(Reported(job, self.ledger.now(), **told))
        return await self._job(request)

    async def _health(self, request: web.Request) -> web.Response:
        outage = self.gate.outage()
        health: dict[str, str | None] = {
            "status": "unavailable" if outage else "ok",
            "state": outage.state if outage else EngineState.READY,
        }
        if self._access.admits(request):
            trouble = self.ledger.recorder.trouble
            health |= {"detail": outage.detail if outage else "", "version": __version__, "store_trouble": trouble}
        return web.json_response(health, status=503 if outage else 200)

    async def _metrics(self, _: web.Request) -> web.Response:
        return web.Response(body=self.ledger.metrics.page(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def _tick(self) -> None:
        while True:
            self.ledger.notice(self._engine.status)
            self.ledger.keep_alive()
            # The gate tells the age of an outage by when it was last seen open.
            self.gate.outage()
            await asyncio.sleep(_TICK_SECONDS)

    async def _interrupt(self, _: web.Application) -> None:
        for relay in self._relays:
            relay.interrupt()

    async def _close(self, _: web.Application) -> None:
        for task in self._tasks:
            task.cancel()
        self.gate.close()
        await self.ledger.settled()
        self.ledger.close()
        await self._upstream.close()
        self._kept_writer.close()


async def _json_object(request: web.Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError, web.RequestPayloadError):
        body = None
    if not isinstance(body, dict):
        raise bad_request(Notice("The body must be a JSON object, in UTF-8."))
    return body


def _job_key(given: str) -> str:
    """Any text will do: a call is never refused over its tag."""
    given = given.strip()
    if len(given) > _MAX_JOB_CHARACTERS:
        digest = hashlib.sha256(given.encode(errors="replace")).hexdigest()[:12]
        given = f"{given[: _MAX_JOB_CHARACTERS - len(digest) - 1]}-{digest}"
    return storable(given, _MAX_JOB_CHARACTERS)
