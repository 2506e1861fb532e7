"""`draftdeck make`."""

from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli import options
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.cli.files import check_output, markdown_beside, read_file
from draftdeck.cli.writing import run_job
from draftdeck.engine import EngineChoice
from draftdeck.pipeline import Brief, Upload, make_deck, new_job_id, read_sources
from draftdeck.render import measure_room


@with_engine_options
def make(
    choice: EngineChoice,
    sources: Annotated[
        list[Path] | None,
        typer.Argument(metavar="SOURCE...", help="Word, PDF, Excel, CSV, PowerPoint, HTML, Markdown or text files."),
    ] = None,
    output: options.Output = None,
    topic: Annotated[str, typer.Option(help="What the deck is about; with sources, what to focus on.")] = "",
    slides: Annotated[int | None, typer.Option(metavar="N", help="How many slides, counting the cover.")] = None,
    lang: Annotated[str, typer.Option(help="The deck's language, such as ja or en. By default the source's.")] = "",
    template: options.Template = None,
    append_to: options.AppendTo = None,
    theme: options.Theme = None,
    accent: options.Accent = None,
    logo: options.Logo = None,
    layouts: options.Layouts = None,
    force: options.Force = False,
    as_json: options.AsJson = False,
) -> None:
    """Write a deck from documents or a topic, with its Markdown beside it to edit."""
    sources = sources or []
    brief = Brief([Upload(path.name, read_file(path)) for path in sources], topic, slides, lang)
    output = output or Path(f"{sources[0].stem if sources and sources[0].suffix.lower() != '.pptx' else 'deck'}.pptx")
    check_output(output, [*sources, *filter(None, [template, append_to])])
    design = options.design_from(template, theme, accent, logo, layouts, append_to)
    # Whatever is wrong with the input is found before a model is downloaded or started.
    documents = read_sources(brief)
    measure_room(design)
    run_job(
        new_job_id(output.stem),
        choice,
        lambda model, control: make_deck(brief, model, design, control, documents),
        output,
        markdown_beside(output, sources),
        force=force,
        as_json=as_json,
    )
