"""How much of the drafts was accepted: by position, by language and by a call's purpose."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from sqlalchemy import func, select
from sqlmodel import Session, col

from draftdeck.serving.jobs import Call, Job
from draftdeck.serving.jobs.rates import acceptance

_MOST_GROUPS = 8


@dataclass(frozen=True)
class Positions:
    """For each draft position, the number of steps at which it was accepted."""

    accepted: tuple[int, ...]
    steps: int
    drafted_tokens: int

    @property
    def shares(self) -> list[float]:
        return [count / self.steps for count in self.accepted]


@dataclass(frozen=True)
class AcceptanceGroup:
    """The drafts of one language or purpose. `name` is None for the calls that told none."""

    name: str | None
    drafted_tokens: int
    accepted_tokens: int

    @property
    def acceptance(self) -> float | None:
        return acceptance(self.accepted_tokens, self.drafted_tokens)


@dataclass(frozen=True)
class Breakdown:
    """In each list, the group with the most drafted tokens comes first."""

    languages: list[AcceptanceGroup]
    purposes: list[AcceptanceGroup]


def by_position(session: Session, jobs: Sequence[str]) -> Positions | None:
    """None unless one of these jobs told it."""
    query = select(col(Job.accepted_by_position), col(Job.draft_steps), col(Job.drafted_tokens))
    told = session.connection().execute(query.where(col(Job.id).in_(jobs)))
    rows = [row for row in told if row.accepted_by_position and row.draft_steps]
    if not rows:
        return None
    accepted, steps, drafted = zip(*rows, strict=True)
    return Positions(tuple(map(sum, zip_longest(*accepted, fillvalue=0))), sum(steps), sum(filter(None, drafted)))


def breakdown(session: Session, jobs: Sequence[str]) -> Breakdown:
    """Where an engine counts drafts only for a whole job, they go to its main language, and to its purpose if one."""
    labels = (col(Call.language), col(Call.purpose))
    call_told = (col(Call.job_id).in_(jobs), col(Call.drafted_tokens) > 0, col(Call.accepted_tokens).is_not(None))
    calls = select(*labels, func.sum(Call.drafted_tokens), func.sum(Call.accepted_tokens)).where(*call_told)
    rows: list[tuple[Any, ...]] = [tuple(row) for row in session.connection().execute(calls.group_by(*labels))]

    job_told = (col(Job.id).in_(jobs), col(Job.drafted_tokens) > 0, col(Job.accepted_tokens).is_not(None))
    whole_jobs = select(col(Job.language), col(Job.purposes), col(Job.drafted_tokens), col(Job.accepted_tokens))
    whole_jobs = whole_jobs.where(*job_told, col(Job.id).not_in(select(col(Call.job_id)).where(*call_told)))
    for language, purposes, *counts in session.connection().execute(whole_jobs):
        rows.append((language, purposes[0] if purposes and len(purposes) == 1 else None, *counts))
    return Breakdown(
        languages=_groups((language, drafted, accepted) for language, _, drafted, accepted in rows),
        purposes=_groups((purpose, drafted, accepted) for _, purpose, drafted, accepted in rows),
    )


def _groups(counts: Iterable[tuple[str | None, int, int]]) -> list[AcceptanceGroup]:
    drafted: dict[str | None, int] = defaultdict(int)
    accepted: dict[str | None, int] = defaultdict(int)
    for name, drafted_tokens, accepted_tokens in counts:
        drafted[name] += int(drafted_tokens)
        accepted[name] += int(accepted_tokens)
    if not any(drafted):
        return []
    names = sorted(drafted, key=lambda name: (name is None, -drafted[name]))
    return [AcceptanceGroup(name, drafted[name], accepted[name]) for name in names[:_MOST_GROUPS]]
