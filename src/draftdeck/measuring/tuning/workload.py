"""What is measured: decks from the built-in documents or the user's own, or the user's recorded jobs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

from draftdeck.making.sources import transcript
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.measuring.tuning.recordings import Recording, load_recordings
from draftdeck.measuring.tuning.sales_sheet import sales_sheet
from draftdeck.pipeline import Brief, Upload, read_sources
from draftdeck.serving.service import Session
from draftdeck.serving.service.model import connect_model

_MEMOS = ("support-review-en.md", "factory-report-ja.md")
_LONG_REPORT = "logistics-review-ja.md"
_USUAL_SLIDES = 8
_SLIDES_OF_LONG_DOCUMENTS = 12


@dataclass(frozen=True)
class Source:
    """`text` is the document as Markdown, which is what one call is given."""

    name: str
    upload: Upload
    text: str


@dataclass(frozen=True)
class Workload:
    """One deck is made from each source, or else each recording is replayed. `slides` counts the cover."""

    sources: tuple[Source, ...]
    slides: int
    writer: str = "auto"
    recordings: tuple[Recording, ...] = ()

    @property
    def tasks(self) -> tuple[Source | Recording, ...]:
        return self.recordings or self.sources

    @property
    def replayed(self) -> tuple[str, ...]:
        return tuple(job for recording in self.recordings for job in recording.jobs)


def load_workload(
    uploads: Sequence[Upload] = (), slides: int | None = None, *, quick: bool = False, writer: str = "auto"
) -> Workload:
    """Reads the documents, so that a bad one is refused before an engine starts. `quick` keeps only the first.

    With no uploads, the `planned` writer gets a long report and a sheet of records, and any other two memos.
    """
    is_long = not uploads and writer == "planned"
    if is_long:
        uploads = [_built_in(_LONG_REPORT), sales_sheet()]
    if slides is None:
        slides = _SLIDES_OF_LONG_DOCUMENTS if is_long else _USUAL_SLIDES
    uploads = uploads or [_built_in(name) for name in _MEMOS]
    brief = Brief(uploads[:1] if quick else uploads, slides=slides, writer=writer)
    sources, seen = [], Counter[str]()
    for upload, document in zip(brief.sources, read_sources(brief), strict=True):
        seen[upload.name] += 1
        name = upload.name if seen[upload.name] == 1 else f"{upload.name} ({seen[upload.name]})"
        sources.append(Source(name, upload, transcript(replace(document, warnings=())).strip()))
    return Workload(tuple(sources), slides, writer)


def load_jobs(jobs: Sequence[str] = (), last: int = 0, *, quick: bool = False) -> Workload:
    """Reads the kept calls of the named jobs, and of the `last` ones. `quick` keeps only the earliest."""
    recordings = load_recordings(jobs, last)
    return Workload((), 0, recordings=tuple(recordings[:1] if quick else recordings))


def writer_of(session: Session, asked: str = "auto") -> str:
    """Returns `planned` or `quick`, as `make` would choose on this engine."""
    return chosen_writer(asked, connect_model(session.url, session.key, job=""))


def _built_in(name: str) -> Upload:
    return Upload(name, (files(__package__) / "documents" / name).read_bytes())
