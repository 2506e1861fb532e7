"""Makes sure that the words beside a lone figure say which figure it is."""

from collections.abc import Iterator
from dataclasses import replace

from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.labels import Pick, wording_of, wording_of_labels, words_of
from draftdeck.making.writer.planned.figures import FigureReader, Filled
from draftdeck.making.writer.planned.sheets import Sheet, without_unit
from draftdeck.messages import Notice
from draftdeck.text.directions import hedge_of


def captioned(figure: Filled, label: Filled, reader: FigureReader, *, is_translated: bool) -> tuple[Filled, Filled]:
    """Returns a tile. Where its label could be that of another cell, the cell's own labels take its place."""
    if figure.fault or label.fault or len(figure.figures) != 1 or is_translated:
        return figure, label
    fact = figure.figures[0].fact
    if isinstance(first := figure.pieces[0], str) and hedge_of(first, "") == "about" and first.isascii():
        figure = Filled(("~", *figure.pieces[1:]))
    if (alone := figure.alone) and fact.figure.unit and not alone.is_ours and alone.text[-1:].isdecimal():
        figure = Filled((replace(alone, is_ours=True),))
    if fault := misplaced(fact, label.text, reader):
        return replace(figure, fault=fault), label
    if not (missing := unnamed(fact, label.text, reader)):
        return figure, label
    if fact.is_cell:
        sheet = reader.sheets.by_id[fact.excerpt]
        row, column = fact.place or (0, 0)
        labels = [sheet.row_label(row) if sheet.row_role(row) != "total" else "", sheet.column_name(column)]
        return figure, Filled((" ".join(without_unit(one) for one in labels if one),))
    brackets = "（{}）" if reader.language.startswith("ja") else " ({})"
    return figure, Filled((*label.pieces, brackets.format(" ".join(missing))))


def unnamed(fact: Fact, words: str, reader: FigureReader) -> list[str]:
    """Returns those labels of a table's figure that some words would have to give, and do not."""
    cells = list(_cells(fact))
    if not cells or not (sheet := reader.sheets.by_id.get(cells[0].excerpt)):
        return []
    places = [one.place for one in cells if one.place and one.excerpt == sheet.excerpt.id]
    said = wording_of_labels(words)
    *down, across = sheet.grid.naming(said).picks
    missing = []
    row, column = places[0]
    if all(place[0] == row for place in places) and not _goes_without_saying(sheet, row):
        labels = [cells[row] for cells in sheet.grid.label_cells.values()]
        if not all(
            pick.likely == frozenset([label]) or label in pick.named
            for pick, label in zip(down, labels, strict=True)
            if label
        ):
            missing.append(without_unit(sheet.row_label(row)))
    header = sheet.table.header[column]
    is_derived = sheet.column_role(column) in ("gap", "growth", "attainment", "share")
    # Its sign and unit tell a gap from the amounts beside it, but not from another gap.
    is_alone = (
        is_derived and [sheet.column_role(one) for one in sheet.columns.values()].count(sheet.column_role(column)) == 1
    )
    if fact.is_cell and len(sheet.grid.measures) > 1 and not is_alone and not _is_main(sheet, column, across):
        rivals = across.likely or frozenset()
        # "Sales" means the column of that name, and not "Sales against budget".
        is_plainest = all(len(words_of(header)) < len(words_of(other)) for other in rivals - {header})
        if header not in rivals or not is_plainest:
            missing.append(without_unit(header))
    return missing


def _is_main(sheet: Sheet, column: int, across: Pick) -> bool:
    """Beside a budget or last month and its gap, our first column is the measure itself, by any name."""
    others = [sheet.column_role(one) for one in sheet.columns.values() if one != column]
    is_allowed = across.allowed is None or sheet.table.header[column] in across.allowed
    return (
        bool(sheet.excerpt.result)
        and not sheet.column_role(column)
        and all(others)
        and "total" not in others
        and "rest" not in others
        and is_allowed
    )


def misplaced(fact: Fact, words: str, reader: FigureReader) -> str:
    """Says so if some words name what tells another figure of the passages from this one, and not the reverse."""
    if fact.is_cell or fact.operands or not (excerpt := reader.dossier.by_id.get(fact.excerpt)):
        return ""
    said = {word for word in wording_of(words).words if len(word) > 1 and "#" not in word}
    alike = [
        one
        for one in reader.dossier.gate.amounts.in_prose
        if (one.figure.unit, one.counter) == (fact.figure.unit, fact.counter)
    ]

    def own_words(one: Fact) -> frozenset[str]:
        home = reader.dossier.by_id.get(one.excerpt)
        return words_of(" ".join([*(home.part.place.headings[-1:] if home else ()), *one.labels]))

    same = [own_words(one) for one in (fact, *alike) if one.figure.value == fact.figure.value]
    rivals = [one for one in alike if one.figure.value != fact.figure.value]
    # A clause may leave its subject to the sentence before it.
    nearby = words_of(excerpt.text).difference(*(own_words(one) for one in rivals if one.excerpt == fact.excerpt))
    own = said & nearby.union(*same)
    named = [said & own_words(rival) for rival in rivals]
    if not any(own < other and 3 * len(other) >= 2 * len(said) for other in named):
        return ""
    return Notice(
        '"{figure}" is the figure of {text}, which the words around it do not say',
        figure=fact.figure.text,
        text=fact.meaning[:160],
    )


def _goes_without_saying(sheet: Sheet, row: int) -> bool:
    """Of a table's only row, its total, and its latest period."""
    whole = [own for own in range(len(sheet.table.rows)) if sheet.row_role(own) not in ("total", "part")]
    has_total = any(sheet.row_role(own) == "total" for own in range(len(sheet.table.rows)))
    periods = next(iter(sheet.grid.axes.values())).periods if sheet.grid.axes else {}
    dated = [periods.get(sheet.table.values[own][0]) for own in whole]
    is_latest = whole[-1:] == [row] and all(dated) and not has_total and (dated[0] or ()) <= (dated[-1] or ())
    return len(sheet.table.rows) == 1 or sheet.row_role(row) == "total" or is_latest


def _cells(fact: Fact) -> Iterator[Fact]:
    yield from [fact] if fact.is_cell else (cell for operand in fact.operands for cell in _cells(operand))
