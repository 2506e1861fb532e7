"""Takes a file into a kept deck, or says why it cannot be used; and takes one out again."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Literal

from draftdeck.errors import DraftDeckError
from draftdeck.limits import MEGABYTE, check_size
from draftdeck.limits.pictures import checked_image
from draftdeck.making.sources import Document, read_document, transcript
from draftdeck.messages import Notice
from draftdeck.pipeline import Control, Upload, render_text
from draftdeck.pipeline.decks import read_uploads
from draftdeck.text import clean, decode
from draftdeck.workbench.designs import choose_base
from draftdeck.workbench.plans import kept_plan
from draftdeck.workbench.records import KeptDeck, KeptDesign, KeptFile
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import keep_edits, set_text, uploaded_version, version_of

Role = Literal["source", "template", "logo", "image", "plan", "markdown", "checked"]
_MAX_DECK_BYTES = 300 * MEGABYTE


def add_file(folder: DeckFolder, role: Role, name: str, data: bytes) -> None:
    name = " ".join(clean(PurePosixPath(name.replace("\\", "/")).name).split("\n"))[-255:]
    check_size(len(data), name)
    # Reading may take long, and others may type meanwhile.
    document = read_uploads([Upload(name, data)], Control())[0] if role == "source" else None
    if role in ("logo", "image"):
        checked_image(data, name)
    with folder.changing() as deck:
        if len(data) + sum(file.size for file in (*deck.sources, *deck.design.files)) > _MAX_DECK_BYTES:
            raise DraftDeckError(
                Notice(
                    "A deck's files may hold {count} MB, so {name} was not added.",
                    count=_MAX_DECK_BYTES // MEGABYTE,
                    name=name,
                )
            )
        if deck.task and role in ("plan", "markdown", "checked"):
            raise DraftDeckError(Notice("The model is working on this deck. Wait until it ends, or cancel it."))
        try:
            _add(folder, deck, role, Upload(name, data), document)
        except DraftDeckError:
            folder.remove_unused_files(folder.read())
            raise
    _remove_unused_files(folder)


def remove_file(folder: DeckFolder, key: str) -> None:
    with folder.changing() as deck:
        chosen = deck.design
        deck.sources = [file for file in deck.sources if file.key != key]
        chosen.images = [file for file in chosen.images if file.key != key]
        if chosen.logo and chosen.logo.key == key:
            chosen.logo = None
    _remove_unused_files(folder)


def _add(folder: DeckFolder, deck: KeptDeck, role: Role, upload: Upload, document: Document | None) -> None:
    name, data, chosen = upload.name, upload.data, deck.design
    file = KeptFile(name=name, digest=folder.put(data), size=len(data))
    if document:
        # The page shows the warnings above the text, in its own language.
        text = transcript(replace(document, warnings=()), escaped=True)
        file.transcript = folder.put(text.encode(errors="replace"))
        file.warnings = list(document.warnings)
        deck.sources = [*(other for other in deck.sources if other.digest != file.digest), file]
    elif role == "template":
        chosen.template = file
        choose_base(folder, chosen, "file")
    elif role == "logo":
        chosen.logo = file
    elif role == "image":
        chosen.images = [*(other for other in chosen.images if other.name != name), file]
    elif role == "plan":
        doubts: list[str] = []
        deck.plan = kept_plan(decode(data, name, doubts.append), doubts, name)
        deck.plan.is_uploaded = True
    elif role == "markdown":
        _open_markdown(folder, deck, upload)
    else:
        _add_checked(folder, deck, upload)
        deck.checked = file


def _open_markdown(folder: DeckFolder, deck: KeptDeck, upload: Upload) -> None:
    doubts: list[str] = []
    text = decode(upload.data, upload.name, doubts.append)
    keep_edits(folder, deck)
    set_text(folder, deck, deck.latest, text)
    if keep_edits(folder, deck):
        version = folder.version(deck.latest)
        version.warnings += doubts
        folder.write_version(version)


def _add_checked(folder: DeckFolder, deck: KeptDeck, upload: Upload) -> None:
    if PurePosixPath(upload.name).suffix.lower() in (".md", ".markdown", ".txt", ".json"):
        outcome = render_text(upload.data, name=upload.name)
        folder.add_version(deck, version_of(outcome, KeptDesign(), cause="uploaded"), outcome.pptx)
        return
    document = read_document(upload.data, upload.name)
    if not document.slide_titles:
        raise DraftDeckError(
            Notice("{file} is not a deck. Give a .pptx or Markdown deck first, and then its sources.", file=upload.name)
        )
    folder.add_version(deck, uploaded_version(document), upload.data)


def _remove_unused_files(folder: DeckFolder) -> None:
    """Only once the record has been saved, so that it never names a file that is gone."""
    with folder.changing() as deck:
        folder.remove_unused_files(deck)
