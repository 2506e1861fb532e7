"""Gives a block's icons their place: every entry has one that exists, or none has."""

from collections.abc import Callable, Sequence

from draftdeck.deck import Block, Bullets, Diagram, Entry, Item, Tree, escape, plain
from draftdeck.deck.repairs import split_label
from draftdeck.making.render.icons import STAND_IN, is_icon
from draftdeck.making.render.visuals.diagrams.sketch import IconPoints
from draftdeck.messages import Notice

_TAKE_ICONS = ("cards", "steps", "kpi")


def with_icons(block: Block, fits: Callable[[Diagram], bool], warn: Callable[[str], None]) -> Block:
    """Points with icons become a diagram, if it `fits` one slide."""
    parts = block.entries if isinstance(block, Diagram) else block.items if isinstance(block, Bullets | Tree) else []
    if not (names := [part.icon for part in parts if part.icon]):
        return block
    for name in (name for name in names if not is_icon(name)):
        warn(Notice('There is no icon named "{name}". The names are those at lucide.dev/icons.', name=name[:50]))
    if isinstance(block, Diagram) and block.kind in _TAKE_ICONS:
        return block.model_copy(update={"entries": _completed(block.entries)})
    if isinstance(block, Bullets) and not any(item.number or item.level > 1 for item in block.items):
        points = IconPoints(kind="cards", entries=_completed(_entries(block.items)))
        if not points.entries[0].icon:
            return block
        if fits(points):
            return points
    warn(
        Notice("Icons are drawn only on cards, steps, key figures and a few unnumbered points, so these are left out.")
    )
    return block


def _completed(entries: Sequence[Entry]) -> list[Entry]:
    stand_in = STAND_IN if any(is_icon(entry.icon) for entry in entries) else ""
    return [entry if is_icon(entry.icon) else entry.model_copy(update={"icon": stand_in}) for entry in entries]


def _entries(items: Sequence[Item]) -> list[Entry]:
    entries: list[Entry] = []
    for item in items:
        if item.level and entries:
            entries[-1].details.append(item.text)
        else:
            label, *details = split_label(item.text) if item.text.startswith("**") else [item.text]
            if details:  # with its colon, as every lead-in is shown
                label = escape(plain(item.text).removesuffix(plain(details[0])).rstrip())
            entries.append(Entry(label=label, details=details, icon=item.icon))
    return entries
