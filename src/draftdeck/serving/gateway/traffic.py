"""Which jobs are under way, so that a restart can let them finish."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

_MAX_DRAIN_SECONDS = 600
_MEASURING_JOB = re.compile(r"(?:bench|tune)-.+-\d{4}-\d{6}-[0-9a-f]{4}")


def is_measuring(job: str | None) -> bool:
    """Whether it is a job of `bench` or `tune`."""
    return bool(_MEASURING_JOB.fullmatch(job or ""))


class Traffic:
    """A job is live from its first call at the engine until its report or the idle time, and while it has one there."""

    def __init__(self, idle_seconds: float) -> None:
        self.calls: Counter[str] = Counter()
        self.draining = False
        self._finishing: set[str] = set()
        self._idle_seconds = idle_seconds
        self._may_call_until: dict[str, float] = {}

    def live_jobs(self) -> set[str]:
        now = time.monotonic()
        self._may_call_until = {job: until for job, until in self._may_call_until.items() if until > now}
        return {*self.calls, *self._may_call_until}

    def admits(self, job: str | None) -> bool:
        return not self.draining or job in self._finishing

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
        self._finishing.discard(job)

    @asynccontextmanager
    async def drained(self, can_finish: Callable[[], bool]) -> AsyncIterator[None]:
        """Admits no new job and waits for the live ones; inside, no call is admitted."""
        self.draining, self._finishing = True, self.live_jobs()
        try:
            # A client that reuses one key for ever must not put a restart off for ever.
            with suppress(TimeoutError):
                async with asyncio.timeout(_MAX_DRAIN_SECONDS):
                    while (live := self.live_jobs()) and can_finish():
                        self._finishing &= live
                        await asyncio.sleep(0.05)
            self._finishing = set()
            yield
        finally:
            self.draining = False
