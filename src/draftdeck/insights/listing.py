"""Finding jobs: a page of them at a time, or all of them as CSV."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from math import ceil
from typing import Any

from sqlalchemy import func
from sqlmodel import col, or_, select

from draftdeck.insights.totals import OWN_RUN
from draftdeck.jobs import Job, Run, Status, Store, job_figures

PAGE_SIZE = 15
_CSV_BATCH = 1000
_NEWEST_FIRST = (col(Job.started_at).desc(), col(Job.id).desc())


@dataclass(frozen=True)
class JobFilter:
    """Each word of `search` must be in the job's name, its model or its error."""

    search: str = ""
    status: Status | None = None
    method: str | None = None
    since: float = 0

    def conditions(self) -> list[Any]:
        wanted: list[Any] = [Job.started_at >= self.since] if self.since else []
        if self.status:
            wanted.append(Job.status == self.status)
        if self.method:
            wanted.append(_served_by(Run.method == self.method))
        for word in self.search.replace("\0", " ").split()[:10]:
            in_job, in_error, in_model = (
                col(text).icontains(word[:500], autoescape=True) for text in (Job.id, Job.error, Run.model)
            )
            wanted.append(or_(in_job, in_error, _served_by(in_model)))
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
        rows = session.exec(_jobs_with_runs(col(Job.id).in_(names.limit(PAGE_SIZE).correlate(None))))
        return JobPage([job_figures(job, run) for job, run in rows], number, pages, total)


def jobs_csv(store: Store, wanted: JobFilter, zone: tzinfo | None = None) -> Iterator[bytes]:
    """The jobs wanted, in pieces. The columns are the keys of a job's JSON; what is unknown is left empty."""
    # Without the byte order mark, Japanese Excel reads the file as Shift JIS.
    yield b"\xef\xbb\xbf" + _csv([list(job_figures(Job(id="", started_at=0, last_event_at=0, seen_at=0)))])
    query = first = _jobs_with_runs(*wanted.conditions()).limit(_CSV_BATCH)
    while True:
        with store.session() as session:
            rows = session.exec(query).all()
        if not rows:
            return
        yield _csv([_cells(job, run, zone) for job, run in rows])
        last = rows[-1][0]
        query = first.where(Job.started_at <= last.started_at, or_(Job.started_at < last.started_at, Job.id < last.id))


def _served_by(condition: Any) -> Any:
    return col(Job.engine_run_id).in_(select(Run.id).where(condition).correlate(None))


def _jobs_with_runs(*conditions: Any) -> Any:
    return select(Job, Run).outerjoin(Run, OWN_RUN).where(*conditions).order_by(*_NEWEST_FIRST)


def _cells(job: Job, run: Run | None, zone: tzinfo | None) -> list[object]:
    started = f"{datetime.fromtimestamp(job.started_at, zone):%Y-%m-%d %H:%M:%S}"
    return [_cell(value) for value in (job_figures(job, run) | {"started_at": started}).values()]


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 4)
    if isinstance(value, list):
        # Excel would take "7/6/2" for a date and "7,600" for one number.
        value = " | ".join(map(str, value))
    if isinstance(value, str) and _may_be_a_formula(value):
        return f"'{value}"
    return value


def _may_be_a_formula(text: str) -> bool:
    # Japanese Excel also takes the full-width signs.
    visible = (char for char in unicodedata.normalize("NFKC", text) if char.isprintable() and not char.isspace())
    return next(visible, "") in ("=", "+", "-", "@", "−")


def _csv(rows: list[list[Any]]) -> bytes:
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_STRINGS).writerows(rows)
    return text.getvalue().encode(errors="replace")
