"""Notices an engine that has calls and produces nothing."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress

from draftdeck.messages import Notice
from draftdeck.serving.engine import Supervisor
from draftdeck.serving.gateway.gate import Gate
from draftdeck.serving.gateway.relay import Relay
from draftdeck.serving.gateway.upstream import Upstream

# llama.cpp shows no sign of life while it reads one batch of a prompt, which takes minutes on a small CPU.
_BATCH_TOKENS = 2048
_SLOWEST_TOKENS_PER_SECOND = 5
_BYTES_PER_TOKEN = 3
_RECOVERY_CALL_SECONDS = 30


class StallWatch:
    """Any reply's tokens are a sign of work. In their absence it asks the engine's counters, which rise during a long
    prompt or a whole reply. An engine that shows none is asked for one token.
    """

    def __init__(
        self,
        engine: Supervisor,
        upstream: Upstream,
        gate: Gate,
        relays: Collection[Relay],
        seconds: float,
        warn: Callable[[str], None],
    ) -> None:
        self._engine = engine
        self._upstream = upstream
        self._gate = gate
        self._relays = relays
        self._seconds = seconds
        self._warn = warn
        self._tick_seconds = min(1, seconds / 10)
        self._counters: str | None = None

    async def keep(self) -> None:
        while True:
            await self._wait_for_stall()
            self._upstream.silent_seconds = 0
            is_restarted = self._engine.restart_for(
                Notice("It produced nothing for {seconds:g} seconds.", seconds=self._seconds)
            )
            if not is_restarted:
                self._gate.stall = Notice(
                    "The engine produced nothing for {seconds:g} seconds. Restart it where it runs. If it is only "
                    "slow, raise DRAFTDECK_STALL_SECONDS, or set that to 0.",
                    seconds=self._seconds,
                )
                self._warn(self._gate.stall)
            for relay in self._relays:
                relay.abandon_engine()
            if not is_restarted:
                await self._wait_for_recovery()
                self._gate.stall = None

    async def _wait_for_stall(self) -> None:
        asking: asyncio.Task[None] | None = None
        try:
            while True:
                await asyncio.sleep(self._tick_seconds)
                sizes = [relay.size_bytes for relay in self._relays if relay.is_at_engine]
                # Counting ticks leaves out the time in which the engine was idle, or this process could not run.
                self._upstream.silent_seconds += self._tick_seconds if sizes else 0
                if sizes and self._upstream.silent_seconds >= self._seconds + self._batch_seconds(sum(sizes)):
                    return
                if sizes and self._upstream.silent_seconds >= self._seconds / 4:
                    asking = asking if asking and not asking.done() else asyncio.create_task(self._ask())
                elif asking:
                    asking.cancel()
        finally:
            if asking:
                asking.cancel()

    def _batch_seconds(self, size_bytes: int) -> float:
        run = self._engine.status.run
        tokens = min(_BATCH_TOKENS, size_bytes / _BYTES_PER_TOKEN)
        return tokens / _SLOWEST_TOKENS_PER_SECOND if run and run.engine == "llama.cpp" else 0

    async def _ask(self) -> None:
        if counters := await self._upstream.work_counters():
            has_worked = self._counters not in (None, counters)
            self._counters = counters
        else:
            has_worked = await self._upstream.generates()
        if has_worked:
            self._upstream.silent_seconds = 0

    async def _wait_for_recovery(self) -> None:
        while True:
            await asyncio.sleep(self._tick_seconds)
            with suppress(TimeoutError):
                async with asyncio.timeout(min(self._seconds, _RECOVERY_CALL_SECONDS)):
                    if await self._upstream.generates():
                        return
