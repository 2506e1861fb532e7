"""The options that say what a deck should be, for the commands that ask a model."""

from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli.files import read_file
from draftdeck.making.writer.plan.markdown import read_plan
from draftdeck.pipeline import Upload
from draftdeck.text import decode

Sources = Annotated[
    list[Path] | None,
    typer.Argument(metavar="SOURCE...", help="Office files, PDF, CSV, mail, transcripts, HTML, Markdown or text."),
]
Topic = Annotated[str, typer.Option(help="What the deck is about; with sources, its purpose.")]
Audience = Annotated[str, typer.Option(help="Who will see it, and what they must decide.")]
Slides = Annotated[int | None, typer.Option(metavar="N", help="How many slides, counting the cover.")]
Language = Annotated[str, typer.Option(help="The deck's language, such as ja or en. By default the source's.")]
Writer = Annotated[
    str, typer.Option(metavar="auto|planned|quick", help="planned needs a capable model; auto goes by the model.")
]
Kind = Annotated[
    str,
    typer.Option(
        metavar="decision|report|proposal|training|talk",
        help="The occasion. A proposal keeps internal remarks out. By default it follows the topic and the audience.",
    ),
]
PlanFile = Annotated[
    Path | None, typer.Option("--plan", metavar="PLAN.md", help="Follow this plan; see `draftdeck plan`.")
]
Each = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="Make a deck for each value of this column, from that value's rows alone."),
]
Compare = Annotated[bool, typer.Option("--compare", help="With --each, let each deck show the others' main figure.")]
Thinking = Annotated[bool, typer.Option("--thinking", help="Let the model think before it writes the storyline.")]
SourceNotes = Annotated[bool, typer.Option("--source-notes", help="Use the speaker notes of source decks too.")]
TimeLimit = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", min=1, help="Finish with what there is, this long after the engine is ready."),
]


def uploads(paths: list[Path]) -> list[Upload]:
    return [Upload(path.name, read_file(path)) for path in paths]


def plan_text(path: Path | None) -> str:
    if path is None:
        return ""
    text = decode(read_file(path), path.name)
    # Read here too, so that an error names the file.
    read_plan(text, path.name)
    return text
