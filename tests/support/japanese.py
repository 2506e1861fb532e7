"""Tells whether a message was translated whole."""

import re

# Commands, flags, paths and file names are the same in both languages.
_NOT_WORDS = re.compile(r"`[^`]*`|draftdeck serve|:::[ a-z]*|[!-~]*[./_=-][\w!-~]+", re.ASCII)


def assert_japanese(texts, *own):
    """`own` are the names and the user's words that may stand in these texts in Latin letters."""
    assert texts
    for text in texts:
        assert re.search("[ぁ-ヶ秒]", text), text
        assert set(re.findall(r"\b[A-Z]?[a-z]+\b", _NOT_WORDS.sub(" ", text), re.ASCII)) <= set(own), text
