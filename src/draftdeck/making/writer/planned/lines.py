"""A model's answer as lines, each of which is checked, reviewed and repaired by itself."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from draftdeck.making.facts.fact import Fact
from draftdeck.making.llm.questions import Answer
from draftdeck.making.writer.planned.answer_forms import AnswerForm
from draftdeck.making.writer.planned.figures import Filled, Placed
from draftdeck.text import sentences

_IDS = re.compile(r" ?[\[(（](?:[PTI]\d+[a-z]?[-,、 ]*)+[\])）]")
_CHOICES = ("columns", "highlight", "warn", "bracket", "answer")
_ONE_LINE = ("header", "axes", "aspects", "quote")
_MARKS = ("icon", "sign", "at")
_LONGEST_MEANING = 240


@dataclass(frozen=True)
class SlideLine:
    """A sentence, a tile, a card, a row or an arrow."""

    field: str
    typed: tuple[str, ...]
    """Its parts as the model wrote them, with their references."""
    mark: str = ""
    """Its icon, its sign in a sum, or the category that it points at."""
    cells: tuple[Filled, ...] = ()
    at: str = ""
    """What a mark that is a number or a letter stands for."""
    fault: str = ""

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells] or list(self.typed)

    @property
    def text(self) -> str:
        return " | ".join(filter(None, self.texts))

    @property
    def facts(self) -> list[Fact]:
        return [placed.fact for cell in self.cells for placed in cell.figures]

    @property
    def shown(self) -> str:
        """As the review sees it: each figure from a table or a calculation with what it is a figure of."""
        mark = f"{self.at or self.mark} " if self.at or self.field in ("terms", "factors", "event") else ""
        return f"({self.field}) {mark}{' | '.join(cell.joined(_with_meaning) for cell in self.cells)}"


def _with_meaning(placed: Placed) -> str:
    fact = placed.fact
    return f"{placed.text} <{_meaning(fact)[:_LONGEST_MEANING]}>" if fact.is_cell or fact.operands else placed.text


def _meaning(fact: Fact) -> str:
    """The reviewer has the evidence, so a table's id stands for its caption, and a passage's figure for its clause."""
    if fact.operands:
        return f"{fact.calculation}({'; '.join(map(_meaning, fact.operands))})"
    return f"{fact.excerpt}: {fact.labels[0]}, {fact.labels[-1]}" if fact.is_cell else fact.figure.text


def lines_of(answer: Answer, form: AnswerForm, ids: Mapping[str, object]) -> list[SlideLine]:
    """Returns what the model wrote in words, but for empty lines. `ids` are those that it may have cited in them."""
    lines: list[SlideLine] = []
    for field, value in answer.items():
        if field in _CHOICES or (field == "rows" and form.sheets) or not value:
            continue
        if field == "script":
            value = sentences(value)
        elif field == "text" and form.is_plain:
            value = [one for text in value for one in sentences(text)]
        for item in value if isinstance(value, list) and field not in _ONE_LINE else [value]:
            lines += filter(None, [line_of(field, item, ids)])
    return lines


def line_of(field: str, item: Any, ids: Mapping[str, object]) -> SlideLine | None:
    def without_ids(text: str) -> str:
        return _IDS.sub(lambda found: "" if ids.keys() & set(re.findall(r"\w+", found[0])) else found[0], text)

    mark = next((item[name] for name in _MARKS if name in item), "") if isinstance(item, dict) else ""
    typed = tuple(map(without_ids, _parts(item)))
    if field == "text" and typed[1:] and not all(typed):
        typed = typed[-1:]  # A point may lack its heading, but a heading alone is no point.
    elif field == "tiles" and not "".join(typed[2:]):
        typed = typed[:2]
    return SlideLine(field, typed, mark) if mark == "=" or re.search(r"[^-–:|｜\s]", "".join(typed)) else None


def shape_of(line: SlideLine, form: AnswerForm) -> Any:
    """Returns the shape in which a line is asked for again."""
    shape = form.schema["properties"].get(line.field, {"type": "string"})
    return shape["items"] if "items" in shape and line.field not in _ONE_LINE else shape


def _parts(item: Any) -> Iterator[str]:
    if isinstance(item, str):
        yield item
    else:
        parts = [part for name, part in item.items() if name not in _MARKS] if isinstance(item, dict) else item
        yield from (text for part in parts for text in _parts(part))
