"""`draftdeck make`."""

from pathlib import Path

from draftdeck.cli import brief_options as asked
from draftdeck.cli import options
from draftdeck.cli.each import make_each
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.cli.files import check_output, markdown_beside
from draftdeck.cli.model_job import model_job, print_deck, save_deck
from draftdeck.errors import DraftDeckError
from draftdeck.making.render import measure_room
from draftdeck.pipeline import Brief, make_deck, new_job_id, read_sources
from draftdeck.serving.engine import EngineChoice


@with_engine_options
def make(
    choice: EngineChoice,
    sources: asked.Sources = None,
    output: options.Output = None,
    topic: asked.Topic = "",
    audience: asked.Audience = "",
    kind: asked.Kind = "",
    slides: asked.Slides = None,
    lang: asked.Language = "",
    writer: asked.Writer = "auto",
    plan: asked.PlanFile = None,
    each: asked.Each = None,
    compare: asked.Compare = False,
    thinking: asked.Thinking = False,
    source_notes: asked.SourceNotes = False,
    time_limit: asked.TimeLimit = None,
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
    """Write a deck from documents or a topic, with its Markdown beside it to edit."""
    sources = sources or []
    brief = Brief(
        asked.uploads(sources),
        topic,
        slides,
        lang,
        audience,
        writer,
        asked.plan_text(plan),
        thinking,
        source_notes,
        kind,
    )
    output = output or Path(f"{sources[0].stem if sources and sources[0].suffix.lower() != '.pptx' else 'deck'}.pptx")
    check_output(output, [*sources, *filter(None, [template, append_to])])
    design = options.design_from(template, theme, accent, logo, layouts, append_to, notes, keep)
    # Whatever is wrong with the input is found before a model is downloaded or started.
    measure_room(design)
    if each is not None:
        inputs = [*sources, *filter(None, [template, plan])]
        make_each(
            brief,
            each,
            design,
            choice,
            output,
            inputs,
            compare=compare,
            time_limit=time_limit,
            force=force,
            as_json=as_json,
        )
        return
    if compare:
        raise DraftDeckError("--compare needs --each COLUMN.")
    documents = read_sources(brief)
    markdown = markdown_beside(output, [*sources, *filter(None, [plan])])
    with model_job(new_job_id(output.stem), choice, time_limit, "deck") as job:
        outcome = make_deck(brief, job.model, design, job.control, documents)
        save_deck(outcome, output, markdown, force=force)
        figures = job.report(outcome)
    print_deck(outcome, figures, output, markdown, as_json=as_json)
