"""One setup's seconds per deck against another's."""

from dataclasses import dataclass
from typing import Literal

from draftdeck.measuring.insights.setups import Setup
from draftdeck.measuring.results.judge import Race, SpeedRuling

_ENOUGH_PAIRS = 3
_WIDE_GAP = 1.1

type Basis = Literal["decks", "jobs", "samples", "replays"]

_OPPOSITES: dict[SpeedRuling, SpeedRuling] = {"faster": "slower", "slower": "faster", "tie": "tie"}


@dataclass(frozen=True)
class Comparison:
    """`outcome` is how `setup` fared. The seconds are means over the same `pairs` of like work."""

    setup: Setup
    rival: Setup
    seconds: float
    rival_seconds: float
    outcome: SpeedRuling
    pairs: int
    basis: Basis
    """The user's decks, the user's jobs that reported no deck, or what `bench` or `tune` timed."""

    @classmethod
    def of(cls, setup: Setup, rival: Setup, race: Race, basis: Basis) -> "Comparison":
        return cls(setup, rival, race.seconds, race.rival_seconds, race.ruling, race.decks, basis)

    @property
    def ratio(self) -> float:
        """How many times as fast as the rival."""
        return self.rival_seconds / self.seconds

    @property
    def is_from_trials(self) -> bool:
        return self.basis in ("samples", "replays")

    @property
    def is_thin(self) -> bool:
        """Whether a few more decks could well change the outcome."""
        return self.pairs < _ENOUGH_PAIRS

    @property
    def is_open(self) -> bool:
        """A tie for want of proof, though the times are far apart."""
        return self.outcome == "tie" and max(self.ratio, 1 / self.ratio) > _WIDE_GAP

    def reversed(self) -> "Comparison":
        outcome = _OPPOSITES[self.outcome]
        return Comparison(self.rival, self.setup, self.rival_seconds, self.seconds, outcome, self.pairs, self.basis)
