"""Which setup is the faster. The overview and Compare both show this one verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from draftdeck.measuring.insights.comparison import Comparison
from draftdeck.measuring.insights.like_decks import on_own_work
from draftdeck.measuring.insights.sample_decks import as_setup, deck_results, on_samples
from draftdeck.measuring.insights.setups import Setup
from draftdeck.measuring.insights.summaries import SetupSummary
from draftdeck.measuring.results.formats import TuneResult
from draftdeck.measuring.results.judge import LEAST_DIFFERENCE
from draftdeck.serving.jobs import Store

_LATEST_RESULTS = 10


@dataclass(frozen=True)
class SetupVerdict:
    """`setup` is the current one or, until that has made a deck, the one before it."""

    setup: Setup
    comparisons: list[Comparison]
    """One for each rival, those on the user's own work first."""
    recommended: Setup | None = None
    """The winner of the model's latest tuning."""

    @property
    def on_drafting(self) -> Comparison | None:
        """Against no drafting, with all else equal."""
        if self.setup.method == "none" or not (self.setup.method or self.setup.depth):
            return None
        plain = [each for each in self.comparisons if each.rival.method == "none"]
        fair = (each for each in plain if each.is_from_trials or self.setup.differs_only_in_drafting(each.rival))
        return next(fair, None)

    @property
    def defeats(self) -> list[Comparison]:
        """Against the rivals that are clearly faster. The first is the one to change to."""
        lost = [each for each in self.comparisons if each.outcome == "slower"]
        own = sorted((each for each in lost if not each.is_from_trials), key=lambda each: each.ratio)
        # Among trials that tie, the tuning has chosen already.
        trials = (each for each in lost if each.is_from_trials)
        return own + sorted(trials, key=lambda each: (each.rival != self.recommended, each.ratio))

    def against(self, rival: Setup) -> Comparison | None:
        return next((each for each in self.comparisons if each.rival == rival), None)

    def mark(self, setup: Setup) -> Literal["fastest", "faster", "slower", "tie", "open"] | None:
        """How a setup stands, or None if it has done no like work. "Fastest" is one that leaves no doubt."""
        if setup == self.setup:
            outcomes = {each.outcome for each in self.comparisons}
            if "faster" in outcomes and "slower" not in outcomes:
                return "faster" if "tie" in outcomes else "fastest"
            if "slower" in outcomes:
                return "slower"
            return "open" if any(each.is_open for each in self.comparisons) else "tie" if outcomes else None
        if not (comparison := self.against(setup)):
            return None
        if comparison.outcome == "slower":
            return "fastest" if len(self.defeats) == 1 else "faster"
        return "slower" if comparison.outcome == "faster" else "open" if comparison.is_open else "tie"


def reach_verdict(store: Store, since: float, current: SetupSummary, summaries: Sequence[SetupSummary]) -> SetupVerdict:
    """By whole decks, since a drafter that decodes faster may read prompts more slowly."""
    if not current.setup.model:
        return SetupVerdict(current.setup, [])
    results = deck_results(current.setup.model, _LATEST_RESULTS)
    others = [each for each in summaries if each.setup.model == current.setup.model and each.setup != current.setup]
    known = [each.setup for each in (current, *others)]
    sampled = on_samples(results, current.setup, current.totals.streams, known)
    is_untried = not (current.totals.jobs or current.totals.decks or sampled)
    subject = others[0].setup if is_untried and others else current.setup
    own = on_own_work(store, since, subject) if others else []

    samples = {each.rival: each for each in sampled}
    own = [each for each in own if each.rival not in samples or _outweighs(each, samples[each.rival])]
    judged = {each.rival for each in own}
    winner = next((each.winner for each in results if isinstance(each, TuneResult) and each.winner), None)
    return SetupVerdict(
        subject,
        [*own, *(each for each in sampled if each.rival not in judged)],
        as_setup(winner, current.setup, known) if winner else None,
    )


def _outweighs(own: Comparison, sampled: Comparison) -> bool:
    """The user's own work goes before samples, unless there is little of it and that little is not against them."""
    is_against = abs(own.ratio - 1) > LEAST_DIFFERENCE and (own.ratio > 1) != (sampled.ratio > 1)
    return own.outcome != "tie" or not own.is_thin or is_against
