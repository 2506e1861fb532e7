"""Which way the steps of a waterfall go, where its bars store only how large they are."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

type Heights = Mapping[int, float]
"""A series, by the index of each category."""

_ROUNDING = 0.015


class Steps(NamedTuple):
    signs: dict[int, int]
    """1 for each category that rises and -1 for each that falls. Totals are not among them."""
    unsure: list[int]
    """The floating bars that do not start where the one before them ends."""


def waterfall_steps(bases: Sequence[Heights], bars: Sequence[Heights]) -> Steps | None:
    """None if the bars on their unseen bases do not follow on from one another, as ranges and schedules do not."""
    spans = {at: _span(at, bases, bars) for at in sorted({at for bar in bars for at, size in bar.items() if size})}
    slack = max((abs(end) for span in spans.values() for end in span), default=0) * _ROUNDING
    signs: dict[int, int] = {}
    unsure: list[int] = []
    level: float | None = None
    for at, (low, high) in spans.items():
        is_grounded = not low or not high
        from_low, from_high = (abs(end - (level or 0)) for end in (low, high))
        is_joined = min(from_low, from_high) <= min(slack, (high - low) / 3)
        if level is None or (is_grounded and not (is_joined and _leads_to_zero(at, spans, slack))):
            level = high or low
        elif is_joined:
            signs[at], level = (1, high) if from_low < from_high else (-1, low)
        else:
            unsure.append(at)
            following = next((spans[later] for later in range(at + 1, at + 4) if later in spans), (high,))
            level = min((low, high), key=lambda end: min(abs(end - other) for other in following))
    return Steps(signs, unsure) if len(signs) > len(unsure) else None


def _span(at: int, bases: Sequence[Heights], bars: Sequence[Heights]) -> tuple[float, float]:
    """Bars stack upwards and downwards from the axis, each on the bases of its own side."""
    ends: list[float] = []
    for side in (1, -1):
        base, size = (sum(max(each.get(at, 0) * side, 0) for each in series) for series in (bases, bars))
        ends += [base * side, (base + size) * side] if size else []
    return min(ends), max(ends)


def _leads_to_zero(at: int, spans: dict[int, tuple[float, float]], slack: float) -> bool:
    """Whether a bar that reaches the axis is a step down to it, and no subtotal: the next goes on from there."""
    (low, high), following = spans[at], spans.get(at + 1)
    return bool(following and min(abs(end - (high or low)) for end in following) > slack and 0 in following)
