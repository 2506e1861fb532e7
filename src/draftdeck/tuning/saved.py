"""Results as files in the data folder, and what the dashboard reads from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from draftdeck.settings import Settings
from draftdeck.tuning.results import BenchResult, Measured, PromptResult, Result, TuneResult

type AnyResult = BenchResult | PromptResult | TuneResult

_READER: TypeAdapter[AnyResult] = TypeAdapter(
    Annotated[BenchResult | PromptResult | TuneResult, Field(discriminator="kind")]
)


@dataclass(frozen=True)
class Baseline:
    """A model's latest measured speeds without drafting. What was never measured is None."""

    measured_at: datetime
    seconds_per_deck: float | None
    """With our writer."""
    stream_tokens_per_second: float | None
    """Each stream of our writer, whose slides are written side by side."""
    single_stream_tokens_per_second: float | None
    """One call with the engine to itself."""


def results_folder() -> Path:
    return Settings().home / "results"


def save(result: Result) -> Path:
    """Writes the result whole or not at all. Saving it again replaces the file."""
    path = results_folder() / f"{result.provenance.measured_at:%Y%m%d-%H%M%S-%f}-{result.kind}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(result.model_dump_json(indent=2), encoding="utf-8")
    return partial.replace(path)


def saved_results(model: str | None = None) -> Iterator[AnyResult]:
    """Yields results newest first, passing over files that are damaged or in a newer format."""
    for path in sorted(results_folder().glob("*.json"), reverse=True):
        try:
            result = _READER.validate_json(path.read_bytes())
        except (OSError, ValidationError):
            continue
        if model in (None, result.provenance.model):
            yield result


def latest_tuning(model: str | None = None) -> TuneResult | None:
    """The newest tuning that chose a winner, or else the newest of all."""
    tunings = [result for result in saved_results(model) if isinstance(result, TuneResult)]
    return max(tunings, key=lambda tuning: tuning.winner is not None, default=None)


def baseline(model: str) -> Baseline | None:
    """`model` is `EngineRun.model`. Returns None if neither `bench` nor `tune` has run it without drafting."""
    found = [(result.provenance.measured_at, *_without_drafting(result)) for result in saved_results(model)]
    found = [(at, writer, single) for at, writer, single in found if writer or single]
    if not found:
        return None
    writer = next((writer.summary for _, writer, _ in found if writer), None)
    single = next((single.summary for _, _, single in found if single), None)
    return Baseline(
        measured_at=found[0][0],
        seconds_per_deck=writer.seconds_per_deck if writer else None,
        stream_tokens_per_second=writer.stream_tokens_per_second if writer else None,
        single_stream_tokens_per_second=single.stream_tokens_per_second if single else None,
    )


def _without_drafting(result: AnyResult) -> list[Measured | None]:
    """The writer's decks and the single calls, where the result has sound ones."""
    pair: list[Measured | None]
    if isinstance(result, BenchResult):
        pair = [result.arms.get("c"), result.arms.get("a")]
    elif isinstance(result, PromptResult):
        pair = [None, result.plain]
    else:
        pair = [next((trial for trial in result.trials if not trial.setting.drafts), None), None]
    return [each if each and each.summary else None for each in pair]
