"""The options that the commands which make a deck share."""

from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli.files import read_file
from draftdeck.errors import DraftDeckError
from draftdeck.making.render import THEMES, Design
from draftdeck.making.saved_templates import SavedTemplates

_PANEL = "Design"

Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="OUT.pptx", help="The deck to write.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace earlier files without keeping copies of them.")]
Template = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your .pptx or .potx, or a saved name.", rich_help_panel=_PANEL)
]
AppendTo = Annotated[
    Path | None,
    typer.Option(
        metavar="DECK.pptx", help="Add the slides to a copy of this deck, in its design.", rich_help_panel=_PANEL
    ),
]
Theme = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"Without a template: {', '.join(THEMES)}.", rich_help_panel=_PANEL)
]
Accent = Annotated[str | None, typer.Option(metavar="#RRGGBB", help="The theme's accent.", rich_help_panel=_PANEL)]
Logo = Annotated[Path | None, typer.Option(metavar="FILE", help="A logo for the theme.", rich_help_panel=_PANEL)]
Layouts = Annotated[
    list[str] | None,
    typer.Option(
        "--layout",
        metavar="ROLE=LAYOUT",
        help="Use this layout, by name or number, for a role; see `draftdeck template`.",
        rich_help_panel=_PANEL,
    ),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SHAPE",
        help="Copy this shape from the template's slides, though it may be content; see `draftdeck template`.",
        rich_help_panel=_PANEL,
    ),
]
Notes = Annotated[
    str,
    typer.Option(
        metavar="script|evidence",
        help="Add a script, or what each slide was written from, to the speaker notes.",
        show_default=False,
    ),
]


def design_from(
    template: Path | None,
    theme: str | None,
    accent: str | None,
    logo: Path | None,
    layouts: list[str] | None,
    append_to: Path | None = None,
    notes: str = "",
    keep: list[str] | None = None,
) -> Design:
    overrides = {}
    for override in layouts or []:
        role, equals, layout = override.partition("=")
        if not equals:
            raise DraftDeckError(f'Write --layout as ROLE=LAYOUT, such as content=3, not "{override}".')
        overrides[role.strip()] = layout.strip()
    return Design(
        template=_read_template(template) if template else None,
        theme=theme,
        accent=accent,
        logo=read_file(logo) if logo else None,
        layouts=overrides,
        append_to=read_file(append_to) if append_to else None,
        notes=notes,
        keep=keep or (),
    )


def saved_templates() -> SavedTemplates:
    # Reading the settings is slow to import, and most runs of `render` need none.
    from draftdeck.serving.settings import Settings

    return SavedTemplates(Settings().home)


def _read_template(given: Path) -> bytes:
    """A file comes before a saved template of the same name."""
    is_file = given.exists() and not given.is_dir()
    if is_file or len(given.parts) != 1 or given.suffix.lower() in (".pptx", ".potx"):
        return read_file(given)
    return saved_templates().load(given.name)
