"""Finds names that a slide has and its source has not."""

import re

from draftdeck.text import MONTH, normalise
from draftdeck.text.terms import terms

_LATIN_WORD = re.compile(r"[A-Za-zÀ-ɏ]+")
_EVERYDAY = frozenset("A I AI API CSAT FAQ FY H IT K KPI M OK Q QoQ ROI YoY".split())  # noqa: SIM905
_JAPANESE_NAME = re.compile(
    r"株式会社([\u30a1-\u30fc\u4e00-\u9fff]{2,4})"
    r"|([\u30a1-\u30fc\u4e00-\u9fff]{2})(?:氏|さん|部長|課長|社長|株式会社|支店|支社|営業所|県(?!内)|市(?![場民]))"
)


def invented_names(text: str, source: str, *, capitals_mark_names: bool = True) -> list[str]:
    """Returns the names in one title or point that the source never mentions."""
    text, source = normalise(text), normalise(source)
    known_words = {word.lower() for word in _LATIN_WORD.findall(source)}
    known_stems = terms(source)
    words = list(_LATIN_WORD.finditer(text))
    long_words = [word[0] for word in words if len(word[0]) > 3]
    title_case = text.isascii() and len(long_words) > 1 and all(word[0].isupper() for word in long_words)
    names = [first or second for first, second in _JAPANESE_NAME.findall(text) if (first or second) not in source]
    for match in words:
        word, before = match[0], text[: match.start()]
        if word.islower() or word in _EVERYDAY or word.lower() in known_words or MONTH.fullmatch(word):
            continue
        if word.istitle() and terms(word) <= known_stems:
            continue
        opens_sentence = not before.strip() or before.rstrip()[-1] in '.:;!?–—-"“('
        if not word.istitle() or (capitals_mark_names and not title_case and not opens_sentence):
            names.append(word)
    return names
