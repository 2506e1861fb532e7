"""Decoding, cleaning and reading text, for decks and sources alike."""

from draftdeck.text.characters import clean, is_wide
from draftdeck.text.decoding import decode
from draftdeck.text.figures import Figure, on_one_scale, parse_figure
from draftdeck.text.language import detect_language, sentences

__all__ = ["Figure", "clean", "decode", "detect_language", "is_wide", "on_one_scale", "parse_figure", "sentences"]
