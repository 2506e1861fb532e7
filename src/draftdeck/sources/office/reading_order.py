"""The order in which people read the shapes on a slide: card by card and column by column."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from draftdeck.sources.office.xml import Element, find, integer


class _Box(NamedTuple):
    """`starts` and `ends` are (y, x)."""

    starts: tuple[int, int]
    ends: tuple[int, int]
    shape: Element


def in_reading_order(shapes: list[Element], tick: Callable[[], None]) -> Iterator[Element]:
    """Cuts the slide in two at its widest empty strip, and each half again."""
    boxes = []
    for shape in shapes:
        offset, extent = find(shape, ".//xfrm/off"), find(shape, ".//xfrm/ext")
        y, x, height, width = integer(offset, "y"), integer(offset, "x"), integer(extent, "cy"), integer(extent, "cx")
        if offset is None:
            # A placeholder that stays where its layout puts it.
            yield shape
        elif height > 0 and width > 0:
            boxes.append(_Box((y, x), (y + height, x + width), shape))
        elif find(shape, ".//t") is not None or find(shape, "graphic") is not None:
            boxes.append(_Box((y, x), (y, x), shape))
    pending = [boxes] if boxes else []
    while pending:
        tick()
        boxes = pending.pop()
        if len(boxes) == 1:
            yield boxes[0].shape
            continue
        gap, before, after = max((_widest_gap(boxes, axis) for axis in (0, 1)), key=lambda cut: cut[0])
        backdrops = [box for box in boxes if find(box.shape, ".//t") is None]
        if gap < 0 and backdrops:
            # The card behind these shapes has held them together, and now stands in the way.
            card = max(backdrops, key=lambda box: (box.ends[0] - box.starts[0]) * (box.ends[1] - box.starts[1]))
            before, after = [card], [box for box in boxes if box is not card]
        pending += [after, before]


def _widest_gap(boxes: list[_Box], axis: int) -> tuple[int, list[_Box], list[_Box]]:
    ordered = sorted(boxes, key=lambda box: box.starts[axis])
    reaches = accumulate((box.ends[axis] for box in ordered), max)
    gaps = [box.starts[axis] - reach for box, reach in zip(ordered[1:], reaches, strict=False)]
    at = gaps.index(max(gaps)) + 1
    return max(gaps), ordered[:at], ordered[at:]
