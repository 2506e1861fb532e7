"""Cuts lines into a flat run of tokens: headings, rules, the two ends of containers, notes and content."""

import re
from textwrap import dedent

from draftdeck.deck.inline import plain
from draftdeck.deck.kinds import remark_kind
from draftdeck.deck.markdown import html
from draftdeck.deck.markdown.comments import read_comment
from draftdeck.deck.markdown.lines import (
    FENCE,
    HEADING,
    RULE,
    SLIDE_LABEL,
    NumberedLine,
    closes_fence,
    indent_of,
    masked,
    starts_slide,
)
from draftdeck.deck.markdown.pictures import without_pictures
from draftdeck.deck.markdown.prose import ITEM, literal, read_prose
from draftdeck.deck.markdown.references import with_references_resolved
from draftdeck.deck.markdown.tables import underlines_columns
from draftdeck.deck.markdown.titles import titled
from draftdeck.deck.markdown.tokens import Close, Heading, Notes, Open, SlideBreak, Token
from draftdeck.deck.model import Code, Content
from draftdeck.deck.report import ReadingReport
from draftdeck.messages import Notice

_CONTAINER = re.compile(r"\s*[:：]{3,}+\s*+(.*)")
_CONTAINER_NAME = re.compile(r"\{?\s*(?:#[\w-]+\s+)?\.?([\w-]*)(.*)")
_NOTES_NAMES = {"notes", "note", "speaker-notes", "speaker", "ノート", "発表者ノート"}
_NOTES_LABEL = re.compile(
    r"(?:[-*>] |#{3,6} )?[*_(（【]{0,2}(?:(?:speaker|presenter)(?:['’]s)? notes?|(?:スピーカー|発表者|発表)ノート)"
    r"[*_】]{0,2}(?:[:：][*_]{0,2}\s*|$)|[*_]{0,2}(?:notes|ノート)[*_]{0,2}[:：][*_]{0,2}$|\?\?\?$",
    re.I,
)
_DIV = re.compile(r"\s*<(/?)div\b([^<>]*)>", re.I)
_SPACING = re.compile(r"(?:<br\s?/?>|&nbsp;|</?(?:center|p)\b[^<>]*>|\. \. \.|\\newpage|\\pause|\s)+", re.I)
_SQUARE_HEADING = re.compile(r"[■◆]\s*([^■◆].*)|【([^【】]+)】$")


def scan(lines: list[NumberedLine], report: ReadingReport) -> list[Token]:
    return _Scanner(with_references_resolved(lines), report).run()


def is_marked_up(text: str) -> bool:
    """Whether a line of this text would be read as more than prose."""
    patterns = (FENCE, RULE, _CONTAINER, _NOTES_LABEL, _DIV, _SQUARE_HEADING, html.BLOCK_OPENS)
    return (
        starts_slide(text)
        or any(pattern.match(text) for pattern in patterns)
        or bool(_SPACING.fullmatch(text))
        or html.as_heading(text) != text
    )


class _Scanner:
    def __init__(self, lines: list[NumberedLine], report: ReadingReport) -> None:
        self.lines = lines
        self.report = report
        self.index = 0
        self.tokens: list[Token] = []
        self.prose: list[NumberedLine] = []
        self.pictures: list[Token] = []
        headings = [(len(found[1]) == 1, indent_of(text)) for _, text in lines if (found := HEADING.match(text))]
        self.has_hashes = bool(headings)
        # A deck pasted from a program may be indented as a whole.
        self.margin = min(headings, default=(False, 0))[1]
        self.last_comment_end = max((line.number for line in lines if "-->" in line.text), default=0)

    def run(self) -> list[Token]:
        while self.index < len(self.lines):
            number, text = self.lines[self.index]
            self.index += 1
            if fence := FENCE.match(text):
                self._code(number, fence)
            elif self._is_comment(self.index - 1):
                self._indented_code()
            else:
                self._line(number, self._without_asides(number, text))
        self._flush()
        return sorted(self.tokens, key=lambda token: token.line)

    def _flush(self) -> None:
        self.tokens += [Token(*block) for block in read_prose(self.prose, self.report)] + self.pictures
        self.prose, self.pictures = [], []

    def _add(self, number: int, value: Heading | Open | Close | SlideBreak | Content) -> None:
        self._flush()
        self.tokens.append(Token(number, value))

    def _neighbour(self, offset: int) -> str:
        """The line so many after the one being read."""
        index = self.index - 1 + offset
        return self.lines[index].text.strip() if 0 <= index < len(self.lines) else ""

    def _line(self, number: int, text: str) -> None:
        while div := _DIV.match(text):
            is_row = re.search("columns|cols|grid|flex|row", div[2])
            self._add(number, Close() if div[1] else Open("columns" if is_row else "div"))
            text = text[div.end() :]
        content = text.rstrip()
        while content.lower().endswith("</div>"):
            content = content[: -len("</div>")].rstrip()
        self._classify(number, content if (closed := text[len(content) :].lower().count("</div>")) else text)
        for _ in range(closed):
            self._add(number, Close())

    def _classify(self, number: int, text: str) -> None:
        stripped = text.strip()
        if not stripped or _SPACING.fullmatch(stripped):
            self.prose.append(NumberedLine(number, ""))
        elif label := _NOTES_LABEL.match(stripped):
            self._notes(number, stripped[label.end() :], is_fenced=False)
        elif container := _CONTAINER.match(text):
            self._container(number, container[1].rstrip(": ："))
        elif RULE.match(text) and not (underlines_columns(text) and (self._neighbour(-1) or self._neighbour(1))):
            self._add(number, SlideBreak())
        elif heading := self._heading(html.as_heading(stripped)):
            self._add(number, heading)
            self._flush()
        elif element := html.BLOCK_OPENS.match(text):
            self._element(number, element[1].lower())
        else:
            self.prose.append(NumberedLine(number, text))

    def _heading(self, text: str) -> Heading | None:
        if heading := HEADING.match(text):
            return titled(len(heading[1]), heading[2])
        if SLIDE_LABEL.match(text.replace("**", "")):
            return titled(2, text)
        below = self._neighbour(1)
        # Dashes under a line end a slide, unless the whole deck underlines its headings.
        is_underlined = below.startswith("===") or (below.startswith("----") and not self.has_hashes)
        if is_underlined and not below.strip(below[0]) and not self._neighbour(-1) and text[0].isalnum():
            self.index += 1
            return titled(1 if below[0] == "=" else 2, text)
        square = _SQUARE_HEADING.match(text)
        if square and text[0] not in (self._neighbour(-1)[:1], below[:1]):
            return Heading(3, square[1] or square[2])
        return None

    def _code(self, number: int, fence: re.Match[str]) -> None:
        margin = " " * fence.start(1)
        texts = []
        while self.index < len(self.lines) and not closes_fence(self.lines[self.index].text, fence[1]):
            texts.append(self.lines[self.index].text.removeprefix(margin))
            self.index += 1
        if self.index == len(self.lines) and any(texts):
            self.report.warn(number, Notice("this code fence is never closed, so all that follows is shown as code."))
        self.index += 1
        language = re.match(r"\{?\.?([\w+#-]*)", fence[2])
        if fence[2].strip() in ("mermaid", "plantuml", "dot"):
            self.report.warn(
                number,
                Notice(
                    "{language} is shown as code. Use ::: flow, gantt, tree or chart to draw it.",
                    language=fence[2].strip(),
                ),
            )
        if code := "\n".join(texts).strip("\n"):
            self._add(number, Code(text=code, language=language[1] if language else ""))

    def _is_comment(self, index: int) -> bool:
        """Whether the line is an indented `# comment`, which is code and starts no slide."""
        text = self.lines[index].text
        depth = indent_of(text) - self.margin
        if depth < 2 or not re.match(r"\s*#(?!#)", text) or not HEADING.match(text):
            return False
        return depth >= 4 or bool(index and ITEM.match(self.lines[index - 1].text))

    def _indented_code(self) -> None:
        """The comment that was just read, with the lines around it that are indented as far."""
        lines = [self.lines[self.index - 1]]
        depth = min(indent_of(lines[0].text), self.margin + 4)

        def belongs(line: NumberedLine) -> bool:
            is_marked = ITEM.match(line.text) or FENCE.match(line.text) or _CONTAINER.match(line.text)
            return bool(line.text.strip()) and indent_of(line.text) >= depth and not is_marked

        while self.prose and belongs(self.prose[-1]):
            lines.insert(0, self.prose.pop())
        while self.index < len(self.lines) and belongs(self.lines[self.index]):
            lines.append(self.lines[self.index])
            self.index += 1
        self._add(lines[0].number, Code(text=dedent("\n".join(line.text for line in lines))))

    def _container(self, number: int, rest: str) -> None:
        opening = _CONTAINER_NAME.match(rest)
        if not rest or not opening:
            self._add(number, Close())
        elif opening[1].lower() in (*_NOTES_NAMES, "evidence"):
            text, is_evidence = opening[2].strip(" }:："), opening[1].lower() == "evidence"
            if self.lines[self.index - 1].text.rstrip().endswith(":::") and text:
                self.tokens.append(Token(number, Notes(plain(text), is_evidence)))
            else:
                self._notes(number, "" if text.lower() == "notes" else text, is_fenced=True, is_evidence=is_evidence)
        elif remark_kind(opening[1]):
            self._add(number, Open(opening[1].lower(), opening[2].strip().lstrip("}:： ")))
            if opening[2].strip() and self.lines[self.index - 1].text.rstrip().endswith((":::", "：：：")):
                self._add(number, Close())
        else:
            self._add(number, Open(opening[1].lower(), opening[2].strip(" }:：")))

    def _notes(self, number: int, first: str, is_fenced: bool, is_evidence: bool = False) -> None:
        """Notes run to their closing line or, if it was forgotten, to the next slide."""
        start = self.index
        end = self._closing_line() if is_fenced else None
        if end is None:
            ends = (
                i for i in range(start, len(self.lines)) if _ends_notes(self.lines[i].text) and not self._is_comment(i)
            )
            self.index = end = next(ends, len(self.lines))
        else:
            self.index = end + 1
        texts = [first, *(line.text for line in self.lines[start:end])]
        self._flush()
        notes = "\n".join(plain(literal(text)) for text in texts).strip()
        self.tokens.append(Token(number, Notes(notes, is_evidence)))

    def _closing_line(self) -> int | None:
        for index in range(self.index, len(self.lines)):
            if container := _CONTAINER.match(self.lines[index].text):
                return None if container[1].strip() else index
        return None

    def _element(self, number: int, tag: str) -> None:
        start = self.index - 1
        self.index = max(self.index, html.element_end(self.lines, start, tag))
        if tag in ("style", "script"):
            self.report.warn(number, Notice("<{tag}> is not used. The look comes from the theme or template.", tag=tag))
        else:
            self.prose += html.as_markdown(self.lines[start : self.index], tag)

    def _without_asides(self, number: int, text: str) -> str:
        """Takes comments and pictures out of a line: they are the slide's, wherever they stand."""
        if "<!--" in text:
            text = self._without_comments(number, text)
        if "＊＊" in text:
            text = re.sub("＊＊([^＊]+)＊＊", r"**\1**", text)
        text, pictures = without_pictures(text)
        self.pictures += [Token(number, picture) for picture in pictures]
        if pictures and not text.strip():
            self._flush()
        return text

    def _without_comments(self, number: int, text: str) -> str:
        kept = []
        mask, position = masked(text), 0
        while (start := mask.find("<!--", position)) >= 0:
            end = text.find("-->", start + 4)
            if end < 0 and self.lines[self.index - 1].number >= self.last_comment_end:
                self.report.warn(number, Notice("this comment is never closed, so it is shown as text."))
                break
            kept.append(text[position:start])
            texts = []
            start += 4
            while end < 0 and self.index < len(self.lines):
                texts.append(text[start:])
                text, start = self.lines[self.index].text, 0
                mask, end = masked(text), text.find("-->")
                self.index += 1
            self._comment(number, [*texts, text[start:end]])
            position = end + 3
        return "".join(kept) + text[position:]

    def _comment(self, number: int, texts: list[str]) -> None:
        self.tokens += [Token(number, found) for found in read_comment(texts, self.report)]
        if texts == [" "]:  # the usual way to keep two lists apart
            self._flush()


def _ends_notes(text: str) -> bool:
    heading = HEADING.match(text)
    return bool(RULE.match(text) or _CONTAINER.match(text) or (len(heading[1]) <= 3 if heading else starts_slide(text)))
