"""`draftdeck revise`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli import brief_options as asked
from draftdeck.cli import options
from draftdeck.cli.console import warn
from draftdeck.cli.earlier import design_as_before
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.cli.files import check_output, deck_beside, read_file, save
from draftdeck.cli.model_job import model_job, print_deck, save_deck
from draftdeck.deck import parse_deck
from draftdeck.errors import DraftDeckError
from draftdeck.making.writer.decks import check_writer
from draftdeck.making.writer.preparation import known_kind
from draftdeck.pipeline import Control, Design, folder_images, new_job_id, render_text, revise_deck, revise_file
from draftdeck.pipeline.decks import read_uploads
from draftdeck.pipeline.file_revisions import open_for_revision
from draftdeck.serving.engine import EngineChoice
from draftdeck.text import decode


@with_engine_options
def revise(
    choice: EngineChoice,
    deck: Annotated[
        Path, typer.Argument(metavar="DECK", help="Any .pptx, or a deck's Markdown, which is changed in place.")
    ],
    instruction: Annotated[str, typer.Argument(help='What to change, such as "make it shorter".')],
    slide: Annotated[
        int | None, typer.Option(metavar="N", help="Only this slide, by its number in PowerPoint; the cover is 1.")
    ] = None,
    source: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A file that new facts may come from.")
    ] = None,
    kind: Annotated[
        str,
        typer.Option(
            metavar="decision|report|proposal|training|talk",
            help="A proposal's sources are screened. By default the deck says, or the model judges.",
        ),
    ] = "",
    writer: asked.Writer = "auto",
    source_notes: asked.SourceNotes = False,
    time_limit: asked.TimeLimit = None,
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
    """Change a deck as told, and leave its other slides as they are. A .pptx is saved as DECK.revised.pptx."""
    kind = known_kind(kind)
    if deck.suffix.lower() == ".json":
        raise DraftDeckError(f"Revise a .pptx or a deck's Markdown, not {deck}.")
    if deck.suffix.lower().startswith((".ppt", ".pot", ".pps")):
        design = options.design_from(template, theme, accent, logo, layouts, append_to, notes, keep)
        if design.has_look or keep:
            raise DraftDeckError(f"{deck} keeps its own design. Only --layout and --notes apply, to new slides.")
        output = output or deck.with_suffix(".revised.pptx")
        check_output(output, source or [])
        check_writer(writer)
        [own] = asked.uploads([deck])
        open_for_revision(own, instruction, slide)
        documents = read_uploads(asked.uploads(source or []), Control(), source_notes)
        run = partial(
            revise_file, own, instruction, sources=documents, slide=slide, writer=writer, design=design, kind=kind
        )
        with model_job(new_job_id("revise"), choice, time_limit, "revision") as job:
            outcome = run(job.model, control=job.control)
            # Nothing could make the deck that was given again, so even --force keeps it.
            save({output: outcome.pptx}, keep_earlier=not force or (output.exists() and output.samefile(deck)))
            figures = job.report(outcome)
        print_deck(outcome, figures, output, None, as_json=as_json)
        return
    markdown, output = decode(read_file(deck), deck.name, warn), output or deck_beside(deck)
    check_output(output, [deck, *(source or []), *filter(None, [template, append_to])])
    design = options.design_from(template, theme, accent, logo, layouts, append_to, notes, keep)
    design, images = _as_before(design, markdown, deck, output), folder_images(deck.parent)
    # Whatever is wrong with the input is found before a model is downloaded or started.
    check_writer(writer)
    documents = read_uploads(asked.uploads(source or []), Control(), source_notes)
    before = render_text(markdown, design, images, name=deck.name)
    if slide is not None and not 1 <= slide - before.kept_slides <= before.slides:
        raise DraftDeckError(
            f"There is no slide {slide}: {deck} has {before.slides}, counting from {before.kept_slides + 1}."
        )
    with model_job(new_job_id("revise"), choice, time_limit, "revision") as job:
        outcome = revise_deck(
            markdown, slide, instruction, job.model, design, images, job.control, (), writer, documents, kind
        )
        save_deck(outcome, output, deck, force=force)
        figures = job.report(outcome)
    print_deck(outcome, figures, output, deck, as_json=as_json)


def _as_before(given: Design, markdown: str, file: Path, output: Path) -> Design:
    """The design of the deck that is about to be replaced or, with a new name, of the one beside the Markdown."""
    deck = parse_deck(markdown, file.name).deck
    for earlier in (output, deck_beside(file)):
        with suppress(DraftDeckError):
            if design := design_as_before(earlier, deck, given, earlier == deck_beside(file)):
                return design
    if output.exists() and output == deck_beside(file) and not given.has_look:
        raise DraftDeckError(
            f"{output} does not hold the slides of {file}, so its design cannot be kept. "
            "Name one with --template, --append-to or --theme, or choose another name with -o."
        )
    return given
