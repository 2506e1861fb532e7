"""Sorts a deck's figures into those that its source states, those that follow from it, and the rest."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from draftdeck.making.facts.claims import Page
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import Excerpt, Index
from draftdeck.making.facts.pages import PageChecker
from draftdeck.making.facts.tables import Query, QueryError
from draftdeck.making.facts.whole import whole_excerpts
from draftdeck.making.sources import Document
from draftdeck.making.writer.phrases import phrases
from draftdeck.text import Quantity

_EXCERPT_ID = re.compile(r"^\[\w+\]", re.MULTILINE)


@dataclass(frozen=True)
class FigureTally:
    """Each set holds the sizes of distinct amounts."""

    in_source: set[float]
    kept: set[float] = field(default_factory=set)
    computed: set[float] = field(default_factory=set)
    invented: set[float] = field(default_factory=set)
    in_notes: set[float] = field(default_factory=set)


def tally_figures(pages: Sequence[Page], source: Document, queries: Sequence[Query], language: str) -> FigureTally:
    """Every total, query and formula is worked out again from the source, whoever wrote the deck."""
    whole = Dossier(list(_excerpts(source, queries)), source.title)
    computed_ids = {excerpt.id for excerpt in whole.excerpts if excerpt.is_computed}
    tally = FigureTally(_sizes(figure for one in whole.excerpts if not one.is_computed for figure in _amounts(one)))
    checker = PageChecker(whole.gate)
    for page in pages:
        for match in (match for one in checker.checked(page) for match in one.matches):
            if match.fault and not match.is_open:
                tally.invented.add(
                    _size(match.mention.figure) if match.mention.is_amount else -zlib.crc32(match.text.encode())
                )
            elif (fact := match.fact) and match.mention.is_amount:
                is_ours = fact.operands or fact.excerpt in computed_ids
                (tally.computed if is_ours else tally.kept).add(_size(fact.figure))
        noted = (match.fact for line in _without_citations(page.notes, language) for match in whole.gate.read(line))
        tally.in_notes.update(_sizes(fact.figure for fact in noted if fact) & tally.in_source)
    tally.kept.intersection_update(tally.in_source)
    return tally


def _excerpts(source: Document, queries: Sequence[Query]) -> Iterator[Excerpt]:
    index = Index([source]).presuming()
    yield from whole_excerpts(index)
    for number, query in enumerate(queries, 1):
        with suppress(QueryError):
            yield index.run(query, f"Q{number}")


def _amounts(excerpt: Excerpt) -> Iterator[Quantity]:
    yield from (fact.figure for fact in excerpt.stated.amounts)
    if grid := excerpt.stated.grid:
        yield from (figure for column in grid.figure_columns for _, figure in grid.figures(column))


def _without_citations(notes: str, language: str) -> list[str]:
    opening = phrases(language).source.partition("{")[0]
    return [line for line in _EXCERPT_ID.sub("", notes).splitlines() if not line.startswith(opening)]


def _sizes(figures: Iterable[Quantity]) -> set[float]:
    return set(map(_size, figures))


def _size(figure: Quantity) -> float:
    return round(abs(figure.value), 6)
