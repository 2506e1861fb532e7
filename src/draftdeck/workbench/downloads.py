"""A kept deck's files, under names that say what they are."""

import io
import zipfile
from pathlib import PurePosixPath
from urllib.parse import unquote

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import Upload, render_text, uploaded_images
from draftdeck.text.file_names import file_name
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
    if not (pictures := _pictures_shown(folder, version)):
        return text
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (pictures | {text.name: text.data}).items():
            archive.writestr(name, data)
    return Upload(file_name(version.title, ".zip"), packed.getvalue())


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


def _pictures_shown(folder: DeckFolder, version: Version) -> dict[str, bytes]:
    """Each under the path that the Markdown gives it, unless that would lead out of the archive's folder."""
    held, shown = images_of(folder, version.design, version.pictures), {}

    def load(name: str) -> bytes:
        data, path = uploaded_images(held)(name), PurePosixPath(unquote(name).replace("\\", "/"))
        shown[path.name if path.is_absolute() or ".." in path.parts or ":" in name else str(path)] = data
        return data

    if held and version.markdown:
        render_text(version.markdown, images=load)
    return shown
