"""Which layout serves each role. Placeholders and geometry decide; names and the template's samples tip the scale."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from draftdeck.errors import DraftDeckError
from draftdeck.render.colours import contrast, luminance
from draftdeck.render.geometry import Box
from draftdeck.render.model import FOOTER_KINDS, ROLES, TITLE_KINDS, Layout, Role, Samples
from draftdeck.render.paints import Fill
from draftdeck.render.templates.area import main_slots, spread_out
from draftdeck.render.templates.arrangement import retitled
from draftdeck.render.templates.brand import NOTICE
from draftdeck.render.templates.clearance import needed_panel

_COVER = (
    r"cover|title.?(slide|page|layout)|^title$|opening|titelfolie"
    r"|表紙|タイトル ?スライド|^タイトル$|封面|标题幻灯片|표지"
)
_SECTION = r"section|divider|chapter|セクション|中表紙|扉|章|区切|abschnitt|kapitel|节标题"
_CONTENT = r"content|text|body|bullet|list|コンテンツ|テキスト|本文|箇条書|inhalt|内容"
_SPECIAL = (
    r"agenda|contents$|\btoc\b|clos|\bend\b|thank|quot|appendix|backup|caption|\bcode\b|quiz"
    r"|目次|裏表紙|アジェンダ|最終|引用|结束|目录"
)
_MONOSPACE = re.compile(r"mono\b|courier|consolas|menlo|\bcode\b|lucida console", re.IGNORECASE)
# A title narrower than this share of the slide stands in a side band.
_NARROWEST_TITLE = 0.33


def overridden(layouts: Sequence[Layout], overrides: Mapping[str, str]) -> dict[Role, Layout]:
    """The layouts that the user named."""
    named = {_role(role): _named(layouts, wanted) for role, wanted in overrides.items()}
    return {role: _as_opener(layout) if role in ("cover", "section") else layout for role, layout in named.items()}


def choose_layouts(layouts: Sequence[Layout], samples: Samples, wanted: Mapping[Role, Layout]) -> dict[Role, Layout]:
    """The roles that the template can fill. The other roles are chosen to go with the content layout."""
    chosen = dict(wanted)

    def choose(role: Role, among: Sequence[Layout], score: Callable[[Layout], float]) -> None:
        if role not in chosen:
            best, layout = max(((score(found), found) for found in among), key=lambda pair: pair[0], default=(0, None))
            chosen.update({role: layout} if layout and best > 0 else {})

    titled, home = [layout for layout in layouts if layout.title], _home(layouts, samples)
    at_home = [layout for layout in titled if layout.master in home]
    choose("content", at_home, lambda layout: _as_content(layout, samples, at_home))
    # A design that the samples use gets a layout added, rather than giving way to another master's.
    if len(samples.layouts) < 2 or base_layout(layouts, samples).scenery.is_plain:
        choose("content", titled, lambda layout: _as_content(layout, samples, titled))
    content = chosen.get("content")
    choose("title-only", titled if content else at_home, lambda layout: _as_title_only(layout, content, samples))
    choose("columns", titled, lambda layout: _as_columns(layout, content))
    base = content or chosen.get("title-only") or base_layout(layouts, samples)
    openers = _openers(layouts, samples, base, {layout.part for role, layout in chosen.items() if role not in wanted})
    opening = _opening(layouts, samples)
    choose("cover", openers, lambda layout: _as_cover(layout, base, samples, opening))
    choose("section", openers, lambda layout: _as_section(layout, base, samples))
    return chosen


def base_layout(layouts: Sequence[Layout], samples: Samples) -> Layout:
    """The layout to add placeholders to, where none has them."""
    home = _home(layouts, samples)
    return max(
        (layout for layout in layouts if layout.master in home),
        key=lambda layout: (not _is_named_cover(layout), samples.layouts[1:].count(layout.part), layout.area.area),
    )


def uses_another_design(layouts: Sequence[Layout], samples: Samples, content: Layout) -> bool:
    """Whether several content samples are on a master that looks different."""
    by_part = {layout.part: layout for layout in layouts}
    used = (by_part[part] for part in samples.layouts[1:] if part in by_part)
    away = [layout for layout in used if layout.master != content.master and has_heading(layout)]
    return sum(layout.scenery.paints != content.scenery.paints for layout in away) > 1


def _home(layouts: Sequence[Layout], samples: Samples) -> set[str]:
    """The masters that most content samples use. With no samples, all of them."""
    by_part = {layout.part: layout for layout in layouts}
    uses = Counter({layout.master: 0 for layout in layouts})
    # The first and the last slide often have a master of their own.
    ends = (0, max(2, len(samples.layouts) - 1))
    for index, part in enumerate(samples.layouts):
        if layout := by_part.get(part):
            is_content = index not in ends and (has_heading(layout) or not layout.title)
            uses[layout.master] += 4 if is_content else 1
    return {master for master, count in uses.items() if count == max(uses.values())}


def _openers(layouts: Sequence[Layout], samples: Samples, content: Layout, taken: set[str]) -> list[Layout]:
    """What may be a cover or a divider: not a layout from some other whole design, unless the samples mix them so."""
    whole = {layout.master for layout in layouts if has_heading(layout) and layout.area.area > 0.4 * layout.page.area}
    first = {layout.master for layout in layouts if layout.part in samples.layouts[:1]}
    return [
        opener
        for layout in layouts
        if layout.part not in taken and layout.part != content.part
        if layout.master in (content.master, *first) or layout.master not in whole or layout.part in samples.layouts
        if (opener := _as_opener(layout)).title or _is_named_cover(layout)
    ]


def _as_opener(layout: Layout) -> Layout:
    """Some designers set the title of a cover in a text placeholder: the wide one with by far the largest type."""
    wide = (slot for slot in layout.texts if slot.box.width > 0.45 * layout.page.width and not slot.prompt.isdigit())
    largest = max(wide if layout.title else layout.texts, key=lambda slot: slot.level().size, default=None)
    if not largest or (layout.title and largest.level().size < 2 * layout.title.level().size):
        return layout
    return retitled(
        layout, largest, "title" if layout.title or largest.box.height > layout.page.height / 2 else "ctrTitle"
    )


def _is_named_cover(layout: Layout) -> bool:
    return _called(layout, _COVER) and not _called(layout, f"{_SPECIAL}|{_SECTION}")


def has_own_message(layout: Layout) -> bool:
    """Whether it has fixed words, such as "Thank you", that would be wrong on a slide about something else."""
    page = layout.page
    middle = page.inset(0, 0.12 * page.height, 0, 0.15 * page.height)
    return any(
        item.box.shared(middle).area > 0.5 * item.box.area and not re.search(_SECTION, _folded(item.text))
        for item in layout.decorations
        if len(item.text) > 1 and not (item.from_master or item.has_number or NOTICE.search(item.text))
    )


def _has_wide_title(layout: Layout) -> bool:
    return bool(
        layout.title and not layout.title.turned and layout.title.box.width >= _NARROWEST_TITLE * layout.page.width
    )


def has_heading(layout: Layout) -> bool:
    """Whether its title runs across the top, with room below."""
    title, page = layout.title, layout.page
    return bool(title and _has_wide_title(layout) and title.box.bottom < 0.4 * page.height and title.kind != "ctrTitle")


def _called(layout: Layout, pattern: str) -> bool:
    return bool(re.search(pattern, _folded(layout.name).replace("_", " ")))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _as_content(layout: Layout, samples: Samples, siblings: Sequence[Layout]) -> float:
    bodies = main_slots(layout.slots)
    body = next(iter(layout.bodies), None)
    share = layout.area.area / layout.page.area
    if not body or body not in bodies or body.turned or body.kind == "subTitle" or share < 0.2:
        return 0
    if (
        layout.type in ("title", "secHead")
        or _is_named_cover(layout)
        or not _has_wide_title(layout)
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
        + 0.7 * _called(layout, _CONTENT)
        + 0.8 * (layout.part in samples.layouts)
        + samples.layouts.count(layout.part) / (len(samples.layouts) or 1)
        - 2 * bool(_MONOSPACE.search(body.level().font))
        - 2 * _called(layout, f"{_SPECIAL}|{_SECTION}")
        - 1.5 * (body.level().align == "center")
        - min(clutter, 3)
    )
    if score <= 0:
        return 0
    coloured = sum(other.scenery.paints[0].fill != Fill() or bool(other.decorations) for other in siblings)
    is_leftover = layout.scenery.is_plain and coloured > 0.6 * len(siblings)
    # Neither dark nor light text, nor a chart's colours, stand out on a middling colour.
    is_middling = 0.12 < luminance(layout.scenery.ground(layout.area)) < 0.55
    return _lessened(score, 2 * is_leftover + 1.5 * is_middling + 3 * bool(needed_panel(layout, False)))


def _lessened(score: float, drawbacks: float) -> float:
    """Drawbacks put a layout behind others, but do not rule it out."""
    return max(0.01 * score, score - drawbacks)


def _as_title_only(layout: Layout, content: Layout | None, samples: Samples) -> float:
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
        _called(layout, f"{_SPECIAL}|{_SECTION}|{_COVER}")
        or layout.area.area < 0.3 * layout.page.area
        or has_own_message(layout)
    ):
        return 0
    used = samples.layouts.count(layout.part) / (len(samples.layouts) or 1)
    return 1 + (layout.type == "titleOnly") + used + layout.area.area / layout.page.area - 0.05 * len(layout.slots)


def _opening(layouts: Sequence[Layout], samples: Samples) -> Layout | None:
    """The layout of the samples' title slide. A deck may open with a picture, and have its title on the second."""
    by_part = {layout.part: layout for layout in layouts}
    used = [by_part[part] for part in samples.layouts[:2] if part in by_part]
    if len(used) == 2 and not (used[0].title or used[0].texts) and used[1].title and not has_heading(used[1]):
        return used[1]
    return next(iter(used), None)


def _as_cover(layout: Layout, content: Layout, samples: Samples, opening: Layout | None) -> float:
    stands_out = layout.scenery is not content.scenery and layout.part not in samples.layouts[2:-1]
    opens = opening is not None and opening.part == layout.part and (stands_out or not has_heading(layout))
    signs = (
        2 * (layout.slot("ctrTitle") is not None and not layout.retitled)
        + 2 * (layout.type == "title")
        + 3 * _is_named_cover(layout)
        + (layout.slot("subTitle") is not None)
        + 3 * opens
        + 0.5 * (not has_heading(layout) and len(layout.texts) > 0)
        - 3 * _called(layout, f"{_SPECIAL}|{_SECTION}")
    )
    if signs < 1:
        return 0
    drawbacks = (
        0.4 * (layout.slot("pic") is not None)
        + 2.5 * (not _has_wide_title(layout))
        + 2 * (has_own_message(layout) and not opens)
        + 2 * (layout.scenery.is_plain and not content.scenery.is_plain and not opens)
        + bool(layout.title and needed_panel(layout, True))
    )
    belongs = (layout.master == content.master) + 2.5 * (opening is not None and opening.master == layout.master)
    return _lessened(signs + belongs, drawbacks)


def _as_section(layout: Layout, content: Layout, samples: Samples) -> float:
    uses = samples.layouts[1:-1].count(layout.part)
    is_sparse = not has_heading(layout) and len(layout.texts) <= 2 and not _has_large_text_box(layout)
    signs = (
        2 * (layout.type == "secHead")
        + 2 * _called(layout, _SECTION)
        + (is_sparse and uses > 1 and not _called(layout, f"{_SPECIAL}|{_COVER}"))
    )
    # A content layout whose heading we had to find is no divider, whatever it is called.
    if (
        not signs
        or not _has_wide_title(layout)
        or has_own_message(layout)
        or (layout.retitled and _has_large_text_box(layout))
    ):
        return 0
    belongs = 2.5 * bool(uses) + (layout.master == content.master)
    return _lessened(signs + belongs, 0.1 * len(layout.slots) + 0.5 * bool(needed_panel(layout, True)))


def _has_large_text_box(layout: Layout) -> bool:
    return any(slot.box.height > 0.4 * layout.page.height for slot in layout.texts)


def _as_columns(layout: Layout, content: Layout | None) -> float:
    bodies = main_slots(layout.slots)
    if not content or len(bodies) != 2 or not _matches(layout, content) or bodies[0].index == bodies[1].index:
        return 0
    left, right = (slot.box for slot in bodies)
    even = abs(left.y - right.y) < 4 and abs(left.width - right.width) < 0.1 * left.width and left.right <= right.x + 2
    if not even or _is_divided(layout, content) or layout.area.area < 0.85 * content.area.area:
        return 0
    return 2 + (layout.type in ("twoObj", "twoColTx")) - 0.1 * len(layout.slots)


def _is_divided(layout: Layout, content: Layout) -> bool:
    """Whether it has panels or rules of its own among its content, which would suit only one arrangement."""
    inside = layout.area.inset(8, 8, 8, 8)
    own = (item for item in layout.decorations if item not in content.decorations)
    return any(0 < item.box.inset(-1, -1, -1, -1).shared(inside).area < 0.9 * inside.area for item in own)


def _is_small(box: Box, layout: Layout) -> bool:
    return box.area < 0.07 * layout.page.area


def _matches(layout: Layout, content: Layout) -> bool:
    """Whether a title stays where it is, and as it is, from the one layout to the other."""
    one, other = layout.title, content.title
    if not one or not other or layout.master != content.master or one.level().align != other.level().align:
        return False
    slack = 0.02 * layout.page.width
    if abs(one.box.x - other.box.x) >= slack or abs(one.box.y - other.box.y) >= slack:
        return False
    grounds = (found.scenery.ground(content.area) for found in (layout, content))
    return contrast(*grounds) < 1.1 and layout.scenery.is_plain <= content.scenery.is_plain


def _role(name: str) -> Role:
    for role in ROLES:
        if role == name.strip().lower().replace("_", "-"):
            return role
    raise DraftDeckError(f"There is no layout role {name!r}. The roles are {', '.join(ROLES)}.")


def _named(layouts: Sequence[Layout], wanted: str) -> Layout:
    key = _folded(wanted)
    found = [layout for layout in layouts if str(layout.number) == key]
    found += [layout for layout in layouts if _folded(layout.name) == key]
    if not found:
        names = ", ".join(f"{layout.number} {layout.name!r}" for layout in layouts)
        raise DraftDeckError(f"The template has no layout {wanted!r}. Its layouts are: {names}.")
    return found[0]
