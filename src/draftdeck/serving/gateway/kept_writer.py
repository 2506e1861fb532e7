"""Writes answered calls to the kept calls, on a thread of its own, and holds them within their limits."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from draftdeck.messages import Notice
from draftdeck.serving.gateway.traffic import is_measuring
from draftdeck.serving.jobs import KeptCall, KeptCalls
from draftdeck.serving.settings import Settings

_MAX_WAITING_CALLS = 256
_SWEEP_SECONDS = 600
_CLOSE_SECONDS = 10


class KeptCallWriter:
    """It runs with the option off too, so that calls kept earlier still expire. No call waits for it."""

    def __init__(self, settings: Settings, warn: Callable[[str], None]) -> None:
        self._kept = KeptCalls(settings)
        self._days = settings.keep_calls_days
        self._warn = warn
        self._has_warned = False
        self._waiting: queue.Queue[KeptCall | None] = queue.Queue()
        self._thread = threading.Thread(target=self._work, name="kept-calls", daemon=True)
        self._thread.start()

    def wants(self, job: str) -> bool:
        # Replays would be kept again, and push the real traffic out.
        return bool(self._days) and not is_measuring(job)

    def keep(self, call: KeptCall) -> None:
        if self._waiting.qsize() < _MAX_WAITING_CALLS:
            self._waiting.put(call)
        else:
            self._warn_once(
                Notice("Some calls are not kept, because writing to {path} is too slow.", path=self._kept.folder)
            )

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join(_CLOSE_SECONDS)

    def _work(self) -> None:
        size_bytes, next_sweep = 0, 0.0
        while True:
            try:
                if time.monotonic() >= next_sweep or (self._days and size_bytes > self._kept.max_bytes):
                    size_bytes, next_sweep = 0, time.monotonic() + _SWEEP_SECONDS
                    size_bytes = self._kept.sweep()
                with suppress(queue.Empty):
                    if not (call := self._waiting.get(timeout=max(0, next_sweep - time.monotonic()))):
                        return
                    size_bytes += self._kept.add(call, self._days or 0)
            except (OSError, ValueError, RecursionError) as error:
                self._warn_once(
                    Notice(
                        "Some calls cannot be kept in {path}: {error}. They are still answered.",
                        path=self._kept.folder,
                        error=error,
                    )
                )

    def _warn_once(self, message: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._warn(message)
