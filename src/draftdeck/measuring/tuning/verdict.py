"""Says which trial of a tuning wins, and which cannot be told from it."""

from collections.abc import Sequence

from draftdeck.measuring.results.formats import CurvePoint, Trial, TuneResult
from draftdeck.measuring.results.judge import race
from draftdeck.measuring.results.ranking import gain, plain_trial, ranked
from draftdeck.measuring.results.samples import total_counts
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.prediction import predict_seconds, step_yield
from draftdeck.messages import Notice, without_stop


def judged(tuning: TuneResult) -> TuneResult:
    """The tuning with its curve and, once it has ended, its winner."""
    if (plain := plain_trial(tuning)) is None:
        return tuning.but(verdict=_undecided(tuning))
    standings = ranked(tuning.trials, plain)
    if tuning.status != "unfinished" and standings and len(tuning.trials) > 1:
        tied = [trial for place, trial in enumerate(standings) if not _is_beaten(trial, standings[:place], standings)]
        winner = min(tied, key=lambda trial: _cost_of_adopting(trial, tuning.start))
        others = tuple(trial.setting for trial in tied if trial is not winner)
        tuning = tuning.but(winner=winner.setting, tied=others, speedup=gain(winner, plain))
    curve = _curve(tuning, standings, plain)
    misses = [point.miss for point in curve if point.miss is not None]
    verdict = _sentence(tuning, standings, plain)
    return tuning.but(curve=curve, prediction_error=max(misses, default=None), verdict=verdict)


def _is_beaten(trial: Trial, ahead: Sequence[Trial], standings: Sequence[Trial]) -> bool:
    races = (race(trial, rival, standings) for rival in ahead)
    return any(each.ruling == "slower" for each in races if each)


def _cost_of_adopting(trial: Trial, start: Setting) -> tuple[bool, ...]:
    """Among equals: no drafter to load, then no change, then what was measured twice and has no extras."""
    setting = trial.setting
    extras = bool(setting.depth_schedule or setting.adaptive_verification)
    return setting.drafts, setting != start, setting.parallel != start.parallel, trial.passes < 2, extras


def why_undecided(tuning: TuneResult) -> Notice:
    """Why a tuning that has ended has no winner."""
    plain = plain_trial(tuning)
    if plain and plain.error:
        return Notice(
            "Nothing was chosen, as the engine did not start without drafting. {message}", message=plain.error
        )
    if plain and not plain.summary and (flaw := next((each.flaw for each in plain.samples if each.flaw), None)):
        return Notice("Nothing was chosen, as no run without drafting counted: {flaw}.", flaw=without_stop(flaw))
    if tuning.status == "out-of-time":
        return Notice(
            "Nothing was chosen, as the time budget ran out before two settings could be compared. Allow more time."
        )
    return Notice("Nothing was chosen, as this engine has no other setting to try.")


def _undecided(tuning: TuneResult) -> str:
    return "Not finished." if tuning.status == "unfinished" else why_undecided(tuning)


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
            foretold = step_yield(total_counts(deep.samples), depth) if depth in predicted else None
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
