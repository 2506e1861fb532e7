"""`draftdeck tune`."""

import re
from typing import Annotated

import typer

from draftdeck.cli import measurement, options
from draftdeck.cli.console import say
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import EngineChoice

_UNIT_SECONDS = {"s": 1, "m": 60, "min": 60, "": 60, "h": 3600}


@with_engine_options
def tune(
    choice: EngineChoice,
    sources: measurement.Sources = None,
    slides: measurement.Slides = None,
    writer: measurement.Writer = "auto",
    jobs: measurement.Jobs = None,
    last_jobs: measurement.LastJobs = None,
    quick: Annotated[bool, typer.Option("--quick", help="Only the first document or job.")] = False,
    budget: Annotated[str, typer.Option(metavar="TIME", help="How long to search: 90s, 20m or 2h.")] = "60m",
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a tuning that was stopped.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Find the method, depth and parallel slides that take the fewest seconds per deck, and save them."""
    from draftdeck.measuring import tuning

    budget_seconds = _seconds(budget)
    workload_for = measurement.read_workload(sources, slides, writer, jobs, last_jobs, quick)
    with measurement.engine_to_measure(choice) as (session, change):
        try:
            result = tuning.tune(
                session, workload_for(session), budget_seconds=budget_seconds, resume=resume, change=change, say=say
            )
        except KeyboardInterrupt:
            say("The trials so far are kept. Add --resume to go on.")
            raise
    measurement.show(result, as_json)
    advice = "The budget ran out. Add --resume to go on." if result.status == "out-of-time" else ""
    if not result.winner:
        resuming = " Add --resume to go on." if advice else ""
        raise DraftDeckError(tuning.why_undecided(result) + resuming)
    say(f"`serve` and `make` now use {result.winner.label}. {advice}".strip())


def _seconds(budget: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(s|m|min|h|)", budget.strip().lower())
    if not match or not float(match[1]):
        raise DraftDeckError(f'Cannot read --budget "{budget}". Write it like 90s, 20m or 2h.')
    return float(match[1]) * _UNIT_SECONDS[match[2]]
