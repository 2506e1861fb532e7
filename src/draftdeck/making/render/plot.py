"""A chart with every choice made, ready to be written out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from draftdeck.deck import Span
from draftdeck.deck.chart_traits import ChartTraits, Drawing
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Para

HOLE_PERCENT = 50
GAP_SHARE = 0.55
"""The least gap between categories, as a share of one bar's thickness."""

type Stroke = Literal["plain", "dashed", "bracket", "trend"]
"""With a `trend`, only the series' trend line is seen, which runs on to the plot's edges."""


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
    plus: str = ""
    fewer_decimals: Mapping[int, int] = field(default_factory=dict)
    """By category, the figures that were typed with fewer than the rest. Zeros would claim more than is known."""
    is_computed: bool = False
    """Whether we added it to the workbook."""
    formulas: Mapping[int, str] = field(default_factory=dict)
    name_formula: str = ""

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
        if self.plus:
            return f'"{self.plus}"{positive};"{self.minus}"{positive};{positive}'
        return positive if self.minus == "-" else f'{positive};"{self.minus}"{positive}'

    def shown(self, value: float, category: int = -1) -> str:
        sign = self.minus if value < 0 else self.plus if value else ""
        return f"{sign}{self.prefix}{abs(value):,.{self.fewer_decimals.get(category, self.decimals)}f}{self.suffix}"


@dataclass(frozen=True)
class Callout:
    """An annotation that suits its chart. A `gap` is a difference between two series."""

    kind: Literal["target", "event", "sum", "difference", "gap"]
    label: str
    about: tuple[str, ...]
    """The names of the series that it measures."""
    start: int = 0
    end: int = 0
    figure: Series | None = None
    """Its one value, with the format for it."""
    typed: Series | None = None
    """The column of the table, where a target was typed as one."""

    @property
    def text(self) -> str:
        return f"{self.label} {self.figure.shown(self.figure.present[0]) if self.figure else ''}".strip()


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
    warned: frozenset[str] = frozenset()
    """Those of the highlighted names that take the warning colour."""
    callouts: tuple[Callout, ...] = ()
    colour_order: tuple[str, ...] = ()
    """Names in the order in which the deck gives them its accents."""
    is_unit_said: bool = False
    """Whether a caption over the chart has the unit of its series."""

    def only(self, series: Sequence[Series]) -> "Data":
        """With these series, and the callouts that are about them."""
        names = {one.name for one in series}
        callouts = tuple(callout for callout in self.callouts if names.issuperset(callout.about))
        return replace(self, series=tuple(series), callouts=callouts)


class Tag(NamedTuple):
    """The label of a point. `side` is a DrawingML position, and `number_format` overrides the series' own."""

    side: str
    colour: Colour
    is_bold: bool = False
    shows: tuple[Literal["value", "category", "series"], ...] = ("value",)
    number_format: str = ""
    shift: tuple[float, float] = (0, 0)
    """How far it is moved from that side, in points."""
    is_stacked: bool = False
    backing: Colour | None = None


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
    """Whether it only serves the others. It is not in the legend, and as a line it is thin and has no markers."""
    stroke: Stroke = "plain"
    faded: frozenset[int] = frozenset()
    """The bars that are paler than the rest."""
    drops: Series | None = None
    """The lengths of the error bars that hang from its points."""
    is_on_second_axis: bool = False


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
    """Whether labels name the slices, points, lines or parts, in place of a legend."""
    scale: AxisScale | None = None
    shows_scale: bool = False
    shows_axis: bool = False
    """Whether a plot that has its figures at its points has a scale too, without grid lines."""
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
    shifts: Mapping[tuple[int, int], tuple[float, float]] = field(default_factory=dict)
    """The labels that stand beside their stack, and how far from their place."""
    has_unlabelled_parts: bool = False
    bracket: Box | None = None
    """Beside lying bars."""
    is_target_stacked: bool = False
    """Whether the label of its target has the name over the figure."""
    end_x: float = 0
    """Where the labels to the right of the plot start; 0 if at its last points."""

    @property
    def slot(self) -> float:
        """The room of one category along its axis."""
        return (self.inner.height if self.traits.is_lying else self.inner.width) / len(self.data.categories)

    @property
    def runs_edge_to_edge(self) -> bool:
        """As an area does. So do lines with labels at their ends, through which grid lines would otherwise run."""
        if self.traits.drawing is Drawing.LINES:
            return self.shows_scale and (self.names_in_labels or bool(self.targets()))
        return self.traits.drawing is Drawing.AREAS

    def x_of(self, category: int) -> float:
        if self.runs_edge_to_edge:
            return self.inner.x + self.inner.width * category / max(1, len(self.data.categories) - 1)
        return self.inner.x + (category + 0.5) * self.slot

    def y_of(self, value: float, is_on_line_scale: bool = False) -> float:
        scale = self.line_scale if is_on_line_scale else self.scale
        assert scale
        return self.inner.bottom - scale.share(value) * self.inner.height

    def is_on_line_scale(self, callout: Callout) -> bool:
        return self.traits.drawing is Drawing.BARS_AND_LINE and callout.about == (self.data.series[-1].name,)

    def targets(self, on_line_scale: bool = False) -> list[float]:
        alike = (one for one in self.data.callouts if self.is_on_line_scale(one) == on_line_scale)
        return [one.figure.present[0] for one in alike if one.kind == "target" and one.figure]


def literal(text: str, size: float, bold: bool = False) -> Para:
    return Para((Span(text),), size, bold=bold)
