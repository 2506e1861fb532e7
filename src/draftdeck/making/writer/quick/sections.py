"""Finds a plan's slides again in other files by the names of their sections, with no model."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan, SlidePlan
from draftdeck.making.writer.quick.evidence_ids import EvidenceIds
from draftdeck.making.writer.quick.headings import SECTION_JOINT, heading_of, rows_that_fit, section_names
from draftdeck.making.writer.quick.material import SHORT_PASSAGE_EMS, Material, Stock, together
from draftdeck.making.writer.quick.outline import shared_out
from draftdeck.messages import Notice
from draftdeck.text import MONTH, folded

_MOST_SECTIONS_NAMED = 10


def renewed_by_sections(plan: DeckPlan, stock: Stock, assignment: Assignment) -> list[SlidePlan]:
    """Returns the slides with the heading, evidence and material that their sections have now.

    One whose section is gone has no material. One is dropped if its section has shrunk so as not to need it.
    """
    slides = plan.slides
    sections: dict[str, list[Material]] = {}
    for piece in stock.pieces:
        sections.setdefault(section_names(piece.places, assignment)[0], []).append(piece)
    known = _matched([name for slide in slides for name in slide.sections], list(sections))
    claims = [
        [known[name] for name in slide.sections if name in known]
        if slide.sections
        else _named(slide, sections, assignment)
        for slide in slides
    ]
    shares: dict[int, list[Material]] = {}
    left_out = []
    for name, pieces in sections.items():
        assignment.control.pause()
        takers = {position: slide for position, slide in enumerate(slides) if name in claims[position]}
        if not _share_section(together(pieces), takers, shares, assignment):
            left_out.append(name)
    if left_out and any(slide.sections for slide in slides):
        names = ", ".join(left_out[:_MOST_SECTIONS_NAMED]) + (", …" if left_out[_MOST_SECTIONS_NAMED:] else "")
        assignment.warnings.append(
            Notice("The plan has no slide for the text or tables under {names}, so they were left out.", names=names)
        )
    ids, renewed = EvidenceIds(assignment), []
    for position, slide in enumerate(slides):
        if position not in shares:
            renewed.append(replace(slide, evidence=(), formulas=()))
        elif shares[position]:
            material = together(shares[position])
            names_now = section_names(material.places, assignment)
            heading, evidence = heading_of(material, assignment), ids.of(material)
            is_a_heading = undated(slide.message) == undated(heading)
            heading = slide.message if plan.is_users(slide.message) and not is_a_heading else heading
            renewed.append(SlidePlan(heading, slide.visual, evidence, (), slide.wish, names_now, material))
    return renewed


def undated(name: str) -> str:
    """The form in which "October sales" is "November sales"."""
    return re.sub(r"\d+", "", folded(MONTH.sub("", name)))


def _matched(old: Iterable[str], new: Sequence[str]) -> dict[str, str]:
    """Pairs names that are equal, then those that differ in a date, then those that have their last heading alike."""
    pairs: dict[str, str] = {}
    for key in (folded, undated, lambda name: undated(name.rpartition(SECTION_JOINT)[2])):
        taken, free = set(pairs.values()), dict[str, list[str]]()
        for name in new:
            if name not in taken:
                free.setdefault(key(name), []).append(name)
        for name in old:
            if name not in pairs and free.get(key(name)):
                pairs[name] = free[key(name)].pop(0)
    return pairs


def _named(slide: SlidePlan, sections: Iterable[str], assignment: Assignment) -> list[str]:
    """The sections whose headings are a slide's message, in a plan that does not name its sections."""
    if slide.visual in SIGNPOSTS or not slide.message:
        return []
    for key in (folded, undated):
        headings = {key(part) for part in [slide.message, *slide.message.split(assignment.phrases.joint)]} - {""}
        if found := [name for name in sections if headings & set(map(key, name.split(SECTION_JOINT)))]:
            return found
    return []


def _share_section(
    section: Material, takers: Mapping[int, SlidePlan], shares: dict[int, list[Material]], assignment: Assignment
) -> bool:
    """Text goes to the slides that cited text, and tables and pictures likewise. Returns whether all found a slide."""
    prose = [Material(section.sentences)] if section.sentences else []
    exhibits = [Material(exhibits=(one,)) for one in section.exhibits]
    for_prose = [position for position, slide in takers.items() if _cited(slide, "P")]
    for_exhibits = [position for position, slide in takers.items() if _cited(slide, "TIQ")]
    # A footnote that is new this month stays with its table.
    if prose and not for_prose and prose[0].size <= SHORT_PASSAGE_EMS:
        for_prose = for_exhibits[:1]
    for pieces, positions in ((prose, for_prose), (exhibits, for_exhibits)):
        if pieces and positions:
            parts = shared_out(pieces, len(positions), rows_that_fit(assignment))
            for number, position in enumerate(positions):
                shares.setdefault(position, []).extend(parts[number : number + 1])
    return bool((for_prose or not prose) and (for_exhibits or not exhibits))


def _cited(slide: SlidePlan, letters: str) -> bool:
    """A slide that cited nothing takes whatever there is."""
    return not slide.evidence or any(name[0] in letters for name in slide.evidence)
