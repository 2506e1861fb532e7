"""Chooses the reader for a file, by its content first and then by its name."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath

from draftdeck.errors import DraftDeckError
from draftdeck.limits import check_size
from draftdeck.limits.archives import OLE_SIGNATURE
from draftdeck.making.sources.captions import is_captions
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
    ".eml": "mail",
    ".vtt": "captions",
    ".srt": "captions",
}
_SIGNATURES = {b"%PDF-": "pdf", b"PK\x03\x04": "office", OLE_SIGNATURE: "office"}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages", ".jtd"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".odp", ".key"), ".pptx"),
}
_MAIL_HEADERS = re.compile(r"(?:From .*\n)?(?:[!-9;-~]{1,100}:.*\n(?:[ \t].*\n)*+)++")
_OF_A_MAIL = re.compile(
    r"^(?:from:.*(?:\n[ \t].*)*@|message-id: *<|received: |return-path:|mime-version:)", re.I | re.M
)

SUFFIXES = tuple(_READERS)


def read_document(
    data: bytes, name: str, *, pause: Callable[[], None] = lambda: None, speaker_notes: bool = True
) -> Document:
    """A file's content. `pause` is called every few milliseconds, and may raise to stop the reading."""
    collector = Collector(name, pause, speaker_notes)
    collect_file(data, collector)
    return collector.document()


def collect_file(data: bytes, collector: Collector) -> None:
    name = collector.name
    check_size(len(data), name)
    if not data:
        raise DraftDeckError(Notice("{file} is empty. Check that it was saved or downloaded whole.", file=name))
    import_module(f"{__package__}.{_reader(data, name)}").read(data, collector)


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
    if reader := by_content or _by_opening(data) or _READERS.get(suffix or ".txt"):
        return reader
    raise DraftDeckError(
        Notice(
            "{file} is not a kind of file that can be read. Save it as one of: {suffixes}",
            file=name,
            suffixes=" ".join(SUFFIXES),
        )
    )


def _by_opening(data: bytes) -> str | None:
    """The reader for text that says by its first lines what it is."""
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    start = data[:16_384].decode(encoding, "replace").replace("\r", "").lstrip()
    if (headers := _MAIL_HEADERS.match(start)) and _OF_A_MAIL.search(headers[0]):
        return "mail"
    return "captions" if is_captions(start) else None
