"""Puts new figures into a finished PowerPoint file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.making.control import Control
from draftdeck.making.editing import EditedDeck
from draftdeck.making.llm.model import Model, ModelError
from draftdeck.making.refresh.decks import Refresh
from draftdeck.making.refresh.report import Report
from draftdeck.making.render.earlier import is_recorded_proposal
from draftdeck.making.sources import Document
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.making.writer.preparation import is_for_a_customer, opening_of
from draftdeck.making.writer.screening import Screening
from draftdeck.messages import Notice
from draftdeck.pipeline.decks import Upload, read_uploads, text_of_file


@dataclass(frozen=True)
class Refreshed:
    """The deck with its new figures. It carries its links, so the next refresh needs no earlier sources."""

    pptx: bytes = field(repr=False)
    slides: int
    report: Report

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self.report.warnings)


def refresh_deck(
    deck: Upload,
    sources: Sequence[Upload | Document],
    was: Sequence[Upload | Document] = (),
    model: Model | None = None,
    control: Control | None = None,
    *,
    period: str = "",
    writer: str = "auto",
) -> Refreshed:
    """Returns the deck with the figures of the new `sources`. Raises `DraftDeckError` for bad input.

    `was` are the sources that it was made from, which a deck without links needs. `period` is the one to report on, if
    it is not the latest. A `model` settles doubtful links and rewrites false claims, but only one that suits the
    planned `writer`: a small model's guesses would become wrong figures.
    """
    control = control or Control()
    if not sources:
        raise DraftDeckError(Notice("Give the files that hold the new figures."))
    file = EditedDeck(deck.data, deck.name)
    new, earlier = _documents(sources, control), _documents(was, control)
    is_capable = model is not None and chosen_writer(writer, model) == "planned"
    helper, warnings = model if is_capable else None, [warning for document in new for warning in document.warnings]
    if is_proposal := is_recorded_proposal(deck.data, deck.name):
        new, helper = _screened(new, text_of_file(deck.data, control), helper, control, warnings)

    @cache
    def may_gain() -> bool:
        if is_proposal or not helper:
            return bool(helper) or not is_proposal
        return not is_for_a_customer(text_of_file(deck.data, control), "Put in new figures.", helper, control)

    refresh = Refresh(file, new, helper, control, period, may_gain)
    refresh.report.warnings += warnings
    if model and not is_capable:
        refresh.report.warnings.append(SMALL_MODEL)
    return Refreshed(refresh.run(earlier), len(file.slides), refresh.report)


SMALL_MODEL = Notice("The model is too small to settle doubts or rewrite claims, so they were left and marked.")
NOT_SCREENED = Notice(
    "This deck is for a customer, and no capable model screened the new files. Its lists gained nothing, but its sums "
    "may now include internal rows."
)


def _screened(
    documents: Sequence[Document], deck_text: str, model: Model | None, control: Control, warnings: list[str]
) -> tuple[list[Document], Model | None]:
    """Returns a proposal's new sources, and the model if it has screened them and so may write from them."""
    screening = Screening(documents, control)
    withheld, briefing = screening.marked(), f"Audience: a customer\nSubject and purpose: {opening_of(deck_text)}"
    try:
        withheld = screening.internal(model, briefing) if model else withheld
    except CancelledError:
        raise
    except (DraftDeckError, ModelError):
        model = None
    kept = screening.without(set(withheld))
    warnings += [*screening.warnings, *([] if model else [NOT_SCREENED])]
    return kept, model


def _documents(sources: Sequence[Upload | Document], control: Control) -> list[Document]:
    return [read_uploads([one], control)[0] if isinstance(one, Upload) else one for one in sources]
