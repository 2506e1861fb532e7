"""The words that a text is about, and a sentence as a slide writes it."""

import re

from draftdeck.text.mentions import Mention, normalise

_WIDE_RUN = re.compile(r"[\u30a1-\u30fa\u30fc]+|[\u4e00-\u9fff々]+|[\uac00-\ud7af]+")
_WORD = re.compile(r"[^\W\d_\u3000-\u9fff\uac00-\ud7af]{3,}")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|ly|s|e)$")
_HEDGE = re.compile(
    r"(?:\b(?:about|around|roughly|approx(?:imately|\.)?|nearly|almost"
    r"|(?:more|less|fewer) than|up to|at (?:least|most)) "
    r"|(?<![契予節解要集制規成条公婚確])約|およそ|ほぼ|最[大低]で?|少なくとも|(?<!\w)[~≈<>≤≥] ?)$",
    re.IGNORECASE,
)
_STEM_LETTERS = 6
_FUNCTION_WORDS = frozenset(
    """about after all also and any are because been before between both but can could did does due during each
    for from had has have how into its may more most not now off once only other our out over per should some such
    than that the their them then there these they this those through under until was were what when where which
    while who why will with within would you your""".split()  # noqa: SIM905
)


def terms(text: str) -> set[str]:
    """Returns what a text is about: word stems, and pairs of characters for scripts without spaces."""
    text = normalise(text).lower()
    stems = {_ENDING.sub("", word)[:_STEM_LETTERS] for word in _WORD.findall(text) if word not in _FUNCTION_WORDS}
    return stems | {run[start : start + 2] for run in _WIDE_RUN.findall(text) for start in range(len(run) - 1)}


def hedge(text: str, figure: Mention) -> str:
    """Returns the words before a figure that make it inexact, such as "about " or 約."""
    found = _HEDGE.search(text, 0, figure.start)
    # "Went up to 9" is a rise, not a bound.
    is_a_rise = re.search(r"\b(?:went|go(?:es|ne)?|\w+ed|is|are|was|were) up to $", text[: figure.start])
    return found[0] if found and not is_a_rise else ""


def without_full_stop(text: str) -> str:
    return re.sub(r"(?<!\.\w)(?<!\.)[.。]$", "", text.strip())


def capitalised(text: str) -> str:
    """Raises the first letter, unless the word has its own spelling, as "iPhone" does."""
    return text[:1].upper() + text[1:] if text.split(" ", 1)[0].islower() else text


def as_line(text: str) -> str:
    """Returns a sentence as slides write it."""
    return capitalised(without_full_stop(text))
