"""The lines of a slide as a model wrote them, with their formulas worked out and their figures checked."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.formulas import FormulaError, Working
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.plan import CHARTS
from draftdeck.making.writer.planned.answer_forms import cells
from draftdeck.messages import Notice
from draftdeck.text import UnitHeading, is_total, normalise, read_heading, read_quantity

_WIDE = re.compile("[ぁ-ヺ一-鿿가-힣]")
_LATIN_WORD = re.compile(r"\b[A-Z]?[a-z]{3,}\b")
_IDS = re.compile(r" ?[\[(（](?:[PTIQ]\d+[a-z]?[-,、 ]*)+[\])）]")
_GARBLED = re.compile(r"\ufffd|</?think>|(\D{2,}?)\1{4,}")
_LONGEST = 600
UNTRANSLATED = Notice("it is not all in the deck's language; if that is only a name, give the line again")


@dataclass(frozen=True)
class SlideLine:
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


def lines_of(answer: Mapping[str, str | list[str]], dossier: Dossier) -> list[SlideLine]:
    """Returns an answer's lines, but for empty ones and the rule under a Markdown table's header."""
    own = {one.id for one in dossier.excerpts}

    def without_ids(text: str) -> str:
        # "(Q1)" is a quarter as well.
        return _IDS.sub(
            lambda ids: "" if re.findall(r"[PTI]\w+", ids[0]) and own & set(re.findall(r"\w+", ids[0])) else ids[0],
            text,
        )

    return [
        SlideLine(field, without_ids(text))
        for field, value in answer.items()
        for text in ([value] if isinstance(value, str) else value)
        if field != "highlight" and re.search(r"[^-–:|｜\s]", text)
    ]


def examined(lines: Sequence[SlideLine], visual: str, dossier: Dossier, assignment: Assignment) -> list[SlideLine]:
    """Returns the lines filled in, each with its first fault if it has one."""
    table = [cells(line.typed) for line in lines if line.field == "rows"]
    filled = []
    for line in lines:
        filled.append(_filled(line, table, dossier))
        dossier = dossier.with_workings(filled[-1].workings)
    fields = [line.field for line in lines]
    counts = {fields.count(field) - (field == "rows") for field in fields if fields.count(field) > 1}
    first_row = fields.index("rows") if table else None
    header = filled[first_row].cells if first_row is not None else []

    def faults(index: int, line: SlideLine) -> Iterator[str]:
        if len(line.text) > _LONGEST or _GARBLED.search(line.text):
            yield Notice("it is garbled")
        if line.field == "rows" and index != first_row:
            yield from _row_faults(line.cells, header, visual, dossier, counts)
        else:
            yield from (
                Notice('"{figure}" is not in the source', figure=figure.text)
                for figure in dossier.unbacked(line.text, counts)
            )
        if line.field == "links" and not all([*line.cells, ""][:2]):
            yield Notice('it is not "from | to"')
        if assignment.index.excerpts and assignment.phrases.blank in line.text:
            yield Notice("it has a gap where a figure was not in the source")
        if _is_untranslated(line, assignment):
            yield UNTRANSLATED

    return [replace(line, fault=line.fault or next(faults(index, line), "")) for index, line in enumerate(filled)]


def _filled(line: SlideLine, table: Sequence[Sequence[str]], dossier: Dossier) -> SlideLine:
    """`table` holds the cells of all the rows, as they were typed."""
    try:
        if line.field != "rows":
            text, workings = dossier.filled(line.typed)
            return SlideLine(line.field, line.typed, text, workings)
        own = cells(line.typed)
        results = [_filled_cell(own, column, table, dossier) for column in range(len(own))]
    except FormulaError as error:
        return SlideLine(line.field, line.typed, fault=str(error))
    # Bars at both ends would be taken for a frame.
    frame = "" if own[0] or own[-1] else "|"
    text = frame + " | ".join(text for text, _ in results) + frame
    return SlideLine(line.field, line.typed, text, [working for _, workings in results for working in workings])


def _filled_cell(
    row: Sequence[str], column: int, table: Sequence[Sequence[str]], dossier: Dossier
) -> tuple[str, list[Working]]:
    """A computed cell is written like those around it: as many decimals, and no unit that its header has."""
    header, *others = ["".join(own[column : column + 1]) for own in table]
    heading = read_heading(header)
    bare = [figure.decimals for cell in others if (figure := read_quantity(cell)) and not figure.suffix]
    decimals = max(bare, default=None) if heading.scale != 1 or heading.unit else None
    text, workings = dossier.filled(row[column], header, row[0], table[0][0], decimals=decimals)
    return _without_unit(text, heading) if column else text, workings


def _without_unit(cell: str, heading: UnitHeading) -> str:
    """Beside bare figures under "($ million)", "170 million" would read as a million times more."""
    own = read_quantity(cell) if re.match(r"[-+−$¥€£]*\d", cell) else None
    if not own or not (own.scale > 1 < heading.scale or own.unit == heading.unit == "%"):
        return cell
    bare = heading.on_its_scale(own)
    sign = "+" if cell.startswith("+") else ""
    decimals = max(0, round(-math.log10(bare.step / bare.scale)))
    return cell if bare.suffix or (own.prefix and not heading.unit) else f"{bare.number:{sign},.{decimals}f}"


def _row_faults(row: list[str], header: list[str], visual: str, dossier: Dossier, counts: set[int]) -> Iterator[str]:
    if len(row) != len(header):
        yield Notice("it has {row} cells under a header of {header}", row=len(row), header=len(header))
        return
    if visual in CHARTS and not any(map(read_quantity, row[1:])):
        yield Notice("a chart's row needs a bare figure")
    for position, (cell, column) in enumerate(zip(row, header, strict=True)):
        is_a_serial_number = not position and cell.isdecimal() and int(cell) <= max(counts, default=0)
        if is_total(row[0]) and cell.rstrip("%％") in ("100", "100.0") and "%" in normalise(cell + column):
            continue
        if position and read_quantity(cell):
            yield from dossier.cell_faults(cell, row[0], column, header[0])
        elif not is_a_serial_number:
            yield from (
                Notice('"{figure}" is not in the source', figure=figure.text)
                for figure in dossier.unbacked(cell, counts)
            )


def _is_untranslated(line: SlideLine, assignment: Assignment) -> bool:
    if not assignment.language.startswith(("ja", "zh", "ko")):
        return bool(_WIDE.search(line.text))
    return assignment.is_translated and any(_LATIN_WORD.search(cell) and not _WIDE.search(cell) for cell in line.cells)
