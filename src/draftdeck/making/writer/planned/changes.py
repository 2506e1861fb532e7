"""Asks what an instruction changes in a deck: which slides stay, move, merge, split, come and go."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from draftdeck.deck import Deck, plain
from draftdeck.deck.markdown.writer import slide_markdown
from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.index import cited
from draftdeck.making.llm.questions import Answer, Question, listing, prompt, record
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import DeckPlan
from draftdeck.making.writer.planned import storyline
from draftdeck.messages import Notice, without_stop
from draftdeck.text import normalise
from draftdeck.text.measures import estimate_tokens, first_tokens

_MOST_ADDED = 20
_NUMBERS = re.compile(r"(\d{1,4})(?: ?[-–~〜] ?(\d{1,4}))?")


class RevisionError(DraftDeckError):
    def __init__(self, reason: str) -> None:
        super().__init__(Notice("The deck is unchanged: {message}.", message=without_stop(reason)))
        self.reason = without_stop(reason)


@dataclass(frozen=True)
class RevisionStep:
    """One slide of the new deck."""

    origins: tuple[int, ...]
    """The indexes of the old slides that it is made from."""
    change: str = ""
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True)
class Changes:
    steps: Sequence[RevisionStep]
    plan: DeckPlan
    """The new cover and language where they change, and the queries of the sources."""
    translated: frozenset[int] = frozenset()
    """In a PowerPoint file, the indexes of the slides to translate."""
    redrawn: frozenset[int] = frozenset()
    """In a PowerPoint file, the indexes of the slides whose change is more than one of words."""
    left: str = ""
    """What the instruction asks that cannot be done in a PowerPoint file."""


def plan_changes(
    deck: Deck,
    indexes: Mapping[int, int],
    instruction: str,
    only: int | None,
    assignment: Assignment,
    *,
    in_file: bool = False,
) -> Changes:
    """`indexes` gives the slide that each of PowerPoint's numbers shows, and `only` the number that the user chose.

    A deck that is changed `in_file` has its cover among its slides.
    """
    has_sources = bool(assignment.documents)
    rules = prompt(
        __package__,
        "changes",
        grounds="New facts may come only from the source or the instruction."
        if has_sources
        else "There is no source document, so refuse what needs facts that neither the deck nor the instruction has.",
        form=prompt(__package__, "changes-in-file" if in_file else "changes-in-markdown"),
        which="with any cover" if in_file else "after its cover",
        fields=storyline.source_fields(assignment),
        evidence='  - "evidence": the ids of the source\'s passages and tables that the change needs, if any.'
        if has_sources
        else "",
    )
    entry = record(**{"from": str, "change": str}, **({"evidence": str} if has_sources else {}))
    most = len(deck.slides) + _MOST_ADDED
    own = ("left", "language", "translate", "redraw") if in_file else ("title", "subtitle", "language")
    fields = {"refusal": str, **dict.fromkeys(own, str), **storyline.source_schema(assignment)}
    schema = record(**fields, remove=str, slides=listing(entry, 0, most))
    scope = f"It is about slide {only}. Leave the others as they are unless it names them.\n" if only else ""
    material = f"{_shown(deck, indexes, assignment, in_file)}\n\n{scope}Instruction: {instruction}"
    question = Question((), material, schema, storyline.tokens_for(most // 2, assignment), purpose="revision")
    fault = ""
    for correction in (False, True):
        again = replace(question, material=f"{material}\n\nYour last answer was refused: {fault}.")
        try:
            result = storyline.ask_of_whole_source(rules, again if correction else question, assignment)
        except storyline.StorylineError as error:
            raise RevisionError(str(error)) from None
        if result.answer is None:
            raise RevisionError(result.fault)
        if result.answer["refusal"]:
            raise RevisionError(result.answer["refusal"])
        if not (fault := next(_faults(result.answer, indexes, only, instruction), "")):
            answer = result.answer
            plan = DeckPlan(answer.get("title", ""), answer.get("subtitle", ""), (), answer["language"])
            steps = [step for one in answer["slides"] for step in _steps(one, indexes)]
            translated, redrawn = (_indexes(answer.get(name, ""), indexes) for name in ("translate", "redraw"))
            return Changes(
                steps, storyline.with_source_fields(plan, answer), translated, redrawn, answer.get("left", "")
            )
    raise RevisionError(fault)


def _shown(deck: Deck, indexes: Mapping[int, int], assignment: Assignment, in_file: bool) -> str:
    numbers = {index: number for number, index in sorted(indexes.items(), reverse=True)}
    texts = [
        slide_markdown(slide.model_copy(update={"links": [], "notes": "", "evidence": ""})) for slide in deck.slides
    ]
    budget = assignment.model.context_tokens // 3
    if sum(map(estimate_tokens, texts)) > budget:
        texts = [first_tokens(text, budget // len(texts)) for text in texts]
    cover = f"Cover: {plain(deck.title)} / {plain(deck.subtitle)}" if deck.title else "There is no cover."
    slides = [f"[Slide {numbers[index]}]\n{text}" for index, text in enumerate(texts)]
    return "\n\n".join(["The deck:", *([] if in_file else [cover]), *slides])


def _numbers(text: str) -> list[int]:
    spans = _NUMBERS.findall(normalise(text))
    return [number for first, last in spans for number in range(int(first), max(int(first), int(last or 0)) + 1)]


def _indexes(text: str, indexes: Mapping[int, int]) -> frozenset[int]:
    return frozenset(indexes[number] for number in _numbers(text) if number in indexes)


def _steps(entry: Answer, indexes: Mapping[int, int]) -> list[RevisionStep]:
    origins = tuple(dict.fromkeys(indexes[number] for number in _numbers(entry["from"]) if number in indexes))
    step = RevisionStep(origins, entry["change"], tuple(cited(entry.get("evidence", ""))))
    is_a_range = bool((match := _NUMBERS.fullmatch(normalise(entry["from"]))) and match[2])
    if not origins and _numbers(entry["from"]):
        return []  # The cover, which has fields of its own.
    return [replace(step, origins=(origin,)) for origin in origins] if is_a_range or not step.change else [step]


def _faults(answer: Answer, indexes: Mapping[int, int], only: int | None, instruction: str) -> Iterator[str]:
    named = [number for entry in answer["slides"] for number in _numbers(entry["from"])]
    removed = _numbers(answer["remove"])
    if unknown := [number for number in (*named, *removed) if number not in indexes and number != min(indexes) - 1]:
        yield Notice("there is no slide {count}", count=unknown[0])
    steps = [step for entry in answer["slides"] for step in _steps(entry, indexes)]
    kept = {origin for step in steps for origin in step.origins}
    gone = {indexes[number] for number in removed if number in indexes} - kept
    if lost := [number for number, index in indexes.items() if index not in kept | gone]:
        yield Notice("slide {count} is neither kept nor removed", count=lost[0])
    if not steps:
        yield Notice("no slide would be left")
    if only:
        allowed = {indexes.get(number) for number in (only, *_numbers(instruction))}
        changed = [step.origins for step in steps if step.change and step.origins] + [(index,) for index in gone]
        changed += [(index,) for index in _indexes(answer.get("translate", ""), indexes)]
        if any(not allowed & set(origins) for origins in changed):
            yield Notice("it changes other slides than slide {only}", only=only)
