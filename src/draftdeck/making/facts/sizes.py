"""Finds the figures near a typed one without comparing it with them all."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from draftdeck.making.facts.agreement import FARTHEST, factors
from draftdeck.text import Quantity
from draftdeck.text.mentions import Mention

_HALF_AN_ORDER = 10**0.5


def sign_of(figure: Quantity) -> int:
    """Returns 0 for a figure that is written with no sign."""
    return -1 if figure.value < 0 else int(figure.text.startswith("+"))


def _as_arrays(sized: list[tuple[float, int]]) -> "tuple[array[float], array[int]]":
    return array("d", (size for size, _ in sized)), array("l", (number for _, number in sized))


class Sizes:
    """Numbered figures, by their unit, scale and sign, and then by size."""

    def __init__(self, figures: Iterable[tuple[int, Quantity]]) -> None:
        kinds = defaultdict[tuple[str, float, int], list[tuple[float, int]]](list)
        for number, figure in figures:
            kinds[figure.unit, figure.scale, sign_of(figure)].append((abs(figure.value), number))
        self._kinds = {kind: _as_arrays(sorted(own)) for kind, own in kinds.items()}

    def near(self, typed: Mention) -> list[int]:
        """Returns the numbers of those that a figure may be a rounding of."""
        figure = typed.figure
        is_loose = typed.hedge or figure.is_in_words or not figure.value
        reach = FARTHEST if is_loose else min(FARTHEST, max(0.006, figure.step / abs(figure.value)))
        found = list(self._between(typed, 1 - reach, 1 + reach))
        if figure.open_digits:  # It may have been copied from a source with the other decimal mark.
            found += [*self._between(typed, 999, 1001), *self._between(typed, 0.000999, 0.001001)]
        return list(dict(found))

    def like(self, typed: Mention, sign: int | None = None) -> Iterator[tuple[int, float]]:
        """Yields those of its order of size, any of which an invented figure might have hit, with their sizes."""
        return self._between(typed, 1 / _HALF_AN_ORDER, _HALF_AN_ORDER, sign)

    def _between(self, typed: Mention, low: float, high: float, sign: int | None = None) -> Iterator[tuple[int, float]]:
        for (unit, scale, own), (sizes, numbers) in self._kinds.items():
            for factor in factors(typed, unit, scale) if sign in (None, own) else ():
                size = abs(typed.figure.value) * factor
                span = slice(bisect_left(sizes, size * low), bisect_right(sizes, size * high))
                yield from zip(numbers[span], sizes[span], strict=True)
