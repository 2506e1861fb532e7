"""What our code alone can say of a claim's figures."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import permutations

from draftdeck.making.facts.claims import Claim, Page
from draftdeck.making.facts.dossier import Dossier, label_key, labels_of
from draftdeck.making.facts.figures import Stated, backing, cell_figures
from draftdeck.making.facts.formulas import FormulaError, Working, with_points, working_of
from draftdeck.messages import Notice
from draftdeck.text import Quantity, find_quantities, is_total, normalise, read_quantity, total_kind
from draftdeck.text.terms import terms

_MOST_FIGURES_TO_COMBINE = 8
_ORDINAL = re.compile(r"目|(?:st|nd|rd|th)\b")
_NOTED_WORKING = re.compile(r"^.{1,40} = (.+)$", re.MULTILINE)


@dataclass
class Finding:
    """A claim's figures, sorted into those that the sources state, those that we computed, and the rest."""

    claim: Claim
    backers: list[Stated] = field(default_factory=list)
    missing: list[Quantity] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)
    fault: str = ""
    is_in_place: bool = False
    """It is a cell that a source's table has under the same labels."""

    @property
    def unexplained(self) -> list[Quantity]:
        """Words such as "three times" and "2nd" are a matter of meaning as much as of arithmetic."""
        words = normalise(self.claim.words)
        worded = [one for one in self.missing if one.text.isalpha() or (one.is_in_words and not one.suffix)]
        return [one for one in self.missing if not (one in worded or _ORDINAL.match(words, one.end))]

    def explain(self, formulas: Iterable[str], stated: Sequence[Stated]) -> list[Working]:
        """Takes from the missing figures those that a formula gives. Returns the results that gave none of them."""
        misses = []
        for formula in formulas:
            for figure in self.missing:
                with suppress(FormulaError):
                    like = with_points(figure, normalise(self.claim.words)[figure.end :])
                    working = working_of(formula, stated, like)
                    if backing(like, self.claim.words, [Stated(working.figure, "")]):
                        self.missing.remove(figure)
                        self.workings.append(working)
                        break
                    misses.append(working)
        return misses


def examined(claim: Claim, page: Page, dossier: Dossier) -> Finding:
    finding = Finding(claim)
    row, column, corner = claim.labels
    if claim.is_figure:
        figures = cell_figures(claim.words, column, row, corner)
        finding.missing = [figure for figure in figures if not dossier.backers(figure, claim.words)]
    else:
        figures = [figure for figure in find_quantities(claim.words) if not figure.is_vague]
        finding.missing = dossier.unbacked(claim.words, page.counts)
    for figure in figures:
        finding.backers += _likeliest(dossier.backers(figure, claim.words), claim, dossier)
    if claim.is_figure and not finding.missing:
        backers = dossier.backers(figures[0], claim.words)
        finding.is_in_place = any(_is_in_place(one, row, column, dossier) for one in backers)
        if dossier.is_misplaced(backers, row, column):
            finding.fault = Notice('The source has "{figure}" only in another row or column.', figure=claim.words)
    # Our own decks give their workings in the notes. They are believed no more than a model's.
    finding.explain(noted_formulas(page), dossier.stated)
    if claim.is_figure and total_kind(row) == "sum" and not finding.is_in_place:
        _check_total(finding, figures[0], dossier)
    elif claim.table and claim.is_figure and is_total(column):
        others = [cell for cell in claim.table.values[claim.row][1 : claim.column] if read_quantity(cell)]
        finding.explain([" + ".join(others)], dossier.stated)
    return finding


def noted_formulas(page: Page) -> list[str]:
    return _NOTED_WORKING.findall(page.notes)


def likely_formulas(finding: Finding, dossier: Dossier) -> Iterator[str]:
    """Yields the differences, ratios and sums of the passage nearest to a claim, one of which it may be stating."""
    if finding.claim.table or not (found := dossier.nearest(finding.claim.text)):
        return
    [nearest] = found
    yield from _column_sums(nearest.stated)
    figures = [one.figure for one in nearest.stated if one.figure.text and one.figure.unit != "month"]
    for first, second in permutations(figures if len(figures) <= _MOST_FIGURES_TO_COMBINE else [], 2):
        if first.unit == second.unit:
            a, b = first.text, second.text
            yield from (f"{a} - {b}", f"{a} + {b}", f"{a} / {b}", f"({a} - {b}) / {b}")


def _check_total(finding: Finding, total: Quantity, dossier: Dossier) -> None:
    """A total is the sum of its source's column or of its own rows, or else the source states it of more rows."""
    groups = _parts_of_total(finding.claim)
    values = [part.value for part in groups[-1]] if groups else []
    # Rates and prices have a total that lies among them.
    if not values or total.unit == "%" or min(values) <= total.value <= max(values):
        return
    is_stated, finding.missing = not finding.missing, [total]
    column = label_key(finding.claim.labels[1])
    source_sums = list(_column_sums([one for one in dossier.stated if label_key(one.column) == column]))
    misses = finding.explain(source_sums, dossier.stated)
    is_rounded = total.scale > 1 or total.step < 1
    for parts in groups:
        slack = sum(part.step for part in (*parts, total)) / 2 if is_rounded else 0
        if finding.missing and abs(math.fsum(part.value for part in parts) - total.value) <= slack:
            finding.explain([" + ".join(part.text for part in parts)], dossier.stated)
            finding.missing = [] if is_stated else finding.missing
            return
    shows_every_row = any(math.isclose(miss.figure.value, math.fsum(values)) for miss in misses)
    if finding.missing and is_stated and total.value > math.fsum(values) and not shows_every_row:
        finding.missing = []
    elif finding.missing:
        finding.fault = Notice(
            'The rows above it add up to {count:,.15g}, not to "{figure}".',
            count=math.fsum(values) / total.scale,
            figure=total.text,
        )


def _parts_of_total(claim: Claim) -> list[list[Quantity]]:
    """A subtotal sums the rows since the last one, and a grand total all of them."""
    _, column, corner = claim.labels
    above = claim.table.values[: claim.row] if claim.table else ()
    start = max((index + 1 for index, row in enumerate(above) if is_total(row[0])), default=0)
    groups = [
        [own[0] for row in rows if (own := cell_figures(row[claim.column], column, row[0], corner))]
        for rows in (above[start:], [row for row in above if not is_total(row[0])])
    ]
    return [parts for parts in groups if len(parts) > 1 and len({part.unit for part in parts}) == 1]


def _column_sums(stated: Sequence[Stated]) -> Iterator[str]:
    columns: dict[tuple[str, str], list[str]] = {}
    for one in stated:
        if one.row and not any(map(is_total, one.row)):
            columns.setdefault((one.excerpt, one.column), []).append(one.figure.text)
    yield from (" + ".join(cells) for cells in columns.values() if len(cells) > 1)


def _is_in_place(stated: Stated, row: str, column: str, dossier: Dossier) -> bool:
    labels = labels_of(stated) if stated.row else set()
    if label_key(row) not in labels or label_key(column) not in labels:
        return False
    # In a table of records, one row's amount is not its category's.
    excerpt = dossier.by_id[stated.excerpt]
    return (
        not excerpt.remark
        and sum(labels_of(one) >= {label_key(row), label_key(column)} for one in excerpt.stated if one.row) == 1
    )


def _likeliest(backers: list[Stated], claim: Claim, dossier: Dossier) -> list[Stated]:
    words = terms(claim.text)
    known = [one for one in backers if one.excerpt]
    best = max(
        known,
        key=lambda one: (label_key(claim.labels[0]) in labels_of(one), len(words & dossier.by_id[one.excerpt].terms)),
        default=None,
    )
    return [best] if best else [replace(one, excerpt="") for one in backers[:1]]
