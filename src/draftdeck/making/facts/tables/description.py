"""What a table's columns and rows mean, and the words in which a plan says so."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.text import MONTH, MONTHS, normalise
from draftdeck.text.calendar_words import month_number

UNNAMED = "value"
"""The name of a measure whose headers name only its periods or its parts."""
REFERENCES = ("budget", "forecast", "last year")
PARTS = {"part of an amount": "amount", "part of a level": "level"}
LABELS = ("label", "apart", "scenario", "key")
MEASURES = ("amount", "level", "balance", "rate", "score", "mixed", "unknown", "repeated", *PARTS, *REFERENCES)
SCENARIOS = ("actual", *REFERENCES, "other")
ROW_KINDS = ("amount", "level", "rate")
ROW_ROLES = ("total", "part", "ignore", *SCENARIOS, *ROW_KINDS)

_JOINTS = {"key": "to", "repeated": "for each", **dict.fromkeys(REFERENCES, "for")}
_KINDS = ("period", *LABELS, *MEASURES, "ignore")
_UNIT = re.compile(r", ?(?:(no unit)|in (.{1,24}))$")
_KEYS = ("name", "columns", "rows", "year starts", "last period")


@dataclass(frozen=True)
class Role:
    kind: str
    of: str = ""
    """The measure that a budget is for, the column that a key leads to, or that whose figure is repeated."""
    has_no_unit: bool = False
    """The caption's unit does not hold for it."""
    unit: str = ""
    """Its unit, if the file states none."""

    def __str__(self) -> str:
        words = f"{self.kind} {_JOINTS[self.kind]} {self.of}" if self.of else self.kind
        return f"{words}, in {self.unit}" if self.unit else f"{words}, no unit" if self.has_no_unit else words


@dataclass(frozen=True)
class Description:
    name: str = ""
    """Of the sheet or table, which tells apart two that have the same columns."""
    columns: Mapping[str, Role] = field(default_factory=dict)
    rows: Mapping[str, str] = field(default_factory=dict)
    """A label, to the role of the rows that bear it."""
    year_start: int = 0
    """The first month of the fiscal year; 0 if it is not known."""
    last_period: str = ""
    """`whole` or `part`, where the user knows better than the dates show."""


def written(descriptions: Mapping[str, Description]) -> dict[str, dict[str, Any]]:
    """Returns descriptions as a plan's front matter holds them."""

    def fields(one: Description) -> dict[str, Any]:
        columns = {name: str(role) for name, role in one.columns.items()}
        month = MONTHS[one.year_start - 1] if one.year_start else ""
        values = (one.name, columns, dict(one.rows), month, one.last_period)
        return {key: value for key, value in zip(_KEYS, values, strict=True) if value}

    return {name: fields(one) for name, one in descriptions.items()}


def read_descriptions(tables: object, file: str) -> dict[str, Description]:
    """Reads what `written` gave, as the user left it. Raises `DraftDeckError` with the table and the cause."""
    entries = _entries(tables, "tables", file)
    return {
        name.strip().upper(): _description(fields, Notice("{file}, table {table}", file=file, table=name))
        for name, fields in entries.items()
    }


def read_role(text: str) -> Role | None:
    words = " ".join(text.split())
    ending = _UNIT.search(normalise(words))
    units = (bool(ending[1]), ending[2] or "") if ending else (False, "")
    words = words[: ending.start()] if ending else words
    plain = normalise(words).lower()
    for kind, joint in _JOINTS.items():
        if plain.startswith(opening := f"{kind} {joint} "):
            return Role(kind, words[len(opening) :], *units)
    return Role(plain, "", *units) if plain in _KINDS and plain not in ("key", "repeated") else None


def _description(given: object, where: str) -> Description:
    fields = _entries(given, _KEYS[1], where)
    for key in fields:
        _check(key, _KEYS, where)
    columns = {}
    for name, text in _entries(fields.get("columns"), "columns", where).items():
        if not (role := read_role(str(text))):
            spellings = tuple(str(Role(kind, "…" if kind in _JOINTS else "")) for kind in _KINDS)
            raise _refusal(f"{name}: {text}", spellings, where)
        columns[name] = role
    rows = {
        label: _check(normalise(str(role)).strip().lower(), ROW_ROLES, where)
        for label, role in _entries(fields.get("rows"), "rows", where).items()
    }
    last = _check(str(fields["last period"]).lower(), ("whole", "part"), where) if fields.get("last period") else ""
    return Description(str(fields.get("name", "")), columns, rows, _month(fields.get("year starts"), where), last)


def _month(given: object, where: str) -> int:
    text = normalise(str(given or "")).strip().removesuffix("月")
    if not text or re.fullmatch(r"0?[1-9]|1[0-2]", text):
        return int(text or 0)
    if MONTH.fullmatch(text.title()):
        return month_number(text.lower())
    raise _refusal(f"year starts: {given}", tuple(MONTHS), where)


def _entries(given: object, key: str, where: str) -> dict[str, Any]:
    if given and not isinstance(given, Mapping):
        raise DraftDeckError(Notice('{file}: "{key}" needs indented lines of `name: value`.', file=where, key=key))
    return {str(name): value for name, value in given.items()} if isinstance(given, Mapping) else {}


def _check(word: str, choices: tuple[str, ...], where: str) -> str:
    if word not in choices:
        raise _refusal(word, choices, where)
    return word


def _refusal(text: str, choices: tuple[str, ...], where: str) -> DraftDeckError:
    return DraftDeckError(
        Notice(
            '{file}: "{text}" is not understood. Choose from {choices}.',
            file=where,
            text=text,
            choices=", ".join(choices),
        )
    )
