"""The ways to set out a slide's blocks, the best first: on which layout, and what stands beside its exhibit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from draftdeck.deck import Block, Bullets, Chart, Columns, Diagram, Flow, Gantt, Image, Paragraph, Table, Tree, plain
from draftdeck.making.render.layout.layout_in_use import LayoutInUse
from draftdeck.making.render.layout.remarks import Remarks
from draftdeck.making.render.layout.text import FOOTNOTE, lead_in
from draftdeck.making.render.model import LayoutRole
from draftdeck.making.render.style import clean_spans

# The exhibit's shares of the width to try: beside text, as a picture, and beside a column or a square of key figures.
WIDEST_SHARE = 0.72
_SHARES, _PICTURE_SHARES, _BESIDE_COLUMN, _BESIDE_SQUARE = (0.64, 0.58, WIDEST_SHARE), (0.56, 0.48), 0.75, 0.55
_BESIDE_SENTENCES, _LARGE_FIGURE_SHARE = (0.7, 0.64), 0.48
# Bytes weigh Japanese as the three Latin letters that it is worth in a narrow column.
_LONG_BYTES = 110
_SHORTEST_SENTENCE, _LONGEST_SENTENCES = 16, 260


class SideBySide(NamedTuple):
    """An exhibit and what comments on it, side by side, between any other blocks."""

    above: Sequence[Block]
    exhibit: Sequence[Block]
    aside: Sequence[Block]
    below: Sequence[Block]
    is_exhibit_first: bool
    is_asked_for: bool = False
    """Whether the deck has them as columns."""
    share: float = 0
    """Of the width that any `figures` leave."""
    figures: Diagram | None = None
    """Key figures that stand in a column before both."""
    caption: Sequence[Block] = ()
    """A heading over the exhibit alone."""
    is_optional: bool = False
    """Whether the aside is so little that it had better go under a chart than make it harder to read."""


class Arrangement(NamedTuple):
    """With no pair, the blocks stand one above another."""

    stage: LayoutInUse
    pair: SideBySide | None = None


def arrangements(
    stages: Mapping[LayoutRole, LayoutInUse], blocks: Sequence[Block], remarks: Remarks
) -> Iterator[Arrangement]:
    content = stages["content"]
    # A layout that lacks the content layout's place for a remark would lose that part of the design.
    usable = {role: stage for role, stage in stages.items() if _places(stage, remarks) >= _places(content, remarks)}
    columns, bare = usable.get("columns"), usable.get("title-only")
    wide = bare if bare and bare.area.area > 1.15 * content.area.area else None
    kinds = {Diagram if isinstance(block, Gantt | Flow | Tree) else type(block) for block in blocks}
    sides = [columns or wide or content]
    if columns and (roomiest := wide or content).area.area > 1.1 * columns.area.area:
        # A takeaway and a source should stand where the other slides have them.
        sides.insert(0 if any(remarks) else 1, roomiest)
    caption, blocks = (blocks[:1], blocks[1:]) if is_captioned(blocks) else ((), blocks)
    if pair := _paired_columns(blocks) or _paired_with_list(blocks):
        pair = pair._replace(caption=caption)
        if isinstance(pair.exhibit[0], Table) and not pair.is_asked_for and _are_labelled(pair.aside):
            # Rows under rows read as one, and fill the slide that a short table leaves empty.
            yield Arrangement(wide or content)
        shares: Sequence[float] = (
            _PICTURE_SHARES if any(isinstance(block, Image) for block in pair.exhibit) else _SHARES
        )
        yield from (Arrangement(stage, pair._replace(share=share)) for stage in sides for share in shares)
        match pair.above, pair.exhibit:
            case [Diagram(kind="kpi") as figures], [Chart()] if len(figures.entries) <= 3:
                yield from (
                    Arrangement(stage, pair._replace(above=(), share=_SHARES[0], figures=figures)) for stage in sides
                )
    elif pair := _paired_with_sentences(blocks):
        pair, first = pair._replace(caption=caption), pair.exhibit[0]
        is_long = (
            sum(len(plain(block.text).encode()) for block in pair.aside if isinstance(block, Paragraph)) > _LONG_BYTES
        )
        shares = _PICTURE_SHARES if isinstance(first, Image) else _BESIDE_SENTENCES[:: -1 if is_long else 1]
        shares = (_LARGE_FIGURE_SHARE,) if is_large_figure(first) else shares
        yield from (Arrangement(stage, pair._replace(share=share)) for stage in sides for share in shares)
    if Columns in kinds:
        yield from map(Arrangement, sides)
    elif bare and kinds and (kinds == {Diagram} or (kinds <= {Chart, Table, Image} and content.body.kind != "obj")):
        yield Arrangement(bare if bare.area.area > 0.85 * content.area.area else content)
    elif wide and kinds and (Diagram in kinds or kinds <= {Chart, Table}):
        yield Arrangement(wide)
    else:
        yield Arrangement(content)
        if wide:
            yield Arrangement(wide)
    match blocks:
        case [Diagram(kind="kpi", entries=tiles) as figures, Chart() | Table() as exhibit] if 2 <= len(tiles) <= 4:
            share = _BESIDE_SQUARE if len(tiles) == 4 else _BESIDE_COLUMN
            yield Arrangement(wide or content, SideBySide((), [exhibit], [figures], (), False, share=share))


def is_key_figures(block: Block) -> bool:
    return isinstance(block, Diagram) and block.kind == "kpi"


def is_captioned(blocks: Sequence[Block]) -> bool:
    """Whether they start with a heading over a chart, which says what the chart shows."""
    match blocks:
        case [Paragraph(heading=True), Chart(), *rest]:
            return not any(isinstance(block, Columns) for block in rest)
    return False


def is_large_figure(block: Block) -> bool:
    return isinstance(block, Diagram) and block.kind == "kpi" and len(block.entries) == 1


def _places(stage: LayoutInUse, remarks: Remarks) -> int:
    slots = (stage.layout.lead, stage.layout.takeaway, stage.layout.source)
    return sum(bool(slot and text) for slot, text in zip(slots, remarks, strict=True))


def _is_comment(block: Block) -> bool:
    return isinstance(block, Paragraph | Bullets) or is_key_figures(block)


def _are_labelled(blocks: Sequence[Block]) -> bool:
    return all(
        isinstance(block, Bullets) and all(item.level or lead_in(clean_spans(item.text)) for item in block.items)
        for block in blocks
    )


def _paired_columns(blocks: Sequence[Block]) -> SideBySide | None:
    """Two columns, of which only one holds an exhibit."""
    rows = [(index, block) for index, block in enumerate(blocks) if isinstance(block, Columns)]
    if len(rows) != 1:
        return None
    index, row = rows[0]
    asides = [column for column in row.columns if all(map(_is_comment, column))]
    if len(row.columns) != 2 or len(asides) != 1 or not asides[0]:
        return None
    is_first = asides[0] is row.columns[1]
    return SideBySide(
        blocks[:index], row.columns[not is_first], asides[0], blocks[index + 1 :], is_first, is_asked_for=True
    )


def _paired_with_list(blocks: Sequence[Block]) -> SideBySide | None:
    """One chart, table or picture with a list after it, or else before it."""
    others = [index for index, block in enumerate(blocks) if not _is_comment(block)]
    if len(others) != 1 or not isinstance(exhibit := blocks[others[0]], Chart | Table | Image):
        return None
    before, after = blocks[: others[0]], blocks[others[0] + 1 :]
    figures = int(bool(before) and is_key_figures(before[0]))
    above, aside = (before, after) if after else (before[:figures], before[figures:])
    if any(map(is_large_figure, above)):
        return None
    points = sum(len(block.items) for block in aside if isinstance(block, Bullets))
    if points < 2 or any(map(is_key_figures, aside)) or (isinstance(exhibit, Table) and len(exhibit.rows) < 2):
        return None
    return SideBySide(above, [exhibit], aside, (), bool(after) or not isinstance(exhibit, Image))


def _paired_with_sentences(blocks: Sequence[Block]) -> SideBySide | None:
    """A chart or picture beside a large figure, a sentence or two, or both. Or else the figure beside them."""
    figures = [block for block in blocks if is_large_figure(block)]
    words = [block for block in blocks if isinstance(block, Paragraph | Bullets)]
    exhibits = [block for block in blocks if isinstance(block, Chart | Image)]
    if len(figures) > 1 or len(exhibits) > 1 or len(figures + exhibits) + len(words) < len(blocks):
        return None
    if any(isinstance(block, Paragraph) and (block.heading or FOOTNOTE.match(plain(block.text))) for block in words):
        return None
    if not exhibits:
        return SideBySide((), figures, words, (), True) if figures and words else None
    texts = [item.text for block in words for item in ([block] if isinstance(block, Paragraph) else block.items)]
    length, is_picture = sum(len(plain(text)) for text in texts), isinstance(exhibits[0], Image)
    # A sentence before a chart introduces it, and one alone after it would be lost in a panel.
    is_comment = length >= _SHORTEST_SENTENCE and (
        is_picture or (blocks[0] is exhibits[0] and len(texts) > 1 and length <= _LONGEST_SENTENCES)
    )
    if not (figures or is_comment):
        return None
    is_first = not is_picture or blocks[0] is exhibits[0]
    return SideBySide((), exhibits, [*figures, *words], (), is_first, is_optional=not figures)
