"""The cells of a slide that its other cells must add up to: a total, and a waterfall's rest."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from draftdeck.making.facts.calculations import CalculationError, calculate
from draftdeck.making.facts.labels import REST
from draftdeck.making.facts.matches import Match
from draftdeck.making.facts.slide_tables import Cell
from draftdeck.making.sources import SourceTable
from draftdeck.messages import Notice
from draftdeck.text import total_kind


def rest_of_a_bridge(table: SourceTable, figures: dict[Cell, Match]) -> dict[Cell, Match]:
    """A waterfall's "Other" is what its steps leave unexplained."""
    steps = [figures.get((row, 1)) for row in range(len(table.rows))]
    refused = [row for row, step in enumerate(steps) if not (step and step.fact)]
    if len(refused) != 1 or not 0 < (row := refused[0]) < len(steps) - 1 or not REST.search(table.rows[row][0]):
        return {}
    *parts, end = (replace(step.fact, figure=step.mention.figure, role="") for step in steps if step and step.fact)
    with suppress(CalculationError):
        rest = calculate("change", [end, calculate("sum", parts) if parts[1:] else parts[0]])
        slack = sum(step.mention.figure.step for step in steps if step) / 2
        if (own := steps[row]) and abs(own.mention.figure.value - rest.figure.value) <= slack:
            return {(row, 1): Match(own.mention, rest)}
    return {}


def as_a_total(match: Match, cell: Cell, table: SourceTable, figures: dict[Cell, Match]) -> Match:
    """A total is the sum of its own rows or of its source's, or else the source states it of more rows."""
    total = match.mention.figure
    groups = list(_parts_of_total(cell, table, figures))
    values = [part.mention.figure.value for part in groups[-1]] if groups else []
    # Rates and prices have a total that lies among them.
    if (
        not values
        or total.unit == "%"
        or min(values) <= total.value <= max(values)
        or (match.fact and match.fact.operands)
    ):
        return match
    for parts in groups:
        steps = [total.step, *(part.mention.figure.step for part in parts)]
        slack = sum(steps) / 2 if total.scale > 1 or total.step < 1 else 0
        if abs(math.fsum(part.mention.figure.value for part in parts) - total.value) <= slack + 1e-9 * total.step:
            with suppress(CalculationError):
                facts = [replace(part.fact, figure=part.mention.figure, role="") for part in parts if part.fact]
                if len(facts) == len(parts):
                    return Match(match.mention, calculate("sum", facts), around=match.around)
            return match
    if match.fact and total.value > math.fsum(values):
        return match
    fault = Notice(
        'the rows above it add up to {total:,.15g}, not to "{figure}"',
        total=round(math.fsum(values) / total.scale, 9),
        figure=total.text,
    )
    return replace(match, fact=None, fault=fault, is_open=False)


def _parts_of_total(cell: Cell, table: SourceTable, figures: dict[Cell, Match]) -> Iterator[list[Match]]:
    """A subtotal sums the rows since the last one, and a grand total all of them, wherever it stands."""
    row, column = cell
    totals = [at for at, cells in enumerate(table.rows) if total_kind(cells[0]) in ("sum", "average")]
    start = max((at + 1 for at in totals if at < row), default=0)
    for span in (range(start, row), range(row) if row else range(len(table.rows))):
        parts = [figures[at, column] for at in span if at not in totals and (at, column) in figures]
        if len(parts) > 1 and len({part.mention.figure.unit for part in parts}) == 1:
            yield parts
