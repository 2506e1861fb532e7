"""How a table is laid out: labels that are written once or in two ways, and periods that run across its columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from draftdeck.making.facts.tables.columns import GAP, Column, read_columns
from draftdeck.making.facts.tables.description import UNNAMED
from draftdeck.making.sources import SourceTable
from draftdeck.messages import Notice
from draftdeck.text import Period, date_order, find_periods, folded, is_total, normalise, read_period, read_periods

_DITTO = re.compile(r'[〃″"”々]|同上|ditto', re.IGNORECASE)
_DAY = re.compile(r"day|date|日", re.IGNORECASE)
_MOST_LABELS_COMPARED = 20_000
_MOST_VARIANTS_NAMED = 3
_ROWS_COMPARED = 40


@dataclass(frozen=True, eq=False)
class Field:
    """What a description gives one role: a column, or all the columns that hold one measure for several periods."""

    name: str
    columns: tuple[Column, ...]
    periods: tuple[tuple[Period, str], ...] = ()
    """For each column its period, and how the header spells that."""
    totals: tuple[Column, ...] = ()
    """The columns that claim to total its periods, such as a quarter or the year."""

    @property
    def column(self) -> Column:
        return self.columns[0]


class Layout:
    def __init__(self, source: SourceTable, pause: Callable[[], None]) -> None:
        self.source, self.pause = source, pause
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.written_once: set[int] = set()
        columns = [one for one in read_columns(source, pause) if not all(map(GAP.fullmatch, one.cells))]
        columns = [self._merged(self._filled(one, columns[at + 1 :])) for at, one in enumerate(columns)]
        columns = _with_days(columns)
        self.fields = {one.name: one for one in _named(list(_fields(columns, source.header)), source.header)}

    def _filled(self, column: Column, later: Sequence[Column]) -> Column:
        if column.role == "measure" or not column.cells:
            return column
        gaps = {cell for cell in column.distinct if len(cell) <= 5 and _DITTO.fullmatch(cell)}
        if "" in column.distinct and _is_written_once(column, later):
            gaps.add("")
        if not gaps:
            return column
        origins, last = [], 0
        for row, cell in enumerate(column.cells):
            last = last if cell in gaps else row
            origins.append(last)
        self.written_once.add(column.index)
        self.notes.append(
            Notice('A label in "{column}" is written once, and holds for the rows under it.', column=column.name)
        )
        periods = tuple(column.periods[row] for row in origins) if column.periods else ()
        return replace(column, cells=tuple(column.cells[row] for row in origins), periods=periods)

    def _merged(self, column: Column) -> Column:
        """Rope, ROPE and ＲＯＰＥ are one product, under the spelling that is used most."""
        if column.role != "label" or len(column.distinct) > _MOST_LABELS_COMPARED:
            return column
        self.pause()
        spellings = defaultdict[str, list[str]](list)
        for cell in column.distinct:
            spellings[folded(cell)].append(cell)
        if len(spellings) == len(column.distinct):
            return column
        counts = Counter(column.cells)
        variants = [sorted(own, key=lambda cell: -counts[cell]) for own in spellings.values() if len(own) > 1]
        usual = {cell: own[0] for own in variants for cell in own}
        names = "; ".join(" = ".join(own) for own in variants[:_MOST_VARIANTS_NAMED])
        self.warnings.append(
            Notice(
                'Names in "{column}" that differ only in case, width or spaces count as one: {names}.',
                column=column.name,
                names=names,
            )
        )
        return replace(column, cells=tuple(usual.get(cell, cell) for cell in column.cells))


def is_a_log(keys: Sequence[Column]) -> bool:
    """Whether rows are events with their dates, and not the same things measured on each date."""
    dates = next((one for one in keys if usual_grain(one) == "day"), None)
    labels = [one.cells for one in keys if one.role != "period"]
    if not dates:
        return False
    per_day = median(Counter(period[:3] for period in dates.periods if period).values())
    things = len(set(zip(*labels, strict=True))) or 1
    return things > 2 * per_day or per_day > 1.5 * things


def usual_grain(column: Column) -> str:
    grains = Counter(period.grain for period in column.periods[:: len(column.periods) // 500 + 1] if period)
    return grains.most_common(1)[0][0] if grains else ""


def _is_written_once(column: Column, later: Sequence[Column]) -> bool:
    """A remark that most rows lack stands after the labels, and a label that is missing is elsewhere repeated."""
    inner = next((one for one in later if one.role != "measure"), None)
    if not inner or any(one.role == "measure" and one.index < inner.index for one in later):
        return False
    rows = [row for row, cell in enumerate(inner.cells) if column.cells[row] or (cell and not is_total(cell))]
    cells = [column.cells[row] for row in rows]
    if not cells or not cells[0] or sum(map(bool, inner.cells)) < len(inner.cells) / 2:
        return False
    return 4 * cells.count("") >= len(cells) and not any(one and one == other for one, other in pairwise(cells))


def _with_days(columns: list[Column]) -> list[Column]:
    """A year, a month and a day in three columns are one date."""
    for at, (years, months, days) in enumerate(zip(columns, columns[1:], columns[2:], strict=False)):
        is_a_day = days.role == "measure" and all(number is None or number in range(1, 32) for number in days.numbers)
        if (usual_grain(years), usual_grain(months)) == ("year", "month") and is_a_day and _DAY.fullmatch(days.name):
            if any(period and period.is_fiscal for period in years.periods[:50]) or "度" in years.name:
                break
            cells = tuple(
                f"{year.year}-{month.number:02}-{day:02}" if year and month and day else cell
                for year, month, day, cell in zip(years.periods, months.periods, days.numbers, years.cells, strict=True)
            )
            date = Column(days.index, days.name, "period", cells, periods=tuple(read_periods(cells)))
            return [*columns[:at], date, *columns[at + 3 :]]
    return columns


def _fields(columns: Sequence[Column], header: Sequence[str]) -> Iterator[Field]:
    order = date_order(header)
    dated = {one: found for one in columns if one.role == "measure" and (found := _dated(one, header, order))}
    by_name = defaultdict[str, list[Column]](list)
    for column, (_, _, name) in dated.items():
        by_name[name].append(column)
    runs = {}
    for name, own in by_name.items():
        [(grain, _)] = Counter(dated[one][0].grain for one in own).most_common(1)
        usual = [one for one in own if dated[one][0].grain == grain]
        if len({dated[one][0] for one in usual}) > 1 and not is_total(name):
            runs[name] = usual
    # A measure that has only the first month so far belongs with those that have them all.
    periods = {dated[one][0] for own in runs.values() for one in own}
    if UNNAMED not in runs:
        runs |= {name: own for name, own in by_name.items() if len(own) == 1 and dated[own[0]][0] in periods}
    totals = defaultdict[str, list[Column]](list)
    taken = {one for own in runs.values() for one in own}
    for column in columns:
        if column.role == "measure" and column not in taken and (name := _totalled(column, dated.get(column), runs)):
            totals[name].append(column)
            taken.add(column)
    firsts = {own[0]: name for name, own in runs.items()}
    for column in columns:
        if name := firsts.get(column, ""):
            spelled = tuple(dated[one][:2] for one in runs[name])
            yield Field(name, tuple(runs[name]), spelled, tuple(totals[name]))
        elif column not in taken:
            yield Field(column.name, (column,))


def _dated(column: Column, header: Sequence[str], order: str) -> tuple[Period, str, str] | None:
    """Returns the period in a header, its spelling, and the rest, as in `Apr budget`."""
    text = normalise(column.name)
    found = find_periods(text, "dmy" if order == "dmy" else "mdy")
    if not found:
        period = read_period(text)
        return (period, column.name, UNNAMED) if period else None
    if len(found) > 1 and len({one.period for one in found}) > 1:
        # The year and the month come from two rows of the header.
        whole = read_period(text[found[0].start : found[-1].end])
        if not whole:
            return None
        found = [found[0]._replace(period=whole, text=text[found[0].start : found[-1].end], end=found[-1].end)]
    # What passed for a unit in "Apr (actual)" may be all that tells it from its neighbour.
    is_alike = sum(one.startswith(column.name) for one in header) > 1 and not column.is_captioned
    rest = f"{text[: found[0].start]} {text[found[-1].end :]} {column.unit if is_alike else ''}"
    rest = " ".join(re.sub(r"\(\s*\)|\[\s*\]", "", rest).split()).strip(" _-/:.")
    is_bracketed = rest.count("(") + rest.count(")") == 1 or re.fullmatch(r"\([^()]*\)", rest)
    return found[0].period, found[0].text, (rest.strip("() ") if is_bracketed else rest) or UNNAMED


def _totalled(column: Column, dated: tuple[Period, str, str] | None, runs: dict[str, list[Column]]) -> str:
    """Returns the measure whose periods a column claims to total."""
    if dated and dated[2] in runs:
        return dated[2]
    text = dated[2] if dated else normalise(column.name)
    for name in sorted(runs, key=lambda name: (name == UNNAMED, -len(name))):
        rest = text.replace(name, "").strip(" ()_-/")
        if name in text or name == UNNAMED:
            return name if is_total(rest) or (not rest and name in text) or _sums(column, runs[name]) else ""
    return ""


def _sums(column: Column, parts: Sequence[Column]) -> bool:
    rows = [row for row, total in enumerate(column.numbers[:_ROWS_COMPARED]) if total]
    sums = ([value for one in parts if (value := one.numbers[row])] for row in rows)
    return 2 * sum(len(own) > 1 and sum(own) == column.numbers[row] for row, own in zip(rows, sums, strict=True)) > len(
        rows
    )


def _named(fields: list[Field], header: Sequence[str]) -> Iterator[Field]:
    """Gives each field a name of its own."""
    counts, used = Counter(one.name for one in fields), set[str]()
    for one in fields:
        name = " ".join((header[one.column.index] if counts[one.name] > 1 and not one.periods else one.name).split())
        if not name or name in used:
            name = f"{name or 'column'} {one.column.index + 1}"
        used.add(name)
        columns = one.columns if one.periods else (replace(one.column, name=name),)
        yield replace(one, name=name, columns=columns)
