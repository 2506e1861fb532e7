"""What our code takes over from a model of a few billion parameters, which cannot cite, choose a chart or judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import batched, chain, groupby
from typing import Any

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import Excerpt
from draftdeck.making.llm.questions import Answer, choice, record
from draftdeck.making.sources import Passage, SourceTable
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import CHARTS, SlidePlan
from draftdeck.making.writer.planned.figures import Filled
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.planned.sheets import Sheets
from draftdeck.making.writer.quick.checks import Evidence
from draftdeck.making.writer.quick.salience import Sentence
from draftdeck.making.writer.quick.shares import breakdown
from draftdeck.making.writer.quick.words import capitalised
from draftdeck.messages import Notice
from draftdeck.text import folded, sentences
from draftdeck.text.dated import DATE
from draftdeck.text.measures import ems
from draftdeck.text.mentions import find_mentions

_MOST_EXCERPTS = 6
_LEAST_ROWS, _MOST_MEASURES = 3, 2
_PROSE = ("title", "text", "tiles", "takeaway")
_OPENING = "Introduction"


@dataclass(frozen=True)
class Section:
    excerpts: Sequence[Excerpt]
    """That which a chart would show comes first."""
    visuals: Sequence[str]
    """Those that its contents allow."""

    @property
    def shape(self) -> dict[str, Any]:
        return record(conclusion=str, visual=choice(self.visuals))

    def planned(self, answer: Answer, heading: str) -> SlidePlan:
        """A mere copy of the heading leaves the title to the slide's writer."""
        message = "" if folded(answer["conclusion"]) == folded(heading) else answer["conclusion"]
        # Asked for points from a single sentence, it makes the others up.
        is_one_sentence = sum(len(sentences(one.text)) for one in self.excerpts) == 1
        visual = "figure" if is_one_sentence and "kpi" in self.visuals else answer["visual"]
        return SlidePlan(message, visual, tuple(one.id for one in self.excerpts))


def sections_of(assignment: Assignment, most: int) -> dict[str, Section]:
    """By their headings. Left to choose, such a model takes one thrice, so ours are the first, last and largest."""
    parts: dict[str, list[Excerpt]] = {}
    excerpts = (one for one in assignment.index.excerpts.values() if not one.remark)
    for heading, own in groupby(excerpts, key=lambda one: (_OPENING, *one.part.place.headings)[-1]):
        for piece in batched(own, _MOST_EXCERPTS):
            parts[f"{heading} ({len(parts) + 1})" if heading in parts else heading] = list(piece)
    ends = [*parts][:1] + [*parts][-1:]
    kept = sorted(parts, key=lambda name: (name not in ends, -sum(ems(one.text) for one in parts[name])))[:most]
    sheets = Sheets(assignment.index.excerpts.values(), assignment.language)
    return {name: _section(own, sheets, assignment) for name, own in parts.items() if name in kept}


def _section(excerpts: Sequence[Excerpt], sheets: Sheets, assignment: Assignment) -> Section:
    for first in excerpts:
        if chart := _chart_of(first, sheets, assignment):
            return Section([first, *(one for one in excerpts if one is not first)], [chart])
    passages = [one.text for one in excerpts if isinstance(one.part, Passage)]
    if not passages:
        return Section(excerpts, ["table" if any(one.id in sheets.by_id for one in excerpts) else "points"])
    mentions = [one for text in passages for one in find_mentions(text)]
    is_allowed = {
        "points": True,
        "kpi": any(one.is_amount for one in mentions),
        "timeline": len({one.figure.text for one in mentions if one.figure.unit == DATE}) >= _LEAST_ROWS,
        "compare": sum(len(sentences(text)) for text in passages) >= _LEAST_ROWS,
    }
    return Section(excerpts, [visual for visual in is_allowed if is_allowed[visual]])


def _chart_of(excerpt: Excerpt, sheets: Sheets, assignment: Assignment) -> str:
    if shares_in([excerpt], assignment):
        return "bar"
    sheet = sheets.by_id.get(excerpt.id)
    if not sheet or len(sheet.table.rows) < _LEAST_ROWS:
        return ""
    return "column" if excerpt.is_computed or len(sheet.columns) <= _MOST_MEASURES else ""


def shares_in(excerpts: Sequence[Excerpt], assignment: Assignment) -> SourceTable | None:
    """Returns the first sentence that parts a whole, as a table."""
    passages = (one.part for one in excerpts if isinstance(one.part, Passage))
    said = (Sentence(text, part.place) for part in passages for text in sentences(part.text))
    return next(filter(None, (breakdown(one, assignment.language) for one in said)), None)


def stated_figures(dossier: Dossier) -> list[str]:
    """Those of the passages, from which it picks a key figure."""
    facts = (fact for one in dossier.excerpts if isinstance(one.part, Passage) for fact in one.stated.amounts)
    return list(dict.fromkeys(f"{fact.figure.text}{'' if fact.counter.isascii() else fact.counter}" for fact in facts))


def reviewed_by_words(
    lines: Sequence[SlideLine], dossier: Dossier, visual: str, assignment: Assignment
) -> Iterator[SlideLine]:
    """Such a model doubts true lines as often as false ones. An item loses only its refused details."""
    # In a sentence it gives a table's figures to the wrong rows, so where there are passages only they count.
    excerpts = [one for one in dossier.excerpts if isinstance(one.part, Passage)] or dossier.excerpts
    said = [text for one in excerpts for row in one.text.splitlines() for text in sentences(row)]
    headings = [heading for one in dossier.excerpts for heading in one.part.place.headings]
    evidence = Evidence(said, "\n".join([dossier.given, *headings]), assignment.language, assignment.is_translated)

    def fault(text: str) -> str:
        return next(chain(evidence.faults(text), evidence.lost_periods(text), _changed_bounds(text, said)), "")

    for line in lines:
        if line.field == "items" and line.cells and not line.cells[0].fault:
            # A heading is in the writer's own words.
            heading, *details = line.cells
            faults = [one.fault or fault(one.text) for one in details]
            kept = [one for one, own in zip(details, faults, strict=True) if not own]
            if kept:
                yield replace(line, cells=(heading, *kept), fault="" if len(kept) < len(details) else line.fault)
            yield from (
                replace(line, cells=(heading, one), fault=own) for one, own in zip(details, faults, strict=True) if own
            )
        elif line.fault or line.field not in _PROSE:
            yield line
        elif line.field == "text" and visual in CHARTS and not line.facts:
            # Beside a chart, its remarks without a figure are guesses.
            yield replace(line, fault=Notice("it needs one figure"))
        else:
            yield replace(line, fault=(own := fault(" ".join(line.texts[::-1]))))
            if own and line.field == "tiles" and (figure := line.cells[0].alone) and figure.fact.labels:
                # The figure is from our list, so only its label is wrong, and its own clause says what it is.
                yield replace(line, cells=(line.cells[0], Filled((capitalised(figure.fact.labels[-1].strip()),))))


def _changed_bounds(text: str, said: Sequence[str]) -> Iterator[str]:
    """It turns "about 6" into "within 6", or into a plain 6."""
    stated = [one for sentence in said for one in find_mentions(sentence) if one.is_amount]
    for own in find_mentions(text):
        hedges = {
            one.hedge for one in stated if (one.figure.value, one.figure.unit) == (own.figure.value, own.figure.unit)
        }
        if hedges and own.hedge not in hedges and (own.hedge != "about" or "" not in hedges):
            yield Notice('"{text}" is not what the source says', text=text)
