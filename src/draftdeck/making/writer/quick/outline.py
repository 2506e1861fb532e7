"""Shares a source's material out among a given number of slides, from its first word to its last."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from draftdeck.making.sources import SourceTable
from draftdeck.making.writer.quick.material import Material, together
from draftdeck.making.writer.quick.tables import with_rows
from draftdeck.text.measures import ems

_FULL_SLIDE_EMS = 400
_MOST_SLIDES_UNASKED = 20
_LEAST_SLIDES_FOR_AGENDA = 5
_PIECES_PER_SLIDE_TO_COMPARE = 4

type RowsThatFit = Callable[[SourceTable], int]


@dataclass(frozen=True)
class Outline:
    slides: list[Material]
    has_agenda: bool = False


def make_outline(pieces: Sequence[Material], wanted: int | None, rows_that_fit: RowsThatFit) -> Outline:
    """Returns `wanted` slides, the agenda included, or fewer if only padding could make up the number."""
    limit = _MOST_SLIDES_UNASKED if wanted is None else wanted
    slides = _merged(list(pieces), limit)
    _split(slides, limit, lambda piece, _: _halves(piece) if piece.size > _FULL_SLIDE_EMS else [])
    _split(slides, limit, lambda piece, spare: _pages(piece, spare, rows_that_fit))
    if wanted is None:
        return Outline(slides)
    headings = {heading for piece in slides for heading in piece.headings}
    has_agenda = _LEAST_SLIDES_FOR_AGENDA <= len(slides) + 1 <= wanted and len(headings) >= 3
    _split(slides, wanted - has_agenda, lambda piece, _: _halves(piece))
    return Outline(slides, has_agenda)


def shared_out(pieces: Sequence[Material], count: int, rows_that_fit: RowsThatFit) -> list[Material]:
    """Returns the material of `count` slides that a plan already has, or of fewer if it cannot be divided so far."""
    slides = _merged(list(pieces), count)
    _split(slides, count, lambda piece, spare: _pages(piece, spare, rows_that_fit) or _halves(piece))
    return slides


def _merged(pieces: list[Material], limit: int) -> list[Material]:
    if len(pieces) > _PIECES_PER_SLIDE_TO_COMPARE * limit:
        pieces = _bundled(pieces, _PIECES_PER_SLIDE_TO_COMPARE * limit)
    costs = [_cost_of_joining(*pair) for pair in pairwise(pieces)]
    while len(pieces) > limit:
        index = costs.index(min(costs))
        pieces[index : index + 2] = [pieces[index] + pieces[index + 1]]
        start = max(0, index - 1)
        costs[start : index + 2] = [_cost_of_joining(*pair) for pair in pairwise(pieces[start : index + 2])]
    return pieces


def _bundled(pieces: list[Material], count: int) -> list[Material]:
    """Joins neighbours into about `count` bundles in one pass, as comparing thousands of pairs would be slow."""
    ends = list(accumulate(piece.size for piece in pieces))
    bundles = groupby(zip(pieces, ends, strict=True), key=lambda pair: (pair[1] - 1) * count // ends[-1])
    return [together([piece for piece, _ in bundle]) for _, bundle in bundles]


def _cost_of_joining(first: Material, second: Material) -> float:
    """Small neighbours under one heading join first. A slide shows one exhibit, so joining two loses one."""
    before, after = first.places[-1], second.places[0]
    if before.file != after.file:
        distance = 3.0
    elif before.headings == after.headings:
        distance = 0.5
    else:
        distance = 0.8 if before.headings[:1] == after.headings[:1] else 1.0
    loss = _FULL_SLIDE_EMS if first.exhibits and second.exhibits else 0
    return (first.size + second.size + loss) * distance


def _split(slides: list[Material], limit: int, divide: Callable[[Material, int], list[Material]]) -> None:
    """Divides the largest slide that can be divided, again and again, until there are `limit`.

    `divide` is told how many slides are spare.
    """
    whole: set[int] = set()  # By identity: hashing a large piece would read all of it.
    while len(slides) < limit:
        candidates = [index for index, piece in enumerate(slides) if id(piece) not in whole]
        if not candidates:
            return
        index = max(candidates, key=lambda index: slides[index].size)
        if parts := divide(slides[index], limit - len(slides)):
            slides[index : index + 1] = parts
        else:
            whole.add(id(slides[index]))


def _halves(piece: Material) -> list[Material]:
    cuts = [index for index, sentence in enumerate(piece.sentences) if index and sentence.may_open_slide]
    if not cuts:
        return []
    ends = list(accumulate(ems(sentence.text) for sentence in piece.sentences))
    cut = min(cuts, key=lambda index: abs(2 * ends[index - 1] - ends[-1]))
    half = len(piece.exhibits) // 2
    return [
        Material(piece.sentences[:cut], piece.exhibits[:half]),
        Material(piece.sentences[cut:], piece.exhibits[half:]),
    ]


def _pages(piece: Material, spare: int, rows_that_fit: RowsThatFit) -> list[Material]:
    """Returns a long table's rows in even pages. If there are too few slides, the last page holds the rest."""
    table = piece.exhibits[0] if len(piece.exhibits) == 1 and not piece.sentences else None
    if not isinstance(table, SourceTable) or (most := rows_that_fit(table)) >= len(table.rows):
        return []
    count = len(table.rows)
    pages = math.ceil(count / most)
    cuts = [*range(0, count, math.ceil(count / pages))][: spare + 1]
    return [
        Material((), (with_rows(table, range(*ends)),), piece.whole_table or table) for ends in pairwise([*cuts, count])
    ]
