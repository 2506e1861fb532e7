"""What every page and visitor shares: the stores, the running gateway, and work that outlives a page."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.jobs import Store
from draftdeck.serving.service import ServiceStatus, Session, find_session
from draftdeck.workbench.runner import Runner
from draftdeck.workbench.store import DeckStore
from draftdeck_dashboard.words import Words
from draftdeck_dashboard.workbench.previews import Previews


class BackgroundTask:
    """Long work in a thread, one run at a time. It goes on when its page is closed."""

    def __init__(self) -> None:
        self.state: Literal["idle", "running", "done", "cancelled", "failed"] = "idle"
        self.error = ""
        self.lines: deque[str] = deque(maxlen=200)
        self.cancel = threading.Event()

    def start(self, work: Callable[[], object]) -> None:
        self.state, self.error = "running", ""
        self.lines.clear()
        self.cancel.clear()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[], object]) -> None:
        try:
            work()
        except CancelledError:
            self.state = "cancelled"
        except Exception as error:
            if not isinstance(error, DraftDeckError):
                logging.getLogger(__name__).exception("A task of the dashboard failed")
            self.error, self.state = str(error), "failed"
        else:
            self.state = "done"


@dataclass(frozen=True)
class Site:
    store: Store
    previews: Previews
    deck_store: DeckStore = field(default_factory=DeckStore)
    runner: Runner = field(default_factory=Runner)
    restart: BackgroundTask = field(default_factory=BackgroundTask)
    tuning: BackgroundTask = field(default_factory=BackgroundTask)
    _starting: threading.Lock = field(default_factory=threading.Lock)

    def start(self, task: BackgroundTask, work: Callable[[], object], t: Words) -> None:
        """Refuses while a restart or a tuning is under way, since each needs the engine to itself."""
        with self._starting:
            if "running" in (self.restart.state, self.tuning.state):
                raise DraftDeckError(t("A restart or a tuning is under way. Wait until it ends."))
            task.start(work)


def engine_status() -> ServiceStatus | None:
    """None if no `serve` is running on this data folder."""
    session = find_session()
    return session.status() if session else None


def running_engine() -> EngineRun | None:
    status = engine_status()
    return status.run if status else None


def required_session(t: Words) -> Session:
    if session := find_session():
        return session
    raise DraftDeckError(t("No engine is running. Start one with: draftdeck serve"))
