"""Rows that list the values of a column of the data: whether they are all of them or the top few, and in what order."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from draftdeck.making.refresh.data.books import Book
from draftdeck.making.refresh.data.formulas import Label, Moment, Sum, sums_in
from draftdeck.making.refresh.data.ledger import Ledger
from draftdeck.making.refresh.linking.axes import taken_at
from draftdeck.making.refresh.linking.search import Search
from draftdeck.making.refresh.slides.grids import Grid
from draftdeck.making.refresh.slides.links import Entry, GridLink, Listing
from draftdeck.text import folded

_LEAST_RANKED, _RANKED_BEYOND_CHANCE = 3, 5


def first_sum(columns: Sequence[Entry]) -> Sum | None:
    return next((one for column in columns if column.rule for one in sums_in(column.rule.formula)), None)


def book_under(columns: Sequence[Entry], ledger: Ledger) -> Book | None:
    one = first_sum(columns)
    return ledger.book_of(one) if one else None


def leaves_of(rows: Sequence[Entry], book: Book) -> tuple[str, dict[int, str]]:
    """Returns the column that most rows name, and by their indexes the labels of those that are no totals."""
    named = {
        at: (book.column_of(row.labels[0]), row.labels[0][1]) for at, row in enumerate(rows) if len(row.labels) == 1
    }
    columns = [column for column, _ in named.values() if column]
    column = max(dict.fromkeys(columns), key=columns.count, default="")
    totals = book.sums.get(column, ())
    return column, {at: label for at, (own, label) in named.items() if own == column and folded(label) not in totals}


def labels_of(rows: Sequence[Entry], row: int, columns: Sequence[Entry], ledger: Ledger) -> tuple[Label, ...]:
    """Returns the labels whose figures a row holds."""
    if rows[row].role not in ("listed", "rest") or not (book := book_under(columns, ledger)):
        return rows[row].labels
    column, leaves = leaves_of(rows, book)
    listed = set(map(folded, leaves.values()))
    family = ledger.family(book, column, _total_over(ledger, book, column, listed))
    labels = leaves.values() if rows[row].role == "listed" else [one for one in family if folded(one) not in listed]
    # No labels would mean all the data.
    return tuple((column, label) for label in labels) or ((column, ""),)


def listing_of(link: GridLink, grid: Grid, search: Search, says_ranking: bool) -> Listing | None:
    ledger = search.ledger
    book = book_under(link.columns, ledger)
    column, leaves = leaves_of(link.rows, book) if book else ("", {})
    if not book or len(leaves) < 2:
        return None
    listed = [folded(label) for label in leaves.values()]
    total = _total_over(ledger, book, column, set(listed))
    family = ledger.family(book, column, total)
    others = [
        one
        for one in family
        if folded(one) not in listed and has_figures(link, (column, one), ledger, search.calendar.latest)
    ]
    listing = Listing(column, total, "chosen" if others else "all")
    if [key for key in map(folded, family) if key in listed] == listed:
        listing = replace(listing, order="source")
    names = [grid.rows[at].label.casefold() for at in leaves]
    if len(names) >= _LEAST_RANKED and names == sorted(names) and names[0].isascii():
        listing = replace(listing, order="label")
    is_one_run = max(leaves) - min(leaves) + 1 == len(leaves) >= _LEAST_RANKED
    if is_one_run and (not listing.order or says_ranking or len(leaves) >= _RANKED_BEYOND_CHANCE):
        by_latest = sorted(range(len(link.columns)), key=lambda at: -(link.columns[at].moment or 10**9))
        for by in (at for at in by_latest if link.columns[at].rule):
            if order := ranking([figure.value for at in leaves if (figure := grid.figures[at][by])]):
                listing = replace(listing, order=order, by=by)
                sizes = {
                    one: rank_value(link, by, (column, one), ledger, search.calendar.latest)
                    for one in (*leaves.values(), *others)
                }
                top = top_of(sizes, len(leaves), is_largest=order == "largest")
                return replace(listing, extent="top") if others and set(map(folded, top)) == set(listed) else listing
    return listing


def ranking(values: Sequence[Decimal]) -> Literal["largest", "smallest", ""]:
    if len(set(values)) < _LEAST_RANKED:
        return ""
    return (
        "largest"
        if list(values) == sorted(values, reverse=True)
        else "smallest"
        if list(values) == sorted(values)
        else ""
    )


def rank_value(link: GridLink, by: int, label: Label, ledger: Ledger, latest: Moment | None) -> Decimal | None:
    column = link.columns[by]
    at = taken_at(column.moment, link.timeline.step if link.timeline else 1, latest)
    value = ledger.value(column.rule.formula, at, (label,)) if column.rule else None
    return -value if value and column.rule and column.rule.is_negated else value


def top_of(sizes: dict[str, Decimal | None], count: int, *, is_largest: bool) -> list[str]:
    known = {label: size for label, size in sizes.items() if size is not None}
    return sorted(known, key=known.__getitem__, reverse=is_largest)[:count]


def has_figures(link: GridLink, label: Label, ledger: Ledger, latest: Moment | None) -> bool:
    return any(rank_value(link, at, label, ledger, latest) for at in range(len(link.columns)))


def attribute_of(link: GridLink, listing: Listing, grid: Grid, column: int, ledger: Ledger) -> str:
    """Returns the column of the data that a column of words repeats, such as each store's region."""
    book = book_under(link.columns, ledger)
    if not book or link.columns[column].rule or grid.peers(column):
        return ""
    leaves = leaves_of(link.rows, book)[1]
    shown = {label: folded(grid.texts[row][column]) for row, label in leaves.items()}
    fitting = (
        name
        for name in book.labels
        if all(folded(attribute(book, listing.column, label, name)) == text != "" for label, text in shown.items())
    )
    return next(fitting, "")


def attribute(book: Book, column: str, label: str, name: str) -> str:
    """Returns what all the rows of a label have in another column, if they agree."""
    values = (
        {book.labels[name][row] for row in book.members.get(column, {}).get(folded(label), ())}
        if name in book.labels
        else set()
    )
    return values.pop() if len(values) == 1 else ""


def _total_over(ledger: Ledger, book: Book, column: str, listed: set[str]) -> str:
    """The narrowest total that sums all that are listed, in a column that holds other things too."""
    everything = len(ledger.family(book, column, ""))
    totals = [book.spelled(column, key) for key in sorted(book.sums.get(column, ()))]
    families = {total: set(map(folded, ledger.family(book, column, total))) for total in totals}
    covering = [total for total, family in families.items() if listed <= family and len(family) < everything]
    return min(covering, key=lambda total: len(families[total]), default="")
