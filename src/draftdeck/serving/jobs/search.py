"""The form in which jobs are searched."""

import unicodedata


def searchable(*texts: str | None) -> str:
    """The texts as one, without case or width, so that ９７ finds 97. A search word is given the same form."""
    return unicodedata.normalize("NFKC", "\n".join(filter(None, texts))).casefold()
