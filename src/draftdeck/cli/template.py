"""`draftdeck template`: what slides will look like in a template, and the templates that are saved."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from draftdeck.cli.console import print_json, say, stdout, warn
from draftdeck.cli.files import check_output, save
from draftdeck.cli.options import AsJson, Force, Keep, Layouts, design_from, saved_templates
from draftdeck.errors import DraftDeckError
from draftdeck.making.render import describe_template, render_preview
from draftdeck.making.render.description import TemplateDescription


def template(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A .pptx or .potx, or a saved name. Without it, lists the saved ones."),
    ] = None,
    layouts: Layouts = None,
    keep: Keep = None,
    preview: Annotated[Path | None, typer.Option(metavar="OUT.pptx", help="Write a few slides in it.")] = None,
    save_as: Annotated[
        str | None,
        typer.Option(
            "--save", metavar="NAME", help="Save its design, with any --layout and --keep, for --template NAME."
        ),
    ] = None,
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Remove a saved template.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Show which layout of a template each kind of slide will use, preview it, or save it under a name."""
    if file is None:
        if layouts or keep or preview or save_as is not None:
            raise DraftDeckError("Name the template first: `draftdeck template FILE`.")
        _manage_saved(remove, as_json)
        return
    if remove is not None:
        raise DraftDeckError("Give --remove by itself: `draftdeck template --remove NAME`.")
    if preview:
        check_output(preview, [file])
    design = design_from(file, None, None, None, layouts, keep=keep)
    found = describe_template(design)
    if as_json:
        print_json(asdict(found))
    else:
        _print_layouts(file.name, found)
    if save_as is not None and design.template:
        name = saved_templates().save(save_as, design.template, design.layouts, design.keep)
        say(f"Saved as {name}. Use it with --template {name}.")
    if preview:
        rendered = render_preview(design)
        save({preview: rendered.pptx}, keep_earlier=not force)
        say(f"{preview}: {rendered.slides} preview slides")


def _manage_saved(remove: str | None, as_json: bool) -> None:
    saved = saved_templates()
    if remove is not None:
        saved.remove(remove)
        say(f"Removed {remove}.")
    if as_json:
        print_json({"templates": saved.names()})
    elif remove is None and saved.names():
        stdout.print("\n".join(saved.names()))
    elif remove is None:
        say("No template is saved. Save one with `draftdeck template FILE --save NAME`.")


def _print_layouts(name: str, found: TemplateDescription) -> None:
    stdout.print(f"{name}: {found.width} x {found.height} pt; sample slides left out: {found.sample_slides}\n")
    table = Table("No.", "Layout", "Used for", "Placeholders", box=None, pad_edge=False)
    added = [layout for layout in found.roles.values() if layout and layout.number is None]
    for layout in [*found.layouts, *(layout for index, layout in enumerate(added) if layout not in added[:index])]:
        roles = ", ".join(
            role
            for role, chosen in found.roles.items()
            if chosen and (chosen.number, chosen.name) == (layout.number, layout.name)
        )
        cells = (str(layout.number or "added"), layout.name, roles, ", ".join(layout.placeholders))
        table.add_row(*cells, style="bold" if roles else "dim")
    stdout.print(table)
    stdout.print(f"\nA slide holds about {found.room['lines']} lines of {2 * found.room['line_ems']} Latin characters.")
    stdout.print(f"To choose differently, add --layout ROLE=NUMBER. Roles: {', '.join(found.roles)}.")
    for warning in found.warnings:
        warn(warning)
