"""Which rows of a table only total the others, by their labels, their places and their figures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from draftdeck.making.facts.tables.columns import Column
from draftdeck.making.facts.tables.crossings import dimensions, pivoted
from draftdeck.making.facts.tables.layout import is_a_log, usual_grain
from draftdeck.making.facts.tables.marks import Marks, Matches
from draftdeck.making.facts.tables.nesting import Figures, Mark, Nesting, Tree, chance_of
from draftdeck.making.facts.tables.wholes import Totals, Wholes
from draftdeck.text import folded, may_be_total

_MOST_MEASURES, _MOST_SLICES = 40, 40
_MOST_ROWS_ALL_TRIED = 5_000
_MOST_CHANCE, _MOST_CHANCE_IN_A_LOG = 0.34, 0.01


def find_totals(
    columns: Sequence[Column],
    pause: Callable[[], None] = lambda: None,
    roles: Mapping[str, str] | None = None,
    scenarios: Sequence[Column] = (),
) -> Totals:
    """`roles` are a description's, by label. No total spans the values of `scenarios`."""
    if columns and all(one.role == "measure" for one in columns):
        columns = [Column(-1, "", "label", tuple(f"#{row + 1}" for row in range(len(columns[0].cells)))), *columns]
    return _Search(columns, pause, roles or {}, scenarios).run()


def total_rows(columns: Sequence[Column], pause: Callable[[], None] = lambda: None) -> tuple[set[int], set[int]]:
    """Returns the rows that a chart of the table leaves out, and those that it keeps though they may be totals."""
    found = find_totals([one for one in columns if not one.has_mixed_units], pause)
    labels = [one for one in columns if one.role != "measure"]

    def is_a_minuend(row: int) -> bool:
        """Revenue stands above its cost and its profit, and belongs in their chart."""
        is_named = any(may_be_total(one.cells[row]) for one in labels)
        return not is_named and any(len(parts) == 2 and row < parts[0] for parts in found.sums[row])

    kept = set(filter(is_a_minuend, found.sums))
    return {*found.sums, *(row for row, why in found.aside.items() if why == "average")} - kept, {*found.doubts, *kept}


class _Search:
    def __init__(
        self,
        columns: Sequence[Column],
        pause: Callable[[], None],
        roles: Mapping[str, str],
        scenarios: Sequence[Column],
    ) -> None:
        self.pause, self.scenarios = pause, scenarios
        self.keys = [one for one in columns if one.role != "measure"]
        measures = [one for one in columns if one.role == "measure"]
        self.measures = measures[:: len(measures) // _MOST_MEASURES + 1]
        self.count = len(columns[0].cells) if columns else 0
        self.is_log = is_a_log(self.keys)
        self.marks = Marks(self.keys, self.measures, roles, self.is_log, pause)
        self.found = Totals(aside=dict(self.marks.aside))
        self.figures: list[Figures] = []
        self.wholes = Wholes(self.found, self.marks, self.figures, scenarios)
        self._parents: dict[int, int] = {}

    def run(self) -> Totals:
        found, marks = self.found, self.marks
        if not self.keys or not self.measures or (self.is_log and not marks.rows):
            found.sums = {row: [()] for row, mark in marks.rows.items() if mark == Mark.NAMED}
            return found
        self.figures += [
            Figures([None if value is None else float(value) for value in one.numbers], one.step)
            for one in self.measures
        ]
        is_crossed = not self.is_log and self._in_each_dimension()
        self._by_labels()
        if not (is_crossed or self.is_log) or self._marked():
            self._in_order(trusts_plain=not (self.is_log or is_crossed))
            self._by_labels()
            self._unexplained()
        self.wholes.beside_the_grand_total(self._open_rows())
        self.wholes.one_whole_twice()
        found.aside |= {row: "period" for row in marks.undated if row not in found.sums}
        doubted = Counter(map(marks.name_of, found.doubts))
        # A label that ordinary rows bear too is no total's.
        found.doubts = {
            row: parts
            for row, parts in found.doubts.items()
            if row not in found.sums and marks.uses(row) <= doubted[marks.name_of(row)]
        }
        found.names = {row: marks.name_of(row) for row in found.doubts}
        return found

    def _in_each_dimension(self) -> bool:
        """Where labels are crossed, as regions are with months, a total is one in every slice."""
        rows = self._open_rows()
        groups = dimensions(self.keys, rows, self.pause)
        for own in groups:
            if any(one.role == "period" or one in self.scenarios for one in own):
                continue
            pivot = pivoted(own, [one for other in groups if other is not own for one in other], rows, self.figures)
            marks = {item: self.marks.of_cells(own, row) for item, row in enumerate(pivot.examples)}
            tree = Nesting(pivot.figures, marks, self.pause).tree()
            if len(marks) <= 5 and any(len(tree.sums[one]) == 2 and marks[one] == Mark.PLAIN for one in tree.sums):
                self.found.unlike.update(one.name for one in own)
                continue
            for item in [one for one in tree.sums if not self._holds_mostly(tree, one, marks[one], pivot.slices)]:
                tree.top += tree.sums.pop(item)
            if tree.sums or tree.doubts:
                for rows_of in pivot.slices:
                    self._take(tree, marks, rows_of)
        return bool(groups)

    def _holds_mostly(self, tree: Tree, item: int, mark: Mark, slices: Sequence[Mapping[int, int]]) -> bool:
        leaves, fits = list(tree.leaves(item)), []
        for rows_of in slices[:: len(slices) // _MOST_SLICES + 1] if mark < Mark.NAMED else ():
            if item in rows_of and (parts := [rows_of[leaf] for leaf in leaves if leaf in rows_of]):
                fits.append(chance_of(self.figures, rows_of[item], parts, Mark.NAMED) <= 1)
        return 2 * sum(fits) >= len(fits)

    def _in_order(self, *, trusts_plain: bool) -> None:
        self._parents = self.found.parents(widest=False)
        lists = defaultdict[tuple[str, ...], dict[int, Mark]](dict)
        plain = Mark.PLAIN if trusts_plain and any(one.role != "period" for one in self.keys) else Mark.NEVER
        # In a long table, a row all of whose labels are common ones is not worth the search.
        rare = (
            self.marks.rare_rows() if self.count > _MOST_ROWS_ALL_TRIED and plain == Mark.PLAIN else range(self.count)
        )
        for row in self._open_rows():
            mark = self.marks.rows.get(row, plain if row in rare else Mark.NEVER)
            lists[tuple(one.cells[row] for one in self.scenarios)][row] = mark
        for marks in (own for own in lists.values() if max(own.values()) > Mark.NEVER):
            tree = Nesting(self.figures, marks, self.pause, self._may_sum).tree()
            self._take(tree, marks, {row: row for row in marks})

    def _take(self, tree: Tree, marks: Mapping[int, Mark], rows_of: Mapping[int, int]) -> None:
        def rows(items: Iterable[int]) -> list[int]:
            return sorted(rows_of[leaf] for item in items for leaf in tree.leaves(item) if leaf in rows_of)

        found = self.found
        for item in tree.sums.keys() & rows_of.keys():
            # Where it has no parts, it is all that is known.
            if parts := rows([item]):
                found.add(rows_of[item], parts)
        found.aside |= dict.fromkeys(rows(one for parts in tree.repeats.values() for one in parts), "repeat")
        if any(one in tree.sums for parts in tree.repeats.values() for one in parts):
            # Sales are the sum of products, and also of costs and a profit that is broken down in turn.
            self.wholes.set_lines_apart()
        found.doubts |= {rows_of[item]: tuple(rows(parts)) for item, parts in tree.doubts.items() if item in rows_of}
        roots = [item for item in tree.top if item in tree.sums]
        is_open = any(marks[item] == Mark.NAMED and item not in tree.sums for item in tree.top)
        if len(roots) == 1 and roots[0] in rows_of and not is_open:
            others = rows(item for item in tree.top if item != roots[0])
            self.wholes.beside_a_lone_total(rows_of[roots[0]], marks[roots[0]], rows(roots), others)

    def _by_labels(self) -> None:
        """A total has the labels that its parts share, and no others, wherever it stands."""
        marked = self._marked()
        for leaves in ([row for row in self._open_rows() if row not in marked], None) if marked else ():
            # A part's name may hint at a total too, so those that were not totals are parts at the second try.
            others = [row for row in self._open_rows() if self.marks.rows.get(row) != Mark.NAMED]
            matches = Matches(self.keys, others if leaves is None else leaves, self.figures[0].values)
            for row, mark in self._marked().items():
                self.pause()
                labels = matches.labels_of(row, self.marks)
                if mark == Mark.HINTED and matches.largest(labels) > abs(self.figures[0].values[row] or 0):
                    continue
                is_named = mark == Mark.NAMED or any(one.cells[row] != cell for one, cell in labels.items())
                most = 1 if is_named else _MOST_CHANCE_IN_A_LOG if self.is_log else _MOST_CHANCE
                parts = [one for one in matches.rows(labels) if one != row]
                if parts and chance_of(self.figures, row, parts, mark) <= most and self._may_sum(row, parts):
                    self.found.add(row, parts)

    def _unexplained(self) -> None:
        """A row that is named as a total is left out even so, and is held against the rows that it seems to sum."""
        named = [row for row, mark in self._marked().items() if mark == Mark.NAMED and row not in self.marks.undated]
        leaves = [row for row in self._open_rows() if self.marks.rows.get(row) != Mark.NAMED] if named else []
        matches = Matches(self.keys, leaves, self.figures[0].values)
        for row in named:
            self.pause()
            own = matches.rows(matches.labels_of(row, self.marks))
            is_of_all = len(named) == 1 and chance_of(self.figures, row, own, Mark.NAMED) > 1
            self.found.add(row, leaves if is_of_all and (row == self.count - 1 or not own) else own)
        self._keep_categories(named)

    def _marked(self) -> dict[int, Mark]:
        taken = self.found.sums.keys() | self.found.aside.keys()
        return {row: mark for row, mark in sorted(self.marks.rows.items()) if mark > Mark.PLAIN and row not in taken}

    def _keep_categories(self, unexplained: list[int]) -> None:
        """A name that many rows bear, mostly with figures no larger than their neighbours', is a category's."""
        by_name = defaultdict[str, list[int]](list)
        for row in unexplained:
            by_name[self.marks.name_of(row)].append(row)
        values = self.figures[0].values
        for name, rows in by_name.items():
            if len(rows) < 3 or self.marks.uses(rows[0]) > len(rows) or self.marks.roles.get(folded(name)):
                continue
            sizes = [[abs(values[one] or 0) for one in range(max(0, row - 2), row + 1)] for row in rows]
            if sum(near[-1] < sum(near[:-1]) for near in sizes) > 0.6 * len(rows) and not any(
                chance_of(self.figures, row, parts, Mark.NAMED) <= 1
                for row in rows
                for parts in self.found.sums.get(row, ())
            ):
                for row in rows:
                    self.found.sums.pop(row, None)

    def _may_sum(self, row: int, parts: Sequence[int]) -> bool:
        """A month is no total of other months, nor one of a category's many rows that of the others."""
        if row not in self.marks.rows and any(self._parents.get(part) != self._parents.get(row) for part in parts):
            return False
        if row not in self.marks.rows and self.marks.uses(row) > 2:
            name = self.marks.name_of(row)
            if any(one.cells[part] == name == one.cells[row] for one in self.keys for part in parts):
                return False
        # The last row's period may be one that was written once, further up.
        return (self.marks.rows.get(row) == Mark.NAMED and row == self.count - 1) or all(
            all(one.cells[part] == one.cells[row] for part in parts)
            for one in self.keys
            if one.periods and (period := one.periods[row]) and period.grain == usual_grain(one)
        )

    def _open_rows(self) -> list[int]:
        return [row for row in range(self.count) if row not in self.found.sums and row not in self.found.aside]
