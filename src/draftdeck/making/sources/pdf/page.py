"""What is drawn on a page, in points from its top left corner as it is displayed."""

from collections.abc import Iterable
from typing import NamedTuple


class PdfBox(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def turned(self, turns: int, width: float, height: float) -> "PdfBox":
        """Where it lies after its page has made so many quarter turns to the left."""
        if not turns:
            return self
        return PdfBox(self.top, width - self.right, self.bottom, width - self.left).turned(turns - 1, height, width)


class Run(NamedTuple):
    """Letters on one baseline with no wide gap or ruled line between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    turns: int = 0
    """Its place is given on the page after so many quarter turns to the left, where it reads from left to right."""
    ends_mid_word: bool = False
    """Korean breaks a line anywhere, and only the lack of a space at its end shows that the word goes on."""
    has_leader: bool = False
    """A row of dots follows it."""

    @property
    def middle(self) -> float:
        return self.baseline - self.size * 0.35

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def box(self) -> PdfBox:
        return PdfBox(self.left, self.baseline - self.size * 0.85, self.right, self.baseline + self.size * 0.15)


class Rule(NamedTuple):
    """A straight line `at` one coordinate, reaching from `start` to `end` in the other."""

    at: float
    start: float
    end: float


class PageImage(NamedTuple):
    """`data` is a PNG or JPEG file in Base64."""

    top: float
    data: str


class PageContent(NamedTuple):
    """Runs are in the order in which they were drawn, which for nearly all programs is the order of reading."""

    width: float
    height: float
    runs: list[Run]
    horizontals: list[Rule]
    verticals: list[Rule]
    images: list[PageImage]
    is_unreadable: bool = False
    has_comments: bool = False
    """Text boxes that were added on top of the page."""

    def box_of(self, run: Run) -> PdfBox:
        """Where a run lies on this page, whichever way it reads."""
        size = (self.height, self.width) if run.turns % 2 else (self.width, self.height)
        return run.box.turned(-run.turns % 4, *size)

    def turned(self, turns: int) -> "PageContent":
        """The page after so many quarter turns to the left."""
        if not turns:
            return self
        return self._replace(
            width=self.height,
            height=self.width,
            runs=[run._replace(turns=(run.turns - 1) % 4) for run in self.runs],
            horizontals=sorted(Rule(self.width - at, start, end) for at, start, end in self.verticals),
            verticals=[Rule(at, self.width - end, self.width - start) for at, start, end in self.horizontals],
        ).turned(turns - 1)


def around(boxes: Iterable[PdfBox]) -> PdfBox:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return PdfBox(min(lefts), min(tops), max(rights), max(bottoms))
