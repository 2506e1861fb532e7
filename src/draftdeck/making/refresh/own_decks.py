"""Links the decks that we write, and carries those links from the deck model into each file rendered from it."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from draftdeck.deck import DataLink, Deck, Slide
from draftdeck.making.editing import EditedDeck
from draftdeck.making.facts.addresses import Address, read_address
from draftdeck.making.facts.index import Index
from draftdeck.making.refresh.decks import links_of
from draftdeck.making.refresh.linking.decks import link_deck
from draftdeck.making.refresh.slides.links import links_json, read_shape_links
from draftdeck.making.refresh.slides.pages import Outcome, Page, read_pages
from draftdeck.making.refresh.slides.store import attach_figures, located, store_links, stored_links
from draftdeck.making.refresh.slides.workings import store_workings
from draftdeck.making.render import Rendered
from draftdeck.making.sources import Document
from draftdeck.messages import Notice


def has_links(deck: Deck) -> bool:
    every = [*deck.links, *(link for slide in deck.slides for link in slide.links)]
    return any(not link.figure for link in every)


def with_links(
    deck: Deck, rendered: Rendered, documents: Sequence[Document], index: Index | None, pause: Callable[[], None]
) -> tuple[Deck, bytes]:
    """Returns the deck and its file, both with links. Those that it lacks are looked for if there are `documents`.

    The model's links are as the file's, and are matched to the shapes by their figures, so they outlast edits of the
    Markdown and another template.
    """
    file = EditedDeck(rendered.pptx, Notice("The deck"))
    every = read_pages(file, pause)
    pages = every[rendered.kept :]
    parts: list[Deck | Slide] = [deck if origin is None else deck.slides[origin] for origin in rendered.origins]
    leads = defaultdict[tuple[int, str], list[Address]](list)
    for page, part in zip(pages, parts, strict=True):
        _attach(page, part.links)
        store_workings(page, part.links)
        for link in part.links:
            if link.figure and (address := read_address(link.fields)):
                leads[page.number, link.figure].append(address)
    if documents:
        link_deck(pages, documents, index or Index(documents, pause), leads, pause)
    links = stored_links(file, every[: rendered.kept])[0]
    found = defaultdict[int | None, list[DataLink]](list)
    for page, origin in zip(pages, rendered.origins, strict=True):
        for wording in page.wordings:
            wording.outcomes = {at: Outcome(wording.figures[at], rule, None) for at, rule in wording.rules.items()}
        own = links_of(page, page.calendars)
        found[origin] += [DataLink.to(links_json(one)) for one in own.values()]
        links |= own
    store_links(file, every, links, new=pages)
    if not documents:
        return deck, file.saved()
    # The writer's own links stay, since a check of the Markdown follows them.
    slides = [
        slide.model_copy(update={"links": [*(link for link in slide.links if link.figure), *found[at]]})
        for at, slide in enumerate(deck.slides)
    ]
    return deck.model_copy(update={"slides": slides, "links": found[None]}), file.saved()


def _attach(page: Page, links: Sequence[DataLink]) -> None:
    stored = [own for link in links if not link.figure and (own := read_shape_links(link.fields))]
    for exhibit in page.exhibits:
        options = [(link, own) for own in stored if own.grid and (link := located(own.grid, exhibit.grid))]
        if options:
            exhibit.link, own = max(options, key=lambda pair: sum(len(row.cells) for row in pair[0].rows))
            page.calendars[exhibit.shape] = own.calendar
    if figures := [link for own in stored for link in own.figures]:
        attach_figures(page.wordings, figures)
        page.calendars = {one.shape: stored[0].calendar for one in page.wordings} | page.calendars
