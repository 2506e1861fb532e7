"""Gives a deck that has just been written its links to the sources, so that it can be refreshed."""

from collections.abc import Collection, Container, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from draftdeck.deck import replace_slide, to_markdown
from draftdeck.errors import CancelledError
from draftdeck.making.control import Control
from draftdeck.making.facts.index import Index
from draftdeck.making.refresh.own_decks import OwnDeck
from draftdeck.making.render import Rendered
from draftdeck.messages import Notice
from draftdeck.text import folded

if TYPE_CHECKING:
    from draftdeck.pipeline.decks import Outcome

_NOT_LINKED = Notice("The figures could not be linked to the sources, so a refresh will need those sources again.")


def linked(
    outcome: "Outcome",
    index: Index,
    control: Control,
    only: Container[int] | None = None,
    scope: tuple[str, str] | None = None,
    withheld: Collection[str] = (),
) -> "Outcome":
    """Links every slide, or `only` those with these indexes, and then the others' Markdown stays as it was typed.

    A deck that was made from the rows with one value in a column has the two as its `scope`. If a link would name
    one of the `withheld` labels, as a row that its sum leaves out, the deck stays as it is.
    """
    if not index.documents or control.seconds_left == 0:
        return outcome
    try:
        own = OwnDeck(
            outcome.deck,
            Rendered(outcome.pptx, outcome.slides, (), outcome.origins, outcome.kept_slides),
            control.pause,
        )
        deck = own.link(index, only, scope)
        pptx = own.saved()
    except CancelledError:
        raise
    except Exception:  # The deck may have taken minutes to write, and is whole without its links.
        return replace(outcome, warnings=(*outcome.warnings, _NOT_LINKED))
    names = _texts_in([one.fields for links in (deck.links, *(own.links for own in deck.slides)) for one in links])
    if withheld and any(folded(name) in withheld for name in names):
        return replace(outcome, warnings=(*outcome.warnings, _NOT_LINKED))
    markdown = to_markdown(deck) if only is None else outcome.markdown
    for at, slide in enumerate(deck.slides) if only is not None else ():
        if slide != outcome.deck.slides[at]:
            markdown = replace_slide(markdown, at, slide)
    return replace(outcome, deck=deck, markdown=markdown, pptx=pptx)


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _texts_in(item)
