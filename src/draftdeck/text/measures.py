"""Rough sizes of text that need no font or tokenizer."""

from draftdeck.text.characters import is_wide


def ems(text: str) -> float:
    """Returns about how wide a text is, which is also about how much it says in any script."""
    return len(text) / 2 if text.isascii() else sum(1 if is_wide(char) else 0.5 for char in text)


def estimate_tokens(text: str) -> int:
    """Returns a generous guess at a text's tokens: small vocabularies spend two on a Japanese character."""
    extra_bytes = len(text.encode()) - len(text)
    return 1 + len(text) // 3 + extra_bytes * 4 // 5


def first_tokens(text: str, tokens: int) -> str:
    """Returns the start of a text, of about so many tokens at most."""
    return text[: len(text) * max(0, tokens) // estimate_tokens(text)] if estimate_tokens(text) > tokens else text
