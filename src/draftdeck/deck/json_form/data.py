"""Tables and charts from the shapes that models give them: rows, records, or categories with series."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import get_args

from draftdeck import limits
from draftdeck.deck.annotations import ANNOTATION_NAMES
from draftdeck.deck.json_form.fields import Fields, text_of
from draftdeck.deck.json_form.syntax import Json, listed
from draftdeck.deck.model import Alignment, Annotation, AnnotationKind, Table
from draftdeck.deck.repairs import squared_table
from draftdeck.deck.report import ReadingReport
from draftdeck.messages import Notice

_ALIGNMENTS: dict[str, Alignment] = {name: name for name in get_args(Alignment)}


def read_data(fields: Fields, report: ReadingReport, place: str) -> Table | None:
    """The table in these fields, if there is one."""
    inner = fields.unread.get("data") or fields.unread.get("table")
    if isinstance(inner, dict) and any(isinstance(value, list) for value in inner.values()):
        fields.take("data", "table")
        nested = Fields(inner).unread
        fields.unread |= nested if {"rows", "labels", "categories"} & nested.keys() else {"series": inner}
    header = [text_of(cell) for cell in listed(fields.take("header", "headers", "columns"))]
    align = [_ALIGNMENTS.get(text_of(name)) for name in listed(fields.take("align"))]
    categories = listed(fields.take("categories", "labels", "x"))
    if categories or "series" in fields.unread:
        series = _series(fields.take("series", "datasets", "values", "data", "y"), report, place)
        columns = ([[fields.text("x_label", "x_axis"), *categories]] if categories else []) + series
        limits.check_count(
            len(columns) * max(map(len, columns), default=0), limits.MAX_CELLS, Notice("cells"), report.name
        )
        rows = [[text_of(cell) for cell in row] for row in zip_longest(*columns)]
    else:
        rows = _rows(fields.take("rows", "data", "table", "values"), header, report)
    if not header and not rows:
        return None
    return squared_table(header or rows.pop(0), rows, align, report, place)


def read_annotations(fields: Fields) -> Iterator[tuple[AnnotationKind, str] | Annotation]:
    """Those in the list `annotations`, and those under keys of their own, such as `"target": "95%: Goal"`."""
    named = [(name, value) for name in ANNOTATION_NAMES for value in listed(fields.take(name))]
    for name, value in [*(("", value) for value in listed(fields.take("annotations"))), *named]:
        own = Fields(value if isinstance(value, dict) else {})
        kind = ANNOTATION_NAMES.get(own.text("kind", "type").lower() or name, "event")
        if isinstance(value, dict):
            at, to = own.text("at", "value", "category", "from", "start"), own.text("to", "end")
            yield Annotation(kind=kind, at=at, to=to, label=own.text("label", "text", "name"))
        else:
            yield kind, text_of(value)


def _series(value: Json, report: ReadingReport, place: str) -> list[list[Json]]:
    """Each series as its name and then its figures."""
    if isinstance(value, dict) and not {"values", "data"} & value.keys():
        return [[name, *listed(figures)] for name, figures in value.items()]
    entries = listed(value)
    if not any(isinstance(entry, dict | list) for entry in entries):
        return [["", *entries]] if entries else []
    series: list[list[Json]] = []
    for entry in entries:
        fields = Fields(entry if isinstance(entry, dict) else {"values": entry})
        name, unit = fields.text("name", "label", "title"), fields.text("unit")
        series.append([f"{name} ({unit})" if unit else name, *listed(fields.take("values", "data", "y"))])
        if unused := fields.rest():
            report.warn(
                place, Notice("a chart's series does not use {keys}.", keys=", ".join(map(fields.spelled, unused))[:80])
            )
    return series


def _rows(value: Json, header: list[str], report: ReadingReport) -> list[list[str]]:
    """The rows, after a header row if `header` is empty."""
    if isinstance(value, dict):
        return [*([] if header else [["", ""]]), *([text_of(key), text_of(cell)] for key, cell in value.items())]
    rows = listed(value)
    records = [row for row in rows if isinstance(row, dict)]
    if not records or len(records) < len(rows):
        return [[text_of(cell) for cell in listed(row)] for row in rows]
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check_count(len(keys) * len(records), limits.MAX_CELLS, Notice("cells"), report.name)
    if set(keys) == set(header):
        keys = header
    cells = [[text_of(record.get(key)) for key in keys] for record in records]
    return cells if header else [[text_of(key) for key in keys], *cells]
