"""Turns a design into a template that is ready for slides. The last few are kept, so a deck costs little to start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from lxml import etree
from pptx.exc import PythonPptxError
from pptx.package import Package

from draftdeck.errors import DraftDeckError
from draftdeck.limits import damaged, too_complex
from draftdeck.limits.archives import ZIP_ERRORS, checked_zip
from draftdeck.making.render.design import Design
from draftdeck.making.render.model import LayoutRole, Samples, SlideLayout
from draftdeck.making.render.ooxml.layouts import LayoutReader
from draftdeck.making.render.ooxml.package import open_package, saved
from draftdeck.making.render.ooxml.repairs import repair
from draftdeck.making.render.ooxml.samples import read_samples, remove_samples, slides_of
from draftdeck.making.render.ooxml.slides import read_slides
from draftdeck.making.render.templates.choices import read_choices, write_choices
from draftdeck.making.render.templates.placeholder_uses import arranged
from draftdeck.making.render.templates.role_layouts import RoleLayouts
from draftdeck.making.render.templates.themes import build_theme
from draftdeck.messages import Notice

_NAME = Notice("The template")
_DAMAGE = (*ZIP_ERRORS, LookupError, ArithmeticError, etree.XMLSyntaxError, PythonPptxError)


@dataclass(frozen=True)
class LoadedTemplate:
    """A file that is ready for slides. `roles` always has a cover, a section and a content layout, with titles."""

    pptx: bytes
    layouts: Sequence[SlideLayout]
    """Its own, without those that were added."""
    roles: Mapping[LayoutRole, SlideLayout]
    samples: Samples
    warnings: tuple[str, ...]
    kept: int
    """How many slides the file holds already, which is 0 unless it is a deck to append to."""


def load_template(design: Design) -> LoadedTemplate:
    overrides = tuple(sorted((role, str(layout)) for role, layout in design.layouts.items()))
    settings: tuple[str, ...]
    if design.append_to is not None:
        template, settings = _from_file(design.append_to, overrides, True), ("template", "theme", "accent", "logo")
    elif design.template is not None:
        template, settings = _from_file(design.template, overrides, False), ("theme", "accent", "logo")
    else:
        return _from_theme(design.theme, design.accent, design.logo, overrides)
    if ignored := ", ".join(name for name in settings if getattr(design, name)):
        warning = (
            Notice("A template brings its own look, so this was not applied: {settings}.", settings=ignored)
            if design.append_to is None
            else Notice(
                "New slides take the look of the deck that they join, so this was not applied: {settings}.",
                settings=ignored,
            )
        )
        return replace(template, warnings=(*template.warnings, warning))
    return template


def with_layouts(template: bytes, layouts: Mapping[str, str]) -> bytes:
    """The template with these overrides as its defaults. Raises `DraftDeckError` if it cannot be used so."""
    load_template(Design(template=template, layouts=layouts))
    return write_choices(template, layouts) if layouts else template


@lru_cache(maxsize=8)
def _from_theme(
    name: str | None, accent: str | None, logo: bytes | None, overrides: tuple[tuple[str, str], ...]
) -> LoadedTemplate:
    return _prepare(build_theme(name, accent, logo), dict(overrides), False)


@lru_cache(maxsize=2)
def _from_file(data: bytes, overrides: tuple[tuple[str, str], ...], keep_slides: bool) -> LoadedTemplate:
    name = Notice("The deck to append to") if keep_slides else _NAME
    with checked_zip(data, name) as archive:
        choices = read_choices(archive) | dict(overrides)
    try:
        return _prepare(open_package(data, name), choices, keep_slides)
    except _DAMAGE:
        raise damaged(name) from None
    except RecursionError:
        raise too_complex(name) from None


def _prepare(package: Package, overrides: Mapping[str, str], keep_slides: bool) -> LoadedTemplate:
    samples, slide_parts = read_samples(package), slides_of(package)
    if not keep_slides:
        remove_samples(package)
    warnings = repair(package)
    reader = LayoutReader(package)
    if not (layouts := list(map(arranged, reader.layouts()))):
        raise DraftDeckError(Notice("{file} has no layouts. Open it in PowerPoint and save it again.", file=_NAME))
    slides = read_slides(slide_parts, layouts, reader)
    chosen = RoleLayouts(package, layouts, reader, may_recolour=not keep_slides)
    chosen.fill(samples, slides, overrides)
    roles, warnings = chosen.roles, list(dict.fromkeys((*warnings, *chosen.warnings)))
    return LoadedTemplate(saved(package), layouts, roles, samples, tuple(warnings), len(samples.layouts) * keep_slides)
