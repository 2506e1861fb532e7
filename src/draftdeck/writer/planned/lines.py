"""The lines of a slide as a model wrote them, with their formulas worked out and their figures checked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from draftdeck.evidence.dossier import Dossier
from draftdeck.evidence.formulas import FormulaError, Working
from draftdeck.text import parse_figure
from draftdeck.writer.assignment import Assignment
from draftdeck.writer.plan import CHARTS
from draftdeck.writer.planned.forms import cells

_WIDE = re.compile("[ぁ-ヺ一-鿿가-힣]")
_LATIN_WORD = re.compile(r"\b[A-Z]?[a-z]{3,}\b")
_IDS = re.compile(r" ?[\[(（](?:[PTIQ]\d+[a-z]?[-,、 ]*)+[\])）]")
_GARBLED = re.compile(r"\ufffd|</?think>|(\D{2,}?)\1{4,}")
_LONGEST = 600
UNTRANSLATED = "it is not all in the deck's language; if that is only a name, give the line again"


@dataclass(frozen=True)
class Line:
    field: str
    typed: str
    """As the model wrote it, with its formulas."""
    text: str = ""
    workings: Sequence[Working] = ()
    fault: str = ""

    @property
    def cells(self) -> list[str]:
        return cells(self.text)

    @property
    def shown(self) -> str:
        """As the review and a repair see it."""
        return f"({self.field}) {self.text or self.typed}"


def lines_of(answer: Mapping[str, str | list[str]], dossier: Dossier) -> list[Line]:
    """Returns an answer's lines, but for empty ones and the rule under a Markdown table's header."""
    own = {one.id for one in dossier.excerpts}

    def without_ids(text: str) -> str:
        # "(Q1)" is a quarter as well.
        return _IDS.sub(
            lambda ids: "" if re.findall(r"[PTI]\w+", ids[0]) and own & set(re.findall(r"\w+", ids[0])) else ids[0],
            text,
        )

    return [
        Line(field, without_ids(text))
        for field, value in answer.items()
        for text in ([value] if isinstance(value, str) else value)
        if field != "highlight" and re.search(r"[^-–:|｜\s]", text)
    ]


def examined(lines: Sequence[Line], visual: str, dossier: Dossier, assignment: Assignment) -> list[Line]:
    """Returns the lines filled in, each with its first fault if it has one."""
    header = next((cells(line.typed) for line in lines if line.field == "rows"), [])
    filled = []
    for line in lines:
        filled.append(_filled(line, header, dossier))
        dossier = dossier.with_workings(filled[-1].workings)
    fields = [line.field for line in lines]
    counts = {fields.count(field) - (field == "rows") for field in fields if fields.count(field) > 1}
    first_row = fields.index("rows") if header else None
    header = filled[first_row].cells if first_row is not None else []

    def faults(index: int, line: Line) -> Iterator[str]:
        if len(line.text) > _LONGEST or _GARBLED.search(line.text):
            yield "it is garbled"
        if line.field == "rows" and index != first_row:
            yield from _row_faults(line.cells, header, visual, dossier, counts)
        else:
            yield from (f'"{figure.text}" is not in the source' for figure in dossier.unbacked(line.text, counts))
        if line.field == "links" and not all([*line.cells, ""][:2]):
            yield 'it is not "from | to"'
        if assignment.index.excerpts and assignment.phrases.blank in line.text:
            yield "it has a gap where a figure was not in the source"
        if _is_untranslated(line, assignment):
            yield UNTRANSLATED

    return [replace(line, fault=line.fault or next(faults(index, line), "")) for index, line in enumerate(filled)]


def _filled(line: Line, header: Sequence[str], dossier: Dossier) -> Line:
    try:
        if line.field != "rows":
            text, workings = dossier.filled(line.typed)
            return Line(line.field, line.typed, text, workings)
        own = cells(line.typed)
        results = [
            dossier.filled(cell, *header[column : column + 1], own[0], header[0]) for column, cell in enumerate(own)
        ]
    except FormulaError as error:
        return Line(line.field, line.typed, fault=str(error))
    text = (
        "|" * (not own[0] and not own[-1])
        + " | ".join(text for text, _ in results)
        + "|" * (not own[0] and not own[-1])
    )
    return Line(line.field, line.typed, text, [working for _, workings in results for working in workings])


def _row_faults(row: list[str], header: list[str], visual: str, dossier: Dossier, counts: set[int]) -> Iterator[str]:
    if len(row) != len(header):
        yield f"it has {len(row)} cells under a header of {len(header)}"
        return
    if visual in CHARTS and not any(map(parse_figure, row[1:])):
        yield "a chart's row needs a bare figure"
    for position, (cell, column) in enumerate(zip(row, header, strict=True)):
        if not parse_figure(cell):
            yield from (f'"{figure.text}" is not in the source' for figure in dossier.unbacked(cell, counts))
        elif position or not (cell.isdecimal() and int(cell) <= max(counts, default=0)):
            yield from dossier.cell_faults(cell, row[0] * bool(position), column, header[0])


def _is_untranslated(line: Line, assignment: Assignment) -> bool:
    if not assignment.language.startswith(("ja", "zh", "ko")):
        return bool(_WIDE.search(line.text))
    return assignment.is_translated and any(_LATIN_WORD.search(cell) and not _WIDE.search(cell) for cell in line.cells)
