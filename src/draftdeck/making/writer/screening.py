"""Takes our own affairs out of the sources before a customer's deck is planned, so that no writer ever sees them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.index import Index
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Question, choice, listing, prompt, record
from draftdeck.making.sources import Document, Part, Passage, Picture, SourceTable
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import as_outline, attempt_all
from draftdeck.making.writer.plan import DeckPlan
from draftdeck.messages import Notice
from draftdeck.text import normalise, sentences
from draftdeck.text.measures import estimate_tokens, first_tokens

# Whatever a model says, what its authors marked is internal.
_MARKED = re.compile(
    r"社外秘|部外秘|関係者外秘|極秘|社内限|社内用|口外"
    r"|\bconfidential\b|\binternal(?:ly)? (?:use|only)\b|\bdo not (?:share|disclose|forward)\b",
    re.IGNORECASE,
)
_MOST_ROWS_READ = 60
_MOST_LINES_IN_A_CALL, _MOST_TOKENS_IN_A_CALL = 150, 8000


def screened(assignment: Assignment, plan: DeckPlan | None) -> Assignment:
    """A plan that was made from these sources says what is withheld. Raises if the model cannot say."""
    documents, withheld = assignment.documents, plan.withheld if plan else ()
    if not (plan and plan.kind == "proposal" and plan.made_from == assignment.sources_print):
        withheld = tuple(dict.fromkeys([*withheld, *_marked(documents), *_found_internal(assignment)]))
    present = {line for document in documents for part in document.parts for line in _lines(part)}
    withheld = tuple(line for line in withheld if line in present)
    kept = [
        replace(one, parts=tuple(filter(None, (_without(part, set(withheld)) for part in one.parts))))
        for one in documents
    ]
    if not any(document.parts for document in kept):
        raise DraftDeckError(Notice("All of the sources is internal, so no proposal for a customer was made."))
    if withheld:
        assignment.warnings.append(
            Notice(
                "This deck is for a customer, so {count} internal lines of the sources were kept from its writers. "
                "The plan lists them. Read the deck before you send it.",
                count=len(withheld),
            )
        )
    index = Index([replace(one, title=_MARKED.sub("", one.title)) for one in kept], assignment.index.pause)
    return replace(assignment, index=index, unscreened=assignment.index, withheld=withheld)


def _lines(part: Part) -> list[str]:
    """Returns the smallest things that can be withheld: sentences, a table's columns and rows, and a picture."""
    match part:
        case Passage(text=text):
            return [" ".join(sentence.split()) for sentence in sentences(text)]
        case Picture():
            return [f"(picture) {part.alt or part.name}"]
        case _:
            rows = part.rows if len(part.rows) <= _MOST_ROWS_READ else ()
            return [*map(_column, part.header), *map(_row, rows), *filter(None, [part.caption])]


def _column(header: str) -> str:
    return f"(column) {' '.join(header.split())}"


def _row(cells: Sequence[str]) -> str:
    return f"(row) {' '.join(' | '.join(cells).split())}"


def _marked(documents: Sequence[Document]) -> Iterator[str]:
    """A mark in a heading holds for its section, and one in a passage for the rest of the passage."""
    for part in (part for document in documents for part in document.parts):
        lines = _lines(part)
        if _MARKED.search(normalise(" ".join([*part.place.headings, getattr(part, "caption", "")]))):
            yield from lines
        elif isinstance(part, Passage):
            yield from dropwhile(lambda line: not _MARKED.search(normalise(line)), lines)
        else:
            yield from filter(_MARKED.search, lines)


def _found_internal(assignment: Assignment) -> list[str]:
    opening = (Message("system", prompt(__package__, "screening", briefing=assignment.briefing)),)
    batches = list(_batches(assignment.documents, min(_MOST_TOKENS_IN_A_CALL, assignment.model.context_tokens // 2)))
    questions = [
        Question(
            opening,
            text,
            record(internal=listing(choice(lines), 0, len(lines))),
            50 + 6 * len(lines),
            purpose="screening",
        )
        for text, lines in batches
    ]
    found = []
    for (_, lines), result in zip(
        batches, attempt_all(questions, assignment.model, as_outline(assignment.control)), strict=True
    ):
        if result.answer is None:
            raise DraftDeckError(
                Notice(
                    "The model could not say what in the sources is internal, so no deck for a customer was made: "
                    "{message}.",
                    message=result.fault,
                )
            )
        found += [lines[number] for number in result.answer["internal"]]
    return found


def _batches(documents: Sequence[Document], tokens: int) -> Iterator[tuple[str, dict[str, str]]]:
    """Yields the text of each call, and its lines by their numbers."""
    shown, lines, size, above = list[str](), dict[str, str](), 0, ""
    for part in (part for document in documents for part in document.parts):
        place = f"# {' > '.join([part.place.file, *part.place.headings])}"
        for line in _lines(part):
            text = first_tokens(line, tokens // 2)
            if lines and (len(lines) >= _MOST_LINES_IN_A_CALL or size + estimate_tokens(text) > tokens):
                yield "\n".join(shown), lines
                shown, lines, size, above = [], {}, 0, ""
            lines[str(len(lines) + 1)] = line
            shown += [*([place] if place != above else []), f"{len(lines)}. {text}"]
            size, above = size + estimate_tokens(text), place
    if lines:
        yield "\n".join(shown), lines


def _without(part: Part, withheld: Collection[str]) -> Part | None:
    lines = _lines(part)
    # An item of a list is shown with the items above it, and is as internal as they are.
    if isinstance(part, Passage) and any(
        line in withheld for item in part.under for line in _lines(replace(part, text=item))
    ):
        return None
    if not any(line in withheld for line in lines):
        return part
    if isinstance(part, SourceTable):
        columns = [column for column, header in enumerate(part.header) if _column(header) not in withheld]
        rows = [row for row, cells in enumerate(part.rows) if _row(cells) not in withheld]

        def cut(cells: Sequence[Sequence[str]]) -> tuple[tuple[str, ...], ...]:
            return tuple(tuple(cells[row][column] for column in columns) for row in rows) if cells else ()

        header, caption = (
            tuple(part.header[column] for column in columns),
            "" if part.caption in withheld else part.caption,
        )
        return (
            replace(part, header=header, rows=cut(part.rows), stored=cut(part.stored), caption=caption)
            if columns and rows
            else None
        )
    text = " ".join(line for line in lines if line not in withheld)
    return replace(part, text=text) if text and isinstance(part, Passage) else None
