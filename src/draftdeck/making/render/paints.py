"""What a template paints behind the text: colours, gradients and pictures, each within an outline."""

from dataclasses import dataclass, field

from draftdeck.making.render.colours import WHITE, Rgb
from draftdeck.making.render.geometry import Box

type Polygon = tuple[complex, ...]
"""Corners within the unit square, as `x + y * 1j`."""

SQUARE: Polygon = (0, 1, 1 + 1j, 1j)


@dataclass(frozen=True)
class ShapeTransform:
    """Where a shape's unit square lies on the slide, after any turning and flipping. Points are `x + y * 1j`."""

    origin: complex
    across: complex
    down: complex

    @staticmethod
    def of(box: Box) -> "ShapeTransform":
        return ShapeTransform(complex(box.x, box.y), box.width, box.height * 1j)

    def at(self, point: complex) -> complex:
        return self.origin + point.real * self.across + point.imag * self.down

    @property
    def box(self) -> Box:
        xs, ys = zip(*((corner.real, corner.imag) for corner in map(self.at, SQUARE)), strict=True)
        return Box.between(min(xs), min(ys), max(xs), max(ys))


@dataclass(frozen=True)
class Gradient:
    stops: tuple[tuple[float, Rgb, float], ...]
    """Position, colour and opacity, in order."""
    degrees: float = 0
    centre: complex | None = None
    """Set for one that spreads from a point."""


@dataclass(frozen=True)
class Bitmap:
    data: bytes = field(repr=False)
    crop: Box = field(default=Box(0, 0, 1, 1))
    """The part that is shown, in fractions."""
    tiled: bool = False
    tones: tuple[Rgb, ...] = ()
    """The colours that stand for black and for white, if it is recoloured."""
    brightness: float = 0
    contrast: float = 0


@dataclass(frozen=True)
class Fill:
    """A flat colour, unless it has a pattern."""

    colour: Rgb = WHITE
    opacity: float = 1
    pattern: Gradient | Bitmap | None = None


@dataclass(frozen=True)
class Paint:
    frame: ShapeTransform
    fill: Fill
    outline: tuple[Polygon, ...] | None = (SQUARE,)
    """None where we cannot work it out, so that the paint may be anywhere in its frame."""
    stroke: float = 0
    """The width of the line, if the outline is drawn and not filled."""
