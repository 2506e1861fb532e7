"""PDF files, which hold placed letters and lines but no paragraphs or tables."""

from draftdeck.errors import DraftDeckError
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.pdf.contents import without_contents
from draftdeck.making.sources.pdf.flow import collect_pages
from draftdeck.making.sources.pdf.furniture import without_furniture
from draftdeck.making.sources.pdf.inline import with_parts_joined
from draftdeck.making.sources.pdf.process import extract_pages
from draftdeck.messages import Notice

_OCR = Notice("Run OCR on it, or use the file that it was made from.")


def read(data: bytes, collector: Collector) -> None:
    pages = extract_pages(data, collector)
    unreadable = [number for number, page in enumerate(pages, 1) if page.is_unreadable]
    if unreadable and not any(page.runs for page in pages):
        raise DraftDeckError(
            Notice(
                "{file} is scanned, or its fonts hide their letters: it has no text. {message}",
                file=collector.name,
                message=_OCR,
            )
        )
    if unreadable:
        listed = _listed(unreadable)
        collector.warn(
            Notice("scanned pages without text were left out ({pages}). {message}", pages=listed, message=_OCR)
        )
    if commented := [number for number, page in enumerate(pages, 1) if page.has_comments]:
        collector.warn(Notice("text boxes added as comments were left out (pages: {pages}).", pages=_listed(commented)))
    whole = []
    for page in without_contents(without_furniture(pages)):
        collector.pause()
        whole.append(with_parts_joined(page))
    collect_pages(whole, collector)


def _listed(pages: list[int]) -> str:
    return ", ".join(map(str, pages[:10])) + (", …" if len(pages) > 10 else "")
