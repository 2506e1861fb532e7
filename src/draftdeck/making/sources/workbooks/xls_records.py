"""What xlrd passes over in a sheet's records: text boxes and conditional formats. The layouts are those of MS-XLS."""

import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from draftdeck import limits
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.excel.addresses import Range, column_letters
from draftdeck.making.sources.office.excel.conditions import ConditionalFormat, comparison_in
from draftdeck.making.sources.office.excel.styles import CellStyle, InkedRun, RichText
from draftdeck.making.sources.runs import TextRun
from draftdeck.making.sources.unseen import ANY_COLOUR, BLACK, WHITE, Paint
from draftdeck.making.sources.workbooks.sheet import DRAWINGS_LEFT_OUT, seen_text, written_in

_START, _END, _CONTINUE = 0x809, 0x0A, 0x3C
_DRAWING, _OBJECT, _TEXT, _RULE_AREAS, _RULE = 0xEC, 0x5D, 0x1B6, 0x1B0, 0x1B1
_CELLS = (0x06, 0xBD, 0xBE, 0xFD, 0x201, 0x203, 0x204, 0x205, 0x27E)
_SHAPES_WITH_TEXT = (2, 3, 6, 9, 30)
_UNREAD_OBJECTS = (5, 8, 11, 12)
_FILL_COLOUR, _FILL_FLAGS, _GROUP_FLAGS = 0x181, 0x1BF, 0x3BF
_OPERATORS = {3: "=", 4: "<>", 5: ">", 6: "<", 7: ">=", 8: "<="}
_OPERATOR_TOKENS = {9: "<", 10: "<=", 11: "=", 12: ">=", 13: ">", 14: "<>"}
_FUNCTIONS = {2: "ISNA", 3: "ISERROR", 126: "ISERR", 129: "ISBLANK"}


class Looks(NamedTuple):
    """A workbook's colours, fonts and number formats, by their numbers."""

    palette: dict[int, Paint]
    fonts: dict[int, InkedRun]
    codes: dict[int, str]

    def font(self, number: int) -> InkedRun:
        return self.fonts.get(number, InkedRun(TextRun(""), BLACK))

    def rich(self, text: str, runs: Sequence[tuple[int, int]]) -> RichText:
        """Each run gives where it starts, in UTF-16, and its font."""
        units = text.encode("utf-16-le", "surrogatepass")
        edges = pairwise([0, *(2 * start for start, _ in runs), len(units)])
        first, *others = (units[start:end].decode("utf-16-le", "ignore") for start, end in edges)
        return (first, *(written_in(self.font(font), piece) for (_, font), piece in zip(runs, others, strict=True)))


def records(data: bytes, start: int, collector: Collector) -> Iterator[tuple[int, bytes]]:
    """The kind and content of each record of a workbook's head or of a sheet, without those of its charts."""
    depth = 0
    while start + 4 <= len(data):
        collector.pause()
        kind, length = struct.unpack_from("<HH", data, start)
        depth += (kind == _START) - (kind == _END)
        if kind == _END and depth <= 0:
            return
        if depth <= 1:
            yield kind, data[start + 4 : start + 4 + length]
        start += 4 + length


class SheetExtras:
    """`starts` holds where the sheet's records begin, and is empty in the formats before Excel 97."""

    def __init__(self, data: bytes, starts: Sequence[int], looks: Looks, collector: Collector) -> None:
        self.boxes: list[str] = []
        self.rules: list[ConditionalFormat] = []
        self._looks, self._collector = looks, collector
        widths: dict[int, int] = {}
        areas: list[Range] = []
        drawing, object_kind = b"", 0
        found = (record for start in starts for record in records(data, start, collector))
        for kind, content in found:
            if kind in _CELLS:
                row, column = struct.unpack_from("<HH", content)
                widths[row] = max(widths.get(row, 0), column + (len(content) // 2 if kind in (0xBD, 0xBE) else 1))
            elif (kind == _DRAWING and len(content) > 8) or (kind == _CONTINUE and b"\x0b\xf0" in content):
                drawing = content
            elif kind == _OBJECT:
                object_kind = int.from_bytes(content[4:6], "little")
                if object_kind in _UNREAD_OBJECTS:
                    collector.warn(DRAWINGS_LEFT_OUT)
            elif kind == _TEXT and object_kind in _SHAPES_WITH_TEXT:
                self._add_box(self._box_text(content, found), _properties(drawing))
            elif kind == _RULE_AREAS:
                edges = struct.iter_unpack("<4H", content[14:])
                areas = [Range(range(top + 1, end + 2), range(left + 1, last + 2)) for top, end, left, last in edges]
            elif kind == _RULE and areas:
                self._add_rule(content, areas)
        # The library makes every cell to the left of a row's last one.
        if sum(widths.values()) > 4 * limits.MAX_SHEET_CELLS:
            raise limits.too_many_cells(collector.name)

    def _box_text(self, head: bytes, following: Iterator[tuple[int, bytes]]) -> RichText:
        length, run_bytes = struct.unpack_from("<HH", head, 10)
        text = runs = b""
        while len(text) < 2 * length:
            _, piece = next(following)
            text += piece[1:] if piece[0] & 1 else piece[1:].decode("latin-1").encode("utf-16-le")
        while length and len(runs) < run_bytes:
            runs += next(following)[1]
        return self._looks.rich(text.decode("utf-16-le", "replace"), list(struct.iter_unpack("<HH4x", runs))[:-1])

    def _add_box(self, text: RichText, properties: dict[int, int]) -> None:
        if properties.get(_GROUP_FLAGS, 0) & 0x20002 == 0x20002:
            return
        colour = properties.get(_FILL_COLOUR, 0xFFFFFF)
        ground: Paint = frozenset({(colour & 255, colour >> 8 & 255, colour >> 16 & 255, 1)})
        if properties.get(_FILL_FLAGS, 0) & 0x100010 == 0x100000:
            ground = WHITE
        elif colour >> 24:
            ground = self._looks.palette.get(colour & 255, WHITE) if colour >> 24 == 8 else ANY_COLOUR
        if (seen := seen_text(text, CellStyle(ground=ground), self._collector)).strip():
            self.boxes.append(seen)

    def _add_rule(self, content: bytes, areas: list[Range]) -> None:
        kind, operator, first, second, flags, more = struct.unpack_from("<BBHHIH", content)
        at, code, hides = 12, "", False
        if flags >> 25 & 1:
            if more & 1:
                size, length, is_wide = struct.unpack_from("<HHB", content, at)
                code = content[at + 5 : at + size].decode("utf-16-le" if is_wide & 1 else "latin-1", "replace")[:length]
            else:
                size, code = 2, self._looks.codes.get(content[at + 1], "")
            at += size
        if flags >> 26 & 1:
            effects, colour, unchanged = struct.unpack_from("<I8xI4xI", content, at + 68)
            is_filled = bool(flags >> 29 & 1)
            hides = bool(effects & ~unchanged & 0x80) or (self._looks.palette.get(colour) == WHITE and not is_filled)
        if hides or code not in ("", "General"):
            top, left = min(area.rows.start for area in areas), min(area.columns.start for area in areas)
            formula = _formula(content[len(content) - first - second :][:first], top, left)
            if kind == 1:
                formula = f"{column_letters(left)}{top}{_OPERATORS.get(operator, '?')}{formula}"
            self.rules.append(ConditionalFormat(areas, comparison_in(formula), "" if hides else code))


def _properties(drawing: bytes) -> dict[int, int]:
    """Those of the last shape in a piece of a drawing."""
    start = drawing.find(b"\x0b\xf0", drawing.rfind(b"\x0a\xf0\x08\0\0\0") + 14)
    count = int.from_bytes(drawing[start - 2 : start], "little") >> 4 if start >= 2 else 0
    table = drawing[start + 6 : start + 6 + 6 * count]
    return {number & 0x3FFF: value for number, value in struct.iter_unpack("<HI", table[: len(table) // 6 * 6])}


def _formula(tokens: bytes, top: int, left: int) -> str:
    """A formula of at most one comparison, as it is typed for the cell at the top left. Any other is empty."""
    stack: list[str] = []
    while tokens:
        token, size = tokens[0] if tokens[0] < 0x20 else tokens[0] & 0x1F | 0x20, 1
        if token in _OPERATOR_TOKENS and len(stack) == 2:
            stack = [_OPERATOR_TOKENS[token].join(stack)]
        elif token == 0x13 and stack:
            stack[-1] = f"-{stack[-1]}"
        elif token == 0x17:
            size = 3 + tokens[1] * (2 if tokens[2] & 1 else 1)
            stack.append(f'"{tokens[3:size].decode("utf-16-le" if tokens[2] & 1 else "latin-1", "replace")}"')
        elif token == 0x1D:
            size, stack = 2, [*stack, "TRUE" if tokens[1] else "FALSE"]
        elif token in (0x1E, 0x1F):
            size = 3 if token == 0x1E else 9
            stack.append(repr(struct.unpack_from("<H" if token == 0x1E else "<d", tokens, 1)[0]).upper())
        elif token in (0x24, 0x2C):
            size, stack = 5, [*stack, _address(tokens, top, left, is_offset=token == 0x2C)]
        elif token == 0x21 and stack:
            size, stack[-1] = 3, f"{_FUNCTIONS.get(int.from_bytes(tokens[1:3], 'little'), '?')}({stack[-1]})"
        elif token != 0x15:
            return ""
        tokens = tokens[size:]
    return stack[0] if len(stack) == 1 else ""


def _address(tokens: bytes, top: int, left: int, is_offset: bool) -> str:
    row, column, flags = struct.unpack_from("<HBB", tokens, 1)
    moves_down, moves_across = flags & 0x80, flags & 0x40
    row = (row + top - 1) % 65_536 if moves_down and is_offset else row
    column = (column + left - 1) % 256 if moves_across and is_offset else column
    return f"{'' if moves_across else '$'}{column_letters(column + 1)}{'' if moves_down else '$'}{row + 1}"
