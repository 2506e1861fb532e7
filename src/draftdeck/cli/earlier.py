"""Keeps the look and the other slides of the deck that a Markdown file was rendered to before."""

from pathlib import Path

from draftdeck.cli.console import say
from draftdeck.cli.files import read_file
from draftdeck.deck import Deck
from draftdeck.making.render import Design
from draftdeck.making.render.earlier import earlier_design


def design_as_before(file: Path, deck: Deck, given: Design, is_beside: bool = True) -> Design | None:
    """None if there is no such file, or it is some other deck. Raises `DraftDeckError` if it cannot be read."""
    design = earlier_design(read_file(file), str(file), deck, given, is_beside) if file.is_file() else None
    if design and design != given:
        say(f"Keeping the design{' and the other slides' if design.append_to else ''} of {file}.")
    return design
