"""What a model fills in for each visual. The schema holds each shape, so that no string has parts."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from string import Template
from typing import Any

from draftdeck.deck.chart_traits import CHART_TRAITS, Drawing
from draftdeck.deck.icons import ICONS
from draftdeck.making.llm.questions import choice, listing, optional, record, row, text_list
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.planned.sheets import Sheet
from draftdeck.making.writer.planned.worked_examples import OPERATIONS

_WORDS = tomllib.loads((files(__package__) / "answer_forms.toml").read_text(encoding="utf-8"))
# In ems of Japanese, which says more in one than English does, and at most in lines of the template.
_LENGTHS = {"short": (12, 1), "medium": (26, 0.9), "long": (40, 1.5)}
_LATIN_EMS_PER_WIDE = 1.4
_MOST_ROWS, _MOST_CATEGORIES = 13, 36
OPTION_LETTERS = "ABCD"

type Shapes = dict[str, Any]


def _items(least: int, most: int, details: int) -> dict[str, Any]:
    return listing(record(heading=str, text=text_list(1, details)), least, most)


_TILE = record(figure=str, label=str)
_LEAD = optional(text_list(0, 1))
_SIGN = choice(["", *OPERATIONS, "="])
_POINT = row(heading=str, sentence=str)
_SHAPES: dict[str, Shapes] = {
    "points": {"text": text_list(1, 4)},
    "kpi": {"tiles": listing(row(figure=str, label=str, change=str), 0, 4), "text": listing(_POINT, 1, 3)},
    "figure": {"tiles": listing(_TILE, 1, 1), "text": listing(_POINT, 1, 2)},
    "cards": {"items": listing(row(icon=choice(ICONS), heading=str, text=str), 2, 6)},
    "asks": {"items": listing(row(heading=str, text=str), 1, 3), "rows": listing(text_list(3, 3), 0, 5)},
    "compare": {
        "items": _items(2, 4, 4),
        "aspects": optional(text_list(0, 4)),
        "highlight": optional(text_list(0, 1)),
    },
    "steps": {"items": listing(record(heading=str, text=str), 2, 6), "text": _LEAD},
    "timeline": {"items": _items(2, 6, 2), "text": _LEAD},
    "matrix": {"axes": text_list(2, 2), "items": _items(4, 4, 1), "text": _LEAD},
    "quote": {"quote": text_list(2, 2), "text": text_list(0, 1)},
    "picture": {"text": listing(_POINT, 1, 3)},
    "table": {
        "header": text_list(2, 5),
        "rows": listing(text_list(2, 5), 1, _MOST_ROWS + 2),
        "highlight": optional(text_list(0, 2)),
        "text": _LEAD,
    },
    "gantt": {"rows": listing(text_list(3, 4), 2, 10), "text": _LEAD},
    "flow": {"links": listing(text_list(2, 3), 2, 12), "text": _LEAD},
    "tree": {"links": listing(text_list(2, 2), 2, 14)},
    "quiz": {"text": text_list(1, 2), "options": text_list(2, len(OPTION_LETTERS)), "answer": choice(OPTION_LETTERS)},
    "formula": {"factors": listing(record(sign=_SIGN, name=str, meaning=str), 3, 5), "text": text_list(0, 1)},
    "calculation": {"terms": listing(record(sign=_SIGN, figure=str, label=str), 3, 7), "text": text_list(0, 2)},
}
_PLAIN_SHAPES: dict[str, Shapes] = {
    "kpi": {"tiles": listing(_TILE, 1, 3), "text": text_list(0, 2)},
    "figure": {"text": text_list(0, 2)},
    "sheet": {"text": text_list(0, 2)},
    "chart": {"header": text_list(2, 2), "rows": listing(record(name=str, figure=str), 3, 12), "text": text_list(0, 2)},
    "timeline": {"items": listing(record(heading=str, text=str), 2, 6)},
}


@dataclass(frozen=True)
class AnswerForm:
    visual: str
    sheets: Sequence[Sheet] = ()
    """The tables from which the model picks its exhibit's columns. With none, it lists the rows itself."""
    extras: Sequence[str] = ()
    """Those of `title`, `header`, `takeaway`, `script` and `names` that it is to write."""
    has_passages: bool = True
    """Tables alone give a chart no cause or event to tell of."""
    is_plain: bool = False
    """For a small model, which would fill in every optional field."""
    known: Mapping[str, Any] = field(default_factory=dict)
    """The fields that our code has filled in already."""

    @cached_property
    def shapes(self) -> Shapes:
        shapes = self._every_shape
        if not self.is_plain:
            return shapes
        own = "sheet" if self.sheets else "chart" if self.visual in CHART_TRAITS else self.visual
        shapes = {name: shapes[name] for name in record(**shapes)["required"]} | _PLAIN_SHAPES.get(own, {})
        return {name: shape for name, shape in shapes.items() if name not in self.known}

    @property
    def _every_shape(self) -> Shapes:
        body = _SHAPES.get(self.visual) if not self.sheets else None
        names = {"names": listing(text_list(2, 2), 0, _MOST_CATEGORIES)} if "names" in self.extras else {}
        return {
            **({"title": str} if "title" in self.extras else {}),
            **({"header": text_list(3, 4)} if "header" in self.extras else {}),
            **(body or self._data | names | self._marks),
            **({"takeaway": optional(str)} if "takeaway" in self.extras else {}),
            **({"script": str} if "script" in self.extras else {}),
        }

    @cached_property
    def schema(self) -> dict[str, Any]:
        return record(**self.shapes)

    def explanation(self, assignment: Assignment, spoken: str) -> str:
        chart = CHART_TRAITS.get(self.visual)
        words = _WORDS["any"] | _WORDS["chart" if chart else self.visual] | (_WORDS["sheet"] if self.sheets else {})
        words |= _WORDS["plain"].get("chart" if chart else self.visual, {}) if self.is_plain else {}
        words |= _WORDS["computed-rate"] if self.sheets and all(one.excerpt.result for one in self.sheets) else {}
        words |= _WORDS["copied-table"] if self.sheets and not chart else {}
        words |= _WORDS["tables-alone"] if chart and not self.has_passages else {}
        columns = "Show just what the title is about, so that its claim can be read there"
        columns += ", and amounts sooner than their rates of change" if chart else ""
        if chart and chart.drawing is Drawing.WATERFALL:
            columns = "Give two, the earlier or the budget first: we draw each row's change between their totals"
        wordiness, line = 1 if assignment.is_wide else _LATIN_EMS_PER_WIDE, assignment.room.line_ems
        return Template("\n".join(f'"{name}": {words[name]}.' for name in self.shapes)).substitute(
            title=assignment.title_length,
            **{name: assignment.length(min(ems * wordiness, line * lines)) for name, (ems, lines) in _LENGTHS.items()},
            rows=max(3, min(_MOST_ROWS, assignment.room.lines - 2)),
            chart=chart.hint if chart else "",
            columns=columns,
            spoken=spoken,
        )

    @property
    def _data(self) -> Shapes:
        if not self.sheets:
            return {"header": text_list(2, 5), "rows": listing(text_list(2, 5), 2, _MOST_CATEGORIES)}
        rows = optional(listing(choice(self._numbers), 0, _MOST_CATEGORIES))
        return {"columns": listing(choice(self._letters), 1, _MOST_ROWS), "rows": rows}

    @property
    def _marks(self) -> Shapes:
        label = choice([*self._numbers, *self._letters]) if self.sheets else {"type": "string"}
        marks = {"highlight": optional(listing(label, 0, 3))}
        if not (chart := CHART_TRAITS.get(self.visual)):
            return marks | {"text": _LEAD}
        if not (self.sheets and all(sheet.names_its_measures for sheet in self.sheets)):
            marks["measure"] = optional(str)
        marks["warn"] = optional(listing(label, 0, 3))
        if chart.drawing in (Drawing.BARS, Drawing.LINES, Drawing.BARS_AND_LINE):
            marks["target"] = optional(_TILE)
            marks |= {"event": optional(record(at=label, label=str))} if self.has_passages else {}
        if chart.drawing is Drawing.BARS:
            marks["bracket"] = optional(record(kind=choice(["sum", "difference"]), **{"from": label, "to": label}))
        return marks | {"text": listing(_POINT, 0, 2) if self.has_passages else text_list(0, 1)}

    @property
    def _letters(self) -> list[str]:
        return [letter for sheet in self.sheets for letter in sheet.columns]

    @property
    def _numbers(self) -> list[str]:
        return [str(number + 1) for number in range(max(len(sheet.table.rows) for sheet in self.sheets))]
