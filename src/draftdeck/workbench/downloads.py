"""A kept deck's files, under names that say what they are."""

import io
from dataclasses import replace

from pptx import Presentation

from draftdeck.deck import parse_deck
from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import Upload, render_text
from draftdeck.text.file_names import file_name
from draftdeck.workbench.bundles import packed, pictures_shown
from draftdeck.workbench.designs import design_of, image_loader, images_of
from draftdeck.workbench.plans import markdown_of
from draftdeck.workbench.records import Version
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import edited_version


def powerpoint(folder: DeckFolder, number: int | None) -> Upload:
    """That version or, with None, the deck as it now stands. It holds the evidence only while that is asked for."""
    version, pptx = _version_asked_for(folder, number)
    with_evidence = folder.read().form.notes == "evidence"
    if version.markdown and version.format == 1:
        pptx = pptx if with_evidence else _without_evidence(version, pptx)
    elif version.markdown and with_evidence:
        design = replace(design_of(folder, version.design), notes="evidence")
        pptx = render_text(version.markdown, design, image_loader(folder, version.design, version.pictures)).pptx
    return Upload(file_name(version.title, ".pptx"), pptx)


def markdown(folder: DeckFolder, number: int | None) -> Upload:
    """If it shows pictures, an archive that `draftdeck render` can use as it is unpacked."""
    version, _ = _version_asked_for(folder, number)
    text = Upload(file_name(version.title, ".md"), version.markdown.encode(errors="replace"))
    if not (pictures := pictures_shown(text, images_of(folder, version.design, version.pictures))):
        return text
    return Upload(file_name(version.title, ".zip"), packed(text, pictures))


def plan(folder: DeckFolder) -> Upload:
    if not (kept := folder.read().plan):
        raise DraftDeckError(Notice("This deck has no plan."))
    return Upload(file_name(kept.title, ".plan.md"), markdown_of(kept).encode(errors="replace"))


def _without_evidence(version: Version, pptx: bytes) -> bytes:
    """Rendering it again would lay it out anew, and would need a saved template that may be gone."""
    deck, file = parse_deck(version.markdown).deck, Presentation(io.BytesIO(pptx))
    for page in version.pages:
        slide = file.slides[page.number - 1]
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) and notes.text:
            notes.text = deck.notes if page.origin is None else deck.slides[page.origin].notes
    file.save(saved := io.BytesIO())
    return saved.getvalue()


def _version_asked_for(folder: DeckFolder, number: int | None) -> tuple[Version, bytes]:
    deck = folder.read()
    if number is None and (edited := edited_version(folder, deck)):
        return edited[0], edited[1].pptx
    version = folder.version(deck.latest if number is None else number)
    return version, folder.pptx(version.number).read_bytes()
