"""Jobs summed by engine setting and over time."""

from dataclasses import astuple, dataclass
from itertools import zip_longest
from typing import Any

from sqlalchemy import func, select
from sqlmodel import Session, col

from draftdeck.insights.totals import OWN_RUN, SETTING_COLUMNS, Scope, Setting, Totals, total_columns
from draftdeck.jobs import Call, Job, Run, Store

TREND_POINTS = 250
"""For each of four figures, so a page draws 1,000 points at the most."""
_SAMPLED_JOBS = 200


@dataclass(frozen=True)
class Summary:
    """The totals of some jobs that one setting served, the latest of which began at `at`."""

    at: float
    setting: Setting
    totals: Totals


@dataclass(frozen=True)
class Positions:
    """For each draft position, the number of steps at which it was accepted."""

    accepted: tuple[int, ...]
    steps: int
    drafted_tokens: int

    @property
    def shares(self) -> list[float]:
        return [count / self.steps for count in self.accepted]


def by_setting(store: Store, scope: Scope) -> list[Summary]:
    """One summary for each setting, the most recently used first."""
    latest = func.max(Job.started_at)
    with store.session() as session:
        query = select(latest, *SETTING_COLUMNS, *total_columns()).select_from(Job).outerjoin(Run, OWN_RUN)
        query = query.where(*scope.conditions(session)).group_by(*SETTING_COLUMNS).order_by(latest.desc())
        rows = session.connection().execute(query).all()
    split = 1 + len(SETTING_COLUMNS)
    return [Summary(row[0], Setting(*row[1:split]), Totals(*row[split:])) for row in rows]


def over_time(store: Store, scope: Scope) -> list[Summary]:
    """Oldest first: a summary for each job, or for each few neighbours under the newest of their settings."""
    with store.session() as session:
        point = func.ntile(TREND_POINTS).over(order_by=col(Job.started_at)).label("point")
        placed = select(col(Job.id), point).where(*scope.conditions(session)).subquery()
        query = select(func.max(Job.started_at), func.max(Run.started_at), *total_columns())
        query = query.select_from(placed).join(Job, placed.c.id == Job.id).outerjoin(Run, OWN_RUN)
        rows = session.connection().execute(query.group_by(placed.c.point).order_by(placed.c.point)).all()
        runs = select(col(Run.started_at), *SETTING_COLUMNS).where(col(Run.started_at).in_({row[1] for row in rows}))
        settings = {run[0]: Setting(*run[1:]) for run in session.connection().execute(runs)}
    return [Summary(row[0], settings.get(row[1], Setting()), Totals(*row[2:])) for row in rows]


def by_position(store: Store, scope: Scope, setting: Setting) -> Positions | None:
    """Acceptance by draft position in the latest jobs of a setting, if any of them told it."""
    with store.session() as session:
        told = _latest_jobs(session, scope, setting, Job.accepted_by_position, Job.draft_steps, Job.drafted_tokens)
        rows = [row for row in session.connection().execute(told) if row.accepted_by_position and row.draft_steps]
    if not rows:
        return None
    accepted, steps, drafted = zip(*rows, strict=True)
    return Positions(tuple(map(sum, zip_longest(*accepted, fillvalue=0))), sum(steps), sum(filter(None, drafted)))


def waiting_ratio(store: Store, scope: Scope, setting: Setting) -> float | None:
    """`Totals.waiting_ratio` in the latest jobs of a setting. It is how a queue shows on llama.cpp."""
    explained = col(Call.prompt_seconds) + col(Call.decode_seconds)
    with store.session() as session:
        query = select(func.sum(col(Call.ended_at) - col(Call.started_at)), func.sum(explained)).where(
            col(Call.job_id).in_(_latest_jobs(session, scope, setting, Job.id)),
            col(Call.queue_seconds).is_(None),
            explained > 0,
        )
        whole, worked = session.connection().execute(query).one()
    return max(0.0, whole / worked - 1) if whole and worked else None


def _latest_jobs(session: Session, scope: Scope, setting: Setting, *columns: Any) -> Any:
    same = [column.is_not_distinct_from(value) for column, value in zip(SETTING_COLUMNS, astuple(setting), strict=True)]
    query = select(*columns).select_from(Job).join(Run, OWN_RUN).where(*scope.conditions(session), *same)
    return query.order_by(col(Job.started_at).desc()).limit(_SAMPLED_JOBS)
