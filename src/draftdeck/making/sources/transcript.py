"""A document as Markdown, so that a user can see what was read."""

import re
from collections.abc import Callable, Iterator

from draftdeck.making.sources.model import Document, Part, Passage, Place, SourceTable
from draftdeck.messages import Notice

_MARKUP = re.compile(r"[\\`*_\[\]<>&#~$!:@+-]|(?<=\d)[.)](?= )")
_DEEPEST_HEADING = 6

type _Escape = Callable[[str], str]


def transcript(document: Document, *, escaped: bool = False) -> str:
    """The title, every part under its headings and page, and then the warnings. Cells are as the file shows them.

    With `escaped`, nothing in the file's own text acts as markup: use that wherever the Markdown is rendered.
    """
    escape = _escaped if escaped else str
    blocks = [f"# {escape(document.title)}"] if document.title else []
    before = Place(document.name)
    was_item = False
    for part in document.parts:
        opening = list(_opening(before, part.place, escape))
        is_item = isinstance(part, Passage) and part.is_list_item
        blocks += opening
        if is_item and was_item and not opening:
            blocks[-1] += f"\n{_block(part, escape)}"
        else:
            blocks.append(_block(part, escape))
        before, was_item = part.place, is_item
    blocks += [Notice("Warning: {message}", message=escape(warning)) for warning in document.warnings]
    return "\n\n".join(blocks) + "\n"


def _opening(before: Place, place: Place, escape: _Escape) -> Iterator[str]:
    """The attached file, the page mark and the headings that start between two places."""
    if place.file != before.file:
        yield f"# Attachment: {escape(place.file)}"
        before = Place(place.file)
    if place.page not in (None, before.page):
        yield f"*Page {place.page}*"
    shared = len(place.headings)
    while before.headings[:shared] != place.headings[:shared]:
        shared -= 1
    if shared == len(place.headings) < len(before.headings):
        # Back under an outer heading, or under none.
        shared = max(0, shared - 1)
        yield from [] if place.headings else ["---"]
    for level, heading in enumerate(place.headings[shared:], shared + 2):
        yield f"{'#' * min(level, _DEEPEST_HEADING)} {escape(heading)}"


def _block(part: Part, escape: _Escape) -> str:
    if isinstance(part, Passage):
        mark = (
            "> Speaker notes: "
            if part.is_speaker_note
            else ("  " * len(part.under) + "- " if part.is_list_item else "")
        )
        return mark + escape(f"{part.number} {part.text}".lstrip())
    if isinstance(part, SourceTable):
        lines = [_row(cells, escape) for cells in (part.header, *part.rows)]
        lines.insert(1, "|" + " --- |" * len(part.header))
        caption = [escape(part.caption), ""] if part.caption else []
        return "\n".join(caption + lines)
    return f"*Picture: {escape(part.alt)}*" if part.alt else "*Picture*"


def _row(cells: tuple[str, ...], escape: _Escape) -> str:
    return "| " + " | ".join(escape(cell).replace("|", "\\|") for cell in cells) + " |"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
