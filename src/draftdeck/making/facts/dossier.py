"""All that one slide may draw on, and the gate that its figures must pass."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.formulas import Working, worked_out
from draftdeck.making.facts.gate import Gate
from draftdeck.making.facts.index import Excerpt, listed
from draftdeck.making.facts.stated import stated_in_text
from draftdeck.text import Quantity
from draftdeck.text.terms import terms


@dataclass(frozen=True)
class Dossier:
    excerpts: Sequence[Excerpt]
    given: str = ""
    """What the user typed, whose figures count as stated."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """By id, what a reader of an excerpt must know, such as that a later one overrules it."""
    workings: Sequence[Working] = ()

    @cached_property
    def gate(self) -> Gate:
        stated = [*(excerpt.stated for excerpt in self.excerpts), stated_in_text(self.given)]
        return Gate(stated, [working.fact for working in self.workings])

    @cached_property
    def text(self) -> str:
        """As a prompt shows it."""
        computed = [f"Computed: {working}" for working in self.workings if working.fact.formula]
        return "\n".join(filter(None, [listed(self.excerpts, self.remarks), *computed]))

    @cached_property
    def by_id(self) -> dict[str, Excerpt]:
        return {excerpt.id: excerpt for excerpt in self.excerpts}

    def filled(self, text: str, *labels: str, decimals: int | None = None) -> tuple[str, list[Working]]:
        """Returns a text with its formulas worked out. Raises `FormulaError`."""
        return worked_out(text, self.gate, *labels, decimals=decimals)

    def with_workings(self, workings: Sequence[Working]) -> "Dossier":
        return replace(self, workings=list(dict.fromkeys([*self.workings, *workings]))) if workings else self

    def with_facts(self, facts: Sequence[Fact]) -> "Dossier":
        """These facts are the slide's own, and pass wherever they are typed with their sign."""
        return self.with_workings([Working(fact) for fact in facts])

    def unbacked(self, text: str, counts: Collection[int] = ()) -> list[Quantity]:
        """Returns the figures of a text that the gate refuses. `counts` are the lengths of its slide's lists."""
        return [match.mention.figure for match in self.gate.read(text, counts) if match.fault]

    def masked(self, text: str, mark: str, counts: Collection[int] = ()) -> str:
        """Returns a text with a mark in place of each figure that the gate refuses."""
        pieces, position = [], 0
        for figure in self.unbacked(text, counts):
            if figure.start >= position:
                pieces += [text[position : figure.start], mark]
            position = max(position, figure.end)
        return "".join([*pieces, text[position:]])

    def nearest(self, text: str) -> list[Excerpt]:
        """Returns the excerpt that shares the most words with a text, if any shares one."""
        words = terms(text)
        best = max(self.excerpts, key=lambda one: len(words & one.terms), default=None)
        return [best] if best and words & best.terms else []

    def cell_faults(self, cell: str, row: str, column: str, corner: str) -> Iterator[str]:
        """Yields what is wrong with a cell, which may have its unit in its labels."""
        return (match.fault for match in self.gate.cell(cell, row, column, corner) if match.fault)
