"""Which rows and columns a table or chart is to have: its periods moved on, its new members, and its new order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from draftdeck.making.refresh.data.books import Book
from draftdeck.making.refresh.data.formulas import Moment
from draftdeck.making.refresh.data.period_names import moved_on, respelled
from draftdeck.making.refresh.linking.axes import period_of
from draftdeck.making.refresh.linking.listings import (
    attribute,
    book_under,
    has_figures,
    leaves_of,
    rank_value,
    ranking,
    top_of,
)
from draftdeck.making.refresh.slides.figures import Shown
from draftdeck.making.refresh.slides.grids import GridLine
from draftdeck.making.refresh.slides.links import Entry, GridLink, Listing, Timeline, checksum
from draftdeck.making.refresh.updating.moves import Renaming, Step
from draftdeck.text import folded


@dataclass(frozen=True)
class NewLine:
    entry: Entry
    labels: tuple[str, ...]
    origin: int | None
    """The old line with the same meaning, if there is one."""
    look: int
    """The old line whose format it takes."""

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.labels).split())


def as_they_are(lines: Sequence[GridLine], entries: Sequence[Entry], renaming: Renaming) -> list[NewLine]:
    """A label such as "Jan–Jul" or "2026" names the periods of its figures, and follows them."""
    return [
        NewLine(
            entry,
            line.labels if entry.labels or entry.moment is not None else tuple(map(renaming.renamed, line.labels)),
            at,
            at,
        )
        for at, (line, entry) in enumerate(zip(lines, entries, strict=True))
    ]


def moved_in_time(lines: list[NewLine], timeline: Timeline, step: Step) -> tuple[list[NewLine], Timeline] | None:
    """Returns None if a new period's name cannot be spelled."""
    dated = {at: line.entry.moment for at, line in enumerate(lines) if line.entry.moment is not None}
    if not dated or not (steps := _steps_on(lines, list(dated.values()), timeline, step)):
        return lines, timeline
    places, in_a_year = list(dated), step.old.per_year // timeline.step
    room = in_a_year - len(dated) if len(dated) <= in_a_year > 1 else steps
    added = min(steps, room) if timeline.way == "grows" and steps > 0 else 0
    # The latest period keeps the format of the latest.
    looks = [*places[:-1], *[places[-2:][0]] * added, places[-1]]
    origins = {(moment, lines[at].entry.rule): at for at, moment in dated.items()}
    peers = [label for line in lines for label in line.labels]
    moved = []
    for index, look in enumerate(looks):
        at = places[min(index, len(places) - 1)]
        count = steps - added + max(0, index - len(places) + 1)
        moment, entry = dated[at] + count * timeline.step, lines[at].entry
        labels = tuple(name for label in lines[at].labels if (name := _renamed(label, count, peers, step)) is not None)
        if len(labels) < len(lines[at].labels):
            return None
        moved.append(NewLine(replace(entry, moment=moment), labels, origins.get((moment, entry.rule)), look))
    is_full = timeline.way == "grows" and len(moved) == in_a_year > 1
    return _in_places(lines, places, moved), replace(timeline, way="rolls") if is_full else timeline


def _steps_on(lines: list[NewLine], moments: list[Moment], timeline: Timeline, step: Step) -> int:
    """Returns by how many of its own periods an axis moves."""
    old, new, last, year = step.old.latest, step.new.latest, max(moments), step.old.per_year
    if old is None or new is None:
        return 0
    undated = (line.labels[-1] for line in lines if line.entry.moment is None and line.labels)
    if any(
        step.new.extent(found.period) == (new - timeline.step + 1, new) for found in map(period_of, undated) if found
    ):
        return 0  # Someone has added the new period by hand.
    if timeline.way != "stays":
        return (new - last - 1) // timeline.step - (old - last - 1) // timeline.step
    # The months of a year give way to those of the next.
    is_a_year = len(set(moments)) == year // timeline.step > 1 and old <= last < new
    return year // timeline.step * ((new - last - 1) // year + 1) if is_a_year else 0


def _in_places(lines: list[NewLine], places: list[int], new: list[NewLine]) -> list[NewLine]:
    """Puts new lines in some places, and those that are more after the last."""
    own, arranged = iter(new), []
    for at, line in enumerate(lines):
        arranged += [line] if at not in places else list(own) if at == places[-1] else [next(own)]
    return arranged


def listed_anew(
    lines: list[NewLine], link: GridLink, ranks: Sequence[Shown | None], step: Step, *, can_grow: bool, can_sort: bool
) -> tuple[list[NewLine], list[str]]:
    """Also returns the members that are new and found no place. `link` has the new columns, and `ranks` are the old
    figures by which the rows may be ranked.
    """
    listing, ledger = link.listing, step.ledger
    if not listing or not (book := book_under(link.columns, ledger)):
        return lines, []
    column, leaves = leaves_of(link.rows, book)
    shown = {folded(label) for label in leaves.values()} | {folded(line.labels[-1]) for line in lines if line.labels}
    others = [
        one
        for one in ledger.family(book, column, listing.total)
        if folded(one) not in shown and checksum(one) not in listing.left_out
    ]
    others = [one for one in others if has_figures(link, (column, one), ledger, step.new.latest)]
    newcomers = [one for one in others if not has_figures(link, (column, one), ledger, step.old.latest)]
    others, unplaced = ([], newcomers) if listing.extent == "chosen" else (others, [])
    is_ranked = listing.order in ("largest", "smallest") and can_sort and len(leaves) > 1
    if is_ranked:
        values = [figure.value for at in leaves if (figure := ranks[at])]
        # Whoever has put the rows in another order wants that one.
        is_ranked = ranking(values) == listing.order or len(set(values)) < 3
    if not leaves or (not can_grow and listing.extent == "all" and others):
        return (_ranked(lines, link, listing, leaves, [], step, column) if is_ranked else lines), others
    if is_ranked:
        return _ranked(lines, link, listing, leaves, others, step, column), unplaced
    for label in others if listing.extent == "all" else ():
        lines = _with_member(lines, listing, book, column, label)
    return lines, others if listing.extent == "top" and not can_sort else unplaced


def _ranked(
    lines: list[NewLine],
    link: GridLink,
    listing: Listing,
    leaves: dict[int, str],
    others: list[str],
    step: Step,
    column: str,
) -> list[NewLine]:
    sizes = {
        one: rank_value(link, listing.by, (column, one), step.ledger, step.new.latest)
        for one in (*leaves.values(), *others)
    }
    if all(size is None for size in sizes.values()):
        return lines
    count = len(leaves) if listing.extent == "top" else len(sizes)
    order = top_of(sizes, count, is_largest=listing.order == "largest")
    order += [label for label, size in sizes.items() if size is None][: count - len(order)]
    old = {label: lines[at] for at, label in leaves.items()}
    model = lines[sorted(leaves)[len(leaves) // 2]]
    ranked = [old.get(label) or _member(model, (column, label)) for label in order]
    return _in_places(lines, sorted(leaves), ranked)


def _with_member(lines: list[NewLine], listing: Listing, book: Book, column: str, label: str) -> list[NewLine]:
    leaves = leaves_of([line.entry for line in lines], book)[1]
    named = {folded(line.entry.labels[0][1]): at for at, line in enumerate(lines) if len(line.entry.labels) == 1}
    place = max(leaves) + 1
    groups = [name for name in book.labels if name != column and attribute(book, column, label, name)]
    beside = [
        at
        for at, own in leaves.items()
        if groups
        and all(attribute(book, column, own, name) == attribute(book, column, label, name) for name in groups[:1])
    ]
    if listing.order == "label":
        place = next((at for at in leaves if lines[at].labels[-1].casefold() > label.casefold()), place)
    elif listing.order == "source" and not book.is_log:
        keys = list(book.members[column])
        before = [named[key] for key in keys[: keys.index(folded(label))] if key in named]
        is_total_before = before and before[-1] > max(leaves)
        place = place if is_total_before else before[-1] + 1 if before else min(leaves)
    elif beside and beside == list(range(beside[0], beside[-1] + 1)) and len(beside) < len(leaves):
        place = beside[-1] + 1
    model = lines[min(leaves, key=lambda at: abs(at - place + 0.6))]
    return [*lines[:place], _member(model, (column, label)), *lines[place:]]


def _member(model: NewLine, label: tuple[str, str]) -> NewLine:
    own = model.labels[-1]
    indent = own[: len(own) - len(own.lstrip())]
    return NewLine(Entry("", labels=(label,)), (*[""] * (len(model.labels) - 1), indent + label[1]), None, model.look)


def _renamed(label: str, count: int, peers: Sequence[str], step: Step) -> str | None:
    if not count or not (found := period_of(label)):
        return label
    name = respelled(found.text, found.period, moved_on(found.period, count, by_weeks=step.old.pace == "week"), peers)
    return name and label[: found.start] + name + label[found.end :]
