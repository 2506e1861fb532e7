"""Paragraphs and runs. Only what differs from the inherited format is written, so the template stays in charge."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from draftdeck.deck import Span
from draftdeck.making.render.colours import Colour, Rgb
from draftdeck.making.render.layout.breaks import sliced
from draftdeck.making.render.model import Level, Slot
from draftdeck.making.render.ooxml.markup import ALIGNMENTS, emu, escaped, solid
from draftdeck.making.render.style import Para, Style
from draftdeck.making.render.text_colour import text_colour_for

_KANA = re.compile("[\u3041-\u30ff\uff66-\uff9f]")
_IDEOGRAPH = re.compile("[\u3000-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff]")
_RATING = re.compile("[◎○◯△×]")
_STOP = re.compile("[、。，．]")
_RIGHT_TO_LEFT = re.compile(r"[\W\d]*[\u05d0-\u06ff]")
_CODE_FONT = '<a:latin typeface="Consolas" pitchFamily="49"/>'
# Without this, PowerPoint paints a link in the theme's link colour whatever the run says.
_OWN_LINK_COLOUR = (
    '<a:extLst><a:ext uri="{A12FA001-AC4F-418D-AE19-62706E023703}"><ahyp:hlinkClr '
    'xmlns:ahyp="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor" val="tx"/></a:ext></a:extLst>'
)
_PLAIN = Level()


@dataclass(frozen=True)
class TextWriter:
    """Writes the text of one slide. `link` gives the relationship id for an address."""

    style: Style
    link: Callable[[str], str]

    def paragraphs(
        self, paras: Sequence[Para], fill: Colour | None = None, slot: Slot | None = None, like: Slot | None = None
    ) -> str:
        """The paragraphs of a shape, which may be the placeholder `slot`, or a text box with the bullets of `like`."""
        ground = fill.rgb if fill else slot.ground if slot else self.style.ground
        written = []
        for index, (para, start) in enumerate(zip(paras, _first_numbers(paras), strict=True)):
            level = slot.level(para.level) if slot else _PLAIN
            colour = para.colour or text_colour_for(level, para.size, ground, self.style, slot)
            marker = self._marker(para, start, level, like.level(para.level) if like else _PLAIN)
            runs = "".join(
                self._runs(span, part, level, part.colour or colour, ground)
                for part in _parts(para)
                for span in part.spans
            )
            if not para.spans or para.spans[-1].text.endswith("\n"):
                runs += f'<a:endParaRPr lang="{self.style.lang}" sz="{round(para.size * 100)}"/>'
            written.append(f"<a:p>{_properties(para, level, marker, para.before if index else 0)}{runs}</a:p>")
        return "".join(written) or "<a:p/>"

    def plain(self, text: str) -> str:
        """Paragraphs that inherit their whole format."""
        return "".join(
            f'<a:p><a:r><a:rPr lang="{self._lang(line)}"/><a:t>{escaped(line)}</a:t></a:r></a:p>' if line else "<a:p/>"
            for line in text.split("\n")
        )

    def _marker(self, para: Para, start: int | None, level: Level, like: Level) -> str:
        if start is not None:
            start_at = f' startAt="{start}"' if start > 1 else ""
            return (
                f'<a:buClr>{self.style.accent_text.xml}</a:buClr><a:buSzPct val="100000"/>'
                f'<a:buFont typeface="+mj-lt"/><a:buAutoNum type="arabicPeriod"{start_at}/>'
            )
        if para.mark:
            return (
                f'<a:buClr>{self.style.accent_text.xml}</a:buClr><a:buSzPct val="100000"/>'
                f'<a:buFont typeface="{self._wide_font}"/><a:buChar char="{escaped(para.mark)}"/>'
            )
        if not para.bullet:
            return "<a:buNone/>" if level.marked else ""
        if level.bullet:
            return ""
        mark = "–" if para.level % 2 else "•"
        own = f'<a:buClr>{self.style.accent.xml}</a:buClr><a:buFont typeface="Arial"/><a:buChar char="{mark}"/>'
        return like.bullet if like.bullet and "buBlip" not in like.bullet else own

    def _runs(self, span: Span, para: Para, level: Level, colour: Colour | None, ground: Rgb) -> str:
        attributes = f' lang="{self._lang(span.text)}"'
        attributes += "" if level.declared and para.size == level.size else f' sz="{round(para.size * 100)}"'
        attributes += ' b="1"' if (span.bold or para.bold) and not level.bold else ""
        attributes += ' i="1"' if span.italic else ""
        attributes += ' strike="sngStrike"' if span.strike else ""
        click = ""
        if span.link:
            themed = self.style.scheme[10]
            colour = themed.readable_on(ground)
            click = (
                f'<a:hlinkClick r:id="{self.link(span.link)}">{_OWN_LINK_COLOUR * (colour != themed)}</a:hlinkClick>'
            )
        content = (solid(colour) if colour else "") + (_CODE_FONT if span.code else "")
        if _RATING.fullmatch(span.text) and not span.code:
            # Latin fonts have a small ○ and × but no ◎, so the symbols of one table would differ in size.
            content += f'<a:latin typeface="{self._wide_font}"/>'
        if self.style.east_asian and (_IDEOGRAPH.search(span.text) or _RATING.fullmatch(span.text)):
            content += f'<a:ea typeface="{self.style.east_asian}"/>'
        return f"<a:br><a:rPr{attributes}/></a:br>".join(
            f"<a:r><a:rPr{attributes}>{content}{click}</a:rPr><a:t>{escaped(line)}</a:t></a:r>" if line else ""
            for line in span.text.split("\n")
        )

    @property
    def _wide_font(self) -> str:
        return self.style.east_asian or "+mn-ea"

    def _lang(self, text: str) -> str:
        lang = self.style.lang
        if text.isascii() or lang.startswith("ja"):
            return lang
        is_wide = _IDEOGRAPH.search(text) or _RATING.fullmatch(text)
        japanese = _KANA.search(text) or (is_wide and not lang.startswith(("zh", "ko")))
        return "ja-JP" if japanese else lang


def _parts(para: Para) -> list[Para]:
    if not (tail := para.tail):
        return [para]
    return [
        replace(para, text=sliced(para.spans, 0, tail.start)),
        Para(sliced(para.spans, tail.start), tail.size, tail.colour, tail.bold),
    ]


def _properties(para: Para, level: Level, marker: str, before: float) -> str:
    attributes = ""
    if (para.indent, para.hang) != (level.margin, level.hang):
        attributes += f' marL="{emu(para.indent)}" indent="{-emu(para.hang)}"'
    attributes += f' lvl="{para.level}"' if para.level else ""
    attributes += f' algn="{ALIGNMENTS[para.align]}"' if para.align != level.align or not level.declared else ""
    attributes += ' rtl="1"' if para.spans and _RIGHT_TO_LEFT.match(para.spans[0].text) else ""
    # A stop that hangs past the end of its line would leave the shape.
    attributes += ' hangingPunct="0"' if any(_STOP.search(span.text) for span in para.spans) else ""
    spacing = f'<a:lnSpc><a:spcPct val="{round(para.pitch * 100000)}"/></a:lnSpc>' if para.pitch != level.pitch else ""
    spacing += f'<a:spcBef><a:spcPts val="{round(before * 100)}"/></a:spcBef>' if before or level.spaced else ""
    spacing += '<a:spcAft><a:spcPts val="0"/></a:spcAft>' if level.spaced else ""
    return f"<a:pPr{attributes}>{spacing}{marker}</a:pPr>" if attributes or spacing or marker else ""


def _first_numbers(paras: Sequence[Para]) -> Iterator[int | None]:
    """For each numbered paragraph, the number at which its run began: PowerPoint counts on from there."""
    runs: dict[int, tuple[int, int]] = {}
    for para in paras:
        start, last = runs.get(para.level, (0, -2))
        runs = {level: run for level, run in runs.items() if level < para.level}
        if para.number is None:
            yield None
        else:
            runs[para.level] = (start if para.number == last + 1 else para.number, para.number)
            yield runs[para.level][0]
