"""How the pipeline's caller follows a job, limits its time and cancels it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from draftdeck.errors import CancelledError
from draftdeck.messages import Notice

_SECONDS_BETWEEN_YIELDS = 0.05


@dataclass(frozen=True)
class Progress:
    """How far a deck has come. `done` and `total` count the stage's own steps."""

    stage: Literal["reading", "outline", "slides", "rendering"]
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Control:
    """At `deadline`, on the monotonic clock, the writer returns what it has; `cancel` makes it raise."""

    deadline: float | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[[Progress], None] = lambda _: None
    _next_yield: list[float] = field(default_factory=lambda: [0.0], init=False, repr=False, compare=False)

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else max(0.0, self.deadline - time.monotonic())

    @property
    def should_stop(self) -> bool:
        return self.cancel.is_set() or self.seconds_left == 0

    def raise_if_cancelled(self) -> None:
        if self.cancel.is_set():
            raise CancelledError(Notice("Cancelled."))

    def pause(self) -> None:
        """Called often during long computations, so that they can be cancelled and do not starve a gevent process."""
        self.raise_if_cancelled()
        if time.monotonic() >= self._next_yield[0]:
            # Gevent runs its timers only for a sleep above zero.
            time.sleep(0.0001)
            self._next_yield[0] = time.monotonic() + _SECONDS_BETWEEN_YIELDS
