"""Hands a document's paragraphs, tables and pictures to the collector, joined across columns and pages."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.pdf.hyphens import Spelling
from draftdeck.making.sources.pdf.layout import TableOrRun, read_page
from draftdeck.making.sources.pdf.lines import is_amount, is_unit
from draftdeck.making.sources.pdf.page import PageContent, PageImage, Run
from draftdeck.making.sources.pdf.paragraphs import Leading, TextLine, is_full, runs_on, text_lines
from draftdeck.making.sources.pdf.tables import PdfTable
from draftdeck.making.sources.prose import ends_sentence, numbered, tidy
from draftdeck.making.sources.tables.rows import heads_figures
from draftdeck.messages import Notice

_NUMBERED_CAPTION = re.compile(r"[【<＜\[]?(?:図?表|Table|TABLE|표) ?\d+(?![\dにのはをでが]| [a-z]).{0,120}")
_REMARK = re.compile(r"[(（][^()（）]{1,60}[)）]")
_NOTE = re.compile(r"[(（]?(?:注|Notes?)[)）:：]")
_MOST_ASIDES = 12

type _Paragraph = list[TextLine]


@dataclass(slots=True)
class _Placed:
    page: int
    content: _Paragraph | PdfTable | PageImage


def collect_pages(pages: list[PageContent], collector: Collector) -> None:
    items: list[_Placed] = []
    for number, page in enumerate(pages, 1):
        last = items[-1].content if items else None
        open_columns = len(last.grid[0]) if isinstance(last, PdfTable) and last.grid else 0
        items += [_Placed(number, item) for item in _items(page, number, open_columns, collector)]
    doubtful = [item.page for item in items if isinstance(item.content, PdfTable) and item.content.is_doubtful]
    _warn_of_doubt(list(dict.fromkeys(doubtful)), collector)
    lines = [item.content[0] for item in items if isinstance(item.content, list)]
    leading, spelling = Leading(lines), Spelling(line.run for line in lines)
    blocks = _joined(items, leading, collector)
    unsure = [block.page for block in blocks if isinstance(block.content, PdfTable) and block.content.is_unsure]
    if unsure:
        collector.warn(
            Notice(
                "in a table, it is not sure which heading or row some cells belong to (pages: {pages}). "
                "Compare what was read with the page, or give the table as a spreadsheet.",
                pages=", ".join(map(str, dict.fromkeys(unsure))),
            )
        )
    caption: list[str] = []
    above: _Paragraph = []
    is_in_notes = False
    for index, block in enumerate(blocks):
        collector.pause()
        collector.page, content = block.page, block.content
        if isinstance(content, PageImage):
            collector.picture(base64.b64decode(content.data))
        elif isinstance(content, PdfTable):
            _collect_table(content, " ".join(caption), collector)
            caption = []
        else:
            text = spelling.joined([line.run for line in content])
            is_in_notes = bool(_NOTE.match(text) or (is_in_notes and numbered(tidy(text)) and _hangs(above, content)))
            if _is_caption(blocks, index):
                caption.append(text)
            elif is_in_notes:
                collector.literal(text)
            else:
                follows_gap = bool(above) and _is_gap(above[-1], content[0], leading, pages)
                bold = all(line.run.bold for line in content)
                first = content[0].run
                collector.text(text, size=first.size, bold=bold, follows_gap=follows_gap, indent=first.left)
        above = content if isinstance(content, list) else []


def _items(
    page: PageContent, number: int, open_columns: int, collector: Collector
) -> Iterator[_Paragraph | PdfTable | PageImage]:
    found: list[TableOrRun] = []
    for is_bare, group in groupby(read_page(page, open_columns, collector.pause), _is_bare_figure):
        items = list(group)
        if is_bare and len(items) > 3 and any(isinstance(item, Run) for item in items):
            collector.warn(
                Notice(
                    "loose figures on page {number}, as of a drawn chart, were left out. Add them as a table.",
                    number=number,
                )
            )
        else:
            found += items
    # Figures that stand alone on their lines have lost their labels, as those of a pie chart do.
    if sum(isinstance(item, Run) and _is_bare_figure(item) and is_amount(item) for item in found) > 2:
        found = [PdfTable([], [[item]]) if isinstance(item, Run) and is_amount(item) else item for item in found]
    lines = text_lines([item for item in found if isinstance(item, Run)], number)
    images = sorted(page.images, reverse=True)
    for item in found:
        while images and images[-1].top < (item if isinstance(item, Run) else item.lines[0][0]).middle:
            yield images.pop()
        if isinstance(item, PdfTable):
            yield item
        elif lines[item].text:
            yield [lines[item]]
    yield from reversed(images)


def _is_bare_figure(item: TableOrRun) -> bool:
    runs = [item] if isinstance(item, Run) else item.lines[0] if len(item.lines) == 1 else []
    return bool(runs) and not any(char.isalpha() for run in runs for char in run.text)


def _warn_of_doubt(pages: list[int], collector: Collector) -> None:
    if len(pages) == 1:
        collector.warn(
            Notice(
                "the rows and columns of a table on page {count} are uncertain, so it was kept as text and "
                "nothing is charted from it. Give the table as a spreadsheet to chart it.",
                count=pages[0],
            )
        )
    elif pages:
        listed = ", ".join(map(str, pages))
        collector.warn(
            Notice(
                "the rows and columns of tables on pages {pages} are uncertain, so they were kept as text and "
                "nothing is charted from them. Give the tables as a spreadsheet to chart them.",
                pages=listed,
            )
        )


def _joined(items: list[_Placed], leading: Leading, collector: Collector) -> list[_Placed]:
    blocks: list[_Placed] = []
    last_page = 0
    current: _Paragraph = []
    for item in items:
        collector.pause()
        content, before = item.content, blocks[-1].content if blocks else None
        if (
            isinstance(content, PdfTable)
            and isinstance(before, PdfTable)
            and item.page > last_page
            and _goes_on(before, content)
        ):
            before.grid.extend(content.grid[content.grid[0] == before.grid[0] or not any(content.grid[0]) :])
        elif isinstance(content, list) and current and runs_on(current[0], current[-1], content[0], leading):
            current += content
        elif isinstance(content, list) and (cut := _cut_paragraph(blocks, content[0], leading)):
            current = cut
            current += content
        else:
            blocks.append(item)
            current = content if isinstance(content, list) else []
        last_page = item.page
    return blocks


def _goes_on(table: PdfTable, piece: PdfTable) -> bool:
    """Whether the first thing on a page is the rest of the table that ended the page before."""
    if table.is_doubtful or piece.is_doubtful or len(table.grid[0]) != len(piece.grid[0]):
        return False
    top, *body = piece.grid
    is_bold = all(run.bold for run in piece.lines[0]) and not piece.lines[-1][-1].bold
    return top in table.grid[:2] or not (is_bold or heads_figures(top, body[:10]))


def _cut_paragraph(blocks: list[_Placed], line: TextLine, leading: Leading) -> _Paragraph:
    """The paragraph that goes on in a new column, after footnotes, a picture or a table at the end of the last."""
    for block in reversed(blocks[-_MOST_ASIDES:]):
        paragraph = block.content
        if isinstance(paragraph, list) and paragraph[-1].run.size > line.run.size - 0.6:
            last = paragraph[-1]
            starts_column = line.page == last.page + 1 or (line.page == last.page and line.run.left > last.run.right)
            is_cut = starts_column and is_full(last, line) and not ends_sentence(last.text)
            is_prose = (
                len(paragraph) > 1 or line.text[0].islower() or line.run.right - line.run.left > line.run.size * 14
            )
            return paragraph if is_cut and is_prose and runs_on(paragraph[0], last, line, leading) else []
    return []


def _is_caption(blocks: list[_Placed], index: int) -> bool:
    """Whether a paragraph is one of the lines such as `Table 1` and `(in millions)` just above a table."""
    for block in blocks[index : index + 4]:
        if not isinstance(block.content, list):
            return isinstance(block.content, PdfTable) and not block.content.is_doubtful
        text = " ".join(line.text for line in block.content[:3])
        if not (is_unit(text) or _NUMBERED_CAPTION.fullmatch(text) or _REMARK.fullmatch(text)):
            break
    return False


def _hangs(note: _Paragraph, paragraph: _Paragraph) -> bool:
    """Whether a numbered paragraph is the next of several notes, and not a heading."""
    return bool(note) and ends_sentence(paragraph[-1].text) and paragraph[0].run.left > note[0].run.left - 1


def _is_gap(last: TextLine, line: TextLine, leading: Leading, pages: list[PageContent]) -> bool:
    """Whether an empty line, or the empty rest of a page, stands between the two."""
    if last.page != line.page:
        return last.run.baseline < pages[last.page - 1].height * 0.8
    return line.run.baseline - last.run.baseline > leading.of(line) * 1.8


def _collect_table(table: PdfTable, caption: str, collector: Collector) -> None:
    if table.is_doubtful:
        for line in table.lines:
            collector.literal("; ".join(run.text for run in line))
    else:
        collector.table(table.grid, caption, header_rows=int(table.has_header))
