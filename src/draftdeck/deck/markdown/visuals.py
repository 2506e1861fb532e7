"""Diagrams, Gantt charts, flows and trees from the lists and tables in their containers."""

from itertools import zip_longest

from draftdeck.deck.icons import split_icon
from draftdeck.deck.kinds import WITH_A_CHOSEN_ENTRY, StructureKind
from draftdeck.deck.markdown.lines import unbolded
from draftdeck.deck.model import Block, Bullets, Diagram, DiagramKind, Entry, Item, Paragraph, Table, Tree
from draftdeck.deck.repairs import split_label
from draftdeck.deck.report import ReadingReport
from draftdeck.deck.structures import flow_of, gantt_of, has_arrows
from draftdeck.messages import Notice

_FROM = {"from", "source", "元", "起点", "始点"}


def read_structure(kind: StructureKind, blocks: list[Block], report: ReadingReport, line: int) -> list[Block] | None:
    """The blocks, with the structure in place of those that it is made from; None if they hold none."""
    if kind == "gantt":
        tables = [as_table(block) for block in blocks]
        drawn = [gantt_of(table, report, line) if table else block for table, block in zip(tables, blocks, strict=True)]
        return drawn if any(tables) else None
    lists = [_arrows(block) if kind == "flow" else _branches(block) for block in blocks]
    items = [item for found in lists for item in found]
    if not items or (kind == "flow" and not has_arrows(items)):
        return None
    first = next(index for index, found in enumerate(lists) if found)
    after = [block for block, found in zip(blocks[first:], lists[first:], strict=True) if not found]
    return [*blocks[:first], *(flow_of(items, report, line) if kind == "flow" else [Tree(items=items)]), *after]


def _branches(block: Block) -> list[Item]:
    return block.items if isinstance(block, Bullets) else []


def _arrows(block: Block) -> list[Item]:
    if isinstance(block, Paragraph) and not block.heading:
        lines = [Item(text=text) for text in block.text.split("<br>")]
        return lines if has_arrows(lines) else []
    if isinstance(block, Table) and len(block.header) > 1 and block.header[0].lower() in _FROM:
        return [Item(text=f"{row[0]} -> {row[1]}: {' '.join(row[2:])}") for row in block.rows]
    return _branches(block)


def read_diagram(
    kind: DiagramKind, blocks: list[Block], options: dict[str, str], report: ReadingReport, line: int
) -> list[Block] | None:
    """The diagram, between the blocks that are no entries; None if there is no entry."""
    before: list[Block] = []
    after: list[Block] = []
    entries: list[tuple[str, list[str]]] = []
    bold: list[int] = []
    icons: dict[int, str] = {}
    is_headed = any(map(heads_entry, blocks)) and (kind != "kpi" or not any(isinstance(b, Bullets) for b in blocks))
    is_listed = any(isinstance(block, Bullets | Table) for block in blocks)
    for block in blocks:
        if is_headed and isinstance(block, Paragraph) and heads_entry(block):
            icons[len(entries)], label = split_icon(unbolded(block.text))
            entries.append((label.rstrip(":："), []))
        elif is_headed and entries and isinstance(block, Paragraph | Bullets):
            entries[-1][1].extend([block.text] if isinstance(block, Paragraph) else [i.text for i in block.items])
        elif isinstance(block, Bullets):
            for item, following in zip_longest(block.items, block.items[1:]):
                if item.level and entries:
                    entries[-1][1].append(item.text)
                else:
                    # Over nested details, `Today: repair on call` is all label; a date or a figure stands alone.
                    is_whole = following and following.level and kind not in ("kpi", "timeline")
                    icons[len(entries)] = item.icon
                    entries.append(_entry(item.text, bool(is_whole) and not item.text.startswith("**")))
                    bold += [len(entries) - 1] if item.text.startswith(f"**{entries[-1][0]}") else []
        elif isinstance(block, Table) and (found := _table_entries(block, kind)):
            entries += found
            if kind != "compare" and (names := ", ".join(filter(None, block.header[:2]))):
                report.warn(
                    line,
                    Notice(
                        "a {kind} diagram has no place for the column names {names}.",
                        kind=Notice(kind),
                        names=names[:80],
                    ),
                )
        elif isinstance(block, Paragraph) and not is_listed:
            entries += map(_entry, block.text.split("<br>"))
        else:
            (after if entries else before).append(block)
    if len(entries) == 1 and is_headed and len(entries[0][1]) > 1:  # one heading is a caption, not an entry
        before += caption(entries[0][0])
        entries, icons = [_entry(text) for text in entries[0][1]], {}
    if not entries and (before or kind != "agenda"):
        return None
    drawn = [Entry(label=label, details=rest, icon=icons.get(at, "")) for at, (label, rest) in enumerate(entries)]
    # Bold is mostly just how a label is typed. On one side of several, it is a choice.
    if kind in WITH_A_CHOSEN_ENTRY and len(bold) == 1 < len(drawn) and "*" not in drawn[bold[0]].label:
        drawn[bold[0]] = drawn[bold[0]].model_copy(update={"label": f"**{drawn[bold[0]].label}**"})
    return [
        *before,
        Diagram(kind=kind, entries=drawn, x_axis=options.get("x", ""), y_axis=options.get("y", "")),
        *after,
    ]


def caption(*texts: str) -> list[Block]:
    return [Paragraph(text=text, heading=True) for text in texts if text]


def heads_entry(block: Block) -> bool:
    return isinstance(block, Paragraph) and (block.heading or unbolded(block.text) != block.text)


def _entry(text: str, is_whole: bool = False) -> tuple[str, list[str]]:
    if text.endswith("\\"):  # written so to keep a label with a colon in it whole
        return text[:-1], []
    label, *details = [text] if is_whole else split_label(text)
    return unbolded(label), details


def as_table(block: Block) -> Table | None:
    """Data may also be listed as `- label: figure`."""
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
