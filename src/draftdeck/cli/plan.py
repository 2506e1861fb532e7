"""`draftdeck plan`."""

from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli import brief_options as asked
from draftdeck.cli import options
from draftdeck.cli.console import print_json, say, warn
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.cli.files import check_output, save
from draftdeck.cli.model_job import model_job
from draftdeck.making.render import measure_room
from draftdeck.pipeline import Brief, new_job_id, plan_deck, read_sources
from draftdeck.serving.engine import EngineChoice


@with_engine_options
def plan(
    choice: EngineChoice,
    sources: asked.Sources = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PLAN.md", help="The plan to write.")] = Path(
        "plan.md"
    ),
    topic: asked.Topic = "",
    audience: asked.Audience = "",
    kind: asked.Kind = "",
    slides: asked.Slides = None,
    lang: asked.Language = "",
    writer: asked.Writer = "auto",
    earlier: asked.PlanFile = None,
    thinking: asked.Thinking = False,
    source_notes: asked.SourceNotes = False,
    time_limit: asked.TimeLimit = None,
    template: options.Template = None,
    force: options.Force = False,
    as_json: options.AsJson = False,
) -> None:
    """Write a deck's storyline as Markdown, to edit and then give to `make --plan`."""
    sources = sources or []
    brief = Brief(
        asked.uploads(sources),
        topic,
        slides,
        lang,
        audience,
        writer,
        asked.plan_text(earlier),
        thinking,
        source_notes,
        kind,
    )
    check_output(output, sources, ".md")
    design = options.design_from(template, None, None, None, None)
    # Whatever is wrong with the input is found before a model is downloaded or started.
    documents = read_sources(brief)
    measure_room(design)
    with model_job(new_job_id(output.stem), choice, time_limit, "plan") as job:
        made = plan_deck(brief, job.model, job.control, design, documents)
        save({output: made.markdown.encode()}, keep_earlier=not force)
        figures = job.report(None, made.writer)
    for warning in made.warnings:
        warn(warning)
    say(f"{output}: {len(made.slides) + 1} slides planned. Edit it, then run `draftdeck make` with --plan {output}.")
    if as_json:
        print_json(figures | {"output": str(output), "slides": len(made.slides) + 1, "warnings": made.warnings})
