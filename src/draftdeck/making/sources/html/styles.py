"""What tags, inline styles and a page's own style sheets say of its text. Linked sheets are never fetched."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lxml import etree

from draftdeck.making.sources.runs import TextRun

type HtmlElement = etree._Element

_PROPERTIES = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|mso-hide|font|font-size|font-family|text-decoration|vertical-align|list-style"
    r"|content|counter-reset|counter-increment|color|color-scheme|background(?:-color|-image|-clip)?|text-shadow"
    r"|-webkit-text-(?:fill-color|stroke)|position|left|top|right|margin-left|margin-top|text-indent|clip|clip-path"
    r"|transform|overflow|(?:max-)?(?:height|width)|--[\w-]+)"
    r"(?:-line|-type|-x|-y)?\s*:\s*([^;!]*)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|@(?:import|charset)[^;]*;", re.DOTALL)
_COMPOUND = re.compile(r"(?:\*|[a-z][a-z0-9]*)?(?:[.#][\w-]+|\[[\w-]+(?:=[^\]]*)?\])*", re.IGNORECASE)
_SIMPLE = re.compile(r"\[[^\]]*\]|[.#]?[\w-]+")
_BEFORE = re.compile(r"::?(?:before|marker)\s*$")
_NOT_SET = ("inherit", "initial", "unset")
_STATE = re.compile(r":(?:hover|focus|active|visited|target|checked)|::?(?:selection|placeholder|-webkit)")
_CONDITION = re.compile(r"::?[\w-]+(?:\([^()]*\))?|^.*[+~]")
_VARIABLE = re.compile(r"var\((--[\w-]+)\)")
_LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,9})(px|pt|r?em|%|v[wh]|in|[cm]m|)")
_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "rem": 12, "vw": 10, "vh": 6, "in": 72, "cm": 28.3, "mm": 2.83}
_FAR_POINTS = 700
_CLIPPED_AWAY = re.compile(
    r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)|circle\(0\w*\)|.*scale[xy]?\(0(?:, ?0)?\).*"
)
_ATTRIBUTES = {
    "face": "font-family",
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "background": "background-image",
}
_TAGS = {
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "del", "strike")},
    **{"sup": {"vertical-align": "super"}, "sub": {"vertical-align": "sub"}},
}


class _Rule(NamedTuple):
    specificity: tuple[int, int, int, int]
    compounds: list[list[str]]
    """The simple selectors of the element and then of its ancestors."""
    declarations: dict[str, str]


class Styles:
    """Follows selectors made of tags, classes, ids and attributes. Of the media rules, only those for any screen."""

    def __init__(self, root: HtmlElement, pause: Callable[[], None]) -> None:
        self._pause = pause
        self._rules: dict[str, list[_Rule]] = {}
        self._variables: dict[str, str] = {}
        sheets = (sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print")
        for order, (selector, declarations) in enumerate(self._declared("".join(sheets))):
            if before := _BEFORE.search(selector):
                selector = selector[: before.start()]
                declarations = {f"before-{name}": value for name, value in declarations.items()}
            selector = selector.replace(":root", "html").replace(":link", "")
            if _CONDITION.search(selector) and not _STATE.search(selector):
                selector, declarations = _CONDITION.sub("", selector).strip() or "*", _as_possible(declarations)
            compounds = selector.replace(">", " ").split()[::-1]
            if compounds and all(map(_COMPOUND.fullmatch, compounds)):
                specificity = (selector.count("#"), selector.count(".") + selector.count("["), len(compounds), order)
                rule = _Rule(specificity, [_SIMPLE.findall(compound) for compound in compounds], declarations)
                key = next((name for name in reversed(rule.compounds[0]) if name[0] != "["), "")
                self._rules.setdefault(key if key[:1] in ".#" else key.lower(), []).append(rule)

    def of(self, element: HtmlElement) -> dict[str, str]:
        """The properties that matter here, as set on the element. Those of its `::before` start with `before-`."""
        found = dict(_TAGS.get(str(element.tag), ()))
        if not self._rules and not element.keys():
            return found
        if "hidden" in element.attrib:
            found["display"] = "none"
        found |= {name: value.lower() for key, name in _ATTRIBUTES.items() if (value := element.get(key))}
        if element.tag == "a" and "href" in element.attrib:
            found["color"] = "blue"
        rules = [rule for name in ("", *_names(element)) for rule in self._rules.get(name, ())]
        for rule in sorted(rules, key=lambda rule: rule.specificity):
            self._pause()
            if _matches(element, rule.compounds):
                found |= rule.declarations
        inline = _declarations(element.get("style", ""))
        found = {name: value for name, value in found.items() if name.removeprefix("maybe-") not in inline} | inline
        for name in ("color", "background") if self._variables else ():
            if variable := _VARIABLE.fullmatch(found.get(name, "")):
                found[name] = self._variables.get(variable[1]) or found[name]
        return found

    def _declared(self, sheet: str) -> Iterator[tuple[str, dict[str, str]]]:
        opened: list[str] = []
        for piece in re.finditer(r"([^{}]*+)([{}]|\Z)", _COMMENT.sub("", sheet)):
            self._pause()
            if piece[2] == "{":
                opened.append(piece[1].strip())
            elif opened:
                selectors, declarations = opened.pop(), _declarations(piece[1])
                for name in [name for name in declarations if name.startswith("--")]:
                    # One that has several values is not followed.
                    value = declarations.pop(name)
                    self._variables[name] = value if self._variables.get(name, value) == value else ""
                if not all(re.fullmatch("@media (?:screen|all)|@layer.*", outer) for outer in opened):
                    is_for_screens = all(re.match(r"@supports|@media(?!.*(?:print|dark))", outer) for outer in opened)
                    declarations = _as_possible(declarations) if is_for_screens else {}
                if declarations:
                    yield from ((selector, declarations) for selector in selectors.split(","))


def is_undisplayed(style: dict[str, str]) -> bool:
    """Whether it is switched off, moved far off the screen, or clipped to nothing."""
    if not style:
        return False
    shifts = ["text-indent", "margin-left", "margin-top"]
    if style.get("position", "static") != "static":
        shifts += ["left", "top", "right"]
    is_away = any((in_points(style[name]) or 0) < -_FAR_POINTS for name in shifts if name in style)
    sizes = (
        in_points(style[name].replace("%", "vw"))
        for name in ("height", "width", "max-height", "max-width")
        if name in style
    )
    is_shut = style.get("overflow") in ("hidden", "clip") and any(size is not None and size <= 1 for size in sizes)
    is_clipped = any(
        _CLIPPED_AWAY.fullmatch(style[name][:200]) for name in ("clip", "clip-path", "transform") if name in style
    )
    is_off = (
        style.get("display") == "none" or style.get("mso-hide") == "all" or in_points(style.get("opacity", "")) == 0
    )
    return is_off or is_away or is_shut or is_clipped


def in_points(length: str, em: float = 12) -> float | None:
    """A percentage is one of the type size."""
    if not (parts := _LENGTH.fullmatch(length)):
        return None
    return float(parts[1]) * (_POINTS | {"em": em, "%": em / 100})[parts[2]]


def inherited(outer: TextRun, style: dict[str, str]) -> TextRun:
    """The format of an element's text, as an empty run."""
    if not style:
        return outer
    position = style.get("vertical-align", "")
    return outer._replace(
        struck=outer.struck or "line-through" in style.get("text-decoration", ""),
        hidden=style["visibility"] != "visible" if "visibility" in style else outer.hidden,
        raised=outer.raised or position == "super",
        lowered=outer.lowered or position == "sub",
        font=style.get("font-family", outer.font).partition(",")[0],
    )


def _declarations(text: str) -> dict[str, str]:
    found = {}
    for name, value in _PROPERTIES.findall(text):
        name, value = name.lower().replace("background-color", "background"), value.strip()
        if name == "font":
            sizes = (word.partition("/")[0] for word in value.lower().split())
            name, value = (
                "font-size",
                next((size for size in sizes if size == "0" or re.match(r"[\d.]+[a-z%]", size)), "medium"),
            )
        if name == "color" and value == "inherit":
            value = "currentcolor"
        if value not in _NOT_SET and (name, value) != ("background-image", "none"):
            found[name] = value if name == "content" else value.lower()
    return found


def _as_possible(declarations: dict[str, str]) -> dict[str, str]:
    """Of a rule whose condition is not followed: only that it may colour what it selects."""
    names = {"color": "maybe-color", "background": "maybe-background", "background-image": "background-image"}
    return {names[name]: value for name, value in declarations.items() if name in names}


def _names(element: HtmlElement) -> list[str]:
    return [str(element.tag), f"#{element.get('id', '')}", *(f".{name}" for name in element.get("class", "").split())]


def _matches(element: HtmlElement, compounds: list[list[str]]) -> bool:
    own, *outer = compounds
    ancestors = element.iterancestors()
    return _has_all(element, own) and all(any(_has_all(each, names) for each in ancestors) for names in outer)


def _has_all(element: HtmlElement, selectors: list[str]) -> bool:
    names = _names(element)
    for selector in selectors:
        if selector[0] == "[":
            name, equals, value = selector[1:-1].partition("=")
            if name not in element.attrib or (equals and element.get(name) != value.strip("\"'")):
                return False
        elif (selector if selector[0] in ".#" else selector.lower()) not in names:
            return False
    return True
