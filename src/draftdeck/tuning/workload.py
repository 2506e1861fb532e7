"""The documents that decks are made from: the built-in memos, or the user's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from draftdeck.pipeline import Brief, Upload, read_sources
from draftdeck.sources import Document, Passage, SourceTable

_BUILT_IN = ("support-review-en.md", "factory-report-ja.md")


@dataclass(frozen=True)
class Source:
    """`text` is the document as Markdown: what one call is given, and what figures are counted against."""

    name: str
    upload: Upload
    text: str


@dataclass(frozen=True)
class Workload:
    """One deck is made from each source. `slides` counts the cover."""

    sources: tuple[Source, ...]
    slides: int


def load_workload(uploads: Sequence[Upload] = (), slides: int = 8, *, quick: bool = False) -> Workload:
    """Reads the documents, so that a bad one is refused before an engine starts. `quick` keeps only the first."""
    uploads = uploads or [Upload(name, (files(__package__) / "memos" / name).read_bytes()) for name in _BUILT_IN]
    brief = Brief(uploads[:1] if quick else uploads, slides=slides)
    sources, seen = [], Counter[str]()
    for upload, document in zip(brief.sources, read_sources(brief), strict=True):
        seen[upload.name] += 1
        name = upload.name if seen[upload.name] == 1 else f"{upload.name} ({seen[upload.name]})"
        sources.append(Source(name, upload, "\n\n".join(_paragraphs(document))))
    return Workload(tuple(sources), slides)


def _paragraphs(document: Document) -> Iterator[str]:
    if document.title:
        yield f"# {document.title}"
    headings: tuple[str, ...] = ()
    for part in document.parts:
        for level, heading in enumerate(part.place.headings, 1):
            if part.place.headings[:level] != headings[:level]:
                yield f"#{'#' * level} {heading}"
        headings = part.place.headings
        if isinstance(part, Passage):
            yield f"- {part.text}" if part.is_list_item else part.text
        elif isinstance(part, SourceTable):
            rows = (f"| {' | '.join(row)} |" for row in (part.header, *part.rows))
            yield "\n".join(filter(None, (part.caption, *rows)))
