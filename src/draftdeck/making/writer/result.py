"""What the writer gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from draftdeck.deck import Deck, Slide
from draftdeck.making.facts.tables import Query
from draftdeck.messages import on_slide

type Author = Literal["model", "fallback", "source"]
"""`source` is a slide that needed no model: a short passage, a table, a picture or the agenda."""


@dataclass(frozen=True)
class WrittenSlide:
    slide: Slide
    author: Author
    warnings: Sequence[str] = ()
    images: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    heading: str | None = None
    """What an agenda calls it, if not by its title."""


@dataclass(frozen=True)
class WrittenDeck:
    """A deck, who wrote each slide after the cover, and the source's pictures that it names."""

    deck: Deck
    authors: tuple[Author, ...]
    warnings: tuple[str, ...]
    images: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    writer: str = "quick"
    queries: tuple[Query, ...] = ()


def assemble(cover: Deck, slides: Sequence[WrittenSlide], warnings: Sequence[str]) -> WrittenDeck:
    numbered = [on_slide(number, warning) for number, one in enumerate(slides, 2) for warning in one.warnings]
    return WrittenDeck(
        cover.model_copy(update={"slides": [one.slide for one in slides]}),
        tuple(one.author for one in slides),
        (*warnings, *numbered),
        {name: data for one in slides for name, data in one.images.items()},
    )
