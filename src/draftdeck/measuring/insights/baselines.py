"""The speed per stream without drafting, for a setup's own to stand beside.

A stream is slower when others share the engine, so speeds per stream compare only under a like load.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from draftdeck.measuring.insights.summaries import SetupSummary
from draftdeck.measuring.results.saved import baseline

MIN_TOKENS = 300
"""Fewer written tokens say too little to compare or advise from."""
_LIKE_LOAD = 1.5


@dataclass(frozen=True)
class PlainSpeed:
    """Speed per stream without drafting, as `bench` or `tune` measured it or as recorded jobs had it."""

    stream_tokens_per_second: float
    streams: float | None
    source: Literal["bench", "jobs"]


def is_like_load(streams: float | None, other_streams: float | None) -> bool:
    return _load_gap(streams, other_streams) < _LIKE_LOAD


def plain_speed(current: SetupSummary, recorded: Sequence[SetupSummary]) -> PlainSpeed | None:
    """The model's speed without drafting under the nearest load; a benchmark's wherever that is near enough."""
    model, streams = current.setup.model, current.totals.streams
    measured = baseline(model) if model else None
    found = [
        PlainSpeed(each.stream_tokens_per_second, each.streams, "bench")
        for each in ((measured.single, measured.writer) if measured else ())
        if each and each.stream_tokens_per_second
    ]
    if not any(is_like_load(streams, each.streams) for each in found):
        found += [
            PlainSpeed(each.totals.stream_tokens_per_second, each.totals.streams, "jobs")
            for each in recorded
            if (each.setup.model, each.setup.method) == (model, "none") and each is not current
            if each.totals.stream_tokens_per_second and (each.totals.completion_tokens or 0) >= MIN_TOKENS
        ]
    return min(found, key=lambda each: _load_gap(streams, each.streams), default=None)


def _load_gap(streams: float | None, other_streams: float | None) -> float:
    ratio = max(1, streams or 1) / max(1, other_streams or 1)
    return max(ratio, 1 / ratio)
