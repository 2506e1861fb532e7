"""What an audit finds."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from draftdeck.making.facts.index import Excerpt
from draftdeck.making.sources import SourceTable

type Verdict = Literal["supported", "computed", "unsupported", "unchecked"]

_QUOTED_CHARACTERS = 400
_MOST_QUOTED = 3
_MOST_ROWS_QUOTED = 20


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


def quoted(excerpts: Iterable[Excerpt], rows: Mapping[str, Sequence[int]]) -> list[str]:
    """Returns excerpts with their places. `rows` are, by a table's id, the only ones to give under its header."""
    lines = []
    for excerpt in list(excerpts)[:_MOST_QUOTED]:
        part, place = excerpt.part, excerpt.part.place
        if isinstance(part, SourceTable):
            own = [part.rows[row] for row in dict.fromkeys(rows.get(excerpt.id, ()))] or part.rows[:_MOST_ROWS_QUOTED]
            text = " / ".join(filter(None, [part.caption, *(" | ".join(row) for row in (part.header, *own))]))
        else:
            text = excerpt.text
        where = ", ".join(
            filter(None, [place.file, " > ".join(place.headings), (f"p. {place.page}" if place.page else "")])
        )
        lines.append(f"{where}: {text[:_QUOTED_CHARACTERS]}{(' …' if len(text) > _QUOTED_CHARACTERS else '')}")
    return lines
