"""A slide as the lines that can be changed, and as the deck model sees it before and after they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Literal

from draftdeck.deck import Block, Bullets, Chart, Item, Paragraph, Slide, Table, escape
from draftdeck.deck.chart_traits import ChartKind
from draftdeck.making.editing import EditedChart, EditedShape, UneditableError
from draftdeck.making.editing.chart_labels import ChartLabels
from draftdeck.making.editing.markup import find, first, local_name
from draftdeck.making.editing.styled_text import StyledText, unmarked
from draftdeck.making.refresh.slides.pages import REMARK_NAME, Page
from draftdeck.making.sources.office.number_formats import format_number
from draftdeck.text import read_quantity

type LineKind = Literal["text", "cell", "fixed", "label", "notes", "object"]
"""A `fixed` line is in SmartArt or typed on a chart, and a `label` is in a chart's workbook. Neither comes or goes."""

_CHART_KINDS: dict[str, ChartKind] = {"lineChart": "line", "pieChart": "pie", "doughnutChart": "pie"}
_PLAIN_FORMAT = re.compile(r"(?:#,##)?0(?:\.0+)?%?")
_HEADINGS = {"table": "Table", "chart": "Chart", "smartart": "Diagram", "picture": "Picture"}
_IS_HIDDEN = "(.|ancestor::p:grpSp)/*/p:cNvPr[@hidden='1' or @hidden='true']"


@dataclass(eq=False)
class Line:
    kind: LineKind
    shape: EditedShape | None
    """None for notes that the slide does not have yet."""
    text: str
    """With the marks of `StyledText`."""
    paragraphs: list[StyledText] = field(default_factory=list)
    cell: tuple[int, int] = (0, 0)

    @property
    def words(self) -> str:
        return unmarked(self.text)


@dataclass
class Edits:
    texts: dict[Line, list[str]] = field(default_factory=dict)
    """What takes a line's place: nothing, a text, or several."""
    rows: dict[Line, list[list[str]]] = field(default_factory=dict)
    """New rows of a table, after that of a line."""

    def of(self, line: Line) -> list[str]:
        return self.texts.get(line, [line.text])

    def words(self, line: Line) -> list[str]:
        return [words for text in self.of(line) if (words := unmarked(text))]

    def __bool__(self) -> bool:
        return bool(self.texts or self.rows)


class SlideLines:
    """What a slide held when this was made."""

    def __init__(self, page: Page, new_notes: Sequence[str] = ()) -> None:
        self.new_notes = list(new_notes)
        """For a slide that has no page of notes yet."""
        self.page, self.slide, self.title_shape = page, page.slide, page.title_shape
        shapes = [one for one in self.slide.shapes if one.name != REMARK_NAME and not find(one.element, _IS_HIDDEN)]
        self.shapes = sorted(shapes, key=lambda one: one is not self.title_shape)
        self.labels: dict[EditedShape, ChartLabels] = {}
        self.stuck: dict[EditedShape, str] = {}
        """The charts whose labels cannot be changed, each with the reason."""

    @property
    def is_hidden(self) -> bool:
        return self.slide.part.xml.get("show") in ("0", "false")

    @cached_property
    def lines(self) -> list[Line]:
        lines = [line for shape in self.shapes for line in self._lines(shape)]
        if notes := self.slide.notes:
            return lines + _paragraphs(notes, "notes")
        texts = [] if self.slide.part.related("notesSlide") else self.new_notes or [""]
        return lines + [Line("notes", None, text) for text in texts]

    def shown(self, names: Mapping[Line, str], lines: Sequence[Line] | None = None) -> str:
        """As a model reads it. The lines that it may change have `names`."""

        def named(line: Line) -> str:
            return f"[{names.get(line, '-')}] {line.text}".strip()

        parts = []
        for shape, group in groupby(self.lines if lines is None else lines, key=lambda line: line.shape):
            own = list(group)
            parts.append(" ".join([f"{self._heading(own[0])}:", *(named(one) for one in own if one.kind == "object")]))
            for _, row in groupby((one for one in own if one.kind == "cell"), key=lambda line: line.cell[0]):
                parts.append(" | ".join(map(named, row)))
            parts += [named(one) for one in own if one.kind not in ("cell", "object")]
            if shape and shape.chart and lines is None:
                parts += ["Its figures, which stay:", *(" | ".join(row) for row in _chart_rows(shape.chart))]
        return "\n".join(parts)

    def as_slide(self, edits: Edits | None = None, *, with_pictures: bool = False) -> Slide:
        """`with_pictures` names them, and says whether the slide is hidden."""
        edits, title, blocks = edits or Edits(), list[str](), list[Block]()
        captions = {own for line, own in self._captions.items() if read_quantity(" ".join(edits.words(line)))}
        for shape, group in groupby(self.lines, key=lambda line: line.shape):
            own = list(group)
            if not shape or own[0].kind == "notes" or (own[0].kind == "object" and not edits.of(own[0])):
                continue
            said = [
                self._captioned(line, words, edits)
                for line in own
                if line not in captions
                for words in edits.words(line)
            ]
            if shape is self.title_shape:
                title = said
            elif shape.table:
                blocks += _table(own, edits)
            elif shape.chart:
                blocks += [
                    Paragraph(text=escape(words)) for one in own if one.kind == "fixed" for words in edits.words(one)
                ]
                blocks += _chart(shape.chart, {one.text: "".join(edits.of(one)) for one in own if one.kind == "label"})
            elif shape.kind == "picture":
                blocks += [Paragraph(text="(a picture)")] if with_pictures else []
            elif said:
                items = [Item(text=escape(words)) for words in said]
                blocks.append(Bullets(items=items) if len(items) > 1 else Paragraph(text=items[0].text))
        if with_pictures and self.is_hidden:
            blocks.append(Paragraph(text="(This slide is hidden.)"))
        notes = [words for line in self.lines if line.kind == "notes" for words in edits.words(line)]
        return Slide(title=escape(" ".join(title)), blocks=blocks, notes="\n".join(notes))

    def _heading(self, line: Line) -> str:
        if line.kind == "notes" or not line.shape:
            return "Speaker notes"
        is_footer = line.shape.placeholder in ("ftr", "dt", "sldNum")
        return (
            "Title"
            if line.shape is self.title_shape
            else "Footer"
            if is_footer
            else _HEADINGS.get(line.shape.kind, "Text")
        )

    def _captioned(self, line: Line, words: str, edits: Edits) -> str:
        """A figure that stands alone means nothing without its label, and could be swapped for another unseen."""
        caption = self._captions.get(line) if read_quantity(words) else None
        return f"{' '.join(edits.words(caption))}: {words}" if caption and edits.words(caption) else words

    @cached_property
    def _captions(self) -> dict[Line, Line]:
        texts = [line for line in self.lines if line.kind == "text"]
        by_element = {line.paragraphs[0].element: line for line in texts}
        by_words = {line.words: line for line in texts}
        return {
            line: caption
            for wording in self.page.wordings
            if (line := by_element.get(wording.paragraphs[0].element)) and read_quantity(line.words)
            if (caption := by_words.get(unmarked(self.page.caption(wording))))
        }

    def _lines(self, shape: EditedShape) -> Iterator[Line]:
        if shape.kind in ("table", "chart", "picture"):
            yield Line("object", shape, "")
        if shape.table:
            for row, cells in enumerate(shape.table.cells):
                for column, cell in enumerate(cells):
                    is_covered = {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
                    styled = [] if is_covered else [StyledText(one) for one in find(cell, "a:txBody/a:p")]
                    for one in [one for one in styled if one.text] or styled[:1]:
                        yield Line("cell", shape, one.text, [one], (row, column))
        elif shape.kind == "text":
            yield from _paragraphs(shape, "text")
        elif shape.kind in ("smartart", "chart"):
            twins: dict[str, Line] = {}
            for one in (StyledText(paragraph.element) for paragraph in shape.paragraphs):
                if words := unmarked(one.text):
                    twins.setdefault(words, Line("fixed", shape, one.text)).paragraphs.append(one)
            yield from twins.values()
        if shape.chart:
            try:
                self.labels[shape] = ChartLabels(shape.chart.part)
                yield from (Line("label", shape, text) for text in self.labels[shape].texts if "\n" not in text)
            except UneditableError as error:
                self.stuck[shape] = error.args[0]


def _paragraphs(shape: EditedShape, kind: LineKind) -> list[Line]:
    styled = [StyledText(paragraph.element) for paragraph in shape.paragraphs]
    is_open = shape.placeholder in ("title", "ctrTitle", "subTitle", "body", "obj")
    filled = [one for one in styled if unmarked(one.text)]
    return [Line(kind, shape, one.text, [one]) for one in filled or (styled[:1] if is_open else [])]


def _table(lines: Sequence[Line], edits: Edits) -> list[Table]:
    cells, rows = [line for line in lines if line.kind == "cell"], []
    width = 1 + max((line.cell[1] for line in cells), default=0)
    for _, group in groupby(cells, key=lambda line: line.cell[0]):
        own = list(group)
        rows.append(
            [" ".join(words for one in own if one.cell[1] == at for words in edits.words(one)) for at in range(width)]
        )
        rows += [[*map(unmarked, row), *[""] * width][:width] for one in own for row in edits.rows.get(one, ())]
    rows = [list(map(escape, row)) for row in rows if any(row)]
    return [Table(header=rows[0], rows=rows[1:])] if rows else []


def _chart(chart: EditedChart, labels: Mapping[str, str]) -> list[Chart]:
    rows = [[escape(labels.get(text, text)) for text in row] for row in _chart_rows(chart)]
    plot = first(chart.part.xml, "//*[c:ser]")
    is_lying = bool(find(chart.part.xml, "//c:barDir[@val='bar']"))
    kind = _CHART_KINDS.get(local_name(plot), "bar" if is_lying else "column") if rows else "column"
    return [Chart(kind=kind, header=rows[0], rows=rows[1:])] if rows else []


def _chart_rows(chart: EditedChart) -> list[list[str]]:
    if not (chart.categories and chart.names):
        return []
    path = "c:dLbls/c:numFmt/@formatCode|c:val//c:formatCode/text()"
    codes = [first(one, path, "") for one in find(chart.part.xml, "//c:ser[c:val]")]
    columns = [[_as_shown(value, code) for value in own] for own, code in zip(chart.values, codes, strict=False)]
    return [["", *chart.names], *map(list, zip(chart.categories, *columns, strict=True))]


def _as_shown(value: float | None, code: str) -> str:
    """To the decimals of a plain number format. Any other may hide a scale."""
    if value is None:
        return ""
    return str(format_number(f"{value:.15g}", code)) if _PLAIN_FORMAT.fullmatch(code) else f"{value:.12g}"
