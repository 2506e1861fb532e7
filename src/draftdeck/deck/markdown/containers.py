"""What `::: name` makes of the ordinary Markdown inside it: a chart, a diagram or columns."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from draftdeck.deck.markdown.lines import unbolded
from draftdeck.deck.markdown.prose import AUTHOR
from draftdeck.deck.model import (
    Block,
    Bullets,
    Chart,
    Columns,
    Content,
    Diagram,
    DiagramKind,
    Entry,
    Paragraph,
    Quote,
    Table,
)
from draftdeck.deck.report import Report
from draftdeck.deck.shaping import chart_kind, diagram_kind, split_label

COLUMNS = {"columns", "cols", "two-columns", "two-column", "2col"}
_PLAIN = {"", "div", "column", "col", "left", "right", "incremental", "nonincremental", "center", "table", "bullets"}
_LOOKS = re.compile(r"(?<!\S)[{]?(?:[.#][A-Za-z][\w-]*|\d+%)(?=[\s}]|$)")
_OPTION = re.compile(r"""([\w-]{1,20})=(?:"((?:[^"\\]|\\.)*+)"|'([^']*)'|([^\s}]*))""")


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
        return bool(self.is_chart or diagram_kind(self.name))

    @property
    def is_chart(self) -> bool:
        return self.name in ("chart", "graph", "グラフ") or (self.name != "column" and bool(chart_kind(self.name)))

    @property
    def _option_names(self) -> tuple[str, ...]:
        own = ("type", "kind", "unit") if self.is_chart else ("x", "y") if diagram_kind(self.name) == "matrix" else ()
        return ("title", "width", *own)

    def add_column(self, blocks: list[Block]) -> None:
        """What stood before this column, outside any, is a column too."""
        self.columns += [flattened(column) for column in (self.blocks, blocks) if column]
        self.blocks = []

    def closed(self, report: Report) -> list[Block]:
        options = {
            m[1].lower(): re.sub(r'\\(["\\])', r"\1", m[2] or "") or m[3] or m[4] or ""
            for m in _OPTION.finditer(self.arguments)
        }
        words = _LOOKS.sub("", _OPTION.sub("", self.arguments)).strip(" {}")
        if unused := [name for name in options if name not in self._option_names]:
            report.warn(self.line, f"::: {self.name} does not use {', '.join(unused)[:80]}.")
        if self.is_chart:
            return self._chart(options, words, report)
        caption = _caption(options.get("title", ""), words)
        if self.name in COLUMNS:
            return [*caption, *self._columns()]
        if kind := diagram_kind(self.name):
            return [*caption, *self._diagram(kind, options, report)]
        if self.name == "quote":
            return [*_caption(options.get("title", "")), *_quoted(self.blocks, words)]
        if self.name not in _PLAIN:
            report.warn(self.line, f"::: {self.name} is not known, so its content is shown without it.")
        return [*caption, *self.blocks]

    def _columns(self) -> list[Block]:
        if self.columns:
            self.add_column([])
        else:
            self.columns = _unmarked_columns(flattened(self.blocks))
        return [Columns(columns=self.columns)] if len(self.columns) > 1 else [*(self.columns or [[]])[0]]

    def _chart(self, options: dict[str, str], words: str, report: Report) -> list[Block]:
        classes = " ".join(re.findall(r"\.([a-z-]+)", self.arguments)[:1]) if not words else ""
        kind = chart_kind(options.get("type") or options.get("kind") or classes or self.name)
        parts = words.split()
        for count in (3, 2, 1):
            if not kind and (kind := chart_kind(" ".join(parts[:count]))):
                words = " ".join(parts[count:])
        if not kind and (named := options.get("type") or options.get("kind") or words):
            report.warn(self.line, f"{named[:40]} is not a kind of chart that can be drawn, so columns are used.")
            words = words if len(parts) > 1 else ""
        blocks = _caption(options.get("title", ""), words.strip("\"'"))
        for block in self.blocks:
            if table := _as_table(block):
                unit = f" ({options['unit']})" if options.get("unit") else ""
                header = [table.header[0], *(name + unit for name in table.header[1:])]
                block = Chart(kind=kind or "column", header=header, rows=table.rows)
            blocks.append(block)
        if not any(isinstance(block, Chart) for block in blocks):
            report.warn(self.line, "this chart holds no table, so there is nothing to draw.")
        return blocks

    def _diagram(self, kind: DiagramKind, options: dict[str, str], report: Report) -> list[Block]:
        before: list[Block] = []
        after: list[Block] = []
        entries: list[tuple[str, list[str]]] = []
        is_headed = any(map(_heads_entry, self.blocks)) and (
            kind != "kpi" or not any(isinstance(b, Bullets) for b in self.blocks)
        )
        is_listed = any(isinstance(block, Bullets | Table) for block in self.blocks)
        for block in self.blocks:
            if is_headed and isinstance(block, Paragraph) and _heads_entry(block):
                entries.append((unbolded(block.text).rstrip(":："), []))
            elif is_headed and entries and isinstance(block, Paragraph | Bullets):
                entries[-1][1].extend([block.text] if isinstance(block, Paragraph) else [i.text for i in block.items])
            elif isinstance(block, Bullets):
                for item, following in zip_longest(block.items, block.items[1:]):
                    if item.level and entries:
                        entries[-1][1].append(item.text)
                    else:
                        # Over nested details, `Today: repair on call` is all label; a date or a figure stands alone.
                        is_whole = following and following.level and kind not in ("kpi", "timeline")
                        entries.append(_entry(item.text, bool(is_whole) and not item.text.startswith("**")))
            elif isinstance(block, Table) and (found := _table_entries(block, kind)):
                entries += found
                if kind != "compare" and (names := ", ".join(filter(None, block.header[:2]))):
                    report.warn(self.line, f"a {kind} diagram has no place for the column names {names[:80]}.")
            elif isinstance(block, Paragraph) and not is_listed:
                entries += map(_entry, block.text.split("<br>"))
            else:
                (after if entries else before).append(block)
        if len(entries) == 1 and is_headed and len(entries[0][1]) > 1:  # one heading is a caption, not an entry
            before += _caption(entries[0][0])
            entries = [_entry(text) for text in entries[0][1]]
        if not entries and (before or kind != "agenda"):
            report.warn(self.line, f"::: {self.name} holds no list, so its content is shown as it is.")
            return before
        drawn = [Entry(label=label, details=details) for label, details in entries]
        return [
            *before,
            Diagram(kind=kind, entries=drawn, x_axis=options.get("x", ""), y_axis=options.get("y", "")),
            *after,
        ]


def _caption(*texts: str) -> list[Block]:
    return [Paragraph(text=text, heading=True) for text in texts if text]


def flattened(blocks: list[Block]) -> list[Content]:
    """Columns within a column would be too narrow to read."""
    flat: list[Content] = []
    for block in blocks:
        flat += [inner for column in block.columns for inner in column] if isinstance(block, Columns) else [block]
    return flat


def _unmarked_columns(blocks: list[Content]) -> list[list[Content]]:
    """With no `::: column`, each heading starts a column, or else each block is one."""
    if sum(map(_heads_entry, blocks)) < 2:
        return [[block] for block in blocks]
    columns: list[list[Content]] = []
    for block in blocks:
        if _heads_entry(block) or not columns:
            columns.append([])
        columns[-1].append(block)
    return columns


def _heads_entry(block: Block) -> bool:
    return isinstance(block, Paragraph) and (block.heading or unbolded(block.text) != block.text)


def _entry(text: str, is_whole: bool = False) -> tuple[str, list[str]]:
    if text.endswith("\\"):  # written so to keep a label with a colon in it whole
        return text[:-1], []
    label, *details = [text] if is_whole else split_label(text)
    return unbolded(label), details


def _as_table(block: Block) -> Table | None:
    """A chart's data may also be listed as `- label: figure`."""
    if isinstance(block, Bullets):
        rows = [split_label(item.text) for item in block.items]
        return Table(header=["", ""], rows=rows) if all(len(row) == 2 for row in rows) else None
    return block if isinstance(block, Table) else None


def _table_entries(table: Table, kind: DiagramKind) -> list[tuple[str, list[str]]]:
    """A comparison has a side in each column; anything else has an entry in each row, with its columns named."""
    if kind == "compare" and len(table.header) == 2:
        return [(name, [row[index] for row in table.rows if row[index]]) for index, name in enumerate(table.header)]
    if kind in ("compare", "matrix"):
        return []
    names = [f"{name}: " if name and index > 1 else "" for index, name in enumerate(table.header)]
    return [
        (row[0], [name + cell for name, cell in zip(names[1:], row[1:], strict=True) if cell]) for row in table.rows
    ]


def _quoted(blocks: list[Block], author: str) -> list[Block]:
    if not blocks or not all(isinstance(block, Paragraph) for block in blocks):
        return [*blocks, *_caption(author)]
    texts = [text for block in blocks if isinstance(block, Paragraph) for text in block.text.split("<br>")]
    if not author and len(texts) > 1 and (signed := AUTHOR.match(texts[-1])):
        texts, author = texts[:-1], signed[1]
    return [Quote(text="<br>".join(texts), author=author)]
