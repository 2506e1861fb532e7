"""The calls that wait for the engine, and whose turn it is."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from draftdeck.messages import Notice
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.gateway.errors import ApiError
from draftdeck.serving.gateway.gate import Gate, Outage

# An attached vLLM does not tell how many calls it runs at once, and queues the rest itself.
_ASSUMED_SLOTS = 64
_MIN_JOB_CALLS = 16
_MAX_WAITING_BYTES = 256 * 2**20
_BETWEEN_CALLS_SECONDS = 2.0
_STARVED_SECONDS = 30.0
_RECHECK_SECONDS = 0.05


@dataclass(eq=False)
class Ticket:
    """One call's place. Calls without a job share the lane of their `client`."""

    job: str | None
    client: str | None
    size_bytes: int
    held_seconds: float = 0
    """How long it has waited while the gate was shut."""
    first_held_seconds: float = 0
    """The part of that in which it was first in its lane. Over a job's calls, these add up to the job's own wait."""
    turn: asyncio.Future[ApiError | None] = field(init=False)

    @property
    def lane(self) -> tuple[str | None, str | None]:
        return self.job, None if self.job else self.client


@dataclass(eq=False)
class _Lane:
    job: str | None
    waiting: deque[Ticket] = field(default_factory=deque)
    running: set[Ticket] = field(default_factory=set)
    moved_at: float = field(default_factory=time.monotonic)
    """When one of its calls last went to the engine or left it."""

    @property
    def calls(self) -> int:
        return len(self.waiting) + len(self.running)


class Queue:
    """Admits as many calls as the engine has slots, each time from the job that has the fewest there.

    A job with more calls open than any deck has is bulk work. It gets the slots that other jobs leave, and only a few
    while there are such jobs, since every stream slows the others down.
    """

    def __init__(self, gate: Gate, run: Callable[[], EngineRun | None], max_waiting: int) -> None:
        self.waiting = 0
        self._gate = gate
        self._run = run
        self._max_waiting = max_waiting
        self._lanes: dict[object, _Lane] = {}
        self._running = self._waiting_bytes = 0
        self._checked_at = time.monotonic()
        self._recheck: asyncio.TimerHandle | None = None

    async def wait_for_turn(self, ticket: Ticket, again: bool = False) -> None:
        """Returns with a slot, or raises the refusal. However it ends, `leave` must follow."""
        self._refuse_overdue()
        if (outage := self._gate.outage(ticket.job)) and not self._may_hold(ticket, outage):
            raise outage.refusal()
        lane = self._lanes.setdefault(ticket.lane, _Lane(ticket.job))
        ticket.turn = asyncio.get_running_loop().create_future()
        lane.waiting.insert(0 if again else len(lane.waiting), ticket)
        self._count(ticket, 1)
        self._admit()
        if not again and not ticket.turn.done():
            self._keep_bounds(lane, ticket)
        if refusal := await asyncio.shield(ticket.turn):
            raise refusal

    def leave(self, ticket: Ticket) -> None:
        if not (lane := self._lanes.get(ticket.lane)):
            return
        if ticket in lane.running:
            lane.running.remove(ticket)
            lane.moved_at = time.monotonic()
            self._running -= 1
        elif ticket in lane.waiting:
            self._take_out(lane, ticket, None)
        self._admit()

    def _admit(self) -> None:
        now = time.monotonic()
        for name, lane in list(self._lanes.items()):
            if not lane.calls and now - lane.moved_at > _BETWEEN_CALLS_SECONDS:
                del self._lanes[name]
        while self.waiting and (chosen := self._next_lane(now)):
            ticket = chosen.waiting[0]
            self._take_out(chosen, ticket, None)
            chosen.running.add(ticket)
            chosen.moved_at = time.monotonic()
            self._running += 1
        if self.waiting and not self._recheck:
            self._recheck = asyncio.get_running_loop().call_later(_RECHECK_SECONDS, self._look_again)

    def _next_lane(self, now: float) -> _Lane | None:
        run = self._run()
        if run is None or self._running >= (run.slots or _ASSUMED_SLOTS):
            return None
        share = job_calls = max(_MIN_JOB_CALLS, 2 * run.parallel)
        # A deck between its storyline and its slides has a lane with no calls.
        if any(lane.calls <= job_calls and not self._gate.outage(lane.job) for lane in self._lanes.values()):
            share = max(1, run.parallel // 2)

        def rank(lane: _Lane) -> tuple[bool, int, float]:
            is_starved = not lane.running and now - lane.moved_at > _STARVED_SECONDS
            return lane.calls > job_calls and not is_starved, len(lane.running), lane.moved_at

        ready = (
            lane
            for lane in self._lanes.values()
            if lane.waiting and (lane.calls <= job_calls or len(lane.running) < share)
            if not self._gate.outage(lane.job)
        )
        return min(ready, key=rank, default=None)

    def _look_again(self) -> None:
        self._recheck = None
        self._refuse_overdue()
        self._admit()

    def _refuse_overdue(self) -> None:
        now = time.monotonic()
        seconds, self._checked_at = now - self._checked_at, now
        # While new jobs may pass, all may.
        for lane in self._lanes.values() if self.waiting and self._gate.outage() else ():
            if outage := self._gate.outage(lane.job):
                for place, ticket in enumerate(list(lane.waiting)):
                    ticket.held_seconds += seconds
                    if place == 0:
                        ticket.first_held_seconds += seconds
                    if not self._may_hold(ticket, outage):
                        self._take_out(lane, ticket, outage.refusal())

    def _may_hold(self, ticket: Ticket, outage: Outage) -> bool:
        return outage.may_pass and ticket.held_seconds < self._gate.hold_seconds

    def _keep_bounds(self, lane: _Lane, ticket: Ticket) -> None:
        if self._waiting_bytes > _MAX_WAITING_BYTES:
            message = Notice(
                "The calls that wait for the engine already hold {count} MiB of text.", count=_MAX_WAITING_BYTES >> 20
            )
            self._take_out(lane, ticket, ApiError(429, "queue_full", message))
        elif self.waiting > self._max_waiting:
            # The job that has filled the queue makes room, so that it cannot shut the others out.
            longest = max((lane, *self._lanes.values()), key=lambda each: len(each.waiting))
            message = Notice(
                "The gateway's queue is full: {waiting} calls are waiting for the engine.", waiting=self._max_waiting
            )
            self._take_out(longest, longest.waiting[-1], ApiError(429, "queue_full", message))

    def _take_out(self, lane: _Lane, ticket: Ticket, refusal: ApiError | None) -> None:
        lane.waiting.remove(ticket)
        self._count(ticket, -1)
        ticket.turn.set_result(refusal)

    def _count(self, ticket: Ticket, calls: int) -> None:
        self.waiting += calls
        self._waiting_bytes += calls * ticket.size_bytes
