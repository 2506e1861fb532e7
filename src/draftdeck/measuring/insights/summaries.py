"""Jobs summed by setup and over time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import case, func, select
from sqlmodel import Session, col

from draftdeck.measuring.insights.scope import Scope, made_decks
from draftdeck.measuring.insights.setups import OWN_RUN, SETUP_COLUMNS, Setup
from draftdeck.measuring.insights.totals import Totals, deck_sums, job_sums, rate
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.jobs import Call, Job, Render, Store, StoredRun

TREND_POINTS = 250
"""For each of four figures, so a page draws 1,000 points at the most."""


@dataclass(frozen=True)
class SetupSummary:
    """The totals of some jobs that one setup served, the latest of which began at `at`."""

    at: float
    setup: Setup
    totals: Totals


def by_setup(store: Store, scope: Scope) -> list[SetupSummary]:
    """One summary for each setup, the most recently used first."""
    latest: dict[Setup, float] = defaultdict(float)
    figures: dict[Setup, dict[str, Any]] = defaultdict(dict)
    with store.session() as session:
        jobs = select(func.max(Job.started_at)).select_from(Job).outerjoin(StoredRun, OWN_RUN)
        decks = select(func.max(col(Render.ended_at) - col(Render.work_seconds))).select_from(Render)
        decks = decks.outerjoin(StoredRun, col(Render.engine_run_id) == StoredRun.id)
        for query, sums in (
            (jobs.where(*scope.conditions(session)), job_sums()),
            (decks.where(*scope.deck_conditions(session)), deck_sums()),
        ):
            grouped = query.add_columns(*SETUP_COLUMNS, *sums.values()).group_by(*SETUP_COLUMNS)
            for at, *row in session.connection().execute(grouped):
                setup = Setup.of_columns(row[: len(SETUP_COLUMNS)])
                latest[setup] = max(latest[setup], at)
                figures[setup].update(zip(sums, row[len(SETUP_COLUMNS) :], strict=True))
    summaries = [SetupSummary(at, setup, Totals(**figures[setup])) for setup, at in latest.items()]
    return sorted(summaries, key=lambda summary: -summary.at)


def current_summary(summaries: Sequence[SetupSummary], running: EngineRun | None) -> SetupSummary:
    """That of the running setup, or with no engine running that of the latest."""
    setup = Setup.of(running) if running or not summaries else summaries[0].setup
    return next((each for each in summaries if setup.may_be(each.setup)), SetupSummary(0, setup, Totals()))


def over_time(store: Store, scope: Scope) -> list[SetupSummary]:
    """Oldest first: a summary for each job, or for each few neighbours under the newest of their setups."""
    decks = case((made_decks(), Job.decks), else_=0)
    sums = job_sums() | {"decks": func.sum(decks), "seconds_per_deck": rate(col(Job.deck_seconds), decks)}
    with store.session() as session:
        point = func.ntile(TREND_POINTS).over(order_by=col(Job.started_at)).label("point")
        placed = select(col(Job.id), point).where(*scope.conditions(session)).subquery()
        query = select(func.max(Job.started_at), func.max(StoredRun.started_at), *sums.values())
        query = query.select_from(placed).join(Job, placed.c.id == Job.id).outerjoin(StoredRun, OWN_RUN)
        rows = session.connection().execute(query.group_by(placed.c.point).order_by(placed.c.point)).all()
        runs = select(col(StoredRun.started_at), *SETUP_COLUMNS).where(
            col(StoredRun.started_at).in_({row[1] for row in rows})
        )
        setups = {run[0]: Setup.of_columns(run[1:]) for run in session.connection().execute(runs)}
    return [
        SetupSummary(at, setups.get(run_started_at, Setup()), Totals(**dict(zip(sums, figures, strict=True))))
        for at, run_started_at, *figures in rows
    ]


def waiting_ratio(session: Session, jobs: Sequence[str]) -> float | None:
    """`Totals.waiting_ratio` in these jobs. It is how a queue shows on llama.cpp."""
    at_engine = col(Call.ended_at) - col(Call.started_at) - func.coalesce(Call.gateway_queue_seconds, 0)
    explained = col(Call.prompt_seconds) + col(Call.decode_seconds)
    query = select(func.sum(at_engine), func.sum(explained))
    query = query.where(col(Call.job_id).in_(jobs), col(Call.queue_seconds).is_(None), explained > 0)
    whole, worked = session.connection().execute(query).one()
    return max(0.0, whole / worked - 1) if whole and worked else None
