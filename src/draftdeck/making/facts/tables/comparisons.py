"""Compares each line of a result with its budget, with an earlier period, or with the total."""

from collections.abc import Callable
from decimal import Decimal

from draftdeck.making.facts.tables.query import QueryError
from draftdeck.making.facts.tables.results import Line
from draftdeck.making.facts.tables.tidy import scale_of
from draftdeck.making.facts.tables.timeline import Span
from draftdeck.making.facts.tables.views import Figure, Slice, View
from draftdeck.messages import Notice


class Comparison:
    """`reference` views the budget or last year's figures, where a column or another table holds them."""

    def __init__(self, name: str, view: View, reference: View | None, title: str) -> None:
        self.name, self.view, self.reference, self.title = name, view, reference, title
        if not reference and (name in ("budget", "forecast") or (name != "total" and not view.reach)):
            raise QueryError(Notice('"{column}" has nothing to be compared with as "{name}"', column=title, name=name))

    def lines(self, span: Span | None, *, is_by_period: bool) -> list[Line]:
        if self.name == "total":
            return [Line("share", Notice("Share"), "share")]
        if self.reference:
            other = self.reference.measure.title
        elif not is_by_period and span and self.view.reach and (earlier := self._earlier(span)):
            other = self.view.reach.timeline.label(earlier)
        else:
            other = Notice("the period before") if self.name == "previous" else Notice("a year before")
        lines = [Line(f"{self.name} gap", Notice("Gap to {other}", other=other), "gap")]
        if self.name in ("budget", "forecast"):
            lines.append(Line(f"{self.name} attainment", Notice("Percent of {other}", other=other), "attainment"))
        else:
            lines.append(Line(f"{self.name} growth", Notice("Change on {other}", other=other), "growth"))
        is_shown_already = is_by_period and self.name == "previous"
        return lines if is_shown_already else [Line(self.name, other, "reference"), *lines]

    def figures(self, part: Slice, whole: Slice) -> dict[str, Figure]:
        """Returns the figures that a line has, by their roles. Raises `Withheld`."""
        if not (own := self.view.figure(part)):
            return {}
        value, unit = own
        if self.name == "total":
            is_a_part = self.view.way == "sum" and not self.view.per and self.view.measure.kind not in ("rate", "score")
            total = self.view.figure(whole) if is_a_part else None
            return {"share": (100 * value / total[0], "%")} if total and 0 <= value <= total[0] > 0 else {}
        if not (found := self._other(part)):
            return {}
        other = found[0] * scale_of(found[1]) / scale_of(unit) if found[1] and unit else found[0] * self._scale(found)
        if unit == "%":
            return {"reference": (other, unit), "gap": (value - other, "pt")}
        figures = {"reference": (other, unit), "gap": (value - other, unit)}
        if other > 0 <= value:
            figures |= {"attainment": (100 * value / other, "%"), "growth": (100 * (value - other) / other, "%")}
        return figures

    def span_of_reference(self, span: Span | None) -> Span | None:
        return span if self.reference or not span else self._earlier(span)

    def gap_size(self, whole: Slice) -> Callable[[Slice], Decimal | None]:
        return lambda part: abs(gap[0]) if (gap := self.figures(part, whole).get("gap")) else None

    def _scale(self, found: Figure) -> int:
        """A budget in thousands may stand beside actuals that state no unit, on either scale."""
        return self.reference.factor if self.reference and found[1] else 1

    def _other(self, part: Slice) -> Figure | None:
        reach, span = self.view.reach, part.span
        if reach and (not span or not reach.whole.holds(span)):
            return None
        if self.reference:
            is_covered = self.reference.covers(span) if span else not self.reference.reach
            return self.reference.figure(part) if is_covered else None
        earlier = self._earlier(span) if span else None
        return self.view.figure(Slice(part.among, earlier)) if earlier and self.view.covers(earlier) else None

    def _earlier(self, span: Span) -> Span | None:
        if not (reach := self.view.reach):
            return None
        if self.name == "previous":
            return reach.before(span)
        return Span(span.first - 364, span.last - 364) if span.last - span.first == 6 else span.years_later(-1)
