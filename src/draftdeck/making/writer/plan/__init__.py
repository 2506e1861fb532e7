"""A deck's plan: for each slide its message, its evidence and its visual. Both writers produce one."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import get_args

from draftdeck.deck import ChartKind
from draftdeck.making.facts.tables import Description, Query
from draftdeck.making.writer.quick.material import Material

CHARTS: tuple[str, ...] = get_args(ChartKind)
VISUALS = (
    *("points", "kpi", "table", "cards", "compare", "steps", "timeline", "matrix", "gantt", "flow", "tree"),
    *CHARTS,
    *("figure", "formula", "calculation", "quiz", "picture", "quote", "asks", "section", "agenda"),
)
SIGNPOSTS = ("section", "agenda")
"""The visuals that need no evidence and no call."""
EXAMPLE_PREFIX = "E"


@dataclass(frozen=True)
class SlidePlan:
    message: str
    """What the slide says, which is its title. If it is empty, the slide's writer finds one."""
    visual: str = ""
    evidence: tuple[str, ...] = ()
    """The ids of excerpts and queries."""
    formulas: tuple[str, ...] = ()
    """Where the message's figures come from, each as `25% = {growth(b2, b1)}`, or in format 1 as `{(100-80)/80}%`."""
    wish: str = ""
    """What the user added for the slide's writer."""
    sections: tuple[str, ...] = ()
    """In a plan by headings, the names of its sections, by which it is found again in other files."""
    material: Material | None = field(default=None, compare=False, repr=False)
    """The quick writer's very sentences and rows, which are finer than ids can tell. It is not saved."""


@dataclass(frozen=True)
class DeckPlan:
    title: str
    subtitle: str
    slides: tuple[SlidePlan, ...]
    language: str = ""
    topic: str = ""
    audience: str = ""
    queries: tuple[Query, ...] = ()
    """The first is `Q1`."""
    overruled: Mapping[str, str] = field(default_factory=dict)
    """The id of a passage, to that of the later one which withdraws or corrects it."""
    source_names: tuple[str, ...] = ()
    """What the source lines call each file."""
    made_from: str = ""
    """The fingerprint of the sources that its ids point into; empty in a plan written by hand."""
    is_edited: bool = False
    """Its messages or evidence were changed since, so that the two may no longer go together."""
    kind: str = ""
    script_minutes: int = 0
    opening: str = ""
    """The script for the cover."""
    picture: str = ""
    """The id of the cover's."""
    examples: tuple[str, ...] = ()
    """Sentences with invented figures, on which any slide may draw."""
    withheld: tuple[str, ...] = ()
    """The internal lines of the sources, which no writer sees."""
    tables: Mapping[str, Description] = field(default_factory=dict)
    derived_from: str = ""
    """The fingerprint of all that its ids point into, with our sums; empty in format 1."""
    written: frozenset[str] = frozenset()
    """The fingerprints of the titles that a model or our code wrote. Any other is the user's."""

    @property
    def titles(self) -> list[str]:
        return [self.title, self.subtitle, *(slide.message for slide in self.slides)]

    def is_users(self, title: str) -> bool:
        return bool(title) and _title_print(title) not in self.written

    def having_written(self, titles: Iterable[str]) -> "DeckPlan":
        prints = self.written | set(map(_title_print, titles))
        return replace(self, written=prints & set(map(_title_print, filter(None, self.titles))))


def _title_print(title: str) -> str:
    return fingerprint(" ".join(title.split()))[:6]


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
