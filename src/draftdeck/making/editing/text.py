"""Changes a paragraph's words and keeps the format of each run."""

import re
from copy import deepcopy
from difflib import SequenceMatcher

from draftdeck.making.editing.markup import Element, find, first, insert_before, made, remove, tag
from draftdeck.text import clean

_RUN, _FIELD, _BREAK, _TEXT = map(tag, ("a:r", "a:fld", "a:br", "a:t"))
_AFTER_HIGHLIGHT = (
    *("uLnTx", "uLn", "uFillTx", "uFill", "latin", "ea", "cs", "sym"),
    *("hlinkClick", "hlinkMouseOver", "rtl", "extLst"),
)
_WORD = re.compile(r"[A-Za-z\d]+(?:[.,]\d+)*|.", re.DOTALL)
HIGHLIGHT = '<a:highlight><a:srgbClr val="FFE94D"/></a:highlight>'
INK_ON_HIGHLIGHT = '<a:solidFill><a:srgbClr val="1A1A1A"/></a:solidFill>'
_FILLS = "a:noFill|a:solidFill|a:gradFill|a:blipFill|a:pattFill|a:grpFill"


class EditedParagraph:
    """An `a:p`. PowerPoint splits words and figures among runs at will, so places count in the joined `text`."""

    def __init__(self, element: Element) -> None:
        self.element = element

    @property
    def text(self) -> str:
        """With a newline for each line break."""
        return "".join(map(_text_of, self._pieces()))

    def is_editable(self, start: int, end: int) -> bool:
        """Whether a stretch holds no field, such as a slide number or an automatic date, and no line break."""
        return all(piece.tag == _RUN for piece, _ in self._touched(start, end))

    def replace(self, start: int, end: int, new: str) -> None:
        """What differs takes the format of the first run that it touches. Fields and line breaks stay."""
        old, new = self.text[start:end], clean(new).replace("\n", " ")
        same_start = _shared_start(old, new)
        same_end = _shared_start(old[same_start:][::-1], new[same_start:][::-1])
        if old == new:
            return
        # A pure insertion belongs to the stretch, and not to the run before it.
        is_leading = same_start == 0 and bool(old)
        start, end, new = start + same_start, end - same_end, new[same_start : len(new) - same_end]
        runs = [(piece, at) for piece, at in self._touched(start, end) if piece.tag == _RUN]
        for run, at in runs or [self._run_beside(start, prefers_next=is_leading)]:
            text = _text_of(run)
            _set_text(run, text[: max(0, start - at)] + new + text[max(0, end - at) :])
            new = ""
            if not _text_of(run) and len(find(self.element, "a:r")) > 1:
                remove(run)

    def rewrite(self, new: str) -> None:
        """Sets the whole text. Words that stay keep their format, and new ones take that of those they replace."""
        old, wanted = _WORD.findall(self.text), _WORD.findall(new)
        for change, start, end, first_new, last_new in reversed(
            SequenceMatcher(None, old, wanted, autojunk=False).get_opcodes()
        ):
            if change != "equal":
                at, length = len("".join(old[:start])), len("".join(old[start:end]))
                self.replace(at, at + length, "".join(wanted[first_new:last_new]))

    def insert_mark(self, place: int, text: str) -> None:
        """Inserts highlighted words as a run of their own, so that deleting them leaves all as it was."""
        self._split(place)
        model, at = self._run_beside(place, prefers_next=True)
        mark = deepcopy(model)
        _set_text(mark, text)
        if not find(mark, "a:rPr"):
            mark.insert(0, made("<a:rPr/>"))
        for own in find(mark[0], f"{_FILLS}|a:highlight|a:hlinkClick"):
            remove(own)
        mark[0].insert(len(find(mark[0], "a:ln")), made(INK_ON_HIGHLIGHT))
        insert_before(mark[0], made(HIGHLIGHT), _AFTER_HIGHLIGHT)
        (model.addprevious if at == place else model.addnext)(mark)

    def point_arrow(self, *, is_up: bool) -> None:
        """Turns a bullet that is an arrow, as the mark of a rise or a fall is."""
        for bullet in find(self.element, "a:pPr/a:buChar[@char='↑' or @char='↓']"):
            bullet.set("char", "↑" if is_up else "↓")

    def _pieces(self) -> list[Element]:
        return list(self.element.iterchildren(_RUN, _FIELD, _BREAK))

    def _touched(self, start: int, end: int) -> list[tuple[Element, int]]:
        """The pieces that overlap a stretch, each with the place at which it starts."""
        touched, at = [], 0
        for piece in self._pieces():
            length = len(_text_of(piece))
            if at < end and start < at + length:
                touched.append((piece, at))
            at += length
        return touched

    def _run_beside(self, place: int, *, prefers_next: bool) -> tuple[Element, int]:
        sides = [self._touched(place - 1, place), self._touched(place, place + 1)]
        for piece, at in sides[1] + sides[0] if prefers_next else sides[0] + sides[1]:
            if piece.tag == _RUN:
                return piece, at
        if not self.text and (empty := first(self.element, "a:r")) is not None:
            return empty, 0
        run = made("<a:r><a:t/></a:r>")
        if (look := first(self.element, "a:endParaRPr")) is not None:
            run.insert(0, deepcopy(look))
            run[0].tag = tag("a:rPr")
        if sides[1]:
            sides[1][0][0].addprevious(run)
        else:
            insert_before(self.element, run, ("endParaRPr",))
        return run, place

    def _split(self, place: int) -> None:
        for piece, at in self._touched(place, place):
            if piece.tag == _RUN:
                text, rest = _text_of(piece), deepcopy(piece)
                _set_text(piece, text[: place - at])
                _set_text(rest, text[place - at :])
                piece.addnext(rest)


def paragraphs_in(element: Element) -> list[EditedParagraph]:
    return [EditedParagraph(paragraph) for paragraph in element.iter(tag("a:p"))]


def _shared_start(one: str, other: str) -> int:
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)


def _text_of(piece: Element) -> str:
    return "\n" if piece.tag == _BREAK else piece.findtext(_TEXT) or ""


def _set_text(run: Element, text: str) -> None:
    if (holder := run.find(_TEXT)) is None:
        run.append(holder := made("<a:t/>"))
    holder.text = text
