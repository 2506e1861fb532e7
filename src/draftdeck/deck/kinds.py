"""The names by which people and models ask for a chart, a diagram or a line of a slide."""

import re
import unicodedata
from typing import Literal, get_args

from draftdeck.deck.chart_traits import CHART_TRAITS, ChartKind
from draftdeck.deck.model import DiagramKind

StructureKind = Literal["gantt", "flow", "tree"]
Remark = Literal["lead", "takeaway", "source"]
"""A sentence that has a place of its own on a slide."""
WITH_A_CHOSEN_ENTRY: tuple[DiagramKind, ...] = ("compare", "choices")
"""A lone label in bold is the side that is recommended, or the right answer."""

_CHART_KINDS = {name: traits.kind for traits in CHART_TRAITS.values() for name in (traits.kind, *traits.other_names)}
_DIAGRAM_KINDS: dict[str, DiagramKind] = {kind: kind for kind in get_args(DiagramKind)} | {
    "kpis": "kpi", "metrics": "kpi", "stats": "kpi", "step": "steps", "process": "steps", "flow": "steps",
    "roadmap": "timeline", "milestones": "timeline", "card": "cards", "comparison": "compare", "versus": "compare",
    "vs": "compare", "2x2": "matrix", "quadrant": "matrix", "swot": "matrix", "toc": "agenda", "指標": "kpi",
    "手順": "steps", "年表": "timeline", "カード": "cards", "比較": "compare", "マトリクス": "matrix", "目次": "agenda",
    "quiz": "choices", "選択肢": "choices", "equation": "calculation", "計算式": "calculation",
}  # fmt: skip
_STRUCTURE_KINDS: dict[str, StructureKind] = {kind: kind for kind in get_args(StructureKind)} | {
    "gant": "gantt", "ガント": "gantt", "工程表": "gantt", "workflow": "flow", "フロー": "flow", "フロー図": "flow",
    "業務フロー": "flow", "流れ図": "flow", "org": "tree", "organisation": "tree", "organization": "tree",
    "hierarchy": "tree", "logic-tree": "tree", "issue-tree": "tree", "ツリー": "tree", "ロジックツリー": "tree",
    "組織図": "tree", "体制図": "tree",
}  # fmt: skip
_REMARKS: dict[str, Remark] = {name: name for name in get_args(Remark)} | {
    "lead-in": "lead", "lede": "lead", "リード": "lead", "リード文": "lead", "take-away": "takeaway",
    "takeaways": "takeaway", "key-takeaway": "takeaway", "so-what": "takeaway", "示唆": "takeaway", "結論": "takeaway",
    "sources": "source", "出典": "source", "出所": "source",
}  # fmt: skip


def chart_kind(name: str) -> ChartKind | None:
    """The kind that a name such as `Stacked Bar`, `pie_chart` or `円グラフ` means."""
    return _CHART_KINDS.get(_key(name))


def diagram_kind(name: str) -> DiagramKind | None:
    """A `flow` is steps where it holds no arrow."""
    return _DIAGRAM_KINDS.get(_folded(name))


def structure_kind(name: str) -> StructureKind | None:
    return _STRUCTURE_KINDS.get(_key(name))


def remark_kind(name: str) -> Remark | None:
    return _REMARKS.get(_folded(name).replace("_", "-"))


def _key(name: str) -> str:
    return "-".join(re.sub(r"chart|graph|plot|グラフ|チャート|[_-]", " ", _folded(name)).split())


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).lower()
