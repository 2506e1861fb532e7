"""`draftdeck read`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli.console import stderr
from draftdeck.cli.files import read_file
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources import read_document, transcript


def read(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Office files, PDF, CSV, mail, transcripts, HTML, Markdown or text."),
    ],
) -> None:
    """Print what is read from documents, as Markdown, and then the warnings."""
    has_failed = False
    for path in files:
        try:
            text = transcript(read_document(read_file(path), path.name))
        except DraftDeckError as error:
            stderr.print(f"Error: {error}", style="red")
            has_failed = True
        else:
            sys.stdout.write(f"<!-- {path} -->\n\n{text}\n" if len(files) > 1 else text)
    if has_failed:
        raise typer.Exit(1)
