"""Which trials of a tuning may win, and in which order they stand."""

from collections.abc import Iterable

from draftdeck.measuring.results.formats import Trial, TuneResult
from draftdeck.measuring.results.samples import mean_quality, paired, sound, speedup

# Drafting changes a quantized model's words, so decks differ a little by chance.
_LEAST_CONTENT = 0.75


def gain(trial: Trial, plain: Trial) -> float:
    """How many times faster than `plain` the trial is, or 0 if it may not win."""
    return 0.0 if objection(trial, plain) else speedup(plain.samples, trial.samples) or 0.0


def objection(trial: Trial, plain: Trial) -> str | None:
    """Why a trial may not win, however little time it took."""
    if trial.error:
        return trial.error
    expected = {sample.document for sample in sound(plain.samples)}
    if flaw := next((sample.flaw for sample in trial.samples if sample.flaw and sample.document in expected), None):
        return flaw
    theirs, ours = (mean_quality(samples) for samples in paired(plain.samples, trial.samples))
    if not (theirs and ours):
        return None
    thin = ours.words < _LEAST_CONTENT * theirs.words or ours.true_figures < _LEAST_CONTENT * theirs.true_figures
    return "its decks are thinner than those without drafting" if thin else None


def ranked(trials: Iterable[Trial], plain: Trial) -> list[Trial]:
    """The trials that may win, fastest first."""
    return sorted((trial for trial in trials if gain(trial, plain)), key=lambda trial: -gain(trial, plain))


def plain_trial(tuning: TuneResult) -> Trial | None:
    """The trial that all others are compared with."""
    return next((trial for trial in tuning.trials if trial.setting == tuning.start.without_drafting()), None)


def contenders(tuning: TuneResult) -> list[Trial]:
    """The trials that are not ruled out. Until no drafting has been tried, each answers only for itself."""
    plain = plain_trial(tuning)
    return [trial for trial in tuning.trials if gain(trial, plain or trial)]
