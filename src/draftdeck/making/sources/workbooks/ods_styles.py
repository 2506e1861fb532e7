"""What an OpenDocument workbook's styles say about how its cells and their text read."""

import re
from collections.abc import Iterator
from functools import cache

from draftdeck.making.sources.office.excel.addresses import column_letters, ranges
from draftdeck.making.sources.office.excel.conditions import ConditionalFormat, comparison_in
from draftdeck.making.sources.office.excel.styles import CellStyle, InkedRun, RichText, Wall
from draftdeck.making.sources.office.xml import Element, attribute, find_all, integer, name_of
from draftdeck.making.sources.unseen import ANY_COLOUR, CLEAR, WHITE, Paint, named_colour
from draftdeck.making.sources.workbooks.ods_formats import format_code
from draftdeck.making.sources.workbooks.sheet import font_of, style_of, written_in

_NUMBER = re.compile(r"-?\d{1,4}(?:\.\d+)?")
_MOST_PARENTS = 20
_MOST_SPACES = 100


class OdsStyles:
    """Give it the common styles, and then those of the content."""

    def __init__(self) -> None:
        self._own: dict[str, dict[str, str]] = {}
        self._maps: dict[str, list[dict[str, str]]] = {}
        self._codes: dict[str, str] = {}
        self.properties = cache(self._properties)
        self.cell = cache(self._cell)
        self._font = cache(self._font_of)

    @property
    def has_rules(self) -> bool:
        return any(map(self.rules, self._maps))

    def add(self, styles: Element | None) -> None:
        entries = {attribute(style, "name"): style for style in find_all(styles, "*")}
        data_styles = {name: style for name, style in entries.items() if name and name_of(style).endswith("-style")}
        self._codes |= {name: format_code(name, data_styles) for name in data_styles}
        for style in find_all(styles, "style"):
            name = attribute(style, "name")
            # A page's or a drawing's style may be called `Default` too.
            if name not in self._own or attribute(style, "family") == "table-cell":
                holders = [style, *(part for part in style if name_of(part).endswith("properties"))]
                self._own[name] = {key: value for holder in holders for key, value in _attributes(holder).items()}
                # Either of these two draws the line, or takes away an inherited one.
                lines = [self._own[name].get(f"text-line-through-{part}") for part in ("style", "type")]
                if any(lines):
                    self._own[name]["text-line-through"] = "none" if "none" in lines else "solid"
                self._maps[name] = list(map(_attributes, find_all(style, "map")))

    def rules(self, name: str) -> list[ConditionalFormat]:
        """The conditional formats of a cell style that change how a cell reads, as yet for no cells."""
        rules = []
        for entry in self._maps.get(name, ()):
            own = self._own.get(entry.get("apply-style-name", ""), {})
            look = self.cell(entry.get("apply-style-name", ""))
            hides = bool(look.font and look.font.struck) or ("color" in own and look.is_unseen)
            base = ranges(entry.get("base-cell-address", "").rpartition(".")[2])
            if base and (hides or look.code not in ("", "General")):
                corner = base[0].rows.start, base[0].columns.start
                formula = re.sub(r"^(?:of:)?is-true-formula\((.*)\)$", r"\1", entry.get("condition", ""))
                formula = formula.replace("cell-content()", f"{column_letters(corner[1])}{corner[0]}")
                formula = re.sub(r"\[\.([$\w]+)\]", r"\1", formula).replace("!=", "<>")
                rules.append(ConditionalFormat([], comparison_in(formula), "" if hides else look.code, corner))
        return rules

    def text(self, holder: Element, style: str) -> RichText:
        """The paragraphs of a cell or a shape that has this style."""
        pieces: list[InkedRun | str] = []
        for paragraph in holder.iterchildren("{*}p", "{*}h", "{*}list"):
            pieces += ["\n"] if pieces else []
            pieces += self._pieces(paragraph, (style,))
        plain = [piece for piece in pieces if isinstance(piece, str)]
        return "".join(plain) if len(plain) == len(pieces) else tuple(pieces)

    def shape(self, name: str) -> CellStyle:
        own = self.properties(name)
        fill = own.get("fill", "solid" if "fill-color" in own else "none")
        ground = {"none": WHITE, "solid": named_colour(own.get("fill-color", "")) or ANY_COLOUR}.get(fill, ANY_COLOUR)
        return style_of("", self._font((name,)), ground, Wall(0), wraps=False)

    def _pieces(self, element: Element, styles: tuple[str, ...]) -> Iterator[InkedRun | str]:
        kind = name_of(element)
        if kind in ("annotation", "ruby-text", "note") or len(styles) > _MOST_PARENTS:
            return
        styles = (*styles, own) if (own := attribute(element, "style-name")) else styles
        drawn = {"s": " " * min(integer(element, "c", 1), _MOST_SPACES), "tab": "\t", "line-break": "\n"}
        yield from self._in_style(drawn.get(kind, "\n" if kind == "list-item" else element.text), styles)
        for child in element:
            yield from self._pieces(child, styles)
            yield from self._in_style(child.tail, styles)

    def _in_style(self, text: str | None, styles: tuple[str, ...]) -> Iterator[InkedRun | str]:
        if text:
            yield written_in(self._font(styles), text) if len(styles) > 1 else text

    def _properties(self, name: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for _ in range(_MOST_PARENTS):
            own = self._own.get(name, {})
            found = own | found
            if not (name := own.get("parent-style-name", "")):
                break
        return found

    def _cell(self, name: str) -> CellStyle:
        own = self.properties(name)
        ground = named_colour(own.get("background-color", "transparent")) or ANY_COLOUR
        borders = {wall: own.get(f"border-{str(wall.name).lower()}", own.get("border", "none")) for wall in Wall}
        return style_of(
            self._codes.get(own.get("data-style-name", ""), ""),
            self._font((name,)),
            WHITE if ground == CLEAR else ground,
            Wall(sum(wall.value for wall, border in borders.items() if border != "none")),
            own.get("wrap-option") == "wrap",
        )

    def _font_of(self, styles: tuple[str, ...]) -> InkedRun:
        """The later styles count for more."""
        own = {key: value for name in styles for key, value in self.properties(name).items()}
        size, position = own.get("font-size", ""), own.get("text-position", "")
        points, shift = _NUMBER.match(size) if size.endswith("pt") else None, _NUMBER.match(position)
        # Automatic text is black or white, whichever shows.
        ink: Paint = ANY_COLOUR if own.get("use-window-font-color") == "true" else _colour(own.get("color", ""))
        return font_of(
            own.get("font-name", ""),
            float(points[0]) if points else 0,
            CLEAR if own.get("display") == "none" else ink,
            struck=own.get("text-line-through", "none") != "none",
            position=int(float(shift[0])) if shift else {"sup": 1, "sub": -1}.get(position[:3], 0),
        )


def _colour(name: str) -> Paint:
    return named_colour(name[:100]) or ANY_COLOUR


def _attributes(element: Element) -> dict[str, str]:
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}
