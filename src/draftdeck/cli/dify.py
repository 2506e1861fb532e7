"""`draftdeck dify`."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli.console import say
from draftdeck.cli.files import check_output, save
from draftdeck.dify import Step
from draftdeck.dify.apps import app_steps
from draftdeck.dify.build import read_build
from draftdeck.dify.console import Console
from draftdeck.dify.folder import folder_steps
from draftdeck.dify.gateway import gateway_address
from draftdeck.dify.plugins import plugin_steps
from draftdeck.dify.trial import trial_deck
from draftdeck.errors import DraftDeckError

dify = typer.Typer(no_args_is_help=True, help="Put DraftDeck into a running Dify.")
_RESTART_SECONDS = 300


@dify.command()
def install(
    url: Annotated[str, typer.Option(metavar="DIFY", help="Dify's address, as in a browser.")],
    email: Annotated[
        str, typer.Option(envvar="DIFY_EMAIL", help="An owner or admin. A new Dify gets this account.")
    ] = "",
    packages: Annotated[Path, typer.Option(help="What `make package` wrote.")] = Path("dist"),
    dify_folder: Annotated[Path | None, typer.Option(help="Dify's `docker` folder, to set Dify up as well.")] = None,
    gateway: Annotated[str, typer.Option(metavar="URL", help="The gateway as Dify's plugins reach it.")] = "",
    output: Annotated[Path, typer.Option("--output", "-o", help="Where the trial deck goes.")] = Path("out/dify.pptx"),
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before changing Dify.")] = False,
) -> None:
    """Install or upgrade both plugins, their credentials and the workflows, and make a deck.

    The password is asked for, or read from DIFY_PASSWORD.
    """
    check_output(output, [])
    build, console = read_build(packages), Console(url)
    address, carry_out = gateway_address(gateway, console.host), partial(_carry_out, dry_run=dry_run, yes=yes)
    if dify_folder and carry_out(folder_steps(dify_folder, build)):
        console.wait_until_up(_RESTART_SECONDS)
    say(f"Dify {console.checked_version()} is at {console.url}.")
    is_new = not console.is_set_up()
    email = email or _asked("Dify's email address", "--email")
    password = os.environ.get("DIFY_PASSWORD") or _asked(
        "Password", "DIFY_PASSWORD", hide_input=True, confirmation_prompt=is_new
    )
    if is_new and not carry_out(
        [Step(f"Make Dify's first account, {email}.", partial(console.set_up, email, password))]
    ):
        say("Then both plugins, their credentials and the workflows would be installed.")
        return
    console.sign_in(email, password)

    def try_out() -> None:
        save({output: trial_deck(console, build, say)}, keep_earlier=True)

    trial = Step(f"Make a trial deck in an app that is then deleted, and save it as {output}.", try_out)
    if carry_out([*plugin_steps(console, build, address), *app_steps(console, build), trial]):
        say(f"Done. The apps are at {console.url}/apps. The one for knowledge needs your base in its first node.")


def _asked(question: str, otherwise: str, *, hide_input: bool = False, confirmation_prompt: bool = False) -> str:
    if not sys.stdin.isatty():
        raise DraftDeckError(f"There is no terminal to ask on. Give {otherwise}.")
    return str(typer.prompt(question, hide_input=hide_input, confirmation_prompt=confirmation_prompt, err=True))


def _carry_out(steps: Sequence[Step], *, dry_run: bool, yes: bool) -> bool:
    """Returns whether anything was changed."""
    for step in steps:
        print(f"{'*' if step.change else ' '} {step.description}", flush=True)
    if dry_run or not any(step.change for step in steps):
        return False
    if not yes and _asked("Make the changes that are marked with * (yes or no)", "--yes").lower() not in ("y", "yes"):
        raise DraftDeckError("Stopped before these changes.")
    for step in steps:
        if step.change:
            say(step.description)
            step.change()
    return True
