"""Chooses the reader for a file, by its content first and then by its name."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath

from draftdeck.errors import DraftDeckError
from draftdeck.limits import check_size
from draftdeck.limits.archives import OLE_SIGNATURE
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.model import Document
from draftdeck.messages import Notice

# Each of these modules has `read(data, collector)`, and is imported when it is first needed.
_READERS = {
    **dict.fromkeys((".docx", ".docm", ".xlsx", ".xlsm", ".pptx", ".pptm"), "office"),
    ".pdf": "pdf",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
}
_SIGNATURES = {b"%PDF-": "pdf", b"PK\x03\x04": "office", OLE_SIGNATURE: "office"}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages", ".jtd"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".odp", ".key"), ".pptx"),
}

SUFFIXES = tuple(_READERS)


def read_document(
    data: bytes, name: str, *, pause: Callable[[], None] = lambda: None, speaker_notes: bool = True
) -> Document:
    """A file's content. `pause` is called every few milliseconds, and may raise to stop the reading."""
    check_size(len(data), name)
    if not data:
        raise DraftDeckError(Notice("{file} is empty. Check that it was saved or downloaded whole.", file=name))
    collector = Collector(name, pause, speaker_notes)
    import_module(f"{__package__}.{_reader(data, name)}").read(data, collector)
    return collector.document()


def _reader(data: bytes, name: str) -> str:
    suffix = PurePath(name.strip()).suffix.lower()
    by_content = next((reader for signature, reader in _SIGNATURES.items() if data.startswith(signature)), None)
    if suffix in _SAVE_AS and not data.startswith(OLE_SIGNATURE):
        raise DraftDeckError(
            Notice(
                "{file} is in an old or unsupported format. Open it and save it as {suffix}.",
                file=name,
                suffix=_SAVE_AS[suffix],
            )
        )
    if reader := by_content or _READERS.get(suffix or ".txt"):
        return reader
    raise DraftDeckError(
        Notice(
            "{file} is not a kind of file that can be read. Save it as one of: {suffixes}",
            file=name,
            suffixes=" ".join(SUFFIXES),
        )
    )
