"""Revising a PowerPoint file in place."""

from collections.abc import Sequence
from dataclasses import replace

from draftdeck.deck import Deck
from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Control
from draftdeck.making.editing import EditedDeck
from draftdeck.making.facts.index import Index
from draftdeck.making.llm.model import Model
from draftdeck.making.render import Design, Rendered
from draftdeck.making.render.earlier import is_recorded_proposal
from draftdeck.making.revising.additions import RoomOnDemand
from draftdeck.making.revising.decks import FileRevision
from draftdeck.making.sources import Document
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.making.writer.preparation import known_kind, prepared_for_revision
from draftdeck.messages import Notice
from draftdeck.pipeline.decks import DEFAULT_DESIGN, Outcome, Upload, read_uploads, rendered_outcome, text_of_file
from draftdeck.pipeline.links import linked
from draftdeck.text import clean


def revise_file(
    deck: Upload,
    instruction: str,
    model: Model,
    sources: Sequence[Upload | Document] = (),
    control: Control | None = None,
    *,
    slide: int | None = None,
    writer: str = "auto",
    design: Design = DEFAULT_DESIGN,
    kind: str = "",
) -> Outcome:
    """Carries out an instruction on anyone's PowerPoint file, or on one `slide` of it, and leaves the rest as it is.

    The outcome has no Markdown, and an empty `deck`. Of the `design`, only `layouts` and `notes` apply, to new slides.
    A proposal's `sources` are screened. If the file is not known for one and no `kind` is given, the model judges.
    Raises `DraftDeckError`, with the reason, if the instruction cannot be carried out.
    """
    control, writer = control or Control(), chosen_writer(writer, model)
    file = open_for_revision(deck, instruction, slide)
    documents = [read_uploads([one], control)[0] if isinstance(one, Upload) else one for one in sources]
    instruction = clean(instruction).strip()
    assignment = Assignment(
        Index(documents, control.pause), model, RoomOnDemand(deck.data), control, kind=known_kind(kind)
    )
    if documents:
        kind = "proposal" if is_recorded_proposal(deck.data, deck.name) else assignment.kind
        assignment = replace(assignment, kind=kind, deck_text=text_of_file(deck.data, control))
        assignment = prepared_for_revision(assignment, writer, instruction, has_evidence=False)

    def render(new: Deck, pptx: bytes) -> Rendered:
        own = Design(append_to=pptx, layouts=design.layouts, notes=design.notes)
        outcome = linked(rendered_outcome(new, "", (), own, None, control), assignment.index, control)
        return Rendered(outcome.pptx, outcome.slides, outcome.warnings, outcome.origins, outcome.kept_slides)

    result = FileRevision(file, instruction, assignment, render).run(slide, writer)
    return Outcome(
        Deck(),
        "",
        result.pptx,
        result.slides,
        (*(warning for document in documents for warning in document.warnings), *result.warnings),
        result.seconds,
        model_slides=result.written,
        fallback_slides=0,
        writer=writer,
        kind="revision",
        changes=tuple(result.changes),
    )


def open_for_revision(deck: Upload, instruction: str, slide: int | None) -> EditedDeck:
    """Raises `DraftDeckError` for whatever is wrong that needs no model to tell."""
    file = EditedDeck(deck.data, deck.name)
    if not clean(instruction).strip():
        raise DraftDeckError(Notice("Say how the deck should change."))
    if not file.slides:
        raise DraftDeckError(Notice("{file} has no slides. Give it as the template of a new deck.", file=deck.name))
    if file.main.related("vbaProject") or ".presentation.main" not in (file.package.content_type(file.main) or ""):
        raise DraftDeckError(
            Notice("{file} is a template or a show, or has macros. Save it as a .pptx first.", file=deck.name)
        )
    if slide is not None and not 1 <= slide <= len(file.slides):
        raise DraftDeckError(
            Notice(
                "There is no slide {count}: the deck has {slides}, counting from {count3}.",
                count=slide,
                slides=len(file.slides),
                count3=1,
            )
        )
    return file
