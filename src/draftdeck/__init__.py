"""DraftDeck: finished, editable PowerPoint decks from a model on your own hardware."""

__version__ = "0.4.0"
