"""Compares setups by what `bench` and `tune` measured on their sample decks or on replays of kept jobs."""

from collections.abc import Iterable, Sequence
from itertools import islice

from draftdeck.measuring.insights.baselines import is_like_load
from draftdeck.measuring.insights.comparison import Basis, Comparison
from draftdeck.measuring.insights.setups import Setup
from draftdeck.measuring.results.formats import Arm, BenchResult, Measured, TuneResult
from draftdeck.measuring.results.judge import race
from draftdeck.measuring.results.ranking import contenders
from draftdeck.measuring.results.samples import sound
from draftdeck.measuring.results.saved import saved_results
from draftdeck.measuring.results.setting import Setting

type DeckResult = BenchResult | TuneResult


def deck_results(model: str | None, most: int) -> list[DeckResult]:
    """The latest results that timed decks, newest first; without a model, those of any."""
    results = (each for each in saved_results(model) if isinstance(each, BenchResult | TuneResult))
    return list(islice(filter(_series, results), most))


def on_samples(
    results: Iterable[DeckResult], setup: Setup, streams: float | None, known: Sequence[Setup]
) -> list[Comparison]:
    """From the newest result that ran this setup and another, under a load like that of the user's `streams`."""
    for result in results:
        for runs in _series(result):
            fitting = [run for run in runs if setup.has(run.setting) and _is_like_use(run, streams)]
            own = max(fitting, key=lambda run: len(run.setting.model_dump(exclude_none=True)), default=None)
            if own and (found := _against_the_rest(own, runs, result, setup, known)):
                return found
    return []


def as_setup(setting: Setting, current: Setup, known: Sequence[Setup]) -> Setup:
    """A trial as one of the `known` setups, so that Compare can mark its row, or else as a change to the current."""
    changed = current.with_setting(setting)
    return next((each for each in known if each.has(setting) and each.differs_only_in_drafting(changed)), changed)


def _series(result: DeckResult) -> list[list[Measured]]:
    """The groups of runs that made the same decks in the same way."""
    series: list[list[Measured]]
    if isinstance(result, TuneResult):
        series = [[*contenders(result)]]
    else:
        series = [[arm for name, arm in result.arms.items() if name in names] for names in ("cd", "ab")]
    return [timed for runs in series if (timed := [run for run in runs if sound(run.samples)])]


def _flags(run: Measured) -> tuple[str, ...]:
    """`bench` gives each one-call arm the flags that suit it, and then more than drafting parts the two."""
    return run.flags if isinstance(run, Arm) else ()


def _is_like_use(run: Measured, streams: float | None) -> bool:
    """Drafting that pays for one call may lose when slides are written side by side."""
    summary = run.summary
    return not (streams and summary and summary.streams) or is_like_load(streams, 1) == is_like_load(summary.streams, 1)


def _against_the_rest(
    own: Measured, runs: Sequence[Measured], result: DeckResult, setup: Setup, known: Sequence[Setup]
) -> list[Comparison]:
    basis: Basis = "replays" if result.replayed else "samples"
    found = []
    for run in runs:
        rival = as_setup(run.setting, setup, known)
        if run is not own and rival != setup and _flags(run) == _flags(own) and (timed := race(own, run, runs)):
            found.append(Comparison.of(setup, rival, timed, basis))
    return sorted(found, key=lambda comparison: comparison.ratio)
