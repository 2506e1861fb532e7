"""A chart with every choice made, ready to be written out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from draftdeck.deck import ChartKind, Span
from draftdeck.render.geometry import Box
from draftdeck.render.style import Para
from draftdeck.render.visuals.charts.data import Data

GAP_SHARE = 0.55
"""The least gap between categories, as a share of one bar's thickness."""


class CrowdedError(Exception):
    """The chart would not be readable in this box."""


class Scale(NamedTuple):
    """A value axis that runs between round numbers."""

    low: float
    high: float
    step: float

    @staticmethod
    def around(low: float, high: float, steps: float = 5) -> "Scale":
        if high - low < 1e-9 * max(1, abs(high)):
            low, high = min(0, low), max(0, high) or float(not low)
        rough = max(high - low, 1e-9) / max(2, steps)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
        return Scale(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step)

    @property
    def decimals(self) -> int:
        return max(0, -math.floor(math.log10(self.step) + 1e-9))

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Plot:
    """`frame` is the chart's place on the slide, and `inner` that of the area between its axes."""

    kind: ChartKind
    data: Data
    frame: Box
    inner: Box
    size: float
    title: Para | None = None
    legend: Box | None = None
    labels: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """The points that show their figure, by series and category, each with the side on which it stands."""
    names_in_labels: bool = False
    scale: Scale | None = None
    shows_scale: bool = False
    is_scale_fixed: bool = False
    """Otherwise its top follows the figures when they are edited."""
    x_scale: Scale | None = None
    x_title: str = ""
    is_slanted: bool = False
    label_every: int = 1
    gap: float = GAP_SHARE


def literal(text: str, size: float, bold: bool = False) -> Para:
    return Para((Span(text),), size, bold=bold)
