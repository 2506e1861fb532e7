"""The one place in which rows are added, and in which a sum that is not sure is refused."""

from collections import Counter
from decimal import Decimal

from draftdeck.making.facts.tables.columns import Number
from draftdeck.making.facts.tables.query import QueryError
from draftdeck.making.facts.tables.tidy import Measure, Rows, Tidy, signature
from draftdeck.messages import Notice


class Withheld(QueryError):
    """Why one cell has no figure."""


def kind_of(measure: Measure, row: int) -> str:
    if measure.units and measure.units[row] in ("%", "％"):
        return "rate"
    return (measure.kinds[row] if measure.kinds else "") or measure.kind


def summed(tidy: Tidy, measure: Measure, rows: Rows, way: str = "sum") -> tuple[Number, str] | None:
    """Returns the figure of some rows in time order, with its unit; None if they hold none. Raises `Withheld`."""
    if measure.faults and (reason := next((measure.faults[row] for row in rows if row in measure.faults), "")):
        raise Withheld(reason)
    values = measure.values
    if not (rows := [row for row in rows if values[row] is not None]):
        return None
    unit = measure.units[rows[0]] if measure.units else measure.unit
    if len(rows) > 1 and measure is not tidy.count:
        _check_alike(tidy, measure, rows)
        if way == "sum" and kind_of(measure, rows[0]) in ("level", "balance"):
            rows = _at_the_end(tidy, measure, rows)
    figures: list[Number] = list(map(values.__getitem__, rows))  # type: ignore[arg-type]
    if len(rows) == 1:
        return figures[0], unit
    if way in ("min", "max"):
        return min(figures) if way == "min" else max(figures), unit
    kind = kind_of(measure, rows[0])
    is_proved = bool(kind == "unknown" or measure.disputes or tidy.outside) and _is_proved(measure, rows)
    if not is_proved and measure is not tidy.count:
        _check_undisputed(tidy, measure, rows)
    if measure.weights and (weight := sum(measure.weights[row] or 0 for row in rows)):
        weighted = sum(figure * (measure.weights[row] or 0) for row, figure in zip(rows, figures, strict=True))
        return Decimal(weighted) / weight, unit
    if way == "mean" or kind == "score":
        return Decimal(sum(figures)) / len(figures), unit
    if kind == "rate":
        raise Withheld(Notice('"{column}" is a rate or a price, which does not add up', column=measure.title))
    if kind == "unknown" and not is_proved:
        raise Withheld(Notice('nothing in the file shows that "{column}" adds up', column=measure.title))
    return measure.stated.get(signature(rows), sum(figures)) if measure.stated else sum(figures), unit


def _check_alike(tidy: Tidy, measure: Measure, rows: Rows) -> None:
    for name in tidy.apart:
        if len(set(map(tidy.labels[name].__getitem__, rows))) > 1:
            raise Withheld(Notice('rows that differ in "{column}" are not added together', column=name))
    for own in filter(None, (measure.units, measure.kinds)):
        if len(set(map(own.__getitem__, rows))) > 1:
            raise Withheld(Notice('"{column}" does not hold figures of one unit', column=measure.title))


def _at_the_end(tidy: Tidy, measure: Measure, rows: Rows) -> Rows:
    """A level is added across things at one time, and a balance not even so."""
    if kind_of(measure, rows[0]) == "balance":
        for name in measure.splits_by or ():
            if len(set(map(tidy.labels[name].__getitem__, rows))) > 1:
                raise Withheld(Notice('rows that differ in "{column}" are not added together', column=name))
        return rows[-1:]
    if not tidy.timeline:
        return rows
    rows = tidy.within(rows, tidy.timeline.spans[rows[-1]])
    things = set(zip(*(map(cells.__getitem__, rows) for cells in tidy.labels.values()), strict=True))
    if (tidy.is_log and measure.splits_by is None) or len(rows) > max(1, len(things)):
        raise Withheld(
            Notice(
                '"{column}" is a level, but the rows do not give it once for each thing and date', column=measure.title
            )
        )
    return rows


def _is_proved(measure: Measure, rows: Rows) -> bool:
    if not measure.proofs:
        return False
    proofs = set(map(measure.proofs.get, filter(measure.values.__getitem__, rows)))
    return len(proofs) < 2 and None not in proofs


def _check_undisputed(tidy: Tidy, measure: Measure, rows: Rows) -> None:
    for reasons in measure.disputes:
        for reason, count in Counter(filter(None, map(reasons.get, rows))).most_common(1):
            if count > 1:
                raise Withheld(reason)
    if tidy.outside and not tidy.apart and len({row in tidy.outside for row in rows}) > 1:
        raise Withheld(Notice("some rows are in the file's own subtotal, and others are not"))
