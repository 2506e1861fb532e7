"""Which layout serves each role. Placeholders and geometry decide; names and the template's samples tip the scale."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

from draftdeck.errors import DraftDeckError
from draftdeck.render.geometry import Box
from draftdeck.render.model import FOOTER_KINDS, ROLES, TITLE_KINDS, Layout, Role, Samples
from draftdeck.render.templates.area import main_slots

_COVER = r"cover|title.?slide|title.?page|^title$|opening|表紙|タイトル ?スライド|^タイトル$|titelfolie|封面|标题幻灯片"
_SECTION = r"section|divider|chapter|セクション|中表紙|扉|章|区切|abschnitt|kapitel|节标题"
_CONTENT = r"content|text|body|bullet|list|コンテンツ|テキスト|本文|箇条書|inhalt|内容"
_SPECIAL = r"agenda|contents$|\btoc\b|clos|\bend\b|thank|quot|appendix|backup|caption|目次|裏表紙|アジェンダ|最終|引用"


def choose_layouts(layouts: Sequence[Layout], samples: Samples, overrides: Mapping[str, str]) -> dict[Role, Layout]:
    """The roles that the template can fill. The other roles are chosen to go with the content layout."""
    chosen = {_role(role): _named(layouts, wanted) for role, wanted in overrides.items()}

    def choose(role: Role, score: Callable[[Layout], float]) -> None:
        best = max((layout for layout in layouts if layout.title), key=score, default=None)
        if role not in chosen and best and score(best) > 0:
            chosen[role] = best

    in_use = {layout.master for layout in layouts if layout.part in samples.layouts}
    choose(
        "content", lambda layout: (score := _as_content(layout, samples)) and score + 0.6 * (layout.master in in_use)
    )
    content = chosen.get("content")
    choose("title-only", lambda layout: _as_title_only(layout, content, samples))
    others = [layout for role, layout in chosen.items() if role in ("content", "title-only")]
    master = others[0].master if others else ""
    choose("cover", lambda layout: 0 if layout in others else _as_cover(layout, master, samples))
    choose("section", lambda layout: 0 if layout in others else _as_section(layout, master))
    choose("columns", lambda layout: _as_columns(layout, content))
    return chosen


def is_named_cover(layout: Layout) -> bool:
    return _called(layout, _COVER) and not _called(layout, f"{_SPECIAL}|{_SECTION}")


def has_heading(layout: Layout) -> bool:
    """Whether its title runs across the top, with room below."""
    title, page = layout.title, layout.page
    return bool(title and not title.turned and title.box.bottom < 0.4 * page.height and title.kind != "ctrTitle")


def _called(layout: Layout, pattern: str) -> bool:
    return bool(re.search(pattern, _folded(layout.name).replace("_", " ")))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _as_content(layout: Layout, samples: Samples) -> float:
    bodies = main_slots(layout.slots)
    body = next(iter(layout.bodies), None)
    share = layout.area.area / layout.page.area
    if not body or body not in bodies or body.turned or body.kind == "subTitle" or share < 0.2:
        return 0
    if layout.type in ("title", "secHead") or is_named_cover(layout):
        return 0
    others = (slot for slot in layout.slots if slot is not body and not slot.caption)
    extras = [slot for slot in others if slot.kind not in (*TITLE_KINDS, *FOOTER_KINDS)]
    clutter = sum(0.3 if slot.box.area < 0.25 * body.box.area else 2 for slot in extras)
    return (
        4 * min(share, 0.55)
        + 2.5 * has_heading(layout)
        + 1.5 * (layout.type in ("obj", "tx"))
        + 0.4 * (body.kind == "obj")
        + 0.7 * _called(layout, _CONTENT)
        + 0.8 * (layout.part in samples.layouts)
        - 2 * _called(layout, f"{_SPECIAL}|{_SECTION}")
        - 1.5 * (body.level().align == "center")
        - min(clutter, 3)
    )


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
    if _called(layout, f"{_SPECIAL}|{_SECTION}|{_COVER}") or layout.area.area < 0.3 * layout.page.area:
        return 0
    used = samples.layouts.count(layout.part) / (len(samples.layouts) or 1)
    return 1 + (layout.type == "titleOnly") + used + layout.area.area / layout.page.area - 0.05 * len(layout.slots)


def _as_cover(layout: Layout, master: str, samples: Samples) -> float:
    opens = list(samples.layouts[:1]) == [layout.part] and not has_heading(layout)
    signs = (
        2 * (layout.slot("ctrTitle") is not None)
        + 2 * (layout.type == "title")
        + 3 * is_named_cover(layout)
        + (layout.slot("subTitle") is not None)
        + 2 * opens
        + 0.5 * (not has_heading(layout) and len(layout.bodies) > 0)
        - 3 * _called(layout, f"{_SPECIAL}|{_SECTION}")
    )
    return signs + (layout.master == master) - 0.4 * (layout.slot("pic") is not None) if signs >= 1 else 0


def _as_section(layout: Layout, master: str) -> float:
    signs = 2 * (layout.type == "secHead") + 2 * _called(layout, _SECTION)
    return signs + (layout.master == master) - 0.1 * len(layout.slots) if signs else 0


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
    return abs(one.box.x - other.box.x) < slack and abs(one.box.y - other.box.y) < slack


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
