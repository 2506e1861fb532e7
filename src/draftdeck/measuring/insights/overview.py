"""Everything that the overview shows, gathered in one step."""

from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import Any

from sqlmodel import Session

from draftdeck.measuring.insights.acceptance import Breakdown, Positions, breakdown, by_position
from draftdeck.measuring.insights.advice import Advice, on_savings, on_speed
from draftdeck.measuring.insights.baselines import PlainSpeed, plain_speed
from draftdeck.measuring.insights.break_even import BreakEven, break_even
from draftdeck.measuring.insights.job_pages import JobFilter, JobPage, find_jobs, jobs_with_runs
from draftdeck.measuring.insights.precision import on_precision
from draftdeck.measuring.insights.scope import Scope
from draftdeck.measuring.insights.setups import Setup
from draftdeck.measuring.insights.summaries import SetupSummary, by_setup, current_summary, over_time, waiting_ratio
from draftdeck.measuring.insights.verdict import reach_verdict
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.jobs import Job, Status, Store, job_figures

_FAILURES_SHOWN = 3
_JOBS_LOOKED_AT = 20


@dataclass(frozen=True)
class Overview:
    """`current` sums the jobs of the running setup, or with no engine running those of the latest."""

    current: SetupSummary
    trend: list[SetupSummary]
    live: JobPage
    latest: JobPage
    advice: list[Advice]
    plain: PlainSpeed | None
    ceiling_tokens_per_second: float | None
    """For each stream, under the load of the current setup's jobs."""
    positions: Positions | None
    breakdown: Breakdown = field(default_factory=lambda: Breakdown([], []))
    failures: list[dict[str, Any]] = field(default_factory=list)
    """The figures of the last few jobs, if they failed and none has gone well since."""
    break_even: BreakEven | None = None

    @property
    def changes(self) -> list[tuple[float, Setup]]:
        """Each change of setup, placed midway between the points of the trend that it parts."""
        return [((old.at + new.at) / 2, new.setup) for old, new in pairwise(self.trend) if new.setup != old.setup]


def overview(store: Store, scope: Scope, running: EngineRun | None = None) -> Overview:
    summaries = by_setup(store, scope)
    current = current_summary(summaries, running)
    plain = plain_speed(current, summaries)
    verdict = reach_verdict(store, scope.since, current, summaries)
    previous = next((each for each in summaries if each is not current), None)
    with store.session() as session:
        jobs = scope.latest_jobs(session, current.setup)
        current = replace(current, totals=replace(current.totals, waiting_ratio=waiting_ratio(session, jobs)))
        positions, parts = by_position(session, jobs), breakdown(session, jobs)
        # Languages draft unequally well, so acceptance compares only within one.
        earlier = breakdown(session, scope.latest_jobs(session, previous.setup)) if previous else parts
        previous = previous if _main_language(earlier) == _main_language(parts) else None
        failures, steps = _failures(session, scope), break_even(session, scope, current.setup)
    return Overview(
        current=current,
        trend=over_time(store, scope),
        live=find_jobs(store, JobFilter(status=Status.RUNNING)),
        latest=find_jobs(store, JobFilter()),
        advice=[
            *on_speed(current, verdict, steps),
            *on_precision(running),
            *on_savings(current, verdict, previous, positions),
        ],
        plain=plain,
        ceiling_tokens_per_second=running.ceiling_at(current.totals.streams or 1) if running else None,
        positions=positions,
        breakdown=parts,
        failures=failures,
        break_even=steps,
    )


def _main_language(parts: Breakdown) -> str | None:
    return parts.languages[0].name if parts.languages else None


def _failures(session: Session, scope: Scope) -> list[dict[str, Any]]:
    rows = session.exec(jobs_with_runs(*scope.begun(session)).limit(_JOBS_LOOKED_AT)).all()
    since_success = takewhile(lambda row: row[0].status is not Status.DONE, rows)
    return [job_figures(job, run) for job, run in since_success if _has_failed(job)][:_FAILURES_SHOWN]


def _has_failed(job: Job) -> bool:
    # A job without a report stays open for a minute after its last call was refused.
    is_stuck = job.status is Status.RUNNING and job.last_call_failed and not job.running_calls
    return is_stuck or job.status in (Status.FAILED, Status.INTERRUPTED)
