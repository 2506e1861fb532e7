"""Takes the evidence out of the notes of a deck that release 0.2.0 wrote, which had no other place for it."""

import re

from draftdeck.deck.inline import plain
from draftdeck.deck.model import Deck

_CITATION = re.compile(r"(?:Source: |出典：)(.+?)(?:\.[A-Za-z]{2,8})(?:, .*)?")
_PLANNED = re.compile(r"^(?:(?:Workings:|計算：)\n.+ = |(?:Source: |出典：).+\n\[[A-Z]\d[\w.]*\] )", re.MULTILINE)


def with_evidence_apart(deck: Deck) -> Deck:
    """Only what has that release's very form is moved, so notes that a person wrote stay, cited or not."""
    if not any("Source: " in part.notes or "出典：" in part.notes or " = " in part.notes for part in deck.slides):
        return deck
    on_cover = [] if deck.evidence else _cited(deck.notes.rpartition("\n\n")[2])
    slides = []
    for slide in deck.slides:
        notes, evidence = (
            ("", "") if slide.evidence else _split(slide.notes, "\n".join([plain(slide.source), *on_cover]))
        )
        slides.append(slide.model_copy(update={"notes": notes, "evidence": evidence}) if evidence else slide)
    if slides == deck.slides:
        return deck
    own = [part for part in deck.notes.split("\n\n") if not _cited(part) and part != plain(deck.subtitle)]
    cited = [part for part in deck.notes.split("\n\n") if _cited(part)]
    cover = {"notes": "\n\n".join(own), "evidence": "\n".join(cited)} if cited and not deck.evidence else {}
    return deck.model_copy(update={"slides": slides, **cover})


def _split(notes: str, known_files: str) -> tuple[str, str]:
    """The planned writer gave each excerpt an id. The quick one put its sentences above the names of their files."""
    own: list[str] = []
    evidence: list[str] = []
    for paragraph in notes.split("\n\n"):
        if planned := _PLANNED.search(paragraph):
            lines = paragraph[: planned.start()].splitlines()
            own += ["\n".join(line for line in lines if not _cited(line)), ""]
            evidence.append(paragraph[planned.start() :])
        elif (files := _cited(paragraph.partition("\n")[0])) and files[0] in known_files:
            lines = paragraph.splitlines()
            evidence += [*own[-1:], "\n".join(filter(_cited, lines))]
            own[-1:] = ["\n".join(line for line in lines if not _cited(line)), ""]
        else:
            own.append(paragraph)
    return "\n\n".join(filter(None, own)), "\n\n".join(filter(None, evidence))


def _cited(paragraph: str) -> list[str]:
    """The files, without their endings, of a paragraph that does nothing but cite."""
    citations = [_CITATION.fullmatch(line) for line in paragraph.splitlines()]
    return [found[1] for found in citations if found] if all(citations) else []
