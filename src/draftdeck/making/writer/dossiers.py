"""Gathers each planned slide's evidence, and makes sure that a plan states no figure that its evidence lacks."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.formulas import FormulaError, Working
from draftdeck.making.facts.index import Excerpt
from draftdeck.making.facts.tables import QueryError
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan, SlidePlan
from draftdeck.messages import Notice
from draftdeck.text.measures import estimate_tokens
from draftdeck.text.terms import terms

_MOST_EVIDENCE_TOKENS = 24_000
_FOUND_BY_WORDS = 4
_FORMULA = re.compile(r"[$¥€£]?[{｛][^{}｛｝]*[}｝]?|[}｝]")
# A message may count its slide's items before there are any. Its slide's writer checks the count.
_LIKELY_COUNTS = range(2, 7)


class Dossiers:
    """Runs a plan's queries once, for all its slides."""

    def __init__(self, plan: DeckPlan, assignment: Assignment) -> None:
        self._assignment, self._index = assignment, assignment.index
        self._overruled = {
            old: new for old, new in plan.overruled.items() if old != new and {old, new} <= self._index.excerpts.keys()
        }
        self._answers: dict[str, Excerpt] = {}
        self._failures: dict[str, str] = {}
        for number, query in enumerate(plan.queries, 1):
            try:
                self._answers[f"Q{number}"] = self._index.run(query, f"Q{number}")
            except QueryError as error:
                self._failures[f"Q{number}"] = str(error)
        self._shared: list[Working] = []
        self._shared = [working for slide in plan.slides if slide.formulas for working in self.of(slide).workings]

    def of(self, slide: SlidePlan) -> Dossier:
        ids = [*slide.evidence, *(self._overruled[name] for name in slide.evidence if name in self._overruled)]
        # The first rows of a table of records prove nothing without its totals.
        ids += [f"{one.id}a" for one in self._index.found(ids) if one.remark]
        excerpts = [*self._index.found(ids), *(self._answers[name] for name in ids if name in self._answers)]
        remarks = {
            old: f"(Where they differ, {new} overrules this.)" for old, new in self._overruled.items() if old in ids
        }
        given = " / ".join(filter(None, [self._assignment.given, slide.wish]))
        dossier = Dossier(self._within_budget(excerpts, slide), given, remarks)
        for formula in slide.formulas:
            with suppress(FormulaError):
                dossier = dossier.with_workings(dossier.filled(formula)[1])
        # A slide may repeat what another one's title computes, if it has the evidence for that.
        return dossier.with_workings([one for one in self._shared if set(one.excerpts) <= dossier.by_id.keys()])

    def settled(self, slide: SlidePlan, number: int, *, finds_evidence: bool) -> SlidePlan:
        """Returns a slide with ids that exist, its message's formulas worked out, and a blank for any other figure."""
        evidence = [name for name in slide.evidence if name in self._index.excerpts or name in self._answers]
        for name in (name for name in slide.evidence if name in self._failures):
            self._warn(
                Notice(
                    "Slide {slide}: the query {name} could not be answered: {message}.",
                    slide=number,
                    name=name,
                    message=self._failures[name],
                )
            )
            evidence += [one.id for one in self._index.search(slide.message, 20) if one.is_computed][:2]
        if not evidence and finds_evidence and self._index.excerpts and slide.visual not in SIGNPOSTS:
            evidence = [one.id for one in self._index.search(slide.message, _FOUND_BY_WORDS)]
            if evidence:
                self._warn(
                    Notice(
                        "Slide {slide}: the plan cited nothing that exists, so its evidence was found by its words.",
                        slide=number,
                    )
                )
        slide = replace(slide, evidence=tuple(dict.fromkeys(evidence)))
        if evidence or slide.visual in SIGNPOSTS:
            slide = replace(slide, evidence=(*slide.evidence, *self._homes(slide)))
        dossier, blank = self.of(slide), self._assignment.phrases.blank
        unread = ", ".join(name for name in slide.evidence if name not in dossier.by_id)
        if unread and not slide.material:
            self._warn(
                Notice(
                    "Slide {slide}: its evidence is too long for one call, so it was written without {names}.",
                    slide=number,
                    names=unread,
                )
            )
        try:
            message, workings = dossier.filled(slide.message)
        except FormulaError:
            message, workings = _FORMULA.sub(blank, slide.message), []
        message = dossier.with_workings(workings).masked(message, blank, _LIKELY_COUNTS)
        return replace(slide, message=message, formulas=(*slide.formulas, *(one.typed for one in workings)))

    def _homes(self, slide: SlidePlan) -> Iterable[str]:
        """A model may forget to cite where a figure of its message stands. The review judges whether it belongs."""
        words, homes = terms(slide.message), dict[str, None]()
        for figure in self.of(slide).unbacked(slide.message, _LIKELY_COUNTS):
            self._assignment.control.pause()
            found = [
                one for one in self._index.excerpts.values() if figure not in Dossier([one]).unbacked(slide.message)
            ]
            best = max(found, key=lambda one: len(words & one.terms), default=None)
            if best and (len(found) == 1 or words & best.terms):
                homes[best.id] = None
        return homes

    def _within_budget(self, excerpts: list[Excerpt], slide: SlidePlan) -> list[Excerpt]:
        budget = min(_MOST_EVIDENCE_TOKENS, self._assignment.model.context_tokens // 3)
        words, kept = terms(slide.message), set[str]()
        for one in sorted(excerpts, key=lambda one: (one.id not in self._overruled.values(), -len(words & one.terms))):
            if (size := estimate_tokens(one.text)) <= budget or not kept:
                kept.add(one.id)
                budget -= size
        return [one for one in excerpts if one.id in kept]

    def _warn(self, warning: str) -> None:
        self._assignment.warnings.append(warning)
