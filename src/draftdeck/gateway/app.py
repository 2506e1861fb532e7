"""The gateway's routes. Nothing else is answered, and only chat completions reach the engine."""

import asyncio
import hashlib
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any, Literal
from urllib.parse import unquote

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from draftdeck import __version__
from draftdeck.engine import EngineRun, EngineState, Supervisor
from draftdeck.engine.choice import first_fault
from draftdeck.gateway.access import Access, guarded_app
from draftdeck.gateway.errors import ApiError, bad_request, not_ready
from draftdeck.gateway.ledger import Ledger
from draftdeck.gateway.relay import ANY_MODEL, Relay
from draftdeck.gateway.reply import label, storable
from draftdeck.gateway.upstream import Upstream
from draftdeck.jobs import Recorder, Reported, Status
from draftdeck.protocol import JOB_HEADER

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
_Message = Annotated[str, AfterValidator(lambda text: storable(text, 1000))]
_Label = Annotated[str, AfterValidator(label)]


class _Report(BaseModel):
    """Fields that a later release adds are ignored."""

    status: Literal["done", "failed", "cancelled"] | None = None
    seconds: Annotated[float, Field(ge=0, le=86400)] | None = None
    slides: _Count | None = None
    model_slides: _Count | None = None
    fallback_slides: _Count | None = None
    warnings: Annotated[list[_Message], AfterValidator(lambda warnings: warnings[:200])] | None = None
    error: _Message | None = None
    writer: _Label | None = None
    kind: _Label | None = None


class Gateway:
    """Made and used inside the event loop. Its server must cancel the handlers of clients that leave."""

    def __init__(self, engine: Supervisor, recorder: Recorder, access: Access, idle_seconds: float) -> None:
        self._engine = engine
        self._access = access
        self._upstream = Upstream(engine)
        self._relays: set[Relay] = set()
        self.ledger = Ledger(recorder, idle_seconds, self._upstream.metrics)
        self.ledger.metrics.gauge("engine_up", "1 while it takes calls.", lambda: self._state() is EngineState.READY)
        self._ticking = asyncio.create_task(self._tick())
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
        """Lets the live jobs finish and turns all others away, so that the engine can be restarted inside."""
        async with self.ledger.traffic.drained():
            await self.ledger.settled()
            yield
            self.ledger.notice(self._engine.status)

    async def _chat(self, request: web.Request) -> web.StreamResponse:
        body = await _json_object(request)
        job = _job_key(unquote(request.headers.get(JOB_HEADER, "")))
        try:
            relay = Relay(request, body, job or None, self._ready_run(job))
        except ApiError:
            self.ledger.metrics.refused.inc()
            raise
        self._relays.add(relay)
        try:
            return await relay.answer(self._upstream, self.ledger)
        finally:
            self._relays.discard(relay)

    async def _models(self, _: web.Request) -> web.Response:
        run = self._ready_run()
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
        raise ApiError(404, "not_found_error", f"There is no job {job}.")

    async def _render(self, request: web.Request) -> web.Response:
        try:
            report = _Report.model_validate(await _json_object(request))
        except ValidationError as error:
            raise bad_request(f"Cannot read this render report: {first_fault(error)}") from None
        if not (job := _job_key(request.match_info["job"])):
            raise bad_request("A job's key cannot be blank.")
        status = Status(report.status or ("failed" if report.error else "done"))
        self.ledger.report(Reported(job, time.time(), status, **report.model_dump(exclude={"status"})))
        return await self._job(request)

    async def _health(self, request: web.Request) -> web.Response:
        state = self._state()
        health = {"status": "ok" if state is EngineState.READY else "unavailable", "state": state.value}
        if self._access.admits(request):
            health |= {"detail": self._engine.status.detail, "version": __version__}
        return web.json_response(health, status=200 if state is EngineState.READY else 503)

    async def _metrics(self, _: web.Request) -> web.Response:
        return web.Response(body=self.ledger.metrics.page(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    def _state(self) -> EngineState:
        return self._engine.status.state

    def _ready_run(self, job: str | None = None) -> EngineRun:
        status = self._engine.status
        if status.state is not EngineState.READY or status.run is None:
            raise not_ready(status.state, status.detail)
        if job is not None and not self.ledger.traffic.admits(job):
            raise not_ready(EngineState.RESTARTING, "Running jobs finish first; try again shortly.")
        self.ledger.notice(status)
        return status.run

    async def _tick(self) -> None:
        while True:
            self.ledger.notice(self._engine.status)
            self.ledger.keep_alive()
            await asyncio.sleep(_TICK_SECONDS)

    async def _interrupt(self, _: web.Application) -> None:
        for relay in self._relays:
            relay.interrupt()

    async def _close(self, _: web.Application) -> None:
        self._ticking.cancel()
        await self.ledger.settled()
        self.ledger.close()
        await self._upstream.close()


async def _json_object(request: web.Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError, web.RequestPayloadError):
        body = None
    if not isinstance(body, dict):
        raise bad_request("The body must be a JSON object, in UTF-8.")
    return body


def _job_key(given: str) -> str:
    """Any text will do: a call is never refused over its tag."""
    given = given.strip()
    if len(given) > _MAX_JOB_CHARACTERS:
        digest = hashlib.sha256(given.encode(errors="replace")).hexdigest()[:12]
        given = f"{given[: _MAX_JOB_CHARACTERS - len(digest) - 1]}-{digest}"
    return storable(given, _MAX_JOB_CHARACTERS)
