"""Sorts documents into a cover and pieces of material, each of which could be one slide."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, takewhile
from pathlib import PurePath

from draftdeck.making.sources import Document, Part, Passage, Picture, Place, SourceTable
from draftdeck.making.writer.quick.salience import Sentence, score_sentences
from draftdeck.making.writer.quick.titles import without_numbering
from draftdeck.making.writer.quick.words import without_full_stop
from draftdeck.text import sentences
from draftdeck.text.measures import ems

SHORT_PASSAGE_EMS = 70
_SUBTITLE_EMS = 80
_ROWS_BESIDE_TEXT = 8
_EXHIBIT_EMS = 120
_LONGEST_PARAGRAPH_EMS = 1000
_LONGEST_LIST = 5
# Text with no full stops is cut into lengths that any context can hold.
_LONGEST_SENTENCE = 400


@dataclass(frozen=True)
class Material:
    """Sentences, tables and pictures that stand together in the source."""

    sentences: tuple[Sentence, ...] = ()
    exhibits: tuple[SourceTable | Picture, ...] = ()
    whole_table: SourceTable | None = None
    """The table that runs over several slides, if this is one page of it."""

    @property
    def is_page(self) -> bool:
        return self.whole_table is not None

    @property
    def exhibit(self) -> SourceTable | Picture | None:
        """The one that a slide shows. Figures say more than a picture, which may be a logo."""
        return min(self.exhibits, key=lambda exhibit: isinstance(exhibit, Picture), default=None)

    @cached_property
    def places(self) -> list[Place]:
        return list(dict.fromkeys(part.place for part in (*self.sentences, *self.exhibits)))

    @cached_property
    def size(self) -> float:
        return sum(ems(sentence.text) for sentence in self.sentences) + _EXHIBIT_EMS * len(self.exhibits)

    @property
    def headings(self) -> list[str]:
        """The heading that all of it stands under or, if there is none, those of its parts."""
        paths = list(dict.fromkeys(place.subjects for place in self.places if place.subjects))
        shared = [level[0] for level in zip(*paths, strict=False) if len(set(level)) == 1]
        return shared[-1:] or list(dict.fromkeys(path[0] for path in paths))

    def subheading(self, sentence: Sentence) -> str:
        """Returns the headings that tell a sentence's section from the others here, or else its subheading."""
        path = sentence.place.subjects
        return " > ".join(map(without_numbering, path[min(len(self._shared_path), max(1, len(path) - 1)) :]))

    @cached_property
    def _shared_path(self) -> list[str]:
        levels = zip(*(place.subjects for place in self.places), strict=False)
        return [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]

    def __add__(self, other: "Material") -> "Material":
        return Material(self.sentences + other.sentences, self.exhibits + other.exhibits)


@dataclass(frozen=True)
class Stock:
    """All that a deck can be made from."""

    title: str
    subtitle: str
    """The few words above the first heading, if the source has such."""
    pieces: list[Material]


def take_stock(documents: Sequence[Document], topic: str, pause: Callable[[], None]) -> Stock:
    """Returns one piece for each section's text and one for each table or picture."""
    parts = [part for document in documents for part in document.parts]
    lead = _lead(documents[0]) if len(documents) == 1 else []
    return Stock(own_title(documents, topic), " / ".join(lead), _scored(parts[len(lead) :], topic, pause))


def own_title(documents: Sequence[Document], topic: str) -> str:
    titles = [documents[0].title, topic] if len(documents) == 1 else [topic, documents[0].title]
    return next(filter(None, titles), PurePath(documents[0].name).stem)


def gathered(parts: Sequence[Part], topic: str, pause: Callable[[], None]) -> Material:
    """Returns these parts as the material of one slide."""
    return together(_scored(parts, topic, pause))


def together(pieces: Sequence[Material]) -> Material:
    if len(pieces) == 1:
        return pieces[0]
    return Material(
        tuple(sentence for piece in pieces for sentence in piece.sentences),
        tuple(exhibit for piece in pieces for exhibit in piece.exhibits),
        next((piece.whole_table for piece in pieces if piece.is_page), None),
    )


def _scored(parts: Sequence[Part], topic: str, pause: Callable[[], None]) -> list[Material]:
    pieces = list(_pieces(parts, pause))
    scores = iter(score_sentences([one.text for piece in pieces for one in piece.sentences], topic, pause))
    return [
        replace(piece, sentences=tuple(replace(one, score=next(scores)) for one in piece.sentences)) for piece in pieces
    ]


def _lead(document: Document) -> list[str]:
    opening = list(takewhile(lambda part: not part.place.headings, document.parts))
    lines = [without_full_stop(part.text) for part in opening if isinstance(part, Passage) and not part.is_list_item]
    is_lead = len(lines) == len(opening) < len(document.parts) and ems(" / ".join(lines)) <= _SUBTITLE_EMS
    return lines if is_lead else []


def _pieces(parts: Sequence[Part], pause: Callable[[], None]) -> Iterator[Material]:
    for _, group in groupby(parts, key=lambda part: (part.place.file, part.place.headings)):
        section = list(group)
        text: list[Sentence] = []
        for block in _blocks([part for part in section if isinstance(part, Passage)]):
            pause()
            lines = [(line, passage.place) for passage in block for line in _lines(passage.in_context)]
            # Text that was saved without paragraph breaks must be cut somewhere.
            is_unbroken = sum(ems(line) for line, _ in lines) > _LONGEST_PARAGRAPH_EMS
            text += (Sentence(*line, may_open_slide=is_unbroken or not index) for index, line in enumerate(lines))
        prose = [Material(tuple(text))] if text else []
        exhibits = [Material(exhibits=(part,)) for part in section if not isinstance(part, Passage)]
        # A lead-in or a footnote is too little for a slide of its own.
        if prose and exhibits and prose[0].size <= SHORT_PASSAGE_EMS and _leaves_room(exhibits[0].exhibits[0]):
            exhibits[0] = prose.pop() + exhibits[0]
        yield from (*prose, *exhibits)


def _blocks(passages: Sequence[Passage]) -> list[list[Passage]]:
    """Returns what belongs on one slide: each paragraph with the list that follows it, or a long list's items."""
    blocks: list[list[Passage]] = []
    for is_list, group in groupby(passages, key=lambda passage: passage.is_list_item):
        run = list(group)
        if is_list and len(run) <= _LONGEST_LIST:
            blocks[-1:] = [[*(blocks[-1] if blocks else ()), *run]]
        else:
            blocks += ([passage] for passage in run)
    return blocks


def _leaves_room(exhibit: SourceTable | Picture) -> bool:
    return isinstance(exhibit, Picture) or len(exhibit.rows) <= _ROWS_BESIDE_TEXT


def _lines(text: str) -> Iterator[str]:
    for sentence in sentences(text):
        line = " ".join(sentence.split())
        yield from [line] if len(line) <= _LONGEST_SENTENCE else textwrap.wrap(line, _LONGEST_SENTENCE)
