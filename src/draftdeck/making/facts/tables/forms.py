"""How a model is to write a query: its schema, whose names are enums, and the words that explain it."""

from collections.abc import Iterable, Iterator
from typing import Any

from draftdeck.making.facts.tables.collection import Tables
from draftdeck.making.facts.tables.query import COMPARISONS, MOST_FILTERS, WAYS
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.llm.questions import choice, listing, prompt, record, text_list

_MOST_TABLES, _MOST_NAMES, _MOST_VALUES = 12, 30, 8
# The first choice stands in for one that a model makes up, which must fail and not mean another column.
_NONE = "?"
_TOPS = ("3", "5", "10")


def query_schema(tables: Tables) -> dict[str, Any]:
    """Only the table and the measure are required, since each token that is written costs time."""
    subjects = _subjects(tables)
    measures = _once(name for one in subjects for name in _measures(one))
    schema = record(
        table=choice([one.table.id for one in subjects] or [""]),
        measure=choice([_NONE, *measures]),
        groups=listing(choice([_NONE, *_once(name for one in subjects for name in _groups(one))]), 0, 2),
        filters=text_list(0, MOST_FILTERS),
        period=str,
        against=listing(choice(COMPARISONS), 0, 2),
        per=choice(["", *measures]),
        rate_of=str,
        focus=text_list(0, 2),
        top=choice(["", *_TOPS]),
        way=choice(WAYS),
    )
    return schema | {"required": ["table", "measure"]}


def query_prompt(tables: Tables) -> str:
    return prompt(__package__, "query", tables="\n".join(map(_listed, _subjects(tables))))


def _subjects(tables: Tables) -> list[Subject]:
    own = sorted(tables.records, key=lambda one: -len(one.source.rows))[:_MOST_TABLES]
    return [Subject(tables, one) for one in tables if one in own]


def _measures(subject: Subject) -> list[str]:
    return [*(one.name for one in subject.tidy.measures[:_MOST_NAMES]), *(["count"] if subject.is_counted else [])]


def _groups(subject: Subject) -> list[str]:
    timeline = subject.tidy.timeline
    return [*subject.categories[:_MOST_NAMES], *(timeline.grains if timeline else ())]


def _listed(subject: Subject) -> str:
    def measures() -> Iterator[str]:
        for one in subject.tidy.measures[:_MOST_NAMES]:
            remarks = [one.kind, *(f"has {name}" for name in subject.scenarios_of(one))]
            yield f"{one.name} ({', '.join(remarks)})"

    def groups() -> Iterator[str]:
        for name in subject.categories[:_MOST_NAMES]:
            values = subject.tidy.values_of(name)
            yield f"{name} ({', '.join(values[:_MOST_VALUES])}{', …' if len(values) > _MOST_VALUES else ''})"

    line = f"{subject.table.id} {subject.table.name}. Measures: {'; '.join(measures()) or 'count'}."
    line += f" Groups: {'; '.join(groups())}." if subject.categories else ""
    if subject.main and (reach := subject.tidy.reach(subject.main)):
        label = reach.timeline.label
        line += f" Periods: {label(reach.all)}; the latest whole one is {label(reach.latest())}."
    return f"  {line}"


def _once(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
