"""`draftdeck template`: which layouts of a template the slides will use."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from draftdeck.cli.console import print_json, stdout, warn
from draftdeck.cli.options import AsJson, Layouts, design_from
from draftdeck.render import describe_template


def template(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .pptx or .potx.")],
    layouts: Layouts = None,
    as_json: AsJson = False,
) -> None:
    """Show a template's layouts, and which one each kind of slide will use."""
    found = describe_template(design_from(file, None, None, None, layouts))
    if as_json:
        print_json(asdict(found))
        return
    stdout.print(f"{file.name}: {found.width} x {found.height} pt; sample slides left out: {found.sample_slides}\n")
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
