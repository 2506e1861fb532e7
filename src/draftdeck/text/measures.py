"""Rough sizes of text that need no font or tokenizer."""

from draftdeck.text.characters import is_wide


def ems(text: str) -> float:
    """Returns about how wide a text is, which is also about how much it says in any script."""
    return len(text) / 2 if text.isascii() else sum(1 if is_wide(char) else 0.5 for char in text)


def estimate_tokens(text: str) -> int:
    """Returns a generous guess at a text's tokens: small vocabularies spend two on a Japanese character."""
    extra_bytes = len(text.encode()) - len(text)
    return 1 + len(text) // 3 + extra_bytes * 4 // 5
