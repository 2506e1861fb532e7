"""Keeps the books: tells the store, the metrics and the live traffic what happens."""

import asyncio
import os
import socket
import time
import uuid
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from draftdeck import __version__
from draftdeck.serving.engine import EngineRun, EngineStatus, ServerMetrics
from draftdeck.serving.gateway.counters import DraftingCounters
from draftdeck.serving.gateway.metrics import Metrics
from draftdeck.serving.gateway.queue import Ticket
from draftdeck.serving.gateway.reply import ReplyReader
from draftdeck.serving.gateway.shown_drafting import ShownDrafting
from draftdeck.serving.gateway.traffic import Traffic
from draftdeck.serving.jobs import (
    CallEnded,
    CallRequeued,
    CallSent,
    CallStarted,
    ClockSet,
    GatewayClosed,
    Recorder,
    Reported,
    Status,
    StillRunning,
    StoredRun,
)
from draftdeck.serving.jobs.clock import Clock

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


@dataclass
class OpenCall:
    """A call that has begun. Its times are on the monotonic clock."""

    start: CallStarted
    started_at: float
    queued_at: float | None
    """None while it is at the engine."""
    queue_seconds: float = 0
    seconds: float = 0
    """Its whole time, once it has ended."""
    counters: DraftingCounters | None = None

    @property
    def job(self) -> str:
        return self.start.job

    def leave_queue(self) -> None:
        if self.queued_at is not None:
            self.queue_seconds += time.monotonic() - self.queued_at
            self.queued_at = None


class Ledger:
    """Used from the event loop only."""

    def __init__(
        self, recorder: Recorder, idle_seconds: float, read_counters: Callable[[], Awaitable[ServerMetrics]]
    ) -> None:
        self.recorder = recorder
        self.traffic = Traffic(idle_seconds)
        self.metrics = Metrics()
        self._read_counters = read_counters
        self._clock = Clock()
        self._open_calls: Counter[str] = Counter()
        self._noticed: tuple[int, int] | None = None
        self._run_id = ""
        self._run_started_at = 0.0
        self._shown = ShownDrafting()
        self._counters: DraftingCounters | None = None
        self.metrics.gauge("running_calls", "Calls at the engine.", self.traffic.calls.total)
        self.metrics.gauge("live_jobs", "Jobs under way.", lambda: len(self.traffic.live_jobs()))
        self.metrics.gauge("store_up", "1 while jobs can be recorded.", lambda: recorder.trouble is None)
        self.metrics.gauge("lost_events", "Events that the store never took.", lambda: recorder.lost_events)

    def now(self) -> float:
        """The time for an event. If the system's clock has been set, the live jobs' times first move along."""
        if seconds := self._clock.follow_jump():
            for job in self.traffic.live_jobs() | self._open_calls.keys():
                self.recorder.record(ClockSet(job, self._clock.now(), seconds))
        return self._clock.now()

    def notice(self, engine: EngineStatus) -> None:
        """Records a start of the engine, a change of its `parallel` or its naming its method, if there has been one."""
        if engine.run is None:
            return
        if (engine.starts, engine.run.parallel) == self._noticed:
            if self._shown.hear(engine.run):
                self._record_run(self._shown.run)
            return
        self._noticed, self._counters = (engine.starts, engine.run.parallel), None
        self._run_id, self._run_started_at = uuid.uuid4().hex, self.now()
        self._shown.begin(engine.run)
        self._record_run(engine.run)

    def as_shown(self, engine: EngineStatus) -> EngineStatus:
        """The status, with the drafting under which calls are being recorded."""
        self.notice(engine)
        is_attached = engine.run and engine.run.attached
        return engine.model_copy(update={"run": self._shown.run}) if is_attached else engine

    def open_call(self, job: str | None, streamed: bool, purpose: str | None) -> OpenCall:
        call = uuid.uuid4().hex
        name = job or f"call-{call[:16]}"
        start = CallStarted(name, self.now(), call, self._run_id or None, streamed, bool(job), purpose, queued=True)
        self.recorder.record(start)
        self._open_calls[name] += 1
        return OpenCall(start, started_at=time.monotonic(), queued_at=time.monotonic())

    async def send_call(self, call: OpenCall, engine: EngineStatus) -> None:
        """Returns when the call may go to the engine."""
        self.notice(engine)
        call.leave_queue()
        self.recorder.record(CallSent(call.job, self.now(), call.start.call, self._run_id))
        self.traffic.call_started(call.job, call.start.tagged)
        call.counters = self._counters
        if call.counters:
            await call.counters.call_started(call.job)

    def requeue_call(self, call: OpenCall) -> None:
        self.recorder.record(CallRequeued(call.job, self.now()))
        self._leave_engine(call, None)
        call.queued_at = time.monotonic()
        self.metrics.requeued.inc()

    def close_call(self, call: OpenCall, status: Status, reply: ReplyReader, ticket: Ticket) -> CallEnded:
        at, was_queued = self.now(), call.queued_at is not None
        call.leave_queue()
        call.seconds = time.monotonic() - call.started_at
        first_token_at = reply.first_token_at and self._clock.time_of(reply.first_token_at)
        columns = reply.columns() | {
            "first_token_at": first_token_at,
            "gateway_queue_seconds": call.queue_seconds,
            "gateway_held_seconds": min(ticket.held_seconds, call.queue_seconds) or None,
        }
        job_held_seconds = min(ticket.first_held_seconds, call.queue_seconds) or None
        is_answered = status in (Status.DONE, Status.CUT_OFF)
        run_id = self._follow_drafting(columns, reply.fingerprint, at - call.seconds) if is_answered else None
        end = CallEnded(call.job, at, call.start.call, status, columns, was_queued, job_held_seconds, run_id)
        self.recorder.record(end)
        self._open_calls -= Counter([call.job])
        self.metrics.count(end, at - call.seconds)
        if not was_queued:
            self._leave_engine(call, end)
        return end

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
        now = self.now()
        for job in self._open_calls:
            self.recorder.record(StillRunning(job, now))

    def close(self) -> None:
        for job in self.traffic.live_jobs():
            self.recorder.record(GatewayClosed(job, self.now()))

    def _follow_drafting(self, columns: dict[str, Any], fingerprint: str | None, started_at: float) -> str | None:
        """Returns the run of an attached engine's call.

        A new one begins at the first sign of a change, so that it holds all its calls once the change is certain.
        """
        before = self._shown.run
        if not before.attached:
            return None
        if is_new := self._shown.read(columns, fingerprint):
            self._run_id, self._run_started_at = uuid.uuid4().hex, started_at
        if is_new or self._shown.run != before:
            self._record_run(self._shown.run)
        return self._run_id

    def _record_run(self, run: EngineRun) -> None:
        if run.method != "none" and not self._counters:
            self._counters = DraftingCounters(self._read_counters, self.recorder.record)
        stored = StoredRun(
            id=self._run_id,
            started_at=self._run_started_at,
            draftdeck_version=__version__,
            gateway_host=socket.gethostname(),
            gateway_pid=os.getpid(),
            options=run.options,
            **run.model_dump(include=_RUN_COLUMNS),
        )
        self.recorder.record(stored)

    def _leave_engine(self, call: OpenCall, end: CallEnded | None) -> None:
        self.traffic.call_ended(call.job)
        if call.counters:
            call.counters.call_ended(end)
