"""Tables typed as CSV, described as a plan would, and their results as plain numbers."""

import yaml

from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import Query, read_descriptions
from draftdeck.making.sources import read_document


def csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def described(text):
    return read_descriptions(yaml.load(text, yaml.BaseLoader), "plan.md")


def index_of(*texts, **tables):
    """Each text is a file of its own. `T1="Sales: amount"` describes a table's columns."""
    index = Index([read_document(text.encode(), f"table{number}.csv") for number, text in enumerate(texts, 1)])
    for name, columns in tables.items():
        index.describe(described(f"{name}: {{columns: {{{columns}}}}}"))
    return index


def grid(result):
    """By the label of the row, and then by that of the column."""
    return {
        row.label: {
            column.label: round(float(cell.value), 2)
            for column in result.columns
            if (cell := result.cells.get((row.key, column.key)))
        }
        for row in result.rows
    }


def ask(index, table="T1", **fields):
    return grid(index.run(Query.of({"table": table, **fields}), "Q1").result)


def first_column(index, table="T1", **fields):
    return {label: next(iter(cells.values()), None) for label, cells in ask(index, table, **fields).items()}
