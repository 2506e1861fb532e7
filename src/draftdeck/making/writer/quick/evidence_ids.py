"""Between the quick writer's material and the ids by which a saved plan cites it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from draftdeck.making.facts.index import Excerpt
from draftdeck.making.sources import Part, Passage, Place, SourceTable
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import SlidePlan
from draftdeck.making.writer.quick.headings import rows_that_fit
from draftdeck.making.writer.quick.material import Material, gathered
from draftdeck.making.writer.quick.outline import shared_out

# The index and the quick writer cut text without full stops at different places, so only its opening is compared.
_COMPARED_CHARACTERS = 100


class EvidenceIds:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._index = assignment, assignment.index

    def of(self, material: Material) -> tuple[str, ...]:
        """A page of a table cites the whole table."""
        nearby = [one for place in material.places for one in self._by_place.get(place, ())]
        self._assignment.control.pause()
        return tuple(one.id for one in nearby if self._holds(material, one))

    def with_material(self, slides: Sequence[SlidePlan]) -> Iterator[SlidePlan]:
        """Gives the slides of a saved plan by headings their material back, and the pages of a table their rows."""
        for evidence, group in groupby(slides, key=lambda slide: slide.evidence if slide.sections else ()):
            own, excerpts = list(group), self._index.found(evidence)
            if not excerpts or len(excerpts) < len(evidence) or any(one.is_computed for one in excerpts):
                yield from own
                continue
            whole = gathered(self._parts(excerpts), self._assignment.topic, self._assignment.control.pause)
            shares = shared_out([whole], len(own), rows_that_fit(self._assignment))
            for position, slide in enumerate(own):
                yield replace(slide, material=shares[position] if position < len(shares) else whole)

    def _parts(self, excerpts: Sequence[Excerpt]) -> list[Part]:
        parts = [self._whole_tables.get(one.id, one.part) for one in excerpts]
        return list({id(part): part for part in parts}.values())

    def _holds(self, material: Material, excerpt: Excerpt) -> bool:
        if isinstance(excerpt.part, Passage):
            return any(sentence.text[:_COMPARED_CHARACTERS] in excerpt.text for sentence in material.sentences)
        shown = [material.whole_table] if material.whole_table else material.exhibits
        return any(one is self._whole_tables.get(excerpt.id, excerpt.part) for one in shown)

    @cached_property
    def _by_place(self) -> dict[Place, list[Excerpt]]:
        found: dict[Place, list[Excerpt]] = {}
        for one in self._index.excerpts.values():
            found.setdefault(one.part.place, []).append(one)
        return found

    @cached_property
    def _whole_tables(self) -> dict[str, SourceTable]:
        """The index holds a long table in pieces, or only its first rows under a remark."""
        excerpts = self._index.excerpts.values()
        pieces = ((one, one.part) for one in excerpts if isinstance(one.part, SourceTable) and not one.is_computed)
        parts = (part for document in self._index.documents for part in document.parts)
        found = {}
        for table in (part for part in parts if isinstance(part, SourceTable)):
            rows = 0
            for excerpt, piece in pieces:
                found[excerpt.id], rows = table, rows + len(piece.rows)
                if excerpt.remark or rows >= len(table.rows):
                    break
        return found
