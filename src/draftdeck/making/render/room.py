"""How much a slide holds in a design, for a writer that wants to keep its slide count."""

from dataclasses import dataclass, field

from draftdeck.deck import Deck, Slide, Span
from draftdeck.limits.pictures import CheckedImage
from draftdeck.making.render.design import Design
from draftdeck.making.render.layout.pages import Composer
from draftdeck.making.render.metrics import LINE_PITCH
from draftdeck.making.render.templates.template import load_template

_ANY_PICTURE = CheckedImage(b"", ".png", 1600, 1200)


@dataclass(frozen=True)
class Room:
    """What reads comfortably. An em is one Japanese character, or about two Latin ones."""

    title_ems: int
    line_ems: int
    lines: int
    _composer: Composer = field(repr=False, compare=False)

    def fits(self, slide: Slide) -> bool:
        """Whether the slide takes exactly one page. Its pictures are taken to be 4:3."""
        return self._composer.spread(slide, (Span("-"),)).pages == 1


def measure_room(design: Design) -> Room:
    """Raises `DraftDeckError` if the design cannot be used."""
    # With a footer, since one may take a little of the room.
    composer = Composer(load_template(design), Deck(footer="-"), "en-US", lambda _: _ANY_PICTURE)
    stage = composer.stages["content"]
    title, size = stage.title, min(composer.fitter.sizes[0], stage.style.size)
    title_lines = 2 if (title.size_for([(Span("-\n-"),)]) or 0) >= title.floor - 2 else 1
    return Room(
        title_ems=int(0.9 * title_lines * title.slot.box.width / min(title.sizes[0], 1.2 * title.floor)),
        line_ems=int(stage.area.width / size) - 3,
        lines=int(stage.area.height / (size * (LINE_PITCH + 0.5))),
        _composer=composer,
    )
