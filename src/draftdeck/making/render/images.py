"""Where a deck's images come from: its own folder or uploads. Nothing is fetched, and no path leads outside."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from draftdeck.errors import DraftDeckError
from draftdeck.limits import check_size
from draftdeck.making.render.design import ImageLoader
from draftdeck.messages import Notice

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


def folder_images(folder: Path | str) -> ImageLoader:
    """Loads images from below one folder."""
    root = Path(folder).resolve()

    def load(name: str) -> bytes:
        for spelling in _spellings(name):
            try:
                path = (root / spelling).resolve()
                if not path.is_relative_to(root):
                    raise DraftDeckError(
                        Notice("The image {name} lies outside the deck's folder. Move it inside.", name=name)
                    )
                if path.is_file():
                    check_size(path.stat().st_size, name)
                    return path.read_bytes()
            except (OSError, ValueError, RuntimeError):
                raise DraftDeckError(Notice("The image {name} cannot be read.", name=name)) from None
        raise DraftDeckError(Notice("The image {name} is not in the deck's folder.", name=name))

    return load


def uploaded_images(uploads: Mapping[str, bytes]) -> ImageLoader:
    """Loads images by their name, or failing that by their file name alone, since uploads lose their folders."""
    by_file_name = {_file_name(name): data for name, data in uploads.items()}

    def load(name: str) -> bytes:
        if name in uploads:
            return uploads[name]
        for spelling in _spellings(name):
            if (data := uploads.get(spelling, by_file_name.get(_file_name(spelling)))) is not None:
                return data
        raise DraftDeckError(Notice("The image {name} is not among the uploaded files.", name=name))

    return load


def _spellings(name: str) -> list[str]:
    if _ADDRESS.match(name):
        raise DraftDeckError(
            Notice("The image {name} is an address, and nothing is fetched. Supply it as a file.", name=name[:80])
        )
    path = name.replace("\\", "/")
    return list(dict.fromkeys((path, unquote(path), unicodedata.normalize("NFD", unquote(path)))))


def _file_name(name: str) -> str:
    return unicodedata.normalize("NFC", PurePosixPath(name.replace("\\", "/")).name).casefold()
