"""Runs one job that needs a model: the engine, live progress, the files, the report and the closing line."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from draftdeck.cli.console import print_json, say, stderr, warn
from draftdeck.cli.files import save
from draftdeck.messages import Notice
from draftdeck.pipeline import Control, GatewayClient, Model, Outcome, Progress
from draftdeck.serving.engine import EngineChoice

_STAGES = {"reading": "Reading", "outline": "Outlining", "slides": "Writing slides", "rendering": "Rendering"}
_CHECK_STAGES = _STAGES | {"outline": "Finding the evidence", "slides": "Checking"}
_REFRESH_STAGES = _STAGES | {"outline": "Linking", "slides": "Asking the model"}
# A job whose figures could not be fetched still has every key.
_UNKNOWN = dict.fromkeys(
    ("calls", "seconds", "completion_tokens", "tokens_per_second", "drafted_tokens", "accepted_tokens")
)


@dataclass(frozen=True)
class ModelJob:
    key: str
    kind: str
    model: Model
    control: Control
    gateway: GatewayClient
    started: float

    def report(self, outcome: Outcome | None, writer: str | None = None) -> dict[str, Any]:
        """Ends the job, and returns its figures."""
        reported = self.gateway.report(self.key, outcome, self.kind, writer) or {}
        figures = {"job": self.key, "status": "done", **_UNKNOWN, **reported}
        if figures["seconds"] is None:
            figures["seconds"] = round(time.monotonic() - self.started, 3)
        return figures


@contextmanager
def model_job(key: str, choice: EngineChoice, time_limit: float | None, kind: str) -> Iterator[ModelJob]:
    """Yields once the engine is ready, and reports the job as failed if the block raises."""
    from draftdeck.serving.service import open_session
    from draftdeck.serving.service.model import connect_model

    with open_session(choice, say) as session, _progress_shown(kind) as show:
        gateway, started = GatewayClient(session.url, session.key), time.monotonic()
        control = Control(time_limit and started + time_limit, on_progress=show)
        try:
            model = connect_model(session.url, session.key, key, choice.parallel, say)
            yield ModelJob(key, kind, model, control, gateway, started)
        except BaseException as error:
            control.cancel.set()
            gateway.report_failure(
                key, str(error) or Notice("Interrupted."), isinstance(error, KeyboardInterrupt), kind
            )
            raise


def save_deck(outcome: Outcome, output: Path, markdown: Path, *, force: bool) -> None:
    pictures = {markdown.with_name(name): data for name, data in outcome.images.items()}
    save({**pictures, markdown: outcome.markdown.encode(), output: outcome.pptx}, keep_earlier=not force)


def print_deck(
    outcome: Outcome, figures: dict[str, Any], output: Path, markdown: Path | None, *, as_json: bool
) -> None:
    figures |= {
        "slides": outcome.slides,
        "warnings": outcome.warnings,
        "output": str(output),
        "markdown": markdown and str(markdown),
    }
    figures |= {name: getattr(outcome, name) for name in ("model_slides", "fallback_slides", "source_slides", "writer")}
    if outcome.kind == "revision":
        figures["changes"] = outcome.changes
    for change in outcome.changes:
        say(change)
    for warning in outcome.warnings:
        warn(warning)
    if markdown:
        say(f"To change it, edit {markdown} and run `draftdeck render` on it.")
    say(f"{output}: {_closing_line(figures)}")
    if as_json:
        print_json(figures)


def _closing_line(figures: dict[str, Any]) -> str:
    speed, drafted = figures["tokens_per_second"], figures["drafted_tokens"]
    authors = f"{figures['model_slides']} by the model, {figures['fallback_slides']} fell back"
    if drafted and figures["accepted_tokens"] is not None:
        acceptance = f"{figures['accepted_tokens'] / drafted:.0%} of {drafted:,} drafted tokens accepted"
    else:
        acceptance = "no drafts counted"
    rate = "tok/s unknown" if speed is None else f"{speed:.1f} tok/s"
    return f"{figures['slides']} slides ({authors}) in {figures['seconds']:.1f} s, {rate}, {acceptance}"


@contextmanager
def _progress_shown(kind: str) -> Iterator[Callable[[Progress], None]]:
    """A terminal gets one live line, and a log a line for each step."""
    stages = {"check": _CHECK_STAGES, "refresh": _REFRESH_STAGES}.get(kind, _STAGES)
    with stderr.status("Starting") as status:

        def show(progress: Progress) -> None:
            line = stages[progress.stage] + (f": {progress.done} of {progress.total} done" if progress.total else "")
            if stderr.is_terminal:
                status.update(line)
            else:
                say(line)

        yield show
