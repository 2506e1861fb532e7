"""How far two measured settings may differ by chance."""

from math import sqrt

from draftdeck.measuring.results.formats import Measured
from draftdeck.measuring.results.samples import sound

_ASSUMED_SPREAD = 0.05
_STANDARD_ERRORS = 2


def margin(one: Measured, other: Measured, noise: float | None) -> float:
    """The relative difference between two runs that chance could explain, if single decks spread by `noise`."""
    decks = sqrt(sum(1 / len(sound(run.samples)) for run in (one, other)))
    return _STANDARD_ERRORS * (_ASSUMED_SPREAD if noise is None else noise) * decks
