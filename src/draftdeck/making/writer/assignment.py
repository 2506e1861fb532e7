"""What a writer is asked for, and all that it has to work with."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from draftdeck.making.control import Control
from draftdeck.making.facts.index import Index, listed
from draftdeck.making.llm.model import Model
from draftdeck.making.sources import Document, Passage, SourceTable
from draftdeck.making.writer.phrases import Phrases, language_name, phrases
from draftdeck.making.writer.room import Room
from draftdeck.text.language import detect_language, likely_language

KINDS = ("report", "decision", "proposal", "training", "talk")
_WORDS_A_MINUTE, _CHARACTERS_A_MINUTE = 120, 280
_LONGEST_TITLE_EMS = 38
_SHORTEST_TITLE_EMS = 24
_PARTS_TO_TELL_LANGUAGE = 200


@dataclass(frozen=True)
class Assignment:
    index: Index
    model: Model
    room: Room
    control: Control
    topic: str = ""
    audience: str = ""
    slides: int | None = None
    """Counting the cover."""
    asked_language: str = ""
    thinking: bool = False
    warnings: list[str] = field(default_factory=list)
    """Of the whole deck, gathered as the work goes on."""
    deck_text: str = ""
    """Of a deck that is being revised or checked, whose language counts before that of the sources."""
    kind: str = ""
    script_minutes: int = 0
    """How long the talk is, if its script is wanted."""
    withheld: tuple[str, ...] = ()
    """The internal lines that were taken out of the sources."""
    unscreened: Index | None = None
    """The sources with those lines."""

    @property
    def documents(self) -> Sequence[Document]:
        return self.index.documents

    @property
    def sources_print(self) -> str:
        """Of what the files hold, whatever they are called, and of whether they were screened."""
        excerpts = (self.unscreened or self.index).own_excerpts.values()
        lines = listed(excerpts).splitlines()
        text = "\n".join(line for line in lines if not line.startswith("# File: "))
        text += "\nscreened" if self.unscreened else ""
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]

    @property
    def has_a_small_model(self) -> bool:
        return self.model.writer == "quick"

    @property
    def names_sources(self) -> bool:
        """A customer or a class is not told the names of our files."""
        return self.kind in ("", "report", "decision")

    @property
    def recorded_kind(self) -> str:
        """Only a proposal says so. Any other deck may yet be turned into one, and is judged when it is changed."""
        return self.kind if self.kind == "proposal" else ""

    @property
    def has_prices(self) -> bool:
        return self.kind in ("proposal", "training")

    @property
    def may_invent_examples(self) -> bool:
        return self.kind in ("training", "talk")

    @cached_property
    def source_language(self) -> str:
        return language_of(self.documents) if self.documents else ""

    @cached_property
    def language(self) -> str:
        """The one to choose our own words and rules by; empty if it is unknown."""
        return self.asked_language or likely_language(self._language_sample[1])

    @cached_property
    def sure_language(self) -> str:
        """The one that a model may be told to write in, and that a plan may state; empty if there is none."""
        return self.asked_language or detect_language(self._language_sample[1]) or ""

    @property
    def language_name(self) -> str:
        """As a prompt names it."""
        if self.sure_language:
            return language_name(self.sure_language)
        return f"the language of the {self._language_sample[0]}"

    @cached_property
    def _language_sample(self) -> tuple[str, str]:
        """What the deck takes its language from, and some of its text."""
        if self.deck_text:
            return "deck", self.deck_text
        return ("source", _sample(self.documents)) if self.documents else ("topic", f"{self.topic}\n{self.audience}")

    @property
    def is_translated(self) -> bool:
        return bool(self.documents) and self.language.split("-")[0] != self.source_language.split("-")[0]

    @property
    def is_wide(self) -> bool:
        """Whether the deck's language is counted in characters, and not in words."""
        return self.language.startswith(("ja", "zh", "ko"))

    @property
    def phrases(self) -> Phrases:
        return phrases(self.language)

    @property
    def given(self) -> str:
        """Words that any slide may use: the user's, and the sources' titles."""
        return " / ".join(filter(None, [self.topic, self.audience, *(one.title for one in self.documents)]))

    @property
    def briefing(self) -> str:
        """The audience and the purpose, as prompts state them."""
        lines = [f"Audience: {self.audience or 'senior managers'}", self.topic and f"Subject and purpose: {self.topic}"]
        return "\n".join(filter(None, lines))

    @property
    def title_length(self) -> str:
        return self.length(max(_SHORTEST_TITLE_EMS, min(_LONGEST_TITLE_EMS, self.room.title_ems)))

    def with_half_the_time(self) -> "Assignment":
        """For a step that must leave time to fall back. It shares the index and the warnings."""
        seconds = self.control.seconds_left
        return replace(self, control=replace(self.control, deadline=seconds and time.monotonic() + seconds / 2))

    def length(self, ems: float) -> str:
        """Returns a width in the measure that a model can count in this language."""
        return f"{ems:.0f} characters" if self.is_wide else f"{ems / 3:.0f} words"

    def spoken_length(self, slides: int) -> str:
        """Returns what can be said over each of so many slides, with a little time left for the cover."""
        minutes = self.script_minutes / (slides + 0.5)
        return (
            f"{minutes * _CHARACTERS_A_MINUTE:.0f} characters"
            if self.is_wide
            else f"{minutes * _WORDS_A_MINUTE:.0f} words"
        )


def language_of(documents: Sequence[Document]) -> str:
    return likely_language(_sample(documents))


def _sample(documents: Sequence[Document]) -> str:
    parts = [part for document in documents for part in document.parts]
    sample = parts[:: max(1, len(parts) // _PARTS_TO_TELL_LANGUAGE)]
    prose = [part.text[:1000] for part in sample if isinstance(part, Passage)]
    cells = [" ".join(row) for part in sample if isinstance(part, SourceTable) for row in (part.header, *part.rows[:5])]
    return "\n".join([documents[0].title, *(prose or cells)])
