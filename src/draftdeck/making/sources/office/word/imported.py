"""The web pages, texts and documents that a program put whole into a Word file, for Word to convert on opening."""

import email
import email.policy
import re
from collections.abc import Callable

from draftdeck.making.sources import html
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.package import OfficePart, Package
from draftdeck.making.sources.office.xml import name_of
from draftdeck.making.sources.typed_text import collect_text
from draftdeck.messages import Notice

_ARCHIVED_PAGE = re.compile(rb"(?im)^content-type:\s*multipart/related")
_PAGE = re.compile(rb"(?i)<\0?(?:[a-z!]\0?)")
_HEAD = 4096


def collect_imported(
    chunk: OfficePart | None, collector: Collector, read_word: Callable[[OfficePart], None] | None
) -> None:
    """`read_word` is None within a document that is itself imported."""
    data, title = chunk.read() if chunk else b"", collector.fallback_title
    if data.startswith(b"PK\x03\x04"):
        main = Package(data, collector).root.related("officeDocument") if read_word else None
        if read_word and main and name_of(main.xml) == "document":
            read_word(main)
            return
    elif chunk and chunk.path.endswith(".txt"):
        collect_text(collector.decode(data), collector)
        return
    elif page := _page_in(data):
        html.read(page, collector)
        collector.fallback_title = title
        return
    collector.warn(Notice("content imported from another format was left out. Save it again in Word."))


def _page_in(data: bytes) -> bytes:
    if not _ARCHIVED_PAGE.search(data[:_HEAD]):
        return data if _PAGE.search(data[:_HEAD]) and not data.startswith(b"{\\rtf") else b""
    try:
        parts = list(email.message_from_bytes(data.lstrip(), policy=email.policy.compat32).walk())
    except RecursionError:
        return b""
    pages = (part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html")
    return next((page for page in pages if isinstance(page, bytes)), b"")
