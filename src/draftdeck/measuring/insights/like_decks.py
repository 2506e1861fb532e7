"""Compares setups on the user's own work, by pairing each deck with one that is like it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import dist, log, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from sqlalchemy import null, select
from sqlmodel import Session, col

from draftdeck.measuring.insights.comparison import Basis, Comparison
from draftdeck.measuring.insights.loads import LoadMeter
from draftdeck.measuring.insights.scope import Scope
from draftdeck.measuring.insights.setups import SETUP_COLUMNS, Setup
from draftdeck.measuring.results.judge import USUAL_SPREAD, Race
from draftdeck.serving.jobs import Job, Render, Status, Store, StoredRun

_LATEST_WORKS = 60
_MOST_RIVALS = 10
_LIKE_SIZE = log(1.3)
_MOST_SHARE_BEFORE_RUN = 0.1


class _Work(NamedTuple):
    """A deck, or a job that reported none and so has no slides."""

    run: str
    ended_at: float
    seconds: float
    writer: str | None
    language: str | None
    slides: int | None
    prompt_tokens: int | None
    completion_tokens: int | None


class _Sized(NamedTuple):
    seconds: float
    kind: tuple[str | None, str | None]
    """Its writer and language."""
    size: tuple[float, ...]
    """Its slides, the tokens read and written, and the number of works that shared the engine."""
    place: tuple[float, ...]
    """The logarithms of `size`, in which a distance is a ratio."""


def on_own_work(store: Store, since: float, setup: Setup) -> list[Comparison]:
    """Against each other setup of its model that has done like work, the most recently used first."""
    with store.session() as session:
        decks, jobs = _works(session, Scope(since, benchmarks=False))
        query = select(col(StoredRun.id), col(StoredRun.started_at), *SETUP_COLUMNS).where(
            col(StoredRun.model) == setup.model
        )
        rows = session.connection().execute(query.where(col(StoredRun.id).in_({work.run for work in decks + jobs})))
        runs = {name: (started_at, Setup.of_columns(columns)) for name, started_at, *columns in rows}
    load = LoadMeter((work.ended_at - work.seconds, work.ended_at) for work in decks + jobs)
    found: dict[Setup, Comparison] = {}
    for works in (decks, jobs):
        latest = _by_setup(works, runs, load)
        own = latest.pop(setup, [])
        rivals = [each for each in latest if not setup.drafts_like(each) or setup.differences(each)]
        for rival in rivals[:_MOST_RIVALS]:
            if rival not in found and (pairs := _pairs(own, latest[rival])):
                basis: Basis = "decks" if works is decks else "jobs"
                found[rival] = Comparison.of(setup, rival, _race(pairs), basis)
    return list(found.values())


def _works(session: Session, scope: Scope) -> tuple[list[_Work], list[_Work]]:
    """The decks and the unreported jobs, newest first. A workflow that renders by other means has only the latter."""
    decks = select(
        *map(col, (Render.engine_run_id, Render.ended_at, Render.work_seconds, Render.writer, Job.language)),
        *map(col, (Render.slides, Render.prompt_tokens, Render.completion_tokens)),
    ).join(Job, col(Render.job_id) == Job.id)
    decks = decks.where(*scope.deck_conditions(session), col(Render.held_seconds).is_(None)).order_by(
        col(Render.id).desc()
    )
    seconds = col(Job.last_event_at) - col(Job.started_at)
    jobs = select(
        *(col(Job.engine_run_id), col(Job.last_event_at), seconds, col(Job.writer), col(Job.language)),
        *(null(), col(Job.prompt_tokens), col(Job.completion_tokens)),
    ).where(*scope.conditions(session), col(Job.kind).is_(None), col(Job.status) == Status.DONE)
    jobs = jobs.where(
        col(Job.idle_seconds) + Job.failed_calls + Job.cancelled_calls == 0, col(Job.held_seconds).is_(None)
    )
    return (
        list(map(_Work._make, session.connection().execute(decks))),
        list(map(_Work._make, session.connection().execute(jobs.order_by(col(Job.started_at).desc())))),
    )


def _by_setup(
    works: Iterable[_Work], runs: dict[str, tuple[float, Setup]], load: LoadMeter
) -> dict[Setup, list[_Sized]]:
    latest: dict[Setup, list[_Sized]] = defaultdict(list)
    for work in works:
        if work.run not in runs or work.seconds <= 0 or not work.completion_tokens:
            continue
        started_at, setup = runs[work.run]
        # Such a deck was held during a restart, or begun under another setup.
        is_older_than_run = started_at - (work.ended_at - work.seconds) > _MOST_SHARE_BEFORE_RUN * work.seconds
        if not is_older_than_run and len(latest[setup]) < _LATEST_WORKS:
            sharing = load.mean(work.ended_at - work.seconds, work.ended_at)
            size = (work.slides or 1, work.prompt_tokens or 1, work.completion_tokens, sharing)
            latest[setup].append(_Sized(work.seconds, (work.writer, work.language), size, tuple(map(log, size))))
    return latest


def _pairs(ours: Sequence[_Sized], theirs: Sequence[_Sized]) -> list[tuple[_Sized, _Sized]]:
    """The nearest in size are paired first, and no work is used twice."""
    candidates = sorted(
        (distance, one, other)
        for one, own in enumerate(ours)
        for other, rival in enumerate(theirs)
        if own.kind == rival.kind and (distance := dist(own.place, rival.place)) <= _LIKE_SIZE
    )
    partners: dict[int, int] = {}
    taken = set()
    for _, one, other in candidates:
        if one not in partners and other not in taken:
            partners[one] = other
            taken.add(other)
    return [(ours[one], theirs[other]) for one, other in partners.items()]


def _race(pairs: Sequence[tuple[_Sized, _Sized]]) -> Race:
    sides = list(zip(*pairs, strict=True))
    seconds, rival_seconds = (fmean(work.seconds for work in side) for side in sides)
    our_size, their_size = (map(sum, zip(*(work.size for work in side), strict=True)) for side in sides)
    return Race(
        seconds=seconds,
        rival_seconds=rival_seconds,
        decks=len(pairs),
        rival_decks=len(pairs),
        spread=max(USUAL_SPREAD, _spread(pairs, seconds, rival_seconds)),
        size_ratios=tuple(own / rival for own, rival in zip(our_size, their_size, strict=True)),
    )


def _spread(pairs: Sequence[tuple[_Sized, _Sized]], seconds: float, rival_seconds: float) -> float:
    """Users do not repeat a deck, so its spread is told from how far the pairs disagree."""
    if len(pairs) < 2:
        return 0
    disagreement = stdev(rival.seconds / rival_seconds - own.seconds / seconds for own, rival in pairs)
    # Widened much as by Student's t: a few pairs say little of their own spread.
    return disagreement / sqrt(2) * (1 + 2 / (len(pairs) - 1) ** 2)
