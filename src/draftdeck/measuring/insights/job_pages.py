"""The jobs that a filter finds, a page at a time."""

from dataclasses import dataclass
from math import ceil
from typing import Any

from sqlalchemy import func
from sqlmodel import col, or_, select

from draftdeck.measuring.insights.setups import OWN_RUN
from draftdeck.serving.jobs import Job, ReportKind, Status, Store, StoredRun, job_figures, searchable

PAGE_SIZE = 15
_NEWEST_FIRST = (col(Job.started_at).desc(), col(Job.id).desc())


@dataclass(frozen=True)
class JobFilter:
    """Each word of `search` must be in the job's name, model, error or warnings, in any case or width."""

    search: str = ""
    status: Status | None = None
    method: str | None = None
    since: float = 0

    def conditions(self) -> list[Any]:
        wanted: list[Any] = [Job.started_at >= self.since] if self.since else []
        if self.status:
            wanted.append(_has_status(self.status))
        if self.method:
            wanted.append(_served_by(StoredRun.method == self.method))
        for word in searchable(self.search.replace("\0", " ")).split()[:10]:
            in_job = col(Job.search_text).contains(word[:500], autoescape=True)
            in_model = col(StoredRun.model).icontains(word[:500], autoescape=True)
            wanted.append(or_(in_job, _served_by(in_model)))
        return wanted


@dataclass(frozen=True)
class JobPage:
    """The figures of some jobs, newest first. `number` counts from 1."""

    jobs: list[dict[str, Any]]
    number: int
    pages: int
    total: int


def find_jobs(store: Store, wanted: JobFilter, page: int = 1) -> JobPage:
    """That page of the jobs wanted, or the nearest page that there is."""
    with store.session() as session:
        total = session.exec(select(func.count()).select_from(Job).where(*wanted.conditions())).one()
        pages = max(1, ceil(total / PAGE_SIZE))
        number = min(max(1, page), pages)
        # Skipping to a late page is far cheaper over names alone than over whole rows.
        names = select(Job.id).where(*wanted.conditions()).order_by(*_NEWEST_FIRST).offset((number - 1) * PAGE_SIZE)
        rows = session.exec(jobs_with_runs(col(Job.id).in_(names.limit(PAGE_SIZE).correlate(None))))
        return JobPage([job_figures(job, run) for job, run in rows], number, pages, total)


def _has_status(status: Status) -> Any:
    if status != Status.FAILED:
        return Job.status == status
    # Only a report of finished work can show that a job got over a failed call.
    is_unfinished = or_(col(Job.kind).is_(None), col(Job.kind) == ReportKind.PLAN.value)
    return or_(Job.status == status, (col(Job.failed_calls) > 0) & is_unfinished)


def _served_by(condition: Any) -> Any:
    return col(Job.engine_run_id).in_(select(StoredRun.id).where(condition).correlate(None))


def jobs_with_runs(*conditions: Any) -> Any:
    return select(Job, StoredRun).outerjoin(StoredRun, OWN_RUN).where(*conditions).order_by(*_NEWEST_FIRST)
