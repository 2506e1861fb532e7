"""Makes a tidy table's measures, with all that forbids or proves a sum of their rows."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat

from draftdeck.making.facts.tables.blocks import Blocks, Spread
from draftdeck.making.facts.tables.columns import GAP, Column, Number, spelled
from draftdeck.making.facts.tables.description import PARTS, REFERENCES, ROW_KINDS, UNNAMED, Description, Role
from draftdeck.making.facts.tables.guess import NOT_ADDED, UNIT_HEADER, Shown, across_verdicts
from draftdeck.making.facts.tables.selection import BLANK
from draftdeck.making.facts.tables.tidy import Measure, Values, signature
from draftdeck.messages import Notice
from draftdeck.text import folded, read_heading
from draftdeck.text.caption_units import caption_unit

_NOTHING = re.compile(r"[-–—ー―－]*")


class Measures:
    def __init__(self, blocks: Blocks, description: Description, shown: Shown, title: str) -> None:
        self.blocks, self.structure, self.description, self.shown = blocks, blocks.structure, description, shown
        self.title = title
        self.roles = {folded(label): role for label, role in description.rows.items()}
        self.warnings: list[str] = []
        self.all = [measure for one in blocks.spreads for measure in self._by_scenario(self._measure(one))]

    def _measure(self, spread: Spread) -> Measure:
        first = spread.fields[0]
        role, columns = self.description.columns[first.name], self.blocks.starts(spread)
        values = self._unfolded([(start, one.numbers) for start, one in columns])
        title = self.title if spread.name == UNNAMED else spread.name
        unit = "" if role.has_no_unit and first.column.is_captioned else first.column.whole_unit
        header = read_heading(self.structure.header[first.column.index])
        # What stands in brackets may be a remark, as in "Deaths (provisional)".
        if unit and unit == header.typed_unit and not header.is_known and not first.periods and spread.name != UNNAMED:
            title, unit = f"{header.name} ({unit})", ""
        measure = Measure(spread.name, title, first.name, self._kind(role, first.name), unit or role.unit, values)
        if role.kind in REFERENCES:
            measure.scenario, measure.of = role.kind, role.of
        self._add_row_units(measure, columns)
        self._add_faults(measure, columns)
        if role.kind == "repeated":
            self._count_once(measure, role.of)
        elif measure.kind == "balance":
            running = self.shown.running.get(first.name)
            measure.splits_by = frozenset([running.account.name] if running and running.account else [])
        elif quotient := self.shown.quotients.get(first.name):
            measure.weights = self._unfolded([(columns[0][0], quotient.below.numbers)])
            measure.weight_name = quotient.below.name
        if measure.kind not in ("rate", "score", "balance") and role.kind != "repeated":
            self._reconcile(measure, spread)
        return measure

    def _kind(self, role: Role, name: str) -> str:
        if role.kind in (*REFERENCES, "mixed"):
            return self.shown.binding[name].kind if name in self.shown.binding else "unknown"
        return PARTS.get(role.kind, role.kind)

    def _unfolded(self, columns: Sequence[tuple[int, Values]]) -> Values:
        height, own = self.blocks.height, dict(columns)
        if len(self.blocks.order) == 1:
            return own.get(0, [None] * height)
        starts = (at * height for at in range(len(self.blocks.order)))
        return list(chain.from_iterable(own.get(start) or repeat(None, height) for start in starts))

    def _add_row_units(self, measure: Measure, columns: list[tuple[int, Column]]) -> None:
        """A row may state its own unit: in its label, in a column of units, or in its cells."""
        height, units, kinds = self.blocks.height, dict[int, str](), dict[int, str]()
        for label in self.structure.labels:
            if len(label.distinct) > 500:
                continue
            is_unit_column = UNIT_HEADER.fullmatch(label.name)
            headings = {cell: read_heading(f"x ({cell})" if is_unit_column else cell) for cell in label.distinct}
            typed = {cell: one.typed_unit for cell, one in headings.items() if one.is_known and one.typed_unit}
            roles = {cell: self.roles.get(folded(cell), "") for cell in label.distinct}
            roles = {cell: role for cell, role in roles.items() if role in ROW_KINDS}
            if label in self.structure.apart:
                roles = {cell: "rate" for cell in label.distinct if NOT_ADDED.search(cell)} | roles
                if read_heading(caption := f"({measure.unit})").is_known:
                    typed = {cell: "" for cell in label.distinct if not caption_unit(caption, cell).is_known} | typed
            elif not is_unit_column:
                # "Flour (kg)" among products says nothing of their sales.
                is_for_all = len(self.blocks.spreads) == 1 and not measure.unit
                typed = {cell: unit for cell, unit in typed.items() if unit == "%" or is_for_all}
            if measure.unit and not columns[0][1].is_captioned:
                typed = {}
            units |= {row: typed[cell] for row, cell in enumerate(label.cells) if cell in typed} if typed else {}
            kinds |= {row: roles[cell] for row, cell in enumerate(label.cells) if cell in roles} if roles else {}
        is_mixed = any(one.has_mixed_units or one.whole_unit != columns[0][1].whole_unit for _, one in columns)
        if units or is_mixed:
            own = list(self.blocks.tiled([units.get(row, measure.unit) for row in range(height)]))
            for start, column in columns if is_mixed else ():
                for row, figure in enumerate(column.figures):
                    typed_unit = figure and f"{figure.prefix}{figure.suffix}" if column.has_mixed_units else ""
                    own[start + row] = typed_unit or units.get(row) or column.whole_unit
            measure.units = own
        if kinds:
            measure.kinds = self.blocks.tiled([kinds.get(row, "") for row in range(height)])

    def _add_faults(self, measure: Measure, columns: list[tuple[int, Column]]) -> None:
        """A sum without the figure of a cell that cannot be read would be short."""
        unread, absent = list[tuple[int, str]](), list[str]()
        for start, column in columns:
            for row in [row for row in self.structure.rows if column.numbers[row] is None]:
                cell = column.cells[row]
                if cell.startswith("#") or not GAP.fullmatch(cell):
                    unread.append((row, cell))
                    measure.faults[start + row] = Notice(
                        'a cell of "{column}" holds "{text}"', column=measure.title, text=cell[:40]
                    )
                elif not _NOTHING.fullmatch(cell):
                    absent.append(cell)
        if unread:
            self.warnings.append(
                Notice(
                    'The column "{column}" holds "{text}" in the row {row}, which is no figure. No sum that needs '
                    "such a cell is given; there are {count:,} in all.",
                    count=len(unread),
                    column=measure.title,
                    text=unread[0][1][:40],
                    row=self.structure.name_of(unread[0][0]),
                )
            )
        blanks = [own for _, one in columns if (own := [one.cells[row] for row in self.structure.rows].count(""))]
        # A month without sales may be left empty, but a stock or a headcount that is left empty is not known.
        if measure.kind == "level" and 0 < sum(blanks) < len(columns) * len(self.structure.rows) / 2:
            absent += [BLANK] * sum(blanks)
        if absent and measure.kind in ("amount", "level"):
            self.warnings.append(
                Notice(
                    'The column "{column}" has cells such as "{text}", which are in no sum; '
                    "there are {count:,} in all.",
                    count=len(absent),
                    column=measure.title,
                    text=absent[0],
                )
            )

    def _count_once(self, measure: Measure, parent_name: str) -> None:
        """The figure stays on its parent's first line of each period."""
        structure = self.structure
        parent = next((one for one in structure.labels if one.name == parent_name), None)
        if not parent or len(self.blocks.order) > 1:
            measure.kind = "unknown"
            return
        lines = defaultdict[tuple[str, ...], list[int]](list)
        for row in structure.rows:
            lines[tuple(one.cells[row] for one in (parent, *structure.dates))].append(row)
        if any(len({measure.values[row] for row in own} - {None}) > 1 for own in lines.values()):
            measure.kind = "unknown"
            return
        values: list[Number | None] = [None] * structure.count
        for own in lines.values():
            values[own[0]] = next((value for row in own if (value := measure.values[row]) is not None), None)
        measure.values = values
        measure.kind = "amount" if len(lines) == len({key[0] for key in lines}) else "level"
        measure.splits_by = frozenset(
            one.name
            for one in structure.labels
            if all(len({one.cells[row] for row in own}) == 1 for own in lines.values())
        )

    def _reconcile(self, measure: Measure, spread: Spread) -> None:
        structure, height = self.structure, self.blocks.height
        proofs, down, missed = dict[int, Hashable](), dict[int, str](), list[str]()
        across: dict[int, bool] = {}
        for row, fits in (one for own in spread.fields for one in across_verdicts(own, structure.rows)):
            across[row] = fits and across.get(row, True)
        for start, column in self.blocks.starts(spread):
            found = structure.reconciled(column)
            for row, ours in found.agreed.items():
                if (stated := column.numbers[row]) is not None and stated != ours:
                    rows = [start + part for part in structure.parts[row] if column.numbers[part] is not None]
                    measure.stated[signature(rows)] = stated
            for row, ours in found.missed.items():
                parts = structure.parts[row]
                if measure.kind == "level" and any(len({one.cells[at] for at in parts}) > 1 for one in structure.dates):
                    continue
                reason = Notice(
                    'the file\'s row "{row}" says {stated} for "{column}", but its parts add up to {ours}',
                    row=structure.name_of(row),
                    stated=spelled(column.numbers[row]),
                    column=column.name,
                    ours=spelled(ours),
                )
                missed.append(reason)
                down |= dict.fromkeys((start + part for part in parts), reason)
            for row, parts_in_doubt in structure.totals.doubts.items():
                reason = Notice('the row "{row}" may be the total of others', row=structure.name_of(row))
                down |= dict.fromkeys((start + part for part in (row, *parts_in_doubt)), reason)
            for row in structure.rows if across else found.roots:
                proofs[start + row] = (
                    found.roots.get(row, -row - 1),
                    -1 if across.get(row) and len(spread.fields) < 2 else start,
                )
        measure.proofs, measure.disputes = proofs, [down] if down else []
        if misfits := [row for row, fits in across.items() if not fits and measure.kind != "level"]:
            reasons = {
                row: Notice('the file has no total that the periods of "{row}" add up to', row=structure.name_of(row))
                for row in misfits
            }
            starts = [start for start, _ in self.blocks.starts(spread)]
            measure.disputes.append({start + row: reason for row, reason in reasons.items() for start in starts})
        if spread.unmet:
            reasons = {
                row: Notice(
                    'the columns of "{row}" do not add up to "{column}"',
                    row=structure.name_of(row),
                    column=spread.unmet,
                )
                for row in structure.rows
            }
            measure.disputes.append(
                {row: reasons[row % height] for row in range(len(measure.values)) if row % height in reasons}
            )
        if missed and (
            measure.kind != "unknown" or any(structure.reconciled(one).roots for one in spread.columns.values())
        ):
            self.warnings.append(Notice("Some sums are withheld, because {reason}.", reason=missed[-1]))

    def _by_scenario(self, measure: Measure) -> Iterator[Measure]:
        if not self.structure.scenarios:
            yield measure
            return
        columns = [one.cells for one in self.structure.scenarios]
        words = [" ".join(cells) for cells in zip(*columns, strict=True)]
        roles = {
            word: self.roles.get(folded(word), "other")
            for word in dict.fromkeys(words[row] for row in self.structure.rows)
        }
        names = {word: word if measure.name == UNNAMED and word else f"{measure.name} {word}".strip() for word in roles}
        actual = next((names[word] for word, role in roles.items() if role == "actual"), "")
        tiled = self.blocks.tiled(words)
        for word, role in sorted(roles.items(), key=lambda pair: pair[1] != "actual"):
            values = [value if own == word else None for value, own in zip(measure.values, tiled, strict=True)]
            faults = {row: reason for row, reason in measure.faults.items() if tiled[row] == word}
            own = replace(measure, name=names[word], title=names[word], values=values, faults=faults, word=word)
            if role in REFERENCES and actual:
                own.scenario, own.of = role, actual
            elif role != "actual":
                # Such rows may hold a variance, or a ratio to the budget.
                own.scenario, own.kind = "other", role if role in ROW_KINDS else "unknown" if actual else own.kind
            yield own
