"""What an HTML comment holds: speaker notes, or directives for Marp and other tools."""

import re
from collections.abc import Iterator

from draftdeck.deck.inline import plain
from draftdeck.deck.links import LINKS_COMMENT, read_links
from draftdeck.deck.markdown.tokens import Footer, Notes
from draftdeck.deck.report import ReadingReport
from draftdeck.messages import Notice

_DIRECTIVE = re.compile(
    r"_?(class|paginate|header|footer|theme|style|color|size|background\w*|transition|headingDivider|math|marp)\s?:(.*)"
    r"|(?:fit|\.slide:.*|\.element:.*|prettier-ignore.*|markdownlint-.*|pause|end_slide)$"
)


def read_comment(texts: list[str], report: ReadingReport) -> Iterator[Footer | Notes]:
    if stored := LINKS_COMMENT.match(" ".join(texts).strip()):
        if (links := read_links(stored[1])) is None:
            message = Notice("they are damaged or from a later version, so the slide will not refresh.")
            report.warn(Notice("a slide's links"), message)
        yield Notes("", links=tuple(links or ()))
        return
    said = []
    for text in map(str.strip, texts):
        if not (directive := _DIRECTIVE.match(text)):
            said.append(text)
        elif directive[1] == "footer":
            yield Footer(plain(directive[2].strip(" \"'")))
        elif directive[1] not in (None, "paginate"):
            report.warn(Notice("Marp's directives"), Notice("{directive} is not used.", directive=directive[1]))
    notes = re.sub(r"^(?:(?:speaker )?notes?|(?:発表者)?ノート)[:：]\s*", "", "\n".join(said).strip(), flags=re.I)
    if notes:
        yield Notes(plain(notes))
