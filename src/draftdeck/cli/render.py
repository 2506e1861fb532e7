"""`draftdeck render`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli import options
from draftdeck.cli.console import print_json, say, warn
from draftdeck.cli.earlier import design_as_before
from draftdeck.cli.files import check_output, deck_beside, read_file, save
from draftdeck.deck import parse_deck
from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import folder_images, render_text


def render(
    deck: Annotated[Path, typer.Argument(help="A deck in Markdown or JSON.")],
    output: options.Output = None,
    template: options.Template = None,
    append_to: options.AppendTo = None,
    theme: options.Theme = None,
    accent: options.Accent = None,
    logo: options.Logo = None,
    layouts: options.Layouts = None,
    keep: options.Keep = None,
    notes: options.Notes = "",
    force: options.Force = False,
    as_json: options.AsJson = False,
) -> None:
    """Turn a Markdown or JSON deck into PowerPoint, with no model."""
    text, output = read_file(deck), output or deck_beside(deck)
    check_output(output, [deck, *filter(None, [template, append_to])])
    design = options.design_from(template, theme, accent, logo, layouts, append_to, notes, keep)
    if not design.has_look and output.resolve() == deck_beside(deck).resolve():
        parsed = parse_deck(text, deck.name).deck
        # A file that is no deck has no design to keep.
        with suppress(DraftDeckError):
            design = design_as_before(output, parsed, design) or design
    outcome = render_text(text, design, folder_images(deck.parent), name=deck.name)
    save({output: outcome.pptx}, keep_earlier=not force)
    for warning in outcome.warnings:
        warn(warning)
    if design.append_to:
        say(f"{output}: {outcome.slides} slides added to {outcome.kept_slides} in {outcome.render_seconds:.1f} s")
    else:
        say(f"{output}: {outcome.slides} slides in {outcome.render_seconds:.1f} s")
    if as_json:
        seconds = round(outcome.render_seconds, 3)
        print_json({"output": str(output), "slides": outcome.slides, "seconds": seconds, "warnings": outcome.warnings})
