"""Takes a file into a kept deck, or says why it cannot be used; and takes one out again."""

import unicodedata
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Literal

from draftdeck.errors import DraftDeckError
from draftdeck.limits import MEGABYTE, check_size
from draftdeck.limits.pictures import checked_image
from draftdeck.making.editing import EditedDeck
from draftdeck.making.sources import Document, read_document, transcript
from draftdeck.messages import Notice
from draftdeck.pipeline import Control, Upload, render_text, uploaded_images
from draftdeck.pipeline.decks import read_uploads
from draftdeck.text import clean, decode
from draftdeck.workbench.bundles import unpacked
from draftdeck.workbench.designs import choose_base
from draftdeck.workbench.plans import kept_plan, own_words
from draftdeck.workbench.records import KeptDeck, KeptDesign, KeptFile
from draftdeck.workbench.set_aside import replace_plan
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import keep_edits, set_text, uploaded_version, version_of

Role = Literal["source", "earlier", "template", "logo", "image", "plan", "markdown", "checked"]
_MAX_DECK_BYTES = 300 * MEGABYTE


def add_file(folder: DeckFolder, role: Role, name: str, data: bytes) -> None:
    name = " ".join(clean(PurePosixPath(name.replace("\\", "/")).name).split("\n"))[-255:]
    check_size(len(data), name)
    # Reading may take long, and others may type meanwhile.
    document = _read_source(folder.read(), Upload(name, data)) if role in ("source", "earlier") else None
    if role in ("logo", "image"):
        checked_image(data, name)
    with folder.changing() as deck:
        if deck.task and role in ("plan", "markdown", "checked"):
            raise DraftDeckError(Notice("The model is working on this deck. Wait until it ends, or cancel it."))
        try:
            _add(folder, deck, role, Upload(name, data), document)
            _check_total_size(deck, name)
        except DraftDeckError:
            folder.remove_unused_files(folder.read())
            raise
    _remove_unused_files(folder)


def remove_file(folder: DeckFolder, key: str) -> None:
    with folder.changing() as deck:
        chosen = deck.design
        deck.sources = [file for file in deck.sources if file.key != key]
        deck.earlier_sources = [file for file in deck.earlier_sources if file.key != key]
        chosen.images = [file for file in chosen.images if file.key != key]
        if chosen.logo and chosen.logo.key == key:
            chosen.logo = None
    _remove_unused_files(folder)


def read_decks_again(folder: DeckFolder, deck: KeptDeck) -> None:
    """What was read from a source deck depends on whether its speaker notes are used."""
    for file in deck.sources:
        if file.name.lower().endswith((".pptx", ".pptm")):
            _keep_reading(folder, file, _read_source(deck, Upload(file.name, folder.get(file.digest))))


def _read_source(deck: KeptDeck, upload: Upload) -> Document:
    return read_uploads([upload], Control(), bool(deck.form.source_notes))[0]


def _keep_reading(folder: DeckFolder, file: KeptFile, document: Document) -> None:
    # The page shows the warnings above the text, in its own language.
    text = transcript(replace(document, warnings=()), escaped=True)
    file.transcript, file.warnings = folder.put(text.encode(errors="replace")), list(document.warnings)


def _check_total_size(deck: KeptDeck, name: str) -> None:
    if sum(file.size for file in (*deck.sources, *deck.earlier_sources, *deck.design.files)) > _MAX_DECK_BYTES:
        raise DraftDeckError(
            Notice(
                "A deck's files may hold {count} MB, so {name} was not added.",
                count=_MAX_DECK_BYTES // MEGABYTE,
                name=name,
            )
        )


def _kept_file(folder: DeckFolder, name: str, data: bytes) -> KeptFile:
    return KeptFile(name=name, digest=folder.put(data), size=len(data))


def _with_file(files: list[KeptFile], file: KeptFile) -> list[KeptFile]:
    """A corrected file takes the place of the one that has its name."""
    for old in files:
        if _plain_name(old.name) == _plain_name(file.name):
            file.key, file.is_replacement = old.key, old.is_replacement or old.digest != file.digest
            return [file if other is old else other for other in files]
    return [*files, file]


def _plain_name(name: str) -> str:
    """Windows ignores case, and macOS writes a voiced kana as two characters."""
    return unicodedata.normalize("NFC", name).casefold()


def _add(folder: DeckFolder, deck: KeptDeck, role: Role, upload: Upload, document: Document | None) -> None:
    name, data, chosen = upload.name, upload.data, deck.design
    file = _kept_file(folder, name, data)
    if role == "earlier":
        deck.earlier_sources = _with_file(deck.earlier_sources, file)
    elif document:
        _keep_reading(folder, file, document)
        deck.sources = [one for one in _with_file(deck.sources, file) if one is file or one.digest != file.digest]
    elif role == "template":
        chosen.template = file
        choose_base(folder, chosen, "file")
    elif role == "logo":
        chosen.logo = file
    elif role == "image":
        chosen.images = _with_file(chosen.images, file)
    elif role == "plan":
        doubts: list[str] = []
        plan = kept_plan(decode(data, name, doubts.append), doubts, name)
        plan.is_uploaded = True
        replace_plan(deck, plan, own_words(deck.plan))
    elif role == "markdown":
        _open_markdown(folder, deck, upload)
    else:
        _add_checked(folder, deck, upload)
        deck.checked = file


def _open_markdown(folder: DeckFolder, deck: KeptDeck, upload: Upload) -> None:
    doubts: list[str] = []
    markdown, pictures = unpacked(upload)
    text = decode(markdown.data, markdown.name, doubts.append)
    keep_edits(folder, deck)
    for name, data in pictures.items():
        deck.design.images = _with_file(deck.design.images, _kept_file(folder, name, data))
    set_text(folder, deck, deck.latest, text)
    if keep_edits(folder, deck):
        version = folder.version(deck.latest)
        version.warnings += doubts
        folder.write_version(version)


def _add_checked(folder: DeckFolder, deck: KeptDeck, upload: Upload) -> None:
    if deck.purpose == "refresh":
        EditedDeck(upload.data, upload.name)
    elif PurePosixPath(upload.name).suffix.lower() in (".md", ".markdown", ".txt", ".json", ".zip"):
        markdown, pictures = unpacked(upload)
        outcome = render_text(markdown.data, images=uploaded_images(pictures), name=markdown.name)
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
