"""Whether a line says a sentence's figure of something else than the sentence does."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from draftdeck.making.facts.agreement import gap
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.grids import Grid
from draftdeck.making.facts.labels import Wording, wording_of, words_of
from draftdeck.making.facts.matches import Match, misplaced
from draftdeck.text.mentions import Mention

_MOST_CELLS = 60


def is_misplaced(typed: Mention, said: Wording, fact: Fact, grids: Sequence[Grid]) -> bool:
    """Whether the fact is for another length of time, or repeats only cells that the line's words rule out."""
    # Four weeks are a month, near enough.
    if typed.per_days and fact.per_days and not 0.9 < typed.per_days / fact.per_days < 1.1:
        return True
    ruled_out = [one for grid in grids if fact.sentence and grid.query is None for one in _ruled_out(said, fact, grid)]
    return bool(ruled_out) and all(ruled_out)


def with_swaps_checked(matches: list[Match], in_prose: Sequence[Fact]) -> list[Match]:
    """Refuses two figures of a line if each has the other's words, and neither has any of its own."""
    checked = list(matches)
    found = [
        (at, one.fact, _names(one.mention.clause), _names_beside(one.fact, in_prose))
        for at, one in enumerate(matches)
        if one.fact and one.fact.sentence and one.mention.is_amount
    ]
    for (at, fact, said, stated), (_, other, other_said, other_stated) in combinations(found, 2):
        left, right, first, second = said - other_said, other_said - said, stated - other_stated, other_stated - stated
        is_crossed = left & second and right & first and not (left & first or right & second)
        if is_crossed and fact.figure.unit == other.figure.unit:
            checked[at] = misplaced(matches[at].mention, fact)
    return checked


def _names(text: str) -> set[str]:
    """Its words but for the numbers, which go with a figure wherever it is put."""
    return {word for word in words_of(text) if "#" not in word}


def _names_beside(fact: Fact, in_prose: Sequence[Fact]) -> set[str]:
    """Those of every clause that has a fact's figure, since a line may have it from any of them."""
    return _names(
        " | ".join(label for one in in_prose if one.figure.value == fact.figure.value for label in one.labels)
    )


def _ruled_out(said: Wording, fact: Fact, grid: Grid) -> Iterator[bool]:
    """Yields, for each cell that a sentence names and repeats, whether some words name another in its place."""
    equal = Mention(fact.figure)
    near = ((row, column) for column in grid.measures for row in grid.sizes(column).near(equal))
    for cell in (grid.fact(*place) for place in islice(near, _MOST_CELLS)):
        if cell and gap(equal, cell) == 0:
            picks = zip(grid.naming(wording_of(fact.sentence)).picks, grid.naming(said).picks, strict=True)
            if meant := [pick.allowed for own, pick in picks if own.likely and own.likely.intersection(cell.labels)]:
                yield any(allowed and allowed.isdisjoint(cell.labels) for allowed in meant)
