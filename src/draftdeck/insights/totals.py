"""Sums over jobs, and the rates that come of dividing them."""

from dataclasses import dataclass, fields
from math import sqrt
from typing import Any

from sqlalchemy import ColumnElement, Double, and_, case, cast, func, or_
from sqlmodel import Session, col, select

from draftdeck.jobs import Job, Run, Status

MAX_JOBS = 5_000
"""A summary covers at most this many of the latest jobs, so that its cost does not grow with the store."""
_BENCHMARK_DECKS = ("bench-writer", "tune-writer")
# These are unlike anybody's decks, or slow on purpose.
_PROBES = ("bench-warm-up", "tune-warm-up", "bench-one-call", "bench-prompt")


@dataclass(frozen=True)
class Setting:
    """What an engine ran with. Runs that share a setting are counted together."""

    engine: str | None = None
    version: str | None = None
    model: str | None = None
    method: str | None = None
    drafter: str | None = None
    depth: int | None = None
    confidence: float | None = None

    @classmethod
    def of(cls, run: object) -> "Setting":
        """The setting of a stored or a running engine."""
        return cls(*(getattr(run, field.name, None) for field in fields(cls)))


SETTING_COLUMNS = tuple(getattr(Run, field.name) for field in fields(Setting))
OWN_RUN = col(Job.engine_run_id) == Run.id


@dataclass(frozen=True)
class Scope:
    """Which jobs a summary covers, of those that have ended and got some answer from the engine."""

    since: float = 0
    benchmarks: bool = True
    """Whether the decks of `bench` and `tune` count."""

    def conditions(self, session: Session) -> list[Any]:
        left_out = _PROBES if self.benchmarks else _PROBES + _BENCHMARK_DECKS
        latest = select(Job.started_at).order_by(col(Job.started_at).desc())
        oldest = session.exec(latest.offset(MAX_JOBS - 1).limit(1)).first() or 0
        return [
            Job.started_at >= max(oldest, self.since),
            Job.status != Status.RUNNING,
            Job.calls > Job.failed_calls,
            ~_is_labelled(Job.id, *left_out),
        ]


@dataclass(frozen=True)
class Totals:
    """Each rate divides sums over just the jobs that told both of its parts, and is None if none did."""

    jobs: int = 0
    calls: int = 0
    decks: int = 0
    completion_tokens: float | None = None
    seconds_per_deck: float | None = None
    squared_seconds_per_deck: float | None = None
    slides_per_deck: float | None = None
    tokens_per_second: float | None = None
    """All of a job's calls together, prompts and queueing included."""
    stream_tokens_per_second: float | None = None
    """One call, while it decodes."""
    streams: float | None = None
    """How many of a job's calls the engine worked on at once."""
    acceptance: float | None = None
    tokens_per_step: float | None = None
    thinking_share: float | None = None
    """Of the tokens written."""
    queue_seconds: float | None = None
    prompt_seconds: float | None = None
    decode_seconds: float | None = None
    waiting_ratio: float | None = None
    """Where the engine tells no queue time: the time that it leaves unexplained, over the time that it explains."""

    @property
    def deck_deviation(self) -> float | None:
        """The sample standard deviation of the seconds per deck."""
        if self.decks < 2 or self.seconds_per_deck is None or self.squared_seconds_per_deck is None:
            return None
        return sqrt(max(0, self.squared_seconds_per_deck - self.seconds_per_deck**2) * self.decks / (self.decks - 1))

    @property
    def time_shares(self) -> dict[str, float]:
        """How the calls' time divides between its phases; unknown parts are absent."""
        if self.decode_seconds is None:
            return {}
        thinking = self.thinking_share and self.decode_seconds * min(1, self.thinking_share)
        parts = {
            "queue": self.queue_seconds,
            "waiting": self.waiting_ratio and self.waiting_ratio * (self.decode_seconds + (self.prompt_seconds or 0)),
            "prompt": self.prompt_seconds,
            "thinking": thinking or None,
            "decoding": self.decode_seconds - (thinking or 0),
        }
        whole = sum(seconds or 0 for seconds in parts.values())
        return {name: seconds / whole for name, seconds in parts.items() if seconds is not None and whole}


def total_columns() -> list[ColumnElement[Any]]:
    """The aggregates that make a `Totals`, in its order, up to `decode_seconds`."""
    job: Any = Job  # SQLModel types its columns as plain values.
    # The first release's `revise` does not report its kind.
    is_deck = and_(job.decks > 0, ~_is_labelled(job.id, "revise"))
    deck_seconds = case((is_deck, job.deck_seconds / job.decks))
    return [
        func.count(),
        func.coalesce(func.sum(job.calls), 0),
        func.count(deck_seconds),
        _sum(job.completion_tokens),
        func.avg(deck_seconds),
        func.avg(deck_seconds * deck_seconds),
        cast(func.avg(case((is_deck, job.slides))), Double),
        _rate(job.completion_tokens, job.engine_seconds),
        _rate(job.decoded_tokens, job.decode_seconds),
        _rate(func.coalesce(job.prompt_seconds, 0) + job.decode_seconds, job.engine_seconds),
        _rate(job.accepted_tokens, job.drafted_tokens),
        1 + _rate(job.accepted_tokens, job.draft_steps),
        _sum(job.reasoning_tokens) / func.nullif(_sum(job.completion_tokens), 0, type_=Double),
        _sum(job.queue_seconds),
        _sum(job.prompt_seconds),
        _sum(job.decode_seconds),
    ]


def _is_labelled(name: Any, *labels: str) -> ColumnElement[bool]:
    """Whether `new_job_id` made the name from one of these labels, rather than from a user's "Tune up"."""
    return or_(*(name.like(f"{label}-____-______-____") for label in labels))


def _sum(column: Any) -> ColumnElement[float]:
    # PostgreSQL would sum whole numbers into a Decimal.
    return cast(func.sum(column), Double)


def _rate(amount: Any, base: Any) -> ColumnElement[float]:
    told = and_(amount.is_not(None), base > 0)
    return _sum(case((told, amount))) / _sum(case((told, base)))
