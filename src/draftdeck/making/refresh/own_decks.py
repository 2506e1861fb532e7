"""Links the decks that we write, and carries those links from the deck model into each file rendered from it.

The model's links are as the file's, and are matched to shapes by their figures, so they outlast edits of the Markdown
and another template.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence

from draftdeck.deck import DataLink, Deck
from draftdeck.making.editing import EditedDeck, EditedShape
from draftdeck.making.facts.addresses import Address, read_address
from draftdeck.making.facts.index import Index
from draftdeck.making.refresh.data.formulas import Label
from draftdeck.making.refresh.decks import links_of
from draftdeck.making.refresh.linking.decks import link_deck
from draftdeck.making.refresh.slides.links import ShapeLinks, links_json, read_shape_links
from draftdeck.making.refresh.slides.pages import Outcome, Page, read_pages
from draftdeck.making.refresh.slides.store import attach_figures, located, store_links, stored_links
from draftdeck.making.refresh.slides.workings import store_workings
from draftdeck.making.render import Rendered
from draftdeck.messages import Notice


def has_links(deck: Deck) -> bool:
    return bool(deck.links) or any(slide.links for slide in deck.slides)


class OwnDeck:
    """A deck and the file that was rendered from it. A slide is known by its index in the deck, the cover by None."""

    def __init__(self, deck: Deck, rendered: Rendered, pause: Callable[[], None]) -> None:
        self._deck, self._pause = deck, pause
        self._file = EditedDeck(rendered.pptx, Notice("The deck"))
        self._every = read_pages(self._file, pause)
        self._kept = self._every[: rendered.kept]
        self._origins = dict(zip(self._every[rendered.kept :], rendered.origins, strict=True))
        for page, origin in self._origins.items():
            _attach(page, self._links_at(origin))
            store_workings(page, self._links_at(origin))

    def link(self, index: Index, only: Container[object] | None = None, scope: Label | None = None) -> Deck:
        """Returns the deck with links for the figures that had none, on all its slides or `only` on some.

        A deck that was made from the rows of one label, such as a branch, has that as its `scope`.
        """
        pages = [page for page, origin in self._origins.items() if only is None or origin in only]
        leads = defaultdict[tuple[int, str], list[Address]](list)
        for page in pages:
            for link in self._links_at(self._origins[page]):
                if link.figure and (address := read_address(link.fields)):
                    leads[page.number, link.figure].append(address)
        link_deck(pages, index, leads, self._pause, scope=scope, context=list(self._origins))
        found = {
            origin: [one for one in self._links_at(origin) if one.figure] for origin in map(self._origins.get, pages)
        }
        for page in pages:
            found[self._origins[page]] += [DataLink.to(links_json(one)) for one in _links_of(page).values()]
        slides = [
            slide.model_copy(update={"links": found.get(at, slide.links)}) for at, slide in enumerate(self._deck.slides)
        ]
        return self._deck.model_copy(update={"slides": slides, "links": found.get(None, self._deck.links)})

    def saved(self) -> bytes:
        links = stored_links(self._file, self._kept)[0]
        for page in self._origins:
            links |= _links_of(page)
        store_links(self._file, self._every, links, new=self._origins)
        return self._file.saved()

    def _links_at(self, origin: int | None) -> list[DataLink]:
        return self._deck.links if origin is None else self._deck.slides[origin].links


def _links_of(page: Page) -> dict[EditedShape, ShapeLinks]:
    for wording in page.wordings:
        wording.outcomes = {at: Outcome(wording.figures[at], rule, None) for at, rule in wording.rules.items()}
    return links_of(page, page.calendars)


def _attach(page: Page, links: Sequence[DataLink]) -> None:
    stored = [own for link in links if not link.figure and (own := read_shape_links(link.fields))]
    for exhibit in page.exhibits:
        options = [(link, own) for own in stored if own.grid and (link := located(own.grid, exhibit.grid))]
        if options:
            exhibit.link, own = max(options, key=lambda pair: sum(len(row.cells) for row in pair[0].rows))
            page.calendars[exhibit.shape] = own.calendar
    for calendar in dict.fromkeys(own.calendar for own in stored):
        attach_figures(page.wordings, [link for own in stored if own.calendar == calendar for link in own.figures])
        page.calendars = {one.shape: calendar for one in page.wordings if one.rules} | page.calendars
