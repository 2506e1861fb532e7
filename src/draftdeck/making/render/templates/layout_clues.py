"""What a layout's name, title and fixed words say about it."""

import re
import unicodedata

from draftdeck.making.render.model import SlideLayout
from draftdeck.making.render.templates.brand import NOTICE

COVER = (
    r"cover|title.?(slide|page|layout)|^title$|opening|titelfolie"
    r"|表紙|タイトル ?スライド|^タイトル$|封面|标题幻灯片|표지"
)
SECTION = r"section|divider|chapter|セクション|中表紙|扉|章|区切|abschnitt|kapitel|节标题"
CONTENT = r"content|text|body|bullet|list|コンテンツ|テキスト|本文|箇条書|inhalt|内容"
SPECIAL = (
    r"agenda|contents$|\btoc\b|clos|\bend\b|thank|quot|appendix|backup|caption|\bcode\b|quiz"
    r"|目次|裏表紙|アジェンダ|最終|引用|结束|目录"
)
# A title narrower than this share of the slide stands in a side band.
_NARROWEST_TITLE = 0.33


def is_named_cover(layout: SlideLayout) -> bool:
    return is_called(layout, COVER) and not is_called(layout, f"{SPECIAL}|{SECTION}")


def has_own_message(layout: SlideLayout) -> bool:
    """Whether it has fixed words, such as "Thank you", that would be wrong on a slide about something else."""
    page = layout.page
    middle = page.inset(0, 0.12 * page.height, 0, 0.15 * page.height)
    return any(
        item.box.shared(middle).area > 0.5 * item.box.area and not re.search(SECTION, folded(item.text))
        for item in layout.decorations
        if len(item.text) > 1 and not (item.from_master or item.has_number or NOTICE.search(item.text))
    )


def has_wide_title(layout: SlideLayout) -> bool:
    return bool(
        layout.title and not layout.title.turned and layout.title.box.width >= _NARROWEST_TITLE * layout.page.width
    )


def has_heading(layout: SlideLayout) -> bool:
    """Whether its title runs across the top, with room below."""
    title, page = layout.title, layout.page
    return bool(title and has_wide_title(layout) and title.box.bottom < 0.4 * page.height and title.kind != "ctrTitle")


def has_large_text_box(layout: SlideLayout) -> bool:
    return any(slot.box.height > 0.4 * layout.page.height for slot in layout.texts)


def is_called(layout: SlideLayout, pattern: str) -> bool:
    return bool(re.search(pattern, folded(layout.name).replace("_", " ")))


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
