"""Measures seconds per deck, and finds the engine setting that takes the fewest."""

from draftdeck.tuning.results import BenchResult, CurvePoint, PromptResult, Trial, TuneResult
from draftdeck.tuning.samples import Summary
from draftdeck.tuning.saved import Baseline, baseline, drafting_speedup, latest_tuning
from draftdeck.tuning.setting import Setting

__all__ = [
    "Baseline",
    "BenchResult",
    "CurvePoint",
    "PromptResult",
    "Setting",
    "Summary",
    "Trial",
    "TuneResult",
    "baseline",
    "drafting_speedup",
    "latest_tuning",
]
