"""The rows or columns of a result: periods, labels, or some rows beside the rest."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal

from draftdeck.making.facts.tables.blocks import PART_LABEL
from draftdeck.making.facts.tables.query import QueryError
from draftdeck.making.facts.tables.reach import Reach
from draftdeck.making.facts.tables.results import Line
from draftdeck.making.facts.tables.selection import BLANK, Filter, label_named
from draftdeck.making.facts.tables.sums import Withheld
from draftdeck.making.facts.tables.timeline import Span
from draftdeck.making.facts.tables.views import Among, Slice, View
from draftdeck.messages import Notice

TOTAL = Line("(total)", Notice("Total"), "total")
_MOST_LINES, _MOST_PERIODS = 40, 37

type Axis = list[tuple[Line, Slice]]


def by_period(reach: Reach, grain: str, span: Span | None, most: int = 0) -> Axis:
    buckets = reach.buckets(grain or reach.usual)
    if span:
        buckets = [one for one in buckets if one.first <= span.last and span.first <= one.last]
    axis: Axis = []
    for bucket in buckets[-(most or _MOST_PERIODS) :]:
        own = Span(max(bucket.first, span.first), min(bucket.last, span.last)) if span else bucket
        label = reach.timeline.label(bucket, grain)
        if own != bucket or not reach.whole.holds(bucket):
            held = Span(max(own.first, reach.all.first), min(own.last, reach.all.last))
            label = (
                Notice("{period} (incomplete)", period=label)
                if held == bucket
                else Notice("{period} (only {days})", period=label, days=reach.timeline.label(held))
            )
        role = "part" if own != bucket or not reach.whole.holds(bucket) else ""
        axis.append((Line(reach.key(bucket), label, role), Slice(span=own)))
    return axis


def by_labels(
    views: Sequence[View], names: tuple[str, ...], span: Span | None, top: int, size: Callable[[Slice], Decimal | None]
) -> Axis:
    """The largest come first and the smallest are one line. Rows of unlike things keep their order."""
    view, measures = views[0], [(one.per or one).measure for one in views]
    groups = {
        key: rows
        for key, rows in (view.per or view).groups(names).items()
        if (key, names) != (("",), (PART_LABEL,))
        and any(one.values[row] is not None or row in one.faults for one in measures for row in rows)
    }
    is_apart = any(name in view.tidy.apart for name in names)
    slices = {key: Slice((Among(names, frozenset([key])),)) for key in groups}
    sizes = {}
    for key, part in slices.items():
        view.tidy.pause()
        with suppress(Withheld):
            sizes[key] = size(part & Slice(span=span))
    keys = sorted(groups, key=lambda key: min(groups[key]) % view.tidy.height)
    if top or not is_apart or len(keys) > _MOST_LINES:
        keys.sort(key=lambda key: (sizes.get(key) is None, -(sizes.get(key) or 0)))
    most = top or _MOST_LINES
    shown = keys if len(keys) <= most + (not top) else keys[:most]
    axis: Axis = [(Line(" / ".join(key), " / ".join(filter(None, key)) or BLANK), slices[key]) for key in shown]
    if len(shown) < len(keys):
        rest = Line("(rest)", Notice("Others ({count:,})", count=len(keys) - len(shown)), "rest")
        axis.append((rest, Slice((Among(names, frozenset(shown), is_rest=True),))))
    return axis


def by_focus(view: View, filters: Sequence[Filter]) -> Axis:
    names = []
    for condition in filters:
        if not (name := label_named(view.tidy, condition.column)):
            raise QueryError(Notice('the table has no column "{column}"', column=condition.column))
        names.append(name)
    wanted = [one.matching(view.tidy.values_of(name)) for one, name in zip(filters, names, strict=True)]
    keys = [key for key in (view.per or view).groups(tuple(names)) if all(map(set.__contains__, wanted, key))]
    if not keys:
        raise QueryError(Notice('no row has "{condition}"', condition=", ".join(map(str, filters))))
    label = " / ".join(one.value if one.sign == "=" else str(one) for one in filters)
    return [
        (Line(label, label), Slice((Among(tuple(names), frozenset(keys)),))),
        (Line("(rest)", Notice("All others"), "rest"), Slice((Among(tuple(names), frozenset(keys), is_rest=True),))),
    ]
