"""The text of shapes, table cells, charts and SmartArt, which all three programs store alike."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lxml import etree

from draftdeck.making.sources.equations import linear
from draftdeck.making.sources.list_numbers import numeral
from draftdeck.making.sources.nesting import LEVEL_POINTS, typed_indent
from draftdeck.making.sources.office.colours import FILLS, Theme, share
from draftdeck.making.sources.office.xml import Element, find, find_all, integer, name_of, outermost
from draftdeck.making.sources.runs import TextRun, shown
from draftdeck.making.sources.symbols import bullet_box, in_unicode
from draftdeck.making.sources.unseen import ANY_COLOUR, CLEAR, LEFT_OUT, TINY_POINTS, Paint, is_lost, over

type _Settings = dict[str, Any]
"""Attributes, and the elements of fills and effects."""

_INTEGER = re.compile(r"(-?\d{1,9})(?:\.\d+)?(%?)")
_USUAL_POINTS = 18
_WIDEST_STEP = 60
# In thousandths of a percent of the type size. Less than this only evens out a line.
_OFF_THE_LINE = 10_000
_STYLES = {
    **{"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"},
    **{"circleNum": "decimalEnclosedCircle", "ea1Jpn": "japaneseCounting"},
}
_MARKS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
_NO_THEME = Theme()


class ShapeParagraph(NamedTuple):
    """A paragraph that shows something."""

    text: str
    points: float
    """The largest type in it."""
    is_item: bool = False
    number: str = ""
    level: int = 0
    alignment: str = ""
    blanks_before: int = 0
    runs: tuple[TextRun, ...] = ()
    inks: tuple[Paint, ...] = ()
    """Of each run."""
    margin: float = 0
    """Where its first line starts, in points."""

    @property
    def indent(self) -> float:
        """A template may leave all its levels at one margin."""
        return self.margin + self.level * LEVEL_POINTS + typed_indent(self.text)


def text_of(body: Element | None) -> str:
    """Of a body whose ground is not known."""
    return as_text(seen_on(ANY_COLOUR, lines_of(body), lambda _: None))


def as_text(lines: Iterable[ShapeParagraph]) -> str:
    """All paragraphs on lines of their own, each after its number."""
    return "\n".join(f"{line.number} {line.text}".lstrip() for line in lines)


def seen_on(ground: Paint, lines: Iterable[ShapeParagraph], warn: Callable[[str], None]) -> list[ShapeParagraph]:
    """Without the text that is lost on that ground."""
    seen = []
    for line in lines:
        lost = [is_lost(ink, ground) for ink in line.inks]
        if any(is_unseen and run.text.strip() for run, is_unseen in zip(line.runs, lost, strict=True)):
            warn(LEFT_OUT)
            text = shown(run._replace(unseen=is_unseen) for run, is_unseen in zip(line.runs, lost, strict=True))
            line = line._replace(text=text.strip() and line.text.removesuffix(shown(line.runs)) + text)
        if line.text:
            seen.append(line)
    return seen


class ListStyles:
    """What the list styles of a layout and a master, nearest first, give each level of paragraph.

    A shape's `fontRef` may stand among them. `ink` is that of text to which none gives a colour.
    """

    def __init__(self, styles: Sequence[Element] = (), ink: Paint | None = None) -> None:
        self._styles = styles
        self.ink = ink
        self._levels: dict[int, tuple[_Settings, _Settings]] = {}

    def under(self, body: Element | None) -> "ListStyles":
        shape = None if body is None else body.getparent()
        own = [
            style
            for style in (find(body, "lstStyle"), find(shape, "style/fontRef"))
            if style is not None and len(style)
        ]
        return ListStyles([*own, *self._styles], self.ink) if own else self

    def level(self, level: int) -> tuple[_Settings, _Settings]:
        """The settings of its paragraphs and of their runs."""
        if level not in self._levels:
            paragraph: _Settings = {}
            run: _Settings = {}
            for style in reversed(self._styles):
                properties = find(style, f"lvl{level + 1}pPr")
                paragraph, run = _over(paragraph, properties), _over(run, find(properties, "defRPr"))
                if name_of(style) == "fontRef":
                    run = run | {"fill": style}
            self._levels[level] = paragraph, run
        return self._levels[level]


def lines_of(
    body: Element | None, inherited: ListStyles | None = None, theme: Theme = _NO_THEME
) -> Iterator[ShapeParagraph]:
    """Pass them through `seen_on`: they still hold the text that cannot be seen."""
    styles = (inherited or ListStyles()).under(body)
    scale = share(find(body, "bodyPr/normAutofit"), "fontScale") or 1
    counts: dict[int, int] = {}
    blanks = 0
    for paragraph in find_all(body, "p"):
        own = find(paragraph, "pPr")
        level = min(max(integer(own, "lvl"), 0), 8) if own is not None else 0
        settings, defaults = styles.level(level)
        settings, defaults = _over(settings, own), _over(defaults, find(own, "defRPr"))
        pieces = [(piece, _over(defaults, find(piece, "rPr"))) for piece in outermost(paragraph, "r", "fld", "br", "m")]
        runs = tuple(_run(piece, look) for piece, look in pieces)
        text = shown(runs)
        if not text.strip():
            blanks += 1
            continue
        kind = settings.get("bullet", "buNone")
        counts = {
            each: count for each, count in counts.items() if each < level or (each == level and kind == "buAutoNum")
        }
        number = ""
        if kind == "buAutoNum":
            counts[level] = counts.get(level, 0) + 1
            number = _number((_integer(settings, "startAt") or 1) + counts[level] - 1, settings["type"])
        elif kind == "buChar" and (box := bullet_box(settings["char"], settings.get("buFont", ""))):
            text = f"{box} {text}"
        points = max(_points(look) for run, (_, look) in zip(runs, pieces, strict=True) if run.text.strip())
        inks = tuple(_ink(look, styles.ink or theme.named("tx1"), theme) for _, look in pieces)
        margin = min(
            max(_integer(settings, "marL") + _integer(settings, "indent"), 0) / 12_700, _WIDEST_STEP * (level + 1)
        )
        points *= min(max(scale, 0.2), 1)
        yield ShapeParagraph(
            text, points, kind != "buNone", number, level, settings.get("algn", ""), blanks, runs, inks, margin
        )
        blanks = 0


def _run(piece: Element, settings: _Settings) -> TextRun:
    name = name_of(piece)
    if name in ("br", "m"):
        return TextRun("\n" if name == "br" else linear(piece), is_formula=name == "m")
    text = "".join(each.text or "" for each in find_all(piece, "t"))
    # The symbol font applies only to the characters of the private use area.
    if not text.isascii() and (symbols := settings.get("sym")):
        text = re.sub("[\uf020-\uf0ff]+", lambda private: in_unicode(private[0], symbols), text)
    baseline = _integer(settings, "baseline")
    return TextRun(
        text,
        struck=settings.get("strike", "noStrike") != "noStrike",
        raised=baseline >= _OFF_THE_LINE,
        lowered=baseline <= -_OFF_THE_LINE,
        font=settings.get("latin", ""),
    )


def _points(settings: _Settings) -> float:
    return max(_integer(settings, "sz"), 0) / 100 or _USUAL_POINTS


def _ink(settings: _Settings, usual: Paint, theme: Theme) -> Paint:
    """Text that shows on any ground has any colour, and text that shows on none is clear."""
    if _points(settings) <= TINY_POINTS:
        return CLEAR
    ink, fill = usual, settings.get("fill")
    if isinstance(fill, etree._Element):
        ink = theme.colour(fill) if name_of(fill) == "fontRef" else theme.fill(fill)
    if settings.get("hlinkClick") is not None:
        ink |= theme.named("hlink")
    if isinstance(outline := settings.get("ln"), etree._Element):
        ink = ink.union(*map(theme.fill, find_all(outline, "solidFill")))
    if isinstance(highlight := settings.get("highlight"), etree._Element):
        return CLEAR if is_lost(ink, over(theme.colour(highlight), ANY_COLOUR)) else ANY_COLOUR
    has_effect = len(settings.get("effectLst", ())) > 0
    return ANY_COLOUR if has_effect and not is_lost(ink, ANY_COLOUR) else ink


def _over(inherited: _Settings, properties: Element | None) -> _Settings:
    """The settings with those of a paragraph's or a run's properties put over them."""
    if properties is None:
        return inherited
    settings = inherited | dict(properties.items())
    for child in properties:
        name = name_of(child)
        if name in ("latin", "sym", "buFont"):
            settings[name] = child.get("typeface", "")
        elif name in ("buNone", "buChar", "buAutoNum", "buBlip"):
            settings |= {"bullet": name, "char": "", "type": "", "startAt": "", **dict(child.items())}
        elif name in (*FILLS, "ln", "highlight", "effectLst", "hlinkClick"):
            settings["fill" if name in FILLS else name] = child
    return settings


def _number(count: int, scheme: str) -> str:
    """`scheme` is, for instance, `alphaLcParenR`."""
    style = next((style for start, style in _STYLES.items() if scheme.startswith(start)), "decimal")
    return next((mark for end, mark in _MARKS.items() if scheme.endswith(end)), "{}").format(numeral(count, style))


def _integer(settings: _Settings, name: str) -> int:
    """The strict form of the format writes 30000 as `30%`."""
    number = _INTEGER.match(settings.get(name, ""))
    return int(number[1]) * (1000 if number[2] else 1) if number else 0
