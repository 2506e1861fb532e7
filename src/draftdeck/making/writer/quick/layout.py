"""Puts a title and points on exactly one slide."""

from collections.abc import Iterator, Sequence

from draftdeck.deck import Block, Diagram, Entry, Slide, escape
from draftdeck.making.writer.quick.visuals import as_bullets, diagrams
from draftdeck.making.writer.room import Room


def lay_out(
    slide: Slide,
    points: Sequence[str],
    room: Room,
    *,
    heading: str = "",
    visual: str = "",
    previous: Slide | None = None,
) -> tuple[Slide, int]:
    """Returns the slide with the points added in their best form that fits, and how many at the end did not fit."""

    def forms(kept: Sequence[str]) -> Iterator[list[Block]]:
        if not slide.blocks and visual != "bullets":
            for blocks in diagrams(kept, heading, visual):
                # Any points with figures make tiles, and a deck of nothing else is tiring.
                if visual or not _has_tiles(blocks) or not (previous and _has_tiles(previous.blocks)):
                    yield blocks
        yield [*slide.blocks, *as_bullets(kept)]

    if not points:
        return slide, 0
    least = 0 if slide.blocks else 1
    for count in range(len(points), least - 1, -1):
        for blocks in forms(points[:count]):
            if room.fits(candidate := slide.model_copy(update={"blocks": blocks})):
                return candidate, len(points) - count
    kept = points[:least]
    return slide.model_copy(update={"blocks": [*slide.blocks, *as_bullets(kept)]}), len(points) - len(kept)


def agenda(title: str, headings: Sequence[str], room: Room) -> Slide:
    """Returns a slide of the headings, or of as many as fit, evenly spread."""
    entries = [Entry(label=escape(heading)) for heading in dict.fromkeys(headings) if heading]
    candidates = [
        Slide(title=title, blocks=[Diagram(kind="agenda", entries=entries[::step])])
        for step in range(1, len(entries) + 1)
    ]
    return next(filter(room.fits, candidates), candidates[-1])


def _has_tiles(blocks: Sequence[Block]) -> bool:
    return any(isinstance(block, Diagram) and block.kind == "kpi" for block in blocks)
