"""How a deck should look, and what comes of rendering it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice

type ImageLoader = Callable[[str], bytes]
"""Returns the image that a deck names, or raises `DraftDeckError` with the reason."""


@dataclass(frozen=True)
class Design:
    """A company template or one of our themes. `theme`, `accent` and `logo` apply only without a template."""

    template: bytes | None = field(default=None, repr=False)
    theme: str | None = None
    """`light` (the default), `dark` or `business`."""
    accent: str | None = None
    """A colour as `#RRGGBB`."""
    logo: bytes | None = field(default=None, repr=False)
    layouts: Mapping[str, str] = field(default_factory=dict)
    """Overrides of the layouts chosen: a role to a layout's name or number."""
    append_to: bytes | None = field(default=None, repr=False)
    """A deck whose own slides stay as they are. The new slides follow them, in its design."""
    notes: str = ""
    """What the speaker notes hold besides the deck's own: nothing, a `script`, or each slide's `evidence`."""
    keep: Sequence[str] = ()
    """Shapes on the template's slides to copy although they may be content, each as `NAME` or `SLIDE:NAME`."""

    @property
    def has_look(self) -> bool:
        return any((self.template, self.theme, self.accent, self.logo, self.append_to))

    def __post_init__(self) -> None:
        if self.notes not in ("", "script", "evidence"):
            raise DraftDeckError(Notice('The notes can hold script or evidence, not "{text}".', text=self.notes))


@dataclass(frozen=True)
class Rendered:
    """A PowerPoint file. `slides` counts the new slides, with the cover and continuation slides."""

    pptx: bytes = field(repr=False)
    slides: int
    warnings: tuple[str, ...] = ()
    origins: tuple[int | None, ...] = ()
    """For each new slide, its index in `deck.slides`; None for the cover."""
    kept: int = 0
    """How many slides of `Design.append_to` come before the new ones."""
