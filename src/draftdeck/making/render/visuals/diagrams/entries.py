"""Chooses the arrangement and type size of a list of entries, and divides one that no arrangement can hold."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest

from draftdeck.deck import Bullets, Content, Diagram, Item, Paragraph, Table
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.diagrams import calculation, rows, sequences, tiles
from draftdeck.making.render.visuals.diagrams.comparison import comparison
from draftdeck.making.render.visuals.diagrams.key_figures import key_figures
from draftdeck.making.render.visuals.diagrams.sketch import (
    Continued,
    EntrySketch,
    IconPoints,
    Sketch,
    Sketcher,
    first_fitting,
    sketched,
)
from draftdeck.messages import Notice

# Every arrangement is tried at the sizes of one tier before any is tried at the next.
_SIZE_TIERS = ((22, 20, 18, 16), (14,), (12,))
# A sequence in small type is a thin strip across an empty slide, so it would rather run down.
_SEQUENCE_TIERS = ((20, 18), (16,), (14,), (12,))
_COMFORTABLE = 14
_MOST_ENTRIES = {"agenda": 20}
_MOST_ENTRIES_OTHERWISE = 12


def entry_sketches(diagram: Diagram, box: Box, style: Style) -> Iterator[Sketch]:
    arrangements = _arrangements(diagram)
    # Key figures are meant to be loud, and hush only their captions.
    own = _SEQUENCE_TIERS if diagram.kind in ("steps", "timeline") else _SIZE_TIERS
    tiers = [tier if diagram.kind == "kpi" else style.allowed(tier) for tier in own]
    tries = [(arrange, size, False) for tier in tiers for arrange in arrangements for size in tier]
    tries += [(arrange, size, True) for arrange in arrangements[-1:] for size in (_COMFORTABLE, _SIZE_TIERS[-1][-1])]
    for arrange, size, may_cut_words in tries:
        yield from sketched(EntrySketch(box, style, size, may_cut_words, diagram=diagram), arrange)


def split_entries(diagram: Diagram, box: Box, style: Style, warn: Callable[[str], None]) -> list[Content]:
    for warning in calculation.wrong_results(diagram.entries) if diagram.kind == "calculation" else ():
        warn(warning)
    if _fitting(diagram, box, style):
        return [diagram]
    entries = diagram.entries
    if diagram.kind == "compare" and 1 < len(entries) <= 4:
        warn(Notice("The comparison is too long for one slide, so it is shown as a table."))
        rows = [list(row) for row in zip_longest(*(entry.details for entry in entries), fillvalue="")]
        return [Table(header=[entry.label for entry in entries], rows=rows)] if rows else [_as_list(diagram)]
    if diagram.kind == "matrix":
        warn(Notice("A matrix needs four entries that fit one slide, so this one is shown as cards."))
        axes = " × ".join(filter(None, (diagram.x_axis, diagram.y_axis)))
        cards = split_entries(Diagram(kind="cards", entries=entries), box, style, warn)
        return [Paragraph(text=axes, heading=True), *cards] if axes else cards
    if diagram.kind == "calculation":  # a further slide would lose its first operator
        warn(Notice("The calculation is too long for one slide, so it is shown as a list."))
        return [_as_list(diagram)]
    counts = _counts(diagram, box, style, most=_MOST_ENTRIES.get(diagram.kind, _MOST_ENTRIES_OTHERWISE))
    if not counts:
        if entries:
            warn(
                Notice(
                    "An entry of this {kind} diagram is too long to draw, so the diagram is shown as a list.",
                    kind=Notice(diagram.kind),
                )
            )
        return [_as_list(diagram)]
    even = _counts(diagram, box, style, most=math.ceil(len(entries) / len(counts)))
    pieces: list[Content] = []
    start = 0
    for count in even if len(even) == len(counts) else counts:
        pieces.append(_piece(diagram, start, count))
        start += count
    return pieces


def _counts(diagram: Diagram, box: Box, style: Style, most: int) -> list[int]:
    """How many entries go on each slide; nothing if one entry is too much for a slide by itself."""
    counts, start = [], 0
    while start < len(diagram.entries):
        for count in range(min(most, len(diagram.entries) - start), 0, -1):
            fitting = _fitting(_piece(diagram, start, count), box, style)
            if fitting and (fitting.size >= _COMFORTABLE or count == 1):
                break
        else:
            return []
        counts.append(count)
        start += count
    return counts


def _piece(diagram: Diagram, start: int, count: int) -> Continued:
    first = diagram.first_number if isinstance(diagram, Continued) else 1
    return Continued(kind=diagram.kind, entries=diagram.entries[start : start + count], first_number=first + start)


def _as_list(diagram: Diagram) -> Bullets:
    items = []
    for number, entry in enumerate(diagram.entries, 1):
        items.append(Item(text=entry.label, number=number if diagram.kind in ("steps", "agenda") else None))
        items += [Item(text=text, level=1) for text in entry.details]
    return Bullets(items=items)


def _fitting(diagram: Diagram, box: Box, style: Style) -> Sketch | None:
    return first_fitting(entry_sketches(diagram, box, style))


def _arrangements(diagram: Diagram) -> list[Sketcher]:
    count = len(diagram.entries)
    if not 0 < count <= _MOST_ENTRIES.get(diagram.kind, _MOST_ENTRIES_OTHERWISE):
        return []
    match diagram.kind:
        case "kpi":
            return key_figures(count)
        case "cards":
            return [rows.icon_points] if isinstance(diagram, IconPoints) else tiles.cards(diagram.entries)
        case "choices":
            return [partial(rows.choices, columns=columns) for columns in ((2, 1) if count in (4, 6) else (1,))]
        case "calculation":
            return [calculation.across, calculation.down]
        case "matrix":
            return [tiles.matrix] if count == 4 else []
        case "compare":
            return [comparison]
        case "steps":
            return [sequences.steps_across, sequences.steps_down]
        case "timeline":
            return [sequences.timeline_across, sequences.timeline_staggered, sequences.timeline_down]
        case "agenda":
            return [partial(sequences.agenda, columns=columns) for columns in (1, 2)]
