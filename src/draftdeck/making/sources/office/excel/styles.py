"""What a workbook's cell styles say about how a cell reads: its number format, its font and its borders."""

import re
from enum import Flag, auto
from typing import NamedTuple

from draftdeck.making.sources.office.colours import Theme, changed
from draftdeck.making.sources.office.format_codes import BUILT_IN
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_on, is_set
from draftdeck.making.sources.runs import TextRun, shown
from draftdeck.making.sources.symbols import is_symbol_font
from draftdeck.making.sources.unseen import ANY_COLOUR, BLACK, CLEAR, TINY_POINTS, WHITE, Paint, is_lost, named_colour

_THEME_COLOURS = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))
_FIRST_INDEXED = ("black", "white", "red", "lime", "blue", "yellow", "magenta", "cyan")
_NUMBER = re.compile(r"-?\d{1,4}(?:\.\d+)?(?:E-\d\d?)?")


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
    is_unseen: bool = False
    """Its font is tiny, or has the colour of its fill."""
    wraps: bool = False
    ground: Paint = WHITE


class InkedRun(NamedTuple):
    run: TextRun
    ink: Paint


type RichText = str | tuple[InkedRun | str, ...]
"""A stored string. The pieces that are `str` take the font of their cell."""


def cell_styles(root: Element | None, theme: Theme) -> dict[str, CellStyle]:
    """By the number that cells give."""
    codes = BUILT_IN | {integer(own, "numFmtId"): own.get("formatCode", "") for own in find_all(root, "numFmts/numFmt")}
    fonts, fills, borders = (dict(enumerate(find_all(root, f"{kind}s/{kind}"))) for kind in ("font", "fill", "border"))
    styles = {}
    for number, style in enumerate(find_all(root, "cellXfs/xf")):
        font, border = fonts.get(integer(style, "fontId")), borders.get(integer(style, "borderId"))
        run, ground = _run("", font), _ground(fills.get(integer(style, "fillId")), theme)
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
            is_lost(_ink(font, theme), ground),
            is_set(find(style, "alignment"), "wrapText"),
            ground,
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


def rich_text(item: Element, theme: Theme) -> RichText:
    """Without the readings that Japanese Excel stores beside what was typed."""
    if len(item) == 1 and str(item[0].tag).endswith("}t"):
        return _unescaped(item[0].text)
    pieces: list[InkedRun | str] = [_unescaped(text.text) for text in find_all(item, "t")]
    for run in find_all(item, "r"):
        text, font = _unescaped(run.findtext("{*}t")), find(run, "rPr")
        pieces.append(text if font is None else InkedRun(_run(text, font), _ink(font, theme)))
    return tuple(pieces)


def in_font(text: RichText, font: TextRun | None, ground: Paint = ANY_COLOUR) -> str:
    """Without the pieces whose own colour is lost on the ground."""
    if font is None and isinstance(text, str):
        return text
    return shown(
        (font or TextRun(""))._replace(text=piece)
        if isinstance(piece, str)
        else piece.run._replace(unseen=is_lost(piece.ink, ground))
        for piece in ((text,) if isinstance(text, str) else text)
    )


def _ink(font: Element | None, theme: Theme) -> Paint:
    size = attribute(find(font, "sz"))
    return (
        CLEAR
        if _NUMBER.fullmatch(size) and 0 < float(size) <= TINY_POINTS
        else _colour(find(font, "color"), theme, BLACK)
    )


def _ground(fill: Element | None, theme: Theme) -> Paint:
    pattern = find(fill, "patternFill")
    if attribute(pattern, "patternType") == "solid":
        return _colour(find(pattern, "fgColor"), theme, ANY_COLOUR)
    return ANY_COLOUR if is_coloured(fill) else WHITE


def _colour(colour: Element | None, theme: Theme, automatic: Paint) -> Paint:
    if is_white(colour):
        return WHITE
    if digits := attribute(colour, "rgb"):
        paint = named_colour(digits[-6:]) or ANY_COLOUR
    elif 0 <= (index := integer(colour, "theme", -1)) < len(_THEME_COLOURS):
        paint = theme.named(_THEME_COLOURS[index])
    elif 0 <= (index := integer(colour, "indexed", -1)) < 64:
        paint = (index < 16 and named_colour(_FIRST_INDEXED[index % 8])) or ANY_COLOUR
    else:
        return automatic
    tint = float(typed) if _NUMBER.fullmatch(typed := attribute(colour, "tint")) else 0
    return changed(changed(paint, "lumMod", 1 - abs(tint)), "lumOff", max(tint, 0)) if tint else paint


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
