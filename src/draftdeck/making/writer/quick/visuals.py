"""Picks the visual that suits a slide's points. It rearranges their words and adds none."""

import math
import re
from collections.abc import Iterator, Sequence

from draftdeck.deck import Block, Bullets, Diagram, DiagramKind, Entry, Item, Paragraph, escape
from draftdeck.deck.repairs import split_label
from draftdeck.making.writer.quick.dates import events
from draftdeck.making.writer.quick.tiles import tiles
from draftdeck.making.writer.quick.words import capitalised
from draftdeck.text import find_quantities
from draftdeck.text.measures import ems

_SUBJECT = re.compile(
    r"^(?:The )?(?P<label>.+?)(?:は、?| (?=(?:would|will|costs?|takes?|needs?|requires?|offers?|saves?)\b))(?P<rest>.+)"
)
_HEADING_SUGGESTS: dict[DiagramKind, re.Pattern[str]] = {
    "matrix": re.compile(r"SWOT|matrix|マトリ", re.IGNORECASE),
    "compare": re.compile(r"option|alternative|compar|\bvs\b|versus|比較|選択肢|対策案", re.IGNORECASE),
    "steps": re.compile(r"steps|process|procedure|workflow|手順|流れ|ステップ|プロセス", re.IGNORECASE),
}
_LABEL_EMS = 18
_MOST_BENEATH = 2
_ENTRY_COUNTS: dict[DiagramKind, range] = {
    "timeline": range(3, 7),
    "matrix": range(4, 5),
    "compare": range(2, 4),
    "steps": range(3, 7),
    "kpi": range(2, 7),
    "cards": range(2, 7),
}
DIAGRAM_KINDS = tuple(_ENTRY_COUNTS)


def as_bullets(points: Sequence[str]) -> list[Block]:
    return [Bullets(items=[Item(text=escape(point)) for point in points])] if points else []


def diagrams(points: Sequence[str], heading: str, wanted: str = "") -> Iterator[list[Block]]:
    """Yields the diagrams that the points could form, best first; `wanted` is a kind that a model or user chose."""
    suggested = [kind for kind, pattern in _HEADING_SUGGESTS.items() if pattern.search(heading)]
    chosen = [kind for kind in DIAGRAM_KINDS if kind == wanted]
    for kind in dict.fromkeys([*chosen, "timeline", *suggested, "kpi", "cards"]):
        read = [_entries(kind, point, insist=kind == wanted) for point in points]
        entries = [entry for own in read for entry in own]
        # Points that do not fit the pattern, such as a condition or a verdict, stand beneath.
        others = [point for point, own in zip(points, read, strict=True) if not own]
        if (
            len({entry.label for entry in entries}) == len(entries) in _ENTRY_COUNTS[kind]
            and len(others) <= _MOST_BENEATH
        ):
            beneath = [Paragraph(text=escape(others[0]))] if len(others) == 1 else as_bullets(others)
            yield [Diagram(kind=kind, entries=entries), *beneath]


def _entries(kind: DiagramKind, point: str, *, insist: bool) -> list[Entry]:
    labelled = _entry(split_label(point), _LABEL_EMS * (2 if insist else 1))
    match kind:
        case "timeline":
            found = [entry for event in events(point) for entry in _entry(event, math.inf)] or (
                labelled if insist else []
            )
        case "kpi":
            found = tiles(point)
        case "compare":
            subject = _SUBJECT.match(point)
            found = [_itemised(entry) for entry in labelled or _entry(subject.groups() if subject else ())]
        case _:
            found = labelled
    takes_plain_points = kind == "steps" or (insist and kind in ("cards", "matrix", "compare"))
    return found or ([Entry(label=escape(point))] if takes_plain_points else [])


def _entry(parts: Sequence[str], most_ems: float = _LABEL_EMS) -> list[Entry]:
    if len(parts) != 2 or ems(parts[0]) > most_ems:
        return []
    label, rest = (escape(capitalised(part)) for part in parts)
    return [Entry(label=label, details=[rest])]


def _itemised(entry: Entry) -> Entry:
    """Sides compare best line by line, so a list of facts is broken at its commas."""
    text = entry.details[0]
    if "、" in text:
        lines = [line.removesuffix("もので") for line in text.split("、")]
        # A Japanese comma also follows a mere "しかし"; a clause with a figure stands alone.
        are_facts = all(map(find_quantities, lines))
    else:
        lines = re.split(r"[,;] (?:but |and )?", text)
        are_facts = all(" " in line for line in lines[1:])
    return entry.model_copy(update={"details": list(map(capitalised, lines))}) if are_facts else entry
