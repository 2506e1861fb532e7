"""Restoring a version, and undoing a revision. Each adds a version, in the design that the deck has now."""

import time
from typing import Any

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import render_text
from draftdeck.workbench.designs import design_of, image_loader
from draftdeck.workbench.differences import merged
from draftdeck.workbench.records import KeptDeck, Version
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import current_text, inherit, keep_edits, version_of


def restore(folder: DeckFolder, deck: KeptDeck, number: int) -> None:
    """An earlier version's text becomes the latest, and all those between stay."""
    earlier = folder.version(number)
    if deck.edit:
        keep_edits(folder, deck)
    _add(folder, deck, earlier.markdown, [earlier], cause="restored", restored_from=number)


def last_revision(folder: DeckFolder, deck: KeptDeck) -> Version | None:
    """The revision that only edits by hand have followed."""
    versions = map(folder.version, range(deck.latest, 1, -1))
    newest = next((version for version in versions if version.cause != "edited"), None)
    return newest if newest and newest.cause == "revised" else None


def undo(folder: DeckFolder, deck: KeptDeck, number: int) -> None:
    """Takes back what the revision that is this version changed, and nothing that was typed since."""
    revision, before = last_revision(folder, deck), folder.version(number - 1)
    if not revision or revision.number != number:
        raise DraftDeckError(Notice("The deck has changed since that revision. Choose a version under Versions."))
    latest = folder.version(deck.latest)
    now, _, _ = current_text(folder, deck, latest)
    is_untouched = now.splitlines() == revision.markdown.splitlines()
    if not (text := before.markdown if is_untouched else merged(revision.markdown, now, before.markdown)):
        raise DraftDeckError(
            Notice(
                "You have edited what this revision wrote, so it cannot be undone alone. Version {number}, under "
                "Versions, is the deck before it.",
                number=before.number,
            )
        )
    if deck.edit:
        keep_edits(folder, deck)
    _add(folder, deck, text, [before, latest], cause="undone", instruction=revision.instruction)


def _add(folder: DeckFolder, deck: KeptDeck, text: str, parents: list[Version], **fields: Any) -> None:
    first, chosen = parents[0], deck.design
    # The text may show a picture that was removed since.
    names = {image.name for image in chosen.images}
    chosen.images = [*chosen.images, *(image for image in first.design.images if image.name not in names)]
    if text == first.markdown and (chosen == first.design or not text):
        fresh = {"made_at": time.time(), "changes": [], "figures": {}, "restored_from": None}
        folder.add_version(deck, first.model_copy(update=fresh | fields), folder.pptx(first.number).read_bytes())
        return
    pictures = {name: digest for parent in parents for name, digest in parent.pictures.items()}
    outcome = render_text(text, design_of(folder, chosen), image_loader(folder, chosen, pictures))
    version = version_of(outcome, chosen, markdown=text, pictures=pictures, **fields)
    for parent in parents:
        inherit(parent, version)
    folder.add_version(deck, version, outcome.pptx)
