"""Takes our own affairs out of the sources before a customer's deck is written, so that no writer ever sees them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Control
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import Description
from draftdeck.making.llm.model import Message, Model
from draftdeck.making.llm.questions import Question, listing, prompt, record
from draftdeck.making.sources import Document, SourceTable
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import as_outline, attempt_all
from draftdeck.making.writer.plan import DeckPlan
from draftdeck.making.writer.source_lines import (
    PartLines,
    column_line,
    is_marked,
    labels_in,
    name_line,
    names_of,
    plan_line,
    unnamed,
)
from draftdeck.messages import Notice
from draftdeck.text import folded, normalise, sentences
from draftdeck.text.measures import estimate_tokens, first_tokens

_MOST_LINES_IN_A_CALL, _MOST_TOKENS_IN_A_CALL = 150, 8000
# From a list of choices, an entry such as "3-7" would be dropped in silence, and its lines kept.
_NUMBER = {"type": "string", "pattern": "^[0-9]{1,3}$"}
_NUMBERS = re.compile(r"(\d{1,3})(?: ?[-–~〜] ?(\d{1,3}))?")

type _Shown = tuple[str, str, str]
"""Where a line stands, the line, and what follows it."""


class Screening:
    def __init__(self, documents: Sequence[Document], control: Control) -> None:
        self._documents, self._control = documents, control
        self._parts = [[PartLines(part, control.pause) for part in one.parts] for one in documents]
        self.warnings: list[str] = []

    def marked(self) -> list[str]:
        names = [name_line(one.name) for one in self._documents if is_marked(one.name)]
        return [*names, *(line for parts in self._parts for part in parts for line in part.marked())]

    def internal(self, model: Model, briefing: str, more: Iterable[str] = ()) -> list[str]:
        """Returns the internal ones of the sources' lines and of some `more`. Raises if the model cannot say."""
        shown, unread = list[_Shown](), list[str]()
        for part in (part for parts in self._parts for part in parts):
            place = " > ".join([part.part.place.file, *part.part.place.headings])
            shown += [(place, line, after) for line, after in part.lines(to_read=True).items()]
            unread += part.unread.values()
        names = dict.fromkeys([*(name for one in self._documents for name in names_of(one)), *more])
        shown += [("Names and titles", name, "") for name in names]
        self.warnings += [
            Notice('The column "{column}" has too many different texts to screen, so it was withheld.', column=one)
            for one in dict.fromkeys(unread)
        ]
        return [*self.marked(), *map(column_line, unread), *_chosen(shown, model, briefing, self._control)]

    def present(self, lines: Iterable[str]) -> tuple[str, ...]:
        own = {line for parts in self._parts for part in parts for line in part.lines()}
        own.update(name for one in self._documents for name in names_of(one))
        return tuple(line for line in dict.fromkeys(lines) if line in own)

    def without(self, withheld: Collection[str]) -> list[Document]:
        """Returns the documents with their names as they were."""
        documents = []
        for document, parts in zip(self._documents, self._parts, strict=True):
            kept = [part.without(withheld) for part in parts]
            documents.append(replace(document, parts=tuple(filter(None, kept))))
            lost = sum(
                len(old.part.rows) - len(new.rows)
                for old, new in zip(parts, kept, strict=True)
                if old.is_long and isinstance(old.part, SourceTable) and isinstance(new, SourceTable)
            )
            if lost:
                message = Notice(
                    "{count} rows of {file} are internal, so no sum has them.", count=lost, file=document.name
                )
                self.warnings.append(message)
        if not any(document.parts for document in documents):
            raise DraftDeckError(Notice("All of the sources is internal, so no proposal for a customer was made."))
        return documents


def screened(assignment: Assignment, plan: DeckPlan | None) -> Assignment:
    """A plan that was made from these sources, screened, says what is withheld. Raises if the model cannot say."""
    assignment = replace(assignment, unscreened=assignment.index)
    screening, withheld = Screening(assignment.documents, assignment.control), list(plan.withheld if plan else ())
    # A plan may have been made for our own people. One with no stamp was written by hand, for this deck.
    planned = list(map(plan_line, _words_of(plan))) if plan and plan.made_from else []
    if not (plan and plan.made_from == assignment.sources_print):
        withheld += screening.internal(assignment.model, assignment.briefing, planned)
    lines = (*screening.present(withheld), *(line for line in planned if line in withheld))
    gone, stand_in = set(lines), assignment.phrases.overview
    kept = [
        unnamed(one, gone, f"{stand_in} {number}" if number > 1 else stand_in)
        for number, one in enumerate(screening.without(gone), 1)
    ]
    if lines:
        assignment.warnings.append(
            Notice(
                "This deck is for a customer, so {count} internal lines of the sources were kept from its writers. "
                "Read the deck before you send it.",
                count=len(lines),
            )
        )
    assignment.warnings.extend(screening.warnings)
    return replace(assignment, index=Index(kept, assignment.index.pause), withheld=lines)


def screened_plan(plan: DeckPlan, assignment: Assignment) -> DeckPlan:
    """Returns a plan without the slides and the words that `screened` has found internal."""

    def kept(text: str) -> str:
        return "" if plan_line(text) in assignment.withheld else text

    slides = [replace(one, wish=kept(one.wish)) for one in plan.slides if kept(one.message) == one.message]
    assignment.warnings.extend(
        Notice('The plan\'s "{text}" is internal, and was left out.', text=text)
        for text in _words_of(plan)
        if not kept(text)
    )
    if not slides:
        raise DraftDeckError(Notice("All of the plan is internal. Make a new plan for the proposal."))
    return replace(
        plan,
        title=kept(plan.title),
        subtitle=kept(plan.subtitle),
        slides=tuple(slides),
        opening=plan.opening if all(map(kept, sentences(plan.opening))) else "",
        examples=tuple(filter(kept, plan.examples)),
        tables=screened_tables(plan.tables, assignment),
    )


def screened_tables(descriptions: Mapping[str, Description], assignment: Assignment) -> Mapping[str, Description]:
    """A deck's links hold descriptions, which must not name a row that is no longer there."""
    if not (assignment.unscreened and any(one.rows for one in descriptions.values())):
        return descriptions
    labels = labels_in(assignment.documents)
    return {
        name: replace(one, rows={label: role for label, role in one.rows.items() if folded(label) in labels})
        for name, one in descriptions.items()
    }


def _words_of(plan: DeckPlan) -> list[str]:
    texts = [*plan.titles, *(one.wish for one in plan.slides), *sentences(plan.opening), *plan.examples]
    return list(filter(None, dict.fromkeys(texts)))


def _chosen(shown: Sequence[_Shown], model: Model, briefing: str, control: Control) -> Iterator[str]:
    opening = (Message("system", prompt(__package__, "screening", briefing=briefing)),)
    batches = list(_batches(shown, min(_MOST_TOKENS_IN_A_CALL, model.context_tokens // 2)))
    questions = [
        Question(
            opening,
            text,
            record(internal=listing(_NUMBER, 0, len(lines))),
            50 + 6 * len(lines),
            {"internal": partial(_faults, len(lines))},
            purpose="screening",
        )
        for text, lines in batches
    ]
    for (_, lines), result in zip(batches, attempt_all(questions, model, as_outline(control)), strict=True):
        if result.answer is None or result.faults:
            raise DraftDeckError(
                Notice(
                    "The model could not say what in the sources is internal, so no deck for a customer was made: "
                    "{message}.",
                    message=result.fault,
                )
            )
        numbers = {number for entry in result.answer["internal"] for number in _numbers(entry)}
        yield from (line for number, line in enumerate(lines, 1) if number in numbers)


def _numbers(entry: str) -> list[int]:
    """Returns none for an entry that has words, whose numbers may be any figures."""
    spans = [] if re.search(r"[^\W\d]", entry) else _NUMBERS.findall(normalise(entry))
    return [number for first, last in spans for number in range(int(first), int(last or first) + 1)]


def _faults(count: int, entries: Sequence[str]) -> Iterator[str]:
    if any(not 1 <= min(_numbers(entry), default=0) <= count for entry in entries if entry):
        yield Notice("it must list only the numbers of lines")


def _batches(shown: Sequence[_Shown], tokens: int) -> Iterator[tuple[str, list[str]]]:
    """Yields the text of each call, and its lines in the order of their numbers."""
    texts, lines, size, above = list[str](), list[str](), 0, ""
    for place, line, after in shown:
        text = first_tokens(line + after, tokens // 2)
        if lines and (len(lines) >= _MOST_LINES_IN_A_CALL or size + estimate_tokens(text) > tokens):
            yield "\n".join(texts), lines
            texts, lines, size, above = [], [], 0, ""
        lines.append(line)
        texts += [*([f"# {place}"] if place != above else []), f"{len(lines)}. {text}"]
        size, above = size + estimate_tokens(text), place
    if lines:
        yield "\n".join(texts), lines
