"""Jobs as a CSV file that is safe to open in Excel."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from datetime import datetime, tzinfo
from typing import Any

from sqlmodel import or_

from draftdeck.measuring.insights.job_pages import JobFilter, jobs_with_runs
from draftdeck.messages import translated
from draftdeck.serving.jobs import Job, Store, StoredRun, job_figures

_CSV_BATCH = 1000


def jobs_csv(store: Store, wanted: JobFilter, zone: tzinfo | None = None, language: str = "en") -> Iterator[bytes]:
    """The jobs wanted, in pieces. The columns are the keys of a job's JSON; what is unknown is left empty."""
    # Without the byte order mark, Japanese Excel reads the file as Shift JIS.
    yield b"\xef\xbb\xbf" + _csv([list(job_figures(Job(id="", started_at=0, last_event_at=0, seen_at=0)))])
    query = first = jobs_with_runs(*wanted.conditions()).limit(_CSV_BATCH)
    while True:
        with store.session() as session:
            rows = session.exec(query).all()
        if not rows:
            return
        yield _csv([_cells(job, run, zone, language) for job, run in rows])
        last = rows[-1][0]
        query = first.where(Job.started_at <= last.started_at, or_(Job.started_at < last.started_at, Job.id < last.id))


def _cells(job: Job, run: StoredRun | None, zone: tzinfo | None, language: str) -> list[object]:
    started = f"{datetime.fromtimestamp(job.started_at, zone):%Y-%m-%d %H:%M:%S}"
    figures = job_figures(job, run) | {"started_at": started}
    figures["error"] = translated(figures["error"], language)
    figures["warnings"] = [translated(warning, language) for warning in figures["warnings"]]
    return [_cell(value) for value in figures.values()]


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
