"""Documents to passages, tables and pictures."""

from draftdeck.sources.model import Document, Part, Passage, Picture, Place, SourceTable

__all__ = ["Document", "Part", "Passage", "Picture", "Place", "SourceTable"]
