"""Counts what a deck holds, so that a thinner or merely copied deck cannot pass for a faster one."""

import re
from collections.abc import Iterable, Iterator

from draftdeck.deck import Block, Bullets, Chart, Code, Columns, Deck, Diagram, Image, Paragraph, Quote, Table, plain
from draftdeck.pipeline import Outcome
from draftdeck.results.samples import Quality
from draftdeck.text import is_wide
from draftdeck.text.mentions import figures

_LEAST_COPIED_WORDS = 6
_LEAST_MODEL_SHARE = 0.75
_SCALE_IN_HEADER = re.compile(r"(?:[(（]|単位[:：]) ?(百万|[千万億]|thousand|million|billion)")


def assess(outcome: Outcome, source: str, *, all_by_model: bool = False) -> Quality:
    deck = outcome.deck
    lines = [plain(line) for line in _lines(deck)]
    notes = [deck.notes, *(slide.notes for slide in deck.slides)]
    wanted, shown = figures(source), _figures(lines)
    squeezed_source = _squeezed(source)
    text_slides = sum(any(not isinstance(block, Table | Chart | Image) for block in s.blocks) for s in deck.slides)
    model_slides = text_slides if all_by_model else outcome.model_slides or 0
    return Quality(
        slides=outcome.slides,
        words=sum(map(count_words, lines)),
        notes_words=sum(map(count_words, notes)),
        source_figures=len(wanted),
        figures_kept=len(wanted & shown),
        figures_only_in_notes=len(wanted & _figures(notes) - shown),
        figures_invented=len(shown - wanted - _scaled(wanted, source)),
        text_slides=max(text_slides, model_slides + (outcome.fallback_slides or 0)),
        model_slides=model_slides,
        copied_words=sum(
            words
            for line in lines
            if (words := count_words(line)) >= _LEAST_COPIED_WORDS and _squeezed(line) in squeezed_source
        ),
    )


def shortfalls(ours: Quality, baseline: Quality) -> Iterator[str]:
    """Yields each way in which our writer's decks are not the equal of the one call's."""
    if ours.slides != baseline.slides:
        yield f"{ours.slides:.3g} slides against {baseline.slides:.3g}"
    if ours.figures_kept < baseline.figures_kept:
        yield f"{ours.figures_kept:.3g} source figures kept against {baseline.figures_kept:.3g}"
    if ours.model_slides < _LEAST_MODEL_SHARE * ours.text_slides:
        yield f"the model wrote only {ours.model_slides:.3g} of {ours.text_slides:.3g} text slides"


def count_words(text: str) -> int:
    """In scripts without spaces, two characters count as a word."""
    wide = sum(is_wide(char) and char.isalnum() for char in text)
    narrow = "".join(" " if is_wide(char) else char for char in text)
    return (wide + 1) // 2 + sum(any(map(str.isalnum, word)) for word in narrow.split())


def _figures(lines: Iterable[str]) -> set[float]:
    return {figure for line in lines for figure in figures(line)}


def _scaled(values: set[float], source: str) -> set[float]:
    """A cell of 132 under "Orders (thousands)" may be told as 132 thousand."""
    scales = _figures(f"1{word}" for word in _SCALE_IN_HEADER.findall(source))
    return {round(value * scale, 6) for value in values for scale in scales}


def _squeezed(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


def _lines(deck: Deck) -> Iterator[str]:
    yield from (deck.title, deck.subtitle)
    for slide in deck.slides:
        yield slide.title
        for block in slide.blocks:
            yield from _block_lines(block)


def _block_lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph() | Quote() | Code():
            yield block.text
        case Bullets():
            yield from (item.text for item in block.items)
        case Table() | Chart():
            yield from (cell for row in (block.header, *block.rows) for cell in row)
        case Diagram():
            yield from (line for entry in block.entries for line in (entry.label, *entry.details))
        case Columns():
            yield from (line for column in block.columns for inner in column for line in _block_lines(inner))
