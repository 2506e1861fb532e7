"""Checks a table or chart whose rows the model listed, so that each figure stands under its own labels."""

import math
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.deck.chart_traits import CHART_TRAITS, Drawing
from draftdeck.making.facts.matches import Match
from draftdeck.making.facts.slide_tables import HEADER, table_matches
from draftdeck.making.sources import Place, SourceTable
from draftdeck.making.writer.planned.captions import misplaced, unnamed
from draftdeck.making.writer.planned.figures import FigureReader, Filled, Placed
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.planned.sheets import is_only_a_figure
from draftdeck.making.writer.planned.spelling import is_restyled
from draftdeck.messages import Notice
from draftdeck.text import normalise, read_quantity

_MINUS = "-−▲△"
# A bridge may miss its total by this share of its smallest step, and still prove that step's sign.
_LEFT_OVER = 0.25


def examined_rows(lines: Sequence[SlideLine], visual: str, reader: FigureReader) -> dict[int, SlideLine]:
    """Returns the header and the rows, by their positions among the lines."""
    top = next((position for position, line in enumerate(lines) if line.field == "header"), None)
    if top is None:
        return {}
    header, done = lines[top].typed, {}
    rows = {position: line for position, line in enumerate(lines) if line.field == "rows"}
    for position, line in list(rows.items()):
        if len(line.typed) != len(header):
            fault = Notice("it has {row} cells under a header of {header}", row=len(line.typed), header=len(header))
            done[position] = replace(rows.pop(position), cells=(Filled((" | ".join(line.typed),), fault),))
    chart = CHART_TRAITS.get(visual)
    filled = _filled(
        [header, *(line.typed for line in rows.values())],
        reader,
        is_chart=bool(chart),
        is_stacked=bool(chart and chart.is_stacked),
    )
    if chart and chart.drawing is Drawing.WATERFALL and len(header) == 2:
        filled = _with_signs_proved([header, *(line.typed for line in rows.values())], filled, reader)
        filled = _as_a_bridge(filled)
    for position, cells in zip([top, *rows], filled, strict=True):
        done[position] = replace(lines[position], cells=tuple(cells))
    return done


def _filled(
    typed: Sequence[Sequence[str]], reader: FigureReader, *, is_chart: bool, is_stacked: bool = False
) -> list[list[Filled]]:
    found = [[reader.referred(cell) for cell in row] for row in typed]
    header, *rows = (tuple(cell.text for cell in row) for row in found)
    table = SourceTable(Place(""), header, tuple(rows))
    matches = table_matches(reader.dossier.gate, table, reader.counts, reader.context)

    def cell(row: int, column: int) -> Filled:
        if (
            is_stacked
            and row != HEADER
            and column
            and (typed_figure := read_quantity(rows[row][column]))
            and not typed_figure.value
        ):
            return Filled()  # A part that is nothing has no bar.
        own, labels = found[row + 1][column], [rows[row][0], header[column]] if row != HEADER and column else []
        if own.fault or own.figures:
            own = reader.read(typed[row + 1][column], labels)
        elif labels and read_quantity(own.text):
            own = _one_figure(own.text, matches[row, column])
            if not (own.fault or is_chart or is_only_a_figure(own.text)):
                own = reader.read(own.text, labels)
        else:
            own = reader.tied(own, matches[row, column])
        if own.fault or not labels:
            return own
        if is_chart and own.text.strip(" -–—") and len(own.figures) != 1:
            return replace(own, fault=Notice("it needs one figure"))
        if not (placed := own.figures[0] if is_chart and own.figures else own.alone):
            return own
        words = " ".join([*labels, header[0], reader.context if len(header) == 2 else ""])
        if (
            placed.reference
            and placed.fact.is_cell
            and _is_comparable(placed, words)
            and unnamed(placed.fact, " ".join(labels), reader)
        ):
            fault = Notice('"{figure}" belongs to another row or column in the source', figure=placed.text)
            return replace(own, fault=fault)
        return replace(own, fault=misplaced(placed.fact, labels[0], reader)) if is_chart else own

    return [[cell(row, column) for column in range(len(header))] for row in range(HEADER, len(rows))]


def _is_comparable(placed: Placed, words: str) -> bool:
    """Labels that were translated name nothing, and are left to the review."""
    return "".join(placed.fact.labels).isascii() == words.isascii()


def _one_figure(text: str, matches: Sequence[Match]) -> Filled:
    match = matches[0] if len(matches) == 1 else None
    if not (match and match.fact and match.mention.is_amount):
        return Filled((text,), next((one.fault for one in matches if one.fault), ""))
    fact, said = match.fact, match.mention
    if said.figure.value * fact.signed < 0:
        # The gate has found the sign in the words of its label, or in the sum of a bridge.
        fact = replace(fact, figure=replace(fact.figure, value=-fact.signed), role="", direction=0)
    return Filled(
        (
            Placed(
                fact,
                text,
                is_signed=True,
                is_ours=is_restyled(fact) and not text[-1].isdecimal(),
                is_sure=match.is_sure,
            ),
        )
    )


def _as_a_bridge(filled: list[list[Filled]]) -> list[list[Filled]]:
    """Refuses the opening total of a waterfall whose steps come nowhere near its closing one."""
    values = [row[1].figures[0].fact.signed for row in filled[1:] if row[1].figures and not row[1].fault]
    if not 3 <= len(values) == len(filled) - 1 or abs(math.fsum(values[:-1]) - values[-1]) <= max(
        map(abs, values[1:-1])
    ):
        return filled
    fault = Notice("the steps do not lead from it to the last row")
    return [filled[0], [filled[1][0], replace(filled[1][1], fault=fault)], *filled[2:]]


def _with_signs_proved(
    typed: Sequence[Sequence[str]], filled: list[list[Filled]], reader: FigureReader
) -> list[list[Filled]]:
    """A source says that money was spent, and a bridge gives it a minus. Only the bridge's own sum can allow that."""
    turned = [
        row for row in range(2, len(typed) - 1) if filled[row][1].fault and normalise(typed[row][1])[:1] in _MINUS
    ]
    unsigned = [(row[0], row[1][1:]) if at in turned else row for at, row in enumerate(typed)]
    again = _filled(unsigned, reader, is_chart=True) if turned else filled
    if not turned or any(row[1].fault or not row[1].figures for row in again[1:]):
        return filled
    for row in turned:
        placed = again[row][1].figures[0]
        fact = replace(placed.fact, figure=replace(placed.fact.figure, value=-abs(placed.fact.signed)), role="")
        again[row][1] = Filled((replace(placed, fact=fact, text=f"−{placed.text}"),))
    values = [row[1].figures[0].fact.signed for row in again[1:]]
    missed = abs(math.fsum(values[:-1]) - values[-1])
    return again if missed <= _LEFT_OVER * min(abs(values[row - 1]) for row in turned) else filled
