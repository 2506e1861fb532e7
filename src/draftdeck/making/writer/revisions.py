"""Revises a deck to an instruction, says what changed, and keeps the text of every other slide byte for byte."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from draftdeck.deck import Deck, escape, parse_deck, plain, replace_slide, to_markdown
from draftdeck.deck.forms import slide_texts
from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Progress
from draftdeck.making.facts.claims import pages_of_deck
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.whole import whole_excerpts
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import side_by_side
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.phrases import language_tag
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.planned.changes import Changes, RevisionError, RevisionStep, plan_changes
from draftdeck.making.writer.planned.revised_figures import RevisedFigures
from draftdeck.making.writer.planned.rewrite import Rewrite, RewriteWithoutEvidence, lost_links
from draftdeck.making.writer.quick.revision import revise_cover, revise_slide
from draftdeck.messages import Notice
from draftdeck.text import normalise

_NAMES_SLIDES = re.compile(
    r"\bslides? (\d+)(?:(?:,|-| and| &| to) ?(\d+))?|スライド ?(\d+)(?:[と、~〜](\d+))?|(\d+)枚目", re.IGNORECASE
)
_RESHAPES_DECK = re.compile(
    r"\b(?:merge|combine|split|move|swap|delete|remove|duplicate) (?:this |the |these )?slides?\b(?!')"
    r"|\b(?:add|insert) (?:an?|another|one|two) (?:new )?slides?\b|\bsplit\b.*\bslides\b"
    r"|スライド(?:を|に)(?:統合|分割|移動|削除|追加|分け)|\d枚に(?:分|まとめ|統合)",
    re.IGNORECASE,
)
_NEEDS_MORE = Notice(
    "Revising more than one slide's text needs a capable model. Name one slide and what to change on "
    "it, edit the Markdown, or choose the planned writer."
)
SOURCES_UNUSED = Notice("The sources were not used: bringing in new facts needs a capable model.")


@dataclass(frozen=True)
class Revised:
    markdown: str
    steps: Sequence[RevisionStep]
    """One for each slide of the new deck."""
    warnings: Sequence[tuple[int | None, str]] = ()
    """Each with the index of its slide in the new deck, if it has one."""


def revised(
    markdown: str, indexes: Mapping[int, int], only: int | None, instruction: str, assignment: Assignment, writer: str
) -> Revised:
    """`indexes` gives the slide that each of PowerPoint's numbers shows; a number that it lacks is the cover's."""
    deck = parse_deck(markdown).deck
    if only is not None and (writer == "quick" or only not in indexes):
        result = _one_slide(markdown, deck, indexes.get(only), only, instruction, assignment)
    elif writer == "quick":
        raise DraftDeckError(_NEEDS_MORE)
    else:
        result = _whole_deck(markdown, deck, indexes, only, instruction, assignment)
    kept = [deck.slides[origin] for step in result.steps for origin in step.origins]
    lost = lost_links(kept, parse_deck(result.markdown).deck.slides)
    return replace(
        result,
        warnings=[
            *result.warnings,
            *((None, Notice("The link {link} is no longer in the deck.", link=link)) for link in lost),
        ],
    )


def changes(
    old: Deck, new: Deck, steps: Sequence[RevisionStep], before: Sequence[int], after: Sequence[int]
) -> Iterator[str]:
    """Yields a line for each change. `before` and `after` are the numbers of the two decks' slides."""
    if (old.title, old.subtitle) != (new.title, new.subtitle):
        yield Notice('The cover now reads "{title}".', title=plain(new.title))
    uses = Counter(origin for step in steps for origin in step.origins)
    order = [step.origins[0] if step.origins else -1 for step in steps]
    blocks = SequenceMatcher(None, range(len(old.slides)), order, autojunk=False).get_matching_blocks()
    unmoved = {index for block in blocks for index in range(block.b, block.b + block.size)}
    for index, (step, slide) in enumerate(zip(steps, new.slides, strict=True)):
        number, title, numbers = after[index], plain(slide.title), [before[origin] for origin in step.origins]
        if not numbers:
            yield Notice('Slide {slide}: added "{title}".', slide=number, title=title)
        elif len(numbers) > 1:
            yield Notice(
                'Slide {slide}: merged slides {numbers} into "{title}".',
                slide=number,
                numbers=", ".join(map(str, numbers)),
                title=title,
            )
        elif uses[step.origins[0]] > 1:
            yield Notice(
                'Slide {slide}: split "{title}" from slide {count2}.', slide=number, title=title, count2=numbers[0]
            )
        else:
            if index not in unmoved:
                yield Notice(
                    'Slide {slide}: moved "{title}" from slide {count2}.', slide=number, title=title, count2=numbers[0]
                )
            if slide != old.slides[step.origins[0]]:
                yield Notice('Slide {slide}: rewrote "{title}".', slide=number, title=title)
    for origin, slide in enumerate(old.slides):
        if origin not in uses:
            yield Notice('Removed slide {count}, "{title}".', count=before[origin], title=plain(slide.title))


def named_slides(instruction: str) -> set[int]:
    return {int(one) for groups in _NAMES_SLIDES.findall(normalise(instruction)) for one in groups if one}


def is_about_one_slide(instruction: str, number: int) -> bool:
    return not (named_slides(instruction) - {number} or _RESHAPES_DECK.search(normalise(instruction)))


def briefs(planned: Changes, instruction: str, assignment: Assignment) -> Iterator[tuple[int, str, Dossier]]:
    """Yields for each step that changes something its position, what its writer is told, and its evidence."""
    dossiers = Dossiers(planned.plan, assignment)
    for position, step in enumerate(planned.steps):
        if step.change:
            shared = [one.change for one in planned.steps if one is not step and set(one.origins) & set(step.origins)]
            task = [f"The instruction for the deck: {instruction}", f"For this slide: {step.change}"]
            task += [
                f"Another slide is made from it too, so leave this to that one: {other}" for other in shared if other
            ]
            sources = dossiers.of(SlidePlan(step.change, evidence=step.evidence, wish=instruction))
            yield position, "\n".join(task), sources


def new_language(plan: DeckPlan) -> str:
    """Returns the tag of the language that a plan names, if it names one."""
    try:
        return plan.language and language_tag(plan.language)
    except DraftDeckError:
        raise RevisionError(Notice('"{text}" is not a language', text=plan.language)) from None


def _one_slide(
    markdown: str, deck: Deck, index: int | None, number: int, instruction: str, assignment: Assignment
) -> Revised:
    if not is_about_one_slide(instruction, number):
        raise DraftDeckError(
            _NEEDS_MORE if index is not None else Notice("That is more than the cover. Revise the whole deck.")
        )
    steps = [RevisionStep((origin,)) for origin in range(len(deck.slides))]
    if index is None:
        new = revise_cover(deck, instruction, assignment.model, assignment.control)
        return Revised(_assembled(markdown, deck, new, steps), steps)
    old = deck.slides[index]
    shown = old if _may_read_evidence(deck, assignment) else old.model_copy(update={"evidence": ""})
    slide = revise_slide(shown, instruction, assignment.model, assignment.room, assignment.control)
    slide = slide.model_copy(update={"evidence": old.evidence})
    warnings: list[tuple[int | None, str]] = [(None, SOURCES_UNUSED)] if assignment.documents else []
    report = RevisedFigures([old], [""], Dossier([], instruction), Index([])).report(slide, ())
    warnings += [(index, warning) for warning in report.warnings]
    return Revised(markdown if slide == old else replace_slide(markdown, index, slide), steps, warnings)


def _whole_deck(
    markdown: str, deck: Deck, indexes: Mapping[int, int], only: int | None, instruction: str, assignment: Assignment
) -> Revised:
    assignment.control.on_progress(Progress("outline"))
    planned = plan_changes(deck, indexes, instruction, only, assignment)
    cover = _cover(deck, planned.plan, instruction, assignment)
    assignment = replace(assignment, asked_language=cover.lang or assignment.asked_language)
    titles, rewrites = [plain(slide.title) for slide in deck.slides], {}
    rewrite = Rewrite if _may_read_evidence(deck, assignment) else RewriteWithoutEvidence
    for position, task, sources in briefs(planned, instruction, assignment):
        old = [deck.slides[origin] for origin in planned.steps[position].origins]
        rewrites[position] = rewrite(old or deck.slides, not old, task, titles, sources, assignment)
    written = side_by_side([one.versions for one in rewrites.values()], assignment.model, assignment.control)
    if not all(written):
        raise RevisionError(Notice("time ran out"))
    done = {position: one for position, one in zip(rewrites, written, strict=True) if one}
    slides = [done[at].slide if at in done else deck.slides[step.origins[0]] for at, step in enumerate(planned.steps)]
    if (new := cover.model_copy(update={"slides": slides})) == deck:
        raise RevisionError(Notice("the model found nothing to change. Try a more specific instruction"))
    warnings: list[tuple[int | None, str]] = [(None, warning) for warning in assignment.warnings]
    warnings += [(position, warning) for position, one in done.items() for warning in one.warnings]
    return Revised(_assembled(markdown, deck, new, planned.steps), planned.steps, warnings)


def _may_read_evidence(deck: Deck, assignment: Assignment) -> bool:
    """Only a deck that was made as a proposal has evidence that was screened."""
    return assignment.kind != "proposal" or deck.kind == "proposal"


def _cover(deck: Deck, plan: DeckPlan, instruction: str, assignment: Assignment) -> Deck:
    said = [claim.text for page in pages_of_deck(deck, range(len(deck.slides))) for claim in page.claims()]
    gate = Dossier(whole_excerpts(assignment.index), "\n".join([instruction, deck.date, *said])).gate
    for text in sorted({plan.title, plan.subtitle} - {plain(deck.title), plain(deck.subtitle)}):
        if fault := next((match.fault for match in gate.read(text) if match.fault), ""):
            raise RevisionError(fault)
    language = new_language(plan) or deck.lang
    texts = {"title": plan.title, "subtitle": plan.subtitle}
    fields = {
        name: escape(text)
        for name, text in texts.items()
        if deck.title and text not in ("", plain(getattr(deck, name)))
    }
    is_translated = language[:2] != (deck.lang or assignment.language)[:2]
    return deck.model_copy(update=fields | ({"lang": language} if is_translated else {}))


def _assembled(markdown: str, old: Deck, new: Deck, steps: Sequence[RevisionStep]) -> str:
    """Returns the new deck in the old text's own words. Only where that would misread is it all written out anew."""
    if not (pieces := slide_texts(markdown)):
        return to_markdown(new)
    head, texts = pieces
    line_end = "\r\n" if "\r\n" in markdown else "\n"
    if new.model_copy(update={"slides": []}) != old.model_copy(update={"slides": []}):
        head = to_markdown(new.model_copy(update={"slides": []})).replace("\n", line_end) + line_end
    # A new slide starts as a copy of one, which shows how this text opens and closes its slides.
    model = next((index for index, slide in enumerate(old.slides) if slide.kind == "content"), 0)
    origins = [step.origins[0] if step.origins else model for step in steps]
    ending = re.search(r"\s*(?:^---+\s*)?\Z", texts[0], re.MULTILINE)
    joint = ending[0] if ending and len(texts) > 1 else 2 * line_end
    moved = [texts[origin] for origin in origins]
    moved = [
        text.rstrip() + joint if origin == len(texts) - 1 and at < len(moved) - 1 else text
        for at, (origin, text) in enumerate(zip(origins, moved, strict=True))
    ]
    text = head + "".join(moved)
    if parse_deck(text).deck.slides != [old.slides[origin] for origin in origins]:
        return to_markdown(new)
    for index, (origin, slide) in enumerate(zip(origins, new.slides, strict=True)):
        text = text if slide == old.slides[origin] else replace_slide(text, index, slide)
    return text
