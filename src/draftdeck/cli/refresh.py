"""`draftdeck refresh`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from draftdeck.cli import brief_options as asked
from draftdeck.cli import options
from draftdeck.cli.console import print_json, say, stdout, warn
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.cli.files import check_output, save
from draftdeck.cli.model_job import model_job
from draftdeck.making.writer.decks import check_writer
from draftdeck.messages import Notice
from draftdeck.pipeline import Control, Refreshed, new_job_id, refresh_deck
from draftdeck.pipeline.decks import read_uploads
from draftdeck.pipeline.refresh import NOT_SCREENED
from draftdeck.serving.engine import EngineChoice, EngineError
from draftdeck.serving.engine.hardware import probe_hardware
from draftdeck.serving.engine.profiles import load_profile
from draftdeck.serving.engine.selection import suitable_profile
from draftdeck.serving.service.folder import EngineLock


@with_engine_options
def refresh(
    choice: EngineChoice,
    deck: Annotated[Path, typer.Argument(metavar="DECK.pptx", help="Last time's deck, ours or not.")],
    sources: Annotated[list[Path], typer.Argument(metavar="NEW...", help="The files that hold the new figures.")],
    was: Annotated[
        list[Path] | None,
        typer.Option(metavar="OLD...", help="The files that the deck was made from, if it has no links."),
    ] = None,
    period: Annotated[str, typer.Option(help="The period to report on, such as 2026-08. By default the latest.")] = "",
    no_model: Annotated[bool, typer.Option("--no-model", help="Leave doubts open, and mark false claims.")] = False,
    writer: asked.Writer = "auto",
    time_limit: asked.TimeLimit = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT.pptx", help="By default DECK.refreshed.pptx.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Put new figures into a PowerPoint file, and leave everything else as it is."""
    output = output or deck.with_suffix(".refreshed.pptx")
    check_output(output, [*sources, *(was or [])])
    check_writer(writer)
    [own] = asked.uploads([deck])
    new, earlier = (read_uploads(asked.uploads(paths), Control()) for paths in (sources, was or []))
    run = partial(refresh_deck, own, new, earlier, period=period, writer=writer)
    # This finds whatever is wrong with the input, and whether a model is needed, before one is started.
    result = run()
    if not no_model and _wants_a_model(result, choice, writer, has_earlier=bool(was)):
        try:
            with model_job(new_job_id("refresh"), choice, time_limit, "refresh") as job:
                result = run(job.model, job.control)
                job.report(None)
        except EngineError as error:
            warn(Notice("The deck was refreshed without a model, which could not be reached: {error}", error=error))
    save({output: result.pptx}, keep_earlier=True)
    if as_json:
        print_json(_as_json(result, output))
    for line in () if as_json else result.report.lines():
        stdout.print(line, soft_wrap=True)
    for warning in result.warnings:
        warn(warning)
    say(f"{output}: {result.report.summary}")


def _wants_a_model(result: Refreshed, choice: EngineChoice, writer: str, *, has_earlier: bool) -> bool:
    """One that was named is always asked. The default is started only if there is work for it, and it is capable."""
    if choice.given() or EngineLock().published():
        return True
    is_needed = has_earlier or NOT_SCREENED in result.warnings or any(one.is_marked for one in result.report.left)
    return is_needed and (
        writer == "planned" or load_profile(suitable_profile(choice, probe_hardware())).writer != "quick"
    )


def _as_json(result: Refreshed, output: Path) -> dict[str, Any]:
    report = result.report
    return {
        "output": str(output),
        "slides": result.slides,
        "periods": dict(zip(("old", "new"), report.periods, strict=True)),
        "changes": [
            {name: getattr(one, name) for name in ("slide", "kind", "where", "old", "new", "source")}
            for one in report.changes
        ],
        "left": [
            {name: getattr(one, name) for name in ("slide", "kind", "text", "where", "reason", "is_marked")}
            for one in report.left
        ],
        "warnings": result.warnings,
    }
