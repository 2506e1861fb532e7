"""Puts the rise of the engine's server-wide drafting counters down to a job, where it had the engine alone."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from draftdeck.serving.engine import Drafting, ServerMetrics
from draftdeck.serving.gateway.reply import as_drafts
from draftdeck.serving.jobs import CallEnded, CountersRead, Drafts, Status

_FRESH_SECONDS = 1.0
_SILENCE_SECONDS = 30.0
_SETTLE_PAUSES_SECONDS = (0, 0.02, 0.08)

type _Reading = asyncio.Task[Drafting | None]


@dataclass
class _BusySpell:
    """From a call that finds the engine idle until it is idle again."""

    before: _Reading
    job: str
    calls: int = 0
    shared: bool = False
    by_replies: Drafts = field(default_factory=Drafts)
    every_reply_told: bool = True


class DraftingCounters:
    """For one run of an engine. It is read only while idle, so that a reading never slows a stream."""

    def __init__(self, read: Callable[[], Awaitable[ServerMetrics]], record: Callable[[CountersRead], None]) -> None:
        self._read = read
        self._record = record
        self._spell: _BusySpell | None = None
        self._latest: _Reading | None = None
        self._latest_at = self._silent_until = 0.0

    def call_started(self, job: str) -> Awaitable[object]:
        """What the call must wait for before it goes to the engine."""
        if self._spell is None:
            if self._latest is None or (self._latest.done() and time.monotonic() > self._latest_at + _FRESH_SECONDS):
                self._latest = asyncio.create_task(self._read_when_idle())
            self._spell = _BusySpell(self._latest, job)
        spell = self._spell
        spell.calls += 1
        if job != spell.job and not spell.shared:
            spell.shared = True
            self._record(CountersRead(spell.job, time.time(), None))
        if spell.shared:
            self._record(CountersRead(job, time.time(), None))
        return asyncio.shield(spell.before)

    def call_ended(self, call: CallEnded | None) -> None:
        """None stands for a call that has gone back to the queue."""
        spell = self._spell
        assert spell is not None
        spell.by_replies += call.drafts if call else Drafts()
        if not call or call.drafts.drafted_tokens is None or call.status not in (Status.DONE, Status.CUT_OFF):
            spell.every_reply_told = False
        spell.calls -= 1
        if not spell.calls:
            self._spell = None
            self._latest = asyncio.create_task(self._close(spell))

    async def settled(self) -> None:
        """Returns once the spells that have ended are recorded."""
        if self._latest:
            await asyncio.shield(self._latest)

    async def _close(self, spell: _BusySpell) -> Drafting | None:
        before = await spell.before
        after = await self._read_when_idle()
        if not spell.shared:
            rise = as_drafts(after.since(before)) if before and after else None
            self._record(CountersRead(spell.job, time.time(), rise if rise and _agrees(rise, spell) else None))
        return after

    async def _read_when_idle(self) -> Drafting | None:
        drafting = None
        # vLLM counts a request a moment after its last token. One that stays busy has other clients.
        for pause in _SETTLE_PAUSES_SECONDS if time.monotonic() >= self._silent_until else ():
            await asyncio.sleep(pause)
            metrics = await self._read()
            if metrics.drafting is None:
                self._silent_until = time.monotonic() + _SILENCE_SECONDS
                break
            if not (metrics.running or metrics.waiting):
                drafting = metrics.drafting
                break
        self._latest_at = time.monotonic()
        return drafting


def _agrees(rise: Drafts, spell: _BusySpell) -> bool:
    """A rise that the replies contradict was made by clients that do not pass the gateway, or by another replica."""
    if rise.drafted_tokens is None:
        return False
    told = spell.by_replies.drafted_tokens or 0
    return rise.drafted_tokens == told if spell.every_reply_told else rise.drafted_tokens >= told
