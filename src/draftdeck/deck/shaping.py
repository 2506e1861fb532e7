"""Turns loosely written content into the model's strict shapes, for the Markdown and JSON forms alike."""

import re
import unicodedata
from collections.abc import Sequence
from typing import get_args

from draftdeck import limits
from draftdeck.deck.model import Alignment, ChartKind, Deck, Diagram, DiagramKind, Entry, Rich, Slide, Table
from draftdeck.deck.report import Report

DEEPEST_LEVEL = 8
_CHART_KINDS: dict[str, ChartKind] = {kind: kind for kind in get_args(ChartKind)} | {
    "donut": "doughnut", "ring": "doughnut", "stacked": "stacked-column", "column-stacked": "stacked-column",
    "bar-stacked": "stacked-bar", "horizontal-bar": "bar", "bar-horizontal": "bar", "hbar": "bar", "barh": "bar",
    "vertical-bar": "column", "clustered-column": "column", "column-clustered": "column", "bar-clustered": "bar",
    "xy": "scatter", "縦棒": "column", "棒": "column", "横棒": "bar", "折れ線": "line", "面": "area", "円": "pie",
    "ドーナツ": "doughnut", "積み上げ": "stacked-column", "散布図": "scatter",
}  # fmt: skip
_DIAGRAM_KINDS: dict[str, DiagramKind] = {kind: kind for kind in get_args(DiagramKind)} | {
    "kpis": "kpi", "metrics": "kpi", "stats": "kpi", "step": "steps", "process": "steps", "flow": "steps",
    "roadmap": "timeline", "milestones": "timeline", "card": "cards", "comparison": "compare", "versus": "compare",
    "vs": "compare", "2x2": "matrix", "quadrant": "matrix", "swot": "matrix", "toc": "agenda", "指標": "kpi",
    "手順": "steps", "年表": "timeline", "カード": "cards", "比較": "compare", "マトリクス": "matrix", "目次": "agenda",
}  # fmt: skip
_BOLD_LABEL = re.compile(r"\*\*([^*]+?)(?:[:：]\s?\*\*|\*\*(?:\s?[:：]|\s+[-–—|]\s|\s|<br>))\s*(\S.*)", re.S)
_PLAIN_LABEL = re.compile(
    r"([^`*\[\\<]{1,60}?)(?::\s|(?<!\d)：|：(?!\d\d)|\s[—|]\s|｜|(?<!\d)\s[-–]\s|\s[-–]\s(?!\d))\s*(\S.*)", re.S
)


def chart_kind(name: str) -> ChartKind | None:
    """The kind that a name such as `Stacked Bar`, `pie_chart` or `円グラフ` means."""
    words = re.sub(r"chart|graph|plot|グラフ", " ", _folded(name).replace("_", " ").replace("-", " ")).split()
    return _CHART_KINDS.get("-".join(words))


def diagram_kind(name: str) -> DiagramKind | None:
    return _DIAGRAM_KINDS.get(_folded(name))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).lower()


def split_label(text: Rich) -> list[Rich]:
    """`Label: detail` in any of its usual spellings as both parts; any other text alone."""
    match = _BOLD_LABEL.fullmatch(text) or _PLAIN_LABEL.fullmatch(text)
    return [match[1].strip(), match[2]] if match else [text]


def squared_table(
    header: list[Rich], rows: list[list[Rich]], align: Sequence[Alignment | None], report: Report, place: int | str
) -> Table:
    """Pads every row, and the header, to the longest."""
    width = max(1, len(header), *(_filled_length(row) for row in rows))
    if width * (len(rows) + 1) > limits.MAX_CELLS:
        raise report.error(place, f"this table has more than {limits.MAX_CELLS:,} cells. Shorten or summarise it.")
    if width > len(header) > 0 or any(len(row) < width for row in rows):
        report.warn(place, "this table's rows differ in length. Empty cells were added; check its columns.")
    header, *rows = ((row + [""] * width)[:width] for row in (header, *rows))
    return Table(header=header, rows=rows, align=[*align, *[None] * width][:width] if any(align) else [])


def _filled_length(row: list[Rich]) -> int:
    return max((index + 1 for index, cell in enumerate(row) if cell), default=0)


def finished(deck: Deck, report: Report) -> Deck:
    """Checks the deck's size, and fills an empty agenda with the sections, or else the slides, that follow it."""
    if len(deck.slides) > limits.MAX_SLIDES:
        message = f"{len(deck.slides):,} slides are more than the limit of {limits.MAX_SLIDES:,}. Split the deck."
        raise report.error("as a whole", message)
    slides = [
        _with_agenda(deck, index) if any(map(_is_empty_agenda, s.blocks)) else s for index, s in enumerate(deck.slides)
    ]
    return deck.model_copy(update={"slides": slides})


def _is_empty_agenda(block: object) -> bool:
    return isinstance(block, Diagram) and block.kind == "agenda" and not block.entries


def _with_agenda(deck: Deck, index: int) -> Slide:
    slide, later = deck.slides[index], deck.slides[index + 1 :]
    listed = [other for other in later if other.kind == "section"] or later
    titles = list(dict.fromkeys(other.title for other in listed if other.title))
    agenda = Diagram(kind="agenda", entries=[Entry(label=title) for title in titles])
    return slide.model_copy(update={"blocks": [agenda if _is_empty_agenda(block) else block for block in slide.blocks]})
