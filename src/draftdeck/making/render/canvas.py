"""What is drawn on a slide, recorded as plain values so that measuring a slide writes no XML."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from draftdeck.limits.pictures import CheckedImage
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.icons import CREDIT, GRID, STROKE
from draftdeck.making.render.style import Para, Style

type Anchor = Literal["top", "middle", "bottom"]
type Insets = tuple[float, float, float, float]
"""Left, top, right and bottom."""
type Point = tuple[float, float]


@dataclass(frozen=True)
class Shape:
    """A preset shape with its text; a text box if it has neither fill nor outline."""

    box: Box
    paras: Sequence[Para] = ()
    fill: Colour | None = None
    outline: Colour | None = None
    outline_width: float = 1
    geometry: str = "rect"
    """A DrawingML preset: `rect`, `roundRect`, `ellipse`, `chevron`, `homePlate`."""
    adjust: Mapping[str, int] = field(default_factory=dict)
    """The preset's handles, such as `{"adj": 8000}`."""
    anchor: Anchor = "top"
    insets: Insets = (0, 0, 0, 0)
    wrap: bool = True
    name: str = ""
    body: bool = False
    """Whether it is the slide's own text, which belongs in a placeholder."""
    alt: str = ""
    joint: int | None = None
    """The number by which the connectors that are drawn after it name it."""
    clearance: float = 0
    """How far from it a connector that goes round it must keep."""
    icon: str = ""
    """The icon whose outline it has, in place of a preset."""


def icon_in(box: Box, share: float, name: str, colour: Colour) -> Shape:
    """In the middle of a box, and this share of its height."""
    side = share * box.height
    place = Box(box.x + (box.width - side) / 2, box.y + (box.height - side) / 2, side, side)
    return Shape(place, outline=colour, outline_width=side * STROKE / GRID, name=f"Icon {name} ({CREDIT})", icon=name)


@dataclass(frozen=True)
class Line:
    """A straight line that is joined to nothing."""

    x1: float
    y1: float
    x2: float
    y2: float
    colour: Colour
    width: float = 1
    arrow: bool = False
    is_dashed: bool = False


@dataclass(frozen=True)
class Connector:
    """A line from the middle of one shape's side to that of another's, in up to five level or upright legs."""

    points: Sequence[Point]
    source: int
    target: int
    """Both are a shape's `joint`."""
    colour: Colour
    width: float = 1
    arrow: bool = False


@dataclass(frozen=True)
class ChartFrame:
    """A native chart. `xml` is the whole `c:chartSpace`, whose `c:externalData` names the workbook as `rId1`."""

    box: Box
    xml: bytes
    workbook: bytes
    alt: str
    overlay: bytes = b""
    """The shapes within it, which it names as `rId2`."""


@dataclass(frozen=True)
class Cell:
    """A table cell, with a rule below it."""

    para: Para
    insets: Insets
    rule: Colour
    fill: Colour | None = None
    span: int = 1
    """How many columns it covers; 0 if the cell before it covers it."""
    left_rule: Colour | None = None


@dataclass(frozen=True)
class TableFrame:
    """A native table."""

    box: Box
    widths: Sequence[float]
    heights: Sequence[float]
    rows: Sequence[Sequence[Cell]]
    has_header: bool


@dataclass(frozen=True)
class PlacedImage:
    """An image that fills its box. What it has in excess is cut evenly from two sides."""

    box: Box
    image: CheckedImage
    alt: str


@dataclass(frozen=True)
class ShapeGroup:
    """Shapes that move together."""

    name: str
    members: Sequence["Drawn"]


type Drawn = Shape | Line | Connector | ChartFrame | TableFrame | PlacedImage | ShapeGroup


@dataclass
class Canvas:
    """One slide's drawing, back to front."""

    style: Style
    drawn: list[Drawn] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, *drawn: Drawn) -> None:
        self.drawn.extend(drawn)

    def warn(self, message: str) -> None:
        """Tells the user; the slide's number is put in front."""
        self.warnings.append(message)

    @contextmanager
    def group(self, name: str) -> Iterator[None]:
        """Groups what is added inside. A chart stays outside groups, so that it can take the placeholder."""
        start = len(self.drawn)
        yield
        if len(self.drawn) > start + 1:
            self.drawn[start:] = [ShapeGroup(name, self.drawn[start:])]
