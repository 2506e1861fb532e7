"""Which jobs and decks count in a summary."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, and_, func, or_
from sqlmodel import Session, col, select

from draftdeck.measuring.insights.setups import OWN_RUN, SETUP_COLUMNS, Setup
from draftdeck.serving.jobs import Job, Render, ReportKind, Status, StoredRun

MAX_JOBS = 5_000
"""A summary covers at most this many of the latest jobs and reports, so that its cost does not grow with the store."""
_SAMPLED_JOBS = 200
_BENCHMARK_DECKS = ("bench-writer", "tune-writer", "bench-replay", "tune-replay")
# These are unlike anybody's decks, or slow on purpose.
_PROBES = ("bench-warm-up", "tune-warm-up", "bench-one-call", "bench-prompt", "bench-claims")
# The first release's `revise` does not report its kind.
_REVISIONS = ("revise",)


@dataclass(frozen=True)
class Scope:
    """Which jobs a summary covers, of those that have had an answer from the engine."""

    since: float = 0
    benchmarks: bool = True
    """Whether the decks of `bench` and `tune` count."""

    def conditions(self, session: Session) -> list[Any]:
        return [*self.begun(session), Job.calls > Job.failed_calls + Job.running_calls]

    def begun(self, session: Session) -> list[Any]:
        """The conditions on jobs, however they went."""
        oldest = _oldest_counted(session, Job.started_at)
        return [Job.started_at >= max(oldest, self.since), ~_is_labelled(Job.id, self._left_out)]

    def deck_conditions(self, session: Session) -> list[Any]:
        """The reports of decks that a model wrote. Each counts under its own run, since a key can be used again."""
        return [
            col(Render.id) >= _oldest_counted(session, Render.id),
            Render.ended_at >= self.since,
            Render.kind == ReportKind.DECK.value,
            Render.status == Status.DONE,
            col(Render.calls) > 0,
            ~_is_labelled(Render.job_id, self._left_out + _REVISIONS),
        ]

    def latest_jobs(self, session: Session, setup: Setup) -> list[str]:
        """The names of a setup's latest jobs, for the figures that take reading each job or call."""
        same = [column.is_not_distinct_from(value) for column, value in zip(SETUP_COLUMNS, setup.columns, strict=True)]
        query = select(Job.id).join(StoredRun, OWN_RUN).where(*self.conditions(session), *same)
        return list(session.exec(query.order_by(col(Job.started_at).desc()).limit(_SAMPLED_JOBS)))

    @property
    def _left_out(self) -> tuple[str, ...]:
        return _PROBES if self.benchmarks else _PROBES + _BENCHMARK_DECKS


def made_decks() -> ColumnElement[bool]:
    """The condition on a job."""
    return (col(Job.decks) > 0) & ~_is_labelled(Job.id, _REVISIONS)


def _oldest_counted(session: Session, column: Any) -> float:
    return session.exec(select(column).order_by(column.desc()).offset(MAX_JOBS - 1).limit(1)).first() or 0


def _is_labelled(name: Any, labels: tuple[str, ...]) -> ColumnElement[bool]:
    """Whether `new_job_id` made the name from one of these labels, rather than from a user's "Tune up"."""
    # One look at the first letters spares most rows all the patterns.
    begins_alike = func.substr(name, 1, 4).in_({label[:4] for label in labels})
    return and_(begins_alike, or_(*(name.like(f"{label}-____-______-____") for label in labels)))
