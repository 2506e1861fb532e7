"""Which jobs are under way, so that a restart can let them finish."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

_MAX_DRAIN_SECONDS = 600


class Traffic:
    """A job is live from its first call until its render report or the idle time, and while it has a call."""

    def __init__(self, idle_seconds: float) -> None:
        self.calls: Counter[str] = Counter()
        self.draining = False
        self._idle_seconds = idle_seconds
        self._may_call_until: dict[str, float] = {}
        self._closed = False

    def live_jobs(self) -> set[str]:
        now = time.monotonic()
        self._may_call_until = {job: until for job, until in self._may_call_until.items() if until > now}
        return {*self.calls, *self._may_call_until}

    def admits(self, job: str) -> bool:
        return not self.draining or (not self._closed and job in self.live_jobs())

    def call_started(self, job: str, tagged: bool) -> None:
        self.calls[job] += 1
        if tagged:
            self._may_call_until[job] = float("inf")

    def call_ended(self, job: str) -> None:
        self.calls[job] -= 1
        if not self.calls[job]:
            del self.calls[job]
            if job in self._may_call_until:
                self._may_call_until[job] = time.monotonic() + self._idle_seconds

    def job_ended(self, job: str) -> None:
        self._may_call_until.pop(job, None)

    @asynccontextmanager
    async def drained(self) -> AsyncIterator[None]:
        """Turns new jobs away and waits for the live ones; inside, no call is admitted."""
        self.draining = True
        try:
            # A client that reuses one key for ever must not put a restart off for ever.
            with suppress(TimeoutError):
                async with asyncio.timeout(_MAX_DRAIN_SECONDS):
                    while self.live_jobs():
                        await asyncio.sleep(0.05)
            self._closed = True
            yield
        finally:
            self.draining = self._closed = False
