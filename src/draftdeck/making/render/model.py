"""A template's layouts as the renderer sees them, and a finished slide."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from draftdeck.deck import Alignment
from draftdeck.making.render.backdrop import Backdrop
from draftdeck.making.render.canvas import Anchor, Drawn, Insets
from draftdeck.making.render.colours import Rgb
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Style

type LayoutRole = Literal["cover", "section", "content", "columns", "title-only"]
ROLES: tuple[LayoutRole, ...] = ("cover", "section", "content", "columns", "title-only")
type Caption = Literal["lead", "takeaway", "source"]

TEXT_BOX = ""
TITLE_KINDS = ("title", "ctrTitle")
TEXT_KINDS = ("obj", "body", "subTitle")
CONTENT_KINDS = (*TEXT_KINDS, "tbl", "chart")
FOOTER_KINDS = ("dt", "ftr", "sldNum")


@dataclass(frozen=True)
class Level:
    """The format that a paragraph inherits at one list level. The defaults are those of a plain text box."""

    size: float = 18
    declared: bool = False
    """Whether the template states it. If not, programs differ in what they assume."""
    bold: bool = False
    caps: bool = False
    align: Alignment = "left"
    pitch: float | None = 1
    """Line spacing, where 1 is single; None where it is fixed in points."""
    spaced: bool = False
    """Whether it has space above or below."""
    margin: float = 0
    hang: float = 0
    bullet: str = ""
    """The XML of its bullet, or nothing."""
    marked: bool = False
    """Whether it has a bullet or a number of any kind."""
    colour: Rgb | None = None
    stretch: float = 1
    tracking: float = 0
    font: str = ""
    prompt_colours: tuple[Rgb, ...] = ()
    """Where no colour is inherited: those of the prompts on the master and the layout."""


@dataclass(frozen=True)
class Slot:
    """A placeholder of a layout."""

    kind: str
    index: str | None
    box: Box
    inherited: Box | None
    """The box that a slide inherits, where it can rely on one."""
    levels: tuple[Level, ...]
    insets: Insets
    anchor: Anchor
    ground: Rgb
    prompt: str = ""
    turned: bool = False
    """Whether its text is vertical or rotated."""
    name: str = ""
    caption: Caption | None = None
    """What it is for, if it is for one of the lines around the content."""
    room: Box | None = None
    """How far it may grow without reaching a picture or an edge."""
    fill: Rgb | None = None
    position: int = 0
    """Among the layout's placeholders, whose indexes need not differ."""

    @property
    def filled(self) -> bool:
        return self.fill is not None

    def level(self, depth: int = 0) -> Level:
        return self.levels[min(depth, len(self.levels) - 1)]


@dataclass(frozen=True)
class Decoration:
    """A logo, band, rule or fixed text of a layout or its master."""

    box: Box
    text: str
    has_number: bool
    from_master: bool = False


@dataclass(frozen=True, eq=False)
class SlideLayout:
    """A slide layout. Numbers count from 1 across all masters, and an added layout has 0."""

    number: int
    name: str
    type: str
    part: str
    master: str
    page: Box
    slots: tuple[Slot, ...]
    master_slots: tuple[Slot, ...]
    decorations: tuple[Decoration, ...]
    area: Box
    """What is free for content."""
    style: Style
    backdrop: Backdrop
    retitled: bool = False
    """Whether `title` is a text placeholder that we take for the title. Slides need a copy in which it is one."""

    @cached_property
    def title(self) -> Slot | None:
        return self.slot(*TITLE_KINDS)

    @cached_property
    def texts(self) -> list[Slot]:
        """The placeholders for text, largest first."""
        return sorted((slot for slot in self.slots if slot.kind in TEXT_KINDS), key=lambda slot: -round(slot.box.area))

    @cached_property
    def bodies(self) -> list[Slot]:
        """`texts` without the captions."""
        return [slot for slot in self.texts if not slot.caption]

    @property
    def lead(self) -> Slot | None:
        """The placeholder for the line under the title. Like the other captions, it lies outside `area`."""
        return self._caption("lead")

    @property
    def takeaway(self) -> Slot | None:
        return self._caption("takeaway")

    @property
    def source(self) -> Slot | None:
        return self._caption("source")

    def _caption(self, caption: Caption) -> Slot | None:
        return next((slot for slot in self.slots if slot.caption == caption), None)

    def slot(self, *kinds: str) -> Slot | None:
        return next((slot for slot in self.slots if slot.kind in kinds), None)

    def ground_at(self, box: Box) -> Rgb:
        return self.backdrop.ground(box)

    def text_box(self, box: Box, size: float, align: Alignment, anchor: Anchor = "top") -> Slot:
        """Stands in for a placeholder that the layout lacks."""
        level = Level(size, align=align, stretch=self.style.stretch)
        return Slot(TEXT_BOX, None, box, None, (level,), (7.2, 0, 7.2, 0), anchor, self.ground_at(box))


@dataclass(frozen=True)
class Samples:
    """What a template's own slides tell about it."""

    layouts: Sequence[str] = ()
    """The layout part of each."""
    footer: str = ""


type PlacedShape = tuple[Drawn, Slot | None]


@dataclass(frozen=True)
class FinishedSlide:
    """A slide, ready to be written: what is drawn on it, each in its placeholder if it has one."""

    layout: SlideLayout
    style: Style
    placed: Sequence[PlacedShape]
    notes: str = ""
    section: str | None = None
    """The name of the section that it opens."""
