"""Ranks a source's sentences, so that a slide over many pages gets those that say the most."""

import heapq
import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from draftdeck.making.sources import Place
from draftdeck.text import find_quantities
from draftdeck.text.terms import terms

_CONCLUSION = re.compile(
    r"\b(?:recommend|approv|decid|decision|conclu|propos|must\b|deadline|critical|key\b|important)"
    r"|推奨|承認|決定|結論|提案|必要|期限|重要",
    re.IGNORECASE,
)
_VERDICT = re.compile(r"\b[Ww]e (?:therefore )?(?:recommend|propose)\b|(?:推奨|提案)(?:する|します)")
_RAREST_TERMS = 8
_SHORTLIST = 400
_MOST_STANDOUTS = 3
_STANDOUT_RATIO = 1.5
_LEAST_SENTENCES_FOR_STANDOUTS = 12


@dataclass(frozen=True)
class Sentence:
    text: str
    place: Place
    score: float = 0.0
    may_open_slide: bool = True
    """False within a paragraph or a short list."""


def score_sentences(texts: Sequence[str], focus: str, pause: Callable[[], None]) -> list[float]:
    """Scores rare words, figures, conclusions and words of the focus; a document's stock phrases score low."""
    said = []
    for text in texts:
        pause()
        said.append(terms(text))
    spread = Counter(term for own in said for term in own)
    wanted = terms(focus)
    scores = []
    for text, own in zip(texts, said, strict=True):
        pause()
        rarity = sum(heapq.nlargest(_RAREST_TERMS, (math.log(1 + len(texts) / spread[term]) for term in own)))
        amounts = [figure for figure in find_quantities(text) if not figure.is_vague]
        emphasis = (
            0.3 * bool(amounts) + 0.2 * any(figure.unit for figure in amounts) + 0.3 * bool(_CONCLUSION.search(text))
        )
        scores.append(rarity * (1 + emphasis + 0.5 * bool(own & wanted)))
    return scores


def best(sentences: Sequence[Sentence], budget: float, cost: Callable[[str], float]) -> list[Sentence]:
    """Returns, in their own order, the best sentences within a budget, and at least one."""
    if sum(cost(sentence.text) for sentence in sentences) <= budget:
        return list(sentences)
    shortlist = heapq.nlargest(_SHORTLIST, range(len(sentences)), key=lambda index: sentences[index].score)
    said = {index: terms(sentences[index].text) for index in shortlist}
    chosen: list[int] = []
    covered: set[str] = set()

    def worth(index: int) -> float:
        """What has been chosen already counts for little."""
        return sentences[index].score * (1 + len(said[index] - covered)) / (1 + len(said[index]))

    while shortlist:
        chosen.append(pick := max(shortlist, key=worth))
        covered |= said[pick]
        budget -= cost(sentences[pick].text)
        shortlist = [
            index
            for index in shortlist
            if sentences[index].text != sentences[pick].text and cost(sentences[index].text) <= budget
        ]
    return [sentences[index] for index in sorted(chosen)]


def verdict(sentences: Sequence[Sentence]) -> Sentence | None:
    """Returns the sentence in which the source makes its recommendation."""
    return next((sentence for sentence in sentences if _VERDICT.search(sentence.text)), None)


def standouts(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Returns the few sentences of a long stretch that say far more than the rest, which a slide must not miss."""
    if len(sentences) < _LEAST_SENTENCES_FOR_STANDOUTS:
        return []
    bar = _STANDOUT_RATIO * statistics.median(sentence.score for sentence in sentences)
    return [
        sentence
        for sentence in heapq.nlargest(_MOST_STANDOUTS, sentences, key=lambda one: one.score)
        if sentence.score > bar
    ]
