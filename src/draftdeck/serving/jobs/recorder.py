"""The one writer: a thread that stores events, so that no call waits for the database or fails with it."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from itertools import islice
from typing import Any

from draftdeck.messages import Notice
from draftdeck.serving.jobs import database
from draftdeck.serving.jobs.clock import Clock
from draftdeck.serving.jobs.database import StoreDamagedError, StoreError, StoreUnavailableError
from draftdeck.serving.jobs.events import JobEvent
from draftdeck.serving.jobs.figures import job_figures
from draftdeck.serving.jobs.store import Event, Store
from draftdeck.serving.jobs.tables import Job, StoredRun
from draftdeck.serving.settings import Settings

_BATCH = 200
_MAX_WAITING_EVENTS = 20_000
_REMEMBERED_JOBS = 256
_RETRY_SECONDS = 1.0
_GATHER_SECONDS = 0.05
_PRUNE_EVERY_SECONDS = 3600
_FIGURES_WAIT_SECONDS = 3.0
_CLOCK_SET_SECONDS = 5.0


class Recorder:
    """While the store is locked or full, events wait in memory and the latest jobs' figures come from there."""

    def __init__(self, settings: Settings, warn: Callable[[str], None], verify: bool = False) -> None:
        """With `verify` it first reads the whole store, so that damage is found before a job meets it."""
        self._must_verify = verify
        self._damage: str | None = None
        self._settings = settings
        self._warn = warn
        self._store: Store | None = None
        self._changed = threading.Condition()
        self._waiting: deque[Event] = deque()
        self._received = self._handled = 0
        self._jobs: OrderedDict[str, Job] = OrderedDict()
        self._run: StoredRun | None = None
        self._trouble: str | None = None
        self._hurry = threading.Event()
        self._closing = False
        self.lost_events = 0
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> str | None:
        """Why jobs cannot be recorded; None if they can."""
        return self._trouble

    def record(self, event: Event) -> None:
        """Returns at once."""
        with self._changed:
            if isinstance(event, JobEvent):
                self._remember(event)
            else:
                self._run = event
            if len(self._waiting) >= _MAX_WAITING_EVENTS:
                self.lost_events += 1
                return
            self._waiting.append(event)
            self._received += 1
            self._changed.notify_all()

    def figures(self, job: str) -> dict[str, Any] | None:
        """The job's figures with every event recorded so far. Waits for the store, but only briefly."""
        with self._changed:
            target = self._received
            self._hurry.set()
            self._changed.wait_for(lambda: self._handled >= target or self._trouble, _FIGURES_WAIT_SECONDS)
            known = self._jobs.get(job)
            remembered = job_figures(known, self._run) if known else None
            if remembered and (self._handled < target or self._trouble):
                return remembered
        try:
            return (self._store and self._store.figures(job)) or remembered
        except StoreError as error:
            if isinstance(error, StoreDamagedError):
                self._set_trouble(error)
            return remembered

    def close(self) -> None:
        """Stores what is waiting, if the store takes it at the next try."""
        with self._changed:
            self._closing = True
            self._hurry.set()
            self._changed.notify_all()
            patience = 2 if self._trouble else 30
        self._thread.join(patience)

    def _remember(self, event: JobEvent) -> None:
        job = self._jobs.pop(event.job, None) or event.new_job()
        event.resume(job, self._settings.job_idle_seconds)
        event.apply(job)
        self._jobs[event.job] = job
        if len(self._jobs) > _REMEMBERED_JOBS:
            self._jobs.popitem(last=False)

    def _work(self) -> None:
        tidy_every = min(5.0, self._settings.job_idle_seconds / 4)
        next_tidy = next_prune = 0.0
        clock = Clock()
        while True:
            closing = self._closing
            try:
                self._store = self._store or Store(self._settings)
                if self._must_verify:
                    database.verify(self._store.engine)
                    self._must_verify = False
                self._write_waiting(self._store)
                if clock.follow_jump():
                    # Until the gateway has moved the live jobs' times along, they may all look stale.
                    next_tidy = next_prune = time.monotonic() + _CLOCK_SET_SECONDS
                if (now := time.monotonic()) >= next_tidy:
                    self._store.end_stale_jobs()
                    next_tidy = now + tidy_every
                if self._settings.retention_days and now >= next_prune:
                    self._store.prune(self._settings.retention_days)
                    next_prune = now + _PRUNE_EVERY_SECONDS
                self._set_trouble(None)
            except StoreError as error:
                self._set_trouble(error)
            # Writing on could spread the damage.
            if closing or self._damage or (self._closing and self._trouble):
                break
            with self._changed:
                if self._trouble:
                    self._changed.wait_for(lambda: self._closing, _RETRY_SECONDS)
                else:
                    self._changed.wait_for(lambda: self._waiting or self._closing, tidy_every)
            # Fewer, larger transactions leave more of the interpreter to the streams.
            self._hurry.wait(_GATHER_SECONDS)
            self._hurry.clear()
        if self._store:
            self._store.close()

    def _write_waiting(self, store: Store) -> None:
        size, target = _BATCH, self._received
        while self._handled < target:
            with self._changed:
                batch = list(islice(self._waiting, size))
            try:
                store.write(batch)
            except (StoreUnavailableError, StoreDamagedError):
                raise
            except Exception as error:
                # An event that the database cannot hold must not take the others with it.
                if len(batch) > 1:
                    size = 1
                    continue
                if not self.lost_events:
                    self._warn(Notice("An event was not recorded. {message}", message=error))
                self.lost_events += 1
            with self._changed:
                for _ in batch:
                    self._waiting.popleft()
                self._handled += len(batch)
                self._changed.notify_all()

    def _set_trouble(self, error: StoreError | None) -> None:
        trouble = self._damage or (str(error) if error else None)
        is_new_damage = isinstance(error, StoreDamagedError) and not self._damage
        if is_new_damage:
            self._damage = trouble
        if is_new_damage or (trouble and not self._trouble):
            self._warn(
                Notice("{message} Decks are still made, but jobs are not recorded while this lasts.", message=trouble)
            )
        with self._changed:
            self._trouble = trouble
            self._changed.notify_all()
