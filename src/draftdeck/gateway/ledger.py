"""Keeps the books: tells the store, the metrics and the live traffic what happens."""

import asyncio
import json
import os
import socket
import time
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from draftdeck import __version__
from draftdeck.engine import EngineStatus, ServerMetrics
from draftdeck.gateway.counters import Counters
from draftdeck.gateway.metrics import Metrics
from draftdeck.gateway.traffic import Traffic
from draftdeck.jobs import CallEnded, CallStarted, GatewayClosed, Recorder, Reported, Run, Status, StillRunning

_RUN_COLUMNS = {
    "engine",
    "version",
    "profile",
    "model",
    "drafter",
    "method",
    "depth",
    "confidence",
    "attached",
    "command",
    "parallel",
}


@dataclass(frozen=True)
class OpenCall:
    """A call that has begun. It may go to the engine after `cleared`."""

    start: CallStarted
    counters: Counters | None
    cleared: Awaitable[object] | None


class Ledger:
    """Used from the event loop only."""

    def __init__(
        self, recorder: Recorder, idle_seconds: float, read_counters: Callable[[], Awaitable[ServerMetrics]]
    ) -> None:
        self.recorder = recorder
        self.traffic = Traffic(idle_seconds)
        self.metrics = Metrics()
        self._read_counters = read_counters
        self._noticed: tuple[int, int] | None = None
        self._run_id: str | None = None
        self._counters: Counters | None = None
        self.metrics.gauge("running_calls", "Calls at the engine.", self.traffic.calls.total)
        self.metrics.gauge("live_jobs", "Jobs under way.", lambda: len(self.traffic.live_jobs()))
        self.metrics.gauge("store_up", "1 while jobs can be recorded.", lambda: recorder.trouble is None)
        self.metrics.gauge("lost_events", "Events that the store never took.", lambda: recorder.lost_events)

    def notice(self, engine: EngineStatus) -> None:
        """Records a start of the engine or a change of its `parallel`, if there has been one."""
        if engine.run is None or (engine.starts, engine.run.parallel) == self._noticed:
            return
        self._noticed, self._run_id = (engine.starts, engine.run.parallel), uuid.uuid4().hex
        options = {name: value for name, value in engine.run.choice.given().items() if name not in _RUN_COLUMNS}
        self._counters = None if engine.run.method == "none" else Counters(self._read_counters, self.recorder.record)
        run = Run(
            id=self._run_id,
            started_at=time.time(),
            draftdeck_version=__version__,
            gateway_host=socket.gethostname(),
            gateway_pid=os.getpid(),
            options=json.dumps(options, sort_keys=True, ensure_ascii=False),
            **engine.run.model_dump(include=_RUN_COLUMNS),
        )
        self.recorder.record(run)

    def open_call(self, job: str | None, streamed: bool, purpose: str | None) -> OpenCall:
        call = uuid.uuid4().hex
        start = CallStarted(job or f"call-{call[:16]}", time.time(), call, self._run_id, streamed, bool(job), purpose)
        self.recorder.record(start)
        self.traffic.call_started(start.job, start.tagged)
        return OpenCall(start, self._counters, self._counters.call_started(start.job) if self._counters else None)

    def close_call(self, call: OpenCall, status: Status, columns: dict[str, Any]) -> None:
        end = CallEnded(call.start.job, time.time(), call.start.call, status, columns)
        self.recorder.record(end)
        self.traffic.call_ended(end.job)
        self.metrics.count(end, call.start.at)
        if call.counters:
            call.counters.call_ended(end)

    def report(self, report: Reported) -> None:
        self.recorder.record(report)
        self.traffic.job_ended(report.job)
        self.metrics.renders.labels(report.status.value).inc()

    async def figures(self, job: str) -> dict[str, Any] | None:
        await self.settled()
        return await asyncio.to_thread(self.recorder.figures, job)

    async def settled(self) -> None:
        if self._counters:
            await self._counters.settled()

    def keep_alive(self) -> None:
        for job in self.traffic.live_jobs() & self.traffic.calls.keys():
            self.recorder.record(StillRunning(job, time.time()))

    def close(self) -> None:
        for job in self.traffic.live_jobs():
            self.recorder.record(GatewayClosed(job, time.time()))
