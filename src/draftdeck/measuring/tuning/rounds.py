"""Which settings and flags `bench` runs, and in which order."""

import re
from collections.abc import Iterator, Sequence

from draftdeck.measuring.results.saved import latest_tuning
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.under_test import EngineUnderTest, Flags
from draftdeck.serving.engine import EngineChoice, EngineRun

_FLASH_ATTENTION = re.compile(r" (?:--flash-attn|-fa|flash_attn_type)[ =](\S+)")


def mirrored[Step](steps: Sequence[Step], rounds: int) -> Iterator[Step]:
    """Every other round runs backwards (ABBA): a drift in speed hits all steps alike, and restarts are halved."""
    for number in range(rounds):
        yield from reversed(steps) if number % 2 else steps


def settings_to_compare(engine: EngineUnderTest, change: EngineChoice) -> list[Setting]:
    """The running setting, then its counterpart with or without drafting, if the engine can be given one."""
    running = engine.adopt(change)
    if engine.run.attached or change.method == "none":
        return [running]
    if running.drafts:
        return [running, running.without_drafting()]
    return [running, _best_drafting(engine.run).but(parallel=running.parallel)]


def other_flags(run: EngineRun) -> Flags:
    """The flags that may suit one long call better than those that were chosen for our writer, if there are any."""
    if run.engine != "llama.cpp" or run.attached:
        return ()
    # Left to itself, llama.cpp turns flash attention on wherever it can.
    *_, present = ["on", *_FLASH_ATTENTION.findall(run.command or "")]
    is_off = present.lower().endswith(("off", "disabled", "false", "0"))
    return "--flash-attn", "on" if is_off else "off"


def _best_drafting(run: EngineRun) -> Setting:
    """Where the tuner chose no drafting, its best loser is the rival that checks that choice."""
    tuning = latest_tuning(run.model)
    timed = {
        trial.setting: summary.seconds_per_deck
        for trial in (tuning.trials if tuning else ())
        if trial.setting.drafts and (trial.setting.method in run.max_depths or trial.setting.drafter)
        if (summary := trial.summary)
    }
    usual = Setting(method="dspark" if "dspark" in run.max_depths else "ngram")
    return min(timed, key=timed.__getitem__, default=usual)
