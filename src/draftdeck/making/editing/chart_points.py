"""What a chart says of single points and of its axes, which must follow when the points move or change."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from itertools import zip_longest

from draftdeck.making.editing.markup import Element, find, first, likeness, local_name, remove
from draftdeck.making.editing.text import paragraphs_in

type Values = Sequence[float | None]

_MOST_STEPS = 30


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
    """Moves a limit that was set by hand, where it would now cut a bar or a line off."""
    for axis in find(chart, "c:chart/c:plotArea/c:valAx"):
        axis_id = first(axis, "c:axId/@val")
        plots = [plot for plot in find(axis, "../*[c:ser]") if find(plot, "c:axId[2]/@val") == [axis_id]]
        if not (levels := [level for plot in plots for level in _levels(plot)]):
            continue
        limits = {local_name(one): one for one in find(axis, "c:scaling/c:max|c:scaling/c:min")}
        old = {name: float(one.get("val")) for name, one in limits.items()}
        low, high = min(levels), max(levels)
        span = max(high, old.get("max", high)) - min(low, old.get("min", 0)) or 1
        step = 10.0 ** math.floor(math.log10(span / 2))
        if (unit := float(first(axis, "c:majorUnit/@val", 0))) and span <= _MOST_STEPS * unit:
            step = unit
        new = {"max": math.ceil((high + span / 10) / step) * step, "min": math.floor((low - span / 10) / step) * step}
        new["min"] = max(0, new["min"]) if low >= 0 else new["min"]
        for name in (name for name in old if (high > old[name] * (1 + 1e-9) if name == "max" else low < old[name])):
            limits[name].set("val", f"{new[name]:.12g}")
            for stale in find(axis, "c:majorUnit|c:minorUnit") if step != unit else ():
                remove(stale)
            if name == "min":
                _restate(chart, old[name], new[name])


def axis_floors(chart: Element) -> list[float]:
    """Returns where the value axes start that do not start at zero."""
    return [float(value) for value in find(chart, "//c:valAx/c:scaling/c:min[@val != 0]/@val")]


def _restate(chart: Element, old: float, new: float) -> None:
    """A title may say where the axis starts."""
    for title in find(chart, "c:chart/c:title//c:rich") if old else ():
        for paragraph in paragraphs_in(title):
            if found := re.search(rf"(?<![\d,.]){re.escape(f'{old:,.12g}')}(?:\.0+)?(?![\d,.])", paragraph.text):
                paragraph.replace(*found.span(), f"{new:,.12g}")


def _levels(plot: Element) -> list[float]:
    grouping, series = first(plot, "c:grouping/@val"), find(plot, "c:ser")
    if grouping == "percentStacked":
        return []
    if grouping != "stacked":
        return [value for one in series for value in cached_values(one) if value is not None]
    # Unseen bars under the others lift them. Those on top only carry labels.
    unseen = find(plot, "c:ser[c:spPr/a:noFill]")
    while series and series[-1] in unseen:
        series.pop()
    stacks = [[value for value in stack if value] for stack in zip_longest(*map(cached_values, series))]
    bases = [value for one in series[:1] if one in unseen for value in cached_values(one) if value]
    return bases + [
        level for stack in stacks for sign in (1, -1) if (level := sum(one for one in stack if one * sign > 0))
    ]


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
