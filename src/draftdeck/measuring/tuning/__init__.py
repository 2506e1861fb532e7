"""Measures seconds per deck, and finds the engine setting that takes the fewest."""

from draftdeck.measuring.results.formats import BenchResult, CurvePoint, PromptResult, Trial, TuneResult
from draftdeck.measuring.results.samples import Summary
from draftdeck.measuring.results.saved import Baseline, Speedup, baseline, drafting_speedup, latest_tuning, result_path
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.arms import bench
from draftdeck.measuring.tuning.plain_prompt import bench_prompt
from draftdeck.measuring.tuning.report import describe
from draftdeck.measuring.tuning.tuner import tune
from draftdeck.measuring.tuning.workload import Workload, load_jobs, load_workload

__all__ = [
    "Baseline",
    "BenchResult",
    "CurvePoint",
    "PromptResult",
    "Setting",
    "Speedup",
    "Summary",
    "Trial",
    "TuneResult",
    "Workload",
    "baseline",
    "bench",
    "bench_prompt",
    "describe",
    "drafting_speedup",
    "latest_tuning",
    "load_jobs",
    "load_workload",
    "result_path",
    "tune",
]
