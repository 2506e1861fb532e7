"""Whether a slide shows rounded parts that miss their total, which a reader who adds them up would take for a slip."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from draftdeck.deck import Block, Chart, Columns, Slide, Table, plain
from draftdeck.deck.chart_traits import Drawing
from draftdeck.text import Quantity, decimal_mark, read_heading, read_quantity, total_kind
from draftdeck.text.spelling import misses_by_rounding

_ALREADY_SAID = re.compile(r"round(?:ed|ing)|四捨五入|端数|切り?捨て", re.IGNORECASE)
_MOST_ROWS = 60
_WHOLE = Quantity(100, "%", step=0)

type _Sum = tuple[Quantity | None, Sequence[Quantity | None]]


def needs_rounding_note(slide: Slide) -> bool:
    sums = (one for block in _exhibits(slide.blocks) if len(block.rows) <= _MOST_ROWS for one in _sums(block))
    return any(_is_missed(*one) for one in sums) and not _ALREADY_SAID.search(
        slide.model_dump_json(exclude={"notes", "evidence"})
    )


def _exhibits(blocks: Sequence[Block]) -> Iterator[Table | Chart]:
    for block in blocks:
        if isinstance(block, Columns):
            yield from _exhibits([inner for column in block.columns for inner in column])
        elif isinstance(block, Table | Chart):
            yield block


def _sums(block: Table | Chart) -> Iterator[_Sum]:
    """Each total with its parts: down a column, along a row, or from a waterfall's first bar to its last."""
    if len(block.header) < 2 or not block.rows or any(len(row) != len(block.header) for row in block.rows):
        return
    traits = block.traits if isinstance(block, Chart) else None
    has_total_row = total_kind(plain(block.rows[-1][0])) in ("sum", "whole")
    has_total_row = has_total_row or bool(traits and traits.drawing is Drawing.WATERFALL)
    has_total_column = total_kind(read_heading(plain(block.header[-1])).name) == "sum"
    are_shares = traits is not None and (traits.is_stacked or traits.drawing is Drawing.SLICES)
    if not (has_total_row or has_total_column or are_shares):
        return
    columns = [_figures(block, index) for index in range(1, len(block.header))]
    rows = list(zip(*columns, strict=True))
    if has_total_row:
        yield from ((column[-1], column[:-1]) for column in columns)
    if has_total_column:
        yield from ((row[-1], row[:-1]) for row in rows)
    if traits and are_shares:
        wholes = rows if traits.is_stacked else columns
        yield from ((_WHOLE, parts) for parts in wholes if all(part and part.unit == "%" for part in parts))


def _figures(block: Table | Chart, index: int) -> list[Quantity | None]:
    cells = [plain(row[index]) for row in block.rows]
    heading = read_heading(plain(block.header[index]))
    heading = heading if heading.is_known else read_heading(plain(block.header[0]))
    mark = decimal_mark(filter(read_quantity, cells))
    figures = [(figure := read_quantity(cell, mark)) and heading.on_its_scale(figure) for cell in cells]
    # A total of 10 over 3.3 and 6.5 is not rounded more coarsely than they are.
    finest = min((figure.step for figure in figures if figure), default=1)
    return [figure and replace(figure, step=finest) for figure in figures]


def _is_missed(total: Quantity | None, parts: Sequence[Quantity | None]) -> bool:
    """Plain counts are not rounded, so a note would only hide their error."""
    known = [part for part in parts if part]
    if not total or len(known) < len(parts):
        return False
    may_be_rounded = any(part.decimals or part.scale != 1 or part.unit == "%" for part in known)
    return may_be_rounded and misses_by_rounding(total, known)
