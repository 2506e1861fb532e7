"""What tags, inline styles and a page's own style sheets say of its text. Linked sheets are never fetched."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lxml import etree

from draftdeck.making.sources.runs import TextRun

type HtmlElement = etree._Element

_PROPERTIES = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|mso-hide|font-size|font-family|text-decoration|vertical-align|list-style"
    r"|content|counter-reset|counter-increment)"
    r"(?:-line|-type)?\s*:\s*([^;!]*)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|@(?:import|charset)[^;]*;", re.DOTALL)
_COMPOUND = re.compile(r"(?:\*|[a-z][a-z0-9]*)?(?:[.#][\w-]+|\[[\w-]+(?:=[^\]]*)?\])*", re.IGNORECASE)
_SIMPLE = re.compile(r"\[[^\]]*\]|[.#]?[\w-]+")
_BEFORE = re.compile(r"::?(?:before|marker)\s*$")
_NOT_SET = ("inherit", "initial", "unset")
_ZERO = re.compile(r"0(?:\.0+)?[a-z%]*")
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
        sheets = (sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print")
        for order, (selector, declarations) in enumerate(self._declared("".join(sheets))):
            if before := _BEFORE.search(selector):
                selector = selector[: before.start()]
                declarations = {f"before-{name}": value for name, value in declarations.items()}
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
        if face := element.get("face"):
            found["font-family"] = face
        rules = [rule for name in ("", *_names(element)) for rule in self._rules.get(name, ())]
        for rule in sorted(rules, key=lambda rule: rule.specificity):
            self._pause()
            if _matches(element, rule.compounds):
                found |= rule.declarations
        return found | _declarations(element.get("style", ""))

    def _declared(self, sheet: str) -> Iterator[tuple[str, dict[str, str]]]:
        opened: list[str] = []
        for piece in re.finditer(r"([^{}]*+)([{}]|\Z)", _COMMENT.sub("", sheet)):
            self._pause()
            if piece[2] == "{":
                opened.append(piece[1].strip())
            elif opened:
                selectors, declarations = opened.pop(), _declarations(piece[1])
                if declarations and all(re.fullmatch("@media (?:screen|all)|@layer.*", outer) for outer in opened):
                    yield from ((selector, declarations) for selector in selectors.split(","))


def is_undisplayed(style: dict[str, str]) -> bool:
    is_clear = bool(_ZERO.fullmatch(style.get("opacity", "")))
    return style.get("display") == "none" or style.get("mso-hide") == "all" or is_clear


def inherited(outer: TextRun, style: dict[str, str], has_children: bool) -> TextRun:
    """The format of an element's text, as an empty run."""
    if not style:
        return outer
    position = style.get("vertical-align", "")
    # A size of zero on a container only closes the gaps between what is in it.
    is_tiny = not has_children and bool(_ZERO.fullmatch(style.get("font-size", "")))
    return outer._replace(
        struck=outer.struck or "line-through" in style.get("text-decoration", ""),
        hidden=is_tiny or (style["visibility"] != "visible" if "visibility" in style else outer.hidden),
        raised=outer.raised or position == "super",
        lowered=outer.lowered or position == "sub",
        font=style.get("font-family", outer.font).partition(",")[0],
    )


def _declarations(text: str) -> dict[str, str]:
    found = ((name.lower(), value.strip()) for name, value in _PROPERTIES.findall(text))
    return {name: value if name == "content" else value.lower() for name, value in found if value not in _NOT_SET}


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
