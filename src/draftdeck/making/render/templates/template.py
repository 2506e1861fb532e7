"""Turns a design into a template that is ready for slides. The last few are kept, so a deck costs little to start."""

import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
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
from draftdeck.making.render.ooxml.record import DesignRecord, read_record, write_record
from draftdeck.making.render.ooxml.repairs import repair
from draftdeck.making.render.ooxml.samples import read_samples, remove_samples, slides_of
from draftdeck.making.render.ooxml.slides import read_slides
from draftdeck.making.render.ooxml.traces import remove_traces
from draftdeck.making.render.templates.choices import read_choices
from draftdeck.making.render.templates.lone_shapes import is_standing_footer
from draftdeck.making.render.templates.placeholder_uses import arranged
from draftdeck.making.render.templates.role_layouts import RoleLayouts, recorded_roles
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
    """How many of the file's slides come before the new ones, which is 0 unless it is a deck to append to."""


def load_template(design: Design) -> LoadedTemplate:
    overrides = tuple(sorted((role, str(layout)) for role, layout in design.layouts.items()))
    keep = tuple(design.keep)
    settings: tuple[str, ...]
    if design.append_to is not None:
        template, settings = (
            _from_file(design.append_to, overrides, keep, True),
            ("template", "theme", "accent", "logo"),
        )
    elif design.template is not None:
        template, settings = _from_file(design.template, overrides, keep, False), ("theme", "accent", "logo")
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


def design_only(design: Design) -> bytes:
    """A template that gives the same slides as this design, and holds nothing else."""
    return load_template(design).pptx


@contextmanager
def readable(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """Checks a file's limits, and tells of any damage that reading it meets."""
    with checked_zip(data, name) as archive:
        try:
            yield archive
        except _DAMAGE:
            raise damaged(name) from None
        except RecursionError:
            raise too_complex(name) from None


@lru_cache(maxsize=8)
def _from_theme(
    name: str | None, accent: str | None, logo: bytes | None, overrides: tuple[tuple[str, str], ...]
) -> LoadedTemplate:
    package = build_theme(name, accent, logo)
    return _prepare(package, dict(overrides), (), keep_slides=False, is_ours=True)


@lru_cache(maxsize=2)
def _from_file(
    data: bytes, overrides: tuple[tuple[str, str], ...], keep: tuple[str, ...], keep_slides: bool
) -> LoadedTemplate:
    name = Notice("The deck to append to") if keep_slides else _NAME
    with readable(data, name) as archive:
        return _prepare(open_package(data, name), read_choices(archive) | dict(overrides), keep, keep_slides)


def _prepare(
    package: Package, overrides: Mapping[str, str], keep: Sequence[str], keep_slides: bool, is_ours: bool = False
) -> LoadedTemplate:
    samples, slide_parts = read_samples(package), slides_of(package)
    # The slides of a template may have been redrawn since we wrote its record.
    record = read_record(package) if keep_slides or not slide_parts else DesignRecord()
    if not keep_slides:
        remove_samples(package)
    warnings = repair(package)
    reader = LayoutReader(package)
    if not (layouts := list(map(arranged, reader.layouts()))):
        raise DraftDeckError(Notice("{file} has no layouts. Open it in PowerPoint and save it again.", file=_NAME))
    chosen, recorded = (
        RoleLayouts(package, layouts, reader, may_recolour=not keep_slides),
        recorded_roles(record, layouts),
    )
    if recorded and not (overrides or keep):
        chosen.restore(recorded, record)
    else:
        # The other layouts of the body go with the content layout, so a new one chooses them anew.
        staying = [role for role in recorded if "content" not in overrides or role in ("cover", "section")]
        named = {str(role): str(recorded[role].number) for role in staying if role not in overrides} | dict(overrides)
        chosen.fill(samples, read_slides(slide_parts, layouts, reader), named, keep)
    warnings += chosen.warnings
    footer = record.footer if recorded else samples.footer
    if footer and not (keep_slides or recorded or _is_design(footer, layouts)):
        warnings.append(
            Notice(
                'Text that recurs on the template\'s slides was left out: "{text}". To keep it, set `footer`.',
                text=footer,
            )
        )
        footer = ""
    later = min(record.later, len(slide_parts))
    carried = {"footer": footer, "later": later, "is_proposal": keep_slides and record.is_proposal}
    write_record(package, chosen.record().model_copy(update=carried))
    if not (keep_slides or is_ours):
        remove_traces(package, layouts[0].page)
    kept = len(slide_parts) - later if keep_slides else 0
    samples = replace(samples, footer=footer)
    return LoadedTemplate(saved(package), layouts, chosen.roles, samples, tuple(dict.fromkeys(warnings)), kept)


def _is_design(footer: str, layouts: Sequence[SlideLayout]) -> bool:
    prompts = {
        slot.prompt for layout in layouts for slot in (*layout.slots, *layout.master_slots) if slot.kind == "ftr"
    }
    return footer in prompts or is_standing_footer(footer)
