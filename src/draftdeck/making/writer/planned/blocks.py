"""Builds a slide from its checked lines, and fits it to one page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from draftdeck import deck
from draftdeck.deck import Content, Slide, escape
from draftdeck.deck.chart_traits import CHART_TRAITS, Drawing
from draftdeck.making.facts.labels import label_key
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.quick.words import without_full_stop
from draftdeck.text import later_of_two, read_heading, read_quantity

_DEEPEST = 8


@dataclass(frozen=True)
class SlideArranger:
    """All that a slide is built from besides its lines."""

    visual: str
    assignment: Assignment
    highlight: Sequence[str] = ()
    source: str = ""
    picture: deck.Image | None = None

    def fitted(self, lines: Sequence[SlideLine]) -> tuple[Slide, list[SlideLine]]:
        """Returns the fullest slide that takes one page, and the lines that had to be left out."""
        kept, left_out = list(lines), []
        for line in _least_needed_first(lines):
            if self.assignment.room.fits(self.slide(kept)):
                break
            kept.remove(line)
            left_out.append(line)
        return self.slide(kept), left_out

    def slide(self, lines: Sequence[SlideLine]) -> Slide:
        def parts(field: str) -> list[list[str]]:
            return [line.cells for line in lines if line.field == field]

        def sentence(field: str) -> str:
            return escape(" ".join(line.text for line in lines if line.field == field))

        exhibit = self._exhibit(parts("rows"), parts("items"), parts("links"), parts("axes"))
        figures, statements = parts("tiles"), parts("points")
        if len(figures) == 1 and isinstance(next(iter(exhibit), None), deck.Chart):
            # One tile above a chart looks lost.
            [[figure, *words]], figures = figures, []
            statements.insert(0, [*words[:1], figure, *words[1:]])
        tiles: list[Content] = [deck.Diagram(kind="kpi", entries=_entries(figures))] if figures else []
        items = [deck.Item(text=self._point(point)) for point in statements]
        points: list[Content] = [deck.Bullets(items=items)] if items else []
        side_by_side = exhibit and points and not isinstance(exhibit[0], deck.Quote)
        body: list[deck.Block] = [deck.Columns(columns=[exhibit, points])] if side_by_side else [*exhibit, *points]
        return Slide(
            title=without_full_stop(sentence("title")),
            blocks=[*tiles, *body],
            lead=sentence("lead"),
            takeaway=sentence("takeaway"),
            source=escape(self.source),
        )

    def _point(self, parts: list[str]) -> str:
        colon = self.assignment.phrases.led.format("", "")
        keyword, *rest = [escape(part) for part in parts if part] or [""]
        return f"**{keyword}{colon.rstrip()}**{colon[1:]}{' '.join(rest)}" if rest else keyword

    def _exhibit(
        self, rows: list[list[str]], items: list[list[str]], links: list[list[str]], axes: list[list[str]]
    ) -> list[Content]:
        if len(rows) > 1:
            return [self._of_rows(rows)]
        if links and self.visual == "tree":
            return [deck.Tree(items=list(_branches(links)))]
        if links:
            arrows = [[*map(escape, link), ""] for link in links]
            return [deck.Flow(links=[deck.Link(source=a, target=b, label=label) for a, b, label, *_ in arrows])]
        if items and self.visual == "quote":
            return [deck.Quote(text=escape(items[0][0]), author=escape(" ".join(items[0][1:])))]
        if items:
            kind = "cards" if self.visual == "matrix" and len(items) != 4 else cast(deck.DiagramKind, self.visual)
            entries = [entry.model_copy(update={"label": self._marked(entry.label)}) for entry in _entries(items)]
            across, up = [escape(" ".join(axis)) for axis in axes] if len(axes) == 2 and kind == "matrix" else ["", ""]
            return [deck.Diagram(kind=kind, entries=entries, x_axis=across, y_axis=up)]
        return [self.picture] if self.picture else []

    def _of_rows(self, rows: list[list[str]]) -> Content:
        chart = CHART_TRAITS.get(self.visual)
        if chart and chart.drawing is Drawing.WATERFALL:
            rows = balanced(rows, self.assignment.phrases.other)
        header, *body = ([escape(cell) for cell in row] for row in rows)
        if chart and len(body) > 1:
            # Greying the other categories of several series would leave bars that the legend does not explain.
            is_by_series = len(header) > 2 and chart.drawing is not Drawing.BARS_AND_LINE
            names = rows[0][1:] if is_by_series else [row[0] for row in rows[1:]]
            highlight = [name for name in names if self._is_chosen(name)] or _latest_of_two(rows[0][1:])
            return deck.Chart(kind=chart.kind, header=header, rows=body, highlight=highlight)
        if self.visual == "gantt" and len(header) in (3, 4):
            return deck.Gantt(header=header, rows=body)
        header[1:] = map(self._marked, header[1:])
        return deck.Table(header=header, rows=[[self._marked(first), *rest] for first, *rest in body])

    def _is_chosen(self, name: str) -> bool:
        return bool(name) and label_key(name) in map(label_key, self.highlight)

    def _marked(self, label: str) -> str:
        return f"**{label}**" if self._is_chosen(deck.plain(label)) else label


def balanced(rows: list[list[str]], other: str) -> list[list[str]]:
    """Returns a waterfall's rows, with one more for what its changes leave unexplained beyond their rounding."""
    figures = [figure for row in rows[1:] if len(row) == 2 and (figure := read_quantity(row[1]))]
    if not 3 <= len(figures) == len(rows) - 1 or len({figure.suffix for figure in figures}) > 1:
        return rows
    decimals = max(figure.decimals for figure in figures)
    rest = figures[-1].number - math.fsum(figure.number for figure in figures[:-1])
    if abs(rest) <= sum(10**-figure.decimals for figure in figures) / 2:
        return rows
    return [*rows[:-1], [other, f"{rest:+,.{decimals}f}{figures[0].suffix}"], rows[-1]]


def _latest_of_two(series: list[str]) -> list[str]:
    """Of this period beside the last, this one is the news."""
    later = later_of_two([read_heading(name).name for name in series])
    return [] if later is None else [series[later]]


def _entries(lines: list[list[str]]) -> list[deck.Entry]:
    parts = ([escape(part) for part in line if part] for line in lines)
    return [deck.Entry(label=label, details=details) for label, *details in filter(None, parts)]


def _branches(links: list[list[str]]) -> Iterator[deck.Item]:
    """Every link gives one box, whatever loops or repeats a model wrote."""
    unplaced = list(dict.fromkeys((parent, child) for parent, child, *_ in links))

    def below(name: str, level: int) -> Iterator[deck.Item]:
        yield deck.Item(text=escape(name), level=min(level, _DEEPEST))
        own = [link for link in unplaced if link[0] == name]
        unplaced[:] = [link for link in unplaced if link[0] != name]
        for _, child in own:
            yield from below(child, level + 1)

    while unplaced:
        children = {child for _, child in unplaced}
        yield from below(next((parent for parent, _ in unplaced if parent not in children), unplaced[0][0]), 0)


def _least_needed_first(lines: Sequence[SlideLine]) -> list[SlideLine]:
    def own(field: str) -> list[SlideLine]:
        return [line for line in reversed(lines) if line.field == field]

    body = own("rows")[:-2] or own("items")[:-1] or own("links")[:-1]
    points = own("points") if body else own("points")[:-1]
    tiles = own("tiles") if body else []
    return [*own("lead"), *tiles, *own("takeaway"), *points, *body]
