"""Measures seconds per deck, and finds the engine setting that takes the fewest."""

from draftdeck.measuring.results.formats import BenchResult, ProfilesResult, PromptResult, TuneResult
from draftdeck.measuring.results.saved import latest_tuning, result_path
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.arms import bench
from draftdeck.measuring.tuning.plain_prompt import bench_prompt
from draftdeck.measuring.tuning.report import describe
from draftdeck.measuring.tuning.tuner import tune
from draftdeck.measuring.tuning.verdict import why_undecided
from draftdeck.measuring.tuning.workload import Workload

__all__ = [
    "BenchResult",
    "ProfilesResult",
    "PromptResult",
    "Setting",
    "TuneResult",
    "Workload",
    "bench",
    "bench_prompt",
    "describe",
    "latest_tuning",
    "result_path",
    "tune",
    "why_undecided",
]
