"""What a model fills in for each visual."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from string import Template
from typing import Any

from draftdeck.deck.chart_traits import CHART_TRAITS
from draftdeck.making.llm.questions import record, text_list
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import CHARTS

_FORMS = tomllib.loads((files(__package__) / "answer_forms.toml").read_text(encoding="utf-8"))
_LEAD = '"lead": "" or one line of at most $long that gives the scope or explains a term.'
_WITH_A_LEAD = ("table", "cards", "compare", "steps", "timeline", "matrix", "gantt", "flow", "tree")
_SHORT_EMS, _MEDIUM_EMS, _LONG_EMS = 14, 30, 54
_MOST_ROWS = 13


@dataclass(frozen=True)
class AnswerForm:
    visual: str

    @property
    def _fields(self) -> dict[str, tuple[int, int, str]]:
        fields: dict[str, tuple[int, int, str]] = _FORMS["chart" if self.visual in CHARTS else self.visual]
        return fields

    @property
    def schema(self) -> dict[str, Any]:
        lead = {"lead": str} if self.visual in _WITH_A_LEAD else {}
        lists = {name: text_list(least, most) for name, (least, most, _) in self._fields.items()}
        return record(title=str, **lead, **lists, takeaway=str)

    def most(self, field: str) -> int:
        return self._fields[field][1] if field in self._fields else 1

    def explanation(self, assignment: Assignment) -> str:
        lines = [_LEAD] if self.visual in _WITH_A_LEAD else []
        for name, (least, most, words) in self._fields.items():
            count = "" if name == "rows" else f"{least} lines, " if least == most else f"{least} to {most} lines, "
            lines.append(f'"{name}": {count}{words}.')
        return Template("\n".join(lines)).substitute(
            short=assignment.length(_SHORT_EMS),
            medium=assignment.length(min(_MEDIUM_EMS, assignment.room.line_ems * 0.7)),
            long=line_length(assignment),
            rows=max(3, min(_MOST_ROWS, assignment.room.lines - 2)),
            chart=CHART_TRAITS[self.visual].hint if self.visual in CHARTS else "",
        )


def line_length(assignment: Assignment) -> str:
    return assignment.length(min(_LONG_EMS, assignment.room.line_ems * 1.2))


def cells(line: str) -> list[str]:
    """Returns the parts of a line, which a model may have framed as Markdown frames a row."""
    line = line.replace("｜", "|").strip()
    if line.startswith("|") and line.endswith("|"):
        line = line[1:-1]
    return [cell.strip() for cell in line.split("|")]
