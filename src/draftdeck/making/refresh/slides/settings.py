"""The words around a figure, and what it costs to assume what only the further ones say.

A cost is roughly in bits: each one halves the odds.
"""

from collections.abc import Callable
from typing import NamedTuple

from draftdeck.making.refresh.slides.cues import Cue, Words


class Setting(NamedTuple):
    """The words around a figure, from the nearest."""

    clause: Words
    sentence: Words
    around: Words
    slide: int

    def cost(self, has: Callable[[Words], object], otherwise: float) -> float:
        return 0 if has(self.clause) else 0.5 if has(self.sentence) else 1 if has(self.around) else otherwise

    def cue(self, cue: Cue, otherwise: float) -> float:
        return self.cost(lambda words: cue in words.cues, otherwise)
