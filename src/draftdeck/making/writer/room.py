"""What the writer needs to know of the template."""

from typing import Protocol

from draftdeck.deck import Slide


class Room(Protocol):
    """How much one slide holds in comfort, in widths of a full-width character."""

    @property
    def title_ems(self) -> float: ...

    @property
    def line_ems(self) -> float: ...

    @property
    def lines(self) -> int: ...

    def fits(self, slide: Slide) -> bool:
        """Whether the slide needs no continuation."""
        ...
