"""Decides which slides of a file are changed in place, which are translated, and which are drawn anew."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from draftdeck.deck import Deck
from draftdeck.errors import DraftDeckError
from draftdeck.making.editing import EditedShape
from draftdeck.making.editing.animations import is_animated
from draftdeck.making.editing.markup import find
from draftdeck.making.revising.lines import SlideLines
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import DeckPlan
from draftdeck.making.writer.planned.changes import Changes, RevisionError, RevisionStep, plan_changes
from draftdeck.making.writer.revisions import is_about_one_slide, named_slides, new_language
from draftdeck.messages import Notice

_NEEDS_MORE = Notice(
    "This model is small, and can only reword the title and main text of one slide. Name that slide, or use a capable "
    "model to translate the deck or to add, move and remove slides."
)
_IS_DRAWN = "self::p:sp[not(*/p:cNvSpPr/@txBox)][not(*/p:nvPr/p:ph)][p:style or p:spPr/a:custGeom]"


@dataclass(frozen=True)
class FilePlan:
    """Its sets hold positions among the steps."""

    changes: Changes
    drawn: frozenset[int] = frozenset()
    translated: frozenset[int] = frozenset()
    language: str = ""

    @property
    def steps(self) -> Sequence[RevisionStep]:
        return self.changes.steps

    @property
    def is_all_translated(self) -> bool:
        return all(at in self.translated for at, step in enumerate(self.steps) if step.origins)

    def language_of(self, at: int) -> str:
        """Empty where it is the deck's own."""
        return self.language if at in self.translated or self.is_all_translated else ""


def plan_for_file(slides: Sequence[SlideLines], instruction: str, only: int | None, assignment: Assignment) -> FilePlan:
    deck = Deck(slides=[one.as_slide(with_pictures=True) for one in slides])
    indexes = {index + 1: index for index in range(len(slides))}
    planned = plan_changes(deck, indexes, instruction, only, assignment, in_file=True)
    language, translated = new_language(planned.plan), planned.translated
    if translated and not language:
        raise RevisionError(Notice("the model did not say into which language to translate"))
    if language and not translated and language[:2] != assignment.language[:2]:
        translated = frozenset([only - 1] if only else indexes.values())
    steps = dict(enumerate(planned.steps))
    drawn = [
        at
        for at, step in steps.items()
        if step.change and (len(step.origins) != 1 or step.origins[0] in planned.redrawn)
    ]
    for origin in (origin for at in drawn for origin in steps[at].origins):
        if _has_handiwork(slides[origin], slides):
            raise RevisionError(
                Notice(
                    "slide {count} would have to be drawn anew, and would lose its pictures, drawings, links or "
                    "animations. Ask for a new slide beside it, or for a change of its words",
                    count=origin + 1,
                )
            )
    positions = frozenset(at for at, step in steps.items() if translated.intersection(step.origins))
    return FilePlan(planned, frozenset(drawn), positions, language)


def plan_for_small_model(slides: Sequence[SlideLines], instruction: str, only: int | None, _: Assignment) -> FilePlan:
    number = only or min(named_slides(instruction), default=0)
    if not number or not is_about_one_slide(instruction, number):
        raise DraftDeckError(_NEEDS_MORE)
    if number > len(slides):
        raise RevisionError(Notice("there is no slide {count}", count=number))
    steps = [RevisionStep((index,), instruction if index == number - 1 else "") for index in range(len(slides))]
    return FilePlan(Changes(steps, DeckPlan("", "", ())))


def _has_handiwork(slide: SlideLines, slides: Sequence[SlideLines]) -> bool:
    """Whether it holds what the deck model cannot say. A logo or a band that most slides have is the design's."""
    uses = Counter(place for one in slides for place in set(map(_place, one.shapes)))
    own = [shape for shape in slide.shapes if uses[_place(shape)] <= max(1, len(slides) / 2)]
    root = slide.slide.part.xml
    return is_animated(root) or bool(find(root, "//a:hlinkClick")) or any(map(_is_handiwork, own))


def _place(shape: EditedShape) -> object:
    return shape.kind, shape.frame


def _is_handiwork(shape: EditedShape) -> bool:
    if shape.chart:
        return bool(shape.chart.refusal)
    if shape.kind == "text":
        return bool(find(shape.element, _IS_DRAWN))
    return shape.kind != "table"
