"""Places points and ticks for the SVG charts. Every position is a percentage, so a chart fits any width."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil, floor, log10

from draftdeck_dashboard.words import Words

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_TIME_STEPS = (
    *(minutes * _MINUTE for minutes in (1, 2, 5, 10, 15, 30)),
    *(hours * _HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * _DAY for days in (1, 2, 7, 14, 30, 90, 180, 365)),
)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]

    def __call__(self, value: float) -> float:
        """How far along the axis the value lies, in percent."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)


def value_axis(highest: float, label: Callable[[float], str] = "{:,g}".format, steps: int = 4) -> Axis:
    """From zero to a round number, in at most `steps` round steps."""
    least_step = (highest or 1) / steps
    power = 10 ** floor(log10(least_step))
    step = next(factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power >= least_step)
    count = ceil((highest or 1) / step)
    return Axis(0, count * step, [(index * step, label(index * step)) for index in range(count + 1)])


def time_axis(first: float, last: float, t: Words) -> Axis:
    """Ticks fall on round local times."""
    margin = max((last - first) / 25, _MINUTE - (last - first) / 2)
    low, high = first - margin, last + margin
    step = next((step for step in _TIME_STEPS if (high - low) / step <= 4), (high - low) / 4)
    offset = datetime.fromtimestamp(low).astimezone(t.zone).utcoffset()
    shift = offset.total_seconds() if offset else 0
    times = [index * step - shift for index in range(ceil((low + shift) / step), floor((high + shift) / step) + 1)]
    return Axis(low, high, [(at, t.moment(at, "%H:%M" if (at + shift) % _DAY else "%m/%d")) for at in times])


def depth_axis(depths: Sequence[int], t: Words) -> Axis:
    every = ceil(max(1, *depths) / 16)
    ticks = [(depth, str(depth) if depth else t("off")) for depth in range(0, max(depths) + 1, every)]
    return Axis(-0.4, max(depths) + 0.4, ticks)
