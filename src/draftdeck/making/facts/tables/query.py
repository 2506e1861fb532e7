"""A question about a table. It is a flat form and not SQL, in which `SELECT 7777` would be a result."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

WAYS = ("sum", "count", "mean", "min", "max")
COMPARISONS = ("budget", "forecast", "last year", "previous", "total")
MOST_FILTERS = 4


class QueryError(ValueError):
    """Why a query has no answer."""


@dataclass(frozen=True)
class Query:
    table: str
    filters: tuple[str, ...] = ()
    """Each is `column = value`, or has `!=`, `<`, `<=`, `>` or `>=`."""
    groups: tuple[str, ...] = ()
    """Up to two of: a column, `period`, or a grain such as `quarter`."""
    measure: str = ""
    """A column, or `column * column`; empty to count the rows."""
    way: str = "sum"
    period: str = ""
    """Such as `latest`, `year to date`, `last 6` or `2026-10`."""
    against: tuple[str, ...] = ()
    """What to compare with. Against `total`, each line gets its share."""
    per: str = ""
    """A measure to divide by."""
    rate_of: str = ""
    """A filter. The result is the share of the measure that meets it."""
    focus: tuple[str, ...] = ()
    """Filters whose rows are shown beside the rest."""
    top: int = 0
    order: str = ""
    """`gap` puts the largest gaps of the first comparison first, and not the largest figures."""
    also: tuple[str, ...] = ()
    """Further measures."""

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Query":
        """Reads a model's answer, or what `fields` gave. A field that it does not know is passed over."""
        values: dict[str, Any] = {"table": ""}
        for one in fields(cls):
            value = given.get(one.name)
            if not value or value == "none":
                continue
            if one.name == "top":
                values["top"] = int(value) if str(value).isdecimal() and len(str(value)) < 5 else 0
            elif isinstance(one.default, tuple):
                items = value if isinstance(value, list | tuple) else [value]
                values[one.name] = tuple(filter(None, (str(item).strip() for item in items)))
            else:
                values[one.name] = str(value).strip()
        return cls(**values | {"table": values["table"].upper()})

    def fields(self) -> dict[str, Any]:
        """Returns what is set, as JSON and YAML hold it."""
        values = {one.name: getattr(self, one.name) for one in fields(self) if getattr(self, one.name) != one.default}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}
