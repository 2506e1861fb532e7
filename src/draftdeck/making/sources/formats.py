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
from draftdeck.making.sources.compound import CompoundFile
from draftdeck.making.sources.model import Document
from draftdeck.messages import Notice

# Each of these modules has `read(data, collector)`, and is imported when it is first needed.
_READERS = {
    **dict.fromkeys((".docx", ".docm", ".xlsx", ".xlsm", ".pptx", ".pptm"), "office"),
    ".pdf": "pdf",
    ".xls": "workbooks.exports",
    ".ods": "workbooks.ods",
    **dict.fromkeys((".csv", ".tsv"), "delimited"),
    **dict.fromkeys((".html", ".htm"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    ".txt": "plain",
    **dict.fromkeys((".eml", ".msg"), "mail"),
    **dict.fromkeys((".vtt", ".srt", ".sbv"), "captions"),
}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".dot", ".rtf", ".odt", ".pages", ".jtd", ".wps"), ".docx"),
    **dict.fromkeys((".xlsb", ".fods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pps", ".pot", ".odp", ".key"), ".pptx"),
    **dict.fromkeys((".xps", ".oxps", ".xdw", ".one", ".vsd", ".vsdx", ".mht", ".mhtml", ".epub"), ".pdf"),
    **dict.fromkeys((".json", ".xml", ".mdb", ".accdb"), ".csv"),
}
_ADVICE = {
    (".mbox", ".mbx", ".pst", ".ost", ".olm", ".nsf"): Notice(
        "{file} is a whole mailbox. Save the mails that you need as .eml or .msg.", file=""
    ),
    (".mp3", ".m4a", ".wav", ".aac", ".wma", ".mp4", ".mov", ".webm", ".wmv"): Notice(
        "{file} is a recording. Give its transcript instead, as .vtt, .srt or .docx.", file=""
    ),
    (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".webp"): Notice(
        "{file} is a picture. Put it into a Word or PowerPoint file, or run OCR on it to use its text.", file=""
    ),
    (".7z", ".rar", ".lzh", ".tar", ".gz", ".tgz"): Notice(
        "{file} is an archive. Unpack it, and give the files in it.", file=""
    ),
    (".gdoc", ".gsheet", ".gslides", ".url", ".lnk", ".webloc"): Notice(
        "{file} is only a link. Download the document itself, as .docx, .xlsx, .pptx or .pdf.", file=""
    ),
}
_ZIP = b"PK\x03\x04"
_OPEN_DOCUMENT = re.compile(rb"application/vnd\.oasis\.opendocument\.(spreadsheet|text|presentation)")
_BARE_XLS = re.compile(rb"\x09[\0\x02\x04\x08][\x04-\x14]\0")
_OLD_STREAMS = {"worddocument": ".doc", "powerpoint document": ".ppt"}
_MAIL_HEADERS = re.compile(r"(?:From .*\n)?(?:[!-9;-~]{1,100}:.*\n(?:[ \t].*\n)*+)++")
_SENT_BY_A_PROGRAM = re.compile(
    r"(?im)^(?:message-id: *<|received: from |return-path:|mime-version:|content-type: *\w+/)"
)
_TYPED_HEADERS = re.compile(r"(?i)(?:(?:from|to|b?cc|date|subject|reply-to):.*\n(?:[ \t].*\n)*+)++")

SUFFIXES = tuple(_READERS)
"""The one list of what is read: the workbench and the Dify workflows offer these."""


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
    import_module(f"{__package__}.{_reader(data, collector)}").read(data, collector)


def opening_text(data: bytes) -> str:
    """Enough of a file to tell its kind by, right in whatever is ASCII."""
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return re.sub(r"\r+\n?", "\n", data[:32_768].decode(encoding, "replace")).lstrip()


def _reader(data: bytes, collector: Collector) -> str:
    suffix = PurePath(collector.name.strip()).suffix.lower()
    if data.startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(OLE_SIGNATURE):
        return _compound_reader(data, suffix, collector)
    if data.startswith(_ZIP):
        if kind := _OPEN_DOCUMENT.search(data, 0, 200):
            suffix = {b"spreadsheet": ".ods", b"text": ".odt", b"presentation": ".odp"}[kind[1]]
        if suffix in _SAVE_AS:
            raise _refusal(collector.name, suffix)
        return "workbooks.ods" if suffix == ".ods" and b"[Content_Types].xml" not in data else "office"
    if _BARE_XLS.match(data):
        return "workbooks.xls"
    start = opening_text(data)
    if start.startswith("{\\rtf"):
        suffix = ".rtf"
    if (reader := _READERS.get(suffix or ".txt")) is None:
        raise _refusal(collector.name, suffix)
    if "urn:schemas-microsoft-com:office:spreadsheet" in start[:2000] and "Workbook " in start:
        return "workbooks.exports"
    if suffix != ".xls" and _is_mail(start):
        return "mail"
    return "captions" if is_captions(start) else reader


def _is_mail(start: str) -> bool:
    """A memo may start with `From:` too, and its `Budget:` line is content."""
    headers = found[0] if (found := _MAIL_HEADERS.match(start)) else ""
    is_typed = _TYPED_HEADERS.fullmatch(headers) and re.search("(?im)^from:.*@", headers)
    return bool(is_typed or _SENT_BY_A_PROGRAM.search(headers))


def _compound_reader(data: bytes, suffix: str, collector: Collector) -> str:
    # An Office file with a password or a sensitivity label is kept in this container, and its reader says so.
    if "EncryptedPackage".encode("utf-16-le") in data and suffix != ".msg":
        return "office"
    if suffix in _SAVE_AS:
        raise _refusal(collector.name, suffix)
    streams = CompoundFile(data, collector).paths
    if streams & {"workbook", "book"}:
        return "workbooks.xls"
    if "__properties_version1.0" in streams:
        return "mail"
    if old := next((old for stream, old in _OLD_STREAMS.items() if stream in streams), None):
        raise _refusal(collector.name, old)
    return "office"


def _refusal(name: str, suffix: str) -> DraftDeckError:
    if suffix in _SAVE_AS:
        return DraftDeckError(
            Notice(
                "{file} is in an old or unsupported format. Open it and save it as {suffix}.",
                file=name,
                suffix=_SAVE_AS[suffix],
            )
        )
    advice = next((advice for suffixes, advice in _ADVICE.items() if suffix in suffixes), None)
    return DraftDeckError(
        advice.but(file=name)
        if advice
        else Notice(
            "{file} is not a kind of file that can be read. Save it as one of: {suffixes}",
            file=name,
            suffixes=" ".join(SUFFIXES),
        )
    )
