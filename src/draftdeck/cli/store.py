"""`draftdeck store`."""

from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli.console import say

store = typer.Typer(no_args_is_help=True, help="Back up the job store, or delete old jobs.")


@store.command()
def backup(target: Annotated[Path, typer.Argument(metavar="FILE", help="A new file.")]) -> None:
    """Copy the job store, also while `serve` is running."""
    from draftdeck.jobs import Store

    with Store() as jobs:
        jobs.backup(target)
    say(f"Copied {jobs.location} to {target}.")


@store.command()
def prune(days: Annotated[int, typer.Option(min=0, max=36_500, help="Keep the jobs of this many days.")]) -> None:
    """Delete older jobs, with their calls and renders."""
    from draftdeck.jobs import Store

    with Store() as jobs:
        jobs.end_stale_jobs()
        deleted = jobs.prune(days)
    say(f"Deleted {deleted} {'job' if deleted == 1 else 'jobs'}.")
