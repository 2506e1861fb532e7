"""A deck's Markdown with its pictures, as one `.zip`."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

from draftdeck.errors import DraftDeckError
from draftdeck.limits.archives import checked_zip
from draftdeck.messages import Notice
from draftdeck.pipeline import Upload, render_text, uploaded_images

_NAME_IS_UTF_8 = 0x800


def packed(markdown: Upload, pictures: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {**pictures, markdown.name: markdown.data}.items():
            archive.writestr(name, data)
    return file.getvalue()


def unpacked(upload: Upload) -> tuple[Upload, dict[str, bytes]]:
    """Returns the Markdown and the pictures that it shows. Any file but a `.zip` is the Markdown itself."""
    if not upload.name.lower().endswith(".zip"):
        return upload, {}
    archive = checked_zip(upload.data, upload.name)
    members = {_path_of(member): member for member in archive.infolist() if not member.is_dir()}
    # macOS adds a hidden twin of each file.
    members = {path: member for path, member in members.items() if not path.name.startswith("._")}
    texts = [path for path in members if path.suffix.lower() in (".md", ".markdown")]
    if len(texts) != 1:
        raise DraftDeckError(
            Notice(
                "{file} holds {count} Markdown files. It must hold just one, with its pictures.",
                file=upload.name,
                count=len(texts),
            )
        )
    markdown, folder = Upload(texts[0].name, archive.read(members.pop(texts[0]))), f"{texts[0].parent}/"
    held = {str(path).removeprefix(folder): archive.read(member) for path, member in members.items()}
    return markdown, pictures_shown(markdown, held)


def pictures_shown(markdown: Upload, held: Mapping[str, bytes]) -> dict[str, bytes]:
    """Each under the path that the Markdown gives it, unless that would lead out of the archive's folder."""
    shown, find = {}, uploaded_images(held)

    def load(name: str) -> bytes:
        data, path = find(name), PurePosixPath(unquote(name).replace("\\", "/"))
        shown[path.name if path.is_absolute() or ".." in path.parts or ":" in name else str(path)] = data
        return data

    if held and markdown.data:
        render_text(markdown.data, images=load, name=markdown.name)
    return shown


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    """Without saying so, macOS packs names as UTF-8, and Japanese Windows as Shift JIS."""
    name = member.filename
    if not member.flag_bits & _NAME_IS_UTF_8:
        raw = name.encode("cp437", "replace")
        try:
            name = raw.decode()
        except UnicodeDecodeError:
            name = raw.decode("cp932", "replace")
    return PurePosixPath(name.replace("\\", "/"))
