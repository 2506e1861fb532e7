"""`draftdeck sums`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli import brief_options as asked
from draftdeck.cli.console import warn
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.cli.model_job import model_job
from draftdeck.making.writer.decks import check_writer
from draftdeck.pipeline import Control, new_job_id, sum_tables
from draftdeck.pipeline.decks import read_uploads
from draftdeck.serving.engine import EngineChoice


@with_engine_options
def sums(
    choice: EngineChoice,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Workbooks, or any sources that hold tables.")],
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Start no model, and give only sums that are sure.")
    ] = False,
    plan: Annotated[Path | None, typer.Option(help="A plan, whose descriptions of the tables are used.")] = None,
    lang: Annotated[str, typer.Option(help="The language of the report: en or ja.")] = "en",
    writer: asked.Writer = "auto",
    time_limit: asked.TimeLimit = None,
) -> None:
    """Print how each table is understood, its sums and its findings, as Markdown, and then the warnings."""
    # Whatever is wrong with the input is found before a model is downloaded or started.
    check_writer(writer)
    text, documents = asked.plan_text(plan), read_uploads(asked.uploads(files), Control())
    if no_model or writer == "quick":
        found = sum_tables((), plan=text, language=lang, documents=documents)
    else:
        with model_job(new_job_id("sums"), choice, time_limit, "check") as job:
            found = sum_tables((), job.model, job.control, writer=writer, plan=text, language=lang, documents=documents)
            job.report(None)
    sys.stdout.write(found.markdown)
    for warning in found.warnings:
        warn(warning)
