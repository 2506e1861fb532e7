"""A row of periods on a slide, and the stretch of the slide that each stands for."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median, mode
from typing import NamedTuple

from draftdeck.making.sources.office.powerpoint.geometry import POINT, ShapeBounds, around
from draftdeck.making.sources.office.powerpoint.shapes import SourceShape
from draftdeck.text import read_period
from draftdeck.text.periods import IN_A_YEAR

_LEVEL = 5 * POINT
_PART = re.compile(r"\d{1,2}日?|[上中下]旬?|[前後]半|[前後]期|[JFMASOND]")
_FEWEST = 3
_WEEK = 7


class Label(NamedTuple):
    """The words of a shape or of a table's cell."""

    box: ShapeBounds
    text: str
    shape: SourceShape
    is_cell: bool = False


class TimeScale(NamedTuple):
    labels: list[Label]
    """Of all its tiers."""
    names: list[str]
    """Of each column, with those of the tiers above it."""
    edges: list[float]
    is_marked: bool
    """Whether cells or lines show the edges, which are otherwise taken to be halfway between the names."""
    is_vague: bool
    """Whether the names stand at lines or skip periods, so that they do not say what each column is."""

    @property
    def box(self) -> ShapeBounds:
        return around(label.box for label in self.labels)._replace(left=self.edges[0], right=self.edges[-1])


def time_scales(labels: list[Label], uprights: list[ShapeBounds], pause: Callable[[], None]) -> Iterator[TimeScale]:
    """The finest first. `uprights` are the lines and stripes that run down the slide."""
    rows: list[list[Label]] = []
    for label in sorted(labels, key=lambda label: label.box.centre.imag):
        pause()
        if len(label.text) < 30 and (_PART.fullmatch(label.text) or _is_period(label)):
            if not rows or label.box.centre.imag - rows[-1][0].box.centre.imag > _LEVEL:
                rows.append([])
            rows[-1].append(label)
    rows = [sorted(row, key=lambda label: label.box.centre.real) for row in rows]
    for index, row in sorted(enumerate(rows), key=lambda pair: -len(pair[1])):
        pause()
        tiers = [row]
        for upper in reversed(rows[max(0, index - 2) : index]):
            lower = around(label.box for label in tiers[0])
            if (
                len(upper) < len(tiers[0])
                and upper[0].box.bottom > lower.top - lower.height
                and all(map(_is_period, upper))
            ):
                tiers.insert(0, upper)
        if len(row) >= _FEWEST and _runs_on(row, has_tier=len(tiers) > 1) and (scale := _scale(tiers, uprights)):
            yield scale


def _is_period(label: Label) -> bool:
    return read_period(label.text, is_expected=True) is not None


def _runs_on(row: list[Label], *, has_tier: bool) -> bool:
    """Bare numbers and letters are periods only under a year or a month, or where they count round the year."""
    if has_tier or all(map(_is_period, row)):
        return True
    numbers = [int(number[1]) if (number := re.search(r"(\d+)月?$", label.text)) else 0 for label in row]
    counts = all(later == earlier % 12 + 1 for earlier, later in pairwise(numbers))
    return counts and (numbers[0] > 1 or any(map(_is_period, row)))


def _scale(tiers: list[list[Label]], uprights: list[ShapeBounds]) -> TimeScale | None:
    row = tiers[-1]
    centres = [label.box.centre.real for label in row]
    steps = [b - a for a, b in pairwise(centres)]
    if min(steps) < _LEVEL:
        return None
    step, bottom = median(steps), row[0].box.bottom
    lines = sorted(
        {
            side
            for box in uprights
            if box.top < bottom + step and box.bottom > row[0].box.top - step / 2
            for side in (box.left, box.right)
        }
    )
    edges = [centres[0] - steps[0] / 2, *((a + b) / 2 for a, b in pairwise(centres)), centres[-1] + steps[-1] / 2]
    is_ticked = sum(any(abs(line - centre) < step / 12 for line in lines) for centre in centres) > len(row) * 0.7
    between = [[line for line in lines if a < line < b] for a, b in pairwise(centres)]
    is_marked = True
    if _abut(row) and all(label.is_cell or label.shape.is_boxed for label in row):
        edges = [row[0].box.left, *((a.box.right + b.box.left) / 2 for a, b in pairwise(row)), row[-1].box.right]
        is_ticked = False
    elif not is_ticked and all(found and found[-1] - found[0] < step / 5 for found in between):
        inner = [found[0] for found in between]
        edges = [2 * inner[0] - inner[1], *inner, 2 * inner[-1] - inner[-2]]
    elif max(steps) > min(steps) * 1.3:
        return None
    else:
        is_marked = False
    names = [label.text for label in row]
    middles = [(a + b) / 2 for a, b in pairwise(edges)]
    for tier in reversed(tiers[:-1]):
        uppers = _upper_names(tier, row, middles)
        names = [name if upper in name else f"{upper} {name}" for upper, name in zip(uppers, names, strict=True)]
    pace = _pace(row)
    if pace == ("day", _WEEK):
        names = [f"week of {name}" if name.isascii() else f"{name}の週" for name in names]
    is_vague = is_ticked or (pace[1] > 1 and pace != ("day", _WEEK))
    return TimeScale([label for tier in tiers for label in tier], names, edges, is_marked, is_vague)


def _pace(row: list[Label]) -> tuple[str, int]:
    """The grain of the names, and by how many of it they usually move on."""
    periods = [read_period(label.text, is_expected=True) for label in row]
    steps = []
    for (first, a), (second, b) in pairwise(zip(row, periods, strict=True)):
        if first.text.rstrip("日").isdecimal() and second.text.rstrip("日").isdecimal() and not (a and a.year):
            step = int(second.text.rstrip("日")) - int(first.text.rstrip("日"))
            steps += [("day", step)] if step > 0 else []
        elif a and b and a.grain == b.grain == "day":
            steps += [("day", b.day - a.day)] if a.number == b.number else []
        elif a and b and a.grain == b.grain:
            steps.append((a.grain, (b.ordinal - a.ordinal) % (IN_A_YEAR[a.grain] or 100)))
    return mode(steps or [("", 1)])


def _abut(row: list[Label]) -> bool:
    return all(abs(b.box.left - a.box.right) < min(a.box.width, b.box.width) / 4 for a, b in pairwise(row))


def _upper_names(tier: list[Label], row: list[Label], middles: list[float]) -> list[str]:
    """The year of each month, say. Empty where the drawing does not show which it is."""
    over = [next((upper.text for upper in tier if upper.box.left <= at <= upper.box.right), "") for at in middles]
    if all(over):
        return over
    # A name that is narrower than its group reaches to where the lower names start again.
    numbers = [period.number if (period := read_period(label.text, is_expected=True)) else None for label in row]
    is_fiscal = any((period := read_period(upper.text)) and period.is_fiscal for upper in tier)
    if is_fiscal and any(number and number > 4 for number in numbers):
        starts = [0, *(index for index, label in enumerate(row) if index and label.text == row[0].text)]
    else:
        again = (
            index
            for index, (a, b) in enumerate(pairwise(numbers), 1)
            if (a and b and b < a) or (not b and row[index].text == row[0].text)
        )
        starts = [0, *again]
    groups = list(pairwise([*starts, len(row)]))
    step = middles[1] - middles[0]
    if len(groups) == len(tier) and all(
        middles[start] - step < upper.box.centre.real < middles[end - 1] + step / 2
        for upper, (start, end) in zip(tier, groups, strict=True)
    ):
        return [upper.text for upper, (start, end) in zip(tier, groups, strict=True) for _ in range(start, end)]
    return over
