"""Checks every figure of a revised slide: against the sources where they speak, and otherwise against the old slide."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from draftdeck.deck import DataLink, Slide, plain
from draftdeck.making.facts.addresses import address_json
from draftdeck.making.facts.claims import Claim, Page, page_of_slide
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.formulas import Working
from draftdeck.making.facts.index import Excerpt, Index
from draftdeck.making.facts.labels import is_wide_text, wording_of, wording_of_labels
from draftdeck.making.facts.matches import Match
from draftdeck.making.facts.pages import CheckedFigures, PageChecker
from draftdeck.making.sources import Part, Passage, Place, SourceTable
from draftdeck.messages import Notice
from draftdeck.text import Period, normalise
from draftdeck.text.dated import relation

_OLD = Place("the deck as it was, which newer evidence overrules")
_MOST_NAMED = 5


@dataclass
class FigureReport:
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    padded: list[str] = field(default_factory=list)
    """Figures that end in decimals which their source does not have."""
    links: list[DataLink] = field(default_factory=list)
    is_updated: bool = False
    """Its period or some figure is new, so that what it says in its old words may no longer hold."""


@dataclass(frozen=True)
class RevisedFigures:
    old: Sequence[Slide]
    unseen: Sequence[str]
    """Of each old slide, as much of its notes and its evidence as the model is shown."""
    sources: Dossier
    index: Index

    @cached_property
    def shown(self) -> Dossier:
        """What the model and the review read."""
        return replace(self.sources, excerpts=[*self._old_excerpts, *self.sources.excerpts])

    @cached_property
    def known(self) -> Dossier:
        """All that a figure may come from."""
        return replace(self.sources, excerpts=[*self._old_excerpts, *self._new.excerpts])

    def report(self, slide: Slide, workings: Sequence[Working]) -> FigureReport:
        page, pause = page_of_slide(slide, 0), self.index.pause
        page = replace(page, notes="", more_counts={count for old in self._pages for count in old.counts})
        kept = {claim.text for old in self._pages for claim in old.claims()}
        fresh = [one for one in workings if not any(name.startswith("S") for name in one.excerpts)]
        before = replace(self.sources, excerpts=self._old_excerpts).with_workings(workings)
        by_sources = PageChecker(self._new.with_workings(fresh).gate, pause, self.index.tables).checked(page)
        by_old = PageChecker(before.gate, pause).checked(page)
        period = new_period(self._pages, page)
        report, stale = FigureReport(is_updated=bool(period)), list[tuple[Claim, Match]]()
        for new, old in zip(by_sources, by_old, strict=True):
            is_kept = new.claim.text in kept
            for own, former in zip(new.matches, old.matches, strict=False):
                if not own.fault:
                    report.is_updated |= bool(former.fault and own.mention.is_amount and not is_kept)
                    report.links += _link(new, own)
                    self._check_digits(own, report, is_kept=is_kept)
                elif former.fault and not (is_kept or (not own.rival and self._is_dictated(new.claim))):
                    report.faults.append(own.fault if own.rival or own.candidates else former.fault)
                elif own.mention.is_amount and _is_outdated(new.claim, own, period):
                    stale.append((new.claim, own))
                else:
                    self._check_digits(former, report, is_kept=is_kept)
        report.faults += [
            match.fault for match in self.known.gate.read(plain(slide.source), page.counts) if match.fault
        ]
        if stale and report.is_updated and self.index.documents:
            report.faults += [_stale(claim, match) for claim, match in stale]
        elif stale:
            report.warnings.append(not_updated([claim.text for claim, _ in stale]))
        report.faults = list(dict.fromkeys(report.faults))
        return report

    def _is_dictated(self, claim: Claim) -> bool:
        """Whoever gives a cell's figure leaves out the unit that its header has."""
        matches = Dossier([], self.sources.given).gate.read(claim.words) if claim.is_figure else []
        return any(match.fact and match.fact.figure.text == claim.words for match in matches)

    def _check_digits(self, match: Match, report: FigureReport, *, is_kept: bool) -> None:
        """5,643万円 on a slide is not 56,430,000円, nor 56.430百万円."""
        figure, fact = match.mention.figure, match.fact
        if is_kept or not fact or not match.mention.is_amount or figure.unit != fact.figure.unit:
            return
        if figure.is_in_words or figure.step >= 0.999 * fact.figure.step or abs(figure.value) != abs(fact.figure.value):
            return
        is_from_a_slide = any(name.startswith("S") for name in fact.excerpts)
        is_asked_for = figure.suffix and figure.suffix in normalise(self.sources.given)
        is_translated = is_wide_text(match.mention.clause) != is_wide_text(" ".join(fact.labels))
        if re.search(r"\.\d*0(?!\d)", figure.text):
            if is_from_a_slide or not fact.is_cell:
                report.padded.append(figure.text)
        elif (
            is_from_a_slide
            and _may_be_rounded(fact)
            and not (is_asked_for or is_translated or _names_scale(self.sources.given, match))
        ):
            fault = Notice('"{figure}" pads the rounded {text} with zeros', figure=figure.text, text=fact.figure.text)
            report.faults.append(fault)

    @cached_property
    def _pages(self) -> list[Page]:
        return [page_of_slide(slide, number) for number, slide in enumerate(self.old, 1)]

    @cached_property
    def _new(self) -> Dossier:
        """Every row of every table, so that one which the plan did not cite can still show a figure to be old."""
        rest = [one for one in self.sources.excerpts if one.is_computed or not isinstance(one.part, SourceTable)]
        return replace(self.sources, excerpts=[*self.index.whole_tables, *rest])

    @cached_property
    def _old_excerpts(self) -> list[Excerpt]:
        excerpts = []
        for slide, page, unseen in zip(self.old, self._pages, self.unseen, strict=True):
            parts: list[Part] = [Passage(_OLD, "\n".join(filter(None, [page.title, *page.lines, plain(slide.source)])))]
            parts += [replace(page.with_its_unit(table), place=_OLD) for table in page.tables]
            excerpts += [Excerpt(f"S{page.number}.{at}", part) for at, part in enumerate([*parts, *_quoted(unseen)], 1)]
        return excerpts


def new_period(old: Sequence[Page], new: Page) -> Period | None:
    """Returns the period of a slide's title or headers, if it has taken the place of another."""

    def periods(page: Page) -> list[Period]:
        headers = [label for table in page.tables for label in table.header]
        return [*wording_of(page.title).periods, *wording_of_labels(*headers).periods]

    before, after = [period for page in old for period in periods(page)], periods(new)
    for period in after:
        if {relation(one, period) for one in before if one.grain == period.grain} == {"apart"}:
            return period
    return None


def not_updated(texts: Sequence[str]) -> str:
    named = "; ".join(list(dict.fromkeys(texts))[:_MOST_NAMED])
    return Notice("these figures are as they were, and may be out of date: {text}", text=named)


def unpadded(text: str, figures: Sequence[str]) -> str:
    for figure in figures:
        short = re.sub(r"(\.\d*[1-9])0+(?!\d)|\.0+(?!\d)", lambda zeros: zeros[1] or "", figure)
        text = re.sub(rf"(?<![\d.,]){re.escape(figure)}(?!\d)", short.replace("\\", "\\\\"), text)
    return text


def _is_outdated(claim: Claim, match: Match, period: Period | None) -> bool:
    """Whether the sources have another figure under its labels, or it would now be read as of the new period."""
    if match.rival and (match.is_named or not claim.table):
        return True
    said = wording_of_labels(*claim.labels[:2]) if claim.table else wording_of(match.mention.clause)
    is_of_another_time = any(relation(one, period) == "apart" for one in said.periods) if period else False
    return bool(period) and not (is_of_another_time or said.is_relative or match.mention.role == "from")


def _stale(claim: Claim, match: Match) -> str:
    if match.rival:
        return match.fault
    return Notice(
        '"{text}" is still the old period\'s, so update it from the evidence or leave it out', text=claim.text
    )


def _may_be_rounded(fact: Fact) -> bool:
    return fact.figure.scale > 1 or bool(fact.hedge) or any(map(_may_be_rounded, fact.operands))


def _names_scale(instruction: str, match: Match) -> bool:
    """Whether the user asked for this scale, which a cell has from its header."""
    words = {1e3: "千|thousand", 1e4: "(?<![百千])万", 1e6: "百万|million"}.get(match.mention.figure.scale)
    return bool(words and re.search(words, instruction, re.IGNORECASE))


def _link(checked: CheckedFigures, match: Match) -> list[DataLink]:
    fact = match.fact
    if not (fact and fact.address and match.mention.is_amount and (match.is_sure or fact.operands)):
        return []
    return [] if checked.claim.table and not fact.operands else [DataLink.to(address_json(fact.address), match.text)]


def _quoted(evidence: str) -> Iterator[Part]:
    """A slide's evidence quotes tables row by row, and their cells have a meaning only under their header."""
    for bars, own in groupby(evidence.splitlines(), key=lambda line: line.count(" | ")):
        lines = list(own)
        if bars and len(lines) > 1:
            header, *rows = (tuple(line.split(" | ")) for line in lines)
            yield SourceTable(_OLD, (re.sub(r"^\[\w+\] ?", "", header[0]), *header[1:]), tuple(rows))
        elif text := "\n".join(lines).strip():
            yield Passage(_OLD, text)
