"""The words that a text is about, found with no tokenizer or dictionary."""

import re

from draftdeck.text.characters import normalise

_WIDE_RUN = re.compile(r"[\u30a1-\u30fa\u30fc]+|[\u4e00-\u9fff々]+|[\uac00-\ud7af]+")
_WORD = re.compile(r"[^\W\d_\u3000-\u9fff\uac00-\ud7af]{3,}")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|ly|s|e)$")
_STEM_LETTERS = 6
FUNCTION_WORDS = frozenset(
    """about after all also and any are because been before between both but can could did does due during each
    for from had has have how into its may more most not now off once only other our out over per should some such
    than that the their them then there these they this those through under until was were what when where which
    while who why will with within would you your""".split()  # noqa: SIM905
)


def terms(text: str) -> set[str]:
    """Returns what a text is about: word stems, and pairs of characters for scripts without spaces."""
    text = normalise(text).lower()
    stems = {_ENDING.sub("", word)[:_STEM_LETTERS] for word in _WORD.findall(text) if word not in FUNCTION_WORDS}
    return stems | {run[start : start + 2] for run in _WIDE_RUN.findall(text) for start in range(len(run) - 1)}
