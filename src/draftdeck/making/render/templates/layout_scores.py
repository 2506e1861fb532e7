"""How well a layout suits a role; 0 rules it out. Geometry decides, and names and the samples tip the scale."""

import re
from collections.abc import Sequence

from draftdeck.making.render.colours import contrast, luminance
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import FOOTER_KINDS, TITLE_KINDS, Samples, SlideLayout
from draftdeck.making.render.paints import Fill
from draftdeck.making.render.templates.area import main_slots, spread_out
from draftdeck.making.render.templates.clearance import needed_panel
from draftdeck.making.render.templates.layout_clues import (
    CONTENT,
    COVER,
    SECTION,
    SPECIAL,
    has_heading,
    has_large_text_box,
    has_own_message,
    has_wide_title,
    is_called,
    is_named_cover,
)

_MONOSPACE = re.compile(r"mono\b|courier|consolas|menlo|\bcode\b|lucida console", re.IGNORECASE)


def content_score(layout: SlideLayout, samples: Samples, siblings: Sequence[SlideLayout]) -> float:
    bodies = main_slots(layout.slots)
    body = next(iter(layout.bodies), None)
    share = layout.area.area / layout.page.area
    if not body or body not in bodies or body.turned or body.kind == "subTitle" or share < 0.2:
        return 0
    if (
        layout.type in ("title", "secHead")
        or is_named_cover(layout)
        or not has_wide_title(layout)
        or has_own_message(layout)
    ):
        return 0
    others = (slot for slot in layout.slots if slot is not body and not slot.caption)
    extras = [slot for slot in others if slot.kind not in (*TITLE_KINDS, *FOOTER_KINDS)]
    clutter = sum(0.3 if slot.box.area < 0.25 * body.box.area else 2 for slot in extras)
    score = (
        4 * min(spread_out(layout).area.area / layout.page.area, 0.55)
        + 2.5 * has_heading(layout)
        + 1.5 * (layout.type in ("obj", "tx"))
        + 0.4 * (body.kind == "obj")
        + 0.7 * is_called(layout, CONTENT)
        + 0.8 * (layout.part in samples.layouts)
        + samples.layouts.count(layout.part) / (len(samples.layouts) or 1)
        - 2 * bool(_MONOSPACE.search(body.level().font))
        - 2 * is_called(layout, f"{SPECIAL}|{SECTION}")
        - 1.5 * (body.level().align == "center")
        - min(clutter, 3)
    )
    if score <= 0:
        return 0
    coloured = sum(other.backdrop.paints[0].fill != Fill() or bool(other.decorations) for other in siblings)
    is_leftover = layout.backdrop.is_plain and coloured > 0.6 * len(siblings)
    # Neither dark nor light text, nor a chart's colours, stand out on a middling colour.
    is_middling = 0.12 < luminance(layout.backdrop.ground(layout.area)) < 0.55
    return _lessened(score, 2 * is_leftover + 1.5 * is_middling + 3 * bool(needed_panel(layout, False)))


def title_only_score(layout: SlideLayout, content: SlideLayout | None, samples: Samples) -> float:
    bare = all(
        slot.kind in (*TITLE_KINDS, *FOOTER_KINDS) or slot.caption or _is_small(slot.box, layout)
        for slot in layout.slots
    )
    if (
        not bare
        or not has_heading(layout)
        or (content and (_is_divided(layout, content) or not _matches(layout, content)))
    ):
        return 0
    if (
        is_called(layout, f"{SPECIAL}|{SECTION}|{COVER}")
        or layout.area.area < 0.3 * layout.page.area
        or has_own_message(layout)
    ):
        return 0
    used = samples.layouts.count(layout.part) / (len(samples.layouts) or 1)
    return 1 + (layout.type == "titleOnly") + used + layout.area.area / layout.page.area - 0.05 * len(layout.slots)


def columns_score(layout: SlideLayout, content: SlideLayout | None) -> float:
    bodies = main_slots(layout.slots)
    if not content or len(bodies) != 2 or not _matches(layout, content) or bodies[0].index == bodies[1].index:
        return 0
    left, right = (slot.box for slot in bodies)
    even = abs(left.y - right.y) < 4 and abs(left.width - right.width) < 0.1 * left.width and left.right <= right.x + 2
    if not even or _is_divided(layout, content) or layout.area.area < 0.85 * content.area.area:
        return 0
    return 2 + (layout.type in ("twoObj", "twoColTx")) - 0.1 * len(layout.slots)


def cover_score(layout: SlideLayout, content: SlideLayout, samples: Samples, opening: SlideLayout | None) -> float:
    stands_out = layout.backdrop is not content.backdrop and layout.part not in samples.layouts[2:-1]
    opens = opening is not None and opening.part == layout.part and (stands_out or not has_heading(layout))
    signs = (
        2 * (layout.slot("ctrTitle") is not None and not layout.retitled)
        + 2 * (layout.type == "title")
        + 3 * is_named_cover(layout)
        + (layout.slot("subTitle") is not None)
        + 3 * opens
        + 0.5 * (not has_heading(layout) and len(layout.texts) > 0)
        - 3 * is_called(layout, f"{SPECIAL}|{SECTION}")
    )
    if signs < 1:
        return 0
    drawbacks = (
        0.4 * (layout.slot("pic") is not None)
        + 2.5 * (not has_wide_title(layout))
        + 2 * (has_own_message(layout) and not opens)
        + 2 * (layout.backdrop.is_plain and not content.backdrop.is_plain and not opens)
        + bool(layout.title and needed_panel(layout, True))
    )
    belongs = (layout.master == content.master) + 2.5 * (opening is not None and opening.master == layout.master)
    return _lessened(signs + belongs, drawbacks)


def section_score(layout: SlideLayout, content: SlideLayout, samples: Samples) -> float:
    uses = samples.layouts[1:-1].count(layout.part)
    is_sparse = not has_heading(layout) and len(layout.texts) <= 2 and not has_large_text_box(layout)
    signs = (
        2 * (layout.type == "secHead")
        + 2 * is_called(layout, SECTION)
        + (is_sparse and uses > 1 and not is_called(layout, f"{SPECIAL}|{COVER}"))
    )
    # A content layout whose heading we had to find is no divider, whatever it is called.
    if (
        not signs
        or not has_wide_title(layout)
        or has_own_message(layout)
        or (layout.retitled and has_large_text_box(layout))
    ):
        return 0
    belongs = 2.5 * bool(uses) + (layout.master == content.master)
    return _lessened(signs + belongs, 0.1 * len(layout.slots) + 0.5 * bool(needed_panel(layout, True)))


def _lessened(score: float, drawbacks: float) -> float:
    """Drawbacks put a layout behind others, but do not rule it out."""
    return max(0.01 * score, score - drawbacks)


def _is_divided(layout: SlideLayout, content: SlideLayout) -> bool:
    """Whether it has panels or rules of its own among its content, which would suit only one arrangement."""
    inside = layout.area.inset(8, 8, 8, 8)
    own = (item for item in layout.decorations if item not in content.decorations)
    return any(0 < item.box.inset(-1, -1, -1, -1).shared(inside).area < 0.9 * inside.area for item in own)


def _is_small(box: Box, layout: SlideLayout) -> bool:
    return box.area < 0.07 * layout.page.area


def _matches(layout: SlideLayout, content: SlideLayout) -> bool:
    """Whether a title stays where it is, and as it is, from the one layout to the other."""
    one, other = layout.title, content.title
    if not one or not other or layout.master != content.master or one.level().align != other.level().align:
        return False
    slack = 0.02 * layout.page.width
    if abs(one.box.x - other.box.x) >= slack or abs(one.box.y - other.box.y) >= slack:
        return False
    grounds = (found.backdrop.ground(content.area) for found in (layout, content))
    return contrast(*grounds) < 1.1 and layout.backdrop.is_plain <= content.backdrop.is_plain
