"""What makes a flow harder to read, as costs. A bend in an arrow costs 0.5, which sets the scale."""

from itertools import pairwise

from draftdeck.making.render.visuals.diagrams.flows.graph import Arrow, Graph
from draftdeck.making.render.visuals.diagrams.flows.routes import Route, Spot, heading

CROSSING = 4
FURTHER_ROW = 0.6


class Costs:
    """The costs for one flow. A `way` is 1 where it runs to the right, and -1 where it runs back."""

    def __init__(self, graph: Graph) -> None:
        steps = set(pairwise(graph.main_path))
        self.main = {arrow for arrow in graph.arrows if (arrow.source, arrow.target) in steps}
        self._loops = graph.loops
        self._decisions = set(filter(graph.is_decision, graph.order))
        self._dead_ends = {box for box in graph.order if not graph.onward(graph.leaving(box))}
        # Arrows of equal standing, whose boxes belong in one column and in the order in which they were written.
        self._fanned: set[Arrow] = set()
        self._above: set[Arrow] = set()
        for box in graph.order:
            for fan in (graph.onward(graph.leaving(box)), graph.onward(graph.entering(box))):
                if len(fan) > 1 and not any(arrow.label for arrow in fan):
                    self._fanned.update(fan)
                    self._above.update(fan[: next((n for n, arrow in enumerate(fan) if arrow in self.main), 0)])
        # A flow that is one loop shows that best as a ring.
        self._turn = 1 if any(len(graph.leaving(box)) != 1 for box in graph.order) else -0.5
        self._joining = {arrow for arrow in graph.arrows if arrow.target in graph.main_path}

    def of_places(self, arrow: Arrow, start: Spot, end: Spot, way: int, columns: int) -> float:
        ahead, down = (end[0] - start[0]) * way, end[1] - start[1]
        if arrow in self._loops:
            return 0.05 * (abs(ahead) + abs(down))
        if arrow in self.main:
            if ahead > 0:
                return 1.2 * (ahead - 1) + 2.5 * abs(down)
            turns_back = ahead == 0 and down > 0 and not 0 <= start[0] + way < columns
            return self._turn + 0.5 * down if turns_back else 7 + abs(ahead) + abs(down)
        is_above = down > 0 if arrow in self._joining else down < 0
        aside = 0.2 * abs(down) + 0.3 * (is_above != (arrow in self._above))
        if ahead > 0:
            return aside + 0.4 * (ahead - 1)
        if ahead < 0:
            return aside + 3 - 0.5 * ahead
        return aside + (3 if arrow in self._fanned else 0 if arrow.target in self._dead_ends else 0.4)

    def of_sides(self, arrow: Arrow, route: Route, ways: tuple[int, int], runs_with_another: bool) -> float:
        """The front of a box is for what follows it, and its back for what leads to it."""
        out, into = heading(*route.corners[:2]), heading(*route.corners[-2:])
        leaves, arrives = out[0] * ways[0], into[0] * ways[1]
        if arrow in self._fanned and arrow.source not in self._decisions:
            return 0.7 * (2 - leaves - arrives)
        # Labels are hard to tell apart where arrows run together.
        cost = 0.7 * (runs_with_another and bool(arrow.label)) + (arrives < 0)
        return cost + (0.1 * (out[1] > 0) if arrow in self._loops else leaves < 0)
