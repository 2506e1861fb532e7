"""Leaves a plan with ids that exist, and with no figure that is not a fact of its slide."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from string import ascii_lowercase

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import listed
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan, SlidePlan, fingerprint
from draftdeck.making.writer.planned.figures import FigureReader
from draftdeck.making.writer.planned.titles import old_formulas, references_in, with_references
from draftdeck.messages import Notice, on_slide
from draftdeck.text import normalise, sentences
from draftdeck.text.terms import terms

_FOUND_BY_WORDS = 4
_BRACES = re.compile(r"[$¥€£]?[{｛][^{}｛｝]*[}｝]?|[}｝]")
_CELL = re.compile(r"\b([a-z]{1,3})\d{1,4}\b", re.ASCII)
# A title may count its slide's items before there are any. Its slide's writer checks the count.
_LIKELY_COUNTS = range(2, 7)


def derived_print(plan: DeckPlan, assignment: Assignment) -> str:
    """Of all that a plan's ids and letters point into: our sums too, which a corrected description changes."""
    lines = listed(Dossiers(plan, assignment).excerpts).splitlines()
    return fingerprint("\n".join(line for line in lines if not line.startswith("# File: ")))


class Settler:
    def __init__(self, plan: DeckPlan, assignment: Assignment) -> None:
        self._plan, self._assignment, self._index = plan, assignment, assignment.index
        self._dossiers = Dossiers(plan, assignment)

    def settled(self, *, finds_evidence: bool) -> DeckPlan:
        plan, assignment, documents = self._plan, self._assignment, self._assignment.documents
        slides = [
            self._slide(slide, number, finds_evidence=finds_evidence) for number, slide in enumerate(plan.slides, 2)
        ]
        own_title = documents[0].title or PurePath(documents[0].name).stem if documents else ""
        title, subtitle = self._on_cover(plan.title) or assignment.topic or own_title, self._on_cover(plan.subtitle)
        before = [plan.title, plan.subtitle, *(slide.message for slide in plan.slides)]
        after = [title, subtitle, *(slide.message for slide in slides)]
        names = tuple(
            "" if _BRACES.search(name) or self._whole.dossier.unbacked(name) else name for name in plan.source_names
        )
        return replace(
            plan,
            title=title,
            subtitle=subtitle,
            opening=assignment.phrases.sentence_joint.join(filter(None, map(self._on_cover, sentences(plan.opening)))),
            slides=tuple(slides),
            language=assignment.sure_language,
            topic=assignment.topic,
            audience=assignment.audience,
            kind=assignment.kind,
            script_minutes=assignment.script_minutes,
            withheld=assignment.withheld,
            tables=self._index.descriptions if documents else {},
            source_names=names if len(names) == len(documents) else (),
            made_from=assignment.sources_print if documents else "",
            derived_from=derived_print(plan, assignment) if documents else "",
            is_edited=False,
        ).having_written(new for old, new in zip(before, after, strict=True) if not plan.is_users(old))

    @cached_property
    def _whole(self) -> FigureReader:
        given = " / ".join([self._assignment.given, *(one.name for one in self._assignment.documents)])
        dossier = Dossier([*self._dossiers.excerpts, *self._dossiers.examples], given)
        return FigureReader(dossier, self._dossiers.sheets, self._assignment.language, _LIKELY_COUNTS)

    def _on_cover(self, text: str) -> str:
        read = self._whole.read(text)
        if read.fault:
            self._warn(on_slide(1, Notice('"{text}" was left out: {message}.', text=text, message=read.fault)))
        return "" if read.fault else read.text

    def _slide(self, slide: SlidePlan, number: int, *, finds_evidence: bool) -> SlidePlan:
        slide = replace(slide, evidence=self._evidence(slide, number, finds_evidence=finds_evidence))
        if slide.evidence or slide.visual in SIGNPOSTS:
            slide = replace(slide, evidence=tuple(dict.fromkeys([*slide.evidence, *self._tables(slide)])))
            slide = replace(slide, evidence=tuple(dict.fromkeys([*slide.evidence, *self._homes(slide)])))
        reader, blank = replace(self._dossiers.reader(slide), counts=_LIKELY_COUNTS), self._assignment.phrases.blank
        unread = ", ".join(name for name in slide.evidence if name not in reader.dossier.by_id)
        if unread and not slide.material:
            self._warn(
                Notice(
                    "Slide {slide}: its evidence is too long for one call, so it was written without {names}.",
                    slide=number,
                    names=unread,
                )
            )
        typed = with_references(slide)
        title = reader.read(typed)
        if not title.fault:
            return replace(slide, message=title.text, formulas=(*old_formulas(slide), *references_in(title)))
        if self._plan.is_users(slide.message) and blank not in slide.message:
            warning = Notice('the plan\'s title "{text}" did not pass the checks, and was changed.', text=slide.message)
            self._warn(on_slide(number, warning))
        masked = reader.dossier.masked(_BRACES.sub(blank, typed), blank, _LIKELY_COUNTS)
        return replace(slide, message=masked if blank in masked else f"{masked} {blank}", formulas=())

    def _evidence(self, slide: SlidePlan, number: int, *, finds_evidence: bool) -> tuple[str, ...]:
        failures = self._dossiers.failures
        known = self._index.excerpts.keys() | self._dossiers.answers.keys()
        # A table that has no sums is meant by T1a all the same.
        meant = (name if name in known else name.rstrip(ascii_lowercase) for name in slide.evidence)
        evidence = [name for name in meant if name in known]
        for name in (name for name in slide.evidence if name in failures):
            self._warn(
                Notice(
                    "Slide {slide}: the query {name} could not be answered: {message}.",
                    slide=number,
                    name=name,
                    message=failures[name],
                )
            )
            evidence += [one.id for one in self._index.search(slide.message, 20) if one.is_computed][:2]
        if not evidence and finds_evidence and self._index.excerpts and slide.visual not in SIGNPOSTS:
            evidence = [*self._tables(slide)] or [one.id for one in self._index.search(slide.message, _FOUND_BY_WORDS)]
            if evidence and not self._plan.examples:
                self._warn(
                    Notice(
                        "Slide {slide}: the plan cited nothing that exists, so its evidence was found by its words.",
                        slide=number,
                    )
                )
        return tuple(dict.fromkeys(evidence))

    def _tables(self, slide: SlidePlan) -> Iterable[str]:
        """Those whose cells a title names."""
        letters = _CELL.findall(normalise(" ".join(_BRACES.findall(with_references(slide)))).lower())
        sheets = self._dossiers.sheets.by_letter if letters else {}
        return (sheets[letter].excerpt.id for letter in letters if letter in sheets)

    def _homes(self, slide: SlidePlan) -> Iterable[str]:
        """A model may forget to cite where a figure of its title stands. The review judges whether it belongs."""
        text = _BRACES.sub(lambda braces: re.sub(r"[{}()]", " ", _CELL.sub("", braces[0])), with_references(slide))
        words, homes = terms(text), dict[str, None]()
        refused = self._dossiers.of(slide).unbacked(text, _LIKELY_COUNTS)
        passed = {one.id: Dossier([one]).unbacked(text) for one in self._dossiers.excerpts} if refused else {}
        for figure in refused:
            self._assignment.control.pause()
            found = [one for one in self._dossiers.excerpts if figure not in passed[one.id]]
            best = max(found, key=lambda one: len(words & one.terms), default=None)
            if best and (len(found) == 1 or words & best.terms):
                homes[best.id] = None
        return homes

    def _warn(self, warning: str) -> None:
        self._assignment.warnings.append(warning)
