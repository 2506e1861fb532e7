"""The one call that the workbench's script makes: it hands over what was typed and pressed, and gets the page."""

import logging
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.workbench.differences import matching_slides
from draftdeck.workbench.records import KeptDeck
from draftdeck.workbench.store import DeckFolder, not_saved
from draftdeck_dashboard.site import Site
from draftdeck_dashboard.words import Words
from draftdeck_dashboard.workbench.actions import act
from draftdeck_dashboard.workbench.fields import set_field
from draftdeck_dashboard.workbench.place import DeckPlace
from draftdeck_dashboard.workbench.views import View, view_of

_PURPOSES: dict[str, Literal["make", "check", "refresh"]] = {"check": "check", "refresh": "refresh"}


class PageRequest(BaseModel):
    """`version` is the one on show, whose numbers the slide in `place` goes by."""

    place: str
    version: int = 0
    fields: dict[str, str] = {}
    seen: dict[str, list[str]] = {}
    """For each field, what it held before the typing, and then any text that was sent and got no answer."""
    action: str = ""


class PageReply(View):
    refusal: str = ""
    is_saved: bool = True
    """If not, the script keeps what was typed, and hands it over again."""


def exchange(site: Site, t: Words, browser: str, call: PageRequest) -> PageReply:
    place, refusal = DeckPlace.read(call.place), ""
    try:
        if not place.address and (call.fields or call.action):
            deck = KeptDeck(purpose=_PURPOSES.get(place.view, "make"))
            place = DeckPlace(site.deck_store.create(browser, deck).address, place.view or "brief")
        if place.address:
            folder = site.deck_store.find(place.address)
            refusal = _save(folder, call)
            place = _followed(folder, place, call.version, is_exact=call.action == "revise:slide")
            if call.action and not refusal:
                latest = folder.read().latest
                place = act(site.runner, folder, place, call.action)
                place = _followed(folder, place, latest)
    except DraftDeckError as error:
        refusal = str(error)
    except OSError as error:
        return PageReply(html="", place=str(place), refusal=t.message(not_saved(error)), is_saved=False)
    except Exception:
        # Left to Gradio, it would look like a lost connection.
        logging.getLogger(__name__).exception("An action on the workbench failed")
        refusal = "That failed unexpectedly. The cause is in logs/dashboard.log in the data folder."
    return PageReply(**view_of(site, t, browser, place).model_dump(), refusal=refusal and t.message(refusal))


def _save(folder: DeckFolder, call: PageRequest) -> str:
    """Returns why a field was refused, which costs the others nothing."""
    refusal = ""
    for name, value in call.fields.items():
        try:
            with folder.changing() as deck:
                set_field(folder, deck, name, value, call.seen.get(name, ()))
        except DraftDeckError as error:
            refusal = str(error)
    return refusal


def _followed(folder: DeckFolder, place: DeckPlace, shown: int, *, is_exact: bool = False) -> DeckPlace:
    """The chosen slide stays chosen when a new version gives it another number."""
    if place.slide and shown and shown != (latest := folder.read().latest):
        if number := matching_slides(folder.version(shown), folder.version(latest)).get(place.slide):
            return replace(place, item=str(number))
        if is_exact:
            raise DraftDeckError(Notice("The deck has changed since you chose that slide. Choose it again."))
    return place
