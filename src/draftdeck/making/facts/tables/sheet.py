"""What is known of a table whatever its description. It is costly to work out, so descriptions share it."""

from collections.abc import Callable
from functools import cached_property

from draftdeck.making.facts.tables.description import Role
from draftdeck.making.facts.tables.guess import Shown, shown_by
from draftdeck.making.facts.tables.layout import Layout
from draftdeck.making.facts.tables.structure import Structure, form_of
from draftdeck.making.sources import SourceTable

MOST_ROWS_READ = 60
_LEAST_RECORDS, _FEW_PERIODS = 12, 4
_SHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")


class Sheet:
    def __init__(self, name: str, source: SourceTable, title: str, pause: Callable[[], None]) -> None:
        self.id, self.source, self.pause = name, source, pause
        self.name = next(filter(None, [*source.place.headings[-1:], source.caption, source.place.file]), "")
        self.around = (
            " ".join([source.caption, *source.place.headings[-1:]]) if source.caption else f"{self.name} {title}"
        )
        self._structures: dict[object, tuple[Structure, Shown]] = {}

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.source, self.pause)

    @cached_property
    def is_records(self) -> bool:
        """Whether a reader would want it summed: it is long, repeats its categories, or is a sheet of periods."""
        rows, is_a_sheet = len(self.source.rows), self.source.place.file.lower().endswith(_SHEETS)
        if rows > MOST_ROWS_READ or (rows < _LEAST_RECORDS and not is_a_sheet):
            return rows > MOST_ROWS_READ
        fields = self.layout.fields.values()
        keys = [one.column for one in fields if one.column.role != "measure"]
        repeats = rows >= _LEAST_RECORDS and any(1 < len(one.distinct) <= rows / 2 for one in keys)
        has_periods = any(len(one.periods or set(one.column.periods)) > _FEW_PERIODS for one in fields)
        return len(keys) < len(fields) and (repeats or (is_a_sheet and (has_periods or rows >= _LEAST_RECORDS)))

    def structure(self, roles: dict[str, Role], rows: dict[str, str]) -> tuple[Structure, Shown]:
        forms = [
            role.kind if role.kind in ("apart", "scenario", "ignore") else form_of(role) for role in roles.values()
        ]
        key = (*forms, *sorted(pair for pair in rows.items() if pair[1] in ("total", "part", "ignore")))
        if key not in self._structures:
            structure = Structure(self.layout, roles, rows)
            self._structures[key] = structure, shown_by(structure)
        return self._structures[key]
