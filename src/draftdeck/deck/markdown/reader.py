"""Groups tokens into slides, and decides which heading is the cover, a section or a slide."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from draftdeck import limits
from draftdeck.deck.inline import plain
from draftdeck.deck.kinds import remark_kind
from draftdeck.deck.markdown.containers import COLUMNS, Container
from draftdeck.deck.markdown.front_matter import ALIASES, FIELDS, SETTINGS, read_front_matter
from draftdeck.deck.markdown.lines import NumberedLine, unbolded
from draftdeck.deck.markdown.replies import without_chat
from draftdeck.deck.markdown.scanner import scan
from draftdeck.deck.markdown.tokens import Close, Footer, Heading, Notes, Open, SlideBreak, Token
from draftdeck.deck.model import Block, Bullets, Deck, Paragraph, Slide
from draftdeck.deck.repairs import add_remark, finished, split_label
from draftdeck.deck.report import ReadingReport
from draftdeck.messages import Notice

_COVER_NAMES = {"", "title", "title slide", "cover", "cover slide", "タイトル", "タイトルスライド", "表紙"}
_LONGEST_BYLINE = 160


class Located(NamedTuple):
    """A deck, and for each slide its first and last line in the file."""

    deck: Deck
    extents: list[tuple[int, int]]


@dataclass
class _Group:
    """The tokens of one slide, or of the cover."""

    line: int
    heading: Heading | None = None
    blocks: list[Block] = field(default_factory=list)
    notes: list[Notes] = field(default_factory=list)
    remarks: dict[str, str] = field(default_factory=dict)
    end: int = 0

    @property
    def title(self) -> str:
        return self.heading.text if self.heading else ""

    @property
    def is_top_level(self) -> bool:
        return self.heading is not None and self.heading.level == 1

    @property
    def bylines(self) -> list[str]:
        """The short paragraphs that it opens with, which fit under the title of a cover or a section."""
        texts = []
        for block in self.blocks[:3]:
            if not isinstance(block, Paragraph) or len(block.text) > _LONGEST_BYLINE:
                break
            texts.append(block.text)
        return texts


def read_markdown(lines: list[NumberedLine], report: ReadingReport) -> Located:
    lines = without_chat(lines, report)
    settings, lines = read_front_matter(lines, report)
    tokens = scan(lines, report)
    rules_alone_divide = "marp" in settings and "headingdivider" not in settings
    grouper = _Grouper(tokens, rules_alone_divide, report)
    groups = grouper.groups(end=lines[-1].number if lines else 0)
    cover = {name: settings[name] for name in SETTINGS if name in settings}
    if grouper.footers and not cover.get("footer"):
        cover["footer"] = grouper.footers[0]
    if any(footer != cover.get("footer") for footer in grouper.footers):
        report.warn(Notice("Marp's directives"), Notice("a deck has one footer, so later ones are not used."))
    _take_cover(cover, groups)
    has_subslides = not all(group.is_top_level for group in groups)
    slides = [_slide(group, has_subslides) for group in groups]
    deck = finished(Deck.model_validate({**cover, "slides": slides}), report)
    return Located(deck, [(group.line, group.end) for group in groups])


class _Grouper:
    def __init__(self, tokens: list[Token], rules_alone_divide: bool, report: ReadingReport) -> None:
        self.tokens = tokens
        self.report = report
        self.footers: list[str] = []
        self.open: list[Container] = []
        self.found = [_Group(tokens[0].line if tokens else 0)]
        self.rules_alone_divide = rules_alone_divide and any(isinstance(value, SlideBreak) for _, value in tokens)
        self.slide_level = _slide_level([value for _, value in tokens if isinstance(value, Heading)])

    def groups(self, end: int) -> list[_Group]:
        for (line, value), closes_next in zip(self.tokens, _closes_next(self.tokens), strict=True):
            match value:
                case Heading():
                    self._heading(line, value, closes_next)
                case SlideBreak():
                    if closes_next and self.open and self.open[-1].name in COLUMNS:
                        self.open[-1].add_column([])
                    else:
                        self._start(line, _Group(line + 1))
                case Open():
                    self._open(line, value)
                case Close():
                    self._close(is_marked=True)
                case Notes():
                    self.found[-1].notes += [value] if value.text or value.links else []
                case Footer():
                    self.footers += [value.text] if value.text else []
                case _:
                    self._blocks().append(value)
        self._start(end + 1, _Group(end))
        return [group for group in self.found if group.heading or group.blocks or group.notes or group.remarks]

    def _blocks(self) -> list[Block]:
        return self.open[-1].blocks if self.open else self.found[-1].blocks

    def _start(self, line: int, group: _Group) -> None:
        while self.open:
            self._close()
        self.found[-1].end = line - 1
        self.found.append(group)

    def _heading(self, line: int, heading: Heading, closes_next: bool) -> None:
        group = self.found[-1]
        is_enclosed = closes_next and any(box.is_visual or box.name in COLUMNS for box in self.open)
        is_untitled = not (group.title or group.blocks or is_enclosed or any(box.blocks for box in self.open))
        divides = heading.is_labelled or (heading.level <= self.slide_level and not self.rules_alone_divide)
        if is_untitled and (not group.heading or (group.heading.is_labelled and not heading.is_labelled)):
            if group.notes and len(self.found) == 1:  # notes before any heading are the cover's
                self._start(line, group := _Group(line))
            elif not (group.heading or group.notes or group.remarks):
                group.line = line
            group.heading = heading
        elif divides and not is_enclosed:
            self._start(line, _Group(line, heading))
        elif heading.text:
            self._blocks().append(Paragraph(text=heading.text, heading=True))

    def _open(self, line: int, opening: Open) -> None:
        container = Container(opening.name, opening.arguments, line)
        # A remark holds no container, a visual no other, and a column no other column: a closing line was forgotten.
        if self.open and remark_kind(self.open[-1].name):
            self._close()
        if self.open and (
            (self.open[-1].is_visual and container.is_visual) or self.open[-1].name == container.name == "column"
        ):
            self._close()
        if container.name == "column" and not any(box.name in COLUMNS for box in self.open):
            self.open.append(Container("columns", "", line))
        if len(self.open) >= limits.MAX_NESTING:
            raise self.report.error(
                line, Notice("containers are nested more than {nesting} deep. Close them.", nesting=limits.MAX_NESTING)
            )
        self.open.append(container)

    def _close(self, is_marked: bool = False) -> None:
        if not self.open:
            return
        container = self.open.pop()
        if name := remark_kind(container.name):
            text, rest = container.remark(is_marked, self.report)
            add_remark(self.found[-1].remarks, name, text)
            self._blocks().extend(rest)
            return
        blocks = container.closed(self.report)
        if self.open and self.open[-1].name in COLUMNS and not container.is_visual:
            self.open[-1].add_column(blocks)
        else:
            self._blocks().extend(blocks)


def _slide_level(headings: list[Heading]) -> int:
    """2, unless the deck has its slides a level or two further down and nothing above them but a title."""
    levels = [heading.level for heading in headings]
    if any(heading.is_labelled or ".section" in heading.classes for heading in headings):
        return 2
    return 2 if levels.count(1) > 1 else min((level for level in levels if level > 1), default=2)


def _closes_next(tokens: list[Token]) -> list[bool]:
    """For each token, whether a container that is open there is closed before another opens."""
    answers, closes = [], False
    for _, value in reversed(tokens):
        answers.append(closes)
        closes = isinstance(value, Close) or (closes and not isinstance(value, Open))
    return answers[::-1]


def _take_cover(cover: dict[str, str], groups: list[_Group]) -> None:
    """Moves what belongs on the cover from the first groups to `cover`."""
    notes = groups.pop(0).notes if groups and not (groups[0].heading or groups[0].blocks or groups[0].remarks) else []
    if groups and (fields := _cover_fields(groups, cover)) is not None:
        for name, value in fields.items():
            if value and plain(value) not in plain(cover.get(name, "")):
                cover[name] = "<br>".join(filter(None, (cover.get(name), value)))
        notes += groups[0].notes
        groups[0].notes = []
        if not (groups[0].blocks or groups[0].remarks):
            del groups[0]
    if notes and groups and not cover.get("title"):
        groups[0].notes[:0] = notes
    elif notes:
        cover |= _unseen(notes)


def _unseen(notes: list[Notes]) -> dict[str, Any]:
    return {
        "notes": "\n".join(found.text for found in notes if found.text and not found.is_evidence),
        "evidence": "\n".join(found.text for found in notes if found.is_evidence),
        "links": [link for found in notes for link in found.links],
    }


def _cover_fields(groups: list[_Group], cover: dict[str, str]) -> dict[str, str] | None:
    """What the first group gives up to the cover, if it is one."""
    first = groups[0]
    if first.heading is None or ".section" in first.heading.classes:
        return None
    if first.heading.is_labelled and first.title.lower() in _COVER_NAMES and "title" not in cover:
        fields = _labelled(first.blocks)
        if fields and "title" in fields and (first.title or len(fields) > 1):
            first.blocks = []
            return fields
    if not first.is_top_level or ("title" in cover and plain(cover["title"]) != plain(first.title)):
        return None
    bylines = first.bylines
    has_content = len(bylines) < len(first.blocks) or first.remarks.keys() - {"lead"}
    if has_content and (len(groups) == 1 or any(group.is_top_level for group in groups[1:])):
        return None
    first.blocks = first.blocks[len(bylines) :]
    if "lead" in first.remarks:
        bylines.insert(0, first.remarks.pop("lead"))
    second = groups[1] if len(groups) > 2 else None
    # `# Title` with `## Subtitle` right under it, and nothing of a slide's own.
    if second and not bylines and second.line <= first.line + 2 and second.title and not second.is_top_level:
        is_bare = not second.blocks or (second.line == first.line + 1 and groups[2].line > second.end + 1)
        if is_bare and len(second.bylines) == len(second.blocks) and not second.remarks:
            bylines = [second.title, *second.bylines]
            first.notes += groups.pop(1).notes
    return {"title": first.title, "subtitle": "<br>".join(map(unbolded, bylines))}


def _labelled(blocks: list[Block]) -> dict[str, str] | None:
    """`Title: …` and `Subtitle: …` lines as fields, if the blocks hold nothing else."""
    fields = {}
    for block in blocks:
        if not isinstance(block, Paragraph | Bullets):
            return None
        for text in [item.text for item in block.items] if isinstance(block, Bullets) else block.text.split("<br>"):
            label, *value = split_label(text)
            name = ALIASES.get(label.lower(), label.lower())
            if not value or name not in FIELDS or name in fields:
                return None
            fields[name] = value[0]
    return fields


def _slide(group: _Group, has_subslides: bool) -> Slide:
    title, blocks = group.title, group.blocks
    if group.heading and group.heading.is_labelled and not title and blocks and isinstance(blocks[0], Paragraph):
        first, *rest = re.split("<br>", blocks[0].text, maxsplit=1)
        if (fields := _labelled([Paragraph(text=first)])) and "title" in fields:
            title, blocks = fields["title"], [*(Paragraph(text=text) for text in rest), *blocks[1:]]
    is_marked = group.heading is not None and ".section" in group.heading.classes
    is_bare = not blocks or (has_subslides and len(blocks) == len(group.bylines) == 1)
    is_section = is_marked or (group.is_top_level and is_bare and group.remarks.keys() <= {"lead"})
    texts = group.remarks | _unseen(group.notes)
    return Slide(title=title, kind="section" if is_section else "content", blocks=blocks, **texts)
