"""What each button of the workbench does. The names are those in the templates' `data-action`."""

from contextlib import suppress
from dataclasses import replace

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import new_job_id
from draftdeck.serving.service import find_session
from draftdeck.workbench import going_back, plans, versions
from draftdeck.workbench.records import DeckTask, KeptDeck
from draftdeck.workbench.runner import Runner, report_job
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.uploads import remove_file
from draftdeck_dashboard.workbench.place import DeckPlace


def act(runner: Runner, folder: DeckFolder, place: DeckPlace, action: str) -> DeckPlace:
    """Returns where the visitor goes next."""
    name, _, value = action.partition(":")
    match name:
        case "plan":
            runner.start(folder, DeckTask(kind="plan"))
            return DeckPlace(place.address, "plan")
        case "make":
            runner.start(folder, DeckTask(kind="deck"))
            return DeckPlace(place.address, "slides")
        case "revise":
            runner.start(folder, DeckTask(kind="revision", slide=(place.slide or 1) if value == "slide" else None))
        case "sums":
            runner.start(folder, DeckTask(kind="sums", language=value))
            return DeckPlace(place.address, "sums")
        case "check" | "refresh":
            runner.start(folder, DeckTask(kind=name))
            return replace(place, view="slides")
        case "cancel":
            runner.cancel(folder)
        case "delete":
            # On a full disk, deleting is how room is made.
            with suppress(OSError):
                runner.cancel(folder)
            folder.delete()
            return DeckPlace()
        case "remove":
            remove_file(folder, value)
        case _:
            with folder.changing() as deck:
                return _change(folder, deck, place, name, value)
    return place


def _change(folder: DeckFolder, deck: KeptDeck, place: DeckPlace, name: str, value: str) -> DeckPlace:
    if deck.task and name in ("update", "restore", "undo"):
        raise DraftDeckError(Notice("The model is working on this deck. Wait until it ends, or cancel it."))
    deck.failure, deck.was_cancelled = "", False
    match name:
        case "update":
            _keep_edits(folder, deck)
            return replace(place, view="slides") if deck.latest else place
        case "download" if value.startswith("latest/") and deck.task:
            # The model's version is still to come, so the edits are only tried here, and rendered for the download.
            versions.edited_version(folder, deck)
        case "download" if value.startswith("latest/"):
            _keep_edits(folder, deck)
        case "discard":
            deck.edit = None
        case "forget":
            deck.set_aside = [one for one in deck.set_aside if one.key != value]
        case "undo" if value.isdecimal():
            going_back.undo(folder, deck, int(value))
        case "restore" if value.isdecimal():
            going_back.restore(folder, deck, int(value))
            return replace(place, view="slides")
        case "drop-plan":
            deck.plan = None
        case "add-row" if deck.plan:
            plans.add_row(deck.plan)
        case "remove-row" if deck.plan:
            plans.remove_row(deck.plan, value)
        case "up" | "down" if deck.plan:
            plans.move_row(deck.plan, value, -1 if name == "up" else 1)
    return place


def _keep_edits(folder: DeckFolder, deck: KeptDeck) -> None:
    if outcome := versions.keep_edits(folder, deck):
        report_job(find_session(), new_job_id("page-render"), outcome)
