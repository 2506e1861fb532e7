"""What a launched and an attached engine share: the thread that follows its state, and how long that waits."""

import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from draftdeck.serving.engine.choice import EngineChoice, EngineError
from draftdeck.serving.engine.endpoint import Endpoint
from draftdeck.serving.engine.status import EngineRun, EngineState


@dataclass(frozen=True)
class Patience:
    """How long the supervisor waits, and how often it tries."""

    health_seconds: float = 2.0
    missed_checks: int = 5
    silent_loading_seconds: float = 1800.0
    """A start fails when the engine has neither answered nor logged for this long."""
    backoff_seconds: tuple[float, ...] = (1, 2, 5, 15)
    """The wait after each crash in a row; after one more, the engine has failed."""
    stable_seconds: float = 600.0
    """After serving this long, earlier crashes are forgotten."""
    retry_seconds: float = 60.0
    """The wait before a failed engine is tried again."""


Report = Callable[["SupervisedEngine", EngineState, str], None]


class SupervisedEngine(ABC):
    """`supervise` runs on a thread of its own until `halt`, and tells `report` of each change of state."""

    def __init__(self, choice: EngineChoice, report: Report, patience: Patience) -> None:
        self.choice = choice
        self.endpoint: Endpoint | None = None
        self.run: EngineRun | None = None
        self._report = report
        self._patience = patience
        self._halted = threading.Event()

    def supervise(self) -> None:
        while not self.is_halted:
            try:
                self._supervise()
            except Exception as error:
                # Whoever waits for the engine would otherwise wait for ever.
                known = isinstance(error, EngineError | OSError)
                self._enter(EngineState.FAILED, str(error) if known else f"{type(error).__name__}: {error}")
                self._halted.wait(self._patience.retry_seconds)

    @property
    def is_halted(self) -> bool:
        return self._halted.is_set()

    def halt(self) -> None:
        """Returns once nothing that it started is running."""
        self._halted.set()

    def set_parallel(self, parallel: int) -> None:
        self.choice = self.choice.model_copy(update={"parallel": parallel})
        if self.run:
            self.run = self.run.model_copy(update={"choice": self.choice, "parallel": parallel})

    @abstractmethod
    def _supervise(self) -> None: ...

    def _enter(self, state: EngineState, detail: str = "") -> None:
        self._report(self, state, detail)


def is_out_of_files() -> bool:
    """Whether this process cannot open a connection, so that a missed check says nothing about the engine."""
    try:
        socket.socket().close()
    except OSError:
        return True
    return False
