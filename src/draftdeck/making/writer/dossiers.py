"""Gathers each planned slide's evidence."""

from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.formulas import FormulaError
from draftdeck.making.facts.index import Excerpt
from draftdeck.making.facts.tables import QueryError
from draftdeck.making.sources import Passage, Place
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import EXAMPLE_PREFIX, DeckPlan, SlidePlan
from draftdeck.making.writer.planned.figures import FigureReader
from draftdeck.making.writer.planned.sheets import Sheets
from draftdeck.making.writer.planned.titles import old_formulas, with_references
from draftdeck.text.measures import estimate_tokens
from draftdeck.text.terms import terms

_MOST_EVIDENCE_TOKENS = 24_000
_EXAMPLES = Place("", ("Examples, with invented figures",))


class Dossiers:
    """Runs a plan's queries once, for all its slides."""

    def __init__(self, plan: DeckPlan, assignment: Assignment) -> None:
        self._plan, self._assignment, self._index = plan, assignment, assignment.index
        self._overruled = {
            old: new for old, new in plan.overruled.items() if old != new and {old, new} <= self._index.excerpts.keys()
        }
        self.answers: dict[str, Excerpt] = {}
        self.failures: dict[str, str] = {}
        for number, query in enumerate(plan.queries, 1):
            try:
                self.answers[f"Q{number}"] = self._index.run(query, f"Q{number}")
            except QueryError as error:
                self.failures[f"Q{number}"] = error.args[0]
        self.examples = [
            Excerpt(f"{EXAMPLE_PREFIX}{number}", Passage(_EXAMPLES, text))
            for number, text in enumerate(plan.examples, 1)
        ]

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        return [*self._index.excerpts.values(), *self.answers.values()]

    @cached_property
    def sheets(self) -> Sheets:
        return Sheets(self.excerpts, self._assignment.language)

    def of(self, slide: SlidePlan) -> Dossier:
        """A slide may repeat what another one's title computes, if it has the evidence for that."""
        dossier = self._cited(slide)
        shared = [fact for fact in self._computed if set(fact.excerpts) <= dossier.by_id.keys()]
        return dossier.with_facts([*self._in_title(slide, dossier), *shared])

    def reader(self, slide: SlidePlan) -> FigureReader:
        return FigureReader(
            self.of(slide), self.sheets, self._assignment.language, has_prices=self._assignment.has_prices
        )

    @cached_property
    def _computed(self) -> list[Fact]:
        return [
            fact for slide in self._plan.slides if slide.formulas for fact in self._in_title(slide, self._cited(slide))
        ]

    def _in_title(self, slide: SlidePlan, dossier: Dossier) -> list[Fact]:
        if not slide.formulas:
            return []
        title = FigureReader(dossier, self.sheets, self._assignment.language).referred(with_references(slide))
        facts = [placed.fact for placed in title.figures if placed.fact.operands]
        for formula in old_formulas(slide):
            with suppress(FormulaError):
                facts += [working.fact for working in dossier.filled(formula)[1]]
        return facts

    def _cited(self, slide: SlidePlan) -> Dossier:
        # A quiz's right option stands where the slide after it finds the answer.
        answers = [after for one, after in pairwise(self._plan.slides) if one == slide and one.visual == "quiz"]
        ids = [name for one in (slide, *answers) for name in one.evidence]
        ids += [self._overruled[name] for name in ids if name in self._overruled]
        # The first rows of a table of records prove nothing without its totals.
        ids += [f"{one.id}a" for one in self._index.found(ids) if one.remark]
        excerpts = [
            *self._index.found(ids),
            *(self.answers[name] for name in dict.fromkeys(ids) if name in self.answers),
        ]
        remarks = {
            old: f"(Where they differ, {new} overrules this.)" for old, new in self._overruled.items() if old in ids
        }
        given = " / ".join(filter(None, [self._assignment.given, slide.wish]))
        return Dossier([*self._within_budget(excerpts, slide), *self.examples], given, remarks)

    def _within_budget(self, excerpts: list[Excerpt], slide: SlidePlan) -> list[Excerpt]:
        budget = min(_MOST_EVIDENCE_TOKENS, self._assignment.model.context_tokens // 3)
        words, kept = terms(slide.message), set[str]()
        needed = {*self._overruled.values(), *slide.evidence[:1]}
        for one in sorted(excerpts, key=lambda one: (one.id not in needed, -len(words & one.terms))):
            if (size := estimate_tokens(one.text)) <= budget or not kept:
                kept.add(one.id)
                budget -= size
        return [one for one in excerpts if one.id in kept]
