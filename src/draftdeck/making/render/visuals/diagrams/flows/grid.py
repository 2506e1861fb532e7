"""Places a flow's boxes on a grid and routes its arrows, by a search that keeps the best few attempts at each box.

The main path runs to the right and turns back in a lower row where the columns end. Layered layout libraries do not
serve here: they cannot fold a long flow to a slide's width, and their routes neither start at a shape's four connection
sites nor keep to the four bends that a PowerPoint connector has.
"""

from bisect import insort
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product

from draftdeck.making.render.visuals.diagrams.flows.costs import CROSSING, FURTHER_ROW, Costs
from draftdeck.making.render.visuals.diagrams.flows.graph import Arrow, Graph
from draftdeck.making.render.visuals.diagrams.flows.routes import (
    FURTHEST_ROW,
    PITCH,
    Route,
    Spot,
    bit_of,
    routes_between,
    shared_ends,
)

_ATTEMPTS_KEPT = 8
_MOST_TRIED = 60
_FAR_BEHIND = 4
_EMPTY_CELL = 0.15


@dataclass(frozen=True)
class FlowGrid:
    """The boxes placed so far, each at a column and a row. The lower the cost, the more easily it reads."""

    cells: Mapping[int, Spot] = field(default_factory=dict)
    headings: Mapping[int, int] = field(default_factory=dict)
    """For each box, 1 where the flow runs to the right and -1 where it runs back."""
    routes: Mapping[Arrow, Route] = field(default_factory=dict)
    box_bits: int = 0
    route_bits: tuple[int, int] = (0, 0)
    cost: float = 0

    @property
    def columns(self) -> range:
        return _span([column for column, _ in self.cells.values()])

    @property
    def rows(self) -> range:
        return _span([row for _, row in self.cells.values()])


@lru_cache(maxsize=64)
def grids_of(graph: Graph, fewest_columns: int, most_columns: int) -> list[FlowGrid]:
    """Ways to lay out the flow in different numbers of columns."""
    grids, costs = [], Costs(graph)
    while most_columns >= fewest_columns:
        if grid := _Search(graph, costs, most_columns).best():
            grids.append(replace(grid, cost=grid.cost + _EMPTY_CELL * len(grid.rows) * len(grid.columns)))
            most_columns = len(grid.columns)
        most_columns -= 1
    return grids


@dataclass(frozen=True)
class _Search:
    graph: Graph
    costs: Costs
    columns: int

    def best(self) -> FlowGrid | None:
        attempts = [FlowGrid()]
        for count, box in enumerate(self.graph.order, 1):
            placed = self.graph.order[:count]
            joined = [arrow for arrow in self.graph.arrows if box in (arrow.source, arrow.target)]
            arrows = [arrow for arrow in joined if arrow.source in placed and arrow.target in placed]
            arrows.sort(key=lambda arrow: (arrow not in self.costs.main, arrow in self.graph.loops))
            options = [option for attempt in attempts for option in self._with_box(attempt, box, arrows)]
            attempts = []
            for least, grid in sorted(options, key=lambda option: option[0])[:_MOST_TRIED]:
                is_full = len(attempts) >= _ATTEMPTS_KEPT
                if attempts and least > (
                    attempts[_ATTEMPTS_KEPT - 1].cost if is_full else attempts[0].cost + _FAR_BEHIND
                ):
                    break
                if routed := self._with_routes(grid, arrows):
                    insort(attempts, routed, key=lambda grid: grid.cost)
            del attempts[_ATTEMPTS_KEPT:]
        return next(iter(attempts), None)

    def _with_box(self, grid: FlowGrid, box: int, arrows: list[Arrow]) -> Iterator[tuple[float, FlowGrid]]:
        """The grid with the box in each free cell nearby, and the least that it can cost once its arrows are routed."""
        rows = grid.rows
        neighbour = next((end for arrow in arrows for end in (arrow.source, arrow.target) if end != box), None)
        if neighbour is None:
            column, way, near = 0, 1, product([0], [rows.stop])
        else:
            (column, row), way = grid.cells[neighbour], grid.headings[neighbour]
            near = product(range(max(0, column - 2), min(self.columns, column + 3)), range(row - 3, row + 4))
        taken = grid.box_bits | grid.route_bits[0] | grid.route_bits[1]
        is_on_main_path = bool(arrows) and arrows[0] in self.costs.main
        for cell in near:
            if abs(cell[1]) > FURTHEST_ROW or taken & (bit := bit_of((cell[0] * PITCH, cell[1] * PITCH))):
                continue
            turns_back = is_on_main_path and cell[0] == column and not 0 <= column + way < self.columns
            cells, headings = {**grid.cells, box: cell}, {**grid.headings, box: -way if turns_back else way}
            cost = grid.cost + FURTHER_ROW * max(0, rows.start - cell[1], cell[1] + 1 - rows.stop)
            routing = 0.0
            for arrow in arrows:
                start, end = cells[arrow.source], cells[arrow.target]
                cost += self.costs.of_places(arrow, start, end, headings[arrow.source], self.columns)
                routing += _least_route_cost(start, end)
            yield cost + routing, FlowGrid(cells, headings, grid.routes, grid.box_bits | bit, grid.route_bits, cost)

    def _with_routes(self, grid: FlowGrid, arrows: list[Arrow]) -> FlowGrid | None:
        for arrow in arrows:
            best = self._best_route(grid, arrow, None, winding=False)
            if not best or best[0] > CROSSING + 1:
                best = self._best_route(grid, arrow, best, winding=True)
            if not best:
                return None
            cost, route = best
            bits = grid.route_bits[0] | route.bits[0], grid.route_bits[1] | route.bits[1]
            grid = replace(grid, routes={**grid.routes, arrow: route}, route_bits=bits, cost=grid.cost + cost)
        return grid

    def _best_route(
        self, grid: FlowGrid, arrow: Arrow, best: tuple[float, Route] | None, *, winding: bool
    ) -> tuple[float, Route] | None:
        ways = grid.headings[arrow.source], grid.headings[arrow.target]
        for cost, route in routes_between(grid.cells[arrow.source], grid.cells[arrow.target], winding=winding):
            if best and cost >= best[0]:
                break
            level, upright = route.bits
            if (level | upright) & grid.box_bits:
                continue
            together = route.runs_along(grid.route_bits)
            crossings = (level & grid.route_bits[1] | upright & grid.route_bits[0]) & ~together
            cost += CROSSING * crossings.bit_count() + self.costs.of_sides(arrow, route, ways, bool(together))
            if (not best or cost < best[0]) and (not together or _is_distinct(route, list(grid.routes.values()))):
                best = cost, route
        return best


def _is_distinct(route: Route, others: list[Route]) -> bool:
    """Whether it, and every route that it would run with, can still be followed."""
    met = [other for other in others if route.runs_along(other.bits)]
    if any(other.corners[0] != route.corners[0] and other.corners[-1] != route.corners[-1] for other in met):
        return False
    routes = [*others, route]
    return all(shared_ends(one, [other for other in routes if other is not one]) for one in (route, *met))


def _least_route_cost(start: Spot, end: Spot) -> float:
    across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
    return 0.3 * (across + down) - 0.1 + 0.5 * bool(across and down)


def _span(numbers: list[int]) -> range:
    return range(min(numbers, default=0), max(numbers, default=-1) + 1)
