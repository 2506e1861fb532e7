"""A Word document's headings, paragraphs and tables, with what is attached to them."""

from collections.abc import Iterator
from itertools import chain, takewhile

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.drawing import collect_embedded
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.word.colours import theme_of
from draftdeck.making.sources.office.word.grounds import Grounds
from draftdeck.making.sources.office.word.imported import collect_imported
from draftdeck.making.sources.office.word.lists import Lists
from draftdeck.making.sources.office.word.paragraphs import Paragraphs, WordParagraph, remove_prompts
from draftdeck.making.sources.office.word.styles import BODY_LEVEL, WordStyles
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_on, name_of, outermost
from draftdeck.making.sources.prose import ends_sentence
from draftdeck.making.sources.tables.cells import COVERED, Grid, cell_name, repeated_below

type _Later = list[tuple[Element, int, int]]
"""Inner tables, drawings and notes, with the row and the column of their cell."""

_MOST_COLUMNS = 63
_LONGEST_HEADING = 200


def read_text_document(part: OfficePart, collector: Collector) -> None:
    _Document(part, collector).blocks(part.xml)


class _Document:
    def __init__(self, part: OfficePart, collector: Collector, *, is_imported: bool = False) -> None:
        remove_prompts(part.xml)
        self._is_imported = is_imported
        self._part = part
        self._collector = collector
        styles, numbering = part.related("styles"), part.related("numbering")
        self._styles = WordStyles(styles.xml if styles else None, theme_of(part))
        lists, grounds = Lists(numbering.xml if numbering else None), Grounds(part, self._styles, collector.pause)
        self._paragraphs = Paragraphs(self._styles, lists, grounds, collector)
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            if (notes := part.related(f"{kind}s"))
            for note in notes.xml
        }

    def blocks(self, container: Element, table_style: str = "") -> str:
        """Adds them, and returns the text of the paragraphs."""
        texts = []
        self._collector.start_box()
        for block in self._paragraphs.blocks(container, table_style):
            if isinstance(block, WordParagraph):
                texts.append(block.text)
                self._paragraph(block, texts[-1])
            else:
                self._attachment(block)
        return "\n".join(texts)

    def _paragraph(self, paragraph: WordParagraph, text: str) -> None:
        look, number = paragraph.look, paragraph.marker.number
        if look.is_contents:
            return
        if look.level < BODY_LEVEL and len(text) < _LONGEST_HEADING:
            self._collector.heading(f"{number} {text}" if paragraph.fonts else "", look.level)
        elif fonts := paragraph.fonts:
            size, bold = min(font.size for font in fonts), all(font.bold for font in fonts)
            self._collector.text(
                text, is_item=look.list_id != 0, number=number, size=size, bold=bold, indent=paragraph.indent
            )
        for attached in paragraph.attached:
            self._attachment(attached)

    def _attachment(self, element: Element, cell: str = "") -> None:
        """`cell` names the cell of a table that it stands in."""
        kind = name_of(element)
        if kind == "tbl":
            self._table(element, cell)
        elif kind == "altChunk":
            chunk = self._part.linked(attribute(element, "id"))
            collect_imported(chunk, self._collector, None if self._is_imported else self._imported)
        elif (note := self._notes.pop((kind, attribute(element, "id")), None)) is not None:
            text = "\n".join(self._lines(note, "", []))
            self._collector.literal(f"{cell}: {text}" if cell and text else text)
        else:
            collect_embedded(element, self._part, self._collector)
            for box in outermost(element, "txbxContent"):
                self.blocks(box)

    def _imported(self, part: OfficePart) -> None:
        _Document(part, self._collector, is_imported=True).blocks(part.xml)

    def _table(self, table: Element, caption: str) -> None:
        rows, style = _rows(table), attribute(find(table, "tblPr/tblStyle"))
        if not self._holds_data(table):
            with self._collector.lone_row(names := list[str]()):
                texts = [self.blocks(cell, style) for cell in chain.from_iterable(map(_cells, rows))]
                names += texts if len(rows) == 1 else []
            return
        grid: Grid = []
        later: _Later = []
        for row in rows:
            self._collector.check_cells(len(grid) * len(grid[0]) if grid else 0)
            grid.append(self._row(row, grid, style, later))
        header = list(takewhile(lambda row: is_on(find(row, "trPr"), "tblHeader"), rows))
        self._collector.table(grid, caption, header_rows=len(header))
        for element, row_index, column in later:
            self._attachment(element, cell_name(grid, row_index, column))

    def _row(self, row: Element, grid: Grid, style: str, later: _Later) -> list[str]:
        above = grid[-1] if grid else []
        texts = [""] * min(integer(find(row, "trPr/gridBefore")), _MOST_COLUMNS)
        for cell in _cells(row):
            column, merge, across = len(texts), find(cell, "tcPr/vMerge"), find(cell, "tcPr/hMerge")
            attached: list[Element] = []
            if merge is not None and attribute(merge) != "restart" and column < len(above):
                texts.append(repeated_below(above[column], column))
            elif across is not None and attribute(across) != "restart":
                texts.append(COVERED)
            else:
                texts.append("\n".join(self._lines(cell, style, attached)))
            later += [(element, len(grid), column) for element in attached]
            texts += [COVERED] * (min(integer(find(cell, "tcPr/gridSpan")), _MOST_COLUMNS) - 1)
        return texts

    def _lines(self, container: Element, style: str, attached: list[Element]) -> Iterator[str]:
        """The text of a cell or a note. What cannot be a line of it is added to `attached`."""
        is_single = len(container.findall("{*}p")) == 1
        for block in self._paragraphs.blocks(container, style):
            if isinstance(block, WordParagraph):
                attached += block.attached
                bullet = ("◦" if block.marker.depth else "•") if block.look.list_id and not block.marker.box else ""
                if block.fonts:
                    yield f"{block.marker.number or bullet} {block.text}".lstrip(" ")
                elif is_single and not any(run.text.strip() for run in block.runs):
                    # A cell that shows only its automatic number or box.
                    yield block.marker.number or block.marker.box
            elif name_of(block) == "tbl" and not self._holds_data(block):
                for cell in chain.from_iterable(map(_cells, _rows(block))):
                    yield from self._lines(cell, style, attached)
            else:
                attached.append(block)

    def _holds_data(self, table: Element) -> bool:
        """Forms put whole sections, with their own headings and tables, into the cells of a frame."""
        rows = _rows(table)
        if len(rows) < 2 or all(len(_cells(row)) < 2 for row in rows):
            return False
        if find(table, ".//tbl") is not None and (find(rows[0], ".//tbl") is not None or len(_cells(rows[0])) < 2):
            return False
        looks = (self._styles.look(style.getparent()) for style in find_all(table, ".//pStyle"))
        texts = ("".join(text.text or "" for text in find_all(each, ".//t")) for each in find_all(table, ".//p"))
        return not (any(look.level < 3 for look in looks) and any(map(ends_sentence, texts)))


def _rows(table: Element) -> list[Element]:
    rows = outermost(table, "tr")
    return [row for row in rows if find(row, "trPr/del") is None and not is_on(find(row, "trPr"), "hidden")]


def _cells(row: Element) -> list[Element]:
    return [cell for cell in outermost(row, "tc") if find(cell, "tcPr/cellDel") is None]
