"""Tables are described, tidied and reconciled with their own totals, and only then summed and searched."""

from draftdeck.making.facts.tables.collection import Tables
from draftdeck.making.facts.tables.description import Description, Role, read_descriptions, written
from draftdeck.making.facts.tables.forms import query_prompt, query_schema
from draftdeck.making.facts.tables.query import Query, QueryError
from draftdeck.making.facts.tables.results import Cell, Finding, Line, Result, spoken
from draftdeck.making.facts.tables.table import Table

__all__ = [
    "Cell",
    "Description",
    "Finding",
    "Line",
    "Query",
    "QueryError",
    "Result",
    "Role",
    "Table",
    "Tables",
    "query_prompt",
    "query_schema",
    "read_descriptions",
    "spoken",
    "written",
]
