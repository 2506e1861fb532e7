"""Reads and writes the job store."""

import socket
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import psutil
from sqlalchemy import delete, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, col, or_, select

from draftdeck.serving.jobs import database
from draftdeck.serving.jobs.database import StoreError
from draftdeck.serving.jobs.events import CallEnded, CallSent, CallStarted, ClockSet, JobEvent, Reported
from draftdeck.serving.jobs.figures import job_figures
from draftdeck.serving.jobs.kept import KeptCalls
from draftdeck.serving.jobs.tables import Call, Job, Render, Status, StoredRun
from draftdeck.serving.jobs.totals import end_unreported, interrupt
from draftdeck.serving.settings import Settings

type Event = JobEvent | StoredRun

_JOBS_DELETED_AT_ONCE = 500
# A gateway vouches for its running calls every few seconds. That is how one on another machine is known to be dead.
_GATEWAY_SILENCE_SECONDS = 60


class Store:
    """Safe to share between threads and processes. Every failure of the database is a `StoreError`."""

    def __init__(self, settings: Settings | None = None) -> None:
        """Opens the store that the settings name, creating or upgrading it as needed."""
        self._settings = settings or Settings()
        self.engine = database.connect(database.database_url(self._settings))
        self.location = database.describe(self.engine.url)
        try:
            database.migrate(self.engine)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def session(self) -> Iterator[Session]:
        """A session for queries."""
        with database.explained(self.engine), Session(self.engine, expire_on_commit=False) as session:
            yield session

    def figures(self, job: str) -> dict[str, Any] | None:
        with self.session() as session:
            found = session.exec(_jobs_with_runs().where(Job.id == job)).first()
        return job_figures(*found) if found else None

    def recent(self, limit: int) -> list[dict[str, Any]]:
        """The figures of the latest jobs, newest first."""
        with self.session() as session:
            rows = session.exec(_jobs_with_runs().order_by(col(Job.started_at).desc()).limit(limit))
            return [job_figures(job, run) for job, run in rows]

    def write(self, events: Sequence[Event]) -> None:
        """Stores the events in order, all or none."""
        with self._writing() as session:
            jobs = self._lock_jobs(session, [event for event in events if isinstance(event, JobEvent)])
            named = [event.call for event in events if isinstance(event, CallSent | CallEnded)]
            calls = {call.id: call for call in session.exec(select(Call).where(col(Call.id).in_(named)))}
            for event in events:
                if isinstance(event, StoredRun):
                    session.merge(event)
                    continue
                job = jobs[event.job]
                event.resume(job, self._settings.job_idle_seconds)
                _write_rows(session, event, job, calls)
                event.apply(job)

    def end_stale_jobs(self) -> None:
        """Ends the jobs that have been idle for too long, and those whose gateway has died."""
        with self.session() as session:
            if not self._stale_jobs(session):
                return
        with self._writing() as session:
            for job, has_died in self._stale_jobs(session, lock=True):
                was_awaited = job.tagged and job.status is Status.RUNNING
                end_unreported(job)
                if has_died and was_awaited and job.status is Status.DONE:
                    # Its gateway could not record how it ended, as on a full disk.
                    interrupt(job)
                unfinished = update(Call).where(col(Call.job_id) == job.id, col(Call.status) == Status.RUNNING)
                session.exec(unfinished.values(status=Status.INTERRUPTED))

    def prune(self, days: float) -> int:
        """Deletes the jobs that ended more than `days` ago, as `delete` does; returns how many."""
        cutoff = time.time() - days * 86400
        is_old = (Job.started_at < cutoff, Job.last_event_at < cutoff, Job.status != Status.RUNNING)
        batch = select(Job.id).where(*is_old).limit(_JOBS_DELETED_AT_ONCE)
        total = 0
        while True:
            # Short transactions let a running gateway write in between.
            deleted = self._delete(batch)
            total += deleted
            if deleted < _JOBS_DELETED_AT_ONCE:
                return total

    def delete(self, job: str) -> bool:
        """Deletes a job with its calls, its renders and its kept calls; False if the store has no such job."""
        KeptCalls(self._settings).delete([job])
        return bool(self._delete([job]))

    def backup(self, target: Path) -> None:
        """Writes a consistent copy of an SQLite store, which may be in use, as one new file."""
        if self.engine.name != "sqlite":
            raise StoreError("Back up a PostgreSQL job store with pg_dump.")
        if target.exists():
            raise StoreError(f"{target} exists already. Name a new file.")
        if not target.parent.is_dir():
            raise StoreError(f"There is no folder {target.parent}.")
        with TemporaryDirectory(dir=target.parent) as folder:
            unfinished = Path(folder, target.name)
            with database.explained(self.engine), closing(sqlite3.connect(self.location)) as source:
                source.execute("VACUUM INTO ?", (str(unfinished),))
            unfinished.rename(target)

    @contextmanager
    def _writing(self) -> Iterator[Session]:
        with database.writing(self.engine) as connection, Session(connection, autoflush=False) as session:
            yield session
            session.flush()

    def _delete(self, names: Any) -> int:
        with self._writing() as session:
            deleted = (
                session.connection().scalars(delete(Job).where(col(Job.id).in_(names)).returning(col(Job.id))).all()
            )
            # Inside the transaction: a job whose text cannot be deleted stays, so that it can be tried again.
            KeptCalls(self._settings).delete(deleted)
        return len(deleted)

    def _lock_jobs(self, session: Session, events: Sequence[JobEvent]) -> dict[str, Job]:
        """Creates the jobs that are new, in a way that cannot lose to another writer."""
        first_events = {event.job: event for event in reversed(events)}
        if not first_events:
            return {}
        names = sorted(first_events)
        insert = (sqlite if self.engine.name == "sqlite" else postgresql).insert(Job).on_conflict_do_nothing()
        session.connection().execute(insert, [first_events[name].new_job().model_dump() for name in names])
        rows = session.exec(select(Job).where(col(Job.id).in_(names)).order_by(Job.id).with_for_update())
        return {job.id: job for job in rows}

    def _stale_jobs(self, session: Session, lock: bool = False) -> list[tuple[Job, bool]]:
        """Each with whether its gateway has died."""
        running = _jobs_with_runs().where(or_(Job.status == Status.RUNNING, Job.running_calls > 0))
        rows = session.exec(running.with_for_update(of=Job) if lock else running)
        return [(job, died) for job, run in rows if (died := _gateway_has_died(run)) or self._has_gone_quiet(job)]

    def _has_gone_quiet(self, job: Job) -> bool:
        patience = _GATEWAY_SILENCE_SECONDS if job.running_calls else self._settings.job_idle_seconds
        return job.seen_at < time.time() - patience


def _write_rows(session: Session, event: JobEvent, job: Job, calls: dict[str, Call]) -> None:
    """Adds or changes the calls and renders that an event tells of."""
    match event:
        case CallStarted():
            calls[event.call] = Call(
                id=event.call,
                job_id=event.job,
                engine_run_id=event.engine_run,
                streamed=event.streamed,
                purpose=event.purpose,
                started_at=event.at,
            )
            session.add(calls[event.call])
        case CallSent() if call := calls.get(event.call):
            call.resends += call.sent_at is not None
            call.sent_at, call.engine_run_id = event.at, event.engine_run
        case CallEnded() if call := calls.get(event.call):
            call.sqlmodel_update({**event.columns, "status": event.status, "ended_at": event.at})
            call.engine_run_id = event.engine_run or call.engine_run_id
        case Reported():
            session.add(event.row(job))
        case ClockSet():
            session.flush()
            for table in (Call, Render):
                times = [name for name in table.model_fields if name.endswith("_at")]
                moved = {name: getattr(table, name) + event.seconds for name in times}
                session.exec(update(table).where(col(table.job_id) == event.job).values(moved))


def _jobs_with_runs() -> Any:
    return select(Job, StoredRun).outerjoin(StoredRun, col(Job.engine_run_id) == StoredRun.id)


def _gateway_has_died(run: StoredRun | None) -> bool:
    if run is None or run.gateway_host != socket.gethostname():
        return False
    try:
        return psutil.Process(run.gateway_pid).status() == psutil.STATUS_ZOMBIE
    except psutil.Error:
        return not psutil.pid_exists(run.gateway_pid)
