"""`draftdeck jobs`."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

import typer
from rich.table import Table

from draftdeck.cli.console import print_json, say, stdout

# Each column's heading, key and format.
_FIGURES = (
    ("Calls", "calls", "d"),
    ("Slides", "slides", "d"),
    ("Seconds", "seconds", ".1f"),
    ("tok/s", "tokens_per_second", ".1f"),
    ("Accepted", "acceptance", ".0%"),
    ("tok/step", "tokens_per_step", ".2f"),
)


def jobs(
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many jobs to list.")] = 50,
    json: Annotated[bool, typer.Option("--json", help="Print a list of JSON objects.")] = False,
    kept: Annotated[bool, typer.Option("--kept", help="List only the jobs whose calls are kept.")] = False,
) -> None:
    """List recent jobs, newest first."""
    from draftdeck.serving.jobs import KeptCalls, Store, StoreUnavailableError

    with Store() as store:
        with suppress(StoreUnavailableError):
            store.end_stale_jobs()
        recent = list(filter(None, map(store.figures, KeptCalls().jobs()[:limit]))) if kept else store.recent(limit)
    if json:
        print_json(recent)
    elif recent:
        _print_table(recent)
    elif kept:
        say("No calls are kept. `draftdeck serve --keep-calls DAYS` keeps them.")
    else:
        say("No jobs yet. `draftdeck make` and calls to `draftdeck serve` are listed here.")


def _print_table(recent: list[dict[str, Any]]) -> None:
    table = Table(box=None, pad_edge=False, collapse_padding=True)
    table.add_column("Job", overflow="fold")
    for heading in ("Started", "Status"):
        table.add_column(heading, no_wrap=True)
    for heading, _, _ in _FIGURES:
        table.add_column(heading, justify="right", no_wrap=True)
    for job in recent:
        # A client chooses the name, and must not be able to steer the terminal with it.
        name = "".join(char if char.isprintable() else " " for char in job["job"])
        started = f"{datetime.fromisoformat(job['started_at']).astimezone():%m-%d %H:%M}"
        figures = ("-" if job[key] is None else format(job[key], form) for _, key, form in _FIGURES)
        table.add_row(name, started, job["status"], *figures)
    if not stdout.is_terminal:
        stdout.width = 320
    stdout.print(table)
