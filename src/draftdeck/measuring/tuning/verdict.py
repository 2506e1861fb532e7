"""Ranks the trials of a tuning, and says which wins and which cannot be told apart."""

from collections.abc import Iterable, Sequence
from math import log

from draftdeck.measuring.results.formats import CurvePoint, Trial, TuneResult
from draftdeck.measuring.results.margin import margin
from draftdeck.measuring.results.samples import Summary, mean_quality, paired, sound, speedup, spread, total_counts
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.prediction import predict_seconds, tokens_per_step

_LEAST_DIFFERENCE = 0.03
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


def judged(tuning: TuneResult) -> TuneResult:
    """The tuning with its curve and, once it has ended, its winner."""
    if (plain := plain_trial(tuning)) is None:
        return tuning.but(verdict=_undecided(tuning))
    standings = ranked(tuning.trials, plain)
    if tuning.status != "unfinished" and standings and len(tuning.trials) > 1:
        noise = spread(sound(trial.samples) for trial in tuning.trials)
        tied = [trial for trial in standings if _is_tie(standings[0], trial, plain, noise)]
        winner = min(tied, key=lambda trial: _cost_of_adopting(trial, tuning.start))
        others = tuple(trial.setting for trial in tied if trial is not winner)
        tuning = tuning.but(winner=winner.setting, tied=others, speedup=gain(winner, plain))
    curve = _curve(tuning, standings, plain)
    misses = [point.miss for point in curve if point.miss is not None]
    verdict = _sentence(tuning, standings, plain)
    return tuning.but(curve=curve, prediction_error=max(misses, default=None), verdict=verdict)


def _is_tie(leader: Trial, other: Trial, plain: Trial, noise: float | None) -> bool:
    lead = log(gain(leader, plain) / gain(other, plain))
    return lead - _luck(leader, other) <= max(_LEAST_DIFFERENCE, margin(leader, other, noise))


def _luck(leader: Trial, other: Trial) -> float:
    """The lead that comes of happening to write less. Repeats cannot show it, and other documents will not have it."""
    if any(sample.allowance_seconds is not None for sample in leader.samples):
        return 0.0  # A replay's time has made up for it already.
    ours, theirs = (Summary.of(samples) for samples in paired(leader.samples, other.samples))
    if not (ours and theirs and ours.completion_tokens and theirs.completion_tokens):
        return 0.0
    return max(0.0, log(theirs.completion_tokens / ours.completion_tokens))


def _cost_of_adopting(trial: Trial, start: Setting) -> tuple[bool, ...]:
    """Among equals: no drafter to load, then no change, then what was measured twice and has no extras."""
    setting = trial.setting
    extras = bool(setting.depth_schedule or setting.adaptive_verification)
    return setting.drafts, setting != start, setting.parallel != start.parallel, trial.passes < 2, extras


def _undecided(tuning: TuneResult) -> str:
    return "Not finished." if tuning.status == "unfinished" else "Too little was measured to choose."


def _sentence(tuning: TuneResult, standings: Sequence[Trial], plain: Trial) -> str:
    if not tuning.winner:
        return _undecided(tuning)
    drafted = next((trial for trial in standings if trial.setting.drafts), None)
    if tuning.winner.drafts:
        ties = f" It ties with {'; '.join(setting.label for setting in tuning.tied)}." if tuning.tied else ""
        return f"Use {tuning.winner.label}: {tuning.speedup:.2f}× as fast as no drafting.{ties}"
    if not any(trial.setting.drafts for trial in tuning.trials):
        reason = "drafting was not tried"
    elif not drafted:
        reason = "no setting with drafting gave sound decks"
    elif drafted.setting in tuning.tied:
        reason = f"it ties with {drafted.setting.label}, and needs no drafter"
    else:
        slower = (tuning.speedup or 1) / gain(drafted, plain)
        reason = f"drafting loses, and at its best ({drafted.setting.label}) takes {slower:.2f}× as long"
    return f"Use {tuning.winner.label}: {reason}."


def _curve(tuning: TuneResult, standings: Sequence[Trial], plain: Trial) -> tuple[CurvePoint, ...]:
    """Each method's trials that differ from its deep run in depth alone, with what that run predicts."""
    winner = tuning.winner or Setting()
    points = []
    # A method whose deep run is missing still shows what was measured.
    drafted = sorted((trial for trial in standings if trial.setting.drafts), key=lambda trial: trial.deep)
    for deep in {trial.setting.method: trial for trial in drafted}.values():
        method, deepest = deep.setting.method or "", deep.setting.depth or 1
        predicted = predict_seconds(plain.samples, deep.samples, deepest) if deep.deep else {}
        family = [trial for trial in standings if trial.setting.but(depth=deepest) == deep.setting]
        measured = {trial.setting.depth or 1: trial for trial in family} | {0: plain}
        for depth in sorted({*measured, *predicted}):
            trial = measured.get(depth)
            summary = trial.summary if trial else None
            foretold = tokens_per_step(total_counts(deep.samples), depth) if depth in predicted else None
            is_check = depth in predicted and depth != deepest
            points.append(
                CurvePoint(
                    method=method,
                    depth=depth,
                    measured_seconds=summary.seconds_per_deck if summary else None,
                    predicted_seconds=predicted.get(depth),
                    miss=abs(predicted[depth] / summary.seconds_per_deck - 1) if summary and is_check else None,
                    tokens_per_step=(summary and summary.tokens_per_step) or foretold,
                    recommended=(winner.method, winner.depth) == ((method, depth) if depth else ("none", None)),
                )
            )
    return tuple(points)
