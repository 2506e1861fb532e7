"""Finds, from the figures alone, which items of a list are the sums of their neighbours, at any depth."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import product
from typing import NamedTuple


class Mark(IntEnum):
    """How much an item's label says that it is a total."""

    NEVER = -1
    PLAIN = 0
    HINTED = 1
    NAMED = 2


# How many sums we may expect to find by chance among the items of each mark, and still believe one.
_BELIEVED = {Mark.PLAIN: 0.002, Mark.HINTED: 0.25, Mark.NAMED: math.inf}
# Parts that were rounded miss their total a little. Without a name to go by, they may miss it by less.
_ROUNDING, _ROUNDING_IF_PLAIN = 0.02, 0.002
_COST_OF_A_MISFIT = 30
_DOUBTED = 0.02
_LEADS = 3
_MOST_STARTS, _MOST_SCANNED = 6, 40
_MOST_ITEMS_SEARCHED_HARD, _MOST_ITEMS_WITH_A_TOTAL = 2_000, 20_000
# The greatest chance, and the fewest parts, with which a sum is tried when the sure ones leave something open.
_LOOSER = ((0.02, 3), (0.02, 2), (0.34, 3), (0.34, 2), (0.02, 1), (0.34, 1))


class Figures(NamedTuple):
    """One figure for each item."""

    values: Sequence[float | None]
    step: float


@dataclass
class Tree:
    top: list[int]
    """The items that no other one sums, in order."""
    sums: dict[int, tuple[int, ...]] = field(default_factory=dict)
    chances: dict[int, float] = field(default_factory=dict)
    repeats: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """The items that break down a total for a second time."""
    doubts: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """Sums that may be chance."""

    def leaves(self, item: int) -> Iterator[int]:
        waiting = [item]
        while waiting:
            if (one := waiting.pop()) in self.sums:
                waiting += self.sums[one]
            else:
                yield one


def slack(total: float, count: int, step: float, share: float = _ROUNDING) -> float:
    """How far so many parts may miss their total, if each was rounded or cut off."""
    return min(step * min(count, count / 2 + math.sqrt(count)), abs(total) * share) + 1e-9 * (1 + abs(total))


def chance_of(columns: Sequence[Figures], item: int, parts: Sequence[int], mark: Mark) -> float:
    """Returns how likely an ordinary item is to fit its parts as well as this one does; infinity if it does not."""
    share = _ROUNDING_IF_PLAIN if mark == Mark.PLAIN else _ROUNDING
    fits, misfits, shapes = 0, 0, set[int]()
    for values, step in columns:
        if (total := values[item]) is None:
            continue
        own = [value for part in parts if (value := values[part]) is not None]
        missed = abs(math.fsum(own) - total)
        if missed > slack(total, len(own), step, share):
            # A rate or a price lies among its parts.
            misfits += bool(own) and not min(own) <= total <= max(own)
        elif total and (missed < step / 2 or abs(total) > max(map(abs, own)) + missed or mark == Mark.NAMED):
            # Within the slack, a figure would equal any large one with a few small ones.
            steps = [round(value / step) for value in (total, *own)]
            grain = math.gcd(*steps) if len(own) > 1 else math.gcd(steps[0], 10**9)
            # 10, 20 and 30 prove no more than 1, 2 and 3, and a column that is a multiple of another adds nothing.
            shapes.add(abs(steps[0]) // max(1, grain, 4 * round(missed / step)))
            fits += 1
    if not fits or (mark < Mark.NAMED and misfits > fits - (mark == Mark.PLAIN)):
        return math.inf
    exponent = misfits * math.log(_COST_OF_A_MISFIT) - sum(math.log(max(1, one)) for one in shapes)
    return math.inf if exponent > 0 and misfits >= fits else math.exp(min(0, exponent))


class Nesting:
    """`may_sum` can forbid an item certain parts."""

    def __init__(
        self,
        columns: Sequence[Figures],
        marks: dict[int, Mark],
        pause: Callable[[], None],
        may_sum: Callable[[int, Sequence[int]], bool] = lambda _, __: True,
    ) -> None:
        self.columns, self.marks, self.pause, self.may_sum = columns, marks, pause, may_sum
        self.counts = Counter(marks.values())
        self.leads = sorted(columns, key=self._worth, reverse=True)[:_LEADS]
        self.is_rising = [all((values[item] or 0) >= 0 for item in marks) for values, _ in self.leads]

    def tree(self) -> Tree:
        best = self._parsed(True, 0, 2)
        best = min(best, self._parsed(False, 0, 2), key=self._rank) if best.sums else best
        is_open = self._unexplained(best) or len(best.top) > 1
        most = _MOST_ITEMS_WITH_A_TOTAL if self._unexplained(best) else _MOST_ITEMS_SEARCHED_HARD
        if is_open and len(self.marks) <= most:
            best = self._loosened(best)
        self._add_whole(best)
        return best

    def _loosened(self, sure: Tree) -> Tree:
        """Sums that might each be chance are believed if a named total needs them, or if there are too many."""
        best, doubts = sure, dict[int, tuple[int, ...]]()
        for (most, fewest), is_below in product(_LOOSER, (True, False)):
            tree = self._parsed(is_below, most, fewest)
            added = {item: parts for item, parts in tree.sums.items() if item not in sure.sums}
            if not added or self._rank(tree) >= self._rank(best):
                continue
            covers_all = all(item in tree.sums for item in tree.top)
            places = 1 if covers_all else len(self.marks)
            evidence = sum(math.log(tree.chances[item] * places + 1e-300) for item in added if len(added[item]) > 1)
            evidence -= 0 if covers_all else math.lgamma(len(added) + 1)
            is_needed = self._unexplained(tree) < (
                self._unexplained(best) if most < 0.1 else min(1, self._unexplained(best))
            )
            if is_needed or (fewest > 1 and evidence <= math.log(_BELIEVED[Mark.PLAIN])):
                best = tree
            elif covers_all and fewest > 1:
                doubts = doubts or added
        best.doubts = doubts if best is sure else {}
        return best

    def _add_whole(self, tree: Tree) -> None:
        """A whole may stand anywhere among its parts, and may be a little more or less than they are."""
        top = [item for item in tree.top if item in tree.sums or self.marks[item] < Mark.NAMED]
        if len(top) < 3 or not self.leads:
            return
        values = self.leads[0].values
        sizes = {item: abs(values[item] or 0) for item in top}
        largest = max(top, key=sizes.__getitem__)
        for item in top if len(top) == 3 else [largest]:
            parts, mark = tuple(one for one in top if one != item), self.marks[item]
            if mark == Mark.NEVER or item in tree.sums or not self.may_sum(item, parts):
                continue
            chance, rest = chance_of(self.columns, item, parts, mark), sum(sizes.values()) - sizes[item]
            is_at_an_end = item in (top[0], top[-1])
            if chance * (1 if is_at_an_end or mark > Mark.PLAIN else 10) <= _BELIEVED[mark]:
                tree.sums[item], tree.doubts = parts, {}
                tree.top = [one for one in tree.top if one == item or one not in sizes]
                return
            is_near = chance < _DOUBTED or (len(parts) > 4 and is_at_an_end and abs(sizes[item] - rest) <= 0.03 * rest)
            if item == largest and (is_near or (mark == Mark.HINTED and 20 * sizes[item] >= rest > 0)):
                tree.doubts.setdefault(item, parts)

    def _parsed(self, is_below: bool, most: float, fewest: int) -> Tree:
        tree = Tree(list(self.marks))
        for turn in range(4):
            before = len(tree.top)
            self._sweep(tree, tree.top if is_below == (turn % 2 == 0) else tree.top[::-1], most, fewest)
            if turn and len(tree.top) == before:
                break
        return tree

    def _sweep(self, tree: Tree, order: Sequence[int], most: float, fewest: int) -> None:
        """Each item that sums the last few on a stack takes their place there."""
        stack, taken = list[int](), set[int]()
        running = [[0.0] for _ in self.leads]
        for count, item in enumerate(order):
            if not count % 500:
                self.pause()
            is_known = item in tree.sums
            mark = Mark.PLAIN if is_known else self.marks[item]
            for start in self._starts(item, mark, running) if stack and mark != Mark.NEVER else ():
                parts = tuple(stack[start:])
                if len(parts) < (2 if is_known else fewest if mark == Mark.PLAIN else 1):
                    continue
                chance = chance_of(self.columns, item, parts, mark)
                is_sure = chance * (self.counts[mark] or 1) <= _BELIEVED[mark]
                is_sure = is_sure and chance <= 1 and (len(parts) > 1 or mark > Mark.PLAIN)
                if (is_sure or (chance <= most and not is_known)) and self.may_sum(item, parts):
                    # Of two ways to break a total down, the finer one is summed.
                    *coarser, tree.sums[item] = sorted(filter(None, (parts, tree.sums.get(item))), key=len)
                    tree.repeats |= dict.fromkeys([item], coarser[0]) if coarser else {}
                    tree.chances.setdefault(item, chance)
                    taken.update(parts)
                    del stack[start:]
                    for sums in running:
                        del sums[start + 1 :]
                    break
            if mark < Mark.NAMED or item in tree.sums:
                stack.append(item)
                for (values, _), sums in zip(self.leads, running, strict=True):
                    sums.append(sums[-1] + (values[item] or 0))
        tree.top = [item for item in tree.top if item not in taken]

    def _starts(self, item: int, mark: Mark, running: list[list[float]]) -> list[int]:
        """Returns the places on the stack from which a leading column adds up to the item, the best fit first."""
        found: dict[int, float] = {}
        for (values, step), sums, is_rising in zip(self.leads, running, self.is_rising, strict=True):
            if not (total := values[item]):
                continue
            size, wanted = len(sums) - 1, sums[-1] - total
            room = slack(total, size, step, _ROUNDING_IF_PLAIN if mark == Mark.PLAIN else _ROUNDING)
            if is_rising:
                starts = range(bisect_left(sums, wanted - room), min(size, bisect_right(sums, wanted + room)))
            else:
                starts = range(max(0, size - _MOST_SCANNED) if mark == Mark.PLAIN else 0, size)
            for start in starts:
                if (missed := abs(sums[start] - wanted)) <= room:
                    found.setdefault(start, round(missed / step))
        return sorted(found, key=lambda start: (found[start], start))[:_MOST_STARTS] if found else []

    def _unexplained(self, tree: Tree) -> int:
        return sum(self.marks[item] == Mark.NAMED and item not in tree.sums for item in tree.top)

    def _rank(self, tree: Tree) -> tuple[int, int, int]:
        loose = sum(item not in tree.sums for item in tree.top) + len(tree.repeats)
        return self._unexplained(tree), loose, len(tree.top)

    def _worth(self, column: Figures) -> tuple[bool, bool, float]:
        """Large whole numbers in most rows are the likeliest to add up, and the least likely to do so by chance."""
        sample = [column.values[item] or 0 for item in list(self.marks)[:: len(self.marks) // 200 + 1]]
        is_filled = 2 * sum(map(bool, sample)) > len(sample)
        return is_filled, column.step >= 0.01, sum(map(abs, sample))
