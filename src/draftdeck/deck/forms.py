"""Reading a deck in either form, writing it as JSON, and changing one slide of its Markdown."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from draftdeck import limits
from draftdeck.deck.json_form.reader import read_json
from draftdeck.deck.json_form.syntax import holds_json, read_values
from draftdeck.deck.markdown.lines import HEADING, LINE_END, NumberedLine, numbered_lines
from draftdeck.deck.markdown.reader import Located, read_markdown
from draftdeck.deck.markdown.replies import without_thinking
from draftdeck.deck.markdown.writer import slide_markdown, to_markdown
from draftdeck.deck.model import Deck, Slide
from draftdeck.deck.report import ReadingReport
from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.text import decode

UNNAMED = Notice("deck")


class Parsed(NamedTuple):
    """A deck, and a line for everything that was left out or guessed in reading it."""

    deck: Deck
    warnings: tuple[str, ...]


def parse_deck(data: str | bytes, name: str = UNNAMED) -> Parsed:
    """Reads Markdown or JSON in any encoding. Raises `DraftDeckError` if it is empty, cut off or too large."""
    limits.check_size(len(data), name, limits.MAX_TEXT_BYTES)
    report = ReadingReport(name)
    doubts: list[str] = []
    deck = _read(data if isinstance(data, str) else decode(data, name, doubts.append), report).deck
    if not (deck.title or deck.slides):
        raise DraftDeckError(Notice("{file} holds no slides. Start each with a heading such as `## Title`.", file=name))
    return Parsed(deck, (*doubts, *report.warnings))


def to_json(deck: Deck) -> str:
    """The deck in the form that `json_schema` describes."""
    return deck.model_dump_json(indent=2) + "\n"


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Deck.model_json_schema()}


def replace_slide(markdown: str, index: int, slide: Slide) -> str:
    """The text with `deck.slides[index]` replaced and every other byte kept.

    Where no such edit leaves the other slides meaning what they did, the whole deck is written out anew.
    """
    deck, extents = _read(markdown, ReadingReport(UNNAMED))
    if not 0 <= index < len(deck.slides):
        raise DraftDeckError(
            Notice(
                "The deck has {slides} slides after its cover, and that is not one of them.", slides=len(deck.slides)
            )
        )
    wanted = to_markdown(deck.model_copy(update={"slides": [*deck.slides[:index], slide, *deck.slides[index + 1 :]]}))
    if extents:
        expected = _read(wanted, ReadingReport(UNNAMED)).deck
        for edited in _edits(markdown, *extents[index], slide):
            if _read(edited, ReadingReport(UNNAMED)).deck == expected:
                return edited
    return wanted


def slide_texts(markdown: str) -> tuple[str, list[str]] | None:
    """What precedes the slides, and the text of each of `deck.slides`, which joined give the Markdown back.

    A slide's text runs from its first line to the next slide's. None for JSON, and for a cover alone.
    """
    deck, extents = _read(markdown, ReadingReport(UNNAMED))
    if not (deck.slides and extents):
        return None
    line_starts = [int(markdown.startswith("\ufeff")), *(end.end() for end in LINE_END.finditer(markdown))]
    cuts = [*(line_starts[first - 1] for first, _ in extents), len(markdown)]
    return markdown[: cuts[0]], [markdown[start:end] for start, end in pairwise(cuts)]


def _edits(markdown: str, first: int, last: int, slide: Slide) -> list[str]:
    """The text with those lines replaced: under a heading as deep as the old one, and under our own."""
    pieces = re.split(f"({LINE_END.pattern})", markdown)
    texts, line_end = pieces[::2], pieces[1] if len(pieces) > 1 else "\n"
    while last > first and not texts[last - 1].strip():
        last -= 1
    # Marp's directives above the heading are left in place.
    while first < last and re.fullmatch(r"\s*(?:<!--\s*_?\w+:.*-->\s*)?", texts[first - 1]):
        first += 1
    written = [slide_markdown(slide)]
    if slide.kind == "content" and (old := HEADING.match(texts[first - 1].removeprefix("\ufeff"))):
        deeper = re.sub(r"(?m)^### ", "#" * max(3, min(6, len(old[1]) + 1)) + " ", written[0])
        written.insert(0, old[1] + deeper.removeprefix("##"))
    before, after = "".join(pieces[: 2 * first - 2]), "".join(pieces[2 * last - 1 :])
    if not before and markdown.startswith("\ufeff"):
        before = "\ufeff"
    return [before + text.replace("\n", line_end) + after for text in written]


def _read(text: str, report: ReadingReport) -> Located:
    lines = _lines(text, report)
    if not holds_json(lines):
        return read_markdown(lines, report)
    match values := read_values(lines, report):
        # An iteration in Dify gives its slides as a list of texts.
        case [list(replies)] if replies and all(isinstance(reply, str) and "#" in reply for reply in replies):
            lines = [line for reply in replies for line in _lines(f"{reply}\n", report)]
            renumbered = [NumberedLine(number, line.text) for number, line in enumerate(lines, 1)]
            return Located(read_markdown(renumbered, report).deck, [])
    return Located(read_json(values, report), [])


def _lines(text: str, report: ReadingReport) -> list[NumberedLine]:
    limits.check_count(text.count("\n"), limits.MAX_PARAGRAPHS * 2, Notice("lines"), report.name)
    return without_thinking(numbered_lines(text), report)
