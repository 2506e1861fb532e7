"""Whether another profile would make the decks sooner. A lower precision can gain far more than drafting does."""

import re

from draftdeck.measuring.insights.advice import Advice
from draftdeck.measuring.results.formats import ProfilesResult
from draftdeck.measuring.results.judge import race
from draftdeck.measuring.results.saved import saved_results
from draftdeck.serving.engine import EngineRun

_FULL_NEMOTRON = re.compile(r"nemotron.*bf16", re.IGNORECASE)


def on_precision(running: EngineRun | None) -> list[Advice]:
    """The fastest profile that beat the running model in its latest comparison, or else how to get one."""
    if running is None:
        return []
    for result in saved_results():
        timed = [run for run in result.runs if run.summary] if isinstance(result, ProfilesResult) else []
        if len(timed) > 1 and (own := next((run for run in timed if run.model == running.model), None)):
            wins = {
                run.profile: found for run in timed if (found := race(run, own, timed)) and found.ruling == "faster"
            }
            if not wins:
                return []
            name = max(wins, key=lambda name: wins[name].ratio)
            return [Advice("other_profile", {"ratio": wins[name].ratio}, profile=name)]
    if _FULL_NEMOTRON.search(f"{running.profile} {running.model}"):
        return [Advice("full_precision", profile=running.profile)]
    return []
