"""Revising a deck, and checking one against its sources."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from draftdeck.deck import parse_deck
from draftdeck.errors import DraftDeckError
from draftdeck.making.audit.decks import audit_figures, audit_meaning
from draftdeck.making.audit.verdicts import Audit
from draftdeck.making.control import Control
from draftdeck.making.facts.claims import Page, pages_of_deck, pages_of_document
from draftdeck.making.facts.index import Index
from draftdeck.making.llm.model import Model
from draftdeck.making.render import Design, ImageLoader, Rendered, measure_room, render_deck
from draftdeck.making.render.earlier import is_recorded_proposal
from draftdeck.making.sources import Document, read_document
from draftdeck.making.writer.assignment import KINDS, Assignment
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.making.writer.preparation import known_kind, prepared_for_revision
from draftdeck.making.writer.revisions import changes, revised
from draftdeck.messages import Notice, on_slide
from draftdeck.pipeline.decks import APPENDED_TO, DEFAULT_DESIGN, Outcome, Upload, read_uploads, rendered_outcome
from draftdeck.pipeline.links import linked
from draftdeck.text import clean

_ONLY_FIGURES = Notice("This model is too small to judge meaning, so only figures were checked.")


def revise_deck(
    markdown: str,
    slide: int | None,
    instruction: str,
    model: Model,
    design: Design = DEFAULT_DESIGN,
    images: ImageLoader | None = None,
    control: Control | None = None,
    sources: Sequence[Upload] = (),
    writer: str = "auto",
    documents: Sequence[Document] | None = None,
    kind: str = "",
) -> Outcome:
    """Carries out an instruction on the slide that has this number in the rendered deck or, with None, on all of it.

    New facts may come from `sources`; `documents` are those, if they have been read already. A proposal's are screened.
    If the deck records no `kind` and none is given, the model judges whether it is one. `Outcome.changes` says what
    changed. Raises `DraftDeckError`, with the reason, if the instruction cannot be carried out.
    """
    control, deck, writer = control or Control(), parse_deck(markdown).deck, chosen_writer(writer, model)
    if not (instruction := clean(instruction).strip()):
        raise DraftDeckError(
            Notice("Say how the slide should change.") if slide else Notice("Say how the deck should change.")
        )
    before = render_deck(deck, design, images, pause=control.pause)
    if slide is not None and not before.kept < slide <= before.kept + before.slides:
        raise DraftDeckError(
            Notice(
                "There is no slide {count}: the deck has {slides}, counting from {count3}.",
                count=slide,
                slides=before.slides,
                count3=before.kept + 1,
            )
        )
    indexes = {number: index for number, index in enumerate(before.origins, before.kept + 1) if index is not None}
    documents = documents or read_uploads(sources, control)
    source, words = Index(documents, control.pause), _text_of(pages_of_deck(deck, _numbers(before)))
    assignment = Assignment(source, model, measure_room(design), control, asked_language=deck.lang, deck_text=words)
    is_proposal = deck.kind == "proposal" or (design.append_to and is_recorded_proposal(design.append_to, APPENDED_TO))
    kind = "proposal" if is_proposal else known_kind(kind) or (deck.kind if deck.kind in KINDS else "")
    has_evidence = any(one.evidence for one in deck.slides)
    assignment = prepared_for_revision(replace(assignment, kind=kind), writer, instruction, has_evidence=has_evidence)
    result = revised(markdown, indexes, slide, instruction, assignment, writer)
    parsed = parse_deck(result.markdown)
    outcome = rendered_outcome(parsed.deck, result.markdown, parsed.warnings, design, images, control)
    rewritten = {index for index, one in enumerate(parsed.deck.slides) if one not in deck.slides}
    if assignment.kind != "proposal" or assignment.unscreened:  # A link names the columns of its source.
        outcome = linked(outcome, assignment.index, control, only=rewritten)
    after = [outcome.kept_slides + 1 + outcome.origins.index(index) for index in range(len(parsed.deck.slides))]
    warnings = [warning for document in documents for warning in document.warnings]
    warnings += [text if index is None else on_slide(after[index], text) for index, text in result.warnings]
    if parsed.deck == deck:
        warnings.insert(0, Notice("The model left the slide as it was. Try a more specific instruction."))
    return replace(
        outcome,
        warnings=(*warnings, *outcome.warnings),
        model_slides=max(1, sum(bool(step.change) for step in result.steps)),
        fallback_slides=0,
        writer=writer,
        kind="revision",
        changes=tuple(changes(deck, parsed.deck, result.steps, _numbers(before), after)),
    )


def check_deck(
    deck: Upload,
    sources: Sequence[Upload] = (),
    model: Model | None = None,
    control: Control | None = None,
    design: Design = DEFAULT_DESIGN,
    writer: str = "auto",
    documents: Sequence[Document] | None = None,
) -> Audit:
    """Audits a PowerPoint, Markdown or JSON deck. With no model, or one for the quick writer, it checks only figures.

    `design` gives a Markdown deck's slides the numbers that they have when rendered with it.
    """
    control = control or Control()
    pages, warnings, pptx = read_pages(deck, design, control)
    index = Index(documents or read_uploads(sources, control), control.pause)
    warnings += [warning for document in index.documents for warning in document.warnings]
    if model and chosen_writer(writer, model) == "planned":
        audit = audit_meaning(
            pages, Assignment(index, model, measure_room(design), control, deck_text=_text_of(pages)), pptx
        )
    else:
        audit = audit_figures(pages, index, pptx)
        warnings += [_ONLY_FIGURES] if model else []
    return replace(audit, warnings=(*warnings, *audit.warnings))


def read_pages(deck: Upload, design: Design, control: Control) -> tuple[list[Page], list[str], bytes]:
    """Returns a deck's slides, the warnings of reading it, and its PowerPoint file."""
    if PurePath(deck.name).suffix.lower() in ("", ".md", ".markdown", ".txt", ".json") and deck.data[:2] != b"PK":
        own, warnings = parse_deck(deck.data, deck.name)
        rendered = render_deck(own, design, pause=control.pause)
        return pages_of_deck(own, _numbers(rendered)), list(warnings), rendered.pptx
    document = read_document(deck.data, deck.name, pause=control.pause)
    if not document.slide_titles:
        raise DraftDeckError(
            Notice("{file} is not a deck. Give a .pptx or Markdown deck first, and then its sources.", file=deck.name)
        )
    return pages_of_document(document), list(document.warnings), deck.data


def _numbers(rendered: Rendered) -> list[int]:
    """The number of each slide of a deck, or of its first page if it has several."""
    firsts = {index: number for number, index in reversed([*enumerate(rendered.origins, rendered.kept + 1)])}
    return [firsts[index] for index in sorted(index for index in firsts if index is not None)]


def _text_of(pages: Sequence[Page]) -> str:
    return "\n".join(line for page in pages for line in (page.title, *page.lines))
