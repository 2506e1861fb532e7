"""A kept deck's files, under names that say what they are."""

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import Upload
from draftdeck.text.file_names import file_name
from draftdeck.workbench.bundles import packed, pictures_shown
from draftdeck.workbench.designs import images_of
from draftdeck.workbench.plans import markdown_of
from draftdeck.workbench.records import Version
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import edited_version


def powerpoint(folder: DeckFolder, number: int | None) -> Upload:
    """That version or, with None, the deck as it now stands."""
    version, pptx = _version_asked_for(folder, number)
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


def _version_asked_for(folder: DeckFolder, number: int | None) -> tuple[Version, bytes]:
    deck = folder.read()
    if number is None and (edited := edited_version(folder, deck)):
        return edited[0], edited[1].pptx
    version = folder.version(deck.latest if number is None else number)
    return version, folder.pptx(version.number).read_bytes()
