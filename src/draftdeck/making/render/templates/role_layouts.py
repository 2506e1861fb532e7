"""Gives every role a layout that is ready for slides: the template's own where it will do, or else an added one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from pptx.opc.package import Part
from pptx.package import Package

from draftdeck.errors import DraftDeckError
from draftdeck.making.render.colours import Colour, Rgb
from draftdeck.making.render.model import LayoutRole, Samples, SlideLayout
from draftdeck.making.render.ooxml.layouts import LayoutReader
from draftdeck.making.render.ooxml.masters import set_accents
from draftdeck.making.render.ooxml.package import listed
from draftdeck.making.render.ooxml.record import DesignRecord
from draftdeck.making.render.ooxml.slides import SampleSlide
from draftdeck.making.render.templates.accents import brand_accents
from draftdeck.making.render.templates.added_layouts import Addition, calm_opener_area
from draftdeck.making.render.templates.area import like_content, spread_out
from draftdeck.making.render.templates.brand import Motif, find_motifs
from draftdeck.making.render.templates.clearance import cleared, needed_panel
from draftdeck.making.render.templates.layout_clues import has_heading, has_own_message
from draftdeck.making.render.templates.lone_shapes import surely_design
from draftdeck.making.render.templates.placeholder_uses import arranged
from draftdeck.making.render.templates.roles import (
    base_layout,
    choose_layouts,
    overridden,
    uses_another_design,
)
from draftdeck.messages import Notice

_ADDED = "DraftDeck "
_OPENERS: dict[LayoutRole, int] = {"cover": 40, "section": 32}
"""With the size of a title that we add."""


def recorded_roles(record: DesignRecord, layouts: Sequence[SlideLayout]) -> dict[LayoutRole, SlideLayout]:
    """None at all if the layouts have been changed since, so that one of them will no longer do."""
    roles = {}
    for role, (number, name) in record.roles.items():
        alike = [layout for layout in layouts if layout.name == name and _can_serve(role, layout)]
        if not alike:
            return {}
        roles[role] = next((layout for layout in alike if layout.number == number), alike[0])
    return roles if {"content", *_OPENERS} <= roles.keys() and roles["content"].bodies else {}


class RoleLayouts:
    """`roles` always has a cover, a section and a content layout, each with a title."""

    def __init__(
        self, package: Package, layouts: Sequence[SlideLayout], reader: LayoutReader, may_recolour: bool
    ) -> None:
        """Without `may_recolour` the theme stays as it is, for the sake of slides that are kept."""
        self._package, self._layouts, self._reader, self._may_recolour = package, layouts, reader, may_recolour
        self._additions: dict[LayoutRole, Addition] = {}
        self._accents: dict[str, tuple[Colour, ...]] = {}
        """By master."""
        self.roles: dict[LayoutRole, SlideLayout] = {}
        self.warnings: list[str] = []

    def fill(
        self, samples: Samples, slides: Sequence[SampleSlide], overrides: Mapping[str, str], keep: Sequence[str]
    ) -> None:
        # A layout that the user names is taken as it is.
        wanted = overridden(self._layouts, overrides)
        motifs, self.warnings = ({}, []) if "content" in wanted else find_motifs(slides)
        motifs, doubts = surely_design({role: motifs[role] for role in motifs if role not in wanted}, slides, keep)
        self.warnings += doubts
        drawn = {role: motif for role, motif in motifs.items() if motif.is_drawn}
        roles = choose_layouts(self._layouts, samples, wanted)
        base = roles.get("content") or roles.get("title-only") or base_layout(self._layouts, samples)
        if "content" in drawn and not _suits(base, drawn["content"]):
            base = drawn["content"].sample.layout
        elif "content" not in wanted and uses_another_design(self._layouts, samples, base):
            self.warnings.append(
                Notice(
                    "The template's slides use more than one design, and only the commonest was kept. To use "
                    "another, name its layout for the role `content`."
                )
            )
        self._recolour(base, brand_accents(base, drawn, slides), slides)
        self.roles = {role: self._coloured(layout) for role, layout in roles.items()}
        self._fill_content(self._coloured(base), motifs.get("content"))
        for role in _OPENERS:
            motif = motifs.get(role)
            if role in wanted:
                self._give_title(role)
            elif motif and (motif.is_drawn or _is_typed_on_artwork(motif, base)):
                self._follow(role, motif, base)
            else:
                self._fill_opener(role, "content" in drawn)
            self._make_readable(role)
        for role in ("content", "columns", "title-only"):
            if role in self.roles:
                self._make_readable(role)
        self._settle()

    def restore(self, roles: Mapping[LayoutRole, SlideLayout], record: DesignRecord) -> None:
        """For a file whose layouts we have made ready before."""
        self._accents[roles["content"].master] = tuple(Colour(name, rgb) for name, rgb in record.accents)
        for role, layout in roles.items():
            # One that we added has no number, and its footers were not placed by a designer.
            self.roles[role] = self._coloured(replace(layout, number=0) if layout.name.startswith(_ADDED) else layout)
        self._settle()

    def record(self) -> DesignRecord:
        masters = listed(self._package.presentation_part, "p:sldMasterIdLst/*/@r:id")
        parts = [str(part.partname) for master in masters for part in listed(master, "p:sldLayoutIdLst/*/@r:id")]
        return DesignRecord(
            roles={role: (parts.index(layout.part) + 1, layout.name) for role, layout in self.roles.items()},
            accents=[(colour.name, colour.base) for colour in self._accents.get(self.roles["content"].master, ())],
        )

    def _recolour(self, base: SlideLayout, accents: Sequence[Rgb], slides: Sequence[SampleSlide]) -> None:
        if accents and self._may_recolour:
            set_accents(self._package, base, accents, [slide.part for slide in slides])
        names = (f"accent{number}" if self._may_recolour else "" for number in count(1))
        self._accents[base.master] = tuple(map(Colour, names, accents))

    def _fill_content(self, base: SlideLayout, motif: Motif | None) -> None:
        roles, drawn = self.roles, motif if motif and motif.is_drawn else None
        is_usable = "content" in roles and roles["content"].part == base.part and bool(base.title and base.bodies)
        like = motif.heading if motif and (drawn or (not base.title and _suits(base, motif))) else None
        if like and like.inherits and has_heading(base):
            like = None
        if like or (drawn and not is_usable):
            # They would not go with the new title.
            roles.pop("columns", None)
            roles.pop("title-only", None)
        roles["content"] = base
        for role in ("content", "columns", "title-only"):
            if drawn and role in roles:
                roles[role] = self._added(role).carry(drawn)
        if like or not is_usable:
            roles["content"] = self._added("content").lay_out_content(like)
        if not is_usable and not (drawn and any(layout.title and layout.bodies for layout in self._layouts)):
            self.warnings.append(
                Notice("The template has no usable layout with a title and a body, so one was added to its master.")
            )

    def _follow(self, role: LayoutRole, motif: Motif, base: SlideLayout) -> None:
        """Makes a cover or a divider like its sample."""
        layout = motif.sample.layout
        # Blank paper is the same on any master, and one master is better than two.
        self.roles[role] = (
            base if layout.backdrop.is_plain and base.backdrop.is_plain and layout.master != base.master else layout
        )
        keeps_title = motif.heading and motif.heading.inherits and motif.heading.is_title and self.roles[role] is layout
        self.roles[role] = self._added(role).carry(motif)
        if not keeps_title:
            self.roles[role] = self._added(role).lay_out_opener(motif.heading, _OPENERS[role])

    def _fill_opener(self, role: LayoutRole, is_content_drawn: bool) -> None:
        """With the template's own layout, or else the other opener's, or else one made from the content layout."""
        roles = self.roles
        is_drawn = is_content_drawn or (
            role == "section" and "cover" in self._additions and not roles["cover"].backdrop.is_plain
        )
        own, other = roles.get(role), roles.get("section" if role == "cover" else "cover")
        if own and not (is_drawn and own.backdrop.is_plain):
            self._give_title(role)
        elif other and other.title and not has_heading(other) and not (is_drawn and other.backdrop.is_plain):
            roles[role] = other
        else:
            roles[role] = roles["content"]
            roles[role] = self._added(role).lay_out_opener(None, _OPENERS[role])

    def _give_title(self, role: LayoutRole) -> None:
        if not self.roles[role].title:
            self.roles[role] = self._added(role).lay_out_opener(None, _OPENERS[role])

    def _make_readable(self, role: LayoutRole) -> None:
        roles, is_opener = self.roles, role in _OPENERS
        _check(role, roles[role])
        if roles[role].retitled:
            roles[role] = self._added(role).layout
        if is_opener and needed_panel(roles[role], True) and calm_opener_area(roles[role]):
            roles[role] = self._added(role).lay_out_opener(None, _OPENERS[role])
        if not (panel := needed_panel(roles[role], is_opener)):
            return
        if role in ("columns", "title-only"):
            del roles[role]
        else:
            roles[role] = self._added(role).put_panel(panel)
            self.warnings.append(
                Notice("The template leaves no calm place for text, so a panel covers part of its picture.")
            )

    def _settle(self) -> None:
        roles = self.roles
        if "title-only" in roles:
            roles["title-only"] = like_content(roles["title-only"], roles["content"])
        else:
            roles["content"] = spread_out(roles["content"])
        self.roles = {role: cleared(layout, role in _OPENERS) for role, layout in roles.items()}

    def _added(self, role: LayoutRole) -> Addition:
        """The role's added layout, which is made from its present one at the first change."""
        if role not in self._additions:
            name = f"{_ADDED}{role.replace('-', ' ').title()}"
            self._additions[role] = Addition(self._package, self.roles[role], name, self._read)
        return self._additions[role]

    def _read(self, part: Part) -> SlideLayout:
        return self._coloured(arranged(self._reader.added(part)))

    def _coloured(self, layout: SlideLayout) -> SlideLayout:
        if not (accents := self._accents.get(layout.master)):
            return layout
        scheme = (*layout.style.scheme[:4], *accents, *layout.style.scheme[10:])
        return replace(layout, style=replace(layout.style, scheme=scheme, marks=(accents[0].rgb,)))


def _is_typed_on_artwork(motif: Motif, content: SlideLayout) -> bool:
    """Whether the sample has a layout with a design of its own, but no place there for its title."""
    layout, heading = motif.sample.layout, motif.heading
    if not heading or motif.backdrop.is_plain or _suits(content, motif) or has_own_message(layout):
        return False
    return not heading.in_placeholder or (not heading.inherits and has_heading(layout))


def _suits(layout: SlideLayout, motif: Motif) -> bool:
    """Whether the motif looks on this layout as it does on its sample."""
    return layout.backdrop is motif.sample.layout.backdrop


def _can_serve(role: LayoutRole, layout: SlideLayout) -> bool:
    too_small = role not in _OPENERS and min(layout.area.width / 200, layout.area.height / 100) < 1
    return bool(layout.title) and not too_small and (role != "columns" or len(layout.bodies) > 1)


def _check(role: LayoutRole, layout: SlideLayout) -> None:
    if not _can_serve(role, layout):
        raise DraftDeckError(
            Notice(
                "Layout {layout} lacks the placeholders or the room for the role {role}. Name another; "
                "`draftdeck template` lists them.",
                layout=repr(layout.name),
                role=repr(role),
            )
        )
