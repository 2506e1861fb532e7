"""All that one slide may draw on, and the exact check of its figures against that."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from draftdeck.making.facts.figures import Stated, backing, cell_figures, stated_in_text
from draftdeck.making.facts.formulas import Working, worked_out
from draftdeck.making.facts.index import Excerpt, listed
from draftdeck.making.sources import SourceTable
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, Quantity, find_quantities, folded, is_total, normalise, read_heading
from draftdeck.text.headings import names_a_scale
from draftdeck.text.terms import terms

_ORDINAL_BEFORE = re.compile(r"(?:\b(?:step|phase|stage|option|priority|no\.)|第|案|ステップ|フェーズ) ?$|^\(?$", re.I)
_RATE_AFTER = re.compile(r"[^\d\s]{0,3}?[あ当]たり| ?= ?")
_ORDINAL_AFTER = re.compile(r"[.):] ?|$|段階| ")


@dataclass(frozen=True)
class Dossier:
    excerpts: Sequence[Excerpt]
    given: str = ""
    """What the user typed, whose figures count as stated."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """By id, what a reader of an excerpt must know, such as that a later one overrules it."""
    workings: Sequence[Working] = ()

    @cached_property
    def stated(self) -> list[Stated]:
        found = [one for excerpt in self.excerpts for one in excerpt.stated]
        return [*found, *stated_in_text(self.given, ""), *(Stated(one.figure, "") for one in self.workings)]

    @cached_property
    def text(self) -> str:
        """As a prompt shows it."""
        computed = [f"Computed: {working}" for working in self.workings]
        return "\n".join(filter(None, [listed(self.excerpts, self.remarks), *computed]))

    def filled(self, text: str, *labels: str, decimals: int | None = None) -> tuple[str, list[Working]]:
        """Returns a text with its formulas worked out. Raises `FormulaError`."""
        return worked_out(text, self.stated, *labels, decimals=decimals)

    def with_workings(self, workings: Sequence[Working]) -> "Dossier":
        return replace(self, workings=list(dict.fromkeys([*self.workings, *workings]))) if workings else self

    def unbacked(self, text: str, counts: Collection[int] = ()) -> list[Quantity]:
        """Returns the figures of a text that nothing here states. `counts` are the lengths of its slide's lists."""
        counts = {*counts, *self._row_counts}
        return [
            figure
            for figure in find_quantities(text)
            if not (
                figure.is_vague
                or _is_a_rates_unit(figure, text)
                or (names_a_scale(figure, text) and any(one.figure.scale == figure.value for one in self.stated))
                or _counts_what_is_shown(figure, text, counts)
                or self.backers(figure, text)
            )
        ]

    def masked(self, text: str, mark: str, counts: Collection[int] = ()) -> str:
        """Returns a text with a mark in place of each figure that nothing here states."""
        for figure in reversed(self.unbacked(text, counts)):
            text = text[: figure.start] + mark + text[figure.end :]
        return text

    def backers(self, figure: Quantity, text: str) -> list[Stated]:
        """Returns what bears out a figure of a text, exact matches first."""
        sizes, stated = self._by_size
        # Only what is near in size can back a figure, but for what converts or may have a decimal comma.
        near = stated[bisect_left(sizes, abs(figure.value) * 0.8) : bisect_right(sizes, abs(figure.value) * 1.2)]
        converts = figure.unit not in ("", "%", "month", *CURRENCIES) or "." in figure.open_digits
        return backing(figure, text, self.stated if converts else list(dict.fromkeys(near)))

    def nearest(self, text: str) -> list[Excerpt]:
        """Returns the excerpt that shares the most words with a text, if any shares one."""
        words = terms(text)
        best = max(self.excerpts, key=lambda one: len(words & one.terms), default=None)
        return [best] if best and words & best.terms else []

    def cell_faults(self, cell: str, row: str, column: str, corner: str) -> Iterator[str]:
        """Yields what is wrong with a cell that is one figure, which may have its unit in its labels."""
        for figure in cell_figures(cell, column, row, corner):
            if not (backers := self.backers(figure, cell)):
                yield Notice('"{figure}" under "{column}" is not in the source', figure=cell, column=column)
            elif self.is_misplaced(backers, row, column):
                yield Notice('"{figure}" belongs to another row or column in the source', figure=cell)

    def is_misplaced(self, backers: Sequence[Stated], *labels: str) -> bool:
        """Whether a cell's figure stands only in tables that have its label, and there always under another one."""
        return any(
            all(
                label in self._labels.get(one.excerpt, ()) and one.row and label not in labels_of(one)
                for one in backers
            )
            for label in map(label_key, labels)
            if label and backers
        )

    @cached_property
    def by_id(self) -> dict[str, Excerpt]:
        return {excerpt.id: excerpt for excerpt in self.excerpts}

    @cached_property
    def _row_counts(self) -> set[int]:
        tables = [one.part for one in self.excerpts if isinstance(one.part, SourceTable) and not one.remark]
        return {sum(not is_total(row[0]) for row in table.rows) for table in tables}

    @cached_property
    def _by_size(self) -> tuple[list[float], list[Stated]]:
        sized = [(abs(one.figure.value) / scale, one) for one in self.stated for scale in {1, one.figure.scale}]
        sized.sort(key=lambda pair: pair[0])
        return [size for size, _ in sized], [one for _, one in sized]

    @cached_property
    def _labels(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for one in self.stated:
            if one.row:
                found.setdefault(one.excerpt, set()).update(labels_of(one))
        return found


def label_key(label: str) -> str:
    """Returns a row's or column's name without its unit, in the form in which two are compared."""
    return folded(read_heading(label.strip()).name)


def labels_of(stated: Stated) -> set[str]:
    return set(map(label_key, (*stated.row, stated.column)))


def _is_a_rates_unit(figure: Quantity, text: str) -> bool:
    """The 1 of "£1 = ¥196" or "1人あたり" states no amount."""
    after = normalise(text[figure.end :])
    return figure.value == 1 and bool(_RATE_AFTER.match(after) or (figure.unit in CURRENCIES and after[:1].isdecimal()))


def _counts_what_is_shown(figure: Quantity, text: str, counts: Collection[int]) -> bool:
    """Saying "three risks" above three points, or "Phase 2" among them, adds nothing to what the slide shows."""
    if figure.unit or figure.scale != 1 or not 1 <= figure.value <= max(counts, default=0) or figure.value % 1:
        return False
    before, after = normalise(text[: figure.start]), normalise(text[figure.end :])
    is_ordinal = _ORDINAL_BEFORE.search(before) and (before or after[:1] in ".):") and _ORDINAL_AFTER.match(after)
    return bool(figure.value in counts or figure.text.isalpha() or after.startswith("つ") or is_ordinal)
