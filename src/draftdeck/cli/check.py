"""`draftdeck check`."""

from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli import brief_options as asked
from draftdeck.cli import options
from draftdeck.cli.console import print_json, say, stdout, warn
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.cli.model_job import model_job
from draftdeck.making.writer.decks import check_writer
from draftdeck.pipeline import Audit, Control, check_deck, new_job_id
from draftdeck.pipeline.decks import read_uploads
from draftdeck.pipeline.revisions import read_pages
from draftdeck.serving.engine import EngineChoice

_STYLES = {"supported": "green", "computed": "cyan", "unsupported": "bold red", "unchecked": "dim"}


@with_engine_options
def check(
    choice: EngineChoice,
    deck: Annotated[Path, typer.Argument(metavar="DECK", help="A .pptx or Markdown deck, ours or not.")],
    sources: asked.Sources = None,
    figures_only: Annotated[bool, typer.Option("--figures-only", help="Check figures alone, with no model.")] = False,
    writer: asked.Writer = "auto",
    source_notes: asked.SourceNotes = False,
    time_limit: asked.TimeLimit = None,
    template: options.Template = None,
    as_json: options.AsJson = False,
) -> None:
    """Audit a deck against its sources. Exits 1 if any claim is unsupported."""
    [own], design = asked.uploads([deck]), options.design_from(template, None, None, None, None)
    # Whatever is wrong with the input is found before a model is downloaded or started.
    check_writer(writer)
    read_pages(own, design, Control())
    documents = read_uploads(asked.uploads(sources or []), Control(), source_notes)
    if figures_only:
        audit = check_deck(own, design=design, documents=documents)
    else:
        with model_job(new_job_id("check"), choice, time_limit, "check") as job:
            audit = check_deck(own, (), job.model, job.control, design, writer, documents)
            job.report(None)
    if as_json:
        print_json(asdict(audit))
    else:
        _print(audit)
    for warning in audit.warnings:
        warn(warning)
    say(f"{deck}: {', '.join(f'{count} {verdict}' for verdict, count in audit.counts.items())}")
    raise typer.Exit(1 if audit.counts["unsupported"] else 0)


def _print(audit: Audit) -> None:
    for slide, claims in groupby(audit.claims, key=lambda claim: claim.slide):
        stdout.print(f"Slide {slide}", style="bold")
        for claim in claims:
            stdout.print(f"  {claim.verdict:<12} {claim.text}", style=_STYLES[claim.verdict], soft_wrap=True)
            details = claim.evidence.splitlines()
            if claim.verdict == "unsupported":
                details = [claim.reason, *details]
            else:
                details = [] if claim.verdict == "unchecked" else details[:1]
            for line in details:
                stdout.print(f"{'':15}{line}", style="dim", soft_wrap=True)
