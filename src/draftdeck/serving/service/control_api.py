"""The control API: on loopback only, under a key that no client of the gateway holds."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from aiohttp import web

from draftdeck.serving.engine import EngineChoice, EngineError, EngineRun, EngineState, Supervisor
from draftdeck.serving.gateway import Access, GatewayServer, guarded_app
from draftdeck.serving.service.session import ServiceStatus


class ControlApi:
    """`fixed` holds the parts of the status that never change."""

    def __init__(self, engine: Supervisor, gateway: GatewayServer, key: str, fixed: dict[str, Any]) -> None:
        self._engine = engine
        self._gateway = gateway
        self._fixed = fixed
        self._restarting: asyncio.Task[EngineRun] | None = None
        self.app = guarded_app(Access(key))
        self.app.add_routes(
            [
                web.get("/status", self._status),
                web.get("/log", self._log),
                web.post("/conflicts", self._conflicts),
                web.post("/restart", self._restart),
                web.post("/clear-cache", self._clear_cache),
            ]
        )

    async def _status(self, _: web.Request) -> web.Response:
        ledger = self._gateway.ledger
        engine = ledger.as_shown(self._engine.status)
        if stall := self._gateway.gate.stall:
            engine = engine.model_copy(update={"state": EngineState.UNREACHABLE, "detail": stall})
        status = ServiceStatus(
            **dict(engine),
            **self._fixed,
            restart_pending=ledger.traffic.draining,
            live_jobs=len(ledger.traffic.live_jobs()),
            running_calls=ledger.traffic.calls.total(),
            store_trouble=ledger.recorder.trouble,
            queued_calls=self._gateway.queue.waiting,
        )
        return web.json_response(text=status.model_dump_json())

    async def _log(self, request: web.Request) -> web.Response:
        lines = int(request.query["lines"])
        return web.json_response(await _in_thread(lambda: self._engine.log(lines)))

    async def _conflicts(self, request: web.Request) -> web.Response:
        choice = EngineChoice.checked(**await request.json())
        return web.json_response(await _in_thread(lambda: self._engine.conflicts(choice)))

    async def _clear_cache(self, _: web.Request) -> web.Response:
        return web.json_response(await _in_thread(self._engine.clear_cache))

    async def _restart(self, request: web.Request) -> web.Response:
        change = EngineChoice.checked(**await request.json())
        await _in_thread(lambda: self._engine.check(change))
        # One at a time and in order: a tuner that was interrupted puts the old setting back after its own last try.
        while self._restarting and not self._restarting.done():
            await asyncio.wait([self._restarting])
        # The restart goes on if its caller leaves, since half of one would leave no engine.
        self._restarting = asyncio.create_task(self._drain_and_restart(change))
        self._restarting.add_done_callback(lambda task: task.cancelled() or task.exception())
        run = await asyncio.shield(self._restarting)
        return web.json_response(text=run.model_dump_json())

    async def _drain_and_restart(self, change: EngineChoice) -> EngineRun:
        async with self._gateway.drained():
            return await _in_thread(lambda: self._engine.restart(change))


async def _in_thread[Result](work: Callable[[], Result]) -> Result:
    """Unlike the loop's own executor, this thread does not hold up the exit while a model loads."""
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except OSError as error:
            outcome.set_exception(EngineError(str(error)))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="control", daemon=True).start()
    return await asyncio.wrap_future(outcome)
