"""How many pieces of work were under way at once."""

from bisect import bisect_right
from collections.abc import Iterable


class LoadMeter:
    """Made from the start and the end of each piece."""

    def __init__(self, spans: Iterable[tuple[float, float]]) -> None:
        changes = sorted(change for start, end in spans for change in ((start, 1), (end, -1)))
        self._times = [at for at, _ in changes]
        self._levels: list[tuple[float, int]] = []
        worked, under_way, last = 0.0, 0, 0.0
        for at, change in changes:
            worked, under_way, last = worked + under_way * (at - last), under_way + change, at
            self._levels.append((worked, under_way))

    def mean(self, start: float, end: float) -> float:
        """For a time within one of the pieces, which counts too."""
        return max(1, (self._worked_until(end) - self._worked_until(start)) / (end - start)) if end > start else 1

    def _worked_until(self, at: float) -> float:
        if (index := bisect_right(self._times, at) - 1) < 0:
            return 0
        worked, under_way = self._levels[index]
        return worked + under_way * (at - self._times[index])
