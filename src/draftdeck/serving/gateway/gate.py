"""Whether calls may go to the engine now, and if not, whether they should wait for it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from draftdeck.messages import Notice
from draftdeck.serving.engine import EngineState, Supervisor
from draftdeck.serving.gateway.errors import ApiError, not_ready
from draftdeck.serving.gateway.traffic import Traffic, is_measuring

_PROBE_SECONDS = 0.2
_DOUBT = Notice("The engine dropped a call, and has not answered a health check since.")
_DRAINING = Notice("Running jobs finish first, and then the engine restarts.")
_ON_LOAN = Notice(
    "`draftdeck bench` is measuring another profile, which is not to answer your jobs. "
    "If it no longer runs, restart `draftdeck serve`."
)


@dataclass(frozen=True)
class Outage:
    state: EngineState
    detail: str
    may_pass: bool
    """Whether calls are held for it."""
    is_stall: bool = False

    def refusal(self) -> ApiError:
        # Without `Retry-After`: nothing here can restart that engine, and a client that waited would wait in vain.
        return ApiError(504, "engine_stalled", self.detail) if self.is_stall else not_ready(self.state, self.detail)


class Gate:
    """Adds what the gateway has seen to what the supervisor says, which may be seconds behind."""

    def __init__(
        self,
        engine: Supervisor,
        traffic: Traffic,
        is_alive: Callable[[], Awaitable[bool]],
        hold_seconds: float,
        warn: Callable[[str], None],
    ) -> None:
        self.hold_seconds = hold_seconds
        self.stall: str | None = None
        """Says so while an attached engine is stalled."""
        self._engine = engine
        self._traffic = traffic
        self._is_alive = is_alive
        self._warn = warn
        self._probing: asyncio.Task[None] | None = None
        self._open_at = time.monotonic()
        self._users_profile: str | None = None

    def outage(self, job: str | None = None) -> Outage | None:
        """What keeps this job's calls from the engine, or with no job those of a new one."""
        status, is_draining = self._engine.status, self._traffic.draining
        # Nobody may be bringing an attached engine back.
        is_recent = time.monotonic() - self._open_at < self.hold_seconds
        if status.state is not EngineState.READY:
            if status.run and status.run.attached:
                return Outage(status.state, status.detail, is_recent)
            has_ended = status.state in (EngineState.FAILED, EngineState.STOPPED) and not is_draining
            # A first start can take hours of downloading.
            return Outage(status.state, status.detail, status.starts > 0 and not has_ended)
        if self.stall:
            return Outage(EngineState.UNREACHABLE, self.stall, may_pass=False, is_stall=True)
        if self._probing:
            return Outage(EngineState.UNREACHABLE, _DOUBT, is_recent)
        self._open_at = time.monotonic()
        profile = status.run.profile if status.run else None
        self._users_profile = self._users_profile or profile
        if profile != self._users_profile and not is_measuring(job):
            return Outage(EngineState.RESTARTING, _ON_LOAN, may_pass=True)
        return None if self._traffic.admits(job) else Outage(EngineState.RESTARTING, _DRAINING, may_pass=True)

    def doubt(self) -> None:
        """Shuts the gate until the engine has answered a health check."""
        self._probing = self._probing or asyncio.create_task(self._probe())

    def close(self) -> None:
        if self._probing:
            self._probing.cancel()

    async def _probe(self) -> None:
        # An engine that is going down may answer for a moment more.
        await asyncio.sleep(_PROBE_SECONDS)
        if not await self._is_alive():
            self._warn(
                Notice(
                    "The engine has stopped answering. Calls wait for it for up to {hold_seconds:g} seconds.",
                    hold_seconds=self.hold_seconds,
                )
            )
            while not await self._is_alive():
                await asyncio.sleep(_PROBE_SECONDS)
        self._probing = None
