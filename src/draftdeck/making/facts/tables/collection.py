"""All the sources' tables: which description and master sheet each has, and which one a query means."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from draftdeck.making.facts.tables.answers import Answer
from draftdeck.making.facts.tables.description import UNNAMED, Description
from draftdeck.making.facts.tables.keys import keys_of, masters_among
from draftdeck.making.facts.tables.query import Query, QueryError
from draftdeck.making.facts.tables.reading import Reading
from draftdeck.making.facts.tables.references import Reference, paired
from draftdeck.making.facts.tables.results import Result
from draftdeck.making.facts.tables.selection import Filter, label_named
from draftdeck.making.facts.tables.sheet import Sheet
from draftdeck.making.facts.tables.table import Table
from draftdeck.making.facts.tables.timeline import stated_year_start
from draftdeck.messages import Notice
from draftdeck.text import folded

_LEAST_SHARED = 0.6
_MOST_MASTERS = 30


class Tables:
    """`sheets` has a long table under the id of each of its pieces. Nothing is worked out before its first use."""

    def __init__(
        self, sheets: Mapping[str, Sheet], given: Mapping[str, Description] | None = None, *, presumes: bool = False
    ) -> None:
        self.sheets, self.given, self.presumes = sheets, dict(given or {}), presumes
        self.renamed: dict[str, str] = {}
        """The ids that stored descriptions had, to those that their tables have now."""

    def __iter__(self) -> Iterator[Table]:
        return iter(self._linked[0].values())

    def get(self, name: str) -> Table | None:
        sheet = self.sheets.get(name.upper().rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return self._linked[0][sheet.id] if sheet else None

    @property
    def records(self) -> list[Table]:
        """Those that a deck would want summed."""
        return (
            [one for one in self if one.sheet.is_records] if any(one.is_records for one in self.sheets.values()) else []
        )

    @property
    def references(self) -> list[Reference]:
        return self._linked[1]

    def warnings_of(self, table: Table) -> list[str]:
        return [*table.warnings, *self._linked[2].get(table.id, ())]

    def described(self, descriptions: Mapping[str, Description]) -> "Tables":
        """Returns these tables with further descriptions, each on the table that has its columns."""
        given, renamed = dict(self.given), dict[str, str]()
        for name, description in descriptions.items():
            free = [one for one in dict.fromkeys(self.sheets.values()) if one.id not in renamed.values()]
            if sheet := _described_one(name, description, free):
                renamed[name], known = sheet.id, given.get(sheet.id, Description())
                names = {folded(own): own for own in sheet.layout.fields}
                columns = {names.get(folded(own), own): role for own, role in description.columns.items()}
                given[sheet.id] = Description(
                    description.name,
                    {**known.columns, **columns},
                    {**known.rows, **description.rows},
                    description.year_start or known.year_start,
                    description.last_period or known.last_period,
                )
        tables = Tables(self.sheets, given, presumes=self.presumes)
        tables.renamed = renamed
        return tables

    def presuming(self) -> "Tables":
        return Tables(self.sheets, self.given, presumes=True)

    def run(self, query: Query) -> Result:
        """Raises `QueryError` if the query has no answer."""
        table, reading = self._read(query)
        return Answer(reading, self.references).result(table.source.place)

    def relative(self, query: Query) -> Query:
        """Returns a query that names its periods by their distance from the latest whole one."""
        with suppress(QueryError):
            _, reading = self._read(query)
            if reading.reach and reading.span and (reading.times or reading.reach.is_absolute(query.period)):
                filters = tuple(text for text in query.filters if Filter.read(text) not in reading.times)
                return replace(query, filters=filters, period=reading.reach.key(reading.span))
        return query

    def needed(self, query: Query) -> dict[str, Description]:
        """Returns as much of the descriptions as a query depends on. Raises `QueryError`."""
        table, reading = self._read(query)
        measures = {one.measure for view in reading.views for one in (view, view.per) if one}
        measures |= {
            one.measure for one in self.references if one.target in measures and one.measure.scenario in query.against
        }
        labels = {name for name, _ in reading.groups} | {
            label_named(table.tidy, one.column) for one in (*reading.filters, *reading.focus)
        }
        found = {}
        for one in self:
            if own := [measure for measure in one.tidy.measures if measure in measures] or one is table:
                used = labels | {measure.column for measure in measures if own is not True and measure in own}
                has_parts = UNNAMED in {measure.name for measure in measures}
                columns = {
                    name: role
                    for name, role in one.description.columns.items()
                    if name in used
                    or role.kind in ("period", "apart", "scenario")
                    or (has_parts and role.kind.startswith("part"))
                }
                found[one.id] = replace(one.description, columns=columns)
        return found

    def _read(self, query: Query) -> tuple[Table, Reading]:
        """Next month a table may have another id, but it is then the only one with the query's columns."""
        named = self.get(query.table)
        try:
            if not named:
                raise QueryError(Notice('"{table}" is not a table of records', table=query.table))
            return named, Reading(query, named.tidy)
        except QueryError as error:
            found = []
            is_about_columns = not named or getattr(error.args[0], "template", "").startswith("the table has no column")
            for table in self if is_about_columns and (query.measure or query.groups) else ():
                with suppress(QueryError):
                    found.append((table, Reading(replace(query, table=table.id), table.tidy)))
            if len(found) != 1:
                raise
            return found[0]

    @cached_property
    def _linked(self) -> tuple[dict[str, Table], list[Reference], dict[str, list[str]]]:
        sheets = list(dict.fromkeys(self.sheets.values()))
        masters = masters_among([one.layout for one in sheets])[:_MOST_MASTERS] if len(sheets) > 1 else []
        starts = {one.year_start for one in self.given.values()} - {0} or set(map(_year_start, sheets)) - {0}
        tables = {}
        for sheet in sheets:
            given = self.given.get(sheet.id, Description())
            start = _year_start(sheet) or (min(starts) if len(starts) == 1 else 0)
            tables[sheet.id] = table = Table(sheet, given, keys_of(sheet.layout, masters, given.columns), start)
            for measure in table.tidy.measures if self.presumes else ():
                measure.kind = "amount" if measure.kind == "unknown" else measure.kind
        references, alone = paired([one.tidy for one in tables.values()])
        warnings: dict[str, list[str]] = {
            table.id: [
                Notice(
                    '"{column}" does not match "{other}" in unit, size or periods, so the two are not compared.',
                    column=measure.title,
                    other=measure.of,
                )
                for tidy, measure in alone
                if tidy is table.tidy and measure.of
            ]
            for table in tables.values()
        }
        return tables, references, warnings


def _year_start(sheet: Sheet) -> int:
    fields = list(sheet.layout.fields.values())
    typed = [period for one in fields for period in one.periods]
    dates = [one.column for one in fields if one.column.role == "period"]
    for column in dates:
        typed += [
            (period, cell)
            for cell, period in dict(zip(column.cells[:500], column.periods, strict=False)).items()
            if period
        ]
    return stated_year_start(typed, " ".join(one.name for one in dates), sheet.around) if typed else 0


def _described_one(name: str, description: Description, sheets: Sequence[Sheet]) -> Sheet | None:
    wanted = set(map(folded, description.columns))

    def fit(sheet: Sheet) -> tuple[float, bool, bool]:
        shared = len(wanted & set(map(folded, sheet.layout.fields))) / len(wanted) if wanted else sheet.id == name
        return shared, folded(sheet.name) == folded(description.name), sheet.id == name

    best = max(sheets, key=fit, default=None)
    return best if best and fit(best)[0] >= _LEAST_SHARED else None
