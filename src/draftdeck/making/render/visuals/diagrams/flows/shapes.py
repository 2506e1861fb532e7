"""A flow's grid as shapes: boxes of one size, diamonds for decisions, connectors and their labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from draftdeck.making.render.canvas import Connector, Point, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Para
from draftdeck.making.render.visuals.diagrams.flows.graph import Arrow, Graph
from draftdeck.making.render.visuals.diagrams.flows.grid import FlowGrid
from draftdeck.making.render.visuals.diagrams.flows.labels import label_place
from draftdeck.making.render.visuals.diagrams.flows.routes import PITCH, Spot, shared_ends, turns_back
from draftdeck.making.render.visuals.diagrams.flows.spacing import Spacing, track_gaps
from draftdeck.making.render.visuals.diagrams.sketch import TURN, Sketch, TooNarrowError

# All in ems.
_NARROWEST_BOX, _USUAL_BOX, _WIDEST_BOX, _WIDEST_LABEL = 4.5, 7.5, 14, 7
_NARROWEST_WRAPPED = 5.8
_DIAMOND_WIDER = 1.4
# A diamond's own text area is half its width, but its widest part has room for more: for one line, and for two.
_DIAMOND_LINE, _DIAMOND_LINES = 0.76, 0.62


@dataclass(frozen=True)
class _Label:
    para: Para
    width: float
    height: float


def draw_grid(graph: Graph, grid: FlowGrid, has_diamonds: bool, sketch: Sketch) -> float:
    diamonds = {box for box in graph.order if has_diamonds and graph.is_decision(box)}
    labels = {arrow: _label(arrow, sketch) for arrow in graph.arrows if arrow.label}
    # If a label finds no place at first, every gap is made wide enough to hold one.
    for is_roomy in (False, True):
        drawing = _Drawing(graph, grid, sketch, diamonds, labels, is_roomy)
        if (shapes := drawing.label_shapes()) is not None:
            sketch.drawn += [*drawing.box_shapes(), *drawing.connectors(), *shapes]
            return drawing.down.length
    raise TooNarrowError


def _label(arrow: Arrow, sketch: Sketch) -> _Label:
    style = sketch.style
    para = Para(arrow.label, sketch.points(0.82), style.accent_text, bold=True, align="center")
    width = style.width(para)
    if width > _WIDEST_LABEL * para.size:
        width = max(width / 2 + 1.5 * para.size, style.word_width(para))
    width = min(width, 2 * _WIDEST_LABEL * para.size) + 2
    return _Label(para, width, sketch.height([[para]], width, most_lines=3))


class _Drawing:
    def __init__(
        self,
        graph: Graph,
        grid: FlowGrid,
        sketch: Sketch,
        diamonds: set[int],
        labels: dict[Arrow, _Label],
        is_roomy: bool,
    ) -> None:
        self._graph, self._grid, self._sketch, self._diamonds, self._labels = graph, grid, sketch, diamonds, labels
        self._font, self._margin = sketch.points(), 2.5 * sketch.style.scale
        self._inset = 0.4 * self._font
        self._paras = [Para(text, self._font, align="center") for text in graph.boxes]
        column_gaps, row_gaps = self._gaps(0, is_roomy), self._gaps(1, is_roomy)
        self.across, width = self._columns(column_gaps)
        self.down, self._boxes = self._rows(row_gaps, width)

    def box_shapes(self) -> list[Shape]:
        clearance = TURN if any(turns_back(route) for route in self._grid.routes.values()) else 0
        return [replace(self._box_shape(number), clearance=clearance) for number in self._graph.order]

    def connectors(self) -> list[Connector]:
        style = self._sketch.style
        stroke = partial(Connector, colour=style.muted, width=1.5 * style.scale, arrow=True)
        return [stroke(line, arrow.source, arrow.target) for arrow, line in self._lines().items()]

    def label_shapes(self) -> list[Shape] | None:
        every_line = self._lines()
        frame = replace(self._sketch.box, height=self.down.length)
        obstacles = list(self._boxes.values())
        shapes = []
        for arrow, label in self._labels.items():
            lines = [line for other, line in every_line.items() if other != arrow]
            own = self._points(arrow, self._own_corners(arrow))
            place = label_place(own, (label.width, label.height), lines, obstacles, self._margin, frame)
            if not place:
                return None
            obstacles.append(place.inset(-self._margin, 0, -self._margin, 0))
            # Its box is as wide as its text, so a wider font would otherwise break a word.
            wraps = self._sketch.style.width(label.para) > label.width
            shapes.append(Shape(place, [label.para], anchor="middle", wrap=wraps, name="Label"))
        return shapes

    def _lines(self) -> dict[Arrow, list[Point]]:
        return {arrow: self._points(arrow, route.corners) for arrow, route in self._grid.routes.items()}

    def _gaps(self, axis: int, is_roomy: bool) -> list[float]:
        """Between the columns (axis 0) or the rows, with room for the arrows and labels in each."""
        cells = self._grid.rows if axis else self._grid.columns
        spots = [corner[axis] for route in self._grid.routes.values() for corner in route.corners]
        tracks = track_gaps(cells, spots, (1.7 if axis else 2) * self._font)
        gaps = list(tracks)
        for arrow, label in self._labels.items():
            extent = (label.height if axis else label.width) + 7 * self._margin
            if is_roomy:
                outer = (0, len(gaps) - 1)
                needs = {n: gap + extent for n, gap in enumerate(tracks) if gap or n not in outer}
            else:
                needs = self._label_needs(arrow, axis, cells, extent, tracks)
            gaps = [max(gap, needs.get(index, 0)) for index, gap in enumerate(gaps)]
        return gaps

    def _label_needs(
        self, arrow: Arrow, axis: int, cells: range, extent: float, tracks: list[float]
    ) -> dict[int, float]:
        """A label lies along its arrow's longest leg, and widens only the gap in which that leg lies."""
        corners = self._own_corners(arrow)
        start, end = max(pairwise(corners), key=_room_along)
        low, high = sorted((start[axis], end[axis]))
        index = low // PITCH - cells.start + 1
        if low == high:
            is_on_track = low % PITCH != 0
            is_inner = 0 < index < len(tracks) - 1
            return {index: extent + (TURN if is_inner else tracks[index] - 4 * self._margin)} if is_on_track else {}
        if high - low > PITCH - 2 or not low % PITCH or not high % PITCH:
            return {}
        return {index: extent if high - low == PITCH - 2 else 2 * extent}

    def _own_corners(self, arrow: Arrow) -> list[Spot]:
        """The stretch of a route that it shares with no other."""
        route = self._grid.routes[arrow]
        shared = shared_ends(route, [other for other in self._grid.routes.values() if other is not route])
        assert shared, "the search keeps routes apart"
        first, last = shared
        spots = route.spots[max(0, first - 1) : len(route.spots) - max(0, last - 1)]
        return list(dict.fromkeys([spots[0], *(spot for spot in spots if spot in route.corners), spots[-1]]))

    def _columns(self, gaps: list[float]) -> tuple[Spacing, float]:
        """The columns, centred in the width, and how wide a box is."""
        box, style, columns = self._sketch.box, self._sketch.style, self._grid.columns
        wider = {self._grid.cells[number][0] for number in self._diamonds}
        shares = [_DIAMOND_WIDER if column in wider else 1 for column in columns]
        natural = max(style.width(replace(para, bold=True)) for para in self._paras) + 2 * self._inset + 3
        wanted = min(max(natural, _USUAL_BOX * self._font), _WIDEST_BOX * self._font)
        width = min(wanted, (box.width - sum(gaps)) / sum(shares))
        is_cramped = self._sketch.size > 14 and width < min(natural, _NARROWEST_WRAPPED * self._font)
        if is_cramped or width < _NARROWEST_BOX * self._font:
            raise TooNarrowError
        spare = box.width - sum(gaps) - width * sum(shares)
        gaps = _widened(gaps, spare, 5.5 * self._font)
        length = sum(gaps) + width * sum(shares)
        sizes = [width * share for share in shares]
        return Spacing(columns.start, sizes, gaps, box.x + (box.width - length) / 2), width

    def _rows(self, gaps: list[float], width: float) -> tuple[Spacing, dict[int, Box]]:
        sketch, grid = self._sketch, self._grid
        texts = [[replace(para, bold=True)] for number, para in enumerate(self._paras) if number not in self._diamonds]
        text_height = sketch.height(texts, width - 2 * self._inset - 2, most_lines=4)
        height = max(text_height + 1.1 * self._font, 2.6 * self._font)
        spare = (sketch.box.height - sum(gaps)) / len(grid.rows) - 2 * self._font
        height = max(height, min(spare, 3.2 * self._font))
        needs = [self._diamond_height(number, width * _DIAMOND_WIDER) for number in self._diamonds]
        diamond_height = max([height + 0.9 * self._font, *needs])
        # An arrow that passes over a row keeps `TURN` from its own boxes in LibreOffice, and must clear a diamond.
        height = max(height, diamond_height - 1.4 * TURN) if self._diamonds else height
        taller = {grid.cells[number][1] for number in self._diamonds}
        sizes = [diamond_height if row in taller else height for row in grid.rows]
        gaps = _widened(gaps, sketch.box.height - sum(sizes) - sum(gaps), 3 * self._font)
        down = Spacing(grid.rows.start, sizes, gaps, sketch.box.y)
        boxes = {}
        for number, (column, row) in grid.cells.items():
            wide, high = (width * _DIAMOND_WIDER, diamond_height) if number in self._diamonds else (width, height)
            boxes[number] = Box(self.across.at(column * PITCH) - wide / 2, down.at(row * PITCH) - high / 2, wide, high)
        return down, boxes

    def _text_share(self, number: int, width: float) -> float:
        """How much of a diamond's width its text may take."""
        is_one_line = self._sketch.style.lines(replace(self._paras[number], bold=True), width * _DIAMOND_LINE) == 1
        return _DIAMOND_LINE if is_one_line else _DIAMOND_LINES

    def _diamond_height(self, number: int, width: float) -> float:
        share = self._text_share(number, width)
        text = self._sketch.height([[replace(self._paras[number], bold=True)]], width * share, most_lines=2)
        return text / (1.05 - share)

    def _points(self, arrow: Arrow, corners: Sequence[Spot]) -> list[Point]:
        def point(spot: Spot) -> Point:
            for number in (arrow.source, arrow.target):
                (column, row), box = self._grid.cells[number], self._boxes[number]
                across, down = spot[0] - column * PITCH, spot[1] - row * PITCH
                if abs(across) + abs(down) == 1:
                    x, y = self.across.at(column * PITCH), self.down.at(row * PITCH)
                    return x + across * box.width / 2, y + down * box.height / 2
            return self.across.at(spot[0]), self.down.at(spot[1])

        return [point(spot) for spot in corners]

    def _box_shape(self, number: int) -> Shape:
        """Landmarks are filled, and a box that is reached only on a condition is quieter than the rest."""
        graph, style, box, para = self._graph, self._sketch.style, self._boxes[number], self._paras[number]
        shape = Shape(box, [para], anchor="middle", insets=(self._inset, 0, self._inset, 0), name="Step", joint=number)
        if number in self._diamonds:
            overhang = box.width * (0.5 - self._text_share(number, box.width)) / 2
            shape = replace(shape, geometry="diamond", insets=(overhang, 0, overhang, 0), name="Decision")
        else:
            corner = round(100_000 * 3 * style.scale / min(box.width, box.height))
            shape = replace(shape, geometry="roundRect", adjust={"adj": corner})
        if number in graph.landmarks:
            return replace(shape, paras=[replace(para, bold=True)], fill=style.accent)
        if graph.is_decision(number):
            bold = replace(para, bold=True, colour=style.accent_text)
            return replace(shape, paras=[bold], fill=style.surface, outline=style.accent, outline_width=2 * style.scale)
        conditions = [arrow.label for arrow in graph.entering(number)]
        if number not in graph.main_path and conditions and all(conditions):
            return replace(shape, fill=style.surface, outline=style.muted, outline_width=0.75)
        return replace(shape, fill=style.tint(style.accent), outline=style.accent, outline_width=0.75)


def _room_along(leg: tuple[Spot, Spot]) -> float:
    """Columns are about three times as wide as rows are high."""
    (x, y), (end_x, end_y) = leg
    return 3.1 * abs(end_x - x) + abs(end_y - y)


def _widened(gaps: list[float], spare: float, most: float) -> list[float]:
    """The inner gaps, the narrowest widened first as far as there is room to spare."""
    inner = sorted(gaps[1:-1])
    levels = [(spare + sum(inner[:count])) / count for count in range(1, len(inner) + 1)]
    level = min([most, *levels])
    return [gaps[0], *(max(gap, level) for gap in gaps[1:-1]), gaps[-1]]
