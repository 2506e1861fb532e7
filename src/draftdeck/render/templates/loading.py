"""Turns a design into a template that is ready for slides. The last few are kept, so a deck costs little to start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from lxml import etree

from draftdeck.errors import DraftDeckError
from draftdeck.limits import ZIP_ERRORS, checked_zip, damaged
from draftdeck.render.design import Design
from draftdeck.render.model import Layout, Role, Samples
from draftdeck.render.ooxml.package import ROOT, Package, read_package
from draftdeck.render.ooxml.presentation import main_part
from draftdeck.render.templates.adding import add_missing
from draftdeck.render.templates.area import like_content
from draftdeck.render.templates.choosing import choose_layouts
from draftdeck.render.templates.cleaning import read_samples, without_samples
from draftdeck.render.templates.reading import read_layouts
from draftdeck.render.templates.themes import build_theme

_NAME = "The template"


@dataclass(frozen=True)
class Template:
    """A package with no slides. `roles` always has a cover, a section and a content layout, each with a title."""

    package: Package
    layouts: Sequence[Layout]
    """Its own, without those that were added."""
    roles: Mapping[Role, Layout]
    samples: Samples
    warnings: tuple[str, ...]


def load_template(design: Design) -> Template:
    overrides = tuple(sorted((role, str(layout)) for role, layout in design.layouts.items()))
    if design.template is None:
        return _from_theme(design.theme, design.accent, design.logo, overrides)
    template = _from_file(design.template, overrides)
    if ignored := [name for name in ("theme", "accent", "logo") if getattr(design, name)]:
        warning = f"A template brings its own look, so this was not applied: {', '.join(ignored)}."
        return replace(template, warnings=(*template.warnings, warning))
    return template


@lru_cache(maxsize=8)
def _from_theme(
    name: str | None, accent: str | None, logo: bytes | None, overrides: tuple[tuple[str, str], ...]
) -> Template:
    return _prepare(build_theme(name, accent, logo), dict(overrides))


@lru_cache(maxsize=2)
def _from_file(data: bytes, overrides: tuple[tuple[str, str], ...]) -> Template:
    with checked_zip(data, _NAME) as archive:
        try:
            package = read_package(archive)
            if any("purl.oclc.org" in link.type for link in package[ROOT].links):
                raise DraftDeckError(f"{_NAME} is a Strict Open XML file. Save it as an ordinary .pptx or .potx.")
            if not package[main_part(package)].target("slideMaster"):
                raise DraftDeckError(f"{_NAME} is not a PowerPoint file. Give a .pptx or .potx.")
            return _prepare(package, dict(overrides))
        except (*ZIP_ERRORS, LookupError, ArithmeticError, etree.XMLSyntaxError):
            raise damaged(_NAME) from None


def _prepare(package: Package, overrides: Mapping[str, str]) -> Template:
    samples = read_samples(package)
    package = without_samples(package)
    layouts = read_layouts(package)
    if not layouts:
        raise DraftDeckError(f"{_NAME} has no layouts. Open it in PowerPoint and save it again.")
    roles = choose_layouts(layouts, samples, overrides)
    warnings = []
    if added := add_missing(package, layouts, roles, samples):
        by_part = {layout.part: layout for layout in read_layouts(package)}
        roles |= {role: by_part[part] for role, part in added.items()}
    if "content" in added:
        warnings.append("The template has no usable layout with a title and a body, so one was added to its master.")
    if "title-only" in roles:
        roles["title-only"] = like_content(roles["title-only"], roles["content"])
    roles.setdefault("cover", roles.get("section") or roles["content"])
    roles.setdefault("section", roles["cover"])
    for role, layout in roles.items():
        too_small = role not in ("cover", "section") and min(layout.area.width / 200, layout.area.height / 100) < 1
        if not layout.title or too_small or (role == "columns" and len(layout.bodies) < 2):
            raise DraftDeckError(
                f"Layout {layout.name!r} lacks the placeholders or the room for the role {role!r}. "
                "Name another; `draftdeck template` lists them."
            )
    return Template(package, layouts, roles, samples, tuple(warnings))
