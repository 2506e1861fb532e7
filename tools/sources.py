"""What a tool writes from or checks against: uploads, text, and the passages of a knowledge retrieval."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from draftdeck.errors import DraftDeckError
from draftdeck.making.sources import Document, Picture
from draftdeck.making.writer.assignment import language_of
from draftdeck.messages import Notice
from draftdeck.pipeline import Brief, Upload
from draftdeck.pipeline.decks import read_uploads
from tools.job import Job
from tools.parameters import Parameters

_UNTITLED = "knowledge"


@dataclass(frozen=True)
class Sources:
    uploads: Sequence[Upload]
    documents: Sequence[Document]

    @property
    def pictures(self) -> dict[str, bytes]:
        """By the names that a deck written from these sources gives them."""
        return {part.name: part.data for one in self.documents for part in one.parts if isinstance(part, Picture)}

    def brief(self, given: Parameters) -> Brief:
        return Brief(
            self.uploads,
            topic=given.text("topic"),
            slides=given.whole_number("slides"),
            language=given.text("language"),
            audience=given.text("audience"),
            writer=given.writer(),
            plan=given.text("plan"),
            thinking=given.flag("thinking"),
            kind=given.text("kind"),
        )


def given_sources(job: Job) -> Sources:
    given = job.parameters
    uploads = given.uploads("documents")
    if text := given.text("source_text"):
        uploads.append(Upload(Notice("source text.md"), text.encode(errors="replace")))
    retrieved = _retrieved(given.items("knowledge"))
    if given.values.get("knowledge") == [] and not uploads:
        job.warn(Notice("The knowledge retrieval found nothing."))

    # Dify has turned these files into text, whatever their names end in.
    as_markdown = [Upload(f"{title}.md", text.encode(errors="replace")) for title, text in retrieved.items()]
    documents = read_uploads([*uploads, *as_markdown], job.control, given.flag("source_notes"))
    documents[len(uploads) :] = map(_renamed, documents[len(uploads) :], retrieved)
    if documents and not given.text("language"):
        job.language = language_of(documents)
    return Sources([*uploads, *as_markdown], documents)


def _retrieved(passages: Sequence[Any]) -> dict[str, str]:
    """Returns the text found in each document, by its title. Dify lists passages by score, not as they were written."""
    passages = [{"content": passage} if isinstance(passage, str) else passage for passage in passages]
    if not all(isinstance(passage, Mapping) and "content" in passage for passage in passages):
        raise DraftDeckError(
            Notice("knowledge takes a Knowledge Retrieval node's result. Give other text as source_text.")
        )
    found: dict[str, list[Mapping[str, Any]]] = {}
    for passage in passages:
        if str(passage["content"] or "").strip():
            found.setdefault(str(passage.get("title") or _UNTITLED), []).append(passage)
    return {
        title: "\n\n".join(dict.fromkeys(str(passage["content"]) for passage in sorted(own, key=_position)))
        for title, own in found.items()
    }


def _position(passage: Mapping[str, Any]) -> int:
    match passage:
        case {"metadata": {"segment_position": int(position)}}:
            return position
    return 0


def _renamed(document: Document, name: str) -> Document:
    parts = tuple(replace(part, place=replace(part.place, file=name)) for part in document.parts)
    return replace(document, name=name, parts=parts)
