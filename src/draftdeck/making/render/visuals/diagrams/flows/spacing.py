"""Turns the columns or rows of a flow's grid into points."""

from collections.abc import Sequence
from dataclasses import dataclass

from draftdeck.making.render.visuals.diagrams.flows.routes import PITCH
from draftdeck.making.render.visuals.diagrams.sketch import TURN


@dataclass(frozen=True)
class Spacing:
    """`gaps` has one before each column or row, and one after the last."""

    first: int
    sizes: Sequence[float]
    gaps: Sequence[float]
    origin: float

    @property
    def length(self) -> float:
        return sum(self.sizes) + sum(self.gaps)

    def at(self, spot: int) -> float:
        """Where a centre or a track of the grid lies."""
        index, offset = divmod(spot - self.first * PITCH, PITCH)
        gap_end = self.origin + sum(self.sizes[: index + 1]) + sum(self.gaps[: index + 2])
        gap_start = gap_end - self.gaps[index + 1]
        if not offset:
            return gap_start - self.sizes[index] / 2
        if index < 0:
            return gap_end - TURN * (PITCH - 1 - offset)
        if index == len(self.sizes) - 1:
            return gap_start + TURN * (offset - 1)
        return {2: gap_start + TURN, 3: (gap_start + gap_end) / 2, 4: gap_end - TURN}[offset]


def track_gaps(cells: range, spots: Sequence[int], plain: float) -> list[float]:
    """The least gaps that keep these tracks apart. A gap with none in it is `plain`, or nothing at either end."""
    gaps: list[float] = []
    for cell in range(cells.start - 1, cells.stop):
        tracks = {spot - cell * PITCH for spot in spots} & {2, 3, 4}
        if cell < cells.start:
            gaps.append(TURN * (PITCH - 1 - min(tracks)) + 2 if tracks else 0)
        elif cell == cells.stop - 1:
            gaps.append(TURN * (max(tracks) - 1) + 2 if tracks else 0)
        else:
            gaps.append(max(plain, TURN * (0, 2.3, 3.5, 3.5)[len(tracks)]))
    return gaps
