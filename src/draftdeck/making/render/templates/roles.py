"""Which layout serves each role. All stay on the master that the samples use, where that can be."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from draftdeck.errors import DraftDeckError
from draftdeck.making.render.model import ROLES, LayoutRole, Samples, SlideLayout
from draftdeck.making.render.templates.layout_clues import (
    folded,
    has_heading,
    is_named_cover,
)
from draftdeck.making.render.templates.layout_scores import (
    columns_score,
    content_score,
    cover_score,
    section_score,
    title_only_score,
)
from draftdeck.making.render.templates.placeholder_uses import retitled
from draftdeck.messages import Notice


def overridden(layouts: Sequence[SlideLayout], overrides: Mapping[str, str]) -> dict[LayoutRole, SlideLayout]:
    """The layouts that the user named."""
    named = {_role(role): _named(layouts, wanted) for role, wanted in overrides.items()}
    return {role: _as_opener(layout) if role in ("cover", "section") else layout for role, layout in named.items()}


def choose_layouts(
    layouts: Sequence[SlideLayout], samples: Samples, wanted: Mapping[LayoutRole, SlideLayout]
) -> dict[LayoutRole, SlideLayout]:
    """The roles that the template can fill. The other roles are chosen to go with the content layout."""
    chosen = dict(wanted)

    def choose(role: LayoutRole, among: Sequence[SlideLayout], score: Callable[[SlideLayout], float]) -> None:
        if role not in chosen:
            best, layout = max(((score(found), found) for found in among), key=lambda pair: pair[0], default=(0, None))
            chosen.update({role: layout} if layout and best > 0 else {})

    titled, home = [layout for layout in layouts if layout.title], _home(layouts, samples)
    at_home = [layout for layout in titled if layout.master in home]
    choose("content", at_home, lambda layout: content_score(layout, samples, at_home))
    # A design that the samples use gets a layout added, rather than giving way to another master's.
    if len(samples.layouts) < 2 or base_layout(layouts, samples).backdrop.is_plain:
        choose("content", titled, lambda layout: content_score(layout, samples, titled))
    content = chosen.get("content")
    choose("title-only", titled if content else at_home, lambda layout: title_only_score(layout, content, samples))
    choose("columns", titled, lambda layout: columns_score(layout, content))
    base = content or chosen.get("title-only") or base_layout(layouts, samples)
    openers = _openers(layouts, samples, base, {layout.part for role, layout in chosen.items() if role not in wanted})
    opening = _opening(layouts, samples)
    choose("cover", openers, lambda layout: cover_score(layout, base, samples, opening))
    choose("section", openers, lambda layout: section_score(layout, base, samples))
    return chosen


def base_layout(layouts: Sequence[SlideLayout], samples: Samples) -> SlideLayout:
    """The layout to add placeholders to, where none has them."""
    home = _home(layouts, samples)
    return max(
        (layout for layout in layouts if layout.master in home),
        key=lambda layout: (not is_named_cover(layout), samples.layouts[1:].count(layout.part), layout.area.area),
    )


def uses_another_design(layouts: Sequence[SlideLayout], samples: Samples, content: SlideLayout) -> bool:
    """Whether several content samples are on a master that looks different."""
    by_part = {layout.part: layout for layout in layouts}
    used = (by_part[part] for part in samples.layouts[1:] if part in by_part)
    away = [layout for layout in used if layout.master != content.master and has_heading(layout)]
    return sum(layout.backdrop.paints != content.backdrop.paints for layout in away) > 1


def _home(layouts: Sequence[SlideLayout], samples: Samples) -> set[str]:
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


def _openers(
    layouts: Sequence[SlideLayout], samples: Samples, content: SlideLayout, taken: set[str]
) -> list[SlideLayout]:
    """What may be a cover or a divider: not a layout from some other whole design, unless the samples mix them so."""
    whole = {layout.master for layout in layouts if has_heading(layout) and layout.area.area > 0.4 * layout.page.area}
    first = {layout.master for layout in layouts if layout.part in samples.layouts[:1]}
    # Where the user has left the samples' design, its cover is left with it.
    home = _home(layouts, samples)
    abandoned = set() if content.master in home else home & whole
    return [
        opener
        for layout in layouts
        if layout.part not in taken and layout.part != content.part and layout.master not in abandoned
        if layout.master in (content.master, *first) or layout.master not in whole or layout.part in samples.layouts
        if (opener := _as_opener(layout)).title or is_named_cover(layout)
    ]


def _as_opener(layout: SlideLayout) -> SlideLayout:
    """Some designers set the title of a cover in a text placeholder: the wide one with by far the largest type."""
    wide = (slot for slot in layout.texts if slot.box.width > 0.45 * layout.page.width and not slot.prompt.isdigit())
    largest = max(wide if layout.title else layout.texts, key=lambda slot: slot.level().size, default=None)
    if not largest or (layout.title and largest.level().size < 2 * layout.title.level().size):
        return layout
    return retitled(
        layout, largest, "title" if layout.title or largest.box.height > layout.page.height / 2 else "ctrTitle"
    )


def _opening(layouts: Sequence[SlideLayout], samples: Samples) -> SlideLayout | None:
    """The layout of the samples' title slide. A deck may open with a picture, and have its title on the second."""
    by_part = {layout.part: layout for layout in layouts}
    used = [by_part[part] for part in samples.layouts[:2] if part in by_part]
    if len(used) == 2 and not (used[0].title or used[0].texts) and used[1].title and not has_heading(used[1]):
        return used[1]
    return next(iter(used), None)


def _role(name: str) -> LayoutRole:
    for role in ROLES:
        if role == name.strip().lower().replace("_", "-"):
            return role
    raise DraftDeckError(
        Notice("There is no layout role {role}. The roles are {roles}.", role=repr(name), roles=", ".join(ROLES))
    )


def _named(layouts: Sequence[SlideLayout], wanted: str) -> SlideLayout:
    key = folded(wanted)
    found = [layout for layout in layouts if str(layout.number) == key]
    found += [layout for layout in layouts if folded(layout.name) == key]
    if not found:
        names = ", ".join(f"{layout.number} {layout.name!r}" for layout in layouts)
        raise DraftDeckError(
            Notice(
                "The template has no layout {layout}. Its layouts are: {layouts}.", layout=repr(wanted), layouts=names
            )
        )
    return found[0]
