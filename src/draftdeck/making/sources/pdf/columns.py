"""A table's columns: between its walls, and between the gutters that all its rows leave free."""

from bisect import bisect
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import median

from draftdeck.making.sources.pdf.lines import PdfLine, has_amounts, is_dash, is_number
from draftdeck.making.sources.pdf.page import Run
from draftdeck.making.sources.pdf.regions import SLACK, Ruling


@dataclass
class TextColumn:
    """`left` and `right` are the edges of its text."""

    left: float
    right: float
    runs: list[Run] = field(default_factory=list)

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @cached_property
    def holds_figures(self) -> bool:
        return sum(map(is_number, self.runs)) * 2 > len(self.runs)

    @property
    def is_ragged(self) -> bool:
        """Whether its figures share neither an edge nor a centre, as the labels of a drawn chart do not."""
        figures = [run for run in self.runs if is_number(run) and not is_dash(run)]
        for places in zip(*((run.left, run.right, run.centre) for run in figures), strict=True):
            usual = median(places)
            if sum(abs(place - usual) < figures[0].size * 1.3 for place in places) >= len(places) * 0.7:
                return False
        return bool(figures)

    def overlaps(self, run: Run) -> bool:
        return run.left < self.right and self.left < run.right


@dataclass
class TextColumns:
    columns: list[TextColumn]
    borders: list[float]
    walls: set[float]
    """The borders that are drawn, in some rows at least."""

    def __len__(self) -> int:
        return len(self.columns)

    def index(self, run: Run) -> int:
        return bisect(self.borders, run.centre)

    def under(self, run: Run) -> list[int]:
        """The columns whose text a run overlaps."""
        return [index for index, column in enumerate(self.columns) if column.overlaps(run)]

    def are_walled(self, span: range) -> bool:
        """Whether these are several columns, which walls part in other rows."""
        return len(span) > 1 and self.walls.issuperset(self.borders[span[0] : span[-1]])

    def between_walls(self, run: Run, ruling: Ruling) -> range:
        """The columns between the two walls next to a run."""
        present = ruling.walls_at(run.middle)
        left = max((wall for wall in present if wall < run.centre), default=-1e9)
        right = min((wall for wall in present if wall >= run.centre), default=1e9)
        return range(bisect(self.borders, left + SLACK), bisect(self.borders, right - SLACK) + 1)


def find_columns(lines: list[PdfLine], ruling: Ruling) -> TextColumns:
    body = [line for line in lines if has_amounts(line)]
    if len(body) * 3 < sum(len(line) > 1 for line in lines) or not body:
        body = [line for line in lines if len(line) > 1 or line[0].left > lines[0][0].right] or lines
    above = [line for line in lines if line[0].baseline < body[0][0].baseline]
    header = [stack.runs[0]._replace(left=stack.left, right=stack.right) for stack in _stacks(above[::-1] or body[:1])]
    stacks = _stacks(body)
    # A wrapped remark at the end of a row may share no line with the row's figures.
    beyond = [line for line in lines[len(above) :] if line[0].left > stacks[-1].right]
    stacks = _merged(stacks + _stacks(beyond), header)
    walls: list[float] = []
    for at in sorted({wall.at for wall in ruling.walls}):
        if not walls or at - walls[-1] > SLACK:
            walls.append(at)
    names = [run for run in max(reversed(above), key=len, default=[]) if run.left > stacks[0].right]
    if len(names) >= len(stacks) and not walls:
        empty = [TextColumn(run.left, run.right) for run in names if not any(stack.overlaps(run) for stack in stacks)]
        if len(stacks) + len(empty) == len(names) + 1:
            stacks = sorted(stacks + empty, key=lambda stack: stack.left)
    gutters = [
        (a.right + b.left) / 2 for a, b in pairwise(stacks) if not walls or _is_gutter(a, b, walls, header, body)
    ]
    borders = sorted(walls + gutters)
    edges = [ruling.box.left, *borders, ruling.box.right]
    members: list[list[Run]] = [[] for _ in range(len(borders) + 1)]
    for stack in stacks:
        for run in stack.runs:
            members[bisect(borders, run.centre)].append(run)
    columns = [
        TextColumn(min(run.left for run in runs), max(run.right for run in runs), runs)
        if runs
        else TextColumn(left + (right - left) / 4, right - (right - left) / 4)
        for runs, (left, right) in zip(members, pairwise(edges), strict=True)
    ]
    return TextColumns(columns, borders, set(walls))


def _stacks(body: list[PdfLine]) -> list[TextColumn]:
    """Runs above one another. The fullest lines go first, so that a merged cell joins no two columns."""
    usual = sorted(map(len, body))[len(body) * 2 // 3] if body else 0
    stacks: list[TextColumn] = []
    for line in sorted(body, key=lambda line: (len(line) != usual, -len(line))):
        for run in line:
            first = bisect(stacks, run.left, key=lambda stack: stack.right)
            end = bisect(stacks, run.right - 0.01, key=lambda stack: stack.left)
            if first >= end:
                stacks.insert(first, TextColumn(run.left, run.right, [run]))
            elif first + 1 == end:
                stack = stacks[first]
                stack.left, stack.right = min(stack.left, run.left), max(stack.right, run.right)
                stack.runs.append(run)
    return stacks


def _merged(stacks: list[TextColumn], header: PdfLine) -> list[TextColumn]:
    """A centred dash or total stands beside its column, but never on a line with it. So does a spread-out name."""
    while True:
        pairs = [(b.left - a.right, index) for index, (a, b) in enumerate(pairwise(stacks)) if _is_one(a, b, header)]
        if not pairs or len(stacks) < 3:
            return stacks
        index = min(pairs)[1]
        a, b = stacks[index : index + 2]
        stacks[index : index + 2] = [TextColumn(a.left, b.right, a.runs + b.runs)]


def _is_one(a: TextColumn, b: TextColumn, header: PdfLine) -> bool:
    if all(len(run.text) == 1 and "ぁ" <= run.text <= "鿿" for run in (*a.runs[:30], *b.runs[:30])):
        return sum(len(run.text) > 1 and a.left <= run.centre <= b.right for run in header) < 2
    if _shared_lines(a, b):
        return False
    names = [run for run in header if run.right > a.left - run.size and run.left < b.right + run.size]
    return len(names) < 2 and (len(names) == 1 or a.holds_figures == b.holds_figures)


def _shared_lines(a: TextColumn, b: TextColumn) -> int:
    heights = {round(run.baseline / 2) + offset for run in a.runs for offset in (-1, 0, 1)}
    return sum(round(run.baseline / 2) in heights for run in b.runs)


def _is_gutter(a: TextColumn, b: TextColumn, walls: list[float], header: PdfLine, body: list[PdfLine]) -> bool:
    """In a table with walls: whether two columns have none between them."""
    if bisect(walls, a.centre) != bisect(walls, b.centre):
        return False
    is_named = all(
        any(stack.overlaps(run) and not other.overlaps(run) for run in header) for stack, other in ((a, b), (b, a))
    )
    is_spread = any(len(run.text) == 1 for run in header)
    return b.holds_figures and _shared_lines(a, b) > (0 if is_named and not is_spread else max(1, len(body) / 2))
