"""The XML from which masters, layouts, themes and notes are built."""

from collections.abc import Sequence

from draftdeck.deck import Alignment
from draftdeck.making.render.canvas import Anchor
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.ooxml.markup import (
    ALIGNMENTS,
    ANCHORS,
    DECLARATION,
    document,
    emu,
    escaped,
    frame,
    shape_tree,
)
from draftdeck.making.render.ooxml.shapes import NUMBER_FIELD, picture_xml

MASTER_COLOURS = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>"
_PROMPTS = {"title": "Title", "ctrTitle": "Title", "subTitle": "Subtitle", "body": "Text", "obj": "Content"}
_NAMES = {**_PROMPTS, "dt": "Date", "ftr": "Footer", "sldNum": "Slide Number"}
_ACCENTS = [f"accent{number}" for number in range(1, 7)]
_JAPANESE_BREAKS = 'eaLnBrk="1" latinLnBrk="0" hangingPunct="0"'


def scheme(name: str) -> str:
    return f'<a:schemeClr val="{name}"/>'


def _colour_map(dark: bool) -> str:
    paper, ink = ("dk", "lt") if dark else ("lt", "dk")
    same = " ".join(f'{name}="{name}"' for name in (*_ACCENTS, "hlink", "folHlink"))
    return f'<p:clrMap bg1="{paper}1" tx1="{ink}1" bg2="{paper}2" tx2="{ink}2" {same}/>'


def background(colour: str) -> str:
    return f"<p:bg><p:bgPr><a:solidFill>{colour}</a:solidFill><a:effectLst/></p:bgPr></p:bg>"


def text_level(
    level: int,
    size: float,
    colour: str,
    *,
    bold: bool = False,
    align: Alignment = "left",
    font: str = "mn",
    margin: tuple[float, float] = (0, 0),
    before: float = 0,
    bullet: str = "<a:buNone/>",
) -> str:
    """One level of a list style; `colour` is a colour element."""
    fonts = "".join(
        f'<a:{tag} typeface="+{font}-{key}"/>' for tag, key in (("latin", "lt"), ("ea", "ea"), ("cs", "cs"))
    )
    return (
        f'<a:lvl{level}pPr marL="{emu(margin[0])}" indent="{-emu(margin[1])}" algn="{ALIGNMENTS[align]}" '
        f'{_JAPANESE_BREAKS}><a:lnSpc><a:spcPct val="100000"/></a:lnSpc>'
        f'<a:spcBef><a:spcPts val="{round(before * 100)}"/></a:spcBef>{bullet}'
        f'<a:defRPr sz="{round(size * 100)}" b="{int(bold)}"><a:solidFill>{colour}</a:solidFill>{fonts}</a:defRPr>'
        f"</a:lvl{level}pPr>"
    )


def bullet_levels(size: float, colour: str, accent: str) -> str:
    """A bulleted list style of nine levels."""
    return "".join(
        text_level(
            depth + 1,
            max(12, size - 2 * min(depth, 2)),
            colour,
            margin=(size * (depth + 1), size),
            before=size * (0.25 if depth else 0.55),
            bullet=f'<a:buClr>{accent}</a:buClr><a:buFont typeface="Arial"/><a:buChar char="{"•–"[depth % 2]}"/>',
        )
        for depth in range(9)
    )


def placeholder(
    index: int,
    kind: str,
    box: Box | None = None,
    levels: str = "",
    anchor: Anchor | None = None,
    *,
    prompt: str = "",
    flush: bool = False,
) -> str:
    """A placeholder of a master or layout. Whatever is not given is inherited; `flush` sets text against the edge."""
    holder = "" if kind == "obj" else f' type="{kind}"'
    holder += "" if kind in ("title", "ctrTitle") else f' idx="{index}"'
    holder += ' hasCustomPrompt="1"' if prompt else ""
    place = f'<a:xfrm>{frame(box)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>' if box else ""
    body = f' {"r" if kind in ("dt", "sldNum") else "l"}Ins="0"' if flush else ""
    body += f' anchor="{ANCHORS[anchor or "top"]}"' if box else ""
    words = prompt or _PROMPTS.get(kind)
    text = f'<a:r><a:rPr lang="en-US"/><a:t>{words}</a:t></a:r>' if words else ""
    text = f'{NUMBER_FIELD}<a:rPr lang="en-US"/><a:t>‹#›</a:t></a:fld>' if kind == "sldNum" else text
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{index + 100}" name="{_NAMES[kind]} {index}"/>'
        f'<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph{holder}/></p:nvPr></p:nvSpPr>'
        f"<p:spPr>{place}</p:spPr><p:txBody><a:bodyPr{body}><a:normAutofit/></a:bodyPr>"
        f"<a:lstStyle>{levels}</a:lstStyle><a:p>{text}</a:p></p:txBody></p:sp>"
    )


def rectangle(index: int, box: Box, colour: str, preset: str = "rect", flip: str = "") -> str:
    """A decoration; `flip` may hold `H` and `V`."""
    flips = "".join(f' flip{axis}="1"' for axis in flip)
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{index + 100}" name="Decoration {index}"/><p:cNvSpPr/><p:nvPr userDrawn="1"/>'
        f'</p:nvSpPr><p:spPr><a:xfrm{flips}>{frame(box)}</a:xfrm><a:prstGeom prst="{preset}"><a:avLst/></a:prstGeom>'
        f"<a:solidFill>{colour}</a:solidFill><a:ln><a:noFill/></a:ln></p:spPr></p:sp>"
    )


def theme(name: str, colours: Sequence[str], latin: str, japanese: str) -> bytes:
    """`colours` are dk1, lt1, dk2, lt2, the six accents and the two link colours."""
    slots = ("dk1", "lt1", "dk2", "lt2", *_ACCENTS, "hlink", "folHlink")
    swatches = "".join(
        f'<a:{slot}><a:srgbClr val="{digits}"/></a:{slot}>' for slot, digits in zip(slots, colours, strict=True)
    )
    fonts = (
        f'<a:latin typeface="{latin}"/><a:ea typeface=""/><a:cs typeface=""/>'
        f'<a:font script="Jpan" typeface="{japanese}"/>'
    )
    fill = f"<a:solidFill>{scheme('phClr')}</a:solidFill>"
    lines = "".join(f'<a:ln w="{emu(width)}">{fill}</a:ln>' for width in (0.75, 1, 1.5))
    content = (
        f'<a:themeElements><a:clrScheme name="{name}">{swatches}</a:clrScheme><a:fontScheme name="{name}">'
        f"<a:majorFont>{fonts}</a:majorFont><a:minorFont>{fonts}</a:minorFont></a:fontScheme>"
        f'<a:fmtScheme name="{name}"><a:fillStyleLst>{fill * 3}</a:fillStyleLst><a:lnStyleLst>{lines}</a:lnStyleLst>'
        f"<a:effectStyleLst>{'<a:effectStyle><a:effectLst/></a:effectStyle>' * 3}</a:effectStyleLst>"
        f"<a:bgFillStyleLst>{fill * 3}</a:bgFillStyleLst></a:fmtScheme></a:themeElements>"
    )
    return document("a:theme", content, f' name="{name}"')


def blank_presentation() -> bytes:
    """For slides of 960 by 540 points, with its master as `rId1`."""
    return document(
        "p:presentation",
        f'<p:sldMasterIdLst><p:sldMasterId id="{2**31}" r:id="rId1"/></p:sldMasterIdLst>'
        f'<p:sldSz cx="{emu(960)}" cy="{emu(540)}"/><p:notesSz cx="{emu(540)}" cy="{emu(720)}"/>'
        f"<p:defaultTextStyle>{text_level(1, 18, scheme('tx1'))}</p:defaultTextStyle>",
    )


def master(shapes: str, title_style: str, body_style: str, dark: bool) -> bytes:
    return document(
        "p:sldMaster",
        f"<p:cSld>{background(scheme('bg1'))}{shape_tree(shapes)}</p:cSld>{_colour_map(dark)}"
        f'<p:sldLayoutIdLst/><p:hf hdr="0" dt="0"/><p:txStyles><p:titleStyle>{title_style}</p:titleStyle>'
        f"<p:bodyStyle>{body_style}</p:bodyStyle><p:otherStyle>{text_level(1, 18, scheme('tx1'))}</p:otherStyle>"
        "</p:txStyles>",
    )


def layout(name: str, kind: str, shapes: str, own_ground: str = "") -> bytes:
    ground = background(scheme(own_ground)) if own_ground else ""
    content = f'<p:cSld name="{name}">{ground}{shape_tree(shapes)}</p:cSld>{MASTER_COLOURS}'
    attributes = (' showMasterSp="0"' if own_ground else "") + f' type="{kind}" preserve="1"'
    return document("p:sldLayout", content, attributes)


def logo(link_id: str, box: Box) -> str:
    return picture_xml('<p:cNvPr id="99" name="Logo" descr="Logo"/>', link_id, box)


def notes_slide(index: str, paragraphs: str) -> bytes:
    """`index` is that of the notes master's body."""
    shapes = (
        '<p:sp><p:nvSpPr><p:cNvPr id="2" name="Slide Image"/><p:cNvSpPr/><p:nvPr><p:ph type="sldImg"/></p:nvPr>'
        '</p:nvSpPr><p:spPr/></p:sp><p:sp><p:nvSpPr><p:cNvPr id="3" name="Notes"/><p:cNvSpPr/>'
        f'<p:nvPr><p:ph type="body" idx="{escaped(index)}"/></p:nvPr></p:nvSpPr><p:spPr/>'
        f"<p:txBody><a:bodyPr/>{paragraphs}</p:txBody></p:sp>"
    )
    return document("p:notes", f"<p:cSld>{shape_tree(shapes)}</p:cSld>{MASTER_COLOURS}")


def application_properties(slides: int) -> bytes:
    return (
        f'{DECLARATION}<Properties xmlns="http://schemas.openxmlformats.org/officeDocument/2006/extended-properties">'
        f"<Application>DraftDeck</Application><Slides>{slides}</Slides></Properties>"
    ).encode()
