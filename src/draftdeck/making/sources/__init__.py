"""Documents to passages, tables and pictures."""

from draftdeck.making.sources.formats import SUFFIXES, read_document
from draftdeck.making.sources.model import Document, Part, Passage, Picture, Place, SourceTable
from draftdeck.making.sources.repeats import without_repeated_messages
from draftdeck.making.sources.transcript import transcript

__all__ = [
    "SUFFIXES",
    "Document",
    "Part",
    "Passage",
    "Picture",
    "Place",
    "SourceTable",
    "read_document",
    "transcript",
    "without_repeated_messages",
]
