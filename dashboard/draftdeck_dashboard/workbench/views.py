"""Draws the workbench at one place."""

from dataclasses import replace
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from pydantic import BaseModel

from draftdeck.deck.chart_traits import CHART_TRAITS
from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_FILE_BYTES
from draftdeck.making.render import THEMES
from draftdeck.making.sources import SUFFIXES
from draftdeck.making.writer.plan import VISUALS
from draftdeck.workbench.briefs import departures, fits_plan
from draftdeck.workbench.designs import saved_templates
from draftdeck.workbench.records import KeptDeck, Version
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import has_pending_edits
from draftdeck_dashboard.panels import draw
from draftdeck_dashboard.site import Site
from draftdeck_dashboard.words import Words
from draftdeck_dashboard.workbench.place import DeckPlace
from draftdeck_dashboard.workbench.slides import slides_shown

_TRANSCRIPT_CHARACTERS = 100_000
_MARKDOWN = MarkdownIt("zero").enable(["heading", "list", "table", "blockquote", "emphasis", "escape", "hr"])


class View(BaseModel):
    html: str
    place: str
    version: int = 0
    is_busy: bool = False
    """Something will change by itself, so the script asks again soon."""


def view_of(site: Site, t: Words, browser: str, place: DeckPlace) -> View:
    try:
        folder = site.deck_store.find(place.address) if place.address else None
        deck = folder.read() if folder else KeptDeck()
        latest = folder.version(deck.latest) if folder and deck.latest else None
        place = _shown_place(place, deck, latest)
        own = _values_of_view(site, browser, place, folder, deck, latest)
    except DraftDeckError as error:
        return View(html=draw("workbench/missing", t, cause=str(error)), place=str(place))
    common = {
        "place": place,
        "deck": deck,
        "latest": latest,
        "has_pending_edits": has_pending_edits(deck, latest),
        "departures": departures(deck),
        "fits_plan": fits_plan(deck),
        "purpose": place.view if place.view in ("check", "refresh") else deck.purpose,
        "run": folder and deck.task and site.runner.follow(folder, deck.task),
        "expires_at": folder and site.deck_store.expires_at(folder),
        "retention_days": site.deck_store.retention_days,
        "max_file_bytes": MAX_FILE_BYTES,
    }
    template = {"": "brief", "check": "brief", "refresh": "brief", "text": "slides"}.get(place.view, place.view)
    is_busy = bool(deck.task) or own.get("previews") == "drawing"
    html = draw(f"workbench/{template}", t, **common, **own)
    return View(html=html, place=str(place), version=deck.latest, is_busy=is_busy)


def _shown_place(place: DeckPlace, deck: KeptDeck, latest: Version | None) -> DeckPlace:
    """An address that names no view, or one that this deck cannot show, leads to how far the deck has come."""
    if not place.address:
        return place
    working_on = deck.task.kind if deck.task else ""
    view = place.view
    if not view:
        has_plan = deck.plan or working_on == "plan"
        view = "slides" if latest or working_on == "deck" else "plan" if has_plan else "text" if deck.edit else "brief"
    if view in ("brief", "check", "refresh"):
        view = "brief" if deck.purpose == "make" else deck.purpose
    elif deck.purpose != "make":
        view = {"plan": deck.purpose, "text": "slides"}.get(view, view)
    if view == "source" and all(file.key != place.item for file in deck.sources):
        return _shown_place(DeckPlace(place.address, "brief"), deck, latest)
    if view not in ("slides", "text") or not latest:
        return replace(place, view=view)
    number = min(max(place.slide or 0, latest.pages[0].number), latest.pages[-1].number)
    return DeckPlace(place.address, view, str(number))


def _values_of_view(
    site: Site, browser: str, place: DeckPlace, folder: DeckFolder | None, deck: KeptDeck, latest: Version | None
) -> dict[str, Any]:
    match place.view:
        case "slides" | "text":
            return slides_shown(site.previews, folder, deck, latest, place.slide)
        case "plan":
            return {"visuals": VISUALS, "charts": CHART_TRAITS}
        case "versions":
            return {"versions": folder.versions(deck) if folder else []}
        case "source" if folder:
            file = next(file for file in deck.sources if file.key == place.item)
            return {"file": file} | _shown_markdown(folder, file.transcript)
        case "sums" if folder:
            is_current = deck.sums and deck.sums.sources == deck.source_digests
            return _shown_markdown(folder, deck.sums.digest) if deck.sums and is_current else {"transcript": ""}
    listed = [
        (own.changed_at, DeckPlace(own.address), kept) for own, kept in site.deck_store.decks(browser) if kept.name
    ]
    listed.sort(key=lambda entry: -entry[0])
    return {"listed": listed, "themes": THEMES, "saved": saved_templates().names(), "suffixes": SUFFIXES}


def _shown_markdown(folder: DeckFolder, digest: str) -> dict[str, Any]:
    text = folder.get(digest).decode()
    # These rules make no link, picture or raw HTML of anything.
    shown = Markup(_MARKDOWN.render(text[:_TRANSCRIPT_CHARACTERS]))
    return {"transcript": shown, "is_cut": len(text) > _TRANSCRIPT_CHARACTERS}
