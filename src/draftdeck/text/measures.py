"""Rough sizes of text that need no font or tokenizer."""

from string import ascii_letters

from draftdeck.text.characters import is_wide

_IN_WORDS = f"{ascii_letters} ".encode()


def ems(text: str) -> float:
    """Returns about how wide a text is, which is also about how much it says in any script."""
    return len(text) / 2 if text.isascii() else sum(1 if is_wide(char) else 0.5 for char in text)


def estimate_tokens(text: str) -> int:
    """Returns a slightly high guess at a text's tokens in a multilingual vocabulary, which spends one on each digit."""
    return _tokens(text, 1.1)


def most_tokens(text: str) -> int:
    """The same for any model: an English vocabulary spends two tokens on a Japanese character."""
    return _tokens(text, 2)


def _tokens(text: str, beyond_ascii: float) -> int:
    plain = text.encode("ascii", errors="ignore")
    rest = plain.translate(None, _IN_WORDS)
    marks = len(rest.translate(None, b"0123456789"))
    letters, digits = len(plain) - len(rest), len(rest) - marks
    return 1 + int(0.25 * letters + digits + 0.75 * marks + beyond_ascii * (len(text) - len(plain)))


def first_tokens(text: str, tokens: int) -> str:
    """Returns the start of a text, of about so many tokens at most."""
    return text[: len(text) * max(0, tokens) // estimate_tokens(text)] if estimate_tokens(text) > tokens else text
