"""The description that code can give by itself, and the part of it that no other description may contradict."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from draftdeck.making.facts.tables.columns import Column, size_of
from draftdeck.making.facts.tables.description import Role
from draftdeck.making.facts.tables.layout import Field, Layout, usual_grain
from draftdeck.making.facts.tables.nesting import slack
from draftdeck.making.facts.tables.relations import (
    Quotient,
    Running,
    is_the_sum_of_its_lines,
    parents_of,
    quotients,
    running_columns,
)
from draftdeck.making.facts.tables.structure import Structure
from draftdeck.text import is_total

_REFERENCE = re.compile(
    r"(budget|\bplan|target|quota|予算|計画|目標)|(forecast|見込)|((?:last|prior|previous) year|前[年期])", re.I
)
NOT_ADDED = re.compile(
    r"price|\brate\b|\bratio|\bper\b|average|\bavg|\bmean|score|\brating|\bage\b|%|％|単価|率|平均|年齢|評価|点数|スコア|満足度",
    re.I,
)
UNIT_HEADER = re.compile(r"currency|units?|uom|metric|measure|通貨|単位|指標", re.I)
_MOST_SCENARIOS = 6
_ALIKE = 2


@dataclass
class Shown:
    """What the figures show about each measure, by its name."""

    binding: dict[str, Role] = field(default_factory=dict)
    """Summing it in any other way would contradict them."""
    adding: set[str] = field(default_factory=set)
    """It surely adds up."""
    running: dict[str, Running] = field(default_factory=dict)
    quotients: dict[str, Quotient] = field(default_factory=dict)
    parents: dict[str, list[str]] = field(default_factory=dict)
    """The labels on each of whose lines it may be repeated."""


def reference_in(name: str) -> tuple[str, str]:
    """Returns `budget`, `forecast` or `last year` if a name says so, and the rest of the name."""
    if not (match := _REFERENCE.search(name)):
        return "", name
    return ("budget", "forecast", "last year")[(match.lastindex or 1) - 1], _REFERENCE.sub("", name).strip(" _-()（）")


def roles_by_form(layout: Layout, keys: Mapping[str, str]) -> tuple[dict[str, Role], dict[str, str]]:
    """Returns a role for each column, and for the rows of each scenario."""
    roles, rows = {}, dict[str, str]()
    timeline = _timeline_columns(list(layout.fields.values()))
    for name, one in layout.fields.items():
        column = one.column
        if name in keys:
            roles[name] = Role("key", keys[name])
        elif column.role == "measure":
            roles[name] = Role("unknown")
        elif column in timeline:
            roles[name] = Role("period")
        elif UNIT_HEADER.fullmatch(name) and len(column.distinct) > 1:
            roles[name] = Role("apart")
        elif not rows and (rows := _scenarios(column, layout)):
            roles[name] = Role("scenario")
        else:
            roles[name] = Role("label")
    return roles, rows


def _timeline_columns(fields: list[Field]) -> list[Column]:
    """The first column of dates; or that of the years too, where months or the headers state none."""
    dates = [one.column for one in fields if one.column.role == "period"]
    years = [one for one in dates if usual_grain(one) == "year"][:1]
    finer = [one for one in dates if usual_grain(one) != "year"]
    lacking = [one for one in finer if not any(period and period.year for period in one.periods)]
    if across := [period for one in fields for period, _ in one.periods]:
        return lacking[:1] if across[0].grain == "year" else [] if any(one.year for one in across) else years
    if dated := [one for one in finer if one not in lacking]:
        return [next((one for one in dated if usual_grain(one) == "day"), dated[0])]
    return [*years, *sorted(lacking, key=lambda one: usual_grain(one) != "month")[:1]]


def _scenarios(column: Column, layout: Layout) -> dict[str, str]:
    values = [cell for cell in column.distinct if cell and not is_total(cell)] if len(column.distinct) < 20 else []
    if column.role != "label" or not 1 < len(values) <= _MOST_SCENARIOS:
        return {}
    named = {value: kind for value in values for kind, rest in [reference_in(value)] if kind and len(rest) <= 2}
    figures = next((one.column.numbers for one in layout.fields.values() if one.column.role == "measure"), ())
    if not named or len(named) == len(values) or not figures:
        return {}
    sums = Counter[str]()
    for cell, figure in zip(column.cells, figures, strict=True):
        sums[cell] += round(figure or 0)
    roles = {value: "other" if reference_in(value)[1] in ("比", "差") else kind for value, kind in named.items()}
    others = [value for value in values if value not in named]
    actual = min(others, key=lambda value: min(abs(sums[value] - sums[one]) for one in named))
    # Beside the actual figures there may be a variance or a rate. Further shops would make it a list of shops.
    gaps = {abs(sums[actual] - sums[one]) for one in named}
    for value in (one for one in others if one != actual):
        if not NOT_ADDED.search(value) and not any(abs(abs(sums[value]) - gap) <= len(figures) for gap in gaps):
            return {}
    return {value: roles.get(value, "actual" if value == actual else "other") for value in values}


def shown_by(structure: Structure) -> Shown:
    shown, rows, pause = Shown(), structure.rows, structure.pause
    plain = [one.column for one in structure.measures if not one.periods and not one.column.has_mixed_units]
    shown.adding = {one.name for one in structure.measures if _is_proved(one, structure)}

    def is_a_rate(column: Column) -> bool:
        return bool(NOT_ADDED.search(f"{column.name} {column.unit}")) and column.name not in shown.adding

    for column, running in running_columns(plain, structure.labels, rows, pause).items():
        shown.running[column.name] = running
        shown.binding[column.name] = Role(_running_kind(running, structure))
        shown.adding |= {one.name for one in running.flows}
    for column, quotient in quotients(plain, rows, is_a_rate, pause).items():
        if column.name not in shown.adding or quotient.factor > 1:
            shown.quotients[column.name] = quotient
            shown.binding[column.name] = Role("rate")
        # Stock times its cost is no flow, so only events surely add up over time.
        if quotient.factor == 1 and quotient.below.step == 1 and structure.is_log and not is_a_rate(quotient.above):
            shown.adding |= {quotient.above.name, quotient.below.name}
    shown.binding |= {one.name: Role("rate") for one in structure.measures if one.column.unit in ("%", "％")}
    for column in plain:
        pause()
        if column.name not in shown.binding and column.name not in shown.adding:
            parents = parents_of(column, structure.labels, structure.dates, rows)
            shown.parents[column.name] = [one.name for one in parents]
            for parent in [one for one in parents if is_the_sum_of_its_lines(column, one, plain, rows)][:1]:
                shown.binding[column.name] = Role("repeated", parent.name)
    shown.adding -= shown.binding.keys()
    return shown


def measure_roles(structure: Structure, shown: Shown) -> dict[str, Role]:
    roles = {}
    for one in structure.measures:
        is_a_rate = NOT_ADDED.search(one.name) and not any(structure.reconciled(own).roots for own in one.columns)
        kind = "amount" if one.name in shown.adding else "rate" if is_a_rate else "unknown"
        roles[one.name] = shown.binding.get(one.name, Role(kind))
    sizes = {one.name: mean_size(one, structure) for one in structure.measures}
    for one in structure.measures:
        scenario, rest = reference_in(one.name)
        targets = [
            other.name
            for other in structure.measures
            if not reference_in(other.name)[0]
            and rest.casefold() in other.name.casefold()
            and other.column.whole_unit == one.column.whole_unit
            and sizes[one.name] / _ALIKE <= sizes[other.name] <= sizes[one.name] * _ALIKE
        ]
        if scenario and one.name not in shown.binding and (len(targets) == 1 or len(structure.measures) == 1):
            roles[one.name] = Role(scenario, "".join(targets))
    captioned = [one.name for one in structure.measures if one.column.is_captioned and not roles[one.name].of]
    # Of several columns, some may count things while the caption speaks of money.
    if sum(roles[name].kind != "rate" for name in captioned) > 1:
        return {name: Role(role.kind, role.of, name in captioned) for name, role in roles.items()}
    return {
        name: Role(role.kind, role.of, name in captioned and role.kind == "rate" and len(captioned) > 1)
        for name, role in roles.items()
    }


def across_verdicts(one: Field, rows: list[int]) -> Iterator[tuple[int, bool]]:
    """Yields rows, each with whether its periods add up to a total of its own."""
    for row in rows if any(total.numbers[row] for total in one.totals for row in rows) else ():
        # The file totals other rows but not this one, as it would not a closing balance.
        if all(total.numbers[row] is None for total in one.totals) and all(own.numbers[row] for own in one.columns):
            yield row, False
    edges = sorted([-1, *(total.index for total in one.totals), 10**6])
    for total in one.totals:
        at = edges.index(total.index)
        beside = [
            [own for own in one.columns if edges[at + side] < own.index < edges[at + side + 1]] for side in (-1, 0)
        ]
        before = [own for own in one.columns if own.index < total.index]
        runs = [run for run in (one.columns, *beside, before, before[-6:], before[-12:]) if len(run) > 1]
        for row in rows:
            if (stated := total.numbers[row]) and runs:
                sums = [sum(own.numbers[row] or 0 for own in run) for run in runs]
                room = slack(float(stated), len(one.columns), total.step)
                if sum(bool(own.numbers[row]) for own in one.columns) > 1:
                    yield row, any(size_of(ours - stated) <= room for ours in sums)


def _is_proved(one: Field, structure: Structure) -> bool:
    """Whether the file's own totals add up all its rows, and all its periods."""
    for column in one.columns:
        found = structure.reconciled(column)
        roots = {found.roots.get(row) for row in structure.rows if column.numbers[row]}
        if found.missed or None in roots or len(roots) > 1:
            return False
    if one.periods:
        verdicts = [fits for _, fits in across_verdicts(one, structure.rows)]
        return bool(verdicts) and all(verdicts)
    return bool(structure.reconciled(one.column).roots)


def _running_kind(running: Running, structure: Structure) -> str:
    """A figure for each period is a level. One that follows each event is a balance, whose last figure counts."""
    if not structure.dates:
        return "rate"
    chain = [one.cells for one in (running.account, *structure.dates) if one]
    is_once_a_period = len(set(zip(*chain, strict=True))) >= len(structure.rows)
    return "level" if is_once_a_period and not structure.is_log else "balance"


def mean_size(one: Field, structure: Structure) -> float:
    rows = structure.rows[:: len(structure.rows) // 500 + 1]
    figures = [size_of(value) for column in one.columns for row in rows if (value := column.numbers[row])]
    return sum(figures) / (len(figures) or 1)
