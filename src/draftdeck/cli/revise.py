"""`draftdeck revise`."""

from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli import options
from draftdeck.cli.console import warn
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.cli.files import check_output, deck_beside, read_file
from draftdeck.cli.model_job import model_job, print_deck, save_deck
from draftdeck.engine import EngineChoice
from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import folder_images, new_job_id, render_text, revise_deck
from draftdeck.text import decode


@with_engine_options
def revise(
    choice: EngineChoice,
    deck: Annotated[Path, typer.Argument(metavar="DECK.md", help="The deck's Markdown, which is changed in place.")],
    instruction: Annotated[str, typer.Argument(help='What to change, such as "make it shorter".')],
    slide: Annotated[int, typer.Option(metavar="N", help="The slide's number in PowerPoint; the cover is 1.")],
    output: options.Output = None,
    template: options.Template = None,
    theme: options.Theme = None,
    accent: options.Accent = None,
    logo: options.Logo = None,
    layouts: options.Layouts = None,
    force: options.Force = False,
    as_json: options.AsJson = False,
) -> None:
    """Rewrite one slide, leave the others as they are, and render the deck again."""
    if deck.suffix.lower() in (".pptx", ".json"):
        raise DraftDeckError(f"Revise the deck's Markdown, which `make` writes beside it, not {deck}.")
    markdown, output = decode(read_file(deck), deck.name, warn), output or deck_beside(deck)
    check_output(output, [deck, *filter(None, [template])])
    design, images = options.design_from(template, theme, accent, logo, layouts), folder_images(deck.parent)
    # Whatever is wrong with the input is found before a model is downloaded or started.
    if not 1 <= slide <= (slides := render_text(markdown, design, images, name=deck.name).slides):
        raise DraftDeckError(f"There is no slide {slide}: {deck} has {slides}, counting from 1.")
    with model_job(new_job_id("revise"), choice, None, "revision") as job:
        outcome = revise_deck(markdown, slide, instruction, job.model, design, images, job.control)
        save_deck(outcome, output, deck, force=force)
        figures = job.report(outcome)
    print_deck(outcome, figures, output, deck, as_json=as_json)
