"""Jobs summed by engine setting and over time."""

from dataclasses import astuple, dataclass
from itertools import zip_longest

from sqlalchemy import func, select
from sqlmodel import col

from draftdeck.insights.totals import OWN_RUN, SETTING_COLUMNS, Scope, Setting, Totals, total_columns
from draftdeck.jobs import Job, Run, Store

TREND_POINTS = 250
"""For each of four figures, so a page draws 1,000 points at the most."""
_JOBS_FOR_POSITIONS = 500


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
        query = select(latest, *SETTING_COLUMNS, *total_columns(Job)).select_from(Job).outerjoin(Run, OWN_RUN)
        query = query.where(*scope.conditions(session)).group_by(*SETTING_COLUMNS).order_by(latest.desc())
        rows = session.connection().execute(query).all()
    split = 1 + len(SETTING_COLUMNS)
    return [Summary(row[0], Setting(*row[1:split]), Totals(*row[split:])) for row in rows]


def over_time(store: Store, scope: Scope) -> list[Summary]:
    """Oldest first: a summary for each job, or for each few neighbours under the newest of their settings."""
    with store.session() as session:
        point = func.ntile(TREND_POINTS).over(order_by=col(Job.started_at)).label("point")
        placed = select(col(Job.id), point).where(*scope.conditions(session)).subquery()
        query = select(func.max(Job.started_at), func.max(Run.started_at), *total_columns(Job))
        query = query.select_from(placed).join(Job, placed.c.id == Job.id).outerjoin(Run, OWN_RUN)
        rows = session.connection().execute(query.group_by(placed.c.point).order_by(placed.c.point)).all()
        runs = select(col(Run.started_at), *SETTING_COLUMNS).where(col(Run.started_at).in_({row[1] for row in rows}))
        settings = {run[0]: Setting(*run[1:]) for run in session.connection().execute(runs)}
    return [Summary(row[0], settings.get(row[1], Setting()), Totals(*row[2:])) for row in rows]


def by_position(store: Store, scope: Scope, setting: Setting) -> Positions | None:
    """Acceptance by draft position in the latest jobs of a setting, if any of them told it."""
    same = [column.is_not_distinct_from(value) for column, value in zip(SETTING_COLUMNS, astuple(setting), strict=True)]
    with store.session() as session:
        query = (
            select(col(Job.accepted_by_position), col(Job.draft_steps), col(Job.drafted_tokens))
            .join(Run, OWN_RUN)
            .where(*scope.conditions(session), *same)
            .where(col(Job.accepted_by_position).is_not(None), col(Job.draft_steps) > 0)
            .order_by(col(Job.started_at).desc())
        )
        rows = session.connection().execute(query.limit(_JOBS_FOR_POSITIONS)).all()
    if not rows:
        return None
    accepted, steps, drafted = zip(*rows, strict=True)
    return Positions(tuple(map(sum, zip_longest(*accepted, fillvalue=0))), sum(steps), sum(filter(None, drafted)))
