"""Puts new figures into a finished PowerPoint file."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Control
from draftdeck.making.editing import EditedDeck
from draftdeck.making.llm.model import Model
from draftdeck.making.refresh.decks import Refresh
from draftdeck.making.refresh.report import Report
from draftdeck.making.sources import Document
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.messages import Notice
from draftdeck.pipeline.decks import Upload, read_uploads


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
    refresh = Refresh(file, new, model if is_capable else None, control, period)
    refresh.report.warnings += [warning for document in new for warning in document.warnings]
    if model and not is_capable:
        refresh.report.warnings.append(SMALL_MODEL)
    return Refreshed(refresh.run(earlier), len(file.slides), refresh.report)


SMALL_MODEL = Notice("The model is too small to settle doubts or rewrite claims, so they were left and marked.")


def _documents(sources: Sequence[Upload | Document], control: Control) -> list[Document]:
    return [read_uploads([one], control)[0] if isinstance(one, Upload) else one for one in sources]
