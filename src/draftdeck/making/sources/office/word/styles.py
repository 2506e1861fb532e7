"""What Word's styles and direct formatting say of a paragraph and of its runs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from draftdeck.making.sources.office.colours import Theme
from draftdeck.making.sources.office.word.colours import colour_of, highlight_of, shading_of, text_fill_of
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, name_of
from draftdeck.making.sources.unseen import CLEAR, Paint

BODY_LEVEL = 10

_SWITCHES = {"b": "bold", "strike": "struck", "dstrike": "doubly_struck", "vanish": "hidden"}
# Set by both a paragraph's style and a run's, these cancel out.
_TOGGLES = ("struck", "hidden")
_NAMED_LEVELS = {"title": 0, "表題": 0, "subtitle": BODY_LEVEL}
_CONTENTS = re.compile(r"(?:toc|contents) (?:\d|heading)|table of figures")
_MOST_ANCESTORS = 20
_EDGES = ("outline", "shadow", "emboss", "imprint", "glow", "textOutline")


class WordFont(NamedTuple):
    size: float = 10
    bold: bool = False
    struck: bool = False
    doubly_struck: bool = False
    hidden: bool = False
    script: str = ""
    """`superscript` or `subscript`."""
    half_points_up: int = 0
    name: str = ""
    ink: Paint | None = None
    """None is automatic, which Word makes white on dark shading."""
    text_fill: Paint | None = None
    shading: Paint = CLEAR
    highlight: Paint = CLEAR
    has_edge: bool = False
    """An outline or a shadow, which shows whatever its colour."""
    width_percent: int = 100
    unseen: bool = False


class Look(NamedTuple):
    """Of a paragraph. The level is that of a heading, or `BODY_LEVEL`."""

    font: WordFont
    style: str = ""
    level: int = BODY_LEVEL
    is_contents: bool = False
    list_id: int = 0
    list_level: int | None = None
    shading: Paint = CLEAR
    indent: float | None = None
    """Of its first line, in points, where that is not left to its list."""


class WordStyles:
    def __init__(self, root: Element | None, theme: Theme) -> None:
        self.theme = theme
        self._styles = {attribute(style, "styleId"): style for style in find_all(root, "style")}
        self._plain = WordFont(**_font_changes(find(root, "docDefaults/rPrDefault/rPr"), theme))
        defaults = (key for key, style in self._styles.items() if attribute(style, "default") in ("1", "true"))
        self._default = next((key for key in defaults if attribute(self._styles[key], "type") == "paragraph"), "")
        self._looks: dict[tuple[str, str], Look] = {}
        self._changes: dict[str, dict[str, Any]] = {}

    def look(self, properties: Element | None, table_style: str = "") -> Look:
        """Of a paragraph with these properties, which may stand in a table of that style."""
        key = (attribute(find(properties, "pStyle")) or self._default, table_style)
        if key not in self._looks:
            self._looks[key] = self._look(*key)
        return _changed(self._looks[key], properties, self.theme)

    def font(self, look: Look, properties: Element | None) -> WordFont:
        """Of a run with these properties."""
        if properties is None:
            return look.font
        styled = self._font_of(attribute(find(properties, "rStyle")))
        toggled: dict[str, Any] = {name: False for name in _TOGGLES if styled.get(name) and getattr(look.font, name)}
        return look.font._replace(**styled | toggled | _font_changes(properties, self.theme))

    def _look(self, style_id: str, table_style: str) -> Look:
        look = Look(self._plain._replace(**self._font_of(table_style) | self._font_of(style_id)), style_id)
        if table_style and (style_id == self._default or "ink" not in self._font_of(style_id)):
            # The table's style may give each of its parts another colour.
            look = look._replace(font=look.font._replace(ink=None))
        for style in reversed(list(self.ancestry(style_id))):
            # Word stores the English names of its own styles in every language.
            name = attribute(find(style, "name")).lower()
            heading = re.fullmatch(r"(?:heading|見出し) ?([1-9])", name)
            look = _changed(look, find(style, "pPr"), self.theme)
            level = int(heading[1]) if heading else _NAMED_LEVELS.get(name, look.level)
            look = look._replace(level=level, is_contents=bool(_CONTENTS.fullmatch(name)))
        return look

    def _font_of(self, style_id: str) -> dict[str, Any]:
        if style_id not in self._changes:
            self._changes[style_id] = {}
            for style in reversed(list(self.ancestry(style_id))):
                self._changes[style_id] |= _font_changes(find(style, "rPr"), self.theme)
        return self._changes[style_id]

    def ancestry(self, style_id: str) -> Iterator[Element]:
        # Bounded, since styles can be based on each other in a ring.
        for _ in range(_MOST_ANCESTORS):
            if not style_id or (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = attribute(find(style, "basedOn"))


def indent_of(properties: Element | None) -> float | None:
    indent = find(properties, "ind")
    if not (attribute(indent, "left") or attribute(indent, "start")):
        return None
    return (
        integer(indent, "left") + integer(indent, "start") + integer(indent, "firstLine") - integer(indent, "hanging")
    ) / 20


def _changed(look: Look, properties: Element | None, theme: Theme) -> Look:
    if (shading := find(properties, "shd")) is not None:
        look = look._replace(shading=shading_of(shading, theme))
    if (indent := indent_of(properties)) is not None:
        look = look._replace(indent=indent)
    elif find(properties, "numPr") is not None:
        look = look._replace(indent=None)
    if (outline := find(properties, "outlineLvl")) is not None:
        look = look._replace(level=min(max(integer(outline), 0) + 1, BODY_LEVEL))
    if (numbering := find(properties, "numPr")) is not None:
        look = look._replace(list_id=integer(find(numbering, "numId"), default=look.list_id))
        if (level := find(numbering, "ilvl")) is not None:
            look = look._replace(list_level=integer(level))
    return look


def _font_changes(properties: Element | None, theme: Theme) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for setting in () if properties is None else properties:
        name = name_of(setting)
        if name in _SWITCHES:
            changes[_SWITCHES[name]] = attribute(setting) not in ("0", "false", "off")
        elif name == "sz":
            changes["size"] = integer(setting) / 2
        elif name == "vertAlign":
            changes["script"] = attribute(setting)
        elif name == "position":
            changes["half_points_up"] = integer(setting)
        elif name == "rFonts" and (font := attribute(setting, "asciiTheme") or attribute(setting, "ascii")):
            changes["name"] = font
        elif name == "color":
            changes["ink"] = colour_of(setting, "val", "themeColor", theme)
        elif name == "textFill":
            changes["text_fill"] = text_fill_of(setting)
        elif name == "shd":
            changes["shading"] = shading_of(setting, theme)
        elif name == "highlight":
            changes["highlight"] = highlight_of(setting)
        elif name == "w":
            changes["width_percent"] = integer(setting) or 100
        elif name in _EDGES:
            # Word writes empty effects, with no size or fill, on text that has none.
            is_empty = find(setting, "noFill") is not None or "0" in (
                attribute(setting, "rad"),
                attribute(setting, "sx"),
            )
            is_on = attribute(setting) not in ("0", "false", "off") and not is_empty
            changes["has_edge"] = changes.get("has_edge", False) or is_on
    return changes
