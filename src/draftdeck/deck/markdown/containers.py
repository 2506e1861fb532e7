"""What `::: name` makes of the ordinary Markdown inside it: a chart, a diagram, a remark or columns."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from draftdeck.deck.annotations import ANNOTATION_NAMES, annotated
from draftdeck.deck.highlights import highlighted
from draftdeck.deck.kinds import chart_kind, diagram_kind, structure_kind
from draftdeck.deck.markdown.prose import AUTHOR
from draftdeck.deck.markdown.visuals import as_table, caption, heads_entry, read_diagram, read_structure
from draftdeck.deck.model import (
    Block,
    Bullets,
    Chart,
    Columns,
    Content,
    Paragraph,
    Quote,
    Rich,
)
from draftdeck.deck.report import ReadingReport
from draftdeck.messages import Notice

COLUMNS = {"columns", "cols", "two-columns", "two-column", "2col"}
_PLAIN = {"", "div", "column", "col", "left", "right", "incremental", "nonincremental", "center", "table", "bullets"}
_LOOKS = re.compile(r"(?<!\S)[{]?(?:[.#][A-Za-z][\w-]*|\d+%)(?=[\s}]|$)")
_OPTION = re.compile(
    r"""([\w-]{1,20})(?:(?<=highlight)\s?[=＝:：]\s?|[=＝])"""
    r"""(?:"((?:[^"\\]|\\.)*+)"|'([^']*)'|[“”＂「]([^“”＂」]*)[“”＂」]|(\[[^\[\]]*\](?!\S)|(?:[^\s},]|,\s?)*+))"""
)
_OPTION_ALIASES = {"highlights": "highlight", "強調": "highlight", "warning": "warn", "警告": "warn", "単位": "unit"}
_CHART_NAMES = ("chart", "graph", "グラフ")


@dataclass
class Container:
    """An open container and what it holds so far. `columns` are its closed children, if it is a row of them."""

    name: str
    arguments: str
    line: int
    blocks: list[Block] = field(default_factory=list)
    columns: list[list[Content]] = field(default_factory=list)

    @property
    def is_visual(self) -> bool:
        return bool(self.is_chart or diagram_kind(self.name) or structure_kind(self.name))

    @property
    def is_chart(self) -> bool:
        return self.name in _CHART_NAMES or (self.name != "column" and bool(chart_kind(self.name)))

    @property
    def _option_names(self) -> tuple[str, ...]:
        if self.is_chart:
            return ("title", "width", "type", "kind", "unit", "highlight", "warn", *ANNOTATION_NAMES)
        return ("title", "width", "x", "y") if diagram_kind(self.name) == "matrix" else ("title", "width")

    def add_column(self, blocks: list[Block]) -> None:
        """What stood before this column, outside any, is a column too."""
        self.columns += [flattened(column) for column in (self.blocks, blocks) if column]
        self.blocks = []

    def closed(self, report: ReadingReport) -> list[Block]:
        options = dict(map(_option, _OPTION.finditer(self.arguments)))
        words = _LOOKS.sub("", _OPTION.sub("", self.arguments)).strip(" {}")
        if self.name in _CHART_NAMES and structure_kind(words):  # `::: chart gantt`
            self.name, words = words, ""
        if unused := [name for name in options if name not in self._option_names]:
            report.warn(
                self.line, Notice("::: {name} does not use {options}.", name=self.name, options=", ".join(unused)[:80])
            )
        if self.is_chart:
            return self._chart(options, words, report)
        heading = caption(options.get("title", ""), words)
        if self.name in COLUMNS:
            return [*heading, *self._columns()]
        if self.is_visual:
            return [*heading, *self._diagram(options, report)]
        if self.name == "quote":
            return [*caption(options.get("title", "")), *_quoted(self.blocks, words)]
        if self.name not in _PLAIN:
            report.warn(
                self.line, Notice("::: {name} is not known, so its content is shown without it.", name=self.name)
            )
        return [*heading, *self.blocks]

    def _columns(self) -> list[Block]:
        if self.columns:
            self.add_column([])
        else:
            self.columns = _unmarked_columns(flattened(self.blocks))
        return [Columns(columns=self.columns)] if len(self.columns) > 1 else [*(self.columns or [[]])[0]]

    def _chart(self, options: dict[str, str], words: str, report: ReadingReport) -> list[Block]:
        classes = " ".join(re.findall(r"\.([a-z-]+)", self.arguments)[:1]) if not words else ""
        kind = chart_kind(options.get("type") or options.get("kind") or classes or self.name)
        parts = words.split()
        for count in (3, 2, 1):
            if not kind and (kind := chart_kind(" ".join(parts[:count]))):
                words = " ".join(parts[count:])
        if not kind and (named := options.get("type") or options.get("kind") or words):
            report.warn(
                self.line,
                Notice("{name} is not a kind of chart that can be drawn, so columns are used.", name=named[:40]),
            )
            words = words if len(parts) > 1 else ""
        blocks = caption(options.get("title", ""), words.strip("\"'"))
        for block in self.blocks:
            if table := as_table(block):
                unit = f" ({options['unit']})" if options.get("unit") else ""
                header = [table.header[0], *(name + unit for name in table.header[1:])]
                chart = Chart(kind=kind or "column", header=header, rows=table.rows)
                block = self._marked(chart, report)
            blocks.append(block)
        if not any(isinstance(block, Chart) for block in blocks):
            report.warn(self.line, Notice("this chart holds no table, so there is nothing to draw."))
        return blocks

    def _marked(self, chart: Chart, report: ReadingReport) -> Chart:
        """These options may be given more than once."""
        options = list(map(_option, _OPTION.finditer(self.arguments)))
        highlight, warn = ([text for name, text in options if name == wanted] for wanted in ("highlight", "warn"))
        typed = [(ANNOTATION_NAMES[name], text) for name, text in options if name in ANNOTATION_NAMES]
        return annotated(highlighted(chart, highlight, warn, report, self.line), typed, report, self.line)

    def _diagram(self, options: dict[str, str], report: ReadingReport) -> list[Block]:
        structure = structure_kind(self.name)
        if structure and (drawn := read_structure(structure, self.blocks, report, self.line)):
            return drawn
        kind = "steps" if structure == "flow" else diagram_kind(self.name)
        if kind and (drawn := read_diagram(kind, self.blocks, options, report, self.line)):
            return drawn
        if structure == "gantt":
            report.warn(
                self.line, Notice("::: {name} holds no table, so its content is shown as it is.", name=self.name)
            )
        else:
            report.warn(
                self.line, Notice("::: {name} holds no list, so its content is shown as it is.", name=self.name)
            )
        return self.blocks

    def remark(self, is_closed: bool, report: ReadingReport) -> tuple[Rich, list[Block]]:
        """The text of a lead, takeaway or source, and the blocks that are not part of it.

        If its closing line was forgotten, it is only its first block.
        """
        blocks = [*([Paragraph(text=self.arguments)] if self.arguments else []), *self.blocks]
        texts = list(takewhile(bool, map(_sentences, blocks if is_closed else blocks[:1])))
        if is_closed and len(texts) < len(blocks):
            report.warn(
                self.line,
                Notice("::: {name} takes only text, so the rest of its content is shown without it.", name=self.name),
            )
        return "<br>".join(texts), blocks[len(texts) :]


def _option(found: re.Match[str]) -> tuple[str, str]:
    name = found[1].lower()
    value = re.sub(r'\\(["\\])', r"\1", found[2] or "") or found[3] or found[4] or found[5] or ""
    return _OPTION_ALIASES.get(name, name), value


def _sentences(block: Block) -> Rich:
    if isinstance(block, Bullets):
        return "<br>".join(item.text for item in block.items)
    if isinstance(block, Quote) and block.author:
        return f"{block.text} — {block.author}"
    return block.text if isinstance(block, Paragraph | Quote) else ""


def flattened(blocks: list[Block]) -> list[Content]:
    """Columns within a column would be too narrow to read."""
    flat: list[Content] = []
    for block in blocks:
        flat += [inner for column in block.columns for inner in column] if isinstance(block, Columns) else [block]
    return flat


def _unmarked_columns(blocks: list[Content]) -> list[list[Content]]:
    """With no `::: column`, each heading starts a column, or else each block is one."""
    if sum(map(heads_entry, blocks)) < 2:
        return [[block] for block in blocks]
    columns: list[list[Content]] = []
    for block in blocks:
        if heads_entry(block) or not columns:
            columns.append([])
        columns[-1].append(block)
    return columns


def _quoted(blocks: list[Block], author: str) -> list[Block]:
    if not blocks or not all(isinstance(block, Paragraph) for block in blocks):
        return [*blocks, *caption(author)]
    texts = [text for block in blocks if isinstance(block, Paragraph) for text in block.text.split("<br>")]
    if not author and len(texts) > 1 and (signed := AUTHOR.match(texts[-1])):
        texts, author = texts[:-1], signed[1]
    return [Quote(text="<br>".join(texts), author=author)]
