"""The format that a placeholder's text inherits through layout, master and theme."""

from lxml import etree

from draftdeck.deck import Alignment
from draftdeck.making.render.canvas import Anchor, Insets
from draftdeck.making.render.metrics import stretch_of
from draftdeck.making.render.model import Level
from draftdeck.making.render.ooxml.markup import EMU_PER_POINT, Element, find, first, tag_of
from draftdeck.making.render.ooxml.palette import ThemeColours, percentage

_ALIGNMENTS: dict[str, Alignment] = {"l": "left", "ctr": "center", "r": "right"}
_ANCHORS: dict[str, Anchor] = {"ctr": "middle", "b": "bottom"}
_TRUE = ("1", "true")


def insets_of(chain: list[Element]) -> Insets:
    left, top, right, bottom = (
        int(first(chain, f"p:txBody/a:bodyPr/@{side}Ins", default)) / EMU_PER_POINT
        for side, default in (("l", 91440), ("t", 45720), ("r", 91440), ("b", 45720))
    )
    return left, top, right, bottom


def anchor_of(chain: list[Element]) -> Anchor:
    return _ANCHORS.get(first(chain, "p:txBody/a:bodyPr/@anchor", ""), "top")


def alignment_of(chain: list[Element], default: Alignment) -> Alignment:
    """From paragraph properties, the nearest first."""
    return _ALIGNMENTS.get(first(chain, "@algn", ""), default)


def is_turned(chain: list[Element]) -> bool:
    rotation = int(first(chain, "p:spPr/a:xfrm[a:off]", {}).get("rot", 0)) % 10800000
    return first(chain, "p:txBody/a:bodyPr/@vert", "horz") != "horz" or 1800000 < rotation < 9000000


def family_of(theme: Element, typeface: str) -> str:
    """The font that a typeface names, which may be the theme's."""
    if not typeface.startswith("+"):
        return typeface
    return str(
        first([theme], f"*/a:fontScheme/a:{'major' if '+mj' in typeface else 'minor'}Font/a:latin/@typeface", "")
    )


def level_of(shapes: list[Element], lists: list[Element], depth: int, palette: ThemeColours) -> Level:
    """The format at one depth, from placeholders and their list styles, the nearest first."""
    chain = [entry for style in lists for entry in find(style, f"a:lvl{depth + 1}pPr")]
    runs = [run for entry in chain for run in find(entry, "a:defRPr")]
    spacing, fill = first(chain, "a:lnSpc/*"), first(runs, "a:solidFill|a:gradFill/a:gsLst/a:gs")
    gaps = (first(chain, f"a:{side}/*/@val", "0") for side in ("spcBef", "spcAft"))
    marker = first(chain, "a:buNone|a:buChar|a:buBlip|a:buAutoNum")
    size = first(runs, "@sz")
    font = family_of(palette.theme, first(runs, "a:latin/@typeface", "+mn-lt"))
    # LibreOffice writes no list styles, and keeps the format on the prompt instead.
    prompts = [] if size else [paragraph for shape in shapes for paragraph in find(shape, "p:txBody/a:p[1]")]
    prompt_fills = [
        found for prompt in prompts[::-1] for found in find(prompt, "(*/a:rPr|a:endParaRPr)[1]/a:solidFill")
    ]
    return Level(
        size=max(1, int(size or first(prompts, "*/a:rPr/@sz|a:endParaRPr/@sz", 1800)) / 100),
        declared=size is not None,
        bold=first(runs, "@b") in _TRUE,
        caps=first(runs, "@cap", "none") != "none",
        align=alignment_of([*chain, *(found for prompt in prompts for found in find(prompt, "a:pPr"))], "left"),
        pitch=1 if spacing is None else percentage(spacing.get("val")) if tag_of(spacing) == "spcPct" else None,
        spaced=any(percentage(gap) for gap in gaps),
        margin=int(first(chain, "@marL", 0)) / EMU_PER_POINT,
        hang=-int(first(chain, "@indent", 0)) / EMU_PER_POINT,
        bullet=_bullet(chain, marker),
        marked=marker is not None and tag_of(marker) != "buNone",
        colour=palette.colour(fill)[0] if fill is not None else palette.colours["tx1"] if size else None,
        prompt_colours=() if fill is not None else tuple(palette.colour(found)[0] for found in prompt_fills),
        font=font,
        stretch=stretch_of(font),
        tracking=max(0, int(first(runs, "@spc", 0)) / 100),
    )


def _bullet(chain: list[Element], marker: Element | None) -> str:
    # Some themes hide their bullets by making them a space.
    if marker is None or not (tag_of(marker) == "buBlip" or marker.get("char", "").strip()):
        return ""
    parts = (first(chain, "a:buClr"), first(chain, "a:buSzPct"), first(chain, "a:buFont"), marker)
    return "".join(etree.tostring(part, encoding="unicode", with_tail=False) for part in parts if part is not None)
