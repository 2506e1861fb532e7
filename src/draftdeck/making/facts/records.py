"""A table of records, grouped and summed by us so that no model has to add anything up."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice, permutations
from math import fsum, isclose

from draftdeck.making.facts.columns import Column, read_columns
from draftdeck.making.facts.totals import total_rows
from draftdeck.making.sources import SourceTable
from draftdeck.text import Period, read_period, time_order

BLANK = "(blank)"
GRAINS = ("day", "week", "month", "quarter", "year")
WAYS: dict[str, Callable[[list[float]], float]] = {
    "sum": fsum,
    "count": len,
    "mean": lambda values: fsum(values) / len(values),
    "min": min,
    "max": max,
}
REFERENCE = re.compile(
    r"budget|\bplan|target|forecast|quota|(?:last|prior|previous) year|予算|計画|目標|見込|前[年期]", re.I
)
_NOT_ADDED = re.compile(
    r"price|\brate\b|ratio|\bper\b|average|\bavg|mean|score|rating|\bage\b|%|％|単価|率|平均|年齢|評価|点数|スコア|満足度",
    re.I,
)
_UNIT_HEADER = re.compile(r"currency|units?|uom|metric|measure|通貨|単位|指標", re.I)
_MOST_KINDS = 6
_ROWS_FOR_A_CATEGORY = 5
_ROWS_SAMPLED, _MOST_PAIRED = 50, 12


@dataclass(frozen=True)
class Measure:
    name: str
    unit: str
    values: Sequence[float | None] = field(repr=False)
    way: str = "sum"
    """How it is brought together unless a query says otherwise: prices and rates are averaged."""
    weights: "Measure | None" = None
    """The quantities sold at a price, by which its mean is weighted."""

    @property
    def header(self) -> str:
        name = self.name if self.way in ("sum", "count") else f"{self.way} {self.name}"
        return f"{name} ({self.unit})" if self.unit else name

    @property
    def working(self) -> str:
        weighted = f" WEIGHTED BY {self.weights.name}" if self.way == "mean" and self.weights else ""
        return f"{self.way.upper()}({self.name}{weighted})"

    def over(self, rows: Iterable[int]) -> float | None:
        if self.way == "mean" and self.weights:
            pairs = [(value, self.weights.values[row] or 0) for row in rows if (value := self.values[row]) is not None]
            whole = fsum(weight for _, weight in pairs)
            return fsum(value * weight for value, weight in pairs) / whole if whole else None
        values = [value for row in rows if (value := self.values[row]) is not None]
        return WAYS[self.way](values) if values else None


@dataclass(frozen=True)
class Grouping:
    """Each row's key, and for periods the keys in time order."""

    name: str
    keys: Sequence[str] = field(repr=False)
    order: tuple[str, ...] = ()

    def groups(self, rows: Iterable[int]) -> dict[str, list[int]]:
        found = defaultdict[str, list[int]](list)
        for row in rows:
            found[self.keys[row]].append(row)
        return {key: found[key] for key in (*self.order, *found) if key in found}


class Records:
    """`rows` leaves out those that only total the others."""

    def __init__(self, table: SourceTable, pause: Callable[[], None]) -> None:
        self.table, self.pause = table, pause
        self.columns = read_columns(table, pause)
        totals = total_rows(self.columns, pause)
        self.rows = [row for row in range(len(table.rows)) if row not in totals]
        self.count = Measure("records", "", [1.0] * len(table.rows), "count")
        labels = [column for column in self.columns if column.role == "label"]
        # A code that many rows share, such as a shop's or a customer's, is a category too.
        codes = [column for column in self.columns if column.role == "identifier"]
        labels += [column for column in codes if len(set(column.cells)) <= len(self.rows) / _ROWS_FOR_A_CATEGORY]
        self.kinds = next(filter(self._tells_kinds_apart, labels), None)
        """The column whose rows must never be added together, such as actual and budget, or yen and dollars."""
        self.labels = [column for column in labels if column is not self.kinds]
        self.periods = [column for column in self.columns if column.role == "period"]
        measures = [measure for column in self.columns for measure in self._measures(column)]
        self.measures = [replace(measure, weights=_quantities_of(measure, measures)) for measure in measures]

    def grouping(self, column: Column, grain: str = "") -> Grouping:
        """Days are gathered into months, or into weeks if they span only one, unless `grain` says otherwise."""
        self.pause()
        if column.role != "period":
            return Grouping(column.name, [cell or BLANK for cell in column.cells])
        periods = self._with_years(column)
        known = {period: cell for period, cell in zip(periods, column.cells, strict=True) if period}
        is_one_month = len({period[:2] for period in known}) == 1
        keys = {
            period: _key(period, cell, grain or ("week" if is_one_month else "month")) for period, cell in known.items()
        }
        order = time_order(list(known)) or range(len(known))
        listed = list(keys.values())
        ordered = tuple(dict.fromkeys(listed[index] for index in order))
        return Grouping(column.name, [keys[period] if period else BLANK for period in periods], ordered)

    def timeline(self) -> Grouping | None:
        """The first column of periods, or the months of a table that has its years in a column of their own."""
        finer = [column for column in self.periods if _grain(column) != "year"]
        return self.grouping((finer or self.periods)[0]) if self.periods else None

    def _with_years(self, column: Column) -> Sequence[Period | None]:
        years = next((other for other in self.periods if _grain(other) == "year"), None)
        if not years or any(period and period.year for period in column.periods):
            return column.periods
        return [
            period and year and period._replace(year=year.year)
            for period, year in zip(column.periods, years.periods, strict=True)
        ]

    def _tells_kinds_apart(self, column: Column) -> bool:
        kinds = {column.cells[row] for row in self.rows}
        if not 1 < len(kinds) <= _MOST_KINDS:
            return False
        references = sum(bool(REFERENCE.search(kind)) for kind in kinds)
        return bool(_UNIT_HEADER.fullmatch(column.name)) or len(kinds) - references == 1

    def _measures(self, column: Column) -> list[Measure]:
        if column.role != "measure" or column.has_mixed_units:
            return []
        unit, values = column.prefix + column.unit, [figure.number if figure else None for figure in column.figures]
        way = "mean" if _NOT_ADDED.search(f"{column.name} {column.unit}") else "sum"
        if not self.kinds:
            return [Measure(column.name, unit, values, way)]
        cells = self.kinds.cells
        return [
            Measure(
                f"{column.name} {kind}",
                unit,
                [v if own == kind else None for v, own in zip(values, cells, strict=True)],
                way,
            )
            for kind in dict.fromkeys(cells[row] for row in self.rows)
        ]


def _quantities_of(price: Measure, measures: Sequence[Measure]) -> Measure | None:
    """The column that, multiplied by a price, gives a third. A plain mean would count one item as a truckload."""
    if price.way != "mean":
        return None
    sample = list(islice((row for row, value in enumerate(price.values) if value), _ROWS_SAMPLED))
    for quantity, amount in permutations([one for one in measures if one.way == "sum"][:_MOST_PAIRED], 2):
        products = ((price.values[row] or 0) * (quantity.values[row] or 0) for row in sample)
        # The tolerance is for discounts and tax.
        fits = [
            product and isclose(product, amount.values[row] or 0, rel_tol=0.15)
            for row, product in zip(sample, products, strict=True)
        ]
        if sum(fits) > 0.8 * len(sample):
            return quantity
    return None


def year_before(key: str, keys: Sequence[str]) -> str | None:
    """Returns the key of the same period a year earlier."""
    period = read_period(key)
    earlier = period and period.year and period._replace(year=period.year - 1)
    return next((other for other in keys if earlier and read_period(other) == earlier), None)


def _grain(column: Column) -> str:
    return next((period.grain for period in column.periods if period), "")


def _key(period: Period, cell: str, grain: str) -> str:
    if not period.year:
        return f"{period.number}月" if period.grain == "day" and "月" in cell and grain != "day" else cell
    if grain == "year":
        return str(period.year)
    if period.grain == "year":
        return cell
    if period.grain not in ("day", "month"):
        return f"{period.year} {period.grain[0].upper()}{period.number}"
    if grain == "quarter":
        return f"{period.year} Q{(period.number + 2) // 3}"
    if period.grain == "month" or grain == "month":
        return f"{period.year}-{period.number:02}"
    day = date(period.year, period.number, 1).toordinal() + period.day - 1
    return date.fromordinal(day - (day - 1) % 7 if grain == "week" else day).isoformat()
