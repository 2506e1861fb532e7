"""Where a refresh takes a deck's periods, and what its figures come to there."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal

from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import Formula, Label, Moment, sums_in
from draftdeck.making.refresh.data.ledger import Ledger
from draftdeck.making.refresh.data.period_names import moved_on, periods_in, respelled
from draftdeck.making.refresh.linking.stretches import is_a_whole_period
from draftdeck.making.refresh.slides.figures import as_shown
from draftdeck.making.refresh.slides.links import Rule
from draftdeck.messages import Notice
from draftdeck.text import FoundPeriod, normalise

_BEFORE_A_START = re.compile(r"\b(?:since|from|between) $", re.IGNORECASE)
_AFTER_A_START = re.compile(r"度? ?(?:[-~〜–]|から|以[降来]|(?:to|through) )")
SEVERAL = Notice("several sums gave its old value, and they now differ")


@dataclass(frozen=True)
class Step:
    """From the calendar that a shape was made for to that of the new data."""

    ledger: Ledger
    old: Calendar
    new: Calendar

    @property
    def is_undated(self) -> bool:
        """Whether the new data leaves open which period it is for."""
        clock = self.new.clock
        return self.new.latest is None or (self.ledger.last_whole(clock) if clock else self.ledger.titled) is None

    def shown(self, rule: Rule, digit: Decimal, at: Moment | None, labels: tuple[Label, ...] = ()) -> Decimal | None:
        """Returns a figure as the slide is to show it. `digit` is the worth of its last."""
        if (value := self.ledger.value(rule.formula, at, labels)) is None:
            return None
        shown = as_shown(value, rule, digit)
        others = ((one, self.ledger.value(one.formula, at, labels)) for one in rule.rivals)
        is_agreed = all(
            own is None or abs(as_shown(own, one, digit) - shown) <= abs(shown).scaleb(-9) for one, own in others
        )
        return shown if is_agreed else None

    def why(self, rule: Rule, at: Moment | None, labels: tuple[Label, ...] = ()) -> str:
        if self.ledger.value(rule.formula, at, labels) is not None:
            return SEVERAL
        return self.ledger.why(rule.formula, self.new, at, labels)

    def source(self, formula: Formula, at: Moment | None, labels: tuple[Label, ...] = ()) -> str:
        return self.ledger.source(formula, self.new, at, labels)


@dataclass
class Renaming:
    """The periods that some figures begin and end with, each with the one that takes its place."""

    step: Step
    firsts: dict[Moment, Moment] = field(default_factory=dict)
    lasts: dict[Moment, Moment] = field(default_factory=dict)

    def add(self, formulas: Iterable[Formula]) -> "Renaming":
        old, new = self.step.old.latest, self.step.new.latest
        if old is not None and new is not None:
            self.lasts[old] = new
            for stretch in {one.stretch for formula in formulas for one in sums_in(formula) if one.stretch}:
                (first, last), (new_first, new_last) = stretch.ends(old), stretch.ends(new)
                # What stays where it is must not hold back a figure that names the same period and moves.
                if self.lasts.get(last, last) == last:
                    self.lasts[last] = new_last
                if first is not None and new_first is not None and first != last:
                    self.firsts[first] = max(new_first, self.firsts.get(first, new_first))
        return self

    def names(self, text: str) -> Iterator[tuple[FoundPeriod, str | None]]:
        """Yields each name that has moved, with its new spelling, or None if we cannot spell that."""
        calendar, plain = self.step.old, normalise(text)
        for found in periods_in(text):
            period = found.period
            if not is_a_whole_period(period, calendar) or not (extent := calendar.extent(period)):
                continue
            is_a_start = _BEFORE_A_START.search(plain, 0, found.start) or _AFTER_A_START.match(plain, found.end)
            length = extent[1] - extent[0] + 1
            for moves in (self.firsts, self.lasts) if is_a_start and length == 1 else (self.lasts, self.firsts):
                if inside := [moment for moment in moves if extent[0] <= moment <= extent[1]]:
                    moment = calendar.latest if calendar.latest in inside else max(inside)
                    if steps := (moves[moment] - extent[0]) // length:
                        yield (
                            found,
                            respelled(found.text, period, moved_on(period, steps, by_weeks=calendar.pace == "week")),
                        )
                    break

    def renamed(self, text: str) -> str:
        for found, name in reversed(list(self.names(text))):
            text = text[: found.start] + (name or found.text) + text[found.end :]
        return text


def advanced(calendar: Calendar, ledger: Ledger, asked: Moment | None) -> Calendar:
    """Returns a calendar at the latest period of the new data, or at the one that was asked for."""
    last = ledger.last_whole(calendar.clock) if calendar.clock else None
    if asked is not None:
        return replace(calendar, latest=asked, lag=max(0, (last or asked) - asked))
    if calendar.clock:
        return calendar if last is None else replace(calendar, latest=last - calendar.lag)
    if calendar.latest is None or ledger.titled is None:
        return calendar
    years = (
        (ledger.titled - calendar.latest + 3) // calendar.per_year
        if abs(ledger.titled - calendar.latest) > 5 * calendar.per_year
        else 0
    )
    return replace(calendar, latest=ledger.titled - years * calendar.per_year)
