"""Finds the sentences that a model's points pass over."""

from collections.abc import Callable, Sequence

from draftdeck.making.writer.quick.salience import Sentence, standouts
from draftdeck.text import figure_sizes
from draftdeck.text.terms import terms


def with_omissions(
    points: Sequence[str],
    shown: Sequence[Sentence],
    held: Sequence[Sentence],
    most: int,
    word: Callable[[Sentence], str],
) -> list[str]:
    """Adds, in its place and up to `most` points, a sentence that none stands for: a condition, or a key fact deep in.

    The model was `shown` some of the sentences that the slide's material `held`.
    """
    origins = [_origin(point, shown) for point in points]
    said, amounts, key_facts = terms(" ".join(points)), figure_sizes(" ".join(points)), standouts(held)
    lines = list(zip(origins, points, strict=True))
    for index, sentence in enumerate(shown):
        own = terms(sentence.text)
        is_wanted = sentence in key_facts or (len(held) <= most and figure_sizes(sentence.text) - amounts)
        if is_wanted and index not in origins and 2 * len(own & said) < len(own) and len(lines) < most:
            place = next((place for place, (origin, _) in enumerate(lines) if origin > index), len(lines))
            lines.insert(place, (index, word(sentence)))
    return [line for _, line in lines]


def _origin(point: str, sentences: Sequence[Sentence]) -> int:
    """Returns the index of the sentence that shares the most words and figures with a point."""
    words, amounts = terms(point), figure_sizes(point)
    shared = [len(words & terms(one.text)) + len(amounts & figure_sizes(one.text)) for one in sentences]
    return shared.index(max(shared))
