"""Our own messages in Japanese. They are raised and stored in English, and translated where they are shown."""

from functools import lru_cache

from draftdeck.japanese.entries import catalogue
from draftdeck.japanese.parser import Parser

__all__ = ["in_japanese"]

_LONGEST_MESSAGE = 20_000


def in_japanese(message: str) -> str:
    """Returns an error, a warning or a line of progress in Japanese, or as it is if it is not one of ours.

    What it quotes of users and models, file names and figures are left as they are.
    """
    return _translated(message) if 0 < len(message) <= _LONGEST_MESSAGE else message


# A page is drawn again every few seconds, with the same messages.
@lru_cache(maxsize=1024)
def _translated(message: str) -> str:
    translation = Parser(message, catalogue()).translate(message)
    return translation.japanese if translation else message
