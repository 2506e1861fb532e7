"""Results as files in the data folder, and what the dashboard reads from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from draftdeck.measuring.results.formats import (
    BenchResult,
    Measured,
    ProfilesResult,
    PromptResult,
    SavedResult,
    TuneResult,
)
from draftdeck.measuring.results.samples import Summary
from draftdeck.serving.settings import Settings

type AnyResult = BenchResult | ProfilesResult | PromptResult | TuneResult

_READER: TypeAdapter[AnyResult] = TypeAdapter(
    Annotated[BenchResult | ProfilesResult | PromptResult | TuneResult, Field(discriminator="kind")]
)


@dataclass(frozen=True)
class Baseline:
    """A model's latest measured speeds without drafting. What was never measured is None."""

    measured_at: datetime
    writer: Summary | None
    """Our writer, whose slides are written side by side."""
    single: Summary | None
    """One call with the engine to itself."""


def results_folder() -> Path:
    return Settings().home / "results"


def result_path(result: SavedResult) -> Path:
    return results_folder() / f"{result.provenance.measured_at:%Y%m%d-%H%M%S-%f}-{result.kind}.json"


def save(result: SavedResult) -> None:
    """Writes the result whole or not at all. Saving it again replaces the file."""
    path = result_path(result)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(result.model_dump_json(indent=2), encoding="utf-8")
    partial.replace(path)


def saved_results(model: str | None = None) -> Iterator[AnyResult]:
    """Yields results newest first, passing over files that are damaged or in a newer format."""
    for path in sorted(results_folder().glob("*.json"), reverse=True):
        try:
            result = _READER.validate_json(path.read_bytes())
        except (OSError, ValidationError):
            continue
        if model in (None, result.provenance.model):
            yield result


def latest_tuning(model: str | None = None, *, unfinished: bool = False) -> TuneResult | None:
    """The newest tuning. One that chose a winner goes before newer ones that did not, unless `unfinished`."""
    tunings = [result for result in saved_results(model) if isinstance(result, TuneResult)]
    return max(tunings, key=lambda tuning: unfinished or tuning.winner is not None, default=None)


def baseline(model: str) -> Baseline | None:
    """`model` is `EngineRun.model`. Returns None if neither `bench` nor `tune` has run it without drafting."""
    measured_at = writer = single = None
    for result in saved_results(model):
        writer = writer or _first_plain(() if result.replayed else _writer_runs(result))
        single = single or _first_plain(_single_calls(result))
        if writer or single:
            measured_at = measured_at or result.provenance.measured_at
    return Baseline(measured_at, writer, single) if measured_at else None


def _writer_runs(result: AnyResult) -> Sequence[Measured]:
    if isinstance(result, BenchResult):
        return [arm for name, arm in result.arms.items() if name in "cd"]
    return result.trials if isinstance(result, TuneResult) else ()


def _single_calls(result: AnyResult) -> Sequence[Measured]:
    if isinstance(result, BenchResult):
        return [arm for name, arm in result.arms.items() if name in "ab"]
    return (result.plain,) if isinstance(result, PromptResult) else ()


def _first_plain(runs: Sequence[Measured]) -> Summary | None:
    return next((run.summary for run in runs if not run.setting.drafts), None)
