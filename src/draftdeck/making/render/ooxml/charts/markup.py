"""The pieces of chart XML that every kind shares: text, fills, places and references to the workbook."""

from collections.abc import Sequence
from html import escape

from draftdeck.making.render.colours import Colour
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.ooxml.charts.workbook import SHEET
from draftdeck.making.render.plot import Series
from draftdeck.making.render.sheet import column_letters
from draftdeck.making.render.style import Style

NO_FILL = "<a:noFill/>"
NO_LINE = f"<a:ln>{NO_FILL}</a:ln>"


def values(**settings: object) -> str:
    """`<c:name val="…"/>` for each setting, in the order given, which the schema fixes."""
    return "".join(f'<c:{name} val="{_spelled(value)}"/>' for name, value in settings.items() if value is not None)


def element(tag: str, *children: str) -> str:
    return f"<c:{tag}>{''.join(children)}</c:{tag}>"


def _spelled(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(int(value) if isinstance(value, bool) else value)


def fill(colour: Colour, opacity: float = 1) -> str:
    return f"<a:solidFill>{colour.translucent_xml(opacity)}</a:solidFill>"


def line(colour: Colour, width: float, is_dashed: bool = False) -> str:
    cap, dash = ("flat", '<a:prstDash val="dash"/>') if is_dashed else ("rnd", "")
    return f'<a:ln w="{round(width * 12700)}" cap="{cap}">{fill(colour)}{dash}<a:round/></a:ln>'


def look(inside: str = NO_FILL, outline: str = NO_LINE) -> str:
    return f"<c:spPr>{inside}{outline}</c:spPr>"


def number_format(code: str) -> str:
    return f'<c:numFmt formatCode="{escape(code)}" sourceLinked="0"/>'


def _font(tag: str, size: float, colour: Colour, bold: bool, style: Style) -> str:
    east_asian = f'<a:ea typeface="{escape(style.east_asian)}"/>' if style.east_asian else ""
    attributes = f'lang="{escape(style.lang)}" sz="{round(size * 100)}" b="{int(bold)}"'
    return f"<a:{tag} {attributes}>{fill(colour)}{east_asian}</a:{tag}>"


def text_look(size: float, colour: Colour, style: Style, body: str = "", bold: bool = False) -> str:
    return (
        f"<c:txPr><a:bodyPr{body}/><a:lstStyle/><a:p><a:pPr>{_font('defRPr', size, colour, bold, style)}</a:pPr>"
        f'<a:endParaRPr lang="{escape(style.lang)}"/></a:p></c:txPr>'
    )


def title(text: str, size: float, style: Style, layout: str = "") -> str:
    return (
        '<c:title><c:tx><c:rich><a:bodyPr/><a:lstStyle/><a:p><a:pPr algn="l">'
        f"{_font('defRPr', size, style.text, True, style)}</a:pPr><a:r>{_font('rPr', size, style.text, True, style)}"
        f"<a:t>{escape(text)}</a:t></a:r></a:p></c:rich></c:tx>{layout}{values(overlay=False)}</c:title>"
    )


def placed(box: Box, frame: Box, target: str | None = None, is_sized: bool = True) -> str:
    shares = {"x": (box.x - frame.x) / frame.width, "y": (box.y - frame.y) / frame.height}
    shares |= {"w": box.width / frame.width, "h": box.height / frame.height} if is_sized else {}
    settings = values(layoutTarget=target, xMode="edge", yMode="edge", **{k: round(v, 5) for k, v in shares.items()})
    return f"<c:layout><c:manualLayout>{settings}</c:manualLayout></c:layout>"


def shifted(shift: tuple[float, float], frame: Box) -> str:
    """Moves a label from the place that its side gives it."""
    across, down = round(shift[0] / frame.width, 5), round(shift[1] / frame.height, 5)
    return element("layout", element("manualLayout", values(x=across, y=down))) if across or down else ""


def _cells(column: int, first_row: int, count: int) -> str:
    letter = column_letters(column)
    last = f":${letter}${first_row + count - 1}" if count > 1 else ""
    return f"<c:f>{SHEET}!${letter}${first_row}{last}</c:f>"


def texts(tag: str, cells: Sequence[str], column: int, first_row: int) -> str:
    points = "".join(f'<c:pt idx="{index}"><c:v>{escape(text)}</c:v></c:pt>' for index, text in enumerate(cells))
    cache = f"<c:strCache>{values(ptCount=len(cells))}{points}</c:strCache>"
    return f"<c:{tag}><c:strRef>{_cells(column, first_row, len(cells))}{cache}</c:strRef></c:{tag}>"


def figures(tag: str, series: Series, column: int, only: int | None = None) -> str:
    """A series' column of the workbook, or `only` one cell of it. A gap has no point."""
    cells = series.values if only is None else series.values[only : only + 1]
    points = "".join(
        f'<c:pt idx="{i}"><c:v>{value:.15g}</c:v></c:pt>' for i, value in enumerate(cells) if value is not None
    )
    cache = f"<c:formatCode>{escape(series.number_format)}</c:formatCode>{values(ptCount=len(cells))}{points}"
    return element(tag, element("numRef", _cells(column, 2 + (only or 0), len(cells)), element("numCache", cache)))
