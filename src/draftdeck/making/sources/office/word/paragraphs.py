"""Word's paragraphs as they read with every tracked change accepted."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.equations import linear
from draftdeck.making.sources.nesting import LEVEL_POINTS
from draftdeck.making.sources.office.word.fields import drawn
from draftdeck.making.sources.office.word.grounds import Grounds
from draftdeck.making.sources.office.word.lists import Lists, Marker
from draftdeck.making.sources.office.word.styles import BODY_LEVEL, Look, WordFont, WordStyles
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, is_on, name_of, outermost
from draftdeck.making.sources.runs import TextRun, box, shown
from draftdeck.making.sources.symbols import in_unicode
from draftdeck.making.sources.unseen import BLACK, CLEAR, LEFT_OUT, TINY_POINTS, WHITE, is_lost, over

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ATTACHED = ("drawing", "pict", "object", "footnoteReference", "endnoteReference")
_IN_A_RUN = ("t", "sym", "ruby", "fldChar", "instrText", *_CHARACTERS, *_ATTACHED)
# A few characters lifted by two points or more are a mark; a longer stretch has only been aligned.
_LIFTED_HALF_POINTS = 4
_LONGEST_MARK = 3


@dataclass
class WordParagraph:
    look: Look
    marker: Marker = field(default_factory=Marker)
    runs: list[TextRun] = field(default_factory=list)
    fonts: list[WordFont] = field(default_factory=list)
    """Of the runs that show something."""
    attached: list[Element] = field(default_factory=list)
    """Drawings, text boxes and references to notes."""

    @property
    def text(self) -> str:
        text = shown(self.runs)
        return f"{self.marker.box} {text}" if self.marker.box and text.strip() else text

    @property
    def indent(self) -> float:
        """A list may leave all its levels at one margin."""
        return (self.marker.indent if self.look.indent is None else self.look.indent) + self.marker.depth * LEVEL_POINTS


@dataclass
class _Field:
    form: Element | None
    instruction: str = ""
    has_result: bool = False


class Paragraphs:
    """Reads one document's paragraphs. Ask for them in order, since they are counted."""

    def __init__(self, styles: WordStyles, lists: Lists, grounds: Grounds, collector: Collector) -> None:
        self._styles = styles
        self._lists = lists
        self._grounds = grounds
        self._collector = collector
        self._fields: list[_Field] = []
        self._last_number = 0

    def blocks(self, container: Element, table_style: str = "") -> Iterator[WordParagraph | Element]:
        """The paragraphs, and between them the tables and imported chunks as they are."""
        unfinished: WordParagraph | None = None
        for block in outermost(container, "p", "tbl", "altChunk"):
            self._collector.pause()
            if name_of(block) != "p":
                yield from filter(None, [unfinished])
                yield block
                unfinished = None
                continue
            properties = find(block, "pPr")
            look = self._styles.look(properties, table_style)
            paragraph = unfinished or WordParagraph(look)
            if not paragraph.fonts:
                paragraph.look = look
            self._fields = []
            self._read(block, look, paragraph)
            unfinished = paragraph if self._runs_on(paragraph, look, find(properties, "rPr")) else None
            if unfinished is None:
                yield self._counted(paragraph)
        if unfinished and (unfinished.fonts or unfinished.attached):
            yield self._counted(unfinished)

    def _counted(self, paragraph: WordParagraph) -> WordParagraph:
        if paragraph.look.list_id:
            paragraph.marker = self._lists.next_marker(paragraph.look)
        return paragraph

    def _runs_on(self, paragraph: WordParagraph, look: Look, mark: Element | None) -> bool:
        """Whether the paragraph's mark is deleted or hidden. A heading with a hidden one is only set run-in."""
        if find(mark, "del") is not None or find(mark, "moveFrom") is not None:
            return True
        return self._styles.font(look, mark).hidden and (look.level == BODY_LEVEL or not paragraph.fonts)

    def _read(self, container: Element, look: Look, paragraph: WordParagraph) -> None:
        for piece in outermost(container, "r", "oMath", "fldSimple", "sdt"):
            kind = name_of(piece)
            if kind == "r":
                self._run(piece, look, paragraph)
            elif kind == "oMath":
                self._add([linear(piece)], self._font(piece, look, find(piece, ".//r/rPr")), paragraph, is_formula=True)
            elif kind == "fldSimple" and (text := drawn(attribute(piece, "instr"), None)):
                self._add([text], self._font(piece, look, find(piece, "r/rPr")), paragraph, is_formula=True)
            elif (state := find(piece, "sdtPr/checkbox/checked")) is not None:
                font = self._font(piece, look, find(piece, "sdtContent/r/rPr"))
                self._add([box(attribute(state) not in ("0", "false"))], font, paragraph)
            else:
                self._read(piece, look, paragraph)

    def _font(self, piece: Element, look: Look, properties: Element | None) -> WordFont:
        font = self._styles.font(look, properties)
        # Automatic text stays black under a highlight.
        ink = font.text_fill or font.ink or (BLACK if font.highlight != CLEAR else None)
        is_unseen = 0 < font.size * min(font.width_percent * 2, 100) / 100 <= TINY_POINTS
        # Word may turn automatic text white on a dark fill, but a shape's white text stays so on none.
        ink = ink or (WHITE if self._grounds.automatic_ink(piece) == WHITE else None)
        if ink and not font.has_edge:
            ground = self._grounds.behind(next(piece.iterancestors("{*}p"), piece))
            is_unseen |= is_lost(ink, over(font.highlight, over(font.shading, over(look.shading, ground))))
        return font._replace(unseen=True) if is_unseen else font

    def _run(self, run: Element, look: Look, paragraph: WordParagraph) -> None:
        font = self._font(run, look, find(run, "rPr"))
        for child in outermost(run, "rPr", *_IN_A_RUN):
            kind = name_of(child)
            if kind == "fldChar":
                self._add(self._step_field(child), font, paragraph, is_formula=True)
            elif self._fields and not all(each.has_result for each in self._fields):
                # Within an instruction, even the result of an inner field is not shown.
                next(each for each in reversed(self._fields) if not each.has_result).instruction += child.text or ""
            elif kind == "ruby":
                for base in find_all(child, "rubyBase") if _is_shown(font) else ():
                    self._read(base, look, paragraph)
            elif kind in _ATTACHED:
                # A drawing shows whatever the colour of its run, while the mark of a note does not.
                is_shown = _is_shown(font if kind.endswith("Reference") else font._replace(unseen=False))
                if is_shown and not _is_hidden_drawing(child) and not self._grounds.is_off_page(child):
                    paragraph.attached.append(child)
            elif kind != "rPr":
                self._add([_characters(child, kind)], font, paragraph)

    def _step_field(self, mark: Element) -> list[str]:
        """Follows a field from its start to its end, and gives what it draws if it stores no result."""
        step = attribute(mark, "fldCharType")
        if step == "begin":
            self._fields.append(_Field(find(mark, "ffData")))
            return []
        if not self._fields:
            return []
        current = self._fields[-1]
        if step == "separate":
            # What draws its result shows that, whatever else is stored.
            current.has_result = not drawn(current.instruction, current.form)
            return []
        self._fields.pop()
        if not current.has_result and current.instruction.strip().upper().startswith("AUTONUM"):
            self._last_number += 1
            return [f"{self._last_number}."]
        return [] if current.has_result else [drawn(current.instruction.strip(), current.form)]

    def _add(self, texts: Iterable[str], font: WordFont, paragraph: WordParagraph, *, is_formula: bool = False) -> None:
        for text in filter(None, texts):
            lift = font.half_points_up if len(text) <= _LONGEST_MARK else 0
            run = TextRun(
                text,
                struck=font.struck or font.doubly_struck,
                hidden=font.hidden,
                raised=font.script == "superscript" or lift >= _LIFTED_HALF_POINTS,
                lowered=font.script == "subscript" or lift <= -_LIFTED_HALF_POINTS,
                font="" if is_formula else font.name,
                is_formula=is_formula,
                unseen=font.unseen,
            )
            if font.unseen and not font.hidden and not text.isspace():
                self._collector.warn(LEFT_OUT)
            paragraph.runs.append(run)
            if _is_shown(font) and not text.isspace():
                paragraph.fonts.append(font)


def remove_prompts(document: Element) -> None:
    """Empties the content controls that still show their prompt."""
    for mark in list(document.iter("{*}showingPlcHdr")):
        properties = mark.getparent()
        if properties is not None and is_on(properties, "showingPlcHdr"):
            for run in list(find_all(properties.getparent(), "sdtContent//r")):
                run.clear()


def _characters(element: Element, kind: str) -> str:
    if kind == "sym":
        with suppress(ValueError):
            return in_unicode(chr(int(attribute(element, "char")[:4], 16)), attribute(element, "font"))
    return element.text or "" if kind == "t" else _CHARACTERS.get(kind, "")


def _is_shown(font: WordFont) -> bool:
    return not (font.hidden or font.struck or font.doubly_struck or font.unseen)


def _is_hidden_drawing(drawing: Element) -> bool:
    is_hidden_shape = "visibility:hidden" in attribute(find(drawing, "shape"), "style")
    return is_hidden_shape or attribute(find(drawing, "*/docPr"), "hidden") in ("1", "true")
