"""Calls gain a purpose, a language and their wait in the gateway; reports a kind, a writer and the work they end."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_IDLE_SECONDS = 60
_REVISION_KEY = re.compile(r"revise-\d{4}-\d{6}-[0-9a-f]{4}")
_TOKEN_COLUMNS = ("prompt_tokens", "completion_tokens")
_JOBS_AT_ONCE = 500

type _Row = dict[str, Any]


def upgrade() -> None:
    for table, columns in _new_columns().items():
        for column in columns:
            op.add_column(table, column)
    tables = sa.MetaData()
    tables.reflect(op.get_bind(), only=["job", "call", "render"])
    names = op.get_bind().scalars(sa.select(tables.tables["job"].c.id)).all()
    for start in range(0, len(names), _JOBS_AT_ONCE):
        _fill(tables, names[start : start + _JOBS_AT_ONCE])


def _new_columns() -> dict[str, list[sa.Column[Any]]]:
    def zero(name: str, kind: Any) -> sa.Column[Any]:
        return sa.Column(name, kind, nullable=False, server_default="0")

    return {
        "engine_run": [sa.Column("parallel", sa.Integer()), sa.Column("options", sa.String())],
        "call": [
            sa.Column("gateway_queue_seconds", sa.Double()),
            sa.Column("purpose", sa.String()),
            sa.Column("language", sa.String()),
            sa.Column("sent_at", sa.Double()),
            zero("resends", sa.Integer()),
        ],
        "render": [
            sa.Column("writer", sa.String()),
            sa.Column("kind", sa.String()),
            sa.Column("engine_run_id", sa.String()),
            sa.Column("work_seconds", sa.Double()),
            sa.Column("calls", sa.Integer()),
            sa.Column("prompt_tokens", sa.BigInteger()),
            sa.Column("completion_tokens", sa.BigInteger()),
        ],
        "job": [
            sa.Column("gateway_queue_seconds", sa.Double()),
            sa.Column("kind", sa.String()),
            sa.Column("writer", sa.String()),
            sa.Column("language", sa.String()),
            sa.Column("purposes", sa.JSON()),
            zero("idle_seconds", sa.Double()),
            zero("decks", sa.Integer()),
            sa.Column("deck_seconds", sa.Double()),
            zero("revisions", sa.Integer()),
            sa.Column("search_text", sa.String()),
            zero("queued_calls", sa.Integer()),
            zero("last_call_failed", sa.Boolean()),
            sa.Column("tokens_by_language", sa.JSON()),
            sa.Column("totals_before_work", sa.JSON()),
        ],
    }


def _fill(tables: sa.MetaData, names: Iterable[str]) -> None:
    """Works out for these jobs what their calls and renders tell. The rest stays unknown."""
    job, call, render = (tables.tables[name] for name in ("job", "call", "render"))
    calls, renders = _by_job(call, names), _by_job(render, names)
    rows = op.get_bind().execute(sa.select(job).where(job.c.id.in_(names))).mappings().all()
    changed_jobs, changed_renders = [], []
    for row in rows:
        totals, works = _retrace(dict(row), calls.get(row["id"], []), renders.get(row["id"], []))
        changed_jobs.append(totals)
        changed_renders += works
    for table, changes in ((job, changed_jobs), (render, changed_renders)):
        if changes:
            op.get_bind().execute(table.update().where(table.c.id == sa.bindparam("key")), changes)


def _by_job(table: sa.Table, names: Iterable[str]) -> dict[str, list[_Row]]:
    rows = op.get_bind().execute(sa.select(table).where(table.c.job_id.in_(names)).order_by(table.c.job_id))
    return {job: list(map(dict, own)) for job, own in groupby(rows.mappings(), lambda row: row["job_id"])}


def _retrace(job: _Row, calls: list[_Row], renders: list[_Row]) -> tuple[_Row, list[_Row]]:
    """The job's new columns, and those of each of its renders."""
    made = "revision" if _REVISION_KEY.fullmatch(job["id"]) else "deck"
    steps = sorted([*calls, *renders], key=lambda step: step.get("started_at", step["ended_at"]))
    idle, reached, work_began, was_reported = 0.0, job["started_at"], job["started_at"], False
    work_calls: list[_Row] = []
    works = []
    for step in steps:
        is_call = "started_at" in step
        began = step["started_at"] if is_call else step["ended_at"] - (step["seconds"] or 0)
        pause = max(0, began - reached)
        if was_reported or pause > _IDLE_SECONDS:
            idle += pause
            work_began += pause
        if is_call and pause > _IDLE_SECONDS:
            work_began, work_calls = began, []
        reached, was_reported = max(reached, step["ended_at"] or began), not is_call
        if is_call:
            work_calls.append(step)
            continue
        works.append(_work(step, made, reached - work_began, work_calls))
        work_began, work_calls = reached, []

    done = [work for work in works if work["kind"] and work["status"] == "done"]
    decks = [work["work_seconds"] for work in done if made == "deck" and work["calls"]]
    last_call_failed = bool(work_calls) and work_calls[-1]["status"] == "failed"
    before_work = {name: (job[name] or 0) - (_sum(work_calls, name) or 0) for name in _TOKEN_COLUMNS}
    before_work |= {"seconds": work_began - job["started_at"] - idle, "calls": job["calls"] - len(work_calls)}
    messages = [job["error"] or "", *(job["warnings"] or ())]
    texts = "\n".join(filter(None, [job["id"], *dict.fromkeys(messages)]))
    totals = {
        "key": job["id"],
        "status": "failed" if last_call_failed and job["status"] == "done" else job["status"],
        "last_call_failed": last_call_failed,
        "kind": made if any(work["kind"] for work in works) else None,
        "idle_seconds": idle,
        "decks": len(decks),
        "deck_seconds": sum(decks) if decks else None,
        "revisions": len(done) if made == "revision" else 0,
        "search_text": unicodedata.normalize("NFKC", texts).casefold(),
        "totals_before_work": before_work,
    }
    return totals, works


def _work(render: _Row, kind: str, seconds: float, calls: list[_Row]) -> _Row:
    return {
        "key": render["id"],
        "status": render["status"],
        "kind": kind if render["slides"] else None,
        "engine_run_id": calls[-1]["engine_run_id"] if calls else None,
        "work_seconds": seconds,
        "calls": len(calls),
        **{name: _sum(calls, name) for name in _TOKEN_COLUMNS},
    }


def _sum(calls: list[_Row], column: str) -> int | None:
    told = [call[column] for call in calls if call[column] is not None]
    return sum(told) if told else None
