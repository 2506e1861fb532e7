"""Decoding, cleaning and reading text, for decks and sources alike."""
