"""What the readers collect, and the lines whose meaning shows only among their neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from draftdeck.making.sources.key_figures import SizedLine, labels_of_figures
from draftdeck.making.sources.model import Picture, SourceTable
from draftdeck.making.sources.signs import signed_lines, starts_with_sign, with_sign_attached

_SQUARES = {"□": "☐", "■": "☑", "☐": "☐", "☑": "☑", "☒": "☒"}


@dataclass(frozen=True)
class Text:
    """A paragraph as its reader saw it. `level` is set where the format itself marks a heading."""

    text: str
    page: int | None
    level: int | None = None
    is_item: bool = False
    is_literal: bool = False
    is_speaker_note: bool = False
    size: float = 0
    bold: bool = False
    follows_gap: bool = False
    """In a PDF: more than the usual space stands above it."""
    number: str = ""
    """What automatic numbering shows before it."""
    indent: float = 0
    """In points."""
    starts_box: bool = False
    """It is the first in a shape or a cell, so it stands under no item before it."""


type OutlineBlock = Text | SourceTable | Picture


def read_together(blocks: Sequence[OutlineBlock]) -> list[OutlineBlock]:
    """With checklists, key figures and signed figures told from headings and bullets."""
    return _with_signs(_with_key_figures(_with_checklists(blocks)))


def _with_checklists(blocks: Sequence[OutlineBlock]) -> list[OutlineBlock]:
    """Typed `□` lines in a row are a checklist, in which `■` is a ticked box. Elsewhere both mark headings."""
    marked: list[OutlineBlock] = []
    for is_boxed, group in groupby(blocks, lambda block: isinstance(block, Text) and _mark(block) in _SQUARES):
        stretch = list(group)
        texts = [block for block in stretch if isinstance(block, Text)] if is_boxed else []
        marks = "".join(map(_mark, texts))
        if "□" not in marks or (marks in ("□", "■□") and not texts[-1].is_item):
            marked += stretch
            continue
        start = 1 if marks.rfind("■") == 0 else 0
        marked += texts[:start]
        marked += [replace(text, text=_SQUARES[_mark(text)] + text.text[1:]) for text in texts[start:]]
    return marked


def _with_key_figures(blocks: list[OutlineBlock]) -> list[OutlineBlock]:
    """Each large figure and its label become one item, as on a slide."""
    texts = {
        index: block
        for index, block in enumerate(blocks)
        if isinstance(block, Text) and block.level is None and not block.is_item
    }
    labels = set()
    for figure, label in labels_of_figures({index: SizedLine(text.text, text.size) for index, text in texts.items()}):
        if label not in labels:
            labels.add(label)
            line = f"{texts[label].text.rstrip(':：')}: {texts[figure].text}"
            blocks[figure] = Text(line, texts[figure].page, is_item=True, is_literal=True, starts_box=True)
    return [block for index, block in enumerate(blocks) if index not in labels]


def _with_signs(blocks: list[OutlineBlock]) -> list[OutlineBlock]:
    """A line that starts with a signed figure is kept as it is typed."""
    lines = [block.text if isinstance(block, Text) and not block.is_item else "" for block in blocks]
    signed = signed_lines(lines)
    for index, block in enumerate(blocks):
        if isinstance(block, Text) and (index in signed or (block.is_item and starts_with_sign(block.text))):
            blocks[index] = replace(block, text=with_sign_attached(block.text), is_literal=True)
    return blocks


def _mark(text: Text) -> str:
    """The first character, unless the line offers a choice, as `■ Yes □ No` does."""
    is_marked = text.text[:1] in _SQUARES and text.level is None and not text.is_literal
    return text.text[0] if is_marked and _SQUARES.keys().isdisjoint(text.text[1:]) else ""
