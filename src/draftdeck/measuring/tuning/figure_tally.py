"""Sorts a deck's figures into those that its source states, those that follow from it, and the rest."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from draftdeck.making.audit.figures import examined, noted_formulas
from draftdeck.making.facts.claims import Claim, Page
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.figures import Stated, cell_figures
from draftdeck.making.facts.index import Excerpt, Index, cited
from draftdeck.making.facts.queries import Query, QueryError
from draftdeck.making.sources import Document, SourceTable
from draftdeck.making.writer.phrases import phrases
from draftdeck.text import Quantity, find_quantities

_EXCERPT_ID = re.compile(r"^\[\w+\]", re.MULTILINE)


@dataclass(frozen=True)
class FigureTally:
    """Each set holds the sizes of distinct figures, months aside."""

    in_source: set[float]
    kept: set[float] = field(default_factory=set)
    computed: set[float] = field(default_factory=set)
    invented: set[float] = field(default_factory=set)
    in_notes: set[float] = field(default_factory=set)


def tally_figures(pages: Sequence[Page], source: Document, queries: Sequence[Query], language: str) -> FigureTally:
    """Every total, query and formula is worked out again from the source, whoever wrote the deck."""
    whole = Dossier(list(_excerpts(source, queries)), source.title)
    computed_ids = {excerpt.id for excerpt in whole.excerpts if excerpt.is_computed}
    tally = FigureTally(_sizes(one.figure for one in whole.stated if one.excerpt not in computed_ids))

    def origin(figure: Quantity, text: str) -> Stated | None:
        def distance(one: Stated) -> tuple[bool, bool]:
            is_exact = any(math.isclose(_size(figure), _size(one.figure) / scale) for scale in (1, one.figure.scale))
            return not is_exact, one.excerpt in computed_ids

        return None if figure.is_vague else min(whole.backers(figure, text), key=distance, default=None)

    for page in pages:
        # An operand such as 120 may mean something else in another part of the source.
        own_ids = cited(" ".join(_EXCERPT_ID.findall(page.notes)))
        own = Dossier([whole.by_id[name] for name in own_ids if name in whole.by_id])
        for claim in _claims(page):
            finding = examined(claim, page, whole)
            finding.explain(noted_formulas(page), own.stated)
            tally.invented.update(_sizes(finding.unexplained))
            tally.computed.update(_sizes(working.figure for working in finding.workings))
            for stated in filter(None, (origin(figure, claim.words) for figure in _figures(claim))):
                (tally.computed if stated.excerpt in computed_ids else tally.kept).update(_sizes([stated.figure]))
        noted = (
            origin(figure, line)
            for line in _without_citations(page.notes, language)
            for figure in find_quantities(line)
        )
        tally.in_notes.update(_sizes(one.figure for one in noted if one) & tally.in_source)
    return tally


def _excerpts(source: Document, queries: Sequence[Query]) -> Iterator[Excerpt]:
    index = Index([source])
    yield from (excerpt for excerpt in index.excerpts.values() if not excerpt.remark)
    # The index shows only the first rows of a long table, but one call reads them all.
    for shown in (excerpt for excerpt in index.excerpts.values() if excerpt.remark):
        assert isinstance(shown.part, SourceTable)
        for part in source.parts:
            if isinstance(part, SourceTable) and (part.place, part.header) == (shown.part.place, shown.part.header):
                yield Excerpt(shown.id, SourceTable(part.place, part.header, part.values, shown.part.caption))
    for number, query in enumerate(queries, 1):
        with suppress(QueryError):
            yield index.run(query, f"Q{number}")


def _claims(page: Page) -> list[Claim]:
    """A table's labels can hold figures too."""
    labels = [label for table in page.tables for label in (*table.header, *(row[0] for row in table.rows))]
    return [*page.claims(), *(Claim(page.number, label) for label in labels)]


def _figures(claim: Claim) -> list[Quantity]:
    row, column, corner = claim.labels
    return cell_figures(claim.words, column, row, corner) if claim.is_figure else find_quantities(claim.words)


def _without_citations(notes: str, language: str) -> list[str]:
    opening = phrases(language).source.partition("{")[0]
    return [line for line in _EXCERPT_ID.sub("", notes).splitlines() if not line.startswith(opening)]


def _sizes(figures: Iterable[Quantity]) -> set[float]:
    # A figure with no text is only implied, as Q3 is by "third quarter".
    return {_size(figure) for figure in figures if figure.text and figure.unit != "month" and not figure.is_vague}


def _size(figure: Quantity) -> float:
    return round(abs(figure.value), 6)
