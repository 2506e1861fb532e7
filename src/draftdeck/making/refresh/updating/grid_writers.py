"""Writes a grid's new rows, columns and cells into its table or chart."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from draftdeck.making.editing import EditedChart, EditedShape, EditedTable, NewData, UneditableError
from draftdeck.making.editing.markup import Element, likeness
from draftdeck.making.refresh.slides.grids import Grid
from draftdeck.making.refresh.slides.pages import Exhibit
from draftdeck.making.refresh.updating.arrangements import NewLine
from draftdeck.making.refresh.updating.moves import Step
from draftdeck.messages import Notice

_GAP = 45_720
_BOTTOM_MARGIN = 0.05


@dataclass(frozen=True)
class NewCell:
    value: Decimal | None
    text: str
    is_linked: bool
    is_kept: bool
    """It is what the cell of the same labels held before."""


@dataclass(frozen=True)
class NewGrid:
    rows: list[NewLine]
    columns: list[NewLine]
    cells: list[list[NewCell]]
    is_transposed: bool = False

    @property
    def upright(self) -> "NewGrid":
        if not self.is_transposed:
            return self
        return NewGrid(self.columns, self.rows, [list(line) for line in zip(*self.cells, strict=True)])


def write_grid(exhibit: Exhibit, new: NewGrid, step: Step) -> bool:
    """Returns whether it still fits its room. Raises `UneditableError`, and then nothing has changed."""
    if exhibit.shape.chart:
        _write_chart(exhibit.shape.chart, exhibit, new.upright, step)
        return True
    assert exhibit.shape.table
    return _write_table(exhibit.shape.table, exhibit.grid, new.upright, _room(exhibit.shape))


def _write_chart(chart: EditedChart, exhibit: Exhibit, new: NewGrid, step: Step) -> None:
    if [line.look for line in new.columns] != list(range(len(exhibit.grid.columns))):
        raise UneditableError(Notice("its series would have to change places"))
    if any(cells[at].value and not cells[at].is_linked for at in chart.unseen for cells in new.cells):
        raise UneditableError(Notice("it has an unseen series that would not follow the others"))
    link = exhibit.link
    old = [one.moment for one in (link.columns if link.is_transposed else link.rows)] if link else []
    ends = [_latest(old, step.old.latest), _latest([line.entry.moment for line in new.rows], step.new.latest)]
    chart.write(
        NewData(
            [line.labels[-1] for line in new.rows],
            [line.labels[-1] for line in new.columns],
            [
                [None if cell.value is None else float(cell.value) for cell in series]
                for series in zip(*new.cells, strict=True)
            ],
            [line.origin for line in new.rows],
            None if ends[0] is None or ends[1] is None else (ends[0], ends[1]),
        )
    )


def _latest(moments: list[int | None], latest: int | None) -> int | None:
    """Returns the index of the line that holds the latest period, or else of the last before it."""
    known = {moment: at for at, moment in enumerate(moments) if moment is not None}
    if latest is None or not known:
        return None
    return known[min((moment for moment in known if moment >= latest), default=max(known))]


def _write_table(table: EditedTable, grid: Grid, new: NewGrid, room: float) -> bool:
    inks = _inks(table, grid)
    new = replace(new, rows=_in_ordinary_looks(table, grid, new.rows))
    head, width = grid.rows[0].at, len(table.cells[0])
    rows = [*range(head), *(grid.rows[line.look].at for line in new.rows)]
    fits = table.arrange_rows(rows, room, {head + at for at in _copies(new.rows)})
    places = [line.at for line in grid.columns]
    heads = [at for at in range(width) if at not in places]
    if [line.look for line in new.columns] != list(range(len(places))):
        before = [at for at in places if at < grid.label_column]
        columns = sorted([*before, *heads]) + [places[line.look] for line in new.columns[len(before) :]]
        table.arrange_columns(columns, {len(heads) + at for at in _copies(new.columns)})
        places = before + list(range(len(before) + len(heads), len(columns)))
    texts = table.texts

    def write(row: int, column: int, text: str) -> None:
        if texts[row][column] != text:
            table.write(row, column, text)

    for line, column in zip(new.columns, places, strict=True):
        for row, label in enumerate(line.labels):
            write(row, column, label)
    for row, (line, cells) in enumerate(zip(new.rows, new.cells, strict=True), head):
        for column, label in zip(heads, line.labels, strict=True):
            # A new row's group is that of the row that it was copied from.
            if label or line.origin is not None or line.entry.moment is not None:
                write(row, column, label)
        for own, column, cell in zip(new.columns, places, cells, strict=True):
            if not (cell.is_kept and (line.origin, own.origin) == (line.look, own.look)):
                write(row, column, cell.text)
                for paragraph in table.paragraphs(row, column) if cell.value else ():
                    paragraph.point_arrow(is_up=(cell.value or 0) > 0)
                if cell.value and (ink := inks.get(own.look)):
                    table.set_ink(row, column, ink[cell.value < 0])
    return fits


def _copies(lines: list[NewLine]) -> set[int]:
    """The lines that need a copy of their model, since another has the better claim to it."""
    owners = {line.look: at for at, line in enumerate(lines)}
    owners |= {line.look: at for at, line in enumerate(lines) if line.origin == line.look}
    return set(range(len(lines))) - set(owners.values())


def _in_ordinary_looks(table: EditedTable, grid: Grid, lines: list[NewLine]) -> list[NewLine]:
    """A new member must not take after a neighbour that stands out."""
    members = [line.look for line in lines if line.entry.labels and line.origin is not None]
    looks = {at: (table.look(grid.rows[at].at, grid.label_column), table.shading(grid.rows[at].at)) for at in members}
    counts = Counter(looks.values())
    ordinary = [at for at in members if 2 * counts[looks[at]] > max(counts.values())]
    if not ordinary or table.has_merged_rows([line.at for line in grid.rows]):
        return lines
    return [
        replace(line, look=min(ordinary, key=lambda at: abs(at - line.look)))
        if line.origin is None and line.entry.labels
        else line
        for line in lines
    ]


def _inks(table: EditedTable, grid: Grid) -> dict[int, list[Element | None]]:
    """For each column whose losses have a colour of their own, the colours of a gain and of a loss."""
    found = {}
    for column, line in enumerate(grid.columns):
        sides = defaultdict[bool, dict[bytes, Element | None]](dict)
        for row, own in enumerate(grid.rows):
            if (figure := grid.figures[row][column]) and figure.value:
                ink = table.ink(own.at, line.at)
                sides[figure.value < 0][likeness([] if ink is None else [ink])] = ink
        if len(sides[True]) == len(sides[False]) == 1 and sides[True].keys() != sides[False].keys():
            found[column] = [*sides[False].values(), *sides[True].values()]
    return found


def _room(shape: EditedShape) -> float:
    """Returns the height from a table's top down to whatever stands under it."""
    frame, page = shape.frame, shape.slide.deck.page
    if not frame:
        return page.height
    others = (one.frame for one in shape.slide.shapes if one is not shape and one.frame)
    tops = [
        one.y - _GAP for one in others if one.y >= frame.bottom - _GAP and one.x < frame.right and frame.x < one.right
    ]
    return max(frame.height, min([page.height * (1 - _BOTTOM_MARGIN), *tops]) - frame.y)
