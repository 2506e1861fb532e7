"""Groups tokens into slides, and decides which heading is the cover, a section or a slide."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from draftdeck import limits
from draftdeck.deck.inline import plain
from draftdeck.deck.markdown.containers import COLUMNS, Container
from draftdeck.deck.markdown.front_matter import ALIASES, FIELDS, read_front_matter
from draftdeck.deck.markdown.lines import Line, unbolded
from draftdeck.deck.markdown.replies import without_chat
from draftdeck.deck.markdown.scanner import scan
from draftdeck.deck.markdown.tokens import Close, Footer, Heading, Notes, Open, Rule, Token
from draftdeck.deck.model import Block, Bullets, Deck, Paragraph, Slide
from draftdeck.deck.report import Report
from draftdeck.deck.shaping import finished, split_label

_COVER_NAMES = {"", "title", "title slide", "cover", "cover slide", "タイトル", "タイトルスライド", "表紙"}
_LONGEST_BYLINE = 160


class Reading(NamedTuple):
    """A deck, and for each slide its first and last line in the file."""

    deck: Deck
    extents: list[tuple[int, int]]


@dataclass
class _Draft:
    line: int
    heading: Heading | None = None
    blocks: list[Block] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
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


def read_markdown(lines: list[Line], report: Report) -> Reading:
    lines = without_chat(lines, report)
    settings, lines = read_front_matter(lines, report)
    tokens = scan(lines, report)
    rules_alone_divide = "marp" in settings and "headingdivider" not in settings
    grouper = _Grouper(tokens, rules_alone_divide, report)
    drafts = grouper.drafts(end=lines[-1].number if lines else 0)
    cover = {name: settings[name] for name in FIELDS if name in settings}
    if grouper.footers and not cover.get("footer"):
        cover["footer"] = grouper.footers[0]
    if any(footer != cover.get("footer") for footer in grouper.footers):
        report.warn("Marp's directives", "a deck has one footer, so later ones are not used.")
    _take_cover(cover, drafts)
    has_subslides = not all(draft.is_top_level for draft in drafts)
    slides = [_slide(draft, has_subslides) for draft in drafts]
    deck = finished(Deck.model_validate({**cover, "slides": slides}), report)
    return Reading(deck, [(draft.line, draft.end) for draft in drafts])


class _Grouper:
    def __init__(self, tokens: list[Token], rules_alone_divide: bool, report: Report) -> None:
        self.tokens = tokens
        self.report = report
        self.footers: list[str] = []
        self.open: list[Container] = []
        self.found = [_Draft(tokens[0].line if tokens else 0)]
        self.rules_alone_divide = rules_alone_divide and any(isinstance(value, Rule) for _, value in tokens)
        self.slide_level = _slide_level([value for _, value in tokens if isinstance(value, Heading)])

    def drafts(self, end: int) -> list[_Draft]:
        for (line, value), closes_next in zip(self.tokens, _closes_next(self.tokens), strict=True):
            match value:
                case Heading():
                    self._heading(line, value, closes_next)
                case Rule():
                    if closes_next and self.open and self.open[-1].name in COLUMNS:
                        self.open[-1].add_column([])
                    else:
                        self._start(line, _Draft(line + 1))
                case Open():
                    self._open(line, value)
                case Close():
                    self._close()
                case Notes():
                    self.found[-1].notes += [value.text] if value.text else []
                case Footer():
                    self.footers += [value.text] if value.text else []
                case _:
                    self._blocks().append(value)
        self._start(end + 1, _Draft(end))
        return [draft for draft in self.found if draft.heading or draft.blocks or draft.notes]

    def _blocks(self) -> list[Block]:
        return self.open[-1].blocks if self.open else self.found[-1].blocks

    def _start(self, line: int, draft: _Draft) -> None:
        while self.open:
            self._close()
        self.found[-1].end = line - 1
        self.found.append(draft)

    def _heading(self, line: int, heading: Heading, closes_next: bool) -> None:
        draft = self.found[-1]
        is_enclosed = closes_next and any(box.is_visual or box.name in COLUMNS for box in self.open)
        is_untitled = not (draft.title or draft.blocks or is_enclosed or any(box.blocks for box in self.open))
        divides = heading.is_labelled or (heading.level <= self.slide_level and not self.rules_alone_divide)
        if is_untitled and (not draft.heading or (draft.heading.is_labelled and not heading.is_labelled)):
            if draft.notes and len(self.found) == 1:  # notes before any heading are the cover's
                self._start(line, draft := _Draft(line))
            elif not draft.heading and not draft.notes:
                draft.line = line
            draft.heading = heading
        elif divides and not is_enclosed:
            self._start(line, _Draft(line, heading))
        elif heading.text:
            self._blocks().append(Paragraph(text=heading.text, heading=True))

    def _open(self, line: int, opening: Open) -> None:
        container = Container(opening.name, opening.arguments, line)
        # A visual holds no other, and a column no other column: their closing line was forgotten.
        if self.open and (
            (self.open[-1].is_visual and container.is_visual) or self.open[-1].name == container.name == "column"
        ):
            self._close()
        if container.name == "column" and not any(box.name in COLUMNS for box in self.open):
            self.open.append(Container("columns", "", line))
        if len(self.open) >= limits.MAX_NESTING:
            raise self.report.error(line, f"containers are nested more than {limits.MAX_NESTING} deep. Close them.")
        self.open.append(container)

    def _close(self) -> None:
        if not self.open:
            return
        container = self.open.pop()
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


def _take_cover(cover: dict[str, str], drafts: list[_Draft]) -> None:
    """Moves what belongs on the cover from the first drafts to `cover`."""
    notes = drafts.pop(0).notes if drafts and not (drafts[0].heading or drafts[0].blocks) else []
    if drafts and (fields := _cover_fields(drafts, cover)) is not None:
        for name, value in fields.items():
            if value and plain(value) not in plain(cover.get(name, "")):
                cover[name] = "<br>".join(filter(None, (cover.get(name), value)))
        notes += drafts[0].notes
        drafts[0].notes = []
        if not drafts[0].blocks:
            del drafts[0]
    if notes and drafts and not cover.get("title"):
        drafts[0].notes[:0] = notes
    elif notes:
        cover["notes"] = "\n".join(notes)


def _cover_fields(drafts: list[_Draft], cover: dict[str, str]) -> dict[str, str] | None:
    """What the first draft gives up to the cover, if it is one."""
    first = drafts[0]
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
    if len(bylines) < len(first.blocks) and (len(drafts) == 1 or any(draft.is_top_level for draft in drafts[1:])):
        return None
    first.blocks = first.blocks[len(bylines) :]
    second = drafts[1] if len(drafts) > 2 else None
    # `# Title` with `## Subtitle` right under it, and nothing of a slide's own.
    if second and not bylines and second.line <= first.line + 2 and second.title and not second.is_top_level:
        is_bare = not second.blocks or (second.line == first.line + 1 and drafts[2].line > second.end + 1)
        if is_bare and len(second.bylines) == len(second.blocks):
            bylines = [second.title, *second.bylines]
            first.notes += drafts.pop(1).notes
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


def _slide(draft: _Draft, has_subslides: bool) -> Slide:
    title, blocks = draft.title, draft.blocks
    if draft.heading and draft.heading.is_labelled and not title and blocks and isinstance(blocks[0], Paragraph):
        first, *rest = re.split("<br>", blocks[0].text, maxsplit=1)
        if (fields := _labelled([Paragraph(text=first)])) and "title" in fields:
            title, blocks = fields["title"], [*(Paragraph(text=text) for text in rest), *blocks[1:]]
    is_marked = draft.heading is not None and ".section" in draft.heading.classes
    is_bare = not blocks or (has_subslides and len(blocks) == len(draft.bylines) == 1)
    is_section = is_marked or (draft.is_top_level and is_bare)
    return Slide(title=title, kind="section" if is_section else "content", blocks=blocks, notes="\n".join(draft.notes))
