"""What surrounds every plot: a title that names the unit, and a legend."""

import re
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.deck import Chart
from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import CrowdedError, Data, Series, literal
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Para, Style
from draftdeck.making.render.visuals.charts.category_axis import is_sequence
from draftdeck.making.render.visuals.charts.data import UnchartableError, by_unit, read_data
from draftdeck.text import is_wide, read_heading

# Both PowerPoint and LibreOffice wrap a chart's title at about this share of its width.
_TITLE_SHARE = 0.78
KEY_EMS = 2.2
_PERIOD = re.compile(
    r"^(?:\w+ )?(?:year|month|quarter|week|day|date|period|fy)s?\b|^\w{0,2}[年月期週日][度次間付]?\W", re.I
)


def named_with_unit(series: Series) -> str:
    """`Tickets` says its unit already."""
    name = read_heading(series.name).name if series.is_unit_named else series.name
    if len(series.unit) > 3 and re.search(rf"\b{re.escape(series.unit.removesuffix('s'))}s?\b", name, re.IGNORECASE):
        return name
    is_shown = series.is_unit_named or series.unit == series.prefix + series.suffix
    return series.name if is_shown else with_unit(series.name, series.unit)


def with_unit(name: str, unit: str) -> str:
    return f"{name}（{unit}）" if any(map(is_wide, name + unit)) else f"{name} ({unit})".strip()


def measure_of(data: Data) -> str:
    """What is measured, where it heads a column of dates with its unit, as in `Revenue ($M)` over years."""
    has_unit = read_heading(data.heading).is_known
    return data.heading if has_unit and is_sequence(data) and not _PERIOD.search(data.heading) else ""


def title_of(series: Sequence[Series], lang: str, measure: str = "") -> str:
    """One series is named here; several are named in the legend, and only their measure or unit here."""
    if len(series) == 1:
        return named_with_unit(series[0])
    unit = _unshown_unit(series)
    return measure or (unit and slide_words(lang).in_unit.format(unit))


def lone_unit(chart: Chart, lang: str) -> str:
    """The unit that would be all of a chart's title, if there is one."""
    try:
        data = read_data(chart, lang)
    except UnchartableError:
        return ""
    is_one_plot = chart.traits.drawing in (Drawing.BARS, Drawing.LINES, Drawing.AREAS) and len(by_unit(data)) == 1
    return _unshown_unit(data.series) if is_one_plot and len(data.series) > 1 and not measure_of(data) else ""


def _unshown_unit(series: Sequence[Series]) -> str:
    return next((one.unit for one in series if len(named_with_unit(one)) > len(one.name)), "")


def under_title(text: str, box: Box, size: float, style: Style) -> tuple[Para | None, Box]:
    """The title, if there is any text, and the room below it."""
    if not text:
        return None, box.inset(top=size * 0.4)
    title = literal(text, max(size, style.points(14)) if len(text) < 30 else size, bold=True)
    if style.lines(title, box.width * _TITLE_SHARE) > 3:
        raise CrowdedError
    return title, box.inset(top=style.height([title], box.width * _TITLE_SHARE) + size * 0.7)


def under_heading(
    text: str, names: Sequence[str], box: Box, size: float, style: Style, key_ems: float = KEY_EMS
) -> tuple[Para | None, Box | None, Box]:
    """The title, the legend of any `names`, and the room below. The legend shares the title's line if it can."""
    title, room = under_title(text, box, size, style)
    if not names:
        return title, None, room
    width, height = _legend_size(names, box.width, size, style, key_ems)
    if not title or style.width(title) + 2 * size + width <= box.width:
        legend = Box(box.right - width, box.y, width, height)
    else:
        legend = Box(box.x, room.y - size * 0.1, width, height)
    return title, legend, Box.between(box.x, max(room.y, legend.bottom), box.right, box.bottom)


def above_legend(names: Sequence[str], box: Box, size: float, style: Style) -> tuple[Box, Box]:
    """The legend's place at the bottom, and the room above it."""
    width, height = _legend_size(names, box.width, size, style, KEY_EMS)
    legend = Box(box.x + (box.width - width) / 2, box.bottom - height, width, height)
    return legend, box.inset(bottom=height + size * 0.3)


def _legend_size(names: Sequence[str], most: float, size: float, style: Style, key_ems: float) -> tuple[float, float]:
    """Its entries stand in columns of one width."""
    entry = max(style.width(literal(name, size)) for name in names) + size * key_ems
    if entry > most:
        raise CrowdedError
    across = min(len(names), int(most // entry))
    rows = -(-len(names) // across)
    return min(most, across * entry + size), size * (rows * 1.5 + 0.3)


def tick_width(data: Data, low: float, high: float, decimals: int, size: float, style: Style) -> float:
    series = replace(data.series[0], decimals=decimals)
    return max(style.width(literal(series.shown(value), size)) for value in (low, high))
