"""The order in which `bench` runs its settings."""

from collections.abc import Iterator, Sequence

from draftdeck.engine import EngineChoice
from draftdeck.results.saved import latest_tuning
from draftdeck.results.setting import Setting
from draftdeck.tuning.rig import Rig


def mirrored[Step](steps: Sequence[Step], rounds: int) -> Iterator[Step]:
    """Every other round runs backwards (ABBA): a drift in speed hits all steps alike, and restarts are halved."""
    for number in range(rounds):
        yield from reversed(steps) if number % 2 else steps


def settings_to_compare(rig: Rig, change: EngineChoice) -> list[Setting]:
    """The running setting, then its counterpart with or without drafting, if the engine can be given one."""
    running = rig.adopt(change)
    if rig.run.attached or change.method == "none":
        return [running]
    if running.drafts:
        return [running, running.without_drafting()]
    return [running, _best_drafting(rig).but(parallel=running.parallel)]


def _best_drafting(rig: Rig) -> Setting:
    """Where the tuner chose no drafting, its best loser is the rival that checks that choice."""
    tuning = latest_tuning(rig.run.model)
    tried = [(trial.summary, trial.setting) for trial in tuning.trials if trial.setting.drafts] if tuning else []
    timed = {setting: summary.seconds_per_deck for summary, setting in tried if summary}
    usual = Setting(method="dspark" if "dspark" in rig.run.max_depths else "ngram")
    return min(timed, key=timed.__getitem__, default=usual)
