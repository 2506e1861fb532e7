"""What stands out in a table: totals, the chosen row, column or figure, ratings (◎ ○ △ ×) and changes."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from draftdeck.making.render.changes import Direction, direction_of, directions_of, has_arrows, names_a_change
from draftdeck.making.render.layout.breaks import Spans, text_of
from draftdeck.text import read_quantity, total_kind

type Rating = Literal["best", "good", "fair", "poor"]

_RATINGS: dict[str, Rating] = {
    "◎": "best",
    **dict.fromkeys("○〇◯", "good"),
    "△": "fair",
    **dict.fromkeys("×✕✖✗☓", "poor"),
}
# A figure or a second symbol straight after it makes it a sign, a multiplier or a blank: △35, ×2, ○○社.
_RATED = re.compile(rf"[{''.join(_RATINGS)}](?![{''.join(_RATINGS)}])(?P<figure>\s*[$¥￥]?\d)?")


@dataclass(frozen=True)
class MarkedCell:
    """A cell's text, and how it stands out."""

    spans: Spans
    is_total: bool = False
    is_chosen: bool = False
    rating: Rating | None = None
    direction: Direction | None = None

    @property
    def is_symbol(self) -> bool:
        """Whether it is a rating with no comment."""
        return bool(self.rating) and len(text_of(self.spans).strip()) == 1


def marked_cells(header: Sequence[Spans], rows: Sequence[Sequence[Spans]], lang: str) -> list[list[MarkedCell]]:
    texts = [[text_of(cell).strip() for cell in row] for row in rows]
    totals = [total_kind(row[0]) in ("sum", "whole") for row in texts]
    chosen_rows = _chosen([() if is_total else row[0] for row, is_total in zip(rows, totals, strict=True)])
    chosen_columns = _chosen([(), *header[1:]])
    figures = {(y, x): cell for y, row in enumerate(rows) for x, cell in enumerate(row) if x and not totals[y]}
    bold = [place for place, cell in figures.items() if cell and all(span.bold for span in cell)]
    chosen_cells = bold if len(bold) == 1 and len(figures) > 1 and read_quantity(text_of(figures[bold[0]])) else []
    ratings = _ratings(texts)
    unrated = [["" if (y, x) in ratings else text for x, text in enumerate(row)] for y, row in enumerate(texts)]
    directions = _directions([text_of(cell) for cell in header], unrated) if has_arrows(lang) else {}
    return [
        [
            MarkedCell(
                cell,
                totals[y],
                y in chosen_rows or x in chosen_columns or (y, x) in chosen_cells,
                ratings.get((y, x)),
                directions.get((y, x)),
            )
            for x, cell in enumerate(row)
        ]
        for y, row in enumerate(rows)
    ]


def _chosen(names: Sequence[Spans]) -> set[int]:
    """The bold ones. Where most are bold, that is only how headings were typed."""
    written = {index: name for index, name in enumerate(names) if text_of(name).strip()}
    bold = {index for index, name in written.items() if all(span.bold for span in name if span.text.strip())}
    return bold if 2 * len(bold) <= len(written) else set()


def _ratings(texts: Sequence[Sequence[str]]) -> dict[tuple[int, int], Rating]:
    """`△ 35万円` is a rating only in a row or column with other ratings that are written in the same way."""
    matches = {
        (y, x): match for y, row in enumerate(texts) for x, text in enumerate(row) if (match := _RATED.match(text))
    }
    circles = [
        place for place, match in matches.items() if match["figure"] and _RATINGS[match[0][0]] in ("best", "good")
    ]
    rows, columns = {y for y, _ in circles}, {x for _, x in circles}
    return {
        (y, x): _RATINGS[match[0][0]]
        for (y, x), match in matches.items()
        if not match["figure"] or y in rows or x in columns
    }


def _directions(header: Sequence[str], texts: Sequence[Sequence[str]]) -> dict[tuple[int, int], Direction]:
    found: dict[tuple[int, int], Direction] = {}
    for x in range(1, len(header)):
        column = [row[x] for row in texts]
        down = directions_of(header[x], column)
        found |= {(y, x): direction for y, direction in enumerate(down) if direction}
        # A column in which every figure has a sign is one of changes, whatever its heading.
        signed = [direction_of(text, about="change") for text in column]
        figures = sum(bool(re.search("[1-9１-９]", text)) for text in column)
        if Direction.UP in signed and sum(map(bool, signed)) >= figures:
            found |= {(y, x): direction for y, direction in enumerate(signed) if direction}
    for y, (name, *cells) in enumerate(texts):
        across = directions_of(name, cells)
        found |= {(y, x): direction for x, direction in enumerate(across, 1) if direction}
    # In a column of actions, "+2 staff" is a name like the others.
    worded = {
        x for x, heading in enumerate(header) if _is_mostly_words(texts, x, found) and not names_a_change(heading)
    }
    return {(y, x): direction for (y, x), direction in found.items() if x not in worded or names_a_change(texts[y][0])}


def _is_mostly_words(texts: Sequence[Sequence[str]], x: int, marked: Container[tuple[int, int]]) -> bool:
    cells = {y: row[x] for y, row in enumerate(texts) if any(map(str.isalnum, row[x]))}
    return 2 * sum(bool((y, x) in marked or read_quantity(cell)) for y, cell in cells.items()) < len(cells)
