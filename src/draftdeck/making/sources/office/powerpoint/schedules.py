"""Bars under a time scale, as a table of tasks with their first and last periods."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.powerpoint.drawn_lines import drawn_line
from draftdeck.making.sources.office.powerpoint.geometry import POINT, Nearby, ShapeBounds, around
from draftdeck.making.sources.office.powerpoint.shapes import TITLES, SourceShape, leaves, without
from draftdeck.making.sources.office.powerpoint.slide_tables import cell_places, has_true_rows, shaded_stretches
from draftdeck.making.sources.office.powerpoint.text_places import text_places
from draftdeck.making.sources.office.powerpoint.time_scales import Label, TimeScale, time_scales
from draftdeck.making.sources.prose import ends_sentence
from draftdeck.making.sources.tables.cells import Grid, is_value, tidy_cell
from draftdeck.messages import Notice

_MARKERS = re.compile(r"diamond|flowChart(?:Decision|Merge|Extract|Connector)|triangle|star\d+|ellipse")
_TYPED_MARKER = re.compile("[▲△▼▽◆◇★☆●]")
_JAPANESE = re.compile("[ぁ-鿿]")
_SLACK = 0.2
"""Of a column: how far a bar may be drawn into the next one without meaning it."""
_TALLEST_BAR = 130 * POINT
_LARGEST_MARKER = 36 * POINT
_NEXT_TO = 24 * POINT
_MOST_LINES = 3
_LONGEST_TASK = 30
_MOST_SCALES = 6


class _Bar(NamedTuple):
    box: ShapeBounds
    shape: SourceShape | None
    """None for the shaded cells of a table."""
    is_point: bool = False


def with_schedules_read(shapes: list[SourceShape], collector: Collector) -> list[SourceShape]:
    """The shapes, with those of each schedule replaced by its table."""
    for _ in range(_MOST_SCALES):
        placed = [shape for shape in leaves(shapes) if shape.box and shape.role not in TITLES]
        labels = [label for shape in placed for label in _labels(shape)]
        uprights = [
            box
            for shape in placed
            if not shape.lines and not shape.cells and (box := shape.box) and box.height > box.width
        ]
        scales = list(time_scales(labels, uprights, collector.pause))[:_MOST_SCALES]
        for scale in scales:
            lower = [
                other.box.top
                for other in scales
                if other.box.top > scale.box.bottom and other.names[:2] == scale.names[:2]
            ]
            schedule = _Schedule(scale, placed, labels, min(lower, default=1e15), collector)
            if schedule.is_one:
                shapes = schedule.in_place_of_its_parts(shapes)
                break
        else:
            break
    return shapes


class _Schedule:
    def __init__(
        self, scale: TimeScale, shapes: list[SourceShape], labels: list[Label], bottom: float, collector: Collector
    ) -> None:
        self._scale, self._collector, self._box = scale, collector, scale.box
        self._column = self._box.width / len(scale.names)
        self._table = scale.labels[0].shape if scale.labels[0].is_cell else None
        own = set(scale.labels)
        self._labels = Nearby((label.box, label) for label in labels if label not in own)
        self._used = {label.shape for label in scale.labels if not label.is_cell}
        if self._table and self._table.box:
            bottom = self._table.box.bottom + _NEXT_TO
        found = [bar for shape in shapes if shape not in self._used for bar in self._as_bars(shape)]
        found = [bar for bar in found if self._box.bottom < bar.box.centre.imag < bottom and self._is_on_scale(bar)]
        if any(bar.shape and not bar.is_point for bar in found):
            found = [bar for bar in found if bar.shape]
        nearby = Nearby((bar.box, bar) for bar in found)
        self._bars = [bar for bar in found if not self._is_backdrop(bar, nearby)]
        self._bare = Nearby((bar.box, bar) for bar in self._bars if not (bar.shape and bar.shape.lines))
        self._bar_shapes = {bar.shape for bar in self._bars}

    @property
    def is_one(self) -> bool:
        """Cards under years, and a table of figures made of shapes, have no bar over several periods."""
        bars = [bar for bar in self._bars if not bar.is_point]
        figures = sum(bool(bar.shape and is_value(tidy_cell(bar.shape.text))) for bar in bars)
        is_long = any(
            len(set(self._periods(bar))) > 1 for bar in bars if bar.box.width < self._box.width - self._column / 2
        )
        is_staggered = len({round(bar.box.left / self._column) for bar in bars}) > 1 and all(
            map(self._row_labels, bars)
        )
        is_staggered &= len({round(bar.box.centre.imag / _NEXT_TO) for bar in bars}) * 2 > len(bars)
        return len(self._bars) > 1 and figures * 2 < len(bars) and (is_long or is_staggered)

    def in_place_of_its_parts(self, shapes: list[SourceShape]) -> list[SourceShape]:
        bars = sorted(self._bars, key=lambda bar: (round(bar.box.centre.imag / _NEXT_TO * 2), bar.box.left))
        is_sure = not self._scale.is_vague and (self._scale.is_marked or self._lines_up())
        named = [(self._name(bar), self._periods(bar) if is_sure else ("", "")) for bar in bars]
        rows = [[name, *periods] for name, periods in dict.fromkeys(named) if name]
        if not all(
            name and all(periods) for (name, periods), bar in zip(named, bars, strict=True) if name or not bar.is_point
        ):
            self._collector.warn(
                Notice(
                    "the schedule on slide {number} does not show for sure when each task starts and ends, so those "
                    "dates were left out. Type them, or give the schedule as a table.",
                    number=self._collector.page,
                )
            )
        if self._table and self._take_table(rows):
            self._used.add(self._table)
        self._used.update(bar.shape for bar in bars if bar.shape and bar.shape is not self._table)
        is_japanese = any(_JAPANESE.search(cell) for row in rows for cell in row)
        header = ["項目", "開始", "終了"] if is_japanese else ["Task", "Start", "End"]
        box = around([self._box, *(bar.box for bar in bars)])
        table = replace(
            self._scale.labels[0].shape, role="", box=box, lines=[], cells=[header, *rows], is_schedule=True
        )
        return [*without(shapes, self._used), *([table] if rows else [])]

    def _as_bars(self, shape: SourceShape) -> Iterator[_Bar]:
        self._collector.pause()
        if shape is self._table:
            yield from (_Bar(box, None) for box in shaded_stretches(shape, self._box))
        if not (box := shape.box) or shape.kind not in ("sp", "cxnSp") or len(shape.lines) > _MOST_LINES:
            return
        line = drawn_line(shape)
        if _MARKERS.fullmatch(shape.outline) and max(box.width, box.height) <= _LARGEST_MARKER:
            yield _Bar(box, shape, is_point=True)
        elif line and not line.is_block:
            # A plain thin line is a rule, and one that is fixed to a bar shows what depends on it.
            if box.height < POINT * 2 and not any(line.glued) and (any(line.heads) or shape.line_points >= 3):
                yield _Bar(box.grown(0, 4 * POINT), shape)
        elif shape.is_boxed and POINT * 2 < box.height < _TALLEST_BAR and "allout" not in shape.outline:
            yield _Bar(box, shape)
        elif _TYPED_MARKER.match(shape.text.strip()):
            place = text_places(shape, box)[0]
            yield _Bar(place._replace(right=place.left + shape.lines[0].points * POINT), shape, is_point=True)

    def _is_on_scale(self, bar: _Bar) -> bool:
        """A stripe behind a whole row starts at the row's name, and a remark under the schedule is a sentence."""
        is_wide = bar.box.width > self._box.width - self._column / 2
        text = bar.shape.text if bar.shape else ""
        is_remark = is_wide and (len(text) > _LONGEST_TASK or ends_sentence(text)) and not self._row_labels(bar)
        is_stripe = is_wide and bar.box.left < self._box.left - self._column / 2
        return self._box.left < bar.box.centre.real < self._box.right and not is_remark and not is_stripe

    def _is_backdrop(self, bar: _Bar, others: Nearby[_Bar]) -> bool:
        """A lane holds bars, and the cells of a grid fill their row."""
        self._collector.pause()
        if bar.is_point or not bar.shape or bar.shape.lines:
            return False
        level = others.touching(bar.box._replace(left=self._box.left, right=self._box.right).inner(0.01))
        cells = [
            other
            for other in level
            if other.box[1::2] == bar.box[1::2] and abs(other.box.width - bar.box.width) < POINT
        ]
        holds_bar = any(
            not other.is_point and bar.box.holds(other.box) and other.box.height < bar.box.height - POINT
            for other in level
        )
        return holds_bar or len(cells) >= len(self._scale.names)

    def _lines_up(self) -> bool:
        """Whether the bars end between the names, which shows that each name stands over the middle of its period."""
        ends = [end for bar in self._bars if not bar.is_point for end in (bar.box.left, bar.box.right)]
        return (
            sum(min(abs(end - edge) for edge in self._scale.edges) < self._column * _SLACK for end in ends)
            >= len(ends) * 0.7
        )

    def _periods(self, bar: _Bar) -> tuple[str, str]:
        edges, names, middle = self._scale.edges, self._scale.names, bar.box.centre.real
        if bar.is_point:
            # A mark on the line between two periods may be the end of one or the start of the other.
            slack = self._column * _SLACK / 3
            first, last = bisect(edges, middle - slack), bisect(edges, middle + slack)
            return (names[first - 1],) * 2 if first == last and 0 < first < len(edges) else ("", "")
        slack = min(self._column * _SLACK, bar.box.width / 3)
        first, last = bisect(edges, bar.box.left + slack), bisect(edges, bar.box.right - slack)
        return names[first - 1] if 0 < first < len(edges) else "", names[last - 1] if 0 < last < len(edges) else ""

    def _row_labels(self, bar: _Bar) -> list[Label]:
        """The words to the left of the scale that are level with a bar, and in a table those to the right too."""
        self._collector.pause()
        height = bar.box.centre.imag
        level = self._labels.touching(ShapeBounds(0, height, 1e12, height))
        found = [
            label
            for label in level
            if label.box.centre.real < self._box.left or (label.is_cell and label.box.left >= self._box.right - POINT)
        ]
        # Rows grow to fit their text, and the file may not say by how much.
        return [
            label
            for label in sorted(found, key=lambda label: label.box.left)
            if not label.is_cell or not bar.shape or has_true_rows(label.shape)
        ]

    def _name(self, bar: _Bar) -> str:
        labels = self._row_labels(bar)
        own = tidy_cell(bar.shape.text) if bar.shape else ""
        own = _TYPED_MARKER.sub("", own, count=1).strip() if bar.is_point else own
        if not own:
            near = self._labels.touching(bar.box.grown(_NEXT_TO, _NEXT_TO / 2))
            near = [
                label
                for label in near
                if label.shape not in self._bar_shapes and label.shape not in self._used and label not in labels
            ]
            on_it = [label for label in near if not bar.box.grown(0, 4 * POINT).distance(label.box.centre)]
            beside = [label for label in near if not label.is_cell and label.box.centre.real > self._box.left]
            beside.sort(key=lambda label: _gap(bar.box, label.box))
            labels += on_it or [label for label in beside[:3] if self._is_nearest(bar, label)][:1]
        self._used.update(label.shape for label in labels if not label.is_cell)
        return " / ".join(dict.fromkeys(filter(None, [*(label.text for label in labels), own])))

    def _is_nearest(self, bar: _Bar, label: Label) -> bool:
        self._collector.pause()
        gap = _gap(bar.box, label.box)
        return all(_gap(other.box, label.box) >= gap for other in self._bare.touching(label.box.grown(gap, gap)))

    def _take_table(self, rows: Grid) -> bool:
        """Whether the rows say all that the table under the bars does, once those without a bar are added."""
        below = self._labels.touching(ShapeBounds(0, self._box.bottom + POINT, 1e12, 1e12))
        said = {part for row in rows for part in (row[0], *row[0].split(" / "))}
        left = [label for label in below if label.shape is self._table and not said.issuperset(label.text.split(" / "))]
        if any(self._box.left < label.box.centre.real < self._box.right for label in left):
            return False
        rows += [[label.text, "", ""] for label in left]
        return True


def _labels(shape: SourceShape) -> Iterator[Label]:
    if shape.lines and shape.box:
        yield Label(shape.box, tidy_cell(shape.text), shape)
    elif shape.cells and not shape.is_schedule:
        yield from (Label(box, tidy_cell(text), shape, is_cell=True) for box, text, _ in cell_places(shape) if text)


def _gap(bar: ShapeBounds, label: ShapeBounds) -> float:
    """A caption is level with its bar or under it, and seldom above."""
    above = max(bar.top - label.centre.imag, 0)
    return bar.grown(label.width / 2, 0).distance(label.centre) + abs(bar.centre.imag - label.centre.imag) + above * 3
