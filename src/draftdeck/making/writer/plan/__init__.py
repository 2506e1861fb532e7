"""A deck's plan: for each slide its message, its evidence and its visual. Both writers produce one."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from draftdeck.deck import ChartKind
from draftdeck.making.facts.tables import Query
from draftdeck.making.writer.quick.material import Material

CHARTS: tuple[str, ...] = get_args(ChartKind)
VISUALS = (
    *("points", "kpi", "table", "cards", "compare", "steps", "timeline", "matrix", "gantt", "flow", "tree"),
    *CHARTS,
    *("picture", "quote", "section", "agenda"),
)
SIGNPOSTS = ("section", "agenda")
"""The visuals that need no evidence and no call."""


@dataclass(frozen=True)
class SlidePlan:
    message: str
    """What the slide says, which is its title. If it is empty, the slide's writer finds one."""
    visual: str = ""
    evidence: tuple[str, ...] = ()
    """The ids of excerpts and queries."""
    formulas: tuple[str, ...] = ()
    """How the message's computed figures come about."""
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


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
