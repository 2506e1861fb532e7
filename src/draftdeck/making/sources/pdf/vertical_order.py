"""Vertical lines are read from right to left, in whatever order a program draws them."""

from collections.abc import Callable
from itertools import accumulate, pairwise

from draftdeck.making.sources.pdf.lines import by_height, is_number
from draftdeck.making.sources.pdf.page import Run
from draftdeck.text import is_wide

_SHORTEST_LINE = 6


def right_to_left(runs: list[Run], pause: Callable[[], None]) -> list[Run]:
    """The runs, with those of vertical text in the order of reading. On the turned page, right is up."""
    places = [index for index, run in enumerate(runs) if run.turns == 1]
    vertical = [runs[index] for index in places]
    prose = [run for run in vertical if len(run.text) >= _SHORTEST_LINE and any(map(is_wide, run.text[:20]))]
    # Labels and the cells of a sideways table have orders of their own.
    if len(prose) < 2 or len(prose) * 2 < len(vertical) or sum(map(is_number, vertical)) * 5 > len(vertical):
        return runs
    is_whole_page = sum(len(run.text) for run in vertical) * 2 > sum(len(run.text) for run in runs)
    steps = [b.baseline < a.baseline - a.size / 2 for a, b in pairwise(vertical) if _are_in_one_tier(a, b)]
    if not any(steps):
        return runs
    if is_whole_page and sum(steps) * 4 > len(steps):
        ordered = _by_place(vertical, pause)
    else:
        blocks = [vertical[:1]]
        for last, run in pairwise(vertical):
            if not _are_in_one_tier(last, run) or abs(run.baseline - last.baseline) > run.size * (
                40 if is_whole_page else 2.5
            ):
                blocks.append([])
            blocks[-1].append(run)
        ordered = [run for block in blocks for line in by_height(block) for run in line]
    moved = dict(zip(places, ordered, strict=True))
    return [moved.get(index, run) for index, run in enumerate(runs)]


def _are_in_one_tier(run: Run, other: Run) -> bool:
    return run.left < other.right and other.left < run.right


def _by_place(runs: list[Run], pause: Callable[[], None]) -> list[Run]:
    """Tier by tier from the top. A title that runs down beside several tiers is cut off first."""
    ordered: list[Run] = []
    pending = [runs]
    while pending:
        pause()
        block = sorted(pending.pop(), key=lambda run: run.left)
        reaches = list(accumulate((run.right for run in block), max))
        cut = next((at for at in range(2, len(block) - 1) if block[at].left > reaches[at - 1] + block[at].size / 2), 0)
        lines = by_height(block)
        if cut and len(lines) < len(block):
            pending += [block[cut:], block[:cut]]
        elif len(lines) < len(block) - 1 and len(lines) > 1:
            gaps = [b[0].baseline - a[0].baseline for a, b in pairwise(lines)]
            at = gaps.index(max(gaps)) + 1
            pending += [[run for line in half for run in line] for half in (lines[at:], lines[:at])]
        else:
            ordered += [run for line in lines for run in line]
    return ordered
