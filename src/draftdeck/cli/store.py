"""`draftdeck store`."""

from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli.console import say
from draftdeck.errors import DraftDeckError

store = typer.Typer(no_args_is_help=True, help="Back up the job store, delete jobs, or export kept calls.")


@store.command()
def backup(target: Annotated[Path, typer.Argument(metavar="FILE", help="A new file.")]) -> None:
    """Copy the job store, also while `serve` is running."""
    from draftdeck.serving.jobs import Store

    with Store() as jobs:
        jobs.backup(target)
    say(f"Copied {jobs.location} to {target}.")


@store.command()
def prune(days: Annotated[int, typer.Option(min=0, max=36_500, help="Keep the jobs of this many days.")]) -> None:
    """Delete older jobs, with their calls, renders and kept calls."""
    from draftdeck.serving.jobs import Store

    with Store() as jobs:
        jobs.end_stale_jobs()
        deleted = jobs.prune(days)
    say(f"Deleted {deleted} {'job' if deleted == 1 else 'jobs'}.")


@store.command()
def delete(job: Annotated[str, typer.Argument(help="The job's key.")]) -> None:
    """Delete one job, with its calls, renders and kept calls."""
    from draftdeck.serving.jobs import Store

    with Store() as jobs:
        if not jobs.delete(job):
            raise DraftDeckError(f"There is no job {job}. `draftdeck jobs` lists them.")
    say("Deleted 1 job.")


@store.command()
def export(
    target: Annotated[Path, typer.Argument(metavar="FILE", help="A new JSONL file.")],
    job: Annotated[list[str] | None, typer.Option(help="Only this job. It may be repeated.")] = None,
) -> None:
    """Write the kept calls as conversations, one to a line."""
    from draftdeck.serving.jobs.conversations import export_conversations

    say(f"Conversations written to {target}: {export_conversations(target, job or ())}.")
