"""The order in which people read the shapes on a slide: card by card and column by column."""

from collections.abc import Callable, Iterator
from itertools import accumulate

from draftdeck.making.sources.office.powerpoint.geometry import ShapeBounds
from draftdeck.making.sources.office.powerpoint.shapes import SourceShape

type _Placed = list[tuple[ShapeBounds, SourceShape]]


def in_reading_order(shapes: list[SourceShape], pause: Callable[[], None]) -> Iterator[SourceShape]:
    """Cuts the slide in two at its widest empty strip, and each half again."""
    yield from (shape for shape in shapes if shape.box is None)
    # A rule between two columns would be taken for a third.
    placed = [
        (shape.box, shape) for shape in shapes if shape.box and (shape.box.area or shape.lines or shape.kind != "sp")
    ]
    pending = [placed] if placed else []
    while pending:
        pause()
        placed = pending.pop()
        if len(placed) == 1:
            yield placed[0][1]
            continue
        gap, before, after = max((_widest_gap(placed, axis) for axis in (1, 0)), key=lambda cut: cut[0])
        backdrops = [
            pair for pair in placed if not pair[1].lines and not pair[1].cells and pair[1].kind in ("sp", "pic")
        ]
        if gap < 0 and backdrops:
            # The card behind these shapes has held them together, and now stands in the way.
            card = max(backdrops, key=lambda pair: pair[0].area)
            before, after = [pair for pair in placed if pair is not card], [card]
        pending += [after, before]


def _widest_gap(placed: _Placed, axis: int) -> tuple[float, _Placed, _Placed]:
    """`axis` is 0 across the slide and 1 down it."""
    ordered = sorted(placed, key=lambda pair: pair[0][axis])
    reaches = accumulate((box[axis + 2] for box, _ in ordered), max)
    gaps = [box[axis] - reach for (box, _), reach in zip(ordered[1:], reaches, strict=False)]
    at = gaps.index(max(gaps)) + 1
    return max(gaps), ordered[:at], ordered[at:]
