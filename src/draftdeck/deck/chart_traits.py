"""The kinds of chart, and the one table of what the renderer, the writers and the front ends know of each."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from draftdeck.messages import Notice

ChartKind = Literal[
    "column", "bar", "line", "area", "pie", "doughnut", "stacked-column", "stacked-bar", "scatter", "waterfall", "combo"
]

FIRST_HELPER_INDEX = 9000
"""In a saved chart, the series that we compute from its figures have a `c:idx` from here on. They are not data."""


class Drawing(Enum):
    """What the figures become. The renderer matches on it exhaustively, so mypy names each place that lacks one."""

    BARS = auto()
    LINES = auto()
    AREAS = auto()
    SLICES = auto()
    DOTS = auto()
    WATERFALL = auto()
    BARS_AND_LINE = auto()


@dataclass(frozen=True)
class ChartTraits:
    kind: ChartKind
    drawing: Drawing
    label: str
    """What people see in a list of forms."""
    purpose: str
    """What a model should choose it for, where its name does not say."""
    hint: str
    """How a model should lay out its table."""
    other_names: tuple[str, ...] = ()
    """In lower case, with hyphens, and without words such as "chart" or グラフ."""
    is_lying: bool = False
    """Its bars are horizontal."""
    is_stacked: bool = False
    """Its series are parts that stand on one another, and so have a total."""
    has_hole: bool = False

    @property
    def is_clustered(self) -> bool:
        """Each figure is a bar of its own, from zero."""
        return self.drawing is Drawing.BARS and not self.is_stacked

    @property
    def needs_every_row(self) -> bool:
        """Its rows make up a whole, so with one missing it would mislead."""
        return self.drawing in (Drawing.SLICES, Drawing.WATERFALL)


_IN_TIME_ORDER = "The categories are periods, in time order"
_SERIES_ARE_PARTS = "Each series is a part, in the same unit"
_FEW_PARTS = "Use one series of at most six parts"
_TABLE = (
    ChartTraits(
        "column", Drawing.BARS, Notice("Column chart"), "comparison", "Use one to three series",
        ("vertical-bar", "clustered-column", "column-clustered", "縦棒", "棒"),
    ),
    ChartTraits(
        "bar", Drawing.BARS, Notice("Bar chart"), "comparison", "Use one or two series, largest category first",
        ("horizontal-bar", "bar-horizontal", "hbar", "barh", "bar-clustered", "横棒"), is_lying=True,
    ),
    ChartTraits("line", Drawing.LINES, Notice("Line chart"), "trend", _IN_TIME_ORDER, ("折れ線",)),
    ChartTraits("area", Drawing.AREAS, Notice("Area chart"), "trend", _IN_TIME_ORDER, ("面",)),
    ChartTraits(
        "stacked-column", Drawing.BARS, Notice("Stacked columns"), "parts of a whole", _SERIES_ARE_PARTS,
        ("stacked", "column-stacked", "積み上げ"), is_stacked=True,
    ),
    ChartTraits(
        "stacked-bar", Drawing.BARS, Notice("Stacked bars"), "parts of a whole", _SERIES_ARE_PARTS,
        ("bar-stacked",), is_lying=True, is_stacked=True,
    ),
    ChartTraits("pie", Drawing.SLICES, Notice("Pie chart"), "parts of a whole", _FEW_PARTS, ("円",)),
    ChartTraits(
        "doughnut", Drawing.SLICES, Notice("Doughnut chart"), "parts of a whole", _FEW_PARTS,
        ("donut", "ring", "ドーナツ"), has_hole=True,
    ),
    ChartTraits(
        "waterfall", Drawing.WATERFALL, Notice("Waterfall"), "from one total to another",
        "Use one series: the first row is the opening total, the last is the closing total, "
        "and those between are changes with their sign",
        ("bridge", "ウォーターフォール", "滝"),
    ),
    ChartTraits(
        "combo", Drawing.BARS_AND_LINE, Notice("Columns and a line"), "amounts with a rate",
        "The last series is drawn as a line, on an axis of its own",
        ("combination", "column-line", "bar-line", "dual-axis", "複合", "組み合わせ"),
    ),
    ChartTraits(
        "scatter", Drawing.DOTS, Notice("Scatter chart"), "", 'The columns are "name | x | y"', ("xy", "散布図"),
    ),
)  # fmt: skip
CHART_TRAITS: dict[str, ChartTraits] = {traits.kind: traits for traits in _TABLE}


def kinds_by_purpose() -> str:
    """For a prompt: `column or bar (comparison), line or area (trend), …`."""
    groups = _kinds_that_share("purpose")
    return ", ".join(f"{kinds} ({purpose})" if purpose else kinds for purpose, kinds in groups.items())


def hints_by_kind() -> str:
    """For a prompt that leaves the choice of the kind to its model."""
    return " ".join(f"{kinds}: {hint}." for hint, kinds in _kinds_that_share("hint").items())


def _kinds_that_share(trait: Literal["purpose", "hint"]) -> dict[str, str]:
    groups: dict[str, list[str]] = {}
    for traits in _TABLE:
        groups.setdefault(getattr(traits, trait), []).append(traits.kind)
    return {text: f"{', '.join(rest)} or {last}" if rest else last for text, (*rest, last) in groups.items()}
