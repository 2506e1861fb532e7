"""Counts what a deck holds, so that a thinner or merely copied deck cannot pass for a faster one."""

import re
from collections.abc import Iterator

from draftdeck.deck import Chart, Image, Table
from draftdeck.making.facts.claims import pages_of_deck
from draftdeck.making.sources import Document, transcript
from draftdeck.measuring.results.samples import Quality
from draftdeck.measuring.tuning.figure_tally import tally_figures
from draftdeck.pipeline import Outcome
from draftdeck.text import is_wide

_LEAST_COPIED_WORDS = 6
_LEAST_MODEL_SHARE = 0.75


def assess(outcome: Outcome, source: Document, *, all_by_model: bool = False) -> Quality:
    """A slide's source line is no part of what it holds."""
    deck = outcome.deck
    pages = pages_of_deck(deck, range(2, len(deck.slides) + 2))
    lines = [line for page in pages for line in (page.title, *page.lines)]
    lines += [cell for page in pages for table in page.tables for row in (table.header, *table.rows) for cell in row]
    figures = tally_figures(pages, source, outcome.queries, deck.lang)
    squeezed_source = _squeezed(transcript(source))
    text_slides = sum(any(not isinstance(block, Table | Chart | Image) for block in s.blocks) for s in deck.slides)
    model_slides = text_slides if all_by_model else outcome.model_slides or 0
    return Quality(
        slides=outcome.slides,
        words=sum(map(count_words, lines)),
        notes_words=sum(count_words(page.notes) for page in pages),
        source_figures=len(figures.in_source),
        figures_kept=len(figures.kept),
        figures_computed=len(figures.computed),
        figures_only_in_notes=len(figures.in_notes - figures.kept),
        figures_invented=len(figures.invented),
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
    if ours.true_figures < baseline.true_figures:
        yield f"{ours.true_figures:.4g} figures kept or computed against {baseline.true_figures:.4g}"
    if ours.model_slides < _LEAST_MODEL_SHARE * ours.text_slides:
        yield f"the model wrote only {ours.model_slides:.3g} of {ours.text_slides:.3g} text slides"


def count_words(text: str) -> int:
    """In scripts without spaces, two characters count as a word."""
    wide = sum(is_wide(char) and char.isalnum() for char in text)
    narrow = "".join(" " if is_wide(char) else char for char in text)
    return (wide + 1) // 2 + sum(any(map(str.isalnum, word)) for word in narrow.split())


def _squeezed(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()
