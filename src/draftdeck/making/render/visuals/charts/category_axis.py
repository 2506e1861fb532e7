"""The names under an upright chart: level where they have room, and otherwise slanted."""

import math
import re
from dataclasses import replace

from draftdeck.making.render.plot import CrowdedError, Data, Plot, literal
from draftdeck.making.render.style import Style
from draftdeck.text import find_periods, read_period

_NUMBERED = re.compile(r"第|[QHWRS]?\d", re.I)


def is_sequence(data: Data) -> bool:
    """Dates and the like, where a reader can fill in the labels that are left out."""
    return all(
        _NUMBERED.match(name) or read_period(name) or any(not found.start for found in find_periods(name))
        for name in data.categories
    )


def with_category_labels(plot: Plot, style: Style) -> Plot:
    """Takes the room for the labels under an upright chart off its plot area."""
    data, size, room = plot.data, plot.size, plot.inner
    widths = [style.width(literal(category, size)) for category in data.categories]
    slot = room.width / len(widths)
    is_edged = plot.runs_edge_to_edge
    if lines := _category_lines(data, slot * (0.92 if is_edged else 1), size, style):
        height = size * 1.2 * lines
        # The outer labels then stand half outside the plot.
        left = right = min(slot, max(widths[0], widths[-1])) / 2 + 2 if is_edged else 0
    elif is_sequence(data) and max(widths) <= size * 9:
        # Level labels with some left out would be neater, but LibreOffice shows them all, a letter to a line.
        height, left, right = max(widths) * 0.75 + size * 1.2, widths[0] * 0.75, size
        plot = replace(plot, is_slanted=True, label_every=_round_step(size * 2 / max(slot, 0.01)))
    else:
        raise CrowdedError
    room = room.inset(left=max(0, left - (room.x - plot.frame.x)), right=right)
    # Bare numbers, unlike names and dates, do not say what they count.
    is_bare = all(re.fullmatch(r"[\d.,]{1,3}", category) for category in data.categories)
    x_title = data.heading if is_bare and style.width(literal(data.heading, size)) < room.width * 0.75 else ""
    inner = room.inset(bottom=height + size * (0.7 + 2.1 * bool(x_title)))
    return replace(plot, inner=inner, x_title=x_title)


def _category_lines(data: Data, slot: float, size: float, style: Style) -> int:
    """The lines that level labels take; 0 if they have no room."""
    width = slot - size * 0.5
    # Chart labels wrap at spaces; with none, a Japanese name or a date is broken at any character.
    words = (word for category in data.categories for word in category.split())
    if width < size * 12 and any(style.width(literal(word, size)) > width for word in words):
        return 0
    paras = [literal(category, size) for category in data.categories]
    lines = max(style.lines(para, width) for para in paras)
    return lines if lines <= 3 and all(style.word_width(para) <= width for para in paras) else 0


def _round_step(least: float) -> int:
    """Every third or sixth month reads better than every fifth."""
    return next((step for step in (1, 2, 3, 6, 12) if step >= least), math.ceil(least))
