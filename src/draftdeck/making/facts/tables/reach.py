"""The periods that a measure covers: which are whole, which is the latest, and those that a query names."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby, pairwise

from draftdeck.making.facts.tables.query import QueryError
from draftdeck.making.facts.tables.timeline import GRAINS, NO_YEAR, Span, Timeline
from draftdeck.messages import Notice
from draftdeck.text import folded, normalise, read_period

YEAR_TO_DATE = "year to date"
_GRAIN = rf"(?: ({'|'.join(GRAINS)})s?)?"
_RELATIVE = re.compile(rf"(latest|previous){_GRAIN} ?([-+] ?\d{{1,4}})?")
_LAST = re.compile(rf"last (\d{{1,4}}){_GRAIN}")
_MOST_QUIET_DAYS = 6
_USUAL_GAPS = 0.02


class Reach:
    """`counts` has the number of rows in each span that holds figures."""

    def __init__(self, timeline: Timeline, counts: Mapping[Span, int], last_period: str = "") -> None:
        self.timeline, self.spans = timeline, sorted(counts)
        self._buckets: dict[str, list[Span]] = {}
        self.all = Span(self.spans[0].first, self.spans[-1].last)
        self.usual = timeline.grain
        first, last = self.all
        if timeline.grain == "day":
            months = self.buckets("month")
            first = months[0].first if self._fills_its_month(at_end=False) else first
            is_whole = last_period == "whole" or (not last_period and self._fills_its_month(at_end=True))
            last = months[-1].last if is_whole else last
            self.all = Span(first, last)
            self.usual = "month" if len(months) > 1 else "week" if len(self.buckets("week")) > 2 else "day"
        elif len(self.spans) > 1:
            *before, now = (counts[span] for span in self.spans[-4:])
            is_short = len(before) > 1 and len(set(before)) == 1 and now < before[0]
            last = self.spans[-2].last if last_period == "part" or (is_short and not last_period) else last
        self.whole = Span(first, last)
        """Within this, nothing is missing."""

    def buckets(self, grain: str) -> list[Span]:
        if grain not in self.timeline.grains:
            raise QueryError(Notice("the table's periods cannot be gathered by {grain}", grain=grain))
        if grain not in self._buckets:
            self._buckets[grain] = list(dict.fromkeys(self.timeline.bucket(span, grain) for span in self.spans))
        return self._buckets[grain]

    def whole_buckets(self, grain: str = "") -> list[Span]:
        return [one for one in self.buckets(grain or self.usual) if self.whole.holds(one)]

    def latest(self, grain: str = "", steps: int = 0) -> Span:
        buckets = self.buckets(grain or self.usual)
        if not 0 <= (at := self._latest_index(grain or self.usual) + steps) < len(buckets):
            raise QueryError(Notice("the table does not reach that period"))
        return buckets[at]

    def key(self, span: Span) -> str:
        """Names a span by its distance from the latest whole period, so that the name serves next month too."""
        for grain in (self.usual, *self.timeline.grains):
            if span in (buckets := self.buckets(grain)):
                steps = buckets.index(span) - self._latest_index(grain)
                name = "latest" if grain == self.usual else f"latest {grain}"
                return f"{name}{steps:+}" if steps else name
        if span == self.year_to_date():
            return YEAR_TO_DATE
        inside = [one for one in self.buckets(self.usual) if span.holds(one)]
        if inside and (inside[0].first, inside[-1].last) == span:
            return f"{self.key(inside[0])} to {self.key(inside[-1])}"
        return self.timeline.label(span)

    def year_to_date(self) -> Span:
        latest = self.latest("month" if self.timeline.grain == "day" else "")
        if "year" not in self.timeline.grains:
            return Span(
                max(self.all.first, date(date.fromordinal(latest.last - 3).year, 1, 1).toordinal()), latest.last
            )
        return Span(max(self.all.first, self.timeline.bucket(latest, "year").first), latest.last)

    def before(self, span: Span) -> Span | None:
        """Returns as many periods as a span has, just before it."""
        for grain in reversed(self.timeline.grains):
            buckets = self.buckets(grain)
            inside = [at for at, one in enumerate(buckets) if span.holds(one)]
            if inside and (buckets[inside[0]].first, buckets[inside[-1]].last) == span:
                start = inside[0] - len(inside)
                return Span(buckets[start].first, buckets[inside[0] - 1].last) if start >= 0 else None
        return None

    def last_in(self, span: Span) -> Span | None:
        at = bisect_left(self.spans, Span(span.last + 1, 0)) - 1
        return self.spans[at] if at >= 0 and self.spans[at].first >= span.first else None

    def named(self, text: str) -> Span:
        """Raises `QueryError` for words that name no period."""
        words = " ".join(normalise(text).lower().split())
        if words in (YEAR_TO_DATE, "ytd"):
            return self.year_to_date()
        if match := _RELATIVE.fullmatch(words):
            return self.latest(match[2], int((match[3] or "0").replace(" ", "")) - (match[1] == "previous"))
        if match := _LAST.fullmatch(words):
            buckets = self.buckets(match[2] or self.usual)[: self._latest_index(match[2] or self.usual) + 1]
            return Span(buckets[-max(1, int(match[1])) :][0].first, buckets[-1].last)
        if " to " in words:
            first, last = map(self.named, words.split(" to ", 1))
            return Span(first.first, last.last)
        for grain in self.timeline.grains[self.timeline.grain == "day" :]:
            for span in reversed(self.buckets(grain)):
                if folded(self.timeline.label(span, grain)) == folded(words):
                    return span
        if not (period := read_period(words)):
            raise QueryError(Notice('"{text}" is not a period', text=text))
        if period.year:
            return self.timeline.span_of(period)
        spans = (
            self.timeline.span_of(period._replace(year=date.fromordinal(self.all.last).year - back, is_fiscal=True))
            for back in (0, 1)
        )
        return min(spans, key=lambda span: span.first > self.all.last)

    def is_absolute(self, text: str) -> bool:
        return bool(text) and not re.match(r"latest|previous|last |year to|ytd", text.strip().lower())

    @property
    def has_years(self) -> bool:
        return abs(date.fromordinal(self.all.first).year - NO_YEAR) > 50

    def _latest_index(self, grain: str) -> int:
        buckets = self.buckets(grain)
        return max((at for at, one in enumerate(buckets) if self.whole.holds(one)), default=len(buckets) - 1)

    def _fills_its_month(self, *, at_end: bool) -> bool:
        """Whether the days without records at the table's edge are no more than are usual elsewhere in it."""
        by_month = groupby(self.spans, lambda span: self.timeline.bucket(span, "month"))
        edges = [(month, max(own).last if at_end else min(own).first) for month, own in by_month]
        *others, (month, edge) = edges if at_end else edges[::-1]
        quiet = range(edge + 1, month.last + 1) if at_end else range(month.first, edge)
        if len(quiet) <= max(((one.last - day if at_end else day - one.first) for one, day in others), default=0):
            return True
        if at_end and others and edge - month.first >= max(day - one.first for one, day in others):
            return True
        if len(quiet) > _MOST_QUIET_DAYS:
            return False
        weekdays = {span.first % 7 for span in self.spans}
        return not any(day % 7 in weekdays for day in quiet) or self._is_a_usual_gap(quiet, weekdays)

    def _is_a_usual_gap(self, quiet: Sequence[int], weekdays: set[int]) -> bool:
        def working(days: Sequence[int]) -> int:
            return sum(day % 7 in weekdays for day in days[: 2 * _MOST_QUIET_DAYS])

        gaps = [working(range(earlier.last + 1, later.first)) for earlier, later in pairwise(self.spans)]
        return sum(gap >= working(quiet) for gap in gaps) > _USUAL_GAPS * len(gaps)
