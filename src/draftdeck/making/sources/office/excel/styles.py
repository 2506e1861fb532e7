"""What a workbook's cell styles say about how a cell reads: its number format, its font and its borders."""

import re
from enum import Flag, auto
from typing import NamedTuple

from draftdeck.making.sources.office.format_codes import BUILT_IN
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_on, is_set
from draftdeck.making.sources.runs import TextRun, shown
from draftdeck.making.sources.symbols import is_symbol_font


class Wall(Flag):
    TOP = auto()
    BOTTOM = auto()
    LEFT = auto()
    RIGHT = auto()


class CellStyle(NamedTuple):
    code: str = ""
    font: TextRun | None = None
    """An empty run in the cell's font, where that changes what text means."""
    walls: Wall = Wall(0)
    is_white_on_white: bool = False
    wraps: bool = False


type RichText = str | tuple[TextRun | str, ...]
"""A stored string. The pieces that are `str` take the font of their cell."""


def cell_styles(root: Element | None) -> dict[str, CellStyle]:
    """By the number that cells give."""
    codes = BUILT_IN | {integer(own, "numFmtId"): own.get("formatCode", "") for own in find_all(root, "numFmts/numFmt")}
    fonts, fills, borders = (dict(enumerate(find_all(root, f"{kind}s/{kind}"))) for kind in ("font", "fill", "border"))
    styles = {}
    for number, style in enumerate(find_all(root, "cellXfs/xf")):
        font, border = fonts.get(integer(style, "fontId")), borders.get(integer(style, "borderId"))
        run = _run("", font)
        styles[str(number)] = CellStyle(
            codes.get(integer(style, "numFmtId"), ""),
            run if any(run) else None,
            Wall(
                sum(
                    wall.value
                    for wall in Wall
                    if attribute(find(border, str(wall.name).lower()), "style") not in ("", "none")
                )
            ),
            is_white(find(font, "color")) and not is_coloured(fills.get(integer(style, "fillId"))),
            is_set(find(style, "alignment"), "wrapText"),
        )
    return styles


def is_white(colour: Element | None) -> bool:
    is_plain_theme = attribute(colour, "theme") == "0" and not attribute(colour, "tint").startswith("-")
    return (
        is_plain_theme
        or attribute(colour, "rgb").upper().endswith("FFFFFF")
        or attribute(colour, "indexed") in ("1", "9")
    )


def is_coloured(fill: Element | None) -> bool:
    pattern = find(fill, "patternFill")
    if pattern is None:
        return find(fill, "gradientFill") is not None
    return pattern.get("patternType") != "none" and len(pattern) > 0 and not is_white(pattern[0])


def rich_text(item: Element) -> RichText:
    """Without the readings that Japanese Excel stores beside what was typed."""
    if len(item) == 1 and str(item[0].tag).endswith("}t"):
        return _unescaped(item[0].text)
    pieces: list[TextRun | str] = [_unescaped(text.text) for text in find_all(item, "t")]
    for run in find_all(item, "r"):
        text, font = _unescaped(run.findtext("{*}t")), find(run, "rPr")
        pieces.append(text if font is None else _run(text, font))
    return tuple(pieces)


def in_font(text: RichText, font: TextRun | None) -> str:
    if font is None and isinstance(text, str):
        return text
    pieces = (text,) if isinstance(text, str) else text
    return shown((font or TextRun(""))._replace(text=piece) if isinstance(piece, str) else piece for piece in pieces)


def _run(text: str, font: Element | None) -> TextRun:
    position = attribute(find(font, "vertAlign"))
    name = attribute(find(font, "name")) or attribute(find(font, "rFont"))
    return TextRun(
        text,
        struck=is_on(font, "strike"),
        raised=position == "superscript",
        lowered=position == "subscript",
        font=name if is_symbol_font(name) else "",
    )


def _unescaped(text: str | None) -> str:
    if not text or "_x" not in text:
        return text or ""
    return re.sub("_x([0-9A-F]{4})_", lambda escaped: chr(int(escaped[1], 16)), text)
