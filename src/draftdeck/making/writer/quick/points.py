"""Mends a model's points: what it got wrong or passed over is told in the source's own words.

Asked again, a small model takes half as long as for the whole deck, and mostly repeats its fault or copies the source.
"""

from collections.abc import Callable, Iterator, Sequence

from draftdeck.making.writer.quick.checks import Evidence, line_faults, list_faults
from draftdeck.making.writer.quick.salience import Sentence, standouts
from draftdeck.making.writer.quick.words import as_line
from draftdeck.messages import Notice
from draftdeck.text import figure_sizes, find_quantities
from draftdeck.text.measures import ems
from draftdeck.text.terms import terms

_SHORT_POINT_EMS = 40
# A point may join two sentences, but a small model also crams a whole passage into one.
_MOST_GROWTH = 1.5

type Wording = Callable[[Sentence], str]


def mended(
    written: Sequence[str], sentences: Sequence[Sentence], evidence: Evidence, word: Wording
) -> tuple[list[str], list[str]]:
    """Returns the points, and why each sentence among them replaced the model's. Padding is only dropped."""
    lines = [as_line(evidence.restored(point)) for point in written if terms(point) or _figures(point)]
    lines = [line for at, line in enumerate(lines) if not any(any(list_faults([one, line])) for one in lines[:at])]
    if evidence.translated:
        return lines, []
    # What shares nothing with any sentence is made up.
    origins = {line: sentences[at] for line in lines if (at := _origin(line, sentences)) is not None}
    faults = {line: next(_faults(line, origin, evidence), "") for line, origin in origins.items()}
    sound = [line for line in origins if not faults[line]]
    covered, kept = {origins[line] for line in sound}, _figures("\n".join(sound))
    refusals: dict[Sentence, str] = {}
    for line, origin in origins.items():
        # With one of its figures gone, a sentence's words tend to end up on another.
        if _figures(origin.text) - kept or origin not in covered:
            refusals.setdefault(origin, Notice('"{text}" leaves out a figure', text=line))
            refusals[origin] = faults[line] or refusals[origin]
    points = [word(origin) if origin in refusals else "" if faults[line] else line for line, origin in origins.items()]
    return list(dict.fromkeys(filter(None, points))), list(refusals.values())


def with_omissions(
    points: Sequence[str], shown: Sequence[Sentence], held: Sequence[Sentence], most: int, word: Wording
) -> list[str]:
    """Adds, in its place and up to `most` points, a sentence that none stands for: a condition, or a key fact deep in.

    The model was `shown` some of the sentences that the slide's material `held`.
    """
    origins = [_origin(point, shown) or 0 for point in points]
    said, amounts, key_facts = terms(" ".join(points)), _figures(" ".join(points)), standouts(held)
    lines = list(zip(origins, points, strict=True))
    for index, sentence in enumerate(shown):
        own = terms(sentence.text)
        is_wanted = sentence in key_facts or (len(held) <= 2 * most and _figures(sentence.text) - amounts)
        if is_wanted and index not in origins and 2 * len(own & said) < len(own) and len(lines) < most:
            place = next((place for place, (origin, _) in enumerate(lines) if origin > index), len(lines))
            lines.insert(place, (index, word(sentence)))
    return [line for _, line in lines]


def _faults(line: str, origin: Sentence, evidence: Evidence) -> Iterator[str]:
    yield from line_faults(line)
    yield from evidence.faults(line)
    yield from evidence.lost_periods(line)
    if ems(line) > max(_MOST_GROWTH * ems(origin.text), _SHORT_POINT_EMS):
        yield Notice('"{text}" is longer than its source', text=line)


def _origin(point: str, sentences: Sequence[Sentence]) -> int | None:
    """Returns the index of the sentence that shares the most words and figures with a point, if any shares one."""
    words, amounts = terms(point), _figures(point)
    shared = [len(words & terms(one.text)) + len(amounts & _figures(one.text)) for one in sentences]
    return shared.index(max(shared)) if any(shared) else None


def _figures(text: str) -> set[object]:
    """The amounts and months that a text names, however it spells them."""
    return {*figure_sizes(text), *((one.unit, one.value) for one in find_quantities(text) if one.unit == "month")}
