"""A sentence as a slide writes it."""

import re

_CONNECTIVE = re.compile(
    r"^(?:(?:また|なお|その結果|さらに|(?:その)?一方で?)、|(?:Also|Meanwhile|In addition), |As a result,? )"
)


def without_full_stop(text: str) -> str:
    return re.sub(r"(?<!\.\w)(?<!\.)[.。]$", "", text.strip())


def capitalised(text: str) -> str:
    """Raises the first letter, unless the word has its own spelling, as "iPhone" does."""
    return text[:1].upper() + text[1:] if text.split(" ", 1)[0].islower() else text


def as_line(text: str) -> str:
    """Returns a sentence as slides write it."""
    return capitalised(without_full_stop(text))


def as_point(sentence: str) -> str:
    """Returns a source's sentence as one of a list, where a word that ties it to the last is not needed."""
    return as_line(_CONNECTIVE.sub("", sentence))
