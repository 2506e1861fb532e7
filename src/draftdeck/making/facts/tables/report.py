"""How each table was understood, with its sums and findings, as Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from draftdeck.making.facts.tables.collection import Tables
from draftdeck.making.facts.tables.columns import spelled
from draftdeck.making.facts.tables.description import MEASURES, UNNAMED
from draftdeck.making.facts.tables.findings import findings
from draftdeck.making.facts.tables.results import Result
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.facts.tables.summaries import summaries
from draftdeck.making.facts.tables.table import Table
from draftdeck.messages import Notice, translated
from draftdeck.text import MONTHS

_MOST_TOTALS = 6


def report(tables: Tables, language: str = "en") -> str:
    blocks = [block for table in tables for block in _blocks(Subject(tables, table), language)]
    return "\n\n".join(blocks or [translated(Notice("The sources hold no table."), language)]) + "\n"


def _blocks(subject: Subject, language: str) -> Iterator[str]:
    said = set[str]()

    def say(message: str) -> str:
        return translated(message, language) if isinstance(message, Notice) else message

    def listed(messages: Iterable[str]) -> list[str]:
        new = [one for one in dict.fromkeys(messages) if one not in said]
        said.update(new)
        text = "\n".join(f"- {_escaped(say(one))}" for one in new)
        return [text] if text else []

    def shown(result: Result) -> Iterator[str]:
        table = result.in_language(language)
        yield f"**{_escaped(table.caption)}**"
        yield _grid(table.header, table.rows, "--:")
        yield from listed(result.notes)

    table, source = subject.table, subject.table.source
    yield f"# {table.id}: {_escaped(' / '.join(dict.fromkeys([source.place.file, table.name])))}"
    if source.caption not in ("", table.name):
        yield _escaped(source.caption)
    yield _grid([say(one) for one in (Notice("Column"), Notice("Role"), Notice("Unit"))], list(_roles(table)), "---")
    yield from listed(_understanding(subject))
    sums, found = summaries(subject, in_full=True), findings([subject])
    if sums:
        yield f"## {say(Notice('Sums'))}"
    for result in sums:
        yield from shown(result)
    if found:
        yield f"## {say(Notice('Findings'))}"
    queries = {result.query for result in sums}
    for finding in found:
        yield _escaped(say(finding.text))
        for result in (one for one in finding.results if one.query not in queries):
            queries.add(result.query)
            yield from shown(result)


def _roles(table: Table) -> Iterator[tuple[str, str, str]]:
    units = {one.column: one.unit for one in table.tidy.measures}
    for name, role in table.description.columns.items():
        own = table.sheet.layout.fields[name]
        across = f" ({own.periods[0][1]} … {own.periods[-1][1]})" if own.periods else ""
        unit = units.get(name, units.get(UNNAMED, own.column.whole_unit)) if role.kind in MEASURES else ""
        yield name + across, str(role), unit


def _understanding(subject: Subject) -> Iterator[str]:
    table, tidy, structure = subject.table, subject.tidy, subject.table.structure
    yield Notice("{count:,} of its {rows:,} rows are summed or shown.", count=len(structure.rows), rows=structure.count)
    if rows := table.description.rows:
        yield Notice("Rows: {roles}.", roles=", ".join(f"{label}: {role}" for label, role in rows.items()))
    if reach := tidy.reach(subject.main or next(iter(tidy.measures), tidy.count)):
        label = reach.timeline.label
        yield Notice(
            "It covers {periods}, and its latest whole period is {latest}.",
            periods=label(reach.all),
            latest=label(reach.latest()),
        )
        if reach.whole != reach.all:
            yield Notice(
                "{period} is incomplete, so it is compared with nothing.", period=label(reach.buckets(reach.usual)[-1])
            )
        if table.description.year_start > 1:
            yield Notice("Its fiscal year starts in {month}.", month=MONTHS[table.description.year_start - 1])
    yield from table.notes
    for one in structure.measures[:_MOST_TOTALS]:
        found = structure.reconciled(one.column)
        if found.roots and not found.missed and not one.periods:
            row = max(found.agreed, key=lambda row: len(structure.parts[row]))
            yield Notice(
                '"{column}" agrees with all of the file\'s own totals, such as {figure} in the row "{row}".',
                column=one.name,
                figure=spelled(one.column.numbers[row]),
                row=structure.name_of(row),
            )
    if unknown := [
        one.title for one in tidy.measures if one.kind == "unknown" and one.scenario != "other" and not one.kinds
    ]:
        yield Notice(
            "Only the sums that the file itself shows are given for these columns, which may be levels, rates or "
            "codes: {names}.",
            names=", ".join(unknown),
        )


def _grid(header: Sequence[str], rows: Sequence[Sequence[str]], alignment: str) -> str:
    lines = [[_escaped(cell) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---", *[alignment] * (len(header) - 1)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escaped(text: str) -> str:
    """A source's words stay words wherever the Markdown is shown."""
    return "".join(f"\\{char}" if char in "\\`*[]<|" else char for char in " ".join(text.split()))
