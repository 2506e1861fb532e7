"""What an audit finds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from draftdeck.making.facts.index import Excerpt

type Verdict = Literal["supported", "computed", "unsupported", "unchecked"]

_QUOTED_CHARACTERS = 400
_MOST_QUOTED = 3


@dataclass(frozen=True)
class CheckedClaim:
    """`text` is the claim's own words, and `evidence` the passages or the working behind the verdict."""

    slide: int
    text: str
    verdict: Verdict
    reason: str
    evidence: str = ""


@dataclass(frozen=True)
class Audit:
    claims: tuple[CheckedClaim, ...]
    warnings: tuple[str, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        found = Counter[str](claim.verdict for claim in self.claims)
        return {verdict: found[verdict] for verdict in ("supported", "computed", "unsupported", "unchecked")}


def quoted(excerpts: Iterable[Excerpt], row: str = "") -> list[str]:
    """Returns excerpts with their places. Of a table, only the header and the rows that hold `row` are given."""
    lines = []
    for excerpt in list(excerpts)[:_MOST_QUOTED]:
        place, (first, *rest) = excerpt.part.place, excerpt.text.removeprefix("Table").strip().split("\n")
        own = [line for line in rest if row and row in line]
        text = " / ".join([first, *(rest[: excerpt.is_computed] + own if own else rest)])
        where = ", ".join(
            filter(None, [place.file, " > ".join(place.headings), (f"p. {place.page}" if place.page else "")])
        )
        lines.append(f"{where}: {text[:_QUOTED_CHARACTERS]}{(' …' if len(text) > _QUOTED_CHARACTERS else '')}")
    return lines
