"""A chart with every choice made, ready to be written out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from draftdeck.deck import Span
from draftdeck.deck.chart_traits import ChartTraits
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Para

HOLE_PERCENT = 50
GAP_SHARE = 0.55
"""The least gap between categories, as a share of one bar's thickness."""


class CrowdedError(Exception):
    """The chart would not be readable in this box."""


@dataclass(frozen=True)
class Series:
    """A column of figures. `is_unit_named` where the name already shows the unit."""

    name: str
    values: tuple[float | None, ...]
    unit: str = ""
    is_unit_named: bool = False
    prefix: str = ""
    suffix: str = ""
    decimals: int = 0
    minus: str = "-"

    @property
    def present(self) -> list[float]:
        return [value for value in self.values if value is not None]

    @property
    def number_format(self) -> str:
        """As Excel writes it. A percent sign is quoted, since the values are as typed and not hundredths."""
        return self.format_with(self.decimals)

    def format_with(self, decimals: int) -> str:
        digits = "#,##0" + ("." + "0" * decimals if decimals else "")
        positive = "".join(
            (f'"{self.prefix}"' if self.prefix else "", digits, f'"{self.suffix}"' if self.suffix else "")
        )
        return positive if self.minus == "-" else f'{positive};"{self.minus}"{positive}'

    def shown(self, value: float) -> str:
        return f"{self.minus if value < 0 else ''}{self.prefix}{abs(value):,.{self.decimals}f}{self.suffix}"


@dataclass(frozen=True)
class Data:
    """`asides` are totals and cells such as `N/A`, for a footnote; `remarks` index the columns that hold words."""

    heading: str
    categories: tuple[str, ...]
    series: tuple[Series, ...]
    asides: tuple[str, ...] = ()
    remarks: tuple[int, ...] = ()
    warnings: tuple[str, ...] = ()
    totals: Series | None = None
    """Of each stack."""
    chosen_series: frozenset[str] | None = None
    chosen_categories: frozenset[str] | None = None
    """The names to highlight. None where the chart highlights nothing of that kind."""


class Tag(NamedTuple):
    """The label of a point. `side` is a DrawingML position, and `number_format` overrides the series' own."""

    side: str
    colour: Colour
    is_bold: bool = False
    shows: tuple[Literal["value", "category", "series"], ...] = ("value",)
    number_format: str = ""


@dataclass(frozen=True)
class Trace:
    """How a series is drawn. With no colour it is unseen, and only lifts other bars or carries labels."""

    series: Series
    form: Literal["bars", "line", "area", "slices", "dots"]
    colour: Colour | None
    points: Mapping[int, Colour] = field(default_factory=dict)
    """The points that have a colour of their own."""
    tags: Mapping[int, Tag] = field(default_factory=dict)
    outline: Colour | None = None
    is_helper: bool = False
    """Whether we added it. It is not in the legend, and as a line it is a hairline."""


class AxisScale(NamedTuple):
    """A value axis that runs between round numbers."""

    low: float
    high: float
    step: float

    @staticmethod
    def around(low: float, high: float, steps: float = 5) -> "AxisScale":
        if high - low < 1e-9 * max(1, abs(high)):
            low, high = min(0, low), max(0, high) or float(not low)
        rough = max(high - low, 1e-9) / max(2, steps)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
        return AxisScale(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step)

    @property
    def decimals(self) -> int:
        return max(0, -math.floor(math.log10(self.step) + 1e-9))

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Plot:
    """`frame` is the chart's place on the slide, and `inner` that of the area between its axes."""

    traits: ChartTraits
    data: Data
    frame: Box
    inner: Box
    size: float
    title: Para | None = None
    legend: Box | None = None
    labels: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """The points that show their figure, by series and category, each with the side on which it stands."""
    names_in_labels: bool = False
    """Whether labels name the slices, points, lines or bars, in place of a legend."""
    scale: AxisScale | None = None
    shows_scale: bool = False
    is_scale_fixed: bool = False
    """Otherwise its top follows the figures when they are edited."""
    x_scale: AxisScale | None = None
    x_title: str = ""
    is_slanted: bool = False
    label_every: int = 1
    gap: float = GAP_SHARE
    line_scale: AxisScale | None = None
    """The second axis of a combo chart, which its last series uses."""
    shows_totals: bool = False


def literal(text: str, size: float, bold: bool = False) -> Para:
    return Para((Span(text),), size, bold=bold)
