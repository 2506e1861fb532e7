"""What the engine's decoding steps took, call by call, and how many calls shared them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import log
from typing import Any

from sqlalchemy import select
from sqlmodel import Session, col

from draftdeck.measuring.insights.loads import LoadMeter
from draftdeck.serving.jobs import Call, Job

LEAST_TOKENS = 200
"""Fewer written tokens tell no step's time."""
_LATEST_JOBS = 200
_LATEST_CALLS = 4000
# Warm-ups are shorter, and a call's first steps are not like its others.
_LEAST_TOKENS_OF_A_CALL = 16
_NEAR_LOAD = 1.15
_WIDEST_GAP = 4.2


@dataclass(frozen=True)
class Decoding:
    """One call after its first token. `load` is the mean number of calls at the engine meanwhile."""

    job: str
    language: str | None
    load: float
    seconds: float
    tokens: int
    accepted_tokens: int | None

    @property
    def steps(self) -> int:
        """Each gives one token beside those accepted, whether it had a draft or not."""
        return max(1, self.tokens - (self.accepted_tokens or 0))


def decodings(session: Session, runs: Collection[str]) -> list[Decoding]:
    """Of the latest calls that these runs of the engine served and timed."""
    jobs = select(col(Job.id)).where(col(Job.engine_run_id).in_(runs)).order_by(col(Job.started_at).desc())
    names = ("job_id", "engine_run_id", "language", "sent_at", "ended_at", "prompt_seconds", "decode_seconds")
    query = select(*(getattr(Call, name) for name in (*names, "decoded_tokens", "accepted_tokens")))
    query = query.where(col(Call.job_id).in_(jobs.limit(_LATEST_JOBS)), col(Call.engine_run_id).in_(runs))
    query = query.where(col(Call.ended_at).is_not(None)).order_by(col(Call.started_at).desc()).limit(_LATEST_CALLS)
    by_run = defaultdict(list)
    for call in session.connection().execute(query):
        by_run[call.engine_run_id].append(call)
    found = []
    for calls in by_run.values():
        meter = LoadMeter((_worked_on_from(call), call.ended_at) for call in calls)
        for call in calls:
            if call.decode_seconds and (call.decoded_tokens or 0) >= _LEAST_TOKENS_OF_A_CALL:
                load = meter.mean(max(_worked_on_from(call), call.ended_at - call.decode_seconds), call.ended_at)
                counts = call.decoded_tokens, call.accepted_tokens
                found.append(Decoding(call.job_id, call.language, load, call.decode_seconds, *counts))
    return found


def _worked_on_from(call: Any) -> float:
    """A call in the engine's own queue slows no other."""
    if call.decode_seconds is None:
        return float(call.sent_at or call.ended_at)
    return float(max(call.sent_at or 0, call.ended_at - call.decode_seconds - (call.prompt_seconds or 0)))


class PlainSteps:
    """The time of a step without drafting, by the number of calls at once."""

    def __init__(self, calls: Iterable[Decoding]) -> None:
        groups = defaultdict(list)
        for call in calls:
            groups[round(call.load)].append(call)
        self._points = sorted(
            (sum(call.load * call.tokens for call in group) / tokens, sum(call.seconds for call in group) / tokens)
            for group in groups.values()
            if (tokens := sum(call.tokens for call in group)) >= LEAST_TOKENS
        )

    def seconds(self, load: float) -> float | None:
        """None unless a load was measured that is near, or one on each side. Between two, it follows a power law."""
        below = next((point for point in reversed(self._points) if point[0] <= load), None)
        above = next((point for point in self._points if point[0] > load), None)
        if below and above and above[0] / below[0] <= _WIDEST_GAP:
            way = log(load / below[0]) / log(above[0] / below[0])
            return float(below[1] * (above[1] / below[1]) ** way)
        near = [point for point in (below, above) if point and abs(log(load / point[0])) <= log(_NEAR_LOAD)]
        return near[0][1] if near else None
