"""What is drawn on a page, in points from its top left corner as it is displayed."""

from typing import NamedTuple


class Run(NamedTuple):
    """Letters on one baseline with no wide gap or ruled line between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool

    @property
    def middle(self) -> float:
        return self.baseline - self.size * 0.35


class Rule(NamedTuple):
    """A straight line `at` one coordinate, reaching from `start` to `end` in the other."""

    at: float
    start: float
    end: float


class Image(NamedTuple):
    """`data` is a PNG or JPEG file in Base64."""

    top: float
    data: str


class Page(NamedTuple):
    """Runs are in the order in which they were drawn, which for nearly all programs is the order of reading."""

    height: float
    runs: list[Run]
    horizontals: list[Rule]
    verticals: list[Rule]
    images: list[Image]
    is_unreadable: bool
