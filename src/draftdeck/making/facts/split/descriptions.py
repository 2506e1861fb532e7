"""What the whole tables tell one value's deck: what their columns mean and, if it is asked for, how the others did."""

from collections.abc import Mapping
from dataclasses import replace

from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import Description, Table, spoken
from draftdeck.making.facts.tables.selection import label_named
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.sources import Document, Place, SourceTable
from draftdeck.messages import Notice
from draftdeck.text import folded

_MOST_COMPARED = 2


def own_descriptions(whole: Index, own: Mapping[str, SourceTable]) -> dict[str, Description]:
    """Returns descriptions that name no row or column but those of `own`, since a deck's links hold them."""
    return {
        name: _description(table, source)
        for name, source in own.items()
        if (table := whole.tables.get(name)) and (table.sheet.is_records or name in whole.tables.given)
    }


def _description(table: Table, own: SourceTable) -> Description:
    known, header = table.description, table.source.header
    fields = table.sheet.layout.fields
    columns = {name: role for name, role in known.columns.items() if header[fields[name].column.index] in own.header}
    labels = {folded(cell) for row in own.rows for cell in row} if known.rows else set()
    reach = table.tidy.reach(table.tidy.count)
    # A customer who bought nothing in the last week has still had the whole month.
    is_whole = reach and reach.whole.last == reach.all.last == reach.buckets(reach.usual)[-1].last
    return replace(
        known,
        columns={
            name: replace(role, of="") if role.of in known.columns.keys() - columns.keys() else role
            for name, role in columns.items()
        },
        rows={label: role for label, role in known.rows.items() if folded(label) in labels},
        last_period=known.last_period or ("whole" if is_whole else ""),
    )


def comparison(whole: Index, column: str) -> list[Document]:
    """Returns a source with the main figure of all the values side by side, and nothing finer; or no source."""
    name = spoken(Notice("Comparison"), whole.language)
    tables = []
    for table in sorted(whole.tables, key=lambda one: -len(one.source.rows)):
        subject, label = Subject(whole.tables, table), label_named(table.tidy, column)
        if label and (main := subject.main) and main.scenario == "actual" and main.kind != "unknown":
            period = "latest" if table.tidy.reach(main) else ""
            result = subject.ask(main, groups=(label,), period=period, against=("total",))
            if result := result or subject.ask(main, groups=(label,), period=period):
                periods = {spoken(cell.period, whole.language) for cell in result.cells.values()}
                shown = result.in_language(whole.language)
                tables.append(replace(shown, place=Place(name, (name,)), caption=min(periods, default="")))
    return [Document(name, "", tuple(tables[:_MOST_COMPARED]))] if tables else []
