"""The one judge of "faster", for `bench`, `tune` and the dashboard."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log, sqrt
from typing import Literal

from draftdeck.measuring.results.formats import Measured
from draftdeck.measuring.results.samples import Sample, Summary, mean_seconds, paired, sound, spread

LEAST_DIFFERENCE = 0.03
USUAL_SPREAD = 0.05
"""How much the time of one deck varies, where repeats do not tell."""
_STANDARD_ERRORS = 2

type SpeedRuling = Literal["faster", "slower", "tie"]


@dataclass(frozen=True)
class Race:
    """Two sides' mean seconds on like decks."""

    seconds: float
    rival_seconds: float
    decks: int
    rival_decks: int
    spread: float = USUAL_SPREAD
    """The standard deviation of one deck's time, as a share of it."""
    size_ratios: tuple[float, ...] = ()
    """For each measure of work, such as tokens written: ours over the rival's."""

    @property
    def ratio(self) -> float:
        """How many times as fast as the rival."""
        return self.rival_seconds / self.seconds

    @property
    def margin(self) -> float:
        """The relative difference that chance could explain, or that is too small to matter."""
        return max(LEAST_DIFFERENCE, _STANDARD_ERRORS * self.spread * sqrt(1 / self.decks + 1 / self.rival_decks))

    @property
    def ruling(self) -> SpeedRuling:
        # More work costs anything from no time to its full share, and a lead must hold either way.
        leads = [log(self.ratio * size) for size in (1, *self.size_ratios)]
        if min(leads) > self.margin:
            return "faster"
        return "slower" if max(leads) < -self.margin else "tie"


def race(own: Measured, rival: Measured, among: Iterable[Measured]) -> Race | None:
    """On the documents that both made sound decks of, if there are any. The repeats in `among` give the spread."""
    ours, theirs = paired(own.samples, rival.samples)
    if not ours:
        return None
    measured = spread(sound(run.samples) for run in among)
    return Race(
        seconds=mean_seconds(ours),
        rival_seconds=mean_seconds(theirs),
        decks=len(ours),
        rival_decks=len(theirs),
        spread=USUAL_SPREAD if measured is None else measured,
        size_ratios=_tokens_written(ours, theirs),
    )


def _tokens_written(ours: list[Sample], theirs: list[Sample]) -> tuple[float, ...]:
    """Drafting changes a quantized model's words. Repeats cannot show that luck, and other documents will lack it."""
    if any(sample.allowance_seconds is not None for sample in ours):
        return ()  # A replay's time has made up for it already.
    own, rival = (summary and summary.completion_tokens for summary in map(Summary.of, (ours, theirs)))
    return (own / rival,) if own and rival else ()
