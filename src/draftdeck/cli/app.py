"""The list of commands, and how a failure is shown."""

import importlib
import signal
import sys
from typing import Annotated

import typer

from draftdeck import __version__
from draftdeck.cli.console import stderr
from draftdeck.errors import DraftDeckError

# Each is a module of this package with a function of the same name.
COMMANDS = (
    "make",
    "plan",
    "render",
    "revise",
    "refresh",
    "check",
    "read",
    "sums",
    "template",
    "serve",
    "jobs",
    "store",
    "doctor",
    "dify",
    "bench",
    "tune",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"draftdeck {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Finished, editable PowerPoint decks from a model on your own hardware."""


def _build(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    # Importing only the command that was named lets `render` start without the engine's libraries.
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        command = getattr(importlib.import_module(f"draftdeck.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _with_each_was(arguments: list[str]) -> list[str]:
    """An option takes one value, so the second file of `--was a.xlsx b.xlsx` would pass for a new source."""
    spread, option = list[str](), ""
    for argument in arguments:
        if argument.startswith("-"):
            option = argument
        elif option == "--was" and spread[-1] != option:
            spread.append(option)
        spread.append(argument)
    return spread


def run() -> None:
    """Runs the command that the arguments name; an expected failure becomes one line and exit status 1."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _build(sys.argv[1:])(_with_each_was(sys.argv[1:]), prog_name="draftdeck")
    except SystemExit as exit_:
        # Typer turns Ctrl-C into a silent exit with this status.
        if exit_.code == 130:
            raise KeyboardInterrupt from None
        raise
    except DraftDeckError as error:
        stderr.print(f"Error: {error}", style="red")
        sys.exit(1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        stderr.print(f"Error: {where}{error.strerror or error}", style="red")
        sys.exit(1)
