"""What a chart says of single points and of its axes, which must follow when the points move or change."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from itertools import zip_longest

from draftdeck.making.editing.markup import Element, find, first, likeness, local_name, remove

type Values = Sequence[float | None]


def cached_values(series: Element) -> list[float | None]:
    return [_number(text) for text in cached_texts(first(series, "c:val|c:yVal"))]


def cached_texts(holder: Element | None) -> list[str]:
    if holder is None:
        return []
    points = {
        int(point.get("idx", 0)): first(point, "c:v/text()", "") for point in find(holder, "(*|*/*|*/*/c:lvl[1])/c:pt")
    }
    count = min(int(first(holder, ".//c:ptCount/@val", 0)), max(points, default=0) + 1000)
    return [points.get(index, "") for index in range(count)]


def move_formats(series: Element, origins: Sequence[int | None], latest: tuple[int, int] | None, new: Values) -> None:
    """Colours and labels follow their categories. Those of the `latest` period go from its old point to its new."""
    old = cached_values(series)
    for path in ("c:dPt", "c:dLbls/c:dLbl"):
        own = {int(first(point, "c:idx/@val", 0)): point for point in find(series, path)}
        if not own:
            continue
        look, count = Counter(map(_look, own.values())).most_common(1)[0]
        usual = next(index for index in own if _look(own[index]) == look)
        sources = [usual if origin is None and 2 * count > len(old) else origin for origin in origins]
        losses = {index for index, value in enumerate(old) if (value or 0) < 0}
        if path == "c:dPt" and count == len(own) and own.keys() == losses:
            sources = [usual if (value or 0) < 0 else None for value in new]
        elif latest and not _is_a_remark(own.get(latest[0])):
            ordinary = usual if 2 * count > len(old) else None
            sources = [ordinary if source == latest[0] else source for source in sources]
            sources[latest[1]] = latest[0]
        moved = [_at(own[source], index) for index, source in enumerate(sources) if source in own]
        head = next(iter(own.values()))
        for point in moved:
            head.addprevious(point)
        for point in own.values():
            remove(point)


def widen_axes(chart: Element) -> None:
    """Frees a limit that was set by hand, where it would now cut a bar or a line off."""
    for axis in find(chart, "c:chart/c:plotArea/c:valAx"):
        axis_id = first(axis, "c:axId/@val")
        plots = [plot for plot in find(axis, "../*[c:ser]") if find(plot, "c:axId[2]/@val") == [axis_id]]
        levels = [level for plot in plots for level in _levels(plot)]
        for limit in find(axis, "c:scaling/c:max|c:scaling/c:min") if levels else ():
            value = float(limit.get("val"))
            if max(levels) > value * (1 + 1e-9) if local_name(limit) == "max" else min(levels) < value:
                for stale in (limit, *find(axis, "c:majorUnit|c:minorUnit")):
                    remove(stale)


def _levels(plot: Element) -> list[float]:
    grouping, series = first(plot, "c:grouping/@val"), [cached_values(one) for one in find(plot, "c:ser")]
    if grouping == "percentStacked":
        return []
    if grouping != "stacked":
        return [value for values in series for value in values if value is not None]
    # Bars that are unseen but labelled stand on the others only to carry their labels.
    carriers = find(plot, "c:ser[c:spPr/a:noFill][c:dLbls//c:showVal/@val='1']")
    seen = [cached_values(one) for one in find(plot, "c:ser") if one not in carriers]
    stacks = [[value for value in stack if value] for stack in zip_longest(*seen)]
    return [level for stack in stacks for sign in (1, -1) if (level := sum(one for one in stack if one * sign > 0))]


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"-?\d*\.?\d+(?:[eE][-+]?\d{1,2})?", text) else None


def _look(point: Element) -> bytes:
    return likeness(child for child in point if local_name(child) not in ("idx", "extLst"))


def _is_a_remark(point: Element | None) -> bool:
    """Words that were typed on a point are about its own period."""
    words = "" if point is None else "".join(find(point, "c:tx//a:r/a:t/text()"))
    return any(map(str.isalpha, words)) and not any(map(str.isdigit, words))


def _at(point: Element, index: int) -> Element:
    copy = deepcopy(point)
    if first(copy, "c:idx/@val") != str(index):
        first(copy, "c:idx").set("val", str(index))
        for own_id in find(copy, "c:extLst/c:ext[*[local-name()='uniqueId']]"):
            remove(own_id)
    return copy
