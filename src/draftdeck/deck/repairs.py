"""Turns loosely written content into the model's strict shapes, for the Markdown and JSON forms alike."""

import re
from collections.abc import Sequence

from draftdeck import limits
from draftdeck.deck.model import Alignment, Deck, Diagram, Entry, Rich, Slide, Table
from draftdeck.deck.old_notes import with_evidence_apart
from draftdeck.deck.report import ReadingReport
from draftdeck.messages import Notice

DEEPEST_LEVEL = 8
_BOLD_LABEL = re.compile(r"\*\*([^*]+?)(?:[:：]\s?\*\*|\*\*(?:\s?[:：]|\s+[-–—|]\s|\s|<br>))\s*(\S.*)", re.S)
_PLAIN_LABEL = re.compile(
    r"([^`*\[\\<]{1,60}?)(?::\s|(?<!\d)：|：(?!\d\d)|\s[—|]\s|｜|(?<!\d)\s[-–]\s|\s[-–]\s(?!\d))\s*(\S.*)", re.S
)


def split_label(text: Rich) -> list[Rich]:
    """`Label: detail` in any of its usual spellings as both parts; any other text alone."""
    match = _BOLD_LABEL.fullmatch(text) or _PLAIN_LABEL.fullmatch(text)
    return [match[1].strip(), match[2]] if match else [text]


def whole_number(typed: object) -> int | None:
    return int(typed) if isinstance(typed, str) and re.fullmatch(r"\d{1,3}", typed) else None


def add_remark(remarks: dict[str, Rich], name: str, text: Rich) -> None:
    """A slide has one lead, takeaway and source, so a second goes on a new line of the first."""
    if text:
        remarks[name] = f"{remarks[name]}<br>{text}" if name in remarks else text


def squared_table(
    header: list[Rich],
    rows: list[list[Rich]],
    align: Sequence[Alignment | None],
    report: ReadingReport,
    place: int | str,
) -> Table:
    """Pads every row, and the header, to the longest."""
    width = max(1, len(header), *(_filled_length(row) for row in rows))
    if width * (len(rows) + 1) > limits.MAX_CELLS:
        raise report.error(
            place, Notice("this table has more than {cells:,} cells. Shorten or summarise it.", cells=limits.MAX_CELLS)
        )
    if width > len(header) > 0 or any(len(row) < width for row in rows):
        report.warn(place, Notice("this table's rows differ in length. Empty cells were added; check its columns."))
    header, *rows = ((row + [""] * width)[:width] for row in (header, *rows))
    return Table(header=header, rows=rows, align=[*align, *[None] * width][:width] if any(align) else [])


def _filled_length(row: list[Rich]) -> int:
    return max((index + 1 for index, cell in enumerate(row) if cell), default=0)


def finished(deck: Deck, report: ReadingReport) -> Deck:
    """Checks the deck's size, and fills an empty agenda with the sections, or else the slides, that follow it."""
    if len(deck.slides) > limits.MAX_SLIDES:
        message = Notice(
            "{slides:,} slides are more than the limit of {n2:,}. Split the deck.",
            slides=len(deck.slides),
            n2=limits.MAX_SLIDES,
        )
        raise report.error(Notice("as a whole"), message)
    slides = [
        _with_agenda(deck, index) if any(map(_is_empty_agenda, s.blocks)) else s for index, s in enumerate(deck.slides)
    ]
    return with_evidence_apart(deck.model_copy(update={"slides": slides, "kind": deck.kind.strip().lower()}))


def _is_empty_agenda(block: object) -> bool:
    return isinstance(block, Diagram) and block.kind == "agenda" and not block.entries


def _with_agenda(deck: Deck, index: int) -> Slide:
    slide, later = deck.slides[index], deck.slides[index + 1 :]
    listed = [other for other in later if other.kind == "section"] or later
    titles = list(dict.fromkeys(other.title for other in listed if other.title))
    agenda = Diagram(kind="agenda", entries=[Entry(label=title) for title in titles])
    return slide.model_copy(update={"blocks": [agenda if _is_empty_agenda(block) else block for block in slide.blocks]})
