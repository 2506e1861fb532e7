"""Makes sure that the words beside a lone figure say which figure it is."""

from collections.abc import Iterator
from dataclasses import replace

from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.labels import Pick, wording_of, wording_of_labels, words_of
from draftdeck.making.writer.planned.figures import FigureReader, Filled
from draftdeck.making.writer.planned.sheets import Sheet, without_unit
from draftdeck.messages import Notice
from draftdeck.text import read_period
from draftdeck.text.directions import direction_of_label, hedge_of


def captioned(
    figure: Filled, label: Filled, note: str, reader: FigureReader, *, is_translated: bool
) -> tuple[Filled, Filled]:
    """Returns a tile. Where its words could be those of another cell, they get the cell's own labels."""
    if figure.fault or label.fault or len(figure.figures) != 1:
        return figure, label
    figure = _as_a_headline(figure, label.text)
    fact = figure.figures[0].fact
    if figure.fault or is_translated:
        return figure, label
    if fault := misplaced(fact, label.text, reader):
        return replace(figure, fault=fault), label
    missing = min(unnamed(fact, label.text, reader), unnamed(fact, f"{label.text} {note}", reader), key=len)
    if not missing:
        return figure, label
    sheet, (row, column) = reader.sheets.by_id[next(_cells(fact)).excerpt], fact.place or (0, 0)
    if fact.is_cell and missing[-1] == without_unit(sheet.table.header[column]) and not read_period(missing[-1]):
        own = [sheet.row_label(row) if sheet.row_role(row) != "total" else "", sheet.column_name(column)]
        own += [sheet.measure_of(column)] if sheet.measure_of(column) not in own else []
        return figure, Filled((" ".join(without_unit(one) for one in own if one),))
    brackets = "（{}）" if reader.language.startswith("ja") else " ({})"
    return figure, Filled((*label.pieces, brackets.format(" ".join(missing))))


def _as_a_headline(figure: Filled, label: str) -> Filled:
    """A large figure has its unit and no long word, and no sign that its label says already."""
    [placed] = figure.figures
    fact, mine = placed.fact, placed
    if figure.alone and fact.figure.unit not in ("", fact.counter) and placed.text[-1:].isdecimal():
        mine = replace(mine, is_ours=True)
    if placed.reference and fact.role == "change" and direction_of_label(label) < 0:
        # Only among cells do we know which of two figures is the later.
        if fact.signed > 0 and next(_cells(fact), None):
            fault = Notice('the words around "{figure}" give it another direction than it has', figure=placed.text)
            return replace(figure, fault=fault)
        mine = replace(mine, is_signed=False, text=placed.text.lstrip("+−▲"))
    pieces = [mine if piece is placed else piece for piece in figure.pieces]
    if isinstance(first := pieces[0], str) and first.isascii() and hedge_of(first, "") == "about":
        pieces[0] = "~"
    return Filled(tuple(pieces))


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
    units = [read[0].unit for one in sheet.grid.measures if (read := sheet.grid.figure(row, one))]
    # Words that name no column mean the only percentage of its row, or its total.
    is_plain = (fact.figure.unit == "%" and units.count("%") == 1) or sheet.column_role(column) == "total"
    is_alone |= is_plain and across.likely is None and not said.is_relative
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
        text=fact.name,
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
