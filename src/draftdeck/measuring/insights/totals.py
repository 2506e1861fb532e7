"""Sums over jobs, and the rates that come of dividing them."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

from sqlalchemy import ColumnElement, Double, and_, case, cast, func

from draftdeck.serving.jobs import Job, Render
from draftdeck.serving.jobs.rates import acceptance, tokens_per_step

_LEAST_SHARE_SHOWN = 0.005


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
    drafted_tokens: float | None = None
    accepted_tokens: float | None = None
    draft_steps: float | None = None
    accepted_in_steps: float | None = None
    """The accepted tokens of the jobs that told their steps, which not all do."""
    thinking_share: float | None = None
    """Of the tokens written."""
    queue_seconds: float | None = None
    prompt_seconds: float | None = None
    decode_seconds: float | None = None
    waiting_ratio: float | None = None
    """Where the engine tells no queue time: the time that it leaves unexplained, over the time that it explains."""
    gateway_queue_seconds: float | None = None
    """Without the time for which calls were held."""
    held_seconds: float | None = None

    @property
    def acceptance(self) -> float | None:
        return acceptance(self.accepted_tokens, self.drafted_tokens)

    @property
    def tokens_per_step(self) -> float | None:
        return tokens_per_step(self.accepted_in_steps, self.draft_steps)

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
            "gateway_queue": self.gateway_queue_seconds,
            "queue": self.queue_seconds,
            "waiting": self.waiting_ratio and self.waiting_ratio * (self.decode_seconds + (self.prompt_seconds or 0)),
            "prompt": self.prompt_seconds,
            "thinking": thinking or None,
            "decoding": self.decode_seconds - (thinking or 0),
        }
        whole = sum(seconds or 0 for seconds in parts.values())
        shares = {name: seconds / whole for name, seconds in parts.items() if seconds is not None and whole}
        # Every call passes through the gateway's queue, mostly without waiting.
        return {name: share for name, share in shares.items() if name != "gateway_queue" or share >= _LEAST_SHARE_SHOWN}


def job_sums() -> dict[str, ColumnElement[Any]]:
    """The aggregates over jobs, by the names of the fields of `Totals`."""
    job: Any = Job  # SQLModel types its columns as plain values.
    accepted_tokens, drafted_tokens = _told_sums(job.accepted_tokens, job.drafted_tokens)
    accepted_in_steps, draft_steps = _told_sums(job.accepted_tokens, job.draft_steps)
    open_seconds = job.last_event_at - job.busy_since
    engine_seconds = func.coalesce(job.engine_seconds + open_seconds, job.engine_seconds, open_seconds)
    return {
        "jobs": func.count(),
        "calls": func.coalesce(func.sum(job.calls), 0),
        "completion_tokens": _sum(job.completion_tokens),
        "tokens_per_second": rate(job.completion_tokens, engine_seconds),
        "stream_tokens_per_second": rate(job.decoded_tokens, job.decode_seconds),
        "streams": rate(func.coalesce(job.prompt_seconds, 0) + job.decode_seconds, engine_seconds),
        "drafted_tokens": drafted_tokens,
        "accepted_tokens": accepted_tokens,
        "draft_steps": draft_steps,
        "accepted_in_steps": accepted_in_steps,
        "thinking_share": _sum(job.reasoning_tokens) / func.nullif(_sum(job.completion_tokens), 0, type_=Double),
        "gateway_queue_seconds": _sum(job.gateway_queue_seconds - func.coalesce(job.gateway_held_seconds, 0)),
        "held_seconds": _sum(job.held_seconds),
        "queue_seconds": _sum(job.queue_seconds),
        "prompt_seconds": _sum(job.prompt_seconds),
        "decode_seconds": _sum(job.decode_seconds),
    }


def deck_sums() -> dict[str, ColumnElement[Any]]:
    """The aggregates over the reports of decks, likewise."""
    deck: Any = Render
    return {
        "decks": func.count(),
        "seconds_per_deck": func.avg(deck.work_seconds),
        "squared_seconds_per_deck": func.avg(deck.work_seconds * deck.work_seconds),
        "slides_per_deck": cast(func.avg(deck.slides), Double),
    }


def _sum(column: Any) -> ColumnElement[float]:
    # PostgreSQL would sum whole numbers into a Decimal.
    return cast(func.sum(column), Double)


def rate(amount: Any, base: Any) -> ColumnElement[float]:
    total, total_base = _told_sums(amount, base)
    return total / total_base


def _told_sums(amount: Any, base: Any) -> tuple[ColumnElement[float], ColumnElement[float]]:
    """Both sums, over the rows that told both."""
    told = and_(amount.is_not(None), base > 0)
    return _sum(case((told, amount))), _sum(case((told, base)))
